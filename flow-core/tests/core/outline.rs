//! A flow as short lines of text, and the edits that the dialects' tests repeat.

use crate::support::Editing;
use flow_core::edit::Address;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::view::{EdgeStyle, Flow, Node, Piece};
use flow_core::{Document, Key};
use serde_json::Value as Json;

/// What a card says, with each variable in angle brackets.
pub fn wording(node: &Node) -> String {
    let show = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Variable(name) => format!("<{name}>"),
    };
    node.says.0.iter().map(show).collect()
}

/// Each row of a card as `label -> target`, with `~>` for a fallback and `x>` for an inactive exit.
pub fn exits(flow: &Flow, node: &Node) -> Vec<String> {
    let show = |exit: &flow_core::view::Exit| {
        let arrow = match exit.style {
            EdgeStyle::Normal => "->",
            EdgeStyle::Fallback => "~>",
            EdgeStyle::Inactive => "x>",
        };
        match exit.edge.and_then(|edge| flow.edges()[edge].target.id.as_ref()) {
            Some(target) => format!("{} {arrow} {target}", exit.label),
            None => exit.label.to_string(),
        }
    };
    node.exits.iter().map(show).collect()
}

/// Each finding as `code` and the rest of its line from where it points.
pub fn pointed(text: &str) -> Vec<String> {
    let show = |found: &flow_core::check::Finding| {
        let line = text.lines().nth(found.position.line as usize - 1).unwrap();
        let rest: String = line.chars().skip(found.position.column as usize - 1).take(12).collect();
        format!("{:?} {} {rest}", found.severity, found.code)
    };
    crate::support::lint_locally(&Document::open(text).unwrap()).iter().map(show).collect()
}

pub fn messages(text: &str) -> String {
    crate::support::lint_locally(&Document::open(text).unwrap()).into_iter().map(|found| found.message + "\n").collect()
}

pub fn warnings(text: &str) -> String {
    Document::open(text).unwrap().export_warnings().join("\n")
}

/// `text` with its one `old` replaced.
pub fn with(text: &str, old: &str, new: &str) -> String {
    assert_eq!(text.matches(old).count(), 1, "`{old}` must occur once");
    text.replace(old, new)
}

impl Editing {
    pub fn data(&self) -> Json {
        self.document.root().to_json()
    }

    pub fn rows(&self, id: &str) -> Vec<String> {
        exits(self.flow(), self.node(id))
    }

    pub fn add_kind(&mut self, kind: &str) -> Key {
        let kind = self.flow().shape.palette().iter().find(|known| known.id == kind).unwrap();
        self.perform(Intent::AddNode { kind, at: Point::new(40.0, 80.0), pin: Vec::new() }).added.unwrap()
    }

    pub fn lead(&mut self, from: Key, row: usize, to: &str) {
        self.perform(Intent::Connect { from, row, to: self.key(to) });
    }

    pub fn cut(&mut self, from: &str, row: usize) {
        let edge = self.flow().edges()[self.node(from).exits[row].edge.unwrap()].key;
        self.perform(Intent::Delete(vec![edge]));
    }

    pub fn write(&mut self, node: &str, path: &[&str], value: Json) {
        self.perform(Intent::Set { at: Address::new(self.key(node), path), value });
    }

    pub fn give_id(&mut self, node: &str, id: &str) {
        self.perform(Intent::RenameNode { node: self.key(node), id: id.into() });
    }
}
