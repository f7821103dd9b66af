//! Taking in other people's commits, at most once a frame however fast they come.

use super::{Holding, Session};
use flow_core::sync::{Commit, Diverged, Inbox};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A timer and not an animation frame, which a hidden tab does not get.
const FRAME_MS: u32 = 16;
/// See `paced_version`.
const PACE_MS: u32 = 1000;

#[derive(Default)]
pub(super) struct Arrivals {
    pub inbox: RefCell<Inbox>,
    /// How many of the changes to the document were not made in this tab.
    count: Cell<u64>,
    is_pacing: Cell<bool>,
    is_running: Cell<bool>,
    has_news: Cell<bool>,
    /// Shared with each caller of `hold_still`.
    stillness: Rc<()>,
}

impl Session {
    /// Follows this tab's edits at once, and other people's at most once a second. It is for work over the whole
    /// document that waits for a pause, which a team may never make.
    pub fn paced_version(self) -> u64 {
        self.paced.get()
    }

    /// How many changes have been made in this tab. It is not tracked.
    pub fn own_edits(self) -> u64 {
        self.version.get_untracked() - self.shared().arrivals.count.get()
    }

    fn keep_pace(self) {
        if self.shared().arrivals.is_pacing.replace(true) {
            return;
        }
        spawn_local(async move {
            while self.paced.get_untracked() != self.version.get_untracked() {
                self.paced.set(self.version.get_untracked());
                TimeoutFuture::new(PACE_MS).await;
            }
            self.shared().arrivals.is_pacing.set(false);
        });
    }

    pub(super) fn arrive(self, news: impl FnOnce(&mut Inbox)) {
        if self.holding == Holding::Draft {
            news(&mut self.shared().arrivals.inbox.borrow_mut());
            self.take_in_soon();
        }
    }

    /// Keeps pushed commits waiting until the result is dropped. Work that must start again whenever the document
    /// changes would otherwise never end while others type.
    pub(super) fn hold_still(self) -> Rc<()> {
        self.shared().arrivals.stillness.clone()
    }

    pub(super) fn take_in_soon(self) {
        let shared = self.shared();
        shared.arrivals.has_news.set(true);
        if shared.arrivals.is_running.replace(true) {
            return;
        }
        spawn_local(async move {
            let arrivals = &shared.arrivals;
            while arrivals.has_news.get() {
                if Rc::strong_count(&arrivals.stillness) == 1 {
                    arrivals.has_news.set(false);
                    self.empty_inbox();
                }
                TimeoutFuture::new(FRAME_MS).await;
            }
            arrivals.is_running.set(false);
        });
    }

    fn empty_inbox(self) {
        let shared = self.shared();
        let has_unsaved = shared.replica.borrow().unsaved().next().is_some();
        let commits = shared.arrivals.inbox.borrow_mut().take_after(shared.replica.borrow().revision());
        self.receive(&commits);
        let is_unsettled = has_unsaved && !commits.is_empty();
        if is_unsettled {
            self.keep_unsaved();
        }
        if is_unsettled || self.must_fetch() {
            self.exchange_after(0);
        }
    }

    pub(super) fn must_fetch(self) -> bool {
        let shared = self.shared();
        let revision = shared.replica.borrow().revision();
        shared.arrivals.inbox.borrow().has_gap_after(revision)
    }

    pub(super) fn receive(self, commits: &[Commit]) {
        let outcome = self.shared().replica.borrow_mut().receive(commits);
        self.take_in(outcome);
    }

    pub(super) fn take_in(self, changed: Result<bool, Diverged>) {
        match changed {
            Ok(true) => {
                self.shared().arrivals.count.update(|count| count + 1);
                self.changed();
                self.keep_pace();
            }
            Ok(false) => {}
            // What is unsaved comes back from the outbox.
            Err(Diverged) => drop(window().location().reload()),
        }
    }
}
