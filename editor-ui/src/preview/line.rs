//! One line of the transcript.

use super::{Preview, Sheet};
use crate::inspector::keyed;
use crate::session::Command;
use crate::ui::{button, icon, icon_button, prose, words};
use flow_core::Key;
use flow_core::preview::{Act, Body, Exchange, Line, Trace, TraceKind};
use flow_core::run::{CallSite, Json, Outcome, Voice};
use leptos::prelude::*;

/// A longer run of traces shows only its ends at first.
const MOST_TRACES: usize = 8;

pub fn line(preview: Preview, Line { stop, body }: &Line) -> AnyView {
    let stop = *stop;
    let step = move |class, symbol: Option<&'static str>, text: AnyView, shown: &[(String, String)]| {
        let back = icon_button("step-back", "Go back to before this", move || preview.act(Act::Back(stop)));
        view! {
            <div class="preview-step">
                {back}
                <div class=class>{symbol.map(icon)}<div><p dir="auto">{text}</p>{values(shown)}</div></div>
            </div>
        }
        .into_any()
    };
    match body {
        Body::Visitor { text, values } => step("bubble visitor", None, text.clone().into_any(), values),
        Body::Acted { text, values } => step("preview-deed", Some("wrench"), prose(text), values),
        Body::Decided { text, values } => step("preview-deed", Some("split"), text.clone().into_any(), values),
        Body::Agent { text, voice } => agent(text.clone(), *voice),
        Body::Traces(all) => traces(preview, all.clone()),
        Body::Warning { node, text } => view! {
            <div class="preview-alert" data-tone="warning">
                {icon("triangle-alert")}
                <div><p dir="auto">{prose(text)}</p>{node.map(|node| link(preview, node, "Show where".into()))}</div>
            </div>
        }
        .into_any(),
        Body::Call(exchange) => call(preview, (**exchange).clone(), stop),
        Body::Ended(why) => {
            view! { <div class="preview-end"><strong>{icon("flag")}"End"</strong><p dir="auto">{prose(why)}</p></div> }
                .into_any()
        }
    }
}

/// Selects a node or an edge, and brings it into view.
pub fn link(preview: Preview, to: Key, text: String) -> AnyView {
    let reveal = move |_| preview.session.command(Command::Reveal(to));
    view! { <button type="button" class="link" dir="auto" on:click=reveal>{text}</button> }.into_any()
}

fn values(values: &[(String, String)]) -> Option<AnyView> {
    let pair = |(name, value): &(String, String)| view! { <div><dt dir="auto">{name.clone()}</dt><dd dir="auto">{value.clone()}</dd></div> };
    (!values.is_empty())
        .then(|| view! { <dl class="preview-values">{values.iter().map(pair).collect_view()}</dl> }.into_any())
}

/// The symbol and the words over a bubble.
pub fn byline(voice: Voice) -> AnyView {
    let (symbol, label) = match voice {
        Voice::Scripted => ("quote", "Word for word"),
        Voice::Model => ("sparkles", "Written by the model"),
        Voice::Described => ("drama", "A model would follow this"),
    };
    view! { <small>{icon(symbol)}{label}</small> }.into_any()
}

fn agent(text: String, voice: Voice) -> AnyView {
    let (name, most) = match voice {
        Voice::Scripted => ("scripted", 1200),
        Voice::Model => ("model", 1200),
        Voice::Described => ("described", 260),
    };
    let is_long = text.chars().count() + 30 * text.matches('\n').count() > most;
    let is_folded = RwSignal::new(is_long);
    let fold = is_long.then(|| {
        view! {
            <button
                type="button"
                class="link"
                aria-expanded=move || (!is_folded.get()).to_string()
                on:click=move |_| is_folded.update(|is_folded| *is_folded = !*is_folded)
            >
                {move || if is_folded.get() { "Show all" } else { "Show less" }}
            </button>
        }
    });
    view! { <div class="bubble agent" data-voice=name>{byline(voice)}<p dir="auto" class:folded=is_folded>{text}</p>{fold}</div> }
        .into_any()
}

