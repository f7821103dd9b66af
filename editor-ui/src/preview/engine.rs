//! Choosing the engine, where the flow's format has several.

use super::Preview;
use crate::inspector::keyed;
use crate::session::Session;
use flow_core::dialect;
use flow_core::intent::Intent;
use flow_core::preview::Act;
use flow_core::run::Mode;
use flow_core::testing::TestChange;
use leptos::prelude::*;

/// Has the flow remember it, as one undo step.
pub fn remember(session: Session, mode: &'static Mode) {
    if untrack(|| session.with_document(|document| document.mode() != mode))
        && session.perform(Intent::Tests(TestChange::SetMode(mode))).is_some()
    {
        session.offer_undo(format!("The flow now runs on {}", mode.named()));
    }
}

/// It is nothing for a format with one engine. With no `choose`, it only says which.
pub fn switch(
    session: Session,
    chosen: Signal<&'static str>,
    choose: Signal<Option<Callback<&'static Mode>>>,
) -> AnyView {
    let segment = move |mode: &'static Mode| {
        view! {
            <button
                type="button"
                title=mode.help
                aria-pressed=move || (chosen.get() == mode.id).to_string()
                disabled=move || choose.read().is_none()
                on:click=move |_| choose.get_untracked().into_iter().for_each(|choose| choose.run(mode))
            >
                {mode.label}
            </button>
        }
    };
    keyed::switch(Memo::new(move |_| session.with_document(|document| document.dialect().id())), move |id| {
        let modes = dialect::by_id(id).map(|dialect| dialect.modes()).filter(|modes| modes.len() > 1);
        let control = |modes: &'static [Mode]| {
            view! {
                <div class="engine-switch">
                    <span aria-hidden="true">"Engine"</span>
                    <div class="segments" role="group" aria-label="Engine">{modes.iter().map(segment).collect_view()}</div>
                </div>
            }
        };
        modes.map(control).into_any()
    })
}

/// Whoever cannot edit the flow chooses for this preview alone.
pub(super) fn bar(preview: Preview) -> AnyView {
    let session = preview.session;
    let chosen = preview.part(|scene| Mode::by_id(&scene.mode).map_or("", |mode| mode.id));
    let choose = Callback::new(move |mode: &'static Mode| {
        preview.own_mode.set(session.is_read_only_now().then_some(mode));
        if !session.is_read_only_now() {
            remember(session, mode);
        }
        if chosen.get_untracked() != mode.id {
            preview.act(Act::Again(None));
        }
    });
    let is_own = move || preview.own_mode.get().is_some_and(|own| own != session.with_document(|it| it.mode()));
    let note = keyed::when(is_own, || view! { <p>"Only in this preview"</p> }.into_any());
    view! { <div class="preview-engine">{switch(session, chosen.into(), Signal::stored(Some(choose)))}{note}</div> }
        .into_any()
}
