//! What a call by the model does.

use super::python;
use super::run::Run;
use super::state::Exit;
use crate::check::names::{listed, quoted};
use crate::dialect::python::is_true;
use crate::dialect::vfdl::exits::Trigger;
use crate::run::{Fault, Json, Message, Variables};
use crate::tree::At;

enum Outcome<'t> {
    Leaves(Exit<'t>, String),
    /// With a cue for the model.
    Stays(String),
    Blocked,
    TooEarly,
}

impl<'r> Run<'r, '_> {
    pub fn handle_tool_call(&mut self, tool: &str, args: &Variables) -> Result<(), Fault> {
        self.remark_on_tool(tool);
        let outcome = self.outcome(tool, args)?;
        let result = if let Outcome::Stays(_) = outcome { self.cue(tool) } else { String::new() };
        self.turn.remember(Message::Tool { name: tool.into(), args: args.clone(), result: result.clone() });
        let gated = listed(self.state.gate().unwrap_or_default());
        match outcome {
            Outcome::Leaves(exit, why) => self.take(exit, why),
            Outcome::Stays(why) => {
                self.turn.stayed(why);
                self.instruction = Some(result);
            }
            Outcome::Blocked => {
                let exit = self.state.transition(Trigger::Tool, tool).and_then(Exit::of);
                let correction = self.send_blocked(exit.map_or("?", |exit| exit.target));
                self.turn.remember(Message::System(correction));
                self.turn.stayed(format!("The gate blocks {} until it is confirmed or rejected.", quoted(tool)));
                self.warn("A blocked call saves nothing, and the agent stays silent until the visitor speaks.");
            }
            Outcome::TooEarly => {
                self.turn.stayed(format!("There is nothing to confirm until a tool is called with {gated} set."));
                self.warn(
                    "After a confirmation that comes too early, the agent stays silent until the visitor speaks.",
                );
            }
        }
        Ok(())
    }

    /// Stores what the call sets, and arms the gate.
    fn outcome(&mut self, tool: &str, args: &Variables) -> Result<Outcome<'r>, Fault> {
        let (state, gate) = (self.state, self.state.gate());
        let gated = || gate.iter().flatten().copied();
        match state.gate_answer(tool) {
            Some((Trigger::Confirm, name)) if self.session.is_pending => {
                if gated().any(|other| other != name) {
                    self.note(format!("One confirmation passes the gate for all of {}.", listed(gated())));
                }
                let why = format!("The visitor confirmed {}.", self.values(gated()));
                return Ok(Outcome::Leaves(state.gate_exit(Trigger::Confirm), why));
            }
            Some((Trigger::Confirm, _)) => return Ok(Outcome::TooEarly),
            Some((trigger, name)) => {
                self.set(name, &Json::Null)?;
                let why = format!("The visitor rejected {}, which is cleared.", quoted(name));
                return Ok(Outcome::Leaves(state.gate_exit(trigger), why));
            }
            None if self.session.is_pending => return Ok(Outcome::Blocked),
            None => {}
        }
        self.remark_on_arguments(tool, args);
        let given = || args.iter().filter(|(_, value)| !value.is_null());
        given().try_for_each(|(name, value)| self.set(name, value))?;
        let lacking: Vec<&str> = gated().filter(|name| !self.has(name)).collect();
        if gate.is_some() && lacking.is_empty() {
            self.session.is_pending = true;
            return Ok(Outcome::Stays(match gated().next() {
                Some(_) => format!("The gate waits for the visitor to confirm {}.", self.values(gated())),
                None => "The gate has no variables, so it now blocks every tool and none can confirm it.".into(),
            }));
        }
        self.remark_on_gate(&lacking);
        let called = format!("The agent called {}{}", quoted(tool), self.with(given().map(|(name, _)| &**name)));
        let transition = state.transition(Trigger::Tool, tool);
        self.remark_on_ignored(transition);
        let Some(exit) = transition.and_then(Exit::of) else {
            return Ok(Outcome::Stays(format!("{called}, which has no exit here.")));
        };
        if !lacking.is_empty() {
            self.warn(format!("This exit passes the gate unconfirmed, since it still lacks {}.", listed(lacking)));
        }
        Ok(Outcome::Leaves(exit, format!("{called}.")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.session.variables.get(name).is_some_and(is_true)
    }

    /// The result of a call that stays in the state.
    fn cue(&self, tool: &str) -> String {
        let own = self.state.0.get_path(&["tools", tool, "speech_cue"]).and_then(At::as_str);
        if let Some(cue) = own.filter(|cue| !cue.is_empty()) {
            return cue.into();
        }
        let name = |field: At<'_>| {
            let name = field.get("label").map(At::to_json).filter(is_true).or(field.get("id").map(At::to_json));
            name.as_ref().map_or("?".into(), python::text)
        };
        let is_filled = |field: &At<'_>| field.text("id").is_some_and(|id| self.has(id));
        let lacking: Vec<String> = self.state.fields().filter(|field| !is_filled(field)).map(name).collect();
        match &lacking[..] {
            [] if self.state.fields().next().is_none() => "Got it. Please continue.".into(),
            [] => "Got it, all fields are captured.".into(),
            [only] => format!("Got it! Now could you please provide your {only}?"),
            [others @ .., last] => format!("Got it! I still need your {} and {last}.", others.join(", ")),
        }
    }
}
