//! The browser's own store.

use leptos::prelude::window;
use web_sys::Storage;

pub fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// In order.
pub fn names_under(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let names = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut names: Vec<String> = names.filter(|name| name.starts_with(prefix)).collect();
    names.sort();
    names
}
