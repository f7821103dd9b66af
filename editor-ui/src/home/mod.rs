//! The home page: every flow, the bin, templates and import.

mod excerpt;
mod folder;
mod gallery;
mod import;
mod library;
mod model;
mod namesake;
mod prompts;
pub mod shell;
mod templates;
mod tile;
mod together;
mod tour;
mod welcome;
mod with_tests;

use crate::api::ApiError;
use crate::people;
use crate::ui::{Notice, button, prose, segment, signed_out_notice};
use import::{Inlet, choose_files};
use leptos::prelude::*;
use library::{Library, Listing, Prompt, Shelf};
use shell::{SECTIONS, shell};

/// What the page shows. It changes far less often than the listing, so the search keeps its text and focus.
#[derive(Clone, PartialEq)]
enum Scene {
    Loading,
    Empty(Shelf),
    Gallery,
    SignedOut,
    Failed(ApiError),
}

/// The pages that show no canvas.
pub fn page(path: &[&str]) -> AnyView {
    if let ["flows", id, "published"] = path {
        let id = (*id).to_owned();
        return shell(SECTIONS[0].id, move || crate::published::page(&id));
    }
    let section = SECTIONS.iter().find(|section| path == [section.id]).unwrap_or(&SECTIONS[0]);
    match path {
        ["sign-in"] => people::sign_in_page(),
        ["join" | "reset"] => people::link_page(),
        ["account"] => shell("account", people::account_page),
        _ => shell(section.id, section.build),
    }
}

fn flows_page() -> AnyView {
    if crate::local::is_on() {
        return folder::page();
    }
    let library = Library::load();
    // Flows are edited in other tabs, and the Back button shows this page as it was left.
    people::on_return(move || library.refresh());

    let scene = Memo::new(move |_| match &*library.listing.read() {
        Listing::Loading => Scene::Loading,
        Listing::Ready(flows) if flows.is_empty() => Scene::Empty(library.shelf.get()),
        Listing::Ready(_) => Scene::Gallery,
        Listing::Failed(error) if error.is_signed_out() => Scene::SignedOut,
        Listing::Failed(error) => Scene::Failed(error.clone()),
    });
    let is_signed_out = move || scene.get() == Scene::SignedOut;
    let tab = move |label, shelf| segment(label, move || library.shelf.get() == shelf, move || library.show(shelf));
    let makers = move || {
        (
            welcome::paste_button(library, "Paste"),
            button("button", Some("upload"), "Import", choose_files),
            crate::generate::describe_button(move || library.refresh()),
            button("button primary", Some("plus"), "New flow", move || library.ask(Prompt::Templates)),
        )
    };
    view! {
        {crate::demo::is_on().then(tour::tour)}
        <div class="home-heading shelves" hidden=is_signed_out>
            <h1>{move || if library.shelf.get() == Shelf::Bin { "Bin" } else { "Flows" }}</h1>
            <div class="segments" role="group" aria-label="Shelf">{tab("Flows", Shelf::Flows)} {tab("Bin", Shelf::Bin)}</div>
            {library.may_edit.then(makers)}
        </div>
        {move || content(library, scene.get())}
        {library.may_edit.then(|| view! { <Inlet library=library /> })}
        {move || library.prompt.get().map(|prompt| prompts::dialog(library, prompt))}
    }
    .into_any()
}

fn content(library: Library, scene: Scene) -> AnyView {
    match scene {
        Scene::Loading => gallery::placeholder().into_any(),
        Scene::Gallery => gallery::gallery(library).into_any(),
        Scene::SignedOut => signed_out_notice().into_any(),
        Scene::Empty(Shelf::Flows) if library.may_edit => welcome::welcome(library).into_any(),
        Scene::Empty(Shelf::Flows) => view! {
            <Notice symbol="workflow" title="There are no flows yet">
                <p>"They will be here once an editor has imported or made one."</p>
            </Notice>
        }
        .into_any(),
        Scene::Empty(Shelf::Bin) => view! {
            <Notice symbol="trash-2" title="The bin is empty">
                <p>"Deleted flows wait here until they are restored or deleted for ever."</p>
            </Notice>
        }
        .into_any(),
        Scene::Failed(error) => view! {
            <Notice symbol="cloud-off" title="Your flows could not be loaded">
                <p>{prose(&error.to_string())}</p>
                {button("button", Some("refresh-cw"), "Try again", move || library.refresh())}
            </Notice>
        }
        .into_any(),
    }
}
