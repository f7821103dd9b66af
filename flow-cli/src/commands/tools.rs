use crate::failure::{Failure, Outcome, because, print, printable, tell};
use crate::faults::{Fault, render};
use crate::files::input::Input;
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
    /// The flow, in a file that holds several
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
}

impl Tools {
    pub fn run(self) -> Outcome {
        let Input { name, text, document } = Input::read(&self.file);
        let list = |faults: Vec<Fault>| {
            tell(render(&name, &text, &faults, &std::io::stderr()).trim_end());
            Failure::Reported
        };
        let document = document.map_err(|fault| list(vec![fault]))?;
        let flows = self.flows_asked_for(document.view().flows())?;
        let node = self.node.as_deref().and_then(|id| flows[0].node_named(id));
        // First, so that nobody is asked to choose a flow or node of a format that has no tools.
        let tools = match document.tools(flows[0], node) {
            Err(error @ ToolsError::NotInFormat(_)) => Err(Failure::Usage(error.to_string())),
            _ if flows.len() > 1 => {
                Err(Failure::Usage(format!("choose one of this file's flows with --flow: {}", names(flows))))
            }
            Err(ToolsError::Faults(findings)) => Err(list(findings.into_iter().map(Fault::from).collect())),
            tools => tools.map_err(because("cannot list the tools")),
        }?;
        if let (Some(id), None) = (&self.node, node) {
            return Err(Failure::Usage(format!("this flow has no node `{id}`")));
        }
        print(serde_json::to_string_pretty(&tools.schemas).map_err(because("cannot write the tools"))? + "\n")?;
        tools.notes.iter().for_each(|note| tell(format_args!("note: {}", printable(note))));
        Ok(())
    }

    /// At least one.
    fn flows_asked_for<'v>(&self, all: &'v [Flow]) -> Outcome<Vec<&'v Flow>> {
        match self.flow.as_deref() {
            _ if all.is_empty() => Err(Failure::Fault("this file holds no flow".into())),
            None => Ok(all.iter().collect()),
            Some(id) => match all.iter().find(|flow| flow.id == id).or(all.iter().find(|flow| flow.name == id)) {
                Some(flow) => Ok(vec![flow]),
                None => Err(Failure::Usage(format!("this file has no flow `{id}`, only {}", names(all)))),
            },
        }
    }
}

fn names<'v>(flows: impl IntoIterator<Item = &'v Flow>) -> String {
    let name = |flow: &Flow| format!("`{}`", if flow.id.is_empty() { flow.name.as_str() } else { flow.id.as_str() });
    flows.into_iter().map(name).collect::<Vec<_>>().join(", ")
}
