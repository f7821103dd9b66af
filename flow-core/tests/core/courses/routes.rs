use super::*;
use crate::support::Editing;
use flow_core::intent::Intent;

#[test]
fn an_island_is_one_finding_at_its_head() {
    check(&dialog("a>z c>z b>c z!"), &["unreachable-node b"]);
    check(&dialog("a>z d>z b>c c>b,d z!"), &["unreachable-node b"]);
    check(&dialog("a>z b c z!"), &["unreachable-node b", "unreachable-node c"]);
    let ring = [ask("a", "Hi", None), ask("b", "Hi", None)];
    check(&chat("main", &ring, "s>e a>b b>a"), &["unreachable-node a"]);
    check(&chat("main", &ring, "s>e a>b b>e"), &["unreachable-node a"]);
}

#[test]
fn deleting_an_island_takes_all_of_it() {
    let mut editing = Editing::open(&dialog("a>z c>z b>c z!").to_string());
    let found = findings(&editing.document).remove(0);
    assert_eq!(found.message, "no exit leads to `b`, so a conversation never gets there, or to the node behind it");
    editing.perform(Intent::Fix(found.advice.fixes[0].clone()));
    assert_eq!((editing.flow().nodes().len(), findings(&editing.document)), (2, vec![]));
}

#[test]
fn what_follows_from_a_reported_fault_is_not_reported() {
    check(&dialog("a>paymnet payment>z z!"), &[]);
    check(&dialog("a>elsewhere,z lonely>z z!"), &["unreachable-node lonely"]);
    // The exit from the ending has a finding of its own.
    check(&dialog("a>z z!>b b>z"), &[]);
    check(&dialog("a>z a>b b>z z!"), &[]);
    for (pointer, value) in [("/nodes/0/edges", json!(null)), ("/nodes/0/edges/0/target_node_id", json!(4))] {
        let mut mistyped = dialog("a>b b>z z!");
        *mistyped.pointer_mut(pointer).unwrap() = value;
        check(&mistyped, &[]);
    }
    let misspelt = dialog("a>b b>z z!").to_string().replace(r#""is_final":true"#, r#""is_fianl":true"#);
    assert_eq!(told(&Document::open(&misspelt).unwrap()), [""; 0]);
    let mut lost = dialog("a b z!");
    lost["initial_node"] = "nowhere".into();
    check(&lost, &[]);
}

#[test]
fn global_exits_reach_nodes_which_hand_back() {
    check(&dialog("a>z faq z! *>faq"), &[]);
    check(&dialog("a>z,faq faq z! *>faq"), &["dead-end faq"]);
    let mut deaf = dialog("a>z faq z! *>faq");
    deaf["nodes"][0]["interruptible"] = false.into();
    check(&deaf, &["unreachable-node faq"]);
}

#[test]
fn a_dead_end_is_reached_and_is_no_ending() {
    check(&dialog("a>b,z b z!"), &["dead-end b"]);
    check(&dialog("a"), &[]);
    check(&chat("main", &[fork("c", "true"), ask("a", "Hi", None)], "s>c c:yes>a c:no>e"), &["dead-end a"]);
}

#[test]
fn a_loop_without_a_way_out_is_one_finding_with_its_path() {
    check(&dialog("a>b,z b>a,c c>c,d d>c z!"), &["no-way-out c c>d>c"]);
    check(&dialog("a>b,z b>b z!"), &["no-way-out b b>b"]);
    check(&dialog("a>b b>a,z z!"), &[]);
    check(&dialog("a>b,z b>a,c c z!"), &["dead-end c"]);
    check(&dialog("a>b b>a"), &["no-way-out? a a>b>a"]);
    check(&dialog("a>b b>a z! *>z"), &[]);
    check(&dialog("a>b,z b>c c>b z! *>z"), &["no-way-out? b b>c>b"]);
}

#[test]
fn exits_that_the_engine_drops_lead_nowhere() {
    let text = "id: f\ninitial_state: a\nstates:\n  a:\n    agent: {prompt: Hi, tools: [go]}\n    transitions:\n      \
                on_tool_call: {go: __end__}\n      on_timeout: {seconds: 5, target: b}\n  b:\n    agent: {prompt: Bye}\n    \
                transitions: {}\n";
    assert_eq!(told(&Document::open(text).unwrap()), ["unreachable-node b"]);
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let chain: Vec<String> = (0..10_000).map(|n| format!("n{n}>n{}", n + 1)).collect();
    let mut file = dialog(&format!("{} n10000!", chain.join(" ")));
    file["nodes"][10_000]["static_text"] = "{{late}}".into();
    let found = findings(&open(&file));
    assert_eq!((found.len(), found[0].advice.path.len()), (1, 20_001));
}
