//! The ports and edges of a state.

use super::END;
use crate::dialect::pydantic::loaded_entries;
use crate::tree::{At, Key};
use crate::view::{Edge, EdgeFacts, EdgeStyle, Port, Reference};
use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

/// The event that the engine answers itself, with a reminder.
pub const FORM_ERROR: &str = "form_validation_error";

/// What makes the engine take an exit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    Tool,
    Event,
    Action,
    Confirm,
    Reject,
}

impl Trigger {
    const ALL: [Self; 5] = [Self::Tool, Self::Event, Self::Action, Self::Confirm, Self::Reject];

    /// The state's map, and the field of it in which such exits are written.
    pub fn path(self) -> [&'static str; 2] {
        match self {
            Self::Tool => ["transitions", "on_tool_call"],
            Self::Event => ["transitions", "on_ui_event"],
            Self::Action => ["transitions", "on_action"],
            Self::Confirm => ["confirmation_gate", "on_confirm"],
            Self::Reject => ["confirmation_gate", "on_reject"],
        }
    }

    fn handle(self, name: &str) -> CompactString {
        format_compact!("{}:{name}", self.path()[1])
    }

    /// The trigger of a port, and the name of its tool, event or action.
    pub fn of(handle: &str) -> Option<(Self, &str)> {
        let (field, name) = handle.split_once(':')?;
        Some((Self::ALL.into_iter().find(|trigger| trigger.path()[1] == field)?, name))
    }

    pub fn label(self, name: &str) -> CompactString {
        match (self, name) {
            (Self::Tool, _) => name.into(),
            (Self::Confirm, _) => "Confirmed".into(),
            (Self::Reject, _) => "Rejected".into(),
            (_, "form_submit") => "Form sent".into(),
            (_, "option_select") => "Option tapped".into(),
            (Self::Event, _) => format_compact!("Event {name}"),
            (Self::Action, _) => format_compact!("Action {name}"),
        }
    }
}

/// Whether it leads to `__end__` in a flow that has no state of that name.
pub fn ends_the_flow(edge: &Edge) -> bool {
    edge.target.is_reserved && edge.to.is_none()
}

/// The target of a transition in either spelling: a name, or a map with `target`.
fn target_of(transition: At<'_>) -> Reference {
    let mut target =
        if transition.is_map() { Reference::field(transition, "target") } else { Reference::value(transition) };
    target.is_reserved = target.id.as_deref() == Some(END);
    target
}

