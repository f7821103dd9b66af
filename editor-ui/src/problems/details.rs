//! All about the chosen finding, and what can be done about it.

use super::groups::title;
use super::tally::severity_icon;
use super::tour::{LIST, light_path};
use crate::finder::node_label;
use crate::inspector::focus_soon;
use crate::session::{Command, FindingId, Session};
use crate::ui::{Menu, button, icon, kind_icon, menu_item, prose};
use crate::workspace::{CANVAS, Frame, SOURCE};
use flow_core::Key;
use flow_core::check::{Finding, Waiver};
use flow_core::intent::Intent;
use leptos::prelude::*;

/// How many steps of a path are listed at a time, from its end.
const STEPS: usize = 30;

pub fn details(frame: Frame, finding: Finding) -> AnyView {
    let session = frame.session;
    let Finding { code, severity, message, position, advice, .. } = &finding;
    let (heading, about) = session.rules.with(|rules| {
        let about = rules.iter().find(|rule| rule.code == *code).map(|rule| prose(&rule.about));
        (prose(title(rules, code)), about)
    });
    let fixes = advice.fixes.iter().enumerate().map(|(place, fix)| {
        let (id, label) = (FindingId::of(&finding), fix.label.clone());
        let make = move |_| {
            session.fix(id.clone(), label.clone());
            focus_soon(format!("#{LIST}"));
        };
        view! {
            <button type="button" class="button small" class:primary=place == 0 on:click=make>
                {icon("wrench")}
                <span class="truncate">{prose(&fix.label)}</span>
            </button>
        }
    });
    let supplied = advice.unset_variable.clone().zip(finding.flow.as_ref().map(|flow| flow.key));
    let supply = supplied.map(|(variable, flow)| {
        button("button small", Some("server"), "The host supplies this variable", move || {
            let done = format!("`{variable}` now counts as set from the start");
            grant(session, Waiver::Supplied { flow, variable: variable.clone() }, done);
        })
    });
    let show_line = move |_| {
        frame.problems.has_borrowed_source.set_value(false);
        frame.show_view(SOURCE);
        session.jumps.notify();
    };
    view! {
        <article class="problem-details" aria-label="The chosen problem" tabindex="0">
            <h3>{severity_icon(*severity)}<span>{heading}</span></h3>
            <p class="problem-text">{prose(message)}</p>
            <div class="problem-actions edits">{fixes.collect_view()}{supply}{silence(session, &finding)}</div>
            {path(frame, advice.path.clone())}
            <p class="problem-about">{about}</p>
            <footer>
                <code>{code.clone()}</code>
                <button type="button" class="link" on:click=show_line>{format!("Line {} in the source", position.line)}</button>
            </footer>
        </article>
    }
    .into_any()
}

fn grant(session: Session, waiver: Waiver, done: String) {
    if session.perform(Intent::Grant(waiver)).is_some() {
        session.offer_undo(done);
        focus_soon(format!("#{LIST}"));
    }
}

fn silence(session: Session, finding: &Finding) -> AnyView {
    let has_several = untrack(|| session.with_document(|document| document.view().flows().len() > 1));
    let scopes = [
        finding.node.as_ref().map(|node| (node.key, "box", "For this node")),
        finding.flow.as_ref().map(|flow| (flow.key, "workflow", "For this flow")),
        (has_several || finding.flow.is_none()).then_some((Key::ROOT, "file-text", "For the whole file")),
    ];
    let code = StoredValue::new(finding.code.clone());
    let item = move |(within, symbol, label): (Key, &'static str, &'static str)| {
        menu_item(symbol, label, move || {
            let done = format!("Silenced `{}` {}", code.get_value(), label.to_lowercase());
            grant(session, Waiver::Silenced { within, rule: code.get_value() }, done);
        })
    };
    view! {
        <Menu label="Silence this rule" class="button small" face=|| view! { {icon("bell-off")}"Silence"{icon("chevron-down")} }>
            {scopes.into_iter().flatten().map(item).collect_view()}
        </Menu>
    }
    .into_any()
}

/// The nodes of the path, each a button that shows it.
fn path(frame: Frame, mut path: Vec<Key>) -> Option<AnyView> {
    let session = frame.session;
    untrack(|| session.with_document(|document| path.retain(|key| document.view().node(*key).is_some())));
    let (length, most) = (Some(path.len()).filter(|length| *length > 0)?, RwSignal::new(STEPS));
    let step = move |&key: &Key| {
        let (kind, label) = untrack(|| {
            session.with_document(|it| it.view().node(key).map(|(_, node)| (node.kind, node_label(node).to_owned())))
        })?;
        let show = move |_| {
            frame.show_view(CANVAS);
            light_path(session);
            session.command(Command::Reveal(key));
        };
        let is_selected = move || session.selection.read().nodes() == [key];
        Some(view! {
            <li>
                <button type="button" aria-current=move || is_selected().then_some("step") on:click=show>
                    {kind_icon(kind)}
                    <span class="truncate" dir="auto">{label}</span>
                </button>
                {icon("chevron-right")}
            </li>
        })
    };
    let steps = move || {
        let hidden = length.saturating_sub(most.get());
        let earlier = move |_| most.update(|most| *most += STEPS);
        let more = view! { <li><button type="button" on:click=earlier>{format!("{hidden} earlier…")}</button></li> };
        ((hidden > 0).then_some(more), path[hidden..].iter().map(step).collect_view())
    };
    Some(view! { <ol class="problem-path" aria-label="The path on which it shows">{steps}</ol> }.into_any())
}
