//! What stops the engine from loading or starting a flow, and where it silently does something else than was meant.

mod gates;
mod ignored;
mod load;
pub mod machine;
mod parameters;
mod screens;
mod targets;
mod templates;
mod tools;
mod variables;

pub use ignored::UNUSED_SETTINGS;
pub use load::load;

use super::exits::Trigger;
use crate::check::{Diagnostics, Rule};
use crate::tree::At;
use crate::view::Flow;
use machine::Machine;

pub const RULES: &[&Rule] = &[
    &targets::END_TARGET,
    &targets::EXIT_NEVER_TAKEN,
    &ignored::IGNORED_GUARD,
    &ignored::IGNORED_EXIT,
    &ignored::DROPPED_FIELD,
    &tools::UNDEFINED_TOOL,
    &tools::UNOFFERED_TOOL,
    &tools::EXIT_WITHOUT_TOOL,
    &tools::TOOL_WITHOUT_EXIT,
    &tools::SHADOWED_TOOL,
    &parameters::PARAMETER_TYPE,
    &templates::RAW_PROMPT,
    &templates::UNFILLED_PLACEHOLDER,
    &screens::SCREEN_WITHOUT_EXIT,
    &screens::VOICE_ONLY_CHOICE,
    &screens::EMPTY_SCREEN,
    &screens::SCREEN_LEFT_BEHIND,
    &gates::STUCK_GATE,
    &gates::EXIT_PAST_GATE,
    &gates::PARTIAL_CONFIRMATION,
    &gates::REJECTED_VALUE_SHOWN,
    &variables::REQUIRED_VARIABLE_UNSET,
    &variables::UNLISTED_VARIABLE,
    &variables::UNENFORCED_ENUM,
    &variables::TAP_NOT_SAVED,
    &variables::RESTART_KEEPS_VALUES,
    &variables::NOTHING_RECORDED,
];

pub fn check(root: At<'_>, flow: &Flow, found: &mut Diagnostics) {
    let loader = load(root);
    found.0.extend_from_slice(&loader.faults.0);
    if !root.get("states").is_some_and(At::is_map) {
        return;
    }
    let machine = Machine::new(root, flow, &loader);
    // These come first, since only the first findings get suggestions.
    targets::check(&machine, found);
    ignored::check(&machine, &loader, found);
    templates::check(&machine, found);
    variables::check(&machine, found);
    for &state in &machine.states {
        parameters::check(state, found);
        if machine.is_sound(state) {
            tools::check(&machine, state, found);
            screens::check(&machine, state, found);
            gates::check(&machine, state, found);
        }
    }
}

/// The entries whose content goes to the app as it is.
pub fn unchecked_data(root: At<'_>) -> Vec<At<'_>> {
    let of_state = |state| {
        let shown =
            ["fields", "options", "params"].into_iter().filter_map(move |name| At::get_path(state, &["ui", name]));
        shown.chain(machine::exits(state, Trigger::Action).into_iter().filter_map(|action| action.get("set")))
    };
    root.map("states").flat_map(of_state).collect()
}
