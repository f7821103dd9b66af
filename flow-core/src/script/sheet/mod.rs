//! The wording as CSV, with one row for each spoken line or direction, and its way back from a spreadsheet.

mod cells;
mod read;
mod review;

pub use cells::Doubt;
pub use review::{Change, Review, Run, rewordings};

use super::{Parts, Voice, label, step};
use crate::document::Document;
use crate::search::each_passage;
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;

const ADDRESS: &str = "Address";
const TEXT: &str = "Text";
const CHECK: &str = "Check";

struct Row {
    /// The names and ids that lead to it, so it is the same in every copy of the file.
    address: String,
    step: String,
    field: String,
    entry: Key,
    part: usize,
    text: String,
}

/// UTF-8 with the mark by which spreadsheets know it.
pub fn write(document: &Document) -> Result<String, csv::Error> {
    let mut bytes = Vec::from("\u{feff}");
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.quote_style(csv::QuoteStyle::Always).terminator(csv::Terminator::CRLF).from_writer(&mut bytes);
    writer.write_record([ADDRESS, "Node", "Field", TEXT, CHECK])?;
    for Row { address, step, field, text, .. } in rows(document) {
        if !text.is_empty() {
            writer.write_record(
                [&address, &step, &field, &text, &cells::check(&text)].map(|cell| cells::guarded(cell)),
            )?;
        }
    }
    writer.flush()?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn rows(document: &Document) -> Vec<Row> {
    let (mut rows, mut paths) = (Vec::new(), Paths::default());
    each_passage(document, &mut |passage| {
        let (path, parts) = (paths.of(passage.entry), Parts::of(document.dialect(), passage.field, passage.text));
        for (index, part) in parts.all().iter().enumerate() {
            let field = match &part.voice {
                Voice::Direction => label(&passage),
                Voice::Spoken(None) => format!("{} (spoken)", label(&passage)),
                Voice::Spoken(Some(language)) => format!("{} (spoken, {language})", label(&passage)),
            };
            let address = if index == 0 { path.clone() } else { format!("{path}#{}", index + 1) };
            let (step, entry, text) = (step(&passage).into(), passage.entry.key(), part.text.trim().into());
            rows.push(Row { address, step, field, entry, part: index, text });
        }
    });
    rows
}

#[derive(Default)]
struct Paths {
    /// Of the items of each list that has been met, from 1.
    places: FxHashMap<Key, usize>,
    uses: FxHashMap<String, usize>,
}

impl Paths {
    fn of(&mut self, entry: At<'_>) -> String {
        let mut segments: Vec<String> = entry.ancestors().filter_map(|at| self.segment(at)).collect();
        segments.reverse();
        let path = segments.join("/").replace(|c: char| c.is_control() || c == '#' || c == '~', "_").trim().to_owned();
        let uses = self.uses.entry(path.clone()).or_default();
        *uses += 1;
        if *uses == 1 { path } else { format!("{path}~{uses}") }
    }

    fn segment(&mut self, at: At<'_>) -> Option<String> {
        let parent = at.parent()?;
        if parent.is_map() {
            return Some(at.name().into());
        }
        if let Some(id) = at.get("id").and_then(At::as_shown).filter(|id| !id.is_empty()) {
            return Some(id.into());
        }
        if !self.places.contains_key(&at.key()) {
            self.places.extend(parent.children().map(At::key).zip(1..));
        }
        self.places.get(&at.key()).map(usize::to_string)
    }
}
