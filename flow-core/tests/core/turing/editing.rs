use super::*;
use crate::support::Editing;
use flow_core::Key;
use flow_core::check::Severity;
use flow_core::edit::Address;
use flow_core::geometry::Point;
use flow_core::intent::{Intent, Refusal};

fn editing(file: &Json) -> Editing {
    Editing::open(&text(file))
}

fn exported(editing: &Editing) -> Json {
    serde_json::from_str(&editing.export()).unwrap()
}

fn attempt(editing: &mut Editing, intent: Intent) -> Result<Option<Key>, Refusal> {
    Ok(editing.document.perform(editing.flow().key, &intent, &mut editing.keys)?.added)
}

fn add(editing: &mut Editing, kind: &str) -> Result<Key, Refusal> {
    let kind = editing.flow().shape.palette().iter().find(|candidate| candidate.id == kind).unwrap();
    attempt(editing, Intent::AddNode { kind, at: Point::new(10.0, 20.0), pin: Vec::new() }).map(Option::unwrap)
}

/// The new edge, as compact JSON.
fn connect(editing: &mut Editing, from: &str, row: usize, to: &str) -> String {
    let added = editing.perform(Intent::Connect { from: editing.key(from), row, to: editing.key(to) }).added;
    editing.document.get(added.unwrap()).unwrap().to_json().to_string()
}

fn set(editing: &mut Editing, base: Key, path: &[&str], value: Json) -> Result<(), Refusal> {
    attempt(editing, Intent::Set { at: Address::new(base, path), value }).map(drop)
}

fn option(editing: &Editing, index: usize) -> Key {
    editing.node("n").ports[index].declared_by.unwrap()
}

