//! A flow as the canvas would draw it, to be measured.

use flow_core::geometry::{Point, Rect};
use flow_core::layout::{Curve, Jumps};
use flow_core::view::{Flow, card};

pub struct Picture {
    pub cards: Vec<Rect>,
    pub chips: Vec<Rect>,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub from: usize,
    pub to: usize,
    pub curve: Curve,
}

impl Picture {
    pub fn of(flow: &Flow, corners: &[Point]) -> Self {
        assert_eq!(corners.len(), flow.nodes().len());
        let cards: Vec<Rect> = flow.nodes().iter().zip(corners).map(|(node, &at)| Rect::new(at, node.size)).collect();
        let jumps = Jumps::of(flow);
        let (mut chips, mut lines) = (Vec::new(), Vec::new());
        for (index, edge) in flow.edges().iter().enumerate() {
            let Some((from, to)) = edge.from.zip(edge.to) else { continue };
            let port = corners[from] + flow.nodes()[from].port_offset(edge.row);
            if jumps.is_jump(index, port, corners[to] + card::INPUT) {
                let reach = Point::new(0.0, card::ROW / 2.0);
                chips.push(Rect::between(port - reach, port + reach + Point::new(card::CHIP_WIDTH, 0.0)));
            } else {
                lines.push(Line { from, to, curve: Curve::between_cards(cards[from], port, cards[to]) });
            }
        }
        Self { cards, chips, lines }
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.cards.iter().copied()).unwrap()
    }

    /// Of cards and chips, with one another.
    pub fn overlaps(&self) -> usize {
        let all = [&self.cards[..], &self.chips].concat();
        pairs(&all).filter(|(a, b)| a.overlaps(**b)).count()
    }

    pub fn lines_behind_cards(&self) -> usize {
        self.lines.iter().filter(|line| self.cards.iter().any(|&card| runs_behind(&line.curve, card))).count()
    }

    /// The pairs of lines that cross, leaving out those that share a card at the same end.
    pub fn crossings(&self) -> usize {
        let side = |[a, b]: [Point; 2], p: Point| (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
        let parts = |a: [Point; 2], b: [Point; 2]| side(a, b[0]) * side(a, b[1]) < -1e-6;
        let strokes = |line: &Line| points(&line.curve).windows(2).map(|pair| [pair[0], pair[1]]).collect::<Vec<_>>();
        let cross = |a: &Line, b: &Line| {
            let others = strokes(b);
            strokes(a).into_iter().any(|a| others.iter().any(|&b| parts(a, b) && parts(b, a)))
        };
        let apart = pairs(&self.lines).filter(|(a, b)| a.from != b.from && a.to != b.to);
        apart.filter(|(a, b)| a.curve.bounds().grown(1.0).overlaps(b.curve.bounds()) && cross(a, b)).count()
    }
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(index, a)| items[index + 1..].iter().map(move |b| (a, b)))
}

pub fn runs_behind(curve: &Curve, card: Rect) -> bool {
    curve.bounds().grown(1.0).overlaps(card) && points(curve).into_iter().any(|point| card.grown(-1.0).contains(point))
}

/// Points along the curve, closer together than a card is tall.
pub fn points(curve: &Curve) -> Vec<Point> {
    let mut points = vec![curve.start()];
    for &[b, c, d] in curve.segments() {
        let a = *points.last().unwrap();
        let steps = 8 + ((d - a).length() / 30.0) as usize;
        points.extend((1..=steps).map(|step| {
            let mix = |from: Point, to: Point| from + (to - from) * (step as f64 / steps as f64);
            mix(mix(mix(a, b), mix(b, c)), mix(mix(b, c), mix(c, d)))
        }));
    }
    points
}
