//! The blank lines and comments between the entries of an indented list or map, and whose they are.

use crate::syntax::lines::{BREAKS, line_end};

/// The lines of `text`, each with the break before it.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = if text.starts_with("\r\n") { 2 } else { text.chars().next()?.len_utf8() };
        let line;
        (line, text) = text.split_at(line_end(text, first));
        Some(line)
    })
}

pub fn is_blank(line: &str) -> bool {
    line.trim_ascii().is_empty()
}

pub fn indentation(line: &str) -> usize {
    line.trim_start_matches(BREAKS).bytes().take_while(|&byte| byte == b' ').count()
}

/// What stands above one entry, from the top down.
#[derive(Clone, Copy, Default)]
pub struct Gap<'t> {
    /// Comments indented further than the entry. They end the one before.
    pub foot: &'t str,
    pub spacing: &'t str,
    /// Comments that a blank line parts from the entry, such as the heading of a section. They outlive it.
    pub heading: &'t str,
    pub comments: &'t str,
    /// The break and indentation of the entry's own line, unless it shares that with a dash.
    pub margin: Option<&'t str>,
}

impl<'t> Gap<'t> {
    /// `text` reaches from the end of the line before to the start of the entry.
    pub fn new(text: &'t str, is_first: bool) -> Self {
        let Some(margin) = lines(text).last() else { return Self::default() };
        let rest = &text[..text.len() - margin.len()];
        let is_deeper = |line: &str| !is_first && !is_blank(line) && indentation(line) > indentation(margin);
        let (below, _) = split_while(rest, |line| is_blank(line) || is_deeper(line));
        let (foot, rest) = rest.split_at(end_of_last(below, is_deeper));
        let (spacing, rest) = split_while(rest, is_blank);
        let (heading, comments) = rest.split_at(end_of_last(rest, is_blank));
        Self { foot, spacing, heading, comments, margin: Some(margin) }
    }
}

fn split_while(text: &str, holds: impl Fn(&str) -> bool) -> (&str, &str) {
    text.split_at(lines(text).take_while(|line| holds(line)).map(str::len).sum())
}

/// Where the last line of that sort ends.
pub fn end_of_last(text: &str, is_sought: impl Fn(&str) -> bool) -> usize {
    let ends = lines(text).scan(0, |end, line| {
        *end += line.len();
        Some((*end, line))
    });
    ends.filter(|(_, line)| is_sought(line)).last().map_or(0, |(end, _)| end)
}

/// The gaps of one list or map, once some of its entries have been removed.
pub struct Gaps<'t> {
    gaps: Vec<Gap<'t>>,
    /// For each entry that stays, and for the end: the headings of the removed entries just before it.
    orphans: Vec<String>,
    first_spacing: &'t str,
}

impl<'t> Gaps<'t> {
    pub fn new(mut gaps: Vec<Gap<'t>>, stays: &[bool]) -> Self {
        let first_spacing = gaps.first().map_or("", |gap| gap.spacing);
        if let [first, second, ..] = &mut gaps[..] {
            first.spacing = second.spacing;
        } else if let [only] = &mut gaps[..] {
            only.spacing = "";
        }
        let mut orphans = vec![String::new(); gaps.len() + 1];
        for index in (0..gaps.len()).filter(|&index| !stays[index]) {
            let Gap { spacing, heading, .. } = gaps[index];
            orphans[index + 1] = std::mem::take(&mut orphans[index]) + heading;
            // A blank line that opened a group of entries goes on opening it.
            if let Some(next) = gaps.get_mut(index + 1).filter(|next| next.spacing.is_empty()) {
                next.spacing = spacing;
            }
        }
        Self { gaps, orphans, first_spacing }
    }

    /// The blank lines above an entry. `previous` is the last original entry before it, or none at the top.
    pub fn spacing(&self, entry: Option<usize>, is_first: bool, previous: Option<usize>) -> &'t str {
        match entry {
            _ if is_first => self.first_spacing,
            Some(index) => self.gaps[index].spacing,
            None => {
                let neighbours = self.gaps[previous.unwrap_or(0)..].iter().take(2);
                neighbours.map(|gap| gap.spacing).min_by_key(|spacing| spacing.len()).unwrap_or("")
            }
        }
    }

    pub fn comments_above(&self, entry: usize) -> [&str; 3] {
        [&self.orphans[entry], self.gaps[entry].heading, self.gaps[entry].comments]
    }

    pub fn margin(&self, entry: usize) -> Option<&'t str> {
        self.gaps[entry].margin
    }

    pub fn comments_below(&self, entry: usize) -> &'t str {
        self.gaps.get(entry + 1).map_or("", |next| next.foot)
    }

    pub fn comments_at_end(&self) -> &str {
        let orphans = &self.orphans[self.gaps.len()];
        &orphans[..end_of_last(orphans, |line| !is_blank(line))]
    }
}
