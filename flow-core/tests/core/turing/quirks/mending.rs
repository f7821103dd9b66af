//! The fixes of the faults that stop a flow.

use super::branching::{choosing, put};
use super::*;
use Certainty::{Offered, Sure};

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
