//! The draft's changes in brief, each with its authors.

use crate::changes::sign;
use crate::team::Team;
use crate::ui::{prose, words};
use flow_core::compare::Change;
use flow_core::team::{PersonId, Proposal};
use leptos::prelude::*;

/// The comparison page has the rest.
const MOST: usize = 100;

pub fn preview(flow_id: &str, Proposal { comparison, against, .. }: &Proposal) -> AnyView {
    let team = Team::current();
    let author = |id: &PersonId| view! { <span><span class="contents" aria-hidden="true">{team.avatar(id)}</span>{team.named(id)}</span> };
    let row = |change: &Change| {
        view! {
            <li>
                {sign(change.verb)}
                <span class="change-summary">{prose(&change.summary)}</span>
                <span class="review-authors">{change.authors.iter().map(author).collect_view()}</span>
            </li>
        }
    };
    let (count, moved) = (comparison.changes.len(), comparison.moved.len());
    let remarks = [
        (count > MOST).then(|| format!("And {}.", words::count(count - MOST, "more change"))),
        (moved > 0).then(|| format!("{} moved, which changes no meaning.", words::count(moved, "node"))),
        (count + moved == 0).then(|| "Only the file’s comments or formatting differ.".into()),
    ];
    let remarks = remarks.into_iter().flatten().map(|remark| view! { <li class="muted">{remark}</li> });
    view! {
        <section class="review-preview">
            <header>
                <h3>{words::count(count, "change")}<span>{format!(" since the published version {against}")}</span></h3>
                <a class="link" target="_blank" href=format!("/flows/{flow_id}/compare?from={against}&to=draft")>"Compare in full"</a>
            </header>
            <ul tabindex="0" aria-label="Changes">{comparison.changes.iter().take(MOST).map(row).collect_view()}{remarks.collect_view()}</ul>
        </section>
    }
    .into_any()
}
