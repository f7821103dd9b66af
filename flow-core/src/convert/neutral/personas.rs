//! Turning personas into wording.

use super::{Flow, Pace, Text};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Unreached,
    Nobody,
    One(usize),
    /// It depends on the way that the conversation has come.
    Several,
}

impl Flow {
    /// Describes in the briefing each persona that is taken on, and tells each step which one speaks.
    pub(super) fn resolve_personas(&mut self) {
        let used: BTreeSet<usize> = self.steps.iter().filter_map(|step| step.persona).collect();
        if used.is_empty() {
            return;
        }
        let voices = self.voices();
        let speaking = self.steps.iter().zip(&voices).filter(|(step, _)| step.pace == Pace::Waits);
        let is_alone =
            used.len() == 1 && speaking.clone().all(|(_, it)| matches!(it, Voice::One(_) | Voice::Unreached));
        if !is_alone {
            let rule = "Speak as the persona that a step names, and stay in it until a step names another.";
            self.briefing.paragraph(Text::made(rule));
        }
        for persona in used.into_iter().map(|index| &self.personas[index]) {
            let before = if is_alone { "You speak as “" } else { "Persona “" };
            let mut text = Text::from(persona.name.clone()).framed(before, "”.");
            text.append(persona.manner.clone().framed("\n", ""));
            self.briefing.paragraph(text);
        }
        for (step, voice) in self.steps.iter_mut().zip(voices) {
            if step.persona.take().is_some() {
                let why = "The persona is described in the system prompt, and named by each step that surely has it.";
                step.origin = std::mem::take(&mut step.origin).roughly(why);
            }
            if let (Voice::One(persona), false, Pace::Waits) = (voice, is_alone, step.pace) {
                let mut instruction = Text::made(&format!("Speak as “{}”.", self.personas[persona].name.value));
                instruction.paragraph(std::mem::take(&mut step.instruction));
                step.instruction = instruction;
            }
        }
    }

    fn voices(&self) -> Vec<Voice> {
        let mut voices = vec![Voice::Unreached; self.steps.len()];
        let mut pending = Vec::from_iter(self.start.map(|start| (start, Voice::Nobody)));
        while let Some((index, arriving)) = pending.pop() {
            let step = &self.steps[index];
            let voice = match (step.persona, voices[index]) {
                (Some(persona), _) => Voice::One(persona),
                (None, known) if known == Voice::Unreached || known == arriving => arriving,
                _ => Voice::Several,
            };
            if std::mem::replace(&mut voices[index], voice) != voice {
                pending.extend(step.exits.iter().map(|exit| (exit.to, voice)));
            }
        }
        voices
    }
}
