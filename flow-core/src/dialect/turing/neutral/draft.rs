//! A chat flow while it is being written: its graph, and the engine's limits on a walk through it.

use crate::convert::Format;
use crate::convert::neutral::Names;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::convert::WIRE;
use crate::dialect::turing::routing::{FAILURE, MOST_BRANCHES, TIMEOUT};
use serde_json::{Value as Json, json};

/// The slot that is set by a node which is only there to let the walk go on.
const WAYPOINT: &str = "last_branch";

pub struct Node {
    pub id: String,
    pub node_type: NodeType,
    pub fields: Json,
}

/// The start of an edge.
#[derive(Clone)]
pub struct Tail {
    pub from: usize,
    pub handle: Option<String>,
    pub label: Option<String>,
}

impl Tail {
    pub fn of(from: usize) -> Self {
        Self { from, handle: None, label: None }
    }

    pub fn at(from: usize, handle: &str) -> Self {
        Self { from, handle: Some(handle.into()), label: None }
    }

    pub fn wildcard(from: usize) -> Self {
        Self { from, handle: None, label: Some("Anything else".into()) }
    }
}

pub struct Draft {
    pub ids: Names,
    pub nodes: Vec<Node>,
    pub edges: Vec<(Tail, usize)>,
}

impl Draft {
    pub fn new() -> Self {
        Self { ids: Names::new(str::to_owned), nodes: Vec::new(), edges: Vec::new() }
    }

    pub fn add(&mut self, id: String, node_type: NodeType, fields: Json) -> usize {
        self.nodes.push(Node { id, node_type, fields });
        self.nodes.len() - 1
    }

    pub fn waypoint(label: &str) -> Json {
        json!({ "label": "Carry on", "slotName": WAYPOINT, "slotOperation": "SET", "slotValue": label,
                "overrideExistingValue": true })
    }

    /// Turing halts on a condition that follows a switch, and after eight branches in a row, unless a node is between.
    pub fn space_out_branches(&mut self) {
        let mut leaving = vec![Vec::new(); self.nodes.len()];
        self.edges.iter().enumerate().for_each(|(index, (tail, _))| leaving[tail.from].push(index));
        let (mut runs, mut waypoints) = (vec![1; self.nodes.len()], vec![None; self.nodes.len()]);
        let mut pending: Vec<usize> = (0..self.nodes.len()).rev().collect();
        while let Some(from) = pending.pop() {
            for &edge in &leaving[from] {
                let to = self.edges[edge].1;
                match (self.nodes[from].node_type, self.nodes[to].node_type) {
                    (NodeType::Switch, NodeType::Condition) => {}
                    (one @ (NodeType::Switch | NodeType::Condition), other) if one == other => {
                        if runs[from] < MOST_BRANCHES {
                            if runs[to] <= runs[from] {
                                runs[to] = runs[from] + 1;
                                pending.push(to);
                            }
                            continue;
                        }
                    }
                    _ => continue,
                }
                self.edges[edge].1 = *waypoints[to].get_or_insert_with(|| {
                    let (id, fields) = (format!("before_{}", self.nodes[to].id), Self::waypoint(&self.nodes[to].id));
                    let id = self.ids.fresh(&id);
                    let waypoint = self.add(id, NodeType::Slot, fields);
                    self.edges.push((Tail::of(waypoint), to));
                    waypoint
                });
            }
        }
    }

    /// Its nodes and edges, with the fields in `data` if it is for the wire.
    pub fn graph(mut self, format: &Format) -> (Json, Json) {
        // The first edge of a node is its way on, whatever its handle.
        self.edges.sort_by_key(|(tail, _)| (tail.from, matches!(tail.handle.as_deref(), Some(FAILURE | TIMEOUT))));
        let edge = |(Tail { from, handle, label }, to): (Tail, usize)| json!({ "source": self.nodes[from].id, "target": self.nodes[to].id, "sourceHandle": handle, "label": label });
        let edges = self.edges.into_iter().map(edge).collect();
        let node = |Node { id, node_type, fields }| {
            let mut node = json!({ "id": id, "type": node_type.kind().id });
            match fields {
                Json::Object(fields) if *format != WIRE => {
                    fields.into_iter().for_each(|(name, value)| node[name] = value)
                }
                fields => node["data"] = fields,
            }
            node
        };
        (self.nodes.into_iter().map(node).collect(), edges)
    }
}
