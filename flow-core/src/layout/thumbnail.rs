//! A flow as a small picture, with none of its text.

use super::graph::Graph;
use super::{Curve, Jumps, displayed};
use crate::catalog::Hue;
use crate::geometry::{Point, Rect, Size};
use crate::view::{Flow, card};
use std::collections::BTreeMap;
use std::fmt::{self, Write};

const FRAME: Size = Size { width: 320.0, height: 160.0 };
const PADDING: f64 = 12.0;
const LARGEST_SCALE: f64 = 0.2;
/// Below this scale a card is too small to show its header apart.
const SMALLEST_DETAIL: f64 = 0.07;
/// A flow with more cards than this is drawn as a mosaic.
const MOST_CARDS: usize = 250;
const MOST_LINES: usize = 300;
const MOST_DOTS: usize = 1500;
const TILE: f64 = 5.0;

/// An SVG of the displayed layout, for a light or a dark background.
pub fn thumbnail(flow: &Flow) -> String {
    let mut svg = String::new();
    // Writing to a string does not fail.
    let _ = Thumbnail::of(flow).write(&mut svg);
    svg
}

struct Thumbnail<'f> {
    flow: &'f Flow,
    cards: Vec<Rect>,
    lines: Vec<Curve>,
    centre: Point,
    scale: f64,
}

impl<'f> Thumbnail<'f> {
    fn of(flow: &'f Flow) -> Self {
        let corners = displayed(flow).into_iter().zip(flow.nodes());
        let cards: Vec<Rect> = corners.map(|(corner, node)| Rect::new(corner, node.size)).collect();
        let lines = if cards.len() > MOST_CARDS { Vec::new() } else { lines(flow, &cards) };
        let bounds = Rect::around(cards.iter().copied().chain(lines.iter().map(Curve::bounds))).unwrap_or_default();
        let fit = |room: f64, length: f64| (room - 2.0 * PADDING) / length;
        let scale = fit(FRAME.width, bounds.width()).min(fit(FRAME.height, bounds.height())).min(LARGEST_SCALE);
        Self { flow, cards, lines, centre: bounds.center().rounded(), scale }
    }

    fn write(&self, svg: &mut String) -> fmt::Result {
        let Size { width, height } = FRAME;
        let (left, top) = (-width / 2.0, -height / 2.0);
        write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        write!(svg, r#"viewBox="{left} {top} {width} {height}" stroke-linecap="round">"#)?;
        if self.cards.len() > MOST_CARDS {
            self.write_mosaic(svg)?;
        } else {
            let Point { x, y } = Point::default() - self.centre;
            write!(svg, r#"<g transform="scale({}) translate({x} {y})">"#, self.scale as f32)?;
            self.write_lines(svg)?;
            self.write_cards(svg)?;
            svg.push_str("</g>");
        }
        write!(svg, "</svg>")
    }

    fn write_lines(&self, svg: &mut String) -> fmt::Result {
        let (stroke, width) = (colour(Hue::Slate), (0.8 / self.scale).round());
        write!(svg, r#"<path fill="none" stroke="{stroke}" stroke-opacity=".6" stroke-width="{width}" d=""#)?;
        self.lines.iter().for_each(|curve| curve.svg_path(svg));
        write!(svg, r#""/>"#)
    }

    fn write_cards(&self, svg: &mut String) -> fmt::Result {
        for (card, node) in self.cards.iter().zip(self.flow.nodes()) {
            let (Point { x, y }, hue) = (card.min.rounded(), colour(node.kind.hue));
            let Size { width, height } = node.size;
            write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{hue}" "#)?;
            if self.scale < SMALLEST_DETAIL {
                write!(svg, r#"rx="32" fill-opacity=".8"/>"#)?;
            } else {
                let (outline, left, level) = ((1.0 / self.scale).round(), x + 30.0, y + height.min(56.0) / 2.0);
                write!(svg, r#"rx="20" fill-opacity=".2" stroke="{hue}" stroke-width="{outline}"/>"#)?;
                write!(svg, r#"<path d="M{left} {level}h110" stroke="{hue}" stroke-width="14"/>"#)?;
            }
        }
        Ok(())
    }

    /// One dot for each tile of the frame that has a card in it, in the hue of the first.
    fn write_mosaic(&self, svg: &mut String) -> fmt::Result {
        // Tiles finer than the cards' spacing keep rows even; coarser ones keep the picture small.
        let side = if self.cards.len() > MOST_DOTS { TILE } else { 1.0 };
        let mut tiles = BTreeMap::new();
        for (card, node) in self.cards.iter().zip(self.flow.nodes()) {
            let header = card.min + Point::new(card::WIDTH, card::HEADER) * 0.5;
            let tile = ((header - self.centre) * (self.scale / side)).rounded() * side;
            tiles.entry((tile.x as i32, tile.y as i32)).or_insert(node.kind.hue);
        }
        for &hue in Hue::ALL.iter().filter(|&hue| tiles.values().any(|used| used == hue)) {
            write!(svg, r#"<path stroke="{}" stroke-width="3.4" d=""#, colour(hue))?;
            for ((x, y), _) in tiles.iter().filter(|(_, used)| **used == hue) {
                write!(svg, "M{x} {y}h0")?;
            }
            write!(svg, r#""/>"#)?;
        }
        Ok(())
    }
}

fn lines(flow: &Flow, cards: &[Rect]) -> Vec<Curve> {
    let (graph, jumps) = (Graph::of(flow), Jumps::of(flow));
    let curves = graph.links().iter().filter_map(|link| {
        let (source, target) = (cards[link.from], cards[link.to]);
        let from = source.min + flow.nodes()[link.from].port_offset(link.row);
        let is_line = !jumps.is_jump(link.edge, from, target.min + card::INPUT);
        is_line.then(|| Curve::between_cards(source, from, target))
    });
    curves.take(MOST_LINES).collect()
}

fn colour(hue: Hue) -> &'static str {
    match hue {
        Hue::Green => "#22a565",
        Hue::Blue => "#3b82f6",
        Hue::Violet => "#8b5cf6",
        Hue::Amber => "#e5a00d",
        Hue::Teal => "#14b8a6",
        Hue::Pink => "#ec4899",
        Hue::Orange => "#f97316",
        Hue::Red => "#ef4444",
        Hue::Slate => "#7c8799",
    }
}
