//! What a search found, grouped by node.

use super::{flow_label, node_label};
use crate::session::Session;
use crate::ui::{icon, kind_icon};
use flow_core::Key;
use flow_core::search::{Excerpt, Found, Place, Query, Reserved};
use leptos::prelude::*;

/// Each holds an index into the hits: for a group, that of its first.
#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Group(usize),
    Hit(usize),
}

#[derive(Default)]
pub struct Results {
    pub found: Found,
    pub lines: Vec<Line>,
    /// Of the document that was searched.
    pub version: u64,
}

impl Results {
    pub fn of(session: Session, reserved: &Reserved, query: &Query) -> Self {
        let found = session.with_document(|document| Found::of(document, reserved, query));
        let (mut lines, mut group) = (Vec::new(), None);
        for hit in 0..found.hits.len() {
            let owner = Some(found.place(hit).node.unwrap_or(found.place(hit).flow));
            lines.extend((owner != group).then_some(Line::Group(hit)));
            lines.push(Line::Hit(hit));
            group = owner;
        }
        Self { found, lines, version: session.version() }
    }

    /// The flow of a line, and its node or edge if it has one.
    pub fn subject(&self, line: usize) -> Option<(Key, Option<Key>)> {
        let line = *self.lines.get(line)?;
        let (Line::Group(hit) | Line::Hit(hit)) = line;
        let place = self.found.place(hit);
        Some((place.flow, place.edge.filter(|_| line == Line::Hit(hit)).or(place.node)))
    }
}

pub fn line_view(session: Session, results: &Results, line: usize, replacement: &str) -> Option<AnyView> {
    match *results.lines.get(line)? {
        Line::Group(hit) => untrack(|| group(session, results.found.place(hit))),
        Line::Hit(hit) => Some(excerpt(&results.found, hit, replacement)),
    }
}

fn group(session: Session, place: &Place) -> Option<AnyView> {
    session.with_document(|document| {
        let flow = document.view().flow(place.flow)?;
        let (symbol, label) = match place.node.and_then(|node| flow.node(node)) {
            Some(node) => (kind_icon(node.kind).into_any(), node_label(node)),
            None => (view! { <span class="kind-icon">{icon("settings")}</span> }.into_any(), "Flow settings"),
        };
        let home = if document.view().flows().len() > 1 { flow_label(flow) } else { "" };
        let (label, home) = (label.to_owned(), home.to_owned());
        let row = view! {
            <span class="result-group">
                {symbol}
                <span class="truncate" dir="auto">{label}</span>
                <small class="truncate detail" dir="auto">{home}</small>
            </span>
        };
        Some(row.into_any())
    })
}

fn excerpt(found: &Found, hit: usize, replacement: &str) -> AnyView {
    let (place, is_reference) = (found.place(hit), found.hits[hit].is_reference);
    let Excerpt { before, matched, after } = found.excerpt(hit);
    let path = [place.edge.map(|_| "Exit"), place.holder.map(|holder| holder.label), Some(place.field.label)];
    let label = path.into_iter().flatten().collect::<Vec<_>>().join(" › ");
    let change = match is_reference || replacement.is_empty() {
        true => view! { <mark>{matched}</mark> }.into_any(),
        false => view! { <del>{matched}</del><ins>{replacement.to_owned()}</ins> }.into_any(),
    };
    view! {
        <span class="result">
            <span class="truncate" dir="auto">{before}{change}{after}</span>
            <small class="truncate">{label}{is_reference.then_some(" · not replaced")}</small>
        </span>
    }
    .into_any()
}
