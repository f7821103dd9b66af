//! Each rule of SuperDialog's own, and each of its fixes, in every shape that it applies to.

use super::*;
use crate::support::corpus;
use flow_core::check::{Finding, Repair};
use flow_core::intent::Intent;
use flow_core::syntax::Syntax;
use flow_core::tree::KeyMaker;
use serde_json::json;
use std::collections::BTreeSet;

pub fn sound() -> Json {
    json!({
        "system_prompt": "Take orders for pizza.",
        "initial_node": "hello",
        "nodes": [
            { "id": "hello", "name": "Hello", "static_text": "Hello.",
              "edges": [{ "id": "begin", "condition": "Answers", "target_node_id": "ask" }] },
            { "id": "ask", "name": "Ask", "instruction": "Ask for a size.", "edges": [
                { "id": "sized", "condition": "Gives a size", "target_node_id": "route",
                  "input_schema": { "type": "object", "properties": { "size": { "type": "string" } } } },
                { "id": "quits", "condition": "Gives up", "target_node_id": "bye" }] },
            { "id": "route", "name": "Route", "edges": [
                { "id": "big", "condition": "size == 'big'", "target_node_id": "more" },
                { "id": "small", "condition": "size != 'big'", "target_node_id": "bye" }] },
            { "id": "more", "name": "More", "static_text": "That takes longer.",
              "edges": [{ "id": "agrees", "condition": "Agrees", "target_node_id": "bye" }] },
            { "id": "bye", "name": "Bye", "static_text": "Goodbye.", "is_final": true },
        ],
    })
}

/// `flow` with each value put at its path, in which a node's id stands for the node.
pub fn changed(mut flow: Json, changes: Json) -> Json {
    for (path, value) in changes.as_object().unwrap() {
        let first = path.split('/').next().unwrap();
        let path = match flow["nodes"].as_array().unwrap().iter().position(|node| node["id"] == first) {
            Some(index) => format!("/nodes/{index}{}", &path[first.len()..]),
            None => format!("/{path}"),
        };
        let (holder, name) = path.rsplit_once('/').unwrap();
        match flow.pointer_mut(holder).unwrap() {
            Json::Array(items) if name == "+" => items.push(value.clone()),
            holder => holder[name] = value.clone(),
        }
    }
    flow
}

fn with_action() -> Json {
    let action = json!({ "id": "order", "name": "Order", "method": "POST", "url": "https://example.com/" });
    let call = json!([{ "trigger": "on_enter", "action_id": "order" }]);
    changed(sound(), json!({ "env_vars": { "SHOP": "Corner" }, "actions": [action], "more/actions": call }))
}

