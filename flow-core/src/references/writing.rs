//! Help with writing one field: what to highlight in it, and how to complete a name.

use super::index::is_everywhere;
use super::words::{is_id_letter, spelt_out};
use super::{Evidence, Holds, Kind, Language, Site, lexer};
use crate::document::Document;
use crate::edit::Address;
use crate::view::Flow;
use compact_str::CompactString;
use std::collections::BTreeMap;
use std::ops::Range;

const MOST_SUGGESTIONS: usize = 50;
/// Fewer letters of an ordinary word would match an id by chance too often.
const LEAST_LETTERS: usize = 3;

pub(super) fn site_of<'d>(document: &'d Document, address: &'d Address) -> Option<(&'d Flow, Site<'d>)> {
    let base = document.get(address.base)?;
    let flow = base.ancestors().find_map(|at| document.view().flow(at.key()))?;
    Some((flow, Site::at_address(base, address, flow.key)))
}

/// The language of a field that can hold references among other text.
pub fn language_at(document: &Document, address: &Address) -> Option<&'static Language> {
    let (flow, site) = site_of(document, address)?;
    match (flow.shape.grammar().meaning)(&site).value? {
        Holds::Text(language) => Some(language),
        Holds::Name(..) => None,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub range: Range<usize>,
    pub kind: Kind,
    /// A variable that nothing in the file sets.
    pub is_unset: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// The bytes that a suggestion replaces.
    pub range: Range<usize>,
    /// Never empty.
    pub suggestions: Vec<Suggestion>,
    /// False while what has been typed may be an ordinary word.
    pub is_asked_for: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub kind: Kind,
    pub name: CompactString,
    /// The name, with whatever has to close it.
    pub text: String,
}

/// The names that one field can use. Making it takes a pass over the flow, so keep it while the field is written.
pub struct Vocabulary {
    address: Address,
    language: &'static Language,
    /// Each with whether anything sets it.
    names: BTreeMap<(Kind, CompactString), bool>,
}

impl Vocabulary {
    pub fn at(document: &Document, address: &Address) -> Option<Self> {
        let (language, (flow, site)) = (language_at(document, address)?, site_of(document, address)?);
        let node = site.entries.iter().find_map(|at| flow.node(at.key()));
        let node = node
            .or_else(|| site.entries.iter().find_map(|at| flow.source_of(flow.edge(at.key())?)))
            .map(|node| node.key);
        let mut names = BTreeMap::new();
        let scope = document.scope_of(flow);
        for mention in scope.mentions {
            let is_in_reach = match mention.kind {
                // A name that is half typed in this very field is no variable.
                Kind::Variable => site.entry().is_none_or(|entry| entry.key() != mention.entry),
                Kind::Edge => node.is_none() || mention.node == node || is_everywhere(flow, mention.node),
                Kind::Tool | Kind::Node | Kind::Flow => true,
            };
            if is_in_reach && mention.evidence == Evidence::Syntax {
                *names.entry((mention.kind, mention.name.clone())).or_default() |= mention.access.sets();
            }
        }
        for inferred in flow.shape.inferred_variables(document.root(), flow) {
            for name in inferred.names.iter() {
                names.entry((Kind::Variable, name.clone())).and_modify(|is_set| *is_set = true);
            }
        }
        let supplied = super::supplied(document.waivers(), &scope.flows);
        names.extend(supplied.into_iter().map(|name| ((Kind::Variable, name.into()), true)));
        Some(Self { address: address.clone(), language, names })
    }

    /// The references in `text`, from left to right, were it the field's.
    pub fn marks(&self, document: &Document, text: &str) -> Vec<Mark> {
        let Some((flow, site)) = site_of(document, &self.address) else { return Vec::new() };
        let mut marks: Vec<Mark> = Vec::new();
        for token in Holds::Text(self.language).tokens(&site, text) {
            let name = &text[token.range.clone()];
            let is_set = self.names.get(&(token.kind, name.into())).copied();
            let is_free = marks.last().is_none_or(|last| last.range.end <= token.range.start);
            if is_free && (token.evidence == Evidence::Syntax || is_set.is_some()) {
                let is_unset =
                    token.kind == Kind::Variable && is_set != Some(true) && !(flow.shape.grammar().is_built_in)(name);
                marks.push(Mark { range: token.range, kind: token.kind, is_unset });
            }
        }
        marks
    }

