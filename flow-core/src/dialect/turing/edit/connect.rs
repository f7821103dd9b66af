use super::{list_of, random_id};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::Form;
use crate::dialect::turing::routing::BLANK;
use crate::edit::Transaction;
use crate::intent::{Refusal, require_own_id};
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use serde_json::{Map, Value as Json, json};

pub fn connect(
    change: &mut Transaction<'_>,
    flow: &Flow,
    form: Form,
    from: &Node,
    handle: &str,
    to: &Node,
) -> Result<Key, Refusal> {
    require_own_id(flow, from)?;
    let edges = list_of(change, flow, form, "edges")?;
    let sibling = flow.edges().last().map(|edge| change.at(edge.key)).transpose()?;
    let mut edge = blank_like(sibling, form);
    if edge.contains_key("id") {
        let id = change.find(&edges).and_then(next_numbered_id).unwrap_or_else(|| random_id(change, "edge"));
        edge.insert("id".into(), json!(id));
    }
    edge.insert("source".into(), json!(from.id));
    edge.insert("target".into(), json!(to.id));
    if handle != BLANK {
        edge.insert("sourceHandle".into(), json!(handle));
    }

    // The engine goes on by a node's first edge, so the ordinary one must stand before a failure or time-out.
    let is_way_on = handle == BLANK && from.kind != NodeType::Switch.kind();
    let first = from.exits.iter().filter_map(|exit| exit.edge).min().and_then(|index| flow.edges().get(index));
    match first.filter(|_| is_way_on) {
        Some(first) => {
            let first = change.at(first.key)?;
            let (list, after) = (first.parent().ok_or_else(Refusal::gone)?.key(), first.previous().map(At::key));
            change.insert(list, after, None, &edge.into())
        }
        None => change.append(&edges, None, &edge.into()),
    }
}

/// The keys that a new edge has, in order, with nothing of the sibling's own meaning.
fn blank_like(sibling: Option<At<'_>>, form: Form) -> Map<String, Json> {
    let unset = |name: &str| (name.to_owned(), Json::Null);
    let Some(sibling) = sibling else {
        let names = ["id", "source", "target", "sourceHandle", "targetHandle", "label"];
        return names.into_iter().filter(|_| form != Form::Spec).map(unset).collect();
    };
    // Where one optional key is spelt out as null, all are.
    let spells_out_unset = sibling.entries().any(At::is_null);
    let copy = |entry: At<'_>| match entry.name() {
        "id" | "source" | "target" => Some(unset(entry.name())),
        "sourceHandle" | "targetHandle" | "label" => spells_out_unset.then(|| unset(entry.name())),
        "type" => Some((entry.name().to_owned(), entry.to_json())),
        _ => None,
    };
    sibling.entries().filter_map(copy).collect()
}

/// The next of `e1`, `e2` and so on, if the edges are numbered so. It is also past any number that the
/// transpiler would give an edge without an id.
fn next_numbered_id(edges: At<'_>) -> Option<String> {
    let numbers = edges.items().filter_map(|edge| edge.text("id")?.strip_prefix('e')?.parse::<u32>().ok());
    let highest = u64::from(numbers.max()?).max(edges.items().count() as u64);
    Some(format!("e{}", highest + 1))
}
