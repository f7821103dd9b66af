//! What a node's wording tells: whether it is silent, and the words for its card.

use super::spoken::DIRECTIONS;
use crate::script::quoting;
use crate::view::Wording;

/// Upstream treats an instruction as silent if one line has the parts of one of these, in order.
const SILENT_PHRASES: &[&[&str]] = &[
    &["do not output any text"],
    &["do not generate any speech"],
    &["do not speak", "at all"],
    &["silent routing node"],
    &["output only the tool call"],
    &["your only output must be a tool call"],
    &["zero words", "before", "tool"],
    &["just route", "no", "speech"],
];

/// More than a card can show.
const MOST_BYTES: usize = 1200;

pub fn asks_for_silence(instruction: &str) -> bool {
    let text = instruction.to_ascii_lowercase();
    SILENT_PHRASES.iter().filter(|parts| parts.iter().all(|part| text.contains(part))).any(|parts| {
        text.lines().any(|line| parts.iter().try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some())
    })
}

/// The line that an instruction scripts, or else its first words that tell a reader something.
pub fn of_instruction(instruction: &str) -> Wording {
    of_script(&scripted_line(instruction).unwrap_or_else(|| without_preamble(instruction).into()))
}

pub fn of_script(text: &str) -> Wording {
    let english = tagged_block(text, "[EN]").unwrap_or(text);
    Wording::with_variables(&without_statements(english), |rest| {
        let (expression, _) = rest.strip_prefix("{{")?.split_once("}}")?;
        Some((first_variable(expression).unwrap_or("…"), expression.len() + 4))
    })
}

pub fn scripted_line(text: &str) -> Option<String> {
    let after = |marker| Some(around(text, marker)?.1.trim_start());
    let one_line = |rest: &str| quotation(rest).or_else(|| rest.lines().next().map(Into::into));
    let script = || {
        let (_, body) = after("--- ENGLISH SCRIPT")?.split_once("---")?;
        body.split("\n---").next()
    };
    let block = || tagged_block(text, "[EN]").or_else(|| tagged_block(text, "{EN}")).or_else(script).map(Into::into);
    let line = after("EN line:").and_then(one_line).or_else(block).or_else(|| after("Agent says:").and_then(one_line));
    line.or_else(|| quotation(text.trim_start())).filter(|line| !line.trim().is_empty())
}

/// As `split_once`. Most texts have no marker, which `contains` tells several times as fast.
fn around<'t>(text: &'t str, marker: &str) -> Option<(&'t str, &'t str)> {
    text.contains(marker).then(|| text.split_once(marker))?
}

/// The text after a language's tag, up to the next tag or the stage directions.
fn tagged_block<'t>(text: &'t str, tag: &str) -> Option<&'t str> {
    let (before, rest) = around(text, tag)?;
    if before.ends_with('{') {
        return None;
    }
    let rest = &rest[..rest.floor_char_boundary(MOST_BYTES)];
    let is_tag =
        |four: &[u8]| matches!(four, [b'[', b'A'..=b'Z', b'A'..=b'Z', b']'] | [b'{', b'A'..=b'Z', b'A'..=b'Z', b'}']);
    let directions = DIRECTIONS.map(|marker| rest.find(marker));
    let next_tag = rest.as_bytes().windows(5).position(|five| five[0] != b'{' && is_tag(&five[1..])).map(|at| at + 1);
    Some(&rest[..directions.into_iter().chain([next_tag]).flatten().min().unwrap_or(rest.len())])
}

/// The start of the quotation that `text` starts with.
fn quotation(text: &str) -> Option<String> {
    let (close, inside) = quoting::opening(text)?;
    Some(quoting::read(&inside[..inside.floor_char_boundary(MOST_BYTES)], close).0)
}

/// Skips the `name={{value}}` lines that hand data to the model, and a paragraph that only orders silence.
fn without_preamble(instruction: &str) -> &str {
    let mut text = instruction.trim_start();
    loop {
        let after_order = || around(text, "\n\n").filter(|(first, _)| asks_for_silence(first)).map(|(_, rest)| rest);
        match after_assignment(text).or_else(after_order).map(str::trim_start) {
            Some(rest) if !rest.is_empty() => text = rest,
            _ => return text,
        }
    }
}

fn after_assignment(text: &str) -> Option<&str> {
    let name = text.split(|c: char| !(c.is_ascii_alphanumeric() || "_.[] ".contains(c))).next()?;
    let value = text[name.len()..].strip_prefix('=').filter(|_| name.matches(' ').count() < 2)?;
    let end = if value.starts_with("{%") { "\n" } else { value.starts_with("{{").then_some("}}")? };
    Some(value.split_once(end)?.1.trim_start_matches(['.', ',']))
}

/// The start of `text` without Jinja's statements and comments.
fn without_statements(mut text: &str) -> String {
    let mut kept = String::new();
    while !text.is_empty() && kept.len() < MOST_BYTES {
        let close = [("{%", "%}"), ("{#", "#}")].into_iter().find(|(open, _)| text.starts_with(open));
        text = match close {
            Some((_, close)) => text.split_once(close).map_or("", |(_, rest)| rest),
            None => {
                let ahead = &text[..text.ceil_char_boundary(MOST_BYTES - kept.len())];
                let (plain, rest) = text.split_at(ahead.find('{').map_or(ahead.len(), |brace| brace.max(1)));
                kept.push_str(plain);
                rest
            }
        };
    }
    kept
}

fn first_variable(expression: &str) -> Option<&str> {
    let outside_quotes = expression.split(['\'', '"']).step_by(2);
    let mut words = outside_quotes.flat_map(|code| code.split(|c: char| !(c.is_alphanumeric() || "_./".contains(c))));
    words.find(|word| word.starts_with(|c: char| c.is_alphabetic() || c == '_') && !["if", "not"].contains(word))
}
