//! What the checker has been told to pass over, and taking that back.

use super::groups::title;
use crate::finder::{flow_label, node_label};
use crate::inspector::focus_soon;
use crate::local;
use crate::session::Session;
use crate::ui::{Rows, button, download, icon, prose, toast_error};
use crate::worker::{Answer, Job};
use flow_core::check::{Waiver, settings};
use flow_core::intent::Intent;
use flow_core::{Document, Key};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;

const ROW_HEIGHT: usize = 36;

/// Each waiver whose node or flow is still there, with the name of that.
pub fn waivers(document: &Document) -> Vec<(Waiver, String)> {
    let view = document.view();
    let scope = |key: Key| match (view.node(key), view.flow(key)) {
        (Some((flow, node)), _) if view.flows().len() > 1 => {
            Some(format!("{} / {}", flow_label(flow), node_label(node)))
        }
        (Some((_, node)), _) => Some(node_label(node).into()),
        (_, Some(flow)) if view.flows().len() > 1 && key != Key::ROOT => Some(flow_label(flow).into()),
        (_, Some(_)) => Some("The whole flow".into()),
        (None, None) => (key == Key::ROOT).then(|| "The whole file".into()),
    };
    document.waivers().iter().filter_map(|waiver| Some((waiver.clone(), scope(waiver.scope())?))).collect()
}

pub fn silenced(session: Session, waivers: Memo<Vec<(Waiver, String)>>) -> AnyView {
    let rows = Rows::new(ROW_HEIGHT, Signal::derive(move || waivers.read().len()));
    let slot = move |index: usize| {
        let waiver = Memo::new(move |_| waivers.read().get(index).cloned());
        (move || waiver.get().map(|(waiver, scope)| row(session, waiver, scope))).into_any()
    };
    let save = move || {
        spawn_local(async move {
            let filename = session.summary.with_untracked(|summary| summary.filename.clone());
            match session.ask(Job::Settings { filename }).await {
                Answer::Settings(text) => download(settings::FILENAME, &text),
                other => toast_error(format!("The settings could not be written: {}", other.into_failure())),
            }
        });
    };
    let is_empty = Memo::new(move |_| waivers.read().is_empty());
    view! {
        <div class="problems-list">
            <p class="problems-note" hidden=move || !is_empty.get()>
                {icon("bell-off")}
                "Nothing is silenced. Choose a problem to silence its rule for a node or a flow."
            </p>
            <div class="list-box" hidden=is_empty node_ref=rows.scroller on:scroll=move |_| rows.measure()>
                {rows.view(Arc::new(slot))}
            </div>
        </div>
        <div class="problem-details" hidden=move || is_empty.get() || local::is_on()>
            <h3>"The same on the command line"</h3>
            <p class="problem-about">
                {prose("these are saved with the draft, and are not in the flow's file. Put `turnwise.toml` beside the exported file, and `turnwise lint` will pass over them too.")}
            </p>
            <div class="problem-actions">{button("button small", Some("download"), "Download turnwise.toml", save)}</div>
        </div>
    }
    .into_any()
}

fn row(session: Session, waiver: Waiver, scope: String) -> AnyView {
    let (symbol, text) = match &waiver {
        Waiver::Silenced { rule, .. } => ("bell-off", title(&session.rules.read(), rule).to_owned()),
        Waiver::Supplied { variable, .. } => ("server", format!("The host supplies `{variable}`")),
    };
    let revoke = move || {
        session.perform(Intent::Revoke(waiver.clone()));
        focus_soon(".problems .segments [aria-pressed=true]".into());
    };
    view! {
        <div class="problem waiver">
            {icon(symbol)}
            <span class="problem-message">{prose(&text)}</span>
            <span class="problem-owner truncate" dir="auto">{scope}</span>
            {button("button small edits", Some("rotate-ccw"), "Check again", revoke)}
        </div>
    }
    .into_any()
}
