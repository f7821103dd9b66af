use super::*;
use crate::support::corpus;

/// The text and the notes.
fn converted(text: &str, to: &str) -> (String, String) {
    let mut converted = Document::open(text).unwrap().convert("flow.json", to, None).unwrap();
    (converted.files.remove(0).text, converted.notes.join("\n"))
}

fn data(file: &Json, to: &str) -> (Json, String) {
    let (text, notes) = converted(&text(file), to);
    (serde_json::from_str(&text).unwrap(), notes)
}

fn keys(map: &Json) -> String {
    map.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_spec_gets_labels_positions_edge_ids_and_defaults() {
    let spec = r#"{"edges": [{"target": "s", "source": "s", "label": ""}], "personas": [], "slots": [], "enabled": 1,
        "nodes": [{"type": "start", "id": "s", "label": null}], "id": "main", "triggerMode": null,
        "description": "\ufeff Olá\u0085 \n", "triggerDescription": "\u00a0", "name": " A "}"#;
    let expected = r#"{
  "name": " A ",
  "description": "OláNEL",
  "guardrailMethod": "LLM_JUDGE",
  "triggerDescription": null,
  "triggerMode": "ONCE",
  "triggerLanguage": "AUTO",
  "graph": {
    "nodes": [
      {
        "id": "s",
        "type": "start",
        "position": {
          "x": 0,
          "y": 0
        },
        "data": {
          "label": "START",
          "type": "start"
        }
      }
    ],
    "edges": [
      {
        "id": "e1",
        "source": "s",
        "target": "s",
        "sourceHandle": null,
        "targetHandle": null,
        "label": ""
      }
    ]
  },
  "id": "main"
}
"#;
    assert_eq!(converted(spec, "turing"), (expected.replace("NEL", "\u{85}"), String::new()));
}

#[test]
fn each_type_gets_its_label_and_its_fields_in_order() {
    let value = |name: &str| match name {
        "overrideExistingValue" | "toolsEnabled" | "continueOnFailure" => json!(false),
        "inlineOptions" | "requiredTools" | "formFields" | "switchOptions" | "nodeVariants" => json!([]),
        "routineTimeoutMs" => json!(0),
        "validationRule" => json!("none"),
        "onJudgeReject" => json!("block"),
        "toolSource" => json!("NATIVE"),
        "slotOperation" => json!("SET"),
        "completionMode" => json!("remove"),
        "humanApproval" => json!({ "target": "a", "channel": "email" }),
        _ => json!(""),
    };
    for line in [
        "end/END/",
        "suspend/SUSPEND/",
        "aiQuestion/AI QUESTION/aiInstruction outputVariable validationRule overrideExistingValue inlineOptions onJudgeReject toolsEnabled requiredTools nodeExperimentKey nodeVariants",
        "formCapture/FORM CAPTURE/aiInstruction outputVariable validationRule formFields inlineOptions overrideExistingValue onJudgeReject",
        "condition/CONDITION/conditionExpression",
        "functionCall/FUNCTION CALL/toolSource functionName mcpServerId aiInstruction outputVariable continueOnFailure",
        "scheduleAgent/SCHEDULED ROUTINE/routineId routineName outputVariable aiInstruction routineTimeoutMs continueOnFailure",
        "subFlow/SUB FLOW/subFlowId subFlowName",
        "subFlowSwitch/SUB-FLOW SWITCH/switchVariable switchOptions",
        "persona/PERSONA SWITCH/personaId personaName",
        "switch/SWITCH/switchVariable switchOptions overrideExistingValue",
        "slot/SLOT/slotName slotOperation slotValue overrideExistingValue",
        "writeSlot/WRITE SLOT/slotName slotValue overrideExistingValue",
        "humanApproval/HUMAN APPROVAL/humanApproval outputVariable",
        "webhook/WEBHOOK/functionName continueOnFailure",
        "planningStep/PLANNING STEP/aiInstruction outputVariable planSchema overrideExistingValue",
        "iteratePlan/ITERATE PLAN/subFlowId outputVariable completionMode subFlowName",
    ] {
        let [node_type, label, names] = line.split('/').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let backwards: Json = names.split_whitespace().rev().map(|name| (name, value(name))).collect();
        let flow = around(with(backwards.clone(), json!({ "type": node_type })), "s>n s>e");
        let node = &data(&flow, "turing").0["graph"]["nodes"][1];
        assert_eq!(node["data"], with(backwards, json!({ "label": label, "type": node_type })));
        assert_eq!(keys(&node["data"]), format!("label type {names}").trim());
        assert_eq!(node["position"], json!({ "x": 0, "y": 120 }));
    }
}

