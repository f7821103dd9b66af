//! Into a sub-flow and back.

use super::bundle::Node;
use super::run::{Ran, Run};
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::run::Fault;

impl<'r> Run<'r, '_> {
    /// Enters the flow, or else goes on without it. `reason` comes before either explanation.
    pub fn call_flow(&mut self, id: Option<&str>, reason: &str) {
        if !self.enter(id, reason) {
            self.go_next(format!("{reason}No sub-flow is run."));
        }
    }

    /// False if Turing skips that flow.
    pub fn enter(&mut self, id: Option<&str>, reason: &str) -> bool {
        match id.map(|id| self.start_of(id)) {
            Some(Ok(start)) => {
                let why = format!("{reason}{} runs the flow {}.", self.node.name(), quoted(start.flow.name()));
                self.state.callers.push(self.node.key());
                self.arrive(start, None, why);
                self.leave_start();
                return true;
            }
            Some(Err(problem)) if !self.is_stuck => self.warn(format!("{problem} Turing skips it.")),
            _ => {}
        }
        false
    }

    fn start_of(&self, id: &str) -> Result<Node<'r>, String> {
        let flow = self.bundle.flow_with_id(id).ok_or_else(|| format!("This file has no flow {}.", quoted(id)))?;
        let running = self.state.callers.iter().filter_map(|caller| self.bundle.node(*caller));
        if running.chain([self.node]).any(|node| node.flow.key() == flow.key()) {
            return Err(format!("The flow {} is already running.", quoted(flow.name())));
        }
        if !flow.chat.is_enabled() {
            return Err(format!("The flow {} is turned off.", quoted(flow.name())));
        }
        flow.start().map_err(|fault| fault.why)
    }

    /// False at the end of the top flow.
    pub fn return_to_caller(&mut self) -> Ran<bool> {
        let Some(caller) = self.state.callers.pop() else { return Ok(false) };
        let gone = || Fault::new("The node that called this sub-flow has been deleted. Step back or start again.");
        let (caller, name) = (self.bundle.node(caller).ok_or_else(gone)?, quoted(self.node.flow.name()));
        self.arrive(caller, None, format!("The flow {name} has ended, and returns to its caller."));
        if caller.step.is(NodeType::IteratePlan) {
            self.complete_plan_item()?;
        } else {
            self.go_next(format!("The sub-flow {name} is done."));
        }
        Ok(true)
    }
}
