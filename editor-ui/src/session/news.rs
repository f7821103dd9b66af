//! Keeping what is shown beside the draft up to date.

use super::Session;
use crate::api::{self, ApiError};
use flow_core::sync::Topic;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

/// Before a read that has failed is made again. The socket may be on another server, and so bring no new welcome.
pub(super) const ASK_AGAIN_MS: u32 = 2000;

/// Counts the changes to each topic.
#[derive(Clone, Copy, Default)]
pub(super) struct News([RwSignal<u64>; Topic::ALL.len()]);

/// None until the first answer.
pub type Fetched<T> = RwSignal<Option<Result<T, ApiError>>>;

impl Session {
    /// Has all that follows `topic` fetched again.
    pub fn refresh(self, topic: Topic) {
        self.news.0[topic as usize].update(|count| *count += 1);
    }

    /// What the API has at the flow's address followed by `rest`, now and after each change to `topic` or to
    /// what `rest` reads. An answer that has been overtaken is dropped. While no server answers, what is shown stays.
    pub fn follow<T: DeserializeOwned + Send + Sync + 'static>(
        self,
        topic: Topic,
        rest: impl Fn() -> String + 'static,
    ) -> Fetched<T> {
        let (fetched, latest) = (RwSignal::new(None), StoredValue::new(0_u64));
        Effect::new(move || {
            self.news.0[topic as usize].track();
            latest.update_value(|turn| *turn += 1);
            let (path, turn) = (self.api_path(&rest()), latest.get_value());
            spawn_local(async move {
                let is_latest = || latest.try_get_value() == Some(turn);
                while is_latest() {
                    let answer = api::get(&path).await;
                    let may_pass = answer.as_ref().is_err_and(ApiError::may_pass);
                    if is_latest() && (!may_pass || fetched.with_untracked(Option::is_none)) {
                        fetched.set(Some(answer));
                    }
                    if !may_pass {
                        return;
                    }
                    TimeoutFuture::new(ASK_AGAIN_MS).await;
                }
            });
        });
        fetched
    }
}
