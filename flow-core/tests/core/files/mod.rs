//! Reading files, and writing them back.

mod export_json;
mod export_yaml;
pub mod random;
mod random_edits;
mod read;
mod reconcile;
pub mod typescript;

use crate::support::Editing;
use flow_core::edit::{Edit, inverse};
use flow_core::intent::Intent;
use flow_core::tree::{At, Key};
use serde_json::Value as Json;

/// The entry at a path such as `states.greet.tools.0`.
pub fn find<'t>(root: At<'t>, path: &str) -> At<'t> {
    let step = |at: At<'t>, name: &str| at.get(name).or_else(|| at.items().nth(name.parse().ok()?));
    path.split_terminator('.').try_fold(root, step).unwrap_or_else(|| panic!("nothing at `{path}`"))
}

enum Change<'a> {
    Set(&'a str, Json),
    Add(&'a str, Option<&'a str>, Json),
    Remove(&'a str),
    Rename(&'a str, &'a str),
    /// After that sibling, or to the front.
    Reorder(&'a str, Option<&'a str>),
}

/// The export after `changes`. Also checks that undoing them gives `text` back.
#[track_caller]
fn changed(text: &str, changes: &[Change<'_>]) -> String {
    let mut editing = Editing::open(text);
    let mut edits: Vec<Edit> = Vec::new();
    for change in changes {
        let key = |path: &str| -> Key { find(editing.document.root(), path).key() };
        let intent = match change {
            Change::Set(path, value) => Intent::Set { at: key(path).into(), value: value.clone() },
            Change::Add(path, name, value) => {
                Intent::Append { to: key(path).into(), name: name.map(Into::into), value: value.clone() }
            }
            Change::Remove(path) => Intent::Remove(key(path)),
            Change::Rename(path, name) => Intent::Rename { entry: key(path), name: (*name).into() },
            Change::Reorder(path, after) => Intent::Reorder { entry: key(path), after: after.map(key) },
        };
        edits.extend(editing.perform(intent).edits);
    }
    let exported = editing.export();
    editing.document.apply(&inverse(&edits)).unwrap();
    assert_eq!(editing.export(), text);
    exported
}
