//! Watching and setting the conversation's variables.

use super::Preview;
use crate::inspector::keyed;
use crate::ui::{icon, icon_button};
use flow_core::preview::{Act, Watched, values};
use flow_core::run::{Event, Json};
use leptos::html;
use leptos::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use web_sys::{KeyboardEvent, SubmitEvent};

const ROW_HEIGHT: i32 = 28;

fn set(preview: Preview, name: String, value: Json) {
    preview.act(Act::Send(Event::Set([(name, value)].into_iter().collect())));
}

pub fn drawer(preview: Preview) -> AnyView {
    let (count, most) = (preview.part(|scene| scene.variables.len()), RwSignal::new(keyed::PAGE * 2));
    let shown = Memo::new(move |_| preview.scene.read().variables.iter().take(most.get()).cloned().collect::<Vec<_>>());
    let rows = keyed::each(shown, |it| FxBuildHasher.hash_one(&it.name), Box::new(move |it| row(preview, it)));
    Effect::new(move || {
        let first = shown.read().iter().position(|variable| variable.is_changed);
        request_animation_frame(move || {
            let Ok(Some(drawer)) = document().query_selector(".preview-variables:not(:focus-within)") else { return };
            first.into_iter().for_each(|first| drawer.set_scroll_top(first as i32 * ROW_HEIGHT));
        });
    });
    view! {
        <div class="preview-variables" role="group" aria-label="Variables of the conversation">
            {keyed::when(move || count.get() == 0, || view! { <p class="muted">"No variable has been set yet."</p> }.into_any())}
            {rows}
            {keyed::show_more(Signal::derive(move || count.get().saturating_sub(most.get())), most)}
            {adder(Box::new(move |name, text| set(preview, name, values::read(&text))))}
        </div>
    }
    .into_any()
}

fn row(preview: Preview, variable: Memo<Watched>) -> AnyView {
    let name = move || variable.read_untracked().name.clone();
    let commit = move |event: &web_sys::Event| {
        let typed = event_target_value(event);
        if variable.try_with_untracked(|variable| variable.text != typed) == Some(true) {
            set(preview, name(), values::read(&typed));
        }
    };
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            commit(&event);
        }
    };
    view! {
        <div class="preview-variable" class:changed=move || variable.read().is_changed>
            <code class="truncate" dir="auto" title=name()>{name()}</code>
            <textarea
                class="input"
                rows="1"
                dir="auto"
                spellcheck="false"
                aria-label=name()
                aria-description=move || variable.read().is_changed.then_some("Changed in the last turn")
                prop:value=move || variable.read().text.clone()
                on:keydown=pressed
                on:change=move |event| commit(&event)
            />
            {icon_button("x", "Remove this variable", move || set(preview, name(), Json::Null))}
        </div>
    }
    .into_any()
}

/// A row for the name and the value of one more.
pub fn adder(add: Box<dyn Fn(String, String)>) -> AnyView {
    let (name, value) = (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    let submitted = move |event: SubmitEvent| {
        event.prevent_default();
        let (Some(name), Some(value)) = (name.get_untracked(), value.get_untracked()) else { return };
        add(name.value().trim().into(), value.value());
        [&name, &value].into_iter().for_each(|field| field.set_value(""));
        _ = name.focus();
    };
    view! {
        <form class="preview-variable new" on:submit=submitted>
            <input class="input" node_ref=name dir="auto" required pattern=r".*\S.*" autocomplete="off" placeholder="Name" aria-label="Name of a new variable" />
            <input class="input" node_ref=value dir="auto" autocomplete="off" placeholder="Value" aria-label="Value of the new variable" />
            <button type="submit" class="icon-button" title="Set this variable" aria-label="Set this variable">{icon("plus")}</button>
        </form>
    }
    .into_any()
}
