//! The inspector's model: what each control shows, and what it writes.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::check::Severity;
use flow_core::dialect::{DIALECTS, Subject};
use flow_core::form::{
    End, Faults, Form, Input, Member, Splice, Typed, Widget, carried_caret, composed, exit_rows, node_offers,
};
use flow_core::intent::Intent;
use serde_json::{Value as Json, json};

/// A SuperDialog flow with more fields on the flow and on its node `ask`.
pub fn flow_with(on_flow: Json, on_node: Json) -> Editing {
    let edge = json!({ "id": "done", "condition": "They have answered", "target_node_id": "bye" });
    let mut file = json!({
        "system_prompt": "Be kind.",
        "initial_node": "ask",
        "nodes": [{ "id": "ask", "name": "Ask", "edges": [edge] }, { "id": "bye", "name": "Goodbye", "is_final": true }],
    });
    file.as_object_mut().unwrap().extend(on_flow.as_object().unwrap().clone());
    file["nodes"][0].as_object_mut().unwrap().extend(on_node.as_object().unwrap().clone());
    Editing::open(&format!("{file:#}"))
}

pub fn node_with(fields: Json) -> Editing {
    flow_with(json!({}), fields)
}

pub fn named(form: &Form, name: &str) -> Input {
    form.inputs().find(|input| input.name == name).unwrap_or_else(|| panic!("no input `{name}`")).clone()
}

pub fn names(inputs: &[Input]) -> Vec<&str> {
    inputs.iter().map(|input| input.name.as_str()).collect()
}

impl Editing {
    pub fn form(&self, subject: Subject<'_>) -> Form {
        Form::of(&self.document, self.flow(), subject)
    }

    pub fn input(&self, name: &str) -> Input {
        named(&self.form(Subject::Node(self.node("ask"))), name)
    }

    pub fn setting(&self, name: &str) -> Input {
        named(&self.form(Subject::Flow), name)
    }

    pub fn members(&self, list: &Input) -> Vec<Member> {
        list.members(&self.document, "", usize::MAX, &[]).shown
    }

    pub fn of_ask(&self, name: &str) -> Option<Json> {
        self.data()["nodes"][0].get(name).cloned()
    }

    pub fn type_in(&mut self, input: &Input, text: &str) {
        if let Typed::Write(value) = input.typed(&self.document, text).unwrap() {
            self.perform(input.set(value));
        }
    }

    /// Types some text, deletes it all and leaves the box.
    fn empty(&mut self, input: &Input) {
        let blank = input.blank(&self.document);
        self.type_in(input, "1");
        self.type_in(input, "");
        input.left_empty(&self.document, blank).unwrap().map(|intent| self.perform(intent));
    }
}

#[test]
fn a_field_is_edited_under_the_spelling_that_the_file_has() {
    let mut editing = flow_with(json!({ "env_vars": { "city": "Leeds" } }), json!({}));
    let city = editing.members(&editing.setting("env_vars")).remove(0);
    editing.type_in(&city.value, "York");
    assert_eq!(editing.data()["env_vars"], json!({ "city": "York" }));
    assert_eq!(editing.data().get("environment_variables"), None);
}

#[test]
fn emptying_removes_an_optional_field_but_not_a_required_one() {
    let mut editing = node_with(json!({ "instruction": "Ask.", "max_turns": 3 }));
    for name in ["instruction", "max_turns", "name"] {
        editing.empty(&editing.input(name));
    }
    assert_eq!(["instruction", "max_turns", "name"].map(|name| editing.of_ask(name)), [None, None, Some(json!(""))]);
}

#[test]
fn typing_and_deleting_it_again_leaves_the_file_as_it_was() {
    let nulls = json!({ "instruction": null, "max_turns": null, "langGraph": null });
    for fields in [json!({}), nulls, json!({ "instruction": "" })] {
        let mut editing = node_with(fields);
        let before = editing.data();
        for name in ["instruction", "max_turns", "langGraph"] {
            assert_eq!(editing.input(name).text(&editing.document), "");
            editing.empty(&editing.input(name));
        }
        assert_eq!(editing.data(), before);
    }
}

