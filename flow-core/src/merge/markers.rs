//! Conflict markers around the lines in which two writings of one file differ.
//!
//! Both are cut where an entry that they share begins a line. A piece of one can then stand in for that piece of
//! the other, so that any mixture of choices is a well-formed file. A diff of lines would not promise that.

use super::{Whose, Written};
use crate::syntax::Syntax;
use crate::tree::{At, Key, Value};
use rustc_hash::FxHashSet;

const BOM: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub struct Markers {
    /// How many signs each has.
    pub size: usize,
}

impl Default for Markers {
    fn default() -> Self {
        Self { size: 7 }
    }
}

pub(super) struct Marked {
    pub text: String,
    /// Ours, then theirs.
    versions: [Written; 2],
    hunks: Vec<Hunk>,
}

struct Hunk {
    /// Of its first marker.
    line: usize,
    /// Where its piece ends in either version.
    ends: [usize; 2],
}

impl Marked {
    /// The line of the marker above an entry's conflict.
    pub fn line_of(&self, key: Key) -> usize {
        let hunk = [Whose::Ours as usize, Whose::Theirs as usize].into_iter().find_map(|side| {
            let at = self.versions[side].tree.get(key)?;
            let start = at.ancestors().filter(|&at| is_embedded(at)).last().unwrap_or(at).span().start as usize;
            self.hunks.get(self.hunks.partition_point(|hunk| hunk.ends[side] <= start))
        });
        hunk.or(self.hunks.last()).map_or(1, |hunk| hunk.line)
    }
}

fn is_embedded(at: At<'_>) -> bool {
    *at.value() == Value::EmbeddedMap
}

/// Where the entry's line starts, and what is before it there, if that is only indentation and dashes.
pub(super) fn margin<'t>(text: &'t str, at: At<'_>) -> Option<(usize, &'t str)> {
    let before = text.get(..at.span().start as usize)?;
    let above = before.trim_end_matches([' ', '\t', '-']);
    above.ends_with('\n').then(|| (above.len(), &before[above.len()..]))
}

pub(crate) fn line_break(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// The entries in the order of the text, without those within an embedded map or within one of `closed`.
pub(super) fn open_entries<'t>(root: At<'t>, closed: &FxHashSet<Key>, syntax: Syntax) -> Vec<At<'t>> {
    let mut closed_at = None;
    let open = root.walk().filter_map(move |(depth, at)| {
        if closed_at.is_some_and(|level| depth > level) {
            return None;
        }
        closed_at = (is_embedded(at) || closed.contains(&at.key())).then_some(depth);
        Some(at)
    });
    let mut entries: Vec<_> = open.collect();
    // A module's constants stand above the place where they are used.
    if syntax == Syntax::TypeScript {
        entries.sort_by_key(|at| at.span().start);
    }
    entries
}

impl Markers {
    /// For a file that is no flow: goes by lines alone.
    pub(crate) fn mark_lines(&self, ours: &str, theirs: &str) -> String {
        let mut page = Page { text: String::new(), line: 1, line_break: line_break(ours), size: self.size };
        let [own, other] = [ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        for run in similar::capture_diff_slices(similar::Algorithm::Myers, &own, &other) {
            page.piece(&own[run.old_range()].concat(), &other[run.new_range()].concat());
        }
        page.text
    }

    /// The lists in `reordered` are never cut, since a mixture of two orders would repeat an item.
    pub(super) fn mark(&self, ours: Written, theirs: Written, reordered: &FxHashSet<Key>) -> Marked {
        let cuts = open_entries(ours.tree.root(), reordered, ours.syntax).into_iter().filter_map(|at| {
            let (own, other) = (margin(&ours.text, at)?, margin(&theirs.text, theirs.tree.get(at.key())?)?);
            (own.1 == other.1).then_some([own.0, other.0])
        });
        let bom = if ours.text.starts_with(BOM) && theirs.text.starts_with(BOM) { BOM } else { "" };
        let mut page = Page { text: bom.into(), line: 1, line_break: line_break(&ours.text), size: self.size };
        let (mut hunks, mut starts) = (Vec::new(), [bom.len(); 2]);
        for ends in cuts.chain([[ours.text.len(), theirs.text.len()]]) {
            if ends[0] >= starts[0] && ends[1] >= starts[1] {
                let line = page.piece(&ours.text[starts[0]..ends[0]], &theirs.text[starts[1]..ends[1]]);
                hunks.extend(line.map(|line| Hunk { line, ends }));
                starts = ends;
            }
        }
        Marked { text: page.text, versions: [ours, theirs], hunks }
    }
}

struct Page {
    text: String,
    line: usize,
    line_break: &'static str,
    size: usize,
}

impl Page {
    /// Returns the line of the first marker, if the two differ.
    fn piece(&mut self, ours: &str, theirs: &str) -> Option<usize> {
        if ours == theirs {
            self.write(ours);
            return None;
        }
        let head = shared(ours.split_inclusive('\n'), theirs.split_inclusive('\n'));
        let (own, other) = (&ours[head..], &theirs[head..]);
        let tail = shared(own.split_inclusive('\n').rev(), other.split_inclusive('\n').rev());
        self.write(&ours[..head]);
        let line = self.line;
        self.marker("<", " ours");
        self.write(&own[..own.len() - tail]);
        self.marker("=", "");
        self.write(&other[..other.len() - tail]);
        self.marker(">", " theirs");
        self.write(&own[own.len() - tail..]);
        Some(line)
    }

    fn write(&mut self, text: &str) {
        self.line += text.bytes().filter(|&byte| byte == b'\n').count();
        self.text.push_str(text);
    }

    fn marker(&mut self, sign: &str, label: &str) {
        let is_mid_line = !matches!(&*self.text, "" | BOM) && !self.text.ends_with('\n');
        let opening = if is_mid_line { self.line_break } else { "" };
        self.write(&[opening, &sign.repeat(self.size), label, self.line_break].concat());
    }
}

/// The length of the lines with which both begin.
fn shared<'t>(ours: impl Iterator<Item = &'t str>, theirs: impl Iterator<Item = &'t str>) -> usize {
    ours.zip(theirs).take_while(|(own, other)| own == other).map(|(line, _)| line.len()).sum()
}
