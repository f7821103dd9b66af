//! Values that are in the file but never reach a conversation.

use crate::catalog::Field;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::is_truthy;
use crate::dialect::superdialog::loaded::{Loaded, text};
use crate::dialect::superdialog::spellings::{self, Spellings};
use crate::dialect::superdialog::{Form, catalog, warnings};
use crate::tree::At;
use rustc_hash::FxHashMap;

pub const HIDDEN_VALUE: Rule = Rule {
    code: "hidden-value",
    severity: Severity::Warning,
    title: "Value hidden by another spelling",
    about: "A field is written under two of its names, such as `body` and `body_template`, or a list of pairs has a \
            key twice. SuperDialog reads one, even if it is empty, and drops the other.",
};

pub const SKIPPED_PAIR: Rule = Rule {
    code: "skipped-pair",
    severity: Severity::Warning,
    title: "Header or environment value that is skipped",
    about: "Headers and environment values are a map or a list of `{key, value}`. Anything else is skipped without a \
            word.",
};

pub const IGNORED_FIELD: Rule = Rule {
    code: "ignored-field",
    severity: Severity::Warning,
    title: "Field without effect",
    about: "The field looks as if it steers the conversation, but the runtime never reads it.",
};

pub const DROPPED_ON_IMPORT: Rule = Rule {
    code: "dropped-on-import",
    severity: Severity::Warning,
    title: "Field that the React Flow importer drops",
    about: "Of a React Flow export SuperDialog keeps the wording, the endings and the edges. Actions, global edges, \
            environment values and node settings are lost, unless the file is converted to the native form first.",
};

/// `hidden` has each entry that holds something with the one that is read in its place.
pub fn check(flow: &Loaded<'_>, hidden: &[(At<'_>, At<'_>)], found: &mut Diagnostics) {
    hidden.iter().for_each(|(hidden, read)| hides(*hidden, *read, found));
    let headers = flow.actions().filter_map(|action| action.get("headers"));
    flow.environment().into_iter().chain(headers).for_each(|holder| listed_pairs(holder, found));
    for exit in flow.exits() {
        if let Some(criteria) = flow.form.edge_field(exit.at, &spellings::CRITERIA).filter(|list| is_truthy(*list)) {
            let message = "an exit's `criteria` are never checked; say in its condition what must be known";
            found.report(&IGNORED_FIELD, criteria.key(), message).fix(remove(criteria));
        }
    }
    if flow.form == Form::ReactFlow { on_import(flow, found) } else { ignored(flow, found) }
}

fn remove(entry: At<'_>) -> Fix {
    Fix::offered(format!("Remove {}", quoted(entry.name())), [Repair::Remove(entry.key())])
}

fn hides(hidden: At<'_>, read: At<'_>, found: &mut Diagnostics) {
    if hidden.same_content(read) {
        return;
    }
    let (lost, kept) = (quoted(hidden.name()), quoted(read.name()));
    if is_truthy(read) || read.as_bool().is_some() {
        let message = format!("this {lost} is never used: SuperDialog reads the {kept} beside it, which differs");
        let swap = Fix::offered(format!("Use this one and remove {kept}"), [Repair::Remove(read.key())]);
        found.report(&HIDDEN_VALUE, hidden.key(), message).fix(remove(hidden)).fix(swap);
    } else {
        let message = format!("this {lost} is never used: SuperDialog reads the empty {kept} beside it");
        let fix = Fix::sure(format!("Remove the empty {kept}"), [Repair::Remove(read.key())]);
        found.report(&HIDDEN_VALUE, hidden.key(), message).fix(fix);
    }
}

