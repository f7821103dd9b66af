//! Running published flows. A turn is worked out from the stored state, and kept whole or not at all.

mod desks;
mod session;
mod socket;
mod stage;
mod turn;

pub use session::Opening;
pub use socket::{MOST_MESSAGES, converse};
pub use turn::{MAX_MODEL_CALLS, MAX_STORED_BYTES};

use crate::Services;
use crate::accounts::spend;
use crate::drafts::Cache;
use crate::http::error::{ApiError, ApiResult};
use crate::http::running::Runner;
use crate::store::{Idempotency, new_conversation_id};
use desks::Desks;
use flow_core::run::{Conversation, Event, Phase, Setup};
use flow_core::sync::FlowSummary;
use flow_core::team::{ConversationStep, ConversationSummary, NewConversation};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use serde::Serialize;
use sha2::{Digest, Sha256};
use stage::Stage;
use std::num::NonZeroU32;
use std::sync::Arc;
use tokio::sync::Semaphore;
use turn::{Hearer, Turn};

pub const NO_SUCH_CONVERSATION: ApiError = ApiError::NoSuch("conversation");
/// Of a request's body, or a message on a socket.
pub const MAX_EVENT_BYTES: usize = 64 << 10;

/// For each token or person.
pub const STARTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(120).unwrap();
pub const EVENTS_A_MINUTE: NonZeroU32 = NonZeroU32::new(1200).unwrap();
/// Each lost race is a turn that another server has kept.
const MAX_ATTEMPTS: usize = 50;

pub struct Conversations {
    stages: Cache<Arc<Stage>>,
    desks: Desks,
    /// So that conversations never take all the threads that editing needs too.
    engines: Arc<Semaphore>,
    starts: DefaultKeyedRateLimiter<String>,
    events: DefaultKeyedRateLimiter<String>,
}

impl Conversations {
    pub fn forget_stages(&self) {
        self.stages.clear();
    }
}

impl Default for Conversations {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            stages: Cache::new(256, 64 << 20, |stage| stage.file_bytes),
            desks: Desks::default(),
            engines: Arc::new(Semaphore::new(cores * 4)),
            starts: RateLimiter::keyed(Quota::per_minute(STARTS_A_MINUTE)),
            events: RateLimiter::keyed(Quota::per_minute(EVENTS_A_MINUTE)),
        }
    }
}

impl Conversations {
    /// Has this server's sockets look for new steps.
    pub fn stir(&self, id: &str) {
        self.desks.stir(id);
    }
}

impl Services {
    /// On the version that is published.
    pub async fn start_conversation(
        &self,
        runner: &Runner,
        flow: &FlowSummary,
        new: NewConversation,
        key: Option<&[u8]>,
        hearer: Hearer<'_>,
    ) -> ApiResult<ConversationStep> {
        spend(&self.conversations.starts, &runner.id)?;
        let once = idempotency(&format!("{}/{}", flow.id, runner.id), key, &new)?;
        if let Some(step) = self.earlier(once.as_ref()).await? {
            return Ok(step);
        }
        if flow.deleted_at.is_some() {
            return Err(ApiError::NotNow("in-bin", "This flow is in the bin. Restore it to run it.".into()));
        }
        let (stage, id) = (self.stage(&flow.id, flow.published).await?, new_conversation_id()?);
        let chosen = match new.flow {
            Some(name) => {
                let found = self.version_document(&flow.id, flow.published).await?.flow_called(&name);
                Some(found.map_err(|why| ApiError::Unprocessable("unknown-flow", format!("As published, {why}.")))?)
            }
            None => None,
        };
        let setup = Setup { flow: chosen, node: None, variables: new.variables, conversation_id: id.clone() };
        let mut turn = Turn::new(self, stage, hearer);
        let conversation = turn.start(setup).await?;
        let new = turn.finish(conversation, id, 0, None).await?;
        if self.store.keep_step(&flow.id, &new, once.as_ref()).await? {
            return Ok(new.step);
        }
        self.earlier(once.as_ref()).await?.ok_or(ApiError::NoSuchFlow)
    }

    /// Whatever has fallen due happens first, as part of the same step.
    pub async fn send_event(
        &self,
        runner: &Runner,
        id: &str,
        event: Event,
        key: Option<&[u8]>,
        hearer: Hearer<'_>,
    ) -> ApiResult<ConversationStep> {
        spend(&self.conversations.events, &runner.id)?;
        let once = idempotency(id, key, &event)?;
        let desk = self.conversations.desks.of(id);
        let _alone = desk.turn.lock().await;
        for _ in 0..MAX_ATTEMPTS {
            let (summary, mut turn, conversation) = self.take_up(&runner.flow_id, id, &mut *hearer).await?;
            // After the state has been read, so that a twin which was kept before then is found.
            if let Some(step) = self.earlier(once.as_ref()).await? {
                return Ok(step);
            }
            let due = if summary.status == Phase::Waiting { turn.fall_due(&conversation).await? } else { None };
            let conversation = match due {
                // It was meant for the wait that is over, and must not release the next one.
                Some(due) if matches!(event, Event::Approve(_) | Event::Resume(_)) => {
                    self.keep_due(&runner.flow_id, summary, turn, due).await?;
                    return Err(ApiError::NotNow(
                        "too-late",
                        "The wait timed out before this arrived. Fetch the conversation to see where it stands.".into(),
                    ));
                }
                due => turn.send(due.unwrap_or(conversation), event.clone()).await?,
            };
            let new = turn.finish(conversation, summary.id, summary.events + 1, Some(event.clone())).await?;
            if self.store.keep_step(&runner.flow_id, &new, once.as_ref()).await? {
                self.tell_of_conversation(id);
                return Ok(new.step);
            }
        }
        Err(ApiError::Busy)
    }

