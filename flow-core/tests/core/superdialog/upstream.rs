//! Our files before the real `superdialog` package, run by the Python that `TURNWISE_TEST_PYTHON` names.

use super::quirks::{changed, own_findings, sound};
use super::*;
use crate::support::{Editing, corpus};
use flow_core::intent::Intent;
use flow_core::syntax::Syntax;
use serde_json::json;

/// Texts for the package, each run with what must hold of their verdicts. Starting it takes seconds, so it starts once.
#[derive(Default)]
pub struct Batch(Vec<(Vec<String>, Box<Expectation>)>);

type Expectation = dyn Fn(&[Json]);

impl Batch {
    pub fn expect(&mut self, texts: Vec<String>, holds: impl Fn(&[Json]) + 'static) {
        self.0.push((texts, Box::new(holds)));
    }

    pub fn run(self, python: &std::ffi::OsStr) {
        let texts: Vec<&String> = self.0.iter().flat_map(|(texts, _)| texts).collect();
        let verdicts = package::ask(python, include_str!("load.py"), &json!(texts));
        assert_eq!(verdicts.len(), texts.len());
        eprintln!("the package judged {} files", texts.len());
        let mut rest = &verdicts[..];
        for (texts, holds) in &self.0 {
            holds(rest.split_off(..texts.len()).unwrap());
        }
    }
}

pub fn model(verdict: &Json) -> &Json {
    verdict.get("model").unwrap_or_else(|| panic!("refused: {verdict}"))
}

/// The part of a model that the React Flow importer reads.
fn graph(model: &Json) -> Json {
    let read = ["id", "name", "instruction", "static_text", "is_final", "edges"];
    let nodes = model["nodes"].as_array().unwrap().iter().map(|node| json!(read.map(|name| &node[name])));
    json!([model["system_prompt"], model["initial_node"], nodes.collect::<Json>()])
}

fn after_edits(batch: &mut Batch, text: &str) {
    let mut open = Editing::open(text);
    let (first, second) = (open.flow().start_node().unwrap().id.clone(), open.flow().nodes()[1].key);
    open.perform(Intent::Delete(vec![second]));
    open.give_id(&first, "yes");
    open.write("yes", &["instruction"], json!("Say: \"नमस्ते\"\n  then wait # quietly\n"));
    for kind in ["instruction", "static", "router", "final"] {
        let key = open.add_kind(kind);
        open.lead(open.key("yes"), usize::MAX, &open.flow().node(key).unwrap().id.clone());
    }
    if open.flow().nodes().iter().all(|node| node.role.has_input()) {
        open.add_kind("anywhere");
    }
    let flow = open.flow();
    let steps = flow.nodes().iter().filter(|node| node.role.has_input());
    let ours: Json = steps
        .map(|node| json!([node.id, flow.edges_from(node).map(|edge| &edge.target.id).collect::<Vec<_>>()]))
        .collect();
    batch.expect(vec![open.export()], move |verdicts| {
        let nodes = model(&verdicts[0])["nodes"].as_array().unwrap();
        let targets = |node: &Json| {
            node["edges"].as_array().unwrap().iter().map(|e| e["target_node_id"].clone()).collect::<Json>()
        };
        assert_eq!(nodes.iter().map(|node| json!([node["id"], targets(node)])).collect::<Json>(), ours);
        let start = nodes.iter().find(|node| node["id"] == model(&verdicts[0])["initial_node"]).unwrap();
        assert_eq!(start["instruction"], "Say: \"नमस्ते\"\n  then wait # quietly\n");
        assert_eq!(verdicts[0]["dangling"], 0);
    });
}

fn after_conversion(batch: &mut Batch, text: &str) {
    let yaml =
        Document::open(text).unwrap().convert("a", "superdialog", Some(Syntax::Yaml)).unwrap().files.remove(0).text;
    let (native, export) = (converted(text, "superdialog").0, converted(text, "react-flow").0);
    let back = converted(&export, "superdialog").0;
    let is_loadable = text != HAND_BUILT;
    batch.expect(vec![text.into(), native, yaml, export, back], move |verdicts| {
        let [original, native, yaml, export, back] = verdicts else { unreachable!() };
        assert_eq!(original.get("model"), is_loadable.then(|| model(native)));
        assert_eq!(model(yaml), model(native));
        assert_eq!(graph(model(export)), graph(model(native)));
        assert_eq!(model(back), model(native));
    });
}

