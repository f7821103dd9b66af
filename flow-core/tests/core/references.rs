//! Finding, renaming and completing references.

use crate::support::{Editing, whole_corpus};
use flow_core::edit::{Address, inverse};
use flow_core::intent::Intent;
use flow_core::references::{Kind, Mention, Symbol, Vocabulary, mentions, sharing, variables};
use serde_json::{Value as Json, json};

fn variable(name: &str) -> Symbol {
    Symbol::Variable(name.into())
}

fn renaming(symbol: Symbol, to: &str) -> Intent {
    Intent::RenameSymbol { symbol, to: to.into() }
}

/// In `marked`, `§` stands for each true reference to `old`. Those must change, and nothing else.
#[track_caller]
fn check(marked: &str, old: &str, symbol: impl Fn(&Editing) -> Symbol) {
    let mut editing = Editing::open(&marked.replace('§', old));
    let renamed = editing.perform(renaming(symbol(&editing), "new_one"));
    assert_eq!(editing.export(), marked.replace('§', "new_one"));
    editing.document.apply(&inverse(&renamed.edits)).unwrap();
    assert_eq!(editing.export(), marked.replace('§', old));
}

fn refusal(text: &str, symbol: impl Fn(&Editing) -> Symbol, to: &str) -> String {
    let mut editing = Editing::open(text);
    let intent = renaming(symbol(&editing), to);
    let refusal = editing.document.perform(editing.flow().key, &intent, &mut editing.keys).unwrap_err();
    assert_eq!(editing.export(), text);
    refusal.0
}

fn edge(index: usize) -> impl Fn(&Editing) -> Symbol {
    move |editing| Symbol::Edge(editing.flow().edges()[index].key)
}

fn turing(nodes: Json) -> Json {
    json!({ "id": "main", "name": "name", "triggerMode": "ONCE", "slots": [{ "name": "§" }, { "name": "name2" }], "nodes": nodes, "edges": [] })
}

fn superdialog(instruction: &str, edge: Json) -> String {
    let mut first = json!({ "id": "go_on", "condition": "Always", "target_node_id": "last_step" });
    first.as_object_mut().unwrap().extend(edge.as_object().unwrap().clone());
    let nodes = json!([
        { "id": "ask", "name": "name", "instruction": instruction, "edges": [first, { "id": "done", "condition": "No" }] },
        { "id": "last_step", "name": "End", "instruction": "Never go_on.", "is_final": true },
    ]);
    json!({ "system_prompt": "", "initial_node": "ask", "environment_variables": { "§": "name", "name2": "" }, "nodes": nodes }).to_string()
}