fn traces(preview: Preview, mut first: Vec<Trace>) -> AnyView {
    let rows = move |traces: &[Trace]| traces.iter().map(|shown| trace(preview, shown)).collect_view().into_any();
    let rest = (first.len() > MOST_TRACES).then(|| {
        let last = first.split_off(first.len() - 3);
        let (middle, is_open) = (first.split_off(2), RwSignal::new(false));
        let middle = move || match is_open.get() {
            true => rows(&middle),
            false => view! {
                <li>
                    {icon("ellipsis")}
                    <button type="button" class="link" on:click=move |_| is_open.set(true)>
                        {words::count(middle.len(), "more step")}
                    </button>
                </li>
            }
            .into_any(),
        };
        (middle, rows(&last))
    });
    view! { <ul class="preview-traces">{rows(&first)}{rest}</ul> }.into_any()
}

fn trace(preview: Preview, Trace { kind, node, subject, text }: &Trace) -> AnyView {
    let (symbol, content) = match kind {
        TraceKind::Moved => {
            ("corner-down-right", (node.map(|node| link(preview, node, subject.clone())), " ", prose(text)).into_any())
        }
        TraceKind::Set => (
            "variable",
            view! { <code class="name" dir="auto">{subject.clone()}</code>" "<bdi>{text.clone()}</bdi> }.into_any(),
        ),
        TraceKind::Stayed => ("repeat", prose(text)),
        TraceKind::Noted => {
            ("info", (prose(text), " ", node.map(|node| link(preview, node, "Show".into()))).into_any())
        }
    };
    view! { <li class:moved=*kind == TraceKind::Moved class:set=*kind == TraceKind::Set>{icon(symbol)}<p title=text.clone()>{content}</p></li> }.into_any()
}

pub fn outcome_label(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Success => "Success",
        Outcome::Failure => "Failure",
        Outcome::Timeout => "Time-out",
    }
}

/// None is a call that has no mock.
pub fn outcome_badge(outcome: Option<Outcome>, status: Option<u16>) -> AnyView {
    let tone = match outcome {
        Some(Outcome::Success) => "success",
        Some(Outcome::Failure) => "danger",
        Some(Outcome::Timeout) | None => "warning",
    };
    let status = status.map(|status| format!(" {status}"));
    view! { <span class="badge preview-outcome" data-tone=tone>{outcome.map_or("No mock", outcome_label)}{status}</span> }
        .into_any()
}

fn call(preview: Preview, exchange: Exchange, stop: Option<usize>) -> AnyView {
    let Exchange { node, kind, name, request, outcome, status, response, lacks_mock } = exchange;
    let site = CallSite { kind, name: name.clone(), nodes: vec![node], example: Json::Null };
    let mock = move || preview.show_sheet(Sheet::MockFor(Box::new(site.clone()), stop));
    let add = lacks_mock.then(|| {
        view! { <footer>"It failed, as it has no mock." {button("button small", None, "Add a mock", mock.clone())}</footer> }
    });
    let is_open = RwSignal::new(false);
    let part = |heading: &'static str, text: &str| {
        (!text.is_empty()).then(|| view! { <h3>{heading}</h3><pre tabindex="0">{text.to_owned()}</pre> })
    };
    let details = move || {
        let change = (!lacks_mock).then(|| button("link", None, "Change the mock", mock.clone()));
        view! {
            {part("Request", &request)}
            {part("Response", &response)}
            <p>{link(preview, node, "Show where".into())}{change}</p>
        }
        .into_any()
    };
    view! {
        <div class="preview-call">
            <details on:toggle=move |_| is_open.set(true)>
                <summary>
                    {icon("chevron-right")}
                    <code class="truncate" dir="auto">{name}</code>
                    {outcome_badge((!lacks_mock).then_some(outcome), status)}
                </summary>
                {keyed::when(move || is_open.get(), details)}
            </details>
            {add}
        </div>
    }
    .into_any()
}
