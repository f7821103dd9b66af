//! Jinja as neutral wording. Its logic is spelt out in square brackets, for a model to follow.

use crate::convert::neutral::{Origin, Reading, Text};
use crate::dialect::superdialog::references::jinja;
use crate::references::Token;
use crate::references::lexer::is_word_letter;
use crate::tree::At;
use std::ops::Range;

const LOGIC: &str = "There is no logic in templates here, so it is spelt out in square brackets for the model.";

pub fn at(entry: Option<At<'_>>) -> Text {
    let (text, is_exact) = read(entry.and_then(At::as_str).unwrap_or_default());
    let mut whole = Text::new(Origin::of(entry));
    whole.append(text);
    if is_exact { whole } else { whole.roughly(LOGIC) }
}

/// The text, and whether it is nothing but words and variables.
pub fn read(source: &str) -> (Text, bool) {
    let mut tokens = Vec::new();
    let prose = jinja::template(source, &mut tokens);
    tokens.sort_by_key(|token| token.range.start);
    let (mut text, mut is_exact, mut done) = (Text::default(), true, 0);
    for words in prose {
        if words.start > done {
            let first = tokens.partition_point(|token| token.range.start < done);
            let inside = &tokens[first..tokens.partition_point(|token| token.range.start < words.start)];
            is_exact &= tag(source, done..words.start, inside, &mut text);
        }
        done = words.end;
        text.say(&source[words]);
    }
    (text, is_exact)
}

/// Adds one tag, and tells whether it is a plain variable.
fn tag(source: &str, range: Range<usize>, reads: &[Token], text: &mut Text) -> bool {
    let is_padding = |letter: char| letter.is_whitespace() || letter == '-' || letter == '+';
    let padded = source.get(range.start + 2..range.end - 2).unwrap_or_default();
    let inside = padded.trim_matches(is_padding);
    let mut start = range.end - 2 - padded.trim_start_matches(is_padding).len();
    let end = start + inside.len();
    let keyword = inside.split(|letter| !is_word_letter(letter)).next().unwrap_or_default();
    let (before, after) = match (source.as_bytes()[range.start + 1], keyword) {
        (b'#', _) => return false,
        (b'{', _) => match variable(inside).filter(|_| !reads.is_empty()) {
            Some(reading) => {
                text.read(reading);
                return true;
            }
            None => ("[the value of: ", "]"),
        },
        (_, "raw" | "endraw") => return true,
        (_, "if") => ("[if", ":]"),
        (_, "elif") => ("[or else, if", ":]"),
        (_, "else") => ("[otherwise", ":]"),
        (_, "endif") => ("[end of if", "]"),
        (_, "for") => ("[for each", ":]"),
        (_, "endfor") => ("[end of for", "]"),
        (_, "set") => ("[let", "]"),
        _ => ("[", "]"),
    };
    if !before.ends_with([' ', '[']) {
        start += keyword.len();
    }
    text.say(before);
    for read in reads {
        // The routing prompt's `env['name']` has the name in quotes, where a value would read wrongly.
        if read.range.start >= start && read.range.end <= end && !source[..read.range.start].ends_with(['\'', '"']) {
            text.say(&source[start..read.range.start]);
            text.read(Reading::of(&source[read.range.clone()]));
            start = read.range.end;
        }
    }
    text.say(&source[start..end]);
    text.say(after);
    false
}

/// A dotted path, perhaps with a default that is only a blank.
fn variable(expression: &str) -> Option<Reading> {
    let (path, filter) = expression.split_once('|').unwrap_or((expression, ""));
    let filter: String = filter.split_whitespace().collect();
    let parts: Vec<&str> = path.trim().split('.').collect();
    let is_path = parts.iter().all(|part| !part.is_empty() && part.chars().all(is_word_letter));
    (is_path && ["", "default('')", "default(\"\")"].contains(&filter.as_str())).then(|| reading(&parts))?
}

/// Without the names under which the routing prompt has the variables.
pub fn reading(parts: &[&str]) -> Option<Reading> {
    match parts {
        ["env" | "userdata", name, path @ ..] | [name, path @ ..] => {
            Some(Reading { name: (*name).into(), path: path.iter().map(|part| (*part).into()).collect() })
        }
        [] => None,
    }
}

/// `words` as Jinja prints them, whatever follows.
pub fn escaped(words: &str) -> String {
    let mut escaped = String::with_capacity(words.len());
    let mut letters = words.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, letters.peek()) {
            ('{', None | Some('{' | '%' | '#')) => escaped += "{{ '{' }}",
            _ => escaped.push(letter),
        }
    }
    escaped
}
