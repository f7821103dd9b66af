//! A picture of the canvas that needs nothing outside itself, and holds no script, style sheet or HTML.

mod card;
mod measure;
mod note;
mod pen;
mod text;

use super::Drawing;
use super::look::Palette;
use crate::document::Document;
use crate::geometry::{Point, Rect, Size};
use crate::layout::{Curve, Jumps, displayed};
use crate::tree::Key;
use crate::view::card::{CHIP_WIDTH, INPUT, WIDTH};
use crate::view::{EdgeStyle, Flow, Node};
use measure::Font;
use note::Sticky;
use pen::{Align, Escaped, Pen};
use rustc_hash::{FxHashMap, FxHashSet};

/// Around each flow. It has room for a start badge.
const MARGIN: f64 = 48.0;
const HEADING: Font = Font { size: 20.0, weight: 600 };
const HEADING_HEIGHT: f64 = 32.0;
const LONGEST_HEADING: f64 = 900.0;
/// Text is measured as Inter, so the stand-ins are fonts that are no wider.
const FONTS: &str = "Inter, 'Helvetica Neue', Arial, 'Liberation Sans', 'Noto Sans', sans-serif";

/// Several flows lie one below another, each under its name.
pub fn write(document: &Document, flows: &[&Flow], drawing: &Drawing, palette: &Palette) -> (String, Size) {
    let mut pen = Pen::new(palette);
    let (mut width, mut top) = (WIDTH, MARGIN);
    for flow in flows {
        if flows.len() > 1 {
            let name = text::cut(flow.label(), HEADING, LONGEST_HEADING);
            pen.text(&name, Point::new(MARGIN, top), Align::Left, HEADING, palette.text);
            (width, top) = (width.max(name.width), top + HEADING_HEIGHT + MARGIN / 2.0);
        }
        let scene = Scene::of(document, flow, drawing);
        let bounds = scene.bounds();
        pen.open(
            (Point::new(MARGIN, top) - bounds.min).rounded(),
            format_args!(r#"data-flow="{}""#, Escaped(&flow.id)),
        );
        scene.draw(&mut pen);
        pen.close();
        (width, top) = (width.max(bounds.width()), top + bounds.height() + 2.0 * MARGIN);
    }
    let (width, height) = ((width + 2.0 * MARGIN).ceil(), (top - MARGIN).max(MARGIN).ceil());
    let title = match flows {
        [flow] if !flow.name.is_empty() => flow.name.clone(),
        _ => document.dialect().title(document.root()).unwrap_or_else(|| "Conversation flow".into()),
    };
    let start = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONTS}" text-rendering="geometricPrecision">
<title>{}</title>
<rect width="{width}" height="{height}" fill="{}"/>
"#,
        Escaped(&title),
        palette.ground,
    );
    pen.svg.insert_str(0, &start);
    pen.svg.push_str("</svg>\n");
    (pen.svg, Size { width, height })
}

struct Scene<'f> {
    flow: &'f Flow,
    /// In the order of the flow's nodes.
    cards: Vec<Rect>,
    lines: Vec<(Curve, EdgeStyle)>,
    jumps: FxHashSet<Key>,
    notes: Vec<Sticky>,
}

impl<'f> Scene<'f> {
    fn of(document: &Document, flow: &'f Flow, drawing: &Drawing) -> Self {
        let corners = on_canvas(flow, drawing).unwrap_or_else(|| displayed(flow));
        let cards: Vec<Rect> =
            corners.into_iter().zip(flow.nodes()).map(|(corner, node)| Rect::new(corner, node.size)).collect();
        let (ties, mut lines, mut jumps) = (Jumps::of(flow), Vec::new(), FxHashSet::default());
        for (index, edge) in flow.edges().iter().enumerate() {
            let Some((from, to)) = edge.from.zip(edge.to) else { continue };
            let (node, source, target) = (&flow.nodes()[from], cards[from], cards[to]);
            let port = source.min + node.port_offset(edge.row);
            if ties.is_jump(index, port, target.min + INPUT) {
                jumps.insert(edge.key);
            } else {
                lines.push((Curve::between_cards(source, port, target), node.exits[edge.row].style));
            }
        }
        let notes = document.notes_on(flow.key).map(|(_, note)| note).filter(|note| note.corner.is_drawable());
        Self { flow, cards, lines, jumps, notes: notes.map(Sticky::of).collect() }
    }

    fn bounds(&self) -> Rect {
        let with_chips = |(card, node): (&Rect, &Node)| {
            let has_chip = self.flow.edges_from(node).any(|edge| edge.to.is_none() || self.jumps.contains(&edge.key));
            card.union(card.moved(Point::new(if has_chip { CHIP_WIDTH } else { 0.0 }, 0.0)))
        };
        let cards = self.cards.iter().zip(self.flow.nodes()).map(with_chips);
        let lines = self.lines.iter().map(|(curve, _)| curve.bounds());
        Rect::around(cards.chain(lines).chain(self.notes.iter().map(|note| note.rect))).unwrap_or_default()
    }

    fn draw(&self, pen: &mut Pen<'_>) {
        let colour = pen.palette.edge;
        for (curve, style) in &self.lines {
            pen.put(format_args!(r#"<path fill="none" stroke="{colour}" stroke-width="1.5""#));
            if let [dash, gap] = style.dashes() {
                pen.put(format_args!(r#" stroke-dasharray="{dash} {gap}""#));
            }
            pen.svg.push_str(r#" d=""#);
            curve.svg_path(&mut pen.svg);
            pen.put(format_args!(r#""/><polygon fill="{colour}" points=""#));
            for Point { x, y } in curve.arrowhead() {
                pen.put(format_args!("{},{} ", pen::Tenths(x), pen::Tenths(y)));
            }
            pen.svg.push_str("\"/>\n");
        }
        for (node, card) in self.flow.nodes().iter().zip(&self.cards) {
            pen.card(self.flow, node, card.min, &self.flow.rows(node, |edge| self.jumps.contains(&edge)));
        }
        self.notes.iter().for_each(|note| pen.note(note));
    }
}

/// Where a canvas shows the cards of this flow, if one shows them all.
fn on_canvas(flow: &Flow, drawing: &Drawing) -> Option<Vec<Point>> {
    let (_, unstored) = drawing.on_canvas.as_ref().filter(|(shown, _)| *shown == flow.key)?;
    let unstored: FxHashMap<Key, Point> = unstored.iter().copied().collect();
    flow.nodes().iter().map(|node| unstored.get(&node.key).copied().or(node.corner)).collect()
}
