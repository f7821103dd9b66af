//! One text of the flow, with a box for each spoken line and each direction.

use super::Script;
use super::copies::Origin;
use crate::inspector::{keyed, show_text};
use crate::session::set_if_changed;
use crate::ui::toast_error;
use flow_core::catalog::Field;
use flow_core::form::composed;
use flow_core::intent::Intent;
use flow_core::script::{Line, Part, Parts, Voice};
use flow_core::{Document, Key};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusEvent, KeyboardEvent};

#[derive(Clone, Copy)]
pub struct Passage {
    script: Script,
    entry: Key,
    field: &'static Field,
    /// Not split afresh by typing, so that no box changes under the caret.
    parts: RwSignal<Parts>,
    is_composing: StoredValue<bool>,
}

pub fn list(script: Script, lines: Memo<Vec<Line>>) -> AnyView {
    keyed::each(lines, |line| line.entry.0, Box::new(move |line| view(script, line)))
}

/// Shows the changes that were made elsewhere. It runs on each keystroke, so it copies nothing that is in step.
pub fn follow_all(script: Script) {
    script.passages.update_value(|passages| passages.retain(|passage| !passage.parts.is_disposed()));
    script
        .session
        .with_document(|document| script.passages.read_value().iter().for_each(|passage| passage.follow(document)));
}

fn text_of(document: &Document, entry: Key) -> &str {
    document.get(entry).and_then(|at| at.as_str()).unwrap_or_default()
}

fn split(document: &Document, entry: Key, field: &Field) -> Parts {
    Parts::of(document.dialect(), field, text_of(document, entry))
}

fn view(script: Script, line: Memo<Line>) -> AnyView {
    let Line { entry, field, label } = line.get();
    let parts = RwSignal::new(untrack(|| script.session.with_document(|document| split(document, entry, field))));
    let passage = Passage { script, entry, field, parts, is_composing: StoredValue::new(false) };
    script.passages.update_value(|passages| passages.push(passage));
    let voices =
        Memo::new(move |_| parts.read().all().iter().map(|part| part.voice.clone()).enumerate().collect::<Vec<_>>());
    let caption = label.clone();
    view! {
        <div class="script-passage" on:focusout=move |event| passage.leave(&event)>
            <span class="script-label" aria-hidden="true">{caption}</span>
            <For each=move || voices.get() key=Clone::clone children=move |(index, voice)| passage.text_box(index, voice, &label) />
        </div>
    }
    .into_any()
}

impl Passage {
    fn follow(self, document: &Document) {
        if !self.parts.read_untracked().make(text_of(document, self.entry)) && !self.is_composing.get_value() {
            self.split_afresh(document);
        }
    }

    fn split_afresh(self, document: &Document) {
        set_if_changed(self.parts, split(document, self.entry, self.field));
    }

    fn commit(self, index: usize, typed: &str) {
        let Self { script, entry, field, .. } = self;
        if self.is_composing.get_value() {
            return;
        }
        let base = self.parts.with_untracked(Parts::joined);
        let current = script.session.with_document(|document| text_of(document, entry).to_owned());
        self.parts.update(|parts| parts.set(index, typed));
        let text = composed(&base, &self.parts.with_untracked(Parts::joined), &current);
        if script.origin.with_untracked(|origin| origin.as_ref().is_none_or(|origin| origin.entry != entry)) {
            script.origin.set(Some(Origin { entry, field, before: current }));
        }
        if let Err(refusal) = script.session.perform_typing(entry.into(), Intent::Reword(vec![(entry, text)])) {
            toast_error(refusal.0);
        }
        script.session.with_document(|document| self.follow(document));
    }

    fn leave(self, event: &FocusEvent) {
        // A passage that is being removed is left too, and one whose window loses the focus is not.
        let Some(area) = event.target().and_then(|area| area.dyn_into::<Element>().ok()) else { return };
        if self.parts.is_disposed() || document().active_element().as_ref() == Some(&area) {
            return;
        }
        self.script.session.end_typing();
        let next = event.related_target().and_then(|next| next.dyn_into::<Element>().ok());
        let holder = |element: &Element| element.closest(".script-passage").ok().flatten();
        if next.and_then(|next| holder(&next)) != holder(&area) {
            untrack(|| self.script.session.with_document(|document| self.split_afresh(document)));
        }
    }

    fn text_box(self, index: usize, voice: Voice, label: &str) -> AnyView {
        let area = NodeRef::<html::Textarea>::new();
        let text =
            Memo::new(move |_| self.parts.read().all().get(index).map(|part| part.text.clone()).unwrap_or_default());
        let show = move |_: &(), _: Option<&()>, _| {
            area.get_untracked().into_iter().for_each(|area| show_text(&area, &text.read_untracked()));
        };
        Effect::watch(move || text.track(), show, false);
        let commit = move || area.get_untracked().into_iter().for_each(|area| self.commit(index, &area.value()));
        let pressed = move |event: KeyboardEvent| {
            let takes_breaks =
                self.parts.with_untracked(|parts| parts.all().get(index).is_some_and(Part::takes_breaks));
            if event.key() == "Enter" && !takes_breaks && !event.is_composing() {
                event.prevent_default();
            }
        };
        let (class, name, tag) = match voice {
            Voice::Direction => ("script-direction", label.to_owned(), None),
            Voice::Spoken(None) => ("script-spoken", format!("{label}, spoken"), Some("Says".to_owned())),
            Voice::Spoken(Some(language)) => {
                ("script-spoken", format!("{label}, spoken in {language}"), Some(language.to_string()))
            }
        };
        // Browsers without `field-sizing` go by this.
        let rows = move || text.with(|text| text.split('\n').map(|line| line.len() / 70 + 1).sum::<usize>());
        view! {
            <div class=class>
                {tag.map(|tag| view! { <span class="script-voice" aria-hidden="true">{tag}</span> })}
                <textarea
                    node_ref=area
                    dir="auto"
                    rows=rows
                    aria-label=name
                    readonly=move || self.script.session.is_read_only()
                    placeholder="Nothing yet"
                    prop:value=text.get_untracked()
                    on:input=move |_| commit()
                    on:keydown=pressed
                    on:compositionstart=move |_| self.is_composing.set_value(true)
                    on:compositionend=move |_| {
                        self.is_composing.set_value(false);
                        commit();
                    }
                />
            </div>
        }
        .into_any()
    }
}
