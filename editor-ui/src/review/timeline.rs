//! Who was asked, what they said, and all that has happened to a review.

use super::labels::{Mood, badge};
use crate::team::Team;
use crate::ui::icon;
use crate::ui::words::since;
use flow_core::team::{PersonId, ReviewEvent, ReviewStatus, ReviewStep, Verdict, can_review};
use leptos::prelude::*;

fn judge_of(event: &ReviewEvent) -> Option<&PersonId> {
    matches!(event.step, ReviewStep::Judged { .. }).then_some(&event.by)
}

/// Those who were asked, then any others who have given a verdict.
pub fn reviewers(status: &ReviewStatus) -> AnyView {
    let (team, review) = (Team::current(), &status.review);
    let mut people = review.reviewers.clone();
    for judge in review.events.iter().filter_map(judge_of) {
        if !people.contains(judge) {
            people.push(judge.clone());
        }
    }
    if people.is_empty() {
        return view! { <p class="muted">"Nobody was asked by name, so it waits for anyone who can approve."</p> }
            .into_any();
    }
    let (verdicts, is_open) = (review.verdicts(status.against), review.is_open());
    let row = |id: PersonId| {
        let has_spoken = review.events.iter().any(|event| judge_of(event) == Some(&id));
        let look = match verdicts.iter().find(|(by, _)| *by == id) {
            Some((_, Verdict::Approve)) => ("check", "Approved", Mood::Good),
            Some((_, Verdict::RequestChanges)) => ("pencil-line", "Requested changes", Mood::Bad),
            None if !is_open => ("minus", "No verdict", Mood::Plain),
            None if has_spoken => ("refresh-cw", "To look again", Mood::Waiting),
            None => ("clock", "Waiting", Mood::Waiting),
        };
        // What an objection asks for must not be left to the timeline, which may be out of sight.
        let last_word = review.events.iter().rfind(|event| judge_of(event) == Some(&id));
        let objection = match last_word.map(|event| &event.step) {
            Some(ReviewStep::Judged { note, .. }) if look.2 == Mood::Bad && !note.is_empty() => Some(note.clone()),
            _ => None,
        };
        let objection = objection.map(|note| view! { <blockquote dir="auto">{note}</blockquote> });
        let (avatar, name) = (team.avatar(&id), team.named(&id));
        let is_out = move || is_open && team.people().iter().any(|person| person.id == id && !can_review(person));
        let standing = move || badge(if is_out() { ("minus", "No longer reviews", Mood::Plain) } else { look });
        view! { <li><span aria-hidden="true">{avatar}</span><span class="truncate">{name}</span>{standing}{objection}</li> }
    };
    view! { <ul class="review-people" aria-label="Reviewers">{people.into_iter().map(row).collect_view()}</ul> }
        .into_any()
}

/// The newest first.
pub fn timeline(status: &ReviewStatus) -> AnyView {
    let team = Team::current();
    let entry = |event: &ReviewEvent| {
        let (symbol, mood, deed, version) = match event.step {
            ReviewStep::Requested { version } => {
                ("git-pull-request", Mood::Plain, "requested a review of", Some(version))
            }
            ReviewStep::Updated { version } => ("refresh-cw", Mood::Plain, "updated the request to", Some(version)),
            ReviewStep::Judged { verdict: Verdict::Approve, version, .. } => {
                ("check", Mood::Good, "approved", Some(version))
            }
            ReviewStep::Judged { version, .. } => ("pencil-line", Mood::Bad, "requested changes to", Some(version)),
            ReviewStep::Withdrawn { .. } => ("undo-2", Mood::Plain, "withdrew the request", None),
            ReviewStep::Published { version, .. } => ("cloud-check", Mood::Good, "published", Some(version)),
        };
        let link = version.map(|number| {
            view! { <a href=format!("/flows/{}/versions/{number}", status.flow.id)>{format!("version {number}")}</a> }
        });
        let (note, lapse) = match &event.step {
            ReviewStep::Judged { note, verdict, version, against } => {
                let is_current = *verdict == Verdict::Approve && *version == status.review.version;
                let lapse = format!("Version {against} was published then, so this does not count.");
                (
                    Some(note.clone()).filter(|note| !note.is_empty()),
                    (is_current && *against != status.against).then_some(lapse),
                )
            }
            _ => (None, None),
        };
        view! {
            <li data-mood=mood.name()>
                {icon(symbol)}
                <div>
                    <p>{team.named(&event.by)}{format!(" {deed} ")}{link}</p>
                    {note.map(|note| view! { <blockquote dir="auto">{note}</blockquote> })}
                    <small>{lapse}" "{since(event.at)}</small>
                </div>
            </li>
        }
    };
    view! { <ol class="review-timeline" aria-label="Timeline">{status.review.events.iter().rev().map(entry).collect_view()}</ol> }
        .into_any()
}
