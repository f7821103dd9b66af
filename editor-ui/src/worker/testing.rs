//! The jobs of the Tests tab.

use super::Answer;
use super::running::Running;
use flow_core::syntax::ReadError;
use flow_core::testing::{Generated, Report, Runner, Suite, Test};
use flow_core::{Document, Key};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum TestJob {
    Run,
    /// Tests for the edges that no passing test takes.
    Generate,
    /// That test, expecting what now happens.
    Accept(Key),
    /// Those that fail, likewise. One whose conversation cannot start is left out.
    AcceptAll,
    /// The YAML of one test.
    Write(Box<Test>),
    WriteSuite,
    Read(String),
    ReadSuite(String),
}

#[derive(Serialize, Deserialize)]
pub enum TestAnswer {
    Ran(Report),
    Generated(Generated),
    Test(Box<Test>),
    Suite(Suite),
    Written(String),
    Unreadable(ReadError),
}

impl TestJob {
    pub(super) fn answer(self, document: &Document, running: &Running) -> Answer {
        self.try_answer(document, running).map_or_else(Answer::Failed, Answer::Tested)
    }

    fn try_answer(self, document: &Document, running: &Running) -> Result<TestAnswer, String> {
        let runner = || match running.program(document) {
            Ok(program) => Ok(Runner::with(document, program)),
            Err(unrunnable) => Err(format!("The flow cannot run. {}", unrunnable.why)),
        };
        Ok(match self {
            Self::Run => TestAnswer::Ran(Report::of(document, || running.program(document))),
            Self::Generate => TestAnswer::Generated(runner()?.generate(&document.suite())),
            Self::Accept(key) => {
                let test = document.test(key).ok_or("That test has been deleted.")?;
                TestAnswer::Test(Box::new(runner()?.accepted(test, document.mocks()).map_err(|failure| failure.why)?))
            }
            Self::AcceptAll => {
                let (runner, mocks) = (runner()?, document.mocks());
                let failing = document.tests().into_iter().filter(|(_, test)| !runner.run(test, mocks).passed());
                let tests = failing.filter_map(|(_, test)| runner.accepted(test, mocks).ok()).collect();
                TestAnswer::Suite(Suite { tests, ..Suite::default() })
            }
            Self::Write(test) => TestAnswer::Written(test.to_yaml()),
            Self::WriteSuite => TestAnswer::Written(document.suite_text()),
            Self::Read(text) => Test::read(&text).map(Box::new).map_or_else(TestAnswer::Unreadable, TestAnswer::Test),
            Self::ReadSuite(text) => Suite::read(&text).map_or_else(TestAnswer::Unreadable, TestAnswer::Suite),
        })
    }
}
