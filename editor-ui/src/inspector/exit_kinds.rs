//! Choosing and naming what makes the conversation take an exit, where a format has several ways.

use super::bound::{ElementId, Identity};
use super::field::labelled;
use super::focus::focus_soon;
use super::{keyed, notes, text_box};
use crate::session::{Selection, Session};
use flow_core::Key;
use flow_core::catalog::{Cue, ExitKind};
use flow_core::form::rename_exit;
use flow_core::intent::Intent;
use leptos::html;
use leptos::prelude::*;

const NAME_BOX: &str = ".inspector .exit-name input";

/// A list of the flow's kinds of exit. `choose` may leave `current` as it is.
pub fn select(
    session: Session,
    label: &'static str,
    current: Signal<&'static str>,
    choose: Box<dyn Fn(&'static ExitKind)>,
) -> AnyView {
    let kinds = session.peek(|_, flow| flow.shape.exit_kinds()).unwrap_or_default();
    let (element, list) = (ElementId::new(), NodeRef::<html::Select>::new());
    let chosen = move |event| {
        let id = event_target_value(&event);
        kinds.iter().find(|kind| kind.id == id).map(&choose);
        list.get().into_iter().for_each(|list| list.set_value(current.get()));
    };
    let option = move |kind: &'static ExitKind| {
        view! { <option value=kind.id prop:selected=move || current.get() == kind.id>{kind.label}</option> }
    };
    let options = kinds.iter().map(option).collect_view();
    let list = view! { <select id=element.of("input") node_ref=list class="input" disabled=move || session.is_read_only() on:change=chosen>{options}</select> };
    labelled(element, label, list.into_any())
}

/// Adds an exit, and opens it so that it can be named.
pub fn add(session: Session, from: Key, to: Key, kind: &'static ExitKind) {
    let Some(edge) = session.perform(Intent::AddExit { from, to, kind }).and_then(|done| done.added) else { return };
    session.select(Selection::Edge(edge));
    focus_soon(if kind.named_after.is_none() { ".inspector h2" } else { NAME_BOX }.into());
}

/// The kind and the name of an edge.
pub fn of_edge(session: Session, edge: Key) -> AnyView {
    let found =
        Memo::new(move |_| session.with(|document, flow| flow.shape.exit_kind(document.root(), flow.edge(edge)?))?);
    let recast = move |kind| {
        let Some(edge) = session.perform(Intent::RecastExit { edge, kind }).and_then(|done| done.added) else { return };
        session.select(Selection::Edge(edge));
        focus_soon(".inspector select".into());
    };
    keyed::when(
        move || found.get().is_some(),
        move || {
            let current = Signal::derive(move || found.get().map_or("", |kind| kind.id));
            let named = found.get().and_then(|kind| Some(name(session, kind.named_after?, edge)));
            (select(session, "Taken when", current, Box::new(recast)), named).into_any()
        },
    )
}

fn name(session: Session, cue: Cue, entry: Key) -> AnyView {
    let label = match cue {
        Cue::Tool => "Tool",
        Cue::Event => "Event",
    };
    let identity = Identity::labelled(label.into());
    let name = Memo::new(move |_| {
        session.with_document(|document| document.get(entry).map(|at| at.name().to_owned())).unwrap_or_default()
    });
    let rename = move |name: &str| {
        let intent = session.with_document(|document| rename_exit(document, entry, cue, name));
        identity.problem.set(intent.and_then(|intent| session.try_perform(intent)).err().map(|refusal| refusal.0));
    };
    let notes = Memo::new(move |_| notes::refusal(identity.problem).into_iter().collect());
    let control = view! {
        <div class="exit-name">{text_box::name(identity, name, Box::new(rename))}</div>
        {notes::list(Some(identity.element.of("notes")), notes)}
    };
    labelled(identity.element, label, control.into_any())
}
