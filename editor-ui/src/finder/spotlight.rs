//! Pointing at a match in the inspector, where a prompt may be pages long.

use flow_core::search::Found;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;

/// Selects the match in its box once the inspector has followed the selection, unless that box is folded away.
pub fn select_in_inspector(found: &Found, hit: usize) {
    let (text, range) = (&found.place(hit).text, &found.hits[hit].range);
    // A text box has only line feeds, and counts in UTF-16.
    let as_shown = |text: &str| text.replace("\r\n", "\n");
    let [start, end] = [range.start, range.end].map(|at| as_shown(&text[..at]).encode_utf16().count() as u32);
    let text = as_shown(text);
    request_animation_frame(move || {
        let Ok(boxes) = document().query_selector_all(".inspector textarea") else { return };
        let mut boxes =
            (0..boxes.length()).filter_map(|index| boxes.get(index)?.dyn_into::<HtmlTextAreaElement>().ok());
        if let Some(area) = boxes.find(|area| area.value() == text) {
            // Focusing scrolls to a caret, but not to a selection.
            _ = area.set_selection_range(end, end);
            _ = area.focus();
            _ = area.set_selection_range(start, end);
        }
    });
}
