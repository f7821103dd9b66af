//! Reads of a variable that has no value. Those with one cause make one finding, at the nearest of them.

use super::chart::{Chart, Interest, Reading};
use super::{Ledger, Variable, solve, trace};
use crate::check::conduct::{Need, Read};
use crate::check::names::{did_you_mean, quoted};
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Rule, Severity, Waiver};
use crate::references::{Evidence, Mention, Part};
use crate::text::spliced;
use crate::tree::Key;
use crate::view::Role;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

pub const MAYBE_UNSET: Rule = Rule {
    code: "maybe-unset-variable",
    severity: Severity::Warning,
    title: "Variable that may have no value",
    about: "A variable is read although nothing sets it, or although some path gets there without setting it. The \
            finding names the shortest such path, through sub-flows and global exits. A read with a default or a test \
            is no fault, and nor is a variable that the host is declared to supply.",
};

pub const NEVER_SET: Rule = Rule {
    code: "never-set-variable",
    severity: Severity::Hint,
    title: "Variable that is only ever missing",
    about: "Nothing sets this variable. That breaks nothing, since it is read only behind a test or a default, or in \
            parts that never run; but what was written for its value is never used.",
};

/// Returns the variables that misspelt reads were probably meant for.
pub(super) fn check<'a>(ledger: &Ledger<'a>, budget: &mut usize, found: &mut Diagnostics) -> FxHashSet<&'a str> {
    let read: Vec<&Variable<'a>> =
        ledger.variables.iter().filter(|variable| variable.reads().next().is_some()).collect();
    let mut meant = FxHashSet::default();
    if read.is_empty() {
        return meant;
    }
    let numbers: FxHashMap<&str, usize> = read.iter().enumerate().map(|(number, known)| (known.name, number)).collect();
    let counts = |Read { mention, need, .. }: &Read<'a>| {
        let is_set = numbers.get(&*mention.name).is_some_and(|number| read[*number].is_set);
        let is_news = match is_set {
            true => *need == Need::Always && !ledger.is_unreadable(mention, found),
            false => !ledger.is_reported(mention, found),
        };
        is_news && mention.evidence == Evidence::Syntax
    };
    let chart = Chart::new(&ledger.scope.flows, ledger.conducts, Interest { variables: &numbers, counts: &counts });
    let mut is_done = vec![false; read.len()];
    for (number, readings) in solve::faults(&chart) {
        is_done[number] = true;
        let variable = read[number];
        let guess = guess(ledger, variable, found);
        meant.extend(guess);
        for (cause, readings) in by_cause(ledger, variable, readings) {
            let goals = readings.iter().map(|reading| reading.point).collect();
            let traced = (*budget > 0).then(|| trace::shortest(&chart, number, &goals, budget)).flatten();
            let (point, path) = traced.unwrap_or((readings[0].point, Vec::new()));
            let Some(nearest) = readings.iter().find(|reading| reading.point == point) else { continue };
            let places: FxHashSet<Key> = readings.iter().map(|reading| reading.read.mention.entry).collect();
            let message = message(ledger, nearest.read, cause.fault, &path, places.len() - 1) + &did_you_mean(guess);
            advise(ledger, found.report(&MAYBE_UNSET, nearest.read.mention.entry, message).path(path), variable, guess);
        }
    }
    let others = read.iter().zip(is_done).filter(|(variable, is_done)| !(*is_done || variable.is_set));
    for (variable, _) in
        others.filter(|(variable, _)| !ledger.has_unseen_part && !ledger.exchanged.contains(variable.name))
    {
        let first = variable.reads().find(|mention| mention.evidence == Evidence::Syntax);
        let Some(first) = first.filter(|_| variable.reads().all(|one| !ledger.is_reported(one, found))) else {
            continue;
        };
        let guess = guess(ledger, variable, found);
        meant.extend(guess);
        let message =
            format!("nothing sets {}, so it never has a value here{}", quoted(variable.name), did_you_mean(guess));
        advise(ledger, found.report(&NEVER_SET, first.entry, message), variable, guess);
    }
    meant
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    NeverSet,
    /// It is read on arriving at the only node that collects it.
    TooEarly,
    Bypassed,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cause {
    fault: Fault,
    /// Silencing one node or flow must not hide the reads of the others.
    is_silenced: bool,
}

