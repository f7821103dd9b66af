//! What publishing needs, and how much of that is there.

use super::labels::Mood;
use crate::team::Team;
use crate::ui::{icon, prose, words};
use flow_core::check::Finding;
use flow_core::team::{Gate, Obstacle, Role};
use leptos::prelude::*;

const MOST_ERRORS: usize = 5;

pub fn checks(gate: &Gate) -> AnyView {
    let has_errors = gate.obstacles.iter().any(|obstacle| matches!(obstacle, Obstacle::NewErrors(_)));
    let passed = |text: String| row("circle-check", Mood::Good, text.into_any());
    let approved = match gate.needed as usize {
        0 => "You are the only member of the team, so no approval is needed.".into(),
        1 => "Each change is approved by someone who did not make it.".into(),
        needed => format!("Each change has {} from people who did not make it.", words::count(needed, "approval")),
    };
    view! {
        <ul class="review-checks" aria-label="Checks">
            {(!has_errors).then(|| passed("No new errors.".into()))}
            {gate.obstacles.iter().map(obstacle).collect_view()}
            {gate.shortfalls().next().is_none().then(|| passed(approved))}
        </ul>
    }
    .into_any()
}

fn obstacle(obstacle: &Obstacle) -> AnyView {
    let team = Team::current();
    let (symbol, mood, more) = match obstacle {
        Obstacle::NewErrors(found) => ("circle-alert", Mood::Bad, Some(errors(found))),
        Obstacle::ChangesRequested(_) => ("pencil-line", Mood::Bad, None),
        Obstacle::Unapproved(shortfall) if shortfall.lacks_people() => {
            let link = || view! { " " <a class="link" href="/team">"Open the Team page"</a> }.into_any();
            ("triangle-alert", Mood::Bad, untrack(|| team.is_at_least(Role::Admin)).then(link))
        }
        Obstacle::Unapproved(_) => ("clock", Mood::Waiting, None),
    };
    let obstacle = obstacle.clone();
    row(symbol, mood, (move || obstacle.explain(&team.people()), more).into_any())
}

fn errors(found: &[Finding]) -> AnyView {
    let error = |finding: &Finding| {
        let place = finding.node.as_ref().map(|node| view! { <code class="name">{node.id.clone()}</code> ": " });
        view! { <li>{place}{prose(&finding.message)}</li> }
    };
    let rest =
        (found.len() > MOST_ERRORS).then(|| view! { <li>{format!("And {} more", found.len() - MOST_ERRORS)}</li> });
    view! { <ul>{found.iter().take(MOST_ERRORS).map(error).collect_view()}{rest}</ul> }.into_any()
}

fn row(symbol: &'static str, mood: Mood, content: AnyView) -> AnyView {
    view! { <li data-mood=mood.name()>{icon(symbol)}<div>{content}</div></li> }.into_any()
}
