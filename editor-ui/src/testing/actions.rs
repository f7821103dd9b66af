//! What a designer does to tests. Each change is one undo step.

use super::Tests;
use super::state::ask;
use crate::session::Session;
use crate::ui::words::{capitalised, count};
use crate::ui::{download, toast, toast_error};
use crate::worker::{TestAnswer, TestJob};
use flow_core::Key;
use flow_core::convert::File;
use flow_core::filenames::suite_name;
use flow_core::intent::Intent;
use flow_core::limits::MAX_SUITE_BYTES;
use flow_core::run::Mode;
use flow_core::syntax::{self, ReadError};
use flow_core::testing::{Generated, Suite, TestChange};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

impl Tests {
    /// A refusal is shown.
    fn change(self, change: TestChange, done: String) {
        match self.session.perform(Intent::Tests(change)) {
            Some(performed) if performed.edits.is_empty() => toast("Nothing needed to change."),
            Some(_) => self.session.offer_undo(done),
            None => {}
        }
    }

    pub(super) fn name_of(self, test: Key) -> Option<String> {
        self.session.with_document(|document| Some(document.test(test)?.name.clone()))
    }

    pub(super) fn delete(self, test: Key) {
        let name = untrack(|| self.name_of(test)).unwrap_or_default();
        self.change(TestChange::Delete(test), format!("Deleted the test “{name}”"));
        self.choose_none();
    }

    pub(super) fn accept(self, key: Key) {
        spawn_local(async move {
            match ask(self.session, TestJob::Accept(key)).await {
                Ok(TestAnswer::Test(test)) => {
                    let done = format!("“{}” now expects what happens", test.name);
                    self.change(TestChange::Replace { key, test }, done);
                }
                other => toast_error(format!("The test was not changed. {}", other.err().unwrap_or_default())),
            }
        });
    }

    pub fn accept_all(self) {
        spawn_local(async move {
            match ask(self.session, TestJob::AcceptAll).await {
                Ok(TestAnswer::Suite(suite)) if !suite.tests.is_empty() => {
                    let done = format!("Accepted what happens now in {}", count(suite.tests.len(), "test"));
                    self.change(TestChange::Import(suite), done);
                }
                Ok(_) => toast("No test was changed. One that cannot start must be mended in its YAML."),
                Err(why) => toast_error(format!("No test was changed. {why}")),
            }
        });
    }

    pub fn generate(self) {
        if self.is_generating.get_untracked() {
            return;
        }
        self.is_generating.set(true);
        spawn_local(async move {
            match ask(self.session, TestJob::Generate).await {
                Ok(TestAnswer::Generated(Generated { tests, unreached, is_cut_short })) => {
                    let rest = match unreached.len() {
                        0 => "Every edge is covered.".into(),
                        left => format!("{} could not be reached.", count(left, "edge")),
                    };
                    self.unreached.set(unreached);
                    self.is_cut_short.set(is_cut_short);
                    match tests.len() {
                        0 => toast(format!("No test was added. {rest}")),
                        added => self.change(TestChange::Add(tests), format!("Added {}. {rest}", count(added, "test"))),
                    }
                }
                other => toast_error(format!("No test was added. {}", other.err().unwrap_or_default())),
            }
            self.is_generating.set(false);
        });
    }

    /// The error says why nothing was imported.
    pub(super) async fn import(self, file: &web_sys::File) -> Result<(), String> {
        let suite = self.read(file).await?;
        let mocks = (!suite.mocks.is_empty()).then(|| format!(" and {}", count(suite.mocks.len(), "mock")));
        let mut done = format!("Imported {}{}", count(suite.tests.len(), "test"), mocks.unwrap_or_default());
        let mode = untrack(|| {
            self.session.with_document(|it| it.mode_called(suite.mode.as_ref()?).filter(|new| *new != it.mode()))
        });
        done.extend(mode.map(|mode| format!(". The flow now runs on {}", mode.named())));
        self.change(TestChange::Import(suite), done);
        Ok(())
    }

    async fn read(self, file: &web_sys::File) -> Result<Suite, String> {
        if file.size() > MAX_SUITE_BYTES as f64 {
            return Err(format!("It is larger than the limit of {} MB.", MAX_SUITE_BYTES >> 20));
        }
        let bytes = JsFuture::from(file.array_buffer()).await.map_err(|_| "It cannot be read.")?;
        let text = syntax::text_of(&js_sys::Uint8Array::new(&bytes).to_vec()).map_err(|error| placed(&error))?.into();
        match ask(self.session, TestJob::ReadSuite(text)).await? {
            TestAnswer::Suite(suite) if suite != Suite::default() => Ok(suite),
            TestAnswer::Unreadable(error) => Err(placed(&error)),
            _ => Err("It holds no tests.".into()),
        }
    }

    pub fn download(self) {
        spawn_local(async move {
            match suite_file(self.session).await {
                Ok(File { name, text }) => download(&name, &text),
                Err(why) => toast_error(format!("The tests could not be written: {why}")),
            }
        });
    }
}

pub(super) fn placed(error: &ReadError) -> String {
    format!("Line {}: {}", error.position.line, capitalised(&error.message))
}

/// Whether there are tests, mocks or a choice of engine.
pub fn has_suite(session: Session) -> bool {
    session.with_document(|it| !it.mocks().is_empty() || !it.tests().is_empty() || *it.mode() != Mode::FLOW)
}

/// The file to keep beside the flow.
pub async fn suite_file(session: Session) -> Result<File, String> {
    let name = session.summary.with_untracked(|flow| suite_name(&flow.filename));
    match ask(session, TestJob::WriteSuite).await? {
        TestAnswer::Written(text) => Ok(File { name, text }),
        _ => Err("the answer was to another job".into()),
    }
}
