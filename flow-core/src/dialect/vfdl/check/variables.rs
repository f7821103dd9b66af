//! What `variables` promises. The engine enforces none of it.

use super::machine::{Machine, OFFERED, SELECTED, app_exits, exits, prompts, shown, target};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::{is_on, is_truthy, loaded_entries};
use crate::dialect::vfdl::exits::{Trigger, texts};
use crate::dialect::vfdl::placeholders::scan;
use crate::edit::Address;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

pub const REQUIRED_VARIABLE_UNSET: Rule = Rule {
    code: "required-variable-unset",
    severity: Severity::Warning,
    title: "Required variable that the flow can end without",
    about: "The engine does not enforce `required`. Either nothing sets the variable, or the one state that collects \
            it has no tool's exit that makes sure of it.",
};

pub const UNLISTED_VARIABLE: Rule = Rule {
    code: "unlisted-variable",
    severity: Severity::Hint,
    title: "Variable that is missing from `variables`",
    about: "A prompt uses a variable that the flow sets but, unlike its others, does not declare. It is filled in, but \
            is left out wherever the engine lists the flow's variables.",
};

pub const UNENFORCED_ENUM: Rule = Rule {
    code: "unenforced-enum",
    severity: Severity::Warning,
    title: "Value outside a variable's allowed values",
    about: "The engine does not enforce a variable's `enum`. A parameter without the same list, or a `set` of another \
            value, stores that value all the same. A guard that tests for another value could never pass.",
};

pub const TAP_NOT_SAVED: Rule = Rule {
    code: "tap-not-saved",
    severity: Severity::Warning,
    title: "Choice that is saved when spoken but not when tapped",
    about: "A tap on an option sets only `selected_id`. The variable that the state's tool saves the same choice in \
            stays unset.",
};

pub const RESTART_KEEPS_VALUES: Rule = Rule {
    code: "restart-keeps-values",
    severity: Severity::Warning,
    title: "Restart that keeps the old answers",
    about: "Variables are never reset. After an exit named for starting again, forms count their fields as captured, \
            gates ask about the old values, and any answer that is not given again stays.",
};

pub const NOTHING_RECORDED: Rule = Rule {
    code: "nothing-recorded",
    severity: Severity::Hint,
    title: "Flow that branches but records nothing",
    about: "The conversation can take several ways, but the flow has no variables, so the app and a scoring callback \
            get nothing that tells what happened.",
};

/// Each declared list of allowed values.
type Enums<'t> = FxHashMap<&'t str, (At<'t>, FxHashSet<&'t str>)>;

pub fn check(machine: &Machine<'_>, found: &mut Diagnostics) {
    let declared = loaded_entries(machine.root.get("variables"));
    let lists = declared.iter().filter_map(|at| Some((at.name(), at.get("enum").filter(|list| is_truthy(*list))?)));
    let all_text = lists.filter(|(_, list)| list.is_list() && list.items().all(|item| item.as_str().is_some()));
    let enums: Enums<'_> =
        all_text.map(|(name, list)| (name, (list, list.items().filter_map(At::as_str).collect()))).collect();
    if !enums.is_empty() {
        outside_enums(machine, &declared, &enums, found);
    }
    if !machine.is_all_sound() {
        return;
    }
    let read = placeholders(machine, found);
    required(machine, &declared, &read, found);
    for &state in &machine.states {
        tap_not_saved(machine, state, &read, found);
        restarts(machine, state, found);
    }
    nothing_recorded(machine, found);
}

/// Returns every name that a prompt uses.
fn placeholders<'t>(machine: &Machine<'t>, found: &mut Diagnostics) -> FxHashSet<&'t str> {
    let mut read = FxHashSet::default();
    for (prompt, text) in machine.states.iter().copied().flat_map(prompts) {
        for name in scan(text).flatten().map(|found| found.name).filter(|name| read.insert(*name)) {
            let is_listed = machine.declared.is_empty() || machine.declared.contains_key(name) || name == SELECTED;
            let Some(setter) = machine.setters.get(name).and_then(|all| all.first()).filter(|_| !is_listed) else {
                continue;
            };
            let at = Address::new(machine.root.key(), &["variables", name]);
            let value = json!({ "type": setter.text("type").unwrap_or("string") });
            let message =
                format!("{} is not under `variables`, so it is left out where the engine lists them", quoted(name));
            found
                .report(&UNLISTED_VARIABLE, prompt.key(), message)
                .fix(Fix::offered("Declare it", [Repair::Set { at, value }]));
        }
    }
    read
}

