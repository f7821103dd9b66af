//! Reading and replacing the file's whole text, in the worker.

use super::Session;
use super::open::random_seed;
use crate::worker::{Answer, Job};
use flow_core::document::{Listing, Unapplied};
use flow_core::edit::Rebase;
use leptos::prelude::untrack;

impl Session {
    pub async fn listing(self) -> Result<Listing, Unapplied> {
        match self.ask(Job::Listing).await {
            Answer::Listing(listing) => Ok(listing),
            other => Err(Unapplied::Failed(other.into_failure())),
        }
    }

    /// One undo step. See `Document::retype`.
    pub async fn retype(self, base: &str, typed: &str, how: Rebase) -> Result<(), Unapplied> {
        let _still = self.hold_still();
        loop {
            let asked_at = untrack(|| self.version());
            let job = Job::Retype { base: base.into(), typed: typed.into(), how, seed: random_seed() };
            let edit = match self.ask(job).await {
                _ if untrack(|| self.version()) != asked_at => continue,
                _ if self.is_read_only_now() => return Err(Unapplied::Failed(super::read_only::REFUSAL.into())),
                Answer::Retyped(edit) => edit?,
                other => return Err(Unapplied::Failed(other.into_failure())),
            };
            if let Some(edit) = edit {
                let applied = self.shared().replica.borrow_mut().apply(vec![edit]);
                applied.map_err(|conflict| Unapplied::Failed(conflict.to_string()))?;
                self.edited();
            }
            return Ok(());
        }
    }
}
