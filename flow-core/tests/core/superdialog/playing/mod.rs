//! The playbook engine.

mod expressions;
mod flows;
mod made_up;
mod oracle;
mod repairs;
mod rules;
mod tools;

use flow_core::Document;
use flow_core::playbook::engine::program_of;
use flow_core::playbook::{compile::compile, engine};
use flow_core::run::*;
use serde_json::{Value as Json, json};
use std::collections::VecDeque;

const STAY: &str = "__stay_on_node__";

fn program(playbook: &Json) -> Program {
    engine::program(serde_json::from_value(playbook.clone()).unwrap())
}

fn compiled(document: &Document) -> Json {
    json!(compile(document, document.view().flows()[0].key).unwrap().playbook)
}

fn playbook(checkpoints: Json, mut rest: Json) -> Json {
    rest["journeys"] = json!({ "m": { "checkpoints": checkpoints } });
    rest
}

fn values(object: Json) -> Variables {
    object.as_object().unwrap().clone()
}

/// Has no model. Calls get these statuses and bodies in turn, and then succeed.
#[derive(Default)]
struct Server(VecDeque<(u16, Json)>);

impl Host for Server {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        let Question::Call(_) = question else { return Some(Answer::NoModel) };
        let (status, body) = self.0.pop_front().unwrap_or((200, json!({})));
        Some(Answer::Responded(Response { status: Some(status), body, ..Response::default() }))
    }
}

/// Leaves every question open.
struct Person;

impl Host for Person {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, _: &Question) -> Option<Answer> {
        None
    }
}

struct Chat {
    conversation: Conversation,
    server: Server,
    /// Those of the last turn.
    effects: Vec<Effect>,
}

impl Chat {
    fn of(playbook: &Json) -> Self {
        Self::served(playbook, &[])
    }

    fn served(playbook: &Json, responses: &[(u16, Json)]) -> Self {
        Self::begun(&program(playbook), Setup::default(), Server(responses.to_vec().into()))
    }

    fn begun(program: &Program, setup: Setup, mut server: Server) -> Self {
        let (conversation, progress) = Conversation::start(program, setup, &mut server).unwrap();
        Self { conversation, server, effects: progress.effects }
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.effects = self.conversation.send(event, &mut self.server).unwrap().effects;
        self
    }

    fn choose(&mut self, id: &str, given: Json) -> &mut Self {
        self.send(Event::Tool { name: id.into(), args: values(given) })
    }

    fn at(&self) -> String {
        self.conversation.standing().place.unwrap().id.into()
    }

    fn variables(&self) -> Json {
        self.conversation.standing().variables.into()
    }

    fn path(&self) -> Vec<&str> {
        self.effects
            .iter()
            .filter_map(|it| if let Effect::Moved { to, .. } = it { Some(&*to.id) } else { None })
            .collect()
    }

    fn lines(&self) -> Vec<&str> {
        self.effects
            .iter()
            .filter_map(|it| if let Effect::Said { text, .. } = it { Some(&**text) } else { None })
            .collect()
    }

    fn requests(&self) -> Vec<&HttpRequest> {
        self.effects
            .iter()
            .filter_map(|it| if let Effect::Called { call, .. } = it { call.request.as_ref() } else { None })
            .collect()
    }

    fn urls(&self) -> Vec<&str> {
        self.requests().into_iter().map(|request| &*request.url).collect()
    }

    fn was_told(&self, words: &str) -> bool {
        json!(self.effects).to_string().contains(words)
    }
}