    /// Lets a time-out fall due, as a step of its own. Returns the number of the latest step.
    ///
    /// If that fails the conversation can still be read, and the next event meets the same failure.
    pub async fn touch_conversation(&self, flow_id: &str, summary: &ConversationSummary) -> u32 {
        if summary.status != Phase::Waiting {
            return summary.events;
        }
        self.step_if_due(flow_id, &summary.id).await.ok().flatten().unwrap_or(summary.events)
    }

    async fn step_if_due(&self, flow_id: &str, id: &str) -> ApiResult<Option<u32>> {
        let desk = self.conversations.desks.of(id);
        // A turn that is under way sees to it.
        let Ok(_alone) = desk.turn.try_lock() else { return Ok(None) };
        let mut nobody = |_: usize, _: &str| ();
        let (summary, mut turn, conversation) = self.take_up(flow_id, id, &mut nobody).await?;
        match turn.fall_due(&conversation).await? {
            Some(due) => self.keep_due(flow_id, summary, turn, due).await.map(Some),
            None => Ok(Some(summary.events)),
        }
    }

    /// Returns the step's number. If this loses a race, the winner has made a step with that number.
    async fn keep_due(
        &self,
        flow_id: &str,
        summary: ConversationSummary,
        turn: Turn<'_>,
        due: Conversation,
    ) -> ApiResult<u32> {
        let new = turn.finish(due, summary.id, summary.events + 1, Some(Event::Wait(0))).await?;
        self.store.keep_step(flow_id, &new, None).await?;
        self.tell_of_conversation(&new.step.id);
        Ok(new.step.number)
    }

    pub async fn conversation_step(&self, id: &str, number: u32) -> ApiResult<ConversationStep> {
        self.store.steps(id, number, 1).await?.pop().ok_or(NO_SUCH_CONVERSATION)
    }

    pub async fn conversation(&self, flow_id: &str, id: &str) -> ApiResult<ConversationSummary> {
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(NO_SUCH_CONVERSATION);
        }
        self.store.conversation(flow_id, id).await?.ok_or(NO_SUCH_CONVERSATION)
    }

    pub async fn delete_conversation(&self, id: &str) -> ApiResult<()> {
        self.store.delete_conversation(id).await?;
        self.tell_of_conversation(id);
        Ok(())
    }

    fn tell_of_conversation(&self, id: &str) {
        self.conversations.stir(id);
        self.live.conversation_changed(id);
    }

    async fn take_up<'t>(
        &'t self,
        flow_id: &str,
        id: &str,
        hearer: Hearer<'t>,
    ) -> ApiResult<(ConversationSummary, Turn<'t>, Conversation)> {
        let (summary, state) = self.store.conversation_state(id).await?.ok_or(NO_SUCH_CONVERSATION)?;
        let mut turn = Turn::new(self, self.stage(flow_id, summary.version).await?, hearer);
        let conversation = turn.restore(state).await?;
        Ok((summary, turn, conversation))
    }

    /// What the same request gave before.
    async fn earlier(&self, once: Option<&Idempotency>) -> ApiResult<Option<ConversationStep>> {
        let Some(once) = once else { return Ok(None) };
        match self.store.step_under(&once.key_hash).await? {
            Some((request_hash, _)) if request_hash != once.request_hash => Err(ApiError::NotNow(
                "key-reused",
                "That idempotency key has been used for something else. Make up a new one.".into(),
            )),
            found => Ok(found.map(|(_, step)| step)),
        }
    }
}

fn idempotency(scope: &str, key: Option<&[u8]>, request: &impl Serialize) -> ApiResult<Option<Idempotency>> {
    let Some(key) = key.filter(|key| !key.is_empty()) else { return Ok(None) };
    let mut request = serde_json::to_value(request).map_err(ApiError::internal)?;
    // A client may write the same object in another order the second time.
    request.sort_all_objects();
    let hash = |bytes: &[u8]| hex::encode(Sha256::digest([scope.as_bytes(), b"\n", bytes].concat()));
    Ok(Some(Idempotency { key_hash: hash(key), request_hash: hash(request.to_string().as_bytes()) }))
}
