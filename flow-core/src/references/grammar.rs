//! What a format tells about the names in its flows.

use super::{Access, Kind};
use crate::edit::Address;
use crate::tree::{At, Key, Name};
use std::ops::Range;

pub struct Grammar {
    pub meaning: fn(&Site<'_>) -> Meaning,
    /// Whether all the flows of a file have the same variables and tools.
    pub shares_names: bool,
    /// Whether the runtime itself sets that variable.
    pub is_built_in: fn(&str) -> bool,
    /// Why the format cannot take that name.
    pub objection: fn(Kind, &str) -> Option<&'static str>,
}

impl Grammar {
    pub const NONE: Self =
        Self { meaning: |_| Meaning::NONE, shares_names: false, is_built_in: |_| false, objection: |_, _| None };
}

/// Stands in a path for an item of a list. Comparing with an empty text is many times slower on some processors.
pub const ITEM: &str = "[item]";

pub(super) fn step_to(at: At<'_>) -> &str {
    at.full_name().map_or(ITEM, Name::as_str)
}

/// A place in a flow, which need not exist yet.
pub struct Site<'t> {
    /// The names that lead to it from the flow's entry.
    pub path: Vec<&'t str>,
    /// The flow's entry, then that of each name in `path` as far as they exist.
    pub entries: Vec<At<'t>>,
}

impl<'t> Site<'t> {
    pub(super) fn of(at: At<'t>, flow: Key) -> Self {
        let depth = at.ancestors().take_while(|at| at.key() != flow).count();
        let mut entries: Vec<At<'t>> = at.ancestors().take(depth + 1).collect();
        entries.reverse();
        Self { path: entries.iter().skip(1).copied().map(step_to).collect(), entries }
    }

    pub(super) fn at_address(base: At<'t>, address: &'t Address, flow: Key) -> Self {
        let mut site = Self::of(base, flow);
        site.path.extend(address.path.iter().map(|name| name.as_str()));
        site.entries.extend(address.path.iter().scan(base, |at, name| at.get(name).inspect(|child| *at = *child)));
        site
    }

    /// The entry that the first `depth` names lead to.
    pub fn holder(&self, depth: usize) -> Option<At<'t>> {
        self.entries.get(depth).copied()
    }

    pub fn entry(&self) -> Option<At<'t>> {
        self.holder(self.path.len())
    }
}

/// What an entry's name and value hold.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub name: Option<Holds>,
    pub value: Option<Holds>,
}

impl Meaning {
    pub const NONE: Self = Self { name: None, value: None };

    /// The entry's own name is the reference.
    pub fn named(kind: Kind, access: Access) -> Self {
        Self { name: Some(Holds::Name(kind, access)), value: None }
    }

    /// Its whole value is the reference.
    pub fn naming(kind: Kind, access: Access) -> Self {
        Self { name: None, value: Some(Holds::Name(kind, access)) }
    }

    pub fn text(language: &'static Language) -> Self {
        Self { name: None, value: Some(Holds::Text(language)) }
    }
}

#[derive(Clone, Copy)]
pub enum Holds {
    Name(Kind, Access),
    Text(&'static Language),
}

impl Holds {
    /// From left to right. Of those that overlap, the likelier comes first.
    pub(super) fn tokens(self, site: &Site<'_>, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        match self {
            Self::Name(kind, access) => tokens.push(Token::certain(trimmed(text, 0..text.len()), kind, access)),
            Self::Text(language) => (language.scan)(site, text, &mut tokens),
        }
        tokens.retain(|token| !token.range.is_empty());
        tokens.sort_by_key(|token| token.range.start);
        tokens
    }
}

/// A kind of template or expression.
pub struct Language {
    pub scan: fn(&Site<'_>, &str, &mut Vec<Token>),
    /// What opens and closes a place for variables.
    pub braces: &'static [(&'static str, &'static str)],
    /// What is named outside braces, and so is completed there.
    pub bare: &'static [Kind],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub range: Range<usize>,
    pub kind: Kind,
    pub access: Access,
    pub evidence: Evidence,
}

impl Token {
    pub fn certain(range: Range<usize>, kind: Kind, access: Access) -> Self {
        Self { range, kind, access, evidence: Evidence::Syntax }
    }

    pub fn reading(range: Range<usize>, evidence: Evidence) -> Self {
        Self { range, kind: Kind::Variable, access: Access::Reads, evidence }
    }
}

/// Why a word is taken for a reference. Without `Syntax`, it is one only if something in reach has that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Syntax,
    /// What stands around it, such as backticks.
    Setting,
    /// Only that no ordinary word is spelt so.
    Spelling,
}

/// `range` without the white space at its ends.
pub(crate) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let inside = text[range.clone()].trim_start();
    let start = range.end - inside.len();
    start..start + inside.trim_end().len()
}
