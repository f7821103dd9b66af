//! Slots and personas for flows that the server has already. An update carries neither.

use super::links::{Kind, Target};
use super::live::{FLOWS, Live};
use super::run::Run;
use super::{Action, Request, Trouble};
use crate::check::names::quoted;
use crate::dialect::turing::file::DEFINITION;
use crate::references::lexer::is_identifier;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

/// Only an import makes a persona or tells its id, and it always makes a flow too. This is that flow's name.
pub const CARRIER: &str = "Turnwise deploy in progress (safe to delete)";

const SLOTS: &str = "slot";

fn name_of(slot: &Json) -> &str {
    slot["name"].as_str().unwrap_or_default()
}

/// The slots that the agent lacks.
#[derive(Default)]
pub struct Missing {
    posted: Vec<Json>,
    /// Those that only an import takes.
    imported: Vec<Json>,
}

impl Missing {
    pub fn names(&self) -> Vec<String> {
        self.posted.iter().chain(&self.imported).map(|slot| name_of(slot).to_owned()).collect()
    }
}

impl Run<'_> {
    pub fn missing_slots(&mut self) -> Result<Missing, Trouble> {
        let (release, flows) = (self.release, &self.report.flows);
        let of = |actions: &[Action]| -> Vec<&Json> {
            let chosen = release.flows.iter().zip(flows).filter(|(_, flow)| actions.contains(&flow.action));
            chosen.flat_map(|(flow, _)| &flow.payload.slots).collect()
        };
        let mut seen: FxHashSet<&str> = of(&[Action::Create]).into_iter().map(name_of).collect();
        let mut wanted = of(&[Action::Update, Action::Unchanged]);
        wanted.retain(|slot| seen.insert(name_of(slot)));
        if wanted.is_empty() || self.options.create_only {
            return Ok(Missing::default());
        }
        let live = self.connection.send(&[SLOTS], Request::Get)?;
        let live: FxHashSet<&str> = live.as_array().into_iter().flatten().map(name_of).collect();
        let missing = wanted.into_iter().filter(|slot| !live.contains(name_of(slot))).cloned();
        let (posted, imported) = missing.partition(|slot| name_of(slot).is_ascii() && is_identifier(name_of(slot)));
        Ok(Missing { posted, imported })
    }

    pub fn declare(&mut self, Missing { posted, imported }: Missing) -> Result<(), Trouble> {
        for slot in posted {
            let kind = slot.get("type").filter(|kind| kind.is_string()).cloned().unwrap_or_else(|| json!("STRING"));
            let body = json!({ "name": slot["name"], "description": slot["description"], "type": kind });
            match self.connection.send(&[SLOTS], Request::Post(&body)) {
                Ok(_) => self.report.slots.push(name_of(&slot).into()),
                // Someone else has made it since the list was read.
                Err(Trouble { status: Some(409), .. }) => {}
                Err(trouble) => return Err(trouble),
            }
        }
        let personas = self.unknown_personas();
        if personas.is_empty() && imported.is_empty() {
            return Ok(());
        }
        self.carry(&personas, &imported)?;
        self.report.slots.extend(imported.iter().map(|slot| name_of(slot).to_owned()));
        Ok(())
    }

    /// The personas that a flow uses or declares.
    pub fn personas_of(&self, flow: usize) -> BTreeSet<usize> {
        let used = self.links[flow].iter().filter_map(|(_, target)| match target {
            Target::Persona(persona) => Some(*persona),
            _ => None,
        });
        used.chain(self.release.flows[flow].personas.iter().map(|(_, persona)| *persona)).collect()
    }

    fn unknown_personas(&self) -> BTreeSet<usize> {
        let updated = self.report.flows.iter().enumerate().filter(|(_, flow)| flow.action == Action::Update);
        let needed = updated.filter(|_| !self.options.create_only).flat_map(|(flow, _)| self.personas_of(flow));
        needed.filter(|&persona| self.personas[persona].is_none()).collect()
    }

    /// Imports a flow that is turned off and has a node for each of `personas`, and reads their ids from the reply.
    fn carry(&mut self, personas: &BTreeSet<usize>, slots: &[Json]) -> Result<(), Trouble> {
        let all = &self.release.personas;
        let node = |&index: &usize| {
            let data = json!({ "label": "PERSONA SWITCH", "type": "persona", "personaId": all[index].handle });
            json!({ "id": format!("persona-{index}"), "type": "persona", "position": { "x": 0, "y": 0 }, "data": data })
        };
        let graph = json!({ "nodes": personas.iter().map(node).collect::<Json>(), "edges": [] });
        let body = json!({
            "chatFlow": { "name": CARRIER, DEFINITION: graph.to_string(), "enabled": 0 },
            "slots": slots,
            "personas": personas.iter().map(|&index| all[index].declaration.clone()).collect::<Json>(),
        });
        let reply = Live::of(self.connection.send(&[FLOWS, "import"], Request::Post(&body))?);
        self.carriers.extend(reply.as_ref().map(|carrier| carrier.id.clone()));
        let mut nodes = reply.iter().flat_map(Live::nodes);
        for &persona in personas {
            self.learn(persona, nodes.next().map(|node| &node["data"]));
            if self.personas[persona].is_none() {
                return Err(format!("the server gave no id for the persona {}", quoted(&all[persona].name)).into());
            }
        }
        Ok(())
    }

    /// `holder` is a node's fields as an import has translated them.
    pub fn learn(&mut self, persona: usize, holder: Option<&Json>) {
        if let Some(mut given) = holder.map(|holder| Kind::Persona.read(holder)).filter(|given| !given.id.is_empty()) {
            if given.name.is_empty() {
                given.name.clone_from(&self.release.personas[persona].name);
            }
            self.personas[persona] = Some(given);
        }
    }

    /// Deletes the flows that `carry` has made, now or in a deploy that was cut short.
    pub fn sweep(&mut self) -> Result<(), Trouble> {
        for id in std::mem::take(&mut self.carriers) {
            if let Err(trouble) = self.connection.send(&[FLOWS, &id], Request::Delete) {
                let name = quoted(CARRIER);
                self.report
                    .notes
                    .push(format!("The flow {name} could not be deleted. It is turned off, and does nothing."));
                // Trying again would not help someone who may not delete flows.
                return if trouble.status == Some(403) { Ok(()) } else { Err(trouble) };
            }
        }
        Ok(())
    }
}