fn by_hand(mut flow: Json) -> Json {
    let mut edges = Vec::new();
    for node in flow["nodes"].as_array_mut().unwrap() {
        let own = node.as_object_mut().unwrap().remove("edges").unwrap_or(json!([]));
        for mut edge in own.as_array().unwrap().clone() {
            edge["to_node"] = edge.as_object_mut().unwrap().remove("target_node_id").unwrap();
            edge["from_node"] = node["id"].clone();
            edges.push(edge);
        }
    }
    flow["edges"] = edges.into();
    flow
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Shapes {
    Native,
    AndHandBuilt,
    All,
}

fn texts(flow: &Json, shapes: Shapes) -> Vec<String> {
    let json = format!("{flow:#}\n");
    let yaml = flow_core::syntax::print(flow, Syntax::Yaml);
    let mut texts = vec![format!("{:#}", json!({ "flows": { "first": sound(), "second": flow } })), yaml];
    texts.extend((shapes >= Shapes::AndHandBuilt).then(|| format!("{:#}", by_hand(flow.clone()))));
    texts.extend((shapes == Shapes::All).then(|| converted(&json, "react-flow").0));
    texts.push(json);
    texts
}

/// The findings of the dialect's checks, without those of the rules that all formats share.
pub fn own_findings(document: &Document) -> Vec<Finding> {
    let mut found = flow_core::check::Diagnostics::default();
    flow_core::dialect::examiner(document.dialect()).check(document.root(), document.view(), &mut found);
    let is_own = |finding: &Finding| found.0.iter().any(|own| own.at == finding.at && own.code == finding.code);
    document.lint().unwrap().into_iter().filter(is_own).collect()
}

/// The text without the lines of the entries that `repairs` name.
fn other_lines<'t>(text: &'t str, document: &Document, repairs: &[Repair]) -> Vec<&'t str> {
    let keys = repairs.iter().flat_map(|repair| match repair {
        Repair::Set { at, .. } => at.find(document.root()).map(|at| at.key()).into_iter().collect(),
        Repair::Reword { entry, .. } | Repair::Rename { entry, .. } | Repair::Remove(entry) | Repair::Quote(entry) => {
            let only = document.get(*entry).filter(|at| at.previous().or(at.next_sibling()).is_none());
            vec![only.and_then(|at| at.parent()).map_or(*entry, |parent| parent.key())]
        }
        Repair::Delete(keys) => keys.iter().map(|key| document.get(*key).unwrap().parent().unwrap().key()).collect(),
        _ => Vec::new(),
    });
    let line = |offset: u32| text[..offset as usize].trim_end_matches('\n').matches('\n').count();
    let spans = keys.map(|key| document.get(key).unwrap().span());
    let named: BTreeSet<usize> = spans.flat_map(|span| line(span.start + 1)..=line(span.end)).collect();
    text.lines().enumerate().filter(|(index, _)| !named.contains(index)).map(|(_, line)| line).collect()
}

/// `expected` is the one finding as `severity code node fixes`. Returns the text after each fix.
#[track_caller]
fn check_text(text: &str, expected: &str) -> Vec<String> {
    let document = Document::open(text).unwrap();
    let findings = own_findings(&document);
    let show = |found: &Finding| {
        let node = found.node.as_ref().map(|node| &*node.id).filter(|id| !id.is_empty()).unwrap_or("-");
        format!("{:?} {} {node} {}", found.severity, found.code, found.advice.fixes.len())
    };
    assert_eq!(findings.iter().map(show).collect::<Vec<_>>().join(", "), expected, "{text}");
    let Some(found) = findings.first() else { return Vec::new() };
    let fixed = found.advice.fixes.iter().map(|fix| {
        let mut copy = document.clone();
        copy.perform(found.flow.as_ref().unwrap().key, &Intent::Fix(fix.clone()), &mut KeyMaker::seeded(1)).unwrap();
        let after = copy.export().unwrap();
        let left = own_findings(&Document::open(&after).unwrap());
        assert!(left.iter().all(|other| other.code != found.code), "{}: {after}", fix.label);
        let mut lines = after.lines().map(|line| line.trim_end_matches(','));
        for line in other_lines(text, &document, &fix.repairs) {
            assert!(lines.any(|kept| kept == line.trim_end_matches(',')), "{} changed `{line}`: {after}", fix.label);
        }
        after
    });
    fixed.collect()
}

/// Every case is tried, so that one run shows all that fail.
fn check(base: Json, shapes: Shapes, cases: Json) {
    let holds = |case: &&Json| {
        let texts = texts(&changed(base.clone(), case[1].clone()), shapes);
        std::panic::catch_unwind(|| texts.iter().for_each(|text| drop(check_text(text, case[0].as_str().unwrap()))))
            .is_ok()
    };
    let failed: Vec<String> =
        cases.as_array().unwrap().iter().filter(|case| !holds(case)).map(Json::to_string).collect();
    assert!(failed.is_empty(), "FAILED CASES\n{}", failed.join("\n"));
}

fn exit(id: &str, to: &str) -> Json {
    json!({ "id": id, "condition": format!("Asks to go {id}"), "target_node_id": to })
}

