//! The jobs of the Tests tab.

use super::Answer;
use super::running::Running;
use flow_core::syntax::ReadError;
use flow_core::testing::{Contrast, Failure, Generated, Likeness, Report, Rivals, Runner, Suite, Test};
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
    /// Every test on both engines.
    Compare,
    /// That test on both.
    Contrast(Key),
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
    /// Each test, and how alike the engines run it. Or why one of them cannot run the flow.
    Compared(Result<Vec<(Key, Likeness)>, Failure>),
    Contrasted(Contrast),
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
        let rivals = || {
            let modes = document.both_modes().ok_or("This format has only one engine.")?;
            Ok::<_, String>(Rivals::with(document, modes, |mode| running.program_on(document, mode)))
        };
        Ok(match self {
            Self::Compare => TestAnswer::Compared(match rivals()? {
                Ok(rivals) => {
                    let verdict = |(key, test)| (key, Likeness::of(&rivals.contrast(test, document.mocks()).partings));
                    Ok(document.tests().into_iter().map(verdict).collect())
                }
                Err(why) => Err(Failure::unrunnable(document, &why)),
            }),
            Self::Contrast(key) => {
                let test = document.test(key).ok_or("That test has been deleted.")?;
                TestAnswer::Contrasted(rivals()?.map_err(|it| it.why)?.contrast(test, document.mocks()))
            }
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
