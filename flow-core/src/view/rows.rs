//! What a card shows of its node, on the canvas and in a picture of it.

use super::{EdgeStyle, Exit, Flow, Node, NodeFacts};
use crate::catalog::Hue;
use crate::tree::Key;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: String,
    /// The part of the label that tells it from the others.
    pub gist: String,
    pub style: EdgeStyle,
    pub end: End,
}

/// Where an exit leads.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Nowhere,
    Line,
    Jump { title: String, hue: Hue },
    Missing { id: String },
}

/// More than a chip or its hint has room for.
const LONGEST_TITLE: usize = 200;
const MOST_SAVES: usize = 12;

impl Flow {
    /// One for each exit. `is_jump` is asked about edges.
    pub fn rows(&self, node: &Node, is_jump: impl Fn(Key) -> bool) -> Vec<Row> {
        let row = |exit: &Exit| {
            let edge = exit.edge.and_then(|index| self.edges().get(index));
            let end = match edge.map(|edge| (edge, self.target_of(edge), &edge.target.id)) {
                Some((edge, Some(to), _)) if is_jump(edge.key) => {
                    End::Jump { title: to.title.chars().take(LONGEST_TITLE).collect(), hue: to.kind.hue }
                }
                Some((_, Some(_), _)) => End::Line,
                Some((_, None, Some(id))) => End::Missing { id: id.to_string() },
                Some((_, None, None)) | None => End::Nowhere,
            };
            let others = node.exits.iter().take(MOST_COMPARED).map(|other| other.label.as_str());
            Row { gist: gist(&exit.label, others), label: exit.label.to_string(), style: exit.style, end }
        };
        node.exits.iter().map(row).collect()
    }

    /// Whether the conversation starts at this node although its kind does not say so.
    pub fn has_start_badge(&self, node: &Node) -> bool {
        node.role.has_input() && self.start_node().is_some_and(|start| start.key == node.key)
    }
}

impl NodeFacts {
    pub fn saves_line(&self) -> String {
        self.saves[..self.saves.len().min(MOST_SAVES)].join(", ")
    }
}

/// How many letters of a label a row surely shows.
const SHOWN_LETTERS: usize = 18;
const MOST_COMPARED: usize = 40;

/// Where labels begin alike for longer than a row shows, starts a word before they part.
fn gist<'a>(label: &str, others: impl Iterator<Item = &'a str>) -> String {
    let common =
        |other: &str| label.char_indices().zip(other.chars()).find(|((_, a), b)| a != b).map(|((at, _), _)| at);
    let shared = &label[..others.filter_map(common).max().unwrap_or(0)];
    match shared.rmatch_indices(' ').nth(1).filter(|_| shared.chars().count() > SHOWN_LETTERS) {
        Some((space, _)) => format!("…{}", &label[space + 1..]),
        None => label.into(),
    }
}

#[test]
fn labels_that_begin_alike_show_where_they_part() {
    let labels =
        ["The caller is known and wants to cancel", "The caller is known and wants to book", "The line is dead"];
    assert_eq!(labels.map(|label| gist(label, labels.into_iter())), ["…to cancel", "…to book", "The line is dead"]);
}
