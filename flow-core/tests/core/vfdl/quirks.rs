//! Each quirk is seeded in a clean flow. It must give one finding, whose fixes change only the lines that they must.

use crate::outline::{messages, with};
use crate::support::{Editing, corpus};
use flow_core::Document;
use flow_core::check::{Certainty, Finding, Severity};
use flow_core::intent::Intent;

const CLEAN: &str = "\
id: tea # the name
initial_state: ask
variables:
  tea: {required: true, enum: [green, black]}
  cups: {type: integer}
settings:
  base_system_prompt: Be brief.
states:
  # First the kind.
  ask:
    ui:
      artifact_type: options
      options:
        - {id: green, label: Green}
        - {id: black, label: Black}
    agent:
      prompt: Ask which tea.
      tools: [pick]
    tools:
      pick:
        description: They chose.
        parameters:
          tea: {required: true, enum: [black, green]}
    transitions:
      on_tool_call:
        pick: count # onward
      on_action:
        option_select: {target: count, set: {tea: green}}
  count:
    ui: {artifact_type: card, prompt: Cups}
    agent:
      prompt: Ask how many cups.
      tools: [note_cups]
    tools:
      note_cups:
        description: They said how many.
        parameters:
          cups: {type: integer, required: true}
    confirmation_gate:
      variables: [cups]
      on_confirm: serve
    transitions: {}
  serve:
    agent:
      prompt: Serve {cups} cups, then call `finish`.
      tools: [finish]
    tools:
      finish:
        description: They are done.
    transitions:
      on_tool_call:
        finish: bye
  # The end.
  bye:
    agent: {prompt: 'Enjoy the {{pot}} of {tea}.'}
    transitions: {}
";

fn lint(text: &str) -> Vec<Finding> {
    Document::open(text).unwrap().lint().unwrap()
}

/// Each finding as its code and its node.
fn found(text: &str) -> Vec<String> {
    let show = |found: Finding| format!("{} {}", found.code, found.node.map_or("-".into(), |node| node.id));
    lint(text).into_iter().map(show).collect()
}

/// The lines that the first fix of the one finding removes and adds.
fn mending(text: &str) -> String {
    let finding = lint(text).remove(0);
    let Some(fix) = finding.advice.fixes.first() else { return String::new() };
    let mut editing = Editing::open(text);
    editing.perform(Intent::Fix(fix.clone()));
    let fixed = editing.export();
    assert!(lint(&fixed).iter().all(|left| left.code != finding.code), "{} is left in\n{fixed}", finding.code);
    let diff = similar::TextDiff::from_lines(text, &fixed);
    let changes = diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    let lines: Vec<String> = changes.map(|change| format!("{}{}", change.tag(), change.value().trim())).collect();
    format!("{}{}", if fix.certainty == Certainty::Sure { "sure " } else { "" }, lines.join(" "))
}

/// Changes to the clean flow, its one finding, and what its fix does.
type Case<'c> = (&'c [(&'c str, &'c str)], &'c str, &'c str);

