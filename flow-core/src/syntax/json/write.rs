//! Writing new JSON entries in the manner of the text around them.

use super::string::escape;
use crate::syntax::lines::{BREAKS, line_break};
use crate::syntax::model::Model;
use crate::tree::{At, Value};

/// Each string within a string doubles the backslashes. Beyond this many levels they are spelt so as not to.
const DOUBLINGS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Style<'t> {
    /// The text that models stand in.
    pub text: &'t str,
    pub line_break: &'static str,
    pub step: &'t str,
    pub colon: &'t str,
}

/// Where a value is written.
#[derive(Clone, Copy, Default)]
pub struct Place<'t> {
    /// Of the line that it starts on.
    pub indent: &'t str,
    /// Whether it shares that line with its siblings.
    pub is_inline: bool,
    pub model: Model<'t>,
}

pub fn print(root: At<'_>) -> String {
    let mut out = String::new();
    Style { colon: ": ", ..Style::COMPACT }.value(&mut out, root, Place::default());
    out
}

/// The text of a new embedded map.
pub fn compact(map: At<'_>) -> String {
    let mut out = String::new();
    Style::COMPACT.container(&mut out, map, Place { is_inline: true, ..Place::default() });
    out
}

impl<'t> Style<'t> {
    const COMPACT: Self = Self { text: "", line_break: "\n", step: "  ", colon: ":" };

    pub fn of(text: &'t str, root: At<'_>) -> Self {
        let head = |at: At<'_>| text.get(at.span().start as usize..at.span().value_start as usize);
        let named = root.descendants().find(|at| at.full_name().is_some());
        let colon = named.and_then(head).and_then(|head| head.rsplit_once('"')).map(|(_, colon)| colon);
        let indents = text.split(BREAKS).skip(1).map(|line| &line[..line.len() - line.trim_ascii_start().len()]);
        let step = indents.take(16).find(|indent| !indent.is_empty()).unwrap_or(Self::COMPACT.step);
        Self {
            text,
            line_break: line_break(text),
            step,
            colon: colon.filter(|colon| !colon.contains(BREAKS)).unwrap_or(": "),
        }
    }

    pub fn comma(self) -> &'static str {
        if self.colon.ends_with(' ') { ", " } else { "," }
    }

    pub fn entry(self, out: &mut String, at: At<'_>, place: Place<'_>) {
        if let Some(name) = at.full_name() {
            quote(out, name.as_str());
            out.push_str(self.colon);
        }
        self.value(out, at, place);
    }

    pub fn value(self, out: &mut String, at: At<'_>, place: Place<'_>) {
        match at.value() {
            Value::Text(text) => quote(out, text),
            Value::List | Value::Map => self.container(out, at, place),
            Value::EmbeddedMap => {
                out.push('"');
                escape_embedded(out, &compact(at), at);
                out.push('"');
            }
            other => out.push_str(other.as_shown().unwrap_or("null")),
        }
    }

    pub fn container(self, out: &mut String, at: At<'_>, place: Place<'_>) {
        let opening = place.model.opening(self.text, at);
        let is_inline = opening.map_or(place.is_inline, |opening| !opening.contains(BREAKS));
        let indent = if is_inline { place.indent.into() } else { [place.indent, self.step].concat() };
        let (first, between, last) = match opening.unwrap_or("") {
            padding if is_inline => ([padding, ""], [self.comma(), "", ""], [padding, ""]),
            _ => ([self.line_break, &indent], [",", self.line_break, &indent], [self.line_break, place.indent]),
        };
        out.push(if at.is_map() { '{' } else { '[' });
        for child in at.children() {
            out.extend(if child.previous().is_none() { &first[..] } else { &between[..] }.iter().copied());
            self.entry(out, child, Place { indent: &indent, is_inline, model: place.model.child(child) });
        }
        if at.first_child().is_some() {
            out.extend(last);
        }
        out.push(if at.is_map() { '}' } else { ']' });
    }
}

pub(super) fn quote(out: &mut String, text: &str) {
    out.push('"');
    escape(out, text);
    out.push('"');
}

/// Escapes a part of the text of `map`, which holds no raw control characters but spaces between tokens.
pub(super) fn escape_embedded(out: &mut String, text: &str, map: At<'_>) {
    if map.ancestors().filter(|at| *at.value() == Value::EmbeddedMap).count() <= DOUBLINGS {
        return escape(out, text);
    }
    for c in text.chars() {
        match c {
            '"' | '\\' | ..' ' => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
}
