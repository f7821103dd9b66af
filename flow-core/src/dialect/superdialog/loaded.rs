//! A flow as the runtime gets it, whatever its form. The checks and the tool schemas work from this.

use super::{Form, catalog, speech, spellings};
use crate::check::Repair;
use crate::dialect::pydantic::{is_on, is_truthy, lax_bool, loaded_entries};
use crate::edit::Address;
use crate::tree::{At, Children};
use crate::view::{Edge, EdgeStyle, Flow, Node, Role};
use serde_json::Value as Json;

pub struct Loaded<'t> {
    pub at: At<'t>,
    pub form: Form,
    pub view: &'t Flow,
    /// One for each node of the view, in its order.
    pub steps: Vec<Step<'t>>,
    pub start: Option<usize>,
}

/// How the runtime treats a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Final,
    Router,
    Instruction,
    /// It speaks and then waits, whatever else it says. So does a node of an unknown `node_type`.
    Static,
    /// The list of global edges.
    Anywhere,
}

pub struct Step<'t> {
    pub at: At<'t>,
    pub id: &'t str,
    pub class: Class,
    pub instruction: Option<At<'t>>,
    pub script: Option<At<'t>>,
    /// Whether it is an instruction that takes an exit without waiting for a reply.
    pub moves_on: bool,
    pub exits: Vec<Exit<'t>>,
}

pub struct Exit<'t> {
    pub at: At<'t>,
    pub edge: &'t Edge,
    /// Empty if it has none.
    pub id: &'t str,
    pub condition: Option<At<'t>>,
    pub guard: Option<At<'t>>,
    pub schema: Option<At<'t>>,
}

pub fn text<'t>(entry: Option<At<'t>>) -> &'t str {
    entry.and_then(At::as_str).unwrap_or_default()
}

/// Gives `owner` that field, whether or not it has it yet.
pub fn put(owner: At<'_>, name: &str, value: impl Into<Json>) -> Repair {
    Repair::Set { at: Address::new(owner.key(), &[name]), value: value.into() }
}

/// The names and values of a map, or of a list of `{key, value}`.
pub fn pairs<'t>(holder: Option<At<'t>>) -> impl Iterator<Item = (&'t str, At<'t>)> {
    let listed = holder.into_iter().flat_map(At::items).filter_map(|item| item.text("key").zip(item.get("value")));
    loaded_entries(holder).into_iter().map(|entry| (entry.name(), entry)).chain(listed)
}

/// `on_enter` or `on_exit`, in a call of an action.
pub fn moment(call: At<'_>) -> Option<At<'_>> {
    call.get("trigger").or_else(|| call.get("trigger_type"))
}

pub fn body(action: At<'_>) -> Option<At<'_>> {
    action.get("body").or_else(|| action.get("body_template"))
}

impl<'t> Exit<'t> {
    pub fn has_target(&self) -> bool {
        self.edge.target.id.is_some()
    }

    pub fn is_fallback(&self) -> bool {
        self.edge.style == EdgeStyle::Fallback
    }

    pub fn properties(&self) -> Children<'t> {
        self.schema.map(|schema| schema.map("properties")).unwrap_or_default()
    }

    pub fn required(&self) -> Children<'t> {
        self.schema.map(|schema| schema.list("required")).unwrap_or_default()
    }
}

impl<'t> Step<'t> {
    fn new(at: At<'t>, form: Form, view: &'t Flow, node: &'t Node) -> Self {
        let exit = |edge: &'t Edge| {
            let at = at.tree().get(edge.key)?;
            let guard = form.edge_field(at, &spellings::GUARD).filter(|guard| is_truthy(*guard));
            Some(Exit {
                at,
                edge,
                id: text(at.get("id")),
                condition: form.condition(at),
                guard,
                schema: form.schema(at),
            })
        };
        let exits: Vec<Exit<'t>> = view.edges_from(node).filter_map(exit).collect();
        let (instruction, script, is_native) = (form.instruction(at), form.script(at), form != Form::ReactFlow);
        let class = match (node.role, text(at.get("node_type").filter(|_| is_native)), instruction, script) {
            (Role::Anywhere, ..) => Class::Anywhere,
            (Role::End, ..) => Class::Final,
            (_, "router", ..) | (_, "", None, None) => Class::Router,
            (_, "", Some(_), None) if !exits.is_empty() && speech::asks_for_silence(text(instruction)) => Class::Router,
            (_, "instruction", ..) | (_, "", Some(_), _) => Class::Instruction,
            _ => Class::Static,
        };
        let is_told_to = || (is_native && is_on(at, "auto_proceed")) || order_to_proceed(text(instruction)).is_some();
        let moves_on = class == Class::Instruction && !exits.is_empty() && is_told_to();
        Self { at, id: &node.id, class, instruction, script, moves_on, exits }
    }

    /// Whether it picks an exit with no reply from the caller, the only time at which data can decide.
    pub fn routes_itself(&self) -> bool {
        self.class == Class::Router || self.moves_on
    }
}

