use crate::support::{FLOW, Reply, Server, reword};
use flow_core::sync::FlowSummary;
use flow_core::team::Version;
use flow_core::testing::{Before, Share, Suite, TestSummary};
use serde_json::json;

const SUITE: &str = "\
mocks:
  stock: {body: {tins: 3}}
tests:
  - name: Orders чай
    steps: [{say: Assam}]
    expect: {path: [start, ask, end], variables: {tea: Assam}}
  - name: Never held
    expect: {path: [start, end]}
";

async fn put(server: &Server, flow: &str, query: &str, file: impl Into<Vec<u8>>) -> Reply {
    server.call("PUT", &format!("{flow}/tests{query}"), file.into()).await
}

async fn names(server: &Server, address: String) -> Vec<String> {
    Suite::read(server.get(&address).await.text()).unwrap().tests.into_iter().map(|test| test.name).collect()
}

async fn publish(server: &Server, flow: &str) -> FlowSummary {
    let FlowSummary { revision, published, .. } = server.get(flow).await.json();
    let seen = json!({ "revision": revision, "against": published });
    server.call("POST", &format!("{flow}/publish"), seen.to_string()).await.json()
}

#[tokio::test]
async fn tests_go_in_and_out_as_a_file_for_the_draft_a_version_and_the_published_one() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let as_windows_saves_it = format!("\u{feff}{}", SUITE.replace('\n', "\r\n"));
        assert_eq!(put(&server, &flow, "?revision=0", as_windows_saves_it).await.json::<FlowSummary>().revision, 1);
        let file = server.get(&format!("{flow}/tests")).await;
        assert!(file.header("content-disposition").contains("\"tea.tests.yaml\""));
        assert_eq!((file.header("etag"), Suite::read(file.text()).unwrap().mocks.len()), ("\"1\"", 1));
        assert_eq!(put(&server, &flow, "", file.text()).await.json::<FlowSummary>().revision, 1);
        assert_eq!(server.export(&flow).await, FLOW);
        assert!(names(&server, format!("{flow}/published/tests")).await.is_empty());

        let version = publish(&server, &flow).await.published;
        put(&server, &flow, "?revision=0", "").await.refused(409, "stale-revision");
        let misspelt = put(&server, &flow, "", "tests:\n  - name: a\n    stepz: []\n").await;
        assert_eq!(misspelt.refused(422, "invalid-tests").line, Some(3));
        assert_eq!(put(&server, &flow, "", b"tests: \xff".to_vec()).await.status, 422);
        put(&server, &flow, "", "tests: [{name: Only this}]").await.json::<FlowSummary>();
        assert_eq!(names(&server, format!("{flow}/tests")).await, ["Only this"]);
        assert!(server.document(&flow).await.mocks().is_empty());
        assert_eq!(server.get(&format!("{flow}/published/tests")).await.text(), file.text());
        assert_eq!(server.get(&format!("{flow}/versions/{version}/tests")).await.text(), file.text());
        server.get(&format!("{flow}/versions/99/tests")).await.refused(404, "not-found");
    }
}

#[tokio::test]
async fn results_are_of_exactly_what_is_asked_and_a_failure_does_not_stop_publishing() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let results = async |query: &str| server.get(&format!("{flow}/test-results{query}")).await.json::<TestSummary>();
    let history = |summary: &TestSummary| summary.failures.iter().map(|test| test.before).collect::<Vec<_>>();
    assert_eq!(results("").await.tests, 0);
    put(&server, &flow, "", SUITE).await;
    let sound = results("").await;
    assert_eq!((sound.tests, history(&sound)), (2, vec![Before::Absent]));
    assert_eq!((sound.edges, sound.edges_before.covered), (Share { covered: 2, total: 2 }, 0));
    let good = publish(&server, &flow).await.published;

    server.edit(&flow, "", "break", reword("tea", "drink")).await;
    let broken = results("").await;
    assert_eq!(history(&broken), [Before::Passed, Before::Failed]);
    assert_eq!(broken.failures[0].why, "Expected `tea` to be “Assam”, but it has no value.");
    assert_eq!((broken.edges.percent(), broken.edges_before.percent()), (0, 100));
    assert_eq!(history(&results("?revision=1").await), [Before::Failed]);

    let kept: Version = server.call("POST", &format!("{flow}/versions"), r#"{"name": "Broken"}"#).await.json();
    assert_eq!(results(&format!("?version={}", kept.number)).await, broken);
    assert_eq!(publish(&server, &flow).await.published, kept.number);
    assert_eq!(results(&format!("?version={good}")).await.mended, 1);
    server.get(&format!("{flow}/test-results?revision=9")).await.refused(409, "stale-revision");
}
