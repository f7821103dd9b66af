use super::{Clip, Clipper, Fitting, literals};
use crate::dialect;
use crate::document::Document;
use crate::edit::{Address, Transaction};
use crate::geometry::{Point, Rect, Size};
use crate::intent::{Refusal, graph};
use crate::limits::{Excess, MAX_NODES};
use crate::references::{self, Access, Evidence, Kind, Renames, mentions};
use crate::tree::{Key, KeyMaker, Subtree};
use crate::view::{Flow, Role};
use rustc_hash::{FxHashMap, FxHashSet};

/// A clip that has been made to fit one flow.
#[derive(Clone, Debug, PartialEq)]
pub struct Paste {
    /// The room that its cards take.
    pub size: Size,
    /// What the designer should look at afterwards, one sentence each.
    pub notes: Vec<String>,
    additions: Vec<Addition>,
}

#[derive(Clone, Debug, PartialEq)]
struct Addition {
    to: Address,
    rows: Subtree,
    /// If it is a node, its place within the group.
    offset: Option<Point>,
    is_first: bool,
}

fn no_nodes() -> Refusal {
    Refusal("There are no nodes on the clipboard. Select some and copy them first".into())
}

impl Paste {
    /// `text` is what `copy` gave. The result holds for as long as the document does not change.
    pub fn prepare(text: &str, document: &Document, flow: &Flow) -> Result<Self, Refusal> {
        let clip: Clip = serde_json::from_str(text).map_err(|_| no_nodes())?;
        let (own, home) = (document.dialect(), document.get(flow.key).ok_or_else(Refusal::gone)?);
        let (clipper, theirs) = (own.clipper(), dialect::by_id(&clip.turnwise_nodes).ok_or_else(no_nodes)?);
        if theirs.id() != own.id() {
            return Err(Refusal(format!("{} nodes cannot be pasted into a {} flow", theirs.label(), own.label())));
        }
        let open = |data: &serde_json::Value| {
            let mut opened = Document::open(&data.to_string()).map_err(|_| no_nodes())?;
            literals::restore(&mut opened);
            (opened.dialect().id() == own.id()).then_some(opened).ok_or_else(no_nodes)
        };
        let mut scratch = open(&clip.flow)?;
        if clip.shape != flow.shape.label()
            && let Some(reshaped) = clipper.reshape(&scratch, home)?
        {
            scratch = open(&reshaped)?;
        }
        let corners: FxHashMap<Key, Point> =
            only_flow(&scratch)?.nodes().iter().map(|n| n.key).zip(clip.corners).collect();
        let keys = &mut KeyMaker::seeded(0);
        let notes = trim(&mut scratch, flow, clipper, keys)?;

        let trimmed = only_flow(&scratch)?.clone();
        let present: usize = document.view().flows().iter().map(|flow| flow.nodes().len()).sum();
        if present + trimmed.nodes().len() > MAX_NODES {
            return Err(Excess::Nodes.into());
        }
        let unset = unset_variables(&scratch, &trimmed, document, flow);
        let change = Transaction::new(&mut scratch.content, keys);
        let mut fitting =
            Fitting { change, clip: &trimmed, flow, home, renames: Renames::default(), notes, brought: Vec::new() };
        fitting.flag("Exits are left unconnected, as the nodes that they led to were not copied", &clip.left_behind);
        fitting.flag("Nothing here sets these variables", &unset);
        fitting.renew_node_ids()?;
        clipper.fit(&mut fitting)?;
        references::rewrite_within(&mut fitting.change, &trimmed, trimmed.key, &fitting.renames)?;
        Self::of(fitting, &corners)
    }

    fn of(fitting: Fitting<'_>, corners: &FxHashMap<Key, Point>) -> Result<Self, Refusal> {
        let Fitting { change, clip, notes, brought, .. } = fitting;
        let card = |key| Some(Rect::new(corners.get(&key).copied().unwrap_or_default(), clip.node(key)?.size));
        let bounds = Rect::around(brought.iter().filter_map(|(_, key)| card(*key))).unwrap_or_default();
        let first = clip.start_node().or(clip.nodes().first()).map(|node| node.key);
        let addition = |(to, key)| {
            let offset = card(key).map(|card| card.min - bounds.min);
            Ok(Addition { to, rows: change.at(key)?.to_subtree(), offset, is_first: Some(key) == first })
        };
        let additions = brought.into_iter().map(addition).collect::<Result<_, Refusal>>()?;
        Ok(Self { size: Size { width: bounds.width(), height: bounds.height() }, notes, additions })
    }

    /// Adds it with its top-left corner `at` that point.
    pub(crate) fn carry_out(
        &self,
        change: &mut Transaction<'_>,
        flow: &Flow,
        at: Point,
        pin: &[(Key, Point)],
    ) -> Result<(), Refusal> {
        let mut corners = pin.to_vec();
        for Addition { to, rows, offset, is_first } in &self.additions {
            let key = change.graft(to, rows.clone())?;
            corners.extend(offset.map(|offset| (key, at + offset)));
            if *is_first {
                graph::start_if_unset(change, flow, key)?;
            }
        }
        graph::place_all(change, flow, &corners)
    }
}

fn only_flow(clip: &Document) -> Result<&Flow, Refusal> {
    clip.view().flows().first().filter(|flow| !flow.nodes().is_empty()).ok_or_else(no_nodes)
}

/// Takes out of the clip what cannot go into `flow`: ways to nodes that were not copied, and a second start.
fn trim(
    scratch: &mut Document,
    flow: &Flow,
    clipper: &dyn Clipper,
    keys: &mut KeyMaker,
) -> Result<Vec<String>, Refusal> {
    let clip = only_flow(scratch)?.clone();
    let mut change = Transaction::new(&mut scratch.content, keys);
    // From the last, since one exit may be written inside an earlier one.
    for edge in clip.edges().iter().rev().filter(|edge| edge.to.is_none() && edge.target.id.is_some()) {
        clipper.loosen(&mut change, &clip, edge)?;
    }
    let has_entry = flow.start_node().is_some_and(|start| start.role == Role::Entry);
    let entries = clip.nodes().iter().filter(|node| has_entry && node.role == Role::Entry);
    let entries: Vec<Key> = entries.map(|node| node.key).collect();
    if entries.len() == clip.nodes().len() {
        return Err(Refusal("This flow already has its start".into()));
    }
    graph::delete(&mut change, &clip, &entries)?;
    let touched = change.touched;
    scratch.view.refresh(&scratch.content, &touched);
    Ok(entries.first().map(|_| "The start was left out, as this flow already has one.".into()).into_iter().collect())
}

/// The variables that the clip reads but does not set, and that are new to `flow`.
fn unset_variables(scratch: &Document, clip: &Flow, document: &Document, flow: &Flow) -> Vec<String> {
    let own = mentions(scratch.root(), &[clip]);
    let present = document.scope_of(flow).mentions;
    let known = own
        .iter()
        .filter(|own| own.access.sets())
        .chain(present.iter().filter(|one| !one.access.declares() || one.access.sets()));
    let known: FxHashSet<&str> = known.filter(|one| one.kind == Kind::Variable).map(|one| &*one.name).collect();
    let read = own
        .iter()
        .filter(|one| (one.kind, one.access, one.evidence) == (Kind::Variable, Access::Reads, Evidence::Syntax));
    let is_built_in = flow.shape.grammar().is_built_in;
    read.map(|one| &*one.name).filter(|name| !known.contains(name) && !is_built_in(name)).map(Into::into).collect()
}
