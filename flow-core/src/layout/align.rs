//! Lining cards up with one another.

use crate::geometry::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Top,
    Middle,
    Bottom,
    /// With equal gaps, and the outer two where they are.
    SpreadAcross,
    SpreadDown,
}

/// A new corner for each of `cards`.
pub fn aligned(cards: &[Rect], how: Alignment) -> Vec<Point> {
    let all = Rect::around(cards.iter().copied()).unwrap_or_default();
    let each = |corner: &dyn Fn(&Rect) -> Point| cards.iter().map(corner).collect();
    match how {
        Alignment::Left => each(&|card| Point::new(all.min.x, card.min.y)),
        Alignment::Top => each(&|card| Point::new(card.min.x, all.min.y)),
        Alignment::Middle => each(&|card| Point::new(card.min.x, all.center().y - card.height() / 2.0)),
        Alignment::Bottom => each(&|card| Point::new(card.min.x, all.max.y - card.height())),
        Alignment::SpreadAcross => spread(cards, all),
        Alignment::SpreadDown => {
            let flip = |point: Point| Point::new(point.y, point.x);
            let turn = |rect: &Rect| Rect { min: flip(rect.min), max: flip(rect.max) };
            spread(&cards.iter().map(turn).collect::<Vec<_>>(), turn(&all)).into_iter().map(flip).collect()
        }
    }
}

fn spread(cards: &[Rect], all: Rect) -> Vec<Point> {
    let mut order: Vec<usize> = (0..cards.len()).collect();
    order.sort_by(|&a, &b| cards[a].min.x.total_cmp(&cards[b].min.x));
    let gap = (all.width() - cards.iter().map(|card| card.width()).sum::<f64>()) / (cards.len().max(2) - 1) as f64;
    let (mut corners, mut x) = (vec![Point::default(); cards.len()], all.min.x);
    for index in order {
        corners[index] = Point::new(x, cards[index].min.y);
        x += cards[index].width() + gap;
    }
    corners
}
