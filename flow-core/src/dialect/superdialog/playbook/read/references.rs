//! The names by which the parts of a playbook refer to one another.

use super::Faults;
use crate::check::names::{quoted, repeats};
use crate::check::shared::common::{DUPLICATE_ID, MISSING_FIELD, UNKNOWN_TARGET, UNKNOWN_VALUE};
use crate::dialect::pydantic::loaded_entries;
use crate::dialect::superdialog::playbook::keywords::PIPELINE;
use crate::dialect::superdialog::playbook::model::{Outcome, Playbook};
use crate::tree::{At, Children};
use rustc_hash::FxHashSet;

/// The names of one kind of part.
struct Known<'p> {
    noun: &'static str,
    names: FxHashSet<&'p str>,
}

impl Known<'_> {
    fn need<'t>(&self, entry: Option<At<'t>>, faults: &mut Faults<'t>) {
        let Some((entry, name)) = entry.and_then(|entry| Some((entry, entry.as_str()?))) else { return };
        if !self.names.contains(name) {
            faults.report(&UNKNOWN_TARGET, entry, format!("the playbook has no {} {}", self.noun, quoted(name)));
        }
    }

    /// As `need`, where empty text means none.
    fn allow<'t>(&self, entry: Option<At<'t>>, faults: &mut Faults<'t>) {
        self.need(entry.filter(|entry| entry.as_str() != Some("")), faults);
    }
}

fn unique<'t>(items: Children<'t>, noun: &str, faults: &mut Faults<'t>) {
    for (id, entry) in repeats(items.filter_map(|item| item.text("id").zip(item.get("id")))) {
        faults.report(&DUPLICATE_ID, entry, format!("an earlier {noun} also has the id {}", quoted(id)));
    }
}

pub fn check<'t>(playbook: &Playbook, root: At<'t>, faults: &mut Faults<'t>) {
    let all: Vec<_> = playbook.checkpoints().collect();
    let checkpoints =
        Known { noun: "checkpoint", names: all.iter().map(|(reference, _)| reference.as_str()).collect() };
    let declared = all.iter().flat_map(|(_, checkpoint)| checkpoint.slots.keys());
    let slots = Known { noun: "slot", names: declared.map(String::as_str).collect() };
    let tools = Known { noun: "tool", names: playbook.tools.iter().map(|tool| tool.id.as_str()).collect() };
    let pipelines = Known { noun: "pipeline", names: playbook.pipelines.iter().map(|it| it.id.as_str()).collect() };

    for checkpoint in journeys(root, faults).into_iter().flat_map(|journey| journey.list("checkpoints")) {
        for rule in checkpoint.list("advance_when") {
            checkpoints.need(rule.get("to"), faults);
            let is_set =
                |name: &At<'_>| rule.get("set").zip(name.as_str()).is_some_and(|(set, it)| set.get(it).is_some());
            rule.list("requires").filter(|name| !is_set(name)).for_each(|name| slots.need(Some(name), faults));
        }
        pipelines.allow(checkpoint.get("pipeline"), faults);
        checkpoints.allow(checkpoint.get("on_failure"), faults);
        checkpoint.list("on_enter").for_each(|tool| tools.need(Some(tool), faults));
    }
    unique(root.list("tools"), "tool", faults);
    unique(root.list("pipelines"), "pipeline", faults);
    let stores = root.list("tools").filter_map(|tool| tool.get("store_response_as"));
    for store in stores.filter(|store| store.as_str() == Some(PIPELINE)) {
        faults.report(&UNKNOWN_VALUE, store, "the engine keeps the name `pipeline` for itself; choose another".into());
    }
    root.list("dispatch").chain(root.list("interrupts")).for_each(|route| checkpoints.need(route.get("to"), faults));
    root.list("handlers").for_each(|handler| pipelines.need(handler.get("pipeline"), faults));
    for step in root.list("pipelines").flat_map(|pipeline| pipeline.list("steps")) {
        tools.need(step.get("tool"), faults);
        for outcome in loaded_entries(step.get("on")) {
            checkpoints.need(Some(outcome).filter(|it| it.as_str() != Some(Outcome::CONTINUE)), faults);
            checkpoints.allow(outcome.get("on_exhaust"), faults);
        }
    }
    if let Some(middleware) = root.get("middleware").filter(|middleware| middleware.is_map()) {
        match middleware.get("refresh_with") {
            None => faults.report(&MISSING_FIELD, middleware, "the middleware needs `refresh_with`".into()),
            tool => tools.need(tool, faults),
        }
    }
    checkpoints.allow(root.get_path(&["policies", "silence", "then"]), faults);
    checkpoints.allow(root.get("initial"), faults);
}

fn journeys<'t>(root: At<'t>, faults: &mut Faults<'t>) -> Vec<At<'t>> {
    let journeys = loaded_entries(root.get("journeys"));
    if journeys.is_empty() {
        faults.report(&MISSING_FIELD, root.get("journeys").unwrap_or(root), "a playbook needs a journey".into());
    }
    for &journey in &journeys {
        if journey.name().contains('.') {
            faults.report(&UNKNOWN_VALUE, journey, "the name of a journey cannot have a full stop in it".into());
        }
        if journey.list("checkpoints").next().is_none() {
            faults.report(&MISSING_FIELD, journey, "this journey needs a checkpoint".into());
        }
        unique(journey.list("checkpoints"), "checkpoint of this journey", faults);
    }
    journeys
}
