//! The words that the default adapter takes straight from an instruction, with no model.
//!
//! The cards and the script read tags generously. This reads them exactly as the runtime does, slips and all.

use super::templates::Template;
use crate::dialect::superdialog::check::tags;
use crate::dialect::superdialog::inferred::is_word_letter;
use crate::dialect::superdialog::spoken::DIRECTIONS;
use crate::text::{after, after_space};
use std::sync::OnceLock;

const ORDER_TO_BE_SILENT: &str = "ZERO speech — no words before the tool call";
const QUOTES: [char; 2] = ['\'', '"'];
const RULE: &str = "---";
/// The bytes of `[EN]`.
const TAG: usize = 4;

pub struct Instruction {
    pub template: Template,
    /// What [`line`] gives, if the template has nothing to fill in.
    pub line: OnceLock<Option<String>>,
}

impl Instruction {
    pub fn new(source: &str) -> Self {
        Self { template: Template::new(source), line: OnceLock::new() }
    }
}

/// None leaves the words to a model, and an empty line is silence. `language` is in capitals.
pub fn line(instruction: &str, language: &str) -> Option<String> {
    if has_nothing_to_ask(instruction) {
        return Some(String::new());
    }
    let code = &language[..language.char_indices().nth(2).map_or(language.len(), |(end, _)| end)];
    let in_a_block = || block(instruction, code).or_else(|| section(instruction, code));
    labelled_line(instruction, code)
        .or_else(|| in_a_block().or_else(|| in_english_or_whole(instruction, language)).map(String::from))
        .or_else(|| agent_says(instruction))
        .or_else(|| quotation(instruction).map(String::from))
}

fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

/// The order to be silent counts only if there are `current_x=…` values, and all are filled.
fn has_nothing_to_ask(text: &str) -> bool {
    fn value(word: &str) -> Option<&str> {
        let mut parts = word.split_inclusive('=');
        let is_named = |part: &str| {
            let name = part.strip_suffix('=').and_then(|part| part.rsplit(|letter| !is_word_letter(letter)).next());
            name.and_then(|name| name.split_once("current_")).is_some_and(|(_, rest)| !rest.is_empty())
        };
        parts.any(is_named).then(|| parts.next().unwrap_or_default())
    }
    let mut values = text.split_whitespace().filter_map(value).peekable();
    text.contains(ORDER_TO_BE_SILENT) && values.peek().is_some() && values.all(|value| !value.is_empty())
}

fn without_directions(text: &str) -> Option<&str> {
    let is_direction = |(at, _): &(usize, &str)| {
        let rest = &text[*at..];
        let routing = after(rest, "\nROUTING").is_some_and(|rest| rest.trim_start().starts_with(':'));
        routing || DIRECTIONS.iter().any(|words| after(rest, words).is_some())
    };
    filled(&text[..text.match_indices(['<', '\n']).find(is_direction).map_or(text.len(), |(at, _)| at)])
}

/// `EN line: '…'`
fn labelled_line(text: &str, code: &str) -> Option<String> {
    text.match_indices("line").find_map(|(at, word)| {
        let label = text[..at].strip_suffix(char::is_whitespace)?.trim_end();
        let (before, language) = label.split_at_checked(label.len().checked_sub(2)?)?;
        let starts_line = before.chars().rev().take_while(|letter| *letter != '\n').all(char::is_whitespace);
        (starts_line && language.eq_ignore_ascii_case(code)).then_some(())?;
        let quoted = text[at + word.len()..].trim_start().strip_prefix(':')?.trim_start().strip_prefix(QUOTES)?;
        let words = quoted.split('\n').next()?.trim_end_matches([' ', '\t']).strip_suffix(QUOTES)?;
        Some(without_directions(words.trim())?.replace("''", "'"))
    })
}

/// The letters of each tag that starts at one of `starts`, and its words. A tag straight after another is words.
fn blocks(text: &str, mut starts: impl Iterator<Item = usize>) -> impl Iterator<Item = (&str, &str)> {
    let mut next = starts.next();
    std::iter::from_fn(move || {
        let start = next.filter(|start| start + TAG < text.len())?;
        let words = text.len() - text[start + TAG..].trim_start().len();
        next = starts.find(|later| *later > words);
        Some((&text[start + 1..start + TAG - 1], text[words..next.unwrap_or(text.len())].trim_end()))
    })
}