#[test]
fn what_differs_from_the_spec_is_noted() {
    let node =
        json!({ "type": "formCapture", "label": "", "aiInstruction": null, "inlineOptions": ["a"], "colour": "red" });
    let mut flow = with(around(node, "s>n n>e"), json!({ "enabled": 0, "owner": "sales" }));
    flow["edges"][0]["id"] = json!("e2");
    let (wire, notes) = data(&flow, "turing");
    assert_eq!(
        wire["graph"]["nodes"][1]["data"],
        json!({ "label": "", "type": "formCapture", "inlineOptions": ["a"] })
    );
    for part in ["drops them: `inlineOptions`.", "left out: `colour`, `owner`.", "turned on", "one of them: `e2`."] {
        assert!(notes.contains(part), "{part}: {notes}");
    }
}

#[test]
fn slots_are_completed_only_where_one_is_declared() {
    assert_eq!(data(&question(), "turing").0.get("slots"), None);
    let declared = json!([{ "type": "TEXT", "name": "a", "unit": 3.0 }, { "name": "a" }, { "name": "Answer" }]);
    let (wire, notes) = data(&with(question(), json!({ "slots": declared })), "turing");
    assert_eq!(
        wire["slots"].to_string(),
        r#"[{"type":"TEXT","name":"a","unit":3},{"name":"Answer"},{"name":"answer"}]"#
    );
    assert!(notes.contains("only the first was kept: `a`."), "{notes}");
}

#[test]
fn only_a_bundle_fills_in_the_names_of_sub_flows() {
    let options = json!([{ "subFlowName": "Old", "id": "x", "label": "X", "subFlowId": " a" }, { "subFlowId": "a", "id": "y", "label": "Y" }]);
    let node = json!({ "type": "subFlowSwitch", "switchVariable": "v", "switchOptions": options });
    let flow = with(around(node, "s>n n>e"), json!({ "id": "a" }));
    let written = |wire: &Json| wire["graph"]["nodes"][1]["data"]["switchOptions"].to_string();
    assert_eq!(written(&data(&flow, "turing").0), options.to_string());
    assert_eq!(
        written(&data(&json!([flow]), "turing").0[0]),
        r#"[{"subFlowName":"Test","id":"x","label":"X","subFlowId":" a"},{"subFlowId":"a","id":"y","label":"Y","subFlowName":"Test"}]"#
    );
}

#[test]
fn an_export_keeps_its_positions_and_fields() {
    let mut file = with(wire(&question()), json!({ "owner": "sales" }));
    file["graph"]["viewport"] = json!({ "zoom": 0.5 });
    file["graph"]["nodes"][1]["position"]["x"] = json!(-12.5);
    file["graph"]["nodes"][1]["width"] = json!(200);
    file["graph"]["nodes"][1]["data"]["note"] = json!("keep");
    file["graph"]["edges"][0]["type"] = json!("smoothstep");
    let (wire, notes) = data(&file, "turing");
    for place in [
        "/owner",
        "/graph/viewport",
        "/graph/nodes/1/position",
        "/graph/nodes/1/width",
        "/graph/nodes/1/data/note",
        "/graph/edges/0/type",
    ] {
        assert_eq!(wire.pointer(place), file.pointer(place), "{place}");
    }
    assert_eq!(notes, "");

    let (spec, notes) = data(&file, "turing-spec");
    assert_eq!(spec["nodes"][1]["note"], "keep");
    assert!(notes.contains("left out: `type`, `viewport`, `width`.") && notes.contains("positions"), "{notes}");
}

