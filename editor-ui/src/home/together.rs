//! Importing several files as one bundle or set.

use super::library::{Library, Prompt};
use crate::api::{self, Method};
use crate::ui::{button, icon};
use flow_core::Document;
use flow_core::dialect::Dialect;
use flow_core::limits::MAX_FILE_BYTES;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Value as Json, json};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

/// Files that could be kept as one.
#[derive(Clone)]
pub struct Offer {
    pub dialect: &'static dyn Dialect,
    noun: &'static str,
    names: Vec<String>,
    files: StoredValue<(Vec<File>, Json), LocalStorage>,
}

impl Offer {
    /// None unless there are several, all of one dialect that can hold them.
    pub async fn of(files: &[File]) -> Option<Self> {
        if files.len() < 2 || files.iter().map(|file| file.size()).sum::<f64>() > MAX_FILE_BYTES as f64 {
            return None;
        }
        let (mut texts, mut shared) = (Vec::new(), None);
        for file in files {
            let bytes = js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?);
            let document = Document::from_bytes(bytes.to_vec()).ok()?;
            let dialect = *shared.get_or_insert(document.dialect());
            dialect.bundler().filter(|_| dialect.id() == document.dialect().id())?;
            texts.push(json!({ "filename": file.name(), "text": &*document.source().text }));
        }
        Some(Self {
            dialect: shared?,
            noun: shared?.bundler()?.noun(),
            names: files.iter().map(File::name).collect(),
            files: StoredValue::new_local((files.to_vec(), json!({ "files": texts }))),
        })
    }
}

pub fn choice(library: Library, Offer { noun, names, files, .. }: Offer) -> AnyView {
    let apart = move || {
        let chosen = files.with_value(|files| files.0.clone());
        library.dismiss();
        if library.begin(String::new()) {
            spawn_local(library.import_each(chosen));
        }
    };
    let together = move |_| {
        let body = files.with_value(|files| files.1.clone());
        if library.begin("Importing…".into()) {
            spawn_local(
                async move { library.finish(api::send(Method::POST, "/api/flows/import-together", &body).await) },
            );
        }
    };
    let name = |name| view! { <li>{icon("file-text")}<bdi class="truncate">{name}</bdi></li> };
    view! {
        <p>{format!("Keep them as separate flows, or put them into one {noun} that you edit and export as a single file.")}</p>
        <ul class="chosen-files">{names.into_iter().map(name).collect_view()}</ul>
        <div class="dialog-actions">
            {button("button", None, "Import separately", apart)}
            <button type="button" class="button primary" on:click=together>{format!("Import as one {noun}")}</button>
        </div>
    }
    .into_any()
}

impl Library {
    pub(super) async fn offer_or_import(self, files: Vec<File>) {
        match Offer::of(&files).await.map(Prompt::Together).or(super::namesake::question(&files).await) {
            Some(question) => {
                self.progress.set(None);
                self.ask(question);
            }
            None => self.import_each(files).await,
        }
    }
}