fn listed_pairs(holder: At<'_>, found: &mut Diagnostics) {
    let name = quoted(holder.name());
    if !holder.value().is_container() && is_truthy(holder) {
        let written = serde_json::from_str::<serde_json::Value>(text(Some(holder))).ok().filter(|map| map.is_object());
        let fix = written.map(|map| Fix::offered("Make it a map", [Repair::set(holder, map)]));
        found.report(&SKIPPED_PAIR, holder.key(), format!("{name} is not a map, so all of it is skipped")).fix(fix);
    }
    let mut latest = FxHashMap::default();
    for item in holder.items().filter(|item| is_truthy(*item)) {
        let Some(key) = item.get("key") else {
            let named = item.get("name").filter(|_| item.get("value").is_some());
            let rename = |entry: At<'_>| Repair::Rename { entry: entry.key(), name: "key".into() };
            let fix = named.map(|entry| Fix::sure("Change `name` to `key`", [rename(entry)]));
            found
                .report(&SKIPPED_PAIR, item.key(), format!("this item of {name} has no `key`, so it is skipped"))
                .fix(fix);
            continue;
        };
        if let Some(earlier) = latest.insert(key.value(), item).filter(|earlier| !earlier.same_content(item)) {
            let message = format!("this value is never used: {} comes again further down", quoted(text(Some(key))));
            found
                .report(&HIDDEN_VALUE, earlier.key(), message)
                .fix(Fix::offered("Remove it", [Repair::Remove(earlier.key())]));
        }
    }
}

fn ignored(flow: &Loaded<'_>, found: &mut Diagnostics) {
    for (name, heading) in [("objective", "Objective"), ("agent_tone", "Tone")] {
        let Some(entry) = flow.at.get(name).filter(|entry| !text(Some(*entry)).trim().is_empty()) else { continue };
        let (value, prompt) = (text(Some(entry)), flow.system_prompt());
        if !text(prompt).to_lowercase().contains(&value.to_lowercase()) {
            let longer =
                |prompt| Repair::reword(prompt, format!("{}\n\n{heading}: {value}", text(Some(prompt)).trim_end()));
            let fix = prompt.map(|prompt| Fix::offered("Add it to the system prompt", [longer(prompt)]));
            let message = format!("the model is never told the `{name}`; say it in the system prompt");
            found.report(&IGNORED_FIELD, entry.key(), message).severity(Severity::Hint).fix(fix);
        }
    }
    for step in &flow.steps {
        if let Some(entry) = step.at.get("allow_skip").filter(|_| flow.is_switched(step.at, "allow_skip", false))
            && !step.at.get("completion_criteria").is_some_and(is_truthy)
        {
            let message = "`allow_skip` does nothing without `completion_criteria`: the node can be left at any time";
            found.report(&IGNORED_FIELD, entry.key(), message).severity(Severity::Hint).fix(remove(entry));
        }
    }
    if let Some(edges) = flow.at.get("edges").filter(|edges| flow.form == Form::Native && is_truthy(*edges))
        && !crate::dialect::superdialog::react_flow::is_detected(flow.at)
    {
        let message = "these exits are never taken: an exit belongs in its node's `edges`, or in `global_edges`";
        found.report(&IGNORED_FIELD, edges.key(), message);
    }
}

fn on_import(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let mut report = |entry: At<'_>, fields: &[Field]| {
        let field = fields.iter().find(|field| field.name == entry.name() || field.spellings.contains(&entry.name()));
        let matters = |field: &Field| match field.default {
            Some(default) => entry.as_shown().is_some_and(|value| !value.is_empty() && value != default),
            None => is_truthy(entry),
        };
        if field.is_some_and(matters) && !["id", "objective", "agent_tone", "langGraph"].contains(&entry.name()) {
            let message = format!(
                "SuperDialog drops {} from a React Flow export; convert the file to a SuperDialog flow to keep it",
                quoted(entry.name())
            );
            found.report(&DROPPED_ON_IMPORT, entry.key(), message);
        }
    };
    let settings = [catalog::FLOW, &[catalog::GLOBAL_EDGES]].concat();
    warnings::unread_in_flow(flow.at).for_each(|entry| report(entry, &settings));
    flow.steps.iter().flat_map(|step| warnings::unread_in_node(step.at)).for_each(|entry| report(entry, catalog::NODE));

    // A label is there for the canvas, so it may well differ from the name or the condition.
    let mut spelt_twice = |owner: At<'_>, fields: &[Spellings]| {
        for (field, read) in fields.iter().filter_map(|field| Some((field, field.read(owner)?))) {
            let others = field.present(owner).filter(|(place, entry)| place.name != "label" && is_truthy(*entry));
            others.for_each(|(_, entry)| hides(entry, read, found));
        }
    };
    spelt_twice(flow.at, spellings::FLOW);
    flow.steps.iter().for_each(|step| spelt_twice(step.at, spellings::NODE));
    flow.exits().for_each(|exit| spelt_twice(exit.at, spellings::EDGE));
}
