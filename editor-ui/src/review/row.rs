use crate::team::Team;
use crate::ui::words::since;
use flow_core::team::{PersonId, Time};
use leptos::prelude::*;

/// One item of a `.review-rows` list.
pub fn linked_row(href: String, by: &PersonId, title: String, facts: AnyView, at: Time, end: AnyView) -> AnyView {
    view! {
        <li>
            <a href=href>
                <span aria-hidden="true">{Team::current().avatar(by)}</span>
                <span class="review-row-text">
                    <strong class="truncate"><bdi>{title}</bdi></strong>
                    <span class="truncate">{facts}" · "{since(at)}</span>
                </span>
                {end}
            </a>
        </li>
    }
    .into_any()
}
