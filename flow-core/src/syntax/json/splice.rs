//! Writing an edited tree by copying all that it can from the original JSON.

use super::read::read_from;
use super::string::{Escapes, escape};
use super::write::{Place, Style, compact, escape_embedded, quote};
use crate::syntax::brackets::{Brackets, Side};
use crate::syntax::changes::Changes;
use crate::syntax::lines::BREAKS;
use crate::syntax::pairing::pairs;
use crate::text::shared_ends;
use crate::tree::{At, Key, Tree, Value};
use std::ops::Range;

pub fn splice(text: &str, old: At<'_>, new: At<'_>, changes: &Changes, embedded: &[&str]) -> String {
    Splicer::run(text, old, new, changes, embedded).out
}

/// The text of the embedded map `new`, spliced into its original text if it has one.
pub fn embed(original: Option<(&str, At<'_>)>, new: At<'_>, changes: &Changes, embedded: &[&str]) -> String {
    let spliced = |(text, old)| Some(splice(text, inner_tree(text, old, embedded)?.root(), new, changes, embedded));
    original.and_then(spliced).unwrap_or_else(|| compact(new))
}

/// The tree of an embedded map, with its keys but with spans in its own `text`.
fn inner_tree(text: &str, old: At<'_>, embedded: &[&str]) -> Option<Tree> {
    let keys: Vec<Key> = [Key::ROOT].into_iter().chain(old.descendants().skip(1).map(At::key)).collect();
    read_from(text, 0, embedded).ok()?.with_keys(&keys)
}

pub fn value_range(at: At<'_>) -> Range<usize> {
    at.span().value_start as usize..at.span().end as usize
}

struct Splicer<'t> {
    text: &'t str,
    style: Style<'t>,
    changes: &'t Changes,
    embedded: &'t [&'t str],
    out: String,
    /// Each part that was copied, after its offset in `out`.
    copies: Vec<(usize, Range<usize>)>,
}

impl<'t> Splicer<'t> {
    fn run(text: &'t str, old: At<'t>, new: At<'_>, changes: &'t Changes, embedded: &'t [&'t str]) -> Self {
        let (style, out) = (Style::of(text, old), String::with_capacity(text.len()));
        let mut splicer = Self { text, style, changes, embedded, out, copies: Vec::new() };
        let whole = value_range(old);
        splicer.copy(0..whole.start);
        splicer.container(old, new, Place { is_inline: !text[whole.clone()].contains(BREAKS), ..Place::default() });
        splicer.copy(whole.end..text.len());
        splicer
    }

    fn copy(&mut self, range: Range<usize>) {
        self.copies.push((self.out.len(), range.clone()));
        self.out.push_str(&self.text[range]);
    }

    fn entry(&mut self, old: At<'t>, new: At<'_>, place: Place<'t>) {
        let (mut head, value) = (old.span().start as usize..old.span().value_start as usize, value_range(old));
        if old.full_name() != new.full_name() {
            quote(&mut self.out, new.name());
            head.start += self.text[head.clone()].rfind('"').map_or(0, |closing| closing + 1);
        }
        self.copy(head);
        match (old.value(), new.value()) {
            _ if !self.changes.is_changed(new) => self.copy(value),
            _ if self.changes.is_rewritten(new) => self.style.value(&mut self.out, new, place),
            (Value::Text(old), Value::Text(new)) => self.reword(value, old, new),
            (Value::List, Value::List) | (Value::Map, Value::Map) => self.container(old, new, place),
            (Value::EmbeddedMap, Value::EmbeddedMap) if self.embedded_map(old, new).is_some() => {}
            _ => self.style.value(&mut self.out, new, place),
        }
    }

    fn container(&mut self, old: At<'t>, new: At<'_>, place: Place<'t>) {
        if old.first_child().is_none() || new.first_child().is_none() || self.changes.is_rewritten(new) {
            return self.style.container(&mut self.out, new, place);
        }
        let whole = value_range(old);
        let ranges = old.children().map(|at| at.span().start as usize..at.span().end as usize);
        let brackets = Brackets::new(self.text, whole.clone(), ranges, self.style.comma(), self.style.line_break);
        let (indent, is_inline) = (brackets.indent().unwrap_or(place.indent), brackets.indent().is_none());
        let mut left = Side::Bracket;
        self.copy(whole.start..whole.start + 1);
        for pair in pairs(old, new, self.changes, place.model) {
            brackets.write_gap(&mut self.out, std::mem::replace(&mut left, pair.side), pair.side);
            let place = Place { indent, is_inline, model: pair.model };
            match pair.old {
                Some(was) => self.entry(was, pair.new, place),
                None => self.style.entry(&mut self.out, pair.new, place),
            }
        }
        brackets.write_gap(&mut self.out, left, Side::Bracket);
        self.copy(whole.end - 1..whole.end);
    }

    fn reword(&mut self, string: Range<usize>, old: &str, new: &str) {
        let inside = string.start + 1;
        let (escapes, (head, tail)) = (Escapes::of(&self.text[inside..string.end - 1], old), shared_ends(old, new));
        self.copy(string.start..inside + escapes.offset_in_spelling(head));
        escape(&mut self.out, &new[head..new.len() - tail]);
        self.copy(inside + escapes.offset_in_spelling(old.len() - tail)..string.end);
    }

    /// Splices the inner text, and gives what that copied the spelling that it had in the outer text.
    fn embedded_map(&mut self, old: At<'t>, new: At<'_>) -> Option<()> {
        let string = value_range(old);
        let text: String = serde_json::from_str(&self.text[string.clone()]).ok()?;
        let tree = inner_tree(&text, old, self.embedded)?;
        let inner = Splicer::run(&text, tree.root(), new, self.changes, self.embedded);
        let escapes = Escapes::of(&self.text[string.start + 1..string.end - 1], &text);
        let outer = |offset| string.start + 1 + escapes.offset_in_spelling(offset);
        let mut done = 0;
        self.copy(string.start..string.start + 1);
        for (at, copied) in &inner.copies {
            escape_embedded(&mut self.out, &inner.out[done..*at], new);
            self.copy(outer(copied.start)..outer(copied.end));
            done = at + copied.len();
        }
        self.copy(string.end - 1..string.end);
        Some(())
    }
}
