//! Drawing on a 2D canvas, in flow coordinates, with as much detail as the zoom can show.

use super::Colours;
use crate::canvas::model::{Block, Line, Mark, Tone, Viewport};
use flow_core::catalog::Hue;
use flow_core::geometry::{Point, Rect};
use flow_core::layout::Curve;
use flow_core::view::EdgeStyle;
use flow_core::view::card::CORNER;
use std::f64::consts::TAU;
use wasm_bindgen::JsValue;
use web_sys::CanvasRenderingContext2d;

/// Below this a block has no room for its title, and a curve's bends are lost.
const TITLED_ZOOM: f64 = 0.12;
const GRID: f64 = 24.0;
/// How far a jump edge is drawn where its chip is not.
const STUB: f64 = 44.0;

pub struct Painter<'a> {
    context: &'a CanvasRenderingContext2d,
    colours: &'a Colours,
    view: Viewport,
    /// One CSS pixel, in flow units.
    pixel: f64,
    /// Whether cards will lie over this picture.
    has_cards: bool,
}

impl<'a> Painter<'a> {
    /// `density` is the number of the canvas's own pixels in a CSS pixel.
    pub fn new(context: &'a CanvasRenderingContext2d, colours: &'a Colours, view: Viewport, density: f64) -> Self {
        let (scale, offset) = (view.zoom * density, view.offset * density);
        _ = context.set_transform(scale, 0.0, 0.0, scale, offset.x, offset.y);
        Self { context, colours, view, pixel: 1.0 / view.zoom, has_cards: false }
    }

    pub fn under_cards(self, has_cards: bool) -> Self {
        Self { has_cards, ..self }
    }

    pub fn ground(&self, region: Rect) {
        self.context.set_fill_style_str(&self.colours.ground);
        self.fill(region);
        if !self.has_cards {
            return;
        }
        // A dotted line for each row is far fewer calls than a dot each.
        let pitch = if self.view.zoom < 0.8 { 2.0 * GRID } else { GRID };
        let first = Point::new((region.min.x / pitch).floor(), (region.min.y / pitch).floor()) * pitch;
        self.pen(&self.colours.grid, 1.25, &[1.25 * self.pixel, pitch - 1.25 * self.pixel]);
        for row in 0..=(region.height() / pitch) as u32 + 1 {
            self.context.begin_path();
            self.segment(
                first + Point::new(0.0, f64::from(row) * pitch),
                Point::new(region.max.x, first.y + f64::from(row) * pitch),
            );
            self.context.stroke();
        }
    }

    /// In a `tone`, or else as usual. Lit lines are `bold`.
    pub fn lines(&self, lines: &[&Line], tone: Option<Tone>, bold: bool) {
        let readable = self.has_cards;
        for style in [EdgeStyle::Normal, EdgeStyle::Fallback, EdgeStyle::Inactive] {
            let colour = tone.map_or(self.colours.edge.as_str(), |tone| self.colours.tone(tone));
            let width = if readable { 1.5 } else { 1.0 } + f64::from(u8::from(bold));
            self.pen(colour, width, &self.dashes(style));
            self.context.begin_path();
            for line in lines.iter().filter(|line| line.style == style) {
                match (line.is_jump, readable) {
                    (true, true) => {}
                    (true, false) => self.segment(line.from, line.from + Point::new(STUB, 0.0)),
                    (false, false) if self.view.zoom < TITLED_ZOOM => self.segment(line.from, line.to),
                    (false, false) => _ = self.curve(&line.curve()),
                    // Thick lines are far quicker to fill one by one than as one path.
                    (false, true) => self.arrow(&line.curve()),
                }
            }
            if !readable {
                self.context.stroke();
            }
        }
    }

    /// In a `tint`, or else each in the hue of its kind.
    pub fn blocks(&self, blocks: &[&Block], tint: Option<Hue>) {
        if self.view.zoom < TITLED_ZOOM {
            return self.plain_blocks(blocks, tint);
        }
        let size = (self.view.zoom * 36.0).clamp(7.0, 18.0) * self.pixel;
        self.context.set_font(&format!("550 {size}px {}", self.colours.font));
        self.context.set_text_align("center");
        self.context.set_text_baseline("middle");
        self.pen("", 1.0, &[]);
        for block in blocks {
            let hue = tint.unwrap_or(block.facts.kind.hue);
            self.rounded(block.rect, CORNER.max(2.0 * self.pixel));
            self.context.set_fill_style_str(self.colours.tint(hue));
            self.context.set_stroke_style_str(self.colours.hue(hue));
            self.context.fill();
            self.context.stroke();
            self.title(block, size);
        }
    }

    /// What a badge is to a card, this is to a block.
    pub fn dot(&self, block: &Block, tone: Tone) {
        let radius = (self.view.zoom * 24.0).clamp(2.0, 5.5) * self.pixel;
        self.pen(&self.colours.ground, 1.5, &[]);
        self.context.set_fill_style_str(self.colours.tone(tone));
        self.context.begin_path();
        _ = self.context.arc(block.rect.max.x, block.rect.min.y, radius, 0.0, TAU);
        self.context.stroke();
        self.context.fill();
    }

    /// Each at least a pixel across.
    pub fn plain_blocks(&self, blocks: &[&Block], tint: Option<Hue>) {
        for &hue in Hue::ALL {
            self.context.set_fill_style_str(self.colours.hue(hue));
            for Block { rect, .. } in blocks.iter().filter(|block| tint.unwrap_or(block.facts.kind.hue) == hue) {
                self.context.fill_rect(
                    rect.min.x,
                    rect.min.y,
                    rect.width().max(self.pixel),
                    rect.height().max(self.pixel),
                );
            }
        }
    }

