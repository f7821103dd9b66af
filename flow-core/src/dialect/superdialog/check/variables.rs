//! Variables that have a value, but not where or how a text reads them.
//!
//! Speech, requests and guards see the environment's values by their bare names. The prompt with which the model
//! picks an exit sees them only as `env.NAME`, and is alone in having the date and time.

use super::requests::BAD_RESULT_PATH;
use super::texts::{Names, RESULT_PARTS, Text, Use};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::inferred::bare_names;
use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, text};
use crate::dialect::superdialog::references::{BUILT_IN, jinja};
use crate::dialect::superdialog::spellings::INPUT_SCHEMA;
use crate::references::lexer::is_word_letter;
use crate::text::spliced;
use crate::tree::At;
use serde_json::{Map, json};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub const BLANK_VARIABLE: Rule = Rule {
    code: "blank-variable",
    severity: Severity::Warning,
    title: "Variable that is blank in this kind of text",
    about: "Speech, requests and guards know an environment value as `NAME`, and have no `env`, `userdata` or \
            `current_date`. Conditions and routers' instructions have those, and know the value only as `env.NAME`.",
};

pub const OVERWRITTEN_BY_MODEL: Rule = Rule {
    code: "overwritten-by-model",
    severity: Severity::Warning,
    title: "Known value that the model replaces",
    about: "On an exit without an `input_schema`, the default adapter makes the model supply every bare `{{name}}` of \
            the next instruction from what the caller said, even one that the environment or an action has set.",
};

/// A fix holds its schema once for each exit, so there is none for a schema larger than this.
const MOST_PROPERTIES: usize = 20;

/// For a text that Jinja2 can compile.
pub fn check(Text { at, used_as }: Text<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    for (at, written) in at.descendants().filter_map(|at| Some((at, at.as_str()?))) {
        let mut tokens = Vec::new();
        if used_as == Use::Guard {
            jinja::guard(written, &mut tokens)
        } else {
            drop(jinja::template(written, &mut tokens))
        }
        let mut reads: Vec<Range<usize>> = tokens.into_iter().map(|token| token.range).collect();
        reads.sort_by_key(|read| read.start);
        reads.dedup();
        match used_as {
            Use::Routing => in_routing(at, written, &reads, names, found),
            Use::SystemPrompt => {}
            _ => outside_routing(Text { at, used_as }, written, &reads, names, found),
        }
        beside_data(at, written, &reads, names, found);
    }
}

/// The `env.` or `userdata.` before a name.
fn prefix(written: &str, read: &Range<usize>) -> Option<Range<usize>> {
    let owner = ["env.", "userdata."].into_iter().find(|owner| written[..read.start].ends_with(owner))?;
    Some(read.start - owner.len()..read.start)
}

fn in_routing(at: At<'_>, written: &str, reads: &[Range<usize>], names: &Names<'_>, found: &mut Diagnostics) {
    let is_bare = |read: &&Range<usize>| !written[..read.start].ends_with(['.', '\'', '"']);
    let blank = reads.iter().filter(is_bare).filter(|read| names.constant(&written[(*read).clone()]).is_some());
    let blank_names = listed(blank.clone().map(|read| &written[read.clone()]));
    if !blank_names.is_empty() {
        let message = format!(
            "the model that picks an exit is not given the environment's value for {blank_names}: here it needs \
             `env.` before its name, unless your app passes the value in"
        );
        let new = spliced(written, blank.map(|read| (read.start..read.start, "env.")));
        found.report(&BLANK_VARIABLE, at.key(), message).fix(Fix::offered("Add `env.`", [Repair::reword(at, new)]));
    }
}

