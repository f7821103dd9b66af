//! A visitor's turn: what the director makes of it, and what the runtime then does.

use super::book::filled;
use super::choices::{NOTE, Wish};
use super::machine::Machine;
use super::slots::{Certainty, text};
use crate::check::names::{listed, quoted};
use crate::dialect::python::is_true;
use crate::dialect::superdialog::engine::judge::BRIEF_REPLY;
use crate::dialect::superdialog::playbook::model::{Gate, Judge};
use crate::run::{Choice, Halt, Variables};
use crate::tree::Key;

/// Turns past its budget before a checkpoint gives up.
const GRACE: i64 = 2;
const HURRY: &str = "This step has gone on long enough. Cover what matters most and bring it to a close.";

/// The director's verdict, in the playbook's own terms.
#[derive(Default)]
struct Direction {
    values: Variables,
    interrupt: Option<usize>,
    /// A reference, and the edges of the flow that lead there.
    advance: Option<(String, Vec<Key>)>,
    /// The edges of the flow, if it says that the visitor was silent.
    silence: Option<Vec<Key>>,
    /// Why it leads nowhere, if it was meant to.
    refusal: Option<String>,
}

impl Machine<'_, '_> {
    /// With `chosen`, the director has already answered.
    pub fn take_turn(&mut self, chosen: Option<Choice>) -> Result<(), Halt> {
        self.state.visit.turns += 1;
        if self.state.has_ended {
            self.turn.stayed("The conversation has ended.");
            return Ok(());
        }
        if let Some((index, rule)) = self.holding_rule() {
            self.say_verbatim()?;
            self.follow_test(index, rule)?;
        } else {
            match chosen.map_or_else(|| self.consult(), |choice| Ok(Some(vec![choice])))? {
                Some(choices) => {
                    let direction = self.direction(choices)?;
                    if let Some(edges) = &direction.silence {
                        self.state.visit.turns -= 1;
                        return self.hear_silence(edges);
                    }
                    self.obey(direction)?;
                }
                None => self.turn.stayed("There is no model to direct the conversation."),
            }
        }
        if self.book.is_silence(self.state.node) {
            self.travel(self.stop, &[], "In a playbook, a visitor who speaks again is still at the same checkpoint.");
        }
        self.keep_to_budget()?;
        self.settle()?;
        self.talk()
    }

    fn direction(&mut self, choices: Vec<Choice>) -> Result<Direction, Halt> {
        let mut direction = Direction::default();
        for Choice { id, values } in choices {
            direction.values.extend(values);
            match self.wish(&id, &mut direction.values)? {
                Wish::Stay => {}
                Wish::Interrupt(index) => _ = direction.interrupt.get_or_insert(index),
                Wish::Advance(target, edges) => _ = direction.advance.get_or_insert((target, edges)),
                Wish::Silence(edges) => _ = direction.silence.get_or_insert(edges),
                Wish::Impossible(why) => _ = direction.refusal.get_or_insert(why),
            }
        }
        Ok(direction)
    }

    fn obey(&mut self, Direction { mut values, interrupt, advance, mut refusal, .. }: Direction) -> Result<(), Halt> {
        let (book, checkpoint) = (self.book, &self.stop.checkpoint);
        let mut note = values.shift_remove(NOTE).filter(is_true).map(|note| text(&note));
        // The graph's judge also writes the reply, and a test may have recorded it.
        values.retain(|name, _| name != BRIEF_REPLY || checkpoint.slots.contains_key(name));
        let values = self.accepted(&values);
        let certainty = if checkpoint.gate == Gate::Hard { Certainty::Provisional } else { Certainty::Confirmed };

        if let Some((index, interrupt)) = interrupt.map(|index| (index, &book.playbook.interrupts[index])) {
            let (name, target) = (quoted(&interrupt.id), book.stop(&interrupt.to)?);
            if !self.state.completed.contains(&target.place.node) {
                self.write_all(&values, certainty)?;
                let edge = book.origin.as_ref().and_then(|origin| origin.sources.interrupts.get(index));
                let why = format!("The director chose the interrupt {name}. A playbook never returns from one.");
                let has_moved = self.advance(&interrupt.to, edge.copied().as_slice(), &why)?;
                return if has_moved { self.enter() } else { Ok(()) };
            }
            refusal = Some(format!("The interrupt {name} is ignored, as “{}” has been left before.", target.title));
        }
        if let Some((target, edges)) = advance {
            let rule = checkpoint.advance_when.iter().find(|rule| rule.judge == Judge::Llm && rule.to == target);
            match rule.map(|rule| (rule, self.lacking(rule, &values))) {
                None => refusal = Some(format!("No rule lets the director go from here to {}.", quoted(&target))),
                Some((rule, lacking)) if lacking.is_empty() => {
                    self.say_verbatim()?;
                    self.write_all(&values, certainty)?;
                    self.write_all(&rule.set, Certainty::Confirmed)?;
                    let why = format!("The director chose to go to {}.", quoted(&target));
                    let has_moved = self.advance(&target, &edges, &why)?;
                    self.state.visit.note = note;
                    return if has_moved { self.enter() } else { Ok(()) };
                }
                Some((_, lacking)) => {
                    let (names, how) = (listed(lacking), if checkpoint.gate == Gate::Hard { " confirmed" } else { "" });
                    note = Some(format!("This step cannot end without {names}{how}. Work that into the conversation."));
                    refusal = Some(format!("The first rule that leads to {} needs {names}{how}.", quoted(&target)));
                }
            }
        }
        self.write_all(&values, certainty)?;
        self.state.visit.note = note.or(self.state.visit.note.take());
        self.turn.stayed(refusal.unwrap_or_else(|| "No rule fits what was said.".into()));
        Ok(())
    }

    fn keep_to_budget(&mut self) -> Result<(), Halt> {
        let (checkpoint, turns) = (&self.stop.checkpoint, self.state.visit.turns);
        let spent = checkpoint.turn_budget.filter(|budget| *budget != 0 && turns > *budget && !self.state.has_ended);
        let Some(budget) = spent else { return Ok(()) };
        self.state.visit.note = Some(HURRY.into());
        let why = format!("This was turn {turns}, and “{}” allows only {budget}", self.stop.title);
        match filled(&checkpoint.on_failure).filter(|_| turns > budget.saturating_add(GRACE)) {
            Some(target) => self.go(target, &[], &format!("{why}, so it gave up."))?,
            None => self.note(format!("{why}, so the agent is told to wrap up. That forces no move.")),
        }
        Ok(())
    }
}
