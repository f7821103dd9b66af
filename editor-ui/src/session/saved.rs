//! Waiting until the server has all that has been typed, before asking it to do something with the draft.

use super::{SaveState, Session};
use crate::source::Draft;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;

const LOOK_EVERY_MS: u32 = 25;

/// Why the server's draft is not the one on the screen.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unsaved {
    #[error("The text in the Source view has not been applied. Mend it or discard it first.")]
    Source,
    #[error("Your latest edits are not saved yet, because the server cannot be reached.")]
    Offline,
    #[error("Your latest edits are not saved yet, because you are signed out.")]
    SignedOut,
    #[error("Your latest edits are not saved. {0}")]
    Refused(String),
    #[error("One of your edits clashes with someone else's. Choose between them first.")]
    Conflict,
}

impl Session {
    /// Ends once the server has committed every edit, text typed in the Source view included, or cannot.
    pub async fn saved(self) -> Result<(), Unsaved> {
        loop {
            let typed = self.shared().source.get().filter(|source| source.is_ahead.get_untracked());
            match self.save_state.get_untracked() {
                _ if typed.is_some_and(|source| source.trouble.read_untracked().is_some()) => {
                    return Err(Unsaved::Source);
                }
                SaveState::Saved if typed.is_none() => return Ok(()),
                SaveState::Saved | SaveState::Saving => TimeoutFuture::new(LOOK_EVERY_MS).await,
                SaveState::Offline => return Err(Unsaved::Offline),
                SaveState::SignedOut => return Err(Unsaved::SignedOut),
                SaveState::Refused(why) | SaveState::Unavailable(why) => return Err(Unsaved::Refused(why)),
                SaveState::Conflict => return Err(Unsaved::Conflict),
            }
        }
    }

    /// Ends once what has been typed in the Source view is in the document, or cannot be.
    pub async fn source_settled(self) {
        let is_due = |source: Draft| source.is_ahead.get_untracked() && source.trouble.read_untracked().is_none();
        while self.shared().source.get().is_some_and(is_due) {
            TimeoutFuture::new(LOOK_EVERY_MS).await;
        }
    }

    pub(crate) fn wait_for_source(self, source: Draft) {
        self.shared().source.set(Some(source));
    }
}
