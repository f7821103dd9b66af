//! A state as the engine reads it.

use super::python::filled;
use crate::dialect::pydantic::is_truthy;
use crate::dialect::vfdl::check::machine::{GATED, OFFERED, app_exits, exits, shown, target};
use crate::dialect::vfdl::exits::{FORM_ERROR, Trigger, confirmation_that_stays};
use crate::run::{Place, Variables};
use crate::tree::{At, Children, Key, Value};

/// What an artifact carries besides its type and prompt, in upstream's order.
const PAYLOAD: [&str; 5] = ["fields", "options", "position", "screen", "params"];

#[derive(Clone, Copy)]
pub struct State<'t>(pub At<'t>);

/// Where a transition leads.
#[derive(Clone, Copy)]
pub struct Exit<'t> {
    /// None where the canvas draws no edge, since the gate only starts its state again.
    pub edge: Option<Key>,
    pub target: &'t str,
}

impl<'t> Exit<'t> {
    /// None if it stays.
    pub fn of(transition: At<'t>) -> Option<Self> {
        Some(Self { edge: Some(transition.key()), target: target(transition)? })
    }
}

impl<'t> State<'t> {
    pub fn key(self) -> Key {
        self.0.key()
    }

    pub fn name(self) -> &'t str {
        self.0.name()
    }

    pub fn place(self) -> Place {
        Place { flow: Key::ROOT, node: self.key(), id: self.name().into() }
    }

    /// The prompt of `agent` or of `ui`, before it is filled in.
    pub fn template(self, holder: &str) -> &'t str {
        self.0.get(holder).and_then(|holder| holder.text("prompt")).unwrap_or_default()
    }

    pub fn ui(self) -> Option<At<'t>> {
        self.0.get("ui").filter(|ui| ui.is_map())
    }

    /// Upstream fails to write such an artifact as JSON, and sends nothing.
    pub fn shows_a_date(self) -> bool {
        let data = PAYLOAD.into_iter().filter_map(|name| self.ui()?.get(name));
        data.flat_map(At::descendants).any(|at| matches!(at.value(), Value::Timestamp(_)))
    }

    /// What it sends on entry.
    pub fn artifact(self, variables: &Variables) -> Option<Variables> {
        let ui = self.ui().filter(|_| !self.shows_a_date())?;
        let mut artifact = Variables::from_iter([("artifact_type".into(), ui.text("artifact_type").into())]);
        let prompt = Some(self.template("ui")).filter(|template| !template.is_empty());
        artifact.extend(prompt.map(|template| ("prompt".into(), filled(template, variables).into())));
        let payload = PAYLOAD.into_iter().filter_map(|name| ui.get(name)).filter(|entry| is_truthy(*entry));
        artifact.extend(payload.map(|entry| (entry.name().into(), entry.to_json())));
        Some(artifact)
    }

    pub fn fields(self) -> Children<'t> {
        shown(self.0, "form", "fields")
    }

    pub fn transition(self, trigger: Trigger, name: &str) -> Option<At<'t>> {
        self.0.get_path(&trigger.path())?.get(name)
    }

    /// What answers an event from the app: its entry in `on_ui_event`, or else in `on_action`.
    pub fn app_transition(self, action: &str) -> Option<At<'t>> {
        let named = |trigger| self.transition(trigger, action).filter(|entry| is_truthy(*entry));
        named(Trigger::Event).or_else(|| named(Trigger::Action))
    }

    /// The names of the events that it answers, each with its transition.
    pub fn actions(self) -> Vec<At<'t>> {
        let mut seen = rustc_hash::FxHashSet::from_iter([FORM_ERROR]);
        app_exits(self.0).into_iter().filter(|entry| is_truthy(*entry) && seen.insert(entry.name())).collect()
    }

    /// The variables of its gate, if it has one.
    pub fn gate(self) -> Option<Vec<&'t str>> {
        Some(self.0.get_path(GATED)?.items().filter_map(At::as_str).collect())
    }

    /// Whether a tool confirms or rejects, and which variable, if it is one of the gate's own.
    pub fn gate_answer(self, tool: &str) -> Option<(Trigger, &str)> {
        let answer = |(trigger, prefix): (Trigger, &str)| Some((trigger, tool.strip_prefix(prefix)?));
        let (trigger, name) =
            [(Trigger::Confirm, "confirm_"), (Trigger::Reject, "reject_")].into_iter().find_map(answer)?;
        self.gate()?.contains(&name).then_some((trigger, name))
    }

    /// Where its gate leads on being confirmed or rejected.
    pub fn gate_exit(self, trigger: Trigger) -> Exit<'t> {
        let stays = trigger == Trigger::Confirm && confirmation_that_stays(self.0).is_some();
        let exit = self.0.get_path(&trigger.path()).filter(|_| !stays).and_then(Exit::of);
        exit.unwrap_or(Exit { edge: None, target: self.name() })
    }

    /// Whether it has no live edge and no tools.
    pub fn is_ending(self) -> bool {
        let mut transitions = exits(self.0, Trigger::Tool).into_iter().chain(app_exits(self.0));
        self.gate().is_none()
            && !self.0.get_path(OFFERED).is_some_and(is_truthy)
            && transitions.all(|it| target(it).is_none())
    }
}
