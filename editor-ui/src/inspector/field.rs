//! One field: its label, the control that suits its value, and its notes.

use super::bound::{Bound, ElementId};
use super::chosen::on_jump;
use super::focus::focus_soon;
use super::fold::{Fold, opener, tool};
use super::{choices, data, form, keyed, members, notes, text_box};
use crate::comments::field_button;
use crate::presence::{attending, name_tags};
use crate::session::set_if_changed;
use crate::team::Team;
use crate::ui::Dialog;
use flow_core::catalog::Control;
use flow_core::check::Severity;
use flow_core::form::{Form, Input, Widget};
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
        let menu = move || (dress == Dress::Labelled).then(|| data::menu(bound, Some(is_typing_json))).into_any();
        let control = match (widget, dress) {
            (Widget::Members, _) => return members::members(bound, dress, menu(), notes),
            (Widget::Group, Dress::Labelled) => return (group(bound, is_typing_json), notes).into_any(),
            (Widget::Group, Dress::Bare) => return (notes, inner_form(bound)).into_any(),
            (Widget::Text, _) => text_box::text(bound),
            (Widget::Json, _) => text_box::json(bound, is_typing_json),
            (Widget::Id, _) => text_box::id(bound),
            (Widget::Toggle, _) => choices::toggle(bound),
            (Widget::Select, _) => choices::select(bound),
            (Widget::NodePicker, _) => choices::node(bound),
        };
        let others = attending(bound.panel.session, bound.input);
        let tags = move || {
            let others = others.read();
            (!others.is_empty()).then(|| view! { <span class="name-tags">{name_tags(&others)}</span> })
        };
        let head = (dress == Dress::Labelled).then(|| {
            view! {
                <div class="field-head">
                    <label for=bound.element.of("input") dir="auto">{bound.label()}</label>
                    {notes::help(bound)}
                    {tags}
                    {field_button(bound.input)}
                    {matches!(widget, Widget::Text | Widget::Json).then(|| enlarge(bound))}
                    {menu()}
                </div>
            }
        });
        let focused = bound.panel.session.company.field;
        view! {
            <div
                class="field"
                class:inline=widget == Widget::Toggle
                data-person=move || others.read().first().map(|other| Team::current().hue(other).get())
                on:focusin=move |_| set_if_changed(focused, bound.input.try_with(|input| input.address.clone()))
                on:focusout=move |_| set_if_changed(focused, None)
            >
                {head}{control}{notes}
            </div>
        }
        .into_any()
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
    let button = move || {
        view! { <span class="enlarge">{opener("maximize", ["Edit in a larger box", "Read in a larger box"], open)}</span> }.into_any()
    };
    (keyed::when(is_long, button), keyed::when(move || is_open.get(), dialog)).into_any()
}

fn notes_of(bound: Bound, widget: Widget, dress: Dress) -> AnyView {
    let notes = Memo::new(move |_| {
        let (entry, misfit) = bound.read(|input, document| (input.key(document), input.misfit(document)));
        let faults = bound.panel.faults.read();
        let mut found = match entry.filter(|_| dress == Dress::Labelled) {
            Some(entry) if matches!(widget, Widget::Group | Widget::Members) => {
                notes::of_faults(bound.panel.session, faults.at(entry))
            }
            Some(entry) => notes::of_faults(bound.panel.session, faults.within(entry)),
            None => Vec::new(),
        };
        // A check's own word on the type is the more exact.
        found.extend(
            misfit
                .filter(|_| entry.and_then(|entry| faults.worst(entry)).is_none())
                .map(|it| notes::plain(Severity::Hint, it)),
        );
        notes::refusal(bound.problem).into_iter().chain(found).collect()
    });
    notes::list(Some(bound.element.of("notes")), notes)
}

pub fn worst_within(bound: Bound) -> Memo<Option<Severity>> {
    Memo::new(move |_| bound.panel.faults.read().worst(bound.read(|input, document| input.key(document))?))
}

pub fn unfold_on_jump(bound: Bound, is_open: RwSignal<bool>) {
    on_jump(bound.panel.session, move |trail| {
        if bound.read(|input, document| input.key(document)).is_some_and(|key| trail.contains(&key)) {
            is_open.set(true);
        }
    });
}

fn group(bound: Bound, as_json: RwSignal<bool>) -> AnyView {
    let is_absent = Memo::new(move |_| bound.read(|input, document| input.begin(document).is_some()));
    let view = keyed::switch(is_absent, move |is_absent| match is_absent {
        true => absent_group(bound, as_json),
        false => present_group(bound, as_json),
    });
    view! { <div id=bound.element.of("group") data-group=bound.name()>{view}</div> }.into_any()
}

fn absent_group(bound: Bound, as_json: RwSignal<bool>) -> AnyView {
    let add = move || {
        bound.perform(Input::begin);
        focus_soon(format!("#{} :is(input, textarea, select)", bound.element.of("group")));
    };
    view! {
        <div class="fold-head">
            <span class="fold-toggle">{bound.label()}</span>
            {notes::help(bound)}
            {field_button(bound.input)}
            <span class="spacer" />
            {data::menu(bound, Some(as_json))}
            {tool("plus", Signal::derive(move || format!("Add “{}”", bound.label().get())), add)}
        </div>
    }
    .into_any()
}

fn present_group(bound: Bound, as_json: RwSignal<bool>) -> AnyView {
    let fold = Fold {
        class: "group",
        title: bound.label(),
        count: 0.into(),
        is_open: RwSignal::new(bound.read(|input, document| input.is_set(document) || !input.may_be_absent())),
        worst: worst_within(bound),
        tools: view! { {notes::help(bound)}{field_button(bound.input)}<span class="spacer" />{data::menu(bound, Some(as_json))}{choices::clear(bound, "trash-2")} }.into_any(),
        body: Box::new(move || inner_form(bound)),
    };
    unfold_on_jump(bound, fold.is_open);
    fold.opening_on_errors().view()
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
