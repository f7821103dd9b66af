//! How the tests of what is up for review fare, as the server has run them.

use super::coverage::meters;
use super::details::node_link;
use super::list::mark;
use super::panel::verdict;
use crate::inspector::keyed;
use crate::session::Session;
use crate::ui::words::count;
use crate::ui::{button, icon, prose};
use flow_core::sync::{Revision, Topic};
use flow_core::team::VersionNumber;
use flow_core::testing::{Before, FailedTest, TestSummary};
use leptos::prelude::*;

/// Few enough to leave the rest of the review in sight.
const FIRST_SHOWN: usize = 3;

#[derive(Clone, Copy)]
pub enum Subject {
    /// The draft as it was at that revision.
    Draft(Revision),
    /// The version that the page has on its canvas, so that a failure can be gone to.
    Version(VersionNumber),
}

pub fn summary(session: Session, subject: Subject, against: VersionNumber) -> AnyView {
    let fetched = session.follow::<TestSummary>(Topic::Versions, move || match subject {
        Subject::Draft(revision) => format!("/test-results?revision={revision}&against={against}"),
        Subject::Version(number) => format!("/test-results?version={number}&against={against}"),
    });
    let fetched = Memo::new(move |_| fetched.get());
    let note = |text: String| view! { <p class="muted">{text}</p> }.into_any();
    let content = move || match fetched.get() {
        None => note("Running the tests…".into()),
        Some(Err(error)) => note(format!("The tests could not be run. {error}")),
        Some(Ok(summary)) if summary.tests == 0 => {
            view! { <div class="test-verdict muted">{icon("flask-conical")}<p>"There are no tests."</p></div> }
                .into_any()
        }
        Some(Ok(summary)) => untrack(|| told(session, subject, summary)),
    };
    view! { <div class="test-summary" role="group" aria-label="Tests">{content}</div> }.into_any()
}

fn told(session: Session, subject: Subject, summary: TestSummary) -> AnyView {
    let TestSummary { tests, failures, mended, nodes, edges, edges_before } = summary;
    let (failed, most) = (failures.len(), RwSignal::new(FIRST_SHOWN));
    let remarks = [
        (failed > 0).then(|| "Failing tests do not stop it being published.".to_owned()),
        (mended > 0).then(|| format!("It mends {}.", count(mended, "failing test"))),
        (edges_before.covered > 0 && edges_before.percent() != edges.percent())
            .then(|| format!("Coverage of edges goes from {}% to {}%.", edges_before.percent(), edges.percent())),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let mut ways: Vec<Vec<FailedTest>> = Vec::new();
    for test in failures {
        match ways.iter_mut().find(|way| (&way[0].why, way[0].before) == (&test.why, test.before)) {
            Some(way) => way.push(test),
            None => ways.push(vec![test]),
        }
    }
    let listed = ways.len();
    let rows = move || ways.iter().take(most.get()).map(|way| failure(session, subject, way)).collect_view();
    view! {
        <div class="test-verdict">
            <span class="contents" aria-hidden="true">{mark(Some(failed == 0))}</span>
            <p>{verdict(failed, tests)}". "<span class="muted">{remarks}</span></p>
        </div>
        {meters(Some([nodes, edges]))}
        <ul hidden=failed == 0>{rows}</ul>
        {keyed::show_more(Signal::derive(move || listed.saturating_sub(most.get())), most)}
    }
    .into_any()
}

/// Of tests that fail in the same way, as one change often makes many do.
fn failure(session: Session, subject: Subject, alike: &[FailedTest]) -> AnyView {
    let Some((first, others)) = alike.split_first() else { return ().into_any() };
    let FailedTest { name, why, node, before } = first.clone();
    let others = (!others.is_empty()).then(|| {
        let name = |test: &FailedTest| view! { <p dir="auto">{test.name.clone()}</p> };
        let label = format!("The same in {}", count(others.len(), "other test"));
        view! { <details><summary>{label}</summary>{others.iter().map(name).collect_view()}</details> }
    });
    let (mood, history) = match before {
        Before::Passed => ("bad", "Newly fails"),
        Before::Absent => ("waiting", "New test"),
        Before::Failed => ("plain", "Already failed"),
    };
    let links = matches!(subject, Subject::Version(_)).then(|| {
        let name = name.clone();
        let preview =
            button("button small", Some("play"), "Open in preview", move || crate::preview::open_test(name.clone()));
        view! { <footer>{preview}{node.map(|node| node_link(session, node))}</footer> }
    });
    view! {
        <li>
            <header>
                <strong dir="auto">{name}</strong>
                <span class="badge review-badge" data-mood=mood>{history}</span>
            </header>
            <p>{prose(&why)}</p>
            {others}
            {links}
        </li>
    }
    .into_any()
}
