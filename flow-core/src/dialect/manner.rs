//! Making new entries look as if the file's author had written them.

use crate::naming::unused_name;
use crate::tree::At;
use serde_json::Value as Json;

/// `new` with its keys in the order of the first of `models` that has them all, if one does.
pub(super) fn ordered_like<'t>(new: Json, models: impl IntoIterator<Item = At<'t>>) -> Json {
    let Json::Object(map) = new else { return new };
    let mut entries: Vec<_> = map.into_iter().collect();
    if let Some(model) = models.into_iter().find(|model| entries.iter().all(|(name, _)| model.get(name).is_some())) {
        entries.sort_by_key(|(name, _)| model.entries().position(|entry| entry.name() == name));
    }
    entries.into_iter().collect()
}

/// A name made from `stem` that no item of `list` has in its field `field`.
pub(super) fn unused_in(list: Option<At<'_>>, field: &str, stem: &str) -> String {
    let taken: rustc_hash::FxHashSet<&str> =
        list.into_iter().flat_map(At::items).filter_map(|item| item.text(field)).collect();
    unused_name(stem, |name| taken.contains(name))
}

/// `stem` as the name of a model's tool, which takes only ASCII, with room left for a number.
pub(super) fn tool_name(stem: &str) -> String {
    stem.chars().take(56).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

/// Why a model's tool cannot have that name.
pub(super) fn tool_name_objection(name: &str) -> Option<&'static str> {
    let fits = name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    (!fits).then_some(
        "The model calls it by this name, which takes up to 64 letters from A to Z, digits, underscores and hyphens",
    )
}
