//! Comments in the inspector: a button on each field, and finding the field of the chosen thread.

use super::state::{Comments, Load, Target};
use super::{ADD_ICON, ICON};
use crate::inspector::keyed;
use crate::ui::{icon, words};
use flow_core::Key;
use flow_core::edit::Address;
use flow_core::form::Input;
use flow_core::team::{Anchor, Thread, ThreadPlace};
use leptos::prelude::*;

/// Opens the field's newest thread, or starts its first.
pub fn field_button(input: Memo<Input>) -> AnyView {
    let Some(comments) = Comments::current() else { return ().into_any() };
    (move || (*comments.load.read() == Load::Done).then(|| untrack(|| button(comments, input)))).into_any()
}

fn button(comments: Comments, input: Memo<Input>) -> AnyView {
    // Apart, so that typing concerns only the fields of a node that has threads.
    let nearby = Memo::new(move |_| {
        let (subject, threads) = (comments.selected(), comments.threads.read());
        let is_near = |thread: &&Thread| thread.is_open() && thread.anchor.key == subject.key;
        threads.iter().filter(is_near).map(|thread| (thread.id.clone(), thread.anchor.clone())).collect::<Vec<_>>()
    });
    let own = Memo::new(move |_| {
        let is_own = |anchor: &Anchor| comments.is_on(anchor, &input.read().address);
        nearby.read().iter().filter(|(_, anchor)| is_own(anchor)).map(|(id, _)| id.clone()).collect::<Vec<_>>()
    });
    let count = move || own.read().len();
    let label = move || match count() {
        0 => "Comment on this field".to_owned(),
        count => format!("{} on this field", words::count(count, "thread")),
    };
    let pressed = move |_| {
        let target = comments.field_target(&input.read());
        match own.get().last() {
            Some(newest) => {
                comments.open(newest);
                comments.offer(target);
            }
            None => comments.begin_on(target),
        }
    };
    let is_sought =
        move || comments.chosen_anchor().is_some_and(|anchor| comments.is_on(&anchor, &input.read().address));
    let is_sought = Memo::new(move |_| is_sought());
    let has_threads = move || count() > 0;
    let view = move || {
        view! {
            <button
                type="button"
                class="field-comments"
                class:has-threads=has_threads
                class:sought=is_sought
                aria-label=label
                title=label
                on:click=pressed
            >
                {move || icon(if has_threads() { ICON } else { ADD_ICON })}
                {move || has_threads().then(count)}
            </button>
        }
        .into_any()
    };
    keyed::when(move || has_threads() || is_sought.get() || comments.may_write(), view)
}

impl Comments {
    fn is_on(self, anchor: &Anchor, field: &Address) -> bool {
        self.session.with_document(|document| anchor.is_on_field(document, field))
    }

    fn field_target(self, input: &Input) -> Target {
        let Target { anchor, place } = self.target_of(Anchor { field: Some(input.address.clone()), ..self.selected() });
        let place = ThreadPlace { field: Some(input.label().into()), ..place };
        // Masked now, while the document still says what is secret.
        Target { anchor, place: self.session.with_document(|document| place.fit_to_keep(document)) }
    }
}

/// The entry of the chosen thread's field and those that hold it, so that the inspector can unfold them.
pub fn sought_trail() -> Option<Vec<Key>> {
    let comments = Comments::current()?;
    let anchor = comments.chosen_anchor().filter(|anchor| anchor.field.is_some())?;
    Some(comments.session.with_document(|document| anchor.trail(document)))
}

/// Whether the chosen thread is on this field. Unlike a trail, it finds one that is not in the file.
pub fn is_sought(field: &Address) -> bool {
    Comments::current().is_some_and(|it| it.chosen_anchor().is_some_and(|anchor| it.is_on(&anchor, field)))
}
