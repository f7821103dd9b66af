//! The chosen test: how it fared, and what can be done with it.

use super::list::LIST;
use super::yaml;
use crate::finder::node_label;
use crate::inspector::{focus_soon, keyed};
use crate::session::{Command, Session};
use crate::ui::words::count;
use crate::ui::{button, editing, icon_button, kind_icon, prose};
use crate::workspace::{CANVAS, Frame};
use flow_core::Key;
use flow_core::intent::Intent;
use flow_core::testing::{Failure, TestChange};
use leptos::prelude::*;
use web_sys::{HtmlInputElement, KeyboardEvent};

pub fn details(frame: Frame, key: Key) -> AnyView {
    let Frame { session, tests, .. } = frame;
    let name = Memo::new(move |_| tests.name_of(key).unwrap_or_default());
    let result = Memo::new(move |_| Some(tests.report.read().as_ref()?.test(key)?.result.clone()));
    let shows_yaml = RwSignal::new(false);
    let rename = move |event| {
        let input: HtmlInputElement = event_target(&event);
        session.perform(Intent::Tests(TestChange::Rename { test: key, name: input.value() }));
        input.set_value(&name.get_untracked());
    };
    let pressed = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "Escape" => event_target::<HtmlInputElement>(&event).set_value(&name.get_untracked()),
            "Enter" => {}
            _ => return,
        }
        focus_soon(format!("#{LIST}"));
    };
    let outcome = move || {
        let result = result.get()?;
        Some(match result.failure {
            Some(failure) => failed(frame, failure),
            None => {
                let path = format!(
                    "Passes, through {} and {}.",
                    count(result.nodes.len(), "node"),
                    count(result.edges.len(), "edge")
                );
                view! { <p class="muted">{path}</p> }.into_any()
            }
        })
    };
    let leaving = move |action: fn(super::Tests, Key)| {
        move || {
            action(tests, key);
            focus_soon(format!("#{LIST}"));
        }
    };
    let has_failed = move || result.read().as_ref().is_some_and(|result| !result.passed());
    let accept = move || {
        button("button small edits", Some("check-check"), "Accept what happens now", leaving(super::Tests::accept))
    };
    let preview = move || crate::preview::open_test(name.get_untracked());
    let close = Callback::new(move |()| shows_yaml.set(false));
    view! {
        <section class="test-details" aria-label="The chosen test">
            <header>
                <input
                    class="input"
                    dir="auto"
                    aria-label="Name of the test"
                    title=name
                    readonly=move || session.is_read_only()
                    prop:value=name
                    on:change=rename
                    on:keydown=pressed
                />
                {icon_button("x", "Close the test", leaving(|tests, _| tests.choose_none()))}
            </header>
            <div class="test-outcome" tabindex="0" role="group" aria-label="Result">{outcome}</div>
            <div class="test-actions">
                {button("button small", Some("play"), "Open in preview", preview)}
                <span class="spacer" />
                {icon_button("code", "Show as YAML", move || shows_yaml.set(true))}
                {editing(icon_button("trash-2", "Delete the test", leaving(super::Tests::delete)))}
                {keyed::when(has_failed, accept)}
            </div>
            {keyed::when(move || shows_yaml.get(), move || yaml::dialog(session, key, close))}
        </section>
    }
    .into_any()
}

fn failed(frame: Frame, Failure { step, is_at_end, why, node }: Failure) -> AnyView {
    let when = match step {
        Some(index) => format!("Fails at step {}", index + 1),
        None if is_at_end => "Fails at the end".into(),
        None => "Fails at the start".into(),
    };
    view! {
        <div class="test-failure">
            <header>
                <strong>{when}</strong>
                <span class="contents" on:click=move |_| frame.show_view(CANVAS)>{node.map(|node| node_link(frame.session, node))}</span>
            </header>
            <p>{prose(&why)}</p>
        </div>
    }
    .into_any()
}

/// Shows that node on the canvas. It is nothing if the node has gone.
pub fn node_link(session: Session, key: Key) -> AnyView {
    let look = untrack(|| {
        session.with_document(|it| it.view().node(key).map(|(_, node)| (node.kind, node_label(node).to_owned())))
    });
    let link = |(kind, label): (_, String)| {
        view! {
            <button type="button" class="test-node" title=format!("Show {label} on the canvas") on:click=move |_| session.command(Command::Reveal(key))>
                {kind_icon(kind)}
                <bdi class="truncate">{label.clone()}</bdi>
            </button>
        }
    };
    look.map(link).into_any()
}
