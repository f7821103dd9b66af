//! Routines and approvals, which wait for the outside or for time to pass.

use super::bundle::Node;
use super::guardrails::Reception;
use super::run::{Ran, Run};
use super::state::{Approval, Wait, as_text, routine_slots};
use crate::check::names::quoted;
use crate::dialect::turing::catalog::DECISION_SLOT;
use crate::dialect::turing::file::filled;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::java;
use crate::dialect::turing::routing::TIMEOUT;
use crate::run::{Fault, Outcome, Time};

pub const APPROVE: &str = "approve";
pub const REJECT: &str = "reject";
const USUAL_ROUTINE_MS: u64 = 60_000;
/// Results that arrive in answer to one event. In Turing a loop of routines goes on for ever.
const MOST_RESULTS: usize = 8;

/// A number above zero.
fn positive(text: Option<&str>) -> Option<u64> {
    text?.trim().parse::<f64>().ok().map(|number| number as u64).filter(|number| *number > 0)
}

pub fn routine_ms(node: Node<'_>) -> u64 {
    positive(node.step.text("routineTimeoutMs")).unwrap_or(USUAL_ROUTINE_MS)
}

/// A setting of an approval.
pub fn request<'b>(node: Node<'b>, name: &str) -> Option<&'b str> {
    filled(node.step.field("humanApproval")?, name)
}

impl Run<'_, '_> {
    /// False while it waits.
    pub fn run_routine(&mut self) -> Ran<bool> {
        let node = self.node;
        let [pending, started] = routine_slots(node);
        if self.state.wait(node).is_none() {
            let Some((name, response)) = self.call()? else { return Ok(true) };
            self.set(&pending, node.named("routineId").unwrap_or_default())?;
            self.set(&started, &self.turn.now().to_string())?;
            self.note(format!("The routine {name} is queued, and the flow waits for its result."));
            self.queued = Some((response.outcome == Outcome::Success).then(|| as_text(&response.body)));
            return Ok(false);
        }
        let has_result = written_by(node.step).is_some_and(|slot| self.state.filled(slot).is_some());
        let began = self.state.slot(&started).and_then(|time| java::trim(time).parse::<Time>().ok());
        let is_late = began.is_some_and(|began| self.turn.now() >= began.saturating_add_unsigned(routine_ms(node)));
        if !has_result && !is_late {
            self.turn.stayed("The routine has given no result yet.");
            return Ok(false);
        }
        self.remove(&pending)?;
        self.remove(&started)?;
        if has_result {
            self.succeed("The routine's result has arrived.".into());
        } else {
            let own = node.exits.iter().find(|exit| exit.handle.as_deref() == Some(TIMEOUT));
            self.follow(own.or(node.next()), format!("The routine gave no result within {} ms.", routine_ms(node)));
        }
        Ok(true)
    }

    /// A result arrives once the walk that queued it is over, and starts a walk of its own.
    pub fn deliver_routines(&mut self) -> Ran {
        for _ in 0..MOST_RESULTS {
            let Some(result) = self.queued.take() else { return Ok(()) };
            let Some(slot) = written_by(self.node.step) else {
                self.warn("This routine saves its result nowhere, so the flow waits until it times out.");
                return Ok(());
            };
            if self.state.filled(slot).is_some() {
                self.warn(format!("{} is filled already, so Turing does not wait for the routine.", quoted(slot)));
            } else if result.is_none() {
                return Ok(());
            }
            if let Some(result) = result {
                self.set(slot, &result)?;
            }
            self.has_model = false;
            self.walk()?;
        }
        if self.queued.take().is_some() {
            self.warn(format!("After {MOST_RESULTS} routines in a row, this one is left waiting for its result."));
        }
        Ok(())
    }

    /// After a slot is written or time passes.
    pub fn look_at_routine(&mut self) -> Ran {
        match self.state.wait(self.node) {
            Some(Wait::Routine) => self.go_on(Reception::Usual),
            _ => Ok(()),
        }
    }

    /// False while it waits.
    pub fn ask_for_approval(&mut self) -> Ran<bool> {
        let node = self.node;
        let slot = written_by(node.step).unwrap_or(DECISION_SLOT);
        if let Some(decision) = self.state.filled(slot) {
            let why = format!("{} already holds {}, so nobody is asked.", quoted(slot), quoted(decision));
            if !self.is_stuck {
                self.warn("This approval is passed without asking. Each approval needs an empty slot of its own.");
            }
            self.go_next(why);
            return Ok(true);
        }
        let text = self.fill_in(request(node, "template").unwrap_or("May this conversation go on?"))?;
        let due = |seconds: u64| (self.turn.now().saturating_add_unsigned(seconds.saturating_mul(1000)), seconds);
        self.state.approval = Some(Approval { text, deadline: positive(request(node, "timeoutSeconds")).map(due) });
        self.note("An operator is asked to decide, and the flow waits.");
        Ok(false)
    }

    pub fn approve(&mut self, decision: &str) -> Ran {
        if self.state.wait(self.node) != Some(Wait::Approval) {
            return Err(Fault::new("No approval is waiting for a decision.").into());
        }
        if java::is_blank(decision) {
            return Err(Fault::new("A decision is needed, such as `approve` or `reject`.").into());
        }
        self.settle_approval(java::trim(decision), format!("The operator decided {}.", quoted(decision)))
    }

    pub fn is_approval_overdue(&self) -> bool {
        let deadline = self.state.approval.as_ref().and_then(|approval| approval.deadline);
        self.state.wait(self.node) == Some(Wait::Approval) && deadline.is_some_and(|(due, _)| self.turn.now() >= due)
    }

    pub fn expire_approval(&mut self) -> Ran {
        let approves = request(self.node, "timeoutBehavior").is_some_and(|it| it.eq_ignore_ascii_case("auto_approve"));
        let decision = if approves { APPROVE } else { REJECT };
        self.settle_approval(decision, format!("Nobody decided in time, which counts as `{decision}`."))
    }

    fn settle_approval(&mut self, decision: &str, why: String) -> Ran {
        (self.state.approval, self.has_model) = (None, false);
        self.set(written_by(self.node.step).unwrap_or(DECISION_SLOT), decision)?;
        self.go_next(why);
        self.go_on(Reception::Usual)
    }
}