fn outside_routing(text: Text<'_>, written: &str, reads: &[Range<usize>], names: &Names<'_>, found: &mut Diagnostics) {
    let is_instruction = text.used_as == Use::Instruction;
    let place = if is_instruction { "when speech is made from this instruction" } else { "here" };
    let is_the_runtimes = |name: &str| BUILT_IN.contains(&name) && !names.has(name);
    let prefixes = reads.iter().filter_map(|read| Some((prefix(written, read)?, read.end)));
    let prefixes = prefixes.filter(|(owner, _)| is_the_runtimes(&written[owner.start..owner.end - 1]));
    let mut built_in = reads.iter().map(|read| &written[read.clone()]).filter(|name| is_the_runtimes(name));
    if let Some((owner, end)) = prefixes.clone().next() {
        let (whole, bare) = (quoted(&written[owner.start..end]), quoted(&written[owner.end..end]));
        let repairs = [Repair::reword(text.at, spliced(written, prefixes.map(|(owner, _)| (owner, ""))))];
        let label = format!("Change it to {bare}");
        // An instruction is read for routing too, where the prefix does work.
        let fix = if is_instruction { Fix::offered(label, repairs) } else { Fix::sure(label, repairs) };
        found.report(&BLANK_VARIABLE, text.at.key(), format!("{whole} is blank {place}; write {bare}")).fix(fix);
    } else if let Some(name) = built_in.next() {
        let message = format!("`{name}` is blank {place}: only the model that picks an exit is given it");
        let fault = found.report(&BLANK_VARIABLE, text.at.key(), message);
        if is_instruction {
            fault.severity(Severity::Hint);
        }
    }
}

/// Finds `order.total`, where the answer's field is `order.data.total`.
fn beside_data(at: At<'_>, written: &str, reads: &[Range<usize>], names: &Names<'_>, found: &mut Diagnostics) {
    let stray = |read: &Range<usize>| {
        let name = &written[read.clone()];
        let rest = written[read.end..].strip_prefix('.').filter(|_| names.results.contains(name))?;
        let after = rest.trim_start_matches(is_word_letter);
        let part = &rest[..rest.len() - after.len()];
        let is_stray = !RESULT_PARTS.contains(&part) && !after.starts_with('(') && !names.collected.contains(name);
        is_stray.then_some((read.end, name, part))
    };
    let strays = reads.iter().filter_map(stray);
    let Some((_, name, part)) = strays.clone().next() else { return };
    let (wrong, right) = (quoted(&format!("{name}.{part}")), quoted(&format!("{name}.data.{part}")));
    let message = format!("{wrong} is always blank: an action's answer is under `data`, as in {right}");
    let new = spliced(written, strays.map(|(end, ..)| (end..end, ".data")));
    found.report(&BAD_RESULT_PATH, at.key(), message).fix(Fix::offered("Add `.data`", [Repair::reword(at, new)]));
}

/// One finding for each instruction, however many exits lead to it.
pub fn inferred(flow: &Loaded<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    let mut arrivals: BTreeMap<usize, Vec<&Exit<'_>>> = BTreeMap::new();
    let open = flow.steps.iter().filter(|step| step.class != Class::Final).flat_map(|step| &step.exits);
    for (exit, to) in open.filter(|exit| exit.schema.is_none()).filter_map(|exit| Some((exit, exit.edge.to?))) {
        arrivals.entry(to).or_default().push(exit);
    }
    for (to, exits) in arrivals {
        let step = &flow.steps[to];
        // In a router's instruction, `env.` mends both this and the blank that is reported there.
        let is_constant = |name: &str| step.class != Class::Router && names.constant(name).is_some();
        // The node's own actions run after the exit is taken, and may put the true value back.
        let has_actions = flow.native_list(step.at, "actions").next().is_some();
        let is_fetched = |name: &str| {
            (names.results.contains(name) || names.copied.contains(name)) && !names.collected.contains(name)
        };
        let is_known = |name: &&str| is_constant(name) || (!has_actions && is_fetched(name));
        let (known, asked): (BTreeSet<&str>, _) = bare_names(text(step.instruction)).partition(is_known);
        let Some(instruction) = step.instruction.filter(|_| !known.is_empty()) else { continue };
        let message = format!(
            "the model must make up {} from the caller's words on the way here, and that replaces the real value: \
             an exit without a schema asks for every bare variable of this instruction",
            listed(known)
        );
        let properties: Map<_, _> = asked.into_iter().map(|name| (name.into(), json!({ "type": "string" }))).collect();
        let schema = json!({ "type": "object", "properties": properties });
        let repairs = exits.iter().map(|exit| flow.put_on_exit(exit, &INPUT_SCHEMA, schema.clone()));
        let fix = (properties.len() <= MOST_PROPERTIES)
            .then(|| Fix::offered("Give the exits that lead here a schema", repairs));
        found
            .report(&OVERWRITTEN_BY_MODEL, instruction.key(), message)
            .path(vec![exits[0].at.key(), step.at.key()])
            .fix(fix);
    }
}
