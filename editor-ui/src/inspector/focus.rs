use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlTextAreaElement};

/// An element that is moved among its siblings loses the focus and its scroll. This hands them back.
pub fn keep_focus() {
    let Ok(Some(focused)) = document().query_selector(".inspector :focus") else { return };
    let (focused, scroll) = (focused.clone().unchecked_into::<HtmlElement>(), focused.scroll_top());
    queue_microtask(move || {
        if focused.is_connected() && document().active_element() == document().body().map(Into::into) {
            _ = focused.focus();
            focused.set_scroll_top(scroll);
        }
    });
}

/// Once the change that has just been made is on the page.
pub fn focus_soon(selector: String) {
    request_animation_frame(move || {
        let Some(Ok(element)) =
            document().query_selector(&selector).ok().flatten().map(JsCast::dyn_into::<HtmlElement>)
        else {
            return crate::later::again(move || focus_soon(selector));
        };
        // A line is there to be typed over, and longer wording to be read from its start.
        element.dyn_ref().map(HtmlInputElement::select);
        if let Some(area) = element.dyn_ref::<HtmlTextAreaElement>() {
            _ = area.set_selection_range(0, if area.class_list().contains("line") { area.text_length() } else { 0 });
        }
        _ = element.focus();
    });
}
