//! Forms that send one request, and say why it was refused.

use crate::api::ApiError;
use crate::ui::{button, icon, prose};
use flow_core::team::{MAX_LABEL_CHARS, MAX_PASSWORD_CHARS, MAX_SIGN_IN_NAME_CHARS, MIN_PASSWORD_CHARS};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, Ordering};
use web_sys::SubmitEvent;

pub type Text = RwSignal<String>;

/// What a field holds, which tells the browser and a password manager how to treat it.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Name,
    SignInName,
    Password,
    NewPassword,
    Label,
    OptionalLabel,
}

/// `hint` may be empty.
pub fn field(label: &'static str, holds: Holds, value: Text, hint: &str) -> AnyView {
    static FIELDS: AtomicU32 = AtomicU32::new(0);
    let id = format!("field-{}", FIELDS.fetch_add(1, Ordering::Relaxed));
    let (autocomplete, most) = match holds {
        Holds::Name => ("name", MAX_LABEL_CHARS),
        Holds::SignInName => ("username", MAX_SIGN_IN_NAME_CHARS),
        // The browser would cut a pasted password short unseen, where the server says that it is too long.
        Holds::Password => ("current-password", MAX_PASSWORD_CHARS * 4),
        Holds::NewPassword => ("new-password", MAX_PASSWORD_CHARS * 4),
        Holds::Label | Holds::OptionalLabel => ("off", MAX_LABEL_CHARS),
    };
    let is_secret = matches!(holds, Holds::Password | Holds::NewPassword);
    let is_masked = RwSignal::new(is_secret);
    let reveal = move || {
        let (symbol, label) = (move || icon(if is_masked.get() { "eye" } else { "eye-off" }), "Show what is typed");
        view! {
            <button type="button" class="icon-button small" aria-label=label title=label
                aria-pressed=move || (!is_masked.get()).to_string() on:click=move |_| is_masked.set(!is_masked.get())>
                {symbol}
            </button>
        }
    };
    let hint_id = (!hint.is_empty()).then(|| format!("{id}-hint"));
    view! {
        <div class="form-field">
            <label for=id.clone()>{label}</label>
            <input
                id=id.clone()
                class="input"
                type=move || if is_masked.get() { "password" } else { "text" }
                dir="auto"
                autocomplete=autocomplete
                autocapitalize=(is_secret || holds == Holds::SignInName).then_some("none")
                spellcheck="false"
                required={holds != Holds::OptionalLabel}
                maxlength=most
                aria-describedby=hint_id.clone()
                prop:value=value
                on:input=move |event| value.set(event_target_value(&event))
            />
            {is_secret.then(reveal)}
            {hint_id.clone().map(|id| view! { <small id=id>{hint.to_owned()}</small> })}
        </div>
    }
    .into_any()
}

pub fn new_password(label: &'static str, value: Text) -> AnyView {
    field(
        label,
        Holds::NewPassword,
        value,
        &format!("At least {MIN_PASSWORD_CHARS} characters. A few words work well."),
    )
}

pub fn new_sign_in_name(value: Text) -> AnyView {
    field("Sign-in name", Holds::SignInName, value, "Your e-mail address or any handle. No mail is sent.")
}

/// Tells a password manager which account a new password is for.
pub fn known_sign_in_name(value: Signal<String>) -> AnyView {
    view! { <input hidden autocomplete="username" readonly prop:value=value /> }.into_any()
}

pub fn refusal(why: String) -> AnyView {
    view! { <p class="form-refusal" role="alert">{icon("circle-alert")}<span>{prose(&why)}</span></p> }.into_any()
}

type Sending = Pin<Box<dyn Future<Output = Result<(), ApiError>>>>;

pub struct Form {
    fields: Vec<AnyView>,
    class: &'static str,
    cancel: Option<Callback<()>>,
    takes_focus: bool,
}

impl Form {
    pub fn of(fields: Vec<AnyView>) -> Self {
        Self { fields, class: "button primary", cancel: None, takes_focus: false }
    }

    /// For a form that is all that a page or a dialog holds.
    pub fn focused(self) -> Self {
        Self { takes_focus: true, ..self }
    }

    pub fn cancelled_by(self, cancel: Callback<()>) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    pub fn button_class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn sent_by<F: Future<Output = Result<(), ApiError>> + 'static>(
        self,
        label: &'static str,
        send: impl Fn() -> F + 'static,
    ) -> AnyView {
        self.build(label, Box::new(move || Box::pin(send())))
    }

    fn build(self, label: &'static str, send: Box<dyn Fn() -> Sending>) -> AnyView {
        let (is_busy, refused) = (RwSignal::new(false), RwSignal::new(None::<String>));
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            if is_busy.get_untracked() {
                return;
            }
            is_busy.set(true);
            refused.set(None);
            let sending = send();
            spawn_local(async move {
                let outcome = sending.await;
                // Success may have taken the form away.
                refused.try_set(outcome.err().map(|error| error.to_string()));
                is_busy.try_set(false);
            });
        };
        let element = NodeRef::<leptos::html::Form>::new();
        if self.takes_focus {
            element.on_load(|form| request_animation_frame(move || focus_first(&form)));
        }
        view! {
            <form node_ref=element class="form" method="post" on:submit=submit>
                {self.fields}
                {move || refused.get().map(refusal)}
                <div class="form-actions">
                    {self.cancel.map(|cancel| button("button", None, "Cancel", move || cancel.run(())))}
                    <button class=self.class aria-busy=move || is_busy.get().to_string()>{label}</button>
                </div>
            </form>
        }
        .into_any()
    }
}

fn focus_first(form: &web_sys::Element) {
    use wasm_bindgen::JsCast;
    if let Ok(Some(first)) = form.query_selector(".input")
        && !form.matches(":focus-within").unwrap_or(false)
    {
        _ = first.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}
