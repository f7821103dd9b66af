//! What a designer means to do, turned into edits.

mod exits;
pub(crate) mod graph;
mod rewiring;

use crate::catalog::{ExitKind, NodeKind};
use crate::check::{Fix, Waiver};
use crate::clipboard::Paste;
use crate::document::{Document, Note};
use crate::edit::{Address, Cause, Edit, Transaction};
use crate::flows::FlowChange;
use crate::geometry::Point;
use crate::references::{self, Symbol};
use crate::testing::{self, TestChange};
use crate::tree::{Key, KeyMaker};
use crate::view::{Flow, Positions, View};
use serde_json::Value as Json;

pub use exits::swappable;
pub use graph::may_connect;
pub(crate) use graph::require_own_id;
pub use rewiring::{Rewiring, may_splice};

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// `pin` holds the other nodes that are shown where nothing has stored them yet.
    AddNode {
        kind: &'static NodeKind,
        at: Point,
        pin: Vec<(Key, Point)>,
    },
    Move(Vec<(Key, Point)>),
    /// Deletes nodes, with the edges at either end, and edges.
    Delete(Vec<Key>),
    /// Leads the exit in that row of a card to a node. A row past the last exit makes a new one.
    Connect {
        from: Key,
        row: usize,
        to: Key,
    },
    /// Changes a node's id, and each place that names it.
    RenameNode {
        node: Key,
        id: String,
    },
    /// Renames a variable, node, edge, tool or flow, and each true reference to it.
    RenameSymbol {
        symbol: Symbol,
        to: String,
    },
    MakeStart(Key),
    /// `at` is the top-left corner of the group, and `pin` is as for `AddNode`.
    Paste {
        paste: Paste,
        at: Point,
        pin: Vec<(Key, Point)>,
    },
    Flows(FlowChange),
    Rewire(Rewiring),
    AddNote {
        corner: Point,
        pin: Vec<(Key, Point)>,
    },
    /// None deletes the note.
    SetNote {
        key: Key,
        note: Option<Note>,
    },
    /// Performed in the flow of its finding.
    Fix(Fix),
    Grant(Waiver),
    Revoke(Waiver),
    /// Changes the tests or mocks that are kept beside the file.
    Tests(TestChange),
    /// Has the exit in that row of a card and the one below it change places.
    SwapExits {
        node: Key,
        row: usize,
    },
    AddExit {
        from: Key,
        to: Key,
        kind: &'static ExitKind,
    },
    /// Replaces an edge by one of another kind between the same nodes.
    RecastExit {
        edge: Key,
        kind: &'static ExitKind,
    },
    Set {
        at: Address,
        value: Json,
    },
    /// Gives new texts to entries that hold wording, in any flows of the file.
    Reword(Vec<(Key, String)>),
    /// Adds to a list, or with a `name` to a map.
    Append {
        to: Address,
        name: Option<String>,
        value: Json,
    },
    Remove(Key),
    /// Changes to fields that belong together, in order. Each sees the graph as it was before the first.
    Together(Vec<Intent>),
    Rename {
        entry: Key,
        name: String,
    },
    Reorder {
        entry: Key,
        after: Option<Key>,
    },
}

/// Why an intent cannot be carried out, in a designer's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    pub fn gone() -> Self {
        Cause::Gone.into()
    }
}

impl From<crate::limits::Excess> for Refusal {
    fn from(excess: crate::limits::Excess) -> Self {
        Self(format!("That would take the file past the limit of {excess}"))
    }
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self(format!("That cannot be done: {cause}"))
    }
}

#[derive(Clone, Debug)]
pub struct Performed {
    pub edits: Vec<Edit>,
    /// The node, edge or entry that was added.
    pub added: Option<Key>,
}

