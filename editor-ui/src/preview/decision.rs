//! Choosing in a model's place, or choosing a move.

use super::state::focus_next;
use super::{Preview, inputs};
use crate::inspector::keyed;
use crate::session::set_if_changed;
use crate::ui::{icon, prose, search_box, words};
use flow_core::Key;
use flow_core::preview::{Act, Body};
use flow_core::run::{
    Alternative, Answer, Choice, Criteria, Decision, Input, InputKind, Json, Move, Variables, Verdict,
};
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

/// More can be searched.
const FEW: usize = 7;
/// More must be searched for.
const MOST: usize = 100;

const CRITERIA: [(Criteria, &str); 3] = [
    (Criteria::Met, "are met"),
    (Criteria::Unmet, "are not met"),
    (Criteria::Insisting, "are not met, but the visitor insists"),
];

#[derive(Clone)]
struct Offer {
    label: String,
    description: String,
    edge: Option<Key>,
    inputs: Vec<Input>,
    is_likely: bool,
    take: Arc<dyn Fn(Variables) + Send + Sync>,
}

pub fn decision(preview: Preview, decision: Decision, weighs_criteria: bool) -> AnyView {
    let criteria = StoredValue::new(Criteria::Met);
    let said = last_said(preview);
    let offer = |alternative: &Arc<Alternative>| {
        let Alternative { id, label, description, parameters, edge } = (**alternative).clone();
        let likely = decision.likely.as_ref().filter(|likely| likely.id == id);
        let mut given = likely.map(|likely| likely.values.clone()).unwrap_or_default();
        // A model may leave out what it should give, and so may the designer.
        let filled = |input: Input| Input {
            value: given.shift_remove(&input.name).unwrap_or_default(),
            is_required: false,
            ..input
        };
        let mut inputs: Vec<_> = Input::of_schema(&parameters).into_iter().map(filled).collect();
        // A lone value is mostly just what the visitor said.
        if let ([only @ Input { kind: InputKind::Text, value: Json::Null, .. }], Some(said)) = (&mut inputs[..], &said)
            && parameters["required"][0] == only.name.as_str()
            && decision.otherwise.as_ref() != Some(&id)
        {
            only.value = said.as_str().into();
        }
        let is_likely = likely.is_some();
        let take = move |values: Variables| {
            let choice = Choice { id: id.clone(), values: given.clone().into_iter().chain(values).collect() };
            preview
                .make_move(Act::Answer(Answer::Decided(Verdict { criteria: criteria.get_value(), ..choice.into() })));
        };
        Offer { label, description, edge, inputs, is_likely, take: Arc::new(take) }
    };
    let mut offers: Vec<Offer> = decision.alternatives.iter().map(offer).collect();
    offers.sort_by_key(|offer| !offer.is_likely);
    let weigh = weighs_criteria.then(|| {
        let chosen = move |event| {
            let found = CRITERIA.into_iter().find(|(_, label)| *label == event_target_value(&event));
            criteria.set_value(found.unwrap_or_default().0);
        };
        view! {
            <label class="preview-criteria">
                "Its criteria"
                <select class="input" on:change=chosen>{CRITERIA.map(|(_, label)| view! { <option>{label}</option> })}</select>
            </label>
        }
    });
    view! {
        <div class="preview-choosing" role="group" aria-label="Decide for the model">
            <header><small>{icon("split")}"Decide for the model"</small><p dir="auto">{prose(&decision.about)}</p></header>
            {weigh}
            {list(preview, offers)}
        </div>
    }
    .into_any()
}

/// The visitor's words, if nothing has been said or decided since.
fn last_said(preview: Preview) -> Option<String> {
    let lines = preview.lines.read_untracked();
    match &lines.iter().rfind(|(_, line)| !matches!(line.body, Body::Traces(_)))?.1.body {
        Body::Visitor { text, values } if values.is_empty() => Some(text.clone()),
        _ => None,
    }
}

/// `close` is called on Escape, and once a move has been made.
pub fn moves(preview: Preview, moves: Vec<Move>, close: Callback<()>) -> AnyView {
    let offer = |Move { label, description, event, inputs, edge }| {
        let take = move |values| {
            preview.make_move(Act::Send(event.clone().with(values)));
            close.run(());
        };
        Offer { label, description, edge, inputs, is_likely: false, take: Arc::new(take) }
    };
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close.run(());
        }
    };
    view! {
        <div class="preview-choosing" role="group" aria-label="Other moves" on:keydown=pressed>
            <header>
                <small>{icon("wrench")}"Do something else"</small>
                {crate::ui::icon_button("x", "Close", move || close.run(()))}
            </header>
            {list(preview, moves.into_iter().map(offer).collect())}
        </div>
    }
    .into_any()
}