#[test]
fn faults_in_ids_and_exits() {
    check(
        sound(),
        Shapes::All,
        json!([
            ["", {}],
            ["Error unknown-target ask 2", { "ask/edges/0/target_node_id": "ruote" }],
            ["Error reserved-id ask 1", { "ask/edges/0/id": "state" }],
            ["Warning unusable-id ask 1", { "ask/edges/0/id": "has a size" }],
            ["Warning exit-from-ending bye 2", { "bye/edges": [exit("again", "hello")] }],
            ["Warning indistinct-exits ask 0", { "ask/edges/1/condition": "Gives a size" }],
            ["Hint hidden-self-loop ask 1", { "ask/edges/+": exit("again", "ask") }],
            ["Warning hidden-self-loop ask 1", { "ask/edges/0/target_node_id": "ask" }],
            ["Warning ignored-field ask 1", { "ask/edges/0/criteria": [{ "key": "size", "description": "" }] }],
        ]),
    );
    check(
        sound(),
        Shapes::AndHandBuilt,
        json!([
            ["Error no-start - 1", { "initial_node": "helo" }],
            ["Error no-start - 1", { "initial_node": "elsewhere" }],
            ["Warning empty-id ask 1", { "ask/edges/0/id": "" }],
            ["Warning duplicate-id ask 1", { "ask/edges/1/id": "sized" }],
            ["Warning duplicate-id more 1", { "more/edges/+": sound()["nodes"][3]["edges"][0] }],
            ["Warning duplicate-id bye 1", { "nodes/+": { "id": "bye", "name": "Twin", "is_final": true } }],
            ["Hint exit-without-target ask 1", { "ask/edges/1/target_node_id": "" }],
        ]),
    );
    check(
        sound(),
        Shapes::Native,
        json!([
            ["Warning react-flow-marker - 1", { "initialNodeId": "hello" }],
            ["Hint shadowed-global-exit ask 0", { "global_edges": [exit("quits", "bye")] }],
            ["Warning unheard-detour help 1", {
                "global_edges": [exit("help", "help")], "nodes/+": { "id": "help", "name": "Help", "static_text": "We open at six." } }],
            ["Warning ignored-field - 0", { "edges": [exit("stray", "bye")] }],
        ]),
    );
}

#[test]
fn values_of_the_wrong_type_are_mended() {
    check(
        sound(),
        Shapes::Native,
        json!([
            ["Error wrong-type ask 1", { "ask/name": 7 }],
            ["Error wrong-type ask 1", { "ask/actions": null }],
            ["Error wrong-type ask 2", { "ask/interruptible": "never" }],
            ["Error wrong-type ask 1", { "ask/max_turns": 1.5 }],
            ["Error missing-field last 1", { "nodes/+": { "id": "last", "is_final": true } }],
        ]),
    );
    for written in ["on", "010", "1.10", "12:30", "2024-01-01"] {
        let text = texts(&sound(), Shapes::Native)[1].replace("name: Ask", &format!("name: {written}"));
        let fixed = check_text(&text, "Error wrong-type ask 1");
        assert_eq!(Document::open(&fixed[0]).unwrap().root().to_json()["nodes"][1]["name"], written);
    }
}

