//! Calls to tools and routines.

use super::slots::Slots;
use super::{hint, templates, warning};
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::trim;
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::template::placeholders;
use crate::text::spliced;
use crate::tree::At;

pub const RULES: &[&Rule] = &[&MCP, &NOT_JSON, &UNESCAPED, &NO_RESULT];

const MCP: Rule = warning(
    "mcp-call-fails",
    "Call to an MCP tool",
    "A `functionCall` whose `toolSource` is `MCP` always fails. Nothing is saved, and the flow goes on.",
);
const NOT_JSON: Rule = warning(
    "input-not-json",
    "Tool input that is not JSON",
    "On a tool call or a routine, `aiInstruction` is the JSON that is passed on. No model reads it.",
);
const UNESCAPED: Rule = hint(
    "unescaped-input",
    "Visitor's words inside JSON",
    "Turing puts a slot's value into a tool's input without escaping it, so a quotation mark or a line break in a \
     free answer breaks the JSON.",
);
const NO_RESULT: Rule = warning(
    "routine-without-result",
    "Routine whose result is saved nowhere",
    "A routine counts as finished once its `outputVariable` is filled. Without one, the flow waits for the time limit.",
);

pub fn check(step: Step<'_>, slots: &Slots<'_>, found: &mut Diagnostics) {
    match step.node_type {
        Some(NodeType::FunctionCall) => {
            if let Some(source) = step.field("toolSource").filter(|source| source.as_str() == Some("MCP")) {
                let message = "Turing cannot call an MCP tool from a flow, so this step always fails and saves nothing";
                let server = step.field("mcpServerId").map(|server| Repair::Remove(server.key()));
                let repairs = [Repair::set(source, "NATIVE")].into_iter().chain(server);
                let fix = Fix::offered("Call the built-in tool of that name", repairs);
                found.report(&MCP, source.key(), message).fix(step.text("functionName").map(|_| fix));
            }
        }
        Some(NodeType::ScheduleAgent) => {
            if step.text("routineId").is_some() && step.text("outputVariable").is_none() {
                let message = "this routine's result is saved nowhere, so Turing never sees it finish and waits for the time limit";
                found.report(&NO_RESULT, step.entry.key(), message);
            }
        }
        _ => return,
    }
    // A broken placeholder has been reported, and explains broken JSON.
    let sound = step.instructions().filter(|entry| templates::faults(*entry, slots, true).is_empty());
    sound.for_each(|entry| input(entry, slots, found));
}

fn input(entry: At<'_>, slots: &Slots<'_>, found: &mut Diagnostics) {
    let Some(text) = entry.as_str().filter(|text| !trim(text).is_empty()) else { return };
    // A digit is valid both inside a string and in place of a value.
    let sample = spliced(text, placeholders(text).map(|inside| (inside.start - 2..inside.end + 2, "1")));
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(&sample) {
        let why = error.to_string();
        let why = why.split(" at line").next().unwrap_or_default();
        found.report(
            &NOT_JSON,
            entry.key(),
            format!("this input is passed on as JSON, but is not valid ({why}), so the call is likely to fail"),
        );
    } else if let Some(name) = placeholders(text)
        .map(|inside| text[inside].trim())
        .find(|name| slots.get(name).is_some_and(|slot| slot.is_free_text))
    {
        let message = format!(
            "{} holds the visitor's own words, and a quotation mark or line break in them breaks this JSON",
            quoted(name)
        );
        found.report(&UNESCAPED, entry.key(), message);
    }
}
