use super::*;

fn armed(text: &str) -> Talk {
    let mut talk = Talk::at(text, "check", json!({}));
    assert_eq!(talk.call("order", json!({ "drink": "tea", "cups": 2 })), "Got it. Please continue.");
    talk
}

#[test]
fn one_confirmation_passes_an_armed_gate_and_its_arguments_are_dropped() {
    let mut talk = armed(CAFE);
    assert_eq!(talk.call("confirm_cups", json!({ "cups": 9 })), "");
    assert_eq!((talk.state(), talk.variables()), ("bye".into(), json!({ "drink": "tea", "cups": 2 })));
    assert_eq!(talk.edge().unwrap(), "Confirmed");
    talk.remarked("One confirmation passes");
}

#[test]
fn only_a_tool_call_arms_a_gate_and_any_will_do() {
    let mut talk = Talk::at(CAFE, "check", json!({ "drink": "tea" }));
    talk.send(json!({ "ui_event": "typed", "data": { "cups": 1 } }));
    assert_eq!(talk.call("confirm_drink", json!({ "a": 1 })), "");
    assert_eq!((talk.state(), talk.said().len(), talk.sent().len()), ("check".into(), 0, 0));
    assert_eq!(talk.call("cancel", json!({})), "Got it. Please continue.");
    assert_eq!(talk.state(), "check", "with all its values set, no tool's exit fires");
    talk.call("confirm_check", json!({}));
    assert_eq!(talk.kinds(), ["transition_blocked"], "the tools are named for variables, not for the state");
    talk.call("confirm_drink", json!({}));
    assert_eq!(talk.state(), "bye");
}

#[test]
fn a_falsy_value_never_arms_a_gate_and_exits_then_pass_it() {
    for cups in [json!(0), json!(0.0), json!(false), json!(""), json!([]), json!({})] {
        let mut talk = Talk::at(CAFE, "check", json!({}));
        talk.call("order", json!({ "drink": "tea", "cups": cups }));
        talk.remarked("for no answer");
        talk.call("confirm_cups", json!({}));
        assert_eq!(talk.state(), "check");
        talk.call("cancel", json!({}));
        assert_eq!(talk.state(), "who");
        talk.remarked("passes the gate unconfirmed");
    }
}

#[test]
fn a_rejection_clears_one_value_and_enters_a_state_armed_or_not() {
    let mut talk = armed(CAFE);
    assert_eq!(talk.call("reject_cups", json!({ "cups": 9 })), "");
    assert_eq!((talk.state(), talk.variables()), ("check".into(), json!({ "drink": "tea", "cups": null })));
    assert_eq!((talk.kinds(), talk.edge()), (vec!["flow_variable".into(), "flow_state".into()], None));
    talk.call("order", json!({ "cups": 3 }));
    assert_eq!(talk.variables()["cups"], 3);

    let mut talk = Talk::at(&changed("action: keep", "target: bye"), "check", json!({ "cups": 1 }));
    talk.call("reject_drink", json!({}));
    assert_eq!((talk.sent()[1]["prompt"].clone(), talk.edge().unwrap()), ("1 of None".into(), "Rejected".into()));
}

#[test]
fn an_armed_gate_blocks_every_other_tool() {
    let mut talk = armed(CAFE);
    assert_eq!(talk.call("cancel", json!({ "cups": 9 })), "");
    let blocked = json!({
        "type": "transition_blocked", "flow_id": "cafe", "from_state": "check", "attempted_target": "who",
        "reason": "pending_confirmation",
        "detail": "Variable(s) ['drink', 'cups'] captured but not yet confirmed by the user.",
        "variables": { "name": null, "drink": "tea", "cups": 2 },
    });
    assert_eq!(json!(talk.sent()).to_string(), json!([blocked]).to_string());
    assert_eq!((talk.said().len(), &talk.variables()["cups"]), (0, &json!(2)));
    let correction = talk.last_message();
    assert!(correction.starts_with("[SYSTEM — flow engine]: "));
    for part in ["'who'", "pending_confirmation", "['drink', 'cups']", "{'name': None, 'drink': 'tea', 'cups': 2}"] {
        assert!(correction.contains(part), "{correction}");
    }
    talk.call("order", json!({}));
    assert_eq!(talk.sent()[0]["attempted_target"], "?");
}

#[test]
fn the_app_passes_an_armed_gate() {
    let mut talk = armed(CAFE);
    assert_eq!(talk.send(json!({ "ui_event": "back" })).state(), "what");
    assert_eq!(talk.call("note", json!({})), "Got it. Please continue.");

    let mut astray = armed(&changed("on_ui_event: {back: what}", "on_action: {back: x}"));
    astray.send(json!({ "ui_event": "back" })).call("confirm_cups", json!({}));
    assert_eq!(astray.state(), "check", "an action with a target disarms it, even one that leads nowhere");
}

#[test]
fn a_gate_without_variables_arms_at_once_and_for_good() {
    let mut talk = armed(&changed("variables: [drink, cups]", "variables: []"));
    for tool in ["confirm_", "reject_drink", "cancel"] {
        talk.call(tool, json!({}));
        assert_eq!(talk.kinds(), ["transition_blocked"]);
    }
}
