//! Carrying over one side's arranging. It never conflicts: a card that both moved stays where the receiver has it,
//! and a note that both changed is kept twice.

use super::ExchangeError;
use crate::Document;
use crate::document::Note;
use crate::edit::Edit;
use crate::geometry::Point;
use crate::tree::{Key, KeyMaker};

/// The edits that do to `receiver` what has been done to the layout from `base` to `giver`.
pub fn changes(
    base: Option<&Document>,
    giver: &Document,
    receiver: &Document,
    keys: &mut KeyMaker,
) -> Result<Vec<Edit>, ExchangeError> {
    if base.and_then(Document::layout_text) == giver.layout_text() {
        return Ok(Vec::new());
    }
    // With one text, all three have the same nodes in the same order, whatever was renamed.
    let text = receiver.export()?;
    let mut over_text = |document: &Document| -> Result<Layout, ExchangeError> {
        let mut moved = document.clone();
        moved.apply(&[document.replace_source(&text, keys)?])?;
        Ok(Layout::of(&moved))
    };
    let (base, given) = (base.map(&mut over_text).transpose()?.unwrap_or_default(), over_text(giver)?);
    let held = Layout::of(receiver);

    let mut edits = Vec::new();
    for (index, (&(key, old), &(_, new))) in held.places.iter().zip(&given.places).enumerate() {
        let was = base.places.get(index).and_then(|(_, corner)| *corner);
        if new.is_some() && new != was && (old == was || old.is_none()) {
            edits.push(Edit::Place { key, old, new });
        }
    }
    for (key, _, note) in held.notes.iter().filter(|note| base.has(note) && !given.has(note)) {
        edits.push(Edit::Note { key: *key, old: Some(note.clone()), new: None });
    }
    for (_, flow, note) in given.notes.iter().filter(|note| !base.has(note) && !held.has(note)) {
        let Some(flow) = receiver.view().flows().get(*flow) else { continue };
        edits.push(Edit::Note { key: keys.key(), old: None, new: Some(Note { flow: flow.key, ..note.clone() }) });
    }
    Ok(edits)
}

/// With the index of its flow.
type Placed = (Key, usize, Note);

#[derive(Default)]
struct Layout {
    /// Of each flow, which marks it as arranged, and then its nodes.
    places: Vec<(Key, Option<Point>)>,
    notes: Vec<Placed>,
}

impl Layout {
    fn of(document: &Document) -> Self {
        let mut layout = Self::default();
        for (index, flow) in document.view().flows().iter().enumerate() {
            let keys = [flow.key].into_iter().chain(flow.nodes().iter().map(|node| node.key));
            layout.places.extend(keys.map(|key| (key, document.content.layout.get(&key).copied())));
            let notes = document.content.notes.iter().filter(|(_, note)| note.flow == flow.key);
            layout.notes.extend(notes.map(|(key, note)| (*key, index, note.clone())));
        }
        layout
    }

    fn has(&self, (_, flow, note): &Placed) -> bool {
        self.notes.iter().any(|(_, index, own)| (index, own.corner, &own.text) == (flow, note.corner, &note.text))
    }
}
