use super::icon;
use leptos::prelude::*;

pub fn search_box(label: &'static str, query: RwSignal<String>) -> impl IntoView {
    view! {
        <label class="search">
            {icon("search")}
            <input
                class="input"
                type="search"
                dir="auto"
                placeholder=label
                aria-label=label
                autocomplete="off"
                prop:value=query
                on:input=move |event| query.set(event_target_value(&event))
            />
        </label>
    }
}

/// Controls that a read-only page does not show. One element can have the class `edits` instead.
pub fn editing(controls: AnyView) -> AnyView {
    view! { <div class="contents edits">{controls}</div> }.into_any()
}

/// One of a row of buttons, of which one is pressed.
pub fn segment(
    label: &'static str,
    is_chosen: impl Fn() -> bool + Send + Sync + 'static,
    choose: impl Fn() + 'static,
) -> AnyView {
    let (is_chosen, choose): (_, Box<dyn Fn()>) = (Signal::derive(is_chosen), Box::new(choose));
    view! { <button type="button" aria-pressed=move || is_chosen.get().to_string() on:click=move |_| choose()>{label}</button> }
        .into_any()
}

/// `class` is that of a `.button`.
pub fn button(
    class: &'static str,
    symbol: Option<&'static str>,
    label: &'static str,
    action: impl Fn() + 'static,
) -> AnyView {
    let action: Box<dyn Fn()> = Box::new(action);
    view! { <button type="button" class=class on:click=move |_| action()>{symbol.map(icon)}{label}</button> }.into_any()
}
