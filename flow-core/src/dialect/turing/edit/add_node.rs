use super::{list_of, random_id};
use crate::catalog::NodeKind;
use crate::dialect::turing::catalog::{NodeType, PLAN_SLOT};
use crate::dialect::turing::file::Form;
use crate::edit::Transaction;
use crate::intent::Refusal;
use crate::tree::Key;
use crate::view::Flow;
use serde_json::{Value as Json, json};

pub fn add_node(change: &mut Transaction<'_>, flow: &Flow, form: Form, kind: &NodeKind) -> Result<Key, Refusal> {
    let node_type = NodeType::named(kind.id).ok_or_else(|| Refusal("Turing has no such type of node".into()))?;
    if node_type == NodeType::Start && flow.start_node().is_some() {
        return Err(Refusal("This flow already has its start".into()));
    }
    let nodes = list_of(change, flow, form, "nodes")?;
    let id = flow.unused_id(&random_id(change, kind.id));
    let fields = first_fields(change, node_type);
    let followed_by_fields = |head: [(&str, &str); 2]| {
        let head = head.into_iter().map(|(name, text)| (name, json!(text)));
        head.chain(fields).collect::<Json>()
    };
    let node = if form == Form::Spec {
        followed_by_fields([("id", &id), ("type", kind.id)])
    } else {
        let data = followed_by_fields([("label", node_type.default_label()), ("type", kind.id)]);
        json!({ "id": id, "type": kind.id, "position": { "x": 0, "y": 0 }, "data": data })
    };
    change.append(&nodes, None, &node)
}

/// Every field that the type requires, and those with which Turing's editor starts it.
fn first_fields(change: &mut Transaction<'_>, node_type: NodeType) -> Vec<(&'static str, Json)> {
    let empty = |name| (name, json!(""));
    let plan = ("outputVariable", json!(PLAN_SLOT));
    match node_type {
        NodeType::Start | NodeType::End | NodeType::Suspend => Vec::new(),
        NodeType::AiQuestion | NodeType::FormCapture => vec![empty("aiInstruction")],
        NodeType::Condition => vec![empty("conditionExpression")],
        NodeType::Switch | NodeType::SubFlowSwitch => {
            let options =
                ["Option 1", "Option 2"].map(|label| json!({ "id": random_id(change, "opt"), "label": label }));
            vec![empty("switchVariable"), ("switchOptions", json!(options))]
        }
        NodeType::FunctionCall => vec![("toolSource", json!("NATIVE")), empty("functionName")],
        NodeType::Webhook => vec![empty("functionName")],
        NodeType::ScheduleAgent => vec![empty("routineId")],
        NodeType::SubFlow => vec![empty("subFlowId")],
        NodeType::Persona => vec![empty("personaId")],
        NodeType::Slot => vec![empty("slotName"), ("slotOperation", json!("SET")), empty("slotValue")],
        NodeType::WriteSlot => vec![empty("slotName"), empty("slotValue")],
        NodeType::HumanApproval => vec![("humanApproval", json!({ "channel": "email" }))],
        NodeType::PlanningStep => vec![empty("aiInstruction"), plan],
        NodeType::IteratePlan => vec![plan, ("completionMode", json!("mark_done"))],
    }
}