#[test]
fn a_text_that_is_emptied_and_retyped_keeps_its_entry() {
    let mut editing = node_with(json!({ "instruction": "Ask.", "max_turns": 3 }));
    let input = editing.input("instruction");
    let key = input.key(&editing.document);
    editing.type_in(&input, "");
    editing.type_in(&input, "Greet.");
    assert_eq!((input.key(&editing.document), editing.of_ask("instruction")), (key, Some(json!("Greet."))));
}

#[test]
fn line_breaks_keep_their_spelling() {
    let cases = [
        ("a\r\nb\rc\nd", "a\nb!\nc\nd", "a\r\nb!\rc\nd"),
        ("a\r\nb", "a\nnew\nb", "a\r\nnew\r\nb"),
        ("a\r\nb\rc", "A\nb\nC", "A\r\nb\rC"),
        ("a\nb\r\nc", "a\nc", "a\nc"),
        ("a\rb", "a\n\nb", "a\r\r\nb"),
    ];
    for (old, typed, expected) in cases {
        let mut editing = node_with(json!({ "instruction": old, "name": old }));
        for name in ["instruction", "name"] {
            editing.type_in(&editing.input(name), typed);
            assert_eq!(editing.of_ask(name), Some(json!(expected)));
        }
    }
}

#[test]
fn whatever_is_typed_over_any_line_breaks_reads_back_as_typed() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let mut text = |pieces: &[&str]| (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (old, typed): (String, String) = (text(&["a", "é", "\r", "\n", "\r\n"]), text(&["a", "è", "\n"]));
        let mut editing = node_with(json!({ "instruction": old }));
        let input = editing.input("instruction");
        editing.type_in(&input, &typed);
        assert_eq!(input.text(&editing.document), typed, "over {old:?}");
    }
}

#[test]
fn lines_pasted_where_one_belongs_are_joined() {
    let mut editing = node_with(json!({}));
    editing.type_in(&editing.input("name"), "Ask\nagain\n");
    assert_eq!(editing.of_ask("name"), Some(json!("Ask again")));
}

#[test]
fn numbers_and_json_are_written_only_once_they_parse() {
    let editing = node_with(json!({ "max_turns": 3 }));
    let typed = |name, text| editing.input(name).typed(&editing.document, text).map_err(|refusal| refusal.0);
    assert_eq!(typed("max_turns", " 12 "), Ok(Typed::Write(json!(12))));
    assert_eq!(typed("max_turns", "003"), Ok(Typed::Nothing));
    assert!(typed("max_turns", "1.5").unwrap_err().contains("whole number"));
    assert!(typed("max_turns", "99999999999999999999").unwrap_err().contains("too large"));
    assert_eq!(typed("langGraph", "[1]"), Ok(Typed::Write(json!([1]))));
    assert!(typed("langGraph", "{\n\"a\": }").unwrap_err().contains("line 2"));
}

#[test]
fn editing_json_leaves_the_rest_of_it_as_it_is_written() {
    let text = r#"{"system_prompt": "", "initial_node": "ask",
        "nodes": [{"id": "ask", "name": "Ask", "langGraph": {"big": 123456789012345678901234567890, "n": 1}}]}"#;
    let mut editing = Editing::open(text);
    let input = editing.input("langGraph");
    editing.type_in(&input, &input.text(&editing.document).replace("\"n\": 1", "\"n\": 2"));
    assert_eq!(editing.export(), text.replace("\"n\": 1", "\"n\": 2"));
}

