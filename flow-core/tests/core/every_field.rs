//! Every field of every shape has a control, and using it changes that field alone.

use crate::support::Editing;
use flow_core::Document;
use flow_core::catalog::{Control, Field, Storage};
use flow_core::dialect::{DIALECTS, Subject};
use flow_core::edit::{Address, inverse};
use flow_core::form::{Form, Input, Typed, Widget, retarget};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::tree::At;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

/// A small flow in each shape. Each has a node `end`.
pub fn shapes() -> Vec<String> {
    let flat = json!([{ "id": "start", "type": "start" }, { "id": "end", "type": "end" }]);
    let wire = |id| json!({ "id": id, "type": id, "position": { "x": 5, "y": 5 }, "data": { "label": id } });
    let (nodes, edges) = (json!([wire("start"), wire("end")]), json!([{ "source": "start", "target": "end" }]));
    let graph = json!({ "nodes": nodes, "edges": edges });
    let payload = json!({ "chatFlow": { "name": "F", "definitionJson": graph.to_string() } });
    let exported = json!({ "id": "end", "position": { "x": 5, "y": 5 }, "data": { "name": "End", "isFinal": true } });
    let files = [
        json!({ "name": "F", "nodes": flat, "edges": edges }),
        json!({ "name": "F", "graph": graph }),
        json!({ "name": "F", "nodes": nodes, "edges": edges }),
        graph,
        json!({ "id": "r", "name": "R", "version": "1", "bundle": [payload] }),
        json!({ "system_prompt": "", "initial_node": "end", "nodes": [{ "id": "end", "name": "End", "is_final": true }] }),
        json!({ "initialNodeId": "end", "nodes": [exported], "edges": [] }),
        json!({ "nodes": [{ "id": "end", "prompt": "Bye.", "terminal": true }], "edges": [] }),
    ];
    let vfdl = "id: f\ninitial_state: end\nstates:\n  end:\n    agent: {prompt: Bye.}\n    transitions: {}\n";
    files.iter().map(|file| format!("{file:#}")).chain([vfdl.into()]).collect()
}

/// With a node of every kind, each port wired, and an exit of every kind.
fn furnished(text: &str) -> Editing {
    let mut editing = Editing::open(text);
    let (shape, to) = (editing.flow().shape, editing.key("end"));
    for &kind in shape.palette().iter().filter(|kind| kind.id != "start") {
        let from = editing.perform(Intent::AddNode { kind, at: Point::default(), pin: Vec::new() }).added.unwrap();
        let node = editing.flow().node(from).unwrap();
        for row in 0..node.exits.len() + usize::from(node.takes_new_exits) {
            editing.perform(Intent::Connect { from, row, to });
        }
    }
    for kind in shape.exit_kinds() {
        editing.perform(Intent::AddExit { from: to, to, kind });
    }
    editing
}

fn path(at: At<'_>) -> String {
    let step = |at: At<'_>| match at.full_name() {
        Some(name) => format!("{}/", name.as_str()),
        None => format!("{}/", std::iter::successors(at.previous(), |at| at.previous()).count()),
    };
    at.parent().map_or_else(String::new, |parent| path(parent) + &step(at))
}

fn path_to(document: &Document, address: &Address) -> String {
    address.path.iter().fold(path(document.get(address.base).unwrap()), |path, name| format!("{path}{name}/"))
}

/// The values of the file as it is exported, by their paths.
fn leaves(document: &Document) -> BTreeMap<String, Json> {
    let exported = Document::open(&document.export().unwrap()).unwrap();
    let scalars = exported.root().descendants().filter(|at| !at.value().is_container());
    scalars.map(|at| (path(at), at.to_json())).collect()
}

/// What a format must change along with the field at `path`, so that the file stays whole.
fn follows(path: &str, changed: &str) -> bool {
    let pairs: &[(&str, &[&str])] =
        &[("/type/", &["/data/type/", "/data/label/"]), ("/id/", &["/sourceHandle/"]), ("/tools/", &["/agent/tools/"])];
    pairs.iter().any(|(field, others)| path.ends_with(field) && others.iter().any(|other| changed.contains(other)))
}

