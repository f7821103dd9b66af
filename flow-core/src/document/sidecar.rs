//! The small file beside a flow that holds its sticky notes, and the positions that its format has no place for.
//! It has one node a line, in the order of their ids, so that git merges two people's arranging.

use super::{Document, Note};
use crate::edit::Edit;
use crate::geometry::Point;
use crate::syntax::{self, ReadError};
use crate::tree::{At, Key, KeyMaker};
use crate::view::{Flow, Positions};
use rustc_hash::FxHashMap;
use serde_json::json;

const INVALID: &str = "invalid-layout";

impl Document {
    /// The file to save beside the flow, under [`crate::filenames::layout_name`]. None if there is nothing to keep in it.
    pub fn layout_text(&self) -> Option<String> {
        let written = |(name, flow): (String, &Flow)| {
            let placed = |(id, key)| Some((id, *self.content.layout.get(&key)?));
            let mut nodes: Vec<(String, Point)> = node_names(flow).filter_map(placed).collect();
            nodes.sort_by(|(a, _), (b, _)| a.cmp(b));
            let mut notes: Vec<&Note> = self.notes_on(flow.key).map(|(_, note)| note).collect();
            notes.sort_by_cached_key(|note| (&note.text, pair(note.corner)));
            let node = |(id, corner): &(String, Point)| format!("{}: {}", json!(id), pair(*corner));
            let note = |note: &&Note| format!(r#"{{ "at": {}, "text": {} }}"#, pair(note.corner), json!(note.text));
            let nodes = block("\"nodes\": {", nodes.iter().map(node), '}', 3);
            let notes = block("\"notes\": [", notes.iter().map(note), ']', 3);
            block(&format!("{}: {{", json!(name)), nodes.into_iter().chain(notes), '}', 2)
        };
        let flows = block("\"flows\": {", self.flow_names().filter_map(written), '}', 1)?;
        Some(format!("{{\n  {flows}\n}}\n"))
    }

    /// The edits that leave this with the positions and notes of `text` and no others. None stands for no file.
    /// What it says of nodes and flows that are not here is passed over.
    pub fn layout_edits(&self, text: Option<&str>, keys: &mut KeyMaker) -> Result<Vec<Edit>, ReadError> {
        let mut entries = text.map(read).transpose()?.unwrap_or_default();
        // The only flow keeps its layout when it is renamed.
        let only = (entries.len() == 1 && self.view.flows().len() == 1).then(|| entries.keys().next().cloned());
        let (mut edits, mut notes) = (Vec::new(), Vec::new());
        for (name, flow) in self.flow_names() {
            let entry = entries.remove(only.iter().flatten().next().unwrap_or(&name)).unwrap_or_default();
            let mut places: Vec<_> = node_names(flow).map(|(id, key)| (key, entry.nodes.get(&id).copied())).collect();
            // A position for the flow itself marks it as arranged.
            let mark = self.content.layout.get(&flow.key).copied();
            if places.iter().any(|(_, corner)| corner.is_some()) {
                places.push((flow.key, mark.or(Some(Point::default()))));
            } else if flow.positions == Positions::BesideFile {
                places.push((flow.key, None));
            }
            edits.extend(places.into_iter().filter_map(|(key, new)| {
                let old = self.content.layout.get(&key).copied();
                (old != new).then_some(Edit::Place { key, old, new })
            }));
            notes.extend(entry.notes.into_iter().map(|(corner, text)| Note { flow: flow.key, corner, text }));
        }
        edits.extend(self.note_edits(notes, keys));
        Ok(edits)
    }

    /// A note that was only moved, or only reworded, keeps its key.
    fn note_edits(&self, mut wanted: Vec<Note>, keys: &mut KeyMaker) -> Vec<Edit> {
        let mut held: Vec<(&Key, &Note)> = self.content.notes.iter().collect();
        let mut edits = Vec::new();
        let likenesses: [fn(&Note, &Note) -> bool; 3] =
            [|a, b| a == b, |a, b| a.text == b.text, |a, b| a.corner == b.corner];
        for is_like in likenesses {
            held.retain(|&(&key, old)| {
                let Some(index) = wanted.iter().position(|new| is_like(old, new)) else { return true };
                let new = wanted.remove(index);
                edits.extend((new != *old).then(|| Edit::Note { key, old: Some(old.clone()), new: Some(new) }));
                false
            });
        }
        edits.extend(held.into_iter().map(|(&key, old)| Edit::Note { key, old: Some(old.clone()), new: None }));
        edits.extend(wanted.into_iter().map(|new| Edit::Note { key: keys.key(), old: None, new: Some(new) }));
        edits
    }

    fn flow_names(&self) -> impl Iterator<Item = (String, &Flow)> {
        let flows = self.view.flows().iter();
        told_apart(flows.map(|flow| (flow.id_or_name(), flow)))
    }
}

fn node_names(flow: &Flow) -> impl Iterator<Item = (String, Key)> {
    told_apart(flow.nodes().iter().map(|node| (node.id.as_str(), node.key)))
}

/// The second `greet` is `greet#2`.
fn told_apart<'n, T>(named: impl Iterator<Item = (&'n str, T)>) -> impl Iterator<Item = (String, T)> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    named.map(move |(name, owner)| match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
        1 => (name.to_owned(), owner),
        count => (format!("{name}#{count}"), owner),
    })
}

fn pair(point: Point) -> String {
    // Adding zero turns -0 into 0.
    format!("[{}, {}]", point.x + 0.0, point.y + 0.0)
}

/// None if there are no lines.
fn block(opening: &str, lines: impl Iterator<Item = String>, closing: char, depth: usize) -> Option<String> {
    let indent = "  ".repeat(depth);
    let lines: Vec<String> = lines.map(|line| format!("\n{indent}  {line}")).collect();
    (!lines.is_empty()).then(|| format!("{opening}{}\n{indent}{closing}", lines.join(",")))
}

#[derive(Default)]
struct Entry {
    nodes: FxHashMap<String, Point>,
    notes: Vec<(Point, String)>,
}

fn read(text: &str) -> Result<FxHashMap<String, Entry>, ReadError> {
    let (_, tree) = syntax::read(text, &[])?;
    let fault = |at: At<'_>, message: &str| ReadError::at(text, at.span().start as usize, INVALID, message);
    let point = |at: At<'_>| {
        let numbers: Option<Vec<f64>> = at.items().map(|it| it.value().as_shown()?.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y]) if Point::new(x, y).is_drawable() => Ok(Point::new(x, y)),
            _ => Err(fault(at, "a position is two numbers, such as [120, 40]")),
        }
    };
    let note = |note: At<'_>| match (note.get("at"), note.get("text").and_then(|text| text.value().as_shown())) {
        (Some(corner), Some(words)) => Ok((point(corner)?, words.to_owned())),
        _ => Err(fault(note, "a note needs `at` and `text`")),
    };
    let entry = |flow: At<'_>| {
        let nodes = flow.get("nodes").into_iter().flat_map(At::entries);
        let nodes = nodes.map(|node| Ok((node.name().to_owned(), point(node)?))).collect::<Result<_, ReadError>>()?;
        let notes = flow.list("notes").map(note).collect::<Result<_, ReadError>>()?;
        Ok((flow.name().to_owned(), Entry { nodes, notes }))
    };
    let flows = tree.root().get("flows").filter(|flows| flows.is_map());
    flows.ok_or_else(|| fault(tree.root(), "a layout needs a map of `flows`"))?.entries().map(entry).collect()
}