#[track_caller]
fn check(cases: &[Case<'_>]) {
    let mut wrong = String::new();
    for (changes, finding, fix) in cases {
        let text = changes.iter().fold(CLEAN.to_owned(), |text, (old, new)| with(&text, old, new));
        match found(&text) {
            all if all != [*finding] => wrong += &format!("{changes:?}\n  gives {all:?}\n"),
            _ if mending(&text) != *fix => wrong += &format!("{changes:?}\n  is mended by {:?}\n", mending(&text)),
            _ => {}
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

const FINISH: &str = "        finish: bye\n";
const DONE: &str = "        description: They are done.\n";
const SERVE: &str = "Serve {cups} cups, then call `finish`.";
const CUPS: &str = "cups: {type: integer, required: true}";
const TAP: &str = "      on_action:\n        option_select: {target: count, set: {tea: green}}\n";
const NO_TEA_IN_PROMPT: (&str, &str) = (" of {tea}", "");

#[test]
fn the_clean_flow_and_harmless_changes_have_no_findings() {
    assert_eq!(messages(CLEAN), "");
    for (old, new) in [
        ("cups: {type: integer}", "cups: {type: integer, persist: false, default: null}"),
        ("on_confirm: serve", "on_confirm: serve\n      on_reject: {action: clear}"),
        ("tools: [note_cups]", "tools: [note_cups, confirm_cups]"),
        ("Ask how many cups.", r#"'Answer as {"count": 2}.'"#),
        ("Be brief.", "Never say {this}."),
        ("label: Green", "label: Green, sold_out: no, price: 1.50"),
        (SERVE, "'Serve {cups:>3} at ${cups:,.2f}, then call `finish`.'"),
    ] {
        assert_eq!(messages(&with(CLEAN, old, new)), "", "{new}");
    }
}

#[test]
fn load_faults_and_targets_are_mended() {
    let events = |event: &str| format!("{FINISH}      on_ui_event:\n        {event}\n");
    check(&[
        (&[("initial_state: ask", "initial_state: Ask")], "no-start -", "sure -initial_state: Ask +initial_state: ask"),
        (&[("pick: count", "pick: cuont")], "unknown-target ask", "sure -pick: cuont # onward +pick: count # onward"),
        (&[("'}\n    transitions: {}\n", "'}\n")], "missing-field bye", "sure +transitions: {}"),
        (&[(FINISH, &events("close: __end__"))], "end-target serve", "-close: __end__ +close: bye"),
        (&[(FINISH, &events("close: {target: bye}"))], "wrong-type serve", "sure -close: {target: bye} +close: bye"),
        (
            &[(FINISH, &events("back: bye\n        close: {target: bye, set: {cups: 0}}"))],
            "wrong-type serve",
            "-close: {target: bye, set: {cups: 0}} +on_action: +close: +target: bye +set: +cups: 0",
        ),
        (
            &[("on_confirm: serve", "on_confirm: serve\n      on_reject: ask")],
            "wrong-type count",
            "sure -on_reject: ask +on_reject: +target: ask",
        ),
        (
            &[(CUPS, "type: object\n          properties: {cups: {type: integer}}\n          required: [cups]")],
            "wrong-type count",
            "-type: object -properties: {cups: {type: integer}} -required: [cups] +cups: +type: integer +required: true",
        ),
        (
            &[(FINISH, &events("form_validation_error: bye\n        back: bye"))],
            "exit-never-taken serve",
            "-form_validation_error: bye",
        ),
        (
            &[(FINISH, &events("back: bye\n      on_action:\n        back: count\n        stop: bye"))],
            "exit-never-taken serve",
            "-back: count",
        ),
    ]);
}

#[test]
fn what_the_engine_drops_is_named() {
    check(&[
        (
            &[(
                "finish: bye",
                "finish:\n          target: bye\n          guard: {all: [{variable: tea, operator: empty}]}",
            )],
            "ignored-guard serve",
            "-guard: {all: [{variable: tea, operator: empty}]}",
        ),
        (
            &[("finish: bye", "finish:\n          target: bye\n          set: {cups: 0}")],
            "dropped-field serve",
            "-set: {cups: 0}",
        ),
        (
            &[(FINISH, "        finish: bye\n      on_timeout: {seconds: 5, target: bye}\n")],
            "ignored-exit serve",
            "-on_timeout: {seconds: 5, target: bye}",
        ),
        (&[("Be brief.", "Be brief.\n  on_error: bye")], "ignored-exit -", "-on_error: bye"),
        (&[("cups: {type: integer}", "cups:\n    type: integer\n    default: 1")], "dropped-field -", "-default: 1"),
        (&[(CUPS, "cups:\n            required: true\n            maximum: 9")], "dropped-field count", "-maximum: 9"),
        (
            &[("artifact_type: options\n", "artifact_type: options\n      title: Teas\n")],
            "dropped-field ask",
            "-title: Teas +params: +title: Teas",
        ),
    ]);
}

#[test]
fn the_three_places_of_a_tool_must_agree() {
    let more = |tool: &str| format!("{DONE}      {tool}\n");
    check(&[
        (&[("      finish:\n", "      finnish:\n")], "undefined-tool serve", "sure -finnish: +finish:"),
        (&[("[note_cups]", "[note_cup]")], "undefined-tool count", "sure -tools: [note_cup] +tools: [note_cups]"),
        (&[("[finish]", "[finish, wave]")], "undefined-tool serve", "+wave: +description: \"\""),
        (
            &[("pick: count", "pikc: count")],
            "exit-without-tool ask",
            "sure -pikc: count # onward +pick: count # onward",
        ),
        (
            &[(FINISH, "        finish: bye\n        wave: bye\n"), (DONE, &more("wave: {}"))],
            "exit-without-tool serve",
            "-tools: [finish] +tools: [finish, wave]",
        ),
        (
            &[(DONE, &more("wave: {speech_cue: Hi.}"))],
            "unoffered-tool serve",
            "-tools: [finish] +tools: [finish, wave]",
        ),
        (
            &[("[finish]", "[finish, wave]"), (DONE, &more("wave: {}"))],
            "tool-without-exit serve",
            "-tools: [finish, wave] +tools: [finish]",
        ),
        (
            &[
                ("`finish`", "`pick`"),
                ("[finish]", "[pick]"),
                ("      finish:\n", "      pick:\n"),
                ("finish: bye", "pick: bye"),
            ],
            "shadowed-tool serve",
            "-prompt: Serve {cups} cups, then call `pick`. -tools: [pick] +prompt: Serve {cups} cups, then call `pick_serve`. \
             +tools: [pick_serve] -pick: +pick_serve: -pick: bye +pick_serve: bye",
        ),
        (
            &[(CUPS, "cups: {type: int, required: true}")],
            "unknown-value count",
            "sure -cups: {type: int, required: true} +cups: {type: integer, required: true}",
        ),
        (
            &[(CUPS, "cups:\n            type: array\n            items: {type: string}")],
            "parameter-type count",
            "-type: array +type: string",
        ),
    ]);
}

#[test]
fn braces_that_do_not_fill_in_are_mended() {
    for (prompt, code, mended) in [
        ("Serve {cups} :}", "bad-template", "Serve {cups} :}}"),
        ("Serve {cups now", "bad-template", "Serve {cups} now"),
        ("Serve {cups.count} {}", "bad-template", "Serve {cups[count]} {{}}"),
        ("Serve {cups:many}", "bad-template", "Serve {{cups:many}}"),
        ("Serve { cups }", "raw-prompt", "Serve {cups}"),
        (r#"Log {"a":{"b":1}} for {cups}"#, "raw-prompt", r#"Log {{"a":{{"b":1}}}} for {cups}"#),
        ("Serve {{cups}} of {{ tea }}", "unfilled-placeholder", "Serve {cups} of {tea}"),
    ] {
        check(&[(&[(SERVE, prompt)], &format!("{code} serve"), &format!("-prompt: {prompt} +prompt: {mended}"))]);
    }
    check(&[
        (&[("Be brief.", "Sell {tea}.")], "unfilled-placeholder -", ""),
        (&[("They are done.", "Done.\n        speech_cue: Enjoy {tea}.")], "unfilled-placeholder serve", ""),
    ]);
}

#[test]
fn screens_must_be_answered() {
    check(&[
        (&[(TAP, "")], "screen-without-exit ask", "+on_ui_event: +option_select: count"),
        (
            &[("option_select:", "option_selct:")],
            "screen-without-exit ask",
            "sure -option_selct: {target: count, set: {tea: green}} +option_select: {target: count, set: {tea: green}}",
        ),
        (&[("{artifact_type: card, prompt: Cups}", "{artifact_type: navigate}")], "empty-screen count", ""),
        (&[("id: black, ", "")], "missing-field ask", ""),
        (&[("id: black", "id: green")], "duplicate-id ask", ""),
        (
            &[("    ui: {artifact_type: card, prompt: Cups}\n", "")],
            "screen-left-behind ask",
            "+ui: +artifact_type: dismiss",
        ),
    ]);
    let by_id = with(CLEAN, "option_select:", "green:");
    assert!(messages(&by_id).contains("every option sends `option_select` and not its own id"));
}

#[test]
fn gates_must_confirm() {
    let gate = "      on_confirm: serve\n    transitions: {}\n";
    let exits =
        |exits: &str| format!("      on_confirm: serve\n    transitions:\n      on_tool_call:\n        {exits}\n");
    check(&[
        (
            &[("variables: [cups]", "variables: []"), (SERVE, "Serve.")],
            "stuck-gate count",
            "-variables: [] +variables: +- cups",
        ),
        (&[(CUPS, "cups: {type: boolean, required: true}")], "stuck-gate count", ""),
        (&[("variables: [cups]", "variables: [cups, tea]")], "partial-confirmation count", ""),
        (
            &[(gate, &exits("note_cups: serve"))],
            "exit-past-gate count",
            "-on_tool_call: -note_cups: serve +on_tool_call: {}",
        ),
        (
            &[(gate, &exits("confirm_cups: bye"))],
            "exit-never-taken count",
            "-on_tool_call: -confirm_cups: bye +on_tool_call: {}",
        ),
        (
            &[("variables: [cups]", "variables: [tea]"), ("how many cups.", "about {tea}."), (SERVE, "Serve.")],
            "rejected-value-shown count",
            "",
        ),
    ]);
}

#[test]
fn variables_must_keep_their_promises() {
    let cups = "  cups: {type: integer}\n";
    check(&[
        (&[(cups, "  cups: {}\n  milk: {required: true}\n")], "required-variable-unset -", "-milk: {required: true}"),
        (
            &[("tea: {required: true, enum: [black, green]}", "tea: {enum: [black, green]}"), NO_TEA_IN_PROMPT],
            "required-variable-unset ask",
            "-tea: {enum: [black, green]} +tea: {enum: [black, green], required: true}",
        ),
        (&[(cups, "")], "unlisted-variable serve", "+cups: +type: integer"),
        (
            &[("{tea: green}", "{tea: grean}")],
            "unenforced-enum ask",
            "sure -option_select: {target: count, set: {tea: grean}} +option_select: {target: count, set: {tea: green}}",
        ),
        (
            &[(", enum: [black, green]}", "}")],
            "unenforced-enum ask",
            "-tea: {required: true} +tea: {required: true, enum: [green, black]}",
        ),
        (&[(", set: {tea: green}", ""), NO_TEA_IN_PROMPT], "tap-not-saved ask", ""),
        (&[(FINISH, "        finish: bye\n      on_ui_event: {start_over: ask}\n")], "restart-keeps-values serve", ""),
    ]);
}

#[test]
fn yaml_hides_and_retypes_values() {
    let quoting = |bare: &str| format!("sure -- {{id: black, label: {bare}}} +- {{id: black, label: \"{bare}\"}}");
    for bare in ["No", "12:30", "010", "+4420", "2024-05-20"] {
        check(&[(&[("label: Black", &format!("label: {bare}"))], "misread-value ask", &quoting(bare))]);
    }
    check(&[
        (
            &[(DONE, "        description: Over.\n        description: Done.\n")],
            "repeated-key serve",
            "-description: Over.",
        ),
        (&[(FINISH, &FINISH.repeat(2))], "repeated-key serve", "sure -finish: bye"),
        (
            &[(CUPS, "cups: {required: true, enum: [one, no]}")],
            "wrong-type count",
            "sure -cups: {required: true, enum: [one, no]} +cups: {required: true, enum: [one, \"no\"]}",
        ),
    ]);
    let merged = with(CLEAN, "- {id: green, label: Green}", "- &green {id: green, label: Green}");
    assert_eq!(messages(&with(&merged, "{id: black, label: Black}", "{<<: *green, id: black}")), "");
}

#[test]
fn other_formats_have_the_same_traps() {
    let flow = "\
system_prompt: Hi.
system_prompt: Hello.
initial_node: ask
nodes:
  - id: ask
    name: Ask
    instruction: Ask.
    edges:
      - id: answered
        condition: They answered.
        target_node_id: bye
        input_schema: {type: object, properties: {agreed: {type: string, default: 010}}}
  - {id: bye, name: Bye, static_text: Bye., is_final: yes}
";
    let traps = |text| found(text).into_iter().filter(|it| it.starts_with("repeated-") || it.starts_with("misread-"));
    assert_eq!(traps(flow).collect::<Vec<_>>(), ["repeated-key -", "misread-value ask"]);
    let json = r#"{"name": "A", "name": "B", "nodes": [{"id": "start", "type": "start"}], "edges": []}"#;
    assert_eq!(traps(json).count(), 1);
}

#[test]
fn the_known_faults_of_real_flows_are_found_and_no_others() {
    for (name, text) in corpus("vfdl") {
        let expected: &[&str] = match &*name {
            "demo-wizard.yaml" => &[
                "screen-without-exit collect_contact",
                "screen-without-exit collect_appointment",
                "voice-only-choice review",
                "restart-keeps-values review",
            ],
            "ielts_practice.yaml" => &["nothing-recorded -"],
            "onboarding.yaml" => &[
                "maybe-unset-variable collect_info",
                "maybe-unset-variable collect_info",
                "required-variable-unset collect_info",
                "maybe-unset-variable move_orb",
            ],
            _ => &[],
        };
        assert_eq!(found(&text), expected, "{name}");
        assert!(lint(&text).iter().all(|found| found.severity != Severity::Error), "{name}");
    }
}

#[test]
fn the_template_and_new_states_have_no_quirks() {
    assert_eq!(messages(super::template()), "");
    let mut editing = Editing::open(CLEAN);
    for kind in editing.flow().shape.palette() {
        editing.add_kind(kind.id);
    }
    let own = flow_core::dialect::examiner(editing.document.dialect()).rules();
    let quirks = lint(&editing.export()).into_iter().filter(|found| own.iter().any(|rule| rule.code == found.code));
    assert_eq!(quirks.map(|found| found.message).collect::<Vec<_>>(), [""; 0]);
}
