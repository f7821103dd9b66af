//! Actions and tools, against the places that call them.

use super::dropped::IGNORED_FIELD;
use crate::check::names::{did_you_mean, quoted};
use crate::check::shared::common::MISSING_FIELD;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::loaded::{Class, Loaded, Step, moment, text};
use crate::dialect::superdialog::{Form, catalog, spellings};
use crate::edit::Address;
use crate::references::lexer::is_word_letter;
use crate::tree::At;
use rustc_hash::FxHashSet;
use serde_json::json;

pub const UNKNOWN_ACTION: Rule = Rule {
    code: "unknown-action",
    severity: Severity::Warning,
    title: "Action that does not exist",
    about: "A node or an exit calls an action that the flow does not define. The call is skipped, and the \
            conversation goes on as if it had been made.",
};

pub const UNUSED_ACTION: Rule = Rule {
    code: "unused-action",
    severity: Severity::Warning,
    title: "Action that nothing calls",
    about: "No node or exit calls the action, so its request is never made and what it would save is never set.",
};

pub const ACTION_NEVER_RUNS: Rule = Rule {
    code: "action-never-runs",
    severity: Severity::Warning,
    title: "Action on leaving an ending",
    about: "An ending is never left, so its `on_exit` actions never run.",
};

pub const TOOL_NEVER_USED: Rule = Rule {
    code: "unused-tool",
    severity: Severity::Hint,
    title: "Tool that is not used",
    about: "No wording names the tool, or it belongs to an ending, where the model is offered nothing.",
};

/// Lists that real files have, although the runtime reads only `actions`.
const STRAY_LISTS: [(&str, &str); 2] = [("on_enter_actions", "on_enter"), ("on_exit_actions", "on_exit")];

fn called(call: At<'_>) -> Option<&str> {
    call.as_str().or_else(|| call.text("action_id"))
}

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    calls(flow, found);
    for step in &flow.steps {
        stray_lists(flow, step, found);
        let moments = flow.native_list(step.at, "actions").filter_map(moment);
        for moment in moments.filter(|moment| step.class == Class::Final && moment.as_str() == Some("on_exit")) {
            let fix = Fix::offered("Run it on arriving", [Repair::set(moment, "on_enter")]);
            found
                .report(&ACTION_NEVER_RUNS, moment.key(), "an ending is never left, so this action never runs")
                .fix(fix);
        }
    }
    tools(flow, found);
}

fn calls(flow: &Loaded<'_>, found: &mut Diagnostics) {
    // A list that is hidden, dropped or malformed is a fault of its own, so its actions count as defined.
    let lists = catalog::ACTION_LIST.spellings.iter().filter_map(|name| flow.at.get(name));
    let is_sound = lists.clone().all(|list| list.is_list() && list.items().all(|action| action.text("id").is_some()));
    let ids = lists.flat_map(At::items).filter_map(|action| action.text("id"));
    let defined: FxHashSet<&str> = ids.clone().collect();

    let of_exits =
        flow.exits().filter_map(|exit| flow.form.edge_field(exit.at, &spellings::ACTIONS)).flat_map(At::items);
    let (mut used, mut are_all_read) = (FxHashSet::default(), true);
    for call in flow.steps.iter().flat_map(|step| flow.native_list(step.at, "actions")).chain(of_exits) {
        let Some((entry, id)) = call.get("action_id").zip(call.text("action_id")) else {
            are_all_read = false;
            continue;
        };
        used.insert(id);
        if is_sound && !defined.contains(id) {
            let meant = found.near_miss(id, ids.clone());
            used.extend(meant.map(|meant| meant.name));
            let message = match id {
                _ if flow.form == Form::ReactFlow => {
                    "a React Flow export has no actions, so this call is skipped".into()
                }
                "" => "no action is chosen here, so nothing is called".into(),
                _ => format!(
                    "there is no action {}, so this call is skipped{}",
                    quoted(id),
                    did_you_mean(meant.map(|meant| meant.name))
                ),
            };
            found
                .report(&UNKNOWN_ACTION, entry.key(), message)
                .fix(meant.map(|meant| meant.fix(entry)))
                .fix(Fix::offered("Remove the call", [Repair::Remove(call.key())]));
        }
    }
    let strays = flow.steps.iter().flat_map(|step| STRAY_LISTS.map(|(name, _)| step.at.list(name))).flatten();
    used.extend(strays.filter_map(called));
    for action in flow.actions().filter(|_| are_all_read) {
        if let Some((entry, id)) = action.get("id").zip(action.text("id")).filter(|(_, id)| used.insert(id)) {
            let message = format!("no node or exit calls {}, so its request is never made", quoted(id));
            found
                .report(&UNUSED_ACTION, entry.key(), message)
                .fix(Fix::offered("Delete the action", [Repair::Remove(action.key())]));
        }
    }
}

