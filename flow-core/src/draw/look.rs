//! The editor's own colours and icons.

use super::Theme;
use crate::catalog::Hue;

const TOKENS: &str = include_str!("../../assets/tokens.css");
const ICONS: &str = include_str!("../../assets/icons.svg");

/// As `#rrggbb`.
pub type Colour = &'static str;

pub struct Palette {
    pub ground: Colour,
    pub surface: Colour,
    pub border: Colour,
    pub outline: Colour,
    pub edge: Colour,
    pub text: Colour,
    pub wording: Colour,
    pub faint: Colour,
    pub accent: Colour,
    pub accent_tint: Colour,
    pub warning: Colour,
    pub warning_tint: Colour,
    pub success: Colour,
    /// Each hue in full and as a tint, in the order of `Hue::ALL`.
    hues: Vec<(Colour, Colour)>,
}

impl Palette {
    pub fn of(theme: Theme) -> Self {
        let selector = match theme {
            Theme::Light => ":root {",
            Theme::Dark => ":root[data-theme=\"dark\"] {",
        };
        let rule = between(TOKENS, selector, "}");
        let token = |name: &str| between(rule, &format!("--{name}: "), ";");
        let hue = |hue: &Hue| (token(&format!("hue-{}", hue.name())), token(&format!("hue-{}-soft", hue.name())));
        Self {
            ground: token("bg"),
            surface: token("surface"),
            border: token("border"),
            outline: token("border-strong"),
            edge: token("edge"),
            text: token("text"),
            wording: token("text-2"),
            faint: token("text-3"),
            accent: token("accent"),
            accent_tint: token("accent-soft"),
            warning: token("warning"),
            warning_tint: token("warning-soft"),
            success: token("success"),
            hues: Hue::ALL.iter().map(hue).collect(),
        }
    }

    pub fn hue(&self, hue: Hue) -> Colour {
        self.hues[hue as usize].0
    }

    pub fn tint(&self, hue: Hue) -> Colour {
        self.hues[hue as usize].1
    }
}

/// The strokes of an icon, as SVG elements in a square of 24.
pub fn icon(name: &str) -> &'static str {
    between(ICONS, &format!("<symbol id=\"{name}\" viewBox=\"0 0 24 24\">"), "</symbol>")
}

fn between(text: &'static str, before: &str, after: &str) -> &'static str {
    text.split_once(before).and_then(|(_, rest)| rest.split_once(after)).map_or("", |(inside, _)| inside)
}

#[test]
fn every_icon_of_the_catalog_has_strokes() {
    for kind in crate::catalog::Icon::ALL {
        assert!(icon(kind.name()).starts_with('<'), "{kind:?}");
    }
}
