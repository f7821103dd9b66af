//! What the tests cover, and making tests for the rest.

use super::Tests;
use crate::finder::node_label;
use crate::inspector::keyed;
use crate::session::{Command, Session};
use crate::ui::icon;
use crate::ui::words::count;
use crate::workspace::{CANVAS, Frame};
use flow_core::Key;
use flow_core::testing::Share;
use flow_core::view::{Flow, Node};
use leptos::prelude::*;
use rustc_hash::FxHashSet;

pub fn section(frame: Frame) -> AnyView {
    let tests = frame.tests;
    let shares = Memo::new(move |_| {
        tests.report.read().as_ref().map(|report| [&report.coverage.nodes, &report.coverage.edges].map(Share::of))
    });
    let is_complete = move || shares.get().is_some_and(|[_, edges]| edges.covered == edges.total);
    view! {
        <section class="test-coverage" aria-label="Coverage">
            {move || meters(shares.get())}
            <label>
                "Show coverage on the canvas"
                <input
                    type="checkbox"
                    role="switch"
                    class="switch"
                    disabled=move || !tests.has_results()
                    prop:checked=move || tests.shows_coverage()
                    on:change=move |_| tests.toggle_coverage(frame)
                />
            </label>
            <div class="contents" hidden=is_complete>{generate_button(tests, "button small edits")}</div>
            {unreached(frame)}
        </section>
    }
    .into_any()
}

/// Of nodes and of edges, once they are known.
pub fn meters(shares: Option<[Share; 2]>) -> AnyView {
    let meter = |(index, label): (usize, &'static str)| {
        let share = shares.map(|shares| shares[index]);
        let figure = share.map_or("…".into(), |share| format!("{} of {}", share.covered, share.total));
        let percent = share.map_or(0, Share::percent);
        view! {
            <dt>{label}</dt>
            <dd data-covered=label.to_lowercase()>
                <span class="test-meter" title=format!("{percent}% covered")><span style=format!("width:{percent}%") /></span>
                <span>{figure}</span>
            </dd>
        }
    };
    view! { <dl class="test-meters">{["Nodes", "Edges"].into_iter().enumerate().map(meter).collect_view()}</dl> }
        .into_any()
}

pub fn generate_button(tests: Tests, class: &'static str) -> AnyView {
    let face = move || match tests.is_generating.get() {
        true => view! { <span class="spinner" />"Generating…" }.into_any(),
        false => (icon("sparkles"), "Generate tests").into_any(),
    };
    view! {
        <button type="button" class=class title="Add tests for the edges that no passing test takes" on:click=move |_| tests.generate()>
            {face}
        </button>
    }
    .into_any()
}

/// The edges for which no test could be made, for as long as none covers them.
pub fn unreached(frame: Frame) -> AnyView {
    let Frame { session, tests, .. } = frame;
    let left = Memo::new(move |_| {
        let (mut left, report) = (tests.unreached.get(), tests.report.read());
        if let Some(report) = report.as_ref().filter(|_| !left.is_empty()) {
            let uncovered: FxHashSet<&Key> = report.coverage.edges.uncovered.iter().collect();
            left.retain(|edge| uncovered.contains(edge));
        }
        left
    });
    let most = RwSignal::new(keyed::PAGE);
    let row = move |&edge: &Key| {
        let show = move |_| {
            frame.show_view(CANVAS);
            session.command(Command::Reveal(edge));
        };
        let name = untrack(|| edge_name(session, edge))?;
        Some(view! { <li><button type="button" class="link" dir="auto" on:click=show>{name}</button></li> })
    };
    let why = move || match tests.is_cut_short.get() {
        true => "The search stopped at its limit. Generate again to go further.",
        false => {
            "No conversation was found that takes these. Try them in the preview: they may need a certain value, or never be taken."
        }
    };
    let fold = move || {
        view! {
            <details class="test-unreached">
                <summary>{move || format!("{} could not be reached", count(left.read().len(), "edge"))}</summary>
                <div>
                    <p>{why}</p>
                    <ul>{move || left.read().iter().take(most.get()).map(row).collect_view()}</ul>
                    {keyed::show_more(Signal::derive(move || left.read().len().saturating_sub(most.get())), most)}
                </div>
            </details>
        }
        .into_any()
    };
    keyed::when(move || !left.read().is_empty(), fold)
}

fn edge_name(session: Session, key: Key) -> Option<String> {
    let name = |flow: &Flow| {
        let edge = flow.edge(key)?;
        let end = |node: Option<&Node>| node.map(|node| node_label(node).to_owned());
        let to = end(flow.target_of(edge)).or(edge.target.id.as_deref().map(Into::into));
        Some(format!("{} → {}", end(flow.source_of(edge))?, to?))
    };
    session.with_document(|document| document.view().flows().iter().find_map(name))
}
