//! SVG elements, styled by attributes alone, since drawing and slide tools read little CSS.

use super::measure::Font;
use super::text::Run;
use crate::draw::is_unprintable;
use crate::draw::look::{self, Colour, Palette};
use crate::geometry::{Point, Rect};
use std::fmt::{self, Display, Write};

/// From the middle of a line of Inter to its baseline, as a share of its size.
const BASELINE: f64 = 0.364;

pub struct Pen<'p> {
    pub svg: String,
    pub palette: &'p Palette,
    defined_icons: Vec<&'static str>,
}

/// Where a run lies, from the point that it is given.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
    /// As `Left`, and stretched to its measured width, so that it meets its neighbours in any font.
    Fitted,
}

impl<'p> Pen<'p> {
    pub fn new(palette: &'p Palette) -> Self {
        Self { svg: String::new(), palette, defined_icons: Vec::new() }
    }

    pub fn put(&mut self, markup: fmt::Arguments<'_>) {
        // Writing to a string does not fail.
        _ = self.svg.write_fmt(markup);
    }

    /// Opens a group whose origin is `corner`.
    pub fn open(&mut self, corner: Point, attributes: impl Display) {
        self.put(format_args!(r#"<g transform="translate({} {})" {attributes}>"#, Tenths(corner.x), Tenths(corner.y)));
    }

    pub fn close(&mut self) {
        self.svg.push_str("</g>\n");
    }

    pub fn rect(&mut self, rect: Rect, radius: f64, fill: Colour) {
        self.outlined(rect, radius, fill, "");
    }

    pub fn outlined(&mut self, rect: Rect, radius: f64, fill: Colour, stroke: impl Display) {
        let [x, y, width, height, radius] = [rect.min.x, rect.min.y, rect.width(), rect.height(), radius].map(Tenths);
        self.put(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"{stroke}/>"#
        ));
    }

    pub fn port(&mut self, centre: Point, fill: Colour, stroke: Colour) {
        let [x, y] = [centre.x, centre.y].map(Tenths);
        self.put(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="4.25" fill="{fill}" stroke="{stroke}" stroke-width="1.5"/>"#
        ));
    }

    pub fn icon(&mut self, name: &'static str, corner: Point, side: f64, colour: Colour) {
        if !self.defined_icons.contains(&name) {
            self.defined_icons.push(name);
            let pen = r#"fill="none" stroke-width="2.1" stroke-linecap="round" stroke-linejoin="round""#;
            self.put(format_args!(r#"<defs><g id="icon-{name}" {pen}>{}</g></defs>"#, look::icon(name)));
        }
        let (x, y, scale) = (Tenths(corner.x), Tenths(corner.y), side / 24.0);
        self.put(format_args!(
            r##"<use xlink:href="#icon-{name}" transform="translate({x} {y}) scale({scale:.3})" stroke="{colour}"/>"##
        ));
    }

    /// `at` is level with the middle of the line.
    pub fn text(&mut self, run: &Run, at: Point, align: Align, font: Font, colour: Colour) {
        if run.text.trim().is_empty() {
            return;
        }
        let [x, y, size] = [at.x, at.y + BASELINE * font.size, font.size].map(Tenths);
        self.put(format_args!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}""#));
        if font.weight != 400 {
            self.put(format_args!(r#" font-weight="{}""#, font.weight));
        }
        match align {
            Align::Left => {}
            Align::Right => self.svg.push_str(r#" text-anchor="end""#),
            Align::Fitted => self.put(format_args!(
                r#" textLength="{}" lengthAdjust="spacingAndGlyphs" xml:space="preserve""#,
                Tenths(run.width)
            )),
        }
        // Embedding marks, as programs disagree about what `direction` does to an anchor.
        let (before, after) =
            if run.is_right_to_left && !run.is_variable { ("\u{202b}", "\u{202c}") } else { ("", "") };
        self.put(format_args!(">{before}{}{after}</text>", Escaped(&run.text)));
    }
}

/// A length, to a tenth of a pixel.
pub struct Tenths(pub f64);

impl Display for Tenths {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 * 10.0).round() as i64 {
            tenths if tenths % 10 == 0 => write!(out, "{}", tenths / 10),
            tenths => write!(out, "{}", tenths as f64 / 10.0),
        }
    }
}

/// Text for an element or a quoted attribute.
pub struct Escaped<'t>(pub &'t str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            _ => out.write_char(if is_unprintable(c) { ' ' } else { c }),
        })
    }
}
