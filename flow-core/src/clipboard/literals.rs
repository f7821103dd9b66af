//! Values that plain JSON data would change on the way, such as a YAML date or a number of thirty digits.

use crate::document::Document;
use crate::tree::{At, Value};
use serde_json::{Value as Json, json};

const MARK: &str = "turnwise_literal";

/// As `At::to_json`, with each such value in a marked map.
pub fn data(at: At<'_>) -> Json {
    match at.value() {
        Value::List => at.children().map(data).collect(),
        Value::Map | Value::EmbeddedMap => at.children().map(|entry| (entry.name(), data(entry))).collect(),
        value => {
            let plain = at.to_json();
            if Value::of(&plain) == *value { plain } else { json!({ MARK: value }) }
        }
    }
}

/// Turns the marked maps back into their values. The document can then be read and edited, but not exported.
pub fn restore(clip: &mut Document) {
    let literal = |mark: At<'_>| {
        let value: Value = serde_json::from_value(mark.to_json()).ok()?;
        let holder = mark.parent().filter(|holder| holder.parent().is_some() && holder.children().nth(1).is_none())?;
        Some((holder.key(), mark.key(), value))
    };
    let found: Vec<_> = clip.root().descendants().filter(|at| at.name() == MARK).filter_map(literal).collect();
    if found.is_empty() {
        return;
    }
    for (holder, mark, value) in found {
        clip.content.tree.remove(mark);
        clip.content.tree.set_value(holder, value);
    }
    clip.view = crate::view::View::of(&clip.content);
}
