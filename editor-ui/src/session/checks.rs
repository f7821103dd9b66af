//! Keeping the findings up to date, and acting on them.

use super::open::random_seed;
use super::{Session, set_if_changed};
use crate::ui::{toast, toast_error, words};
use crate::worker::{Answer, Job};
use flow_core::Key;
use flow_core::check::Finding;
use flow_core::intent::Intent;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Long enough for the page to paint, and for a burst of typing to be checked once.
const PAUSE_MS: u32 = 200;

/// What tells a finding from the others, and stays the same while other parts of the file change.
#[derive(Clone, Debug, PartialEq)]
pub struct FindingId {
    at: Key,
    code: String,
    message: String,
}

impl FindingId {
    pub fn of(finding: &Finding) -> Self {
        Self { at: finding.at, code: finding.code.clone(), message: finding.message.clone() }
    }

    pub fn is(&self, finding: &Finding) -> bool {
        self.is_like(finding) && self.message == finding.message
    }

    fn is_like(&self, finding: &Finding) -> bool {
        self.at == finding.at && self.code == finding.code
    }
}

impl Session {
    pub(super) fn check_soon(self) {
        // What a comparison draws is two states at once, whose faults would be neither's.
        if self.holding == super::Holding::Comparison || self.shared().is_checking.replace(true) {
            return;
        }
        spawn_local(async move {
            loop {
                TimeoutFuture::new(PAUSE_MS).await;
                if self.check().await {
                    break;
                }
            }
            self.shared().is_checking.set(false);
        });
    }

    /// False if the document changed meanwhile.
    async fn check(self) -> bool {
        let (asked_at, edited) = (self.version.get_untracked(), self.own_edits());
        match self.ask(Job::Check).await {
            // Other people may never all pause, so their edits do not void an answer.
            _ if self.own_edits() != edited => return false,
            Answer::Checked { findings, rules } => {
                let id = self.chosen.with_untracked(|chosen| chosen.as_ref().map(FindingId::of));
                let again = |id| {
                    let first = |is: fn(&FindingId, &Finding) -> bool| findings.iter().find(|found| is(&id, found));
                    first(FindingId::is).or_else(|| first(FindingId::is_like)).cloned()
                };
                set_if_changed(self.chosen, id.and_then(again));
                set_if_changed(self.rules, rules);
                set_if_changed(self.findings, Some(findings));
            }
            Answer::Failed(why) if self.findings.with_untracked(Option::is_some) => {
                self.findings.set(None);
                toast_error(format!("The flow could not be checked: {why}"));
            }
            _ => {}
        }
        self.shared().checked_at.set(Some(asked_at));
        self.checks.notify();
        self.version.get_untracked() == asked_at
    }

    pub fn finding(self, id: &FindingId) -> Option<Finding> {
        self.findings.with_untracked(|findings| findings.iter().flatten().find(|found| id.is(found)).cloned())
    }

    /// Makes the fix with that label, as one undo step. If the document has changed since it was checked it is
    /// checked again first, since an old fix could undo what has been typed.
    pub fn fix(self, id: FindingId, label: String) {
        spawn_local(async move {
            let _still = self.hold_still();
            while self.shared().checked_at.get() != Some(self.version.get_untracked()) {
                self.check().await;
            }
            let found = self.finding(&id).and_then(|Finding { flow, advice, .. }| {
                Some((flow, advice.fixes.into_iter().find(|fix| fix.label == label)?))
            });
            let Some((flow, fix)) = found else { return toast("That problem has changed, so the fix was not made.") };
            flow.into_iter().for_each(|flow| self.show_flow(flow.key));
            if self.perform(Intent::Fix(fix)).is_some() {
                self.offer_undo(format!("Fixed: {label}"));
            }
        });
    }

    /// Makes every sure fix, as one undo step.
    pub async fn fix_all(self) {
        let _still = self.hold_still();
        let answer = loop {
            let asked_at = self.version.get_untracked();
            let answer = self.ask(Job::FixAll { seed: random_seed() }).await;
            if self.version.get_untracked() == asked_at {
                break answer;
            }
        };
        let (edits, count) = match answer {
            Answer::Fixed { count: 0, .. } => return toast("No problem has a fix that is safe to make unasked."),
            Answer::Fixed { edits, count } => (edits, count),
            other => return toast_error(format!("The fixes could not be made: {}", other.into_failure())),
        };
        let applied = self.shared().replica.borrow_mut().apply(edits);
        if let Err(conflict) = applied {
            return toast_error(format!("The fixes could not be made: {conflict}"));
        }
        self.edited();
        self.offer_undo(format!("Fixed {}", words::count(count, "problem")));
    }
}
