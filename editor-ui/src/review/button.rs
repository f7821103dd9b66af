//! The top bar's primary button: the next step towards publishing.

use super::labels::{address, look_of};
use crate::go_to;
use crate::session::{Holding, Session};
use crate::ui::{button, icon};
use crate::workspace::{Frame, Sheet};
use flow_core::sync::Topic;
use flow_core::team::{Outlook, Progress, ReviewNumber};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::MouseEvent;

/// It changes far less often than the outlook, so the button keeps the focus.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Publish,
    Request,
    Open(ReviewNumber, Progress),
    LookBack,
}

pub fn next_step(frame: Frame) -> AnyView {
    if frame.session.holding != Holding::Draft {
        return ().into_any();
    }
    view! { <span class="next-step">{crate::later::extra(move |parts| parts.next_step(frame))}</span> }.into_any()
}

pub fn following(frame: Frame) -> AnyView {
    let session = frame.session;
    let outlook = session.follow::<Outlook>(Topic::Reviews, || "/outlook".into());
    let step = Memo::new(move |before: Option<&Option<Step>>| match &*outlook.read() {
        None => None,
        Some(Ok(Outlook { open: Some(status), .. })) => Some(Step::Open(status.review.number, status.progress())),
        Some(Ok(outlook)) if session.is_read_only() => outlook.has_reviews.then_some(Step::LookBack),
        Some(Ok(outlook)) => Some(if outlook.is_alone { Step::Publish } else { Step::Request }),
        // The dialog asks again, and says what is wrong.
        Some(Err(_)) => before.copied().flatten().or((!session.is_read_only()).then_some(Step::Request)),
    });
    let show = move |sheet| move || frame.sheet.set(Some(sheet));
    let control = move |step| match step {
        Step::Publish => button("button primary", Some("cloud-upload"), "Publish", show(Sheet::Propose)),
        Step::Request => button("button primary", Some("git-pull-request"), "Request review", show(Sheet::Propose)),
        Step::LookBack => button("button", Some("git-pull-request"), "Past reviews", show(Sheet::Reviews)),
        Step::Open(number, progress) => link(session, number, progress),
    };
    (move || step.get().map(control)).into_any()
}

fn link(session: Session, number: ReviewNumber, progress: Progress) -> AnyView {
    let (symbol, label, _) = look_of(progress);
    let href = session.summary.with_untracked(|flow| address(&flow.id, number));
    let target = href.clone();
    // So that the review knows of the last keystroke, and offers to take it in.
    let leave_when_saved = move |event: MouseEvent| {
        if event.ctrl_key() || event.meta_key() || event.shift_key() {
            return;
        }
        event.prevent_default();
        let target = target.clone();
        spawn_local(async move {
            _ = session.saved().await;
            go_to(&target);
        });
    };
    let hint = format!("Open review {number}");
    view! { <a class="button primary" href=href title=hint on:click=leave_when_saved>{icon(symbol)}{label}</a> }
        .into_any()
}
