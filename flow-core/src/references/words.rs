//! Ids in prose. A prompt names exits and tools with no syntax at all, so only words that must be ids are taken.

use super::{Access, Evidence, Kind, Token, lexer};
use std::ops::Range;

/// Scripts that are written without spaces run right up to an id, so they are no part of one.
pub(super) fn is_id_letter(letter: char) -> bool {
    letter == '-' || (lexer::is_word_letter(letter) && !matches!(letter, '\u{e00}'..='\u{eff}' | '\u{2e80}'..))
}

/// Whether it is one word that no language would spell so, such as `to_end`, `toEnd` or `e1`.
pub(super) fn looks_like_id(word: &str) -> bool {
    let pairs = || word.chars().zip(word.chars().skip(1));
    let has_hump = pairs().any(|(left, right)| left.is_lowercase() && right.is_uppercase());
    let has_number = word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
    (word.contains('_') || has_hump || has_number) && word.chars().all(is_id_letter) && word.trim_matches('-') == word
}

/// `name` as prose must have it to be taken for an id.
pub(crate) fn spelt_out(name: &str) -> String {
    if looks_like_id(name) { name.into() } else { format!("`{name}`") }
}

/// Adds each word of that stretch of prose which may name one of `kinds`.
pub fn scan(text: &str, stretch: Range<usize>, kinds: &[Kind], found: &mut Vec<Token>) {
    let mut offer = |range: Range<usize>, kind, evidence| {
        found.push(Token {
            range: stretch.start + range.start..stretch.start + range.end,
            kind,
            access: Access::Reads,
            evidence,
        });
    };
    let (prose, mut position) = (&text[stretch.clone()], 0);
    while let Some(start) = next_word(prose, position) {
        let (before, rest) = prose.split_at(start);
        let word = rest[..rest.find(|letter| !is_id_letter(letter)).unwrap_or(rest.len())].trim_end_matches('-');
        let after = &rest[word.len()..];
        position = start + word.len();
        if after.starts_with("://") || after.starts_with('@') {
            position += after.find(char::is_whitespace).unwrap_or(after.len());
            continue;
        }
        let is_attribute =
            before.strip_suffix('.').is_some_and(|owner| owner.ends_with(|last| is_id_letter(last) || last == ']'));
        let has_attribute = after.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_lowercase));
        let ticked =
            before.ends_with('`').then(|| rest.find(['`', '\n'])).flatten().filter(|end| rest[*end..].starts_with('`'));
        let is_odd = looks_like_id(word);
        for &kind in kinds.iter().filter(|_| !is_attribute) {
            if let Some(length) = ticked {
                offer(start..start + length, kind, Evidence::Setting);
            }
            match (has_attribute, kind) {
                (true, Kind::Variable) => offer(start..position, kind, Evidence::Setting),
                (true, _) => {}
                _ if is_pointed_at(before, after, kind) => offer(start..position, kind, Evidence::Setting),
                _ if is_odd => offer(start..position, kind, Evidence::Spelling),
                _ => {}
            }
        }
    }
}

/// Where the next word starts, past those of small letters between spaces, which name nothing.
fn next_word(prose: &str, position: usize) -> Option<usize> {
    let rest = &prose.as_bytes()[position..];
    let plain = rest.iter().position(|byte| !matches!(byte, b'a'..=b'z' | b' ')).unwrap_or(rest.len());
    let position = position + rest[..plain].iter().rposition(|byte| *byte == b' ').unwrap_or(0);
    Some(position + prose[position..].find(|letter| letter != '-' && is_id_letter(letter))?)
}

/// As in `done()`, `` `done(answer)` `` and `the "done" edge`.
fn is_pointed_at(before: &str, after: &str, kind: Kind) -> bool {
    const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
    let is_called = after.starts_with("()") || (before.ends_with('`') && after.starts_with('('));
    let is_labelled = before.strip_suffix(QUOTES).zip(after.strip_prefix(QUOTES)).is_some_and(|(before, after)| {
        let nouns = [kind.noun(), if kind == Kind::Edge { "edge" } else { kind.noun() }];
        nouns.iter().any(|noun| before.trim_end().ends_with(noun) || after.trim_start().starts_with(noun))
    });
    is_labelled || (is_called && matches!(kind, Kind::Edge | Kind::Tool))
}
