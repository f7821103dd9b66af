use super::Change::{self, Add, Remove, Rename, Reorder, Set};
use super::changed;
use crate::support::Editing;
use flow_core::intent::Intent;
use serde_json::json;

#[track_caller]
fn check(before: &str, changes: &[Change<'_>], after: &str) {
    for (mark, line_break) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let file = |rest: &str| format!("{mark}# A flow\ninitial_state: s\n{rest}").replace('\n', line_break);
        assert_eq!(changed(&file(before), changes), file(after));
    }
}

#[track_caller]
fn reworded(before: &str, text: &str, after: &str) {
    check(&format!("a: {before}\n\nz: 1\n"), &[Set("a", json!(text))], &format!("a: {after}\n\nz: 1\n"));
}

#[test]
fn rewording_one_line_changes_one_line() {
    reworded(
        "| # why\n    one\n  \n    two\n    three",
        "one\n\n2: # x\nthree\n",
        "| # why\n    one\n  \n    2: # x\n    three",
    );
    reworded(
        ">-\n  one two\n  three four\n\n  five",
        "one two three and 4\nfive",
        ">-\n  one two\n  three and 4\n\n  five",
    );
    reworded(">\n  one\n  two", "one two\nthree\n  - x\n", ">\n  one\n  two\n\n  three\n    - x");
    reworded("one two\n  three four\n  five", "one two 3 four five", "one two\n  3 four\n  five");
    reworded("one two\n  three\n  four", "one: two three four", "\"one: two\n  three\n  four\"");
    reworded("'it''s\n  here'", "it's Jo's", "'it''s\n  Jo''s'");
    reworded("\"\\u2014 one\\n\\\n  two\\\n  \\ three\"", "— one\ntwo 三", "\"\\u2014 one\\n\\\n  two\\\n  \\ 三\"");
}

#[test]
fn the_header_follows_the_text() {
    reworded("|\n  one\n  two", "one\ntwo", "|-\n  one\n  two");
    reworded("|\n  one", "  one\ntwo\n", "|2\n    one\n  two");
    reworded("old # why", "one\ntwo\n", "| # why\n  one\n  two");
    reworded("old", "bell\u{7}\ntwo", "\"bell\\u0007\\ntwo\"");
    reworded("| # why\n  one", "", "\"\" # why");
    check("a: old\n\n     # deep\nz: 1\n", &[Set("a", json!("one\n\n"))], "a: |+\n  one\n\n# deep\nz: 1\n");
}

#[test]
fn text_that_would_be_misread_is_quoted() {
    for text in
        ["no", "007", "1.10", "12:30", "1e3", "0o7", "y", "2024-05-20", "=", "{name}", "a: b", "a #b", " a", "~"]
    {
        reworded("old", text, &format!("\"{text}\""));
    }
    for text in ["Привет, мир", "مرحبا", "नमस्ते", "你好 😀", "Hi {name}!", "1.0.0"] {
        reworded("old", text, text);
    }
    reworded("'old'", "it's", "'it''s'");
    check("a: [b]\n", &[Add("a", None, json!("c, d?")), Rename("a", "on")], "\"on\": [b, \"c, d?\"]\n");
}

const COMMENTED: &str = "\
a:
  # about b
  b: 1 # one

  # -- later --

  # about c
  c:
    x: 2
    # end of c

  'd': 3
";

#[test]
fn comments_stay_with_their_owners() {
    let c = "  # -- later --\n\n  # about c\n  c:\n    x: 2\n    # end of c\n";
    check(COMMENTED, &[Remove("a.b")], &format!("a:\n{c}\n  'd': 3\n"));
    check(COMMENTED, &[Remove("a.c")], "a:\n  # about b\n  b: 1 # one\n\n  # -- later --\n\n  'd': 3\n");
    check(COMMENTED, &[Reorder("a.b", Some("a.d"))], &format!("a:\n{c}\n  'd': 3\n\n  # about b\n  b: 1 # one\n"));
    check(COMMENTED, &[Rename("a.d", "e")], &COMMENTED.replace("'d'", "'e'"));
    check(COMMENTED, &[Add("a", Some("e"), json!(4))], &format!("{COMMENTED}\n  e: 4\n"));
    check("a:\n- b: 1\n  # about c\n  c: 2\n", &[Remove("a.0.b")], "a:\n# about c\n- c: 2\n");
    check(
        "a: [\n  b, # one\n  # about c\n  c # two\n]\n",
        &[Reorder("a.1", None)],
        "a: [\n  # about c\n  c, # two\n  b # one\n]\n",
    );
    assert_eq!(changed("# Top\n\n# about a\na: 1\ninitial_state: s\n", &[Remove("a")]), "# Top\n\ninitial_state: s\n");
}

