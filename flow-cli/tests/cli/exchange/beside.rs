//! Tests, layout and comments.

use super::{FILE, LINK, SHOP, Team};
use serde_json::json;

const TESTS: &str = "shop.tests.yaml";
const LAYOUT: &str = "shop.layout.json";

const SUITE: &str = "\
# Agreed with the shop.
tests:
  - name: Opening # the first words
    steps:
      - says: green
  - name: Choosing
    steps:
      - say: Oolong
";

fn reword_tests(team: &Team, old: &str, new: &str) {
    team.call("PUT", "/tests", &team.call("GET", "/tests", "").replace(old, new));
}

#[test]
fn tests_merge_by_name_and_keep_their_comments() {
    let team = Team::new();
    team.write(TESTS, SUITE);
    team.says("push", "imported");
    team.says("pull", "up to date");
    assert_eq!(team.here.read(TESTS), SUITE);
    assert!(team.call("GET", "/published/tests", "").contains("Oolong"));

    reword_tests(&team, "Oolong", "Assam");
    team.reword(TESTS, "green", "Offer");
    team.says("push", "pushed tests to the draft, merged");
    let held = team.call("GET", "/tests", "");
    assert!(held.contains("Assam") && held.contains("Offer"), "{held}");
    team.says("pull --draft", "pulled tests");
    let merged = SUITE.replace("green", "Offer").replace("Oolong", "Assam");
    assert_eq!(team.here.read(TESTS), merged);

    // A checkout without the file deletes none.
    let bare = team.cloned(&[FILE, LINK]);
    assert!(team.run_in(&bare, "push").out.contains("nothing to push"));
    assert_eq!(team.run_in(&bare, "pull --draft --flow shop copy/").code, 0);
    assert_eq!(bare.read("copy/shop.tests.yaml"), held);

    reword_tests(&team, "Assam", "Sencha");
    team.reword(TESTS, "Assam", "Chai");
    team.reword(FILE, "soon", "later");
    let ran = team.run("push");
    assert!(ran.code == 1 && ran.err.contains("the test “Choosing”"), "{ran:?}");
    assert_eq!(team.draft(), SHOP);
    assert_eq!(team.run("pull --draft").code, 1);
    let marked = "<<<<<<< ours\n      - say: Chai\n=======\n      - say: Sencha\n>>>>>>> theirs\n";
    assert_eq!(team.here.read(TESTS), merged.replace("      - say: Assam\n", marked));
}

#[test]
fn a_colleagues_layout_notes_and_comments_outlive_a_push_that_renames_their_node() {
    let team = Team::new();
    team.write(LAYOUT, r#"{"flows": {"shop": {"nodes": {"ask": [0, 0], "bye": [400, 0]}}}}"#);
    team.says("push", "imported");
    let colleague = team.cloned(&[FILE, LINK]);
    let arranged = r#"{"flows": {"shop": {"nodes": {"ask": [0, 0], "bye": [400, 90]}, "notes": [{"at": [1, 2], "text": "Warmer?"}]}}}"#;
    std::fs::write(colleague.path(LAYOUT), arranged).unwrap();
    assert!(team.run_in(&colleague, "push").out.contains("pushed layout"));
    let document = flow_core::Document::open(SHOP).unwrap();
    let anchor = json!({ "kind": "node", "key": document.view().flows()[0].node_named("bye").unwrap().key });
    let comment = json!({ "id": "0123456789abcdef", "text": "Too curt" });
    team.call("POST", "/threads", &json!({ "anchor": anchor, "comment": comment }).to_string());

    team.reword(FILE, ": bye", ": farewell");
    team.reword(LAYOUT, "\"bye\"", "\"farewell\"");
    team.reword(LAYOUT, "[0, 0]", "[-50, 0]");
    team.says("push", "pushed flow and layout");
    team.says("pull --draft", "pulled layout");
    let layout = team.here.read(LAYOUT);
    assert!(
        ["\"ask\": [-50, 0]", "\"farewell\": [400, 90]", "Warmer?"].iter().all(|it| layout.contains(it)),
        "{layout}"
    );

    let snapshot = serde_json::from_value(team.json("/draft")["snapshot"].take()).unwrap();
    let draft = flow_core::Document::restore(&snapshot).unwrap();
    let key = draft.view().flows()[0].node_named("farewell").unwrap().key;
    assert_eq!(team.json("/threads")[0]["anchor"]["key"], json!(key));
}

#[test]
fn a_pull_leaves_alone_the_tests_that_a_flow_of_the_same_stem_reads() {
    let team = Team::new();
    team.write(TESTS, SUITE);
    team.says("push", "imported");
    team.write("shop.json", crate::support::FLOW);
    reword_tests(&team, "Oolong", "Assam");
    team.says(&format!("pull --draft {FILE}"), "pulled tests");
    let own = format!("{FILE}.tests.yaml");
    assert_eq!((team.here.read(TESTS), team.here.read(&own)), (SUITE.into(), SUITE.replace("Oolong", "Assam")));
    let ran = team.here.run("test .");
    assert!(!format!("{ran:?}").contains("no-flow-file") && ran.out.contains(&own), "{ran:?}");
}
