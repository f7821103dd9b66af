use flow_core::catalog::NodeKind;
use leptos::prelude::*;
use std::cell::RefCell;
use web_sys::Element;

/// Built in, because a browser fetches a linked sheet again for new icons, and loses them while the server is down.
const SHEET: &str = include_str!("../../../flow-core/assets/icons.svg");

thread_local! {
    /// Holds the symbols that have been used so far.
    static SYMBOLS: Option<Element> = make_holder();
    static USED: RefCell<Vec<&'static str>> = RefCell::default();
}

/// A symbol of `flow-core/assets/icons.svg`.
pub fn icon(name: &'static str) -> impl IntoView {
    if !USED.with_borrow(|used| used.contains(&name)) {
        USED.with_borrow_mut(|used| used.push(name));
        SYMBOLS.with(|holder| holder.as_ref()?.insert_adjacent_html("beforeend", &symbol(name)?).ok());
    }
    view! { <svg class="icon" aria-hidden="true"><use href=format!("#icon-{name}") /></svg> }
}

/// The sheet has one symbol a line.
fn symbol(name: &str) -> Option<String> {
    let start = format!("<symbol id=\"{name}\"");
    SHEET.lines().find_map(|line| line.strip_prefix(&start)).map(|rest| format!("<symbol id=\"icon-{name}\"{rest}"))
}

fn make_holder() -> Option<Element> {
    let holder = document().create_element_ns(Some("http://www.w3.org/2000/svg"), "svg").ok()?;
    holder.set_attribute("display", "none").ok()?;
    document().body()?.append_child(&holder).ok()?;
    Some(holder)
}

pub fn kind_icon(kind: &'static NodeKind) -> impl IntoView {
    view! { <span class="kind-icon" data-hue=kind.hue.name()>{icon(kind.icon.name())}</span> }
}

pub fn icon_button(name: &'static str, label: &'static str, action: impl Fn() + 'static) -> AnyView {
    let action: Box<dyn Fn()> = Box::new(action);
    view! {
        <button type="button" class="icon-button" aria-label=label title=label on:click=move |_| action()>
            {icon(name)}
        </button>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_sheet_has_every_icon_of_the_catalog() {
        for icon in flow_core::catalog::Icon::ALL {
            assert!(super::symbol(icon.name()).is_some_and(|symbol| symbol.ends_with("</symbol>")), "{icon:?}");
        }
    }
}