#[test]
fn values_of_the_wrong_type_are_shown_and_named() {
    let mut editing = node_with(json!({ "name": 42, "instruction": ["a"], "is_final": "maybe", "actions": {} }));
    let cases = [
        ("name", Widget::Text, "42", "a number here, where text"),
        ("instruction", Widget::Json, "[\n  \"a\"\n]", "a list here, where text"),
        ("is_final", Widget::Json, "\"maybe\"", "text here, where true or false"),
        ("actions", Widget::Json, "{}", "a map here, where a list"),
    ];
    for (name, widget, text, note) in cases {
        let (input, document) = (editing.input(name), &editing.document);
        let shown = if widget == Widget::Json { input.as_json() } else { input.clone() };
        assert_eq!((input.widget(document), shown.text(document).as_str()), (widget, text));
        assert!(input.misfit(document).unwrap().contains(note), "{name}");
    }
    editing.perform(editing.input("name").keep_as_text(&editing.document).unwrap());
    assert_eq!(editing.of_ask("name"), Some(json!("42")));
    editing.perform(editing.input("actions").reset(&editing.document));
    assert_eq!(editing.input("actions").widget(&editing.document), Widget::Members);
}

#[test]
fn unknown_and_shadowed_keys_are_other_fields() {
    let on_flow = json!({ "environment_variables": {}, "env_vars": {}, "team": "Care" });
    let mut editing = flow_with(on_flow, json!({ "colour": "red", "size": [1] }));
    assert_eq!(names(&editing.form(Subject::Flow).others), ["env_vars", "team"]);
    assert_eq!(names(&editing.form(Subject::Node(editing.node("ask"))).others), ["colour", "size"]);
    editing.type_in(&editing.input("colour"), "blue");
    editing.type_in(&editing.input("size"), "[1, 2]");
    assert_eq!((editing.of_ask("colour"), editing.of_ask("size")), (Some(json!("blue")), Some(json!([1, 2]))));
}

#[test]
fn a_switch_writes_only_what_differs_from_the_default() {
    let mut editing = node_with(json!({ "auto_proceed": true }));
    for (name, on, expected) in
        [("allow_skip", false, Some(false)), ("allow_skip", true, None), ("auto_proceed", false, Some(false))]
    {
        editing.perform(editing.input(name).toggle(&editing.document, on));
        assert_eq!(
            (editing.input(name).is_on(&editing.document), editing.of_ask(name)),
            (on, expected.map(Json::from))
        );
    }
}

#[test]
fn a_select_lists_a_value_that_the_catalog_lacks_and_its_default_removes_it() {
    let mut editing = node_with(json!({ "tools": [{ "name": "t", "type": "grpc" }] }));
    let tool = editing.members(&editing.input("tools")).remove(0);
    let kind = named(&Form::within(&editing.document, &tool.value), "type");
    let labels: Vec<String> = kind.options(&editing.document).into_iter().map(|option| option.label).collect();
    assert_eq!(labels, ["Default (Python)", "Python", "HTTP", "MCP", "grpc (not recognised)"]);
    editing.perform(kind.choose(&editing.document, None).unwrap());
    assert_eq!(editing.of_ask("tools"), Some(json!([{ "name": "t" }])));
}

#[test]
fn pairs_keep_the_form_that_the_file_has() {
    let list =
        |pairs: &[(&str, &str)]| pairs.iter().map(|(key, value)| json!({ "key": key, "value": value })).collect();
    let forms: [(Json, Json); 2] =
        [(json!({ "a": "1" }), json!({ "b": "2", "a": "1" })), (list(&[("a", "1")]), list(&[("b", "2"), ("a", "1")]))];
    for (before, after) in forms {
        let mut editing = flow_with(json!({ "env_vars": before }), json!({}));
        let pairs = editing.setting("env_vars");
        editing.perform(pairs.add_member(&editing.document));
        let added = editing.members(&pairs).remove(1);
        assert!(added.rename(&editing.document, " ").is_err());
        editing.perform(added.rename(&editing.document, "b").unwrap());
        editing.type_in(&added.value, "2");
        editing.perform(added.move_up.unwrap());
        assert_eq!(editing.data()["env_vars"].to_string(), after.to_string());
    }
}

#[test]
fn adding_a_first_member_and_removing_it_leaves_the_file_as_it_was() {
    for fields in [json!({}), json!({ "tools": [] })] {
        let mut editing = node_with(fields);
        let (before, tools) = (editing.data(), editing.input("tools"));
        let added = editing.perform(tools.add_member(&editing.document)).added.unwrap();
        assert_eq!(tools.count(&editing.document), 1);
        editing.perform(tools.remove_member(&editing.document, added));
        assert_eq!(editing.data(), before);
    }
}

