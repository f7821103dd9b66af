//! Nodes that change a slot or call the outside, and then go on.

use super::bundle::{Exit, Node};
use super::run::{Ran, Run};
use super::state::{PERSONA_SLOT, as_text};
use super::variants;
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::routing::{FAILURE, TIMEOUT};
use crate::run::{Call, CallKind, Json, Outcome, Response};
use crate::tree::At;

/// The kind and name of what the node calls. None if it calls nothing, or can only fail.
pub fn callee(node: Node<'_>) -> Option<(CallKind, &str)> {
    match node.step.node_type? {
        NodeType::FunctionCall if !is_mcp(node) => Some((CallKind::Tool, node.named("functionName")?)),
        NodeType::Webhook => Some((CallKind::Webhook, node.named("functionName")?)),
        NodeType::ScheduleAgent => Some((CallKind::Routine, node.named("routineId")?)),
        _ => None,
    }
}

fn is_mcp(node: Node<'_>) -> bool {
    node.step.is(NodeType::FunctionCall) && node.named("toolSource").is_some_and(|it| it.eq_ignore_ascii_case("MCP"))
}

fn is_for_failure(exit: &Exit) -> bool {
    exit.handle.as_ref().is_some_and(|handle| handle.eq_ignore_ascii_case(FAILURE))
}

impl Run<'_, '_> {
    pub fn change_slot(&mut self) -> Ran {
        let step = self.node.step;
        let is_template = step.is(NodeType::WriteSlot);
        let operation = step.field("slotOperation").and_then(At::as_shown).filter(|_| !is_template).map(str::trim);
        let is = |name: &str| operation.unwrap_or("SET").eq_ignore_ascii_case(name);
        let why = match written_by(step).map(|slot| (slot, quoted(slot))) {
            None => "The node names no slot, so it does nothing.".into(),
            Some((slot, name)) if is("DELETE") => {
                self.remove(slot)?;
                format!("{name} is cleared.")
            }
            Some(_) if !is("SET") => "Turing does not know the node's operation, so it does nothing.".into(),
            Some((slot, name)) => match self.state.filled(slot).filter(|_| !step.overrides()) {
                Some(old) => format!("{name} keeps its value {}, since this node does not overwrite.", quoted(old)),
                None => {
                    let written = step.field("slotValue").and_then(At::as_shown).unwrap_or("");
                    let value = if is_template { self.fill_in(written)? } else { written.into() };
                    self.set(slot, &value)?;
                    format!("{name} is set to {}.", if value.is_empty() { "empty text".into() } else { quoted(&value) })
                }
            },
        };
        self.go_next(why);
        Ok(())
    }

    pub fn change_persona(&mut self) -> Ran {
        let step = self.node.step;
        let why = match step.text("personaId") {
            Some(id) => {
                self.set(PERSONA_SLOT, id)?;
                format!("The agent now speaks as {}.", quoted(step.text("personaName").unwrap_or(id)))
            }
            None => "The node names no persona, so it does nothing.".into(),
        };
        self.go_next(why);
        Ok(())
    }

    /// A tool or a webhook.
    pub fn call_out(&mut self) -> Ran {
        let Some((name, response)) = self.call()? else { return Ok(()) };
        if response.outcome == Outcome::Timeout {
            self.fail(format!("{name} timed out."));
            return Ok(());
        }
        if let Some(slot) = written_by(self.node.step) {
            self.set(slot, &as_text(&response.body))?;
        }
        self.succeed(format!("{name} succeeded."));
        Ok(())
    }

    /// The callee's name, for a sentence, and its response. None if it failed, and the flow has gone on.
    pub fn call(&mut self) -> Ran<Option<(String, Response)>> {
        let Some((kind, name)) = callee(self.node) else {
            let why = match is_mcp(self.node) {
                true => "Turing cannot call an MCP tool from a flow, so this always fails.",
                false => "The node names nothing to call, so it fails.",
            };
            self.warn(why);
            self.fail(why.into());
            return Ok(None);
        };
        let input = if kind == CallKind::Webhook { self.state.slots.clone().into() } else { self.input()? };
        let response = self.turn.call(Call { node: self.node.key(), kind, name: name.into(), input, request: None })?;
        if response.outcome == Outcome::Failure {
            self.fail(format!("{} failed.", quoted(name)));
            return Ok(None);
        }
        Ok(Some((quoted(name), response)))
    }

    fn input(&mut self) -> Ran<Json> {
        let text = self.fill_in(variants::instruction(self.node, self.state).unwrap_or("{}"))?;
        Ok(serde_json::from_str(&text).unwrap_or_else(|_| {
            self.warn("With its slots filled in, the input is not JSON. Turing does not escape their values.");
            text.into()
        }))
    }

    pub fn succeed(&mut self, why: String) {
        if self.node.next().is_some_and(|exit| is_for_failure(exit) || exit.handle.as_deref() == Some(TIMEOUT)) {
            self.warn("The first edge is meant for a failure or a time-out, but Turing takes it after a success too.");
        }
        self.go_next(why);
    }

    fn fail(&mut self, why: String) {
        let own = self.node.exits.iter().find(|exit| is_for_failure(exit) && exit.to.is_some());
        match own.filter(|_| self.node.step.is_on("continueOnFailure")) {
            Some(exit) => self.follow(Some(exit), why),
            None => {
                if own.is_some() {
                    self.warn("Turing ignores the failure edge while `continueOnFailure` is off.");
                }
                self.go_next(format!("{why} The flow goes on along its first edge."));
            }
        }
    }
}
