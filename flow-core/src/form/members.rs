//! The items of a list and the named entries of a map.

use super::listed::with_lists;
use super::{Input, line_breaks};
use crate::catalog::{Control, Field, Reading, field};
use crate::document::Document;
use crate::intent::{Intent, Refusal};
use crate::naming::unused_name;
use crate::tree::{At, Key};
use crate::words::capitalised;
use rustc_hash::FxHashSet;
use serde_json::json;

const PAIR_NAME: Field = field("key", "Name", Control::Line, "").required();
const PAIR_VALUE: Field = field("value", "", Control::Line, "").required();
const MOST_TITLE_CHARACTERS: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Members {
    pub shown: Vec<Member>,
    /// How many more the search found.
    pub hidden: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: Key,
    /// What to call it while it is folded.
    pub title: String,
    /// None for a plain item of a list.
    pub name: Option<String>,
    pub value: Input,
    pub move_up: Option<Intent>,
    pub move_down: Option<Intent>,
}

impl Input {
    /// What one member is called, in lower case.
    pub fn noun(&self) -> &'static str {
        match self.field.control {
            Control::Rows(collection) | Control::Named(collection) => collection.noun,
            Control::Lines => "item",
            _ => "entry",
        }
    }

    pub fn count(&self, document: &Document) -> usize {
        self.entry(document).map_or(0, |entry| entry.children().count())
    }

    /// The first `most` members in which `search` occurs, and those of `kept` wherever they are.
    pub fn members(&self, document: &Document, search: &str, most: usize, kept: &[Key]) -> Members {
        let search = search.trim().to_lowercase();
        let holds = |text: &str| text.to_lowercase().contains(&search);
        let matches = |member: At<'_>| {
            search.is_empty() || holds(member.name()) || member.descendants().filter_map(At::as_shown).any(holds)
        };
        let control = self.control(document);
        let (mut members, mut found) = (Members::default(), 0);
        for (index, at) in self.entry(document).into_iter().flat_map(At::children).enumerate() {
            let is_match = matches(at);
            found += usize::from(is_match);
            if (is_match && found <= most) || kept.contains(&at.key()) {
                members.shown.push(self.member(control, at, index));
            } else if is_match {
                members.hidden += 1;
            }
        }
        members
    }

    fn member(&self, control: Control, at: At<'_>, index: usize) -> Member {
        let key = at.key();
        let mut name = at.full_name().map(|name| name.as_str().to_owned());
        let whole = |control| Input::of_entry(at, name.as_deref().unwrap_or(&self.name), control);
        let is_free = matches!(self.field.reading, Reading::Free | Reading::Ignored);
        let (mut value, fields) = match control {
            Control::Rows(of) | Control::Named(of) => (whole(Control::Group(of.fields)), of.fields),
            Control::Pairs if name.is_none() && at.is_map() => {
                name = Some(PAIR_NAME.find(at).and_then(At::as_shown).unwrap_or_default().to_owned());
                (Input::of_field(at, &key.into(), &PAIR_VALUE), &[][..])
            }
            Control::Pairs if name.is_none() => (whole(Control::Any), &[][..]),
            Control::Any => (whole(Control::Any), &[][..]),
            _ if is_free => (whole(Control::Any), &[][..]),
            _ => (whole(Control::Line), &[][..]),
        };
        if value.field.control == Control::Line {
            (value.field.reading, value.field.pool) = (self.field.reading, self.field.pool);
        }
        if name.is_none() {
            value.field.label = self.field.label;
        }
        let title = name.as_deref().filter(|name| !name.is_empty()).or_else(|| wording(at, fields));
        let title = title
            .map_or_else(|| numbered(self.noun(), index), |text| text.chars().take(MOST_TITLE_CHARACTERS).collect());
        let after = |sibling: Option<At<'_>>| Intent::Reorder { entry: key, after: sibling.map(At::key) };
        let move_up = at.previous().map(|previous| after(previous.previous()));
        Member { key, title, name, value, move_up, move_down: at.next_sibling().map(|next| after(Some(next))) }
    }

    /// Adds a last member, in the form that the file has.
    pub fn add_member(&self, document: &Document) -> Intent {
        let existing = self.filled(document);
        let unused = |stem: &str| {
            let names = existing.into_iter().flat_map(At::children).map(|at| match at.full_name() {
                Some(name) => name.as_str(),
                None => at.text(PAIR_NAME.name).unwrap_or_default(),
            });
            let taken: FxHashSet<&str> = names.collect();
            unused_name(&stem.replace(' ', "_"), |name| taken.contains(name))
        };
        let (name, value) = match self.control(document) {
            Control::Rows(of) => (None, (of.blank)(existing)),
            Control::Named(of) => (Some(unused(of.noun)), (of.blank)(existing)),
            Control::Pairs if existing.is_some_and(At::is_list) => {
                (None, json!({ PAIR_NAME.name: unused("name"), PAIR_VALUE.name: "" }))
            }
            Control::Pairs | Control::Any if !existing.is_some_and(At::is_list) => (Some(unused("name")), json!("")),
            _ => (None, json!("")),
        };
        self.prepared(Intent::Append { to: self.address.clone(), name, value })
    }

    /// Adding a first member and removing it again leaves the file as it was.
    pub fn remove_member(&self, document: &Document, member: Key) -> Intent {
        let made_for_it = self.key(document).is_some_and(|key| !key.is_imported()) && self.count(document) == 1;
        let removal = self.clear(document).filter(|_| made_for_it).unwrap_or(Intent::Remove(member));
        match document.get(member) {
            Some(member) => with_lists(removal, self.field.control, member, None),
            None => removal,
        }
    }
}

impl Member {
    pub fn rename(&self, document: &Document, name: &str) -> Result<Intent, Refusal> {
        let (at, name) = (document.get(self.key).ok_or_else(Refusal::gone)?, tidy_name(name)?);
        Ok(match at.full_name() {
            Some(_) => with_lists(
                Intent::Rename { entry: self.key, name: name.clone() },
                self.value.field.control,
                at,
                Some(&name),
            ),
            None => Input::of_field(at, &self.key.into(), &PAIR_NAME).set(json!(name)),
        })
    }
}

pub(super) fn tidy_name(typed: &str) -> Result<String, Refusal> {
    Some(line_breaks::join(typed.trim())).filter(|name| !name.is_empty()).ok_or(Refusal("This needs a name.".into()))
}

/// The first text among its fields.
fn wording<'t>(member: At<'t>, fields: &[Field]) -> Option<&'t str> {
    let everyday_first = fields.iter().filter(|field| !field.rare).chain(fields.iter().filter(|field| field.rare));
    let mut texts = everyday_first.filter_map(|field| {
        let text = field.find(member)?.as_str()?.trim();
        let Control::Choice(choices) = field.control else { return Some(text) };
        Some(choices.iter().find(|choice| choice.value == text).map_or(text, |choice| choice.label))
    });
    texts.find(|text| !text.is_empty())
}

fn numbered(noun: &str, index: usize) -> String {
    format!("{} {}", capitalised(noun), index + 1)
}
