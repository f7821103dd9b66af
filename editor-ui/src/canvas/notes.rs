//! Sticky notes. There are few, so each is a plain element that looks after its own dragging.

use crate::inspector::show_text;
use crate::session::Session;
use crate::ui::{editing, icon_button};
use flow_core::Key;
use flow_core::document::Note;
use flow_core::form::composed;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use leptos::html::Textarea;
use leptos::prelude::*;
use web_sys::{Element, InputEvent, PointerEvent};

/// The note that has just been made, and takes the focus.
#[derive(Clone, Copy, Default)]
pub struct NewNote(pub StoredValue<Option<Key>>);

#[component]
pub fn Notes(new: NewNote) -> impl IntoView {
    let session = Session::current();
    let keys = Memo::new(move |_| {
        session
            .with(|document, flow| document.notes_on(flow.key).map(|(key, _)| key).collect::<Vec<_>>())
            .unwrap_or_default()
    });
    view! { <For each=move || keys.get() key=|key| *key children=move |key| note(session, key, new) /> }
}

fn note(session: Session, key: Key, new: NewNote) -> AnyView {
    let stored = Memo::new(move |_| session.with_document(|document| document.note(key).cloned()));
    let changed =
        move |change: &dyn Fn(Note) -> Note| Intent::SetNote { key, note: stored.get_untracked().map(change) };
    let area = NodeRef::<Textarea>::new();
    area.on_load(move |area| {
        if new.0.get_value() == Some(key) {
            new.0.set_value(None);
            request_animation_frame(move || _ = area.focus());
        }
    });
    let text = Memo::new(move |_| stored.with(|note| note.as_ref().map(|note| note.text.clone())).unwrap_or_default());
    // While an input method is composing, what the note said when it started.
    let composing_from = StoredValue::new(None::<String>);
    let follow = move || {
        if let Some(area) = area.get_untracked().filter(|_| composing_from.read_value().is_none()) {
            show_text(&area, &text.read_untracked());
        }
    };
    Effect::watch(move || text.track(), move |_, _, _| follow(), false);
    let write = move || {
        let (typed, current) =
            (area.get_untracked().map(|area| area.value()).unwrap_or_default(), text.get_untracked());
        let base = composing_from.write_value().take();
        let text = base.map_or_else(|| typed.clone(), |base| composed(&base, &typed, &current));
        _ = session.perform_typing(key.into(), changed(&|note| Note { text: text.clone(), ..note }));
        follow();
    };

    // Where the pointer went down and where it is, in the window.
    let grip = RwSignal::new(None::<(Point, Point)>);
    let at = |event: &PointerEvent| Point::new(event.client_x().into(), event.client_y().into());
    let carried =
        move || grip.get().map_or_else(Point::default, |(from, to)| (to - from) * (1.0 / session.zoom.get_untracked()));
    let pressed = move |event: PointerEvent| {
        let target = event_target::<Element>(&event);
        if event.button() == 0 && target.tag_name() == "HEADER" {
            _ = target.set_pointer_capture(event.pointer_id());
            grip.set(Some((at(&event), at(&event))));
        }
    };
    let moved =
        move |event: PointerEvent| grip.maybe_update(|grip| grip.as_mut().map(|(_, to)| *to = at(&event)).is_some());
    let released = move |_| {
        let by = untrack(carried).rounded();
        grip.set(None);
        session.perform(changed(&|note| Note { corner: note.corner + by, ..note }));
    };
    let style = move || {
        let Point { x, y } = stored.with(|note| note.as_ref().map(|note| note.corner)).unwrap_or_default() + carried();
        format!("left:{x}px;top:{y}px")
    };
    let delete = move || _ = session.perform(Intent::SetNote { key, note: None });
    view! {
        <div class="sticky" style=style>
            <header on:pointerdown=pressed on:pointermove=moved on:pointerup=released on:pointercancel=move |_| grip.set(None)>
                {editing(icon_button("x", "Delete this note", delete))}
            </header>
            <textarea
                node_ref=area
                dir="auto"
                aria-label="Note"
                readonly=move || session.is_read_only()
                placeholder="A note for your team. It is not written to the file."
                prop:value=text.get_untracked()
                on:input=move |event| {
                    if !wasm_bindgen::JsCast::unchecked_ref::<InputEvent>(&event).is_composing() {
                        write();
                    }
                }
                on:compositionstart=move |_| composing_from.set_value(Some(text.get_untracked()))
                on:compositionend=move |_| write()
                on:blur=move |_| session.end_typing()
            />
        </div>
    }
    .into_any()
}
