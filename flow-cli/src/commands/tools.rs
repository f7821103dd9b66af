use crate::failure::{Failure, Outcome, because, note, print};
use crate::faults::{Fault, report};
use crate::files::input::Input;
use flow_core::check::{did_you_mean, nearest};
use flow_core::tools::ToolsError;
use flow_core::view::Flow;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Tools {
    /// The flow file, or - for standard input
    file: PathBuf,
    /// Only the tools that are meant for this node
    #[arg(long, value_name = "ID")]
    node: Option<String>,
    /// The flow's id or name, in a file that holds several
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
}

impl Tools {
    pub fn run(self) -> Outcome {
        let Input { name, text, document } = Input::read(&self.file);
        let document = document.map_err(|fault| report(&name, &text, &[fault]))?;
        let chosen = self.flow.as_ref().map(|id| document.flow_called(id)).transpose();
        let chosen = chosen.map_err(|error| Failure::Usage(error.to_string()))?;
        let flows: Vec<&Flow> =
            document.view().flows().iter().filter(|flow| chosen.is_none_or(|key| key == flow.key)).collect();
        let flow = *flows.first().ok_or_else(|| Failure::Fault(format!("{name} holds no flow")))?;
        let node = self.node.as_deref().and_then(|id| flow.node_named(id));
        // First, so that nobody is asked to choose a flow or node of a format that has no tools.
        let tools = match document.tools(flow, node) {
            Err(error @ ToolsError::NotInFormat(_)) => Err(Failure::Usage(error.to_string())),
            _ if flows.len() > 1 => {
                Err(Failure::Usage(format!("choose one of this file's flows with --flow: {}", names(&flows))))
            }
            Err(ToolsError::Faults(findings)) => {
                Err(report(&name, &text, &Vec::from_iter(findings.into_iter().map(Fault::from))))
            }
            tools => tools.map_err(because("cannot list the tools")),
        }?;
        if let (Some(id), None) = (&self.node, node) {
            let guess = did_you_mean(nearest(id, flow.nodes().iter().map(|node| node.id.as_str())));
            return Err(Failure::Usage(format!("this flow has no node `{id}`{guess}")));
        }
        print(serde_json::to_string_pretty(&tools.schemas).map_err(because("cannot write the tools"))? + "\n")?;
        tools.notes.iter().for_each(note);
        Ok(())
    }
}

fn names(flows: &[&Flow]) -> String {
    let name = |flow: &&Flow| format!("`{}`", if flow.id.is_empty() { flow.label() } else { flow.id.as_str() });
    flows.iter().map(name).collect::<Vec<_>>().join(", ")
}
