//! What particular things become, and that they behave as they did.

use super::*;
use flow_core::convert::ConvertError;
use serde_json::json;

fn node<'j>(nodes: &'j Json, id: &str) -> &'j Json {
    nodes.as_array().unwrap().iter().find(|node| node["id"] == id).unwrap_or_else(|| panic!("no `{id}` in {nodes:#}"))
}

fn each(list: &Json, field: &str) -> Json {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn turings_branches_become_guards() {
    let data = Case::new("library", LIBRARY, "superdialog").data();
    let guards = |id| each(&node(&data["nodes"], id)["edges"], "guard");
    assert_eq!(
        guards("which"),
        json!(["need|lower == 'join'", "need|lower == 'renew'", "need|lower not in ['join', 'renew']"])
    );
    assert_eq!(guards("adult"), json!(["age|float >= 18", "not (age|float >= 18)"]));
    assert_eq!(guards("extend"), json!(["due.success", "not due.success"]));
    let age = &node(&data["nodes"], "age")["edges"][0]["input_schema"];
    assert_eq!((&age["properties"]["age"]["type"], &age["required"]), (&json!("integer"), &json!(["age"])));
    assert_eq!(data["actions"][0]["body_template"], r#"{"reader": "{{e_mail}}"}"#);
    assert_eq!(data["initial_node"], "need");
}

#[test]
fn a_playbook_has_a_rule_for_each_option_of_a_switch() {
    let text = Document::open(LIBRARY).unwrap().convert("library", "playbook", None).unwrap().files.remove(0).text;
    for rule in ["`need` is “Join”", "`need` is “Renew”", "`age` is at least 18", "tool: renew_loans"] {
        assert!(text.contains(rule), "{rule}: {text}");
    }
}

#[test]
fn guards_become_spel_and_a_result_becomes_a_failure_edge() {
    let data = Case::new("desk", HELP_DESK, "turing-spec").data();
    let condition = &node(&data["nodes"], "triage")["conditionExpression"];
    assert_eq!(condition, "T(Double).parseDouble(days) > 3 and topic != 'printer'");
    let call = node(&data["nodes"], "file");
    assert_eq!(
        (&call["aiInstruction"], &call["continueOnFailure"]),
        (&json!(r#"{"topic": "{{topic}}"}"#), &json!(true))
    );
    let edges = data["edges"].as_array().unwrap().iter().filter(|edge| edge["source"] == "file");
    assert_eq!(each(&edges.cloned().collect(), "sourceHandle"), json!([null, "failure"]));
    let advice = node(&data["nodes"], "advise")["aiInstruction"].as_str().unwrap();
    assert!(
        advice.contains("[if {{days}} > 1:]Apologise for the wait.[otherwise:]Keep it light.[end of if]"),
        "{advice}"
    );
}

#[test]
fn a_router_is_never_reached_where_turing_has_no_model() {
    let judged = HELP_DESK.replace("guard:", "was:");
    for text in [judged.replace("initial_node: welcome", "initial_node: triage"), judged] {
        let warnings = Case::new("desk", &text, "turing").found(Severity::Warning);
        assert!(warnings.iter().all(|warning| !warning.starts_with("no-model-here")), "{warnings:?}");
    }
}

#[test]
fn a_sub_flow_is_copied_for_each_caller_and_never_into_itself() {
    let states = &Case::new("library", LIBRARY, "vfdl").data()["states"];
    let prompts = ["details_form", "details_form_2"].map(|id| states[id]["agent"]["prompt"].as_str().unwrap());
    // Only on the way through joining is the card sure to be set.
    assert!(prompts[0].starts_with("Speak as “Registrar”.\n\nTake the details for the {card} card, not {{this}}."));
    assert!(prompts[1].contains("for the <card> card"), "{}", prompts[1]);
    assert_eq!(each(&states["details_form"]["ui"]["fields"], "id"), json!(["e_mail", "branch"]));
    assert_eq!(each(&states["need"]["ui"]["options"], "label"), json!(["Join", "Renew"]));
    assert!(states["details_form_3"].is_null() && states["__end__"].is_null() && states["end"].is_object());
}

#[test]
fn a_detour_goes_back_to_where_it_was_taken() {
    let states = &Case::new("desk", HELP_DESK, "vfdl").data()["states"];
    for id in ["welcome", "advise"] {
        let exits = &states[id]["transitions"]["on_tool_call"];
        let back = states[exits["hours"].as_str().unwrap()]["transitions"]["on_tool_call"].as_object().unwrap();
        assert_eq!((back.values().collect::<Vec<_>>(), &exits["hang_up"]), (vec![&json!(id)], &json!("goodbye")));
    }
    assert!(states["welcome"]["agent"]["prompt"].as_str().unwrap().contains("This is Larch & Co."));
}

#[test]
fn braces_names_and_gates_are_made_fit_for_superdialog() {
    let data = Case::new("pharmacy", PHARMACY, "superdialog").data();
    let how = node(&data["nodes"], "how");
    let instruction = how["instruction"].as_str().unwrap();
    assert!(instruction.contains("Never say {{ '{' }}{this}} or {{ '{' }}% that %}."), "{instruction}");
    assert!(instruction.contains("them, {{first_name}}?") && instruction.contains("At the counter: Ready in an hour"));
    assert_eq!(each(&how["edges"], "id"), json!(["on_state_exit", "option_select", "back"]));
    assert_eq!(each(&node(&data["nodes"], "who_confirm")["edges"], "target_node_id"), json!(["how", "who"]));
    // The runtime would otherwise skip the question on coming back to it.
    assert_eq!(node(&data["nodes"], "who")["node_type"], "static");
}

#[test]
fn every_shape_of_source_converts() {
    let shaped = |text: &str, to| Document::open(text).unwrap().convert("f", to, None).unwrap().files.remove(0).text;
    let wire: Json = serde_json::from_str(&shaped(LIBRARY, "turing")).unwrap();
    let payload = json!({ "chatFlow": { "name": "Desk", "definitionJson": wire[0]["graph"].to_string() } });
    let legacy = json!({ "name": "Desk", "nodes": wire[0]["graph"]["nodes"], "edges": wire[0]["graph"]["edges"] });
    let recipe = json!({ "id": "r", "name": "Recipe", "bundle": [payload] });
    let shapes = [&wire, &wire[0], &wire[0]["graph"], &payload, &legacy, &recipe].map(Json::to_string);
    for text in shapes.into_iter().chain([shaped(LIBRARY, "turing-ts")]) {
        assert!(others("f", &text).iter().all(|case| case.text().contains("Ask their age.")), "{text}");
    }
    let hand_built = json!({
        "nodes": [{ "id": "a", "prompt": "Give a tip about tea." }, { "id": "b", "prompt": "Go.", "terminal": true }],
        "edges": [{ "from_node": "a", "to_node": "b" }],
    });
    let desk = Document::open(HELP_DESK).unwrap().root().to_json();
    let set = json!({ "flows": { "day": desk, "night": desk } }).to_string();
    for text in [hand_built.to_string(), shaped(HELP_DESK, "react-flow"), set.clone()] {
        for case in others("f", &text) {
            assert!(case.text().contains("Give a tip about") && case.found(Severity::Error).is_empty(), "{text}");
        }
    }
    let sizes =
        others("f", &set).into_iter().map(|case| (case.converted.files.len(), case.result.view().flows().len()));
    assert_eq!(sizes.collect::<Vec<_>>(), [(1, 2), (2, 1)]);
}

#[test]
fn a_dangling_exit_is_left_out_but_a_flow_with_no_start_is_refused() {
    for case in others("f", &PHARMACY.replace("option_select: done", "option_select: gone")) {
        assert_eq!(case.found(Severity::Error), [""; 0]);
        let mut losses = case.converted.coverage.as_ref().unwrap().losses();
        assert!(losses.any(|item| item.path.ends_with("option_select") && item.fate.is_lost()), "{}", case.name);
    }
    let startless = Document::open(&PHARMACY.replace("initial_state: who", "initial_state: whom")).unwrap();
    let Err(ConvertError::Faults(faults)) = startless.convert("f", "turing", None) else { panic!() };
    assert_eq!(faults[0].position.line, 2);
}
