//! What is done with a conversion once it has been reviewed.

use super::Target;
use crate::api::{self, ApiError, Method};
use crate::session::Session;
use crate::ui::{download, icon, prose, toast_error};
use crate::worker::ExportFailure;
use flow_core::convert::File;
use flow_core::dialect;
use flow_core::sync::FlowSummary;
use flow_core::team::Role;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;
use web_sys::Blob;

pub fn actions(session: Session, target: Target, is_flow: bool) -> AnyView {
    let is_busy = RwSignal::new(false);
    // Converted again, so that what was typed a moment ago is in it.
    let act = move |makes_copy: bool| {
        is_busy.set(true);
        spawn_local(async move {
            match session.export(Some(target.0.id), target.1).await {
                Ok(exported) if makes_copy => match create(session, &exported.files).await {
                    Ok(address) => crate::go_to(&address),
                    Err(error) => toast_error(format!("The copy was not made. {error}")),
                },
                Ok(exported) => exported.files.iter().for_each(|file| download(&file.name, &file.text)),
                Err(ExportFailure::Faults(_)) => toast_error("The flow now has faults that must be mended first."),
                Err(ExportFailure::Failed(why)) => toast_error(format!("The flow was not converted: {why}")),
            }
            is_busy.try_set(false);
        });
    };
    let (makes_copy, hint) = match () {
        _ if !is_flow => (false, "It is a file for your agent. Go on editing the flow here."),
        _ if crate::local::is_one_file() => (false, "To edit the copy, open it with `turnwise edit`."),
        _ if crate::local::is_on() => (false, "To edit the copy, save it in the folder that you are editing."),
        _ if session.you.read_untracked().role < Role::Editor => (false, "An editor can add it to the workspace."),
        _ => (true, "The copy is a new flow. This one stays as it is."),
    };
    let control = move |copies: bool, symbol, label: &'static str| {
        let class = if copies == makes_copy { "button primary" } else { "button" };
        view! { <button type="button" class=class disabled=is_busy on:click=move |_| act(copies)>{icon(symbol)}{label}</button> }
    };
    view! {
        <footer>
            {makes_copy.then(|| control(true, "copy-plus", "Create a converted copy"))}
            {control(false, "download", "Download")}
            <small>{prose(hint)}</small>
        </footer>
    }
    .into_any()
}

/// Gives the address of the new flow, or of the home page if there are several.
async fn create(session: Session, files: &[File]) -> Result<String, ApiError> {
    let mut address = String::from("/");
    for File { name, text } in files {
        let bytes = js_sys::Array::of1(&js_sys::Uint8Array::from(text.as_bytes()));
        let bytes = Blob::new_with_u8_array_sequence(&bytes).map_err(|_| ApiError::Offline)?;
        let path = format!("/api/flows/import?filename={}", js_sys::encode_uri_component(name));
        let copy: FlowSummary = api::upload(&path, &bytes).await?;
        let own = if files.len() == 1 { session.summary.read_untracked().name.clone() } else { copy.name };
        let name = format!("{own} ({})", dialect::by_id(&copy.dialect).map_or("converted", |dialect| dialect.label()));
        // The copy is there, and has a name of its own if this one is refused.
        _ = api::send::<FlowSummary>(Method::PATCH, &format!("/api/flows/{}", copy.id), &json!({ "name": name })).await;
        if files.len() == 1 {
            address = format!("/flows/{}", copy.id);
        }
    }
    Ok(address)
}
