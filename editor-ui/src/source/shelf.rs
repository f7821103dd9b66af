//! Typed text that is not in the flow yet, kept in the browser so that it outlives the tab.

use crate::session::storage::{names_under, own_prefix, storage};
use flow_core::team::PersonId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Texts {
    /// What the file said when typing began.
    pub base: String,
    pub typed: String,
}

/// Each tab has its own, so that none overwrites another's text.
pub struct Shelf {
    name: String,
    /// The name and the text of another tab's, which stays there until it is changed here.
    borrowed: Option<(String, String)>,
}

impl Shelf {
    /// A new one, and if it `borrows`, the newest texts that another tab of theirs has left for that flow.
    pub fn open(flow: &str, author: &PersonId, borrows: bool) -> (Self, Option<Texts>) {
        let prefix = own_prefix("source", flow, author);
        let read = |name: String| Some((serde_json::from_str::<Texts>(&storage()?.get_item(&name).ok()??).ok()?, name));
        let left = names_under(&prefix).pop().filter(|_| borrows).and_then(read);
        let borrowed = left.as_ref().map(|(texts, name)| (name.clone(), texts.typed.clone()));
        let name = format!("{prefix}{:016}", js_sys::Date::now() as u64);
        (Self { name, borrowed }, left.map(|(texts, _)| texts))
    }

    /// Returns whether the browser has kept them.
    pub fn put(&mut self, texts: &Texts) -> bool {
        if self.borrowed.as_ref().is_some_and(|(_, typed)| *typed == texts.typed) {
            return true;
        }
        self.borrowed.take().inspect(|(name, _)| remove(name));
        let json = serde_json::to_string(texts).ok();
        storage().zip(json).is_some_and(|(storage, json)| storage.set_item(&self.name, &json).is_ok())
    }

    pub fn clear(&mut self) {
        self.borrowed.take().inspect(|(name, _)| remove(name));
        remove(&self.name);
    }
}

fn remove(name: &str) {
    _ = storage().map(|storage| storage.remove_item(name));
}
