//! Editing a node's title or wording where it stands.

use crate::inspector::{CardPart, field_on_card};
use crate::session::Session;
use flow_core::Key;
use flow_core::geometry::Point;
use leptos::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Editing {
    pub node: Key,
    pub part: CardPart,
    pub corner: Point,
}

/// Leaving it for the canvas closes it.
pub fn card_editor(session: Session, Editing { node, part, corner }: Editing, canvas: HtmlElement) -> Option<AnyView> {
    let field = field_on_card(session, node, part)?;
    let pressed = move |event: KeyboardEvent| {
        let is_done = event.key() == "Enter" && (event.default_prevented() || event.ctrl_key() || event.meta_key());
        if (is_done || event.key() == "Escape") && !event.is_composing() {
            event.prevent_default();
            _ = canvas.focus();
        }
    };
    // At the size of the rest of the page, whatever the zoom.
    let style = move || format!("left:{}px;top:{}px;scale:{}", corner.x, corner.y, 1.0 / session.zoom.get());
    Some(view! { <div class="card-editor inspector" style=style on:keydown=pressed>{field}</div> }.into_any())
}
