//! What the catalog calls each entry.

use super::Document;
use crate::catalog::{Collection, Control, Field};
use crate::check::Place;
use crate::dialect::Subject;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(crate) enum Label {
    Field(&'static Field),
    Member(&'static Collection),
}

/// Only the flows, nodes and edges that are asked about are read.
pub(crate) struct Labels<'d, 'p> {
    document: &'d Document,
    places: &'p FxHashMap<Key, Place<'d>>,
    known: FxHashMap<Key, Label>,
    read: FxHashSet<Key>,
    /// The places of list items, from 1.
    numbers: FxHashMap<Key, usize>,
}

impl<'d, 'p> Labels<'d, 'p> {
    pub fn new(document: &'d Document, places: &'p FxHashMap<Key, Place<'d>>) -> Self {
        let (known, read, numbers) = Default::default();
        Self { document, places, known, read, numbers }
    }

    fn place(&self, at: At<'_>) -> Option<Place<'d>> {
        at.ancestors().find_map(|at| self.places.get(&at.key()).copied())
    }

    pub fn of(&mut self, at: At<'d>) -> Option<Label> {
        match self.place(at) {
            Some(Place { flow, node, edge }) if node.is_some() || edge.is_some() => {
                node.into_iter().for_each(|node| self.read(Place { flow, node: Some(node), edge: None }));
                self.read(Place { flow, node, edge });
            }
            // What stands outside all flows is shown with their settings.
            place => {
                let flow = place.map(|place| place.flow).or(self.document.view().flows().first());
                flow.into_iter().for_each(|flow| self.read(Place { flow, node: None, edge: None }));
            }
        }
        self.known.get(&at.key()).copied()
    }

    /// The innermost field that is or holds the entry.
    pub fn field(&mut self, at: At<'d>) -> Option<&'static Field> {
        self.chain(at).into_iter().find_map(|at| match self.of(at)? {
            Label::Field(field) => Some(field),
            Label::Member(_) => None,
        })
    }

    /// The field or member that a person would say had changed, when something in it has.
    pub fn anchor(&mut self, at: At<'d>) -> At<'d> {
        let mut below = at;
        for at in self.chain(at) {
            match self.of(at) {
                Some(Label::Field(field)) if !has_labelled_parts(field) => return at,
                Some(_) => return below,
                None => below = at,
            }
        }
        at
    }

    /// The labels that lead to an entry from its node, edge or flow. Names stand in where the catalog has none.
    pub fn path(&mut self, at: At<'d>) -> String {
        let (mut steps, mut is_labelled) = (Vec::new(), false);
        for at in self.chain(at) {
            let label = self.of(at);
            match label {
                Some(Label::Field(field)) => steps.push(field.label.to_owned()),
                None if is_labelled || at.full_name().is_none() && !at.value().is_container() => {}
                _ => steps.push(self.name(at)),
            }
            is_labelled |= label.is_some();
        }
        steps.reverse();
        steps.dedup();
        if steps.is_empty() { "Value".into() } else { steps.join(" › ") }
    }

    /// What a member of a list or map goes by.
    pub fn name(&mut self, at: At<'d>) -> String {
        let own =
            || ["name", "label", "id", "key"].into_iter().filter_map(|name| at.text(name)).find(|it| !it.is_empty());
        if let Some(name) = at.full_name().map(|name| name.as_str()).or_else(own).or(at.as_shown()) {
            return name.into();
        }
        if !self.numbers.contains_key(&at.key()) {
            let items = at.parent().into_iter().flat_map(At::children);
            self.numbers.extend(items.map(|item| item.key()).zip(1..));
        }
        format!("No. {}", self.numbers.get(&at.key()).unwrap_or(&1))
    }

    /// The entry and its ancestors, short of their node, edge or flow.
    fn chain(&self, at: At<'d>) -> Vec<At<'d>> {
        let owner = self.place(at).map_or(Key::ROOT, |place| place.key());
        at.ancestors().take_while(|at| at.key() != owner).collect()
    }

    fn read(&mut self, place: Place<'d>) {
        if !self.read.insert(place.key()) {
            return;
        }
        let subject = place.edge.map(Subject::Edge).or(place.node.map(Subject::Node)).unwrap_or(Subject::Flow);
        let root = self.document.root();
        for section in place.flow.shape.sections(root, place.flow, subject) {
            section.owner.find(root).into_iter().for_each(|owner| self.read_fields(owner, section.fields));
        }
    }

    fn read_fields(&mut self, owner: At<'d>, fields: &'static [Field]) {
        for (field, at) in fields.iter().filter_map(|field| Some((field, field.find(owner)?))) {
            self.known.entry(at.key()).or_insert(Label::Field(field));
            match field.control {
                Control::Group(inner) => self.read_fields(at, inner),
                Control::Rows(of) | Control::Named(of) => {
                    for member in at.children() {
                        self.known.insert(member.key(), Label::Member(of));
                        self.read_fields(member, of.fields);
                    }
                }
                _ => {}
            }
        }
    }
}

fn has_labelled_parts(field: &Field) -> bool {
    matches!(field.control, Control::Group(_) | Control::Rows(_) | Control::Named(_))
}
