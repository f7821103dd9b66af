//! From one flow to another: by a message after the end, or because the host says so.

use super::bundle::{Bundle, Flow};
use super::guardrails::Reception;
use super::run::{Ran, Run, alternative, choice, none_among};
use super::state::{State, as_text};
use super::{prompts, variants};
use crate::check::names::quoted;
use crate::dialect::turing::file::{Form, INHERITANCE};
use crate::dialect::turing::java;
use crate::run::{Alternative, Fault, Variables};

/// The flows that a message can start, with when each should.
pub fn triggered(bundle: &Bundle) -> impl Iterator<Item = (Flow<'_>, &str)> {
    let usable = bundle.flows().filter(|flow| flow.chat.is_enabled() && flow.start().is_ok());
    usable.filter_map(|flow| Some((flow, flow.setting("triggerDescription")?)))
}

/// What an event or a model calls the flow.
pub fn handle_of(flow: Flow<'_>) -> &str {
    flow.chat.id().unwrap_or(flow.name())
}

/// None if the flow says nothing about it.
fn inherited(flow: Flow<'_>, from: &Variables) -> Option<Variables> {
    let map = flow.chat.settings().get(INHERITANCE).filter(|map| map.is_map() && flow.chat.form == Form::Payload)?;
    let mut slots = Variables::new();
    for entry in map.entries() {
        match (entry.name(), entry.as_shown().and_then(|source| from.get(source))) {
            ("*", _) => slots.extend(from.clone()),
            (name, value) => slots.extend(value.map(|value| (name.into(), value.clone()))),
        }
    }
    Some(slots)
}

/// The slots of the whole conversation, where later ones win.
fn all_slots(state: &State) -> Variables {
    state.finished.iter().map(|(_, slots)| slots).chain([&state.slots]).flat_map(Clone::clone).collect()
}

impl<'r> Run<'r, '_> {
    /// A message after the end.
    pub fn trigger(&mut self, message: &str) -> Ran {
        let ended = self.node.flow.key();
        self.state.finished.retain(|(flow, _)| *flow != ended);
        self.state.finished.push((ended, self.state.slots.clone()));
        let Some(flow) = self.choose_flow(message)? else {
            self.turn.stayed("The flow has ended, and the message starts no other.");
            return self.reply(Reception::Usual);
        };
        let old = self.state.finished.iter().find(|(key, _)| *key == flow.key()).map(|(_, slots)| slots.clone());
        let slots = old.or_else(|| inherited(flow, &all_slots(self.state))).unwrap_or_default();
        self.begin_flow(flow, &slots, "The message starts this flow.")
    }

    fn choose_flow(&mut self, message: &str) -> Ran<Option<Flow<'r>>> {
        let is_open = |(flow, _): &(Flow<'_>, &str)| {
            flow.setting("triggerMode") == Some("ALWAYS") || self.state.finished.iter().all(|it| it.0 != flow.key())
        };
        let open: Vec<(Flow<'r>, &str)> = triggered(self.bundle).filter(is_open).collect();
        if open.is_empty() {
            return Ok(None);
        }
        let mut alternatives: Vec<Alternative> =
            open.iter().map(|(flow, when)| alternative(handle_of(*flow), flow.name(), when, None)).collect();
        let none = none_among(&alternatives);
        alternatives.push(alternative(&none, "No flow", "None of the flows fits the message.", None));
        let about = format!("Which flow does {} start?", quoted(message));
        let chosen = self.decide(about, alternatives, choice(&none), |_, _| prompts::router(message))?;
        let flows = || open.iter().map(|(flow, _)| *flow);
        let Some(picked) = chosen.and_then(|it| flows().find(|flow| handle_of(*flow) == it.id)) else {
            return Ok(None);
        };
        let Some(experiment) = picked.server_setting("experimentKey") else { return Ok(Some(picked)) };
        let mut arms: Vec<Flow<'r>> =
            flows().filter(|it| it.server_setting("experimentKey") == Some(experiment)).collect();
        arms.sort_by_key(|arm| arm.name());
        let weighted = arms.into_iter().map(|arm| (arm, arm.server_setting("trafficWeight")));
        Ok(variants::assigned(weighted, self.state, experiment))
    }

    pub fn switch_flow(&mut self, name: &str, keeps_slots: bool) -> Ran {
        let named = || self.bundle.flows().find(|flow| java::equals_ignoring_case(flow.name(), name));
        let flow = self.bundle.flow_with_id(name).or_else(named).filter(|flow| flow.chat.is_enabled());
        let flow = flow.ok_or_else(|| Fault::new(format!("This file has no flow {} that is on.", quoted(name))))?;
        let all = all_slots(self.state);
        let slots = inherited(flow, &all).or(keeps_slots.then_some(all)).unwrap_or_default();
        self.state.finished.clear();
        self.begin_flow(flow, &slots, "The host switched to this flow.")
    }

    fn begin_flow(&mut self, flow: Flow<'r>, slots: &Variables, why: &str) -> Ran {
        self.arrive(flow.start()?, None, why);
        self.state.callers.clear();
        (self.state.has_ended, self.has_model) = (false, false);
        let dropped: Vec<String> = self.state.slots.keys().filter(|name| !slots.contains_key(*name)).cloned().collect();
        dropped.iter().rev().try_for_each(|name| self.remove(name))?;
        slots.iter().try_for_each(|(name, value)| self.set(name, &as_text(value)))?;
        self.leave_start();
        self.go_on(Reception::Usual)
    }
}