#[test]
fn nodes_that_are_not_what_they_seem() {
    check(
        sound(),
        Shapes::AndHandBuilt,
        json!([
            ["Warning ending-that-goes-on bye 1", { "bye/is_final": false, "bye/node_type": "final" }],
            ["Warning unknown-value route 1", { "route/node_type": "Router" }],
            ["Warning ignored-field ask 1", { "ask/type": "router" }],
            ["", { "ask/type": "instruction" }],
            ["Warning unused-wording route 2", { "route/node_type": "router", "route/static_text": "One moment." }],
            ["Hint unused-wording bye 1", { "bye/instruction": "Be kind." }],
            ["Hint unused-wording ask 1", { "ask/static_text": "Which size?" }],
            ["Hint implied-router route 2", { "route/instruction": "Do not output any text." }],
            ["Warning implied-router ask 2", { "ask/instruction": "EN line: 'Which size?'\nAfter that, do not output any text." }],
            ["Warning implied-auto-proceed ask 1", { "ask/instruction": "Ask for a size. Never proceed directly to payment." }],
            ["Warning ignored-auto-proceed more 2", { "more/auto_proceed": true }],
            ["Warning ignored-auto-proceed hello 1", { "hello/auto_proceed": true }],
            ["Hint ignored-field ask 1", { "ask/allow_skip": false }],
            ["Hint ignored-field - 1", { "agent_tone": "cheerful" }],
            ["Warning misread-language-tag more 1", { "more/static_text": "[EN] Wait. [HI] रुकिए।" }],
            ["Warning misread-language-tag - 0", { "system_prompt": "Speak the [EN] lines." }],
            ["Warning misread-language-tag ask 0", { "ask/instruction": "[EN] Size?\n[HI] आकार?\nROUTING: on a size, go on." }],
            ["Warning missing-translation ask 0", { "agent_language": "hi", "ask/instruction": "[EN] Size?" }],
        ]),
    );
}

#[test]
fn fallbacks_and_loops() {
    check(
        sound(),
        Shapes::AndHandBuilt,
        json!([
            ["", { "ask/max_turns": 2, "ask/edges/1/is_fallback": true }],
            ["Warning turn-limit-without-fallback ask 2", { "ask/max_turns": 2 }],
            ["Warning idle-fallback ask 2", { "ask/edges/1/is_fallback": true }],
            ["Warning idle-fallback ask 1", {
                "ask/max_turns": 2, "ask/edges/1/is_fallback": true, "ask/edges/+": exit("other", "more"), "ask/edges/2/is_fallback": true }],
            ["Warning stalled-router ask 0", { "ask/max_turns": 2, "ask/edges/0/is_fallback": true }],
        ]),
    );
    check(
        sound(),
        Shapes::All,
        json!([
            ["Warning stalled-router route 0", { "initial_node": "route" }],
            ["Warning stalled-router route 0", { "route/edges/0/target_node_id": "route" }],
            ["", { "more/edges/+": exit("back", "ask") }],
            ["Hint skipped-on-return more 0", { "more/edges/+": exit("back", "ask"), "ask/edges/0/input_schema/required": ["size"] }],
            ["Warning skipped-on-return more 0", { "more/edges/+": exit("back", "ask"), "ask/edges": [exit("on", "more")] }],
        ]),
    );
    for (routers, expected) in [(12, ""), (13, "Warning stalled-router r0 0")] {
        let mut flow = changed(sound(), json!({ "more/edges/0/target_node_id": "r0" }));
        for index in 0..routers {
            let next = if index + 1 == routers { "bye".into() } else { format!("r{}", index + 1) };
            flow = changed(
                flow,
                json!({ "nodes/+": { "id": format!("r{index}"), "name": "R", "edges": [exit("on", &next)] } }),
            );
        }
        check_text(&flow.to_string(), expected);
    }
}

#[test]
fn guards_and_conditions() {
    check(
        sound(),
        Shapes::All,
        json!([
            ["", { "route/edges/0/guard": "size|length > 3" }],
            ["", { "route/edges/0/condition": "size is not empty — take it, quickly" }],
            ["Warning idle-guard ask 1", { "ask/edges/0/guard": "size" }],
            ["Warning idle-guard route 1", { "route/edges/0/guard": "size", "route/edges/1/condition": "Otherwise" }],
            ["Warning condition-left-to-model route 1", { "route/edges/0/condition": "size > 50" }],
            ["Warning condition-left-to-model route 1", { "route/edges/0/condition": "{{size}} == 'big'" }],
            ["Warning condition-left-to-model route 0", { "route/edges/0/condition": "size == big" }],
            ["Hint condition-left-to-model route 0", { "route/edges/0/condition": "It is a big one" }],
            ["Warning misread-condition route 0", { "route/edges/0/condition": "size is empty, and size != 'x'" }],
            ["Warning misread-condition route 0", { "route/edges/0/condition": "size == 'a' or size is true and size is empty" }],
            ["Warning misread-condition route 1", { "route/edges/0/condition": "Basket is empty" }],
            ["Warning misread-condition route 1", { "route/edges/0/condition": "Size is empty" }],
            ["Warning bad-template route 1", { "route/edges/0/guard": "{{ size == 'big' }}" }],
            ["Warning bad-template route 1", { "route/edges/0/guard": "size = 'a' && size" }],
        ]),
    );
}