fn stray_lists(flow: &Loaded<'_>, step: &Step<'_>, found: &mut Diagnostics) {
    for (name, when) in STRAY_LISTS {
        let Some(list) = flow.native(step.at, name) else { continue };
        let real = step.at.list("actions").filter(|call| text(moment(*call)) == when);
        let mut made: FxHashSet<&str> = real.filter_map(called).collect();
        let lost: Vec<&str> = list.items().filter_map(called).filter(|id| made.insert(id)).collect();
        if let Some(first) = lost.first() {
            let to = Address::new(step.at.key(), &["actions"]);
            let call =
                |id| Repair::Append { to: to.clone(), name: None, value: json!({ "trigger": when, "action_id": id }) };
            let fix = Fix::offered("Move them to `actions`", lost.iter().map(call).chain([Repair::Remove(list.key())]));
            let message =
                format!("`{name}` is never read, so {} does not run; calls belong in `actions`", quoted(first));
            found.report(&IGNORED_FIELD, list.key(), message).fix(fix);
        }
    }
}

fn tools(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let mut words: Option<FxHashSet<&str>> = None;
    let read_words = || {
        let wording = flow.steps.iter().map(|step| step.instruction).chain(flow.exits().map(|exit| exit.condition));
        let texts = wording.chain([flow.system_prompt()]).map(text);
        texts.flat_map(|text| text.split(|letter| letter != '-' && !is_word_letter(letter))).collect()
    };
    let owners = flow.steps.iter().map(|step| (step.at, step.class == Class::Final)).chain([(flow.at, false)]);
    for (owner, is_ending) in owners {
        for (tool, entry) in flow.native_list(owner, "tools").filter_map(|tool| Some((tool, tool.get("id")?))) {
            let delete = Fix::offered("Delete the tool", [Repair::Remove(tool.key())]);
            let needs =
                [("http", "url"), ("mcp", "server")].into_iter().find(|(kind, _)| tool.text("type") == Some(kind));
            let is_named =
                |name| tool.text(name).is_some_and(|name| words.get_or_insert_with(read_words).contains(name));
            if is_ending {
                let message = "the model is offered nothing at an ending, so this tool is never used";
                found.report(&TOOL_NEVER_USED, entry.key(), message).severity(Severity::Warning).fix(delete);
            } else if let Some((kind, field)) = needs.filter(|(_, field)| text(tool.get(field)).is_empty()) {
                let message = format!("a tool of type `{kind}` needs `{field}`, or every call of it fails");
                found.report(&MISSING_FIELD, tool.key(), message).severity(Severity::Warning);
            } else if owner.key() == flow.at.key() && !["id", "name"].into_iter().any(is_named) {
                let message = format!(
                    "no wording tells the model when to use {}, although every node offers it",
                    quoted(text(Some(entry)))
                );
                found.report(&TOOL_NEVER_USED, entry.key(), message).fix(delete);
            }
        }
    }
}
