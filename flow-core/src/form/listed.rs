//! A switch that is kept as a name in a list, as a JSON Schema keeps which of its properties are required.

use super::Input;
use crate::catalog::{Control, Storage};
use crate::document::Document;
use crate::intent::Intent;
use crate::tree::{At, Key};
use serde_json::json;

/// The items of `list` that name `member`.
fn mentions<'t>(list: Option<At<'t>>, member: At<'t>) -> impl Iterator<Item = At<'t>> {
    list.into_iter().flat_map(At::items).filter(move |item| item.as_shown() == Some(member.name()))
}

/// A list that was made here goes with its last name.
fn strike_out(list: Option<At<'_>>, member: At<'_>) -> Vec<Intent> {
    let items: Vec<Intent> = mentions(list, member).map(|item| Intent::Remove(item.key())).collect();
    let emptied = list.filter(|list| !list.key().is_imported() && list.children().count() == items.len());
    emptied.map_or(items, |list| vec![Intent::Remove(list.key())])
}

impl Input {
    pub(super) fn lists(&self, document: &Document, member: Key) -> bool {
        document.get(member).is_some_and(|member| mentions(self.entry(document), member).next().is_some())
    }

    pub(super) fn list(&self, document: &Document, member: Key, on: bool) -> Intent {
        match document.get(member) {
            Some(member) if !on => Intent::Together(strike_out(self.entry(document), member)),
            Some(named) if !self.lists(document, member) => {
                Intent::Append { to: self.address.clone(), name: None, value: json!(named.name()) }
            }
            _ => Intent::Together(Vec::new()),
        }
    }
}

/// `intent`, which gives `member` a new name or else removes it, with the lists that name it kept in step.
pub(super) fn with_lists(intent: Intent, control: Control, member: At<'_>, name: Option<&str>) -> Intent {
    let fields = match control {
        Control::Group(fields) => fields,
        Control::Named(collection) => collection.fields,
        _ => &[],
    };
    let mut intents = Vec::new();
    for field in fields.iter().filter(|field| field.storage == Storage::Listed) {
        let list = member.ancestors().nth(2).and_then(|holder| holder.get(field.name));
        match name {
            Some(name) => intents
                .extend(mentions(list, member).map(|item| Intent::Set { at: item.key().into(), value: json!(name) })),
            None => intents.extend(strike_out(list, member)),
        }
    }
    if intents.is_empty() { intent } else { Intent::Together(intents.into_iter().chain([intent]).collect()) }
}