#[test]
fn criteria_and_schemas() {
    let criterion = |key| json!([{ "key": key, "description": "What they want" }]);
    check(
        sound(),
        Shapes::AndHandBuilt,
        json!([
            ["", { "ask/completion_criteria": criterion("size"), "ask/edges/0/input_schema/required": ["size"] }],
            ["Warning criterion-not-collected ask 1", { "ask/completion_criteria": criterion("topping") }],
            ["Warning criterion-not-collected ask 2", { "ask/completion_criteria": criterion("szie") }],
            ["Hint unenforced-criteria ask 1", { "ask/completion_criteria": criterion("size") }],
            ["Warning unenforced-criteria more 1", { "more/completion_criteria": criterion("size") }],
        ]),
    );
    check(
        sound(),
        Shapes::All,
        json!([
            ["Warning bad-schema ask 2", { "ask/edges/0/input_schema/required": ["Size"] }],
            ["Warning bad-schema ask 1", { "ask/edges/0/input_schema/required": "size" }],
            ["Warning bad-schema ask 1", { "ask/edges/0/input_schema/properties": null }],
            ["Warning bad-schema ask 1", { "ask/edges/0/input_schema": { "size": { "type": "string" } } }],
            ["Warning unquoted-choice ask 1", { "ask/edges/0/input_schema/properties/size/enum": [9, 12] }],
            ["", { "ask/edges/0/input_schema/properties/size": { "enum": [true, false] } }],
        ]),
    );
    for kind in ["type: string, ", ""] {
        let schema = format!("input_schema: {{properties: {{hot: {{{kind}enum: [yes, no]}}}}}}, target_node_id");
        let text = "system_prompt: ''\ninitial_node: a\nnodes:\n- {id: b, name: B, is_final: true}\n\
                    - {id: a, name: A, static_text: Hi, edges: [{id: e, condition: c, target_node_id: b}]}\n";
        let fixed = check_text(&text.replace("target_node_id", &schema), "Warning unquoted-choice a 1");
        let data = Document::open(&fixed[0]).unwrap().root().to_json();
        assert_eq!(data["nodes"][1]["edges"][0]["input_schema"]["properties"]["hot"]["enum"], json!(["yes", "no"]));
    }
}

