//! Views that last for as long as what they stand for.

use super::focus::keep_focus;
use leptos::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How many rows of a long list are drawn at a time.
pub const PAGE: usize = 25;

fn by_id(ids: Memo<Vec<u64>>, row: Arc<dyn Fn(u64) -> AnyView + Send + Sync>) -> AnyView {
    let is_drawn = AtomicBool::new(false);
    let ids = move || {
        if is_drawn.swap(true, Ordering::Relaxed) {
            keep_focus();
        }
        ids.get()
    };
    view! { <For each=ids key=|id| *id children=move |id| row(id) /> }.into_any()
}

/// One row for each item. A row follows its item as that changes, and is never built again.
pub fn each<T: Clone + PartialEq + Send + Sync + 'static>(
    items: Memo<Vec<T>>,
    id_of: fn(&T) -> u64,
    row: Box<dyn Fn(Memo<T>) -> AnyView + Send + Sync>,
) -> AnyView {
    let find = move |id| items.with(|items| items.iter().find(|item| id_of(item) == id).cloned());
    let follow = move |id| {
        let Some(first) = untrack(|| find(id)) else { return ().into_any() };
        // A row may be read once more between its item's going and its own.
        untrack(|| row(Memo::new(move |last: Option<&T>| find(id).unwrap_or_else(|| last.unwrap_or(&first).clone()))))
    };
    by_id(Memo::new(move |_| items.with(|items| items.iter().map(id_of).collect())), Arc::new(follow))
}

/// A new view for each value. A plain closure would hand the old elements, with their text and focus, to the new one.
pub fn switch<T: Copy + Hash + Send + Sync + 'static>(
    value: Memo<T>,
    view: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let ids = Memo::new(move |_| vec![FxBuildHasher.hash_one(value.get())]);
    by_id(ids, Arc::new(move |_| untrack(|| view(value.get()))))
}

/// `view`, while `condition` holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    view: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(condition: Box<dyn Fn() -> bool + Send + Sync>, view: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        switch(Memo::new(move |_| condition()), move |holds| if holds { view() } else { ().into_any() })
    }
    erased(Box::new(condition), Box::new(view))
}

/// The button under a list of which `hidden` rows are not drawn yet.
pub fn show_more(hidden: Signal<usize>, most: RwSignal<usize>) -> AnyView {
    let label = move || match hidden.get() {
        left @ ..=PAGE => format!("Show {left} more"),
        left => format!("Show {PAGE} more of {left}"),
    };
    let more = move |_| most.update(|most| *most += PAGE);
    when(
        move || hidden.get() > 0,
        move || view! { <button type="button" class="button ghost small" on:click=more>{label}</button> }.into_any(),
    )
}