#[test]
fn long_lists_come_a_page_at_a_time_and_can_be_searched() {
    let pairs: Json = (0..100).map(|number| (format!("v{number}"), json!("x"))).collect();
    let editing = flow_with(json!({ "env_vars": pairs }), json!({}));
    let list = editing.setting("env_vars");
    let last = editing.members(&list)[99].key;
    let page = |search, kept: &[_]| {
        let found = list.members(&editing.document, search, 2, kept);
        (found.shown.into_iter().map(|member| member.title).collect::<Vec<_>>().join(" "), found.hidden)
    };
    assert_eq!(page("", &[]), ("v0 v1".into(), 98));
    assert_eq!(page("V4", &[last]), ("v4 v40 v99".into(), 9));
}

#[test]
fn exits_and_pickers_name_nodes_by_title_and_write_ids() {
    let mut editing = node_with(json!({}));
    let found = |search| node_offers(editing.flow(), End::Target, search).shown.into_iter().map(|offer| offer.value);
    assert_eq!(found("GOOD").collect::<Vec<_>>(), ["bye"]);
    assert_eq!(found("").count(), 2);
    let exit = exit_rows(editing.flow(), editing.node("ask"), 9).remove(0);
    assert_eq!(exit.target.unwrap().label, "Goodbye");
    editing.perform(Intent::Connect { from: editing.key("ask"), row: exit.row, to: editing.key("ask") });
    editing.perform(editing.input("id").rename(&editing.document, " hello ").unwrap());
    let after = exit_rows(editing.flow(), editing.node("hello"), 9).remove(0);
    assert_eq!((after.id, after.target.unwrap().value), (exit.id, "hello".into()));
}

#[test]
fn a_fault_belongs_to_the_control_that_shows_its_entry() {
    let editing = node_with(json!({ "tools": [{ "id": "t", "name": "t", "description": [] }] }));
    let faults = Faults::new(&editing.document, editing.document.lint().unwrap().iter());
    let key = |name| editing.input(name).key(&editing.document).unwrap();
    assert_eq!((faults.worst(key("tools")), faults.worst(key("name"))), (Some(Severity::Error), None));
    assert_eq!(faults.at(key("tools")).count(), 0);
    assert_eq!(faults.outside(&[key("name")]).count() - faults.outside(&[key("tools")]).count(), 1);
}

#[test]
fn a_splice_counts_as_a_browser_does() {
    assert_eq!(Splice::between("😀 a é", "😀 bc é"), Some(Splice { start: 3, end: 4, text: "bc" }));
    assert_eq!(Splice::between("aa", "aaa"), Some(Splice { start: 2, end: 2, text: "a" }));
    assert_eq!(Splice::between("same", "same"), None);
}

#[test]
fn a_caret_stays_with_its_word_when_both_sides_of_it_change() {
    assert_eq!(carried_caret("😀 ask the day now", "Oh 😀 ask the day today", 10), Some(13));
    assert_eq!(carried_caret("ask the day", "say a word", 5), None);
}

#[test]
fn a_composition_keeps_what_changed_meanwhile() {
    assert_eq!(composed("a b c d e", "a b c日本 d e", "A b c d E"), "A b c日本 d E");
    assert_eq!(composed("Hello there", "Hello 日本 there", "Hello there"), "Hello 日本 there");
    assert_eq!(composed("Hello there", "Hello there日本", "Oh, Hello there"), "Oh, Hello there日本");
    assert_eq!(composed("Hello there", "日本Hello there", "Hello you"), "日本Hello you");
}

