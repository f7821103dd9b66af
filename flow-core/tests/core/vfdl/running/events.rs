//! Tool calls outside a gate, and events from the app.

use super::*;

#[test]
fn a_call_sets_its_arguments_in_order_and_skips_nulls() {
    let mut talk = Talk::start(CAFE);
    talk.call("note", json!({ "floor": 2, "email": null, "extra": [1], "name": "Ada" }));
    assert_eq!(talk.variables().to_string(), r#"{"floor":2,"extra":[1],"name":"Ada"}"#);
    assert_eq!(talk.kinds(), ["flow_variable", "field_update", "flow_variable", "flow_variable", "field_update"]);
    talk.remarked("no parameter `extra`");
    talk.call("note", json!({ "floor": 2 }));
    assert_eq!(talk.kinds(), ["flow_variable", "field_update"], "a value is sent even if it is unchanged");
}

#[test]
fn a_call_that_stays_returns_a_cue() {
    let mut talk = Talk::start(CAFE);
    assert_eq!(talk.call("note", json!({})), "Got it! I still need your Name, email and Floor.");
    assert_eq!(
        talk.call("note", json!({ "email": "a@example.com", "floor": 0 })),
        "Got it! I still need your Name and Floor."
    );
    assert_eq!(talk.call("note", json!({ "name": "Ada" })), "Got it! Now could you please provide your Floor?");
    assert_eq!(talk.call("note", json!({ "floor": 3 })), "Got it, all fields are captured.");
    assert_eq!(talk.call("thank", json!({})), "Thank {name}.");
    assert_eq!((talk.state(), talk.said()), ("who".into(), vec!["Thank {name}."]));

    assert_eq!(talk.call("next", json!({})), "");
    assert_eq!(talk.edge().unwrap(), "next");
    assert_eq!(talk.call("thank", json!({})), "Got it. Please continue.", "a cue belongs to its state");
    let mut nameless = Talk::start(&changed("{id: email, type: email}", "{type: email}"));
    assert_eq!(nameless.call("note", json!({})), "Got it! I still need your Name, ? and Floor.");
}

#[test]
fn any_tool_works_in_any_state_and_nothing_is_checked() {
    let mut talk = Talk::start(&changed("next: what,", "next: what, order: bye,"));
    talk.call("order", json!({ "drink": "ale", "cups": "two" }));
    assert_eq!((talk.state(), talk.variables()), ("bye".into(), json!({ "drink": "ale", "cups": "two" })));
    talk.remarked("`order` is meant for another state");
    talk.remarked(r#""ale" is not an allowed value"#);
    talk.remarked(r#""two" is not of the type"#);

    let mut talk = Talk::start(CAFE);
    talk.call("made_up", json!({ "a": 1 }));
    talk.remarked("No state offers `made_up`");
    talk.call("next", json!({}));
    talk.remarked("`next` requires `name`");
    assert_eq!((talk.state(), talk.variables()), ("what".into(), json!({ "a": 1 })));
}

#[test]
fn documented_forms_that_the_engine_drops_do_nothing() {
    let guarded = "done: {target: bye, set: {a: 1}, guard: {all: [{variable: size, operator: not_empty}]}}";
    let mut talk = Talk::start(&crate::vfdl::DOCUMENTED.replace("done: {target: bye, guard: {all: []}}", guarded));
    assert_eq!(talk.variables(), json!({}), "a default is not applied");
    talk.remarked("ignores `on_enter`");
    assert_eq!(talk.send(json!({ "say": "stop" })).state(), "ask");
    talk.remarked("ignores `on_utterance`");
    assert_eq!(talk.send(json!({ "wait": 600 })).state(), "ask");
    talk.remarked("ignores `on_timeout`");
    talk.call("done", json!({}));
    assert_eq!((talk.state(), talk.variables()), ("bye".into(), json!({})));
    talk.remarked("ignores `guard`");
    talk.remarked("ignores `set`");
}

#[test]
fn a_form_error_only_has_the_agent_remind() {
    let mut talk = Talk::start(&changed("form_submit: what", "form_validation_error: what"));
    talk.send(json!({ "ui_event": "form_validation_error", "data": { "missing_fields": "Name" } }));
    assert_eq!((talk.state(), talk.variables(), talk.said().len()), ("who".into(), json!({}), 1));
    assert!(talk.last_message().starts_with("[UI]: ") && talk.last_message().contains("'Name'"));
    assert!(talk.send(json!({ "ui_event": "form_validation_error" })).last_message().contains("'required fields'"));
}

#[test]
fn an_event_sets_all_its_data_whether_or_not_it_leads_anywhere() {
    let mut talk = Talk::start(CAFE);
    talk.send(json!({ "ui_event": "typed", "data": { "name": null, "a": 1 } }));
    assert_eq!((talk.state(), talk.variables(), talk.said().len()), ("who".into(), json!({ "name": null, "a": 1 }), 0));
    talk.send(json!({ "submit": { "name": "Ada" } }));
    assert_eq!((talk.state(), talk.edge().unwrap()), ("what".into(), "Form sent".into()));
}

#[test]
fn an_action_comes_after_an_event_of_its_name() {
    let after = |text: &str, written: Json| {
        let mut talk = Talk::at(text, "what", json!({}));
        (talk.send(written).state(), talk.variables().to_string(), talk.said().len())
    };
    assert_eq!(after(CAFE, json!({ "ui_event": "back" })), ("who".into(), "{}".into(), 1));
    assert_eq!(after(CAFE, json!({ "ui_event": "skip" })), ("bye".into(), "{}".into(), 1));
    assert_eq!(after(CAFE, json!({ "ui_event": "mute" })), ("what".into(), r#"{"muted":true}"#.into(), 0));
    assert_eq!(
        after(CAFE, json!({ "ui_event": "option_select", "data": { "selected_id": "tea" } })),
        ("check".into(), r#"{"selected_id":"tea","tapped":true,"floor":null}"#.into(), 1)
    );
    let astray = changed("skip: bye", "skip: {target: x, set: {a: 1}}");
    assert_eq!(after(&astray, json!({ "ui_event": "skip" })), ("what".into(), r#"{"a":1}"#.into(), 0));
}
