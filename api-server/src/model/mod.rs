//! The one client for language models.

mod exchange;
mod rounds;
mod target;
mod trouble;

pub use target::ModelError;

use flow_core::run::{Answer, Asked, FailureKind, KeyState, ModelCheck, ModelFailure, ModelInfo, Reply, Request};
use flow_core::secrets::Secrets;
use genai::chat::{ChatOptions, ChatRequest, ToolChoice};
use std::sync::Arc;
use std::time::{Duration, Instant};
use target::Target;
use trouble::Trouble;

const ATTEMPTS: u32 = 3;
/// Someone is waiting, so a provider that asks for longer is not tried again.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct ModelPatience {
    pub first_word: Duration,
    pub next_word: Duration,
    /// Before the second attempt, unless the provider asks for more. The next pause is twice as long.
    pub first_pause: Duration,
}

impl ModelPatience {
    pub fn of(first_word: Duration) -> Self {
        Self { first_word, next_word: first_word / 2, first_pause: Duration::from_secs(1) }
    }
}

/// It is cheap to clone.
#[derive(Clone)]
pub struct Model {
    target: Arc<Target>,
    patience: ModelPatience,
}

impl Model {
    /// `name` is `provider/model` or `scheme/model@base_url`, and `environment` gives its key. Nothing is sent.
    pub async fn named(
        name: &str,
        environment: impl Fn(&str) -> Option<String>,
        patience: ModelPatience,
    ) -> Result<Self, ModelError> {
        Ok(Self { target: Arc::new(Target::named(name, environment).await?), patience })
    }

    pub fn info(&self) -> &ModelInfo {
        &self.target.info
    }

    /// Fails if the provider needs a key, and there is none.
    pub fn ready(&self) -> Result<(), ModelFailure> {
        if self.info().key == KeyState::Missing { Err(self.failure(Trouble::NoKey)) } else { Ok(()) }
    }

    /// Puts a question to the model, without `secrets`, which are those of its flow. Dropping the future ends the request.
    ///
    /// `on_words` hears what may become the agent's words as they come. The engine decides whether they are said.
    pub async fn ask(
        &self,
        asked: &Asked,
        secrets: &Secrets,
        mut on_words: impl FnMut(&str),
    ) -> Result<Answer, ModelFailure> {
        let no_question = || ModelFailure::new(FailureKind::Refused, "A model does not answer outside calls.");
        let request = Request::of(asked, secrets).ok_or_else(no_question)?;
        let (options, may_speak) = (ChatOptions::default(), asked.question.is_answered_aloud());
        let options = if request.needs_tool() { options.with_tool_choice(ToolChoice::Required) } else { options };
        let on_words = |words: &str| {
            if may_speak {
                on_words(words);
            }
        };
        request.answer(self.reply(exchange::chat_request(&request), options, on_words).await?)
    }

    /// Makes one small request.
    pub async fn check(&self) -> ModelCheck {
        let began = Instant::now();
        let greeting = ChatRequest::from_user("Say hello in five words or fewer.");
        let (reply, failure) = match self.reply(greeting, ChatOptions::default(), |_| ()).await.and_then(Reply::words) {
            Ok(words) => (Some(words), None),
            Err(failure) => (None, Some(failure)),
        };
        ModelCheck { milliseconds: began.elapsed().as_millis().try_into().unwrap_or(u32::MAX), reply, failure }
    }

    async fn reply(
        &self,
        chat: ChatRequest,
        options: ChatOptions,
        on_words: impl FnMut(&str),
    ) -> Result<Reply, ModelFailure> {
        self.reply_from(&self.target.service, chat, options, on_words).await
    }

    async fn reply_from(
        &self,
        service: &genai::ServiceTarget,
        chat: ChatRequest,
        options: ChatOptions,
        on_words: impl FnMut(&str),
    ) -> Result<Reply, ModelFailure> {
        let began = Instant::now();
        let outcome = self.reply_with_retries(service, chat, options, on_words).await;
        crate::operating::metrics::METRICS.called_model(&outcome, began.elapsed());
        outcome
    }

    async fn reply_with_retries(
        &self,
        service: &genai::ServiceTarget,
        chat: ChatRequest,
        options: ChatOptions,
        mut on_words: impl FnMut(&str),
    ) -> Result<Reply, ModelFailure> {
        self.ready()?;
        let Target { client, authorization, .. } = &*self.target;
        let mut options = options.with_capture_tool_calls(true);
        if let Some(authorization) = authorization {
            options = options.with_extra_headers(("Authorization", authorization.as_str()));
        }
        let mut attempts = 0;
        loop {
            let stream = client.exec_chat_stream(service.clone(), chat.clone(), Some(&options)).await;
            let stream = stream.map_err(|error| self.failure(error.into()))?;
            let mut has_spoken = false;
            let on_words = |words: &str| {
                has_spoken = true;
                on_words(words);
            };
            let trouble = match exchange::read(stream, self.patience, on_words).await {
                Ok(reply) => return Ok(reply),
                Err(trouble) => trouble,
            };
            attempts += 1;
            match trouble.pause().filter(|asked| *asked <= LONGEST_PAUSE && attempts < ATTEMPTS && !has_spoken) {
                Some(asked) => tokio::time::sleep(asked.max(self.patience.first_pause * attempts)).await,
                None => return Err(self.failure(trouble)),
            }
        }
    }

    fn failure(&self, trouble: Trouble) -> ModelFailure {
        trouble.told(self.info(), &self.target.hidden)
    }
}
