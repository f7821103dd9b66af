use super::icon;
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

/// Stands there for the moment that it takes to reach the sign-in page.
pub fn signed_out_notice() -> impl IntoView {
    if crate::local::is_on() {
        return crate::local::signed_out();
    }
    crate::people::go_to_sign_in();
    view! { <p class="opening" role="status">"Taking you to sign in…"</p> }.into_any()
}
