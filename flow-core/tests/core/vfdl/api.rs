//! `flow_core::vfdl`, as a program uses it.

use super::{DOCUMENTED, FLOW, template};
use crate::support::corpus;
use flow_core::Document;
use flow_core::check::Severity;
use flow_core::vfdl::*;
use serde_json::json;
use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, Ordering};

#[test]
fn a_loaded_flow_is_typed_and_has_upstreams_defaults() {
    let lax = "settings:\n  max_duration_secs: '300'\n  extra: 1\n";
    let text = FLOW.replace("settings:\n", lax).replace("{type: string, enum", "{required: 'Y', enum");
    let flow = load_flow(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!((&*flow.version, flow.settings.max_duration_secs), ("1.0.0", Some(300)));
    assert_eq!(flow.states.keys().collect::<Vec<_>>(), ["ask", "check", "bye"]);
    let size = &flow.states["ask"].tools["note"].parameters["size"];
    assert_eq!((&*size.kind, size.required, size.allowed.as_ref().unwrap().len()), ("string", true, 2));
    assert_eq!(flow.states["check"].confirmation_gate.as_ref().unwrap().on_reject["target"], "ask");
    assert_eq!(flow.settings.other["extra"], 1);
}

#[test]
fn loading_names_each_fault_with_its_line() {
    let refusal = load_flow(&FLOW.replace("[small, large]", "[yes, no]")).unwrap_err();
    assert!(matches!(&refusal, LoadError::Faults(faults) if faults.len() == 2));
    assert!(refusal.to_string().starts_with("line 16: "), "{refusal}");
    assert!(matches!(load_flow("states: ["), Err(LoadError::Read(_))));
    let other = crate::support::template("superdialog");
    assert_eq!(load_flow(other).unwrap_err().to_string(), "this is a SuperDialog flow, not a VFDL one");
}

#[test]
fn the_typed_flow_gives_the_tools_and_findings_of_its_file() {
    let real = corpus("vfdl");
    for text in real.iter().map(|(_, text)| &**text).chain([FLOW, DOCUMENTED, template()]) {
        let (flow, document) = (load_flow(text).unwrap(), Document::open(text).unwrap());
        assert_eq!(
            build_tool_schemas(&flow).unwrap(),
            document.tools(&document.view().flows()[0], None).unwrap().schemas
        );
        assert_eq!(load_flow(&flow.to_document().unwrap().export().unwrap()).unwrap(), flow);
        assert!(validate_flow(&flow).iter().all(|issue| issue.severity == Severity::Warning));
    }
    assert_eq!(validate_flow(&load_flow(template()).unwrap()), []);
}

#[test]
fn validation_reports_unknown_states_as_upstream_does_and_warns_of_the_rest() {
    let text = "
id: broken
initial_state: a
variables: {never: {required: true}}
settings: {on_timeout: b}
states:
  one:
    agent: {prompt: Hi., tools: [undefined]}
    confirmation_gate: {variables: [v], on_reject: {target: c}, on_confirm: d}
    transitions:
      on_action: {tap: e}
      on_ui_event: {back: f, next: ''}
      on_tool_call: {undefined: {target: g}, stay: '', leave: __end__}
";
    let issues = validate_flow(&load_flow(text).unwrap());
    let of = |severity| issues.iter().filter(|it| it.severity == severity).map(|it| &*it.message).collect::<Vec<_>>();
    assert_eq!(
        of(Severity::Error),
        [
            "initial_state 'a' is not defined in states",
            "[one] on_tool_call.undefined -> unknown state 'g'",
            "[one] on_ui_event.back -> unknown state 'f'",
            "[one] on_ui_event.next -> unknown state ''",
            "[one] confirmation_gate.on_confirm -> unknown state 'd'",
            "[one] confirmation_gate.on_reject.target -> unknown state 'c'",
            "[one] on_action.tap -> unknown state 'e'",
        ]
    );
    for name in ["`b`", "`undefined`", "`never`", "`__end__`"] {
        assert!(of(Severity::Warning).iter().any(|message| message.contains(name)), "{name} in {issues:?}");
    }
    assert!(VoiceFlowController::new(&load_flow(text).unwrap(), "a", |_| {}).is_err());
}

#[test]
fn a_controller_sends_logs_and_scores() {
    let (flow, ticks) = (load_flow(FLOW).unwrap(), AtomicI64::new(0));
    let (store, heard) = (MemoryStore::new(move || ticks.fetch_add(1, Ordering::Relaxed)), Mutex::new(Vec::new()));
    let hear = |what: String| heard.lock().unwrap().push(what);
    let news = || std::mem::take(&mut *heard.lock().unwrap()).join(" ");
    let mut controller =
        VoiceFlowController::new(&flow, "call", |message| hear(message["type"].as_str().unwrap().into()))
            .unwrap()
            .store(&store)
            .trigger_llm(|| hear("speak".into()))
            .scoring_callback(|session, flow, variables| hear(format!("{session}/{flow}/{}", json!(variables))));

    assert_eq!(controller.handle_tool_call("done", json!({})), Ok(None));
    controller.handle_ui_event("form_submit", json!({ "email": "a" })).unwrap();
    assert_eq!((controller.get_current_prompt(), controller.get_current_tools(), news()), (None, vec![], "".into()));

    controller.start().unwrap();
    controller.start().unwrap();
    assert_eq!((news(), controller.current_state()), ("artifact flow_state speak".into(), Some("ask")));
    let cue = controller.handle_tool_call("note", json!({ "size": "small" })).unwrap();
    assert_eq!(
        (cue.unwrap(), news()),
        ("Got it! Now could you please provide your email?".into(), "flow_variable".into())
    );
    assert!(controller.handle_tool_call("note", json!([1])).is_err());
    controller.handle_ui_event("form_validation_error", json!(null)).unwrap();
    controller.handle_tool_call("done", json!(null)).unwrap();
    assert_eq!(news(), "speak flow_state speak");
    assert_eq!(controller.get_current_tools(), ["confirm_size", "reject_size"]);
    assert!(
        controller.get_current_prompt().unwrap().contains("[CURRENT OBJECTIVE]\nIs small right?\n\n[FLOW ENGINE]: ")
    );
    for tool in ["note", "confirm_size", "note"] {
        controller.handle_tool_call(tool, json!({})).unwrap();
    }
    assert_eq!(news(), r#"flow_state speak flow_end call/order/{"size":"small"}"#);
    assert_eq!((controller.is_closed(), store.session("call").unwrap().ended_at), (false, None));
    controller.close();

    let session = store.session("call").unwrap();
    assert_eq!((session.started_at, session.ended_at), (0, Some(session.events.len() as i64 + 1)));
    assert_eq!(session.metadata, json!({ "flow_id": "order", "version": "1.0.0" }));
    let kinds: Vec<&str> = session.events.iter().take(5).map(|event| &*event.kind).collect();
    assert_eq!(kinds, ["artifact", "flow_state", "tool_call", "flow_variable", "ui_event"]);
    assert_eq!(session.events[2].data, json!({ "tool": "note", "args": { "size": "small" } }));
}

#[test]
fn a_flow_changed_in_code_runs_as_changed_and_can_close() {
    let (mut flow, store) = (load_flow(FLOW).unwrap(), MemoryStore::new(|| 5));
    flow.states["ask"].transitions.on_ui_event.insert("quit".into(), "__end__".into());
    let mut controller = VoiceFlowController::new(&flow, "call", |_| {}).unwrap().store(&store);
    controller.start().unwrap();
    controller.handle_ui_event("quit", json!({})).unwrap();
    assert_eq!((controller.is_closed(), controller.handle_tool_call("done", json!({}))), (true, Ok(None)));
    assert_eq!(store.sessions()[0].ended_at, Some(5));
}
