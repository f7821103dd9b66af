//! The Source view: the file's own text, in a code editor.

mod code_editor;
mod draft;
mod notice;
mod shelf;

pub use code_editor::{CodeEditor, Happening, Mark, Module};
pub use draft::Draft;
pub use notice::notice;

use crate::session::Session;
use crate::ui::{Notice, button};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub fn view() -> AnyView {
    let (session, draft) = (Session::current(), Draft::current());
    let host = NodeRef::<html::Div>::new();
    let has_failed = RwSignal::new(false);
    spawn_local(async move {
        let opened = (Module::load().await, draft.opening_text().await);
        let Some(host) = host.try_get_untracked().flatten() else { return };
        match opened {
            (Some(module), Ok(text)) => draft.attach(module.mount(&host, &text, move |what| draft.hear(what))),
            _ => has_failed.set(true),
        }
    });
    on_cleanup(move || draft.detach());
    Effect::watch(move || (session.findings.track(), session.you.track()), move |_, _, _| draft.mark(), false);
    Effect::watch(move || session.paced_version(), move |_, _, _| draft.follow_document(), false);
    Effect::watch(move || session.selection.track(), move |_, _, _| _ = draft.reveal_selection(), false);
    // After the selection has been followed.
    let jump = move || request_animation_frame(move || _ = draft.reveal_chosen());
    Effect::watch(move || session.jumps.track(), move |_, _, _| jump(), false);
    let failure = || {
        view! {
            <Notice symbol="cloud-off" title="The source editor could not be loaded">
                {button("button", None, "Reload the page", || drop(window().location().reload()))}
            </Notice>
        }
    };
    view! {
        <section class="source" aria-label="Source">
            {move || has_failed.get().then(failure)}
            <div class="source-editor" node_ref=host />
        </section>
    }
    .into_any()
}
