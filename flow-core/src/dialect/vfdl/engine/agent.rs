//! The model's turns, and what it is told.

use super::moves;
use super::python::filled;
use super::run::Run;
use super::session::Session;
use super::state::State;
use crate::dialect::vfdl::schemas::offered_in;
use crate::naming::unused_name;
use crate::run::{Alternative, Choice, Decision, Halt, Json, Message, Prompt, Variables, Voice};
use crate::tree::At;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// How often the model may act again, unprompted, before the visitor has a turn.
const MOST_ROUNDS: usize = 12;

fn base_prompt(root: At<'_>) -> String {
    let own = root.get("settings").and_then(|settings| settings.text("base_system_prompt"));
    match own.unwrap_or_default().trim() {
        "" => format!("You are a helpful assistant running the '{}' flow.", root.text("id").unwrap_or_default()),
        own => own.into(),
    }
}

/// The first of the model's messages.
pub fn current_prompt(root: At<'_>, session: &Session) -> Option<String> {
    let state = State(root.tree().get(session.visit.state)?);
    let hint = state.gate().map(|names| {
        let tools =
            |answer: &str| names.iter().map(|name| format!("`{answer}_{name}`")).collect::<Vec<_>>().join(" or ");
        format!(
            "\n\n[FLOW ENGINE]: Once you have {}, check with the user that you have it right. On a yes, call {}. \
             If they want a change, call {}. Stay on this step until you have called one of them.",
            names.join(", "),
            tools("confirm"),
            tools("reject"),
        )
    });
    Some(format!(
        "{}\n\n[CURRENT OBJECTIVE]\n{}{}",
        base_prompt(root),
        objective(state, session),
        hint.unwrap_or_default()
    ))
}

pub fn current_tools(root: At<'_>, session: &Session) -> Vec<String> {
    root.tree().get(session.visit.state).into_iter().flat_map(offered_in).map(Into::into).collect()
}

fn objective(state: State<'_>, session: &Session) -> String {
    filled(state.template("agent"), &session.visit.variables)
}

impl Run<'_, '_> {
    /// Tells the model of the state that has just been entered.
    pub fn brief_agent(&mut self) {
        let objective = objective(self.state, self.session);
        self.turn.remember(Message::System(format!("You just entered a new step. {objective}")));
        self.instruction = Some(objective);
    }

    pub fn hear(&mut self, text: &str) -> Result<(), Halt> {
        self.turn.remember(Message::Visitor(text.into()));
        self.remark_on_speech();
        let decision = Decision { about: "What does the agent do with this answer?".into(), ..self.decision() };
        // With no tool meant for this state there is nothing for a designer to choose.
        let is_unprompted = decision.alternatives.len() == 1;
        if !self.ask(Decision { is_unprompted, ..decision }, objective(self.state, self.session))? {
            self.turn.stayed("The agent called no tool. Words alone never move this flow on.");
        }
        Ok(())
    }

    pub fn let_agent_speak(&mut self) -> Result<(), Halt> {
        for _ in 0..MOST_ROUNDS {
            let Some(instruction) = self.instruction.take() else { return Ok(()) };
            self.ask(self.decision(), instruction)?;
        }
        if self.instruction.is_some() {
            self.warn(format!(
                "The model was stopped after {MOST_ROUNDS} rounds of calls with no turn for the visitor."
            ));
        }
        Ok(())
    }

    fn decision(&self) -> Decision {
        let only_reply = unused_name("only_reply", |name| self.runner.tools().contains_key(name));
        let mut alternatives = moves::tools(self.runner, self.state);
        alternatives.push(Alternative {
            id: only_reply.clone(),
            label: "Only reply".into(),
            description: "The agent speaks, and calls no tool.".into(),
            parameters: Json::Null,
            edge: None,
        });
        let awaited = self.state.gate().filter(|_| self.session.is_pending).and_then(|names| names.first().copied());
        Decision {
            at: self.state.place(),
            about: "What does the agent do next?".into(),
            alternatives: alternatives.into_iter().map(Arc::new).collect(),
            otherwise: Some(only_reply),
            likely: awaited.map(|name| Choice { id: format!("confirm_{name}"), values: Variables::new() }),
            is_unprompted: true,
        }
    }

    /// One turn of the model. Returns whether it called a tool.
    fn ask(&mut self, decision: Decision, instruction: String) -> Result<bool, Halt> {
        let (runner, state, session) = (self.runner, self.state, &*self.session);
        let only_reply = decision.otherwise.clone();
        let prompt = |history: &[Message]| {
            let own: FxHashSet<_> = offered_in(state.0).into_iter().collect();
            let system = current_prompt(runner.root(), session).map(Message::System);
            Prompt {
                messages: system.into_iter().chain(history.iter().cloned()).collect(),
                other_tools: runner.tools().values().filter(|tool| !own.contains(&*tool.name)).cloned().collect(),
            }
        };
        let verdict = self.turn.decide(decision, prompt)?;
        let (reply, mut calls) =
            verdict.map_or((None, Vec::new()), |it| (it.reply, [vec![it.choice], it.further].concat()));
        calls.retain(|call| Some(&call.id) != only_reply.as_ref());
        match reply {
            Some(words) if words.trim().is_empty() => {}
            Some(words) => self.turn.say(state.key(), words, Voice::Model),
            None if calls.is_empty() => {
                let text =
                    if instruction.trim().is_empty() { base_prompt(runner.root()) } else { instruction.trim().into() };
                self.turn.say(state.key(), text, Voice::Described);
            }
            None => {}
        }
        for call in &calls {
            if !self.is_closing() {
                self.handle_tool_call(&call.id, &call.values)?;
            }
        }
        Ok(!calls.is_empty())
    }
}
