//! To and from the neutral description.

mod actions;
mod guards;
mod read;
mod templates;
mod write;

use super::loaded::Loaded;
use super::{SuperDialog, check, each_flow};
use crate::check::Diagnostics;
use crate::convert::Format;
use crate::convert::neutral::{Excuses, Flow, Scribe, TooLarge, Translator};
use crate::tree::At;
use crate::view::View;
use serde_json::Value as Json;

impl Translator for SuperDialog {
    fn read(&self, root: At<'_>, view: &View, scribe: &mut Scribe<'_>) -> Result<Vec<Flow>, Diagnostics> {
        let mut faults = Diagnostics::default();
        each_flow(root, view).for_each(|(at, form, _)| faults.0.append(&mut check::load(at, form).faults.0));
        if faults.has_errors() {
            return Err(faults);
        }
        Ok(each_flow(root, view).map(|(at, form, flow)| read::flow(&Loaded::new(at, form, flow), scribe)).collect())
    }

    fn excuses(&self) -> Excuses {
        &[
            (&["position", "viewport"], "The converted flow is laid out afresh."),
            (
                &["method", "url", "headers", "timeout", "env_updates", "string_fields", "handler_id", "server"],
                "Tools are called by name here, so the request belongs in the tool that you provide.",
            ),
            (&["run_once", "condition"], "The tool is called each time, so it must decide this itself."),
            (&["actions"], "It calls an action that does not exist, or is never run."),
            (&["body_template", "body"], "The other spelling of this field hides it."),
            (&["max_turns"], "Turns are not counted, so the fallback is taken whenever nothing else fits."),
            (&["guard"], "A guard decides only where a node picks its exit without a reply, and every exit has one."),
            (&["allow_skip"], "The model alone decides when a step is done."),
            (
                &[
                    "id",
                    "langGraph",
                    "identifier",
                    "flow_stage",
                    "response_mode",
                    "on_enter_actions",
                    "on_exit_actions",
                ],
                "SuperDialog does nothing with it either.",
            ),
        ]
    }

    fn write(&self, flow: Flow, to: &Format, scribe: &mut Scribe<'_>) -> Result<Json, TooLarge> {
        Ok(write::flow(flow, to, scribe))
    }
}
