//! Boxes that are typed in.

use super::bound::{Bound, Identity};
use super::keyed;
use super::picker::Picker;
use crate::ui::button;
use flow_core::Document;
use flow_core::catalog::Control;
use flow_core::form::{Input, Splice, Typed, carried_caret};
use flow_core::intent::{Intent, Refusal};
use leptos::html;
use leptos::prelude::*;
use serde_json::Value as Json;
use web_sys::{HtmlInputElement, HtmlTextAreaElement, KeyboardEvent};

/// Every text is in a `textarea`, since an `input` would drop its line breaks and hide its end.
#[derive(Clone, Copy)]
struct TextBox {
    bound: Bound,
    area: NodeRef<html::Textarea>,
    /// What the file says.
    text: Memo<String>,
    typing: StoredValue<Typing>,
}

/// What has happened since the box was entered.
#[derive(Default)]
struct Typing {
    has_begun: bool,
    /// See `Input::blank`.
    blank: Option<Json>,
    /// While an input method is composing, what the file said when it started.
    composing_from: Option<String>,
}

impl TextBox {
    fn new(bound: Bound) -> Self {
        let text = Memo::new(move |_| bound.read(Input::text));
        Self { bound, area: NodeRef::new(), text, typing: StoredValue::default() }
    }

    fn is_composing(self) -> bool {
        self.typing.with_value(|typing| typing.composing_from.is_some())
    }

    /// Shows a change that was made elsewhere.
    fn follow(self) {
        let Some(area) = self.area.get().filter(|_| !self.is_composing()) else { return };
        let typed = area.value();
        let means_the_same = |input: &Input, document: &Document| input.typed(document, &typed) == Ok(Typed::Nothing);
        if typed.trim().is_empty() || !self.bound.read(means_the_same) {
            show(&area, &self.text.read());
            self.bound.problem.set(None);
        }
    }

    fn commit(self) {
        let Some(area) = self.area.get().filter(|_| !self.is_composing()) else { return };
        if !self.typing.with_value(|typing| typing.has_begun) {
            let blank = self.bound.read(Input::blank);
            self.typing.set_value(Typing { has_begun: true, blank, composing_from: None });
            self.bound.panel.typing_in.set(Some(self.bound.input.read().id));
        }
        self.write(self.bound.read(|input, document| match input.typed(document, &area.value())? {
            Typed::Write(value) => Ok(Some(input.set(value))),
            Typed::Nothing => Ok(None),
        }));
    }

    fn write(self, intent: Result<Option<Intent>, Refusal>) {
        let address = self.bound.input.with(|input| input.address.clone());
        let write = |intent| self.bound.panel.session.perform_typing(address, intent);
        let outcome = intent.and_then(|intent| intent.map(write).transpose());
        self.bound.problem.set(outcome.err().map(|refusal| refusal.0));
    }

    fn start_composing(self) {
        self.typing.update_value(|typing| typing.composing_from = Some(self.text.get()));
    }

    fn end_composing(self) {
        let base = self.typing.try_update_value(|typing| typing.composing_from.take()).flatten();
        let (Some(base), Some(area)) = (base, self.area.get()) else { return };
        show(&area, &flow_core::form::composed(&base, &area.value(), &self.text.read()));
        self.commit();
    }

    fn leave(self) {
        // A box that is being removed is left too, and one whose window loses the focus is not.
        let Some(area) = self.area.try_get().flatten() else { return };
        if document().active_element().is_some_and(|active| area.is_same_node(Some(&active))) {
            return;
        }
        let Some(Typing { has_begun: true, blank, .. }) = self.typing.try_update_value(std::mem::take) else { return };
        let control = self.bound.input.with(|input| input.field.control);
        let is_parsed = matches!(control, Control::Integer | Control::Any);
        if area.value().is_empty() || (is_parsed && area.value().trim().is_empty()) {
            self.write(self.bound.read(|input, document| input.left_empty(document, blank)));
        } else if control != Control::Any && self.bound.problem.with(Option::is_none) {
            show(&area, &self.text.read());
        }
        self.bound.panel.session.end_typing();
        self.bound.panel.typing_in.set(None);
    }

    fn press(self, event: &KeyboardEvent) {
        let Some(area) = self.area.get().filter(|_| !event.is_composing()) else { return };
        let has_lines = matches!(self.look(), "prose" | "code" | "json") || area.value().contains('\n');
        match event.key().as_str() {
            "Enter" if !has_lines => event.prevent_default(),
            "Escape" if self.bound.problem.with(Option::is_some) => {
                event.stop_propagation();
                show(&area, &self.text.read());
                self.bound.problem.set(None);
            }
            _ => {}
        }
    }

