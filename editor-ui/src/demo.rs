//! What differs under `turnwise --demo`.

use leptos::prelude::*;

/// The parameter of the home page's address that brings back a tour that was closed.
pub const TOUR: &str = "tour";

/// As the server has marked the page.
pub fn is_on() -> bool {
    document().document_element().is_some_and(|page| page.has_attribute("data-demo"))
}

/// For the bar at the top of a page.
pub fn badge() -> Option<AnyView> {
    let title = "All that you change is deleted when the demo stops. Click for the tour.";
    is_on().then(|| view! { <a class="demo-badge" href=format!("/?{TOUR}") title=title>"Demo tour"</a> }.into_any())
}
