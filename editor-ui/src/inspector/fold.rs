use super::{keyed, notes};
use crate::ui::icon;
use flow_core::check::Severity;
use leptos::prelude::*;

/// A heading that shows or hides its body, which is built only while it is open.
pub struct Fold {
    pub class: &'static str,
    pub title: Signal<String>,
    /// Stands after the title, unless it is zero.
    pub count: Signal<usize>,
    pub is_open: RwSignal<bool>,
    /// The gravest fault inside.
    pub worst: Memo<Option<Severity>>,
    /// The rest of the heading's line.
    pub tools: AnyView,
    pub body: Box<dyn Fn() -> AnyView + Send + Sync>,
}

impl Fold {
    /// Opens when an error turns up inside; a lesser fault only marks its heading. It stays open once that is
    /// mended, since someone may be typing there.
    pub fn opening_on_errors(self) -> Self {
        let Self { worst, is_open, .. } = self;
        let has_error = Memo::new(move |_| worst.get() == Some(Severity::Error));
        Effect::new(move || {
            if has_error.get() {
                is_open.set(true);
            }
        });
        self
    }

    pub fn view(self) -> AnyView {
        let Self { class, title, count, is_open, worst, tools, body } = self;
        let body = move || view! { <div class="fold-body">{body()}</div> }.into_any();
        view! {
            <div class=format!("fold {class}")>
                <div class="fold-head">
                    <button
                        type="button"
                        class="fold-toggle"
                        aria-expanded=move || is_open.get().to_string()
                        on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
                    >
                        {icon("chevron-right")}
                        <span class="truncate" dir="auto">{title}</span>
                        {move || Some(count.get()).filter(|count| *count > 0).map(|count| view! { <span class="fold-count">{count}</span> })}
                        {move || worst.get().filter(|_| !is_open.get()).map(notes::mark)}
                    </button>
                    {tools}
                </div>
                {keyed::when(move || is_open.get(), body)}
            </div>
        }
        .into_any()
    }
}

/// A small button with only a symbol, which changes the flow.
pub fn tool(symbol: &'static str, label: impl Into<Signal<String>>, action: impl Fn() + 'static) -> AnyView {
    small_button("icon-button small edits", symbol, label.into(), Box::new(action))
}

/// As `tool`, for one that only shows something. A read-only page has it too, under the second label.
pub fn opener(symbol: &'static str, labels: [&'static str; 2], action: impl Fn() + 'static) -> AnyView {
    let session = crate::session::Session::current();
    let label = Signal::derive(move || labels[usize::from(session.is_read_only())].to_owned());
    small_button("icon-button small", symbol, label, Box::new(action))
}

fn small_button(class: &'static str, symbol: &'static str, label: Signal<String>, action: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class aria-label=label title=label on:click=move |_| action()>{icon(symbol)}</button> }
        .into_any()
}
