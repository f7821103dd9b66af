//! The kinds of node that can be added.

use super::Frame;
use crate::session::{Command, Session};
use crate::ui::{kind_icon, search_box, words};
use flow_core::catalog::NodeKind;
use flow_core::geometry::Point;
use leptos::prelude::*;
use web_sys::{DragEvent, KeyboardEvent};

/// The kind that is being dragged out of the palette.
#[derive(Clone, Copy, Default)]
pub struct Dragging(StoredValue<Option<&'static NodeKind>>);

impl Dragging {
    fn start(self, kind: &'static NodeKind, event: &DragEvent) {
        self.0.set_value(Some(kind));
        if let Some(data) = event.data_transfer() {
            // A type of our own, so that text boxes do not take it.
            _ = data.set_data("application/x-turnwise-kind", kind.id);
            data.set_effect_allowed("copy");
        }
    }

    pub fn allow_drop(self, event: &DragEvent) {
        if self.0.get_value().is_some() {
            event.prevent_default();
        }
    }

    pub fn drop_at(self, session: Session, event: &DragEvent) {
        if let Some(kind) = self.0.get_value() {
            event.prevent_default();
            session.command(Command::Drop(kind, Point::new(event.client_x().into(), event.client_y().into())));
        }
    }
}

pub fn palette() -> AnyView {
    let Frame { session, dragging, .. } = Frame::current();
    let query = RwSignal::new(String::new());
    let kinds = Memo::new(move |_| session.with(|_, flow| flow.shape.palette()).unwrap_or_default());
    let groups = move || grouped(kinds.get(), &query.read());
    let add_first = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() && !query.read_untracked().trim().is_empty() {
            let Some(&kind) = untrack(groups).first().and_then(|(_, kinds)| kinds.first()) else { return };
            event.prevent_default();
            query.set(String::new());
            session.command(Command::Add(kind));
        }
    };
    let group = move |(title, kinds): Group| {
        view! { <h3>{title}</h3> {kinds.into_iter().map(|kind| item(session, dragging, kind)).collect_view()} }
    };
    let list = move || match groups() {
        _ if kinds.get().is_empty() => view! { <p>"There is no flow here to add nodes to."</p> }.into_any(),
        groups if groups.is_empty() => view! { <p>"No kind of node matches."</p> }.into_any(),
        groups => groups.into_iter().map(group).collect_view().into_any(),
    };
    view! {
        <div class="palette">
            <header on:keydown=add_first>{search_box("Add a node", query)}</header>
            <div class="palette-list">{list}</div>
        </div>
    }
    .into_any()
}

fn item(session: Session, dragging: Dragging, kind: &'static NodeKind) -> impl IntoView {
    let pressed = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            event.stop_propagation();
            session.command(Command::Add(kind));
        }
    };
    // Not a `button`, which Firefox will not drag.
    view! {
        <div
            class="palette-item"
            role="button"
            tabindex="0"
            draggable="true"
            data-kind=kind.id
            aria-label=format!("Add {}", kind.label)
            title=kind.help
            on:click=move |_| session.command(Command::Add(kind))
            on:keydown=pressed
            on:dragstart=move |event| dragging.start(kind, &event)
            on:dragend=move |_| dragging.0.set_value(None)
        >
            {kind_icon(kind)}
            {kind.label}
            <small>{kind.help}</small>
        </div>
    }
}

type Group = (&'static str, Vec<&'static NodeKind>);

/// The kinds that match by name, or if none does, by what they are for.
fn grouped(kinds: &[&'static NodeKind], query: &str) -> Vec<Group> {
    let is_named = |kind: &NodeKind| words::matches(query, &[kind.label, kind.id]);
    let is_any_named = kinds.iter().any(|kind| is_named(kind));
    let is_wanted = |kind: &NodeKind| match is_any_named {
        true => is_named(kind),
        false => words::matches(query, &[kind.label, kind.help, kind.group]),
    };
    let mut groups: Vec<Group> = Vec::new();
    for &kind in kinds.iter().filter(|kind| is_wanted(kind)) {
        match groups.iter_mut().find(|(title, _)| *title == kind.group) {
            Some((_, members)) => members.push(kind),
            None => groups.push((kind.group, vec![kind])),
        }
    }
    groups
}
