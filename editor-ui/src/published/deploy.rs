//! Deploying the published version: where to, what would change, and what was done.

use super::Page;
use crate::api::{self, ApiError, Method};
use crate::changes::{detail, sign};
use crate::ui::{Dialog, button, icon, prose};
use flow_core::compare::Change;
use flow_core::deploy::{Action, Deployed, Destination, Order, Progress, Report};
use flow_core::team::Role;
use flow_core::words::{capitalised, counted};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Of the changes of one flow, of the values of one change, and of faults.
const MOST_SHOWN: usize = 50;

/// Nothing, unless the viewer is an admin and the server has a target for this flow.
pub fn section(page: Page, published: Memo<u32>) -> AnyView {
    let (destination, version) = (RwSignal::new(None::<Destination>), RwSignal::new(None));
    if page.team.is_at_least(Role::Admin) {
        let path = page.api_path("/deploy");
        spawn_local(
            async move { drop(destination.try_set(api::get::<Option<Destination>>(&path).await.ok().flatten())) },
        );
    }
    let row = move |Destination { platform, url, agent }: Destination| {
        let (title, name) = (format!("Deploy to {platform}"), platform.clone());
        view! {
            <section class="published-standing published-deploy" aria-label=title.clone()>
                <div>
                    <span class="kind-icon" data-hue="blue">{icon("cloud-upload")}</span>
                    <div>
                        <h2>{title.clone()}</h2>
                        <p>"The agent "<code>{agent}</code>" at "<code>{url}</code>". You see the changes first."</p>
                    </div>
                    <button type="button" class="button" on:click=move |_| version.set(Some(published.get()))>
                        {move || format!("Deploy version {}…", published.get())}
                    </button>
                </div>
            </section>
            {move || version.get().map(|number| dialog(page, &name, number, version))}
        }
        .into_any()
    };
    (move || destination.get().map(row)).into_any()
}

#[derive(Clone)]
struct Attempt {
    is_dry_run: bool,
    /// None while it is under way.
    answer: Option<Result<Report, ApiError>>,
}

fn dialog(page: Page, platform: &str, version: u32, open: RwSignal<Option<u32>>) -> AnyView {
    let attempt = RwSignal::new(Attempt { is_dry_run: true, answer: None });
    let send = move |is_dry_run: bool| {
        attempt.set(Attempt { is_dry_run, answer: None });
        let (path, order) = (page.api_path("/deploy"), Order { version, dry_run: is_dry_run });
        spawn_local(async move {
            let answer = Some(api::send::<Report>(Method::POST, &path, &order).await);
            drop(attempt.try_set(Attempt { is_dry_run, answer }));
        });
    };
    send(true);
    let close = move || {
        open.set(None);
        page.refresh();
    };
    let details = move || {
        let Attempt { is_dry_run, answer } = attempt.get();
        answer.map(|answer| answer.map_or_else(|error| refusal(&error.to_string()), |it| listing(&it, is_dry_run)))
    };
    let actions = move || {
        let Attempt { is_dry_run, answer } = attempt.get();
        let (leave, next) = match answer {
            Some(Ok(report)) if is_dry_run && report.is_complete() && has_work(&report) => {
                ("Cancel", Some(button("button primary", None, "Deploy", move || send(false))))
            }
            Some(Ok(Report { failure: Some(_), .. }) | Err(_)) => {
                ("Done", Some(button("button", Some("refresh-cw"), "Check again", move || send(true))))
            }
            None if is_dry_run => ("Cancel", None),
            _ => ("Done", None),
        };
        (button("button", None, leave, close), next).into_any()
    };
    view! {
        <Dialog title=format!("Deploy version {version} to {platform}") wide=true on_close=Callback::new(move |()| close())>
            <p role="status">{move || attempt.with(summary)}</p>
            {details}
            <div class="dialog-actions">{actions}</div>
        </Dialog>
    }
    .into_any()
}

