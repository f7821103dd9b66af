//! The few tokens that literals, imports and types are made of.

use super::invalid;
use super::string::{self, QUOTES};
use crate::syntax::Fault;
use crate::syntax::json::Escapes;
use std::borrow::Cow;

pub const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// Anything that starts like one.
    Number,
    Text,
    /// `=>`, `...`, or any other single character.
    Sign,
    End,
}

/// A text, read up to one token.
#[derive(Clone)]
pub struct Tokens<'t> {
    pub text: &'t str,
    pub kind: Kind,
    /// The token as it is written.
    pub written: &'t str,
    pub start: usize,
    /// What a `Kind::Text` says.
    pub value: Cow<'t, str>,
    /// Where the token before it ended.
    pub passed: usize,
}

impl<'t> Tokens<'t> {
    /// At the first token from `offset` on.
    pub fn at(text: &'t str, offset: usize) -> Result<Self, Fault> {
        let mut tokens = Self { text, kind: Kind::End, written: "", start: offset, value: "".into(), passed: offset };
        tokens.advance()?;
        Ok(tokens)
    }

    pub fn of_module(text: &'t str) -> Result<Self, Fault> {
        let bom = crate::syntax::bom_length(text);
        Self::at(text, if text[bom..].starts_with("#!") { crate::syntax::lines::line_end(text, bom) } else { bom })
    }

    pub fn end(&self) -> usize {
        self.start + self.written.len()
    }

    /// Moves on, and returns the token that it leaves. After a fault it has not moved.
    pub fn advance(&mut self) -> Result<&'t str, Fault> {
        let mut rest = self.text[self.end()..].trim_start_matches(is_space);
        while rest.starts_with("//") || rest.starts_with("/*") {
            let unclosed = || invalid(self.text.len() - rest.len(), "this comment is never closed");
            rest = rest[comment_length(rest).ok_or_else(unclosed)?..].trim_start_matches(is_space);
        }
        let start = self.text.len() - rest.len();
        let (kind, length) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some(quote) if QUOTES.contains(&quote) => {
                let end;
                (self.value, end) = string::read(self.text, start, &mut Escapes::default())?;
                (Kind::Text, end - start)
            }
            _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                (Kind::Number, number_length(rest))
            }
            Some(first) if is_in_word(first) => (Kind::Word, rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())),
            _ if rest.starts_with("...") => (Kind::Sign, 3),
            _ if rest.starts_with("=>") => (Kind::Sign, 2),
            Some(sign) => (Kind::Sign, sign.len_utf8()),
        };
        (self.kind, self.passed, self.start) = (kind, self.end(), start);
        Ok(std::mem::replace(&mut self.written, &rest[..length]))
    }

    /// Moves on if this is the token.
    pub fn take(&mut self, written: &str) -> Result<bool, Fault> {
        if self.written == written { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub fn starts_line(&self) -> bool {
        self.text[self.passed..self.start].contains(LINE_ENDS)
    }
}

/// The length of the comment that `text` starts with, without the break after it.
pub fn comment_length(text: &str) -> Option<usize> {
    match text.strip_prefix("/*") {
        Some(inside) => inside.find("*/").map(|length| length + 4),
        None => text.starts_with("//").then(|| text.find(LINE_ENDS).unwrap_or(text.len())),
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\u{85}' || c == '\u{feff}'
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn number_length(text: &str) -> usize {
    let (is_hexadecimal, mut previous) = (text.starts_with("0x") || text.starts_with("0X"), ' ');
    let is_past = |c: char| {
        let is_exponent = matches!((std::mem::replace(&mut previous, c), c), ('e' | 'E', '+' | '-')) && !is_hexadecimal;
        !(is_in_word(c) || c == '.' || is_exponent)
    };
    text.find(is_past).unwrap_or(text.len())
}

/// What an unsigned number literal is worth.
pub fn number(written: &str) -> Option<f64> {
    let (radix, digits) = match written.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &written[2..]),
        [b'0', b'o' | b'O', ..] => (8, &written[2..]),
        [b'0', b'b' | b'B', ..] => (2, &written[2..]),
        [b'0', b'0'..=b'9' | b'_', ..] => return None,
        _ => (10, written),
    };
    let is_digit = |c: char| c.is_digit(radix);
    let is_separator = |(at, _)| digits[..at].ends_with(is_digit) && digits[at + 1..].starts_with(is_digit);
    let digits = digits.match_indices('_').all(is_separator).then(|| digits.replace('_', ""))?;
    match radix {
        10 => digits.parse().ok().filter(|number: &f64| number.is_finite()),
        _ => u64::from_str_radix(&digits, radix).ok().map(|number| number as f64),
    }
}
