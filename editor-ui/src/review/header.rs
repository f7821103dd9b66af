//! The top bar of a review's page: its state, and what you can do about it.

use super::labels::{badge, look_of, title};
use super::page::{Prompt, Sitting};
use super::past::reviews_dialog;
use super::prompts::{Seen, verdict_dialog, withdraw_dialog};
use super::request::request_dialog;
use super::submit::Submission;
use crate::session::Session;
use crate::ui::theme::ThemeMenu;
use crate::ui::{Menu, button, icon, menu_item, toast_error};
use flow_core::team::{Progress, Role, Verdict};
use leptos::prelude::*;
use serde_json::json;

pub fn header(sitting: Sitting, session: Session) -> AnyView {
    let Sitting { seen, status, prompt, .. } = sitting;
    let progress: Memo<Progress> = Memo::new(move |_| status.read().progress());
    let may_manage = Memo::new(move |_| status.read().review.is_open() && session.you.read().role >= Role::Editor);
    let close = Callback::new(move |()| prompt.set(None));
    // It outlives its dialog, so that a refused verdict does not lose it.
    let note = RwSignal::new(String::new());
    let dialog = move |prompt| match prompt {
        Prompt::Judge(verdict) => verdict_dialog(session, seen, verdict, note, close),
        Prompt::Update => request_dialog(session, close),
        Prompt::Withdraw => withdraw_dialog(session, seen.number, close),
        Prompt::Reviews => reviews_dialog(session, close),
    };
    let items = move || {
        let draft = session.summary.with_untracked(|flow| format!("/flows/{}", flow.id));
        view! {
            <a class="menu-item" role="menuitem" href=draft>{icon("pencil")}"Open the draft"</a>
            {menu_item("git-pull-request", "All reviews of this flow", sitting.ask(Prompt::Reviews))}
            {may_manage.get_untracked().then(|| (
                menu_item("refresh-cw", "Update the request…", sitting.ask(Prompt::Update)),
                menu_item("undo-2", "Withdraw…", sitting.ask(Prompt::Withdraw)),
            ))}
        }
    };
    view! {
        <h1 class="review-title">
            {format!("Review {}", seen.number)}
        </h1>
        <span class="contents" role="status" data-review-state="">{move || badge(look_of(progress.get()))}</span>
        <bdi class="review-subject truncate">{move || Some(status.read()).filter(|it| !it.review.message.is_empty()).map(|it| title(&it.review))}</bdi>
        <span class="spacer" />
        {since_switch(sitting)}
        <ThemeMenu />
        <Menu label="More about this review" face=|| icon("ellipsis")>{items()}</Menu>
        <div class="review-actions">{actions(sitting, session, progress, may_manage)}</div>
        {move || prompt.get().map(|prompt| untrack(|| dialog(prompt)))}
    }
    .into_any()
}

fn since_switch(sitting: Sitting) -> Option<AnyView> {
    let last_looked = sitting.status.read_untracked().last_looked?;
    let toggle = move |event| sitting.show_since(event_target_checked(&event).then_some(last_looked));
    let switch = view! {
        <label class="review-since" title=format!("Show only what has changed since version {last_looked}")>
            <input type="checkbox" role="switch" class="switch" prop:checked=sitting.since.is_some() on:change=toggle />
            "Since you last looked"
        </label>
    };
    Some(switch.into_any())
}

fn actions(sitting: Sitting, session: Session, progress: Memo<Progress>, may_manage: Memo<bool>) -> AnyView {
    let Sitting { seen: Seen { number, version, against }, status, .. } = sitting;
    let is_overtaken = Memo::new(move |_| sitting.is_overtaken());
    let may_judge = Memo::new(move |_| status.read().may_judge);
    let has_approved = Memo::new(move |_| {
        status.read().review.verdicts(against).contains(&(session.you.read().id.clone(), Verdict::Approve))
    });
    let submission = Submission::new(session);
    Effect::new(move || submission.refusal.get().into_iter().for_each(|refusal| toast_error(refusal.to_string())));
    let publish = move |_: web_sys::MouseEvent| {
        submission.publish(&format!("/reviews/{number}/publish"), json!({ "version": version, "against": against }));
    };
    let is_ready = move || progress.get() == Progress::Ready;
    let leads = move || !(has_approved.get() || (is_ready() && may_manage.get()));
    let judging = move || {
        let approve = sitting.ask(Prompt::Judge(Verdict::Approve));
        view! {
            {button("button", None, "Request changes", sitting.ask(Prompt::Judge(Verdict::RequestChanges)))}
            <button type="button" class="button" class:primary=leads on:click=move |_| approve()>
                {icon("check")}{move || if has_approved.get() { "Approved" } else { "Approve" }}
            </button>
        }
        .into_any()
    };
    let publishing = move || {
        let hint = move || (!is_ready()).then_some("The checks say what is still needed");
        view! {
            <span title=hint>
                <button type="button" class="button" class:primary=is_ready disabled=move || !is_ready() on:click=publish>
                    {icon("cloud-upload")}"Publish"
                </button>
            </span>
        }
        .into_any()
    };
    let shown = move || match is_overtaken.get() {
        true => button("button primary", Some("refresh-cw"), "Show the latest", move || sitting.show_since(None)),
        false => (move || may_judge.get().then(judging), move || may_manage.get().then(publishing)).into_any(),
    };
    shown.into_any()
}
