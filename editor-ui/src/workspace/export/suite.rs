//! The file of tests that goes beside the flow.

use super::{failure, file, waiting};
use crate::session::Session;
use crate::testing::suite_file;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub fn pane(session: Session) -> AnyView {
    let written = RwSignal::new(None);
    // The worker answers in order, so the last answer is to the last edit.
    Effect::new(move || {
        session.paced_version();
        spawn_local(async move { _ = written.try_set(Some(suite_file(session).await)) });
    });
    let written = Memo::new(move |_| written.get());
    let content = move || match written.get() {
        None => waiting(),
        Some(Ok(tests)) => file(tests, true),
        Some(Err(why)) => failure(&why),
    };
    content.into_any()
}
