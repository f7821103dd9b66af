//! The edges of conditions and switches.

use super::{Objector, Review, place_of};
use crate::check::names::{did_you_mean, quoted};
use crate::check::shared::near_miss::NearMiss;
use crate::check::{Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{filled, trim};
use crate::dialect::turing::graph::Link;
use crate::dialect::turing::routing::{Fork, NO, YES};
use crate::edit::Address;
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};

pub const RULES: &[&Rule] = &[&CONDITION_EDGES, &SWITCH_EDGES];

const CONDITION_EDGES: Rule = Rule {
    code: "condition-edges",
    severity: Severity::Error,
    title: "Condition without one Yes and one No",
    about: "Turing's transpiler demands exactly one `yes` edge and one `no` edge. Its engine stays on a condition whose \
            answer has no edge.",
};

const SWITCH_EDGES: Rule = Rule {
    code: "switch-edges",
    severity: Severity::Error,
    title: "Switch edge that matches no option",
    about: "Each edge of a switch names one option, apart from one for anything else. Turing's transpiler refuses \
            others, and its engine never takes them.",
};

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

fn handled(link: Link<'_>, handle: &str) -> Repair {
    Repair::Set { at: Address::new(link.0.key(), &["sourceHandle"]), value: handle.into() }
}

fn deletion(link: Link<'_>) -> Fix {
    Fix::offered("Delete this edge", [Repair::Remove(link.0.key())])
}

/// The answer that a handle is another word for.
fn answer_in(link: Link<'_>) -> Option<&'static str> {
    match trim(link.handle()?).to_lowercase().as_str() {
        "yes" | "true" | "sim" => Some(YES),
        "no" | "false" | "não" | "nao" => Some(NO),
        _ => None,
    }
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
        let meant = answer_in(*link).filter(|answer| missing.contains(answer));
        let fault = review.report(objector, &CONDITION_EDGES, handle_of(*link), message);
        match meant {
            Some(answer) => {
                missing.retain(|other| *other != answer);
                fault.fix(Fix::sure(format!("Make it the `{answer}` edge"), [handled(*link, answer)]));
            }
            None if missing.is_empty() => drop(fault.fix(deletion(*link))),
            None => missing.iter().for_each(|answer| {
                fault.fix(Fix::offered(format!("Make it the `{answer}` edge"), [handled(*link, answer)]));
            }),
        }
    }
    // A stray edge is most likely the missing one.
    if let Some(answer) = missing.first().filter(|_| strays.is_empty()) {
        let message = format!("the condition {id} has no `{answer}` edge, so a conversation can get stuck there");
        review.report(objector, &CONDITION_EDGES, fork.step.entry, message);
    }
}

fn switch(fork: &Fork<'_>, review: &mut Review<'_>) {
    let step = fork.step;
    let options = || step.options().map(|(id, _)| id);
    let (id, objector, known) = (quoted(step.id()), objector(fork, options()), options().collect::<FxHashSet<_>>());
    let (ids, wired): (Vec<_>, FxHashSet<_>) = (options().collect(), links(fork).filter_map(Link::handle).collect());
    let labelled = |(id, option)| Some((trim(filled(option, "label")?).to_lowercase(), id));
    let labels: FxHashMap<String, &str> = step.options().filter_map(labelled).collect();
    // Options that are not a list have been reported, and explain every handle.
    let are_options_readable = step.field("switchOptions").is_none_or(At::is_list);
    let strays = links(fork).filter_map(|link| Some((link, link.handle().filter(|handle| !known.contains(handle))?)));
    for (link, handle) in strays.filter(|_| are_options_readable) {
        // An author may well write the label where the id belongs.
        let labelled = labels.get(&trim(handle).to_lowercase()).map(|&name| NearMiss { name, is_plain: true });
        let meant = labelled.or_else(|| review.found.near_miss(handle, ids.iter().copied()));
        let guess = did_you_mean(meant.map(|meant| meant.name));
        let fix = meant.filter(|meant| !wired.contains(meant.name)).map(|meant| meant.fix(handle_of(link)));
        let message = format!("the switch {id} has no option with the id {}{guess}", quoted(handle));
        review.report(objector, &SWITCH_EDGES, handle_of(link), message).fix(fix).fix(deletion(link));
    }
    for link in links(fork).filter(|link| link.handle().is_none()).skip(1) {
        let message = format!("the switch {id} already has an edge for anything else, so this one is never taken");
        review.report(Objector::Transpiler, &SWITCH_EDGES, handle_of(link), message).fix(deletion(link));
    }
    let mut seen = FxHashSet::default();
    for link in
        links(fork).filter(|link| link.handle().is_some_and(|handle| known.contains(handle) && !seen.insert(handle)))
    {
        let message = format!("an earlier edge of {id} is for the same option, so this one is never taken");
        review.report(Objector::Nobody, &SWITCH_EDGES, handle_of(link), message).fix(deletion(link));
    }
}