fn required<'t>(machine: &Machine<'t>, declared: &[At<'t>], read: &FxHashSet<&str>, found: &mut Diagnostics) {
    let mut collected: FxHashMap<Key, Vec<(&str, At<'_>)>> = FxHashMap::default();
    let unoffered = machine.definitions.values().filter(|tool| !machine.offered.contains(tool.name()));
    let out_of_reach: FxHashSet<&str> = unoffered.flat_map(|tool| tool.map("parameters")).map(At::name).collect();
    for &variable in declared.iter().filter(|at| is_on(**at, "required") && at.name() != SELECTED) {
        let name = variable.name();
        match machine.setters.get(name) {
            // Other rules report a use of it, and a tool that would set it if it were offered.
            None if read.contains(name) || machine.gated.contains(name) || out_of_reach.contains(name) => {}
            None => {
                let message = format!("{} is required, but nothing sets it, so the flow ends without it", quoted(name));
                let removal = Fix::offered("Remove the variable", [Repair::Remove(variable.key())]);
                found.report(&REQUIRED_VARIABLE_UNSET, variable.key(), message).fix(removal).advice.unset_variable =
                    Some(name.into());
            }
            Some(_) if machine.gated.contains(name) => {}
            Some(setters) => {
                let home = setters.first().and_then(|first| machine.state_of(*first));
                let is_only_there = setters.iter().all(|setter| machine.state_of(*setter) == home);
                let parameter = setters.iter().find(|at| at.parent().is_some_and(|map| map.name() == "parameters"));
                if let Some((home, parameter)) = home.zip(parameter).filter(|_| is_only_there) {
                    collected.entry(home).or_default().push((name, *parameter));
                }
            }
        }
    }
    for &state in &machine.states {
        collected.remove(&state.key()).into_iter().for_each(|wanted| skippable(machine, state, wanted, found));
    }
}

/// `wanted` are the required variables that only this state collects, each with a parameter that sets it.
fn skippable(machine: &Machine<'_>, state: At<'_>, mut wanted: Vec<(&str, At<'_>)>, found: &mut Diagnostics) {
    let leaves = |exit: &At<'_>| target(*exit).is_some_and(|name| name != state.name());
    let ways_on: Vec<At<'_>> = exits(state, Trigger::Tool).into_iter().filter(leaves).collect();
    // An exit whose tool is missing is the fault to mend first.
    if !ways_on
        .iter()
        .all(|exit| machine.offered.contains(exit.name()) && machine.definitions.contains_key(exit.name()))
    {
        return;
    }
    let parameters = ways_on.iter().flat_map(|exit| machine.parameters(exit.name()));
    let assured: FxHashSet<&str> = parameters.filter(|at| is_on(*at, "required")).map(At::name).collect();
    wanted.retain(|(name, _)| !assured.contains(name));
    // The exit whose tool takes any of them is the one that is meant to carry on.
    let is_wanted: FxHashSet<&str> = wanted.iter().map(|(name, _)| *name).collect();
    let takes = |exit: &&At<'_>| machine.parameters(exit.name()).any(|at| is_wanted.contains(at.name()));
    let Some(exit) = ways_on.iter().find(takes).or(ways_on.first()).filter(|_| !wanted.is_empty()) else { return };
    let fix = machine.definitions.get(exit.name()).map(|tool| {
        let own: FxHashSet<&str> = tool.map("parameters").map(At::name).collect();
        let require = |(name, model): &(&str, At<'_>)| {
            let at = Address::new(tool.key(), &["parameters", name]);
            let mut value = model.to_json();
            value.as_object_mut().map(|fields| fields.insert("required".into(), true.into()));
            match own.contains(name) {
                true => Repair::Set { at: at.join(&["required"]), value: true.into() },
                false => Repair::Set { at, value },
            }
        };
        Fix::offered(format!("Have {} require the answers", quoted(exit.name())), wanted.iter().map(require))
    });
    let message = format!(
        "{} can leave with the required {} unset, and no other state asks",
        quoted(exit.name()),
        listed(wanted.iter().map(|(name, _)| *name))
    );
    let next = target(*exit).and_then(|name| machine.state_named(name));
    let path = [state, *exit].into_iter().chain(next).map(At::key).collect();
    found.report(&REQUIRED_VARIABLE_UNSET, exit.key(), message).path(path).fix(fix);
}

fn outside_enums<'t>(machine: &Machine<'t>, declared: &[At<'t>], enums: &Enums<'t>, found: &mut Diagnostics) {
    let mut values: Vec<(&str, At<'_>)> = Vec::new();
    for name in declared.iter().map(|variable| variable.name()) {
        let Some(((list, _), setters)) = enums.get(name).zip(machine.setters.get(name)) else { continue };
        for &setter in setters {
            match (setter.parent().map(At::name), setter.get("enum").filter(|own| is_truthy(*own))) {
                (Some("set"), _) => values.push((name, setter)),
                (Some("parameters"), Some(own)) => values.extend(own.items().map(|value| (name, value))),
                (Some("parameters"), None) => {
                    let repair = Repair::Set { at: Address::new(setter.key(), &["enum"]), value: list.to_json() };
                    let message = format!(
                        "the model is not told the allowed values of {}, and any value is stored",
                        quoted(name)
                    );
                    found
                        .report(&UNENFORCED_ENUM, setter.key(), message)
                        .fix(Fix::offered("List them here too", [repair]));
                }
                _ => {}
            }
        }
    }
    let guards =
        machine.states.iter().flat_map(|state| exits(*state, Trigger::Tool)).filter_map(|exit| exit.get("guard"));
    for test in guards.flat_map(|guard| guard.list("all")) {
        if let (Some(name), Some(value), Some("eq" | "neq" | "in" | "not_in")) =
            (test.text("variable"), test.get("value"), test.text("operator"))
        {
            values.extend(value.descendants().map(|value| (name, value)));
        }
    }
    for (name, entry) in values {
        let Some(((list, allowed), value)) = enums.get(name).zip(entry.as_str()) else { continue };
        if !allowed.contains(value) {
            let meant = found.near_miss(value, list.items().filter_map(At::as_str));
            let message =
                format!("{} is not an allowed value of {}, and the engine does not check", quoted(value), quoted(name));
            found.report(&UNENFORCED_ENUM, entry.key(), message).fix(meant.map(|meant| meant.fix(entry)));
        }
    }
}

fn tap_not_saved(machine: &Machine<'_>, state: At<'_>, read: &FxHashSet<&str>, found: &mut Diagnostics) {
    let ids: FxHashSet<&str> = shown(state, "options", "options").filter_map(|option| option.text("id")).collect();
    if ids.is_empty() {
        return;
    }
    let Some(tap) = app_exits(state).into_iter().find(|exit| exit.name() == "option_select") else { return };
    let is_the_choice = |at: &At<'_>| at.list("enum").filter_map(At::as_str).any(|value| ids.contains(value));
    let parameters = texts(state, OFFERED).flat_map(|tool| machine.parameters(tool)).filter(is_the_choice);
    // The rule on unset variables reports those that a prompt uses.
    let is_lost = |name: &&str| *name != SELECTED && !read.contains(name) && tap.get_path(&["set", name]).is_none();
    if let Some(name) = parameters.map(At::name).find(is_lost).filter(|_| target(tap).is_some()) {
        let message = format!("a tap sets only `{SELECTED}`, so this exit leaves with {} unset", quoted(name));
        found.report(&TAP_NOT_SAVED, tap.key(), message);
    }
}

fn restarts(machine: &Machine<'_>, state: At<'_>, found: &mut Diagnostics) {
    const WORDS: [&str; 4] = ["restart", "reset", "startover", "startagain"];
    let start = machine.root.text("initial_state").filter(|_| !machine.setters.is_empty());
    let all = exits(state, Trigger::Tool).into_iter().chain(app_exits(state));
    for exit in all.filter(|exit| start.is_some() && target(*exit) == start && exit.get("set").is_none()) {
        let name = exit.name().to_lowercase().replace(['_', '-'], "");
        if WORDS.iter().any(|word| name.starts_with(word) || name.ends_with(word) && !name.ends_with("preset")) {
            let message = format!(
                "{} goes back to the start but clears nothing, so the old answers still count as given",
                quoted(exit.name())
            );
            let first = start.and_then(|name| machine.state_named(name));
            let path = [state, exit].into_iter().chain(first).map(At::key).collect();
            found.report(&RESTART_KEEPS_VALUES, exit.key(), message).path(path);
        }
    }
}

fn nothing_recorded(machine: &Machine<'_>, found: &mut Diagnostics) {
    let Machine { root, flow, .. } = *machine;
    if !machine.declared.is_empty() || flow.nodes().iter().any(|node| !node.saves.is_empty()) {
        return;
    }
    let branches = |state: &At<'_>| {
        let targets: FxHashSet<&str> = exits(*state, Trigger::Tool).into_iter().filter_map(target).collect();
        targets.len() > 1
    };
    if machine.states.iter().any(branches) {
        let message =
            "this flow has no variables, so a scoring callback gets none and the app cannot tell which way it went";
        found.report(&NOTHING_RECORDED, root.get("id").unwrap_or(root).key(), message);
    }
}
