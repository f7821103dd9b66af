//! Sending one thing at a time about a review.

use crate::api::{self, ApiError, Method};
use crate::go_to;
use crate::session::Session;
use crate::ui::{icon, prose};
use flow_core::sync::Topic;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;
use web_sys::KeyboardEvent;

#[derive(Clone, Copy)]
pub struct Submission {
    session: Session,
    pub is_busy: RwSignal<bool>,
    pub refusal: RwSignal<Option<ApiError>>,
}

impl Submission {
    pub fn new(session: Session) -> Self {
        Self { session, is_busy: RwSignal::new(false), refusal: RwSignal::new(None) }
    }

    /// `rest` follows the flow's address. Whatever the answer, what the page shows is fetched again.
    pub fn send(self, method: Method, rest: &str, body: Value, done: Box<dyn FnOnce(Value)>) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.refusal.set(None);
        let path = self.session.api_path(rest);
        spawn_local(async move {
            match api::send(method, &path, &body).await {
                Ok(answer) => done(answer),
                Err(error) => self.refusal.set(Some(error)),
            }
            self.is_busy.set(false);
            self.session.refresh(Topic::Reviews);
        });
    }

    /// Ends on the page of the published file.
    pub fn publish(self, rest: &str, seen: Value) {
        let page = self.session.summary.with_untracked(|flow| format!("/flows/{}/published", flow.id));
        self.send(Method::POST, rest, seen, Box::new(move |_| go_to(&page)));
    }

    pub fn alert(self) -> AnyView {
        let explain = |error: ApiError| match &error {
            ApiError::Refused(problem) if problem.code == "stale-revision" => {
                alert("The draft was edited while you were looking. Check the changes again, then go ahead.")
            }
            _ => alert(&error.to_string()),
        };
        (move || self.refusal.get().map(explain)).into_any()
    }
}

pub fn alert(message: &str) -> AnyView {
    view! { <p class="review-note" data-mood="bad" role="alert">{icon("circle-alert")}<span>{prose(message)}</span></p> }
        .into_any()
}

/// A box for a message, in which Ctrl+Enter runs `submit`.
pub fn message_box(label: &'static str, hint: &'static str, text: RwSignal<String>, submit: Callback<()>) -> AnyView {
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() {
            submit.run(());
        }
    };
    view! {
        <label class="review-field">
            <span>{label}</span>
            <textarea
                class="input"
                rows="2"
                dir="auto"
                autofocus
                maxlength=flow_core::team::MAX_REVIEW_TEXT
                placeholder=hint
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
                on:keydown=pressed
            />
        </label>
    }
    .into_any()
}
