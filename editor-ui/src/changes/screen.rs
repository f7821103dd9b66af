//! The frame of a comparison.

use super::{Changes, Slot, Slots, list};
use crate::canvas::Canvas;
use crate::session::{Command, OpenError, Selection, Session, set_if_changed};
use crate::team::Team;
use crate::ui::{Notice, button, icon, icon_button, prose, segment};
use crate::workspace::{self, home_link};
use crate::{comments, preview};
use leptos::prelude::*;

pub fn screen(changes: Changes, Slots { header, side }: Slots) -> AnyView {
    let session = changes.session;
    provide_context(session);
    provide_context(changes);
    let team = Team::provide(session.you);
    let shows_comments = RwSignal::new(false);
    comments::mount(session, move || set_if_changed(shows_comments, true));
    changes.follow_selection();
    let address = session.summary.with_untracked(|flow| format!("/flows/{}", flow.id));
    let header = header(changes);
    let has_side = side.is_some();
    let side = beside(changes, side, shows_comments);
    view! {
        <div class="changes-page">
            <header class="top-bar">
                {home_link()}
                <span class="crumb" aria-hidden="true">"/"</span>
                <a class="changes-flow-link truncate" dir="auto" href=address>{move || session.summary.read().name.clone()}</a>
                <span class="crumb" aria-hidden="true">"/"</span>
                {header}
            </header>
            {list::list(changes, team)}
            <main class="changes-stage"><Canvas />{tools(changes, (!has_side).then_some(shows_comments))}</main>
            {side}
        </div>
    }
    .into_any()
}

/// Only the list and the canvas, for a `.changes-page` that goes again.
pub fn in_passing(changes: Changes) -> AnyView {
    changes.session.make_passing();
    provide_context(changes.session);
    let list = list::list(changes, Team::provide(changes.session.you));
    changes.follow_selection();
    view! { {list}<div class="changes-stage"><Canvas />{tools(changes, None)}</div> }.into_any()
}

/// The column on the right. A page that has nothing of its own for it has it only while comments are asked for.
fn beside(changes: Changes, own: Option<(&'static str, Slot)>, shows_comments: RwSignal<bool>) -> AnyView {
    let threads = move || shows_comments.get().then(|| untrack(comments::PANE.build));
    let Some((label, own)) = own else {
        let is_hidden = move || !shows_comments.get();
        return view! { <aside class="changes-side" aria-label="Comments" hidden=is_hidden>{threads}</aside> }
            .into_any();
    };
    let wants_preview = RwSignal::new(false);
    let show = move |is_preview| {
        set_if_changed(wants_preview, is_preview);
        set_if_changed(shows_comments, false);
    };
    // The canvas holds what was removed too, which must not run.
    preview::mount(changes.session, changes.between.to, move || show(true));
    let shows_preview = Memo::new(move |_| wants_preview.get() && !shows_comments.get());
    let shows_own = move || !wants_preview.get() && !shows_comments.get();
    view! {
        <aside class="changes-side" aria-label=label>
            <div class="segments" role="group" aria-label="Panel">
                {segment(label, shows_own, move || show(false))}
                {segment(preview::PANE.label, move || shows_preview.get(), move || show(true))}
                {comments_button("", shows_comments)}
            </div>
            <div class="changes-own" hidden=move || !shows_own()>{own(changes)}</div>
            {crate::inspector::keyed::when(move || shows_preview.get(), preview::PANE.build)}
            {threads}
        </aside>
    }
    .into_any()
}

fn comments_button(class: &'static str, shows: RwSignal<bool>) -> AnyView {
    let toggle = move |_| shows.update(|shows| *shows = !*shows);
    view! {
        <button type="button" class=class aria-pressed=move || shows.get().to_string() on:click=toggle>
            {icon(comments::PANE.icon)}
            "Comments"
            {comments::open_count()}
        </button>
    }
    .into_any()
}

fn tools(changes: Changes, shows_comments: Option<RwSignal<bool>>) -> AnyView {
    let session = changes.session;
    let run = move |command| move || session.command(command);
    let overview = move || {
        changes.chosen.set(None);
        session.select(Selection::Nothing);
        session.command(Command::ShowLit);
    };
    view! {
        <div class="changes-tools">
            {flow_picker(session)}
            <span class="spacer" />
            {icon_button("minus", "Zoom out", run(Command::ZoomOut))}
            {icon_button("plus", "Zoom in", run(Command::ZoomIn))}
            <span class="divider" />
            {(changes.count() > 0).then(|| button("button ghost small", Some("scan-search"), "All changes", overview))}
            {button("button ghost small", Some("maximize"), "Whole flow", run(Command::Fit))}
            {shows_comments.map(|shows| comments_button("button ghost small", shows))}
        </div>
    }
    .into_any()
}

fn flow_picker(session: Session) -> Option<AnyView> {
    let flows: Vec<_> =
        session.with_document(|it| it.view().flows().iter().map(|flow| (flow.key, flow.label().to_owned())).collect());
    let keys: Vec<_> = flows.iter().map(|(key, _)| *key).collect();
    let show = move |event| {
        let chosen = event_target_value(&event).parse().ok().and_then(|index: usize| keys.get(index));
        chosen.into_iter().for_each(|flow| session.show_flow(*flow));
    };
    let option = |(index, (key, label))| view! { <option value=index prop:selected=move || session.flow.get() == key>{label}</option> };
    (flows.len() > 1).then(|| {
        let options = flows.into_iter().enumerate().map(option).collect_view();
        view! { <select class="input" aria-label="Flow" on:change=show>{options}</select> }.into_any()
    })
}

pub fn failure(error: OpenError) -> AnyView {
    let notice = match error {
        OpenError::Api(error) if matches!(error.status(), Some(400 | 404)) => view! {
            <Notice symbol="file-x" title="There is nothing to compare at this address">
                <p>{prose(&error.to_string())}</p>
                <a class="button" href="/">"Back to your flows"</a>
            </Notice>
        }
        .into_any(),
        other => workspace::failure(other),
    };
    view! { <header class="top-bar">{home_link()}</header><main>{notice}</main> }.into_any()
}
