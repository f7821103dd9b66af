//! Renaming something, with all that names it.

use super::index::is_everywhere;
use super::rewrite::write;
use super::variables::supplies;
use super::{Holds, Kind, Mention, Site, mentions, sharing};
use crate::check::Waiver;
use crate::document::Document;
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::testing::Renaming;
use crate::tree::Key;
use crate::view::{Flow, Identity, View};
use serde_json::json;

/// Something that can be renamed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbol {
    Variable(String),
    Tool(String),
    Node(Key),
    Edge(Key),
    Flow(Key),
}

impl Symbol {
    fn kind(&self) -> Kind {
        match self {
            Self::Variable(_) => Kind::Variable,
            Self::Tool(_) => Kind::Tool,
            Self::Node(_) => Kind::Node,
            Self::Edge(_) => Kind::Edge,
            Self::Flow(_) => Kind::Flow,
        }
    }

    /// What the entry at `site` declares by `name`.
    fn declared(holds: Option<Holds>, site: &Site<'_>, name: &str) -> Option<Self> {
        let Holds::Name(kind, access) = holds? else { return None };
        match Some(kind).filter(|_| access.declares())? {
            Kind::Variable => Some(Self::Variable(name.trim().into())),
            Kind::Tool => Some(Self::Tool(name.trim().into())),
            Kind::Edge => Some(Self::Edge(site.holder(site.path.len().checked_sub(1)?)?.key())),
            Kind::Flow => Some(Self::Flow(site.holder(0)?.key())),
            Kind::Node => None,
        }
    }
}

/// What the field declares, or will once it is filled.
pub(crate) fn declared_at(document: &Document, address: &Address) -> Option<Symbol> {
    let (flow, site) = super::writing::site_of(document, address)?;
    let name = site.entry().and_then(|entry| entry.as_shown()).unwrap_or_default();
    Symbol::declared((flow.shape.grammar().meaning)(&site).value, &site, name)
}

/// Renames what a map entry declares by its name. False if it declares nothing.
pub(crate) fn rename_entry(
    change: &mut Transaction<'_>,
    view: &View,
    flow: &Flow,
    entry: Key,
    name: &str,
) -> Result<bool, Refusal> {
    let at = change.at(entry)?;
    let site = Site::of(at, flow.key);
    let holds = (flow.shape.grammar().meaning)(&site).name.filter(|_| !at.name().trim().is_empty());
    Symbol::declared(holds, &site, at.name())
        .map_or(Ok(false), |symbol| rename(change, view, flow, &symbol, name).map(|()| true))
}

pub(crate) fn rename(
    change: &mut Transaction<'_>,
    view: &View,
    flow: &Flow,
    symbol: &Symbol,
    to: &str,
) -> Result<(), Refusal> {
    let (kind, flows) = (symbol.kind(), sharing(view, flow, symbol.kind()));
    let of_kind = |change: &Transaction<'_>| -> Result<Vec<Mention>, Refusal> {
        let mut all = mentions(change.at(Key::ROOT)?, &flows);
        all.retain(|mention| mention.kind == kind);
        Ok(all)
    };
    let all = of_kind(change)?;
    let chosen: Vec<&Mention> = match symbol {
        Symbol::Node(node) => {
            rename_node(change, flow, *node, to, &all)?;
            let from = flow.node(*node).map_or("", |node| &node.id);
            return Renaming { kind, from, to, flows: &[], nodes: &[*node] }.carry_out(change, view);
        }
        Symbol::Variable(name) | Symbol::Tool(name) => all.iter().filter(|mention| mention.name == name).collect(),
        Symbol::Edge(edge) => all.iter().filter(|mention| mention.named_edge == Some(*edge)).collect(),
        Symbol::Flow(key) => of_flow(&all, *key),
    };
    let first = *chosen.first().ok_or_else(|| Refusal(format!("That {} has no name to change", kind.noun())))?;
    if first.name == to {
        return Ok(());
    }
    require_valid(flow, first, to)?;
    // What is only declared may take a name that is in use already, and so come to declare it.
    let would_merge = kind == Kind::Variable && chosen.iter().any(|mention| !mention.access.declares());
    let is_rival = |other: &Mention| match kind {
        Kind::Edge => {
            other.access.declares() && chosen.iter().any(|own| own.access.declares() && meet(flow, own, other))
        }
        _ => other.access.declares() || would_merge,
    };
    if all.iter().any(|other| other.name == to && is_rival(other)) {
        return Err(Refusal(format!("The name `{to}` is already taken by another {}", kind.noun())));
    }
    write(change, &chosen.iter().map(|mention| (*mention, to)).collect::<Vec<_>>())?;
    if would_merge && of_kind(change)?.iter().filter(|mention| mention.name == to).count() < chosen.len() {
        return Err(Refusal(format!("`{to}` already means something else in a text that uses `{}`", first.name)));
    }
    if kind != Kind::Flow {
        let declared = chosen.iter().filter(|mention| mention.access.declares() && !is_everywhere(flow, mention.node));
        let nodes: Vec<Key> = declared.filter_map(|mention| mention.node).collect();
        let flows: Vec<Key> = flows.iter().map(|flow| flow.key).collect();
        Renaming { kind, from: &first.name, to, flows: &flows, nodes: &nodes }.carry_out(change, view)?;
    }
    if kind == Kind::Variable { rename_supply(change, &flows, &first.name, to) } else { Ok(()) }
}

