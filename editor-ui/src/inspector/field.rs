//! One field: its label, the control that suits its value, and its notes.

use super::bound::{Bound, ElementId};
use super::focus::focus_soon;
use super::fold::{Fold, tool};
use super::{choices, form, keyed, members, notes, text_box};
use crate::ui::Dialog;
use flow_core::catalog::Control;
use flow_core::check::Severity;
use flow_core::form::{Form, Widget};
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Dress {
    Labelled,
    /// The value of a member, whose row names it and shows its faults.
    Bare,
}

pub fn field(bound: Bound, dress: Dress) -> AnyView {
    let is_typing_json = RwSignal::new(false);
    // JSON that comes to have the right type stays JSON until it is left.
    let widget = Memo::new(move |_| match is_typing_json.get() {
        true => Widget::Json,
        false => bound.read(|input, document| input.widget(document)),
    });
    keyed::switch(widget, move |widget| {
        let notes = notes_of(bound, widget, dress);
        let control = match (widget, dress) {
            (Widget::Members, _) => return members::members(bound, notes),
            (Widget::Group, Dress::Labelled) => return (group(bound), notes).into_any(),
            (Widget::Group, Dress::Bare) => return (notes, inner_form(bound)).into_any(),
            (Widget::Text, _) => text_box::text(bound),
            (Widget::Json, _) => text_box::json(bound, is_typing_json),
            (Widget::Id, _) => text_box::id(bound),
            (Widget::Toggle, _) => choices::toggle(bound),
            (Widget::Select, _) => choices::select(bound),
            (Widget::NodePicker, _) => choices::node(bound),
        };
        let head = (dress == Dress::Labelled).then(|| {
            view! {
                <div class="field-head">
                    <label for=bound.element.of("input") dir="auto">{bound.label()}</label>
                    {notes::help(bound)}
                    {matches!(widget, Widget::Text | Widget::Json).then(|| enlarge(bound))}
                </div>
            }
        });
        view! { <div class="field" class:inline=widget == Widget::Toggle>{head}{control}{notes}</div> }.into_any()
    })
}

/// Offers a wide box for wording and code, which the panel is too narrow to read much of.
fn enlarge(bound: Bound) -> AnyView {
    let is_open = RwSignal::new(false);
    let dialog = move || {
        let wide = Bound::new(bound.panel, bound.input);
        view! {
            <Dialog title=bound.label().get() wide=true on_close=move |()| is_open.set(false)>
                {field(wide, Dress::Bare)}
                {crate::writer::legend(bound.panel.session, &bound.input.read().address)}
            </Dialog>
        }
        .into_any()
    };
    let open = move || {
        is_open.set(true);
        focus_soon(".inspector dialog textarea".into());
    };
    let is_long = move || matches!(bound.input.read().field.control, Control::Prose | Control::Code | Control::Any);
    let button =
        move || view! { <span class="enlarge">{tool("maximize", "Edit in a larger box", open)}</span> }.into_any();
    (keyed::when(is_long, button), keyed::when(move || is_open.get(), dialog)).into_any()
}

fn notes_of(bound: Bound, widget: Widget, dress: Dress) -> AnyView {
    let notes = Memo::new(move |_| {
        let (entry, misfit) = bound.read(|input, document| (input.key(document), input.misfit(document)));
        let faults = bound.panel.faults.read();
        let mut found = match entry.filter(|_| dress == Dress::Labelled) {
            Some(entry) if matches!(widget, Widget::Group | Widget::Members) => notes::of_faults(faults.at(entry)),
            Some(entry) => notes::of_faults(faults.within(entry)),
            None => Vec::new(),
        };
        // A check's own word on the type is the more exact.
        found.extend(
            misfit.filter(|_| entry.and_then(|entry| faults.worst(entry)).is_none()).map(|it| (Severity::Hint, it)),
        );
        notes::refusal(bound.problem).into_iter().chain(found).collect()
    });
    notes::list(Some(bound.element.of("notes")), notes)
}

pub fn worst_within(bound: Bound) -> Memo<Option<Severity>> {
    Memo::new(move |_| bound.panel.faults.read().worst(bound.read(|input, document| input.key(document))?))
}

fn group(bound: Bound) -> AnyView {
    let fold = Fold {
        class: "group",
        title: bound.label(),
        count: 0.into(),
        is_open: RwSignal::new(bound.read(|input, document| input.is_set(document) || !input.may_be_absent())),
        worst: worst_within(bound),
        tools: view! { {notes::help(bound)}<span class="spacer" />{choices::clear(bound, "trash-2")} }.into_any(),
        body: Box::new(move || inner_form(bound)),
    };
    fold.opening_on_faults().view()
}

fn inner_form(bound: Bound) -> AnyView {
    let inner = Memo::new(move |_| bound.read(|input, document| Form::within(document, input)));
    (form::everyday(bound.panel, inner), form::folded(bound.panel, inner)).into_any()
}

/// For a control that stands for no field.
pub fn labelled(element: ElementId, label: &'static str, control: AnyView) -> AnyView {
    view! { <div class="field"><div class="field-head"><label for=element.of("input")>{label}</label></div>{control}</div> }
        .into_any()
}
