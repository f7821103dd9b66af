//! Writing new entries in the manner of the module around them, or else as Prettier would.

use super::outline::Outline;
use super::{DEFINE_BUNDLE, DEFINE_FLOW, PACKAGE, PROTOTYPE, string};
use crate::syntax::json::{self, Place};
use crate::syntax::lines::{BREAKS, line_break};
use crate::tree::{At, Value};

const WIDTH: usize = 80;

/// Text of several lines is written as a template if it is longer than this.
const SHORT_TEXT: usize = 40;

/// So many entries show a file's manner.
const SAMPLED: usize = 200;

#[derive(Clone, Copy)]
pub struct Pen<'t> {
    /// The text that models stand in.
    text: &'t str,
    pub line_break: &'static str,
    pub step: &'t str,
    quote: char,
    quotes_names: bool,
    /// Inside the braces of a map on one line.
    padding: &'static str,
    pub trailing_comma: &'static str,
    /// What is called around each flow of a bundle.
    define_flow: Option<&'t str>,
}

pub fn print(root: At<'_>) -> String {
    let (helper, also) = if root.is_list() { (DEFINE_BUNDLE, ", defineFlow") } else { (DEFINE_FLOW, "") };
    let export = if root.is_list() { "const flows =" } else { "default" };
    let mut out = format!("import {{ {helper}{also} }} from \"{PACKAGE}\";\n\nexport {export} {helper}(");
    Pen::PRETTIER.value(&mut out, root, Place::default());
    out + ");"
}

impl<'t> Pen<'t> {
    const PRETTIER: Self = Self {
        text: "",
        line_break: "\n",
        step: "  ",
        quote: '"',
        quotes_names: false,
        padding: " ",
        trailing_comma: ",",
        define_flow: Some(DEFINE_FLOW),
    };

