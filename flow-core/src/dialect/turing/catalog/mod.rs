//! Turing's node types, fields and settings. Turing reads null as absent, so every optional field is nullable.

mod fields;
pub mod settings;
mod types;

pub use fields::SUB_FLOW_OPTIONS;
pub use types::{NodeType, PALETTE, UNKNOWN};

use super::file::File;
use crate::catalog::{Control, Field, Holds, Pool, field, names_in};
use crate::tree::At;
use rustc_hash::FxHashSet;

/// Where the plan nodes keep their plan unless told otherwise.
pub const PLAN_SLOT: &str = "__plan";
/// Where an approval's decision goes unless told otherwise.
pub const DECISION_SLOT: &str = "operator_decision";

static SLOTS: Pool = Pool { holds: Holds::Variables, find: |_, flow| names_in(in_bundle(flow, "slots"), "name", "") };

static PERSONAS: Pool = Pool {
    holds: Holds::Members("This file has no personas yet. Click the empty canvas to add one in the flow's settings."),
    find: |_, flow| names_in(in_bundle(flow, "personas"), "id", "name"),
};

/// The slots or the personas of every flow in the file, which all end up on one agent.
fn in_bundle<'t>(flow: At<'t>, list: &'static str) -> impl Iterator<Item = At<'t>> {
    File::of(flow.tree().root()).flows.into_iter().flat_map(move |flow| flow.entry.list(list))
}

/// What stands on the node itself in every form.
pub static IDENTITY: &[Field] = &[
    field("id", "Id", Control::NodeId, "What edges call this node. They follow when it changes.").required(),
    field(
        "type",
        "Type",
        Control::Choice(&types::TYPE_CHOICES),
        "What the node does. Fields of the old type are kept.",
    )
    .required()
    .rare(),
];

pub const EDGE: &[Field] = &[
    optional("label", "Label", Control::Line, "A note for whoever reads the flow. It does not affect the way taken.")
        .worded(),
    field("target", "Leads to", Control::NodeRef, "The node that comes next.").required(),
    field("source", "Leaves from", Control::NodeRef, "The node that comes before.").required().rare(),
    optional(
        "sourceHandle",
        "Exit",
        Control::Line,
        "yes, no, failure, timeout or an option's id. Empty for the usual exit.",
    )
    .rare(),
    optional("targetHandle", "Entrance", Control::Line, "Only Turing's editor reads this, to draw the edge.").rare(),
    optional("id", "Id", Control::Line, "Tells the edge apart in Turing's editor.").rare(),
];

const fn optional(name: &'static str, label: &'static str, control: Control, help: &'static str) -> Field {
    field(name, label, control, help).nullable()
}

/// `stem` and a number for a new row, such that none of `rows` has it as its `name`.
fn numbered(rows: Option<At<'_>>, name: &str, stem: &str) -> String {
    let rows = rows.map(At::items).unwrap_or_default();
    let taken: FxHashSet<&str> = rows.clone().filter_map(|row| row.text(name)).collect();
    let mut names = (rows.count() + 1..).map(|number| format!("{stem}{number}"));
    names.find(|name| !taken.contains(name.as_str())).unwrap_or_default()
}
