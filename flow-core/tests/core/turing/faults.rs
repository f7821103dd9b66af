use super::*;
use flow_core::check::{Finding, Severity};

/// The rules that are tested here.
const CODES: &str = "no-start several-starts idle-start duplicate-id unknown-target unreachable-node condition-edges \
                     switch-edges unknown-value missing-field wrong-type invalid-definition too-long";

/// Each finding as its code, with `?` if it is no error, and the path of the entry that it points at.
fn listed(document: &Document, findings: &[Finding]) -> String {
    let describe = |found: &Finding| {
        let step = |at: flow_core::tree::At<'_>| match at.name() {
            "" => std::iter::successors(at.previous(), |at| at.previous()).count().to_string(),
            name => name.to_owned(),
        };
        let mut path: Vec<String> = document.get(found.at).unwrap().ancestors().map(step).collect();
        path.pop();
        path.reverse();
        format!("{}{} /{}", found.code, if found.severity == Severity::Error { "" } else { "?" }, path.join("/"))
    };
    findings.iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(file: Json, expected: &str) {
    let document = open(&file);
    let mut findings = document.lint().unwrap();
    findings.retain(|found| CODES.split(' ').any(|code| code == found.code));
    assert_eq!(listed(&document, &findings), expected);
}

fn message(file: Json) -> String {
    open(&file).lint().unwrap().into_iter().find(|found| found.severity == Severity::Error).unwrap().message
}

fn changed(mut file: Json, pointer: &str, value: Json) -> Json {
    *file.pointer_mut(pointer).unwrap() = value;
    file
}

fn condition(edges: &str) -> Json {
    around(json!({ "type": "condition", "conditionExpression": "a == 'b'" }), edges)
}

#[test]
fn a_fault_has_its_line_and_column() {
    let text = "{\"name\": \"A\",\n \"nodes\": [{\"id\": \"s\", \"type\": \"start\"}],\n \"edges\": [{\"source\": \"s\", \"target\": \"gone\"}]}";
    assert_eq!(crate::support::faults(text), ["3:38 unknown-target"]);
}

#[test]
fn a_flow_has_exactly_one_start() {
    check(spec(json!([]), ""), "no-start /nodes");
    check(changed(question(), "/nodes/0/type", json!("suspend")), "no-start /nodes");
    check(changed(question(), "/nodes/0/type", json!("strat")), "unknown-value /nodes/0/type");
    check(around(json!({ "type": "start" }), "s>e n>e"), "several-starts /nodes/1/type");
    check(spec(json!([{ "id": "s", "type": "start" }]), ""), "idle-start? /nodes/0");
}

#[test]
fn node_ids_are_filled_and_unique() {
    let third = |node: Json| spec(json!([{ "id": "s", "type": "start" }, { "id": "e", "type": "end" }, node]), "s>e");
    check(third(json!({ "id": "e", "type": "end" })), "duplicate-id /nodes/2/id");
    check(third(json!({ "id": "", "type": "end" })), "missing-field /nodes/2/id");
    check(third(json!({ "type": "end" })), "missing-field /nodes/2");
    check(third(json!("end")), "wrong-type /nodes/2");
}

#[test]
fn edges_join_nodes_that_exist() {
    let pause = |edges| around(json!({ "type": "suspend" }), edges);
    check(pause("s>n n>e nowhere>gone"), "unknown-target /edges/2/source, unknown-target /edges/2/target");
    check(changed(pause("s>n n>e n>e"), "/edges/2", json!({ "source": "n" })), "missing-field /edges/2");
    let misspelt = spec(json!([{ "id": "s", "type": "start" }, { "id": "goodbye", "type": "end" }]), "s>godbye");
    check(misspelt.clone(), "unknown-target /edges/0/target");
    assert_eq!(message(misspelt), "this edge leads to `godbye`, but no node has that id; did you mean `goodbye`?");
}

#[test]
fn a_node_with_no_way_in_stops_only_the_transpiler() {
    let pause = |edges| around(json!({ "type": "suspend" }), edges);
    check(pause("s>e"), "unreachable-node /nodes/1");
    check(wire(&pause("s>e")), "unreachable-node? /graph/nodes/1");
    check(wire(&pause("n>e")), "unreachable-node /graph/nodes/1");
    check(pause("s>e n>n"), "unreachable-node? /nodes/1");
}

#[test]
fn a_condition_with_edges_has_one_yes_and_one_no() {
    check(condition("s>n n:yes>e n:no>e"), "");
    check(condition("s>n s>e"), "");
    check(condition("s>n n:yes>e"), "condition-edges /nodes/1");
    check(condition("s>n n:yes>e n:No>e"), "condition-edges /edges/2/sourceHandle");
    check(condition("s>n n:yes>e n:no>e n:no>e"), "condition-edges /edges/3/sourceHandle");
    check(wire(&condition("s>n n:yes>e n:No>e")), "condition-edges? /graph/edges/2/sourceHandle");
    check(wire(&condition("s>n n:yes>e n>e")), "condition-edges? /graph/edges/2");
    check(wire(&condition("s>n n:yes>e n:false>e")), "condition-edges /graph/edges/2/sourceHandle");
}

