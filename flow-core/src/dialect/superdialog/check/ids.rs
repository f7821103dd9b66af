//! Ids that are repeated, or that the runtime or the model cannot use.

use crate::check::names::quoted;
use crate::check::shared::common::DUPLICATE_ID;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::manner::{tool_name, tool_name_objection};
use crate::dialect::superdialog::Form;
use crate::dialect::superdialog::exit_ids::{between, is_reserved};
use crate::dialect::superdialog::loaded::{Exit, Loaded, Step, put};
use crate::naming::NameMaker;
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};

pub const RESERVED_ID: Rule = Rule {
    code: "reserved-id",
    severity: Severity::Error,
    title: "Exit id that the runtime uses itself",
    about: "Each exit's id becomes a name on the runtime's machine. With an id such as `state` or `context` the \
            conversation crashes.",
};

pub const EMPTY_ID: Rule = Rule {
    code: "empty-id",
    severity: Severity::Warning,
    title: "Exit without an id",
    about: "The model picks an exit by its id, so one with an empty id is never taken.",
};

pub const UNUSABLE_ID: Rule = Rule {
    code: "unusable-id",
    severity: Severity::Warning,
    title: "Id that a model cannot call",
    about: "Exits and tools become functions named by their ids. OpenAI takes up to 64 letters from A to Z, digits, \
            underscores and hyphens, and refuses the whole request otherwise, so the node is never left.",
};

/// Makes ids that are not in use, and never the same one twice.
struct NewIds<'t> {
    taken: FxHashSet<&'t str>,
    maker: NameMaker,
}

impl<'t> NewIds<'t> {
    fn beside(taken: impl Iterator<Item = &'t str>) -> Self {
        Self { taken: taken.collect(), maker: NameMaker::default() }
    }

    fn give(&mut self, owner: At<'_>, stem: &str) -> Fix {
        let id = self.maker.fresh(stem, |id| self.taken.contains(id));
        Fix::offered(format!("Change the id to {}", quoted(&id)), [put(owner, "id", id)])
    }
}

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    repeated_nodes(flow.at, found);
    let lists = || flow.steps.iter().map(|step| step.at).chain([flow.at]).map(|owner| flow.native_list(owner, "tools"));
    let others = lists().flatten().chain(flow.actions()).filter_map(|item| item.text("id"));
    let mut ids = NewIds::beside(flow.exits().map(|exit| exit.id).chain(others));
    for step in &flow.steps {
        step.exits.iter().for_each(|exit| exit_id(flow, step, exit, &mut ids, found));
        let exits = step.exits.iter().filter(|exit| !exit.id.is_empty()).map(|exit| exit.at);
        repeated(exits, "exit here", "so this one is never taken", &mut ids, found);
    }
    repeated(flow.actions(), "action", "and only the last of them ever runs", &mut ids, found);
    for tools in lists() {
        repeated(tools.clone(), "tool here", "and only the last of them ever runs", &mut ids, found);
        tools.for_each(|tool| unusable(tool, &mut ids, found));
    }
}

pub fn repeated_nodes(flow: At<'_>, found: &mut Diagnostics) {
    let mut ids = NewIds::beside(flow.list("nodes").filter_map(|node| node.text("id")));
    repeated(flow.list("nodes"), "node", "and only the last of them is ever spoken", &mut ids, found);
}

fn repeated<'t>(
    items: impl Iterator<Item = At<'t>>,
    noun: &str,
    outcome: &str,
    ids: &mut NewIds<'_>,
    found: &mut Diagnostics,
) {
    let mut latest = FxHashMap::default();
    for item in items {
        let Some((entry, id)) = item.get("id").and_then(|entry| Some((entry, entry.as_str()?))) else { continue };
        let Some(earlier) = latest.insert(id, item) else { continue };
        let is_copy = earlier.same_content(item);
        let fix = if is_copy { Fix::sure("Remove the copy", [Repair::Remove(item.key())]) } else { ids.give(item, id) };
        let message = format!("an earlier {noun} also has the id {}, {outcome}", quoted(id));
        found.report(&DUPLICATE_ID, entry.key(), message).severity(Severity::Warning).fix(fix);
    }
}

fn exit_id(flow: &Loaded<'_>, step: &Step<'_>, exit: &Exit<'_>, ids: &mut NewIds<'_>, found: &mut Diagnostics) {
    let entry = exit.at.get("id");
    let mut rename = || {
        let from = if step.id.is_empty() { "global" } else { step.id };
        ids.give(exit.at, &between(from, exit.edge.target.id.as_deref().unwrap_or("next")))
    };
    let key = entry.unwrap_or(exit.at).key();
    if entry.map_or(flow.form == Form::ReactFlow, |entry| entry.as_str() == Some("")) {
        found.report(&EMPTY_ID, key, "this exit has an empty id, so the model cannot pick it").fix(rename());
    } else if is_reserved(exit.id) {
        let message = format!("SuperDialog uses the name `{}` itself, and fails on an exit with that id", exit.id);
        found.report(&RESERVED_ID, key, message).fix(rename());
    } else {
        unusable(exit.at, ids, found);
    }
}

fn unusable(owner: At<'_>, ids: &mut NewIds<'_>, found: &mut Diagnostics) {
    let Some(entry) = owner.get("id") else { return };
    if let Some(id) = entry.as_str().filter(|id| tool_name_objection(id).is_some()) {
        let message = format!(
            "{} cannot be the name of a model's function, so OpenAI refuses each request that offers it; use up to 64 \
             letters from A to Z, digits, underscores and hyphens",
            quoted(id)
        );
        found.report(&UNUSABLE_ID, entry.key(), message).fix(ids.give(owner, &tool_name(id)));
    }
}