struct Walk {
    editing: Editing,
    /// The exported values as they stand.
    now: BTreeMap<String, Json>,
    /// The fields that have been edited. Each is tried once, however many kinds of node have it.
    edited: Vec<Field>,
}

impl Walk {
    /// Carries out `intent`, checks what it changed, looks `inside`, and undoes it.
    fn attempt(&mut self, input: &Input, intent: Intent, inside: impl FnOnce(&mut Self)) {
        let document = &self.editing.document;
        let own = path_to(document, &input.address);
        // An exit that is written as just its target gets a map for its other fields.
        let spelt_out = document.get(input.address.base).filter(|at| at.as_str().is_some()).map(path);
        let is_spelling = |changed: &str| {
            spelt_out.as_ref().is_some_and(|exit| changed == exit || changed == format!("{exit}target/"))
        };
        let edits = self.editing.perform(intent).edits;
        let before = std::mem::replace(&mut self.now, leaves(&self.editing.document));
        let differs = |path: &&String| before.get(*path) != self.now.get(*path);
        let changed: BTreeSet<&String> = before.keys().chain(self.now.keys()).filter(differs).collect();
        assert!(!edits.is_empty(), "{own} wrote nothing");
        let is_container = matches!(input.widget(&self.editing.document), Widget::Members | Widget::Group);
        assert!(is_container || changed.iter().any(|path| path.starts_with(&own)), "{own} is not in the export");
        for path in changed.into_iter().filter(|path| !path.starts_with(&own) && !is_spelling(path)) {
            let is_renaming = input.widget(&self.editing.document) == Widget::Id;
            let names_it = self.now.get(path).is_some_and(|id| id == "probe") && before.contains_key(path);
            assert!(follows(&own, path) || (is_renaming && names_it), "{own} also changed {path}");
        }
        inside(self);
        self.editing.document.apply(&inverse(&edits)).unwrap();
        self.now = before;
    }

    fn form(&mut self, form: &Form, fields: impl Iterator<Item = &'static Field>) {
        for field in fields {
            let is_it = |input: &&Input| (input.field.name, input.field.label) == (field.name, field.label);
            let input = form.inputs().find(is_it).unwrap_or_else(|| panic!("`{}` has no control", field.name));
            assert!(!field.label.is_empty() && !field.help.is_empty(), "`{}` needs a label and help", field.name);
            if !self.edited.contains(field) || field.storage == Storage::Shorthand {
                self.edited.push(*field);
                self.input(input);
            }
        }
    }

    fn input(&mut self, input: &Input) {
        let document = &self.editing.document;
        let text = input.text(document);
        let intent = match input.widget(document) {
            Widget::Json => panic!("`{}` can be edited only as JSON", input.name),
            Widget::Group => {
                return match input.begin(document) {
                    Some(begin) => self.begun(input, begin),
                    None => self.group(input),
                };
            }
            Widget::Members => {
                return self.attempt(input, input.add_member(document), |walk| {
                    let added = walk.editing.members(input).pop().unwrap();
                    walk.input(&added.value);
                });
            }
            // Where the id is the name of the node's entry, every path within it changes.
            Widget::Id if input.key(document).is_none() => {
                let edits = self.editing.perform(input.rename(document, "probe").unwrap()).edits;
                assert_eq!(input.text(&self.editing.document), "probe");
                return self.editing.document.apply(&inverse(&edits)).unwrap();
            }
            Widget::Id => input.rename(document, "probe").unwrap(),
            Widget::Toggle => input.toggle(document, !input.is_on(document)),
            Widget::Select => {
                let other = input.options(document).into_iter().rfind(|option| option.value != text).unwrap();
                input.choose(document, Some(&other.value)).unwrap()
            }
            Widget::NodePicker => {
                let other = self.editing.flow().nodes().iter().find(|node| node.id != text).unwrap();
                input.choose(document, Some(&other.id)).unwrap()
            }
            Widget::Text => match input.as_text().typed(document, "77").unwrap() {
                Typed::Write(value) => input.set(value),
                Typed::Nothing => panic!("typing in `{}` wrote nothing", input.name),
            },
        };
        self.attempt(input, intent, |_| {});
    }

