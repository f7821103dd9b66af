use super::*;
use crate::outline::{warnings, with, wording};
use crate::support::{Editing, corpus};
use flow_core::Document;

#[test]
fn states_have_kinds_setters_and_ports() {
    let open = Editing::open(FLOW);
    assert_eq!(open.flow().nodes().iter().map(|node| node.kind.id).collect::<Vec<_>>(), ["form", "gate", "end"]);
    assert_eq!(open.node("ask").saves, ["size", "email"]);
    assert_eq!(open.rows("ask"), ["Stays here: note", "done -> check", "Stays here: Form sent"]);
    assert_eq!(open.rows("check"), ["Confirmed -> bye", "Rejected ~> ask"]);
}

#[test]
fn exits_that_the_engine_never_takes_are_inactive() {
    let open = Editing::open(DOCUMENTED);
    let rows = [
        "done -> bye",
        "Stays here: later",
        "unlisted -> bye",
        "Event back -> bye",
        "Action back x> ask",
        "Option tapped -> bye",
        "Stays here: Action mute",
        "Hears stop x> bye",
        "10 s of silence x> ask",
        "Still silent x> bye",
    ];
    assert_eq!(open.rows("ask"), rows);
    assert_eq!(open.node("ask").saves, ["selected_id", "picked", "muted"]);
}

#[test]
fn the_end_target_is_no_missing_state() {
    let ending = with(FLOW, "done: check", "done: __end__");
    assert_eq!(Editing::open(&ending).rows("ask")[1], "Ends the flow: done");
    assert_eq!(refusals(&ending), ["Warning end-target __end__ # th"]);
    assert!(warnings(&ending).contains("does not know `__end__`"));

    let with_such_a_state = FLOW.replace(" bye", " __end__");
    assert_eq!(Editing::open(&with_such_a_state).rows("check")[0], "Ends the flow: Confirmed -> __end__");
    assert_eq!(refusals(&with_such_a_state), [""; 0]);
}

#[test]
fn variables_are_those_of_pythons_format() {
    for (prompt, shown) in [
        ("Hi {first name}, {a-b} ${cost:.2f} {d[k]!r}", "Hi <first name>, <a-b> $<cost> <d>"),
        ("{{name}} is not {{{name}}}", "{{name}} is not {{<name>}}"),
        (r#"Send {"k": {"j": 1}} or { name } to {имя}"#, r#"Send {"k": {"j": 1}} or { name } to <имя>"#),
    ] {
        assert_eq!(wording(Editing::open(&with(FLOW, "Ask for a size.", &format!("'{prompt}'"))).node("ask")), shown);
    }
}

#[test]
fn real_flows_and_the_template_load_and_export_without_warnings() {
    for (name, text) in corpus("vfdl").into_iter().chain([("template".into(), template().into())]) {
        let open = Editing::open(&text);
        assert_eq!(
            (open.document.dialect().id(), refusals(&text), warnings(&text)),
            ("vfdl", vec![], "".into()),
            "{name}"
        );
        assert_eq!(open.flow().nodes().last().unwrap().kind.id, "end", "{name}");
    }
}

#[test]
fn a_catalogue_of_programs_is_named() {
    let refusal = Document::open("programs:\n  - {id: talk, flow: free_talk}\n").err().unwrap();
    assert!(refusal.message.contains("catalogue of VFDL programs") && refusal.message.contains("`free_talk`"));
}

#[test]
fn export_names_what_the_engine_ignores() {
    assert_eq!(
        warnings(&with(DOCUMENTED, "prompt: Bye.", "prompt: Bye., tols: []")),
        "The VFDL engine ignores `guard`, so a guarded exit is always taken.\n\
         The VFDL engine ignores these documented fields: `default`, `on_enter`, `transitions.on_timeout`, \
         `transitions.on_utterance`, `ui.title`.\n\
         The VFDL engine ignores agent keys that it does not know: `tols`."
    );
    assert!(warnings(FLOW).contains("`settings.on_error`"));
}

#[test]
fn converting_turns_json_that_the_engine_refuses_into_yaml() {
    let data = Editing::open(DOCUMENTED).data();
    let tabbed = format!("{data:#}").replace("  ", "\t");
    assert!(warnings(&tabbed).contains("tabs"));
    let yaml = Document::open(&tabbed).unwrap().convert("a.json", "vfdl", None).unwrap().files.remove(0);
    assert_eq!((&*yaml.name, Editing::open(&yaml.text).data()), ("a.yaml", data));
    assert!(!warnings(&yaml.text).contains("tabs"));
}
