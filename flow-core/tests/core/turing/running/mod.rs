//! The Turing engine.

mod calls;
mod corpus;
mod flows;
mod questions;
mod random;
mod searching;
mod spel;
mod walk;

use super::{around, open, payload, spec, with};
use flow_core::Document;
use flow_core::run::*;
use serde_json::{Value as Json, json};
use std::collections::VecDeque;

const NOW: Time = 1_000_000;

/// A host whose model makes the given choices in turn, and then is gone.
#[derive(Default)]
struct Script {
    choices: VecDeque<Choice>,
    mocks: Mocks,
    decisions: Vec<Decision>,
}

impl Host for Script {
    fn now(&mut self) -> Time {
        NOW
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        if let Question::Decide(decision) = question {
            self.decisions.push(decision.clone());
            return Some(self.choices.pop_front().map_or(Answer::NoModel, |choice| Answer::Decided(choice.into())));
        }
        Modelless { mocks: &self.mocks, now: NOW }.answer(question)
    }
}

/// Leaves every question open.
struct Absent;

impl Host for Absent {
    fn now(&mut self) -> Time {
        NOW
    }

    fn answer(&mut self, _: &Question) -> Option<Answer> {
        None
    }
}

struct Chat {
    conversation: Conversation,
    host: Script,
    /// Of the last turn.
    effects: Vec<Effect>,
}

impl Chat {
    fn of(file: &Json) -> Self {
        Self::with(file, json!({}), json!({}))
    }

    fn with(file: &Json, slots: Json, mocks: Json) -> Self {
        Self::begin(&open(file), Setup { variables: map(slots), ..Setup::default() }, mocks)
    }

    fn begin(document: &Document, setup: Setup, mocks: Json) -> Self {
        let mut host = Script { mocks: serde_json::from_value(mocks).unwrap(), ..Script::default() };
        let (conversation, progress) = Conversation::start(&Program::of(document).unwrap(), setup, &mut host).unwrap();
        Self { conversation, host, effects: progress.effects }
    }

    fn choose(&mut self, id: &str, values: Json) -> &mut Self {
        self.host.choices.push_back(Choice { id: id.into(), values: map(values) });
        self
    }

    fn send(&mut self, event: Json) -> &mut Self {
        self.effects = self.conversation.send(serde_json::from_value(event).unwrap(), &mut self.host).unwrap().effects;
        self
    }

    fn refusal(&mut self, event: Json) -> String {
        self.conversation.send(serde_json::from_value(event).unwrap(), &mut self.host).unwrap_err().why
    }

    fn say(&mut self, text: &str) -> &mut Self {
        self.send(json!({ "say": text }))
    }

    fn standing(&self) -> Standing {
        self.conversation.standing()
    }

    fn node(&self) -> String {
        self.standing().place.unwrap().id.into()
    }

    fn slots(&self) -> Json {
        self.standing().variables.into()
    }

    /// The nodes entered in the last turn.
    fn path(&self) -> String {
        let ids = self.effects.iter().filter_map(|effect| match effect {
            Effect::Moved { to, .. } => Some(to.id.as_str()),
            _ => None,
        });
        ids.collect::<Vec<_>>().join(" ")
    }

    fn warns(&self, words: &str) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Warned { text, .. } if text.contains(words)))
    }

    fn explains(&self, words: &str) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Moved { why, .. } if why.contains(words)))
    }

    fn said(&self) -> Option<(&str, Voice)> {
        self.effects.iter().find_map(|effect| match effect {
            Effect::Said { text, voice, .. } => Some((text.as_str(), *voice)),
            _ => None,
        })
    }

    fn calls(&self) -> Vec<&Call> {
        let calls = self.effects.iter().filter_map(|effect| match effect {
            Effect::Called { call, .. } => Some(&**call),
            _ => None,
        });
        calls.collect()
    }
}

fn map(json: Json) -> Variables {
    serde_json::from_value(json).unwrap()
}

/// A spec of the nodes, by id, with a start `s` and the ends `e` and `f`.
fn flow(nodes: Json, edges: &str) -> Json {
    let ends = json!({ "e": { "type": "end" }, "f": { "type": "end" } });
    let all = with(with(json!({ "s": { "type": "start" } }), nodes), ends);
    spec(map(all).into_iter().map(|(id, node)| with(json!({ "id": id }), node)).collect(), edges)
}

fn named(id: &str, flow: Json) -> Json {
    with(flow, json!({ "id": id, "name": id }))
}

/// An import payload with the server's own settings.
fn served(spec: &Json, settings: Json) -> Json {
    json!({ "chatFlow": with(payload(spec)["chatFlow"].take(), settings) })
}

fn ask(slot: &str) -> Json {
    json!({ "type": "aiQuestion", "aiInstruction": format!("Ask for {slot}."), "outputVariable": slot })
}

fn overriding(node: Json) -> Json {
    with(node, json!({ "overrideExistingValue": true }))
}

fn write(slot: &str, value: &str) -> Json {
    overriding(json!({ "type": "writeSlot", "slotName": slot, "slotValue": value }))
}

fn condition(expression: &str) -> Json {
    json!({ "type": "condition", "conditionExpression": expression })
}

/// Its options have the ids `o1`, `o2` and so on.
fn switch(slot: &str, labels: &[&str]) -> Json {
    let options = labels.iter().zip(1..).map(|(label, number)| json!({ "id": format!("o{number}"), "label": label }));
    json!({ "type": "switch", "switchVariable": slot, "switchOptions": options.collect::<Json>() })
}

fn sub_flow(id: &str) -> Json {
    json!({ "type": "subFlow", "subFlowId": id })
}
