use super::{icon, prose};
use leptos::prelude::*;

/// Stands in for content that is missing, and says what to do about it.
#[component]
pub fn Notice(symbol: &'static str, #[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <section class="notice">
            <span class="notice-icon">{icon(symbol)}</span>
            <h2 dir="auto">{title}</h2>
            {children()}
        </section>
    }
}

pub fn signed_out_notice() -> impl IntoView {
    view! {
        <Notice symbol="lock" title="You are signed out">
            <p>"Open the sign-in link that Turnwise printed when it started. For a new link, run this where the server runs:"</p>
            <code class="command">"turnwise login-link"</code>
            <small class="muted">{prose("If the server was started with `--data` or `--database`, add the same here.")}</small>
        </Notice>
    }
}
