//! The parts of the editor that are fetched once the canvas has been painted, or sooner if one is asked for.

mod parts;
mod patience;
pub(crate) mod split;

pub(crate) use parts::Parts;
pub(crate) use patience::Patience;

use crate::inspector::keyed;
use crate::ui::{Dialog, Notice};
use leptos::prelude::*;
use patience::{ADVICE, FAILURE};
use std::cell::{Cell, RefCell};

type Action = Box<dyn FnOnce(&dyn Parts)>;
type Build = Box<dyn Fn(&dyn Parts) -> AnyView + Send + Sync>;

#[derive(Clone, Copy, Default, PartialEq, Hash)]
enum Progress {
    #[default]
    Unasked,
    Fetching,
    Retrying,
    Done,
}

thread_local! {
    static PARTS: Cell<Option<&'static dyn Parts>> = const { Cell::new(None) };
    static PROGRESS: ArcRwSignal<Progress> = ArcRwSignal::default();
    static WAITING: RefCell<Vec<Action>> = RefCell::default();
}

/// None until they have come.
pub(crate) fn parts() -> Option<&'static dyn Parts> {
    PARTS.get()
}

/// Asks for them until they come.
pub fn fetch() {
    let progress = PROGRESS.with(Clone::clone);
    if progress.get_untracked() != Progress::Unasked {
        return;
    }
    progress.set(Progress::Fetching);
    leptos::task::spawn_local(async move {
        let mut patience = Patience::default();
        let parts = loop {
            if let Ok(parts) = split::parts().await {
                break parts;
            }
            progress.set(Progress::Retrying);
            patience.failed().await;
        };
        PARTS.set(Some(parts));
        progress.set(Progress::Done);
        WAITING.take().into_iter().for_each(|action| action(parts));
    });
}

/// Acts now if they have come, and otherwise when they do.
pub(crate) fn then(action: impl FnOnce(&dyn Parts) + 'static) {
    match parts() {
        Some(parts) => action(parts),
        None => {
            WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(action)));
            fetch();
        }
    }
}

/// If they have yet to come, tries again when they do.
pub fn again(attempt: impl FnOnce() + 'static) {
    if parts().is_none() {
        then(|_| attempt());
    }
}

/// A panel or a page.
pub(crate) fn pane(build: impl Fn(&dyn Parts) -> AnyView + Send + Sync + 'static) -> AnyView {
    fetch();
    awaited(Box::new(build), Box::new(stand_in))
}

pub(crate) fn dialog(close: Callback<()>, build: impl Fn(&dyn Parts) -> AnyView + Send + Sync + 'static) -> AnyView {
    let meanwhile = move |progress| {
        let (title, text) = match progress {
            Progress::Retrying => (FAILURE, ADVICE),
            _ => ("Loading…", "This part of the editor is on its way."),
        };
        view! { <Dialog title=title on_close=close><p>{text}</p></Dialog> }.into_any()
    };
    fetch();
    awaited(Box::new(build), Box::new(meanwhile))
}

/// Something that needs no stand-in, and can wait for the first paint.
pub(crate) fn extra(build: impl Fn(&dyn Parts) -> AnyView + Send + Sync + 'static) -> AnyView {
    awaited(Box::new(build), Box::new(|_| ().into_any()))
}

fn stand_in(progress: Progress) -> AnyView {
    match progress {
        Progress::Retrying => view! { <Notice symbol="cloud-off" title=FAILURE><p>{ADVICE}</p></Notice> }.into_any(),
        _ => view! { <p class="opening" role="status">"Loading…"</p> }.into_any(),
    }
}

fn awaited(build: Build, meanwhile: Box<dyn Fn(Progress) -> AnyView + Send + Sync>) -> AnyView {
    if let Some(parts) = parts() {
        return build(parts);
    }
    let progress = Memo::new(|_| PROGRESS.with(Get::get));
    keyed::switch(progress, move |progress| parts().map_or_else(|| meanwhile(progress), &build))
}
