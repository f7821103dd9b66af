//! The pins on the canvas. The stage says where they stand, and only for nodes and edges with open threads.

use super::Comments;
use crate::inspector::keyed;
use crate::ui::words;
use flow_core::Key;
use flow_core::geometry::Point;
use flow_core::team::{AnchorKind, PersonId, Thread};
use leptos::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Clone, PartialEq)]
pub struct Pin {
    /// The thread that it opens: the newest with something unread, or else the newest.
    thread: String,
    author: PersonId,
    /// Of its threads.
    count: usize,
    has_unread: bool,
}

pub(super) fn pins_of(threads: &[Thread]) -> FxHashMap<Key, Pin> {
    let mut pins: FxHashMap<Key, Pin> = FxHashMap::default();
    for thread in threads.iter().filter(|thread| thread.is_open() && thread.anchor.kind != AnchorKind::Flow) {
        let Some(first) = thread.comments.first() else { continue };
        let new =
            Pin { thread: thread.id.clone(), author: first.author.clone(), count: 0, has_unread: thread.has_unread() };
        let pin = pins.entry(thread.anchor.key).or_insert_with(|| new.clone());
        let count = pin.count + 1;
        if new.has_unread || !pin.has_unread {
            *pin = new;
        }
        pin.count = count;
    }
    pins
}

/// To stand among the cards. They keep their size at any zoom.
pub fn pins(comments: Comments) -> AnyView {
    let layer = move || {
        let scale = move || {
            format!("--pin-scale:{}", comments.session.zoom.get().clamp(0.6, 1.0).sqrt() / comments.session.zoom.get())
        };
        let pins = keyed::each(
            Memo::new(move |_| comments.pin_points.get()),
            |(key, _)| key.0,
            Box::new(move |placed| pin(comments, placed)),
        );
        view! { <div class="pins" style=scale>{pins}</div> }.into_any()
    };
    keyed::when(move || !comments.pin_points.read().is_empty(), layer)
}

fn pin(comments: Comments, placed: Memo<(Key, Point)>) -> AnyView {
    let key = placed.read().0;
    let pin = Memo::new(move |_| comments.pinned.read().get(&key).cloned());
    let face = move || {
        pin.get().map(|pin| match pin.count {
            1 => comments.team.avatar(&pin.author),
            count => view! { <b>{count}</b> }.into_any(),
        })
    };
    let label = move || {
        let Pin { thread, count, has_unread, .. } = pin.get()?;
        let threads = comments.threads.read();
        let place = &threads.iter().find(|known| known.id == thread)?.place.label;
        Some(format!("{} on {place}{}", words::count(count, "thread"), if has_unread { ", unread" } else { "" }))
    };
    let label = Memo::new(move |_| label());
    view! {
        <button
            type="button"
            class="pin"
            class:unread=move || pin.read().as_ref().is_some_and(|pin| pin.has_unread)
            class:chosen=move || comments.chosen_anchor().is_some_and(|anchor| anchor.key == key)
            style=move || placed.with(|(_, at)| format!("translate:{}px {}px", at.x, at.y))
            aria-label=label
            title=label
            on:click=move |_| _ = pin.get_untracked().map(|pin| comments.open(&pin.thread))
        >
            {face}
        </button>
    }
    .into_any()
}
