//! What stops SuperDialog from running a flow, and where it silently does something else than the flow says.
//!
//! Where its adapters differ, the rules follow the default one, `toolcall`.

mod actions;
mod classes;
mod criteria;
mod data_tests;
mod dropped;
mod exits;
mod fallbacks;
mod ids;
mod jinja_syntax;
mod languages;
mod load;
mod loops;
mod requests;
mod routing;
mod schemas;
mod templates;
mod texts;
mod variables;
mod wiring;

pub use data_tests::as_jinja;
pub use ids::repeated_nodes;
pub use jinja_syntax::is_too_intricate;
pub use languages::{language_code, tags};
pub use load::load;

use super::loaded::Loaded;
use crate::check::{Diagnostics, Rule};
use rustc_hash::FxHashSet;

pub const RULES: &[&Rule] = &[
    &ids::RESERVED_ID,
    &ids::EMPTY_ID,
    &ids::UNUSABLE_ID,
    &wiring::UNKNOWN_SOURCE,
    &wiring::REACT_FLOW_MARKER,
    &dropped::HIDDEN_VALUE,
    &dropped::SKIPPED_PAIR,
    &dropped::IGNORED_FIELD,
    &dropped::DROPPED_ON_IMPORT,
    &classes::ENDING_THAT_GOES_ON,
    &classes::UNUSED_WORDING,
    &classes::IMPLIED_ROUTER,
    &classes::IMPLIED_AUTO_PROCEED,
    &classes::IGNORED_AUTO_PROCEED,
    &exits::EXIT_FROM_ENDING,
    &exits::EXIT_WITHOUT_TARGET,
    &exits::INDISTINCT_EXITS,
    &exits::HIDDEN_SELF_LOOP,
    &exits::SHADOWED_GLOBAL_EXIT,
    &exits::UNHEARD_DETOUR,
    &fallbacks::TURN_LIMIT_WITHOUT_FALLBACK,
    &fallbacks::IDLE_FALLBACK,
    &loops::STALLED_ROUTER,
    &loops::SKIPPED_ON_RETURN,
    &routing::IDLE_GUARD,
    &routing::CONDITION_LEFT_TO_MODEL,
    &routing::MISREAD_CONDITION,
    &criteria::CRITERION_NOT_COLLECTED,
    &criteria::UNENFORCED_CRITERIA,
    &schemas::BAD_SCHEMA,
    &schemas::UNQUOTED_CHOICE,
    &actions::UNKNOWN_ACTION,
    &actions::UNUSED_ACTION,
    &actions::ACTION_NEVER_RUNS,
    &actions::TOOL_NEVER_USED,
    &requests::ALWAYS_TRUE_CONDITION,
    &requests::RUN_ONCE_NOT_STORED,
    &requests::BODY_NOT_JSON,
    &requests::TEXT_SENT_AS_NUMBER,
    &requests::BAD_RESULT_PATH,
    &requests::CACHED_REQUEST,
    &templates::UNFILLED_TEMPLATE,
    &variables::BLANK_VARIABLE,
    &variables::OVERWRITTEN_BY_MODEL,
    &languages::MISREAD_LANGUAGE_TAG,
    &languages::MISSING_TRANSLATION,
];

pub fn flow(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let mut loader = load(flow.at, flow.form);
    let refused: FxHashSet<_> = loader.faults.0.iter().map(|fault| fault.at).collect();
    found.0.append(&mut loader.faults.0);
    loader.hidden.retain(|(_, read)| !refused.contains(&read.key()));
    wiring(flow, found);
    let earlier = found.0.len();
    let names = texts::Names::of(flow);
    actions::check(flow, found);
    dropped::check(flow, &loader.hidden, found);
    classes::check(flow, found);
    criteria::check(flow, found);
    schemas::check(flow, found);
    for text in texts::with_templates(flow) {
        if templates::check(text, &names, found) {
            variables::check(text, &names, found);
        }
    }
    variables::inferred(flow, &names, found);
    exits::check(flow, found);
    fallbacks::check(flow, found);
    loops::check(flow, found);
    routing::check(flow, &names, found);
    requests::check(flow, &names, found);
    languages::check(flow, found);
    // What a refused value would do if it were loaded is of no interest.
    found.0.extract_if(earlier.., |quirk| refused.contains(&quirk.at)).for_each(drop);
}

/// The faults in the names that hold the graph together.
pub fn wiring(flow: &Loaded<'_>, found: &mut Diagnostics) {
    wiring::check(flow, found);
    ids::check(flow, found);
}
