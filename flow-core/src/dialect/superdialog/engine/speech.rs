//! What the agent says on arriving at a node, and on staying there.

use super::machine::Machine;
use super::prompts::Prompter;
use super::scripted::{self, Instruction};
use crate::dialect::superdialog::loaded::Class;
use crate::run::{Halt, Voice};
use std::borrow::Cow;

/// What the runtime says on staying at a node that has no wording.
const LAST_RESORT: &str = "Could you tell me more?";

/// What a visitor hears on arriving at a node.
pub enum Heard {
    Nothing,
    /// They wait for a reply.
    Words,
    /// From a node that moves on by itself, unless it has asked a question.
    InPassing(Spoken),
}

#[derive(Clone)]
pub struct Spoken {
    pub text: String,
    pub voice: Voice,
}

impl Machine<'_, '_> {
    pub fn speak(&mut self) -> Result<Heard, Halt> {
        let spoken = match (self.node.class, &self.node.script, &self.node.instruction) {
            (Class::Router, ..) | (_, None, None) => return Ok(Heard::Nothing),
            (_, Some(line), _) if line.has_expressions() => word_for_word(self.render(line, format_args!("The line"))),
            (_, Some(line), _) => word_for_word(line.source()),
            (_, None, Some(instruction)) => self.words_for(instruction)?,
        };
        let asks = || spoken.voice != Voice::Described && spoken.text.trim_end().ends_with('?');
        let heard = match spoken.text.is_empty() {
            true => Heard::Nothing,
            false if self.node.moves_on && !asks() => Heard::InPassing(spoken.clone()),
            false => Heard::Words,
        };
        self.say(spoken);
        Ok(heard)
    }

    pub fn stay(&mut self, why: String, reply: Option<String>) -> Result<(), Halt> {
        self.turn.stayed(why);
        let node = self.node;
        let spoken = match (reply.filter(|reply| !reply.is_empty()), &node.instruction, &node.script) {
            _ if node.class == Class::Router => return Ok(()),
            (Some(text), ..) => Spoken { text, voice: Voice::Model },
            (None, Some(instruction), _) => self.words_for(instruction)?,
            (None, None, Some(line)) => {
                if line.has_expressions() {
                    self.warn("When SuperDialog repeats a scripted line, it does not fill in its variables.");
                }
                word_for_word(line.source())
            }
            (None, None, None) => word_for_word(LAST_RESORT),
        };
        self.say(spoken);
        Ok(())
    }

    fn say(&mut self, Spoken { text, voice }: Spoken) {
        if !text.is_empty() {
            self.turn.say(self.state.node, text, voice);
        }
    }

    fn words_for(&mut self, Instruction { template, line }: &Instruction) -> Result<Spoken, Halt> {
        let (flow, node) = (self.flow, self.node);
        let (instruction, line) = if template.has_expressions() {
            let rendered = self.render(template, format_args!("The instruction"));
            let line = scripted::line(&rendered, &flow.language);
            (Cow::Owned(rendered), line)
        } else {
            let line = line.get_or_init(|| scripted::line(template.source(), &flow.language));
            (Cow::Borrowed(template.source()), line.clone())
        };
        if let Some(line) = line {
            return Ok(word_for_word(line));
        }
        let prompter =
            Prompter { flow, node, variables: &self.state.variables, now: self.turn.now(), work: &self.work };
        Ok(match self.turn.compose(node.place.clone(), |history| prompter.for_words(&instruction, history))? {
            Some(text) => Spoken { text, voice: Voice::Model },
            None => Spoken { text: instruction.into_owned(), voice: Voice::Described },
        })
    }
}

fn word_for_word(text: impl Into<String>) -> Spoken {
    Spoken { text: text.into(), voice: Voice::Scripted }
}
