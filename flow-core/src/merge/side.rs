//! The three files, with the same keys, and what makes two of their entries the same.

use super::Whose;
use super::names::Names;
use crate::Document;
use crate::dialect::positions;
use crate::document::Source;
use crate::tree::{At, Key, KeyMaker, Name, Tree};
use crate::view::{Identity, Positions, View};
use std::hash::{DefaultHasher, Hash, Hasher};

pub(super) struct Sides {
    pub base: Side,
    pub ours: Side,
    pub theirs: Side,
}

impl Sides {
    pub fn of(&self, whose: Whose) -> &Side {
        match whose {
            Whose::Ours => &self.ours,
            Whose::Theirs => &self.theirs,
        }
    }
}

pub(super) struct Side {
    pub document: Document,
    pub names: Names,
}

/// What tells an entry from its siblings.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Label<'d> {
    Name(&'d Name),
    Id(&'d str),
    Content(u64),
}

/// The base of a file that both sides added.
pub(super) fn emptied(like: &Document) -> Document {
    let mut content = like.content.clone();
    content.source = Source { text: "".into(), keys: None };
    for child in like.root().children() {
        content.tree.remove(child.key());
    }
    Document { content, view: View::default() }
}

impl Side {
    pub fn keyed_like(base: &Document, document: Document, whose: Whose) -> Self {
        let document = document.keyed_like(base, &mut KeyMaker::seeded(whose as u64 + 1));
        Self { names: Names::of(&document), document }
    }

    pub fn tree(&self) -> &Tree {
        &self.document.content.tree
    }

    pub fn get(&self, key: Key) -> Option<At<'_>> {
        self.document.get(key)
    }

    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    pub fn is_node(&self, at: At<'_>) -> bool {
        self.document.view().node(at.key()).is_some_and(|(_, node)| node.identity != Identity::None)
    }

    /// Whether the entry only says where a card stands.
    pub fn is_position(&self, at: At<'_>) -> bool {
        let flow = || Some(self.document.view().node(at.parent()?.key())?.0);
        at.name() == positions::FIELD && flow().is_some_and(|flow| flow.positions == Positions::InFile)
    }

    /// Its name in a map, or else its id.
    pub fn title<'d>(&'d self, at: At<'d>) -> Option<Label<'d>> {
        let view = self.document.view();
        let field = match view.node(at.key()).map(|(_, node)| node.identity) {
            Some(Identity::Field(field)) => field,
            _ => "id",
        };
        let id = || at.get(field)?.as_shown().filter(|id| !id.is_empty());
        let flow = || at.is_map().then(|| view.flow(at.key()))?.map(|flow| flow.label());
        at.full_name().map(Label::Name).or_else(|| id().or_else(flow).map(Label::Id))
    }

    pub fn label<'d>(&'d self, at: At<'d>) -> Label<'d> {
        self.title(at).unwrap_or_else(|| Label::Content(self.essence(at)))
    }

    /// The same for entries that differ only in the order of their fields and the positions of their cards.
    pub fn essence(&self, at: At<'_>) -> u64 {
        let mut hasher = DefaultHasher::new();
        let children = at.children().filter(|&child| !self.is_position(child)).map(|child| self.essence(child));
        (at.full_name(), at.value()).hash(&mut hasher);
        match at.is_map() {
            true => children.fold(0, u64::wrapping_add).hash(&mut hasher),
            false => children.for_each(|child| child.hash(&mut hasher)),
        }
        hasher.finish()
    }

    /// Whether this side wrote something in the entry, which deleting it would lose. Moving a card is not writing.
    pub fn has_written_in(&self, at: At<'_>, base: &Side) -> bool {
        let is_as_it_was = |was: At<'_>| (was.full_name(), was.value()) == (at.full_name(), at.value());
        !base.get(at.key()).is_some_and(is_as_it_was)
            || at.children().any(|child| !self.is_position(child) && self.has_written_in(child, base))
    }
}
