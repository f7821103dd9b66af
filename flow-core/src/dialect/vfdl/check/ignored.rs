//! Fields that the documentation describes and the engine does not act on.

use super::load::is_json_schema;
use super::machine::Machine;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::{Loader, lax_bool};
use crate::dialect::vfdl::exits::Trigger;
use crate::edit::Address;
use crate::tree::At;
use rustc_hash::FxHashSet;

pub const IGNORED_GUARD: Rule = Rule {
    code: "ignored-guard",
    severity: Severity::Warning,
    title: "Guard that guards nothing",
    about: "The engine does not read `guard`, so the exit is taken whenever its tool is called. Make the values \
            required parameters of the tool, or use a confirmation gate.",
};

pub const IGNORED_EXIT: Rule = Rule {
    code: "ignored-exit",
    severity: Severity::Warning,
    title: "Exit on a phrase, a time-out or an error",
    about: "The engine has no timers and does not match phrases, so `on_utterance`, both kinds of `on_timeout` and \
            `on_error` never lead anywhere.",
};

pub const DROPPED_FIELD: Rule = Rule {
    code: "dropped-field",
    severity: Severity::Warning,
    title: "Field that the engine drops",
    about: "The documentation or JSON Schema has this field, but the engine loads the flow without acting on it: a \
            variable's `default`, `set` on a tool's exit, `on_enter`, a card's `title`, and others.",
};

/// Loaded, but never acted on.
pub const UNUSED_SETTINGS: [&str; 3] = ["max_duration_secs", "on_timeout", "on_error"];

/// What authors bring to a parameter from JSON Schema. `items` and `properties` belong to the rule on its type.
const SCHEMA_KEYWORDS: [&str; 8] =
    ["default", "format", "pattern", "minimum", "maximum", "minLength", "maxLength", "examples"];

pub fn check(machine: &Machine<'_>, loader: &Loader<'_>, found: &mut Diagnostics) {
    // A setting that names no state has been reported as that.
    let reported: FxHashSet<_> = found.0.iter().map(|fault| fault.at).collect();
    let settings = UNUSED_SETTINGS.into_iter().filter_map(|name| machine.root.get_path(&["settings", name]));
    let rejections = machine.states.iter().filter_map(|state| state.get_path(&Trigger::Reject.path())?.get("action"));
    let undocumented = loader.unknown.iter().filter(|(owner, entry)| match *owner {
        "parameter" => SCHEMA_KEYWORDS.contains(&entry.name()) && !entry.ancestors().nth(2).is_some_and(is_json_schema),
        "ui" => entry.name() == "text",
        _ => false,
    });
    let entries = loader.ignored.iter().copied().chain(settings).chain(rejections);
    let entries = entries.chain(undocumented.map(|(_, entry)| *entry));
    entries
        .filter(|entry| asks_for_something(*entry) && !reported.contains(&entry.key()))
        .for_each(|at| report(at, found));
}

/// Not if it is empty, or says what the engine does anyway.
fn asks_for_something(entry: At<'_>) -> bool {
    match entry.name() {
        "persist" | "allow_back" => lax_bool(entry) != Some(false),
        "llm_required" => lax_bool(entry) != Some(true),
        "action" => entry.as_str() != Some("clear"),
        _ if entry.value().is_container() => entry.first_child().is_some(),
        _ => entry.as_shown().is_some_and(|text| !text.is_empty()),
    }
}

fn report(entry: At<'_>, found: &mut Diagnostics) {
    let ui = entry.parent().filter(|owner| owner.name() == "ui" && owner.get("artifact_type").is_some());
    let is_parameter = entry.ancestors().nth(2).is_some_and(|holder| holder.name() == "parameters");
    let (rule, effect) = match entry.name() {
        _ if ui.is_some() => (&DROPPED_FIELD, "the app never gets it; only `params` carries other data"),
        _ if is_parameter => (&DROPPED_FIELD, "the model is never told; say it in the parameter's description"),
        "guard" => (&IGNORED_GUARD, "this exit is taken whenever its tool is called"),
        "on_utterance" => (&IGNORED_EXIT, "no phrase leads anywhere; give the agent a tool for it"),
        "on_timeout" => (&IGNORED_EXIT, "the conversation stays where it is, however long it takes"),
        "on_error" => (&IGNORED_EXIT, "a failure leads nowhere"),
        "max_duration_secs" => (&DROPPED_FIELD, "a call can go on for any length of time"),
        "default" => (&DROPPED_FIELD, "the variable starts with no value"),
        "persist" => (&DROPPED_FIELD, "the value is forgotten when the call ends"),
        "set" => (&DROPPED_FIELD, "this exit sets nothing; only an exit in `on_action` can"),
        "on_enter" | "on_exit" => (&DROPPED_FIELD, "nothing in it is set or sent"),
        "sets_variable" | "auto_extract" => (&DROPPED_FIELD, "only the model's arguments set variables"),
        "advances" => (&DROPPED_FIELD, "only `on_tool_call` decides whether the tool leaves the state"),
        "response_constraint" => (&DROPPED_FIELD, "replies are not limited; ask for that in the prompt"),
        "prompt" | "confirm_phrases" | "reject_phrases" => {
            (&DROPPED_FIELD, "the agent confirms in its own way; put this in the state's prompt")
        }
        "action" => (&DROPPED_FIELD, "a rejected value is always cleared"),
        _ => (&DROPPED_FIELD, "it changes nothing"),
    };
    let remove = || Repair::Remove(entry.key());
    let to_params = ui.map(|ui| {
        let (to, name) = (Address::new(ui.key(), &["params"]), Some(entry.name().into()));
        Fix::offered("Move it into `params`", [Repair::Append { to, name, value: entry.to_json() }, remove()])
    });
    let is_free = ui.is_some_and(|ui| ui.get_path(&["params", entry.name()]).is_none());
    found
        .report(rule, entry.key(), format!("the engine ignores {}, so {effect}", quoted(entry.name())))
        .fix(to_params.filter(|_| is_free))
        .fix(Fix::offered("Remove it", [remove()]));
}
