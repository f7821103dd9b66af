//! What both dialogs share: the box for the wish, the progress, and what is said when there is no model.

use super::ICON;
use crate::api::ApiError;
use crate::inspector::focus_soon;
use crate::model::{self, Asking};
use crate::team::Team;
use crate::ui::words::count;
use crate::ui::{Notice, button, icon, prose};
use flow_core::generate::Told;
use flow_core::run::{KeyState, ModelInfo};
use flow_core::team::Role;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;
use web_sys::KeyboardEvent;

#[derive(Clone, Copy)]
pub struct Work {
    pub wish: RwSignal<String>,
    /// Empty unless the model is at work.
    steps: RwSignal<Vec<String>>,
    written: RwSignal<usize>,
    pub failure: RwSignal<Option<String>>,
    /// Closing the dialog drops it, which ends the request.
    asking: StoredValue<Option<Asking>, LocalStorage>,
    /// Counts the cancellations, so that a late answer is passed over.
    cancelled: StoredValue<u32>,
}

impl Default for Work {
    fn default() -> Self {
        Self {
            wish: RwSignal::default(),
            steps: RwSignal::default(),
            written: RwSignal::default(),
            failure: RwSignal::default(),
            asking: StoredValue::new_local(None),
            cancelled: StoredValue::new(0),
        }
    }
}

impl Work {
    pub fn is_busy(self) -> bool {
        !self.steps.read().is_empty()
    }

    /// Posts `body` once `ready` has ended well, and gives the result to `done` unless it has been cancelled.
    pub fn start<T: DeserializeOwned + 'static>(
        self,
        ready: impl Future<Output = Result<(), String>> + 'static,
        path: String,
        body: serde_json::Value,
        done: impl FnOnce(T) + 'static,
    ) {
        let round = self.cancelled.get_value();
        let is_wanted = move || self.cancelled.try_get_value() == Some(round);
        self.failure.set(None);
        self.steps.set(vec!["Sending your request".into()]);
        let hear = move |line: &[u8]| {
            match serde_json::from_slice(line) {
                _ if !is_wanted() => return Some(Err(String::new())),
                Ok(Told::Step(step)) => {
                    self.steps.write().push(step);
                    self.written.set(0);
                }
                Ok(Told::Written(written)) => self.written.set(written),
                Ok(Told::Done(made)) => return Some(Ok(made)),
                Ok(Told::Failure(failure)) => return Some(Err(failure.message)),
                Err(_) => return Some(Err("The server gave an answer that this page cannot read.".into())),
            }
            None
        };
        let outcome = async move {
            ready.await?;
            is_wanted().then_some(()).ok_or_else(String::new)?;
            let (asking, request) = model::post(&path, &body);
            self.asking.set_value(Some(asking));
            model::read_lines(request, hear).await.map_err(|failure| failure.message)?
        };
        spawn_local(async move {
            let outcome = outcome.await;
            if is_wanted() {
                self.stop();
                outcome.map_or_else(|why| self.failure.set(Some(why)), done);
            }
        });
    }

    fn stop(self) {
        *self.cancelled.write_value() += 1;
        self.asking.set_value(None);
        self.steps.set(Vec::new());
        self.written.set(0);
    }
}

pub struct Form {
    pub label: &'static str,
    pub example: &'static str,
    /// On the button.
    pub action: &'static str,
    /// Stands under the box.
    pub choices: Box<dyn Fn() -> AnyView + Send + Sync>,
    pub submit: Callback<()>,
}

/// The form, once the server has said that it has a model.
pub fn form(work: Work, form: Form) -> AnyView {
    let status = RwSignal::new(None::<Result<Option<ModelInfo>, ApiError>>);
    spawn_local(async move { drop(status.try_set(Some(model::status().await))) });
    let is_admin = use_context::<Team>().is_some_and(|team| untrack(|| team.is_at_least(Role::Admin)));
    let shown = move || match status.get() {
        None => view! { <p class="generate-wait" role="status">"Looking for the model…"</p> }.into_any(),
        Some(Err(error)) => failure(&error.to_string()),
        Some(Ok(None)) => {
            let how = "Start Turnwise with `--llm` and a model's name, such as `openai/gpt-5.1` or `ollama/llama3.2`, \
                       or set `TURNWISE_LLM`.";
            no_model("This needs a model, and none is set up", how, is_admin)
        }
        Some(Ok(Some(model))) if model.key == KeyState::Missing => no_model(
            "The model has no key",
            &format!("Set `{}`, and start Turnwise again.", model.key_variable),
            is_admin,
        ),
        Some(Ok(Some(model))) => untrack(|| fields(work, &form, &model.name)),
    };
    shown.into_any()
}

fn no_model(title: &'static str, how: &str, is_admin: bool) -> AnyView {
    let how = how.to_owned();
    let next = move || match is_admin {
        true => view! { <a class="button" href="/model">"Open the Model page"</a> }.into_any(),
        false => view! { <p>"Whoever runs this server can do that."</p> }.into_any(),
    };
    view! { <Notice symbol="unplug" title=title><p>{prose(&how)}</p>{next()}</Notice> }.into_any()
}

fn fields(work: Work, form: &Form, model: &str) -> AnyView {
    let Form { label, example, action, submit, .. } = *form;
    let is_blocked = move || work.is_busy() || work.wish.read().trim().is_empty();
    // The focus must not stay on a button that is about to be disabled.
    let focus = || focus_soon("#generate-wish".into());
    focus();
    let submit = move || {
        if !untrack(is_blocked) {
            focus();
            submit.run(());
        }
    };
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            submit();
        }
    };
    let is_busy = Memo::new(move |_| work.is_busy());
    let cancel = move || {
        work.stop();
        focus();
    };
    view! {
        <label class="generate-label" for="generate-wish">{label}</label>
        <textarea
            id="generate-wish"
            class="input generate-wish"
            dir="auto"
            placeholder=example
            readonly=move || is_busy.get()
            prop:value=work.wish
            on:input=move |event| work.wish.set(event_target_value(&event))
            on:keydown=pressed
        />
        <fieldset class="generate-choices" disabled=move || is_busy.get()>{(form.choices)()}</fieldset>
        <div class="generate-progress" role="status">{move || progress(work)}</div>
        {move || work.failure.get().map(|why| failure(&why))}
        <div class="dialog-actions generate-actions">
            <small>{format!("Goes to {model}, without any secrets")}</small>
            {move || is_busy.get().then(|| button("button", None, "Cancel", cancel))}
            <button type="button" class="button primary" disabled=is_blocked on:click=move |_| submit()>{icon(ICON)}{action}</button>
        </div>
    }
    .into_any()
}

fn progress(work: Work) -> Vec<AnyView> {
    let steps = work.steps.get();
    let written = move || Some(work.written.get()).filter(|it| *it > 0).map(|it| count(it, "character"));
    let row = |(index, step): (usize, &String)| {
        match index + 1 == steps.len() {
        true => view! {
            <p class="current"><span class="spinner" /><span>{prose(step)}</span><small aria-hidden="true">{written}</small></p>
        }
        .into_any(),
        false => view! { <p>{icon("check")}<span>{prose(step)}</span></p> }.into_any(),
    }
    };
    steps.iter().enumerate().skip(usize::from(steps.len() > 1)).map(row).collect()
}

fn failure(why: &str) -> AnyView {
    view! { <div class="callout error" role="alert"><p>{icon("circle-alert")}<span>{prose(why)}</span></p></div> }
        .into_any()
}
