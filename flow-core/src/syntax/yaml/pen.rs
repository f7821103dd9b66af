//! Writing new YAML entries in the manner of the text around them.

use super::gaps::{indentation, is_blank, lines};
use super::quoting::{self, Context, Quotes};
use crate::syntax::changes::Changes;
use crate::syntax::json;
use crate::syntax::lines::{BREAKS, line_start};
use crate::syntax::model::Model;
use crate::tree::{At, Name, Value};
use std::borrow::Cow;

/// Readers give up on a longer name unless a `?` announces it.
pub const LONGEST_PLAIN_NAME: usize = 1000;

pub fn print(root: At<'_>, longest_inline: usize) -> String {
    let mut pen = Pen { longest_inline, ..Pen::new("") };
    pen.root(root);
    pen.out
}

/// What the text so far ends with. A line's break is written only when the next line starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tip {
    /// The start of a line.
    Margin,
    /// A dash and its space, which the first entry of the item follows.
    Dash,
    Line,
    /// A `|` or `>` scalar, which would swallow what follows if that were indented as far.
    Lines {
        column: usize,
        indent: usize,
        keeps_blanks: bool,
        needs_break: bool,
    },
}

impl Tip {
    /// After the scalar that starts with `header`, in an entry at `column`.
    pub fn after_lines(header: &str, text: &str, column: usize, indent: usize) -> Self {
        let keeps_blanks = header.split([' ', '\r', '\n']).next().is_some_and(|signs| signs.contains('+'));
        let indent = if text.trim_ascii().is_empty() { column + 1 } else { indent };
        Self::Lines { column, indent, keeps_blanks, needs_break: text.ends_with('\n') }
    }
}

pub struct Pen<'t> {
    pub out: String,
    pub tip: Tip,
    /// The text that models stand in.
    text: &'t str,
    pub line_break: &'static str,
    /// How far a map's entries are indented from its name, and how far a list's dashes.
    pub step: usize,
    pub list_step: usize,
    /// In bytes. Longer text is written as a block even if it has one line.
    longest_inline: usize,
}

impl<'t> Pen<'t> {
    pub fn new(text: &'t str) -> Self {
        let (out, line_break) = (String::with_capacity(text.len()), crate::syntax::lines::line_break(text));
        Self { out, tip: Tip::Margin, text, line_break, step: 2, list_step: 2, longest_inline: usize::MAX }
    }

    /// Goes to where the next entry starts, by way of its original break and indentation if it has them.
    pub fn start_entry(&mut self, column: usize, margin: Option<&str>) {
        match (std::mem::replace(&mut self.tip, Tip::Line), margin) {
            (Tip::Dash, _) => {}
            (Tip::Margin, _) => self.indent(column),
            (_, Some(margin)) => self.out.push_str(margin),
            (_, None) => {
                self.out.push_str(self.line_break);
                self.indent(column);
            }
        }
    }

    fn indent(&mut self, column: usize) {
        self.out.extend(std::iter::repeat_n(' ', column));
    }

    /// Writes blank lines and comments, each of which starts with its line break.
    pub fn trivia(&mut self, trivia: &str) {
        for line in lines(trivia) {
            let content = line.trim_start_matches(BREAKS);
            let line_break = &line[..line.len() - content.len()];
            match &mut self.tip {
                Tip::Margin => self.out.extend([content, line_break]),
                Tip::Dash if is_blank(line) => {}
                Tip::Dash => {
                    let start = line_start(&self.out, self.out.len());
                    let margin = " ".repeat(indentation(&self.out[start..]));
                    self.out.insert_str(start, &[&margin, content.trim_ascii_start(), line_break].concat());
                }
                Tip::Lines { keeps_blanks: true, .. } if is_blank(line) => {}
                Tip::Lines { indent, needs_break, .. } if is_blank(line) => {
                    *needs_break = false;
                    self.out.push_str(if content.len() > *indent { line_break } else { line });
                }
                &mut Tip::Lines { column, indent, .. } if indentation(line) >= indent => {
                    self.start_entry(column, None);
                    self.out.push_str(content.trim_ascii_start());
                }
                _ => {
                    self.out.push_str(line);
                    self.tip = Tip::Line;
                }
            }
        }
    }

    /// Writes what follows the last entry.
    pub fn finish(mut self, rest: &str) -> String {
        let trivia = rest.strip_suffix("\r\n").or(rest.strip_suffix(BREAKS)).unwrap_or(rest);
        self.trivia(trivia);
        self.out.push_str(&rest[trivia.len()..]);
        if trivia == rest && matches!(self.tip, Tip::Lines { needs_break: true, .. }) {
            self.out.push_str(self.line_break);
        }
        self.out
    }

