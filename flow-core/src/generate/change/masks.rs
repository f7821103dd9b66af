//! What the model sees of a value, and the way back from what it writes.

use crate::dialect::positions::is_position;
use crate::document::Document;
use crate::secrets::Secrets;
use crate::tree::At;
use serde_json::Value as Json;

/// Fewer are emphasis.
const MASK: &str = "****";

/// Each text is masked before it is written as JSON, whose escapes would hide a secret from the search.
pub fn shown(document: &Document, at: At<'_>, secrets: &Secrets) -> Json {
    let inner = |child| shown(document, child, secrets);
    if at.is_list() {
        return at.items().map(inner).collect();
    }
    if at.is_map() {
        let meant = at.entries().filter(|entry| !is_position(document, *entry));
        return meant.map(|entry| (secrets.mask(entry.name()), inner(entry))).collect();
    }
    let masked = at.as_shown().map(|text| secrets.mask(text)).filter(|masked| Some(&**masked) != at.as_shown());
    masked.map_or_else(|| at.to_json(), Json::String)
}

/// `new` with the secrets of `old` back in it. Fails unless it has the mask of each, in order, and no other.
pub fn restored(old: &str, new: &str, secrets: &Secrets) -> Result<String, String> {
    let masked = secrets.mask(old);
    let mut originals = old.chars();
    let mut runs = Vec::new();
    for piece in pieces(&masked) {
        let original: String = originals.by_ref().take(piece.chars().count()).collect();
        runs.extend(piece.starts_with('*').then_some((piece, original)));
    }
    let mut hidden = runs.iter().filter(|(stars, original)| stars != original).peekable();
    let mut text = String::new();
    for piece in pieces(new) {
        match hidden.next_if(|(stars, _)| *stars == piece) {
            Some((_, secret)) => text += secret,
            None if piece.starts_with(MASK) && !runs.iter().any(|(_, original)| original == piece) => {
                return Err("a withheld secret can be neither copied nor changed".into());
            }
            None => text += piece,
        }
    }
    hidden.next().map_or(Ok(text), |_| Err("the secret in this text must stay, with all of its asterisks".into()))
}

/// Fails if there is a mask anywhere in a value that is new.
pub fn require_unmasked(value: &Json) -> Result<(), String> {
    match value.to_string().contains(MASK) {
        true => Err("a withheld secret cannot be copied, so a variable must stand in its place".into()),
        false => Ok(()),
    }
}

/// The runs of asterisks, and what lies between them.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_stars = text.chars().next()? == '*';
        let piece;
        (piece, text) = text.split_at(text.find(|c| (c == '*') != is_stars).unwrap_or(text.len()));
        Some(piece)
    })
}