#[test]
fn actions_and_tools() {
    let tool = json!([{ "id": "weigh", "name": "Weigh", "description": "" }]);
    let copy = |path| json!([{ "env_key": "code", "result_path": path }]);
    check(
        with_action(),
        Shapes::AndHandBuilt,
        json!([
            ["", {}],
            ["Warning unknown-action more 2", { "more/actions/0/action_id": "odrer" }],
            ["Warning unused-action - 1", { "more/actions": [] }],
            ["Warning duplicate-id - 1", { "actions/+": with_action()["actions"][0] }],
            ["Warning action-never-runs bye 1", { "bye/actions": [{ "trigger_type": "on_exit", "action_id": "order" }] }],
            ["Warning ignored-field ask 1", { "ask/on_enter_actions": ["order"] }],
            ["", { "more/on_enter_actions": [{ "action_id": "order" }] }],
            ["Hint unused-tool - 1", { "tools": tool }],
            ["", { "tools": tool, "ask/instruction": "Call weigh." }],
            ["Warning unused-tool bye 1", { "bye/tools": tool }],
            ["Warning missing-field ask 0", { "ask/tools": tool, "ask/tools/0/type": "http" }],
            ["Warning hidden-value - 1", { "actions/0/body": "", "actions/0/body_template": "{}" }],
            ["Warning hidden-value - 2", { "actions/0/body": { "a": 1 }, "actions/0/body_template": "{}" }],
            ["Warning hidden-value - 1", { "environment_variables": {} }],
            ["Warning hidden-value - 1", { "global_actions": with_action()["actions"], "actions": [] }],
            ["Warning hidden-value - 1", { "actions/0/headers": [{ "key": "A", "value": "1" }, { "key": "A", "value": "2" }] }],
            ["Warning skipped-pair - 1", { "actions/0/headers": [{ "name": "A", "value": "1" }] }],
            ["Warning skipped-pair - 1", { "actions/0/headers": "{\"A\": \"1\"}" }],
        ]),
    );
    check(
        with_action(),
        Shapes::AndHandBuilt,
        json!([
            ["", { "actions/0/condition": "{{ size }}", "actions/0/body": "{\"n\": {{ size }}, \"s\": \"{{ size }}\"}" }],
            ["", { "actions/0/condition": "{{ 'go' if size == 'big' }}" }],
            ["Warning always-true-condition - 1", { "actions/0/condition": "{{ size == 'big' }}" }],
            ["Warning always-true-condition - 1", { "actions/0/condition": "size == 'big'" }],
            ["Warning run-once-not-stored - 1", { "actions/0/run_once": true }],
            ["Warning body-not-json - 0", { "actions/0/body": "[\"{{size}}\"]" }],
            ["Warning body-not-json - 0", { "actions/0/body": "{'size': '{{size}}'}" }],
            ["Warning text-sent-as-number - 1", { "actions/0/body": { "to": { "phone": "{{size}}" }, "branch": "007" } }],
            ["", { "actions/0/env_updates": copy("data.code") }],
            ["Warning bad-result-path - 1", { "actions/0/env_updates": copy("code") }],
            ["Warning bad-result-path - 0", { "actions/0/env_updates": copy("data.codes.0") }],
            ["Warning bad-result-path bye 1", { "actions/0/store_response_as": "made", "bye/static_text": "{{ made.code }}" }],
            ["Hint cached-request more 0", { "actions/0/method": "GET", "more/edges/+": exit("again", "route") }],
        ]),
    );
}

#[test]
fn templates_and_their_variables() {
    check(
        sound(),
        Shapes::All,
        json!([
            ["Error bad-template bye 1", { "bye/static_text": "A {{size} one." }],
            ["Error bad-template bye 1", { "bye/static_text": "{{ size|uper }}" }],
            ["Error bad-template bye 0", { "bye/static_text": "{{ first name }}" }],
            ["Warning bad-template ask 1", { "ask/instruction": "{% if size %}Confirm {{ size }}." }],
            ["Warning unfilled-template bye 1", { "bye/static_text": "{% if size %}Good.{% endif %}" }],
            ["Warning unfilled-template bye 1", { "bye/static_text": "A {size} one, {smile}." }],
            ["Hint unfilled-template - 0", { "system_prompt": "They want {{size}}." }],
            ["Warning blank-variable bye 1", { "bye/static_text": "A {{ userdata.size }} one." }],
            ["Warning blank-variable bye 0", { "bye/static_text": "It is {{ current_date }}." }],
        ]),
    );
    check(
        with_action(),
        Shapes::Native,
        json!([
            ["Error bad-template - 1", { "actions/0/body": { "size": "{{ size|default(\"big\") }}" } }],
            ["Hint unfilled-template more 1", { "more/static_text": "A {{size}} one takes longer." }],
            ["Warning unfilled-template - 1", { "system_prompt": "You work at {{SHOP}}." }],
            ["Warning unfilled-template - 0", { "global_edges": [{ "id": "g", "condition": "Not {{size}}", "target_node_id": "bye" }] }],
            ["Warning blank-variable ask 1", { "ask/edges/0/condition": "Names {{SHOP}}" }],
            ["Warning overwritten-by-model ask 1", { "ask/instruction": "Ask what they want from {{SHOP}}, {{caller}}." }],
        ]),
    );
}