fn by_cause<'c, 'a>(
    ledger: &Ledger<'_>,
    variable: &Variable<'_>,
    readings: Vec<&'c Reading<'a>>,
) -> BTreeMap<Cause, Vec<&'c Reading<'a>>> {
    let setters = variable.mentions.iter().filter(|mention| mention.access.sets());
    let setters: FxHashSet<Option<Key>> = setters.map(|mention| mention.node).collect();
    let silences =
        |within| ledger.context.waivers.contains(&Waiver::Silenced { within, rule: MAYBE_UNSET.code.into() });
    let mut causes: BTreeMap<Cause, Vec<_>> = BTreeMap::new();
    for reading in readings {
        let Mention { node, flow, .. } = *reading.read.mention;
        let fault = match reading.node {
            _ if !variable.is_set => Fault::NeverSet,
            Some(_) if setters.len() == 1 && setters.contains(&reading.node) => Fault::TooEarly,
            _ => Fault::Bypassed,
        };
        let is_silenced = node.into_iter().chain([flow]).any(silences);
        causes.entry(Cause { fault, is_silenced }).or_default().push(reading);
    }
    causes
}

fn message(ledger: &Ledger<'_>, read: Read<'_>, fault: Fault, path: &[Key], others: usize) -> String {
    let (name, outcome) = (quoted(&read.mention.name), read.outcome);
    let way = match stops(ledger, path).as_slice() {
        [] => "on some path".into(),
        [only] => format!("when the conversation starts at {only}"),
        [first, second, _, _, _, _, .., a, b, c] => format!("on the path {first} → {second} → … → {a} → {b} → {c}"),
        all => format!("on the path {}", all.join(" → ")),
    };
    let elsewhere = match others {
        0 => String::new(),
        1 => " (and likewise in 1 other place)".into(),
        count => format!(" (and likewise in {count} other places)"),
    };
    match fault {
        Fault::NeverSet => format!("nothing sets {name}, so {outcome}{elsewhere}"),
        Fault::TooEarly => {
            format!("{name} is read before this node sets it, and has no value {way}, so {outcome}{elsewhere}")
        }
        Fault::Bypassed => format!("{name} has no value {way}, so {outcome}{elsewhere}"),
    }
}

/// The nodes of a path, as they stand in a message.
fn stops(ledger: &Ledger<'_>, path: &[Key]) -> Vec<String> {
    let nodes = path.iter().filter_map(|key| ledger.context.document.view().node(*key));
    nodes.map(|(_, node)| if node.role == Role::Anywhere { "a global exit".into() } else { quoted(&node.id) }).collect()
}

/// The variable that is set, of which this one, which is not, may be a misspelling.
fn guess<'a>(ledger: &Ledger<'a>, variable: &Variable<'_>, found: &Diagnostics) -> Option<&'a str> {
    let set = ledger.variables.iter().filter(|other| other.is_set).map(|other| other.name);
    let near = (!variable.is_set).then(|| found.near_miss(variable.name, set))??;
    // Names such as `player_id` and `player_age` are near, but no misspellings.
    let is_close = near.name.len() >= 8 && strsim::osa_distance(variable.name, near.name) <= 2;
    (near.is_plain || is_close).then_some(near.name)
}

/// The fix is never sure, since the host may supply the name as it is written.
fn advise(ledger: &Ledger<'_>, fault: &mut Diagnostic, variable: &Variable<'_>, guess: Option<&str>) {
    fault.advice.unset_variable = Some(variable.name.into());
    let Some(meant) = guess else { return };
    let reads: Vec<&Mention> = variable.reads().filter(|mention| mention.part == Part::Value).collect();
    let repairs = reads.chunk_by(|a, b| a.entry == b.entry).filter_map(|reads| {
        let entry = ledger.context.document.get(reads[0].entry)?;
        let changes = reads.iter().map(|read| (read.range.clone(), meant));
        Some(Repair::reword(entry, spliced(entry.as_str()?, changes)))
    });
    fault.fix(Fix::offered(format!("Change it to {}", quoted(meant)), repairs));
}
