//! The tests beside the flow: their mocks, and adding to them.

use crate::failure::{Failure, Outcome, tell};
use crate::replace::replace;
use crate::report::{read_bytes, render, unreadable};
use crate::test::pairs::{new_suite, suites_of};
use flow_core::run::Mocks;
use flow_core::syntax::text_of;
use flow_core::testing::{Suite, Test};
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};

/// It need not exist yet.
pub struct TestsFile(PathBuf);

impl From<TestsFile> for PathBuf {
    fn from(file: TestsFile) -> Self {
        file.0
    }
}

impl TestsFile {
    /// Of several, the one with the usual name.
    pub fn beside(flow: &Path) -> Self {
        let (usual, found) = (new_suite(flow), suites_of(flow));
        Self(found.first().filter(|_| !found.contains(&usual)).cloned().unwrap_or(usual))
    }

    pub fn name(&self) -> String {
        self.0.display().to_string()
    }

    pub fn mocks(&self) -> Outcome<Mocks> {
        let report = |text: &str, fault| {
            tell(render(&self.name(), text, &[fault], &std::io::stderr()).trim_end());
            Failure::Reported
        };
        let text = self.text().map_err(|why| report("", unreadable(why)))?.unwrap_or_default();
        Suite::read(&text).map(|suite| suite.mocks).map_err(|error| report(&text, error.into()))
    }

    /// The file is read afresh, since it may have been edited meanwhile.
    pub fn add(&self, test: &Test) -> Result<(), Box<dyn Error>> {
        let old = self.text()?;
        let mut tests = Suite::read(old.as_deref().unwrap_or_default())?.tests;
        if tests.iter().any(|other| other.name == test.name) {
            return Err(format!("it has a test called “{}” already", test.name).into());
        }
        tests.push(test.clone());
        let new = Suite::revised(old.as_deref().unwrap_or_default(), &tests)?;
        match old {
            Some(_) => replace(&self.0, &new),
            None => Ok(std::fs::File::create_new(&self.0)?.write_all(new.as_bytes())?),
        }
    }

    fn text(&self) -> Result<Option<String>, Box<dyn Error>> {
        Ok(if self.0.exists() { Some(text_of(&read_bytes(&self.0)?)?.into()) } else { None })
    }
}
