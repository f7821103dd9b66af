//! The walk from one node that waits to the next.

use super::run::{Ran, Run};
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::routing::{MOST_BRANCHES, MOST_ROUNDS, MOST_SKIPS};

impl Run<'_, '_> {
    pub fn walk(&mut self) -> Ran {
        for _ in 0..MOST_ROUNDS {
            self.follow_conditions()?;
            self.follow_branches(NodeType::Switch, Self::switch)?;
            self.skip_answered();
            if !self.act()? {
                self.explain_halt();
                return Ok(());
            }
        }
        let node = self.node;
        let rests = match node.step.node_type {
            Some(NodeType::End) => self.state.callers.is_empty(),
            _ => self.state.wait(node).is_some() || node.asks() && !self.state.skips(node),
        };
        if self.is_stuck {
            self.warn(format!("Turing runs {} again and again, up to its limit of {MOST_ROUNDS} steps.", node.name()));
        } else if !rests {
            self.halt(&format!("runs at most {MOST_ROUNDS} steps in one turn"));
        }
        Ok(())
    }

    pub fn follow_conditions(&mut self) -> Ran {
        self.follow_branches(NodeType::Condition, Self::condition)
    }

    fn follow_branches(&mut self, node_type: NodeType, follow: fn(&mut Self) -> Ran) -> Ran {
        for _ in 0..MOST_BRANCHES {
            if self.is_stuck || !self.node.step.is(node_type) {
                break;
            }
            follow(self)?;
        }
        Ok(())
    }

    fn skip_answered(&mut self) {
        for _ in 0..MOST_SKIPS {
            if self.is_stuck || !self.state.skips(self.node) {
                break;
            }
            let slot = written_by(self.node.step).filter(|_| !self.node.is_form());
            let reason = match slot.and_then(|slot| Some((slot, self.state.slot(slot)?))) {
                Some((slot, value)) => format!("{} already holds {}", quoted(slot), quoted(value)),
                None => "none of its required fields is empty".into(),
            };
            self.go_next(format!("{} is skipped, because {reason}.", self.node.name()));
        }
    }

    /// Runs the node that has been reached. False if the walk ends there.
    fn act(&mut self) -> Ran<bool> {
        use NodeType::*;
        match self.node.step.node_type {
            Some(Slot | WriteSlot) => self.change_slot()?,
            Some(Persona) => self.change_persona()?,
            Some(FunctionCall | Webhook) => self.call_out()?,
            Some(SubFlow) => self.call_flow(self.node.named("subFlowId"), ""),
            Some(SubFlowSwitch) => self.switch_sub_flow()?,
            Some(PlanningStep) => self.make_plan()?,
            Some(IteratePlan) => self.take_plan_item()?,
            Some(ScheduleAgent) => return self.run_routine(),
            Some(HumanApproval) => return self.ask_for_approval(),
            Some(End) => return self.return_to_caller(),
            Some(AiQuestion | FormCapture | Condition | Switch | Suspend | Start) | None => return Ok(false),
        }
        Ok(true)
    }

    /// Warns where the walk has ended on a node that no conversation is meant to rest at.
    fn explain_halt(&mut self) {
        let name = self.node.name();
        match self.node.step.node_type {
            _ if self.is_stuck => {}
            Some(NodeType::Condition) => self.halt(&format!(
                "follows no condition straight after a switch or a skipped question, and at most {MOST_BRANCHES} in a row"
            )),
            Some(NodeType::Switch) => self.halt(&format!(
                "follows no switch straight after a skipped question, and at most {MOST_BRANCHES} in a row"
            )),
            Some(NodeType::Start) => self.warn("Turing does not leave a start node that an edge leads back to."),
            None => self.warn(format!("Turing has no node of the type of {name}, so the conversation stays there.")),
            _ if self.state.skips(self.node) => {
                self.halt(&format!("skips at most {MOST_SKIPS} answered questions in a row"));
            }
            _ => {}
        }
    }

    fn halt(&mut self, limit: &str) {
        self.warn(format!("Turing {limit}, so it halts on {} until the next message.", self.node.name()));
    }
}
