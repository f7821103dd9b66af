//! What the tab, the tally and the commands share, and keeping the results up to date.

use super::engines::Comparing;
use crate::session::{Session, set_if_changed};
use crate::worker::{Answer, Job, TestAnswer, TestJob};
use flow_core::Key;
use flow_core::testing::Report;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy, Default, PartialEq)]
enum Work {
    #[default]
    Idle,
    Running,
    /// The document has been checked again since the run began.
    Overtaken,
}

#[derive(Clone, Copy)]
pub struct Tests {
    pub(super) session: Session,
    /// None while the file has no tests, and until they have first run.
    pub(super) report: RwSignal<Option<Report>>,
    pub(super) chosen: RwSignal<Option<Key>>,
    pub(super) is_generating: RwSignal<bool>,
    /// The edges for which the last generating found no conversation.
    pub(super) unreached: RwSignal<Vec<Key>>,
    /// Whether it stopped at a limit before it had tried them all.
    pub(super) is_cut_short: RwSignal<bool>,
    pub(super) comparing: Comparing,
    work: StoredValue<Work>,
}

impl Tests {
    pub fn new(session: Session) -> Self {
        let tests = Self {
            session,
            report: RwSignal::new(None),
            chosen: RwSignal::new(None),
            is_generating: RwSignal::new(false),
            unreached: RwSignal::default(),
            is_cut_short: RwSignal::new(false),
            comparing: Comparing::default(),
            work: StoredValue::default(),
        };
        Effect::watch(move || session.checks.track(), move |_, _, _| tests.run(), false);
        tests
    }

    pub fn has_results(self) -> bool {
        self.report.read().is_some()
    }

    pub fn several_fail(self) -> bool {
        self.report.read().as_ref().is_some_and(|report| report.failed() > 1)
    }

    fn run(self) {
        if self.work.get_value() != Work::Idle {
            return self.work.set_value(Work::Overtaken);
        }
        if untrack(|| self.session.with_document(|document| document.tests().is_empty())) {
            return self.show(None);
        }
        self.work.set_value(Work::Running);
        spawn_local(async move {
            let edited = self.session.own_edits();
            match ask(self.session, TestJob::Run).await {
                // The check that follows this tab's edit runs them again. Other people may never all pause.
                _ if self.session.own_edits() != edited => {}
                Ok(TestAnswer::Ran(report)) => self.show(Some(report)),
                _ => self.show(None),
            }
            let is_overtaken = self.work.get_value() == Work::Overtaken;
            self.work.set_value(Work::Idle);
            if is_overtaken {
                self.run();
            }
        });
    }

    fn show(self, report: Option<Report>) {
        // A test may be chosen before it has first been run.
        let has_result = |report: &Option<Report>, test| report.as_ref().is_some_and(|it| it.test(test).is_some());
        let is_first = |test: &Key| has_result(&report, *test) && !has_result(&self.report.read_untracked(), *test);
        let awaited = self.chosen.get_untracked().filter(is_first);
        set_if_changed(self.report, report);
        match awaited {
            Some(test) => self.choose(test),
            None => self.light_again(),
        }
    }
}

/// The error is a sentence.
pub(super) async fn ask(session: Session, job: TestJob) -> Result<TestAnswer, String> {
    match session.ask(Job::Test(job)).await {
        Answer::Tested(answer) => Ok(answer),
        other => Err(other.into_failure()),
    }
}
