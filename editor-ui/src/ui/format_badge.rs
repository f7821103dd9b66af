use flow_core::catalog::Hue;
use flow_core::dialect::{DIALECTS, Dialect};
use leptos::prelude::*;

fn format_hue(dialect: &dyn Dialect) -> &'static str {
    const HUES: [Hue; 5] = [Hue::Violet, Hue::Teal, Hue::Orange, Hue::Blue, Hue::Pink];
    let place = DIALECTS.iter().position(|known| known.id() == dialect.id()).unwrap_or(0);
    HUES[place % HUES.len()].name()
}

pub fn format_badge(dialect: &dyn Dialect) -> impl IntoView + use<> {
    view! { <span class="badge format" data-hue=format_hue(dialect)>{dialect.label()}</span> }
}
