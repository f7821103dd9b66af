//! Which reads in a template or a condition cope with a variable that has no value.

use crate::check::conduct::{Act, Need, Reads};
use crate::references::lexer::Lexeme::{self, Sign, Word};
use crate::references::lexer::{Escape, lex};
use crate::references::{Evidence, Mention};
use crate::tree::At;
use rustc_hash::FxHashSet;

/// The reads that have no default or test, each variable once. They need a value at most as much as `most` says.
pub fn template<'a>(entry: At<'a>, reads: &Reads<'a>, most: Need, outcome: &'static str) -> Vec<Act<'a>> {
    let text = entry.as_str().unwrap_or_default();
    let mut mentions = reads.of(entry).filter(|mention| mention.evidence == Evidence::Syntax).peekable();
    let (mut acts, mut position, mut depth) = (Vec::new(), 0, 0usize);
    let (mut tested, mut listed) = (FxHashSet::default(), FxHashSet::default());
    while mentions.peek().is_some()
        && let Some(tag) = Tag::first(text, position)
    {
        position = tag.end;
        let inside: Vec<&Mention> = std::iter::from_fn(|| mentions.next_if(|one| one.range.start < tag.end)).collect();
        match tag.keyword {
            Some("if" | "for") => depth += 1,
            Some("endif" | "endfor") => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_in_test = |mention: &Mention| tag.test.is_some_and(|start| mention.range.start > start);
        tested.extend(inside.iter().filter(|mention| is_in_test(mention)).map(|mention| &mention.name));
        // A branch may be taken only when the value is there, by way of a test of something else.
        let is_branch = depth > 0 || tag.test.is_some();
        let need = if is_branch || tag.keyword.is_some() { Need::Sometimes } else { most };
        for mention in inside {
            let has_default = tag.last_default.is_some_and(|start| mention.range.start < start);
            let is_guarded = has_default || is_branch && tested.contains(&mention.name);
            if !is_guarded && listed.insert((&mention.name, need == Need::Always)) {
                acts.push(Act::read(mention, need, outcome));
            }
        }
        if depth == 0 {
            tested.clear();
        }
    }
    acts
}

/// The places are bytes of the whole text.
struct Tag<'t> {
    end: usize,
    /// The first word of a statement.
    keyword: Option<&'t str>,
    /// Where its condition begins.
    test: Option<usize>,
    /// Where the last thing begins that stands in for a missing value or asks about one.
    last_default: Option<usize>,
}

impl<'t> Tag<'t> {
    fn first(text: &'t str, from: usize) -> Option<Self> {
        let mut braces = text[from..].match_indices('{').map(|(offset, _)| from + offset + 1);
        let start = braces.find(|after| text[*after..].starts_with(['{', '%']))? + 1;
        let is_statement = text[..start].ends_with('%');
        let end =
            text[start..].find(if is_statement { "%}" } else { "}}" }).map_or(text.len(), |length| start + length);
        let mut tag = Self { end, keyword: None, test: None, last_default: None };
        let mut previous: Option<Lexeme<'_>> = None;
        for (lexeme, range) in lex(&text[..end], start, Escape::Backslash) {
            match (previous.replace(lexeme), lexeme) {
                (_, Word("if" | "elif")) => tag.test = tag.test.or(Some(range.start)),
                (_, Word("or" | "is")) | (Some(Sign('|')), Word("default" | "d")) => {
                    tag.last_default = Some(range.start)
                }
                _ => {}
            }
            if let (true, None, Word(word)) = (is_statement, tag.keyword, lexeme) {
                tag.keyword = Some(word);
            }
        }
        Some(tag)
    }
}

const ABSENCES: &[&str] = &[
    "is empty",
    "is missing",
    "is not set",
    "is not defined",
    "is undefined",
    "is none",
    "is null",
    "is not known",
    "is unknown",
    "== none",
    "== null",
    "== ''",
    "== \"\"",
];

/// An exit that asks about a variable, and not for its absence, is taken only if it has a value.
pub fn condition<'a>(entry: At<'a>, reads: &Reads<'a>) -> Vec<Act<'a>> {
    let text = entry.as_str().unwrap_or_default();
    let acts = reads.of(entry).flat_map(|mention| {
        let before = text.get(..mention.range.start).unwrap_or_default().trim_end_matches(['{', ' ']);
        let after = text.get(mention.range.end..).unwrap_or_default().trim_start_matches(['}', ' ']);
        let begins = |words: &&str| after.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words));
        let asks_for_absence = before == "not" || before.ends_with(" not") || ABSENCES.iter().any(begins);
        let read = Act::read(mention, Need::Sometimes, "this exit tests a value that is never there");
        [read].into_iter().chain((!asks_for_absence).then_some(Act::Set(&mention.name)))
    });
    acts.collect()
}
