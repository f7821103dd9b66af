//! Keeping what is shown beside the draft up to date.

use super::Session;
use crate::api::{self, ApiError};
use flow_core::sync::Topic;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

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
    /// what `rest` reads. An answer that has been overtaken is dropped.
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
                let answer = api::get(&path).await;
                if latest.try_get_value() == Some(turn) {
                    fetched.set(Some(answer));
                }
            });
        });
        fetched
    }
}
