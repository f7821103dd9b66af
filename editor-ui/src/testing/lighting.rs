//! A test's path, and the coverage, on the canvas.

use super::Tests;
use crate::canvas::{Lighting, Tone};
use crate::session::{Command, set_if_changed};
use crate::workspace::{CANVAS, Frame};
use flow_core::Key;
use leptos::prelude::*;
use std::sync::Arc;

const COVERAGE: &str = "Green is covered by a passing test, and red is not";
const PASSED: &str = "The path of the test";
const FAILED: &str = "The path of the test, as far as where it fails";

impl Tests {
    /// Anything else may light the canvas, or put it out, so the caption is what tells whose it is.
    fn is_lit(self, caption: &str) -> bool {
        self.session.lighting.read().as_ref().is_some_and(|lighting| lighting.caption == caption)
    }

    pub(super) fn shows_coverage(self) -> bool {
        self.is_lit(COVERAGE)
    }

    pub fn toggle_coverage(self, frame: Frame) {
        frame.show_view(CANVAS);
        self.light(if untrack(|| self.shows_coverage()) { None } else { self.coverage() });
    }

    /// Shows its details, and lights its path.
    pub(super) fn choose(self, test: Key) {
        set_if_changed(self.chosen, Some(test));
        if untrack(|| self.is_comparing()) {
            return;
        }
        let report = self.report.read_untracked();
        let result = report.as_ref().and_then(|report| report.test(test)).map(|test| &test.result);
        let node =
            result.and_then(|it| it.failure.as_ref().and_then(|failure| failure.node).or(it.nodes.first().copied()));
        let home = untrack(|| self.session.with_document(|document| Some(document.view().node(node?)?.0.key)));
        home.into_iter().for_each(|flow| self.session.show_flow(flow));
        self.light(self.path());
        let session = self.session;
        request_animation_frame(move || session.command(Command::ShowLit));
    }

    pub(super) fn choose_none(self) {
        self.chosen.set(None);
        self.light_again();
    }

    /// After the results have changed.
    pub(super) fn light_again(self) {
        if untrack(|| self.shows_coverage()) {
            self.light(self.coverage());
        } else if untrack(|| self.is_lit(PASSED) || self.is_lit(FAILED)) {
            self.light(self.path());
        }
    }

    fn light(self, lighting: Option<Lighting>) {
        set_if_changed(self.session.lighting, lighting.map(Arc::new));
    }

    fn coverage(self) -> Option<Lighting> {
        let report = self.report.read_untracked();
        let tallies = report.as_ref().map(|report| [&report.coverage.nodes, &report.coverage.edges])?;
        let toned = tallies.into_iter().flat_map(|it| [(&it.covered, Tone::Success), (&it.uncovered, Tone::Danger)]);
        let tones = toned.flat_map(|(keys, tone)| keys.iter().map(move |key| (*key, tone))).collect();
        Some(Lighting { tones, dims_the_rest: false, caption: COVERAGE })
    }

    fn path(self) -> Option<Lighting> {
        let report = self.report.read_untracked();
        let result = &report.as_ref()?.test(self.chosen.get_untracked()?)?.result;
        let (tone, caption) = if result.passed() { (Tone::Success, PASSED) } else { (Tone::Path, FAILED) };
        let at_fault = result.failure.as_ref().and_then(|failure| failure.node).map(|node| (node, Tone::Danger));
        let tones = result.nodes.iter().chain(&result.edges).map(|key| (*key, tone)).chain(at_fault).collect();
        Some(Lighting { tones, dims_the_rest: true, caption })
    }
}
