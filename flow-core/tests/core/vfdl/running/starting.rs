//! What starts, entering states, and the two kinds of end.

use super::*;
use crate::support::{Editing, corpus};
use flow_core::intent::Intent;

fn refusal(text: &str) -> Option<String> {
    Program::of(&Document::open(text).unwrap()).err().map(|refusal| refusal.why)
}

#[test]
fn a_flow_is_refused_only_where_upstream_refuses_it() {
    for (from, to, why) in [
        ("initial_state: who", "initial_state: x", "initial_state 'x' is not defined in states"),
        ("initial_state: who", "initial_state: __end__", "initial_state '__end__' is not defined"),
        ("next: what", "next: x", "[who] on_tool_call.next -> unknown state 'x'"),
        ("next: what", "next: {target: __error__}", "[who] on_tool_call.next -> unknown state '__error__'"),
        ("next: what", "next: [what]", "would not load"),
        ("form_submit: what", "form_submit: ''", "[who] on_ui_event.form_submit -> unknown state ''"),
        ("form_submit: what", "form_submit: {target: what}", "would not load"),
        ("on_confirm: bye", "on_confirm: x", "[check] confirmation_gate.on_confirm -> unknown state 'x'"),
        ("action: keep", "target: x", "[check] confirmation_gate.on_reject.target -> unknown state 'x'"),
        ("    transitions: {}", "    transitions:", "would not load"),
        ("enum: [tea, cocoa]", "enum: [yes, no]", "would not load"),
        ("skip: bye", "on: bye", "would not load"),
    ] {
        let refusal = refusal(&changed(from, to));
        assert!(refusal.as_ref().is_some_and(|refusal| refusal.contains(why)), "{to}: {refusal:?}");
    }
    for (from, to) in [
        ("next: what", "next: ''"),
        ("skip: bye", "skip: x"),
        ("skip: bye", "skip: [x]"),
        ("skip: bye", "skip: {target: bye, set: null}"),
        ("settings: {", "settings: {on_timeout: x, on_error: x, "),
        ("tools: [again]", "tools: [undefined]"),
        ("Say goodbye.", "'Say {'"),
    ] {
        assert_eq!(refusal(&changed(from, to)), None, "{to}");
    }
}