#[test]
fn what_the_react_flow_importer_drops() {
    let export = |flow: Json| converted(&flow.to_string(), "react-flow").0;
    check_text(
        &export(changed(sound(), json!({ "ask/max_turns": 2, "ask/interruptible": true }))),
        "Warning dropped-on-import ask 0",
    );
    let both = |mode| {
        format!(
            "{:#}",
            parsed(&REACT_FLOW.replace(r#""responseMode": "llm""#, &format!(r#""staticResponse": "Size?"{mode}"#)))
        )
    };
    check_text(&both(""), "Warning unused-wording ask 2");
    check_text(&both(r#", "responseMode": "llm""#), "Hint unused-wording ask 2");
    check_text(&REACT_FLOW.replace(r#""source": "ask""#, r#""source": "Ask""#), "Warning unknown-source - 2");
    check_text(
        &REACT_FLOW.replace(r#""isFinal": true"#, r#""isFinal": false, "is_final": true"#),
        "Warning hidden-value bye 2",
    );
}

#[test]
fn intricate_templates_go_unjudged_rather_than_overflow_the_stack() {
    let branches = format!("{{% if a %}}{}{{{{ a }}}}{{% endif %}}", "{% elif a %}".repeat(20_000));
    let tags = ["(", "not ", "-", "a + ", "a|e|"].map(|piece| format!("{{{{ {}a }}}}", piece.repeat(20_000)));
    let nested = format!("{{{{ {}a{} }}}}", "(".repeat(24), ")".repeat(24));
    for line in tags.into_iter().chain([branches, nested, "{% if a %}{{ a }}".repeat(20_000)]) {
        check_text(&changed(sound(), json!({ "bye/static_text": line })).to_string(), "");
    }
}

#[test]
fn the_faults_of_a_real_flow_are_found() {
    for (name, text) in corpus("superdialog") {
        let findings = own_findings(&Document::open(&text).unwrap());
        assert!(findings.iter().all(|found| found.severity != flow_core::check::Severity::Error), "{name}");
        let count = |code| findings.iter().filter(|found| found.code == code).count();
        if name == "golf_booking.json" {
            assert_eq!(["hidden-value", "unused-action", "ignored-auto-proceed"].map(count), [2, 2, 1]);
        }
    }
}

#[test]
fn exits_and_tools_are_the_functions_of_their_node() {
    let tool = json!([{ "id": "weigh", "name": "Weigh", "description": "Weighs it" }]);
    let changes =
        json!({ "global_edges": [exit("help", "bye")], "tools": tool, "ask/instruction": "Greet {{caller}}." });
    let document = Document::open(&changed(sound(), changes).to_string()).unwrap();
    let flow = &document.view().flows()[0];
    let tools = |id: &str| document.tools(flow, flow.node_named(id)).unwrap().schemas;
    let names = |id| tools(id).into_iter().map(|tool| tool.name).collect::<Vec<_>>().join(" ");
    assert_eq!(["hello", "route", "bye"].map(names), ["begin help weigh", "big small weigh", ""]);
    assert_eq!(names("the whole flow"), "begin sized quits big small agrees help weigh");
    assert_eq!(tools("hello")[0].parameters["required"], json!(["caller"]));
}

#[test]
fn two_fixes_never_offer_the_same_id() {
    let ids = json!({ "ask/edges/0/id": "a b", "ask/edges/1/id": "a.b", "hello/edges/0/id": "a b 2" });
    let findings = Document::open(&changed(sound(), ids).to_string()).unwrap().lint().unwrap();
    let fixes = findings.iter().filter(|found| found.code == "unusable-id").flat_map(|found| &found.advice.fixes);
    assert_eq!(fixes.map(|fix| &fix.label).collect::<BTreeSet<_>>().len(), 3);
}