/// Copies of `text` in which one entry is gone or has another value.
fn mutants(text: &str) -> Vec<String> {
    let values =
        json!([null, "", "off", "12", "1.0", " 1_0 ", "x", 0, 1, 2.0, 1.5, true, [], ["x"], [{}], {}, { "a": 1 }]);
    let document = Document::open(text).unwrap();
    let pointer = |entry: flow_core::tree::At<'_>| {
        let steps = entry.ancestors().filter_map(|at| match at.parent()? {
            list if list.is_list() => Some(format!("/{}", list.items().position(|item| item.key() == at.key())?)),
            _ => Some(format!("/{}", at.name())),
        });
        steps.collect::<Vec<_>>().into_iter().rev().collect::<String>()
    };
    let data = document.root().to_json();
    let mut mutants = Vec::new();
    for entry in document.root().descendants().skip(1) {
        let mut without = data.clone();
        if let Some(map) = without.pointer_mut(&pointer(entry.parent().unwrap())).unwrap().as_object_mut() {
            map.remove(entry.name());
            mutants.push(without.to_string());
        }
        for value in values.as_array().unwrap() {
            let mut changed = data.clone();
            *changed.pointer_mut(&pointer(entry)).unwrap() = value.clone();
            mutants.push(changed.to_string());
        }
    }
    mutants
}

fn load_faults_agree(batch: &mut Batch, text: &str) {
    let texts = mutants(text);
    let refused = |text: &String| {
        let findings = Document::open(text).ok()?.lint().unwrap();
        let mut errors = findings.iter().filter(|found| found.severity == flow_core::check::Severity::Error);
        Some(errors.any(|found| ["missing-field", "wrong-type", "unknown-value"].contains(&&*found.code)))
    };
    let ours: Vec<(String, Option<bool>)> = texts.iter().map(|text| (text.clone(), refused(text))).collect();
    batch.expect(texts, move |verdicts| {
        let differs =
            |((_, ours), theirs): &(&(String, Option<bool>), &Json)| *ours != Some(theirs.get("refusal").is_some());
        let show = |((text, ours), theirs): (&(String, Option<bool>), &Json)| {
            format!("{ours:?} {:.200} {text}", theirs["refusal"].to_string())
        };
        let differences: Vec<String> = ours.iter().zip(verdicts).filter(differs).map(show).collect();
        assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    });
}

/// Seeds the faults of `superdialog flow lint` at random places, and compares what each of us finds, node by node.
fn lint_agrees(batch: &mut Batch, text: &str) {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..12 {
        let mut flow = parsed(text);
        flow["global_edges"] =
            json!([{ "id": "g", "condition": "c", "target_node_id": (["", "lost"][random.usize(..2)]) }]);
        for _ in 0..6 {
            let nodes = flow["nodes"].as_array_mut().unwrap();
            let node = random.choice(nodes.iter_mut()).unwrap();
            let key = ["size", "date", ""][random.usize(..3)];
            node["completion_criteria"] = json!([{ "key": key, "description": "", "required": random.u8(..4) > 0 }]);
            let Some(edges) = node.get_mut("edges").and_then(Json::as_array_mut) else { continue };
            match (random.choice(edges.iter_mut()), random.bool()) {
                (Some(edge), true) => edge["target_node_id"] = "lost".into(),
                (Some(edge), false) => edge["input_schema"] = json!({ "properties": { "size": {} } }),
                (None, _) => {}
            }
        }
        let findings = Document::open(&flow.to_string()).unwrap().lint().unwrap();
        let show = |found: &flow_core::check::Finding| match (&*found.code, &*found.node.as_ref()?.id) {
            ("unknown-target", "") => Some("global edge".into()),
            ("unknown-target", id) => Some(format!("node '{id}': edge")),
            ("criterion-not-collected", id) => Some(format!("node '{id}': criteria key")),
            _ => None,
        };
        let mut ours: Vec<String> = findings.iter().filter_map(show).collect();
        ours.sort();
        batch.expect(vec![flow.to_string()], move |verdicts| {
            let mut theirs: Vec<&str> =
                verdicts[0]["issues"].as_array().unwrap().iter().filter_map(Json::as_str).collect();
            theirs.sort_unstable();
            let agree =
                ours.len() == theirs.len() && theirs.iter().zip(&ours).all(|(line, start)| line.starts_with(start));
            assert!(agree, "{ours:?} {theirs:?}");
        });
    }
}

