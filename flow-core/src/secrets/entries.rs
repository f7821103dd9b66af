//! The secrets in a tree.

use super::names::{Suspicion, Written};
use super::{merged, scan};
use crate::tree::At;
use rustc_hash::FxHashSet;
use std::cell::LazyCell;
use std::ops::Range;

/// An entry whose value holds secrets.
pub struct Holder<'t> {
    pub entry: At<'t>,
    /// What a designer knows it by: its name, that of its pair or that of its list.
    pub name: &'t str,
    /// In order.
    pub ranges: Vec<Range<usize>>,
}

impl<'t> Holder<'t> {
    pub fn secrets(&self) -> impl Iterator<Item = &'t str> {
        let text = self.entry.as_shown().unwrap_or_default();
        self.ranges.iter().map(move |range| &text[range.clone()])
    }
}

pub fn holders(root: At<'_>) -> Vec<Holder<'_>> {
    // In `refresh_token: step2`, the value names something else in the file.
    let ids: LazyCell<FxHashSet<&str>, _> = LazyCell::new(|| {
        root.descendants().map(|at| at.as_str().filter(|_| at.name() == "id").unwrap_or(at.name())).collect()
    });
    let holder = |entry| {
        let text = At::as_shown(entry).filter(|text| text.len() >= Suspicion::SHORTEST_SECRET)?;
        let (name, mut ranges) = (name_of(entry), scan::secrets(text));
        let named = Suspicion::of(name).and_then(|suspicion| suspicion.secret_in(text, Written::AsData));
        ranges.extend(named.filter(|_| !ids.contains(text)));
        (!ranges.is_empty()).then(|| Holder { entry, name, ranges: merged(ranges) })
    };
    root.descendants().filter_map(holder).collect()
}

/// For the `value` of `{key, value}`, or the `slotValue` beside a `slotName`, that other text.
pub fn name_of(entry: At<'_>) -> &str {
    const LARGEST_PAIR: usize = 12;
    let own = entry.ancestors().map(At::name).find(|name| !name.is_empty()).unwrap_or_default();
    let Some(stem) = entry.name().strip_suffix("value").or(entry.name().strip_suffix("Value")) else { return own };
    let is_label = |other: &At<'_>| matches!(other.name().strip_prefix(stem), Some("key" | "name" | "Key" | "Name"));
    let label = entry.parent().and_then(|pair| pair.entries().take(LARGEST_PAIR).find(is_label));
    label.and_then(At::as_str).unwrap_or(own)
}
