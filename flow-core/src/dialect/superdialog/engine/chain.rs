//! Going on from node to node without waiting for the visitor.

use super::graph::Exit;
use super::judge::{Occasion, STAY};
use super::machine::{MOST_SELF_LOOPS, Machine};
use super::speech::{Heard, Spoken};
use super::templates::python;
use crate::check::names::listed;
use crate::dialect::superdialog::loaded::Class;
use crate::run::{Choice, Effect, Halt};
use compact_str::CompactString;

const MOST_HOPS: usize = 12;

enum Routed {
    Moved,
    Stuck,
    /// With no model, the next event may choose.
    Undecided,
}

impl<'m> Machine<'m, '_> {
    /// Follows a move that the judge has chosen.
    pub fn chain(&mut self) -> Result<(), Halt> {
        let mut left: Vec<&'m CompactString> = Vec::new();
        loop {
            let node = self.node;
            let is_instruction = node.class == Class::Instruction && !node.exits.is_empty();
            if !is_instruction && node.class != Class::Router {
                return self.arrive();
            }
            if let Some(limit) = self.limit(&left) {
                if node.class == Class::Router || node.moves_on {
                    self.warn(format!("SuperDialog stops here and waits for the visitor, as {limit}."));
                }
                return self.arrive();
            }
            let prefilled = node.exits.iter().find(|exit| is_instruction && self.is_prefilled(exit, &left));
            left.push(&node.place.id);
            let mut heard = None;
            if let Some(exit) = prefilled {
                let known = listed(exit.required.iter().map(CompactString::as_str));
                self.note(format!("The node says nothing, as an exit already has all that it requires: {known}."));
            } else if let Some(exit) = self.exit_to_replay().filter(|_| is_instruction) {
                self.replay(exit)?;
                continue;
            } else {
                match self.speak()? {
                    Heard::Nothing => {}
                    Heard::Words => return Ok(()),
                    Heard::InPassing(spoken) => heard = Some(spoken),
                }
            }
            match (self.route(prefilled)?, heard) {
                (Routed::Moved, _) => continue,
                (Routed::Undecided, _) => self.turn.stayed("There is no model to choose an exit."),
                (Routed::Stuck, None) => self.warn("No exit was chosen, so the visitor is left waiting in silence."),
                (Routed::Stuck, Some(Spoken { text, voice })) => {
                    self.warn("No exit was chosen, and SuperDialog then says this node's words twice.");
                    self.turn.tell(Effect::Said { node: node.place.node, text, voice });
                }
            }
            return Ok(());
        }
    }

    fn limit(&self, left: &[&CompactString]) -> Option<&'static str> {
        if left.len() == MOST_HOPS {
            Some("it makes at most 12 moves by itself in one turn")
        } else if left.contains(&&self.node.place.id) {
            Some("it has already left this node in this turn")
        } else {
            (self.state.self_loops >= MOST_SELF_LOOPS).then_some("the node has led back to itself twice in a row")
        }
    }

    fn is_prefilled(&self, exit: &Exit, left: &[&CompactString]) -> bool {
        let is_known =
            |name: &CompactString| self.state.variables.get(name).is_some_and(|it| python::is_true(&it.json));
        let goes_back = || exit.is_loop_at(self.node) || exit.target.as_ref().is_some_and(|id| left.contains(&id));
        !exit.required.is_empty() && exit.required.iter().all(is_known) && !goes_back()
    }

    fn exit_to_replay(&self) -> Option<&'m Exit> {
        let visits = self.state.visits.get(&self.state.node)?;
        let key = visits.left_by.filter(|_| self.node.exits.len() == 1 || !visits.slots.is_empty())?;
        self.flow.valid_exits(self.node).find(|exit| exit.key == key)
    }

    fn replay(&mut self, exit: &'m Exit) -> Result<(), Halt> {
        if self.flow.is_global(exit) {
            self.warn("SuperDialog takes this node for done, and leaves it by the global exit again with no way back.");
        }
        self.take(exit, format!("“{}” was done earlier, so it is skipped and left the same way.", self.node.title))
    }

    fn route(&mut self, prefilled: Option<&Exit>) -> Result<Routed, Halt> {
        let (id, why) = match self.route_by_data() {
            Some((exit, why)) => (exit.id().to_owned(), Some(why)),
            None => {
                let Some(verdict) = self.judge(Occasion::Silent, prefilled)? else { return Ok(Routed::Undecided) };
                let Choice { id, values } = verdict.choice;
                if id == STAY || id.is_empty() {
                    return Ok(Routed::Stuck);
                }
                self.collect(values)?;
                (id, None)
            }
        };
        let Some(exit) = self.flow.exit_named(self.node, &id) else {
            let why = self.why_not(&id);
            self.warn(why);
            return Ok(Routed::Stuck);
        };
        let chosen = || ["“", &exit.offer.label, "” was chosen, without waiting for the visitor."].concat();
        self.take(exit, why.unwrap_or_else(chosen)).map(|()| Routed::Moved)
    }
}
