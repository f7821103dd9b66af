//! `turnwise chat`: a conversation with a flow, for a person or for a script.

mod commands;
mod form;
mod keyboard;
mod live;
mod screen;
mod script;
mod talk;
pub mod tests_file;

use crate::failure::{Failure, Outcome, because, tell};
use crate::llm::ModelFlags;
use crate::report::{Input, render};
use api_server::Model;
use clap::ValueEnum;
use flow_core::check::{did_you_mean, nearest};
use flow_core::preview::values;
use flow_core::run::{Json, Mocks, Program, Setup, Time};
use flow_core::secrets::Secrets;
use flow_core::{Document, Key};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use tests_file::TestsFile;

/// The same each time, so that a script meets the same A/B variant.
const CONVERSATION_ID: &str = "chat";

#[derive(clap::Args)]
pub struct Chat {
    /// The flow file
    file: PathBuf,
    #[command(flatten)]
    model: ModelFlags,
    /// The flow to start in, by its id or name [default: the file's first]
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    /// Start at this node
    #[arg(long, value_name = "NODE")]
    start: Option<String>,
    /// Start with this variable set, to JSON or else to text; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Json)>,
    /// The engine that runs the file
    #[arg(long, value_enum, default_value_t = Mode::Flow)]
    mode: Mode,
    /// Really send the flow's HTTP requests, in place of their mocks
    #[arg(long)]
    live_actions: bool,
    /// For scripts: read one event a line, and print one line of JSON after the start and after each
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Follow the file's nodes and edges
    Flow,
}

/// A file that is ready to run, and all that answers its questions.
struct Stage {
    document: Document,
    program: Program,
    setup: Setup,
    secrets: Secrets,
    mocks: Mocks,
    model: Option<Model>,
    is_live: bool,
}

impl Chat {
    pub async fn run(self) -> Outcome {
        if self.file == Path::new("-") {
            return Err(Failure::Usage(
                "the conversation is read from standard input, so the flow must be a file".into(),
            ));
        }
        let model = self.model.model().await?;
        let Input { name, text, document } = Input::read(&self.file);
        let report = |fault| {
            tell(render(&name, &text, &[fault], &std::io::stderr()).trim_end());
            Failure::Reported
        };
        let document = document.map_err(report)?;
        let program = match self.mode {
            Mode::Flow => Program::of(&document),
        };
        let program = program.map_err(|unrunnable| match document.finding_of(&unrunnable) {
            Some(finding) => report(finding.into()),
            None => because("the flow cannot run")(unrunnable),
        })?;
        let setup = self.setup(&document)?;
        model.as_ref().map(Model::ready).transpose().map_err(|failure| Failure::Usage(failure.message))?;
        let tests = TestsFile::beside(&self.file);
        let (secrets, mocks) = (Secrets::of(document.root()), tests.mocks()?);
        let stage = Stage { document, program, setup, secrets, mocks, model, is_live: self.live_actions };
        if self.json { script::run(&stage).await } else { talk::Talk::new(&stage, tests)?.run().await }
    }

    fn setup(&self, document: &Document) -> Outcome<Setup> {
        let flow = self.flow.as_ref().map(|id| document.flow_called(id)).transpose();
        let flow = flow.map_err(|error| Failure::Usage(error.to_string()))?;
        let node = self.start.as_ref().map(|id| node_called(document, flow, id)).transpose()?;
        Ok(Setup { flow, node, variables: self.set.iter().cloned().collect(), conversation_id: CONVERSATION_ID.into() })
    }
}

fn node_called(document: &Document, flow: Option<Key>, id: &str) -> Outcome<Key> {
    let flows = || document.view().flows().iter().filter(|it| flow.is_none_or(|key| key == it.key));
    flows().find_map(|flow| Some(flow.node_named(id)?.key)).ok_or_else(|| {
        let known = flows().flat_map(|flow| flow.nodes()).map(|node| node.id.as_str());
        Failure::Usage(format!("there is no node `{id}` to start at{}", did_you_mean(nearest(id, known))))
    })
}

fn assignment(text: &str) -> Result<(String, Json), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    parts.map(|(name, value)| (name.trim().into(), values::read(value.trim()))).ok_or("write it as NAME=VALUE")
}

fn now() -> Time {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis().try_into().unwrap_or(Time::MAX)
}