#[test]
fn new_entries_follow_their_siblings() {
    let before = "a:\n    b:\n        say: \"x\"\n        tools: [t]\n        more:\n        - 1\n";
    let added = "    c:\n        say: \"hi\"\n        tools: [u, v]\n        other:\n        - k: 1\n          l: 2\n";
    let value = json!({"say": "hi", "tools": ["u", "v"], "other": [{"k": 1, "l": 2}]});
    check(before, &[Add("a", Some("c"), value)], &format!("{before}{added}"));
    check("a:\n  - { b: 1 }\n", &[Add("a", None, json!({"b": 2}))], "a:\n  - { b: 1 }\n  - { b: 2 }\n");
}

#[test]
fn collections_are_emptied_and_filled() {
    check("a: # why\n  - 1\nb:\n  c: 1\n", &[Remove("a.0"), Remove("b.c")], "a: [] # why\nb: {}\n");
    let fill = [Add("a", None, json!(1)), Add("b", Some("c"), json!(1)), Add("d", Some("e"), json!(1))];
    check("a: [] # why\nb: {}\nd:\n", &fill, "a: # why\n  - 1\nb:\n  c: 1\nd:\n  e: 1\n");
}

#[test]
fn a_missing_final_line_break_stays_missing() {
    check("a: 1", &[Add("", Some("b"), json!(2))], "a: 1\nb: 2");
    check("a: 1\nb: 2", &[Remove("b")], "a: 1");
    check("a: |\n  one\n  two", &[Set("a", json!("1\ntwo"))], "a: |\n  1\n  two");
    check("a: |\n  one", &[Add("", Some("b"), json!(2))], "a: |-\n  one\nb: 2");
}

#[test]
fn an_alias_is_changed_for_one_use_only() {
    let text = "a: &x\n  k: 1\nb: *x\nc: *x\n";
    check(text, &[Set("b.k", json!(2))], "a: &x\n  k: 1\nb:\n  k: 2\nc: *x\n");
    check(text, &[Set("a.k", json!(2)), Set("c.k", json!(2))], "a: &x\n  k: 2\nb:\n  k: 1\nc: *x\n");
    check(text, &[Remove("a")], "b:\n  k: 1\nc:\n  k: 1\n");
    check(text, &[Rename("a", "d")], &text.replace("a:", "d:"));
}

#[test]
fn a_merge_is_changed_by_an_override() {
    let text = "a: &x\n  k: 1\n  l: 2\nb:\n  m: 3\n  <<: *x # shared\n";
    check(text, &[Set("b.k", json!(5))], &format!("{text}  k: 5\n"));
    check(text, &[Set("a.k", json!(5))], &format!("{}  k: 1\n", text.replace("k: 1", "k: 5")));
    check(text, &[Set("b.m", json!(5))], &text.replace('3', "5"));
    check(text, &[Remove("b.k")], "a: &x\n  k: 1\n  l: 2\nb:\n  l: 2\n  m: 3\n");
}

#[test]
fn findings_have_their_lines_in_the_edited_text() {
    let mut editing = Editing::open("notes: x\ninitial_state: nowhere\nstates: {}\n");
    let line = |editing: &Editing| {
        let findings = editing.document.lint().unwrap();
        findings.iter().find(|found| found.message.contains("nowhere")).unwrap().position.line
    };
    assert_eq!(line(&editing), 2);
    let notes = super::find(editing.document.root(), "notes").key();
    editing.perform(Intent::Set { at: notes.into(), value: json!("one\ntwo") });
    assert_eq!(line(&editing), 4);
}

#[test]
fn a_file_in_brackets_never_comes_to_look_like_broken_json() {
    assert_eq!(changed("{a: 1, initial_state: s}", &[Rename("a", "on")]), "---\n{\"on\": 1, initial_state: s}");
}

#[test]
fn a_splice_that_fails_its_proof_is_widened_no_further_than_needed() {
    check("&name a: 1\nb: *name # why\nc: 0x1F\n", &[Remove("a")], "b: a # why\nc: 0x1F\n");
}
