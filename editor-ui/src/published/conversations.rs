//! The flow's recent conversations, and what was said in each.

use super::Page;
use crate::api::{self, Method};
use crate::ui::words::since;
use crate::ui::{Dialog, button, calendar, toast, toast_error};
use flow_core::run::{Json, Phase};
use flow_core::team::{ConversationPage, ConversationStep, ConversationSummary, StepPage};
use leptos::prelude::*;
use leptos::task::spawn_local;

const PAGE_SIZE: u32 = 5;

#[derive(Clone, Copy)]
struct Recent {
    page: Page,
    /// None until it has been loaded.
    listed: RwSignal<Option<ConversationPage>>,
    reading: RwSignal<Option<ConversationSummary>>,
}

impl Recent {
    /// Without `before`, the newest.
    fn load(self, before: Option<String>) {
        let path =
            self.page.api_path(&format!("/conversations?limit={PAGE_SIZE}&before={}", before.unwrap_or_default()));
        spawn_local(async move {
            match api::get(&path).await {
                Ok(found) => drop(self.listed.try_set(Some(found))),
                Err(error) => toast_error(error.to_string()),
            }
        });
    }
}

pub fn list(page: Page) -> AnyView {
    let recent = Recent { page, listed: RwSignal::new(None), reading: RwSignal::new(None) };
    recent.load(None);
    let rows = move || {
        let ConversationPage { conversations, .. } = recent.listed.get()?;
        Some(match conversations.is_empty() {
            true => view! { <p class="published-note">"None yet. Run the example to start one."</p> }.into_any(),
            false => {
                let rows = conversations.into_iter().map(|it| row(recent, it)).collect_view();
                view! { <ol class="published-rows">{rows}</ol> }.into_any()
            }
        })
    };
    let older = move || {
        let next = recent.listed.get()?.next?;
        Some(button("button small", None, "Show older ones", move || recent.load(Some(next.clone()))))
    };
    view! {
        <p>"Only editors and admins can read them."</p>
        {rows}
        <div class="published-heading">
            {button("button small", Some("refresh-cw"), "Show the newest", move || recent.load(None))}{older}
        </div>
        {move || recent.reading.get().map(|conversation| dialog(recent, conversation))}
    }
    .into_any()
}

fn row(recent: Recent, conversation: ConversationSummary) -> AnyView {
    let (status, hue) = match conversation.status {
        Phase::Listening => ("Open", "blue"),
        Phase::Waiting => ("Waiting", "amber"),
        Phase::Ended => ("Ended", "green"),
    };
    let started = calendar::day_and_time(conversation.started_at);
    let label = format!("Read the conversation of {started}");
    let place = conversation.node.clone().map(|node| view! { " · at "<bdi>{node}</bdi> });
    let (version, updated) = (format!("Version {}", conversation.version), since(conversation.updated_at));
    view! {
        <li>
            <div>
                <h3><span class="truncate">{started}</span><span class="badge" data-hue=hue>{status}</span></h3>
                <p>{version}{place}" · "{updated}</p>
            </div>
            <button type="button" class="button small" aria-label=label on:click=move |_| recent.reading.set(Some(conversation.clone()))>
                "Read"
            </button>
        </li>
    }
    .into_any()
}

fn dialog(recent: Recent, conversation: ConversationSummary) -> AnyView {
    let path = StoredValue::new(recent.page.api_path(&format!("/conversations/{}", conversation.id)));
    let (shown, is_deleting) = (RwSignal::new(StepPage { steps: Vec::new(), next: None }), RwSignal::new(false));
    let load = move |from: u32| {
        let path = format!("{}/events?from={from}", path.get_value());
        shown.update(|shown| shown.next = None);
        spawn_local(async move {
            match api::get(&path).await {
                Ok(StepPage { steps, next }) => {
                    shown.try_update(|shown| {
                        shown.steps.extend(steps);
                        shown.next = next;
                    });
                }
                Err(error) => toast_error(error.to_string()),
            }
        });
    };
    load(0);
    let close = move || recent.reading.set(None);
    let delete = move || {
        let path = path.get_value();
        spawn_local(async move {
            close();
            match api::call::<()>(Method::DELETE, &path).await {
                Ok(()) => toast("The conversation has been deleted"),
                Err(error) => toast_error(error.to_string()),
            }
            recent.load(None);
        });
    };
    let deletion = move || match is_deleting.get() {
        true => button("button primary danger", None, "Delete it for ever", delete),
        false => button("button danger", None, "Delete…", move || is_deleting.set(true)),
    };
    let more = move || shown.read().next.map(|from| button("button small", None, "Show more", move || load(from)));
    let about = format!("Started {}, on version {}.", since(conversation.started_at), conversation.version);
    view! {
        <Dialog title="Conversation" wide=true on_close=Callback::new(move |()| close())>
            <p>{about}</p>
            <div class="transcript" tabindex="0" role="region" aria-label="Transcript">
                {move || shown.read().steps.iter().flat_map(lines).collect::<Vec<_>>()}{more}
            </div>
            <div class="dialog-actions">{deletion}{button("button", None, "Done", close)}</div>
        </Dialog>
    }
    .into_any()
}

fn lines(step: &ConversationStep) -> Vec<AnyView> {
    let line = |class: &'static str, who: &'static str, text: &str| {
        view! { <p class=class><small>{who}</small><bdi>{text.to_owned()}</bdi></p> }.into_any()
    };
    let aside = |text: String| view! { <p class="from-nobody"><bdi>{text}</bdi></p> }.into_any();
    let (mut lines, report) = (Vec::new(), &step.report);
    match step.heard() {
        Some(text) => lines.push(line("from-visitor", "Visitor", text)),
        None => lines.extend(step.event.as_ref().map(|event| line("from-host", kind_of(event), &in_words(event)))),
    }
    lines.extend((!report.path.is_empty()).then(|| aside(report.path.join(" → "))));
    lines.extend(report.said.iter().map(|text| line("from-agent", "Agent", text)));
    lines.extend(report.described.iter().map(|text| line("from-flow", "Not said, since there was no model", text)));
    lines.extend(report.waiting_for.as_ref().map(|what| aside(format!("Waiting: {what}"))));
    lines.extend((report.status == Phase::Ended).then(|| aside("The conversation has ended.".into())));
    lines
}

fn kind_of(event: &Json) -> &'static str {
    let kinds = [
        ("tool", "Tool called"),
        ("submit", "Form sent"),
        ("ui_event", "On screen"),
        ("resume", "Resumed"),
        ("approve", "Decision"),
        ("wait", "Time passed"),
        ("switch_flow", "Flow switched"),
    ];
    kinds.into_iter().find(|(name, _)| event.get(name).is_some()).map_or("Variables set", |(_, label)| label)
}

/// The values of an event, one a line.
fn in_words(event: &Json) -> String {
    let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    let part = |(name, value): (&String, &Json)| match value {
        Json::Object(values) => values.iter().map(|(name, value)| format!("{name}: {}", plain(value))).collect(),
        Json::Bool(_) => Vec::new(),
        _ if name == "wait" => Vec::from_iter((*value != 0).then(|| format!("{value} s"))),
        _ => vec![plain(value)],
    };
    event.as_object().into_iter().flatten().flat_map(part).collect::<Vec<_>>().join("\n")
}
