//! Stepping into a sub-flow, and the way back.

use crate::session::{Command, Session};
use crate::ui::icon;
use flow_core::{Document, Key};
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
struct Step {
    /// The node that runs the flow.
    caller: Key,
    into: Key,
}

thread_local! {
    static TRAIL: ArcRwSignal<Vec<Step>> = ArcRwSignal::default();
}

fn trail() -> ArcRwSignal<Vec<Step>> {
    TRAIL.with(Clone::clone)
}

/// The flows that a node runs, with their names.
fn called(document: &Document, node: Key) -> Vec<(Key, String)> {
    let flows = document.view().node(node).into_iter().flat_map(|(flow, _)| document.called_by(flow, node));
    flows.map(|flow| (flow.key, flow.name.clone())).collect()
}

fn take(session: Session, step: Step) {
    if step.into != session.flow.get_untracked() {
        trail().write().push(step);
        session.show_flow(step.into);
    }
}

/// Opens the first flow that `node` runs. False if it runs none that is in this file.
pub fn step_into(session: Session, node: Key) -> bool {
    let first = untrack(|| session.with_document(|document| called(document, node))).into_iter().next();
    first.map(|(into, _)| take(session, Step { caller: node, into })).is_some()
}

/// One for each flow that `node` runs.
pub fn open_buttons(session: Session, node: Key) -> AnyView {
    let flows = Memo::new(move |_| session.with_document(|document| called(document, node)));
    let open = move |(into, name): (Key, String)| {
        view! {
            <button type="button" class="button open-flow" on:click=move |_| take(session, Step { caller: node, into })>
                {icon("workflow")}
                <span class="truncate">"Open "<bdi>{name}</bdi></span>
                {icon("arrow-right")}
            </button>
        }
    };
    (move || flows.get().into_iter().map(open).collect_view()).into_any()
}

/// The flows through which the designer came to this one.
pub fn breadcrumbs(session: Session) -> AnyView {
    // However a flow is reached, the trail is kept only as far as it led there.
    let shorten = move |shown: &Key, _: Option<&Key>, _| {
        trail().update(|steps| {
            steps.truncate(steps.iter().rposition(|step| step.into == *shown).map_or(0, |last| last + 1))
        });
    };
    Effect::watch(move || session.flow.get(), shorten, false);
    let crumbs = Memo::new(move |_| {
        let name = |caller| session.with_document(|document| Some(document.view().node(caller)?.0.name.clone()));
        let steps = trail().get().into_iter().enumerate();
        steps.filter_map(|(depth, step)| Some((depth, step.caller, name(step.caller)?))).collect::<Vec<_>>()
    });
    let crumb = move |(depth, caller, name): (usize, Key, String)| {
        let back = move |_| {
            trail().write().truncate(depth);
            session.command(Command::Reveal(caller));
        };
        view! {
            <span class="crumb" aria-hidden="true">"/"</span>
            <button type="button" class="button ghost" title="Go back to this flow" on:click=back>
                <span class="truncate" dir="auto">{name}</span>
            </button>
        }
    };
    let all = move || {
        let crumbs = Some(crumbs.get()).filter(|crumbs| !crumbs.is_empty())?;
        Some(
            view! { <nav class="trail" aria-label="Calling flows">{crumbs.into_iter().map(crumb).collect_view()}</nav> },
        )
    };
    all.into_any()
}