#[test]
fn a_switch_has_edges_for_its_options_and_one_wildcard() {
    check(switch("s>n n:tea>e n>e"), "");
    check(switch("s>n n:tee>e n>e"), "switch-edges /edges/1/sourceHandle");
    check(switch("s>n n>e n>e"), "switch-edges /edges/2");
    check(wire(&switch("s>n n:tee>e n>e")), "switch-edges? /graph/edges/1/sourceHandle");
    check(wire(&switch("s>n n:tee>e")), "switch-edges /graph/edges/1/sourceHandle");
    check(changed(switch("s>n n:tea>e"), "/nodes/1/switchOptions", json!("tea")), "wrong-type /nodes/1/switchOptions");
}

#[test]
fn a_bundle_has_unique_ids_and_holds_its_sub_flows() {
    let calling = |id: &str| around(json!({ "type": "subFlow", "subFlowId": id }), "s>n n>e");
    let named = |flow: Json, id: &str| with(flow, json!({ "id": id }));
    let uuid = "0b5c1f0e-7a52-4d0c-9a57-3f1f6f3f2a10";
    check(json!([named(calling(" b "), "a"), named(question(), "b")]), "");
    check(json!([question()]), "missing-field /0");
    check(json!([named(question(), "a"), named(question(), "a ")]), "duplicate-id /1/id");
    check(json!([named(calling(uuid), "a")]), "unknown-target /0/nodes/1/subFlowId");
    check(calling("elsewhere"), "");
    check(json!([wire(&calling(uuid)), wire(&question())]), "");
    check(json!([wire(&calling("b")), wire(&question())]), "unknown-target /0/graph/nodes/1/data/subFlowId");
    check(json!([wire(&calling("b"))]), "unknown-target? /0/graph/nodes/1/data/subFlowId");
    let option = json!({ "id": "tea", "label": "Tea", "subFlowId": "b" });
    let flow = changed(switch("s>n n>e"), "/nodes/1/switchOptions/0", option);
    check(json!([named(flow, "a")]), "unknown-target /0/nodes/1/switchOptions/0/subFlowId");
}

#[test]
fn a_misspelt_choice_names_the_nearest() {
    let mode = with(wire(&question()), json!({ "triggerMode": "ONCEE" }));
    check(mode.clone(), "unknown-value /triggerMode");
    assert_eq!(message(mode), "`ONCEE` is not a `triggerMode` that Turing knows; did you mean `ONCE`?");
    assert!(message(changed(question(), "/nodes/1/type", json!("aiquestion"))).ends_with("did you mean `aiQuestion`?"));
    let persona = with(question(), json!({ "personas": [{ "name": "A", "tone": "chirpy" }] }));
    assert!(message(persona).ends_with("the choices are `FORMAL`, `CASUAL`, `TECHNICAL` and `EXECUTIVE`"));

    let rule = |rule: &str| around(json!({ "type": "formCapture", "validationRule": rule }), "s>n n>e");
    check(rule("emial"), "unknown-value /nodes/1/validationRule");
    check(wire(&rule("emial")), "unknown-value? /graph/nodes/1/data/validationRule");
    check(wire(&rule("EMAIL")), "");
    check(wire(&rule("a British postcode")), "");
}

#[test]
fn values_have_the_right_types() {
    let routine = |more| around(with(json!({ "type": "scheduleAgent", "routineId": "r" }), more), "s>n n>e");
    let data = |name: &str, mark: &str| format!("wrong-type{mark} /graph/nodes/1/data/{name}");
    check(routine(json!({ "routineTimeoutMs": "500" })), "wrong-type /nodes/1/routineTimeoutMs");
    check(wire(&routine(json!({ "routineTimeoutMs": "500" }))), &data("routineTimeoutMs", "?"));
    check(wire(&routine(json!({ "routineTimeoutMs": 3_000_000_000u32 }))), &data("routineTimeoutMs", ""));
    check(wire(&routine(json!({ "continueOnFailure": "perhaps" }))), &data("continueOnFailure", ""));
    check(wire(&routine(json!({ "aiInstruction": { "a": 1 } }))), &data("aiInstruction", ""));
    check(wire(&routine(json!({ "aiInstruction": null, "note": [] }))), "");
    check(with(question(), json!({ "slots": ["a"] })), "wrong-type /slots/0");
    check(
        around(json!({ "type": "formCapture", "inlineOptions": [1] }), "s>n n>e"),
        "wrong-type /nodes/1/inlineOptions/0",
    );
    check(changed(wire(&question()), "/graph/nodes/1/data", json!([])), "wrong-type /graph/nodes/1/data");
    check(changed(wire(&question()), "/graph/nodes/1/position", json!([0, 0])), "wrong-type? /graph/nodes/1/position");
}

