//! Why the engine would not load a flow, or not start it.

use crate::check::{Diagnostics, Severity};
use crate::dialect::pydantic::{Loader, is_truthy};
use crate::dialect::vfdl::END;
use crate::dialect::vfdl::exits::Trigger;
use crate::dialect::vfdl::schemas::dictionary;
use crate::tree::{At, Name};
use rustc_hash::FxHashSet;
use std::fmt;

/// The loader's errors, apart from those within an action, which the engine reads only when its event comes.
pub fn load_faults(root: At<'_>, loader: Loader<'_>) -> Diagnostics {
    let is_action = |at: At<'_>| {
        let holders = at.ancestors().skip(1).map(At::name);
        let is_in_place = matches!(holders.collect::<Vec<_>>()[..], ["on_action", "transitions", _, "states", _]);
        is_in_place && matches!(at.full_name(), Some(Name::Text(_)))
    };
    let mut faults = loader.faults;
    faults.0.retain(|fault| {
        fault.severity == Severity::Error && !root.tree().get(fault.at).is_some_and(|at| at.ancestors().any(is_action))
    });
    faults
}

/// A name of a state that does not exist. It is shown as upstream's `validate_flow` reports it.
pub struct Stray<'t> {
    pub entry: At<'t>,
    name: &'t str,
    /// The state that it leads from, and on what. None for the initial state.
    exit: Option<(&'t str, Trigger)>,
}

impl Stray<'_> {
    pub fn stops_the_start(&self) -> bool {
        !matches!(self.exit, Some((_, Trigger::Action)))
    }
}

impl fmt::Display for Stray<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.name;
        let Some((state, trigger)) = self.exit else {
            return write!(out, "initial_state '{name}' is not defined in states");
        };
        let path = match trigger {
            Trigger::Confirm => trigger.path().join("."),
            Trigger::Reject => trigger.path().join(".") + ".target",
            _ => format!("{}.{}", trigger.path()[1], self.entry.name()),
        };
        write!(out, "[{state}] {path} -> unknown state '{name}'")
    }
}

/// For a flow that loads, in upstream's order.
pub fn strays(root: At<'_>) -> Vec<Stray<'_>> {
    let states = dictionary(root.get("states"));
    let names: FxHashSet<&str> = states.iter().map(|state| state.name()).collect();
    let start = root.get("initial_state").and_then(|entry| Some(Stray { entry, name: entry.as_str()?, exit: None }));
    let mut strays: Vec<Stray<'_>> = start.into_iter().filter(|start| !names.contains(start.name)).collect();
    for state in states {
        for trigger in [Trigger::Tool, Trigger::Event, Trigger::Confirm, Trigger::Reject, Trigger::Action] {
            let holder = state.get_path(&trigger.path());
            let is_the_gates = matches!(trigger, Trigger::Confirm | Trigger::Reject);
            for entry in if is_the_gates { Vec::from_iter(holder) } else { dictionary(holder) } {
                let target = entry.get("target").unwrap_or(entry);
                let may_stay = !matches!(trigger, Trigger::Event | Trigger::Confirm);
                let name = target.as_shown().filter(|_| is_truthy(target) || !may_stay);
                let unknown = name.filter(|name| *name != END && !names.contains(name));
                strays.extend(unknown.map(|name| Stray { entry, name, exit: Some((state.name(), trigger)) }));
            }
        }
    }
    strays
}
