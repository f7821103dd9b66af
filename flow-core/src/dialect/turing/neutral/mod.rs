//! To and from the neutral description.

mod conditions;
mod declarations;
mod draft;
mod questions;
mod read;
mod write;

use super::Turing;
use super::file::File;
use crate::check::{Diagnostics, Severity};
use crate::convert::neutral::{Excuses, Flow, Scribe, TooLarge, Translator};
use crate::convert::{Format, Part};
use crate::tree::At;
use crate::view::View;
use serde_json::Value as Json;

impl Translator for Turing {
    fn read(&self, root: At<'_>, _view: &View, scribe: &mut Scribe<'_>) -> Result<Vec<Flow>, Diagnostics> {
        let (file, mut faults) = (File::of(root), Diagnostics::default());
        super::check::structure(&file, &mut faults);
        faults.0.retain(|fault| fault.severity == Severity::Error);
        if faults.has_errors() { Err(faults) } else { Ok(read::flows(&file, scribe)) }
    }

    fn excuses(&self) -> Excuses {
        &[
            (&["position"], "The converted flow is laid out afresh."),
            (&["id", "label", "targetHandle", "type"], "Only Turing's editor and import use it."),
            (&["subFlowName", "personaName", "routineName"], "It only repeats a name for Turing's editor."),
            (&["guardrailMethod", "captureMode", "onJudgeReject"], "The model alone decides what counts as an answer."),
            (
                &["triggerDescription", "triggerMode", "triggerLanguage", "enabled", "slotInheritanceJson"],
                "Your application chooses and starts the flow, not the file.",
            ),
            (
                &["nodeVariants", "nodeExperimentKey"],
                "There are no experiments, so the node's own instruction is used.",
            ),
            (&["toolsEnabled"], "Tools cannot be hidden from one node."),
            (
                &[
                    "toolSource",
                    "mcpServerId",
                    "routineTimeoutMs",
                    "channel",
                    "target",
                    "timeoutSeconds",
                    "timeoutBehavior",
                ],
                "How the call is made is up to whatever you connect to it.",
            ),
            (&["version", "vertical", "tags"], "Only a recipe has it."),
        ]
    }

    fn write(&self, flow: Flow, to: &Format, scribe: &mut Scribe<'_>) -> Result<Json, TooLarge> {
        write::flow(flow, to, scribe)
    }

    fn bundle(&self, mut parts: Vec<Part>) -> Vec<Part> {
        if parts.len() < 2 {
            return parts;
        }
        let mut ids = crate::convert::neutral::Names::new(crate::filenames::safe_stem);
        parts.iter_mut().for_each(|part| part.data["id"] = ids.fresh(part.name.as_deref().unwrap_or("")).into());
        vec![Part { name: None, data: parts.into_iter().map(|part| part.data).collect() }]
    }
}
