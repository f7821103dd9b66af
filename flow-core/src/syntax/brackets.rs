//! The commas, spaces and comments between the entries of a container in brackets.

use super::lines::{BREAKS, line_end, line_start};
use super::typescript::comment_length;
use std::ops::Range;

/// What stands on one side of a gap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Bracket,
    /// An original entry, by its original place.
    Old(usize),
    New,
}

pub(super) struct Brackets<'t> {
    /// Before each original entry, and before the closing bracket.
    gaps: Vec<&'t str>,
    /// For a gap between entries where the original has none.
    comma: &'t str,
    /// If there are comments: what starts an entry's line.
    margin: Option<String>,
}

impl<'t> Brackets<'t> {
    /// `whole` includes the brackets, and there is at least one entry.
    pub fn new(
        text: &'t str,
        whole: Range<usize>,
        entries: impl Iterator<Item = Range<usize>>,
        comma: &'t str,
        line_break: &str,
    ) -> Self {
        let (mut gaps, mut from) = (Vec::new(), whole.start + 1);
        for entry in entries {
            gaps.push(&text[from..entry.start]);
            from = entry.end;
        }
        gaps.push(&text[from..whole.end - 1]);
        let margin = gaps.iter().any(|gap| has_comment(gap)).then(|| {
            let first = whole.start + 1 + gaps[0].len();
            match indent_after(gaps[0]) {
                Some(indent) => [line_break, indent].concat(),
                None if !gaps.iter().any(|gap| gap.contains(BREAKS)) => " ".into(),
                None => format!("{line_break}{}", " ".repeat(text[line_start(text, first)..first].chars().count())),
            }
        });
        Self { gaps, comma, margin }
    }

    /// The indentation of the entries, if they start on lines of their own.
    pub fn indent(&self) -> Option<&'t str> {
        indent_after(self.gaps[0])
    }

    pub fn write_gap(&self, out: &mut String, left: Side, right: Side) {
        let last = self.gaps.len() - 1;
        let (after, before) = (gap_beside(left, 0, 1), gap_beside(right, last, 0));
        match (&self.margin, left, right) {
            _ if after.is_some() && after == before => out.extend(after.map(|gap| self.gaps[gap])),
            (Some(margin), ..) => {
                if left != Side::Bracket && (right != Side::Bracket || comma_in(self.gaps[last]).is_some()) {
                    out.push(',');
                }
                // A comment at the end of a line belongs to the entry before it, and one on its own to the next.
                let remark = after.map(|gap| self.split(gap).0).filter(|remark| has_comment(remark));
                let is_inline = !margin.contains(BREAKS);
                out.extend(remark.as_deref().map(|remark| if is_inline { remark.trim_end() } else { remark }));
                let above = before.map(|gap| self.split(gap).1).filter(|above| !above.is_empty());
                let padding = if self.gaps[0].starts_with(' ') { " " } else { "" };
                let is_padded = is_inline && [left, right].contains(&Side::Bracket);
                out.push_str(above.as_deref().unwrap_or(if is_padded { padding } else { margin }));
            }
            (None, Side::Bracket, _) => out.push_str(self.gaps[0]),
            (None, _, Side::Bracket) => out.push_str(self.gaps[last]),
            _ if last > 1 => out.push_str(self.gaps[before.or(after).unwrap_or(last).clamp(1, last - 1)]),
            _ if self.indent().is_some() => out.extend([",", self.gaps[0]]),
            _ => out.push_str(self.comma),
        }
    }

    /// A gap without its comma: its first line, and the rest.
    fn split(&self, gap: usize) -> (String, String) {
        let mut first = self.gaps[gap].to_owned();
        if let Some(comma) = comma_in(&first) {
            first.remove(comma);
        }
        let rest = first.split_off(find_outside_comments(&first, &BREAKS).unwrap_or(first.len()));
        (first, rest)
    }
}

fn gap_beside(side: Side, at_bracket: usize, shift: usize) -> Option<usize> {
    match side {
        Side::Bracket => Some(at_bracket),
        Side::Old(place) => Some(place + shift),
        Side::New => None,
    }
}

/// The indentation of the last line of a gap, if it has several.
fn indent_after(gap: &str) -> Option<&str> {
    let (_, line) = gap.rsplit_once(BREAKS)?;
    Some(&line[..line.len() - line.trim_ascii_start().len()])
}

fn has_comment(gap: &str) -> bool {
    gap.contains(['#', '/'])
}

fn comma_in(gap: &str) -> Option<usize> {
    find_outside_comments(gap, &[','])
}

fn find_outside_comments(gap: &str, wanted: &[char]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += match gap[at..].chars().next()? {
            found if wanted.contains(&found) => return Some(at),
            '#' => line_end(gap, at) - at,
            other => comment_length(&gap[at..]).unwrap_or(other.len_utf8()),
        };
    }
}
