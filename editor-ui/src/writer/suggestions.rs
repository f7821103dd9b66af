//! The list of names that opens by the caret.

use super::{Writer, caret};
use crate::session::set_if_changed;
use crate::ui::icon;
use flow_core::references::{Completion, Kind, Suggestion};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, KeyboardEvent, MouseEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

/// Only the box with the focus has its list open.
const LIST_ID: &str = "writer-suggestions";

#[derive(Clone, Copy)]
pub struct Suggestions {
    writer: Writer,
    completion: RwSignal<Option<Completion>>,
    /// The one that Enter would take.
    active: RwSignal<Option<usize>>,
    style: RwSignal<String>,
}

fn option_id(index: usize) -> String {
    format!("{LIST_ID}-{index}")
}

impl Suggestions {
    pub fn new(writer: Writer) -> Self {
        Self { writer, completion: RwSignal::new(None), active: RwSignal::new(None), style: RwSignal::default() }
    }

    pub fn close(self) {
        if self.completion.try_with_untracked(Option::is_some) == Some(true) {
            self.completion.set(None);
            self.activate(None);
        }
    }

    pub fn refresh(self) {
        let Some(area) = self.writer.area.try_get().flatten() else { return };
        let text = area.value();
        let caret = caret::byte(&area, &text).filter(|caret| self.writer.expects_name(&text[..*caret]));
        let Some(completion) = caret.and_then(|caret| self.writer.vocabulary()?.complete(&text, caret)) else {
            return self.close();
        };
        let start = completion.range.start;
        if self.completion.with(|shown| shown.as_ref().is_none_or(|shown| shown.range.start != start)) {
            self.style.set(caret::list_style(&area, &text[..start]).unwrap_or_default());
        }
        // After an ordinary word, Enter still starts a new line.
        let active = completion.is_asked_for.then_some(0);
        set_if_changed(self.completion, Some(completion));
        self.activate(active);
    }

    fn activate(self, active: Option<usize>) {
        set_if_changed(self.active, active);
        let Some(area) = self.writer.area.try_get().flatten() else { return };
        let list = self.completion.with(Option::is_some).then(|| LIST_ID.to_owned());
        for (name, value) in [("aria-controls", list), ("aria-activedescendant", active.map(option_id))] {
            _ = value.map_or_else(|| area.remove_attribute(name), |value| area.set_attribute(name, &value));
        }
    }

    pub fn press(self, event: &KeyboardEvent) {
        let count = self.completion.with(|shown| shown.as_ref().map_or(0, |shown| shown.suggestions.len()));
        if count == 0 || event.is_composing() {
            return;
        }
        let is_bare = !(event.shift_key() || event.ctrl_key() || event.alt_key() || event.meta_key());
        match (event.key().as_str(), self.active.get()) {
            ("ArrowDown", active) if is_bare => self.step_to(active.map_or(0, |index| index + 1) % count),
            ("ArrowUp", active) if is_bare => self.step_to((active.unwrap_or(0) + count - 1) % count),
            ("Enter", Some(index)) if is_bare => self.take(index),
            ("Tab", active) if is_bare => self.take(active.unwrap_or(0)),
            ("Escape", _) => self.close(),
            (key, _) if key.starts_with("Arrow") || ["Home", "End", "PageUp", "PageDown"].contains(&key) => {
                return self.close();
            }
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }

    fn step_to(self, index: usize) {
        self.activate(Some(index));
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        if let Some(option) = document().get_element_by_id(&option_id(index)) {
            option.scroll_into_view_with_scroll_into_view_options(&options);
        }
    }

    fn take(self, index: usize) {
        let (Some(area), Some(Completion { range, suggestions, .. })) = (self.writer.area.get(), self.completion.get())
        else {
            return;
        };
        let text = area.value();
        // The text may have been changed from elsewhere since the list was made.
        let is_current = caret::byte(&area, &text).is_some_and(|caret| (range.start..=range.end).contains(&caret));
        if let (true, Some(before), Some(through), Some(chosen)) =
            (is_current, text.get(..range.start), text.get(..range.end), suggestions.get(index))
        {
            _ = area.set_selection_range(caret::units(before), caret::units(through));
            // The one way to write in a box that its own undo follows.
            _ = document().unchecked_into::<HtmlDocument>().exec_command_with_show_ui_and_value(
                "insertText",
                false,
                &chosen.text,
            );
        }
        self.close();
    }

    pub fn view(self) -> AnyView {
        let list = move || {
            let options: Vec<AnyView> = self
                .completion
                .get()?
                .suggestions
                .into_iter()
                .enumerate()
                .map(|(index, it)| self.option(index, it))
                .collect();
            let list = view! {
                <div
                    id=LIST_ID
                    class="menu writer-suggestions"
                    role="listbox"
                    tabindex="0"
                    aria-label="Suggestions"
                    style=move || self.style.get()
                    // The box keeps the focus.
                    on:mousedown=|event: MouseEvent| event.prevent_default()
                >
                    {options}
                </div>
            };
            Some(list.into_any())
        };
        list.into_any()
    }

    fn option(self, index: usize, Suggestion { kind, name, .. }: Suggestion) -> AnyView {
        let symbol = match kind {
            Kind::Variable => "variable",
            Kind::Tool => "wrench",
            Kind::Edge | Kind::Node | Kind::Flow => "corner-down-right",
        };
        view! {
            <div
                id=option_id(index)
                class="menu-item"
                role="option"
                aria-selected=move || (self.active.get() == Some(index)).to_string()
                on:click=move |_| self.take(index)
            >
                {icon(symbol)}
                <span class="truncate" dir="auto">{name.to_string()}</span>
            </div>
        }
        .into_any()
    }
}
