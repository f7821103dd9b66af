//! Putting the open question to the server's model.

use super::Preview;
use super::line::byline;
use super::state::{afresh, focus_next};
use crate::model;
use crate::session::set_if_changed;
use crate::ui::{button, icon, prose, segment};
use flow_core::preview::{Act, Decider};
use flow_core::run::{Question, Voice};
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Running,
    Stopped,
    Failed(String),
    /// The designer has stepped back to a decision, and may make it in the model's place.
    Held,
}

#[derive(Clone, Copy, Default)]
pub struct Asking {
    phase: RwSignal<Phase>,
    words: RwSignal<String>,
    /// Dropping it ends the request.
    request: StoredValue<Option<model::Asking>, LocalStorage>,
    /// Counts the requests that have been given up, whose answers are of no use.
    given_up: StoredValue<u64>,
}

impl Asking {
    pub fn is_running(self) -> bool {
        *self.phase.read() == Phase::Running
    }

    pub fn is_held(self) -> bool {
        *self.phase.read() == Phase::Held
    }

    pub fn track(self) {
        _ = (self.phase.track(), self.words.track());
    }

    pub fn forget(self) {
        self.end(Phase::Idle);
    }

    pub fn stop(self) {
        self.end(Phase::Stopped);
    }

    pub fn hold(self) {
        self.end(Phase::Held);
    }

    fn end(self, phase: Phase) {
        *self.given_up.write_value() += 1;
        self.request.set_value(None);
        set_if_changed(self.phase, phase);
    }
}

impl Preview {
    fn is_for_model(self) -> bool {
        self.decider.get() == Decider::Model && self.scene.read().open.is_some()
    }

    pub(super) fn ask_model_if_due(self) {
        if !untrack(|| self.is_for_model()) || *self.asking.phase.read_untracked() != Phase::Idle {
            return;
        }
        // Asking again unbidden could go on for ever.
        match self.scene.with_untracked(|scene| scene.trouble.is_some()) {
            true => self.asking.stop(),
            false => self.ask_model(),
        }
    }

    fn ask_model(self) {
        let Some(open) = self.scene.with_untracked(|scene| scene.open.clone()) else { return };
        let asking = self.asking;
        asking.end(Phase::Running);
        asking.words.set(String::new());
        let (flow, own) = (self.session.summary.read_untracked().id.to_string(), asking.given_up.get_value());
        let is_wanted = move || asking.given_up.get_value() == own;
        let (request, answer) = model::ask(&flow, &open.asked, move |words: &str| {
            if is_wanted() {
                asking.words.write().push_str(words);
            }
        });
        asking.request.set_value(Some(request));
        spawn_local(async move {
            match answer.await {
                _ if !is_wanted() => {}
                Ok(answer) => self.act(Act::Answer(answer)),
                Err(failure) => asking.end(Phase::Failed(failure.message)),
            }
        });
    }

    fn let_decide(self, decider: Decider) {
        if self.decider.get_untracked() == decider {
            return;
        }
        self.decider.set(decider);
        self.asking.forget();
        // So that the model speaks the opening too.
        let is_under_way = self.scene.with_untracked(|scene| scene.can_go_back);
        self.act(if is_under_way { Act::Refresh } else { Act::Again(None) });
    }

    pub(super) fn is_deciding(self) -> bool {
        self.scene
            .with_untracked(|it| it.open.as_ref().is_some_and(|it| matches!(it.asked.question, Question::Decide(_))))
    }
}

/// The words as they come, or why they do not.
pub fn progress(preview: Preview) -> AnyView {
    let asking = preview.asking;
    let phase = Memo::new(move |_| if preview.is_for_model() { asking.phase.get() } else { Phase::Idle });
    let again = move |label| {
        button("button small", None, label, move || {
            preview.ask_model();
            focus_next(true);
        })
    };
    let halted = move |tone: &'static str, why: &str| {
        let myself = button("button small", None, "Decide myself", move || {
            preview.let_decide(Decider::Designer);
            focus_next(true);
        });
        view! {
            <div class="preview-alert" data-tone=tone role="alert">
                {icon("circle-alert")}
                <div><p dir="auto">{prose(why)}</p><div class="preview-options">{again("Try again")}{myself}</div></div>
            </div>
        }
        .into_any()
    };
    let words = move || match asking.words.get() {
        words if words.is_empty() => {
            view! { <span class="spinner" role="img" aria-label="Waiting for the model" /> }.into_any()
        }
        words => words.into_any(),
    };
    afresh(phase, move |phase| {
        match phase {
        Phase::Idle => ().into_any(),
        Phase::Running => {
            view! { <div class="bubble agent" data-voice="model" aria-busy="true">{byline(Voice::Model)}<p dir="auto">{words}</p></div> }
                .into_any()
        }
        Phase::Stopped => halted("warning", "The model was stopped. Nothing is lost."),
        Phase::Failed(why) => halted("danger", &format!("The model gave no answer. {why}")),
        Phase::Held => again("Ask the model again"),
    }
    })
}

/// Who decides: a switch if the server has a model, and otherwise a hint.
pub fn switch(preview: Preview) -> AnyView {
    let name = preview.model_name;
    spawn_local(async move {
        if let Ok(model) = model::status().await {
            set_if_changed(name, Some(model.map(|model| model.name)));
        }
    });
    afresh(Memo::new(move |_| name.get()), move |name| match name {
        None => view! { <span /> }.into_any(),
        Some(None) => view! {
            <p>"You decide. "<a class="link" href="/model" target="_blank">"Connect a model"</a></p>
        }
        .into_any(),
        Some(Some(name)) => {
            let is = move |decider| preview.decider.get() == decider;
            let short = name.split('@').next().and_then(|name| name.rsplit('/').next()).unwrap_or_default().to_owned();
            view! {
                <div class="segments" role="group" aria-label="Who decides">
                    {segment("I decide", move || is(Decider::Designer), move || preview.let_decide(Decider::Designer))}
                    <button
                        type="button"
                        title=name
                        aria-pressed=move || is(Decider::Model).to_string()
                        on:click=move |_| preview.let_decide(Decider::Model)
                    >
                        {short}
                    </button>
                </div>
            }
            .into_any()
        }
    })
}
