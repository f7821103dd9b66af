//! The panel that edits whatever is selected. `flow_core::form` decides what it shows and what a change writes.
//!
//! Every control is built once for its place in the file and then only updated, so it keeps its focus and caret.

mod bound;
mod choices;
mod chosen;
mod data;
mod exit_kinds;
mod exits;
mod field;
mod focus;
mod fold;
mod form;
pub(crate) mod keyed;
mod members;
mod notes;
mod on_card;
mod panels;
mod picker;
mod text_box;

pub use chosen::{focus_chosen, point_at_chosen};
pub use focus::focus_soon;
pub use on_card::{CardPart, field_on_card};
pub(crate) use text_box::show as show_text;

use crate::session::{Selection, Session};
use flow_core::Key;
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shown {
    Flow(Key),
    Node(Key),
    Edge(Key),
    Several,
}

#[component]
pub fn Inspector() -> impl IntoView {
    let session = Session::current();
    let shown = move || {
        session.selection.with(|selection| match (selection, selection.nodes()) {
            (Selection::Edge(edge), _) => Shown::Edge(*edge),
            (_, []) => Shown::Flow(session.flow.get()),
            (_, [node]) => Shown::Node(*node),
            _ => Shown::Several,
        })
    };
    let panel = keyed::switch(Memo::new(move |_| shown()), move |shown| match shown {
        Shown::Flow(flow) => panels::flow(session, flow),
        Shown::Node(node) => panels::node(session, node),
        Shown::Edge(edge) => panels::edge(session, edge),
        Shown::Several => panels::several(session),
    });
    view! { <section class="inspector" aria-label="Inspector">{panel}</section> }
}