    /// What the word that ends at the byte `caret` could become.
    pub fn complete(&self, text: &str, caret: usize) -> Option<Completion> {
        let (before, after) = text.split_at_checked(caret)?;
        let closing = self.language.closing(before);
        let is_variable = closing.is_some() || self.language.bare.contains(&Kind::Variable);
        let is_letter = if is_variable { lexer::is_word_letter } else { is_id_letter };
        let (lead, rest) = (before.trim_end_matches(is_letter), after.trim_start_matches(is_letter));
        let typed = before[lead.len()..].to_lowercase();
        let is_ticked = !is_variable && lead.ends_with('`') && lead.rsplit('\n').next()?.matches('`').count() % 2 == 1;
        let is_opened = is_ticked || closing.as_ref().is_some_and(|closing| !closing.is_empty());
        let is_asked_for = is_opened || closing.is_some() || typed.contains('_');
        let least = if is_opened {
            0
        } else if is_variable {
            1
        } else {
            LEAST_LETTERS
        };
        let is_member =
            lead.ends_with('.') || (is_variable && (lead.ends_with(['\'', '"']) || lead.trim_end().ends_with('|')));
        let is_inside_word = !is_opened && rest.len() < after.len();
        if is_member || is_inside_word || typed.chars().count() < least {
            return None;
        }
        // Prose that follows the caret directly is not the rest of a name, unless braces close it.
        let is_closed = closing.as_ref().is_some_and(|closing| {
            let next = rest.trim_start_matches(' ');
            next.starts_with(closing.trim()) || next.starts_with('|') || rest.starts_with('[')
        }) || (is_ticked && rest.starts_with('`'));
        let suggestion = |(kind, name): &(Kind, CompactString)| {
            let text = match &closing {
                _ if is_closed => name.to_string(),
                Some(closing) => format!("{name}{closing}"),
                None if is_ticked => format!("{name}`"),
                None if is_variable => name.to_string(),
                None => spelt_out(name),
            };
            Suggestion { kind: *kind, name: name.clone(), text }
        };
        let kinds = if closing.is_some() { &[Kind::Variable] } else { self.language.bare };
        let named = || self.names.keys().filter(|(kind, _)| kinds.contains(kind));
        let starts = |name: &str| name.get(..typed.len()).is_some_and(|start| start.to_lowercase() == typed);
        let inside = named().filter(|(_, name)| is_asked_for && !starts(name) && name.to_lowercase().contains(&typed));
        let found = named().filter(|(_, name)| starts(name)).chain(inside).take(MOST_SUGGESTIONS);
        let (mut suggestions, others): (Vec<_>, Vec<_>) =
            found.map(suggestion).partition(|it| it.name.starts_with(&before[lead.len()..]));
        suggestions.extend(others);
        let range = lead.len()..if is_closed { text.len() - rest.len() } else { caret };
        let has_news = suggestions.iter().any(|suggestion| suggestion.text != text[range.clone()]);
        has_news.then_some(Completion { range, suggestions, is_asked_for })
    }
}

impl Language {
    /// Whether `before` ends where a name is more likely than an ordinary word.
    pub fn expects_name(&self, before: &str) -> bool {
        let starts_id = !self.bare.is_empty() && before.ends_with(['`', '_']);
        starts_id || self.bare.contains(&Kind::Variable) || self.closing(before).is_some()
    }

    /// If `before` ends inside braces: what would close them after a first name, and nothing further in.
    fn closing(&self, before: &str) -> Option<String> {
        let line = before.rsplit('\n').next()?;
        let opened = self.braces.iter().filter_map(|(open, close)| Some((line.rfind(open)? + open.len(), open, close)));
        let (start, open, close) = opened.max_by_key(|(start, ..)| *start)?;
        let (head, inside) = line.split_at(start);
        let is_escaped = open.len() == 1 && (head.len() - head.trim_end_matches(open).len()) % 2 == 0;
        if is_escaped || inside.contains(close) || inside.matches(['"', '\'']).count() % 2 == 1 {
            return None;
        }
        let padding = inside.trim_end_matches(lexer::is_word_letter);
        let is_first_name = padding.trim().is_empty() && Some(&(*open, *close)) == self.braces.first();
        Some(if is_first_name { format!("{padding}{close}") } else { String::new() })
    }
}
