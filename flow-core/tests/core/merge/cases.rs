use super::{clean, merged, resolved};

const YAML: &str = "\
# The tea room.
id: tea
initial_state: greet
variables:
  drink: {type: string}
states:
  greet:
    agent:
      prompt: Say hello and ask what they would like.  # keep it short
      tools: [order, leave, wait]
    transitions:
      on_tool_call:
        order: pour
        leave: bye
  pour:
    agent:
      prompt: Pour the {drink} with care.
  bye:
    agent:
      prompt: Say goodbye.
";

const JSON: &str = r#"{
  "name": "Tea",
  "nodes": [
    { "id": "start", "type": "start", "position": { "x": 0, "y": 0 } },
    { "id": "ask", "type": "aiQuestion", "position": { "x": 300, "y": 0 }, "data": { "aiInstruction": "Ask" } },
    { "id": "end", "type": "end", "position": { "x": 600, "y": 0 }, "data": { "label": "Done" } }
  ],
  "edges": [
    { "id": "a", "source": "start", "target": "ask" },
    { "id": "b", "source": "ask", "target": "end" }
  ]
}
"#;

#[track_caller]
fn edited(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no `{old}`");
        text.replace(old, new)
    })
}

fn with_state(text: &str, id: &str, prompt: &str) -> String {
    format!("{text}  {id}:\n    agent:\n      prompt: {prompt}\n")
}

/// Checks the conflicts, and that choosing ours or theirs throughout gives `choices`. Returns the marked text.
#[track_caller]
fn conflicted([base, ours, theirs]: [&str; 3], expected: &[&str], choices: [&str; 2]) -> String {
    let result = merged(base, ours, theirs);
    assert_eq!(result.conflicts.iter().map(ToString::to_string).collect::<Vec<_>>(), expected, "{}", result.text);
    for conflict in &result.conflicts {
        assert_eq!(result.text.lines().nth(conflict.line - 1), Some("<<<<<<< ours"));
    }
    let data = |text: &str| flow_core::Document::open(text).unwrap().root().to_json();
    assert_eq!([true, false].map(|ours| data(&resolved(&result.text, || ours))), choices.map(data), "{}", result.text);
    result.text
}

#[test]
fn different_words_of_one_text_merge_in_our_formatting() {
    let ours = edited(YAML, &[("Say hello", "Say good morning")]);
    let theirs = edited(YAML, &[("like.  # keep it short", "enjoy."), ("{type: string}", "\n    type: string")]);
    assert_eq!(clean(YAML, &ours, &theirs), edited(&ours, &[("like.", "enjoy.")]));
}

#[test]
fn additions_to_one_list_come_ours_first_and_once_each() {
    let shared = with_state(YAML, "pay", "Take the money.");
    let ours = with_state(&shared, "milk", "Offer milk.");
    assert_eq!(clean(YAML, &ours, &with_state(YAML, "lemon", "Offer it.")), with_state(&ours, "lemon", "Offer it."));
    assert_eq!(clean(YAML, &ours, &shared), ours);
    let tools = |more: &str| edited(YAML, &[("wait]", &format!("wait, {more}]"))]);
    assert_eq!(clean(YAML, &tools("stir"), &tools("sip")), tools("stir, sip"));
}

#[test]
fn a_map_that_both_sides_began_holds_the_entries_of_both() {
    let settings = |lines: &str| format!("{YAML}settings:\n{lines}");
    assert_eq!(clean(YAML, &settings("  a: 1\n"), &settings("  b: 2\n")), settings("  a: 1\n  b: 2\n"));
}

#[test]
fn their_comments_come_with_what_they_added() {
    let addition = "  # Only after five.\n  cake:  # new\n    agent:\n      # Ask the kitchen.\n      prompt: Offer cake. # politely\n";
    let ours = with_state(YAML, "milk", "Offer milk.");
    assert_eq!(clean(YAML, &ours, &format!("{YAML}{addition}")), format!("{ours}{addition}"));
}

#[test]
fn a_new_use_of_an_old_name_follows_the_rename() {
    let renames = [(": pour", ": serve"), ("  pour:", "  serve:"), ("drink", "brew")];
    let uses = [("leave: bye\n", "leave: bye\n        wait: pour\n"), ("goodbye.", "goodbye, and enjoy the {drink}.")];
    let (renamed, using) = (edited(YAML, &renames), edited(YAML, &uses));
    assert_eq!(clean(YAML, &renamed, &using), edited(&using, &renames));
    assert_eq!(clean(YAML, &using, &renamed), edited(&using, &renames));
}

