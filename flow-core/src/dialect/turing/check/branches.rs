//! The edges of conditions and switches.

use super::{Objector, Review, place_of};
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::Link;
use crate::dialect::turing::routing::{Fork, NO, YES};
use crate::tree::At;
use rustc_hash::FxHashSet;

pub fn check(fork: &Fork<'_>, review: &mut Review<'_>) {
    match fork.step.node_type {
        // The transpiler only looks at nodes that have edges.
        _ if fork.links.is_empty() => {}
        Some(NodeType::Condition) => condition(fork, review),
        Some(NodeType::Switch) => switch(fork, review),
        _ => {}
    }
}

/// The engine is more lenient than the transpiler: it ignores letter case, and falls back on an edge with no
/// handle. Only where it too finds no edge for one of `handles` is a conversation stuck.
fn objector<'t>(fork: &Fork<'t>, mut handles: impl Iterator<Item = &'t str>) -> Objector {
    let wired: FxHashSet<Option<String>> = links(fork).map(|link| link.handle().map(str::to_lowercase)).collect();
    let has_way_on = wired.contains(&None) || handles.all(|handle| wired.contains(&Some(handle.to_lowercase())));
    if has_way_on { Objector::Transpiler } else { Objector::Everyone }
}

fn links<'t>(fork: &Fork<'t>) -> impl Iterator<Item = Link<'t>> {
    fork.links.iter().map(|(_, link)| *link)
}

fn handle_of(link: Link<'_>) -> At<'_> {
    place_of(link.0, "sourceHandle")
}

fn condition(fork: &Fork<'_>, review: &mut Review<'_>) {
    let (id, objector) = (quoted(fork.step.id()), objector(fork, [YES, NO].into_iter()));
    let mut missing = vec![YES, NO];
    let mut strays = Vec::new();
    for link in links(fork) {
        match missing.iter().position(|answer| link.handle() == Some(answer)) {
            Some(index) => drop(missing.remove(index)),
            None => strays.push(link),
        }
    }
    for link in &strays {
        let fault = match link.handle() {
            Some(answer @ (YES | NO)) => format!("this is a second `{answer}`"),
            Some(other) => format!("this one is {}", quoted(other)),
            None => "this one has no `sourceHandle`".into(),
        };
        let message = format!("the condition {id} takes one `yes` edge and one `no` edge, but {fault}");
        review.report(objector, "condition-edges", handle_of(*link), message);
    }
    // A stray edge is most likely the missing one.
    if let Some(answer) = missing.first().filter(|_| strays.is_empty()) {
        let message = format!("the condition {id} has no `{answer}` edge, so a conversation can get stuck there");
        review.report(objector, "condition-edges", fork.step.entry, message);
    }
}

fn switch(fork: &Fork<'_>, review: &mut Review<'_>) {
    let step = fork.step;
    let options = || step.options().map(|(id, _)| id);
    let (id, objector, known) = (quoted(step.id()), objector(fork, options()), options().collect::<FxHashSet<_>>());
    // Options that are not a list have been reported, and explain every handle.
    let are_options_readable = step.field("switchOptions").is_none_or(At::is_list);
    let strays = links(fork).filter_map(|link| Some((link, link.handle().filter(|handle| !known.contains(handle))?)));
    for (link, handle) in strays.filter(|_| are_options_readable) {
        let guess = review.found.suggestion(handle, options());
        let message = format!("the switch {id} has no option with the id {}{guess}", quoted(handle));
        review.report(objector, "switch-edges", handle_of(link), message);
    }
    for link in links(fork).filter(|link| link.handle().is_none()).skip(1) {
        let message = format!("the switch {id} already has an edge for anything else, so this one is never taken");
        review.report(Objector::Transpiler, "switch-edges", handle_of(link), message);
    }
}
