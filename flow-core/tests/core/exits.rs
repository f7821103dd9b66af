//! The order and the kinds of exits.

use crate::every_field::shapes;
use crate::form::named;
use crate::support::{Editing, faults};
use flow_core::Key;
use flow_core::catalog::Cue;
use flow_core::dialect::Subject;
use flow_core::form::rename_exit;
use flow_core::geometry::Point;
use flow_core::intent::{Intent, swappable};
use serde_json::{Value as Json, json};

fn targets(editing: &Editing, node: Key) -> Vec<String> {
    let edges = editing.flow().edges_from(editing.flow().node(node).unwrap());
    edges.map(|edge| edge.target.id.as_deref().unwrap().to_owned()).collect()
}

#[test]
fn exits_change_places_in_every_shape_and_changing_back_restores_the_file() {
    for text in shapes() {
        let mut editing = Editing::open(&text);
        let palette = editing.flow().shape.palette();
        let kind = *palette.iter().find(|kind| kind.id == "switch").unwrap_or(&palette[0]);
        let [node, other] = [(); 2]
            .map(|()| editing.perform(Intent::AddNode { kind, at: Point::default(), pin: Vec::new() }).added.unwrap());
        let end = editing.key("end");
        for (from, row, to) in [(node, 0, end), (other, 0, end), (node, 1, other)] {
            editing.perform(Intent::Connect { from, row, to });
        }
        let (before, mut expected) = (editing.export(), targets(&editing, node));
        editing.perform(Intent::SwapExits { node, row: 0 });
        expected.reverse();
        let read_again = Editing::open(&editing.export());
        assert_eq!(targets(&read_again, read_again.key(&editing.flow().node(node).unwrap().id)), expected, "{text}");
        editing.perform(Intent::SwapExits { node, row: 0 });
        assert_eq!(editing.export(), before);
    }
}

#[test]
fn edges_on_one_port_change_places_but_fixed_ports_do_not() {
    let nodes =
        [("start", "start"), ("test", "condition"), ("end", "end")].map(|(id, kind)| json!({ "id": id, "type": kind }));
    let edges = ["test", "end"].map(|to| json!({ "source": "start", "target": to }));
    let mut editing = Editing::open(&json!({ "name": "F", "nodes": nodes, "edges": edges }).to_string());
    assert_eq!(swappable(editing.document.root(), editing.flow(), editing.node("test"), 0), None);
    editing.perform(Intent::SwapExits { node: editing.key("start"), row: 0 });
    assert_eq!(targets(&editing, editing.key("start")), ["end", "test"]);
}

const STATES: &str = "id: f
initial_state: ask
states:
  ask:
    agent: {prompt: Hi, tools: []}
    transitions: {}
  bye:
    agent: {prompt: Bye}
    transitions: {}
";

fn ask(editing: &Editing) -> Json {
    editing.document.root().to_json()["states"]["ask"].clone()
}

fn with_exit(kind: usize) -> (Editing, Key) {
    let mut editing = Editing::open(STATES);
    let (from, to, kind) = (editing.key("ask"), editing.key("bye"), &editing.flow().shape.exit_kinds()[kind]);
    let edge = editing.perform(Intent::AddExit { from, to, kind }).added.unwrap();
    (editing, edge)
}

#[test]
fn an_exit_of_any_kind_becomes_one_of_any_other_and_leaves_nothing_behind() {
    let kinds = Editing::open(STATES).flow().shape.exit_kinds();
    for (first, (second, kind)) in
        (0..kinds.len()).flat_map(|first| kinds.iter().enumerate().map(move |it| (first, it)))
    {
        let (mut editing, edge) = with_exit(first);
        let edge = editing.perform(Intent::RecastExit { edge, kind }).added.unwrap();
        let (root, flow) = (editing.document.root(), editing.flow());
        assert_eq!(flow.shape.exit_kind(root, flow.edge(edge).unwrap()), Some(kind));
        let (got, fresh) = (ask(&editing), ask(&with_exit(second).0));
        assert_eq!((&got["transitions"], &got["agent"]), (&fresh["transitions"], &fresh["agent"]));
        // Two of the kinds are there to keep what the engine ignores.
        let mut found = faults(&editing.export());
        found.retain(|fault| !fault.ends_with(" ignored-exit"));
        assert_eq!(found, [""; 0]);
    }
}

#[test]
fn an_exit_is_named_with_its_tool_even_if_that_is_defined_elsewhere() {
    let undefined = STATES.replacen("[]}\n    transitions: {}", "[go]}\n    transitions: {on_tool_call: {go: bye}}", 1);
    for mut editing in [with_exit(0).0, Editing::open(&undefined)] {
        let edge = editing.flow().edges()[0].key;
        editing.perform(rename_exit(&editing.document, edge, Cue::Tool, " finish ").unwrap());
        assert_eq!(ask(&editing)["agent"]["tools"], json!(["finish"]));
        assert_eq!(ask(&editing)["transitions"], json!({ "on_tool_call": { "finish": "bye" } }));
    }
}

#[test]
fn what_an_exit_sets_spells_it_out_and_is_never_dropped_by_a_change_of_kind() {
    let (mut editing, edge) = with_exit(2);
    let sets = named(&editing.form(Subject::Edge(editing.flow().edge(edge).unwrap())), "set");
    editing.perform(sets.add_member(&editing.document));
    assert_eq!(
        ask(&editing)["transitions"]["on_action"],
        json!({ "event": { "target": "bye", "set": { "name": "" } } })
    );
    let (flow, kinds) = (editing.flow().key, editing.flow().shape.exit_kinds());
    let refused = editing.document.perform(flow, &Intent::RecastExit { edge, kind: &kinds[1] }, &mut editing.keys);
    assert!(refused.unwrap_err().0.contains("`set`"));
    editing.perform(Intent::RecastExit { edge, kind: &kinds[0] });
    assert_eq!(ask(&editing)["transitions"]["on_tool_call"]["go_to_bye"]["set"], json!({ "name": "" }));
}
