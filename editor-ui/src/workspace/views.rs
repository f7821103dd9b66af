//! The stage. A new view is one more row of `VIEWS`, and gets its place in the switch and its command with it.

use super::tabs::open_pane;
use super::{Frame, Pane, banner};
use crate::canvas::Canvas;
use crate::inspector::keyed;
use crate::session::Holding;
use crate::ui::icon;
use crate::{later, source};
use leptos::prelude::*;

pub const CANVAS: &str = "canvas";
pub const SOURCE: &str = "source";

pub const VIEWS: &[Pane] = &[
    // The canvas is always there, so that it keeps its place and goes on taking commands.
    Pane { id: CANVAS, label: "Canvas", icon: "workflow", build: || ().into_any() },
    Pane { id: "script", label: "Script", icon: "file-text", build: || later::pane(|parts| parts.script()) },
    Pane { id: SOURCE, label: "Source", icon: "code", build: || later::pane(|parts| parts.source()) },
];

pub(super) fn stage(frame: Frame) -> AnyView {
    let Frame { session, dragging, .. } = frame;
    let is_covered = move || frame.view.get() != CANVAS;
    view! {
        <main class="stage">
            <div
                class="canvas-holder"
                inert=is_covered
                on:dragenter=move |event| dragging.allow_drop(&event)
                on:dragover=move |event| dragging.allow_drop(&event)
                on:drop=move |event| dragging.drop_at(session, &event)
            >
                <Canvas />
            </div>
            <div class="stage-view" hidden=move || !is_covered()>{open_pane(VIEWS, frame.view)}</div>
            {keyed::when(move || frame.converting.is_open(), move || later::extra(move |parts| parts.conversion_overlay(frame)))}
            {crate::testing::drawer(frame)}
            {matches!(session.holding, Holding::Version(_)).then(|| later::extra(move |parts| parts.version_banner(session)))}
            {if crate::local::is_on() { crate::local::banner(session) } else { banner::Banner().into_any() }}
            {source::notice(move || frame.show_view(SOURCE))}
        </main>
    }
    .into_any()
}

pub(super) fn switch(frame: Frame) -> Option<AnyView> {
    let choice = move |pane: &'static Pane| {
        view! {
            <button
                type="button"
                title=pane.label
                aria-label=pane.label
                aria-pressed=move || (frame.view.get() == pane.id).to_string()
                on:click=move |_| frame.show_view(pane.id)
            >
                {icon(pane.icon)}
                <span>{pane.label}</span>
            </button>
        }
    };
    (VIEWS.len() > 1).then(|| {
        view! { <div class="segments view-switch" role="group" aria-label="View">{VIEWS.iter().map(choice).collect_view()}</div> }
            .into_any()
    })
}
