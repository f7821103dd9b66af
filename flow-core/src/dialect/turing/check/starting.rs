//! The fixes for a flow that cannot begin.

use crate::check::names::quoted;
use crate::check::{Fix, Repair};
use crate::dialect::positions;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{ChatFlow, Form};
use crate::dialect::turing::graph::Step;
use crate::edit::Address;
use crate::naming::unused_name;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

/// How far to the left of the first node a new start stands.
const LEAD: f64 = 320.0;

fn append(flow: ChatFlow<'_>, list: &str, value: Json) -> Option<Repair> {
    Some(Repair::Append { to: Address::new(flow.graph()?.key(), &[list]), name: None, value })
}

fn edge(flow: ChatFlow<'_>, source: &str, target: Step<'_>) -> Option<Repair> {
    let taken: FxHashSet<&str> = flow.links().filter_map(|link| link.0.text("id")).collect();
    let value = match flow.form {
        Form::Spec => json!({ "source": source, "target": target.id() }),
        _ => {
            json!({ "id": unused_name("edge-start", |id| taken.contains(id)), "source": source, "target": target.id() })
        }
    };
    append(flow, "edges", value)
}

/// Adds a start with that id, and an edge from it to `first`.
pub fn adding(flow: ChatFlow<'_>, id: &str, first: Option<Step<'_>>) -> Option<Fix> {
    let beside = first.or(flow.steps().next()).and_then(|step| positions::of(step.entry)).unwrap_or_default();
    let data = json!({ "label": NodeType::Start.default_label(), "type": "start" });
    let position = json!({ "x": (beside.x - LEAD) as i64, "y": beside.y as i64 });
    let node = match flow.form {
        Form::Spec => json!({ "id": id, "type": "start" }),
        _ => json!({ "id": id, "type": "start", "position": position, "data": data }),
    };
    let label = first.map_or("Add a start".into(), |first| format!("Add a start that leads to {}", quoted(first.id())));
    let way_in = first.and_then(|first| edge(flow, id, first));
    Some(Fix::offered(label, [append(flow, "nodes", node)?].into_iter().chain(way_in)))
}

pub fn connecting(flow: ChatFlow<'_>, start: Step<'_>, first: Step<'_>) -> Option<Fix> {
    Some(Fix::offered("Connect the start to this node", [edge(flow, start.id(), first)?]))
}
