//! The worker's side.

use super::jobs::{Answer, Request};
use super::running::Running;
use flow_core::Document;
use flow_core::sync::Draft;
use gloo::events::EventListener;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

#[wasm_bindgen]
extern "C" {
    /// The page only hears of an error that is reported.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(why: &str);
}

pub fn start() {
    wasm_bindgen_futures::spawn_local(async {
        match crate::later::split::worker().await {
            Ok(serve) => serve(),
            Err(error) => report_error(&error.to_string()),
        }
    });
}

pub fn serve() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let mut document: Option<Result<Document, String>> = None;
    let mut running = Running::default();
    let page = scope.clone();
    let on_message = move |event: &web_sys::Event| {
        let bytes = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
        let answer = match &mut document {
            None => return document = Some(open(&bytes)),
            Some(Err(why)) => Answer::Failed(why.clone()),
            Some(Ok(document)) => match serde_json::from_slice::<Request>(&bytes) {
                Ok(request) => request.answer(document, &mut running),
                Err(error) => Answer::Failed(error.to_string()),
            },
        };
        let _ = page.post_message(&Uint8Array::from(&serde_json::to_vec(&answer).unwrap_or_default()[..]));
    };
    EventListener::new(&scope, "message", on_message).forget();
    // Messages sent before there was a listener would be lost, so the page waits for this one.
    let _ = scope.post_message(&JsValue::NULL);
}

fn open(draft: &[u8]) -> Result<Document, String> {
    let draft: Draft = serde_json::from_slice(draft).map_err(|error| error.to_string())?;
    Document::restore(&draft.snapshot).map_err(|error| error.to_string())
}
