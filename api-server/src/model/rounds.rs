//! Putting the questions of a task to the model, until it is done.

use super::{Model, exchange};
use crate::drafts::heavy;
use flow_core::generate::{Question, Rounds, Said, Task, Told};
use flow_core::run::{FailureKind, ModelFailure};
use genai::chat::{ChatOptions, ChatRequest, JsonSpec};

/// Progress is told each time that so many more characters have come.
const TOLD_EVERY: usize = 100;

impl Model {
    /// The best that the model makes of `task`. `tell` hears each `Step` and `Written`, and `may_ask` can refuse any
    /// request but the first. Dropping the future ends the request.
    pub async fn work<T: Task, D>(
        &self,
        task: T,
        may_ask: impl Fn() -> Result<(), ModelFailure>,
        mut tell: impl FnMut(Told<D>),
    ) -> Result<T::Made, ModelFailure> {
        let (mut rounds, mut said, mut takes_schema) = (Rounds::new(task), None::<Said>, true);
        loop {
            let is_first = said.is_none();
            let judged = heavy(move || {
                said.iter().for_each(|said| rounds.take(said));
                (rounds.question(), rounds)
            });
            let crashed = |_| ModelFailure::new(FailureKind::Malformed, "The model's answer could not be checked.");
            let next;
            (next, rounds) = judged.await.map_err(crashed)?;
            let Some((step, question)) = next else { return rounds.finish(None) };
            if !is_first && let Err(failure) = may_ask() {
                return rounds.finish(Some(failure));
            }
            tell(Told::Step(step));
            let mut outcome = self.write(&question, takes_schema, &mut tell).await;
            // Older models, and some providers, refuse any schema. The brief says the same in words.
            if takes_schema && is_first && outcome.as_ref().is_err_and(|it| it.kind == FailureKind::Refused) {
                takes_schema = false;
                tell(Told::Step("Asking again without a schema, since the request was refused".into()));
                outcome = self.write(&question, takes_schema, &mut tell).await;
            }
            said = match outcome {
                Ok(said) => Some(said),
                Err(failure) => {
                    if !is_first {
                        tell(Told::Step(format!("Stopped early. {failure}")));
                    }
                    return rounds.finish(Some(failure));
                }
            };
        }
    }

    async fn write<D>(
        &self,
        question: &Question,
        takes_schema: bool,
        tell: &mut impl FnMut(Told<D>),
    ) -> Result<Said, ModelFailure> {
        let (chat, options) = (ChatRequest::new(exchange::messages(&question.messages)), ChatOptions::default());
        let (service, options) = match takes_schema {
            true => {
                let schema = JsonSpec::new("answer", question.schema.clone());
                (self.target.service_for_schemas(), options.with_response_format(schema))
            }
            false => (self.target.service.clone(), options),
        };
        let (mut text, mut written) = (String::new(), 0);
        let on_words = |words: &str| {
            let before = written;
            text += words;
            written += words.chars().count();
            if written / TOLD_EVERY > before / TOLD_EVERY {
                tell(Told::Written(written));
            }
        };
        match self.reply_from(&service, chat, options, on_words).await {
            Ok(_) => Ok(Said { text, is_cut_off: false }),
            Err(failure) if matches!(failure.kind, FailureKind::CutOff | FailureKind::Malformed) && written > 0 => {
                Ok(Said { text, is_cut_off: true })
            }
            Err(failure) => Err(failure),
        }
    }
}
