//! An expression's words, as Python divides them.

use crate::dialect::superdialog::engine::templates::python;
use crate::run::Json;

/// Longer ones first.
const SIGNS: [&str; 13] = ["==", "!=", "<=", ">=", "<", ">", "(", ")", "[", "]", ",", ".", "-"];
const QUOTES: [char; 2] = ['\'', '"'];

#[derive(PartialEq)]
pub enum Token<'s> {
    /// A name, a keyword or a sign.
    Word(&'s str),
    Number(Json),
    Text(String),
}

pub fn is_name_letter(letter: char) -> bool {
    letter == '_'
        || letter.is_alphanumeric()
        || !(letter.is_ascii() || letter.is_whitespace() || is_typographic(letter))
}

/// Dashes, curly quotes, arrows and the like, as against the marks that some scripts have within their words.
fn is_typographic(letter: char) -> bool {
    matches!(letter, '\u{a0}'..='\u{bf}' | '\u{2000}'..='\u{2bff}')
}

/// The text from the first line on that is neither blank nor a comment.
fn after_blank_lines(text: &str) -> &str {
    let is_blank = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
    &text[text.split_inclusive('\n').take_while(is_blank).map(str::len).sum()..]
}

pub fn scan(source: &str) -> Option<Vec<Token<'_>>> {
    let (mut rest, mut tokens, mut depth) = (after_blank_lines(source), Vec::new(), 0_usize);
    if rest.starts_with([' ', '\t']) {
        return None;
    }
    while let Some(first) = rest.chars().next() {
        let name = &rest[..rest.find(|letter| !is_name_letter(letter)).unwrap_or(rest.len())];
        let (token, after) = match first {
            '\n' if depth == 0 => return after_blank_lines(rest).is_empty().then_some(tokens),
            ' ' | '\t' | '\r' | '\n' => (None, &rest[1..]),
            '\\' => (None, rest[1..].trim_start_matches('\r').strip_prefix('\n')?),
            '#' => (None, rest.trim_start_matches(|letter| letter != '\n')),
            _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) => number(rest)?,
            _ if matches!(name, "" | "r" | "R" | "u" | "U") && rest[name.len()..].starts_with(QUOTES) => {
                text(&rest[name.len()..], name.eq_ignore_ascii_case("r"))?
            }
            _ => {
                let word =
                    SIGNS.into_iter().find(|sign| rest.starts_with(sign)).or((!name.is_empty()).then_some(name))?;
                depth =
                    (depth + usize::from(matches!(word, "(" | "["))).checked_sub(matches!(word, ")" | "]").into())?;
                (Some(Token::Word(word)), &rest[word.len()..])
            }
        };
        tokens.extend(token);
        rest = after;
    }
    Some(tokens)
}

fn number(rest: &str) -> Option<(Option<Token<'_>>, &str)> {
    let is_part = |(at, letter): &(usize, char)| {
        let is_exponent = matches!(letter, '+' | '-') && rest[..*at].ends_with(['e', 'E']);
        letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.') || is_exponent
    };
    let (written, after) = rest.split_at(rest.char_indices().take_while(is_part).count());
    let written = written.to_ascii_lowercase();
    let based = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| written.starts_with(prefix));
    let value = match (based, python::integer(&written)) {
        (Some((_, radix)), _) => u64::from_str_radix(&written[2..].replace('_', ""), radix).ok()?.into(),
        (_, Some(digits)) if written.starts_with('0') && digits != "0" => return None,
        (_, Some(digits)) => digits.parse().ok()?,
        _ => python::float(&written)?.min(f64::MAX).into(),
    };
    Some((Some(Token::Number(value)), after))
}

fn text(rest: &str, is_raw: bool) -> Option<(Option<Token<'_>>, &str)> {
    let quote = &rest[..if rest.starts_with("'''") || rest.starts_with("\"\"\"") { 3 } else { 1 }];
    let (mut letters, mut out) = (rest[quote.len()..].chars(), String::new());
    while !letters.as_str().starts_with(quote) {
        match letters.next()? {
            '\n' if quote.len() == 1 => return None,
            '\\' if is_raw => out.extend(['\\', letters.next()?]),
            '\\' => unescape(&mut letters, &mut out)?,
            letter => out.push(letter),
        }
    }
    Some((Some(Token::Text(out)), &letters.as_str()[quote.len()..]))
}

fn unescape(letters: &mut std::str::Chars<'_>, out: &mut String) -> Option<()> {
    let rest = letters.as_str();
    let first = letters.next()?;
    let (digits, radix) = match first {
        'x' => (1..3, 16),
        'u' => (1..5, 16),
        'U' => (1..9, 16),
        '0'..='7' => (0..rest.chars().take(3).take_while(|digit| digit.is_digit(8)).count(), 8),
        '\n' => return Some(()),
        _ => {
            match "abfnrtv\\'\"".find(first) {
                Some(at) => out.extend("\x07\x08\x0c\n\r\t\x0b\\'\"".chars().nth(at)),
                None => out.extend(['\\', first]),
            }
            return Some(());
        }
    };
    out.push(char::from_u32(u32::from_str_radix(rest.get(digits.clone())?, radix).ok()?)?);
    *letters = rest[digits.end..].chars();
    Some(())
}