fn list(preview: Preview, offers: Vec<Offer>) -> AnyView {
    on_cleanup(move || _ = preview.pointed.try_set(None));
    let query = RwSignal::new(String::new());
    let search = (offers.len() > FEW).then(|| search_box("Find one", query));
    let unfolded = RwSignal::new(offers.first().filter(|first| first.is_likely && !first.inputs.is_empty()).map(|_| 0));
    let offers = StoredValue::new(offers);
    let found = Memo::new(move |_| {
        let (offers, query) = (offers.read_value(), query.read());
        let matches = |index: &usize| words::matches(&query, &[&offers[*index].label, &offers[*index].description]);
        (0..offers.len()).filter(matches).take(MOST).collect::<Vec<_>>()
    });
    let row = move |index: usize| row(preview, offers.read_value()[index].clone(), index, unfolded);
    view! {
        <div class="contents" on:keydown=steer>
            {search}
            <ul class="preview-offers"><For each=move || found.get() key=|index| *index children=row /></ul>
            {move || found.read().is_empty().then(|| view! { <p class="muted">"None matches."</p> })}
        </div>
    }
    .into_any()
}

fn row(preview: Preview, offer: Offer, index: usize, unfolded: RwSignal<Option<usize>>) -> AnyView {
    let Offer { label, description, edge, inputs, is_likely, take } = offer;
    let (has_inputs, is_unfolded) = (!inputs.is_empty(), move || unfolded.get() == Some(index));
    let take_at_once = take.clone();
    let chosen = move |_| match has_inputs {
        true => {
            unfolded.set(Some(index));
            focus_next(true);
        }
        false => take_at_once(Variables::new()),
    };
    let form = keyed::when(is_unfolded, move || {
        let take = take.clone();
        inputs::form(inputs.clone(), "Go on".into(), Box::new(move |values| take(values)))
    });
    let target = edge.and_then(|edge| preview.target_of(edge)).map(|(_, title)| title);
    let hint = (!description.is_empty()).then(|| description.clone());
    // A label may be no more than the beginning of its description.
    let (label, description) = match description.starts_with(label.trim_end_matches('…').trim_end()) {
        true => (description, None),
        false => (label, hint.clone()),
    };
    let target = target.filter(|title| !description.as_ref().is_some_and(|it| it.contains(&format!("“{title}”"))));
    let target = target.map(|title| view! { <em>{icon("arrow-right")}<bdi class="truncate">{title}</bdi></em> });
    let point = move || set_if_changed(preview.pointed, edge);
    view! {
        <li class:unfolded=is_unfolded on:pointerenter=move |_| point() on:focusin=move |_| point()>
            <button
                type="button"
                class="preview-offer"
                title=hint
                aria-expanded=move || has_inputs.then(|| is_unfolded().to_string())
                data-next=move || index == 0 && unfolded.get().is_none()
                on:click=chosen
            >
                <span dir="auto">{label}</span>
                {is_likely.then(|| view! { <b class="badge">"Likely"</b> })}
                {has_inputs.then(|| icon("pencil-line"))}
                {description.map(|description| view! { <small dir="auto">{description}</small> })}
                {target}
            </button>
            {form}
        </li>
    }
    .into_any()
}

/// The arrow keys go from offer to offer, and between them and the search box.
fn steer(event: KeyboardEvent) {
    let target: Element = event_target(&event);
    let is_down = event.key() == "ArrowDown";
    if !is_down && event.key() != "ArrowUp" || target.matches("select, textarea, [type=date]").unwrap_or(true) {
        return;
    }
    event.prevent_default();
    let within = |selector| target.closest(".preview-choosing").ok()??.query_selector(selector).ok()?;
    let next = match target.closest("li").ok().flatten() {
        Some(row) if is_down => row.next_element_sibling().and_then(|row| row.first_element_child()),
        Some(row) => {
            row.previous_element_sibling().map_or_else(|| within(".search input"), |it| it.first_element_child())
        }
        None => within(".preview-offer"),
    };
    _ = next.as_ref().and_then(JsCast::dyn_ref).map(HtmlElement::focus);
}
