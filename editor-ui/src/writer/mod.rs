//! Help with writing in a text box: names are completed as they are typed and, in the roomy editor, highlighted.
//!
//! The box stays a plain `textarea`, so the caret, input methods and undo are the browser's own.

mod backdrop;
mod caret;
mod suggestions;

use crate::session::Session;
use flow_core::edit::Address;
use flow_core::references::{Kind, Vocabulary, language_at};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::html::Textarea;
use leptos::prelude::*;
use std::sync::Arc;
use suggestions::Suggestions;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlTextAreaElement, InputEvent};

#[derive(Clone, Copy)]
struct Writer {
    session: Session,
    area: NodeRef<Textarea>,
    address: Signal<Address>,
    /// Gathered when it is first needed, and kept until the box is left.
    vocabulary: StoredValue<Option<Arc<Vocabulary>>>,
}

impl Writer {
    fn vocabulary(self) -> Option<Arc<Vocabulary>> {
        if self.vocabulary.try_with_value(Option::is_none)? {
            let gathered = self.session.peek(|document, _| Vocabulary::at(document, &self.address.get()))?;
            self.vocabulary.set_value(gathered.map(Arc::new));
        }
        self.vocabulary.get_value()
    }

    /// Whether `before` ends where a name is likely enough to be worth a pass over the flow.
    fn expects_name(self, before: &str) -> bool {
        let language = self.session.peek(|document, _| language_at(document, &self.address.get())).flatten();
        self.vocabulary.with_value(Option::is_some) || language.is_some_and(|language| language.expects_name(before))
    }
}

/// Stands beside `area`, in a positioned parent, and helps with the field at `address`.
pub fn assist(session: Session, area: NodeRef<Textarea>, address: Signal<Address>) -> AnyView {
    let writer = Writer { session, area, address, vocabulary: StoredValue::new(None) };
    let suggestions = Suggestions::new(writer);
    let listeners = StoredValue::new_local(Vec::new());
    Effect::new(move || {
        let Some(area) = area.get() else { return };
        let is_roomy = area.closest("dialog").ok().flatten().is_some();
        let listen = |name: &'static str, handle: Box<dyn Fn(&Event)>| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&area, name, options, move |event| untrack(|| handle(event)))
        };
        let is_prose = ["prose", "code"].iter().any(|look| area.class_list().contains(look));
        if !is_prose {
            return;
        }
        let typed = move |event: &Event| match event.dyn_ref().is_some_and(InputEvent::is_composing) {
            true => suggestions.close(),
            false => suggestions.refresh(),
        };
        let left = move |_: &Event| {
            suggestions.close();
            if !is_roomy {
                writer.vocabulary.try_set_value(None);
            }
        };
        let mut all = vec![
            listen("input", Box::new(typed)),
            listen(
                "keydown",
                Box::new(move |event| event.dyn_ref().into_iter().for_each(|key| suggestions.press(key))),
            ),
            listen("pointerdown", Box::new(move |_| suggestions.close())),
            listen("blur", Box::new(left)),
        ];
        if let Some(paint) = is_roomy.then(|| highlight(writer, &area)).flatten() {
            all.push(listen("input", Box::new(move |_| paint())));
        }
        listeners.set_value(all);
    });
    suggestions.view()
}

/// Puts the highlights behind `area`, and returns what brings them up to date.
fn highlight(writer: Writer, area: &HtmlTextAreaElement) -> Option<impl Fn() + use<>> {
    let backdrop = StoredValue::new_local(backdrop::Backdrop::behind(area)?);
    let paint = move || {
        let Some(area) = writer.area.try_get_untracked().flatten() else { return };
        let marks = |text: &str| {
            writer.vocabulary().and_then(|names| writer.session.peek(|document, _| names.marks(document, text)))
        };
        backdrop.try_update_value(|backdrop| backdrop.show(area.value(), &|text| marks(text).unwrap_or_default()));
    };
    // A change made elsewhere reaches the box without an input event.
    Effect::new(move || {
        writer.session.version();
        request_animation_frame(paint);
    });
    Some(paint)
}

/// Under the roomy editor: what its colours mean, and how to call up the suggestions.
pub fn legend(session: Session, address: &Address) -> AnyView {
    let language = session.peek(|document, _| language_at(document, address)).flatten();
    let (braces, bare) = language.map_or((None, &[][..]), |language| (language.braces.first(), language.bare));
    let has_variables = braces.is_some() || bare.contains(&Kind::Variable);
    let key = |class: &'static str, label: &'static str| view! { <span><i class=class />{label}</span> }.into_any();
    let hint = |keys: &'static str, noun: &'static str| {
        view! { <span>"Type "<kbd>{keys}</kbd>" to list the "{noun}"s"</span> }.into_any()
    };
    let ids = || bare.iter().filter(|kind| **kind != Kind::Variable);
    let mut parts: Vec<AnyView> = braces.map(|(open, _)| hint(open, "variable")).into_iter().collect();
    parts.extend(ids().map(|kind| hint("`", kind.noun())));
    parts.push(view! { <span class="spacer" /> }.into_any());
    if has_variables {
        parts.extend([key("variable", "Variable"), key("unset", "Never set")]);
    }
    parts.extend(ids().map(|kind| key(kind.noun(), if *kind == Kind::Edge { "Exit" } else { "Tool" })));
    view! { <p class="writer-legend">{parts}</p> }.into_any()
}
