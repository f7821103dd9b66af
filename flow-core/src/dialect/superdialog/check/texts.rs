//! The texts that may hold Jinja, and the names that they can use.

use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, body, pairs, text};
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};

/// What an action's saved result has.
pub const RESULT_PARTS: [&str; 5] = ["data", "status", "success", "headers", "error"];

/// What becomes of a text, which says when it is filled in and with what.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// A scripted line that is said once.
    Line,
    /// A scripted line that is also all that its node has to repeat.
    RepeatedLine,
    /// The instruction from which speech is made.
    Instruction,
    /// An exit's condition or a router's instruction, which only the model that picks an exit reads.
    Routing,
    GlobalCondition,
    SystemPrompt,
    Guard,
    /// Part of an action. A body may be a map.
    Request,
}

#[derive(Clone, Copy)]
pub struct Text<'t> {
    pub at: At<'t>,
    pub used_as: Use,
}

/// Every guard, and each other text that has a brace.
pub fn with_templates<'t>(flow: &Loaded<'t>) -> Vec<Text<'t>> {
    let mut texts = Vec::new();
    let mut add = |entry: Option<At<'t>>, used_as| {
        let counts = |at: &At<'_>| match at.as_str() {
            Some(text) => used_as == Use::Guard || text.contains('{'),
            None => used_as == Use::Request && at.is_map(),
        };
        texts.extend(entry.filter(counts).map(|at| Text { at, used_as }));
    };
    add(flow.system_prompt(), Use::SystemPrompt);
    for step in &flow.steps {
        let is_repeated = step.class != Class::Final && step.instruction.is_none() && !step.moves_on;
        add(
            step.script.filter(|_| step.class != Class::Router),
            if is_repeated { Use::RepeatedLine } else { Use::Line },
        );
        add(step.instruction, if step.class == Class::Router { Use::Routing } else { Use::Instruction });
        for exit in &step.exits {
            add(exit.condition, if step.class == Class::Anywhere { Use::GlobalCondition } else { Use::Routing });
            add(exit.guard.filter(|_| step.routes_itself() && step.exits.len() > 1), Use::Guard);
        }
    }
    for action in flow.actions() {
        let headers = pairs(action.get("headers")).map(|(_, value)| Some(value));
        let parts = [action.get("url"), action.get("condition"), body(action)];
        parts.into_iter().chain(headers).for_each(|entry| add(entry, Use::Request));
    }
    texts
}

/// The variables that a flow sets, by where their values come from.
pub struct Names<'t> {
    pub environment: FxHashMap<&'t str, &'t str>,
    /// The whole results of actions.
    pub results: FxHashSet<&'t str>,
    /// Parts of results.
    pub copied: FxHashSet<&'t str>,
    /// What exits' schemas take from the caller.
    pub collected: FxHashSet<&'t str>,
}

impl<'t> Names<'t> {
    pub fn of(flow: &Loaded<'t>) -> Self {
        let copies = flow.actions().flat_map(|action| action.list("env_updates"));
        Self {
            environment: pairs(flow.environment()).map(|(name, value)| (name, text(Some(value)))).collect(),
            results: flow.actions().filter_map(|action| action.text("store_response_as")).collect(),
            copied: copies.filter_map(|copy| copy.text("env_key")).collect(),
            collected: flow.exits().flat_map(Exit::properties).map(At::name).collect(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.environment.contains_key(name) || self.is_set_while_running(name)
    }

    pub fn is_set_while_running(&self, name: &str) -> bool {
        [&self.results, &self.copied, &self.collected].iter().any(|names| names.contains(name))
    }

    /// The value of an environment variable that nothing else sets.
    pub fn constant(&self, name: &str) -> Option<&'t str> {
        self.environment.get(name).copied().filter(|value| !value.is_empty() && !self.is_set_while_running(name))
    }
}