#[test]
fn required_fields_are_there() {
    let node = |node: Json| around(node, "s>n n>e");
    check(node(json!({ "type": "aiQuestion" })), "missing-field /nodes/1");
    check(wire(&node(json!({ "type": "aiQuestion" }))), "missing-field? /graph/nodes/1/data");
    check(node(json!({ "type": "persona", "personaId": " " })), "missing-field? /nodes/1/personaId");
    check(node(json!({ "type": "functionCall", "toolSource": "MCP", "functionName": "a" })), "missing-field /nodes/1");
    check(wire(&node(json!({ "type": "functionCall", "functionName": "a" }))), "");
    check(node(json!({ "type": "slot", "slotName": "a", "slotOperation": "SET" })), "missing-field /nodes/1");
    check(node(json!({ "type": "writeSlot", "slotName": "a", "slotValue": "" })), "");
    check(node(json!({ "type": "humanApproval", "humanApproval": {} })), "missing-field /nodes/1/humanApproval");
    check(changed(wire(&question()), "/name", json!(null)), "missing-field /name");
}

#[test]
fn a_name_fits_the_database() {
    check(with(question(), json!({ "name": "é".repeat(100) })), "");
    check(with(question(), json!({ "name": "é".repeat(101) })), "too-long /name");
}

#[test]
fn a_graph_that_cannot_be_read_is_one_fault() {
    check(json!({ "name": "A", "nodes": question()["nodes"] }), "missing-field /");
    check(changed(question(), "/edges", json!({})), "wrong-type /edges");
    check(changed(question(), "/nodes", json!("none")), "wrong-type /nodes");
    check(json!({ "name": "A", "triggerMode": "ONCE", "graph": 3 }), "wrong-type /graph");
    check(json!({ "chatFlow": [] }), "wrong-type /chatFlow");
    check(json!({ "chatFlow": { "name": "A" } }), "missing-field /chatFlow");
    check(json!([payload(&question()), { "slots": [] }, 3]), "missing-field /1, wrong-type /2");
    let defined = |definition| changed(payload(&question()), "/chatFlow/definitionJson", definition);
    check(defined(json!("{\"nodes\": [")), "invalid-definition /chatFlow/definitionJson");
    check(defined(json!("[]")), "invalid-definition /chatFlow/definitionJson");
    check(defined(bare(&question())), "wrong-type /chatFlow/definitionJson");
}

#[test]
fn transpiling_reports_every_fatal_rule_in_any_shape() {
    let mut flow = condition("s>n n:yes>e n>e e>gone");
    let more = [json!({ "id": "e", "type": "end" }), json!({ "id": "island", "type": "aiQuestion" })];
    flow["nodes"].as_array_mut().unwrap().extend(more);
    for (file, graph) in [(wire(&flow), "/graph"), (flow, "")] {
        let document = open(&file);
        let Err(flow_core::convert::ConvertError::Faults(faults)) = document.convert("a.json", "turing", None) else {
            panic!("{file} was transpiled");
        };
        let expected = "duplicate-id @/nodes/3/id, unreachable-node @/nodes/4, condition-edges @/edges/2, unknown-target @/edges/3/target";
        assert_eq!(listed(&document, &faults), expected.replace('@', graph));
    }
}

#[test]
fn export_warns_of_what_turing_would_refuse_or_drop() {
    let warns = |file: Json, part: &str| {
        let warnings = open(&file).export_warnings();
        assert!(warnings.iter().any(|warning| warning.contains(part)), "{part}: {warnings:?}");
    };
    warns(around(json!({ "type": "webhook" }), ""), "fails on these types of node");
    warns(around(json!({ "type": "formCapture", "inlineOptions": [] }), ""), "drops these fields: `inlineOptions`.");
    warns(json!([question(), question()]), "keeps the last");
    warns(with(wire(&question()), json!({ "captureMode": "CAPTURE_THEN_GATE" })), "drops them here: `captureMode`.");
    warns(with(question(), json!({ "enabled": 0 })), "turned on");
    warns(changed(wire(&question()), "/graph/edges/0", json!({ "note": "x" })), "first saves the flow: `note`.");
    warns(changed(wire(&question()), "/graph/nodes/0/position", json!(null)), "no position");
    let picker = around(json!({ "type": "subFlowSwitch", "switchOptions": [{ "subFlowId": "a" }] }), "");
    warns(json!([with(wire(&picker), json!({ "id": "a" }))]), "again in Turing's editor: `a`.");
    let yaml = Document::open("name: A\nnodes:\n  - {id: s, type: start}\nedges: []\n").unwrap();
    assert!(yaml.export_warnings()[0].contains("only JSON"));
}
