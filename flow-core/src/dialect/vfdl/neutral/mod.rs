//! To and from the neutral description.

mod read;
mod screens;
mod write;

use super::{Vfdl, check};
use crate::check::Diagnostics;
use crate::convert::Format;
use crate::convert::neutral::{Excuses, Flow, Scribe, TooLarge, Translator};
use crate::tree::At;
use crate::view::View;
use serde_json::Value as Json;

impl Translator for Vfdl {
    fn read(&self, root: At<'_>, view: &View, scribe: &mut Scribe<'_>) -> Result<Vec<Flow>, Diagnostics> {
        let faults = check::load(root).faults;
        if faults.has_errors() {
            return Err(faults);
        }
        Ok(view.flows().iter().map(|flow| read::flow(root, flow, scribe)).collect())
    }

    fn excuses(&self) -> Excuses {
        &[
            (&["ui", "artifact_type", "screen", "position", "params"], "There are no screens for the app to show."),
            (&["speech_cue"], "A value is saved without a tool of its own, so there is no call to answer."),
            (&["required"], "What is required is said where it is asked for."),
            (&["description", "type", "enum"], "A variable is described once for each exit that saves it."),
            (&["variables"], "A variable is only described where it is asked for."),
            (
                &["version", "max_duration_secs", "on_timeout", "on_error", "on_utterance", "on_enter", "on_exit"],
                "The VFDL engine does nothing with it either.",
            ),
            (&["guard", "set", "default", "persist", "action"], "The VFDL engine does nothing with it either."),
        ]
    }

    fn write(&self, flow: Flow, _to: &Format, scribe: &mut Scribe<'_>) -> Result<Json, TooLarge> {
        write::flow(flow, scribe)
    }
}
