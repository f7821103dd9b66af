use crate::mock_turing::{AGENT, Mishap, MockTuring, TOKEN};
use crate::support::{Database, FLOW, PROMPT, Reply, Server, reword};
use api_server::store::Duty;
use api_server::{Credentials, Outside, Target};
use flow_core::deploy::{Action, Destination, Progress, Report};
use flow_core::sync::FlowSummary;
use flow_core::team::{ActivityPage, Deed};
use serde_json::json;
use std::time::Duration;

async fn deploying_to(turing: &MockTuring, database: Database) -> Server {
    let target = Target::new(&turing.url, AGENT, Credentials::Token(TOKEN.into()), Duration::from_secs(30)).unwrap();
    Server::with(database, None, Outside { target: Some(target), ..Outside::default() }).await
}

async fn deploy(server: &Server, flow: &str, version: u32, dry_run: bool) -> Reply {
    server.call("POST", &format!("{flow}/deploy"), json!({ "version": version, "dry_run": dry_run }).to_string()).await
}

/// Whether each deploy in the log was complete, the newest first.
async fn logged(server: &Server) -> Vec<bool> {
    let entries = server.get("/api/activity").await.json::<ActivityPage>().entries.into_iter();
    entries
        .filter_map(|it| if let Deed::Deployed { is_complete, .. } = it.deed { Some(is_complete) } else { None })
        .collect()
}

#[tokio::test]
async fn the_published_version_is_deployed_after_a_dry_run_and_logged() {
    let turing = MockTuring::start();
    let server = deploying_to(&turing, Database::chosen().await).await;
    let flow = server.import(FLOW).await;
    let destination: Destination = server.get(&format!("{flow}/deploy")).await.json();
    assert_eq!((destination.url.as_str(), destination.agent.as_str()), (turing.url.as_str(), AGENT));

    server.edit(&flow, "", "a", reword(PROMPT, "Ask which coffee they want.")).await;
    let planned: Report = deploy(&server, &flow, 1, true).await.json();
    assert_eq!((planned.flows[0].action, planned.flows[0].progress), (Action::Create, Progress::NotDone));
    assert!(turing.writes().is_empty() && logged(&server).await.is_empty());
    assert!(deploy(&server, &flow, 1, false).await.json::<Report>().is_complete());
    assert!(turing.flow("Tea order").to_string().contains(PROMPT), "the draft is not deployed");

    let published = server.call("POST", &format!("{flow}/publish"), r#"{"revision": 1, "against": 1}"#).await;
    let version = published.json::<FlowSummary>().published;
    deploy(&server, &flow, 1, false).await.refused(409, "not-published");
    let planned: Report = deploy(&server, &flow, version, true).await.json();
    assert_eq!(planned.flows[0].comparison.as_ref().unwrap().changes.len(), 1);

    turing.writes();
    turing.state().mishap = Some((2, Mishap::Refusal(500)));
    let failed = deploy(&server, &flow, version, false).await;
    assert!(!failed.text().contains(TOKEN), "{}", failed.text());
    assert_eq!(failed.json::<Report>().flows[0].progress, Progress::NotDone);
    assert!(deploy(&server, &flow, version, false).await.json::<Report>().is_complete());
    assert!(turing.flow("Tea order").to_string().contains("coffee"));
    assert_eq!(logged(&server).await, [true, false, true]);
}

#[tokio::test]
async fn only_a_sound_turing_flow_is_sent_and_only_where_the_operator_said() {
    let plain = Server::start().await;
    let flow = plain.import(FLOW).await;
    assert_eq!(plain.get(&format!("{flow}/deploy")).await.text(), "null");
    deploy(&plain, &flow, 1, false).await.refused(409, "no-target");

    let turing = MockTuring::start();
    let server = deploying_to(&turing, Database::chosen().await).await;
    let other =
        server.import(r#"{"system_prompt": "Hi", "initial_node": "a", "nodes": [{"id": "a", "name": "a"}]}"#).await;
    assert_eq!(server.get(&format!("{other}/deploy")).await.text(), "null");
    let faulty = server.import(&FLOW.replace(r#""target": "end""#, r#""target": "ned""#)).await;
    for flow in [&other, &faulty] {
        assert!(!deploy(&server, flow, 1, false).await.json::<Report>().faults.is_empty());
    }
    let flow = server.import(FLOW).await;
    let redirected = json!({ "version": 1, "url": turing.url }).to_string();
    assert!((400..500).contains(&server.call("POST", &format!("{flow}/deploy"), redirected).await.status));
    assert!(turing.state().requests.is_empty());
}

#[tokio::test]
async fn deploys_never_overlap_even_on_two_servers() {
    for database in Database::each().await {
        let turing = MockTuring::start();
        let (one, two) = (deploying_to(&turing, database.clone()).await, deploying_to(&turing, database).await);
        let flow = one.import(FLOW).await;
        turing.state().mishap = Some((2, Mishap::Stall));
        let meanwhile = async {
            while turing.state().requests.len() < 3 {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            deploy(&two, &flow, 1, false).await.refused(409, "deploying");
            turing.state().mishap = None;
        };
        let (first, ()) = tokio::join!(deploy(&one, &flow, 1, false), meanwhile);
        assert!(first.json::<Report>().is_complete());

        // As a server that crashed leaves it, once it has run out.
        assert!(one.store.take_lease(Duty::Deploying, Duration::ZERO).await.unwrap().is_some());
        tokio::time::sleep(Duration::from_millis(5)).await;
        assert_eq!(deploy(&two, &flow, 1, false).await.json::<Report>().flows[0].action, Action::Unchanged);
        assert_eq!(turing.outline(), ["Tea order"]);
    }
}
