use super::icon_button;
use leptos::html;
use leptos::prelude::*;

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
    element.on_load(|dialog| drop(dialog.show_modal()));
    // Closing is what hands the focus back, and removal alone does not close.
    on_cleanup(move || {
        element.try_get_untracked().flatten().inspect(|dialog| dialog.close());
    });
    let closed = move |_| match on_close {
        Some(on_close) => drop(on_close.try_run(())),
        None => drop(element.try_get_untracked().flatten().map(|dialog| dialog.show_modal())),
    };
    let close_button = on_close.map(|on_close| icon_button("x", "Close", move || on_close.run(())));
    view! {
        <dialog
            node_ref=element
            class="dialog"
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
