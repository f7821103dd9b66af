//! The frame of the chat: its tools, the transcript, and what goes on below it.

use super::state::afresh;
use super::{Preview, Sheet, asking, dock, engine, lighting, line, mocks, setup, variables, widgets};
use crate::inspector::keyed;
use crate::ui::{button, icon, icon_button, prose};
use flow_core::preview::{Act, Trouble};
use flow_core::run::Status;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{KeyboardEvent, ResizeObserver};

/// So many lines are drawn, until more are asked for.
const PAGE: usize = 300;

pub fn panel() -> AnyView {
    let Some(preview) = super::CURRENT.get() else { return ().into_any() };
    preview.catch_up();
    let edited = crate::finder::after_edits(preview.session);
    Effect::watch(move || edited.track(), move |_, _, _| preview.act(Act::Refresh), false);
    lighting::light_path(preview);
    // A stray key must not delete or move what is selected on the canvas.
    let pressed = |event: KeyboardEvent| {
        if !event.ctrl_key() && !event.meta_key() && event.key() != "F8" {
            event.stop_propagation();
        }
    };
    // The list of calls is there once the flow has started.
    let is_ready = preview.part(|scene| scene.here.is_some() || scene.trouble.is_some());
    let sheet = Memo::new(move |_| preview.sheet.get().filter(|_| is_ready.get()));
    let sheet = afresh(sheet, move |sheet| match sheet {
        Some(Sheet::Setup) => setup::dialog(preview),
        Some(Sheet::Mocks) => mocks::dialog(preview, None),
        Some(Sheet::MockFor(call, stop)) => mocks::dialog(preview, Some((*call, stop))),
        None => ().into_any(),
    });
    let has_no_test = preview.part(|scene| scene.is_stuck || !scene.can_go_back && scene.status != Status::Ended);
    view! {
        <section class="preview" aria-label="Preview" on:keydown=pressed>
            {tools(preview)}
            {engine::bar(preview)}
            {keyed::when(move || preview.shows_variables.get(), move || variables::drawer(preview))}
            {transcript(preview)}
            {dock::dock(preview)}
            <footer class="preview-foot">
                {asking::switch(preview)}
                <button
                    type="button"
                    class="button ghost small edits"
                    disabled=has_no_test
                    on:click=move |_| preview.act(Act::Record)
                >
                    {icon("flask-conical")}
                    "Save as test"
                </button>
            </footer>
            {sheet}
        </section>
    }
    .into_any()
}

fn tools(preview: Preview) -> AnyView {
    let has_no_past = preview.part(|scene| !scene.can_go_back);
    let (variables, calls) = (preview.part(|scene| scene.variables.len()), preview.part(|scene| scene.calls.len()));
    let has_news = preview.part(|scene| scene.variables.iter().any(|variable| variable.is_changed));
    let mocks = move || button("button ghost small", Some("plug"), "Mocks", move || preview.show_sheet(Sheet::Mocks));
    view! {
        <header class="preview-bar">
            <button
                type="button"
                class="button ghost small"
                aria-expanded=move || preview.shows_variables.get().to_string()
                on:click=move |_| preview.shows_variables.update(|shows| *shows = !*shows)
            >
                {icon("variable")}
                "Variables"
                <b class="preview-count" class:changed=has_news>{variables}</b>
            </button>
            {keyed::when(move || calls.get() != 0, mocks)}
            <span class="spacer" />
            <button
                type="button"
                class="icon-button"
                title="Step back"
                aria-label="Step back"
                disabled=has_no_past
                on:click=move |_| preview.act(Act::Back(None))
            >
                {icon("step-back")}
            </button>
            {icon_button("rotate-ccw", "Restart", move || preview.act(Act::Again(None)))}
            {icon_button("settings", "Choose where to start", move || preview.show_sheet(Sheet::Setup))}
        </header>
    }
    .into_any()
}

fn transcript(preview: Preview) -> AnyView {
    let (log, most) = (NodeRef::<Div>::new(), RwSignal::new(PAGE));
    let latest = move || preview.lines.with(|lines| lines[lines.len().saturating_sub(most.get())..].to_vec());
    let earlier = keyed::when(
        move || preview.lines.read().len() > most.get(),
        move || button("button small", None, "Show earlier turns", move || most.update(|most| *most += PAGE)),
    );
    let (widgets, trouble) = (preview.part(widgets::on_screen), preview.part(|scene| scene.trouble.clone()));
    let show_end = move || {
        log.try_get_untracked().flatten().into_iter().for_each(|log| log.set_scroll_top(log.scroll_height()));
    };
    Effect::new(move || {
        _ = (preview.lines.track(), preview.asking.track(), widgets.read(), trouble.read());
        request_animation_frame(show_end);
    });
    // What opens above or below must not cover the latest lines.
    log.on_load(move |log| {
        let resized = Closure::<dyn Fn()>::new(show_end).into_js_value();
        ResizeObserver::new(resized.unchecked_ref()).into_iter().for_each(|observer| observer.observe(&log));
    });
    view! {
        <div class="preview-log" data-fleeting="" role="log" aria-label="Conversation" tabindex="0" node_ref=log>
            {setup::summary(preview)}
            {earlier}
            <For each=latest key=|(id, _)| *id children=move |(_, shown)| line::line(preview, &shown) />
            {asking::progress(preview)}
            {afresh(widgets, move |shown| widgets::widgets(preview, shown))}
            {afresh(trouble, move |shown| shown.map(|shown| fault(preview, shown)).into_any())}
        </div>
    }
    .into_any()
}

fn fault(preview: Preview, Trouble { why, place }: Trouble) -> AnyView {
    view! {
        <div class="preview-alert" data-tone="danger" role="alert">
            {icon("circle-alert")}
            <div><p dir="auto">{prose(&why)}</p>{place.map(|place| line::link(preview, place, "Show where".into()))}</div>
        </div>
    }
    .into_any()
}
