use super::*;
use crate::outline::{messages, with};

#[test]
fn each_cause_is_one_finding_at_its_entry() {
    let last = "tools: []}\n    transitions: {}\n";
    for (text, old, new, fault) in [
        (FLOW, "id: order\n", "", "Error missing-field initial_stat"),
        (FLOW, "id: order", "id: order\nversion: 1.0", "Error wrong-type 1.0"),
        (FLOW, "initial_state: ask", "initial_state: as", "Error no-start as"),
        (FLOW, "initial_state: ask", "initial_state:", "Error wrong-type initial_stat"),
        (FLOW, "[small, large]", "[yes, large]", "Error wrong-type yes, large]}"),
        (FLOW, "      note:\n", "      on:\n", "Error wrong-type on:"),
        (FLOW, "{description: They have chosen.}", "", "Error wrong-type done: "),
        (FLOW, "Is {size} right?", "{size}", "Error wrong-type prompt: {siz"),
        (FLOW, last, "tools: []}\n", "Error missing-field bye:"),
        (FLOW, last, "tools: []}\n    transitions:\n", "Error wrong-type transitions:"),
        (FLOW, "      artifact_type: form\n", "", "Error missing-field ui:"),
        (FLOW, "[{id: email, type: email}]", "[email]", "Error wrong-type email]"),
        (FLOW, "done: check", "done: chek", "Error unknown-target chek # the u"),
        (FLOW, "done: check", "done:", "Error wrong-type done: # the "),
        (FLOW, "done: check", "done: 5", "Error wrong-type 5 # the usua"),
        (FLOW, "on_confirm: bye", "on_confirm: by", "Error unknown-target by"),
        (FLOW, "on_confirm: bye", "on_confirm: ''", "Error unknown-target ''"),
        (FLOW, "target: ask", "target: as", "Error unknown-target as}"),
        (FLOW, "{action: clear, target: ask}", "ask", "Error wrong-type ask"),
        (FLOW, "action: clear", "tries: 2", "Error wrong-type 2, target: a"),
        (FLOW, "on_error: bye", "on_error: oops", "Warning unknown-target oops"),
        (FLOW, "states:\n", "states:\n  bye: replaced\n", "Warning duplicate-id bye:"),
        (DOCUMENTED, "{back: bye}", "{back: {target: bye}}", "Error wrong-type back: {targe"),
        (DOCUMENTED, "{back: bye}", "{back: ''}", "Error unknown-target ''}"),
        (DOCUMENTED, "back: ask", "back: as", "Error unknown-target as"),
        (DOCUMENTED, "fallback: bye", "fallback: by", "Warning unknown-target by}"),
    ] {
        assert_eq!(refusals(&with(text, old, new)), [fault], "{old} => {new}");
    }
}

#[test]
fn what_the_engine_lets_pass_is_no_fault() {
    assert_eq!(refusals(DOCUMENTED), [""; 0]);
    for (old, new) in [
        ("done: check", "done: ''"),
        ("done: check", "done: {}"),
        ("type: email", "type: 5, required: maybe"),
        ("type: string", "required: 'Y'"),
        ("on_error: bye", "on_error: __error__\n  max_duration_secs: '300'\n  allow_back: [1]"),
        ("  bye:\n", "  bye:\n    ui: null\n    confirmation_gate: null\n"),
    ] {
        assert_eq!(refusals(&with(FLOW, old, new)), [""; 0], "{new}");
    }
}

#[test]
fn messages_say_how_to_mend_it() {
    assert!(
        messages(&FLOW.replace(" bye", " off")).contains("YAML does not read the name `off` as text; put it in quotes")
    );
    assert!(messages(&with(DOCUMENTED, "{back: bye}", "{back: {target: bye}}")).contains("move it to `on_action`"));
    assert!(messages(&with(FLOW, "done: check", "done: chek")).contains("did you mean `check`?"));
}

#[test]
fn a_prompt_is_at_fault_if_formatting_it_raises() {
    let raises =
        ["{}", "{0}", "a } b", "a { b", "{size", "{size.x}", "{size!x}", "{size} }", "{a{b}}", "{size:{", "{[0]}"];
    let passes = ["{{}}", "{size:>4}", "{size!r}", "{size[a.b]}", "{unset} }", "{unset.x}", r#"{"a": {"b": 1}} {}"#];
    for (prompts, expected) in [(&raises[..], 1), (&passes[..], 0)] {
        for prompt in prompts {
            let faults = refusals(&with(FLOW, "Is {size} right?", &format!("'{prompt}'")));
            assert_eq!(faults.len(), expected, "{prompt}");
            assert!(faults.iter().all(|fault| fault.starts_with("Error bad-template '")), "{faults:?}");
        }
    }
}
