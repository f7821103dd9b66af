//! Editing what the flow's outside calls are answered with.

use super::Preview;
use super::line::{outcome_badge, outcome_label};
use crate::inspector::{focus_soon, keyed};
use crate::ui::{Dialog, button, prose, segment};
use flow_core::intent::Intent;
use flow_core::preview::{Act, values};
use flow_core::run::{CallKind, CallSite, Outcome, Response};
use flow_core::testing::TestChange;
use leptos::prelude::*;

/// One call's mock, as it is being typed.
#[derive(Clone, PartialEq)]
struct Draft {
    call: CallSite,
    stored: Option<Response>,
    outcome: Option<Outcome>,
    status: String,
    body: String,
}

impl Draft {
    fn new(call: CallSite, stored: Option<Response>) -> Self {
        Self {
            outcome: stored.as_ref().map(|mock| mock.outcome),
            status: stored.as_ref().and_then(|mock| mock.status).map(|it| it.to_string()).unwrap_or_default(),
            body: values::body_text(stored.as_ref().map_or(&call.example, |mock| &mock.body)),
            call,
            stored,
        }
    }

    fn mock(&self) -> Result<Option<Response>, String> {
        let Some(outcome) = self.outcome else { return Ok(None) };
        if outcome == Outcome::Timeout {
            return Ok(Some(Response::timeout()));
        }
        let status = Some(self.status.trim()).filter(|status| !status.is_empty()).map(|status| {
            status.parse().ok().filter(|it| (100..600).contains(it)).ok_or("The status must be from 100 to 599.")
        });
        let headers = self.stored.as_ref().map(|mock| mock.headers.clone()).unwrap_or_default();
        Ok(Some(Response { outcome, status: status.transpose()?, headers, body: values::body(&self.body)? }))
    }
}

/// `retry` is a call to begin with, and the step to take again once it is saved.
pub fn dialog(preview: Preview, retry: Option<(CallSite, Option<usize>)>) -> AnyView {
    let (mut calls, mocks) = preview.scene.with_untracked(|scene| (scene.calls.clone(), scene.mocks.clone()));
    let (wanted, stop) = retry.unzip();
    let first = wanted.map(|wanted| {
        calls.iter().position(|call| call.name == wanted.name).unwrap_or_else(|| {
            calls.push(wanted);
            calls.len() - 1
        })
    });
    let mut drafts: Vec<_> =
        calls.into_iter().map(|call| Draft::new(call.clone(), mocks.get(&call.name).cloned())).collect();
    if let Some(first) = first {
        drafts[first].outcome.get_or_insert(Outcome::Success);
    }
    let (count, chosen) = (drafts.len(), RwSignal::new(first.unwrap_or(0)));
    let (drafts, most) = (RwSignal::new(drafts), RwSignal::new(first.unwrap_or(0) + keyed::PAGE * 2));
    let close = move || preview.sheet.set(None);
    let save = move || {
        let drafts = drafts.get_untracked();
        if let Some(faulty) = drafts.iter().position(|draft| draft.mock().is_err()) {
            return chosen.set(faulty);
        }
        for draft in drafts {
            if let Some(mock) = draft.mock().ok().filter(|mock| *mock != draft.stored) {
                store(preview, draft.call.name, mock);
            }
        }
        preview.act(stop.map_or(Act::Refresh, Act::Again));
        close();
    };
    let entry = move |index: usize| {
        let outcome = Memo::new(move |_| drafts.read()[index].outcome);
        view! {
            <button type="button" aria-pressed=move || (chosen.get() == index).to_string() on:click=move |_| chosen.set(index)>
                <span class="truncate" dir="auto">{drafts.read_untracked()[index].call.name.clone()}</span>
                {move || outcome_badge(outcome.get(), None)}
            </button>
        }
    };
    let about = match (count, preview.session.is_read_only_now()) {
        (0, _) => "This flow makes no outside calls, so it needs no mocks.",
        (_, true) => "No real request is made: these answer in its place. Your changes last only for this preview.",
        (_, false) => {
            "No real request is made: these answer in its place. They are kept beside the file, for the whole team."
        }
    };
    let succeed = move || {
        button("button ghost", Some("circle-check"), "Let the rest succeed", move || {
            drafts.write().iter_mut().for_each(|draft| _ = draft.outcome.get_or_insert(Outcome::Success));
            focus_soon(".preview-mocks + .dialog-actions .primary".into());
        })
    };
    let editor = move || {
        view! {
            <div class="preview-mocks">
                <div class="preview-calls" role="group" aria-label="Outside calls">
                    <For each=move || 0..count.min(most.get()) key=|index| *index children=entry />
                    {keyed::show_more(Signal::derive(move || count.saturating_sub(most.get())), most)}
                </div>
                {keyed::switch(Memo::new(move |_| chosen.get()), move |index| editor(drafts, index))}
            </div>
            <div class="dialog-actions">
                {keyed::when(move || count > 1 && drafts.read().iter().any(|draft| draft.outcome.is_none()), succeed)}
                <span class="spacer" />
                {button("button", None, "Cancel", close)}
                {button("button primary", None, if stop.is_some() { "Save and try again" } else { "Save" }, save)}
            </div>
        }
    };
    view! { <Dialog title="Mocks" wide=true on_close=move |()| close()><p>{about}</p>{(count > 0).then(editor)}</Dialog> }
        .into_any()
}

