//! What the catalog calls each entry.

use super::side::{Age, Sides, key_of};
use crate::catalog::{Collection, Control, Field};
use crate::check::Place;
use crate::dialect::Subject;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(super) enum Label {
    Field(&'static Field),
    Member(&'static Collection),
}

/// Only the flows, nodes and edges that are asked about are read.
pub(super) struct Labels<'d, 's> {
    sides: &'s Sides<'d>,
    known: FxHashMap<(Age, Key), Label>,
    read: FxHashSet<(Age, Key)>,
    /// The places of list items, from 1.
    numbers: FxHashMap<(Age, Key), usize>,
}

impl<'d, 's> Labels<'d, 's> {
    pub fn new(sides: &'s Sides<'d>) -> Self {
        Self { sides, known: FxHashMap::default(), read: FxHashSet::default(), numbers: FxHashMap::default() }
    }

    pub fn of(&mut self, age: Age, at: At<'d>) -> Option<Label> {
        let side = self.sides.of(age);
        match side.place(at) {
            Some(Place { flow, node, edge }) if node.is_some() || edge.is_some() => {
                node.into_iter().for_each(|node| self.read(age, Place { flow, node: Some(node), edge: None }));
                self.read(age, Place { flow, node, edge });
            }
            // What stands outside all flows is shown with their settings.
            place => {
                let flow = place.map(|place| place.flow).or(side.document.view().flows().first());
                flow.into_iter().for_each(|flow| self.read(age, Place { flow, node: None, edge: None }));
            }
        }
        self.known.get(&(age, at.key())).copied()
    }

    /// The innermost field that is or holds the entry.
    pub fn field(&mut self, age: Age, at: At<'d>) -> Option<&'static Field> {
        self.chain(age, at).into_iter().find_map(|at| match self.of(age, at)? {
            Label::Field(field) => Some(field),
            Label::Member(_) => None,
        })
    }

    /// The field or member that a person would say had changed, when something in it has.
    pub fn anchor(&mut self, age: Age, at: At<'d>) -> At<'d> {
        let mut below = at;
        for at in self.chain(age, at) {
            match self.of(age, at) {
                Some(Label::Field(field)) if !has_labelled_parts(field) => return at,
                Some(_) => return below,
                None => below = at,
            }
        }
        at
    }

    /// The labels that lead to an entry from its node, edge or flow. Names stand in where the catalog has none.
    pub fn path(&mut self, age: Age, at: At<'d>) -> String {
        let (mut steps, mut is_labelled) = (Vec::new(), false);
        for at in self.chain(age, at) {
            let label = self.of(age, at);
            match label {
                Some(Label::Field(field)) => steps.push(field.label.to_owned()),
                None if is_labelled || at.full_name().is_none() && !at.value().is_container() => {}
                _ => steps.push(self.name(age, at)),
            }
            is_labelled |= label.is_some();
        }
        steps.reverse();
        steps.dedup();
        if steps.is_empty() { "Value".into() } else { steps.join(" › ") }
    }

    /// What a member of a list or map goes by.
    pub fn name(&mut self, age: Age, at: At<'d>) -> String {
        let own =
            || ["name", "label", "id", "key"].into_iter().filter_map(|name| at.text(name)).find(|it| !it.is_empty());
        if let Some(name) = at.full_name().map(|name| name.as_str()).or_else(own).or(at.as_shown()) {
            return name.into();
        }
        if !self.numbers.contains_key(&(age, at.key())) {
            let items = at.parent().into_iter().flat_map(At::children);
            self.numbers.extend(items.map(|item| (age, item.key())).zip(1..));
        }
        format!("No. {}", self.numbers.get(&(age, at.key())).unwrap_or(&1))
    }

    /// The entry and its ancestors, short of their node, edge or flow.
    fn chain(&self, age: Age, at: At<'d>) -> Vec<At<'d>> {
        let owner = self.sides.of(age).place(at).map_or(Key::ROOT, key_of);
        at.ancestors().take_while(|at| at.key() != owner).collect()
    }

    fn read(&mut self, age: Age, place: Place<'d>) {
        if !self.read.insert((age, key_of(place))) {
            return;
        }
        let subject = place.edge.map(Subject::Edge).or(place.node.map(Subject::Node)).unwrap_or(Subject::Flow);
        let root = self.sides.of(age).document.root();
        for section in place.flow.shape.sections(root, place.flow, subject) {
            section.owner.find(root).into_iter().for_each(|owner| self.read_fields(age, owner, section.fields));
        }
    }

    fn read_fields(&mut self, age: Age, owner: At<'d>, fields: &'static [Field]) {
        for (field, at) in fields.iter().filter_map(|field| Some((field, field.find(owner)?))) {
            self.known.entry((age, at.key())).or_insert(Label::Field(field));
            match field.control {
                Control::Group(inner) => self.read_fields(age, at, inner),
                Control::Rows(of) | Control::Named(of) => {
                    for member in at.children() {
                        self.known.insert((age, member.key()), Label::Member(of));
                        self.read_fields(age, member, of.fields);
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
