use super::picture::Picture;
use super::{chain, file_of, first_flow, flow_of, random_flow};
use crate::support::whole_corpus;
use flow_core::document::Document;
use flow_core::geometry::Point;
use flow_core::layout::{displayed, tidy};
use flow_core::view::{Flow, Role};

fn tidied(flow: &Flow) -> Picture {
    Picture::of(flow, &tidy(flow))
}

#[test]
fn real_flows_are_legible() {
    for (name, text) in whole_corpus() {
        for flow in Document::open(&text).unwrap().view().flows() {
            for picture in [tidied(flow), Picture::of(flow, &displayed(flow))] {
                assert_eq!((picture.overlaps(), picture.lines_behind_cards()), (0, 0), "{name}");
                let crossings = picture.crossings();
                assert!(crossings * 5 <= picture.lines.len(), "{name} has {crossings} crossings");
                assert!(picture.bounds().width() < 7000.0 && picture.bounds().height() < 5000.0, "{name}");
            }
        }
    }
}

#[test]
fn random_flows_get_the_same_whole_corners_without_overlaps() {
    let (mut lines, mut hidden) = (0, 0);
    for seed in 0..120 {
        let flow = random_flow(seed);
        let corners = tidy(&flow);
        assert_eq!(corners, tidy(&random_flow(seed)), "seed {seed}");
        assert!(corners.iter().all(|&at| at == at.rounded() && at.x >= 0.0 && at.y >= 0.0), "seed {seed}");
        assert_eq!(corners[flow.index_of(flow.start_node().unwrap().key).unwrap()], Point::default(), "seed {seed}");
        let picture = Picture::of(&flow, &corners);
        assert_eq!(picture.overlaps(), 0, "seed {seed}");
        lines += picture.lines.len();
        hidden += picture.lines_behind_cards();
    }
    assert!(hidden * 25 < lines, "{hidden} of {lines} lines run behind cards");
}

#[test]
fn branches_follow_their_rows_and_the_first_goes_straight_on() {
    let flow = flow_of(&[vec![3, 1, 2], vec![5, 6], vec![7], vec![4], vec![], vec![], vec![], vec![]]);
    let at = tidy(&flow);
    assert!(at[3].y < at[1].y && at[1].y < at[2].y);
    assert_eq!([at[3].y, at[4].y, at[5].y, at[7].y], [at[0].y, at[0].y, at[1].y, at[2].y]);
    assert_eq!(tidied(&flow).crossings(), 0);
}

#[test]
fn lines_that_skip_steps_pass_them_by() {
    for first_exits in [vec![1, 4], vec![4, 1]] {
        let mut targets = chain(5);
        targets[0] = first_exits;
        let picture = tidied(&flow_of(&targets));
        assert_eq!((picture.lines.len(), picture.lines_behind_cards(), picture.crossings()), (5, 0, 0));
    }
}

#[test]
fn a_card_that_two_branches_share_stands_beside_them() {
    // Hung from the start's first row, node 1 would have its line from node 4 cross the branch between.
    let flow = flow_of(&[vec![1, 2, 3, 4], vec![], vec![5], vec![6], vec![1], vec![], vec![]]);
    assert_eq!(tidied(&flow).crossings(), 0);
}

#[test]
fn a_long_flow_folds_to_suit_a_screen_and_stays_joined() {
    let picture = tidied(&flow_of(&chain(60)));
    assert!((1.0..2.5).contains(&(picture.bounds().width() / picture.bounds().height())));
    assert_eq!((picture.lines.len(), picture.lines_behind_cards(), picture.crossings()), (59, 0, 0));
}

#[test]
fn a_short_flow_is_one_row() {
    let at = tidy(&flow_of(&chain(6)));
    assert!(at.windows(2).all(|pair| pair[0].y == pair[1].y && pair[0].x < pair[1].x));
}

#[test]
fn the_anywhere_card_and_strays_go_below_what_the_start_reaches() {
    let flow = first_flow(&file_of(&[vec![1], vec![], vec![1]], &[1]));
    let picture = tidied(&flow);
    let card = |id: &str| picture.cards[flow.index_of(flow.node_named(id).unwrap().key).unwrap()];
    let anywhere = picture.cards[flow.nodes().iter().position(|node| node.role == Role::Anywhere).unwrap()];
    let reached = card("n0").union(card("n1"));
    assert!(anywhere.min.y > reached.max.y && card("n2").min.y > reached.max.y);
}

#[test]
fn degenerate_flows_are_laid_out() {
    let complete = vec![(0..12).collect(); 12];
    let flows = [vec![], vec![vec![]], vec![vec![0, 0]], vec![vec![9]], vec![vec![], vec![2], vec![1]], complete];
    for targets in flows {
        assert_eq!(tidied(&flow_of(&targets)).overlaps(), 0, "{targets:?}");
    }
    let unlinked = tidied(&flow_of(&vec![vec![]; 100]));
    assert_eq!(unlinked.overlaps(), 0);
    assert!((0.8..2.5).contains(&(unlinked.bounds().width() / unlinked.bounds().height())));
}

#[test]
fn a_very_long_loop_needs_little_stack() {
    let mut targets = chain(3000);
    targets[2999].push(0);
    let flow = flow_of(&targets);
    let worker = std::thread::Builder::new().stack_size(64 * 1024).spawn(move || tidy(&flow).len());
    assert_eq!(worker.unwrap().join().unwrap(), 3000);
}
