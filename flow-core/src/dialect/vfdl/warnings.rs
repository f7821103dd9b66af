//! What the engine would refuse or drop in a file that has no errors.

use super::{END, check, exits};
use crate::check::names::quoted;
use crate::tree::At;
use crate::view::View;
use std::collections::BTreeSet;

pub fn of_file(root: At<'_>, view: &View) -> Vec<String> {
    let loader = check::load(root);
    let mut warnings = Vec::new();
    if view.flows().iter().flat_map(|flow| flow.edges()).any(exits::ends_the_flow) {
        warnings.push(format!("The VFDL engine does not know `{END}`. Lead those exits to a state without exits."));
    }
    let unused = check::UNUSED_SETTINGS.into_iter().filter_map(|name| root.get_path(&["settings", name]));
    let ignored = loader.ignored.iter().copied().chain(unused).filter(|entry| !entry.is_null());
    let mut paths: BTreeSet<String> = ignored.map(path).collect();
    if paths.remove("guard") {
        warnings.push("The VFDL engine ignores `guard`, so a guarded exit is always taken.".into());
    }
    if !paths.is_empty() {
        let paths: Vec<String> = paths.iter().map(|path| quoted(path)).collect();
        warnings.push(format!("The VFDL engine ignores these documented fields: {}.", paths.join(", ")));
    }
    warnings.extend(loader.unknown_keys("The VFDL engine"));
    warnings
}

/// With its owner, where the format rather than the author names that.
fn path(entry: At<'_>) -> String {
    match entry.parent().map(At::name) {
        Some(owner @ ("settings" | "transitions" | "ui" | "agent" | "confirmation_gate")) => {
            format!("{owner}.{}", entry.name())
        }
        _ => entry.name().into(),
    }
}
