//! `--json`: one event a line in, one report a line out.

use super::keyboard::piped_line;
use super::{Stage, live};
use crate::failure::{Failure, Outcome, because, print};
use api_server::store::now;
use flow_core::run::{
    Answer, Call, Conversation, Effect, Event, Host, Modelless, Progress, Question, Report, Reporter, Time,
};
use serde::Serialize;

#[derive(Serialize)]
struct Line {
    #[serde(flatten)]
    report: Report,
    mode: &'static str,
    engine: &'static str,
}

pub async fn run(stage: &Stage) -> Outcome {
    let mut script = Script { stage, conversation: None };
    let reporter = stage.document.as_ref().map_or_else(|| Reporter::hiding(stage.secrets.clone()), Reporter::of);
    let mut has_failed = false;
    let mut outcome = script.start().await;
    loop {
        let standing = script.conversation.as_ref().map(Conversation::standing).unwrap_or_default();
        let report = match &outcome {
            Ok(effects) => reporter.report(effects, &standing),
            Err(why) => reporter.refusal(why, &standing),
        };
        has_failed |= outcome.is_err();
        let line = Line { report, mode: stage.mode.id, engine: stage.program.engine_name() };
        print(serde_json::to_string(&line).map_err(because("cannot write the result"))? + "\n")?;
        let line = std::iter::from_fn(|| piped_line().transpose())
            .find(|line| !matches!(line, Ok(it) if it.trim().is_empty()));
        let Some(line) = line.transpose()? else { break };
        outcome = match serde_json::from_str(&line) {
            Ok(event) => script.send(event).await,
            Err(why) => {
                let stop = if why.to_string().ends_with('?') { "" } else { "." };
                Err(format!("This line is not an event, such as {{\"say\": \"Hello\"}}: {why}{stop}"))
            }
        };
    }
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

struct Script<'s> {
    stage: &'s Stage,
    /// None until a start has run through.
    conversation: Option<Conversation>,
}

impl Script<'_> {
    async fn start(&mut self) -> Result<Vec<Effect>, String> {
        let mut stage = self.stage;
        let started = Conversation::start(&stage.program, stage.setup.clone(), &mut stage);
        let (mut conversation, progress) = started.map_err(|fault| fault.why)?;
        let effects = finish(stage, &mut conversation, progress).await?;
        self.conversation = Some(conversation);
        Ok(effects)
    }

    /// A start that the model failed is tried again first.
    async fn send(&mut self, event: Event) -> Result<Vec<Effect>, String> {
        let mut stage = self.stage;
        let mut effects = if self.conversation.is_none() { self.start().await? } else { Vec::new() };
        if let Some(conversation) = &mut self.conversation {
            let progress = conversation.send(event, &mut stage).map_err(|fault| fault.why)?;
            effects.extend(finish(stage, conversation, progress).await?);
        }
        Ok(effects)
    }
}

/// Answers each question that the turn leaves open.
async fn finish(
    mut stage: &Stage,
    conversation: &mut Conversation,
    mut progress: Progress,
) -> Result<Vec<Effect>, String> {
    while let Some(asked) = progress.asked {
        let answer = match (&asked.question, &stage.model) {
            (Question::Call(Call { request: Some(request), .. }), _) => Answer::Responded(live::send(request).await),
            (_, Some(model)) => model.ask(&asked, &stage.secrets, |_| ()).await.map_err(|failure| failure.message)?,
            (_, None) => Answer::NoModel,
        };
        progress = conversation.answer(answer, &mut stage).map_err(|fault| fault.why)?;
    }
    Ok(progress.effects)
}

impl Host for &Stage {
    fn now(&mut self) -> Time {
        now()
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        let stays_open = match question {
            Question::Call(call) => self.is_live && call.request.is_some(),
            Question::Decide(_) | Question::Compose(_) => self.model.is_some(),
        };
        if stays_open { None } else { Modelless { mocks: &self.mocks, now: now() }.answer(question) }
    }
}
