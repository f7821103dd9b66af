//! Handing text to the user's disk and clipboard.

use super::toast_error;
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::timers::callback::Timeout;
use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, ClipboardEvent, File, FilePropertyBag, HtmlAnchorElement, HtmlDocument, Url};

pub fn download(filename: &str, text: &str) {
    download_part(filename, &js_sys::Uint8Array::from(text.as_bytes()));
}

/// `content` is an array of bytes or a blob.
pub fn download_part(filename: &str, content: &JsValue) {
    if save(filename, content).is_err() {
        toast_error("The browser would not save the file.");
    }
}

fn save(filename: &str, content: &JsValue) -> Result<(), JsValue> {
    // With a type of text the browser would add `.txt` to a name that it does not know.
    let options = FilePropertyBag::new();
    options.set_type("application/octet-stream");
    let parts = js_sys::Array::of1(content);
    let file: Blob = File::new_with_u8_array_sequence_and_options(&parts, filename, &options)?.into();
    let url = Url::create_object_url_with_blob(&file)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(filename);
    link.click();
    Timeout::new(60_000, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

/// Says whether the browser allowed it, which it does shortly after a click or a key.
///
/// This answers a `copy` event of its own making, because `navigator.clipboard` is missing over plain HTTP.
#[must_use]
pub fn copy_text(text: &str) -> bool {
    let first = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let text = text.to_owned();
    // Safari copies without a selection only when this event is claimed.
    let _claim = EventListener::new_with_options(&window(), "beforecopy", first, |event| event.prevent_default());
    let _fill = EventListener::new_with_options(&window(), "copy", first, move |event| {
        event.prevent_default();
        event.stop_immediate_propagation();
        if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() {
            _ = data.set_data("text/plain", &text);
        }
    });
    document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}
