//! How JavaScript spells text.

use super::tokens::LINE_ENDS;
use super::{MARKER, computed, invalid};
use crate::syntax::Fault;
use crate::syntax::json::Escapes;
use std::borrow::Cow;

pub const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What the string whose quote is at `start` says, and where it ends.
pub fn read<'t>(text: &'t str, start: usize, escapes: &mut Escapes) -> Result<(Cow<'t, str>, usize), Fault> {
    let (bytes, inside) = (text.as_bytes(), start + 1);
    let (quote, mut value, mut copied, mut at) = (bytes[start], String::new(), inside, inside);
    loop {
        let (meant, length) = match (&bytes[at..], quote) {
            (&[found, ..], _) if found == quote => {
                let last = &text[copied..at];
                return Ok((if copied == inside { last.into() } else { (value + last).into() }, at + 1));
            }
            ([], b'`') => return Err(invalid(start, "this text has no closing backtick")),
            ([] | [b'\n' | b'\r', ..], b'"' | b'\'') => {
                return Err(invalid(start, "a closing quote is missing on this line"));
            }
            ([b'$', b'{', ..], b'`') => return Err(computed(at, "`${` puts a value into this text")),
            ([b'\r', b'\n', ..], _) => (Some('\n'), 2),
            ([b'\r', ..], _) => (Some('\n'), 1),
            ([b'\\', _, ..], _) => {
                let broken = || invalid(at, "this escape stands for no character; write `\\\\` for a backslash");
                let (meant, rest) = unescape(&text[at + 1..]).ok_or_else(broken)?;
                (meant, text.len() - rest.len() - at)
            }
            _ => {
                at += 1;
                continue;
            }
        };
        value.push_str(&text[copied..at]);
        value.extend(meant);
        at += length;
        copied = at;
        escapes.add(value.len(), at - inside);
    }
}

/// What the escape after a backslash stands for, which is nothing if it joins two lines, and what follows it.
fn unescape(text: &str) -> Option<(Option<char>, &str)> {
    let first = text.chars().next()?;
    let rest = &text[first.len_utf8()..];
    let meant = match first {
        '\r' => return Some((None, rest.strip_prefix('\n').unwrap_or(rest))),
        _ if LINE_ENDS.contains(&first) => return Some((None, rest)),
        'x' => return Some((Some(char::from_u32(hexadecimal(rest.get(..2)?)?)?), &rest[2..])),
        'u' => {
            let (mut code, mut rest) = code_point(rest)?;
            if (0xd800..0xdc00).contains(&code) {
                let (low, after) = code_point(rest.strip_prefix("\\u")?).filter(|(low, _)| low >> 10 == 0x37)?;
                (code, rest) = (0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff), after);
            }
            return Some((Some(char::from_u32(code)?), rest));
        }
        '0' if !rest.starts_with(|c: char| c.is_ascii_digit()) => '\0',
        '0'..='9' => return None,
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        itself => itself,
    };
    Some((Some(meant), rest))
}

fn code_point(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.strip_prefix('{').map_or_else(|| text.split_at_checked(4), |it| it.split_once('}'))?;
    Some((hexadecimal(digits)?, rest))
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// Writes the inside of a string. A template has real line breaks.
pub fn escape(out: &mut String, text: &str, quote: char, line_break: &str) {
    for (at, c) in text.char_indices() {
        let is_live = quote == '`'
            && (text[at..].starts_with("${") || text[at..].starts_with(MARKER) && text[..at].ends_with('\n'));
        match c {
            '\n' if quote == '`' => out.push_str(line_break),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if c == quote || c == '\\' || is_live => out.extend(['\\', c]),
            // Those that cannot be seen, or that would make the code around them look other than it is.
            '\0'..' ' | '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            _ => out.push(c),
        }
    }
}

pub fn write(out: &mut String, text: &str, quote: char, line_break: &str) {
    out.push(quote);
    escape(out, text, quote, line_break);
    out.push(quote);
}