    fn begun(&mut self, group: &Input, begin: Intent) {
        self.attempt(group, begin, |walk| walk.group(group));
    }

    fn group(&mut self, group: &Input) {
        let Control::Group(fields) = group.field.control else { unreachable!() };
        self.form(&Form::within(&self.editing.document, group), fields.iter());
    }

    fn subject(&mut self, subject: Subject<'_>) {
        let (document, flow) = (&self.editing.document, self.editing.flow());
        let (form, sections) = (Form::of(document, flow, subject), flow.shape.sections(document.root(), flow, subject));
        assert_eq!(crate::form::names(&form.others), [""; 0], "a new node or edge has only known fields");
        // An edge's target is picked above its form.
        let is_target = |owner: &Address, field: &Field| match subject {
            Subject::Edge(edge) => {
                let target = edge.target.address();
                let [here, there] = [&owner.join(&[field.name]), &target].map(|it| path_to(document, it));
                here == there || (field.storage == Storage::Shorthand && *owner == target)
            }
            _ => false,
        };
        let fields = sections.iter().flat_map(|it| it.fields.iter().filter(|field| !is_target(&it.owner, field)));
        let fields: Vec<&'static Field> = fields.collect();
        self.form(&form, fields.into_iter());
    }
}

fn with_nested(fields: &'static [Field]) -> Vec<&'static Field> {
    let within = |field: &Field| match field.control {
        Control::Group(fields) => with_nested(fields),
        Control::Rows(of) | Control::Named(of) => with_nested(of.fields),
        _ => Vec::new(),
    };
    fields.iter().chain(fields.iter().flat_map(within)).collect()
}

#[test]
fn every_field_has_a_control_that_changes_only_that_field() {
    let mut seen = BTreeSet::new();
    for text in shapes() {
        let editing = furnished(&text);
        let flow = editing.flow().clone();
        assert!(seen.insert((editing.document.dialect().id(), flow.shape.label())), "{text}");
        let mut walk = Walk { now: leaves(&editing.document), editing, edited: Vec::new() };
        let parts = flow.nodes().iter().map(Subject::Node).chain(flow.edges().iter().map(Subject::Edge));
        parts.chain([Subject::Flow]).for_each(|subject| walk.subject(subject));

        let of_flow = flow.shape.sections(walk.editing.document.root(), &flow, Subject::Flow);
        let of_nodes = flow
            .nodes()
            .iter()
            .flat_map(|node| flow.shape.sections(walk.editing.document.root(), &flow, Subject::Node(node)));
        for field in of_nodes.chain(of_flow).flat_map(|section| with_nested(section.fields)) {
            assert!(walk.edited.contains(field), "`{}` was never reached in {}", field.name, flow.shape.label());
        }
    }
    assert_eq!(seen.iter().map(|(dialect, _)| dialect).collect::<BTreeSet<_>>().len(), DIALECTS.len());
}

#[test]
fn picking_an_edges_target_changes_only_that() {
    for text in shapes() {
        let mut editing = furnished(&text);
        let (flow, before) = (editing.flow().clone(), leaves(&editing.document));
        let other = flow.nodes().iter().rfind(|node| node.role.has_input() && node.id != "end").unwrap();
        for edge in flow.edges().iter().filter(|edge| edge.target.id.as_deref() == Some("end")) {
            let mut expected = before.clone();
            expected.insert(path_to(&editing.document, &edge.target.address()), json!(other.id));
            let edits = editing.perform(retarget(&flow, edge, &other.id).unwrap()).edits;
            assert_eq!(leaves(&editing.document), expected);
            editing.document.apply(&inverse(&edits)).unwrap();
        }
    }
}
