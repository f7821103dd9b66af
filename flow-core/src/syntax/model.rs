//! Finding the entry of the original text whose layout a new entry should follow.

use crate::tree::At;

/// How many entries of a map are searched for a namesake, so that huge maps cost no more than small ones.
const SEARCHED: usize = 32;

/// An entry of the original tree that plays the same part as the one being written.
#[derive(Clone, Copy, Default)]
pub struct Model<'t>(pub Option<At<'t>>);

impl<'t> Model<'t> {
    /// The model for `child`, given this as the model for its parent.
    pub fn child(self, child: At<'_>) -> Self {
        Self(self.0.and_then(|parent| match child.full_name() {
            Some(name) => parent.entries().take(SEARCHED).find(|at| at.full_name() == Some(name)),
            None => parent.items().next(),
        }))
    }

    /// As `child`, but an original sibling of the same sort comes first.
    pub fn beside(self, child: At<'_>, sibling: Option<At<'t>>) -> Self {
        let first_name = |at: At<'_>| at.first_child().and_then(|first| first.full_name().cloned());
        let is_alike = |sibling: &At<'_>| {
            child.full_name().is_none() || first_name(child).is_some_and(|name| first_name(*sibling) == Some(name))
        };
        Self(sibling.filter(is_alike).or(self.child(child).0))
    }

    /// The text of its value.
    pub fn spelling(self, text: &'t str) -> Option<&'t str> {
        self.0.and_then(|at| text.get(at.span().value_start as usize..at.span().end as usize))
    }

    /// What follows its opening bracket, if it is a filled container of the same kind as `like`.
    pub fn opening(self, text: &'t str, like: At<'_>) -> Option<&'t str> {
        self.0.filter(|at| at.value() == like.value())?.first_child()?;
        let inside = self.spelling(text)?.strip_prefix(['[', '{'])?;
        Some(&inside[..inside.len() - inside.trim_ascii_start().len()])
    }
}
