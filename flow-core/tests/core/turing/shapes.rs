use super::*;
use crate::support::corpus;
use flow_core::check::Severity;
use flow_core::dialect::Subject;

#[test]
fn every_shape_opens_as_the_same_graph_with_no_faults() {
    let flow = question();
    let shapes = [
        (flow.clone(), "Authoring spec"),
        (json!([with(flow.clone(), json!({ "id": "main" }))]), "Authoring spec"),
        (wire(&flow), "Chat flow"),
        (json!([wire(&flow)]), "Chat flow"),
        (legacy(&flow), "Legacy export"),
        (bare(&flow), "Bare graph"),
        (payload(&flow), "Import payload"),
        (payload(&flow)["chatFlow"].clone(), "Import payload"),
        (json!([payload(&flow)]), "Import payload"),
        (recipe(&flow), "Import payload"),
    ];
    for (file, label) in shapes {
        let document = open(&file);
        let flow = &document.view().flows()[0];
        assert_eq!((document.dialect().id(), flow.shape.label()), ("turing", label), "{file}");
        assert_eq!((flow.nodes().len(), flow.edges().len(), &*flow.start_node().unwrap().id), (3, 2, "s"), "{file}");
        assert_eq!(flow.node_named("n").unwrap().saves, ["answer"], "{file}");
        assert_eq!(crate::support::lint_locally(&document), [], "{file}");
        assert_eq!(document.export_warnings(), [""; 0], "{file}");
    }
}

#[test]
fn the_files_of_other_tools_are_not_claimed() {
    let edges = json!([{ "source": "a", "target": "a" }]);
    for file in [
        json!({ "system_prompt": "", "initial_node": "a", "nodes": [{ "id": "a", "name": "A" }] }),
        json!({ "system_prompt": "", "nodes": [], "edges": [] }),
        json!({ "name": "x", "nodes": [{ "id": "a", "prompt": "Hi" }], "edges": [{ "from_node": "a" }] }),
        json!({ "flows": { "main": { "nodes": [] } } }),
        json!({ "initialNodeId": "a", "nodes": [{ "id": "a", "type": "start", "data": {} }], "edges": edges }),
        json!({ "config": {}, "nodes": [{ "id": "a", "type": "end", "data": {} }], "edges": edges }),
        json!({ "nodes": [{ "id": "a", "type": "start", "data": { "instructions": "Hi" } }], "edges": edges }),
        json!({ "nodes": [{ "id": "a", "type": "default", "data": { "label": "A" } }], "edges": edges }),
        json!({ "name": "n8n", "nodes": [{ "id": "a", "type": "n8n-nodes-base.if" }], "connections": {} }),
        json!([{ "id": "a", "type": "switch", "wires": [] }]),
        json!({ "name": "package", "version": "1.0.0" }),
        json!([]),
    ] {
        let claimed = Document::open(&text(&file)).is_ok_and(|document| document.dialect().id() == "turing");
        assert!(!claimed, "{file}");
    }
    for (name, text) in [corpus("superdialog"), corpus("vfdl")].concat() {
        assert!(!Document::open(&text).is_ok_and(|document| document.dialect().id() == "turing"), "{name}");
    }
}

#[test]
fn a_recipe_without_flows_is_named_as_such() {
    let refusal = Document::open(r#"{"id": "r", "version": "1", "bundle": []}"#).err().unwrap();
    assert!(refusal.message.contains("holds no flow"), "{refusal}");
}

#[test]
fn every_flow_of_a_bundle_has_an_id_of_its_own() {
    let named = |id: &str| with(wire(&question()), json!({ "id": id }));
    let document = open(&json!([named(" main "), wire(&question()), named("main"), named("flow-2")]));
    let ids: Vec<&str> = document.view().flows().iter().map(|flow| &*flow.id).collect();
    assert_eq!(ids, ["main", "flow-2_2", "flow-3", "flow-2"]);
}

#[test]
fn settings_follow_the_shape() {
    let has = |file: Json, name: &str| {
        let document = open(&file);
        let flow = &document.view().flows()[0];
        let sections = flow.shape.sections(document.root(), flow, Subject::Flow);
        sections.iter().flat_map(|section| section.fields).any(|field| field.name == name)
    };
    assert!(has(question(), "personas") && !has(question(), "captureMode"));
    assert!(has(payload(&question()), "captureMode") && !has(payload(&question()), "tags"));
    assert!(has(recipe(&question()), "tags"));
    assert!(!has(bare(&question()), "name"));
}

#[test]
fn only_the_transpilers_column_is_a_placeholder_layout() {
    let is_placeholder = |text: &str| {
        let document = Document::open(text).unwrap();
        let flow = &document.view().flows()[0];
        flow.shape.has_placeholder_layout(flow)
    };
    assert!(is_placeholder(&open(&question()).convert("a.json", "turing", None).unwrap().files[0].text));
    assert!(!is_placeholder(&text(&wire(&question()))));
}

#[test]
fn the_template_is_what_the_transpiler_would_write_and_has_no_faults() {
    let template = crate::support::template("turing");
    let document = Document::open(template).unwrap();
    assert_eq!((document.lint().unwrap(), document.export_warnings()), (vec![], vec![]));
    assert!(!flow_core::layout::needs_layout(&document.view().flows()[0]));
    assert_eq!(document.convert("returns.chat-flow.json", "turing", None).unwrap().files[0].text, template);
}

#[test]
fn real_flows_have_no_errors() {
    for (name, text) in corpus("turing") {
        let document = Document::open(&text).unwrap();
        assert_eq!(document.dialect().id(), "turing", "{name}");
        let findings = document.lint().unwrap();
        assert!(findings.iter().all(|found| found.severity != Severity::Error), "{name}: {findings:?}");
    }
}

#[test]
fn any_value_in_any_place_opens_and_converts_or_is_refused_without_a_panic() {
    fn pointers(value: &Json, path: String, all: &mut Vec<String>) {
        let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
        let entries = value.as_object().into_iter().flatten().map(|(name, entry)| (name.clone(), entry));
        items.chain(entries).for_each(|(name, child)| pointers(child, format!("{path}/{name}"), all));
        all.push(path);
    }
    let flow = with(switch("s>n n:tea>e n>e"), json!({ "id": "a", "slots": [{ "name": "drink" }] }));
    for file in [json!([flow]), wire(&flow), recipe(&flow)] {
        let mut places = Vec::new();
        pointers(&file, String::new(), &mut places);
        for place in places.iter().filter(|place| place.matches('/').count() > 3) {
            for value in [json!(null), json!(""), json!(7), json!([1]), json!({})] {
                let mut broken = file.clone();
                *broken.pointer_mut(place).unwrap() = value;
                let document = open(&broken);
                let has_errors = document.lint().unwrap().iter().any(|found| found.severity == Severity::Error);
                document.export_warnings();
                for format in ["turing", "turing-spec", "turing-ts"] {
                    match document.convert("a.json", format, None) {
                        Ok(converted) => drop(Document::open(&converted.files[0].text).unwrap()),
                        Err(_) => assert!(has_errors || file.get("graph").is_some(), "{broken}"),
                    }
                }
            }
        }
    }
}
