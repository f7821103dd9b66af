//! The gallery of templates, and the empty flows beside it.

use super::library::{Library, Origin};
use crate::api::{self, ApiError};
use crate::ui::{Notice, button, format_badge, icon, prose, segment, words};
use flow_core::dialect::{self, DIALECTS, Dialect};
use flow_core::sync::TemplateSummary;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// The room that is kept while the list is on its way.
const PLACEHOLDERS: usize = 8;

pub fn templates(library: Library) -> AnyView {
    let listed = RwSignal::new(None::<Result<Vec<TemplateSummary>, ApiError>>);
    // The dialog may have closed by the time that the answer comes.
    let fetch = move || spawn_local(async move { _ = listed.try_set(Some(api::get("/api/templates").await)) });
    fetch();

    let format = RwSignal::new(None::<&'static str>);
    let is_wanted = move |dialect: &str| format.get().is_none_or(|id| id == dialect);
    let filter = move |label, id| segment(label, move || format.get() == id, move || format.set(id));
    let cards = move || match listed.get() {
        None => {
            let blank = |_| view! { <div class="template"><div class="tile-picture" /></div> };
            view! { <div class="templates" aria-busy="true">{(0..PLACEHOLDERS).map(blank).collect_view()}</div> }
                .into_any()
        }
        Some(Ok(mut all)) => {
            all.retain(|template| is_wanted(&template.dialect));
            view! { <div class="templates">{all.into_iter().map(|it| card(library, it)).collect_view()}</div> }
                .into_any()
        }
        Some(Err(error)) => view! {
            <Notice symbol="cloud-off" title="The templates could not be loaded">
                <p>{prose(&error.to_string())}</p>
                {button("button", Some("refresh-cw"), "Try again", fetch)}
            </Notice>
        }
        .into_any(),
    };
    let empty = move |&dialect: &&'static dyn Dialect| {
        let create = move |_| library.create(Origin::Empty(dialect.id()));
        view! {
            <button type="button" class="button" data-empty=dialect.id() on:click=create>
                {icon("plus")}
                {format!("Empty {} flow", dialect.label())}
            </button>
        }
    };
    view! {
        <div class="template-tools">
            <div class="segments" role="group" aria-label="Format of the templates">
                {filter("All", None)}
                {DIALECTS.iter().map(|dialect| filter(dialect.label(), Some(dialect.id()))).collect_view()}
            </div>
            {move || DIALECTS.iter().filter(|dialect| is_wanted(dialect.id())).map(empty).collect_view()}
        </div>
        {cards}
    }
    .into_any()
}

fn card(library: Library, template: TemplateSummary) -> AnyView {
    let TemplateSummary { id, name, summary, dialect, flow_count, node_count, test_count } = template;
    let facts =
        format!("{} · {}", super::tile::size(flow_count, node_count), words::count(test_count as usize, "test"));
    let (picture, chosen) = (format!("/api/templates/{id}/thumbnail.svg"), id.clone());
    view! {
        <button type="button" class="template" data-template=id on:click=move |_| library.create(Origin::Template(chosen.clone()))>
            <strong>{name}</strong>
            <span class="tile-picture">
                <img loading="lazy" src=picture alt="" />
                {dialect::by_id(&dialect).map(format_badge)}
            </span>
            <span class="template-summary">{summary}</span>
            <span class="template-facts">{facts}</span>
        </button>
    }
    .into_any()
}
