//! The fixes of the faults that stop a flow.

use super::branching::{choosing, put};
use super::*;
use Certainty::{Offered, Sure};

fn with_first_fix(file: &Json) -> Document {
    let mut editing = Editing::open(&text(file));
    let fix = findings(&editing.document).remove(0).advice.fixes.remove(0);
    editing.perform(Intent::Fix(fix));
    editing.document
}

#[test]
fn a_misspelt_name_or_value_is_put_right() {
    let to = |edges| flow(json!({ "goodbye": pause() }), edges);
    let asking = |name, value| put(step(ask("b")), "/nodes/3", name, value);
    cases(|cases| {
        cases.mends(to("s>godbye goodbye>e"), "unknown-target@s", Sure, to("s>goodbye goodbye>e"));
        cases.mends(to("s>goodbye godbye>e"), "unknown-target@", Sure, to("s>goodbye goodbye>e"));
        cases.mends(
            asking("validationRule", json!("emial")),
            "unknown-value@n",
            Sure,
            asking("validationRule", json!("email")),
        );
        cases.mends(asking("toolsEnabled", json!("false")), "wrong-type@n", Sure, asking("toolsEnabled", json!(false)));
        cases.mends(
            asking("inlineOptions", json!("Tea")),
            "wrong-type@n",
            Offered,
            asking("inlineOptions", json!(["Tea"])),
        );
        let bundle = |id| {
            json!([
                step(json!({ "type": "subFlow", "subFlowId": id })),
                with(to("s>goodbye goodbye>e"), json!({ "id": "farewell" }))
            ])
        };
        cases.mends_in(&bundle("farewel"), "unknown-target@n", Sure, &bundle("farewell"));
        let call = step(json!({ "type": "functionCall", "functionName": "f" }));
        cases.mends_in(
            &call,
            "missing-field@n",
            Offered,
            &put(call.clone(), "/nodes/3", "toolSource", json!("NATIVE")),
        );
    });
}

#[test]
fn a_stray_edge_gets_the_handle_that_was_meant() {
    let test = |edges| {
        flow(json!({ "n": { "type": "condition", "conditionExpression": "true" } }), &format!("s>n n:yes>e {edges}"))
    };
    let switch = |edges| choosing(&["Tea"], edges);
    cases(|cases| {
        cases.mends(test("n:false>e"), "condition-edges@n", Sure, test("n:no>e"));
        cases.mends(test("n>e"), "condition-edges@n", Offered, test("n:no>e"));
        cases.mends(test("n:no>e n:no>e"), "condition-edges@n", Offered, test("n:no>e"));
        cases.mends(switch("n:tea>e n>e"), "switch-edges@n", Sure, switch("n:o0>e n>e"));
        cases.mends(switch("n:o0>e n>e n>e"), "switch-edges@n", Offered, switch("n:o0>e n>e"));
        cases.mends(switch("n:o0>e n>e n:o0>e"), "switch-edges@n", Offered, switch("n:o0>e n>e"));
    });
}

#[test]
fn what_is_there_twice_or_for_nothing_is_renamed_or_deleted() {
    let sound = || flow(json!({ "n": pause() }), "s>n n>e");
    let ids = |second| put(put(sound(), "/edges/0", "id", json!("a")), "/edges/1", "id", json!(second));
    cases(|cases| {
        cases.mends(ids("a"), "duplicate-id@n", Sure, ids("a-2"));
        cases.finds_in(&put(sound(), "/edges/1", "id", json!("e1")), "duplicate-id@n");
        cases.mends(flow(json!({ "n": pause(), "x": pause() }), "s>n n>e x>e"), "unreachable-node@x", Offered, sound());
        cases.mends(
            flow(json!({ "n": pause(), "x": { "type": "start" } }), "s>n n>e x>e"),
            "several-starts@x",
            Offered,
            sound(),
        );
        let named = |id| json!([sound(), with(sound(), json!({ "id": id }))]);
        cases.mends_in(&named("main"), "duplicate-id@", Offered, &named("main-2"));
    });
}

#[test]
fn a_repeated_id_gets_one_of_its_own() {
    let twins = put(flow(json!({ "n": pause(), "x": pause() }), "s>n n>e"), "/nodes/3", "id", json!("n"));
    let options = put(choosing(&["Tea", "Coffee"], "n:o0>e n>e"), "/nodes/3/switchOptions/1", "id", json!("o0"));
    for (spec, renamed) in [(twins, "n-2"), (options, "o0-2")] {
        for file in shapes(&spec) {
            assert_eq!(summary(&file), "duplicate-id@n");
            let after = with_first_fix(&file);
            assert!(findings(&after).iter().all(|found| found.code != "duplicate-id"));
            assert_eq!(after.export().unwrap().replace(renamed, renamed.trim_end_matches("-2")), text(&file));
        }
    }
}

#[test]
fn a_flow_that_cannot_begin_is_given_a_way_in() {
    let paused = |edges| flow(json!({ "n": pause() }), edges);
    for (spec, expected) in [
        (without(paused("n>e"), "/nodes/0"), "no-start@"),
        (without(paused("s>n n>e"), "/nodes/0"), "no-start@"),
        (paused("n>e"), "unreachable-node@n"),
    ] {
        for file in shapes(&spec) {
            assert_eq!(summary(&file), expected);
            assert_eq!(findings(&with_first_fix(&file)), []);
        }
    }
}
