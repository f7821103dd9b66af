//! How large a document is, known without a pass over it, so that edits cannot take it past a limit unnoticed.

use super::{Content, Document, Note};
use crate::edit::Edit;
use crate::limits::{Excess, MAX_FILE_BYTES, MAX_NODES, MAX_VALUES};
use crate::tree::{Name, Row, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// Of the file as it was read, with an estimate of what edits have added and removed, notes included.
    pub bytes: usize,
    pub nodes: usize,
    pub values: usize,
}

impl Extent {
    /// A limit that it is past and has gone further past since `before`. What is too large can always be cut down.
    pub fn excess_since(self, before: Self) -> Option<Excess> {
        let measures = [
            (self.nodes, before.nodes.max(MAX_NODES), Excess::Nodes),
            (self.values, before.values.max(MAX_VALUES), Excess::Values),
            (self.bytes, before.bytes.max(MAX_FILE_BYTES), Excess::Bytes),
        ];
        measures.into_iter().find(|(now, most, _)| now > most).map(|(_, _, excess)| excess)
    }
}

impl Document {
    pub fn extent(&self) -> Extent {
        let Content { source, growth, tree, .. } = &self.content;
        let bytes = source.text.len().saturating_add_signed(*growth);
        Extent { bytes, nodes: self.view.node_count(), values: tree.entry_count() }
    }
}

impl Content {
    /// By how many bytes `edit` lengthens the file, were that written as indented JSON.
    pub(crate) fn growth_by(&self, edit: &Edit) -> isize {
        let rows_length = |parent, rows: &[Row]| {
            let above = self.tree.get(parent).map_or(0, |parent| parent.ancestors().count());
            rows.iter().map(|row| row_length(above, row)).sum()
        };
        let note_length = |note: &Option<Note>| note.as_ref().map_or(0, |note| quoted_length(&note.text));
        let (old, new): (usize, usize) = match edit {
            Edit::Set { old, new, .. } => (value_length(old), value_length(new)),
            Edit::Rename { old, new, .. } => (name_length(old), name_length(new)),
            Edit::Insert { parent, rows, .. } => (0, rows_length(*parent, rows)),
            Edit::Remove { parent, rows, .. } => (rows_length(*parent, rows), 0),
            Edit::Note { old, new, .. } => (note_length(old), note_length(new)),
            _ => (0, 0),
        };
        new as isize - old as isize
    }
}

fn row_length(above: usize, row: &Row) -> usize {
    let margin = 2 * (above + usize::from(row.depth));
    margin + row.name.as_ref().map_or(0, name_length) + value_length(&row.value) + ",\n".len()
}

fn name_length(name: &Name) -> usize {
    quoted_length(name.as_str()) + ": ".len()
}

fn value_length(value: &Value) -> usize {
    quoted_length(value.as_shown().unwrap_or("null"))
}

fn quoted_length(text: &str) -> usize {
    2 + text.len() + text.bytes().filter(|byte| matches!(byte, b'"' | b'\\' | ..b' ')).count()
}
