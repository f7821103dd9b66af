//! The script of one flow, a page at a time.

use super::label;
use crate::catalog::{Control, Field, NodeKind};
use crate::document::Document;
use crate::search::{Passage, each_passage};
use crate::tree::Key;
use crate::view::{Exit, Flow, Node, Role};
use rustc_hash::FxHashMap;

/// How many steps are on a page.
pub const PAGE: usize = 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// Every node of the flow, in running order.
    pub order: Vec<Key>,
    /// Counts from 0.
    pub number: usize,
    /// The flow's own wording, on the first page.
    pub settings: Vec<Line>,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub node: Key,
    /// Its place in the running order, from 1.
    pub number: usize,
    pub title: String,
    pub kind: &'static NodeKind,
    pub is_reached: bool,
    pub is_end: bool,
    pub lines: Vec<Line>,
    pub ways: Vec<Way>,
}

/// A passage. Its text is read when it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub entry: Key,
    pub field: &'static Field,
    pub label: String,
}

/// An exit.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// Its edge's key, or else its row.
    pub id: u64,
    /// Empty if its lines say the same.
    pub label: String,
    pub lines: Vec<Line>,
    /// The node that it leads to, and that section's heading.
    pub target: Option<(Key, String)>,
}

impl Page {
    /// A number past the end gives the last page. The entry that is being `typed_in` is there even if it is empty.
    pub fn of(document: &Document, flow: &Flow, number: usize, typed_in: Option<Key>) -> Self {
        let running = flow.running_order();
        let order: Vec<Key> = running.all().map(|index| flow.nodes()[index].key).collect();
        let numbers: FxHashMap<Key, usize> = order.iter().copied().zip(1..).collect();
        let number = number.min(order.len().saturating_sub(1) / PAGE);
        let page_of = |node: &Node| numbers.get(&node.key).map(|place| (place - 1) / PAGE);

        let mut passages: FxHashMap<Key, Vec<Passage<'_>>> = FxHashMap::default();
        each_passage(document, &mut |passage| {
            let is_here = passage.flow.key == flow.key && passage.node.map_or(Some(0), page_of) == Some(number);
            if is_here && (Some(passage.entry.key()) == typed_in || is_worth_showing(&passage)) {
                let edge = passage.edge.map(|edge| edge.key);
                let owner = passage.node.map_or(flow.key, |node| edge.unwrap_or(node.key));
                passages.entry(owner).or_default().push(passage);
            }
        });
        let of = |owner: Key| passages.get(&owner).map_or(&[][..], Vec::as_slice);
        let line =
            |passage: &Passage<'_>| Line { entry: passage.entry.key(), field: passage.field, label: label(passage) };

        let way = |(row, exit): (usize, &Exit)| {
            let edge = exit.edge.and_then(|index| flow.edges().get(index));
            let own = edge.map_or(&[][..], |edge| of(edge.key));
            let is_repeated = own.iter().any(|passage| starts_alike(passage.text, &exit.label));
            let heading = |node: &Node| Some((node.key, format!("{}. {}", numbers.get(&node.key)?, node.title)));
            Way {
                id: edge.map_or(u64::MAX - row as u64, |edge| edge.key.0),
                label: if is_repeated { String::new() } else { exit.label.to_string() },
                lines: own.iter().map(line).collect(),
                target: edge.and_then(|edge| heading(flow.target_of(edge)?)),
            }
        };
        let section = |(place, index): (usize, usize)| {
            let node = &flow.nodes()[index];
            Section {
                node: node.key,
                number: place + 1,
                title: node.title.to_string(),
                kind: node.kind,
                is_reached: place < running.reached.len(),
                is_end: node.role == Role::End,
                lines: of(node.key).iter().map(line).collect(),
                ways: node.exits.iter().enumerate().map(way).collect(),
            }
        };
        let sections = running.all().enumerate().skip(number * PAGE).take(PAGE).map(section).collect();
        Self { order, number, settings: of(flow.key).iter().map(line).collect(), sections }
    }

    pub fn count(&self) -> usize {
        self.order.len().div_ceil(PAGE)
    }

    pub fn number_of(&self, node: Key) -> Option<usize> {
        self.order.iter().position(|key| *key == node).map(|place| place / PAGE)
    }
}

/// A title is there already, as the heading.
fn is_worth_showing(passage: &Passage<'_>) -> bool {
    let is_prose = passage.field.control == Control::Prose;
    let is_own = passage.edge.is_none() && passage.holder.is_none();
    let is_title = !is_prose && is_own && passage.node.is_some_and(|node| node.title == passage.text);
    !is_title && (!passage.text.trim().is_empty() || is_prose && !passage.field.rare)
}

/// A label may be the start of a text, on one line and cut short.
fn starts_alike(text: &str, label: &str) -> bool {
    let letters = |text| str::chars(text).filter(|c| !c.is_whitespace() && *c != '…');
    letters(text).take(letters(label).count()).eq(letters(label))
}
