//! What the rules need to know about the whole flow, gathered once.

use crate::dialect::pydantic::{Loader, loaded_entries};
use crate::dialect::vfdl::exits::{Trigger, texts};
use crate::dialect::vfdl::schemas::{dictionary, first_definitions};
use crate::tree::{At, Key};
use crate::view::{EdgeStyle, Flow};
use rustc_hash::{FxHashMap, FxHashSet};

/// Faults further below a state than this, such as in a parameter, leave its wiring readable.
const WIRING_DEPTH: usize = 3;

pub struct Machine<'t> {
    pub root: At<'t>,
    pub flow: &'t Flow,
    pub states: Vec<At<'t>>,
    pub definitions: FxHashMap<&'t str, At<'t>>,
    /// The tools that any state lists.
    pub offered: FxHashSet<&'t str>,
    /// The variables of any gate.
    pub gated: FxHashSet<&'t str>,
    pub declared: FxHashMap<&'t str, At<'t>>,
    /// Each variable that is set, with the entries that set it.
    pub setters: FxHashMap<&'t str, Vec<At<'t>>>,
    damaged: FxHashSet<Key>,
}

impl<'t> Machine<'t> {
    pub fn new(root: At<'t>, flow: &'t Flow, loader: &Loader<'t>) -> Self {
        let states = dictionary(root.get("states"));
        let faulty = loader.faults.0.iter().filter_map(|fault| root.tree().get(fault.at));
        let damaged = faulty.flat_map(|at| at.ancestors().take(WIRING_DEPTH + 1));
        let mut machine = Self {
            root,
            flow,
            definitions: first_definitions(&states),
            offered: states.iter().flat_map(|state| texts(*state, OFFERED)).collect(),
            gated: states.iter().flat_map(|state| texts(*state, GATED)).collect(),
            declared: root.map("variables").map(|variable| (variable.name(), variable)).collect(),
            setters: FxHashMap::default(),
            damaged: damaged.map(At::key).filter(|key| flow.index_of(*key).is_some()).collect(),
            states,
        };
        for (name, setter) in machine.states.iter().flat_map(|state| machine.setters_in(*state)).collect::<Vec<_>>() {
            machine.setters.entry(name).or_default().push(setter);
        }
        machine
    }

    fn setters_in(&self, state: At<'t>) -> impl Iterator<Item = (&'t str, At<'t>)> {
        let tools = state.map("tools").filter(|tool| self.offered.contains(tool.name()));
        let actions = exits(state, Trigger::Action).into_iter().flat_map(|action| action.map("set"));
        let named = tools.flat_map(|tool| tool.map("parameters")).chain(actions).map(|at| (at.name(), at));
        let ids = shown(state, "form", "fields").filter_map(|field| field.get("id"));
        named.chain(ids.filter_map(|id| Some((id.as_str()?, id))))
    }

    /// Whether the state has no fault that would make its tools and exits seem to be at odds as well.
    pub fn is_sound(&self, state: At<'_>) -> bool {
        !self.damaged.contains(&state.key())
    }

    pub fn is_all_sound(&self) -> bool {
        self.damaged.is_empty()
    }

    pub fn is_variable(&self, name: &str) -> bool {
        name == SELECTED || self.setters.contains_key(name) || self.declared.contains_key(name)
    }

    pub fn state_named(&self, name: &str) -> Option<At<'t>> {
        self.root.tree().get(self.flow.node_named(name)?.key)
    }

    /// The key of the state that holds `entry`.
    pub fn state_of(&self, entry: At<'_>) -> Option<Key> {
        entry.ancestors().map(At::key).find(|key| self.flow.index_of(*key).is_some())
    }

    /// Whether an exit that the engine takes leaves the state. One without is a dead end, which is another rule's.
    pub fn has_exit(&self, state: At<'_>) -> bool {
        let node = self.flow.node(state.key());
        node.is_some_and(|node| node.edges.iter().any(|edge| edge.style != EdgeStyle::Inactive))
    }

    /// The parameters that the model is told a tool has.
    pub fn parameters(&self, tool: &str) -> impl Iterator<Item = At<'t>> + use<'t> {
        self.definitions.get(tool).copied().into_iter().flat_map(|tool| tool.map("parameters"))
    }
}

pub const OFFERED: &[&str] = &["agent", "tools"];
pub const GATED: &[&str] = &["confirmation_gate", "variables"];
/// The variable that a tap on an option sets.
pub const SELECTED: &str = "selected_id";

/// The state's transitions of one kind.
pub fn exits(state: At<'_>, trigger: Trigger) -> Vec<At<'_>> {
    loaded_entries(state.get_path(&trigger.path()))
}

/// Those that the app can set off.
pub fn app_exits(state: At<'_>) -> Vec<At<'_>> {
    [Trigger::Event, Trigger::Action].into_iter().flat_map(|trigger| exits(state, trigger)).collect()
}

/// Where a transition leads, unless it stays.
pub fn target(transition: At<'_>) -> Option<&str> {
    transition.text("target").or(transition.as_str()).filter(|name| !name.is_empty())
}

pub fn artifact(state: At<'_>) -> Option<&str> {
    state.get("ui")?.text("artifact_type")
}

/// The items of a list in `ui`, if the state shows that kind of artifact.
pub fn shown<'t>(state: At<'t>, kind: &str, list: &str) -> crate::tree::Children<'t> {
    state.get("ui").filter(|_| artifact(state) == Some(kind)).map(|ui| ui.list(list)).unwrap_or_default()
}

/// The texts that are filled in on entering a state.
pub fn prompts(state: At<'_>) -> impl Iterator<Item = (At<'_>, &str)> {
    let entries = ["agent", "ui"].into_iter().filter_map(move |holder| state.get_path(&[holder, "prompt"]));
    entries.filter_map(|prompt| Some((prompt, prompt.as_str()?)))
}

/// The variable that a tool confirms or rejects, if it is named like a gate's own.
pub fn answered_by(tool: &str) -> Option<&str> {
    tool.strip_prefix("confirm_").or(tool.strip_prefix("reject_"))
}
