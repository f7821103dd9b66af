//! The tests beside the flow: their mocks and engine, and adding to them.

use crate::failure::Outcome;
use crate::faults::{report, unreadable};
use crate::files::input::read_bytes;
use crate::files::pairs::suites_of;
use crate::files::replace::replace;
use api_server::checkout::Beside;
use flow_core::syntax::text_of;
use flow_core::testing::{Suite, Test};
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};

/// It need not exist yet.
pub struct TestsFile {
    pub read: PathBuf,
    /// Another, if a flow of the same name reads that one too.
    pub written: PathBuf,
}

impl TestsFile {
    /// Of several, the one with the usual name.
    pub fn beside(flow: &Path) -> Self {
        let (read, found) = (Beside::Tests.read_from(flow), suites_of(flow));
        match found.first().filter(|_| !found.contains(&read)) {
            Some(other) => Self { read: other.clone(), written: other.clone() },
            None => Self { read, written: Beside::Tests.written_to(flow) },
        }
    }

    pub fn name(&self) -> String {
        self.written.display().to_string()
    }

    pub fn suite(&self) -> Outcome<Suite> {
        let name = self.source().to_string_lossy();
        let text = self.text().map_err(|why| report(&name, "", &[unreadable(why)]))?.unwrap_or_default();
        Suite::read(&text).map_err(|error| report(&name, &text, &[error.into()]))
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
        match self.written.exists() {
            true => replace(&self.written, &new),
            false => Ok(std::fs::File::create_new(&self.written)?.write_all(new.as_bytes())?),
        }
    }

    fn source(&self) -> &Path {
        if self.written.exists() { &self.written } else { &self.read }
    }

    fn text(&self) -> Result<Option<String>, Box<dyn Error>> {
        Ok(if self.source().exists() { Some(text_of(&read_bytes(self.source())?)?.into()) } else { None })
    }
}