    pub fn of(text: &'t str, outline: &'t Outline, root: At<'_>) -> Self {
        let is_embedded = |at: &At<'_>| at.ancestors().any(|at| *at.value() == Value::EmbeddedMap);
        let sample: Vec<At<'_>> = root.descendants().take(SAMPLED).filter(|at| !is_embedded(at)).collect();
        let (mut pen, literal) = (Self::PRETTIER, |at: At<'_>| &text[json::value_range(at)]);
        // Backwards, so that the first to show a habit decides it.
        for &at in sample.iter().rev() {
            let (written, seat) = (literal(at), outline.seat(at));
            pen.quote = written.chars().next().filter(|first| ['"', '\''].contains(first)).unwrap_or(pen.quote);
            if is_bare(at.name()) {
                pen.quotes_names = text[seat.start..].starts_with(['"', '\'']);
            }
            let above = text[..seat.start].trim_end_matches([' ', '\t']);
            if above.ends_with(BREAKS) && above.len() < seat.start {
                pen.step = &text[above.len()..seat.start];
            }
            let Some(last) = at.last_child() else { continue };
            let closing = &text[outline.seat(last).end..at.span().end as usize];
            if closing.contains(BREAKS) {
                pen.trailing_comma = if closing.starts_with(',') { "," } else { "" };
            } else if at.is_map() {
                pen.padding = if written.starts_with("{ ") { " " } else { "" };
            }
        }
        let define_flow = outline.define_flow.as_ref().map(|helper| &*helper.call);
        Self { text, line_break: line_break(text), define_flow, ..pen }
    }

    pub fn name(self, out: &mut String, name: &str) {
        match name {
            PROTOTYPE => out.extend(["[\"", name, "\"]"]),
            _ if is_bare(name) && !self.quotes_names => out.push_str(name),
            _ => self.quoted(out, name),
        }
    }

    pub fn entry(self, out: &mut String, at: At<'_>, place: Place<'_>) {
        if let Some(name) = at.full_name() {
            self.name(out, name.as_str());
            out.push_str(": ");
        }
        let helper = self.define_flow.filter(|_| is_bundled(at));
        out.extend(helper.into_iter().flat_map(|helper| [helper, "("]));
        self.value(out, at, place);
        out.extend(helper.map(|_| ')'));
    }

    pub fn value(self, out: &mut String, at: At<'_>, place: Place<'_>) {
        match at.value() {
            Value::Text(text) if !place.is_inline && is_paragraph(text) => {
                string::write(out, text, '`', self.line_break)
            }
            Value::Text(text) => self.quoted(out, text),
            Value::EmbeddedMap => self.quoted(out, &json::compact(at)),
            Value::List | Value::Map => self.container(out, at, place, ""),
            other => out.push_str(other.as_shown().unwrap_or("null")),
        }
    }

    fn quoted(self, out: &mut String, text: &str) {
        let other = if self.quote == '"' { '\'' } else { '"' };
        let is_plainer = text.matches(other).count() < text.matches(self.quote).count();
        string::write(out, text, if is_plainer { other } else { self.quote }, self.line_break);
    }

    /// `comments` stay just inside the opening bracket.
    pub fn container(self, out: &mut String, at: At<'_>, place: Place<'_>, comments: &str) {
        let is_inline = comments.is_empty() && self.is_inline(at, place);
        let indent = if is_inline { place.indent.into() } else { [place.indent, self.step].concat() };
        let padding = if at.is_map() { self.padding } else { "" };
        let [first, between, last] = match is_inline {
            true => [["", "", padding], [",", "", " "], ["", "", padding]],
            false => [("", &*indent), (",", &*indent), (self.trailing_comma, place.indent)]
                .map(|(comma, indent)| [comma, self.line_break, indent]),
        };
        out.extend([if at.is_map() { "{" } else { "[" }, comments]);
        for child in at.children() {
            out.extend(if child.previous().is_none() { first } else { between });
            self.entry(out, child, Place { indent: &indent, is_inline, model: place.model.child(child) });
        }
        if at.first_child().is_some() {
            out.extend(last);
        }
        out.push(if at.is_map() { '}' } else { ']' });
    }

    fn is_inline(self, at: At<'_>, place: Place<'_>) -> bool {
        let like = place.model.opening(self.text, at).and(place.model.spelling(self.text));
        if like.is_some_and(|like| like.contains(BREAKS)) {
            return false;
        }
        // Where a neighbour is written on one long line, so may this be.
        let width = like.map_or(WIDTH, |like| WIDTH.max(place.indent.len() + 2 * like.len()));
        let room = width.checked_sub(place.indent.len() + 1);
        place.is_inline || at.parent().is_some() && !is_bundled(at) && room.and_then(|room| left(at, room)).is_some()
    }
}

/// What is left of `room` once the entry is written on one line. None if it should not be.
fn left(at: At<'_>, room: usize) -> Option<usize> {
    let room = room.checked_sub(at.full_name().map_or(0, |name| name.as_str().len() + 2))?;
    let has_several = |at: At<'_>| at.children().nth(1).is_some();
    match at.value() {
        Value::Text(text) if is_paragraph(text) => None,
        Value::Text(text) => room.checked_sub(text.chars().take(room).count() + 2),
        Value::List if has_several(at) && at.items().take(WIDTH).all(has_several) => None,
        Value::List | Value::Map | Value::EmbeddedMap => {
            let inside = room.checked_sub(if at.is_map() { 2 } else { 0 })?;
            at.children().try_fold(inside, |room, child| left(child, room.checked_sub(2)?))
        }
        other => room.checked_sub(other.as_shown().unwrap_or("null").len()),
    }
}

fn is_paragraph(text: &str) -> bool {
    text.len() > SHORT_TEXT && text.trim_end().contains('\n')
}

fn is_bundled(at: At<'_>) -> bool {
    *at.value() == Value::Map && at.parent().is_some_and(|parent| parent.is_list() && parent.parent().is_none())
}

fn is_bare(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_plain)
}
