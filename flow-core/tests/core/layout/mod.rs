//! Where cards stand and how their edges are drawn.

mod curves;
mod displayed;
mod jumps;
mod picture;
mod thumbnails;
mod tidy;

use flow_core::document::Document;
use flow_core::view::Flow;
use serde_json::{Value, json};

fn first_flow(file: &Value) -> Flow {
    Document::open(&file.to_string()).unwrap().view().flows()[0].clone()
}

/// A file without positions, from the targets of each node. Node 0 is the start.
fn file_of(targets: &[Vec<usize>], from_anywhere: &[usize]) -> Value {
    let edges = |owner: &str, targets: &[usize]| -> Vec<Value> {
        let edge =
            |(row, to)| json!({"id": format!("{owner}_{row}"), "condition": "so", "target_node_id": format!("n{to}")});
        targets.iter().enumerate().map(edge).collect()
    };
    let node = |(index, targets): (usize, &Vec<usize>)| {
        let id = format!("n{index}");
        json!({"id": id, "name": id, "instruction": "Ask nicely. ".repeat(index % 7), "edges": edges(&id, targets)})
    };
    let nodes: Vec<Value> = targets.iter().enumerate().map(node).collect();
    json!({"system_prompt": "", "initial_node": "n0", "nodes": nodes, "global_edges": edges("any", from_anywhere)})
}

fn flow_of(targets: &[Vec<usize>]) -> Flow {
    first_flow(&file_of(targets, &[]))
}

/// Each node leads to the next.
fn chain(length: usize) -> Vec<Vec<usize>> {
    (1..=length).map(|next| if next < length { vec![next] } else { Vec::new() }).collect()
}

/// Steps, skips, returns, hubs, dead ends, strays and targets that do not exist.
fn random_flow(seed: u64) -> Flow {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(1..70);
    let hubs = [random.usize(..count), random.usize(..count)];
    let exits = |node: usize| {
        let rows = [0, 1, 1, 1, 1, 2, 2, 3, 7][random.usize(..9)];
        let target = |_| match random.usize(..10) {
            0 => hubs[random.usize(..2)],
            1 => random.usize(..=node),
            2 => random.usize(..count),
            3..6 => node + random.usize(1..6),
            _ => node + 1,
        };
        (0..rows).map(target).collect()
    };
    let targets: Vec<Vec<usize>> = (0..count).map(exits).collect();
    first_flow(&file_of(&targets, &hubs[..seed as usize % 3]))
}
