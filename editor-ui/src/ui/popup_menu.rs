use super::menu::{place, steer};
use flow_core::geometry::{Point, Rect};
use leptos::html;
use leptos::prelude::*;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{FocusEvent, HtmlElement, KeyboardEvent};

/// A menu at a point of the window. `close` is called when it should be taken away.
///
/// It closes itself, since the browser would take the release of the button that opened it for a click outside.
pub fn popup_menu(label: &'static str, at: Point, items: Vec<AnyView>, close: Box<dyn Fn()>) -> AnyView {
    let list = NodeRef::<html::Div>::new();
    list.on_load(move |list| {
        _ = list.show_popover();
        place(&list, Rect::between(at, at));
        _ = list.focus();
    });
    let close: Rc<dyn Fn()> = close.into();
    let opener = document().active_element().and_then(|element| element.dyn_into::<HtmlElement>().ok());
    // Handing the focus back closes it.
    let leave = Rc::new(move || opener.iter().for_each(|opener| _ = opener.focus()));
    let (chosen, escaped) = (leave.clone(), leave);
    let pressed = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Escape" | "Tab") {
            event.prevent_default();
            escaped();
        }
        list.get_untracked().into_iter().for_each(|list| steer(&list, &event));
    };
    let left = move |event: FocusEvent| {
        let next = event.related_target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
        if list.try_get_untracked().flatten().is_some_and(|list| !list.contains(next.as_ref())) {
            // Not at once: the item that is being clicked must still be there for its own listener.
            let close = close.clone();
            set_timeout(move || close(), std::time::Duration::ZERO);
        }
    };
    view! {
        <div
            node_ref=list
            class="menu popup"
            role="menu"
            aria-label=label
            tabindex="-1"
            popover="manual"
            on:keydown=pressed
            on:focusout=left
            on:click:capture=move |_| chosen()
            on:contextmenu=|event| event.prevent_default()
        >
            {items}
        </div>
    }
    .into_any()
}