#[test]
fn entering_sends_the_artifact_and_the_state_and_the_agent_speaks_first() {
    let mut talk = Talk::start(CAFE);
    assert_eq!((talk.state(), talk.variables(), talk.said()), ("who".into(), json!({}), vec!["Ask who it is for."]));
    assert!(matches!(talk.effects[0], Effect::Moved { edge: None, .. }));
    assert!(matches!(talk.effects.last(), Some(Effect::Said { voice: Voice::Described, .. })));
    talk.call("next", json!({ "name": "Ada" }));
    let options = r#""artifact_type":"options","prompt":"What will it be, Ada?","options":[{"id":"tea","label":"Tea","description":"With milk"},{"id":"cocoa"}]"#;
    let written: Vec<String> = talk.sent().iter().map(Json::to_string).collect();
    assert_eq!(
        written,
        [
            r#"{"type":"flow_variable","flow_id":"cafe","key":"name","value":"Ada"}"#.into(),
            r#"{"type":"artifact","artifact_type":"field_update","field_id":"name","value":"Ada"}"#.into(),
            format!(r#"{{"type":"artifact",{options}}}"#),
            format!(
                r#"{{"type":"flow_state","flow_id":"cafe","state":"what","artifact":{{{options}}},"variables":{{"name":"Ada","drink":null,"cups":null}},"available_actions":["back","option_select","mute","skip"]}}"#
            ),
        ]
    );
    assert_eq!(talk.last_message(), "You just entered a new step. Ask Ada what to make.");
    assert_eq!(
        talk.conversation.history()[0],
        Message::System("You just entered a new step. Ask who it is for.".into())
    );

    talk.call("again", json!({}));
    assert_eq!(
        (talk.kinds(), talk.said()),
        (vec!["options".into(), "flow_state".into()], vec!["Ask Ada what to make."])
    );
    assert_eq!(talk.send(json!({ "ui_event": "back" })).variables(), json!({ "name": "Ada" }));
}

#[test]
fn an_artifact_has_whichever_of_its_six_keys_are_not_empty() {
    let ui = "{artifact_type: custom, params: {a: '{name}'}, screen: S, position: '', options: [], fields: [{id: yes}], prompt: '', title: T}";
    let text = changed("{artifact_type: card, prompt: '{cups} of {drink}'}", ui);
    let talk = Talk::at(&text, "bye", json!({}));
    let sent =
        r#"{"type":"artifact","artifact_type":"custom","fields":[{"id":true}],"screen":"S","params":{"a":"{name}"}}"#;
    assert_eq!(talk.sent()[0].to_string(), sent);
    talk.remarked("ignores `title`");

    let dated = Talk::at(&text.replace("'{name}'}, screen", "2030-01-15}, screen"), "bye", json!({}));
    assert_eq!(dated.kinds(), ["flow_state", "flow_end"]);
    dated.remarked("as a date");
}

#[test]
fn artifact_ids_are_uuids_that_differ_by_count_and_conversation() {
    let program = Program::of(&Document::open(CAFE).unwrap()).unwrap();
    let ids = |conversation_id: &str| {
        let setup = Setup { conversation_id: conversation_id.into(), ..Setup::default() };
        let (mut conversation, first) = Conversation::start(&program, setup, &mut modelless()).unwrap();
        let second = conversation.send(event(json!({ "submit": { "name": "Ada" } })), &mut modelless()).unwrap();
        let id = |effect| {
            if let Effect::Sent(message) = effect { Some(message.get("id")?.as_str()?.to_owned()) } else { None }
        };
        first.effects.into_iter().chain(second.effects).filter_map(id).collect::<Vec<_>>()
    };
    assert_eq!(ids("a"), ids("a"));
    let all: std::collections::BTreeSet<String> = [ids("a"), ids("b")].concat().into_iter().collect();
    assert_eq!(all.len(), 6);
    let uuid = regex_lite::Regex::new("^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$").unwrap();
    assert!(all.iter().all(|id| uuid.is_match(id)), "{all:?}");
}

#[test]
fn it_starts_at_any_state_with_variables_that_the_host_can_change() {
    let mut talk = Talk::at(CAFE, "what", json!({ "name": "Ada", "cups": 1 }));
    assert_eq!(talk.said(), ["Ask Ada what to make."]);
    talk.send(json!({ "set": { "name": null, "cups": 2 } }));
    assert_eq!(talk.variables(), json!({ "cups": 2 }));
    assert_eq!(talk.effects[0], Effect::Set { name: "name".into(), value: None });
    assert_eq!(talk.send(json!({ "say": "Hm" })).said(), ["Ask Ada what to make."], "prompts are filled in on entry");
    assert_eq!(talk.document.export().unwrap(), CAFE);
    assert!(talk.try_send(json!({ "resume": {} })).err().unwrap().why.contains("`ui_event`"));
}

#[test]
fn a_state_with_no_exits_and_no_tools_completes_the_flow_and_talks_on() {
    let mut talk = Talk::at(CAFE, "what", json!({ "cups": 2 }));
    talk.send(json!({ "ui_event": "skip" }));
    let end = json!({ "type": "flow_end", "flow_id": "cafe", "reason": "completed", "variables": { "cups": 2 } });
    assert_eq!((talk.sent().pop(), talk.ends()), (Some(end), 1));
    talk.remarked("ends without `name`");
    assert_eq!(talk.conversation.standing().status, Status::Listening);
    assert_eq!(talk.send(json!({ "say": "Wait" })).said(), ["Say goodbye."]);
    talk.call("note", json!({ "name": "Ada" }));
    assert_eq!((talk.ends(), talk.kinds()), (0, vec!["flow_variable".into()]));

    for (ending, ends) in [
        ("Say goodbye., tools: [note]}\n    transitions: {}", 0),
        ("Say goodbye.}\n    transitions: {on_action: {a: who}}", 0),
        ("Say goodbye.}\n    transitions: {on_tool_call: {a: ''}, on_timeout: {seconds: 1, target: who}}", 1),
    ] {
        assert_eq!(Talk::at(&changed("Say goodbye.}\n    transitions: {}", ending), "bye", json!({})).ends(), ends);
    }
}

#[test]
fn only_the_reserved_end_closes_the_conversation() {
    let mut talk = Talk::start(CAFE);
    assert_eq!(talk.call("leave", json!({})), "");
    assert_eq!((talk.kinds(), talk.said().len()), (vec!["flow_end".into()], 0));
    assert_eq!(talk.edge().unwrap(), "Ends the flow: leave");
    let standing = talk.conversation.standing();
    assert_eq!((standing.status, standing.moves, standing.widgets), (Status::Ended, vec![], vec![]));
    assert!(talk.try_send(json!({ "tool": "next" })).is_err());
    assert_eq!(talk.send(json!({ "wait": 5 })).state(), "who");

    let mut named = Talk::start(&format!(
        "{CAFE}  __end__: {{agent: {{prompt: Wave.}}, transitions: {{on_ui_event: {{a: who}}}}}}"
    ));
    named.call("leave", json!({}));
    assert_eq!((named.state(), named.said(), named.ends()), ("__end__".into(), vec!["Wave."], 1));
    assert_eq!(named.conversation.standing().status, Status::Ended);
}

#[test]
fn it_goes_on_after_an_edit() {
    let mut talk = Talk::at(CAFE, "what", json!({ "name": "Ada" }));
    let reworded = Document::open(&changed("what to make.", "what to brew.")).unwrap();
    talk.conversation.continue_on(&Program::of(&reworded).unwrap());
    assert_eq!(talk.send(json!({ "say": "Hm" })).said(), ["Ask Ada what to brew."]);

    let text = format!("{CAFE}  spare: {{agent: {{prompt: Hm.}}, transitions: {{}}}}");
    let (mut talk, mut open) = (Talk::at(&text, "spare", json!({})), Editing::open(&text));
    open.perform(Intent::Delete(vec![open.key("spare")]));
    talk.conversation.continue_on(&Program::of(&open.document).unwrap());
    assert_eq!(talk.conversation.standing().place, None);
    assert!(talk.try_send(json!({ "say": "Hm" })).err().unwrap().why.contains("deleted"));
}

#[test]
fn the_template_runs_to_its_end_without_a_remark() {
    let mut talk = Talk::start(crate::vfdl::template());
    for (written, state) in [
        (json!({ "tool": "note_problem", "args": { "problem": "a flat tyre" } }), "contact_details"),
        (json!({ "submit": { "name": "Ada", "phone": "0100" } }), "choose_service"),
        (json!({ "tool": "bring_it_in" }), "choose_day"),
        (json!({ "tool": "save_day", "args": { "day": "Friday" } }), "choose_day"),
        (json!({ "tool": "confirm_day" }), "booked"),
        (json!({ "tool": "finish" }), "goodbye"),
    ] {
        assert_eq!((talk.send(written).state(), talk.remarks()), (state.into(), String::new()));
    }
    assert_eq!(talk.ends(), 1);
}

#[test]
fn upstreams_booking_wizard_runs_as_its_engine_runs_it() {
    for (_, text) in corpus("vfdl").iter().filter(|(name, _)| name == "demo-wizard.yaml") {
        let mut talk = Talk::start(text);
        assert_eq!(talk.kinds(), ["form", "flow_state"]);
        let cue = talk.call("capture_email", json!({ "email": "ada@example.com" }));
        assert_eq!(cue, "Got it! Now could you please provide your Full Name?");
        assert_eq!(talk.kinds(), ["flow_variable", "field_update"]);
        assert_eq!(talk.call("save_contact", json!({ "full_name": "Ada King", "email": "ada@example.com" })), "");
        assert_eq!(
            talk.kinds(),
            ["flow_variable", "field_update", "flow_variable", "field_update", "form", "flow_state"]
        );
        assert!(talk.sent()[4]["prompt"].as_str().unwrap().contains("Ada King"));
        talk.call("save_appointment", json!({ "date": "Monday", "time_slot": "2 PM", "service": "demo" }));
        assert_eq!(talk.send(json!({ "ui_event": "confirm" })).state(), "review");
        talk.call("confirm_booking", json!({}));
        assert_eq!((talk.state(), talk.ends()), ("done".into(), 1));
    }
}
