//! The places where English prose tells a model to call or take something by name.

const VERBS: &[&str] = &["call", "fire", "invoke", "trigger"];
/// These are orders to call only beside one of `NOUNS`.
const WEAK_VERBS: &[&str] = &["take", "use", "follow", "choose", "pick", "run", "via", "calling", "using"];
const NOUNS: &[&str] = &["edge", "exit", "tool", "function", "transition"];
const MOVES: &[&str] = &["route", "go", "move", "proceed", "transition"];
/// After one of these, "call" is a telephone call.
const DETERMINERS: &[&str] =
    &["the", "a", "this", "that", "each", "every", "your", "their", "phone", "per", "of", "on"];
const DENIALS: &[&str] = &["not", "never", "don't", "don’t", "cannot", "can't", "no", "without", "avoid"];
const OPENERS: [char; 6] = ['`', '"', '\'', '“', '‘', '*'];

pub struct Call<'t> {
    pub name: &'t str,
    pub start: usize,
    pub cue: Cue,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    /// It can only be an exit or a tool, as in "call `finish`" and "take the edge to_payment".
    Order,
    /// It may be anything, as in "route to payment" and "call Support".
    Direction,
}

/// From left to right.
pub fn calls(text: &str) -> Vec<Call<'_>> {
    let is_start = |at: usize| !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
    let is_verb = |word: &str| [VERBS, WEAK_VERBS, MOVES].iter().any(|verbs| is_among(word, verbs));
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| (2..=10).contains(&word.len()));
    let verbs = words.filter(|word| is_verb(word)).map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word));
    let mut calls: Vec<Call<'_>> =
        verbs.filter(|(at, _)| is_start(*at)).filter_map(|(at, verb)| call(text, at, verb)).collect();
    calls.sort_by_key(|call| call.start);
    calls.dedup_by_key(|call| call.start);
    calls
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// Moves `rest` past a space and one of `words`, if they come next.
fn skip(rest: &mut &str, words: &[&str]) -> bool {
    let Some(next) = rest.strip_prefix(char::is_whitespace).map(str::trim_start) else { return false };
    let (word, after) = next.split_at(next.find(|c| !is_name_letter(c)).unwrap_or(next.len()));
    let is_next = is_among(word, words);
    if is_next {
        *rest = after;
    }
    is_next
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '-'
}

fn call<'t>(text: &'t str, at: usize, verb: &str) -> Option<Call<'t>> {
    let mut rest = &text[at + verb.len()..];
    let is_move = is_among(verb, MOVES) && skip(&mut rest, &["to", "via"]);
    let has_article = skip(&mut rest, &["the"]);
    let has_noun = skip(&mut rest, NOUNS);
    let spaced =
        rest.strip_prefix(':').filter(|_| has_noun).unwrap_or(rest).strip_prefix(char::is_whitespace)?.trim_start();
    let opened = spaced.trim_start_matches(OPENERS);
    let name = opened[..opened.find(|c| !is_name_letter(c)).unwrap_or(opened.len())].trim_end_matches('-');
    let after = &opened[name.len()..];
    let goes_on = after.strip_prefix(['.', '@', '/']).unwrap_or(after).starts_with(char::is_alphanumeric);
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) || goes_on || after.starts_with(['{', '=']) {
        return None;
    }
    let mut closed = after.trim_start_matches(OPENERS).trim_start_matches(['”', '’']);
    let has_noun = has_noun || skip(&mut closed, NOUNS);
    let is_ticked = spaced.starts_with('`') && after.starts_with(['`', '(']);
    let is_quoted = has_noun && opened.len() < spaced.len();
    if !(is_ticked || is_quoted || name.contains('_') || after.starts_with("()")) {
        return None;
    }
    let is_order = has_noun || is_among(verb, VERBS) && !has_article && name.starts_with(char::is_lowercase);
    if !(is_order || is_move || is_among(verb, VERBS)) || !is_addressed_to_the_model(&text[..at]) {
        return None;
    }
    Some(Call { name, start: text.len() - opened.len(), cue: if is_order { Cue::Order } else { Cue::Direction } })
}

/// Whether a verb after `before` is an order, and not a ban, a noun or an account of what another node will do.
fn is_addressed_to_the_model(before: &str) -> bool {
    const LONGEST_CLAUSE: usize = 120;
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_CLAUSE))..];
    let clause = near.rsplit(['.', ',', ':', ';', '\n', '→', '>', '—', '(', '!', '?']).next().unwrap_or_default();
    let words = || clause.split_whitespace().rev().map(|word| word.trim_matches('*'));
    // In "if they say no call decline", the denial belongs to the condition.
    let reach = if words().any(|word| is_among(word, &["if", "when"])) { 2 } else { usize::MAX };
    !(words().take(1).any(|word| is_among(word, DETERMINERS))
        || words().take(reach).any(|word| is_among(word, DENIALS))
        || words().zip(words().skip(1)).any(|(word, subject)| word == "will" && !is_among(subject, &["you"])))
}
