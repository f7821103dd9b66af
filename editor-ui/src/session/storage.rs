//! The browser's own store.

use flow_core::team::PersonId;
use leptos::prelude::window;
use web_sys::Storage;

pub fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// How the names of what `author` has left unsent in a flow begin. People may share a browser, and nobody's work must
/// be saved under another's name.
pub fn own_prefix(kind: &str, flow: &str, author: &PersonId) -> String {
    let others = if *author == PersonId::owner() { String::new() } else { format!("-{}", author.0) };
    format!("turnwise.{kind}.{flow}{others}.")
}

/// In order.
pub fn names_under(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let names = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut names: Vec<String> = names.filter(|name| name.starts_with(prefix)).collect();
    names.sort();
    names
}
