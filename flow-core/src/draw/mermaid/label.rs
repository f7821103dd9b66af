//! Text that Mermaid shows as it is.

use crate::draw::is_unprintable;
use std::fmt::{self, Display, Write};
use unicode_segmentation::UnicodeSegmentation;

const MOST_LETTERS: usize = 120;
/// Bounds letters that are made of very many marks.
const MOST_BYTES: usize = 2000;

/// Written in quotes, on one line, with every sign that could be syntax, Markdown or HTML as a character code.
pub struct Label<'t>(pub &'t str);

impl Label<'_> {
    pub fn is_blank(&self) -> bool {
        self.0.chars().all(is_gap)
    }

    fn shortened(&self) -> String {
        let whole = self.0.trim_matches(is_gap);
        let start = &whole[..whole.floor_char_boundary(MOST_BYTES)];
        let mut line = start.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let cut = line.grapheme_indices(true).nth(MOST_LETTERS).map(|(at, _)| at);
        if cut.is_some() || start.len() < whole.len() {
            line.truncate(line[..cut.unwrap_or(line.len())].trim_end().len());
            line.push('…');
        }
        line
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || is_unprintable(c) || c == '\u{feff}'
}

impl Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.shortened();
        out.write_char('"')?;
        for (at, c) in line.char_indices() {
            let (before, after) = (&line[..at], &line[at + c.len_utf8()..]);
            let is_plain = match c {
                // Mermaid finds `direction LR` even inside quotes.
                ' ' => !before.ends_with("direction"),
                '_' => before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric),
                // These would open a Markdown list, or make a link.
                '-' | '+' | '=' => at > 0,
                '.' | ')' => !before.bytes().all(|byte| byte.is_ascii_digit()) && !before.ends_with("www"),
                ',' | '?' | '!' | '\'' | '/' | '(' => true,
                _ => c.is_ascii_alphanumeric() || !c.is_ascii(),
            };
            if is_plain {
                out.write_char(c)?;
            } else {
                write!(out, "#{};", u32::from(c))?;
            }
            // Mermaid 11 uses these pairs as its own stand-ins for `&` and `;`. A word joiner parts them unseen.
            if matches!((c, after.chars().next()), ('ﬂ', Some('°')) | ('¶', Some('ß'))) {
                out.write_char('\u{2060}')?;
            }
        }
        out.write_char('"')
    }
}
