//! Files that hold several flows: adding, renaming, removing, extracting and combining them.

mod choosing;
mod combine;
mod enclose;

pub use choosing::NoSuchFlow;
pub use combine::combine;

use crate::document::Document;
use crate::edit::Transaction;
use crate::geometry::Point;
use crate::intent::Refusal;
use crate::tree::{At, Key, Subtree};
use crate::view::{Flow, Node};

/// What a dialect knows about keeping several flows in one file.
pub trait Bundler {
    /// What such a file is called.
    fn noun(&self) -> &'static str;

    /// The list or map of flows, unless the file is a single one.
    fn holder<'t>(&self, root: At<'t>) -> Option<At<'t>>;

    /// The entry whose map holds the flows by name. Without one, the file is a list of them.
    fn map_name(&self) -> Option<&'static str>;

    /// Gives a flow that has just joined others what they need to tell it apart.
    fn admit(&self, _change: &mut Transaction<'_>, _flow: Key) -> Result<(), Refusal> {
        Ok(())
    }

    /// Adds an empty flow to `holder`, written as `model` is.
    fn add(&self, change: &mut Transaction<'_>, holder: Key, model: Key, name: &str) -> Result<Key, Refusal>;

    fn rename(&self, change: &mut Transaction<'_>, flow: Key, name: &str) -> Result<(), Refusal>;

    /// Adds the flows of another file to `holder`. `stem` is that file's name.
    fn adopt(&self, change: &mut Transaction<'_>, holder: Key, stem: &str, flows: Vec<Subtree>) -> Result<(), Refusal>;

    /// Mends the calls between flows that were in separate files.
    fn link(&self, _change: &mut Transaction<'_>) -> Result<(), Refusal> {
        Ok(())
    }

    /// Whether one flow can run another.
    fn has_sub_flows(&self) -> bool {
        false
    }

    /// Moves nodes into the empty flow `into`, and returns the node that runs it in their place.
    fn extract(&self, _: &mut Transaction<'_>, _: &Flow, _: &Extraction, _into: Key) -> Result<Key, Refusal> {
        let noun = self.noun();
        Err(Refusal(format!(
            "The flows of a {noun} cannot run one another, so there are no sub-flows. To move these nodes, cut them, add a flow and paste them there"
        )))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum FlowChange {
    /// A file of one flow becomes one of several.
    Add {
        name: String,
    },
    Rename {
        flow: Key,
        name: String,
    },
    Remove(Key),
    Extract(Extraction),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Extraction {
    /// Of the new flow.
    pub name: String,
    pub nodes: Vec<Key>,
    /// Where each node of the flow is shown.
    pub corners: Vec<Point>,
}

impl FlowChange {
    /// Returns the flow that was added, or the node that runs what was extracted.
    pub(crate) fn carry_out(&self, change: &mut Transaction<'_>, shown: &Flow) -> Result<Option<Key>, Refusal> {
        let dialect = change.dialect();
        let bundler = dialect.bundler().ok_or_else(|| Refusal(format!("A {} file holds one flow", dialect.label())))?;
        match self {
            Self::Add { name } => Ok(Some(add(change, bundler, shown.key, name)?.1)),
            Self::Rename { flow, name } => bundler.rename(change, *flow, named(name)?).map(|()| None),
            Self::Remove(flow) => remove(change, *flow).map(|()| None),
            Self::Extract(extraction) => {
                let (key, into) = add(change, bundler, shown.key, &extraction.name)?;
                let mut flow = shown.clone();
                flow.key = key;
                bundler.extract(change, &flow, extraction, into).map(Some)
            }
        }
    }
}

fn named(name: &str) -> Result<&str, Refusal> {
    Some(name.trim()).filter(|name| !name.is_empty()).ok_or_else(|| Refusal("A flow needs a name".into()))
}

/// Returns the keys of the flow `beside`, which changes if that was the whole file, and of the new one.
fn add(change: &mut Transaction<'_>, bundler: &dyn Bundler, beside: Key, name: &str) -> Result<(Key, Key), Refusal> {
    let name = named(name)?;
    let beside = match bundler.holder(change.at(Key::ROOT)?) {
        Some(_) => beside,
        None => enclose::enclose(change, bundler, None)?,
    };
    let holder = change.at(beside)?.parent().ok_or_else(Refusal::gone)?.key();
    Ok((beside, bundler.add(change, holder, beside, name)?))
}

fn remove(change: &mut Transaction<'_>, flow: Key) -> Result<(), Refusal> {
    let flows = change.dialect().flows(change.at(Key::ROOT)?);
    let doomed = flows.iter().find(|facts| facts.key == flow).ok_or_else(Refusal::gone)?;
    if flows.len() == 1 {
        return Err(Refusal("A file needs at least one flow".into()));
    }
    doomed.nodes.iter().chain([&flow]).try_for_each(|key| change.place(*key, None))?;
    change.remove(flow)
}

impl Document {
    /// The flows of this file that a node runs, each once.
    pub fn called_by(&self, flow: &Flow, node: Key) -> Vec<&Flow> {
        let mut called: Vec<&Flow> = Vec::new();
        for id in self.get(node).into_iter().flat_map(|node| flow.shape.calls(node)) {
            let found = self.view().flows().iter().find(|flow| flow.id == id);
            called.extend(found.filter(|found| called.iter().all(|earlier| earlier.key != found.key)));
        }
        called
    }

    /// The nodes of other flows that run `called`.
    pub fn callers_of(&self, called: &Flow) -> Vec<(&Flow, &Node)> {
        let others = self.view().flows().iter().filter(|flow| flow.key != called.key);
        let nodes = others.flat_map(|flow| flow.nodes().iter().map(move |node| (flow, node)));
        nodes
            .filter(|(flow, node)| self.get(node.key).is_some_and(|at| flow.shape.calls(at).contains(&&*called.id)))
            .collect()
    }
}
