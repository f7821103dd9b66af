//! The lines that the runtime says in passing, and the talker, who speaks once it has settled.

use super::expr::Scope;
use super::machine::Machine;
use super::prompts;
use crate::dialect::superdialog::engine::templates::{Lookups, Template, Thrown, python};
use crate::run::{Fault, Halt, Json, Message, Variables, Voice};
use minijinja::Value;

/// Of a visit's scripted lines, so many are remembered in order not to say them again.
const MOST_SPOKEN: usize = 32;

impl Machine<'_, '_> {
    /// The runtime catches only Jinja's own errors.
    pub fn breakdown(&self, what: &str, thrown: &Thrown) -> Fault {
        Fault::at(self.state.node, format!("SuperDialog's playbook runtime would crash on {what}: {}.", thrown.why))
    }

    fn views(&self) -> Variables {
        let scope = Scope::of_view(self.state);
        self.book.views.iter().map(|(name, view)| (name.clone(), view.value(&scope))).collect()
    }

    fn render(&mut self, template: &Template, what: &str) -> Result<String, Fault> {
        let views = python::value(&Json::Object(self.views()));
        let lanes =
            [("slots", self.state.slots.to_value()), ("views", views), ("results", self.state.results.to_value())];
        match template.run(Value::from_pairs(lanes), Lookups::Forgiving, &self.work) {
            Ok(text) => Ok(text),
            Err(thrown) if !thrown.is_jinjas => Err(self.breakdown(&format!("the {what}"), &thrown)),
            Err(Thrown { why, .. }) => {
                self.warn(format!("The {what} is left as it is written, braces and all: {why}."));
                Ok(template.source().into())
            }
        }
    }

    pub fn say(&mut self, line: String) {
        let spoken = &mut self.state.visit.spoken;
        spoken.retain(|earlier| *earlier != line);
        spoken.drain(..spoken.len().saturating_sub(MOST_SPOKEN - 1));
        spoken.push(line.clone());
        self.just_said = Some(line.trim().into());
        if line.is_empty() {
            return;
        }
        if self.is_muted {
            self.warn(format!(
                "The visitor never hears “{line}”: after an outside event a playbook only logs its lines."
            ));
            self.turn.remember(Message::Agent(line));
        } else {
            self.turn.say(self.state.node, line, Voice::Scripted);
        }
    }

    /// Says the checkpoint's line, unless those very words have been said in this visit.
    pub fn say_verbatim(&mut self) -> Result<(), Fault> {
        let Some(template) = self.stop.verbatim.as_ref().filter(|it| !it.source().is_empty()) else { return Ok(()) };
        let line = self.render(template, "line")?;
        if !self.state.visit.spoken.contains(&line) {
            self.say(line);
        }
        Ok(())
    }

    pub fn talk(&mut self) -> Result<(), Halt> {
        let stop = self.stop;
        if let Some(template) = &stop.verbatim {
            let line = self.render(template, "line")?.trim().to_owned();
            if self.just_said.as_ref() != Some(&line) {
                self.say(line);
            }
            return Ok(());
        }
        let (guidance, views, place) = (self.render(&stop.guidance, "guidance")?, self.views(), self.place());
        let (book, state) = (self.book, &*self.state);
        let composed =
            self.turn.compose(place, |history| prompts::talker(book, stop, state, &guidance, &views, history))?;
        let instruction = if guidance.trim().is_empty() { &stop.checkpoint.goal } else { &guidance };
        let (words, voice) = composed.map_or_else(|| (instruction.clone(), Voice::Described), |it| (it, Voice::Model));
        if !words.is_empty() {
            self.turn.say(self.state.node, words, voice);
        }
        Ok(())
    }
}
