use super::icon;
use flow_core::geometry::{Point, Rect};
use leptos::html;
use leptos::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

/// A button that opens a list of `menu_item`s, which are built only while it is open.
///
/// It is a popover, so the browser closes it on Escape or a click outside and hands the focus back.
#[component]
pub fn Menu(
    label: &'static str,
    /// The button's classes.
    #[prop(default = "icon-button")]
    class: &'static str,
    /// The button's content.
    #[prop(into)]
    face: ViewFnOnce,
    children: ChildrenFn,
) -> impl IntoView {
    static MENUS: AtomicU32 = AtomicU32::new(0);
    let id = format!("menu-{}", MENUS.fetch_add(1, Ordering::Relaxed));
    let (button, list) = (NodeRef::<html::Button>::new(), NodeRef::<html::Div>::new());
    let is_open = RwSignal::new(false);
    let toggled = move |_| {
        let (Some(Some(button)), Some(Some(list))) = (button.try_get_untracked(), list.try_get_untracked()) else {
            return;
        };
        let is_showing = list.matches(":popover-open").unwrap_or(false);
        is_open.set(is_showing);
        if is_showing {
            let anchor = button.get_bounding_client_rect();
            place(
                &list,
                Rect { min: Point::new(anchor.left(), anchor.top()), max: Point::new(anchor.right(), anchor.bottom()) },
            );
            request_animation_frame(move || focus_item(&list, "Home"));
        }
    };
    let hide = move || drop(list.try_get_untracked().flatten().map(|list| list.hide_popover()));
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Tab" {
            hide();
        }
        list.get_untracked().into_iter().for_each(|list| steer(&list, &event));
    };
    view! {
        <button
            node_ref=button
            type="button"
            class=class
            title=label
            aria-label=label
            aria-haspopup="menu"
            aria-expanded=move || if is_open.get() { "true" } else { "false" }
            popovertarget=id.clone()
        >
            {face.run()}
        </button>
        <div
            node_ref=list
            id=id
            class="menu"
            role="menu"
            aria-label=label
            popover="auto"
            on:toggle=toggled
            on:keydown=pressed
            on:click:capture=move |_| hide()
        >
            {move || is_open.get().then(|| children())}
        </div>
    }
}

pub fn menu_item(symbol: &'static str, label: &'static str, action: impl Fn() + 'static) -> AnyView {
    let action: Box<dyn Fn()> = Box::new(action);
    view! {
        <button type="button" class="menu-item" role="menuitem" on:click=move |_| action()>{icon(symbol)}{label}</button>
    }
    .into_any()
}

/// One of several alternatives.
pub fn menu_choice(symbol: &'static str, label: String, is_chosen: bool, action: impl Fn() + 'static) -> AnyView {
    let action: Box<dyn Fn()> = Box::new(action);
    view! {
        <button
            type="button"
            class="menu-item"
            role="menuitemradio"
            aria-checked=is_chosen.to_string()
            on:click=move |_| action()
        >
            {icon(symbol)}
            <span class="truncate" dir="auto">{label}</span>
            {is_chosen.then(|| icon("check"))}
        </button>
    }
    .into_any()
}

/// Puts the list beside its button, opening towards the room that the window has.
pub(super) fn place(list: &HtmlElement, anchor: Rect) {
    let Some(page) = document().document_element() else { return };
    let (width, height) = (f64::from(page.client_width()), f64::from(page.client_height()));
    let (side, x) = if anchor.min.x < width * 0.7 { ("left", anchor.min.x) } else { ("right", width - anchor.max.x) };
    let (end, y) = if anchor.min.y < height * 0.55 { ("top", anchor.max.y) } else { ("bottom", height - anchor.min.y) };
    list.style().set_css_text(&format!("{side}:{x}px;{end}:{}px;max-height:{}px", y + 4.0, height - y - 16.0));
}

/// Moves the focus among the items, and keeps the key from the rest of the page.
pub(super) fn steer(list: &Element, event: &KeyboardEvent) {
    event.stop_propagation();
    if let key @ ("ArrowDown" | "ArrowUp" | "Home" | "End") = event.key().as_str() {
        event.prevent_default();
        focus_item(list, key);
    }
}

fn focus_item(list: &Element, key: &str) {
    let Ok(found) = list.query_selector_all(".menu-item") else { return };
    let items: Vec<HtmlElement> = (0..found.length()).filter_map(|index| found.get(index)?.dyn_into().ok()).collect();
    let focused = items.iter().position(|item| item.matches(":focus").unwrap_or(false));
    let item = match (key, focused) {
        ("ArrowDown", Some(index)) => items.get(index + 1).or(items.first()),
        ("ArrowUp", Some(index @ 1..)) => items.get(index - 1),
        ("ArrowUp" | "End", _) => items.last(),
        _ => items.first(),
    };
    if let Some(item) = item {
        _ = item.focus();
    }
}
