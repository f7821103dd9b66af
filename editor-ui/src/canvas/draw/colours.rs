use crate::canvas::model::Tone;
use flow_core::catalog::Hue;
use leptos::prelude::window;
use web_sys::Element;

/// The style sheet's colours, for painting with.
#[derive(Default)]
pub struct Colours {
    pub ground: String,
    pub grid: String,
    pub edge: String,
    pub text: String,
    pub font: String,
    /// In the order of `Tone::ALL`.
    tones: [String; Tone::ALL.len()],
    /// Each hue in full and as a tint, in the order of `Hue::ALL`.
    hues: Vec<(String, String)>,
}

impl Colours {
    pub fn of(element: &Element) -> Self {
        let Ok(Some(style)) = window().get_computed_style(element) else { return Self::default() };
        let token = |name: &str| style.get_property_value(&format!("--{name}")).unwrap_or_default();
        let hue = |hue: &Hue| (token(&format!("hue-{}", hue.name())), token(&format!("hue-{}-soft", hue.name())));
        Self {
            ground: token("bg"),
            grid: token("border-strong"),
            edge: token("edge"),
            text: token("text"),
            tones: Tone::ALL.map(|tone| token(tone.name())),
            font: token("font"),
            hues: Hue::ALL.iter().map(hue).collect(),
        }
    }

    pub fn tone(&self, tone: Tone) -> &str {
        &self.tones[tone as usize]
    }

    pub fn hue(&self, hue: Hue) -> &str {
        self.hues.get(hue as usize).map_or("", |(full, _)| full)
    }

    pub fn tint(&self, hue: Hue) -> &str {
        self.hues.get(hue as usize).map_or("", |(_, tint)| tint)
    }
}
