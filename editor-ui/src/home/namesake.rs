//! A file that may be a newer copy of a hosted flow.

use super::library::{Library, Prompt};
use crate::api;
use crate::reimport::Reimport;
use flow_core::Document;
use flow_core::sync::FlowSummary;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

pub type Chosen = StoredValue<File, LocalStorage>;

/// Without its case, or the ` (2)` that a browser gives to a second download.
pub(super) fn plain(filename: &str) -> String {
    let parts = filename.rsplit_once(" (").and_then(|(stem, rest)| Some((stem, rest.split_once(')')?)));
    match parts.filter(|(_, (number, _))| number.parse::<u16>().is_ok()) {
        Some((stem, (_, ending))) => [stem, ending].concat().to_lowercase(),
        None => filename.to_lowercase(),
    }
}

/// Asks about the last edited flow of that name and format, if there is one.
pub async fn question(files: &[File]) -> Option<Prompt> {
    let [file] = files else { return None };
    let (mut flows, name): (Vec<FlowSummary>, _) = (api::get("/api/flows").await.ok()?, plain(&file.name()));
    flows.retain(|flow| plain(&flow.filename) == name);
    flows.first()?;
    api::require_within_limit(file).ok()?;
    let bytes = js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?);
    let dialect = Document::from_bytes(bytes.to_vec()).ok()?.dialect().id();
    let flow = flows.into_iter().filter(|flow| flow.dialect == dialect).max_by_key(|flow| flow.updated_at)?;
    Some(Prompt::ImportOver(flow, Some(StoredValue::new_local(file.clone()))))
}

pub fn choice(library: Library, flow: FlowSummary, file: Option<Chosen>) -> AnyView {
    let with_other_way = |file: Chosen| {
        let as_new: Box<dyn Fn()> = Box::new(move || {
            library.dismiss();
            if library.begin(String::new()) {
                spawn_local(library.import_each(vec![file.get_value()]));
            }
        });
        (file.get_value(), as_new)
    };
    on_cleanup(move || library.refresh());
    let close = Callback::new(move |()| library.dismiss());
    Reimport { flow, file: file.map(with_other_way), saved: Box::new(|| Box::pin(async { Ok(()) })), close }.view()
}
