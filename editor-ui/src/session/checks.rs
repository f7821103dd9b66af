//! Keeping the findings up to date.

use super::{Session, set_if_changed};
use crate::ui::toast_error;
use crate::worker::{Answer, Job};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Long enough for the page to paint, and for a burst of typing to be checked once.
const PAUSE_MS: u32 = 200;

impl Session {
    pub(super) fn check_soon(self) {
        if self.shared().is_checking.replace(true) {
            return;
        }
        spawn_local(async move {
            loop {
                TimeoutFuture::new(PAUSE_MS).await;
                let asked_at = self.version.get_untracked();
                match self.ask(Job::Check).await {
                    _ if self.version.get_untracked() != asked_at => continue,
                    Answer::Findings(findings) => set_if_changed(self.findings, Some(findings)),
                    Answer::Failed(why) if self.findings.with_untracked(Option::is_some) => {
                        self.findings.set(None);
                        toast_error(format!("The flow could not be checked: {why}"));
                    }
                    _ => {}
                }
                break;
            }
            self.shared().is_checking.set(false);
        });
    }
}