/// The words that the runtime takes for `auto_proceed`, wherever they stand.
pub fn order_to_proceed(instruction: &str) -> Option<&str> {
    let lower = instruction.to_ascii_lowercase();
    let phrases = ["proceed immediately", "no caller response needed", "no response needed", "proceed directly"];
    phrases.into_iter().find_map(|phrase| lower.find(phrase).map(|start| &instruction[start..start + phrase.len()]))
}

impl<'t> Loaded<'t> {
    pub fn new(at: At<'t>, form: Form, view: &'t Flow) -> Self {
        let step = |node: &'t Node| Step::new(at.tree().get(node.key).unwrap_or(at), form, view, node);
        let start = view.start_node().and_then(|node| view.index_of(node.key));
        Self { at, form, view, steps: view.nodes().iter().map(step).collect(), start }
    }

    /// For work that needs no classes, which take most of the time to find.
    pub fn without_steps(at: At<'t>, view: &'t Flow) -> Self {
        let start = view.start_node().and_then(|node| view.index_of(node.key));
        Self { at, form: Form::of(at), view, steps: Vec::new(), start }
    }

    /// A field of the flow or of a node, unless it is one that the React Flow importer drops.
    pub fn native(&self, owner: At<'t>, name: &str) -> Option<At<'t>> {
        (self.form != Form::ReactFlow).then(|| owner.get(name))?.filter(|entry| !entry.is_null())
    }

    pub fn native_list(&self, owner: At<'t>, name: &str) -> Children<'t> {
        self.native(owner, name).map(At::items).unwrap_or_default()
    }

    pub fn is_switched(&self, owner: At<'t>, name: &str, to: bool) -> bool {
        self.native(owner, name).and_then(lax_bool) == Some(to)
    }

    /// As `put`, if such a field would reach the runtime.
    pub fn put_native(&self, owner: At<'_>, name: &str, value: impl Into<Json>) -> Option<Repair> {
        (self.form != Form::ReactFlow).then(|| put(owner, name, value))
    }

    /// Sets a field of an exit where this form reads it.
    pub fn put_on_exit(&self, exit: &Exit<'_>, field: &spellings::Spellings, value: impl Into<Json>) -> Repair {
        if self.form != Form::ReactFlow {
            return put(exit.at, field.native, value);
        }
        let place = field.place([exit.at]);
        Repair::Set { at: Address::new(exit.at.key(), place.within).join(&[place.name]), value: value.into() }
    }

    pub fn system_prompt(&self) -> Option<At<'t>> {
        if self.form == Form::ReactFlow { spellings::SYSTEM_PROMPT.read(self.at) } else { self.at.get("system_prompt") }
    }

    pub fn actions(&self) -> Children<'t> {
        catalog::ACTION_LIST.find(self.at).filter(|_| self.form != Form::ReactFlow).map(At::items).unwrap_or_default()
    }

    pub fn environment(&self) -> Option<At<'t>> {
        catalog::ENVIRONMENT.find(self.at).filter(|_| self.form != Form::ReactFlow)
    }

    pub fn exits(&self) -> impl Iterator<Item = &Exit<'t>> {
        self.steps.iter().flat_map(|step| &step.exits)
    }

    pub fn global_exits(&self) -> &[Exit<'t>] {
        self.steps.last().filter(|step| step.class == Class::Anywhere).map_or(&[], |step| &step.exits)
    }

    pub fn target(&self, exit: &Exit<'_>) -> Option<&Step<'t>> {
        self.steps.get(exit.edge.to?)
    }

    /// Whether the model is offered the global edges there.
    pub fn offers_global_exits(&self, step: &Step<'t>) -> bool {
        matches!(step.class, Class::Instruction | Class::Static) && !self.is_switched(step.at, "interruptible", false)
    }
}
