//! One turn: the engine on a thread of its own, and the model in between.

use super::stage::Stage;
use crate::Services;
use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult};
use crate::store::{NewStep, now};
use flow_core::run::{
    Answer, Conversation, Effect, Event, Fault, Host, Json, Modelless, Progress, Question, Setup, Time,
};
use flow_core::team::ConversationStep;
use serde::Serialize;
use std::sync::Arc;

/// Far fewer than the engine allows, since each costs money and someone is waiting.
pub const MAX_MODEL_CALLS: usize = 30;
/// Of the engine's state, and of one step.
pub const MAX_STORED_BYTES: usize = 4 << 20;

/// Hears which of the turn's replies a model is writing, and all of it so far.
pub type Hearer<'h> = &'h mut (dyn FnMut(usize, &str) + Send);

/// Outside calls are answered by mocks, always.
struct ServerHost<'m> {
    modelless: Modelless<'m>,
    has_model: bool,
}

impl Host for ServerHost<'_> {
    fn now(&mut self) -> Time {
        self.modelless.now()
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        if self.has_model && !matches!(question, Question::Call(_)) { None } else { self.modelless.answer(question) }
    }
}

pub struct Turn<'t> {
    app: &'t Services,
    stage: Arc<Stage>,
    hearer: Hearer<'t>,
    model_calls: usize,
    effects: Vec<Effect>,
}

impl<'t> Turn<'t> {
    pub fn new(app: &'t Services, stage: Arc<Stage>, hearer: Hearer<'t>) -> Self {
        Self { app, stage, hearer, model_calls: 0, effects: Vec::new() }
    }

    pub async fn restore(&mut self, state: String) -> ApiResult<Conversation> {
        self.work(move |stage, _| {
            let saved = serde_json::from_str(&state).map_err(|error| Fault::new(error.to_string()))?;
            Conversation::restore(&stage.program, saved)
        })
        .await
    }

    pub async fn start(&mut self, setup: Setup) -> ApiResult<Conversation> {
        let (conversation, progress) =
            self.work(|stage, host| Conversation::start(&stage.program, setup, host)).await?;
        self.see_through(conversation, progress).await
    }

    pub async fn send(&mut self, mut conversation: Conversation, event: Event) -> ApiResult<Conversation> {
        let (conversation, progress) =
            self.work(|_, host| conversation.send(event, host).map(|progress| (conversation, progress))).await?;
        self.see_through(conversation, progress).await
    }

    /// The conversation after whatever the clock has brought about, if anything.
    pub async fn fall_due(&mut self, conversation: &Conversation) -> ApiResult<Option<Conversation>> {
        let later = self.send(conversation.clone(), Event::Wait(0)).await?;
        let is_change =
            |effect: &Effect| matches!(effect, Effect::Moved { .. } | Effect::Set { .. } | Effect::Ended { .. });
        if self.effects.iter().any(is_change) {
            return Ok(Some(later));
        }
        self.effects.clear();
        Ok(None)
    }

    pub async fn finish(
        mut self,
        conversation: Conversation,
        id: String,
        number: u32,
        event: Option<Event>,
    ) -> ApiResult<NewStep> {
        let effects = std::mem::take(&mut self.effects);
        self.work(move |Stage { reporter, version, .. }, host| {
            let report = reporter.report(&effects, &conversation.standing());
            let event = event.map(|event| reporter.value(&event.into()));
            let step = ConversationStep { id, version: *version, number, at: host.now(), event, report };
            Ok(NewStep { step_json: storable(&step)?, state_json: storable(&conversation.save())?, step })
        })
        .await
    }

    /// Puts each open question to the model.
    async fn see_through(&mut self, mut conversation: Conversation, mut progress: Progress) -> ApiResult<Conversation> {
        while let (Some(asked), Some(model)) = (progress.asked.take(), &self.app.model) {
            if self.model_calls == MAX_MODEL_CALLS {
                let why = format!("The flow asked the model {MAX_MODEL_CALLS} times in one turn, and was stopped.");
                return Err(ApiError::Unprocessable("refused", why));
            }
            self.model_calls += 1;
            let (reporter, reply, hearer) = (&self.stage.reporter, self.model_calls, &mut *self.hearer);
            let mut text = String::new();
            let on_words = move |words: &str| {
                text += words;
                hearer(reply, &reporter.text(&text));
            };
            let answer = model.ask(&asked, reporter.secrets(), on_words).await.map_err(ApiError::Model)?;
            (conversation, progress) =
                self.work(|_, host| conversation.answer(answer, host).map(|next| (conversation, next))).await?;
        }
        self.effects.extend(progress.effects);
        Ok(conversation)
    }

    async fn work<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Stage, &mut dyn Host) -> Result<T, Fault> + Send + 'static,
    ) -> ApiResult<T> {
        let permit = self.app.conversations.engines.clone().acquire_owned().await.map_err(ApiError::internal)?;
        let (stage, has_model) = (self.stage.clone(), self.app.model.is_some());
        heavy(move || {
            let _permit = permit;
            let mut host = ServerHost { modelless: Modelless { mocks: &stage.mocks, now: now() }, has_model };
            work(&stage, &mut host).map_err(|fault| ApiError::Unprocessable("refused", stage.reporter.text(&fault.why)))
        })
        .await?
    }
}

/// JSON that is sure to be read back: the reader, unlike the writer, has a limit on nesting.
fn storable(value: &impl Serialize) -> Result<String, Fault> {
    let too_deep = |_| Fault::new("A value is nested too deeply to be kept.");
    let text = serde_json::to_string(value).map_err(too_deep)?;
    if text.len() > MAX_STORED_BYTES {
        return Err(Fault::new(format!(
            "The conversation would grow past the limit of {} MB.",
            MAX_STORED_BYTES >> 20
        )));
    }
    serde_json::from_str::<Json>(&text).map_err(too_deep)?;
    Ok(text)
}
