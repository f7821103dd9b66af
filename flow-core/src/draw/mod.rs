//! Diagrams of a file's flows, made from the view alone.

mod look;
mod mermaid;
mod svg;

use crate::convert::File;
use crate::document::Document;
use crate::filenames::{safe_stem, stem_of};
use crate::geometry::Point;
use crate::tree::Key;
use crate::view::Flow;
use look::Palette;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Notation {
    #[default]
    Mermaid,
    Svg,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// What to draw, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub notation: Notation,
    pub theme: Theme,
    /// Of the flow file. The diagram is named after it.
    pub filename: String,
    /// None for every flow of the file.
    pub flow: Option<Key>,
    /// A flow that is on a canvas, with those of its cards that are shown where nothing has stored them.
    pub on_canvas: Option<(Key, Vec<(Key, Point)>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagram {
    pub file: File,
    /// The width and height of a picture, in pixels.
    pub extent: Option<(f64, f64)>,
    /// Why it may not show everywhere.
    pub notes: Vec<String>,
}

impl Document {
    /// A flow with faults is drawn as it stands.
    pub fn draw(&self, drawing: &Drawing) -> Diagram {
        let all = self.view().flows();
        let flows: Vec<&Flow> = all.iter().filter(|flow| drawing.flow.is_none_or(|key| key == flow.key)).collect();
        let stem = match flows[..] {
            [flow] if all.len() > 1 => safe_stem(&format!("{} {}", stem_of(&drawing.filename), flow.label())),
            _ => safe_stem(stem_of(&drawing.filename)),
        };
        let palette = Palette::of(drawing.theme);
        match drawing.notation {
            Notation::Mermaid => {
                let (text, notes) = mermaid::write(self, &flows, &palette);
                Diagram { file: File { name: stem + ".mmd", text }, extent: None, notes }
            }
            Notation::Svg => {
                let (text, size) = svg::write(self, &flows, drawing, &palette);
                let extent = Some((size.width, size.height));
                Diagram { file: File { name: stem + ".svg", text }, extent, notes: Vec::new() }
            }
        }
    }
}

/// Whether neither XML nor a terminal can be given this character as it is.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')
}
