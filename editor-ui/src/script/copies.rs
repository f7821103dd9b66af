//! Offers to change the copies of a sentence that has just been rewritten.

use super::Script;
use crate::ui::words::count;
use crate::ui::{button, icon, icon_button, toast};
use flow_core::Key;
use flow_core::catalog::Field;
use flow_core::intent::Intent;
use flow_core::script::Copies;
use leptos::prelude::*;

const STEPS_NAMED: usize = 4;

/// A passage, and what it said before it was typed in.
pub struct Origin {
    pub entry: Key,
    pub field: &'static Field,
    pub before: String,
}

fn find(script: Script) -> Option<Copies> {
    let origin = script.origin.read_untracked();
    let Origin { entry, field, before } = origin.as_ref()?;
    untrack(|| script.session.with_document(|document| Copies::of(document, *entry, field, before)))
}

pub fn offer(script: Script) -> AnyView {
    let copies = Memo::new(move |_| {
        script.settled.track();
        find(script)
    });
    let dismiss = move || {
        script.origin.set(None);
        script.settled.notify();
    };
    let accept = move || {
        // Afresh, since typing may have gone on.
        if let Some(Copies { texts, steps, .. }) = find(script)
            && script.session.perform(Intent::Reword(texts)).is_some()
        {
            toast(format!("Changed in {}", count(steps.len(), "other place")));
        }
        dismiss();
    };
    let shown = move |Copies { sentences, mut steps, .. }| {
        let places = count(steps.len(), "other place");
        steps.dedup();
        let more = if steps.len() > STEPS_NAMED { " and more" } else { "" };
        steps.truncate(STEPS_NAMED);
        view! {
            <div class="script-offer">
                {icon("copy")}
                <p>
                    <q class="truncate" dir="auto">{sentences.join(" … ")}</q>
                    <small class="truncate">{format!("Also in {places}: {}{more}", steps.join(", "))}</small>
                </p>
                {button("button small primary", None, "Change the copies too", accept)}
                {icon_button("x", "Leave the copies", dismiss)}
            </div>
        }
    };
    view! { <div role="status">{move || copies.get().map(shown)}</div> }.into_any()
}
