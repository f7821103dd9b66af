//! Where each value of a description was read, so that the report follows from what a writer really uses.

use crate::tree::{At, Key};

/// Entries of the source, each with the reason why the description only comes close to it, if so.
#[derive(Clone, Debug, Default)]
pub struct Origin(pub(super) Vec<(Key, Option<&'static str>)>);

impl Origin {
    pub fn of<'t>(entries: impl IntoIterator<Item = At<'t>>) -> Self {
        Self(entries.into_iter().map(|entry| (entry.key(), None)).collect())
    }

    /// `owner` itself, and those of the named fields that it has.
    pub fn fields(owner: At<'_>, names: &[&str]) -> Self {
        Self::of(names.iter().filter_map(|name| owner.get(name)).chain([owner]))
    }

    /// These entries and everything in them.
    pub fn whole<'t>(entries: impl IntoIterator<Item = At<'t>>) -> Self {
        Self::of(entries.into_iter().flat_map(At::descendants))
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.iter().map(|(key, _)| *key)
    }

    pub fn roughly(mut self, why: &'static str) -> Self {
        self.0.iter_mut().for_each(|(_, doubt)| *doubt = doubt.or(Some(why)));
        self
    }

    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn and(mut self, other: Self) -> Self {
        self.add(other);
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sourced<T> {
    pub value: T,
    pub origin: Origin,
}

/// A name, or text that is no template.
pub type Word = Sourced<String>;

impl Word {
    /// None if it is absent or blank.
    pub fn at(entry: Option<At<'_>>) -> Option<Self> {
        let value = entry?.as_shown().filter(|text| !text.trim().is_empty())?;
        Some(Self { value: value.into(), origin: Origin::of(entry) })
    }

    /// One that the source does not have.
    pub fn made(value: impl Into<String>) -> Self {
        Self { value: value.into(), origin: Origin::default() }
    }

    pub fn each(list: Option<At<'_>>) -> Vec<Self> {
        list.into_iter().flat_map(At::items).filter_map(|item| Self::at(Some(item))).collect()
    }

    pub fn trimmed(self) -> Self {
        Self { value: self.value.trim().into(), ..self }
    }

    pub fn roughly(self, why: &'static str) -> Self {
        Self { origin: self.origin.roughly(why), ..self }
    }
}
