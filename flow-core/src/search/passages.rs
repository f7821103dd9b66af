//! The walk over all of a file's wording.

use crate::catalog::{Control, Field, Worded};
use crate::dialect::Subject;
use crate::document::Document;
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Node};
use rustc_hash::FxHashSet;

/// One text that is written for people or for the model, as against an id, a choice or code.
#[derive(Clone, Copy)]
pub struct Passage<'d> {
    pub flow: &'d Flow,
    /// The node that it belongs to, or that its edge leaves. None for the flow's own settings.
    pub node: Option<&'d Node>,
    pub edge: Option<&'d Edge>,
    pub field: &'static Field,
    /// The innermost list or group that the field is part of.
    pub holder: Option<&'static Field>,
    /// `Intent::Reword` changes it by this entry's key.
    pub entry: At<'d>,
    pub text: &'d str,
}

/// Visits each passage once, empty ones too: flow by flow, the settings and then the nodes in running order, each
/// with its exits.
pub fn each_passage<'d>(document: &'d Document, visit: &mut dyn FnMut(Passage<'d>)) {
    let mut seen = FxHashSet::default();
    for flow in document.view().flows() {
        let mut walk = Walk { root: document.root(), flow, node: None, edge: None, seen: &mut seen, visit };
        walk.subject(Subject::Flow);
        for node in flow.running_order().all().map(|index| &flow.nodes()[index]) {
            walk.subject(Subject::Node(node));
            flow.edges_from(node).for_each(|edge| walk.subject(Subject::Edge(edge)));
        }
        flow.edges().iter().filter(|edge| edge.from.is_none()).for_each(|edge| walk.subject(Subject::Edge(edge)));
    }
}

struct Walk<'d, 'w> {
    root: At<'d>,
    flow: &'d Flow,
    node: Option<&'d Node>,
    edge: Option<&'d Edge>,
    /// The catalog shows some entries twice, such as a tool with its node and with its edge.
    seen: &'w mut FxHashSet<Key>,
    visit: &'w mut dyn FnMut(Passage<'d>),
}

impl<'d> Walk<'d, '_> {
    fn subject(&mut self, subject: Subject<'d>) {
        (self.node, self.edge) = match subject {
            Subject::Flow => (None, None),
            Subject::Node(node) => (Some(node), None),
            Subject::Edge(edge) => (self.flow.source_of(edge), Some(edge)),
        };
        for section in self.flow.shape.sections(self.root, self.flow, subject) {
            if let Some(owner) = section.owner.find(self.root) {
                self.fields(owner, section.fields, None);
            }
        }
    }

    fn fields(&mut self, owner: At<'d>, fields: &'static [Field], holder: Option<&'static Field>) {
        for field in fields {
            match field.control {
                Control::Group(inner) if field.worded == Worded::No => {
                    field.find(owner).into_iter().for_each(|group| self.fields(group, inner, Some(field)));
                }
                Control::Rows(of) | Control::Named(of) => {
                    let members = field.find(owner).into_iter().flat_map(At::children);
                    members.for_each(|member| self.fields(member, of.fields, Some(field)));
                }
                _ if field.worded == Worded::No => {}
                _ => field.find(owner).into_iter().for_each(|value| self.texts(value, field, holder)),
            }
        }
    }

    fn texts(&mut self, value: At<'d>, field: &'static Field, holder: Option<&'static Field>) {
        for entry in value.descendants() {
            let Some(text) = entry.as_str() else { continue };
            let is_wording = match field.worded {
                Worded::Under(names) => {
                    entry.ancestors().find_map(At::full_name).is_some_and(|name| names.contains(&name.as_str()))
                }
                _ => true,
            };
            if is_wording && self.seen.insert(entry.key()) {
                (self.visit)(Passage { flow: self.flow, node: self.node, edge: self.edge, field, holder, entry, text });
            }
        }
    }
}
