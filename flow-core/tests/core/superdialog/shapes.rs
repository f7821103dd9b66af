use super::*;
use crate::outline::{pointed, warnings, with, wording};
use crate::support::{Editing, corpus};
use flow_core::dialect::Subject;
use flow_core::geometry::Point;
use flow_core::intent::Intent;

#[test]
fn every_form_shows_the_same_graph() {
    let labels = ["Native flow", "React Flow export", "React Flow export", "Hand-built flow", "Native flow"];
    for (text, label) in EVERY_FORM.into_iter().zip(labels) {
        let open = Editing::open(text);
        assert_eq!((open.document.dialect().id(), open.flow().shape.label()), ("superdialog", label));
        assert_eq!(open.flow().start_node().unwrap().id, "ask");
        assert_eq!(open.rows("ask"), ["Gives a size -> bye"]);
        assert_eq!(wording(open.node("ask")), "Ask for a size.");
        assert_eq!((open.node("ask").kind.id, open.node("bye").kind.id), ("instruction", "final"));
        assert!(open.node("ask").takes_new_exits && !open.node("bye").takes_new_exits);
        assert_eq!(pointed(text), quirks_of(text));
    }
    assert_eq!(Editing::open(REACT_FLOW).node("bye").corner, Some(Point::new(400.0, 20.0)));
}

#[test]
fn a_set_holds_flows_of_any_form() {
    let document = Document::open(&set()).unwrap();
    let flows: Vec<_> = document.view().flows().iter().map(|flow| (&*flow.id, flow.shape.label())).collect();
    assert_eq!(flows, [("main", "Native flow"), ("drawn", "React Flow export"), ("by hand", "Hand-built flow")]);
    let broken = Document::open(&with(&set(), r#""to_node": "bye""#, r#""to_node": "by""#)).unwrap().lint().unwrap();
    assert_eq!(broken.iter().map(|found| &*found.flow.as_ref().unwrap().id).collect::<Vec<_>>(), ["by hand"]);
}

#[test]
fn emptying_a_flow_keeps_its_form() {
    let only_edges_tell =
        r#"{"nodes": [{"id": "a"}, {"id": "b"}], "edges": [{"id": "e", "source": "a", "target": "b"}]}"#;
    for text in EVERY_FORM.into_iter().chain([only_edges_tell]) {
        let mut open = Editing::open(text);
        let label = open.flow().shape.label();
        open.perform(Intent::Delete(open.flow().edges().iter().map(|edge| edge.key).collect()));
        assert_eq!(open.flow().shape.label(), label);
        assert_eq!(pointed(&open.export()), [""; 0]);
        open.perform(Intent::Delete(open.flow().nodes().iter().map(|node| node.key).collect()));
        assert_eq!((open.flow().shape.label(), open.flow().nodes().len()), (label, 0));
    }
}

#[test]
fn the_inspector_edits_the_first_spelling_that_the_file_has() {
    let open = Editing::open(BARE_REACT_FLOW);
    let names = |subject| -> Vec<String> {
        let sections = open.flow().shape.sections(open.document.root(), open.flow(), subject);
        let path = |field: &flow_core::catalog::Field| [field.within, &[field.name]].concat().join(".");
        sections.iter().flat_map(|section| section.fields).map(path).collect()
    };
    assert_eq!(names(Subject::Flow), ["globalConfig.system_prompt", "startNodeId"]);
    let node = names(Subject::Node(open.node("bye")));
    assert_eq!(node[..4], ["data.name", "data.instruction", "data.static_text", "data.isFinal"]);
    let edge = names(Subject::Edge(&open.flow().edges()[0]));
    assert_eq!(edge[..4], ["data.condition", "data.is_fallback", "inputSchema", "guard"]);
}

#[test]
fn a_playbook_is_named_and_other_tools_files_are_refused() {
    let refusal = |text| Document::open(text).err().unwrap().message;
    assert!(refusal("persona: Be kind\njourneys:\n  main: {checkpoints: []}\n").contains("SuperDialog playbook"));
    assert!(refusal(r#"{"nodes": [{"name": "Cron", "parameters": {}}], "connections": {}}"#).contains("not a flow"));
}

#[test]
fn real_flows_have_no_errors_and_the_template_no_faults() {
    for (name, text) in corpus("superdialog").into_iter().chain([("template".into(), template().into())]) {
        assert_eq!(Editing::open(&text).flow().shape.label(), "Native flow", "{name}");
        assert_eq!(errors(&text), [""; 0], "{name}");
    }
    assert_eq!(pointed(template()), [""; 0]);
    assert_eq!(warnings(template()), "");
}

#[test]
fn export_warns_of_what_upstream_refuses() {
    assert_eq!(warnings(NATIVE), "");
    assert!(warnings(YAML).contains("read only JSON"));
    assert!(warnings(REACT_FLOW).contains("do not read React Flow exports"));
    assert!(warnings(HAND_BUILT).contains("cannot load the hand-built form"));
    assert!(warnings(&set()).contains("cannot load a set"));
    assert!(warnings(&format!("\u{feff}{NATIVE}")).contains("byte-order mark"));
}

#[test]
fn export_warns_of_what_upstream_drops() {
    let extra = NATIVE.replace(r#""name":"#, r#""stage": 1, "type": "x", "name":"#);
    assert_eq!(warnings(&extra), "SuperDialog ignores node keys that it does not know: `stage` and `type`.");
    let hidden = with(
        &with(YAML, "body: {size: big}", "body: '', body_template: big"),
        "nodes:",
        "environment_variables: {}\nnodes:",
    );
    assert!(warnings(&hidden).contains("reads `body` and drops the `body_template`"));
    assert!(warnings(&hidden).contains("reads `environment_variables` and drops the `env_vars`"));
    let drawn = warnings(&with(REACT_FLOW, r#""label": "Ask","#, r#""max_turns": 2, "staticResponse": "Size?","#));
    assert!(
        drawn.contains("drops these node fields: `max_turns`.") && drawn.contains("scripted line of `ask`"),
        "{drawn}"
    );
}
