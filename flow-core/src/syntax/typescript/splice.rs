//! Writing an edited tree by copying all that it can from the original module.

use super::expression::Holds;
use super::module::Module;
use super::outline::Outline;
use super::pen::Pen;
use super::reword::Chain;
use super::tokens::Tokens;
use crate::syntax::brackets::{Brackets, Side};
use crate::syntax::changes::Changes;
use crate::syntax::json::{self, Place, value_range};
use crate::syntax::pairing::pairs;
use crate::tree::{At, Value};
use std::ops::Range;

/// A new text for a part of the old one.
pub type Patch = (Range<usize>, String);

pub fn splice(text: &str, outline: &Outline, old: At<'_>, new: At<'_>, changes: &Changes, embedded: &[&str]) -> String {
    let pen = Pen::of(text, outline, old);
    let mut splicer = Splicer { text, outline, pen, changes, embedded, patches: Vec::new() };
    splicer.patch(old, new, Place::default());
    let written = patched(text, splicer.patches);
    if outline.used.is_empty() { written } else { patched(&written, abandoned(&written, outline)) }
}

/// The patches must not overlap.
pub fn patched(text: &str, mut patches: Vec<Patch>) -> String {
    patches.sort_unstable_by_key(|(range, _)| range.start);
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in patches {
        out.extend([&text[copied..range.start.max(copied)], &new]);
        copied = range.end;
    }
    out + &text[copied..]
}

/// Removes the constants that were part of the flow and that nothing names any more, with the comments just above.
fn abandoned(text: &str, before: &Outline) -> Vec<Patch> {
    let (mut module, mut patches) = (Module::parse(text).unwrap_or_default(), Vec::new());
    while let Some(constant) = module.constants.pop() {
        if constant.is_exported || constant.mentions > 0 || !before.used.contains(constant.name) {
            continue;
        }
        for item in &module.items[constant.items] {
            if let Holds::Constant(named) = item.holds {
                module.constants[named].mentions -= 1;
            }
        }
        let above = &text[constant.after..constant.statement.start];
        let blank = ["\n\n", "\n\r\n"].iter().find_map(|blank| Some(above.rfind(blank)? + blank.len()));
        let own = blank.filter(|&at| !above[..at].contains("/*")).unwrap_or(above.len());
        let end = text.len() - text[constant.statement.end..].trim_ascii_start().len();
        patches.push((constant.after + own..end, String::new()));
    }
    patches
}

struct Splicer<'t> {
    text: &'t str,
    outline: &'t Outline,
    pen: Pen<'t>,
    changes: &'t Changes,
    embedded: &'t [&'t str],
    /// One for each statement whose literal has changed.
    patches: Vec<Patch>,
}

impl<'t> Splicer<'t> {
    /// For a literal that has a statement to itself.
    fn patch(&mut self, old: At<'t>, new: At<'_>, place: Place<'t>) {
        if self.changes.is_changed(new) {
            let mut out = String::new();
            self.value(&mut out, old, new, Place { model: place.model, ..Place::default() });
            self.patches.push((value_range(old), out));
        }
    }

    fn entry(&mut self, out: &mut String, old: At<'t>, new: At<'_>, place: Place<'t>) {
        let (mut seat, value) = (self.outline.seat(old), value_range(old));
        if old.full_name() != new.full_name() {
            self.pen.name(out, new.name());
            match self.end_of_name(seat.start).filter(|&end| end < seat.end) {
                Some(end) => seat.start = end,
                None => out.push_str(": "),
            }
        }
        if seat.contains(&value.start) {
            out.push_str(&self.text[seat.start..value.start]);
            self.value(out, old, new, place);
            out.push_str(&self.text[value.end..seat.end]);
        } else {
            out.push_str(&self.text[seat]);
            self.patch(old, new, place);
        }
    }

    fn end_of_name(&self, start: usize) -> Option<usize> {
        let mut tokens = Tokens::at(self.text, start).ok()?;
        if tokens.take("[").ok()? {
            tokens.advance().ok()?;
        }
        Some(tokens.end())
    }

    fn value(&mut self, out: &mut String, old: At<'t>, new: At<'_>, place: Place<'t>) {
        let chain = || Chain::at(self.text, value_range(old));
        match (old.value(), new.value()) {
            _ if !self.changes.is_changed(new) => out.push_str(&self.text[value_range(old)]),
            _ if self.changes.is_rewritten(new) => self.pen.value(out, new, place),
            (Value::Text(_), Value::Text(new)) => chain().reword(out, new, self.pen.line_break),
            (Value::EmbeddedMap, Value::EmbeddedMap) => {
                let chain = chain();
                let inner = json::embed(Some((&chain.text, old)), new, self.changes, self.embedded);
                chain.reword(out, &inner, self.pen.line_break);
            }
            (Value::List, Value::List) | (Value::Map, Value::Map) => self.container(out, old, new, place),
            _ => self.pen.value(out, new, place),
        }
    }

    fn container(&mut self, out: &mut String, old: At<'t>, new: At<'_>, place: Place<'t>) {
        let (text, whole) = (self.text, value_range(old));
        if old.first_child().is_none() {
            return self.pen.container(out, new, place, text[whole.start + 1..whole.end - 1].trim_end());
        }
        let seats = old.children().map(|at| self.outline.seat(at));
        let brackets = Brackets::new(text, whole.clone(), seats, ", ", self.pen.line_break);
        let (indent, is_inline) = (brackets.indent().unwrap_or(place.indent), brackets.indent().is_none());
        out.push_str(&text[whole.start..whole.start + 1]);
        let (inside, mut left) = (out.len(), Side::Bracket);
        for pair in pairs(old, new, self.changes, place.model) {
            brackets.write_gap(out, std::mem::replace(&mut left, pair.side), pair.side);
            let place = Place { indent, is_inline, model: pair.model };
            match pair.old {
                Some(was) => self.entry(out, was, pair.new, place),
                None => self.pen.entry(out, pair.new, place),
            }
        }
        brackets.write_gap(out, left, Side::Bracket);
        if out[inside..].trim_start().is_empty() {
            out.truncate(inside);
        }
        out.push_str(&text[whole.end - 1..whole.end]);
    }
}