fn store(preview: Preview, name: String, mock: Option<Response>) {
    if preview.session.is_read_only_now() {
        return preview.act(Act::Mock(name, mock));
    }
    // One that came with a test would hide the file's.
    preview.act(Act::ForgetMock(name.clone()));
    preview.session.perform(Intent::Tests(TestChange::SetMock { name, response: mock }));
}

fn editor(drafts: RwSignal<Vec<Draft>>, index: usize) -> AnyView {
    let draft = Memo::new(move |_| drafts.read()[index].clone());
    let CallSite { kind, name, example, .. } = draft.read_untracked().call.clone();
    let choice = move |outcome: Option<Outcome>| {
        let label = outcome.map_or("No mock", outcome_label);
        segment(label, move || draft.read().outcome == outcome, move || drafts.write()[index].outcome = outcome)
    };
    let example = values::body_text(&example);
    let fields = move || {
        let status = (kind == CallKind::Http).then(|| {
            view! {
                <label>
                    <span>"Status"</span>
                    <input
                        class="input"
                        inputmode="numeric"
                        placeholder=move || if draft.read().outcome == Some(Outcome::Success) { "200" } else { "None, as the server was not reached" }
                        prop:value=move || draft.read().status.clone()
                        on:input=move |event| drafts.write()[index].status = event_target_value(&event)
                    />
                </label>
            }
        });
        let example = example.clone();
        let reset = (!example.is_empty()).then(|| {
            button("link", None, "Start from what the flow reads", move || drafts.write()[index].body = example.clone())
        });
        view! {
            <div class="preview-field">
                {status}
                <label>
                    <span>"Body"</span>
                    <textarea
                        class="input"
                        rows="9"
                        spellcheck="false"
                        placeholder="JSON or text"
                        prop:value=move || draft.read().body.clone()
                        on:input=move |event| drafts.write()[index].body = event_target_value(&event)
                    />
                </label>
                {reset}
            </div>
        }
        .into_any()
    };
    let remark = move || match draft.read().outcome {
        None => Some("A call with no mock fails."),
        Some(Outcome::Timeout) => Some("No answer comes. The preview does not make you wait for it."),
        Some(_) => None,
    };
    let kind = match kind {
        CallKind::Http => "HTTP request",
        CallKind::Tool => "Tool",
        CallKind::Routine => "Routine",
        CallKind::Webhook => "Webhook",
    };
    view! {
        <div class="preview-mock">
            <h3><span dir="auto">{name}</span><span class="badge">{kind}</span></h3>
            <div class="segments" role="group" aria-label="Outcome">
                {[Some(Outcome::Success), Some(Outcome::Failure), Some(Outcome::Timeout), None].map(choice)}
            </div>
            {keyed::when(move || remark().is_none(), fields)}
            <p class="muted">{remark}</p>
            <p class="preview-problem" role="status">{move || draft.read().mock().err().map(|problem| prose(&problem))}</p>
        </div>
    }
    .into_any()
}