/// A gate must name a state to go to. Naming its own is how it goes nowhere.
pub fn confirmation_that_stays(state: At<'_>) -> Option<At<'_>> {
    state.get_path(&Trigger::Confirm.path()).filter(|target| target.as_str() == Some(state.name()))
}

/// The event that the app sends once the user has answered on the state's screen.
pub fn event_of_screen(state: At<'_>) -> Option<&'static str> {
    match state.get("ui")?.text("artifact_type")? {
        "form" => Some("form_submit"),
        "options" => Some("option_select"),
        _ => None,
    }
}

#[derive(Default)]
pub struct Exits {
    pub ports: Vec<Port>,
    pub edges: Vec<EdgeFacts>,
}

impl Exits {
    pub fn of(state: At<'_>) -> Self {
        let mut exits = Self::default();
        exits.tools(state);
        exits.events(state);
        if state.get("confirmation_gate").is_some_and(At::is_map) {
            let confirm = state.get_path(&Trigger::Confirm.path()).filter(|_| confirmation_that_stays(state).is_none());
            exits.port(Trigger::Confirm, "", confirm, None, EdgeStyle::Normal);
            exits.port(Trigger::Reject, "", state.get_path(&Trigger::Reject.path()), None, EdgeStyle::Fallback);
        }
        exits.inactive(state);
        exits
    }

    /// Those that the state offers, in that order, then any others that lead somewhere.
    fn tools(&mut self, state: At<'_>) {
        let transitions = loaded_entries(state.get_path(&Trigger::Tool.path()));
        let by_name: FxHashMap<&str, At<'_>> = transitions.iter().map(|entry| (entry.name(), *entry)).collect();
        let definitions: FxHashMap<&str, Key> = state.map("tools").map(|tool| (tool.name(), tool.key())).collect();
        let gated: FxHashSet<&str> = texts(state, &["confirmation_gate", "variables"]).collect();
        let is_gates_own = |name: &str| {
            name.strip_prefix("confirm_").or(name.strip_prefix("reject_")).is_some_and(|name| gated.contains(name))
        };
        let offered = texts(state, &["agent", "tools"]).filter(|name| !is_gates_own(name));
        let mut seen = FxHashSet::default();
        for name in offered.chain(transitions.iter().map(|entry| entry.name())).filter(|name| seen.insert(*name)) {
            let style = if is_gates_own(name) { EdgeStyle::Inactive } else { EdgeStyle::Normal };
            self.port(Trigger::Tool, name, by_name.get(name).copied(), definitions.get(name).copied(), style);
        }
    }

    fn events(&mut self, state: At<'_>) {
        let [events, actions] =
            [Trigger::Event, Trigger::Action].map(|kind| loaded_entries(state.get_path(&kind.path())));
        let expected = event_of_screen(state);
        if let Some(name) = expected.filter(|name| events.iter().chain(&actions).all(|entry| entry.name() != *name)) {
            self.port(Trigger::Event, name, None, None, EdgeStyle::Normal);
        }
        // The engine answers this event itself, and looks up an action only if no event has its name.
        let mut answered = FxHashSet::from_iter([FORM_ERROR]);
        for (trigger, entries) in [(Trigger::Event, events), (Trigger::Action, actions)] {
            for entry in entries {
                let style = if answered.insert(entry.name()) { EdgeStyle::Normal } else { EdgeStyle::Inactive };
                self.port(trigger, entry.name(), Some(entry), None, style);
            }
        }
    }

    fn inactive(&mut self, state: At<'_>) {
        let Some(transitions) = state.get("transitions") else { return };
        for phrase in transitions.list("on_utterance") {
            let label = format_compact!("Hears {:.60}", phrase.text("pattern").unwrap_or("a phrase"));
            self.edge(phrase, None, &label, EdgeStyle::Inactive);
        }
        let Some(timeout) = transitions.get("on_timeout") else { return };
        let seconds = timeout.get("seconds").and_then(At::as_shown);
        let label = seconds.map_or("Silence".into(), |seconds| format_compact!("{seconds:.20} s of silence"));
        self.edge(timeout, None, &label, EdgeStyle::Inactive);
        if let Some(fallback) = timeout.get("fallback") {
            self.edge(fallback, None, "Still silent", EdgeStyle::Inactive);
        }
    }

    fn port(
        &mut self,
        trigger: Trigger,
        name: &str,
        transition: Option<At<'_>>,
        declared_by: Option<Key>,
        style: EdgeStyle,
    ) {
        let (handle, label) = (trigger.handle(name), trigger.label(name));
        if let Some(transition) = transition {
            self.edge(transition, Some(handle.clone()), &label, style);
        }
        self.ports.push(Port { handle, label: format_compact!("Stays here: {label}"), style, declared_by });
    }

    fn edge(&mut self, transition: At<'_>, handle: Option<CompactString>, label: &str, style: EdgeStyle) {
        let target = target_of(transition);
        if target.id.is_some() {
            let label = if target.is_reserved { format_compact!("Ends the flow: {label}") } else { label.into() };
            self.edges.push(EdgeFacts { key: transition.key(), source: None, target, handle, label, style });
        }
    }
}

/// The items of the list at `path`, as a person reads them.
pub fn texts<'t>(state: At<'t>, path: &[&str]) -> impl Iterator<Item = &'t str> + use<'t> {
    state.get_path(path).into_iter().flat_map(At::items).filter_map(At::as_shown).filter(|text| !text.is_empty())
}
