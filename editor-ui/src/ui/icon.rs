use flow_core::catalog::NodeKind;
use leptos::prelude::*;

/// A symbol of `assets/icons.svg`.
pub fn icon(name: &'static str) -> impl IntoView {
    view! { <svg class="icon" aria-hidden="true"><use href=format!("/assets/icons.svg#{name}") /></svg> }
}

pub fn kind_icon(kind: &'static NodeKind) -> impl IntoView {
    view! { <span class="kind-icon" data-hue=kind.hue.name()>{icon(kind.icon.name())}</span> }
}

pub fn icon_button(name: &'static str, label: &'static str, action: impl Fn() + 'static) -> AnyView {
    let action: Box<dyn Fn()> = Box::new(action);
    view! {
        <button type="button" class="icon-button" aria-label=label title=label on:click=move |_| action()>
            {icon(name)}
        </button>
    }
    .into_any()
}
