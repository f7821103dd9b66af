//! Flows compiled to playbooks, and playbooks read from files.

use super::{EVERY_FORM, converted, package, parsed, set};
use flow_core::Document;
use flow_core::convert::Fate;
use flow_core::superdialog::{Flow, Playbook, compile_flow, coverage_report};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

fn compiled(flow: &Json) -> Result<Json, String> {
    compile_flow(&Flow::from_config(flow).unwrap()).map(|playbook| json!(playbook)).map_err(|fault| fault.to_string())
}

fn as_json(text: &str) -> Json {
    parsed(
        &Document::open(text).unwrap().convert("a", "playbook", Some(flow_core::syntax::Syntax::Json)).unwrap().files
            [0]
        .text,
    )
}

#[test]
fn every_form_compiles_and_is_read_back() {
    for text in EVERY_FORM {
        let playbook = Playbook::load(&converted(text, "playbook").0).unwrap();
        assert_eq!(playbook.initial.as_deref(), Some("main.ask"));
        assert_eq!(json!(playbook), as_json(text));
        let flow = Flow::load(text).unwrap();
        let items = coverage_report(&flow, &playbook).unwrap().coverage.items;
        assert_eq!(items.iter().filter(|item| item.became.is_some()).count(), 3);
        assert!(items.iter().all(|item| item.fate != Fate::Unmapped));
    }
    let files = Document::open(&set()).unwrap().convert("a.json", "playbook", None).unwrap().files;
    assert_eq!(files[1].name, "drawn.playbook.yaml");
}

#[test]
fn a_faulty_playbook_is_refused_with_lines() {
    let text = "\u{feff}journeys:\r\n  main:\r\n    checkpoints:\r\n    - id: a\r\n      goal: yes\r\n";
    assert_eq!(Playbook::load(text).unwrap().journeys["main"].checkpoints[0].goal, "yes");
    for (more, line, code) in
        [("initial: main.b", 6, "unknown-target"), ("    - id: a", 6, "duplicate-id"), ("persona: 3", 6, "wrong-type")]
    {
        let faults = Playbook::load(&format!("{text}{more}\r\n")).unwrap_err().0;
        assert_eq!((faults[0].position.line, faults[0].code.as_str()), (line, code));
    }
}

#[test]
fn a_flow_loads_as_its_playbook_or_is_refused_with_its_own_lines() {
    let text =
        "system_prompt: Hi.\ninitial_node: bye\nnodes:\n  - {id: bye, name: Bye, static_text: Bye., is_final: true}\n";
    assert_eq!(json!(Playbook::load(text).unwrap()), json!(Playbook::load(&converted(text, "playbook").0).unwrap()));
    let faults = Playbook::load(&text.replace("name: Bye", "name: 3")).unwrap_err().0;
    assert_eq!((faults[0].position.line, faults[0].code.as_str()), (4, "wrong-type"));
}

#[test]
fn ten_thousand_routers_compile_or_are_refused() {
    let action = json!({"id": "a", "name": "A", "method": "GET", "url": "https://example.com"});
    for (strides, has_tools) in [
        (vec![1], false),
        (vec![1, 1, 2], false),
        (vec![1, 2, 3, 4, 9_999], false),
        (vec![1], true),
        (vec![1, 2], true),
    ] {
        let node = |at: usize| {
            let edge = |by: &usize| json!({"id": format!("e{by}"), "condition": "c", "target_node_id": format!("n{}", (at + by) % 10_000)});
            let calls = if has_tools { json!([{"trigger": "on_enter", "action_id": "a"}]) } else { json!([]) };
            json!({"id": format!("n{at}"), "name": "N", "node_type": "router", "actions": calls, "edges": strides.iter().map(edge).collect::<Json>()})
        };
        let nodes: Json = (0..10_000).map(node).collect();
        let result = compiled(&json!({"system_prompt": "", "initial_node": "n0", "nodes": nodes, "actions": [action]}));
        assert!(result.as_ref().err().is_none_or(|why| why.starts_with("line ")), "{result:?}");
        assert!(result.is_ok() || strides.len() > 1);
    }
}

#[test]
fn the_corpus_compiles_as_upstream_does_but_for_the_repairs() {
    for (name, text) in crate::support::corpus("superdialog") {
        let folder = std::env::var("TURNWISE_CORPUS").unwrap();
        let theirs =
            std::fs::read_to_string(format!("{folder}/superdialog/{}", name.replace(".json", ".playbook.json")));
        let mut expected = parsed(&theirs.unwrap());
        let mut speech = expected["journeys"].to_string().replace("slots._price", "_price");
        let mut said = |name: &str, others: &str| {
            speech = speech.replace(&format!("{{{{env.{name}"), &format!("{{{{slots.{name}|default({others})"));
        };
        for (name, value) in expected["env"].as_object().into_iter().flatten() {
            said(name, &value.to_string().replace('"', "\\\""));
        }
        said(
            "player_id",
            "results.player_create_result.data.player_id)|default(results.player_search_result.data.player_id",
        );
        said("booking_id", "results.booking_confirm_result.data.booking_id");
        expected["journeys"] = parsed(&speech);
        if let Some(tools) = expected.get_mut("tools") {
            *tools = parsed(&tools.to_string().replace("slots.city_norm", "city_norm").replace(":\"data.", ":\""));
        }
        let ours = as_json(&text);
        assert!(ours == expected, "{name}\n{ours}\n{expected}");
        assert_eq!(json!(Playbook::load(&converted(&text, "playbook").0).unwrap()), ours);
    }
}

#[test]
fn the_package_compiles_random_flows_alike_and_loads_ours() {
    let Some(python) = package::python() else { return };
    let script = include_str!("compile.py");
    let cases = package::ask(&python, script, &json!({"make": 500}));
    let (mut seen, mut written, mut unlike) = (BTreeMap::<String, usize>::new(), Vec::new(), Vec::new());
    for case in &cases {
        let flow = Flow::from_config(&case["flow"]).unwrap();
        let playbook = compile_flow(&flow).unwrap();
        written.push(json!({"yaml": playbook.to_yaml_string(), "data": playbook, "case": case}));
        if case["playbook"].is_null() {
            continue;
        }
        let report = coverage_report(&flow, &playbook).unwrap();
        let notes: Vec<Json> =
            report.notes.iter().map(|note| json!([format!("{:?}", note.kind), note.subjects])).collect();
        let mut dropped = serde_json::Map::new();
        for (bucket, mut items) in report.dropped {
            items.sort();
            dropped.insert(bucket.name().into(), json!(items));
        }
        let kinds = report.notes.iter().map(|note| format!("{:?}", note.kind));
        kinds.chain(dropped.keys().cloned()).for_each(|name| *seen.entry(name).or_default() += 1);
        let ours = json!({"flow": case["flow"], "playbook": playbook, "notes": notes, "dropped": dropped, "orphans": report.orphans,
            "unmapped_nodes": report.unmapped_nodes, "unmapped_edges": report.unmapped_edges, "unmapped_actions": report.unmapped_actions});
        if ours != *case {
            unlike.push(json!([ours, case]));
        }
    }
    let faults = package::ask(&python, script, &json!({"load": written}));
    println!("{} flows reach {seen:?}", cases.len());
    assert!(unlike.is_empty() && faults.is_empty(), "\n{}\n{}", json!(unlike), json!(faults));
    assert_eq!(seen.len(), 14 + 6, "every note and bucket is reached");
}
