//! Bringing the field of the chosen finding into sight. Its note marks the place.

use crate::session::Session;
use flow_core::Key;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

type Unfold = dyn Fn(&[Key]);

/// Calls `unfold` now and at each jump to a finding, with the entry at fault and then those that hold it.
/// The field of the chosen thread is unfolded in the same way.
pub fn on_jump(session: Session, unfold: impl Fn(&[Key]) + 'static) {
    fn erased(session: Session, unfold: Box<Unfold>) {
        Effect::new(move |_| {
            session.jumps.track();
            untrack(|| {
                crate::comments::sought_trail().inspect(|trail| unfold(trail));
                let at = session.chosen.read().as_ref()?.at;
                let trail: Vec<Key> =
                    session.with_document(|it| Some(it.get(at)?.ancestors().map(|at| at.key()).collect()))?;
                unfold(&trail);
                Some(())
            })
        });
    }
    erased(session, Box::new(unfold));
}

fn note() -> Option<Element> {
    document().query_selector(".inspector .note.chosen").ok()?
}

/// The field, member or exit that the note belongs to.
fn holder(note: &Element) -> Option<Element> {
    note.closest(".field, .member").ok()?
}

pub fn point_at_chosen() {
    request_animation_frame(|| {
        let Some(note) = note() else { return };
        // The note comes last, as its field may be taller than the panel.
        let places = [(holder(&note), ScrollLogicalPosition::Center), (Some(note), ScrollLogicalPosition::Nearest)];
        for (element, place) in places {
            let options = ScrollIntoViewOptions::new();
            options.set_block(place);
            element.inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
        }
    });
}

pub fn focus_chosen() {
    request_animation_frame(|| {
        let control = |note: Element| holder(&note)?.query_selector("input, textarea, select").ok()?;
        let heading = || document().query_selector(".inspector h2").ok()?;
        note().and_then(control).or_else(heading).map(|target| target.unchecked_into::<HtmlElement>().focus());
    });
}
