//! What the card of a node shows.

use super::catalog::{self, NodeType, PLAN_SLOT};
use super::file::{Form, filled};
use super::graph::Step;
use super::routing;
use crate::catalog::NodeKind;
use crate::dialect::positions;
use crate::tree::At;
use crate::view::{Identity, NodeFacts, Piece, Role, Wording};
use compact_str::CompactString;

/// More names than a card has room for.
const MOST_LISTED: usize = 12;

pub fn facts(node: At<'_>, form: Form) -> NodeFacts {
    let step = Step::of(node, form);
    let kind = step.node_type.map_or(&catalog::UNKNOWN, NodeType::kind);
    NodeFacts {
        id: step.id().into(),
        identity: if node.is_map() { Identity::Field("id") } else { Identity::None },
        kind,
        title: title(step, kind),
        says: says(step),
        saves: saves(step),
        role: match step.node_type {
            Some(NodeType::Start) => Role::Entry,
            Some(NodeType::End) => Role::End,
            _ => Role::Step,
        },
        position: positions::of(node).filter(|_| form != Form::Spec),
        ports: if node.is_map() { routing::ports(step) } else { Vec::new() },
        takes_new_exits: false,
        edges: Vec::new(),
    }
}

fn title(step: Step<'_>, kind: &NodeKind) -> CompactString {
    let chosen = step.text("label").filter(|label| Some(*label) != step.node_type.map(NodeType::default_label));
    chosen.map(Into::into).or_else(|| readable(step.id(), kind)).unwrap_or(kind.label.into())
}

/// `ask-email` and `askEmail` as "Ask email". None for an id that a tool made up, or that says no more than the kind.
fn readable(id: &str, kind: &NodeKind) -> Option<CompactString> {
    let words = || id.split(['-', '_', ' ']).filter(|word| !word.is_empty());
    let is_random = words().any(|word| word.len() >= 8 && word.chars().all(|c| c.is_ascii_hexdigit()));
    let has_word = id.chars().zip(id.chars().skip(1)).any(|(a, b)| a.is_alphabetic() && b.is_alphabetic());
    if is_random || !has_word || words().all(|word| word == kind.id || word == "1") {
        return None;
    }
    let mut title = CompactString::default();
    for word in words() {
        let mut previous = ' ';
        title.extend((!title.is_empty()).then_some(' '));
        for letter in word.chars() {
            if title.is_empty() {
                title.extend(letter.to_uppercase());
            } else if letter.is_uppercase() && previous.is_lowercase() {
                title.extend([' '].into_iter().chain(letter.to_lowercase()));
            } else {
                title.push(letter);
            }
            previous = letter;
        }
    }
    Some(title)
}

fn says(step: Step<'_>) -> Wording {
    let Some(node_type) = step.node_type else {
        let unknown = filled(step.entry, "type").map(|name| format!("Turing has no type “{name}”"));
        return Wording::plain(&unknown.unwrap_or("This node has no type".into()));
    };
    let named = |verb: &str, fields: &[&str]| {
        let name = fields.iter().find_map(|field| step.text(field))?;
        Some(Wording::plain(&format!("{verb} {name}")))
    };
    let instruction = || step.text("aiInstruction").map(Wording::with_double_braces);
    let value = step.text("slotValue").unwrap_or("nothing");
    let wording = match node_type {
        NodeType::Start | NodeType::End => None,
        NodeType::AiQuestion | NodeType::PlanningStep => instruction(),
        NodeType::FormCapture => instruction().or_else(|| listed(step, "formFields", &["label", "name"])),
        NodeType::Condition => step.text("conditionExpression").map(Wording::plain),
        NodeType::Switch => step.text("switchVariable").map(|slot| around("Depends on ", slot, "", None)),
        NodeType::SubFlowSwitch => step.text("switchVariable").map(|slot| {
            around("Picks by ", slot, ": ", listed(step, "switchOptions", &["subFlowName", "subFlowId", "label"]))
        }),
        NodeType::FunctionCall => named("Calls", &["functionName", "mcpServerId"]),
        NodeType::Webhook => named("Sends the slots to", &["functionName"]),
        NodeType::ScheduleAgent => named("Waits for", &["routineName", "routineId"]),
        NodeType::SubFlow => named("Runs", &["subFlowName", "subFlowId"]),
        NodeType::IteratePlan => named("For each item, runs", &["subFlowName", "subFlowId"]),
        NodeType::Persona => named("Speaks as", &["personaName", "personaId"]),
        NodeType::Slot if deletes(step) => step.text("slotName").map(|slot| around("Clears ", slot, "", None)),
        NodeType::Slot => step.text("slotName").map(|slot| around("", slot, " = ", Some(Wording::plain(value)))),
        NodeType::WriteSlot => {
            step.text("slotName").map(|slot| around("", slot, " = ", Some(Wording::with_double_braces(value))))
        }
        NodeType::Suspend => Some(Wording::plain("Waits until it is resumed")),
        NodeType::HumanApproval => step.field("humanApproval").and_then(approval),
    };
    wording.unwrap_or_default()
}

fn approval(request: At<'_>) -> Option<Wording> {
    let channel = filled(request, "channel")?;
    // A Slack target is a secret address, so only the other channels show theirs.
    let target = filled(request, "target").filter(|target| !target.contains("://"));
    let asks = format!("Asks {}by {channel}", target.map(|target| format!("{target} ")).unwrap_or_default());
    Some(match filled(request, "template") {
        Some(template) => Wording::with_double_braces(&format!("{asks}: {template}")),
        None => Wording::plain(&asks),
    })
}

/// A slot as a chip, with words before it and, after `joint`, perhaps more.
fn around(before: &str, slot: &str, joint: &str, after: Option<Wording>) -> Wording {
    let before = (!before.is_empty()).then(|| Piece::Text(before.into()));
    let after = after.into_iter().flat_map(|after| [Piece::Text(joint.into())].into_iter().chain(after.0));
    Wording(before.into_iter().chain([Piece::Variable(slot.into())]).chain(after).collect())
}

/// The rows of a list field, each by the first of `names` that it has.
fn listed(step: Step<'_>, field: &str, names: &[&str]) -> Option<Wording> {
    let rows = step.rows(field).filter_map(|row| names.iter().find_map(|name| filled(row, name)));
    let rows: Vec<&str> = rows.take(MOST_LISTED).collect();
    (!rows.is_empty()).then(|| Wording::plain(&rows.join(", ")))
}

fn deletes(step: Step<'_>) -> bool {
    step.text("slotOperation") == Some("DELETE")
}

fn saves(step: Step<'_>) -> Vec<CompactString> {
    let output = step.text("outputVariable");
    let slot = match step.node_type {
        Some(NodeType::FormCapture) if step.rows("formFields").next().is_some() => {
            return step.rows("formFields").filter_map(|field| filled(field, "name")).map(Into::into).collect();
        }
        Some(NodeType::AiQuestion | NodeType::FormCapture | NodeType::FunctionCall | NodeType::ScheduleAgent) => output,
        Some(NodeType::Slot) if deletes(step) => None,
        Some(NodeType::Slot | NodeType::WriteSlot) => step.text("slotName"),
        Some(NodeType::PlanningStep) => output.or(Some(PLAN_SLOT)),
        Some(NodeType::HumanApproval) => {
            let chosen = step.field("humanApproval").and_then(|request| filled(request, "approvalSlot"));
            chosen.or(output).or(Some(catalog::DECISION_SLOT))
        }
        _ => None,
    };
    slot.map(Into::into).into_iter().collect()
}