/// A variable that the host supplies is still supplied under its new name.
fn rename_supply(change: &mut Transaction<'_>, flows: &[&Flow], old: &str, new: &str) -> Result<(), Refusal> {
    let supplies = supplies(change.waivers(), flows).into_iter();
    let supplied: Vec<Key> = supplies.filter(|(_, variable)| *variable == old).map(|(flow, _)| flow).collect();
    supplied.into_iter().try_for_each(|flow| {
        change.waive(&Waiver::Supplied { flow, variable: old.into() }, false)?;
        change.waive(&Waiver::Supplied { flow, variable: new.into() }, true)
    })
}

/// Of flows with the same id, the first is the one that others run.
fn of_flow(all: &[Mention], flow: Key) -> Vec<&Mention> {
    let declarations = || all.iter().filter(|mention| mention.access.declares());
    let Some(own) = declarations().find(|mention| mention.flow == flow) else { return Vec::new() };
    let is_first = declarations().find(|mention| mention.name == own.name) == Some(own);
    all.iter().filter(|use_| is_first && !use_.access.declares() && use_.name == own.name).chain([own]).collect()
}

/// Whether two edges need different ids: they are open at the same node, or are written in one list.
fn meet(flow: &Flow, own: &Mention, other: &Mention) -> bool {
    let is_listed = own.edge.and_then(|edge| flow.edge(edge)).is_some_and(|edge| edge.source.is_some());
    is_listed || own.node == other.node || is_everywhere(flow, own.node) || is_everywhere(flow, other.node)
}

fn require_valid(flow: &Flow, old: &Mention, to: &str) -> Result<(), Refusal> {
    let grammar = flow.shape.grammar();
    let is_built_in = |name: &&str| old.kind == Kind::Variable && (grammar.is_built_in)(name);
    if to.trim().is_empty() {
        Err(Refusal(format!("The {} needs a name", old.kind.noun())))
    } else if let Some(name) = [old.name.as_str(), to].into_iter().find(is_built_in) {
        Err(Refusal(format!("`{name}` is a built-in variable, whose name is fixed")))
    } else {
        (grammar.objection)(old.kind, to).map_or(Ok(()), |why| Err(Refusal(why.into())))
    }
}

fn rename_node(change: &mut Transaction<'_>, flow: &Flow, key: Key, id: &str, all: &[Mention]) -> Result<(), Refusal> {
    let node = flow.node(key).ok_or_else(Refusal::gone)?;
    if id.trim().is_empty() {
        return Err(Refusal("A node needs an id".into()));
    }
    if flow.node_named(id).is_some_and(|other| other.key != key) {
        return Err(Refusal(format!("Another node already has the id `{id}`")));
    }
    match node.identity {
        Identity::Field(field) => change.set(&Address::new(key, &[field]), &json!(id)).map(drop)?,
        Identity::Name => change.rename(key, id)?,
        Identity::None => return Err(Refusal(format!("“{}” has no id", node.title))),
    }
    let names_it = |use_: &&Mention| flow.node_named(&use_.name).is_some_and(|named| named.key == key);
    let uses = all.iter().filter(|mention| !mention.access.declares()).filter(names_it);
    write(change, &uses.map(|mention| (mention, id)).collect::<Vec<_>>())
}
