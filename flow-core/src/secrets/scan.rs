//! The secrets in any text: a prompt, an address, a request's body, a line of a log or a whole file.

use super::names::{Suspicion, Written, without_scheme};
use super::{merged, shapes};
use std::ops::Range;

/// A bound on each look ahead, so that the scan stays linear.
const LONGEST_VALUE: usize = 4096;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// In order.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut scan = Scan { text, found: Vec::new(), pair: Pair::None };
    let (bytes, mut end) = (text.as_bytes(), 0);
    let is_word = |c: &u8| c.is_ascii_alphanumeric() || matches!(c, b'_' | b'-' | b'.');
    while let Some(gap) = bytes[end..].iter().position(u8::is_ascii_alphanumeric) {
        // The letter of an escape such as `\n` is no part of the word after it.
        let is_escape = gap > 0 && matches!(bytes[end + gap - 1..], [b'\\', b'n' | b't' | b'r', ..]);
        if bytes[end..end + gap].iter().any(|c| matches!(c, b'{' | b'}' | b'-')) {
            scan.pair = Pair::None;
        }
        let start = end + gap + usize::from(is_escape);
        end = start + bytes[start..].iter().take_while(|c| is_word(c)).count();
        scan.word(start..end);
    }
    merged(scan.found)
}

/// The half of a `{key, value}` that has been seen.
enum Pair {
    None,
    Key(Option<Suspicion>),
    Value(Range<usize>),
}

struct Scan<'t> {
    text: &'t str,
    found: Vec<Range<usize>>,
    pair: Pair,
}

impl Scan<'_> {
    fn add(&mut self, start: usize, range: Option<Range<usize>>) {
        self.found.extend(range.map(|range| start + range.start..start + range.end));
    }

    fn judge(&mut self, suspicion: Option<Suspicion>, value: Range<usize>, written: Written) {
        let secret = suspicion.and_then(|suspicion| suspicion.secret_in(&self.text[value.clone()], written));
        self.add(value.start, secret);
    }

    fn word(&mut self, range: Range<usize>) {
        let text = self.text;
        let (word, rest) = (&text[range.clone()], &text[range.end..]);
        if word.len() >= shapes::SHORTEST_TOKEN && shapes::is_token(word.trim_end_matches('.')) {
            self.add(range.start, Some(0..word.trim_end_matches('.').len()));
        } else if let Some(address) = rest.strip_prefix("://") {
            self.add(text.len() - address.len(), shapes::in_address(near(address)));
        } else if word == "PRIVATE" {
            self.add(range.end, shapes::in_key_block(rest));
        } else if word.eq_ignore_ascii_case("bearer") && rest.starts_with(' ') {
            self.judge(Some(Suspicion::NotAWord), value(text, range.end).0, Written::InProse);
        } else if let Some((sign, after)) = assignment(rest) {
            self.assigned(range, sign, text.len() - after.len());
        }
    }

    fn assigned(&mut self, name: Range<usize>, sign: Sign, from: usize) {
        let (text, word) = (self.text, &self.text[name.clone()]);
        let suspicion = Suspicion::of(word);
        if suspicion.is_none() && !matches!(word, "name" | "value") {
            return;
        }
        let (value, is_quoted) = value(text, from);
        let starts_line = || {
            let last = text[..name.start].trim_end_matches([' ', '\t', '-']).chars().next_back();
            last.is_none_or(|last| "\r\n{,\"'".contains(last))
        };
        let ends_line =
            || text[value.end..].trim_start_matches(' ').chars().next().is_none_or(|c| "\r\n#,}\"'".contains(c));
        let is_data = match sign {
            Sign::Equals => is_quoted || value.start == from,
            Sign::Colon => is_quoted || starts_line() && ends_line(),
            Sign::Is => false,
        };
        self.judge(suspicion, value.clone(), if is_data { Written::AsData } else { Written::InProse });
        self.pair = match (word, std::mem::replace(&mut self.pair, Pair::None)) {
            ("key" | "name", Pair::Value(earlier)) => {
                self.judge(Suspicion::of(&text[value]), earlier, Written::AsData);
                Pair::None
            }
            ("key" | "name", _) if sign == Sign::Colon => Pair::Key(Suspicion::of(&text[value])),
            ("value", Pair::Key(suspicion)) => {
                self.judge(suspicion, value, Written::AsData);
                Pair::None
            }
            ("value", _) if sign == Sign::Colon => Pair::Value(value),
            _ => Pair::None,
        };
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Colon,
    Equals,
    /// The word, as in "the password is".
    Is,
}

fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_VALUE)]
}

/// The sign that follows a name, and what follows that.
fn assignment(rest: &str) -> Option<(Sign, &str)> {
    let gap = rest.bytes().take(6).take_while(|c| matches!(c, b'\\' | b'"' | b'\'' | b' ')).count();
    match rest.as_bytes()[gap..] {
        [b'=', b'=', ..] => None,
        [b'=', ..] => Some((Sign::Equals, &rest[gap + 1..])),
        [b':', ..] => Some((Sign::Colon, &rest[gap + 1..])),
        [b'i', b's', b' ', ..] => Some((Sign::Is, &rest[gap + 2..])),
        _ => None,
    }
}

/// The value that starts at or after `from`, and whether it is in quotes. These may be escaped, or never closed.
fn value(text: &str, from: usize) -> (Range<usize>, bool) {
    let ahead = near(&text[from..]);
    let start = ahead.trim_start_matches([' ', '\t']);
    let bare = start.trim_start_matches('\\');
    let (inside, length, is_quoted) = match bare.chars().next().filter(|first| QUOTES.contains(first)) {
        Some(quote) => {
            let inside = &bare[1..];
            let value = inside.split([quote, '\n', '\r']).next().unwrap_or_default();
            (inside, value.trim_end_matches('\\').len(), true)
        }
        None => {
            let secret = without_scheme(start);
            let mut words = secret.split(|c: char| c.is_whitespace() || "&,;\"'`}<>)\\".contains(c));
            (start, start.len() - secret.len() + words.next().unwrap_or_default().trim_end_matches('.').len(), false)
        }
    };
    let start = from + ahead.len() - inside.len();
    (start..start + length, is_quoted)
}
