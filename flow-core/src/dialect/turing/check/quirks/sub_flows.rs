//! Sub-flows that are in the file, but are not run.

use super::warning;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::check::bundle::is_server_id;
use crate::dialect::turing::file::{File, Form, trim};
use crate::layout::graph::{Graph, Link};
use rustc_hash::FxHashMap;

pub const RULES: &[&Rule] = &[&SKIPPED, &LOST];

const SKIPPED: Rule = warning(
    "sub-flow-skipped",
    "Sub-flow that is skipped",
    "Turing silently skips a sub-flow that is turned off or is already running, so a flow cannot run itself, directly \
     or through others.",
);
const LOST: Rule = warning(
    "options-lose-flows",
    "Sub-flow switch that an import disconnects",
    "Importing a bundle gives its flows new ids, but leaves the old ones in the options of a `subFlowSwitch`. These \
     run nothing until their flows are picked again in Turing's editor.",
);

pub fn check(file: &File<'_>, found: &mut Diagnostics) {
    let places: FxHashMap<&str, usize> =
        file.flows.iter().enumerate().rev().filter_map(|(index, flow)| Some((flow.id()?, index))).collect();
    let (mut entries, mut calls) = (Vec::new(), Vec::new());
    for (from, flow) in file.flows.iter().enumerate() {
        for step in flow.steps().filter(|step| !step.is(NodeType::Switch)) {
            let mut is_lost = false;
            for entry in step.sub_flow_calls().filter_map(|call| call.get("subFlowId")) {
                let Some((id, &to)) = entry.as_str().and_then(|id| places.get_key_value(trim(id))) else { continue };
                is_lost |= step.is(NodeType::SubFlowSwitch) && !is_server_id(id);
                calls.push(Link { edge: entries.len(), from, to, row: 0 });
                entries.push(entry);
            }
            if let Some(options) = step.field("switchOptions").filter(|_| is_lost && file.bundle.is_some()) {
                let message = "importing this bundle gives its flows new ids but leaves the old ones in these options, \
                               so they run nothing until you pick them again in Turing's editor";
                found.report(&LOST, options.key(), message);
            }
        }
    }
    let graph = Graph::new(file.flows.len(), &calls);
    let mut ranks = vec![0; file.flows.len()];
    graph
        .downstream_order(0..ranks.len(), |_| true)
        .into_iter()
        .enumerate()
        .for_each(|(rank, flow)| ranks[flow] = rank);
    for call in calls {
        let (target, entry) = (file.flows[call.to], entries[call.edge]);
        let name = quoted(target.name().or(target.id()).unwrap_or_default());
        let switch = target.settings().get("enabled").filter(|_| target.form == Form::Payload);
        if let Some(switch) = switch.filter(|switch| switch.as_shown() == Some("0")) {
            let fix = Fix::offered("Turn that flow on", [Repair::set(switch, 1)]);
            found.report(&SKIPPED, entry.key(), format!("the flow {name} is turned off, so Turing skips it")).fix(fix);
        } else if ranks[call.to] <= ranks[call.from] {
            // Of the calls that make a loop, this is the one that closes it.
            let message = format!("the flow {name} leads here itself, and Turing skips a flow that is already running");
            found.report(&SKIPPED, entry.key(), message);
        }
    }
}
