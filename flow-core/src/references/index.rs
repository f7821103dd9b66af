//! Finding the references of whole flows.

use super::grammar::step_to;
use super::{Access, Evidence, Kind, Mention, Part, Site, Token};
use crate::document::Document;
use crate::tree::{At, Key};
use crate::view::{Flow, Identity, Role, Start, View};
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

/// Flows that share their variables and tools, with every reference in them.
pub struct Scope<'d> {
    pub flows: Vec<&'d Flow>,
    pub mentions: &'d [Mention],
}

impl Document {
    /// In the order of its flows. The references are found once after each edit.
    pub fn scopes(&self) -> impl Iterator<Item = Scope<'_>> {
        let sets = || {
            let sets = self.view.flows().chunk_by(|flow, _| flow.shape.grammar().shares_names);
            sets.map(|flows| flows.iter().collect::<Vec<_>>())
        };
        let found = self.view.references.get_or_init(|| sets().map(|flows| mentions(self.root(), &flows)).collect());
        sets().zip(found.iter()).map(|(flows, mentions)| Scope { flows, mentions })
    }

    /// The one that `flow` is in.
    pub(crate) fn scope_of(&self, flow: &Flow) -> Scope<'_> {
        let found = self.scopes().find(|scope| scope.flows.iter().any(|member| member.key == flow.key));
        found.unwrap_or(Scope { flows: Vec::new(), mentions: &[] })
    }
}

/// The flows in which a name of that kind means what it does in `flow`.
pub fn sharing<'v>(view: &'v View, flow: &'v Flow, kind: Kind) -> Vec<&'v Flow> {
    let is_shared = match kind {
        Kind::Variable | Kind::Tool => flow.shape.grammar().shares_names,
        Kind::Edge | Kind::Node => false,
        Kind::Flow => true,
    };
    if is_shared { view.flows().iter().collect() } else { vec![flow] }
}

/// Every reference in `flows`, which share their names. Those of one text are together and in order.
pub fn mentions(root: At<'_>, flows: &[&Flow]) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut reach = Reach::default();
    for flow in flows {
        let first = found.len();
        root.tree().get(flow.key).into_iter().for_each(|entry| candidates(entry, flow, &mut found));
        of_graph(root, flow, &mut found);
        locate(root, flow, &mut found[first..]);
        found[first..].iter().for_each(|mention| reach.learn(flow, mention));
    }
    settle(&mut found, &mut |mention| match (mention.evidence, mention.kind) {
        (Evidence::Syntax, _) => true,
        (_, Kind::Edge) => {
            mention.named_edge = reach.edge(mention.node, &mention.name);
            mention.named_edge.is_some()
        }
        (_, kind) => reach.names.contains(&(kind, mention.name.clone())),
    });
    found
}

fn mention(at: At<'_>, part: Part, text: &str, token: Token, flow: &Flow) -> Mention {
    let Token { range, kind, access, evidence } = token;
    let named_edge = at.parent().filter(|_| kind == Kind::Edge && access.declares()).map(At::key);
    let (entry, name) = (at.key(), text[range.clone()].into());
    Mention { entry, part, range, name, kind, access, evidence, flow: flow.key, node: None, edge: None, named_edge }
}

pub(super) fn text_of(at: At<'_>, part: Part) -> &str {
    match part {
        Part::Name => at.name(),
        Part::Value => at.as_shown().unwrap_or_default(),
    }
}

/// Adds all that may be a reference in `top` or below it.
pub(super) fn candidates(top: At<'_>, flow: &Flow, found: &mut Vec<Mention>) {
    let (mut site, meaning) = (Site::of(top, flow.key), flow.shape.grammar().meaning);
    let above = site.path.len();
    for (depth, at) in top.walk() {
        if depth > 0 {
            site.path.truncate(above + usize::from(depth) - 1);
            site.entries.truncate(above + usize::from(depth));
            site.path.push(step_to(at));
            site.entries.push(at);
        }
        let meaning = meaning(&site);
        for (part, holds) in [(Part::Name, meaning.name), (Part::Value, meaning.value)] {
            let Some(holds) = holds else { continue };
            let text = text_of(at, part);
            found.extend(holds.tokens(&site, text).into_iter().map(|token| mention(at, part, text, token, flow)));
        }
    }
}

