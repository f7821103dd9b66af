//! What a page on one server is told of things done through another.

use super::{newcomer, pair};
use crate::live::{Tab, selecting};
use crate::support::{PROMPT, reword};
use flow_core::sync::{Commit, Ending, Push, Topic};
use flow_core::team::{Anchor, Person, Role};
use futures_util::future::join_all;
use serde_json::json;

#[tokio::test]
async fn commits_are_pushed_whole_unless_too_large_for_a_notice() {
    let Some((one, two, flow)) = pair().await else { return };
    let (mut tab, _) = Tab::open(&two, &flow).await;
    let commits: Vec<Commit> = one.edit(&flow, "", "small", reword(PROMPT, "\"чай\"\n\0")).await.json();
    assert_eq!(tab.news().await, Push::Commit(commits[0].clone()));

    one.edit(&flow, "", "large", reword("tea", &"ч".repeat(4000))).await;
    let commits: Vec<Commit> = one.edit(&flow, "", "after", reword("Tea order", "x")).await.json();
    assert_eq!(tab.next().await, Push::Revision(2));
    assert_eq!(tab.news().await, Push::Commit(commits[0].clone()));
    assert_eq!(two.export(&flow).await, one.export(&flow).await);
}

#[tokio::test]
async fn a_burst_of_commits_that_fills_many_notices_arrives_in_order() {
    let Some((one, two, flow)) = pair().await else { return };
    let (mut tab, _) = Tab::open(&two, &flow).await;
    let nodes = one.document(&flow).await.root().get("nodes").unwrap().key();
    let names: Vec<String> = (0..100).map(|number| number.to_string()).collect();
    join_all(names.iter().zip(0..).map(|(id, n)| one.edit(&flow, "", id, crate::edits::add_node(nodes, n)))).await;
    let log: Vec<Commit> = two.get(&format!("{flow}/edits?after=0")).await.json();
    assert_eq!(log.len(), 100);
    for commit in log {
        assert_eq!(tab.news().await, Push::Commit(commit));
    }
}

#[tokio::test]
async fn people_see_each_other_come_and_go_even_from_a_server_that_starts_later() {
    let Some((one, two, flow)) = pair().await else { return };
    let (as_editor, editor) = one.joined_by("Editor", Role::Editor).await;
    let (mut first, _) = Tab::open(&as_editor, &flow).await;
    first.say(selecting(200)).await;
    let itself = first.presence().await;
    assert_eq!(itself.person, editor.id);

    let (mut second, seen) = newcomer(&two, &flow).await;
    let three = one.twin().await;
    let (mut third, seen_later) = newcomer(&three, &flow).await;
    assert_eq!([&seen, &seen_later], [&itself; 2]);

    second.say(selecting(1)).await;
    let other = first.presence().await;
    assert_ne!(other.tab, itself.tab);
    assert_eq!(third.presence().await, other);
    drop(first);
    assert_eq!(third.news().await, Push::Left(itself.tab));
}

#[tokio::test]
async fn renames_comments_versions_and_reviews_are_told_of() {
    let Some((one, two, flow)) = pair().await else { return };
    one.edit(&flow, "", "a", reword(PROMPT, "x")).await;
    let (mut tab, _) = Tab::open(&two, &flow).await;
    let anchor: Anchor = crate::comments::on_ask();
    for (method, rest, body, topic) in [
        ("PATCH", "", json!({ "name": "Drinks" }), Topic::Summary),
        ("POST", "/threads", json!({ "anchor": anchor, "comment": { "id": "a1", "text": "Why?" } }), Topic::Comments),
        ("POST", "/versions", json!({ "name": "Winter" }), Topic::Versions),
        ("POST", "/reviews", json!({ "revision": 1 }), Topic::Reviews),
    ] {
        let reply = one.call(method, &format!("{flow}{rest}"), body.to_string()).await;
        assert!(reply.status < 300, "{}", reply.text());
        tab.hears([Push::Changed(topic)]).await;
    }
}

#[tokio::test]
async fn a_new_role_and_a_sign_out_come_before_the_next_edit() {
    let Some((one, two, flow)) = pair().await else { return };
    let (as_editor, editor) = one.joined_by("Editor", Role::Editor).await;
    let elsewhere = as_editor.twin().await;
    let ((mut tab, _), (mut staying, _)) = (Tab::open(&elsewhere, &flow).await, Tab::open(&two, &flow).await);

    one.call("PATCH", &format!("/api/people/{}", editor.id.0), r#"{"role": "viewer"}"#).await;
    one.edit(&flow, "", "a", reword(PROMPT, "x")).await;
    assert_eq!(tab.news().await, Push::You(Person { role: Role::Viewer, ..editor }));
    assert!(matches!(tab.news().await, Push::Commit(_)));
    assert_eq!(elsewhere.edit(&flow, "", "b", reword("tea", "x")).await.status, 403);

    as_editor.call("POST", "/api/sign-out", "").await;
    one.edit(&flow, "", "c", reword("tea", "x")).await;
    assert_eq!(tab.news().await, Push::Ended(Ending::SignedOut));
    elsewhere.get(&flow).await.refused(401, "signed-out");
    for _ in 0..2 {
        assert!(matches!(staying.news().await, Push::Commit(_)));
    }
}