    pub fn marks(&self, marks: &[Mark]) {
        let colour = |tone| self.colours.tone(tone);
        for mark in marks {
            match *mark {
                Mark::Line(ref curve, style, tone) => {
                    self.pen(colour(tone), if self.has_cards { 2.0 } else { 1.5 }, &self.dashes(style));
                    self.arrow(curve);
                }
                Mark::Block(ref block) => self.blocks(&[block], None),
                Mark::Outline(rect, tone) => {
                    self.pen(colour(tone), 2.0, &[]);
                    self.rounded(rect.grown(2.0 * self.pixel), CORNER + 2.0 * self.pixel);
                    self.context.stroke();
                }
                Mark::Sign(rect, tone) => self.sign(rect, tone),
                Mark::Guide([from, to]) => {
                    self.pen(self.colours.hue(Hue::Pink), 1.0, &[]);
                    // Just clear of the cards, which would hide it.
                    let clear = Point::new(-3.0, -3.0);
                    self.context.begin_path();
                    self.segment(from + clear, to + clear);
                    self.context.stroke();
                }
                Mark::Frame(rect) => {
                    self.pen(colour(Tone::Accent), 1.0, &[]);
                    self.context.stroke_rect(rect.min.x, rect.min.y, rect.width(), rect.height());
                    self.context.set_global_alpha(0.1);
                    self.fill(rect);
                    self.context.set_global_alpha(1.0);
                }
            }
        }
    }

    fn sign(&self, rect: Rect, tone: Tone) {
        let sign = match tone {
            Tone::Success => "+",
            Tone::Danger => "−",
            _ => "~",
        };
        self.pen(self.colours.tone(tone), 1.0, &[]);
        self.context.begin_path();
        _ = self.context.arc(rect.max.x, rect.min.y, 8.0 * self.pixel, 0.0, TAU);
        self.context.fill();
        self.context.set_font(&format!("700 {}px {}", 13.0 * self.pixel, self.colours.font));
        self.context.set_text_align("center");
        self.context.set_text_baseline("middle");
        self.context.set_fill_style_str(&self.colours.ground);
        _ = self.context.fill_text(sign, rect.max.x, rect.min.y);
    }

    fn title(&self, block: &Block, size: f64) {
        let (room, leading) = (block.rect.width() - 6.0 * self.pixel, size * 1.15);
        let most = ((block.rect.height() - 2.0 * self.pixel) / leading) as usize;
        let lines = wrap(&block.facts.title, (room / (size * 0.52)) as usize, most.clamp(1, 4));
        let middle = block.rect.center();
        self.context.set_fill_style_str(&self.colours.text);
        for (index, line) in lines.iter().enumerate() {
            let y = middle.y + (index as f64 - (lines.len() - 1) as f64 / 2.0) * leading;
            _ = self.context.fill_text_with_max_width(line, middle.x, y, room);
        }
    }

    fn dashes(&self, style: EdgeStyle) -> Vec<f64> {
        let pattern = if self.view.zoom >= TITLED_ZOOM { style.dashes() } else { &[] };
        pattern.iter().map(|length| length * self.pixel).collect()
    }

    /// `width` is in CSS pixels.
    fn pen(&self, colour: &str, width: f64, dashes: &[f64]) {
        self.context.set_stroke_style_str(colour);
        self.context.set_fill_style_str(colour);
        self.context.set_line_width(width * self.pixel);
        _ = self.context.set_line_dash(&dashes.iter().copied().map(JsValue::from).collect::<js_sys::Array>());
    }

    fn arrow(&self, curve: &Curve) {
        self.context.begin_path();
        let to = self.curve(curve);
        self.context.stroke();
        self.context.begin_path();
        if self.has_cards {
            curve.arrowhead().into_iter().for_each(|corner| self.context.line_to(corner.x, corner.y));
        } else {
            _ = self.context.arc(to.x, to.y, 2.5 * self.pixel, 0.0, TAU);
        }
        self.context.fill();
    }

    /// Returns where it ends.
    fn curve(&self, curve: &Curve) -> Point {
        let mut at = curve.start();
        self.context.move_to(at.x, at.y);
        for &[a, b, end] in curve.segments() {
            self.context.bezier_curve_to(a.x, a.y, b.x, b.y, end.x, end.y);
            at = end;
        }
        at
    }

    fn segment(&self, from: Point, to: Point) {
        self.context.move_to(from.x, from.y);
        self.context.line_to(to.x, to.y);
    }

    fn rounded(&self, rect: Rect, radius: f64) {
        self.context.begin_path();
        _ = self.context.round_rect_with_f64(rect.min.x, rect.min.y, rect.width(), rect.height(), radius);
    }

    fn fill(&self, rect: Rect) {
        self.context.fill_rect(rect.min.x, rect.min.y, rect.width(), rect.height());
    }
}

/// At most `most` lines of about `width` narrow letters. A word that is a little too long stays whole, to be squeezed.
fn wrap(title: &str, width: usize, most: usize) -> Vec<String> {
    let words = title.replace(" — ", " ").replace('_', " ");
    let longest = words.split(' ').map(textwrap::core::display_width).max().unwrap_or_default();
    let options = textwrap::Options::new(width.max(4)).break_words(longest > 2 * width);
    let mut lines: Vec<String> = textwrap::wrap(&words, options).into_iter().map(Into::into).collect();
    if lines.len() > most {
        lines.truncate(most);
        lines.last_mut().into_iter().for_each(|last| last.push('…'));
    }
    lines
}
