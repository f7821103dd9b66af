use super::words::capitalised;
use leptos::prelude::*;

/// A message of the core, with the names that it puts in backticks set as code.
pub fn prose(message: &str) -> AnyView {
    let message = capitalised(message);
    let piece = |(index, text): (usize, &str)| match index % 2 {
        0 => text.to_owned().into_any(),
        _ => view! { <code class="name" dir="auto">{text.to_owned()}</code> }.into_any(),
    };
    // An odd one out is part of a user's text, and then there is no telling which.
    match message.matches('`').count() % 2 {
        0 => message.split('`').enumerate().map(piece).collect_view().into_any(),
        _ => message.into_any(),
    }
}