/// Keeps the candidates that are true, and of those that overlap the first.
pub(super) fn settle(found: &mut Vec<Mention>, is_true: &mut dyn FnMut(&mut Mention) -> bool) {
    let mut last = None;
    found.retain_mut(|mention| {
        let text = (mention.entry, mention.part);
        let is_kept = last.is_none_or(|(same, end)| same != text || end <= mention.range.start) && is_true(mention);
        if is_kept {
            last = Some((text, mention.range.end));
        }
        is_kept
    });
}

/// The ids of nodes and the ends of edges, which the view has found already.
fn of_graph(root: At<'_>, flow: &Flow, found: &mut Vec<Mention>) {
    let ids = flow.nodes().iter().filter_map(|node| {
        let entry = root.tree().get(node.key)?;
        match node.identity {
            Identity::Field(field) => Some((entry.get(field)?, Part::Value, Access::Declares)),
            Identity::Name => Some((entry, Part::Name, Access::Declares)),
            Identity::None => None,
        }
    });
    let start = match &flow.start {
        Start::Named(reference) => Some(reference),
        Start::Implied(_) => None,
    };
    let ends = flow.edges().iter().flat_map(|edge| edge.source.iter().chain([&edge.target]));
    let uses = ends.chain(start).chain(&flow.mentions).filter_map(|reference| reference.address().find(root));
    for (at, part, access) in ids.chain(uses.map(|at| (at, Part::Value, Access::Reads))) {
        let text = text_of(at, part);
        let token = (!text.is_empty()).then(|| Token::certain(0..text.len(), Kind::Node, access));
        found.extend(token.map(|token| mention(at, part, text, token, flow)));
    }
}

fn locate(root: At<'_>, flow: &Flow, found: &mut [Mention]) {
    let sources: FxHashMap<Key, Option<Key>> =
        flow.edges().iter().map(|edge| (edge.key, flow.source_of(edge).map(|node| node.key))).collect();
    for mention in found {
        let holders = || root.tree().get(mention.entry).into_iter().flat_map(At::ancestors).map(At::key);
        let edge = holders().find_map(|key| sources.get_key_value(&key));
        mention.node = edge.and_then(|(_, source)| *source).or_else(|| holders().find(|key| flow.node(*key).is_some()));
        mention.edge = edge.map(|(key, _)| *key);
    }
}

/// Whether what is written there applies at every node.
pub(super) fn is_everywhere(flow: &Flow, node: Option<Key>) -> bool {
    node.and_then(|node| flow.node(node)).is_none_or(|node| node.role == Role::Anywhere)
}

/// The names that prose can mean.
#[derive(Default)]
struct Reach {
    names: FxHashSet<(Kind, CompactString)>,
    /// By their node, which is none for global edges, and their id.
    edges: FxHashMap<(Option<Key>, CompactString), Key>,
    /// The only edge with each id, or none if there are several.
    only_edges: FxHashMap<CompactString, Option<Key>>,
}

impl Reach {
    fn learn(&mut self, flow: &Flow, mention: &Mention) {
        let name = || mention.name.clone();
        if let Some(edge) = mention.named_edge {
            self.edges.entry((mention.node.filter(|_| !is_everywhere(flow, mention.node)), name())).or_insert(edge);
            self.only_edges.entry(name()).and_modify(|only| *only = None).or_insert(Some(edge));
        } else if mention.evidence == Evidence::Syntax {
            self.names.insert((mention.kind, name()));
        }
    }

    /// A flow's own prompt is heard at every node, so it can mean any node's edge.
    fn edge(&self, node: Option<Key>, id: &CompactString) -> Option<Key> {
        let own = [node, None].into_iter().find_map(|node| self.edges.get(&(node, id.clone())).copied());
        own.or_else(|| *self.only_edges.get(id).filter(|_| node.is_none())?)
    }
}