#[test]
fn a_slot_is_renamed_in_templates_fields_and_the_other_flows_of_its_bundle() {
    let nodes = json!([
        { "id": "name", "type": "aiQuestion", "aiInstruction": "Your name, {{ § }}? {{name2}} {name}", "outputVariable": "§" },
        { "id": "b", "type": "functionCall", "aiInstruction": "{\"name\":{{§}}}", "functionName": "name" },
        { "id": "c", "type": "slot", "slotName": "§", "slotValue": "{{name}}" },
        { "id": "d", "type": "writeSlot", "slotName": "name2", "slotValue": "{{§}} {{§__confidence}}" },
        { "id": "e", "type": "switch", "switchVariable": "§", "switchOptions": [{ "id": "name", "label": "name" }] },
        { "id": "f", "type": "formCapture", "formFields": [{ "name": "§", "label": "name" }] },
        { "id": "g", "type": "humanApproval", "humanApproval": { "approvalSlot": "§", "template": "{{§}}" } },
    ]);
    let mut other = turing(json!([{ "id": "a", "type": "aiQuestion", "aiInstruction": "{{§}}" }]));
    other["id"] = json!("other");
    other["slotInheritanceJson"] = json!(r#"{"§":"name2","name2":"§","*":"*"}"#);
    check(&json!([turing(nodes), other]).to_string(), "name", |_| variable("name"));
}

#[test]
fn a_condition_names_slots_only_where_it_is_an_expression() {
    for condition in [
        "§ == 'name' and name2 != \"it''s name\" or !§",
        "§.contains('name') && name2.name() == name2.name",
        "['§'] == null or #root['§'] == name2['name'] or containsKey('§') or name2.containsKey('name')",
        "T(name).parseInt(§) > 5.5 and new name(§) gt #name",
        "§ or name2",
        "the visitor gave a name",
        "name is known, and it's {{§}}",
        "name?",
    ] {
        let flow = turing(json!([{ "id": "a", "type": "condition", "conditionExpression": condition }]));
        check(&flow.to_string(), "name", |_| variable("name"));
    }
}

#[test]
fn a_sub_flow_keeps_its_callers() {
    let calls = json!([
        { "id": "a", "type": "subFlow", "subFlowId": "§", "subFlowName": "part" },
        { "id": "part", "type": "subFlowSwitch", "switchOptions": [{ "id": "part", "subFlowId": "§" }] },
    ]);
    let flow = |id, nodes| json!({ "id": id, "name": "part", "triggerMode": "ONCE", "nodes": nodes, "edges": [] });
    let marked = json!([flow("main", calls), flow("§", json!([]))]).to_string();
    let second = |editing: &Editing| Symbol::Flow(editing.document.view().flows()[1].key);
    check(&marked, "part", second);
    assert_eq!(
        refusal(&marked.replace('§', "part"), second, "main"),
        "The name `main` is already taken by another flow"
    );
}

#[test]
fn jinja_names_variables_but_not_attributes_filters_strings_or_locals() {
    for instruction in [
        "Ask their name. {{§}} {{ name2.name }} {{ §.name|name('name', name=§) }} {{ env.§ }} {# {{ name }} #}",
        "{%- if § is not name and name2 is name -%}{{ '}} name' ~ § }}{% elif §==1 %}name{% endif %}",
        "{% for name in § if name %}{{ name }}{% endfor %}{{ {'name': {'a': §}} }}",
        "{% set name = §|lower %}{{ name }}",
        "{% if not § %}{% set § = 'you' %}{% endif %}{{ § }}",
        "{% raw %}{{ name }}{% endraw %} {{ unclosed name, it is {{ § }} é",
    ] {
        check(&superdialog(instruction, json!({})), "name", |_| variable("name"));
    }
}

#[test]
fn an_edge_names_variables_in_its_guard_schema_and_data_condition() {
    let schema = json!({ "properties": { "§": { "properties": { "name": {} } } }, "required": ["§"] });
    for condition in
        ["§.success == true", "name2 is empty or § is non-empty — name is empty", "Gave a name", "{{§}} is a name"]
    {
        let edge = json!({ "condition": condition, "guard": "§ == 'name'", "input_schema": schema });
        check(&superdialog("", edge), "name", |_| variable("name"));
    }
}

#[test]
fn an_action_names_variables_and_is_named_by_its_triggers() {
    let flow = |name: &str, action: &str| {
        let request = json!({
            "id": action, "url": format!("https://example.com/name/{{{{{name}}}}}"), "store_response_as": name,
            "headers": [{ "key": "name", "value": format!("{{{{{name}}}}}") }], "body": { "name": format!("{{{{{name}}}}}") },
            "env_updates": [{ "env_key": name, "result_path": "data.name" }],
        });
        let node = json!({ "id": "a", "instruction": "find", "actions": [{ "action_id": action }], "completion_criteria": [{ "key": name }] });
        json!({ "initial_node": "a", "nodes": [node], "actions": [request] }).to_string()
    };
    check(&flow("§", "find"), "name", |_| variable("name"));
    check(&flow("name", "§"), "find", |_| Symbol::Tool("find".into()));
}

#[test]
fn prompts_follow_their_own_edges_and_the_nodes_that_they_name() {
    let flow = |instruction, edge| superdialog(instruction, edge).replacen("\"§\":\"name\"", "\"name\":\"\"", 1);
    check(&flow("Call §, not go_on_2 or x.go_on. 请调用§工具 (§).", json!({ "id": "§" })), "go_on", edge(0));
    let plain = flow("When done, call `§` or the \"§\" edge. Say \"done\".", json!({}))
        .replace("\"id\":\"done\"", "\"id\":\"§\"");
    check(&plain, "done", edge(1));
    let node = flow("Go to last_step.", json!({})).replace("last_step", "§");
    check(&node, "last_step", |editing| Symbol::Node(editing.key("last_step")));

    let mut editing = Editing::open(&flow("Call go_on.", json!({})));
    editing.perform(renaming(edge(0)(&editing), "next"));
    assert!(editing.export().contains("Call `next`."));
}

const VFDL: &str = "id: demo
initial_state: ask
variables:
  NAME: {type: string}  # name
states:
  ask:
    ui: {artifact_type: form, prompt: 'Hello {NAME}', fields: [{id: NAME, label: name}]}
    agent:
      prompt: |
        Your name is {NAME!r}, not {{name}} or {name2}. Call TOOL, then `confirm_NAME`, never confirm_name2.
      tools: [TOOL, confirm_NAME]
    tools:
      TOOL: {parameters: {NAME: {}}}
    confirmation_gate: {variables: [NAME], on_confirm: ask}
    transitions:
      on_tool_call:
        TOOL: {target: ask, guard: {all: [{variable: NAME, value: name}]}}
      on_action:
        name: {set: {NAME: name}}
";

#[test]
fn vfdl_variables_take_their_gate_tools_along_and_tools_their_prompts() {
    check(&VFDL.replace("NAME", "§").replace("TOOL", "save_it"), "name", |_| variable("name"));
    check(&VFDL.replace("NAME", "name").replace("TOOL", "§"), "save_it", |_| Symbol::Tool("save_it".into()));
}

#[test]
fn names_that_are_taken_or_would_not_work_are_refused() {
    let text = superdialog("{% set other = 1 %}{{ name }}", json!({})).replace('§', "name");
    let refused = |to| refusal(&text, |_| variable("name"), to);
    assert_eq!(refused("name2"), "The name `name2` is already taken by another variable");
    assert!(refused("full name").contains("only letters"));
    assert!(refused("not").contains("meaning of its own"));
    assert!(refused("current_date").contains("built-in"));
    assert!(refused("other").contains("means something else"));
    assert_eq!(refusal(&text, edge(0), "done"), "The name `done` is already taken by another exit");
    assert!(refusal(&text, edge(0), "go on").contains("up to 64"));
}

#[test]
fn variables_are_listed_with_whether_they_are_set_and_read() {
    let editing =
        Editing::open(&superdialog("{{ name }} {{ City }} {{ current_date }}", json!({})).replace('§', "name"));
    let listed = variables(&editing.document, editing.flow());
    let listed: Vec<_> = listed.iter().map(|found| (found.name.as_str(), found.is_set(), found.is_read())).collect();
    assert_eq!(
        listed,
        [("City", false, true), ("current_date", true, true), ("name", true, true), ("name2", true, false)]
    );
}

#[test]
fn an_exit_without_a_schema_sets_the_bare_variables_of_its_target() {
    let set = |edge: Json| {
        let text = superdialog("", edge).replace("Never go_on.", "{{ city }} {{ day.x }} {{ size|trim }} {{name}}");
        let editing = Editing::open(&text.replace('§', "shop").replace("Always", "Not {{when}}"));
        let listed = variables(&editing.document, editing.flow()).into_iter();
        listed.filter(|found| found.is_set() && found.is_read()).map(|found| found.name).collect::<Vec<_>>()
    };
    assert_eq!(set(json!({})), ["city", "when"]);
    assert_eq!(set(json!({ "input_schema": {} })), [""; 0]);
}

#[test]
fn names_are_completed_in_the_syntax_of_their_format() {
    let completed = |text: &str, path: &[&str], typed: &str| {
        let editing = Editing::open(text);
        let vocabulary = Vocabulary::at(&editing.document, &Address::new(editing.key("ask"), path)).unwrap();
        let mut text = typed.replace('^', "");
        let completion = vocabulary.complete(&text, typed.find('^').unwrap())?;
        text.replace_range(completion.range, &completion.suggestions[0].text);
        Some(text)
    };
    let flow = superdialog("", json!({})).replace('§', "name");
    for (typed, wanted) in [
        ("Hé {{^", Some("Hé {{name}}")),
        ("{{ NA^ there", Some("{{ name }} there")),
        ("{{ n^xx }}", Some("{{ name }}")),
        ("{% if na^", Some("{% if name")),
        ("Call go_^", Some("Call go_on")),
        ("Call `^", Some("Call `done`")),
        ("{{ name.n^", None),
        ("Call go_^on", None),
        ("{{ name }} na^", None),
    ] {
        assert_eq!(completed(&flow, &["instruction"], typed).as_deref(), wanted, "{typed}");
    }
    let flow = VFDL.replace("NAME", "name").replace("TOOL", "save_it");
    assert_eq!(completed(&flow, &["agent", "prompt"], "{^").as_deref(), Some("{name}"));
    assert_eq!(completed(&flow, &["agent", "prompt"], "{{^"), None);
    assert_eq!(completed(&flow, &["agent", "prompt"], "sav^").as_deref(), Some("save_it"));
}

#[test]
fn every_name_in_the_corpus_is_renamed_wholly_and_back_to_the_same_bytes() {
    for (file, text) in whole_corpus() {
        let mut editing = Editing::open(&text);
        let found = |editing: &Editing| {
            mentions(editing.document.root(), &sharing(editing.document.view(), editing.flow(), Kind::Variable))
        };
        let all = found(&editing);
        let first = editing.flow().key;
        let own = || all.iter().filter(|mention| mention.flow == first);
        let mut names: Vec<_> =
            own().map(|mention| (mention.kind, mention.name.to_string(), mention.named_edge)).collect();
        names.sort();
        names.dedup();
        if file == "bank_agent.json" {
            let is_named = |edge| own().any(|mention| mention.named_edge == edge && !mention.access.declares());
            assert!(names.iter().filter(|(kind, _, edge)| *kind == Kind::Edge && is_named(*edge)).count() >= 86);
        }
        for (kind, name, edge) in names {
            let symbol = |name: &str| match kind {
                Kind::Variable if !(editing.flow().shape.grammar().is_built_in)(name) => Some(variable(name)),
                Kind::Tool => Some(Symbol::Tool(name.into())),
                _ => edge.map(Symbol::Edge),
            };
            let Some((old, new)) = symbol(&name).zip(symbol("zz_new")) else { continue };
            let is_old =
                |mention: &&Mention| (mention.kind, &*mention.name, mention.named_edge) == (kind, &*name, edge);
            editing.perform(renaming(old, "zz_new"));
            let now = found(&editing);
            assert_eq!(now.iter().filter(is_old).count(), 0, "{file}: {name}");
            assert_eq!(
                now.iter().filter(|mention| mention.name == "zz_new").count(),
                all.iter().filter(is_old).count(),
                "{file}: {name}"
            );
            // Not by the scanner under test: no simple placeholder has the old name.
            let placeholder = format!("{{{{{name}}}}}");
            let is_left = kind == Kind::Variable
                && editing
                    .document
                    .root()
                    .descendants()
                    .filter_map(|at| at.as_str())
                    .any(|text| text.contains(&placeholder) && !text.contains(&format!("set {name}")));
            assert!(!is_left, "{file}: {name}");
            editing.perform(renaming(new, &name));
        }
        assert!(editing.export() == text, "{file}");
    }
}

#[test]
fn an_exit_cannot_be_given_any_id_that_the_checker_would_refuse() {
    let text = superdialog("Ask.", json!({})).replace('§', "shop");
    for id in ["state", "trigger", "current_node"] {
        assert!(refusal(&text, edge(0), id).contains("uses that name itself"), "{id}");
    }
}
