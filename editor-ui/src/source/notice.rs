//! Says, in every view, that typed text is not in the flow, and what can be done about it.

use super::Draft;
use crate::ui::words::capitalised;
use crate::ui::{button, icon, prose};
use flow_core::document::Unapplied;
use flow_core::edit::Rebase;
use leptos::prelude::*;

/// `open_source` switches to the Source view.
pub fn notice(open_source: impl Fn() + Copy + Send + Sync + 'static) -> impl IntoView {
    let draft = Draft::current();
    move || draft.trouble.get().map(|trouble| of_trouble(draft, trouble, open_source))
}

fn of_trouble(draft: Draft, trouble: Unapplied, open_source: impl Fn() + 'static) -> AnyView {
    let show = move || {
        open_source();
        draft.reveal_fault();
    };
    let (title, detail, action) = match trouble {
        Unapplied::Unreadable(fault) => (
            "Your source text cannot be read yet.",
            prose(&format!("Line {}: {}.", fault.position.line, capitalised(fault.message.trim_end_matches('.'))))
                .into_any(),
            button("button small", None, "Go to the line", show),
        ),
        Unapplied::Clash { mine, theirs } => (
            "Your source text clashes with a change made elsewhere.",
            view! {
                <span class="source-side">"Yours: "<code>{mine}</code></span>
                <span class="source-side">"Theirs: "<code>{theirs}</code></span>
            }
            .into_any(),
            button("button small", None, "Keep mine", move || draft.settle(Rebase::KeepMine)),
        ),
        Unapplied::Failed(why) => (
            "Your source text could not be applied.",
            capitalised(&why).into_any(),
            button("button small", None, "Try again", move || draft.settle(Rebase::Merge)),
        ),
    };
    let keeping = move || match draft.is_at_risk.get() {
        true => "It is not in the flow, and is too large for this browser to keep: leave this tab open.",
        false => "It is kept in this browser, but is not in the flow or its exports.",
    };
    view! {
        <div class="banner source-notice" role="alert">
            {icon("triangle-alert")}
            <p><strong>{title}</strong>" "{detail}<small>{keeping}</small></p>
            {action}
            {button("button small", None, "Discard my text", move || draft.discard())}
        </div>
    }
    .into_any()
}
