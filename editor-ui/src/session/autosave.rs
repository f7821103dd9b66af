//! Sending batches and fetching the commits that were not pushed, one request at a time.

use super::{Session, set_if_changed};
use crate::api::{self, ApiError};
use flow_core::sync::{Batch, Commit, Diverged};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::net::http::Method;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::Cell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SaveState {
    /// The server has committed every edit.
    Saved,
    Saving,
    /// In this state and the next three, edits wait in the browser and are sent again unaided.
    Offline,
    /// The server cannot store anything for now, and says why: its disk is full, say.
    Unavailable(String),
    SignedOut,
    /// The server will not take edits, and says why: the flow is in the bin, say.
    Refused(String),
    /// An edit waits for `Session::resolve`.
    Conflict,
}

/// Lets a keystroke be painted first. What is typed while a batch is under way gathers into the next.
const PAUSE_MS: u32 = 16;
const RETRY_MS: u32 = 1500;

#[derive(Default)]
pub(super) struct Autosave {
    is_running: Cell<bool>,
    /// Whether the browser failed to store what is unsaved.
    is_at_risk: Cell<bool>,
}

impl Session {
    pub(super) fn save_soon(self) {
        self.keep_unsaved();
        if matches!(self.save_state.get_untracked(), SaveState::Saved | SaveState::Conflict) {
            self.show_progress();
        }
        self.exchange_after(PAUSE_MS);
    }

    /// Asks before the tab is closed with edits that neither the server nor the browser holds.
    pub(super) fn guard_closing(self) {
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
            if self.shared().autosave.is_at_risk.get() {
                event.prevent_default();
            }
        })
        .forget();
    }

    pub(super) fn keep_unsaved(self) {
        let shared = self.shared();
        let replica = shared.replica.borrow();
        let unsaved: Vec<_> = replica.unsaved().collect();
        // On files, what the browser keeps is of use only until the command ends.
        shared.autosave.is_at_risk.set(!shared.outbox.write(&unsaved) || crate::local::is_on() && !unsaved.is_empty());
        set_if_changed(self.conflict, replica.held().first().map(|held| held.conflict.clone()));
    }

    /// Unless that would lose unsaved edits. Returns whether it does.
    pub(super) fn start_afresh(self) -> bool {
        let is_safe = !self.shared().autosave.is_at_risk.get();
        if is_safe {
            self.take_in(Err(Diverged));
        }
        is_safe
    }

    fn show_progress(self) {
        let shared = self.shared();
        let replica = shared.replica.borrow();
        let state = match (replica.held().is_empty(), replica.has_pending()) {
            (false, _) => SaveState::Conflict,
            (true, true) => SaveState::Saving,
            (true, false) => SaveState::Saved,
        };
        set_if_changed(self.save_state, state);
    }

    pub(super) fn exchange_after(self, pause: u32) {
        if self.shared().autosave.is_running.replace(true) {
            return;
        }
        spawn_local(async move {
            TimeoutFuture::new(pause).await;
            while let Some(outcome) = self.exchange().await {
                self.keep_unsaved();
                // The answer may have filled a gap that pushed commits were waiting behind.
                self.take_in_soon();
                match outcome {
                    Ok(()) => self.show_progress(),
                    Err(error) => {
                        // This tab has slept for too long to catch up, or is ahead of a restored backup.
                        let is_adrift = matches!(&error, ApiError::Refused(problem)
                            if matches!(problem.code.as_str(), "compacted" | "stale-revision"));
                        if is_adrift && self.start_afresh() {
                            return;
                        }
                        set_if_changed(self.save_state, error.into());
                        TimeoutFuture::new(RETRY_MS).await;
                    }
                }
            }
            self.show_progress();
            self.shared().autosave.is_running.set(false);
        });
    }

    /// Sends one batch or fetches what is new. None if there is neither.
    async fn exchange(self) -> Option<Result<(), ApiError>> {
        let shared = self.shared();
        let (revision, batch) = {
            let mut replica = shared.replica.borrow_mut();
            (replica.revision(), if self.is_read_only_now() { None } else { replica.next_to_send() })
        };
        // Tabs share their sign-in, which may have become someone else's.
        let path = self.api_path(&format!("/edits?after={revision}&author={}", self.you.read_untracked().id.0));
        match batch {
            Some(batch) => Some(self.send(&path, batch).await),
            None if self.must_fetch() => Some(self.fetch(&path).await),
            None => None,
        }
    }

    async fn send(self, path: &str, batch: Batch) -> Result<(), ApiError> {
        let error = match api::send::<Vec<Commit>>(Method::POST, path, &batch).await {
            Ok(commits) => {
                self.receive(&commits);
                let outcome = self.shared().replica.borrow_mut().acknowledge(&batch.id);
                self.take_in(outcome);
                return Ok(());
            }
            Err(error) => error,
        };
        let conflict = error.conflict().ok_or(error)?;
        self.fetch(path).await?;
        let outcome = self.shared().replica.borrow_mut().refuse(batch, conflict);
        self.take_in(outcome.map(|()| true));
        Ok(())
    }

    async fn fetch(self, path: &str) -> Result<(), ApiError> {
        api::get::<Vec<Commit>>(path).await.map(|commits| self.receive(&commits))
    }
}

impl From<ApiError> for SaveState {
    fn from(error: ApiError) -> Self {
        match error {
            _ if error.is_signed_out() => Self::SignedOut,
            ApiError::Refused(problem) if problem.status < 500 => Self::Refused(problem.detail),
            ApiError::Refused(problem) => Self::Unavailable(problem.detail),
            ApiError::Offline => Self::Offline,
        }
    }
}
