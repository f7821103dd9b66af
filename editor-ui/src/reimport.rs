//! Importing a newer file over a hosted flow, from the editor or from the home page.

use crate::api::{self, ApiError};
use crate::ui::{button, icon, prose};
use flow_core::sync::FlowSummary;
use flow_core::team::VersionNumber;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use std::pin::Pin;
use std::rc::Rc;
use web_sys::{File, HtmlInputElement};

pub const TITLE: &str = "Import a newer file";
pub const COMMAND: &str = "Import a newer file…";

/// Ends when the server has all of this page's edits, or says why it cannot.
pub type Saving = Pin<Box<dyn Future<Output = Result<(), String>>>>;

pub struct Reimport {
    pub flow: FlowSummary,
    /// One that has been chosen already, and what makes a new flow of it instead.
    pub file: Option<(File, Box<dyn Fn()>)>,
    pub saved: Box<dyn Fn() -> Saving>,
    pub close: Callback<()>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
struct Versions {
    version_before: VersionNumber,
    version: VersionNumber,
}

#[derive(Clone, PartialEq)]
enum Progress {
    Asking,
    Importing,
    Failed(String),
    Done(Versions),
}

async fn put(id: &str, file: &File) -> Result<Versions, ApiError> {
    let path = format!("/api/flows/{id}");
    let FlowSummary { revision, .. } = api::get(&path).await?;
    api::put_file(&format!("{path}/source?revision={revision}"), file).await
}

impl Reimport {
    /// The content of a dialog.
    pub fn view(self) -> AnyView {
        let Self { flow: FlowSummary { id, name, .. }, file, saved, close } = self;
        let (progress, chooser) = (RwSignal::new(Progress::Asking), NodeRef::<html::Input>::new());
        let flow_id = id.clone();
        let import = Rc::new(move |file: File| {
            if progress.get_untracked() == Progress::Importing {
                return;
            }
            progress.set(Progress::Importing);
            let (saved, id) = (saved(), flow_id.clone());
            spawn_local(async move {
                let outcome = match saved.await {
                    Ok(()) => put(&id, &file).await.map_err(|error| error.to_string()),
                    Err(why) => Err(why),
                };
                progress.try_set(outcome.map_or_else(Progress::Failed, Progress::Done));
            });
        });
        let (opening, actions) = match file {
            Some((file, as_new)) => {
                let (opening, import) =
                    (format!("“{name}” came from a file of this name. Updating it"), import.clone());
                let update = button("button primary", None, "Update that flow", move || import(file.clone()));
                (opening, [button("button", None, "Add as a new flow", as_new), update])
            }
            None => {
                let choose = move || _ = chooser.get_untracked().map(|chooser| chooser.click());
                let choose = button("button primary", Some("upload"), "Choose a file", choose);
                (format!("Importing over “{name}”"), [button("button", None, "Cancel", move || close.run(())), choose])
            }
        };
        let chosen = move |event| {
            let chooser = event_target::<HtmlInputElement>(&event);
            chooser.files().and_then(|files| files.get(0)).into_iter().for_each(&*import);
            // So that choosing the same file again, once it is mended, is heard of.
            chooser.set_value("");
        };
        let outcome = move || match progress.get() {
            Progress::Asking => ().into_any(),
            Progress::Importing => view! { <p class="muted">"Importing…"</p> }.into_any(),
            Progress::Failed(why) => {
                let why = prose(&format!("The file was not imported: {why}"));
                view! { <div class="rejection"><p>{icon("circle-alert")}<span>{why}</span></p></div> }.into_any()
            }
            Progress::Done(versions) => done(&id, versions, close),
        };
        let is_done = move || matches!(*progress.read(), Progress::Done(_));
        view! {
            <p dir="auto" hidden=is_done>
                {opening}
                " replaces its draft with the file. Comments, notes and the layout stay with their nodes, and the draft as it is now is kept in the history."
            </p>
            <div class="contents" role="status">{outcome}</div>
            <input node_ref=chooser type="file" hidden aria-label="The newer file" on:change=chosen />
            <div class="dialog-actions" hidden=is_done>{actions.into_iter().collect_view()}</div>
        }
        .into_any()
    }
}

fn done(id: &str, Versions { version_before, version }: Versions, close: Callback<()>) -> AnyView {
    let link = NodeRef::<html::A>::new();
    link.on_load(|link| _ = link.focus());
    view! {
        <p>{format!("The file is now the draft, and version {version}. The draft that it replaced is version {version_before}.")}</p>
        <div class="dialog-actions">
            {button("button", None, "Done", move || close.run(()))}
            <a node_ref=link class="button primary" href=format!("/flows/{id}/compare?from={version_before}&to={version}")>
                "See what changed"
            </a>
        </div>
    }
    .into_any()
}
