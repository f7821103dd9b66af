//! Controls whose value is picked rather than typed.

use super::bound::Bound;
use super::fold::tool;
use super::keyed;
use super::picker::node_picker;
use flow_core::form::{Input, Offer};
use leptos::html;
use leptos::prelude::*;

pub fn toggle(bound: Bound) -> AnyView {
    let element = NodeRef::<html::Input>::new();
    let switched = move |event| {
        bound.perform(|input, document| Some(input.toggle(document, event_target_checked(&event))));
        element.get().into_iter().for_each(|element| element.set_checked(bound.read(Input::is_on)));
    };
    // Without a default, unset may mean something other than off.
    let can_unset = move || bound.input.read().field.default.is_none();
    view! {
        <div class="with-tools">
            {keyed::when(can_unset, move || clear(bound, "rotate-ccw"))}
            <input
                {..bound.identity().attributes()}
                node_ref=element
                type="checkbox"
                role="switch"
                class="switch"
                disabled=move || bound.panel.session.is_read_only()
                prop:checked=move || bound.read(Input::is_on)
                on:change=switched
            />
        </div>
    }
    .into_any()
}

pub fn select(bound: Bound) -> AnyView {
    let element = NodeRef::<html::Select>::new();
    let options = Memo::new(move |_| bound.read(Input::options));
    let current = Memo::new(move |_| bound.read(Input::text));
    let chosen = move |event| {
        let value = event_target_value(&event);
        bound.perform(|input, document| input.choose(document, Some(value.as_str()).filter(|value| !value.is_empty())));
        element.get().into_iter().for_each(|element| element.set_value(&current.get()));
    };
    let option = move |Offer { value, label, .. }| {
        view! { <option value=value.clone() prop:selected=move || (options.track(), current.get() == value).1>{label}</option> }
    };
    view! {
        <select
            {..bound.identity().attributes()}
            node_ref=element
            class="input"
            disabled=move || bound.panel.session.is_read_only()
            class:unset=move || current.read().is_empty()
            on:change=chosen
        >
            {move || options.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

pub fn node(bound: Bound) -> AnyView {
    let session = bound.panel.session;
    let current = Memo::new(move |_| {
        let id = Some(bound.read(Input::text)).filter(|id| !id.is_empty())?;
        session.with(|_, flow| Offer::naming(flow, &id))
    });
    let pick = move |id: String| bound.perform(|input, document| input.choose(document, Some(&id)));
    let picker = node_picker(
        session,
        bound.identity(),
        bound.input.with(|input| input.end),
        "Choose a node",
        current,
        Box::new(pick),
    );
    view! { <div class="with-tools">{picker}{clear(bound, "x")}</div> }.into_any()
}

/// Removes an optional field, while it has a value.
pub fn clear(bound: Bound, symbol: &'static str) -> AnyView {
    let label = Signal::derive(move || format!("Clear {}", bound.label().get()));
    keyed::when(
        move || bound.read(|input, document| input.may_be_absent() && input.is_set(document)),
        move || tool(symbol, label, move || bound.perform(Input::clear)),
    )
}
