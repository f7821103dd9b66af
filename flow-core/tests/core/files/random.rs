//! Random edits and intents, with the texts that are hardest to write.

use fastrand::Rng;
use flow_core::Document;
use flow_core::edit::Edit;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::tree::{At, KeyMaker, Name, Row, Value};
use flow_core::view::Flow;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "word", "two words", " ", "  ", "\n", "\n", "\n\n", "\t", "\r\n", ": ", ":", " #", "#", "- ", "?", ",", "'", "\"", "\\",
    "{name}", "[", "]", "{}", "*a", "&a", "!", "|", ">", "%", "---", "...", "<<", "=", "<<<<<<< ", "//", "no", "~", "007",
    "1.10", "1e3", "12:30", "2024-05-20", "Привет", "مرحبا", "नमस्ते", "你好", "😀", "\0", "\u{7f}", "\u{85}", "\u{a0}",
    "\u{2028}", "`", "$", "${", "*/", "\u{feff}",
];

fn pick<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choice(items.into_iter().collect::<Vec<T>>())
}

pub fn text(rng: &mut Rng) -> String {
    (0..rng.usize(..5)).filter_map(|_| rng.choice(PIECES).copied()).collect()
}

fn reworded(rng: &mut Rng, old: &str) -> String {
    let mut characters: Vec<char> = old.chars().collect();
    let start = rng.usize(..=characters.len());
    characters.splice(start..characters.len().min(start + rng.usize(..6)), text(rng).chars());
    characters.into_iter().collect()
}

fn name(rng: &mut Rng) -> Name {
    match rng.u8(..20) {
        0 => Name::NotText { written: rng.choice(["on", "12:30", "~", "-1", "word"]).unwrap().into() },
        1 => "long ".repeat(300).as_str().into(),
        2 | 3 => "definitionJson".into(),
        4 => "voice".into(),
        _ => text(rng).as_str().into(),
    }
}

fn value(rng: &mut Rng) -> Value {
    match rng.u8(..14) {
        0 => Value::Null,
        1 => Value::Bool(rng.bool()),
        2 => Value::Number(rng.choice(["0", "-0", "1.10", "1e3", "2.5E-3", ".inf", "0x1"]).unwrap().into()),
        3 => Value::Timestamp(rng.choice(["2024-05-20", "2024-05-20 10:00:00 +2", "soon"]).unwrap().into()),
        4 | 5 => Value::List,
        6 | 7 => Value::Map,
        8 => Value::EmbeddedMap,
        _ => Value::Text(text(rng).into()),
    }
}

fn push_rows(rng: &mut Rng, keys: &mut KeyMaker, rows: &mut Vec<Row>, depth: u8, is_named: bool) {
    let value = value(rng);
    rows.push(Row { depth, key: keys.key(), name: is_named.then(|| name(rng)), value: value.clone() });
    if value.is_container() && depth < 3 {
        (0..rng.u8(..4)).for_each(|_| push_rows(rng, keys, rows, depth + 1, value.is_map()));
    }
}

/// It may be one that the document refuses.
pub fn edit(rng: &mut Rng, keys: &mut KeyMaker, document: &Document) -> Option<Edit> {
    let at = pick(rng, document.root().descendants())?;
    let (key, parent, before) = (at.key(), at.parent().unwrap_or(at), at.previous().map(At::key));
    let place_in = |rng: &mut Rng, holder: At<'_>| pick(rng, holder.children().map(|at| Some(at.key())).chain([None]));
    Some(match (rng.u8(..8), at.value().clone()) {
        (0..3, Value::Text(old)) => {
            Edit::Set { key, new: Value::Text(reworded(rng, &old).into()), old: Value::Text(old) }
        }
        (3, old) => Edit::Set { key, old, new: value(rng) },
        (4, _) => Edit::Remove { parent: parent.key(), after: before, rows: at.to_subtree() },
        (5, _) => Edit::Rename { key, old: at.full_name()?.clone(), new: name(rng) },
        (6, _) => Edit::Reorder { key, old: before, new: place_in(rng, parent)? },
        (_, value) => {
            let (holder, mut rows) = (if value.is_container() { at } else { parent }, Vec::new());
            push_rows(rng, keys, &mut rows, 0, holder.is_map());
            Edit::Insert { parent: holder.key(), after: place_in(rng, holder)?, rows }
        }
    })
}

/// It may be one that the flow refuses.
pub fn intent(rng: &mut Rng, document: &Document, flow: &Flow) -> Option<Intent> {
    let (node, other) = (rng.choice(flow.nodes())?, rng.choice(flow.nodes())?);
    let point = Point::new(f64::from(rng.i16(..)), f64::from(rng.i16(..)) / 4.0);
    let field = pick(rng, document.get(node.key)?.descendants())?;
    Some(match rng.u8(..9) {
        0 => Intent::AddNode { kind: rng.choice(flow.shape.palette())?, at: point, pin: Vec::new() },
        1 => Intent::Move(vec![(node.key, point)]),
        2 => Intent::Delete(vec![node.key]),
        3 => Intent::Delete(vec![rng.choice(flow.edges())?.key]),
        4 => Intent::Connect { from: node.key, row: rng.usize(..=node.exits.len()), to: other.key },
        5 => Intent::RenameNode { node: node.key, id: text(rng) },
        6 => Intent::MakeStart(node.key),
        7 => Intent::Remove(field.key()),
        _ => Intent::Set { at: field.key().into(), value: reworded(rng, field.as_str()?).into() },
    })
}
