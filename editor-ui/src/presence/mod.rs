//! Who else has the draft open: in the top bar, on the canvas and in the inspector.

mod bar;
mod inspector;
mod outlines;

pub use bar::avatars;
pub use inspector::{attending, here_too};
pub use outlines::{Outline, Shape, outlines};

use crate::team::Team;
use flow_core::sync::Presence;
use flow_core::team::PersonId;
use leptos::prelude::*;

/// Each once, however many of `tabs` are theirs, in an order that does not change as they move.
fn people_of<'t>(tabs: impl Iterator<Item = &'t Presence>) -> Vec<PersonId> {
    let mut people = Vec::new();
    for tab in tabs {
        if let Err(place) = people.binary_search(&tab.person) {
            people.insert(place, tab.person.clone());
        }
    }
    people
}

/// Their names, each on its colour.
pub fn name_tags(people: &[PersonId]) -> AnyView {
    const MOST: usize = 3;
    let tag = |id: &PersonId| view! { <span class="name-tag" data-person=Team::current().hue(id)>{Team::current().named(id)}</span> };
    let more =
        (people.len() > MOST).then(|| view! { <span class="name-tag">{format!("+{}", people.len() - MOST)}</span> });
    (people.iter().take(MOST).map(tag).collect_view(), more).into_any()
}
