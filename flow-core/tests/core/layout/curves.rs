use super::picture::{points, runs_behind};
use flow_core::geometry::{Point, Rect, Size};
use flow_core::layout::Curve;
use flow_core::view::card;

const OFFSETS: [f64; 11] = [-3000.0, -560.0, -240.0, -30.0, -1.0, 0.0, 1.0, 38.0, 90.0, 300.0, 2000.0];

fn offsets() -> impl Iterator<Item = Point> {
    OFFSETS.into_iter().flat_map(|x| OFFSETS.map(|y| Point::new(x, y)))
}

#[test]
fn a_curve_leaves_rightwards_and_arrives_from_the_left() {
    let from = Point::new(17.0, -5.0);
    for to in offsets().map(|offset| from + offset).filter(|&to| to != from) {
        let curve = Curve::between(from, to);
        let ([leaving, ..], [_, arriving, end]) = (curve.segments()[0], *curve.segments().last().unwrap());
        assert_eq!((curve.start(), leaving.y, arriving.y, end), (from, from.y, to.y, to));
        assert!(leaving.x > from.x && arriving.x < to.x, "{to:?}");
        for point in points(&curve).into_iter().chain([curve.midpoint()]) {
            assert!(curve.bounds().grown(1e-6).contains(point) && curve.distance_to(point) < 2.0, "{to:?}");
        }
    }
}

#[test]
fn a_level_curve_is_measured_like_a_straight_line() {
    let curve = Curve::between(Point::default(), Point::new(1000.0, 0.0));
    assert!((curve.midpoint() - Point::new(500.0, 0.0)).length() < 1e-6);
    assert!((curve.distance_to(Point::new(700.0, 30.0)) - 30.0).abs() < 1e-6);
    assert!((curve.distance_to(Point::new(1003.0, 4.0)) - 5.0).abs() < 1e-6);
}

#[test]
fn a_backward_curve_goes_round_both_cards() {
    let source = Rect::new(Point::default(), Size { width: card::WIDTH, height: 180.0 });
    let port = Point::new(card::WIDTH, 141.0);
    let in_column = [0.0, -220.0, 220.0, 900.0].map(|y| Point::new(0.0, y));
    let before = [-400.0, -60.0, 0.0, 100.0, 400.0].map(|y| Point::new(-320.0, y));
    for corner in in_column.into_iter().chain(before) {
        let target = Rect { min: corner, max: corner + source.max };
        let is_clear = |curve: Curve| !runs_behind(&curve, source) && !runs_behind(&curve, target);
        assert!(is_clear(Curve::between_cards(source, port, target)), "{corner:?}");
        // From two points alone, a target that starts halfway down the source cannot be told apart.
        assert!(is_clear(Curve::between(port, corner + card::INPUT)) || corner.y == 100.0, "{corner:?}");
    }
}

#[test]
fn a_curve_appends_itself_as_path_data() {
    let mut path = "M0 0".to_owned();
    Curve::between(Point::new(0.04, 1.0), Point::new(60.0, 41.0)).svg_path(&mut path);
    assert_eq!(path, "M0 0M0 1C36 1 24 41 60 41");
}