/// `[EN] …` or `{en} …`
fn block<'t>(text: &'t str, code: &str) -> Option<&'t str> {
    let is_tag = |bytes: &[u8]| matches!(bytes, [b'[' | b'{', a, b, b']' | b'}'] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
    let starts = text.as_bytes().windows(TAG).enumerate().filter(|(_, bytes)| is_tag(bytes)).map(|(start, _)| start);
    let mut own = blocks(text, starts).filter(|(language, _)| language.eq_ignore_ascii_case(code));
    own.find_map(|(_, words)| quotation(words).or_else(|| without_directions(words)))
}

fn capital_blocks(text: &str) -> impl Iterator<Item = (&str, &str)> {
    blocks(text, tags(text).map(|(start, _)| start))
}

/// The block in that language, or else the English one, or else the whole text.
pub fn in_language<'t>(text: &'t str, language: &str) -> &'t str {
    let find = |wanted| capital_blocks(text).find(|(tag, _)| *tag == wanted);
    find(language).or_else(|| find("EN")).map_or(text, |(_, words)| words)
}

/// For tagged text that has no words in the agent's language. Three blocks or more are taken for alternatives.
fn in_english_or_whole<'t>(text: &'t str, language: &str) -> Option<&'t str> {
    capital_blocks(text).next()?;
    let candidates = capital_blocks(text).filter(|(tag, _)| [language, "EN"].contains(tag)).count();
    let cut = |words: &'t str, direction: &&str| words.split_once(direction).map_or(words, |(start, _)| start.trim());
    Some(DIRECTIONS.iter().fold(in_language(text, language), cut)).filter(|words| !words.is_empty() && candidates <= 2)
}

/// The name in the heading that `text` starts with, and all from the next line on.
fn heading(text: &str) -> Option<(&'static str, &str)> {
    let title = after_space(text.strip_prefix(RULE)?)?;
    let (name, rest) = ["ENGLISH", "HINDI", "HINGLISH"].into_iter().find_map(|it| Some((it, after(title, it)?)))?;
    let rest =
        after(after_space(rest)?, "SCRIPT")?.trim_start_matches(|it| it != '-' && it != '\n').strip_prefix(RULE)?;
    let gap = &rest[..rest.len() - rest.trim_start().len()];
    Some((name, &rest[gap.rfind('\n')? + 1..]))
}

fn rules(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('-').map(|(at, _)| at).filter(|at| text[*at..].starts_with(RULE))
}

/// `--- ENGLISH SCRIPT ---`
fn section<'t>(text: &'t str, code: &str) -> Option<&'t str> {
    let names: &[&str] = match code {
        "EN" => &["ENGLISH"],
        "HI" => &["HINGLISH", "HINDI"],
        _ => &[],
    };
    let next = |rest: &mut &'t str| {
        let text = *rest;
        let (name, body) = rules(text).find_map(|at| heading(&text[at..]))?;
        let starts_line = |at: &usize| body[body[..*at].trim_end().len()..*at].contains('\n');
        let (words, further) = body.split_at(rules(body).find(starts_line).unwrap_or(body.len()));
        *rest = further;
        Some((name, words.trim()))
    };
    let spoken = |words: &'t str| {
        let rest = |at: usize| after_space(&words[at + RULE.len()..])?.strip_prefix("END");
        let end = rules(words).find(|at| rest(*at).is_some_and(|rest| !rest.starts_with(is_word_letter)));
        without_directions(&words[..end.unwrap_or(words.len())])
    };
    names.iter().find_map(|wanted| {
        let mut rest = text;
        std::iter::from_fn(|| next(&mut rest)).filter(|(name, _)| name == wanted).find_map(|(_, words)| spoken(words))
    })
}

/// The rest of the first line, without what is in brackets. The runtime counts from the margin, even if it is indented.
fn agent_says(text: &str) -> Option<String> {
    const LABEL: &str = "Agent says:";
    text.trim_start().strip_prefix(LABEL)?;
    let line: String = text.split('\n').next()?.chars().skip(LABEL.len()).collect();
    let pieces = line.split_inclusive(')').map(|piece| match piece.split_once('(') {
        Some((before, _)) if piece.ends_with(')') => before.trim_end(),
        _ => piece,
    });
    filled(&pieces.collect::<String>()).map(String::from)
}

/// From an opening quote to the first such quote that ends a line, or else to the last.
fn quotation(text: &str) -> Option<&str> {
    let text = text.trim();
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let inside = &text[1..];
    let mut ends = inside.match_indices(quote).map(|(at, _)| at);
    filled(&inside[..ends.find(|at| inside[at + 1..].starts_with(['\n', '\r'])).or_else(|| inside.rfind(quote))?])
}