impl Document {
    /// Carries out all of `intent` in that flow, or nothing.
    ///
    /// ```
    /// use flow_core::Document;
    /// use flow_core::edit::{Address, inverse};
    /// use flow_core::intent::Intent;
    /// use flow_core::tree::KeyMaker;
    ///
    /// let text = std::fs::read_to_string("examples/booking.yaml")?;
    /// let mut document = Document::open(&text)?;
    /// let flow = &document.view().flows()[0];
    /// let ask = flow.node_named("ask").ok_or("no such node")?.key;
    ///
    /// let reword = Intent::Set { at: Address::new(ask, &["static_text"]), value: "Which day is best?".into() };
    /// let performed = document.perform(flow.key, &reword, &mut KeyMaker::seeded(1))?;
    /// assert_eq!(document.export()?, text.replace("suits you", "is best"));
    ///
    /// document.apply(&inverse(&performed.edits))?;
    /// assert_eq!(document.export()?, text);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn perform(&mut self, flow: Key, intent: &Intent, keys: &mut KeyMaker) -> Result<Performed, Refusal> {
        if let Intent::Rewire(rewiring) = intent {
            return rewiring.perform(self, flow, keys);
        }
        let flow = self.view.flow(flow).ok_or_else(Refusal::gone)?;
        let mut change = Transaction::new(&mut self.content, keys);
        match carry_out(&mut change, &self.view, flow, intent) {
            Ok(added) => {
                let Transaction { touched, mut edits, .. } = change;
                let names =
                    if self.content.kept.tests.is_empty() { Vec::new() } else { testing::flow_names(&self.view) };
                self.view.refresh(&self.content, &touched);
                let mut following = Transaction::new(&mut self.content, keys);
                match testing::follow_flows(&mut following, &self.view, &names) {
                    Ok(()) => edits.extend(following.edits),
                    Err(_) => following.roll_back(),
                }
                Ok(Performed { edits, added })
            }
            Err(refusal) => {
                change.roll_back();
                Err(refusal)
            }
        }
    }
}

fn carry_out(change: &mut Transaction<'_>, view: &View, flow: &Flow, intent: &Intent) -> Result<Option<Key>, Refusal> {
    match intent {
        Intent::AddNode { kind, at, pin } => return graph::add_node(change, flow, kind, *at, pin).map(Some),
        Intent::Connect { from, row, to } => return graph::connect(change, flow, *from, *row, *to),
        Intent::Append { to, name, value } => {
            return in_node(change, flow, to.base, |change| change.append(to, name.as_deref(), value)).map(Some);
        }
        Intent::AddNote { corner, pin } => {
            // Where pinning would write to the file, the note gives way: it must not change the file.
            if flow.positions == Positions::BesideFile {
                graph::place_all(change, flow, pin)?;
            }
            return change.add_note(Note { flow: flow.key, corner: *corner, text: String::new() }).map(Some);
        }
        Intent::Tests(tests) => return tests.carry_out(change),
        Intent::Fix(fix) => fix.carry_out(change, flow),
        Intent::Grant(waiver) => change.waive(waiver, true),
        Intent::Revoke(waiver) => change.waive(waiver, false),
        Intent::SetNote { key, note } => change.set_note(*key, note.clone()),
        Intent::Rewire(_) => Err(Refusal("That takes several steps, so it cannot be part of another".into())),
        Intent::AddExit { from, to, kind } => return exits::add(change, flow, *from, *to, kind).map(Some),
        Intent::RecastExit { edge, kind } => return exits::recast(change, flow, *edge, kind).map(Some),
        Intent::SwapExits { node, row } => exits::swap(change, flow, *node, *row),
        Intent::Together(intents) => {
            return intents.iter().try_fold(None, |added, intent| Ok(carry_out(change, view, flow, intent)?.or(added)));
        }
        Intent::Flows(flows) => return flows.carry_out(change, flow),
        Intent::Paste { paste, at, pin } => paste.carry_out(change, flow, *at, pin),
        Intent::Move(corners) => graph::place_all(change, flow, corners),
        Intent::Delete(keys) => graph::delete(change, flow, keys),
        Intent::RenameNode { node, id } => references::rename(change, view, flow, &Symbol::Node(*node), id),
        Intent::RenameSymbol { symbol, to } => references::rename(change, view, flow, symbol, to),
        Intent::MakeStart(node) => graph::make_start(change, flow, *node),
        Intent::Set { at, value } => in_node(change, flow, at.base, |change| change.set(at, value).map(drop)),
        Intent::Reword(texts) => {
            texts.iter().try_for_each(|(entry, text)| change.set(&(*entry).into(), &text.as_str().into()).map(drop))
        }
        Intent::Remove(entry) => in_node(change, flow, *entry, |change| change.remove(*entry)),
        Intent::Rename { entry, name } => match references::rename_entry(change, view, flow, *entry, name)? {
            true => Ok(()),
            false => in_node(change, flow, *entry, |change| change.rename(*entry, name)),
        },
        Intent::Reorder { entry, after } => in_node(change, flow, *entry, |change| change.reorder(*entry, *after)),
    }?;
    Ok(None)
}

/// Changes a field, then lets the dialect mend what depends on the node that holds it.
fn in_node<T>(
    change: &mut Transaction<'_>,
    flow: &Flow,
    field: Key,
    write: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let node = change.at(field)?.ancestors().find_map(|at| flow.node(at.key()));
    let written = write(change)?;
    if let Some(node) = node.filter(|node| change.at(node.key).is_ok()) {
        flow.shape.after_field_change(change, flow, node)?;
    }
    Ok(written)
}