#[test]
fn a_rename_does_not_stand_in_the_way_of_deleting_an_edge() {
    let rename = [("\"id\": \"end\"", "\"id\": \"finish\""), ("\"target\": \"end\"", "\"target\": \"finish\"")];
    let cut = edited(JSON, &[(",\n    { \"id\": \"b\", \"source\": \"ask\", \"target\": \"end\" }", "")]);
    assert_eq!(clean(JSON, &cut, &edited(JSON, &rename)), edited(&cut, &rename[..1]));
}

#[test]
fn our_position_wins_whole() {
    let ours = edited(JSON, &[("300, \"y\": 0", "310, \"y\": 0")]);
    let theirs = edited(JSON, &[("300, \"y\": 0", "320, \"y\": 50"), ("600", "700")]);
    assert_eq!(clean(JSON, &ours, &theirs), edited(&ours, &[("600", "700")]));
}

#[test]
fn a_clash_of_words_is_marked_on_its_line_with_the_rest_merged() {
    let ours = edited(YAML, &[("Pour the", "Tip the")]);
    let theirs = edited(YAML, &[("Pour the", "Serve the"), ("care", "love"), ("goodbye", "farewell")]);
    let expected = ["flow `tea`, node `pour`, field `agent.prompt`: both sides changed this, differently"];
    let text = conflicted([YAML, &ours, &theirs], &expected, [&theirs.replace("Serve", "Tip"), &theirs]);
    let line = |verb: &str| format!("      prompt: {verb} the {{drink}} with love.\n");
    let marked = format!("<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n", line("Tip"), line("Serve"));
    assert_eq!(text, edited(&theirs, &[(&line("Serve"), &marked)]));
}

#[test]
fn one_new_id_with_two_contents_is_a_conflict() {
    let [ours, theirs] = ["Offer milk.", "Offer cream."].map(|prompt| with_state(YAML, "milk", prompt));
    let expected = ["flow `tea`, node `milk`: both sides added this, with different content"];
    conflicted([YAML, &ours, &theirs], &expected, [&ours, &theirs]);
    conflicted(["", &ours, &theirs], &expected, [&ours, &theirs]);
}

#[test]
fn a_rename_to_the_id_of_their_new_node_is_a_conflict() {
    let (ours, theirs) = (YAML.replace("  pour:", "  serve:"), with_state(YAML, "serve", "Bring it."));
    let expected = ["flow `tea`, node `serve`: each side gave this name to something else"];
    conflicted([YAML, &ours, &theirs], &expected, [&ours, &theirs]);
}

fn without_the_end() -> String {
    let kept: Vec<&str> = JSON.split_inclusive('\n').filter(|line| !line.contains("\"end\"")).collect();
    kept.concat().replace("},\n  ]", "}\n  ]")
}

#[test]
fn a_node_that_is_deleted_and_changed_is_a_conflict_but_not_if_only_moved() {
    let (deleted, changed) = (without_the_end(), JSON.replace("Done", "Finished"));
    let expected = ["flow `Tea`, node `end`: ours deleted this, and theirs changed it"];
    conflicted([JSON, &deleted, &changed], &expected, [&deleted, &changed]);
    let expected = ["flow `Tea`, node `end`: theirs deleted this, and ours changed it"];
    conflicted([JSON, &changed, &deleted], &expected, [&changed, &deleted]);
    let moved = JSON.replace("600", "700");
    assert_eq!([clean(JSON, &deleted, &moved), clean(JSON, &moved, &deleted)], [&*deleted; 2]);
}

#[test]
fn a_node_that_is_deleted_and_newly_led_to_is_a_conflict() {
    let edge = "\"edges\": [\n    { \"id\": \"c\", \"source\": \"start\", \"target\": \"end\" },";
    let (deleted, led) = (without_the_end(), JSON.replace("\"edges\": [", edge));
    let expected = ["flow `Tea`, node `end`: ours no longer has the node `end`, and theirs has a new use of it"];
    conflicted([JSON, &deleted, &led], &expected, [&deleted, &led]);
    let expected = ["flow `Tea`, node `end`: theirs no longer has the node `end`, and ours has a new use of it"];
    conflicted([JSON, &led, &deleted], &expected, [&led, &deleted]);
}

#[test]
fn one_new_order_merges_and_two_are_a_conflict() {
    let order = |tools: &str| edited(YAML, &[("order, leave, wait", tools)]);
    let (ours, theirs) = (order("wait, order, leave"), order("leave, order, wait"));
    assert_eq!(clean(YAML, &order("order, leave, wait, sip"), &theirs), order("leave, order, wait, sip"));
    let expected =
        ["flow `tea`, node `greet`, field `agent.tools`: both sides changed the order of this list, differently"];
    conflicted([YAML, &ours, &theirs], &expected, [&ours, &theirs]);
}
