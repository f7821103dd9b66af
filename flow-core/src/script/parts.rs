//! One text, split into the lines that are spoken and the directions around them.

use super::quoting;
use crate::catalog::{Control, Field};
use crate::dialect::Dialect;
use crate::form::line_breaks;
use compact_str::CompactString;
use std::ops::Range;

/// A range of a text that the agent says word for word.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// With its tag and its quotation marks.
    pub whole: Range<usize>,
    pub words: Range<usize>,
    pub language: Option<CompactString>,
    pub fence: Fence,
}

/// What ends a part, and so cannot be written in it as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fence {
    Open,
    LineEnd,
    Quote(char),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Voice {
    Direction,
    /// In that language, if the text names one.
    Spoken(Option<CompactString>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub voice: Voice,
    /// As it is read and typed: without its quoting, and with `\n` for line breaks.
    pub text: String,
    /// The space, tags and marks since the part before.
    lead: String,
    written: String,
    fence: Fence,
}

/// Never empty. Joined, the parts are the text exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    parts: Vec<Part>,
    tail: String,
}

impl Parts {
    pub fn of(dialect: &dyn Dialect, field: &Field, text: &str) -> Self {
        let takes_breaks = field.control != Control::Line || text.trim().contains(['\r', '\n']);
        let plain = if takes_breaks { Fence::Open } else { Fence::LineEnd };
        let speeches = if field.control == Control::Prose { dialect.speech(field, text) } else { Vec::new() };
        let direction = |range| Some(trimmed(text, range)).filter(|range| !range.is_empty());

        let (mut ranges, mut from) = (Vec::new(), 0);
        for Speech { whole, words, language, fence } in speeches {
            ranges.extend(direction(from..whole.start).map(|range| (range, Voice::Direction, plain)));
            ranges.push((words, Voice::Spoken(language), fence));
            from = whole.end;
        }
        let last = direction(from..text.len()).or(ranges.is_empty().then_some(0..0));
        ranges.extend(last.map(|range| (range, Voice::Direction, plain)));

        let mut end = 0;
        let part = |(range, voice, fence): (Range<usize>, Voice, Fence)| {
            let (lead, written) = (text[end..range.start].to_owned(), text[range.clone()].to_owned());
            end = range.end;
            let said = if let Fence::Quote(close) = fence { unquoted(&written, close) } else { written.clone() };
            Part { voice, text: line_breaks::normalise(&said), lead, written, fence }
        };
        let parts = ranges.into_iter().map(part).collect();
        Self { parts, tail: text[end..].into() }
    }

    pub fn all(&self) -> &[Part] {
        &self.parts
    }

    /// Changes one part, and nothing around it.
    pub fn set(&mut self, index: usize, typed: &str) {
        let Some(part) = self.parts.get_mut(index).filter(|part| part.text != typed) else { return };
        part.text = if part.fence == Fence::LineEnd { line_breaks::join(typed) } else { typed.into() };
        let written = match part.fence {
            Fence::Quote(close) => quoting::write(&part.text, close, part.written.contains("''")),
            Fence::Open | Fence::LineEnd => part.text.clone(),
        };
        part.written = line_breaks::restore(&part.written, &written);
    }

    pub fn joined(&self) -> String {
        self.pieces().collect()
    }

    /// Whether they join into `text`.
    pub fn make(&self, text: &str) -> bool {
        self.pieces().try_fold(text, |rest, piece| rest.strip_prefix(piece)) == Some("")
    }

    fn pieces(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| [&*part.lead, &*part.written]).chain([&*self.tail])
    }
}

impl Part {
    pub fn takes_breaks(&self) -> bool {
        self.fence != Fence::LineEnd
    }
}

impl Speech {
    /// The words in `range` of `text`, after a tag that begins at `start`.
    pub fn unquoted(text: &str, start: usize, range: Range<usize>, fence: Fence) -> Self {
        let words = trimmed(text, range);
        Self { whole: start..words.end, words, language: None, fence }
    }
}

fn unquoted(written: &str, close: char) -> String {
    quoting::read(&format!("{written}{close}"), close).0
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let kept = text[range.clone()].trim_end();
    range.start + kept.len() - kept.trim_start().len()..range.start + kept.len()
}
