//! The home page under `turnwise edit`: the flows of a folder, as they come and go.

use super::library::{Library, Listing, Prompt};
use super::{Scene, content, prompts, templates};
use crate::api;
use crate::session::set_if_changed;
use crate::ui::{Notice, button, icon, prose};
use flow_core::sync::{Folder, Unopened};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(1500);

pub fn page() -> AnyView {
    let (library, folder) = (Library::load(), RwSignal::new(Folder::default()));
    let fetch = move || {
        spawn_local(
            async move { api::get("/api/folder").await.into_iter().for_each(|now| set_if_changed(folder, now)) },
        );
    };
    fetch();
    let look = move || {
        if !document().hidden() {
            library.refresh();
            fetch();
        }
    };
    let clock = set_interval_with_handle(look, LOOK_EVERY);
    on_cleanup(move || clock.into_iter().for_each(|clock| clock.clear()));

    let scene = Memo::new(move |_| match &*library.listing.read() {
        Listing::Loading => Some(Scene::Loading),
        Listing::Ready(flows) => (!flows.is_empty()).then_some(Scene::Gallery),
        Listing::Failed(error) if error.is_signed_out() => Some(Scene::SignedOut),
        Listing::Failed(error) => Some(Scene::Failed(error.clone())),
    });
    let unopened = |Unopened { path, why }| {
        view! { <li>{icon("file-x")}<p><strong dir="auto">{path}</strong>" does not open. "{prose(&why)}"."</p></li> }
    };
    view! {
        <div class="home-heading folder">
            <h1>"Flows"</h1>
            <p class="truncate" dir="auto">{move || folder.read().path.clone()}</p>
            {crate::generate::describe_button(move || library.refresh())}
            {button("button primary", Some("plus"), "New flow", move || library.ask(Prompt::Templates))}
        </div>
        <ul class="unopened">{move || folder.get().unopened.into_iter().map(unopened).collect_view()}</ul>
        {move || scene.get().map_or_else(|| empty(library), |scene| content(library, scene))}
        {move || library.prompt.get().map(|prompt| prompts::dialog(library, prompt))}
    }
    .into_any()
}

fn empty(library: Library) -> AnyView {
    view! {
        <Notice symbol="workflow" title="There are no flows in this folder yet">
            <p>"Put a flow file in it and it appears here, or make one from a template."</p>
        </Notice>
        {templates::templates(library)}
    }
    .into_any()
}
