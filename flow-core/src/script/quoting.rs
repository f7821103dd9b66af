//! Quotations in prompts. Authors double a quotation mark inside one, or for an apostrophe forget to.

use super::{Fence, Speech};

/// How far ahead a template or a closing mark is looked for.
const REACH: usize = 600;
/// A quotation that follows one of these closely is to be said.
const CUES: [&str; 9] = ["say", "says", "saying", "ask", "reply", "respond", "greet", "tell", "speak"];

/// The mark that closes the quotation which `text` starts with, and what follows its opening.
pub fn opening(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    let close = match characters.next()? {
        quote @ ('\'' | '"') => quote,
        '“' => '”',
        _ => return None,
    };
    Some((close, characters.as_str()))
}

fn rest_of_line(text: &str) -> &str {
    text[..text.floor_char_boundary(REACH)].lines().next().unwrap_or_default()
}

/// A character, or a whole `{…}`, inside which marks are code.
fn next_token(text: &str) -> Option<&str> {
    let first = text.chars().next()?;
    let template = (first == '{').then(|| rest_of_line(text).find('}')).flatten();
    Some(&text[..template.map_or(first.len_utf8(), |end| end + 1)])
}

/// What a quotation says, and where in `inside` it is closed, if it is.
pub fn read(inside: &str, close: char) -> (String, Option<usize>) {
    let (mut said, mut rest) = (String::new(), inside);
    while let Some(token) = next_token(rest) {
        let at = inside.len() - rest.len();
        rest = &rest[token.len()..];
        if token.starts_with(close) {
            match rest.strip_prefix(close) {
                Some(after) => rest = after,
                None if close == '\'' && is_apostrophe(&said, rest) => {}
                None => return (said, Some(at)),
            }
        }
        said.push_str(token);
    }
    (said, None)
}

fn is_apostrophe(before: &str, after: &str) -> bool {
    let is_closed_later =
        || rest_of_line(after).split('\'').skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric));
    before.ends_with(char::is_alphanumeric) && (after.starts_with(char::is_alphanumeric) || is_closed_later())
}

/// `said`, as it goes between the marks. An apostrophe within a word stays single, unless the author `doubles` those.
pub fn write(said: &str, close: char, doubles: bool) -> String {
    let (mut written, mut rest) = (String::new(), said);
    while let Some(token) = next_token(rest) {
        rest = &rest[token.len()..];
        let is_in_word = written.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric);
        if token.starts_with(close) && (doubles || close != '\'' || !is_in_word) {
            written.push(close);
        }
        written.push_str(token);
    }
    written
}

/// The quotation that opens at `start`, if one does and is closed.
pub fn speech_at(text: &str, start: usize) -> Option<Speech> {
    let (close, inside) = opening(&text[start..])?;
    let from = text.len() - inside.len();
    let to = from + read(inside, close).1?;
    Some(Speech { whole: start..to + close.len_utf8(), words: from..to, language: None, fence: Fence::Quote(close) })
}

/// The quotations that a prompt tells the agent to say, as in `Say: "Hello."`.
pub fn cued(text: &str) -> Vec<Speech> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(['"', '“']).map(|at| from + at) {
        let line_end = start + rest_of_line(&text[start..]).len();
        let Some(speech) = speech_at(&text[..line_end], start) else {
            from = text.ceil_char_boundary(start + 1);
            continue;
        };
        let lead = text[from..start].trim_end().rsplit(['\n', '.']).next().unwrap_or_default().to_lowercase();
        let words = || lead.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let is_cued = words().rev().take(4).any(|word| CUES.contains(&word));
        // What must not be said, and what the other side says, is no line of the agent's.
        let is_other = words().any(|word| ["not", "never", "don", "if", "when"].contains(&word));
        from = speech.whole.end;
        found.extend((is_cued && !is_other).then_some(speech));
    }
    found
}
