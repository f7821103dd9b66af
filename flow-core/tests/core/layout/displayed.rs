use super::first_flow;
use super::picture::Picture;
use crate::support::Editing;
use flow_core::geometry::{Point, Rect, Size};
use flow_core::intent::Intent;
use flow_core::layout::{displayed, free_spot, needs_layout, tidy};
use flow_core::view::Flow;
use serde_json::{Value, json};

/// A file that has positions: a start, then one question after another.
fn positioned(corners: impl IntoIterator<Item = Option<(i32, i32)>>) -> Value {
    let node = |(index, corner): (usize, Option<(i32, i32)>)| {
        let kind = if index == 0 { "start" } else { "aiQuestion" };
        let data = json!({"type": kind, "label": "Step", "aiInstruction": "Ask. ".repeat(30), "outputVariable": "a"});
        let position = corner.map(|(x, y)| json!({"x": x, "y": y}));
        json!({"id": format!("n{index}"), "type": kind, "position": position, "data": data})
    };
    let nodes: Vec<Value> = corners.into_iter().enumerate().map(node).collect();
    let edge =
        |to: usize| json!({"id": format!("e{to}"), "source": format!("n{}", to - 1), "target": format!("n{to}")});
    json!({"name": "Placed", "graph": {"edges": (1..nodes.len()).map(edge).collect::<Vec<_>>(), "nodes": nodes}})
}

fn flow_at(corners: &[(i32, i32)]) -> Flow {
    first_flow(&positioned(corners.iter().copied().map(Some)))
}

fn assert_kept(flow: &Flow) {
    assert!(!needs_layout(flow));
    assert_eq!(displayed(flow), flow.nodes().iter().map(|node| node.corner.unwrap()).collect::<Vec<_>>());
}

#[test]
fn roomy_positions_are_kept_despite_a_stray_overlap() {
    let mut corners: Vec<_> = (0..30).map(|index| (index / 6 * 340 - 7, index % 6 * 200)).collect();
    corners[9] = corners[8];
    assert_kept(&flow_at(&corners));
}

#[test]
fn positions_for_smaller_cards_are_spread_in_the_same_arrangement() {
    let flow = flow_at(&[(40, 200), (220, 200), (400, 120), (400, 280), (580, 200)]);
    assert!(needs_layout(&flow));
    let at = displayed(&flow);
    assert_eq!(Picture::of(&flow, &at).overlaps(), 0);
    assert!(at[0].x < at[1].x && at[1].x < at[2].x && at[2].x == at[3].x && at[3].x < at[4].x);
    assert!(at[2].y < at[1].y && at[1].y == at[4].y && at[4].y < at[3].y);
}

#[test]
fn meaningless_positions_are_laid_out_afresh() {
    for flow in [flow_at(&[(0, 0), (0, 120), (0, 240)]), flow_at(&[(50, 50); 4]), first_flow(&positioned([None; 3]))] {
        assert!(needs_layout(&flow));
        assert_eq!(displayed(&flow), tidy(&flow));
    }
}

#[test]
fn what_someone_arranged_is_shown_as_it_stands() {
    let mut editing = Editing::open(&positioned([Some((9, 9)); 3]).to_string());
    editing.perform(Intent::Move(vec![(editing.key("n1"), Point::new(12.0, 12.0))]));
    assert_kept(editing.flow());
}

#[test]
fn cards_without_a_position_join_their_neighbours_and_move_no_other() {
    let flow = first_flow(&positioned([Some((5000, 70)), None, None, Some((5400, 70))]));
    assert!(needs_layout(&flow));
    let at = displayed(&flow);
    assert_eq!([at[0], at[3]], [Point::new(5000.0, 70.0), Point::new(5400.0, 70.0)]);
    assert!((at[1] - at[0]).length() < 500.0 && (at[2] - at[1]).length() < 500.0);
    assert_eq!(Picture::of(&flow, &at).overlaps(), 0);
}

#[test]
fn many_cards_without_a_position_go_below_the_rest() {
    let flow = first_flow(&positioned((0..300).map(|index| (index < 2).then_some((index * 400, 70)))));
    let picture = Picture::of(&flow, &displayed(&flow));
    assert_eq!((picture.cards[1].min, picture.overlaps()), (Point::new(400.0, 70.0), 0));
    assert!(picture.cards[2..].iter().all(|card| card.min.y > picture.cards[1].max.y));
}

const CARD: Size = Size { width: 240.0, height: 100.0 };

#[test]
fn a_free_spot_is_the_nearest() {
    let taken = [Rect::new(Point::default(), CARD)];
    let spot = |x, y| free_spot(taken.into_iter(), Point::new(x, y), CARD);
    assert_eq!(spot(400.0, 0.0), Point::new(400.0, 0.0));
    assert_eq!(spot(10.0, 0.0), Point::new(10.0, 124.0));
    assert_eq!(spot(10.0, -30.0), Point::new(10.0, -124.0));
    assert_eq!(spot(200.0, 0.0), Point::new(264.0, 0.0));
    assert_eq!(free_spot(std::iter::empty(), Point::new(3.0, 4.0), CARD), Point::new(3.0, 4.0));
}

#[test]
fn a_free_spot_is_found_in_a_crowd() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut coordinate = || random.f64() * 9000.0;
    let taken: Vec<Rect> = (0..9000).map(|_| Rect::new(Point::new(coordinate(), coordinate()), CARD)).collect();
    let card = Rect::new(free_spot(taken.iter().copied(), Point::new(4500.5, 4500.5), CARD), CARD);
    assert!(!taken.iter().any(|rect| rect.overlaps(card)));
}
