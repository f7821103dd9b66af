//! The menu that turns free data into another kind of value.

use super::bound::Bound;
use super::focus::focus_soon;
use super::keyed;
use crate::ui::{Menu, icon, menu_choice, menu_item};
use flow_core::catalog::Reading;
use flow_core::form::{DataKind, Input};
use leptos::prelude::*;

/// `as_json` is set to paste or read the whole value at once.
pub fn menu(bound: Bound, as_json: Option<RwSignal<bool>>) -> AnyView {
    let choice = move |kind: DataKind| {
        let turn = move || match bound.read(|input, document| input.turn_into(document, kind)) {
            Ok(intent) => bound.perform(|_, _| Some(intent)),
            Err(refusal) => bound.problem.set(Some(refusal.0)),
        };
        menu_choice(symbol(kind), kind.label().into(), untrack(|| bound.read(Input::data_kind)) == kind, turn)
    };
    let items = move || {
        let kinds = bound.input.with_untracked(Input::data_kinds);
        let json = as_json.map(|as_json| {
            menu_item("file-text", "Edit as JSON", move || {
                as_json.set(true);
                focus_soon(format!("#{}", bound.element.of("input")));
            })
        });
        (kinds.iter().copied().map(choice).collect_view(), json)
    };
    let is_free = move || bound.input.with(|it| !it.data_kinds().is_empty() || it.field.reading == Reading::AnyMap);
    keyed::when(is_free, move || {
        view! {
            <span class="data-menu">
                <Menu label="Kind of value" class="icon-button small" face=|| icon("ellipsis")>{items()}</Menu>
            </span>
        }
        .into_any()
    })
}

fn symbol(kind: DataKind) -> &'static str {
    match kind {
        DataKind::Text => "message-square-text",
        DataKind::Number => "variable",
        DataKind::Switch => "circle-check",
        DataKind::Map => "layout-grid",
        DataKind::List => "list-checks",
        DataKind::Null => "minus",
    }
}
