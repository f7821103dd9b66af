//! What a socket's client is told of its conversation: its own turns, and those that others or the clock bring about.

use super::socket::{Outbox, Stop, error_message};
use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::running::Runner;
use crate::live::HEARTBEAT;
use flow_core::run::{Event, Narrator};
use flow_core::sync::FlowSummary;
use flow_core::team::{ConversationStep, ConversationSummary, NewConversation};
use std::convert::Infallible;
use tokio::sync::mpsc;

/// Steps read from the database at once.
const BATCH: u32 = 20;

pub enum Opening {
    Start(Box<FlowSummary>, NewConversation),
    /// With the number of the first step to tell again.
    Resume(ConversationSummary, Option<u32>),
}

pub(super) struct Job {
    pub event: Event,
    pub key: Option<String>,
}

pub(super) struct Session<'s> {
    app: &'s App,
    runner: &'s Runner,
    outbox: &'s Outbox,
    narrator: Narrator,
    /// The number of the first step that the client has not been told of.
    next: u32,
}

impl<'s> Session<'s> {
    pub async fn hold(
        app: &'s App,
        runner: &'s Runner,
        opening: Opening,
        mut jobs: mpsc::Receiver<Job>,
        outbox: &'s Outbox,
    ) -> Result<Infallible, Stop> {
        let version = match &opening {
            Opening::Start(flow, _) => flow.published,
            Opening::Resume(summary, _) => summary.version,
        };
        let engine_sends = app.stage(&runner.flow_id, version).await?.program.sends_messages();
        let narrator = Narrator::new(engine_sends, getrandom::u64().map_err(ApiError::internal)?);
        let mut session = Self { app, runner, outbox, narrator, next: 0 };
        let id = match opening {
            Opening::Start(flow, new) => session.start(&flow, new).await?,
            Opening::Resume(summary, from) => session.resume(summary, from).await?,
        };
        let desk = app.conversations.desks.of(&id);
        let (mut changed, mut lease) = (desk.changed.subscribe(), app.drain.lease());
        loop {
            let summary = app.conversation(&runner.flow_id, &id).await?;
            session.catch_up(&id, app.touch_conversation(&runner.flow_id, &summary).await + 1).await?;
            tokio::select! {
                // Only between turns, so that the one under way is finished.
                () = lease.ended() => return Err(ApiError::Stopping.into()),
                job = jobs.recv() => session.take_turn(&id, job.ok_or(Stop::Gone)?).await?,
                _ = tokio::time::timeout(HEARTBEAT, changed.changed()) => {}
            }
        }
    }

    async fn start(&mut self, flow: &FlowSummary, new: NewConversation) -> Result<String, Stop> {
        let (app, runner) = (self.app, self.runner);
        let started = app.start_conversation(runner, flow, new, None, &mut self.hearer()).await;
        let step = self.withdrawn_if_failed(started).await??;
        let id = step.id.clone();
        self.tell(step).await?;
        Ok(id)
    }

    async fn resume(&mut self, summary: ConversationSummary, from: Option<u32>) -> Result<String, Stop> {
        match from.filter(|from| *from <= summary.events) {
            Some(0) => {}
            Some(from) => {
                self.narrator.skip(self.app.conversation_step(&summary.id, from - 1).await?);
                self.next = from;
            }
            None => {
                let latest = self.app.conversation_step(&summary.id, summary.events).await?;
                self.outbox.send(self.narrator.resume(latest)).await?;
                self.next = summary.events + 1;
            }
        }
        Ok(summary.id)
    }

    async fn take_turn(&mut self, id: &str, Job { event, key }: Job) -> Result<(), Stop> {
        let (app, runner) = (self.app, self.runner);
        runner.check(app).await.map_err(Stop::ShutOut)?;
        // The visitor's words are echoed just before the first reply to them, so never for a repeat or a refusal.
        let mut unechoed = if let Event::Say(text) = &event { Some(self.narrator.visitor(text)) } else { None };
        let sent = {
            let (outbox, mut draft) = (self.outbox, self.hearer());
            let mut hearer = |reply: usize, text: &str| {
                unechoed.take().inspect(|echo| outbox.offer(echo));
                draft(reply, text);
            };
            app.send_event(runner, id, event, key.as_deref().map(str::as_bytes), &mut hearer).await
        };
        match self.withdrawn_if_failed(sent).await? {
            Ok(step) if step.number < self.next => self.outbox.send([Narrator::receipt(&step)]).await,
            Ok(step) => {
                self.catch_up(id, step.number).await?;
                self.outbox.send(Vec::from_iter(unechoed)).await?;
                self.tell(step).await
            }
            Err(error) => self.outbox.send([error_message(&error, key.as_deref())]).await,
        }
    }

    fn hearer(&mut self) -> impl FnMut(usize, &str) + Send {
        let (narrator, outbox) = (&mut self.narrator, self.outbox);
        move |reply, text| narrator.draft(reply, text).iter().for_each(|message| outbox.offer(message))
    }

    async fn withdrawn_if_failed<T>(&mut self, outcome: ApiResult<T>) -> Result<ApiResult<T>, Stop> {
        if outcome.is_err() {
            self.outbox.send(self.narrator.withdraw()).await?;
        }
        Ok(outcome)
    }

    /// Tells of the steps before the one numbered `end`.
    async fn catch_up(&mut self, id: &str, end: u32) -> Result<(), Stop> {
        while self.next < end {
            let steps =
                self.app.store.steps(id, self.next, BATCH.min(end - self.next)).await.map_err(ApiError::from)?;
            if steps.is_empty() {
                return Err(super::NO_SUCH_CONVERSATION.into());
            }
            for step in steps {
                let heard = step.heard().map(|text| self.narrator.visitor(text));
                self.outbox.send(Vec::from_iter(heard)).await?;
                self.tell(step).await?;
            }
        }
        Ok(())
    }

    async fn tell(&mut self, step: ConversationStep) -> Result<(), Stop> {
        self.next = step.number + 1;
        self.outbox.send(self.narrator.step(step)).await
    }
}