#[test]
fn every_shape_transpiles_to_the_same_graph() {
    let flow = question();
    let graph = data(&wire(&flow), "turing").0["graph"].clone();
    for file in [legacy(&flow), bare(&flow), payload(&flow)] {
        assert_eq!(data(&file, "turing").0["graph"], graph, "{file}");
    }
    assert!(data(&bare(&flow), "turing").1.contains("made up"));

    let mut recipe = recipe(&flow);
    recipe["bundle"][0]["chatFlow"]["slotInheritanceJson"] = json!("{}");
    let (bundle, notes) = data(&recipe, "turing");
    assert_eq!((&bundle[0]["graph"], &bundle[0]["slotInheritanceJson"]), (&graph, &json!("{}")));
    assert_eq!(bundle[0]["guardrailMethod"], "HEURISTIC");
    assert!(notes.contains("`id`, `name`, `version`.") && notes.contains("payload: `slotInheritanceJson`."), "{notes}");
}

#[test]
fn going_back_to_a_spec_removes_what_the_transpiler_added() {
    let main = with(around(json!({ "type": "subFlow", "subFlowId": "b" }), "s>n n>e"), json!({ "id": "a" }));
    let other = with(question(), json!({ "id": "b", "triggerMode": "ALWAYS", "slots": [{ "name": "x" }] }));
    let bundle = json!([main, other]);
    assert_eq!(data(&data(&bundle, "turing").0, "turing-spec"), (bundle, String::new()));
}

#[test]
fn files_are_named_as_turings_tools_expect() {
    let name = |from, to| open(&question()).convert(from, to, None).unwrap().files.remove(0).name;
    assert_eq!(name("lead.flow.json", "turing"), "lead.chat-flow.json");
    assert_eq!(name("lead.chat-flow.json", "turing-spec"), "lead.flow.json");
}

/// Undoes the transpiler on a real bundle, with none of the product's code.
fn authored(mut flow: Json) -> Json {
    const SHOUTED: &[&str] = &["START", "END", "CONDITION", "SLOT", "WRITE SLOT", "SWITCH"];
    fn without(map: &Json, is_added: impl Fn(&str, &Json) -> bool) -> Json {
        // Backwards, so that the order of the output cannot come from the input.
        let kept =
            map.as_object().unwrap().iter().rev().filter(|(name, value)| !value.is_null() && !is_added(name, value));
        kept.map(|(name, value)| (name.clone(), value.clone())).collect()
    }
    let node = |node: &Json| {
        let is_default_label = |name: &str, value: &Json| name == "label" && SHOUTED.iter().any(|label| value == label);
        let mut flat = without(&node["data"], |name, value| name == "subFlowName" || is_default_label(name, value));
        for option in flat.get_mut("switchOptions").into_iter().flat_map(|options| options.as_array_mut().unwrap()) {
            option.as_object_mut().unwrap().shift_remove("subFlowName");
        }
        with(flat, json!({ "id": node["id"] }))
    };
    let graph = flow["graph"].take();
    flow["nodes"] = graph["nodes"].as_array().unwrap().iter().map(node).collect();
    flow["edges"] =
        graph["edges"].as_array().unwrap().iter().map(|edge| without(edge, |name, _| name == "id")).collect();
    if let Some(Json::Array(slots)) = flow.get_mut("slots") {
        slots.retain(|slot| keys(slot) != "name");
    }
    without(&flow, |_, value| ["LLM_JUDGE", "ONCE", "AUTO"].iter().any(|default| value == default))
}

#[test]
fn the_spec_behind_real_transpiler_output_transpiles_to_it_exactly() {
    let files = corpus("turing");
    if files.is_empty() {
        return;
    }
    let (_, golden) = files.iter().find(|(name, _)| name.starts_with("chaotic-chatflow")).unwrap();
    let spec: Json = serde_json::from_str::<Vec<Json>>(golden).unwrap().into_iter().map(authored).collect();
    for added in ["position", "subFlowName", "targetHandle", "\"e1\"", "\"START\"", "AUTO"] {
        assert!(!spec.to_string().contains(added), "{added}");
    }
    assert_eq!(converted(&text(&spec), "turing"), (golden.clone(), String::new()));
    assert_eq!(converted(golden, "turing").0, *golden);
    assert_eq!(data(&serde_json::from_str(golden).unwrap(), "turing-spec").0, spec);
}

#[test]
fn real_flows_transpile_and_then_stay_as_they_are() {
    for (name, text) in corpus("turing") {
        let (wire, _) = converted(&text, "turing");
        assert_eq!(converted(&wire, "turing").0, wire, "{name}");
    }
}
