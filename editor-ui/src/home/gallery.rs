//! The tiles, and the search that narrows them.

use super::library::{Library, Listing};
use super::tile::tile;
use crate::ui::{Notice, button, search_box, segment, words};
use flow_core::dialect::{self, DIALECTS, Dialect};
use flow_core::sync::FlowSummary;
use leptos::prelude::*;

/// Tiles built at a time; a multiple of every number of columns.
const PAGE: usize = 120;

pub fn gallery(library: Library) -> impl IntoView {
    let query = RwSignal::new(String::new());
    let format = RwSignal::new(None::<&'static str>);
    let limit = RwSignal::new(PAGE);
    let found = Memo::new(move |_| {
        let (query, format) = (query.get(), format.get());
        let is_wanted = |flow: &&FlowSummary| {
            let label = dialect::by_id(&flow.dialect).map_or("", |dialect| dialect.label());
            format.is_none_or(|id| id == flow.dialect) && words::matches(&query, &[&flow.name, &flow.filename, label])
        };
        library.listing.with(|listing| match listing {
            Listing::Ready(flows) => flows.iter().filter(is_wanted).cloned().collect(),
            _ => Vec::new(),
        })
    });
    let filter = move |label, id| segment(label, move || format.get() == id, move || format.set(id));
    let clear = move || {
        query.set(String::new());
        format.set(None);
    };
    let footer = move || match found.read().len() {
        0 => view! {
            <Notice symbol="search" title="No flow matches">
                <p>"Search looks at names, file names and formats."</p>
                {button("button", None, "Clear the search", clear)}
            </Notice>
        }
        .into_any(),
        total if total > limit.get() => button("button more", None, "Show more", move || *limit.write() += PAGE),
        _ => ().into_any(),
    };
    view! {
        <div class="gallery-tools">
            {search_box("Search flows", query)}
            <div class="segments" role="group" aria-label="Format">
                {filter("All", None)}
                {DIALECTS.iter().map(|dialect: &&dyn Dialect| filter(dialect.label(), Some(dialect.id()))).collect_view()}
            </div>
            <span class="spacer" />
            <span class="muted" role="status">{move || words::count(found.read().len(), "flow")}</span>
        </div>
        <ul class="tiles">
            <For
                each={move || found.read().iter().take(limit.get()).cloned().collect::<Vec<_>>()}
                key=|flow| (flow.id.clone(), flow.name.clone(), flow.revision, flow.on_disk.clone())
                children=move |flow| tile(library, flow)
            />
        </ul>
        {footer}
    }
}

pub fn placeholder() -> impl IntoView {
    let tile = |_| view! { <li class="tile"><div class="tile-picture" /></li> };
    view! { <ul class="tiles placeholder" aria-busy="true" aria-label="Loading">{(0..4).map(tile).collect_view()}</ul> }
}
