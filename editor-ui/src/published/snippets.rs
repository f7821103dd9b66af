//! The code that takes the published file to an agent.

use super::copy;
use crate::ui::{button, prose};
use flow_core::snippet::Snippet;
use leptos::prelude::*;

pub fn chooser(snippets: Memo<Vec<Snippet>>) -> AnyView {
    let place = RwSignal::new(0);
    let chosen =
        move |part: fn(Snippet) -> String| snippets.read().get(place.get()).cloned().map(part).unwrap_or_default();
    let tab = move |(this, snippet): (usize, Snippet)| {
        let is_pressed = move || (place.get() == this).to_string();
        view! { <button type="button" aria-pressed=is_pressed on:click=move |_| place.set(this)>{snippet.label}</button> }
    };
    view! {
        <div class="published-tabs">
            <div class="segments" role="group" aria-label="Snippet">
                {move || snippets.get().into_iter().enumerate().map(tab).collect_view()}
            </div>
            {button("button", Some("copy"), "Copy the code", move || copy(&untrack(|| chosen(|it| it.code))))}
        </div>
        <p>{move || prose(&format!("{} Put a fetch token in `TURNWISE_TOKEN`.", chosen(|it| it.help)))}</p>
        <pre class="published-code" tabindex="0" role="region" aria-label="The code">{move || chosen(|it| it.code)}</pre>
    }
    .into_any()
}
