//! A sticky note, as `canvas.css` shows it.

use super::measure::Font;
use super::pen::{Align, Pen};
use super::text::{Run, wrap_plain};
use crate::catalog::Hue;
use crate::document::Note;
use crate::geometry::{Point, Rect, Size};
use crate::view::card::WIDTH;

const FONT: Font = Font { size: 13.0, weight: 400 };
const LINE: f64 = 20.0;
const GRIP: f64 = 22.0;
const MARGIN: f64 = 12.0;
const LEAST_HEIGHT: f64 = 110.0;
const MOST_LINES: usize = 200;

pub struct Sticky {
    pub rect: Rect,
    lines: Vec<Run>,
}

impl Sticky {
    pub fn of(note: &Note) -> Self {
        let paragraph = |text| {
            let lines = wrap_plain(text, FONT, WIDTH - 2.0 * MARGIN, MOST_LINES);
            if lines.is_empty() { vec![Run::default()] } else { lines }
        };
        let lines: Vec<Run> = note.text.lines().flat_map(paragraph).take(MOST_LINES).collect();
        let height = (GRIP + lines.len() as f64 * LINE + MARGIN).max(LEAST_HEIGHT);
        Self { rect: Rect::new(note.corner, Size { width: WIDTH, height }), lines }
    }
}

impl Pen<'_> {
    pub fn note(&mut self, Sticky { rect, lines }: &Sticky) {
        let palette = self.palette;
        let outline = palette.hue(Hue::Amber);
        self.outlined(
            rect.grown(0.5),
            6.5,
            palette.warning_tint,
            format_args!(r#" stroke="{outline}" stroke-opacity=".45""#),
        );
        for (index, line) in lines.iter().enumerate() {
            let (x, align) = if line.is_right_to_left { (WIDTH - MARGIN, Align::Right) } else { (MARGIN, Align::Left) };
            self.text(line, rect.min + Point::new(x, GRIP + (index as f64 + 0.5) * LINE), align, FONT, palette.text);
        }
    }
}
