//! A run of fields, with the rare and the unknown ones folded away.

use super::bound::{Bound, Panel};
use super::chosen::on_jump;
use super::field::{Dress, field};
use super::fold::{Fold, tool};
use super::keyed::{self, PAGE};
use crate::comments::is_sought;
use flow_core::Document;
use flow_core::form::{Form, Input};
use flow_core::intent::Intent;
use leptos::prelude::*;

type Part = fn(&Form) -> &[Input];

pub fn everyday(panel: Panel, form: Memo<Form>) -> AnyView {
    let inputs = Memo::new(move |_| form.with(|form| form.main.clone()));
    fields(panel, inputs, |bound| {
        let heading = move || bound.input.with(|input| input.heading);
        view! {
            {move || heading().map(|heading| view! { <h3 class="block-title">{heading}</h3> })}
            {field(bound, Dress::Labelled)}
        }
        .into_any()
    })
}

pub fn folded(panel: Panel, form: Memo<Form>) -> AnyView {
    let advanced = part(panel, form, "Advanced", |form| &form.advanced, |bound| field(bound, Dress::Labelled));
    (advanced, part(panel, form, "Other fields", |form| &form.others, other)).into_any()
}

/// A required field is always there, so it is no reason to unfold its part.
fn is_notable(input: &Input, document: &Document) -> bool {
    !input.field.rare || (input.may_be_absent() && input.is_set(document))
}

fn other(bound: Bound) -> AnyView {
    let label = Signal::derive(move || format!("Remove {}", bound.label().get()));
    let remove =
        tool("trash-2", label, move || bound.perform(|input, document| input.key(document).map(Intent::Remove)));
    view! { <div class="other-field">{field(bound, Dress::Labelled)}{remove}</div> }.into_any()
}

fn fields(panel: Panel, inputs: Memo<Vec<Input>>, row: fn(Bound) -> AnyView) -> AnyView {
    keyed::each(inputs, |input| input.id, Box::new(move |input| row(Bound::new(panel, input))))
}

fn part(panel: Panel, form: Memo<Form>, title: &'static str, part: Part, row: fn(Bound) -> AnyView) -> AnyView {
    let Panel { session, faults, .. } = panel;
    let (is_open, most) = (RwSignal::new(false), RwSignal::new(2 * PAGE));
    on_jump(session, move |trail| {
        let is_on_trail =
            |input: &Input| session.with_document(|it| input.key(it)).is_some_and(|key| trail.contains(&key));
        if let Some(place) = part(&form.read()).iter().position(|input| is_on_trail(input) || is_sought(&input.address))
        {
            is_open.set(true);
            most.update(|most| *most = (place + 1).max(*most));
        }
    });
    let body = move || {
        let inputs = Memo::new(move |_| form.with(|form| part(form).iter().take(most.get()).cloned().collect()));
        let hidden = Signal::derive(move || form.with(|form| part(form).len().saturating_sub(most.get())));
        (fields(panel, inputs, row), keyed::show_more(hidden, most)).into_any()
    };
    let fold = move || {
        let worst = Memo::new(move |_| {
            let (form, faults) = (form.read(), faults.read());
            session.with_document(|document| {
                part(&form).iter().filter_map(|input| faults.worst(input.key(document)?)).min()
            })
        });
        let count = Signal::derive(move || {
            let form = form.read();
            session.with_document(|document| part(&form).iter().filter(|input| is_notable(input, document)).count())
        });
        let (tools, body) = (().into_any(), Box::new(body));
        Fold { class: "part", title: title.into(), count, is_open, worst, tools, body }.opening_on_errors().view()
    };
    keyed::when(move || form.with(|form| !part(form).is_empty()), fold)
}