/// Each wired exit of `n` as `label>target`.
fn ways(editing: &Editing) -> String {
    let (flow, node) = (editing.flow(), editing.node("n"));
    let way =
        |edge: &flow_core::view::Edge| format!("{}>{}", node.exits[edge.row].label, flow.target_of(edge).unwrap().id);
    flow.edges_from(node).map(way).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_type_can_be_added_in_every_shape_with_no_error_but_the_missing_edge() {
    let flow = question();
    for file in [wire(&flow), legacy(&flow), bare(&flow), recipe(&flow), flow] {
        let mut editing = editing(&file);
        let (label, palette) = (editing.flow().shape.label(), editing.flow().shape.palette());
        assert_eq!(palette.len(), 18);
        assert!(add(&mut editing, "start").is_err());
        for kind in palette.iter().filter(|kind| kind.id != "start") {
            let key = add(&mut editing, kind.id).unwrap();
            let node = editing.flow().node(key).unwrap();
            assert_eq!((node.kind, &*node.title, node.corner), (*kind, kind.label, Some(Point::new(10.0, 20.0))));
            assert_eq!(node.id.strip_prefix(kind.id).unwrap().len(), "-".len() + 8);
        }
        let reopened = Document::open(&editing.export()).unwrap();
        let flow = &reopened.view().flows()[0];
        assert_eq!((flow.shape.label(), flow.nodes().len()), (label, 20));
        let findings = reopened.lint().unwrap();
        assert!(findings.iter().all(|f| f.severity != Severity::Error || f.code == "unreachable-node"), "{findings:?}");
    }
}

#[test]
fn a_new_node_is_written_as_its_neighbours_are() {
    let added = |file: Json| {
        let mut editing = editing(&file);
        let key = add(&mut editing, "subFlow").unwrap();
        editing.document.get(key).unwrap().to_json().to_string().replace(&*editing.flow().node(key).unwrap().id, "ID")
    };
    assert_eq!(added(question()), r#"{"id":"ID","type":"subFlow","subFlowId":""}"#);
    assert_eq!(
        added(wire(&question())),
        r#"{"id":"ID","type":"subFlow","position":{"x":10,"y":20},"data":{"label":"SUB FLOW","type":"subFlow","subFlowId":""}}"#
    );
}

#[test]
fn a_new_edge_has_the_keys_of_its_siblings() {
    let added = |sibling: Json| {
        let mut file = wire(&switch(""));
        file["graph"]["edges"] = json!([with(json!({ "id": "e7", "source": "s", "target": "n" }), sibling)]);
        connect(&mut editing(&file), "n", 1, "e")
    };
    assert_eq!(
        added(json!({ "sourceHandle": null, "targetHandle": null, "label": "go" })),
        r#"{"id":"e8","source":"n","target":"e","sourceHandle":"coffee","targetHandle":null,"label":null}"#
    );
    assert_eq!(
        added(json!({ "type": "smoothstep", "label": "go" })),
        r#"{"id":"e8","source":"n","target":"e","type":"smoothstep","sourceHandle":"coffee"}"#
    );
    assert!(added(json!({ "id": "first" })).starts_with(r#"{"id":"edge-"#));
    assert_eq!(connect(&mut editing(&switch("s>n")), "n", 2, "e"), r#"{"source":"n","target":"e"}"#);
    assert!(connect(&mut editing(&wire(&switch(""))), "s", 0, "n").ends_with(r#""targetHandle":null,"label":null}"#));
}

#[test]
fn the_ordinary_edge_goes_before_those_for_failure_and_timeout() {
    let routine = json!({ "type": "scheduleAgent", "continueOnFailure": true });
    let mut editing = editing(&around(routine.clone(), "s>n"));
    for row in [2, 1, 0] {
        connect(&mut editing, "n", row, "e");
    }
    assert_eq!(exported(&editing), around(routine, "s>n n>e n:failure>e n:timeout>e"));
}

#[test]
fn relabelling_reordering_and_renaming_options_keeps_their_targets() {
    let mut editing = editing(&wire(&switch("s>n n:tea>e n:coffee>n")));
    let (tea, coffee) = (option(&editing, 0), option(&editing, 1));
    set(&mut editing, tea, &["label"], json!("Chai")).unwrap();
    editing.perform(Intent::Reorder { entry: coffee, after: None });
    set(&mut editing, tea, &["id"], json!("chai")).unwrap();
    assert_eq!(ways(&editing), "Coffee>n Chai>e");
    assert_eq!(exported(&editing)["graph"]["edges"], switch("s>n n:chai>e n:coffee>n")["edges"]);

    for unusable in ["", "coffee"] {
        assert!(set(&mut editing, tea, &["id"], json!(unusable)).is_err());
    }
    assert_eq!(ways(&editing), "Coffee>n Chai>e");
}

#[test]
fn an_edge_goes_with_its_option() {
    let file = switch("s>n n:tea>e n:coffee>n n>e");
    let mut removed = editing(&file);
    removed.perform(Intent::Remove(option(&removed, 0)));
    assert_eq!(ways(&removed), "Coffee>n Anything else>e");

    let mut rewritten = editing(&file);
    let node = rewritten.key("n");
    set(&mut rewritten, node, &["switchOptions"], json!([{ "id": "coffee", "label": "Coffee" }])).unwrap();
    assert_eq!(exported(&rewritten), exported(&removed));
}

#[test]
fn a_change_of_type_reaches_the_data() {
    let mut editing = editing(&wire(&around(json!({ "type": "suspend", "label": "SUSPEND" }), "s>n n>e")));
    let node = editing.key("n");
    set(&mut editing, node, &["type"], json!("formCapture")).unwrap();
    assert_eq!(
        exported(&editing)["graph"]["nodes"][1]["data"],
        json!({ "type": "formCapture", "label": "FORM CAPTURE" })
    );
}

#[test]
fn a_cached_name_follows_its_id() {
    let main = around(json!({ "type": "subFlow", "subFlowId": "old", "subFlowName": "Old" }), "s>n n>e");
    let mut editing = editing(&json!([main, with(question(), json!({ "id": "new", "name": "New" }))]));
    let node = editing.key("n");
    for (id, name) in [("new", json!("New")), ("elsewhere", json!(null))] {
        set(&mut editing, node, &["subFlowId"], json!(id)).unwrap();
        assert_eq!(exported(&editing)[0]["nodes"][1]["subFlowName"], name);
    }
}

#[test]
fn deleting_every_node_keeps_the_shape() {
    let flow = question();
    for file in [
        wire(&flow),
        legacy(&flow),
        bare(&flow),
        payload(&flow),
        json!([flow]),
        with(flow, json!({ "slots": [], "description": null })),
    ] {
        let mut editing = editing(&file);
        let label = editing.flow().shape.label();
        editing.perform(Intent::Delete(["s", "n", "e"].map(|id| editing.key(id)).into()));
        let mut reopened = Editing::open(&editing.export());
        assert_eq!((editing.flow().shape.label(), reopened.flow().shape.label()), (label, label));
        let start = add(&mut reopened, "start").unwrap();
        assert_eq!(reopened.flow().start_node().unwrap().key, start);
    }
}

#[test]
fn a_graph_that_cannot_be_read_is_not_overwritten() {
    let mut editing = editing(&json!({ "chatFlow": { "name": "A", "definitionJson": "{\"nodes\": [" } }));
    assert!(add(&mut editing, "end").unwrap_err().0.contains("cannot be read"));
}
