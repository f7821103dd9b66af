use super::icon_button;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlInputElement};

/// A modal dialog that is open for as long as it is rendered. End its content with `.dialog-actions`.
#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    /// Called after Escape or the close button. Without it the dialog waits for one of its own actions.
    #[prop(optional, into)]
    on_close: Option<Callback<()>>,
    #[prop(optional)] wide: bool,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    element.on_load(|dialog| open(&dialog));
    // Closing is what hands the focus back, and removal alone does not close.
    on_cleanup(move || {
        element.try_get_untracked().flatten().inspect(|dialog| dialog.close());
    });
    let closed = move |event| match (event_target::<HtmlDialogElement>(&event), on_close) {
        // One dialog has taken over the element of another, whose closing this is.
        (dialog, _) if dialog.open() || !dialog.is_connected() => {}
        (_, Some(on_close)) => drop(on_close.try_run(())),
        (dialog, None) => open(&dialog),
    };
    let close_button = on_close.map(|on_close| icon_button("x", "Close", move || on_close.run(())));
    view! {
        <dialog
            node_ref=element
            class="dialog"
            tabindex="-1"
            class:wide=wide
            aria-label=title.clone()
            on:close=closed
            // The page's shortcuts must not act behind it.
            on:keydown=|event| event.stop_propagation()
        >
            <header>
                <h2 dir="auto">{title.clone()}</h2>
                {close_button}
            </header>
            <div class="dialog-body">{children()}</div>
        </dialog>
    }
}

fn open(dialog: &HtmlDialogElement) {
    _ = dialog.show_modal();
    match dialog.query_selector("[autofocus]") {
        Ok(Some(field)) => field.dyn_ref().into_iter().for_each(HtmlInputElement::select),
        // It may open in the midst of typing, so the focus must not land on a button that Space would press.
        _ => drop(dialog.focus()),
    }
}
