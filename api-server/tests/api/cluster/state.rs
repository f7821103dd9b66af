//! Nothing that a server holds in memory outlasts another's change, and nothing is done twice.

use super::pair;
use crate::accounts::{OTHER_PASSWORD, PASSWORD};
use crate::published::{publish, reword};
use crate::support::{Database, FLOW, PROMPT, Server, as_nobody};
use flow_core::team::{ActivityPage, Deed, Person, Role, VersionPage};
use futures_util::future::join_all;

#[tokio::test(flavor = "multi_thread")]
async fn servers_that_start_at_once_on_an_empty_database_make_one_owner_and_take_each_others_cookies() {
    for database in Database::each().await.into_iter().skip(1) {
        let servers = join_all((0..4).map(|_| Server::on(database.clone(), None))).await;
        assert_eq!(servers[0].get("/api/people").await.json::<Vec<Person>>().len(), 1);
        let joined = servers[0].join_with(&servers[1].invitation(Role::Editor).await, "editor").await;
        let cookies = joined.headers.get_all("set-cookie").iter().map(|it| it.to_str().unwrap().split(';').next());
        let cookies = cookies.flatten().collect::<Vec<_>>().join("; ");
        for server in &servers {
            let me = server.send(as_nobody("GET", "/api/me").header("cookie", &cookies), "").await;
            assert_eq!(me.json::<Person>(), joined.json());
        }
    }
}

#[tokio::test]
async fn what_one_server_has_cached_gives_way_to_anothers_changes() {
    let Some((one, two, flow)) = pair().await else { return };
    let seen_by = async |server: &Server| {
        let mut texts = Vec::new();
        for rest in ["/export", "/thumbnail.svg", "/proposal", "/blame", "/publishing", "/versions"] {
            let reply = server.get(&format!("{flow}{rest}")).await;
            assert_eq!(reply.status, 200, "{rest}");
            texts.push(reply.text().to_owned());
        }
        texts
    };
    for (writer, old, new) in [(&one, PROMPT, "One"), (&two, "One", "Two"), (&one, "Two", "Three")] {
        reword(writer, &flow, old, new).await;
        assert_eq!(seen_by(&one).await, seen_by(&two).await);
        publish(writer, &flow).await;
        assert_eq!(seen_by(&one).await, seen_by(&two).await);
        assert_eq!(two.export(&flow).await, FLOW.replace(PROMPT, new));
    }
    one.call("DELETE", &flow, "").await;
    one.call("DELETE", &format!("{flow}?forever=true"), "").await;
    two.get(&format!("{flow}/export")).await.refused(404, "not-found");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pause_that_several_servers_notice_makes_one_version_and_one_entry() {
    let Some((one, _, flow)) = pair().await else { return };
    reword(&one, &flow, PROMPT, "Edited.").await;
    one.fall_quiet().await;
    join_all((0..4).map(|_| one.twin())).await;
    assert_eq!(one.get(&format!("{flow}/versions")).await.json::<VersionPage>().versions.len(), 2);
    let log: ActivityPage = one.get("/api/activity").await.json();
    assert_eq!(log.entries.iter().filter(|entry| matches!(entry.deed, Deed::Edited { .. })).count(), 1);
}

#[tokio::test]
async fn neither_a_second_server_nor_a_restart_gives_more_tries_at_a_password() {
    for one in Server::on_each_database().await {
        let two = one.twin().await;
        one.account_for("editor", Role::Editor).await;
        let tries = [&one, &two].into_iter().cycle().take(16).map(|server| server.sign_in_as("editor", OTHER_PASSWORD));
        let statuses: Vec<u16> = join_all(tries).await.iter().map(|reply| reply.status).collect();
        assert_eq!([401, 429].map(|status| statuses.iter().filter(|it| **it == status).count()), [10, 6]);
        two.restart().await.sign_in_as("editor", PASSWORD).await.refused(429, "throttled");

        one.sign_in_as("typed in the wrong box", "").await.refused(401, "wrong-password");
        assert!(!one.database.holds("wrong box").await && !one.database.holds("WRONG BOX").await);
    }
}
