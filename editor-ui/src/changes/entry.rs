//! One change in the list: what was done, by whom, and word by word.

use super::Changes;
use super::index::tone;
use crate::team::Team;
use crate::ui::{icon, prose};
use flow_core::compare::{Change, Detail, Run, Verb};
use flow_core::team::PersonId;
use leptos::prelude::*;

const FIRST_DETAILS: usize = 2;
const MORE_DETAILS: usize = 200;
const MOST_AVATARS: usize = 4;

pub fn sign(verb: Verb) -> AnyView {
    let symbol = match verb {
        Verb::Added => "plus",
        Verb::Removed => "minus",
        Verb::Changed => "pencil",
        Verb::Renamed => "replace",
        Verb::Retargeted => "corner-down-right",
        Verb::Reordered => "arrow-up-down",
    };
    view! { <span class="change-sign" data-tone=tone(verb).name()>{icon(symbol)}</span> }.into_any()
}

pub fn avatars(team: Team, people: &[PersonId]) -> AnyView {
    let (shown, others) = people.split_at(people.len().min(MOST_AVATARS));
    let count = others.len();
    let others = others.to_vec();
    let names = move || others.iter().map(|id| team.name(id)).collect::<Vec<_>>().join(", ");
    view! {
        <span class="change-authors">
            {shown.iter().map(|id| team.avatar(id)).collect_view()}
            {(count > 0).then(|| view! { <small title=names>{format!("+{count}")}</small> })}
        </span>
    }
    .into_any()
}

pub fn entry(changes: Changes, team: Team, index: usize, change: &Change, related: Memo<Vec<usize>>) -> AnyView {
    let is_chosen = Memo::new(move |_| changes.chosen.get() == Some(index));
    let (count, most) =
        (change.details.len(), RwSignal::new(FIRST_DETAILS + usize::from(change.details.len() == FIRST_DETAILS + 1)));
    // The summary of a change to one field has named that field.
    let is_named = |label: &str, change: &Change| change.summary.contains(&format!("“{label}”"));
    let details = move || {
        let comparison = changes.comparison.read_value();
        let change = &comparison.changes[index];
        change.details.iter().take(most.get()).map(|it| detail(it, is_named(&it.label, change))).collect_view()
    };
    let more = move || {
        let hidden = count.saturating_sub(most.get());
        let show = move |_| most.update(|most| *most += MORE_DETAILS);
        (hidden > 0).then(|| view! { <button type="button" class="link" on:click=show>{format!("Show {hidden} more values")}</button> })
    };
    view! {
        <li
            class="change"
            id=format!("change-{index}")
            class:chosen=is_chosen
            class:related=move || related.read().contains(&index)
            on:click=move |_| changes.choose(index)
        >
            <div class="change-head">
                {sign(change.verb)}
                <button type="button" class="change-summary" aria-current=move || is_chosen.get().to_string()>
                    {prose(&change.summary)}
                </button>
                {avatars(team, &change.authors)}
            </div>
            {(count > 0).then(|| view! { <div class="change-details">{details}{more}</div> })}
        </li>
    }
    .into_any()
}

pub fn detail(detail: &Detail, is_named: bool) -> AnyView {
    let label = (!is_named).then(|| view! { <bdi class="change-label">{detail.label.clone()}</bdi> });
    view! {
        <div class="change-detail">
            {label}
            <p dir="auto" class:whole=detail.runs.len() == 1>{detail.runs.iter().map(run).collect_view()}</p>
        </div>
    }
    .into_any()
}

fn run(run: &Run) -> AnyView {
    // A change of white space alone would otherwise not be seen.
    let seen = |text: &str| match text.trim().is_empty() {
        true => text.replace(' ', "·").replace('\t', "→").replace('\r', "␍").replace('\n', "↵\n"),
        false => text.to_owned(),
    };
    match run {
        Run::Same(text) => text.clone().into_any(),
        Run::Removed(text) => view! { <del>{seen(text)}</del> }.into_any(),
        Run::Added(text) => view! { <ins>{seen(text)}</ins> }.into_any(),
        Run::Distant(text) => {
            let (text, is_open, label) = (text.clone(), RwSignal::new(false), "Show the unchanged text");
            let shown = move || {
                match is_open.get() {
                true => text.clone().into_any(),
                false => view! {
                    <button type="button" class="change-fold" title=label aria-label=label on:click=move |_| is_open.set(true)>
                        {icon("ellipsis")}
                    </button>
                }
                .into_any(),
            }
            };
            shown.into_any()
        }
    }
}
