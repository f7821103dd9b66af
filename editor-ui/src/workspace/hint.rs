//! What to try first, until it is dismissed.

use crate::ui::button;
use crate::ui::keys::{CTRL, caps};
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;

const STORAGE_KEY: &str = "turnwise.hint-dismissed";

pub fn first_run_hint() -> impl IntoView {
    let is_dismissed = RwSignal::new(LocalStorage::get(STORAGE_KEY).unwrap_or(false));
    let dismiss = move || {
        _ = LocalStorage::set(STORAGE_KEY, true);
        is_dismissed.set(true);
    };
    move || {
        (!is_dismissed.get()).then(|| {
            view! {
                <div class="first-run edits" role="note">
                    <p class="truncate">
                        <span>"Click a card to edit it. Drag an exit to connect it. "</span>
                        {caps(&[CTRL, "K"])} " finds anything."
                    </p>
                    {button("button ghost small", None, "Got it", dismiss)}
                </div>
            }
        })
    }
}