/// Unfolds everything, and returns how many texts it found. Each must write nothing when it is typed back.
fn look_through(document: &Document, input: &Input) -> usize {
    let inner: Vec<Input> = match input.widget(document) {
        Widget::Group => Form::within(document, input).inputs().cloned().collect(),
        Widget::Members => input.members(document, "", usize::MAX, &[]).shown.into_iter().map(|it| it.value).collect(),
        widget @ (Widget::Text | Widget::Json) => {
            let input = if widget == Widget::Json { input.as_json() } else { input.clone() };
            assert_eq!(input.typed(document, &input.text(document)), Ok(Typed::Nothing), "{}", input.name);
            return 1;
        }
        _ => Vec::new(),
    };
    inner.iter().map(|input| look_through(document, input)).sum()
}

#[test]
fn every_text_of_real_flows_reads_back_unchanged_and_the_graph_is_not_among_other_fields() {
    let templates = DIALECTS.iter().map(|dialect| (dialect.id().into(), crate::support::template(dialect.id()).into()));
    for (name, text) in templates.chain(whole_corpus()) {
        let document = Document::open(&text).unwrap();
        let mut texts = 0;
        for flow in document.view().flows() {
            let parts = flow.nodes().iter().map(Subject::Node).chain(flow.edges().iter().map(Subject::Edge));
            for form in parts.chain([Subject::Flow]).map(|subject| Form::of(&document, flow, subject)) {
                texts += form.inputs().map(|input| look_through(&document, input)).sum::<usize>();
                let is_graph = |name: &&str| ["nodes", "edges", "position", "transitions"].contains(name);
                assert_eq!(names(&form.others).into_iter().find(is_graph), None, "{name}");
            }
        }
        assert!(texts > 0, "{name}");
    }
}

#[test]
fn a_field_keeps_its_place_when_the_kind_changes_under_it() {
    let nodes = json!([{ "id": "start", "type": "start" }, { "id": "ask", "type": "formCapture" }]);
    let mut editing = Editing::open(&json!({ "name": "F", "nodes": nodes, "edges": [] }).to_string());
    let form = |editing: &Editing| editing.form(Subject::Node(editing.node("ask")));
    let before = form(&editing);
    editing.perform(named(&before, "type").choose(&editing.document, Some("aiQuestion")).unwrap());
    assert!(names(&form(&editing).main).contains(&"inlineOptions"));
    assert!(names(&form(&editing).following(&before, None).advanced).contains(&"inlineOptions"));
}

#[test]
fn a_group_that_was_made_for_one_field_goes_with_it() {
    let state = "{agent: {prompt: Hi}, transitions: {}, confirmation_gate: {variables: [a], on_confirm: ask}}";
    let mut editing = Editing::open(&format!("id: f\ninitial_state: ask\nstates:\n  ask: {state}\n"));
    let before = editing.data();
    let gate = Form::within(&editing.document, &editing.input("confirmation_gate"));
    editing.empty(&named(&Form::within(&editing.document, &named(&gate, "on_reject")), "action"));
    assert_eq!(editing.data(), before);
}

#[test]
fn the_field_being_typed_in_stays_until_it_is_left() {
    let node = json!({ "id": "ask", "position": { "x": 0, "y": 0 }, "data": { "name": "A", "label": "B", "instructions": "Hi" } });
    let mut editing = Editing::open(&json!({ "nodes": [node], "edges": [], "systemPrompt": "" }).to_string());
    let form = |editing: &Editing| editing.form(Subject::Node(editing.node("ask")));
    let (before, name) = (form(&editing), editing.input("name"));
    editing.perform(Intent::Remove(name.key(&editing.document).unwrap()));
    assert_eq!(form(&editing).following(&before, Some(name.id)).main[0].name, "name");
    assert_eq!(form(&editing).following(&before, None).main[0].name, "label");
}

#[test]
fn a_name_that_is_read_as_a_number_can_be_turned_into_text() {
    let mut editing =
        Editing::open("id: 1\ninitial_state: ask\nstates:\n  ask: {agent: {prompt: Hi}, transitions: {}}\n");
    let id = named(&editing.form(Subject::Flow), "id");
    assert_eq!(id.widget(&editing.document), Widget::Text);
    editing.perform(id.keep_as_text(&editing.document).unwrap());
    assert!(editing.export().starts_with("id: \"1\"\n"));
}