fn has_work(report: &Report) -> bool {
    !report.slots.is_empty() || report.flows.iter().any(|flow| flow.action != Action::Unchanged)
}

fn summary(Attempt { is_dry_run, answer }: &Attempt) -> &'static str {
    match (answer, is_dry_run) {
        (None, true) => "Comparing it with the live flows…",
        (None, false) => "Deploying… It goes on if you close this.",
        (Some(Ok(report)), _) if !report.faults.is_empty() => "These faults must be mended first. Nothing was sent.",
        (Some(Ok(report)), true) if report.is_complete() && has_work(report) => {
            "Deploying makes these changes to the live agent. Nothing has been sent yet."
        }
        (Some(Ok(report)), true) if report.is_complete() => "The live agent has this version already.",
        (Some(Ok(report)), false) if report.is_complete() => "It is deployed.",
        (Some(Ok(report)), false) if !report.flows.is_empty() => {
            "The deploy stopped before its end. Deploying again does the rest, and creates nothing twice."
        }
        (Some(Err(ApiError::Offline)), false) => "It is not known how far the deploy got.",
        _ => "Nothing was changed.",
    }
}

fn listing(report: &Report, is_dry_run: bool) -> AnyView {
    let faults = report.faults.iter().take(MOST_SHOWN);
    let faults = faults.map(|fault| format!("Line {}: {}", fault.finding.position.line, fault.finding.message));
    let refusals: Vec<AnyView> = faults.chain(report.failure.clone()).map(|text| refusal(&text)).collect();
    let rows: Vec<AnyView> = report.flows.iter().map(|it| flow(it, is_dry_run)).collect();
    let flows =
        (!rows.is_empty()).then(|| view! { <ul class="deploy-flows" tabindex="0" aria-label="Flows">{rows}</ul> });
    let verb = if is_dry_run { "Slots to add" } else { "Slots added" };
    let slots = (!report.slots.is_empty()).then(|| view! { <p>{format!("{verb}: {}.", report.slots.join(", "))}</p> });
    let note =
        |note: &String| view! { <p class="caution">{icon("triangle-alert")}<span>{prose(note)}</span></p> }.into_any();
    (refusals, flows, slots, report.notes.iter().map(note).collect::<Vec<_>>()).into_any()
}

fn refusal(text: &str) -> AnyView {
    view! { <p class="form-refusal">{icon("circle-alert")}<span>{prose(text)}</span></p> }.into_any()
}

fn flow(flow: &Deployed, is_dry_run: bool) -> AnyView {
    let hue = match (flow.action, flow.progress) {
        (Action::Unchanged | Action::Skip, _) => None,
        (_, Progress::Done) => Some("green"),
        _ if is_dry_run => Some("blue"),
        _ => Some("amber"),
    };
    let all = flow.comparison.as_ref().map_or(&[][..], |comparison| comparison.changes.as_slice());
    let changes: Vec<AnyView> = all.iter().take(MOST_SHOWN).map(change).collect();
    let remark = match all.len().saturating_sub(MOST_SHOWN) {
        0 => (flow.comparison.is_some() && all.is_empty()).then(|| "No change of meaning.".to_owned()),
        more => Some(format!("And {}.", counted(more, "more change"))),
    };
    let (name, standing) = (flow.name.clone(), capitalised(flow.standing(is_dry_run)));
    view! {
        <li>
            <h3><bdi>{name}</bdi><span class="badge" data-hue=hue>{standing}</span></h3>
            {changes}
            {remark.map(|remark| view! { <p>{remark}</p> })}
        </li>
    }
    .into_any()
}

fn change(change: &Change) -> AnyView {
    let details: Vec<AnyView> = change.details.iter().take(MOST_SHOWN).map(|it| detail(it, false)).collect();
    view! {
        <div>
            <div class="change-head">{sign(change.verb)}<span class="change-summary">{prose(&change.summary)}</span></div>
            <div class="change-details">{details}</div>
        </div>
    }
    .into_any()
}
