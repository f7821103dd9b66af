//! A comment is plain text. Only mentions and web links in it mean more.
//!
//! A mention is kept as `<@ID>`, so that it follows a change of name, and typed as `@Name`.

use super::{Person, PersonId};
use crate::secrets;

const MAX_EXCERPT_CHARS: usize = 160;
const MAX_ID_BYTES: usize = 64;
/// No name is searched for by more than this.
const MAX_QUERY_CHARS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span<'t> {
    Text(&'t str),
    /// A person's id.
    Mention(&'t str),
    /// It starts with `http://` or `https://`.
    Link(&'t str),
}

/// `<@ID>` is a mention only if `is_person` says so of the id.
pub fn spans<'t>(text: &'t str, is_person: &dyn Fn(&str) -> bool) -> Vec<Span<'t>> {
    let (mut spans, mut taken) = (Vec::new(), 0);
    for (start, _) in text.match_indices(['<', 'h']) {
        if start < taken {
            continue;
        }
        let mention = mention_at(&text[start..]).filter(|id| is_person(id)).map(|id| (Span::Mention(id), id.len() + 3));
        let link = || link_at(text, start).map(|link| (Span::Link(link), link.len()));
        if let Some((span, length)) = mention.or_else(link) {
            spans.extend([Span::Text(&text[taken..start]), span]);
            taken = start + length;
        }
    }
    spans.push(Span::Text(&text[taken..]));
    spans.retain(|span| *span != Span::Text(""));
    spans
}

fn mention_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("<@")?;
    Some(&rest[..rest.bytes().take(MAX_ID_BYTES + 1).position(|byte| byte == b'>')?])
}

/// Up to a space, without the punctuation of the sentence around it.
fn link_at(text: &str, start: usize) -> Option<&str> {
    let scheme = ["https://", "http://"].into_iter().find(|scheme| text[start..].starts_with(scheme))?;
    let is_in_link = |c: char| c.is_alphanumeric() || (c.is_ascii_graphic() && !"<>\"`".contains(c));
    let mut link = text[start..].split(|c| !is_in_link(c)).next()?;
    let mut unopened = link.matches(')').count().saturating_sub(link.matches('(').count());
    loop {
        link = link.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
        let Some(shorter) = link.strip_suffix(')').filter(|_| unopened > 0) else { break };
        (link, unopened) = (shorter, unopened - 1);
    }
    (link.len() > scheme.len() && starts_word(text, start)).then_some(link)
}

/// Scripts without spaces run straight into a mention or a link, but an e-mail address is neither.
fn starts_word(text: &str, at: usize) -> bool {
    !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
}

/// Those of `people` whom it mentions, each once.
pub fn mentioned(text: &str, people: &[Person]) -> Vec<PersonId> {
    let spans = spans(text, &|id| people.iter().any(|person| person.id.0 == id));
    people.iter().filter(|person| spans.contains(&Span::Mention(&person.id.0))).map(|it| it.id.clone()).collect()
}

/// As it is typed and read: with `@Name` for each mention.
pub fn with_names(text: &str, people: &[Person]) -> String {
    let person = |id: &str| people.iter().find(|person| person.id.0 == id);
    let read = |span| match span {
        Span::Text(text) | Span::Link(text) => text.to_owned(),
        Span::Mention(id) => format!("@{}", person(id).map_or("", |person| &person.name)),
    };
    spans(text, &|id| person(id).is_some()).into_iter().map(read).collect()
}

/// As it is kept. The longest name that fits is meant, and of people with one name the first.
pub fn with_ids(typed: &str, people: &[Person]) -> String {
    let mut kept = String::new();
    for span in spans(typed, &|_| false) {
        match span {
            Span::Text(text) => push_with_ids(&mut kept, text, people),
            Span::Link(text) | Span::Mention(text) => kept += text,
        }
    }
    kept
}

fn push_with_ids(kept: &mut String, text: &str, people: &[Person]) {
    let mut taken = 0;
    for (at, _) in text.match_indices('@') {
        let fits = |person: &&Person| {
            let after = text[at + 1..].strip_prefix(&person.name).filter(|_| !person.name.is_empty());
            // Only in a script with letter case does a name end at the end of a word.
            after.is_some_and(|after| {
                !after.starts_with(|c: char| c.is_lowercase() || c.is_uppercase() || c.is_numeric())
            })
        };
        let meant = people.iter().rev().filter(fits).max_by_key(|person| person.name.len());
        if let Some(person) = meant.filter(|_| at >= taken && starts_word(text, at)) {
            *kept += &format!("{}<@{}>", &text[taken..at], person.id.0);
            taken = at + 1 + person.name.len();
        }
    }
    *kept += &text[taken..];
}

/// What has been typed of a name, if the text before the caret ends in a mention.
pub fn mention_being_typed(before_caret: &str) -> Option<&str> {
    let (before, query) = before_caret.rsplit_once('@')?;
    let is_name = !query.starts_with(' ') && !query.contains('\n') && query.chars().count() <= MAX_QUERY_CHARS;
    (is_name && starts_word(before, before.len())).then_some(query)
}

/// For a log or an inbox: its start, with names and without secrets.
pub fn excerpt(text: &str, people: &[Person]) -> String {
    shortened(&secrets::mask(&with_names(text, people)), MAX_EXCERPT_CHARS)
}

/// On one line, and no longer than `most` characters.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line: Vec<char> = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1).take(most + 1).collect();
    if line.len() > most { line[..most - 1].iter().chain(&['…']).collect() } else { line.iter().collect() }
}
