use super::picture::Picture;
use super::{chain, file_of, first_flow, flow_of};
use flow_core::geometry::Point;
use flow_core::layout::{Jumps, tidy};
use flow_core::view::Flow;

/// Whether the edge between those ids is a chip when its input lies at `(x, y)` from its port.
fn is_jump(flow: &Flow, from: &str, to: &str, (x, y): (f64, f64)) -> bool {
    let joins = |edge| flow.source_of(edge).unwrap().id == from && flow.target_of(edge).unwrap().id == to;
    Jumps::of(flow).is_jump(flow.edges().iter().position(joins).unwrap(), Point::default(), Point::new(x, y))
}

#[test]
fn a_hub_keeps_one_line_and_those_from_next_door() {
    let mut targets = chain(9);
    targets.iter_mut().for_each(|exits| exits.push(9));
    targets.push(vec![0]);
    let flow = flow_of(&targets);
    let chips = |offset| (0..9).filter(|node| is_jump(&flow, &format!("n{node}"), "n9", offset)).count();
    assert_eq!((chips((2000.0, 0.0)), chips((100.0, 50.0))), (8, 0));
}

#[test]
fn branches_that_merge_keep_their_lines() {
    let mut targets = vec![vec![9]; 9];
    targets[0] = (1..9).collect();
    targets.push(Vec::new());
    let flow = flow_of(&targets);
    assert_eq!(Picture::of(&flow, &tidy(&flow)).chips, []);
}

#[test]
fn only_long_loops_are_chips() {
    let flow = flow_of(&[vec![1], vec![2, 1], vec![0]]);
    assert!(!is_jump(&flow, "n2", "n0", (-560.0, -100.0)));
    assert!(is_jump(&flow, "n2", "n0", (-1500.0, -100.0)));
    assert!(is_jump(&flow, "n2", "n0", (-240.0, -1500.0)));
    assert!(!is_jump(&flow, "n1", "n1", (-240.0, -1500.0)));
    assert!(!is_jump(&flow, "n0", "n1", (5000.0, 5000.0)));
}

#[test]
fn far_edges_from_anywhere_are_chips() {
    let flow = first_flow(&file_of(&chain(3), &[2]));
    let from = &flow.nodes().iter().find(|node| !node.role.has_input() && node.id != "n0").unwrap().id;
    assert!(is_jump(&flow, from, "n2", (700.0, 0.0)));
    assert!(!is_jump(&flow, from, "n2", (100.0, 0.0)));
}
