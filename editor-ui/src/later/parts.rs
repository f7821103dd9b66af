//! What the first sight of a flow does not need. To keep something out of the first load, call it only from here.

use crate::session::Session;
use crate::worker::{Answer, Request};
use crate::workspace::{Frame, Sheet};
use crate::{changes, comments, conversion, finder, flows, history, preview, problems, review, script};
use crate::{source, testing, variables, workspace};
use flow_core::Key;
use leptos::prelude::*;

pub(crate) trait Parts: Send + Sync {
    fn write_request(&self, request: &Request) -> Vec<u8> {
        serde_json::to_vec(request).unwrap_or_default()
    }

    fn read_answer(&self, bytes: &[u8]) -> Option<Answer> {
        serde_json::from_slice(bytes).ok()
    }

    fn compare_page(&self, flow: &str) -> AnyView {
        changes::compare_page(flow)
    }

    fn review_page(&self, flow: &str, number: &str) -> AnyView {
        review::review_page(flow, number)
    }

    fn outline(&self) -> AnyView {
        finder::outline()
    }

    fn search(&self) -> AnyView {
        finder::search()
    }

    fn variables(&self) -> AnyView {
        variables::VariablesPanel().into_any()
    }

    fn flows(&self) -> AnyView {
        flows::list()
    }

    fn tests(&self) -> AnyView {
        testing::panel()
    }

    fn conversion(&self) -> AnyView {
        conversion::panel()
    }

    fn preview(&self) -> AnyView {
        preview::panel()
    }

    fn work_through(&self, preview: preview::Preview) {
        preview.work_through();
    }

    fn command_box(&self, frame: Frame) -> AnyView {
        finder::command_box(frame)
    }

    fn next_step(&self, frame: Frame) -> AnyView {
        review::following(frame)
    }

    fn comments(&self) -> AnyView {
        comments::panel()
    }

    fn history(&self) -> AnyView {
        history::panel()
    }

    fn script(&self) -> AnyView {
        script::view()
    }

    fn source(&self) -> AnyView {
        source::view()
    }

    fn problems(&self, frame: Frame) -> AnyView {
        problems::panel(frame)
    }

    fn sheet(&self, session: Session, sheet: Sheet, close: Callback<()>) -> AnyView {
        workspace::sheet(session, sheet, close)
    }

    fn flow_prompt(&self, session: Session, prompt: flows::Prompt) -> AnyView {
        flows::prompt(session, prompt)
    }

    fn version_banner(&self, session: Session) -> AnyView {
        history::banner(session).into_any()
    }

    fn conversion_overlay(&self, frame: Frame) -> AnyView {
        (conversion::mount(frame), conversion::legend(frame)).into_any()
    }

    fn engines_contrast(&self, frame: Frame, test: Key) -> AnyView {
        testing::contrast(frame, test)
    }
}