    pub fn root(&mut self, root: At<'_>) {
        match root.first_child() {
            Some(_) => self.children(root, 0, Model::default()),
            None => {
                self.start_entry(0, None);
                self.inline(root, Model::default());
            }
        }
    }

    fn children(&mut self, at: At<'_>, column: usize, model: Model<'t>) {
        for child in at.children() {
            self.start_entry(column, None);
            self.entry(child, column, model.child(child), "");
        }
    }

    /// `remark` is a comment for the end of the first line, with the spaces before it.
    pub fn entry(&mut self, at: At<'_>, column: usize, model: Model<'t>, remark: &str) {
        match at.full_name() {
            Some(name) => self.name(name, Some(column)),
            None => self.out.push('-'),
        }
        self.value(at, column, model, remark);
    }

    /// `column` is none within brackets.
    fn name(&mut self, name: &Name, column: Option<usize>) {
        let spelt = quoting::spell_name(name, Quotes::IfNeeded, column.map_or(Context::Brackets, |_| Context::Block));
        let is_long = spelt.len() > LONGEST_PLAIN_NAME;
        self.out.extend([if is_long { "? " } else { "" }, &spelt]);
        if let Some(column) = column.filter(|_| is_long) {
            self.start_entry(column, None);
        }
        self.out.push(':');
    }

    /// Writes what follows a colon or dash.
    pub fn value(&mut self, at: At<'_>, column: usize, model: Model<'t>, remark: &str) {
        let has_lines = || at.descendants().any(|at| at.as_str().is_some_and(|text| text.contains('\n')));
        if at.first_child().is_none() || *at.value() == Value::EmbeddedMap {
            self.out.push(' ');
            self.scalar(&scalar_of(at), self.quotes(model), column, remark);
        } else if model.opening(self.text, at).is_some() && !has_lines() {
            self.out.push(' ');
            self.inline(at, model);
            self.out.push_str(remark);
        } else {
            self.block(at, column, model, remark);
        }
    }

    /// Writes a filled container by indentation.
    pub fn block(&mut self, at: At<'_>, column: usize, model: Model<'t>, remark: &str) {
        self.out.push_str(remark);
        let step = match at.full_name() {
            None if remark.is_empty() => {
                self.out.push(' ');
                self.tip = Tip::Dash;
                2
            }
            None => 2,
            Some(_) if at.is_list() => self.list_step,
            Some(_) => self.step,
        };
        self.children(at, column + step, model);
    }

    pub fn scalar(&mut self, value: &Value, quotes: Quotes, column: usize, remark: &str) {
        let text = match value {
            Value::Text(text)
                if (text.contains('\n') || text.len() > self.longest_inline) && quoting::suits_lines(text) =>
            {
                text
            }
            _ => return self.out.extend([&quoting::spell(value, quotes, Context::Block), remark]),
        };
        let step = self.step.min(9);
        let sign = if quoting::needs_indentation_sign(text) { step.to_string() } else { String::new() };
        self.out.extend(["|", &sign, quoting::chomping(text), remark]);
        for line in text.split_terminator('\n') {
            self.start_entry(if line.is_empty() { 0 } else { column + step }, None);
            self.out.push_str(line);
        }
        self.tip = Tip::after_lines(quoting::chomping(text), text, column, column + step);
    }

    pub fn inline_entry(&mut self, at: At<'_>, model: Model<'t>) {
        if let Some(name) = at.full_name() {
            self.name(name, None);
            self.out.push(' ');
        }
        self.inline(at, model);
    }

    pub fn inline(&mut self, at: At<'_>, model: Model<'t>) {
        if at.first_child().is_none() || *at.value() == Value::EmbeddedMap {
            return self.out.push_str(&quoting::spell(&scalar_of(at), self.quotes(model), Context::Brackets));
        }
        let padding = model.opening(self.text, at).filter(|opening| *opening == " ").unwrap_or("");
        self.out.push(if at.is_map() { '{' } else { '[' });
        for child in at.children() {
            self.out.push_str(if child.previous().is_none() { padding } else { ", " });
            self.inline_entry(child, model.child(child));
        }
        self.out.extend([padding, if at.is_map() { "}" } else { "]" }]);
    }

    fn quotes(&self, model: Model<'t>) -> Quotes {
        model
            .spelling(self.text)
            .filter(|_| model.0.and_then(At::as_str).is_some())
            .map_or(Quotes::IfNeeded, Quotes::of)
    }
}

fn scalar_of(at: At<'_>) -> Cow<'_, Value> {
    match at.value() {
        Value::EmbeddedMap => Cow::Owned(Value::Text(json::embed(None, at, &Changes::default(), &[]).into())),
        other => Cow::Borrowed(other),
    }
}
