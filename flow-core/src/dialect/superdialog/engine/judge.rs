//! Asking which exit to take, as the default `toolcall` adapter does.

use super::graph::{Exit, required};
use super::machine::Machine;
use super::prompts::Prompter;
use crate::run::{Alternative, Choice, Decision, Halt, Json, Variables, Verdict};
use serde_json::json;
use std::sync::{Arc, LazyLock};

pub const STAY: &str = "__stay_on_node__";
/// The argument of [`STAY`] that holds what the agent says.
pub const BRIEF_REPLY: &str = "brief_response";

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// The visitor has just spoken at this node.
    Reply,
    /// The conversation is passing through it.
    Silent,
}

fn staying(description: &str, properties: Json) -> Arc<Alternative> {
    let parameters = json!({ "type": "object", "properties": properties });
    Arc::new(Alternative {
        id: STAY.into(),
        label: "Stay here".into(),
        description: description.into(),
        parameters,
        edge: None,
    })
}

pub static STAY_AND_REPLY: LazyLock<Arc<Alternative>> = LazyLock::new(|| {
    let reply = json!({ "type": "string", "description": "What the agent says next, in a sentence or two." });
    staying("The visitor's last message fits no exit, or the step is not finished.", json!({ BRIEF_REPLY: reply }))
});

static STAY_SILENT: LazyLock<Arc<Alternative>> =
    LazyLock::new(|| staying("What is known so far fits no exit.", json!({})));

/// Drops the values that the schema does not name, and fills in required ones that can have only one value.
fn fit(values: &mut Variables, schema: &Json) {
    let Some(properties) = schema["properties"].as_object().filter(|it| !it.is_empty()) else { return };
    values.retain(|name, _| properties.contains_key(name));
    for name in required(schema) {
        if let Some([only]) = properties.get(name).and_then(|it| it["enum"].as_array()).map(Vec::as_slice) {
            values.entry(name).or_insert_with(|| only.clone());
        }
    }
}

impl Machine<'_, '_> {
    /// None if there is no model. `likely` is an exit that has all that it requires.
    pub fn judge(&mut self, occasion: Occasion, likely: Option<&Exit>) -> Result<Option<Verdict>, Halt> {
        let (flow, node) = (self.flow, self.node);
        let offered = || flow.offered_exits(node).filter(|exit| occasion == Occasion::Silent || !exit.is_loop_at(node));
        let prompter =
            Prompter { flow, node, variables: &self.state.variables, now: self.turn.now(), work: &self.work };
        let mut alternatives: Vec<Arc<Alternative>> = offered().map(|exit| prompter.alternative(exit)).collect();
        if alternatives.is_empty() && flow.tools_at(node).next().is_none() {
            return Ok(Some(Choice { id: STAY.into(), values: Variables::new() }.into()));
        }
        let (stay, about) = match occasion {
            Occasion::Reply => (&STAY_AND_REPLY, ["Which exit of “", &node.title, "” does this reply take?"]),
            Occasion::Silent => (&STAY_SILENT, ["Which way does “", &node.title, "” go on?"]),
        };
        alternatives.push(Arc::clone(stay));
        let known = |name: &str| Some((name.to_owned(), prompter.variables.get(name)?.json.clone()));
        let decision = Decision {
            at: node.place.clone(),
            about: about.concat(),
            alternatives,
            otherwise: Some(STAY.into()),
            likely: likely.map(|exit| Choice {
                id: exit.id().into(),
                values: exit.required.iter().filter_map(|name| known(name)).collect(),
            }),
            is_unprompted: false,
        };
        let mut verdict = self.turn.decide(decision, |history| prompter.for_choice(occasion, history))?;
        match verdict.as_mut().map(|verdict| &mut verdict.choice) {
            Some(Choice { id, values }) if id == STAY => values.retain(|name, _| name == BRIEF_REPLY),
            Some(Choice { id, values }) => {
                let exits = offered().map(|exit| (exit.id(), &exit.offer.parameters));
                let tools = flow.tools_at(node).map(|tool| (tool.name.as_str(), &tool.parameters));
                exits.chain(tools).find(|(name, _)| name == id).into_iter().for_each(|(_, schema)| fit(values, schema));
            }
            None => {}
        }
        Ok(verdict)
    }
}
