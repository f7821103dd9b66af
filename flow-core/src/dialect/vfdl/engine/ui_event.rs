//! What an event from the app does.

use super::python;
use super::run::Run;
use super::state::Exit;
use crate::check::names::quoted;
use crate::dialect::vfdl::exits::FORM_ERROR;
use crate::dialect::vfdl::schemas::dictionary;
use crate::run::{Fault, Message, Variables};

impl Run<'_, '_> {
    pub fn handle_ui_event(&mut self, action: &str, data: &Variables) -> Result<(), Fault> {
        if action == FORM_ERROR {
            self.remind(data);
            return Ok(());
        }
        data.iter().try_for_each(|(name, value)| self.set(name, value))?;
        let sent = format!("The app sent {}{}", quoted(action), self.with(data.keys().map(String::as_str)));
        let transition = self.state.app_transition(action);
        for literal in dictionary(transition.and_then(|transition| transition.get("set"))) {
            self.set(literal.name(), &literal.to_json())?;
        }
        match transition.and_then(Exit::of) {
            Some(exit) => self.take(exit, format!("{sent}.")),
            None => self.turn.stayed(format!("{sent}, which has no exit here. The agent is not told.")),
        }
        Ok(())
    }

    fn remind(&mut self, data: &Variables) {
        let missing = data.get("missing_fields").map_or("required fields".into(), python::text);
        let reminder = format!("The form cannot be sent without '{missing}'. Ask for that, in one short sentence.");
        self.turn.remember(Message::System(format!("[UI]: {reminder}")));
        self.turn.stayed("The form still lacks answers that it requires.");
        self.instruction = Some(reminder);
    }
}
