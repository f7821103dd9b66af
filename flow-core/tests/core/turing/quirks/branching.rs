use super::*;
use Certainty::{Offered, Sure};

fn routine(routes_failure: bool, edges: &str) -> Json {
    let call = json!({ "type": "scheduleAgent", "routineId": "r", "outputVariable": "out", "continueOnFailure": routes_failure });
    flow(json!({ "n": call, "x": pause() }), &format!("s>n x>e {edges}"))
}

/// A switch `n` on an answer, whose options have the ids `o0`, `o1` and so on.
pub fn choosing(labels: &[&str], edges: &str) -> Json {
    let options: Json =
        labels.iter().enumerate().map(|(i, label)| json!({ "id": format!("o{i}"), "label": label })).collect();
    let switch = json!({ "type": "switch", "switchVariable": "a", "switchOptions": options });
    let mut spec = flow(json!({ "q": ask("a"), "n": switch }), &format!("s>q q>n {edges}"));
    spec["edges"].as_array_mut().unwrap().iter_mut().for_each(|edge| edge["label"] = json!("On"));
    spec
}

pub fn put(mut file: Json, owner: &str, name: &str, value: Json) -> Json {
    file.pointer_mut(owner).unwrap()[name] = value;
    file
}

#[test]
fn failure_and_timeout_edges_come_after_the_ordinary_one() {
    let sound = || routine(true, "n>x n:failure>e");
    cases(|cases| {
        cases.mends(routine(true, "n:failure>e n>x"), "failure-edge-first@n", Sure, sound());
        cases.mends(routine(false, "n:timeout>e n>x"), "failure-edge-first@n", Sure, routine(false, "n>x n:timeout>e"));
        cases.finds(routine(true, "n:FAILURE>x n>x"), "");
        cases.finds(routine(true, "n:failure>x"), "failure-edge-first@n");
        cases.mends(routine(false, "n>x n:failure>e"), "failure-edge-off@n", Offered, sound());
        cases.mends(routine(true, "n>x n:error>e"), "misspelt-exit@n", Sure, sound());
        cases.mends(routine(false, "n>x n:Timeout>e"), "misspelt-exit@n", Sure, routine(false, "n>x n:timeout>e"));
        cases.finds(routine(true, "n>x"), "failure-not-routed@n");
    });
}

#[test]
fn only_the_first_edge_of_an_ordinary_node_is_taken() {
    let paused = |edges| flow(json!({ "n": pause() }), edges);
    let picker = |edges| {
        let options = json!([{ "id": "o0", "label": "Tea", "subFlowId": "0b5c1f0e-7a52-4d0c-9a57-3f1f6f3f2a10" }]);
        put(put(choosing(&[], edges), "/nodes/3", "type", json!("subFlowSwitch")), "/nodes/3", "switchOptions", options)
    };
    cases(|cases| {
        cases.mends(paused("s>n n>e n>n"), "edge-never-taken@n", Offered, paused("s>n n>e"));
        cases.mends(paused("s>n n>e e>n"), "edge-never-taken@e", Offered, paused("s>n n>e"));
        cases.mends(picker("n:o0>e n:o1>q n:o2>e"), "sub-flow-switch-edges@n", Offered, picker("n:o0>e"));
        cases.finds(without(picker("n>e"), "/nodes/3/switchOptions/0/subFlowId"), "option-without-flow@n");
        let again = |edges| put(choosing(&["Tea"], edges), "/nodes/2", "overrideExistingValue", json!(true));
        cases.mends(again("n:o0>e n>s"), "edge-into-start@n", Offered, again("n:o0>e n>q"));
    });
}

#[test]
fn a_switch_has_a_way_on_for_every_value() {
    let sound = || choosing(&["Tea"], "n:o0>e n>e");
    cases(|cases| {
        cases.mends(choosing(&["Tea", "Coffee"], "n:o0>e n>e"), "option-without-edge@n", Offered, sound());
        cases.finds(choosing(&["Tea", "Coffee"], "n:o0>e"), "option-without-edge@n");
        cases.finds(choosing(&["Tea"], "n:o0>e"), "switch-without-fallback@n");
        let tea = json!({ "id": "q", "type": "slot", "slotName": "a", "slotOperation": "SET", "slotValue": "tea", "overrideExistingValue": true });
        let mut fixed = choosing(&["Tea"], "n:o0>later later>e");
        fixed["nodes"][2] = tea;
        fixed["nodes"]
            .as_array_mut()
            .unwrap()
            .push(with(ask("a"), json!({ "id": "later", "overrideExistingValue": true })));
        cases.finds(fixed, "");
        let wildcard = put(sound(), "/edges/3", "sourceHandle", Json::Null);
        let wildcard = put(without(wildcard, "/edges/3/label"), "/edges/3", "label", json!("On"));
        cases.mends(choosing(&["Tea", "*"], "n:o0>e n:o1>e"), "star-option@n", Offered, wildcard);
        cases.finds(choosing(&["Tea", "tea "], "n:o0>e n:o1>e n>e"), "repeated-option@n");
        let clearing = |clears| put(sound(), "/nodes/3", "overrideExistingValue", json!(clears));
        cases.mends(clearing(true), "switch-clears-slot@n", Offered, clearing(false));
        let labelled = put(sound(), "/edges/3", "label", json!("Anything else"));
        cases.mends(without(sound(), "/edges/3/label"), "unlabelled-edge@n", Offered, labelled);
        let offering = |chip| put(choosing(&["no"], "n:o0>e n>e"), "/nodes/2", "inlineOptions", json!([chip]));
        cases.finds(offering("I don't know"), "loose-option-match@n");
        cases.finds(offering("No, thanks"), "");
    });
}

#[test]
fn the_walk_has_an_order_and_limits() {
    let test = |expression| json!({ "type": "condition", "conditionExpression": expression });
    let chain = |count: usize, node: Json, exits: &[&str]| {
        let nodes: Json = (0..count).map(|i| (format!("n{i}"), node.clone())).collect();
        let next = |i| if i + 1 == count { "q".into() } else { format!("n{}", i + 1) };
        let edges: Vec<_> =
            (0..count).flat_map(|i| exits.iter().map(move |exit| format!("n{i}{exit}>{}", next(i)))).collect();
        flow(with(nodes, json!({ "q": ask("a") })), &format!("s>n0 q>e {}", edges.join(" ")))
    };
    let persona = json!({ "type": "persona", "personaId": "p" });
    cases(|cases| {
        cases.finds(chain(16, persona.clone(), &[""]), "");
        cases.finds(chain(40, persona, &[""]), "too-many-steps@n16");
        cases.finds(chain(8, test("true"), &[":yes", ":no"]), "");
        cases.finds(chain(12, test("true"), &[":yes", ":no"]), "too-many-steps@n8");
        let mut switched = choosing(&["Tea"], "n:o0>c n>e c:yes>e c:no>e");
        switched["nodes"].as_array_mut().unwrap().push(with(json!({ "id": "c" }), test("true")));
        cases.finds(switched, "condition-after-switch@c");
        let after = |node, expression| flow(json!({ "n": node, "c": test(expression) }), "s>n n>c c:yes>e c:no>e");
        cases.finds(after(pause(), "the visitor is happy"), "no-model-here@c");
        cases.finds(after(ask("a"), "the visitor is happy"), "");
        cases.finds(after(pause(), "containsKey('a')"), "");
    });
}
