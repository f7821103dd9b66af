//! Typed views of one node and one edge.

use super::catalog::{DECISION_SLOT, NodeType, PLAN_SLOT};
use super::file::{Form, filled, given, trim};
use crate::tree::{At, Children};

/// The distance between nodes in the column that the transpiler lays out.
pub const COLUMN_PITCH: usize = 120;

/// The validation rules that the engine has a pattern for.
pub const PATTERNS: &[&str] = &["email", "phone", "url", "number", "date", "cpf", "cnpj", "cep"];

/// A node.
#[derive(Clone, Copy)]
pub struct Step<'t> {
    pub entry: At<'t>,
    /// None if Turing has no such type.
    pub node_type: Option<NodeType>,
    /// The map that holds its label and fields.
    pub fields: Option<At<'t>>,
}

impl<'t> Step<'t> {
    pub fn of(entry: At<'t>, form: Form) -> Self {
        let fields = entry.get_path(form.path_to_fields()).filter(|fields| fields.is_map());
        Self { entry, node_type: entry.text("type").and_then(NodeType::named), fields }
    }

    /// Empty if it has none.
    pub fn id(self) -> &'t str {
        self.entry.get("id").and_then(At::as_shown).unwrap_or("")
    }

    pub fn is(self, node_type: NodeType) -> bool {
        self.node_type == Some(node_type)
    }

    pub fn field(self, name: &str) -> Option<At<'t>> {
        given(self.fields?, name)
    }

    /// The text of a field, unless it is blank.
    pub fn text(self, name: &str) -> Option<&'t str> {
        filled(self.fields?, name)
    }

    pub fn is_on(self, name: &str) -> bool {
        self.text(name) == Some("true")
    }

    /// Whether the engine reads that field on this type of node.
    pub fn takes(self, name: &str) -> bool {
        self.node_type.is_some_and(|node_type| node_type.kind().fields.iter().any(|field| field.name == name))
    }

    pub fn overrides(self) -> bool {
        self.is_on("overrideExistingValue")
    }

    pub fn deletes(self) -> bool {
        self.is(NodeType::Slot) && self.text("slotOperation") == Some("DELETE")
    }

    /// Whether it takes a typed answer, as a form does while it has no fields.
    pub fn is_question(self) -> bool {
        self.is(NodeType::AiQuestion) || self.is(NodeType::FormCapture) && self.rows("formFields").next().is_none()
    }

    /// Whether it chooses among its edges.
    pub fn is_branch(self) -> bool {
        self.is(NodeType::Condition) || self.is(NodeType::Switch)
    }

    /// Where a plan node keeps its plan.
    pub fn plan_slot(self) -> &'t str {
        self.text("outputVariable").map_or(PLAN_SLOT, trim)
    }

    /// Its suggested answers.
    pub fn chips(self) -> Children<'t> {
        self.field("inlineOptions").map(At::items).unwrap_or_default()
    }

    /// Its validation rule, if that is one of `PATTERNS`.
    pub fn pattern(self) -> Option<&'static str> {
        let rule = trim(self.text("validationRule")?);
        PATTERNS.iter().copied().find(|known| known.eq_ignore_ascii_case(rule))
    }

    /// Its `aiInstruction`, then those of its variants.
    pub fn instructions(self) -> impl Iterator<Item = At<'t>> {
        self.fields.into_iter().chain(self.rows("nodeVariants")).filter_map(|owner| given(owner, "aiInstruction"))
    }

    /// The maps in a list field.
    pub fn rows(self, name: &str) -> impl Iterator<Item = At<'t>> + use<'t> {
        self.field(name).map(At::items).unwrap_or_default().filter(|row| row.is_map())
    }

    /// The maps that may hold a `subFlowId`.
    pub fn sub_flow_calls(self) -> impl Iterator<Item = At<'t>> {
        let is = move |test: fn(NodeType) -> bool| self.node_type.is_some_and(test);
        let options = self.rows("switchOptions").filter(move |_| is(NodeType::has_options));
        self.fields.filter(|_| is(NodeType::runs_sub_flow)).into_iter().chain(options)
    }

    /// The ids of the flows that it runs. A plain switch never runs those of its options.
    pub fn sub_flows(self) -> impl Iterator<Item = &'t str> {
        let calls = self.sub_flow_calls().filter(move |_| !self.is(NodeType::Switch));
        calls.filter_map(|call| filled(call, "subFlowId")).map(trim)
    }

    /// The options that an edge can name, each with its id.
    pub fn options(self) -> impl Iterator<Item = (&'t str, At<'t>)> {
        self.rows("switchOptions").filter_map(|option| Some((filled(option, "id")?, option)))
    }
}

/// An edge.
#[derive(Clone, Copy)]
pub struct Link<'t>(pub At<'t>);

impl<'t> Link<'t> {
    pub fn source(self) -> Option<&'t str> {
        self.0.get("source")?.as_shown().filter(|id| !id.is_empty())
    }

    pub fn target(self) -> Option<&'t str> {
        self.0.get("target")?.as_shown().filter(|id| !id.is_empty())
    }

    /// None if it is blank.
    pub fn handle(self) -> Option<&'t str> {
        filled(self.0, "sourceHandle")
    }
}

/// The one slot that a node changes.
pub fn written_by(step: Step<'_>) -> Option<&str> {
    let output = step.text("outputVariable");
    let name = match step.node_type? {
        NodeType::AiQuestion | NodeType::FormCapture | NodeType::FunctionCall | NodeType::ScheduleAgent => output,
        NodeType::Slot | NodeType::WriteSlot => step.text("slotName"),
        NodeType::PlanningStep => Some(step.plan_slot()),
        NodeType::HumanApproval => {
            let own = step.field("humanApproval").and_then(|request| filled(request, "approvalSlot"));
            own.or(output).or(Some(DECISION_SLOT))
        }
        _ => None,
    };
    name.map(trim)
}
