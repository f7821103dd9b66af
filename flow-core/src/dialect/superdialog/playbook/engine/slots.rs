//! Writing slots, and showing them with results and `env` as the conversation's variables.

use super::expr::are_equal;
use super::machine::Machine;
use super::tools::result;
use crate::check::names::quoted;
use crate::dialect::superdialog::engine::machine::assign;
use crate::dialect::superdialog::engine::state::Datum;
use crate::dialect::superdialog::engine::templates::python;
use crate::dialect::superdialog::playbook::model::{Gate, Rule, Slot, SlotType};
use crate::run::{Fault, Json, Variables};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    Confirmed,
    Provisional,
}

/// Where a playbook keeps a value.
#[derive(Clone, Copy)]
pub enum Lane {
    Slot,
    Env,
    Result,
}

impl Lane {
    fn prefix(self) -> &'static str {
        match self {
            Self::Slot => "",
            Self::Env => "env.",
            Self::Result => "results.",
        }
    }
}

/// `str(value)`.
pub fn text(value: &Json) -> String {
    python::text(&python::value(value)).unwrap_or_else(|_| value.to_string())
}

fn whole(digits: &str) -> Option<Json> {
    python::integer(digits)?.parse().ok()
}

/// None if the value does not fit.
fn coerced(value: &Json, slot: &Slot) -> Option<Json> {
    let number = || value.as_f64().or_else(|| value.as_bool().map(|flag| f64::from(u8::from(flag))));
    match (slot.kind, value) {
        (SlotType::Str, _) => Some(text(value).into()),
        (SlotType::Bool, _) => Some(matches!(text(value).to_lowercase().as_str(), "1" | "true" | "yes").into()),
        (SlotType::Int, Json::String(digits)) => whole(digits),
        (SlotType::Int, Json::Number(own)) if !own.is_f64() => Some(value.clone()),
        (SlotType::Int, _) => whole(&format!("{:.0}", number()?.trunc())),
        (SlotType::Float, Json::String(digits)) => python::float(digits).filter(|it| it.is_finite()).map(Json::from),
        (SlotType::Float, _) => number().map(Json::from),
        (SlotType::Enum, _) => slot.values.iter().flatten().any(|member| value == member).then(|| value.clone()),
        (SlotType::Date | SlotType::Array | SlotType::Object, _) => Some(value.clone()),
    }
}

impl Machine<'_, '_> {
    /// Those of the director's values that the checkpoint takes, as it takes them.
    pub fn accepted(&mut self, values: &Variables) -> Variables {
        let (stop, mut accepted) = (self.stop, Variables::new());
        for (name, value) in values {
            let why = match stop.checkpoint.slots.get(name).map(|slot| (slot, coerced(value, slot))) {
                None => "this checkpoint has no such slot",
                Some((slot, _)) if slot.authoritative => "only a rule may set it",
                Some((_, None)) => "its value does not fit the slot",
                Some((_, Some(value))) => {
                    accepted.insert(name.clone(), value);
                    continue;
                }
            };
            self.warn(format!("{} is not kept, as {why}.", quoted(name)));
        }
        accepted
    }

    /// What the rule requires and would still lack once `given` is written.
    pub fn lacking<'r>(&self, rule: &'r Rule, given: &Variables) -> Vec<&'r str> {
        let is_there = |name: &str| match self.stop.checkpoint.gate {
            Gate::Soft => given.contains_key(name) || self.state.slots.get(name).is_some(),
            Gate::Hard => self.state.is_confirmed(name),
        };
        rule.requires.iter().map(String::as_str).filter(|name| !is_there(name)).collect()
    }

    pub fn write_all(&mut self, values: &Variables, certainty: Certainty) -> Result<(), Fault> {
        values.iter().try_for_each(|(name, value)| self.write(name, value.clone(), certainty))
    }

    pub fn write(&mut self, name: &str, value: Json, certainty: Certainty) -> Result<(), Fault> {
        match certainty {
            Certainty::Provisional if self.state.is_confirmed(name) => return Ok(()),
            Certainty::Provisional => self.state.provisional.insert(name.into()),
            Certainty::Confirmed => self.state.provisional.remove(name),
        };
        let is_new = self.state.slots.get(name).is_none_or(|old| !are_equal(&old.json, &value));
        let datum = Datum::new(value);
        self.state.slots.insert(name, datum.clone());
        self.show(Lane::Slot, name, datum)?;
        for stale in self.book.invalidated_by(name).iter().filter(|stale| is_new && *stale != name) {
            self.forget(Lane::Slot, stale)?;
            self.forget(Lane::Result, stale)?;
        }
        Ok(())
    }

    /// A flow has one set of names for all three lanes.
    fn shown_name(&self, lane: Lane, name: &str) -> String {
        [if self.book.origin.is_some() { "" } else { lane.prefix() }, name].concat()
    }

    pub fn show(&mut self, lane: Lane, name: &str, datum: Arc<Datum>) -> Result<(), Fault> {
        let name = self.shown_name(lane, name);
        assign(&mut self.state.variables, self.turn, &name, datum)
    }

    fn forget(&mut self, lane: Lane, name: &str) -> Result<(), Fault> {
        let shown = self.shown_name(lane, name);
        let was_there = match lane {
            Lane::Slot => {
                self.state.provisional.remove(name);
                self.state.slots.remove(name)
            }
            Lane::Env => self.state.env.remove(name),
            Lane::Result => self.state.results.remove(name),
        };
        if was_there && self.state.variables.remove(&shown) { self.turn.set(&shown, None) } else { Ok(()) }
    }

    /// The lane of a variable, and its name there.
    fn lane<'n>(&self, name: &'n str) -> (Lane, &'n str) {
        let playbook = &self.book.playbook;
        if self.book.origin.is_none() {
            let within = |lane: Lane| Some((lane, name.strip_prefix(lane.prefix())?));
            within(Lane::Env).or_else(|| within(Lane::Result)).unwrap_or((Lane::Slot, name))
        } else if playbook.env.contains_key(name) || playbook.tools.iter().any(|it| it.env_updates.contains_key(name)) {
            (Lane::Env, name)
        } else if playbook.tools.iter().any(|tool| tool.store_response_as.as_deref() == Some(name)) {
            (Lane::Result, name)
        } else {
            (Lane::Slot, name)
        }
    }

    /// The host sets variables. Null removes one.
    pub fn set(&mut self, given: &Variables) -> Result<(), Fault> {
        for (name, value) in given {
            let (lane, name) = self.lane(name);
            match lane {
                _ if value.is_null() => self.forget(lane, name)?,
                Lane::Slot => self.write(name, value.clone(), Certainty::Confirmed)?,
                Lane::Env => {
                    self.state.env.insert(name, Datum::new(text(value).into()));
                    self.show(lane, name, Datum::new(value.clone()))?;
                }
                Lane::Result => {
                    let is_ok = python::is_true(&value["ok"]) || python::is_true(&value["success"]);
                    let status = value["status"].as_u64().and_then(|status| status.try_into().ok());
                    let error = value["error"].as_str().map(Into::into);
                    self.state.results.insert(name, result(is_ok, status, value["data"].clone(), error));
                    self.show(lane, name, Datum::new(value.clone()))?;
                }
            }
        }
        Ok(())
    }
}