    fn look(self) -> &'static str {
        self.bound.input.with(|input| match input.field.control {
            Control::Prose => "prose",
            Control::Code => "code",
            Control::Any => "json",
            _ if input.suggests() => "suggest",
            _ => "line",
        })
    }

    fn view(self) -> AnyView {
        let Self { bound, area, text, .. } = self;
        Effect::watch(move || text.track(), move |_, _, _| untrack(|| self.follow()), false);
        let offers = move |search: &str| {
            let offers = bound.panel.session.peek(|document, flow| bound.input.read().offers(document, flow, search));
            offers.unwrap_or_default()
        };
        let pick = move |value: String| {
            area.get().into_iter().for_each(|area| area.set_value(&value));
            self.commit();
        };
        let picker = Picker::new(bound.element, Box::new(offers), Box::new(pick));
        let suggests = move || self.look() == "suggest";
        let typed = move |_| {
            self.commit();
            area.get().filter(|_| suggests()).into_iter().for_each(|area| picker.search_for(area.value(), None));
        };
        let pressed = move |event: KeyboardEvent| {
            if !(suggests() && picker.press(&event)) {
                self.press(&event);
            }
        };
        // Browsers without `field-sizing` go by this.
        let rows = move || text.with(|text| text.split('\n').map(|line| line.len() / 40 + 1).sum::<usize>().min(16));
        view! {
            <div class="picker">
                <textarea
                    {..bound.identity().attributes()}
                    {..picker.attributes()}
                    node_ref=area
                    class=move || format!("input {}", self.look())
                    rows=rows
                    role=move || suggests().then_some("combobox")
                    aria-expanded=move || suggests().then(|| picker.is_open().to_string())
                    spellcheck=move || (self.look() == "prose").to_string()
                    placeholder=move || bound.input.with(Input::placeholder)
                    prop:value=text.get_untracked()
                    on:input=typed
                    on:compositionstart=move |_| self.start_composing()
                    on:compositionend=move |_| self.end_composing()
                    on:keydown=pressed
                    on:click=move |_| if suggests() { picker.open() }
                    on:blur=move |_| {
                        picker.close();
                        self.leave();
                    }
                />
                {picker.view()}
                {crate::writer::assist(bound.panel.session, area, Signal::derive(move || bound.input.read().address.clone()))}
            </div>
        }
        .into_any()
    }
}

/// Replaces only what differs, so that the caret and the scroll stay with their text.
pub fn show(area: &HtmlTextAreaElement, text: &str) {
    let old = area.value();
    let Some(Splice { start, end, text: middle }) = Splice::between(&old, text) else { return };
    let scroll = area.scroll_top();
    // The browser cannot follow a caret that has changes on both sides of it.
    let carried = [area.selection_start(), area.selection_end()].map(|caret| {
        let is_lost = |caret: &u32| (start + 1..end).contains(caret) && area.matches(":focus").unwrap_or(false);
        carried_caret(&old, text, caret.ok().flatten().filter(is_lost)?)
    });
    _ = area.set_range_text_with_start_and_end(middle, start, end);
    if let [from, Some(to)] = carried {
        _ = area.set_selection_range(from.or(area.selection_start().ok().flatten()).unwrap_or(to), to);
    } else if let [Some(from), None] = carried {
        _ = area.set_selection_start(Some(from));
    }
    area.set_scroll_top(scroll);
}

pub fn text(bound: Bound) -> AnyView {
    let mend = keyed::when(
        move || bound.read(Input::keep_as_text).is_some(),
        move || button("button small edits", None, "Turn it into text", move || bound.perform(Input::keep_as_text)),
    );
    let caption =
        Memo::new(move |_| bound.panel.session.with(|document, flow| bound.input.read().caption(document, flow))?);
    let caption = move || caption.get().map(|caption| view! { <p class="caption" dir="auto">{caption}</p> });
    let as_text = Bound { input: Memo::new(move |_| bound.input.with(Input::as_text)), ..bound };
    (TextBox::new(as_text).view(), caption, mend).into_any()
}

pub fn json(bound: Bound, has_focus: RwSignal<bool>) -> AnyView {
    let as_json = Bound { input: Memo::new(move |_| bound.input.with(Input::as_json)), ..bound };
    let reset = move || bound.perform(|input, document| Some(input.reset(document)));
    let reset = keyed::when(
        move || bound.read(Input::is_misshapen),
        move || button("button small edits", None, "Clear this value", reset),
    );
    view! {
        <div on:focusin=move |_| has_focus.set(true) on:focusout=move |_| _ = has_focus.try_set(false)>
            {TextBox::new(as_json).view()}
        </div>
        {reset}
    }
    .into_any()
}

pub fn id(bound: Bound) -> AnyView {
    let rename = move |id: &str| bound.perform(|input, document| input.rename(document, id));
    name(bound.identity(), Memo::new(move |_| bound.read(Input::text)), Box::new(rename))
}

/// A name takes effect on Enter or on leaving, because on the way it may pass through one that is taken.
/// `rename` reports a refusal in the identity's `problem`.
pub fn name(identity: Identity, name: Memo<String>, rename: Box<dyn Fn(&str)>) -> AnyView {
    let element = NodeRef::<html::Input>::new();
    let restore = move || {
        element.get_untracked().into_iter().for_each(|element| element.set_value(&name.read_untracked()));
        identity.problem.set(None);
    };
    Effect::watch(move || name.track(), move |_, _, _| restore(), false);
    let changed = move |event| {
        let Some(current) = name.try_get() else { return };
        let typed = event_target::<HtmlInputElement>(&event).value();
        identity.problem.set(None);
        if typed != current {
            rename(&typed);
        }
        if identity.problem.with(Option::is_none) {
            restore();
        }
    };
    let pressed = move |event: KeyboardEvent| {
        let is_edited = element.get().is_some_and(|element| element.value() != name.get());
        if event.key() == "Escape" && is_edited && !event.is_composing() {
            event.stop_propagation();
            restore();
        }
    };
    view! {
        <input
            {..identity.attributes()}
            node_ref=element
            class="input code"
            list=identity.element.of("names")
            autocomplete="off"
            spellcheck="false"
            prop:value=name.get_untracked()
            on:change=changed
            on:keydown=pressed
        />
    }
    .into_any()
}