fn tools_agree(batch: &mut Batch, text: &str) {
    let document = Document::open(text).unwrap();
    batch.expect(vec![format!("tools {text}")], move |verdicts| {
        let flow = &document.view().flows()[0];
        for (id, theirs) in verdicts[0].as_object().unwrap() {
            let mut ours = document.tools(flow, flow.node_named(id)).unwrap().schemas;
            // The package fills in variables, which have no values yet.
            for (index, tool) in ours.iter_mut().enumerate().filter(|(_, tool)| tool.description.contains("{{")) {
                tool.description = theirs[index]["description"].as_str().unwrap().into();
            }
            assert_eq!(json!(ours), *theirs, "{id}");
        }
    });
}

/// Asks the package `question` about each subject. We must answer no by reporting `code` with the subject at `path`.
fn answers_agree(batch: &mut Batch, question: &str, subjects: &'static str, path: &str, code: &str) {
    let passes = |subject: &str| {
        let document = Document::open(&changed(sound(), json!({ path: subject })).to_string()).unwrap();
        own_findings(&document).iter().all(|found| found.code != code)
    };
    let ours: Vec<bool> = subjects.lines().map(passes).collect();
    batch.expect(subjects.lines().map(|subject| format!("{question} {subject}")).collect(), move |verdicts| {
        let differing =
            subjects.lines().zip(ours.iter().zip(verdicts)).filter(|(_, (ours, theirs))| **theirs != **ours);
        assert_eq!(differing.map(|(subject, (ours, _))| (subject, *ours)).collect::<Vec<_>>(), []);
    });
}

/// Every field of the native model.
const FULL: &str = r#"{
  "system_prompt": "p", "initial_node": "a", "agent_gender": "", "agent_language": "", "agent_tone": "", "objective": "",
  "environment_variables": {"k": "v"}, "global_edges": [{"id": "g", "condition": "c"}],
  "tools": [{"id": "t", "name": "t", "description": "", "input_schema": {}, "handler_id": "h", "type": "mcp",
             "url": "u", "method": "m", "server": "s"}],
  "actions": [{"id": "x", "name": "x", "description": "", "method": "GET", "url": "u", "body_template": "b",
               "headers": [{"key": "k", "value": "v"}], "timeout": 1, "store_response_as": "r", "identifier": "i",
               "env_updates": [{"env_key": "k", "result_path": "p"}], "run_once": true, "string_fields": ["f"], "condition": "c"}],
  "nodes": [{"id": "a", "name": "a", "instruction": "i", "static_text": "s", "is_final": false, "node_type": "static",
             "auto_proceed": true, "allow_skip": true, "max_turns": 1, "interruptible": true, "tools": [], "langGraph": {},
             "actions": [{"trigger": "on_enter", "action_id": "x"}],
             "completion_criteria": [{"key": "k", "description": "d", "required": true}],
             "edges": [{"id": "e", "condition": "c", "target_node_id": "a", "input_schema": {}, "actions": [],
                        "criteria": [], "is_fallback": false, "guard": "g"}]}]
}"#;

#[test]
fn the_package_agrees_with_us() {
    let Some(python) = package::python() else { return };
    let mut batch = Batch::default();
    let real = corpus("superdialog");
    for text in real.iter().map(|(_, text)| &**text).chain([template(), YAML]) {
        after_edits(&mut batch, text);
        after_conversion(&mut batch, text);
    }
    for text in [REACT_FLOW, BARE_REACT_FLOW, HAND_BUILT] {
        after_conversion(&mut batch, text);
    }
    for text in [FULL, YAML, REACT_FLOW, BARE_REACT_FLOW] {
        load_faults_agree(&mut batch, text);
    }
    for text in real.iter().map(|(_, text)| &**text).chain([template(), &sound().to_string()]) {
        lint_agrees(&mut batch, text);
        tools_agree(&mut batch, text);
    }
    tools_agree(&mut batch, REACT_FLOW);
    answers_agree(&mut batch, "compiles", include_str!("templates.txt"), "bye/static_text", "bad-template");
    answers_agree(
        &mut batch,
        "is_decided",
        include_str!("conditions.txt"),
        "route/edges/0/condition",
        "condition-left-to-model",
    );
    batch.run(&python);
}
