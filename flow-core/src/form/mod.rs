//! The inspector's model: the catalog's fields, resolved against a document.
//!
//! An `Input` is a place and a way of editing it. It holds no value and no children: those are read
//! when they are shown, so a form costs only as much as is unfolded.

mod change;
mod data;
mod exits;
mod faults;
mod home;
mod input;
pub mod line_breaks;
mod listed;
mod members;
mod offers;
mod others;
mod splice;

pub use change::Typed;
pub use data::DataKind;
pub use exits::{ExitRow, exit_rows, rename_exit, retarget};
pub use faults::Faults;
pub use home::Home;
pub use input::{Input, Widget};
pub use members::{Member, Members};
pub use offers::{End, Offer, Offers, node_offers};
pub use splice::{Splice, carried_caret, composed};

use crate::catalog::{Control, Presence, Storage};
use crate::dialect::{Section, Subject};
use crate::document::Document;
use crate::edit::Address;
use crate::intent::Intent;
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Reference};

/// The inputs of a flow, a node, an edge, or a map inside one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    pub main: Vec<Input>,
    pub advanced: Vec<Input>,
    /// The entries that the catalog does not know.
    pub others: Vec<Input>,
}

impl Form {
    pub fn of(document: &Document, flow: &Flow, subject: Subject<'_>) -> Self {
        let root = document.root();
        let sections = flow.shape.sections(root, flow, subject);
        let mut form = Self::resolve(root, &sections, None);
        form.others = others::of_subject(root, flow, subject, &sections, &form);
        match subject {
            Subject::Flow => {}
            // A card that is a list of edges has them as its exits.
            Subject::Node(node) => form.main.retain(|input| input.key(document) != Some(node.key)),
            Subject::Edge(edge) => form.set_ends_aside(root, edge),
        }
        form
    }

    /// Every edge has its two ends shown above its form. The field for its source is kept, to move it by.
    fn set_ends_aside(&mut self, root: At<'_>, edge: &Edge) {
        let (source, target) = (edge.source.as_ref().map(Reference::address), edge.target.address());
        let entry = |address: &Address| address.find(root).map(At::key);
        let is_source = |input: &Input| source.as_ref() == Some(&input.address);
        self.advanced.extend(self.main.extract_if(.., |input| is_source(input)));
        for inputs in [&mut self.main, &mut self.advanced] {
            inputs.retain(|input| {
                input.address != target && entry(&input.address).is_none_or(|key| Some(key) != entry(&target))
            });
            inputs.iter_mut().filter(|input| is_source(input)).for_each(|input| input.end = End::Source);
        }
    }

    /// The inputs inside a `Widget::Group`.
    pub fn within(document: &Document, group: &Input) -> Self {
        let Control::Group(fields) = group.field.control else { return Self::default() };
        let root = document.root();
        let sections = [Section { title: None, owner: group.address.clone(), fields }];
        let optional = Some(group).filter(|group| group.field.presence != Presence::Required);
        let mut form = Self::resolve(root, &sections, optional);
        form.others = others::of_group(root, group, &sections, &form);
        for input in form.main.iter_mut().chain(&mut form.advanced).filter(|_| group.prelude.is_some()) {
            input.prelude.clone_from(&group.prelude);
        }
        form
    }

    fn resolve(root: At<'_>, sections: &[Section], optional_group: Option<&Input>) -> Self {
        let mut form = Self::default();
        for section in sections {
            let mut heading = section.title;
            let shorthand = shorthand(root, section);
            for field in section.fields {
                let mut input = Input::of_field(root, &section.owner, field);
                match &shorthand {
                    Some(_) if field.storage == Storage::Shorthand => input.stand_for(&section.owner),
                    spell_out => input.prelude = spell_out.clone().map(Box::new),
                }
                input.optional_holders =
                    optional_group.filter(|_| field.within.is_empty()).map_or(0, |group| group.optional_holders + 1);
                if form.inputs().any(|earlier| earlier.id == input.id) {
                    continue;
                }
                if field.rare {
                    form.advanced.push(input);
                } else {
                    form.main.push(Input { heading: heading.take(), ..input });
                }
            }
        }
        form
    }

    /// The form to show in place of `last`. An edit can change which fields apply and which are rare, but none
    /// changes its place in front of the designer, and the one being typed in does not go.
    pub fn following(mut self, last: &Self, typing_in: Option<u64>) -> Self {
        let has_typing = |form: &Self| form.inputs().any(|input| Some(input.id) == typing_in);
        if has_typing(last) && !has_typing(&self) {
            return last.clone();
        }
        move_back(&mut self.main, &mut self.advanced, &last.advanced);
        move_back(&mut self.advanced, &mut self.main, &last.main);
        self
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.main.iter().chain(&self.advanced).chain(&self.others)
    }

    /// The entries that its inputs show.
    pub fn entries(&self, document: &Document) -> Vec<Key> {
        self.inputs().filter_map(|input| input.key(document)).collect()
    }
}

/// If the owner is written as the value of just one of its fields, what makes a map of it.
fn shorthand(root: At<'_>, section: &Section) -> Option<Intent> {
    let field = section.fields.iter().find(|field| field.storage == Storage::Shorthand)?;
    let text = section.owner.find(root)?.as_str()?;
    Some(Intent::Set { at: section.owner.clone(), value: serde_json::json!({ field.name: text }) })
}

/// Moves the inputs that `to` held last time back into it.
fn move_back(from: &mut Vec<Input>, to: &mut Vec<Input>, held: &[Input]) {
    for (index, was) in held.iter().enumerate() {
        if let Some(found) = from.iter().position(|input| input.id == was.id) {
            to.insert(index.min(to.len()), from.remove(found));
        }
    }
}
