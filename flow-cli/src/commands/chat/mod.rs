//! `turnwise chat`: a conversation with a flow, for a person or for a script.

mod commands;
mod form;
mod keyboard;
mod live;
mod screen;
mod script;
mod talk;

use crate::failure::{Failure, Outcome, because};
use crate::faults;
use crate::files::input::Input;
use crate::files::tests_file::TestsFile;
use crate::flags::llm::ModelFlags;
use crate::flags::mode;
use api_server::Model;
use flow_core::check::{did_you_mean, nearest, reading};
use flow_core::preview::values;
use flow_core::run::{Json, Mocks, Mode, Program, Setup, Standalone};
use flow_core::secrets::Secrets;
use flow_core::testing::Suite;
use flow_core::{Document, Key};
use std::path::{Path, PathBuf};

/// The same each time, so that a script meets the same A/B variant.
const CONVERSATION_ID: &str = "chat";
/// The flag is named after the engine that it chooses.
const PLAYBOOK_FLAG: &str = "playbook";

#[derive(clap::Args)]
pub struct Chat {
    /// The flow file, or a SuperDialog playbook
    #[arg(required_unless_present_any = ["flow", "playbook"])]
    file: Option<PathBuf>,
    /// The same as FILE with `--mode playbook`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "mode"])]
    playbook: Option<PathBuf>,
    #[command(flatten)]
    model: ModelFlags,
    /// The flow to start in, by its id or name; with no FILE, the file itself [default: the file's first]
    #[arg(long, value_name = "ID")]
    flow: Option<String>,
    /// Start at this node
    #[arg(long, value_name = "NODE")]
    start: Option<String>,
    /// Start with this variable set, to JSON or else to text; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Json)>,
    /// The engine that runs the file [default: the `mode` of its tests file, or else flow]
    #[arg(long, value_parser = mode::parser([]))]
    mode: Option<String>,
    /// Really send the flow's HTTP requests, in place of their mocks
    #[arg(long)]
    live_actions: bool,
    /// For scripts: read one event a line, and print one line of JSON after the start and after each
    #[arg(long)]
    json: bool,
}

/// A file that is ready to run, and all that answers its questions.
struct Stage {
    /// None for a file that runs but is no flow, such as a playbook.
    document: Option<Document>,
    mode: &'static Mode,
    program: Program,
    setup: Setup,
    secrets: Secrets,
    mocks: Mocks,
    model: Option<Model>,
    is_live: bool,
}

impl Chat {
    pub async fn run(mut self) -> Outcome {
        let file = self.take_file()?;
        let model = self.model.model().await?;
        let Input { name, text, document } = Input::read(&file);
        let report = |fault| faults::report(&name, &text, &[fault]);
        let tests = TestsFile::beside(&file);
        let stage = match document {
            Ok(document) => {
                let Suite { mode, mocks, .. } = tests.suite()?;
                let mode = self.mode_of(&document, &name, mode.as_deref())?;
                let program = Program::on(&document, mode).map_err(|why| match document.finding_of(&why) {
                    Some(finding) => report(finding.into()),
                    None => because("the flow cannot run")(why),
                })?;
                let (setup, secrets) = (self.setup(&document)?, Secrets::of(document.root()));
                let (document, is_live) = (Some(document), self.live_actions);
                Stage { document, mode, program, setup, secrets, mocks, model, is_live }
            }
            Err(fault) => {
                let read = (fault.code == reading::NOT_A_FLOW.code).then(|| Standalone::read(&text)).flatten();
                let standalone = read.ok_or_else(|| report(fault))?.map_err(|errors| {
                    errors.into_iter().for_each(|error| _ = report(error.into()));
                    Failure::Reported
                })?;
                let setup = self.setup_alone(&standalone, &name)?;
                let (Standalone { mode, program, secrets, .. }, mocks) = (standalone, tests.suite()?.mocks);
                Stage { document: None, mode, program, setup, secrets, mocks, model, is_live: self.live_actions }
            }
        };
        stage.model.as_ref().map(Model::ready).transpose().map_err(|failure| Failure::Usage(failure.message))?;
        if self.json { script::run(&stage).await } else { talk::Talk::new(&stage, tests)?.run().await }
    }

    /// SuperDialog's own command names the file with `--flow` or `--playbook`, so those do here too.
    fn take_file(&mut self) -> Outcome<PathBuf> {
        if self.playbook.is_some() {
            self.mode = Some(PLAYBOOK_FLAG.into());
        }
        match self.file.take().or_else(|| self.playbook.take()).or_else(|| self.flow.take().map(PathBuf::from)) {
            Some(file) if file != Path::new("-") => Ok(file),
            _ => Err(Failure::Usage("the conversation is read from standard input, so the flow must be a file".into())),
        }
    }

    fn mode_of(&self, document: &Document, name: &str, remembered: Option<&str>) -> Outcome<&'static Mode> {
        let Some(id) = &self.mode else { return Ok(document.mode_or_default(remembered)) };
        document.mode_called(id).ok_or_else(|| {
            let instead = format!("{name} is a {} flow", document.dialect().label());
            mode::unavailable(id, |modes| modes.iter().any(|mode| mode.id == id), &instead)
        })
    }

    fn setup(&self, document: &Document) -> Outcome<Setup> {
        let flow = self.flow.as_ref().map(|id| document.flow_called(id)).transpose();
        let flow = flow.map_err(|error| Failure::Usage(error.to_string()))?;
        let flows = document.view().flows().iter().filter(|it| flow.is_none_or(|key| key == it.key));
        let nodes = flows.clone().flat_map(|flow| flow.nodes()).map(|node| node.id.as_str());
        self.starting(flow, |id| flows.clone().find_map(|flow| Some(flow.node_named(id)?.key)), nodes)
    }

    fn setup_alone(&self, Standalone { mode, starts, .. }: &Standalone, name: &str) -> Outcome<Setup> {
        if self.mode.as_ref().is_some_and(|id| id != mode.id) {
            return Err(Failure::Usage(format!("{name} runs only on {}, so leave out --mode", mode.named())));
        }
        if self.flow.is_some() {
            return Err(Failure::Usage(format!("{name} holds no flows to choose among, so leave out --flow")));
        }
        let find = |id: &str| starts.iter().find(|(known, _)| known == id).map(|(_, key)| *key);
        self.starting(None, find, starts.iter().map(|(id, _)| id.as_str()))
    }

    fn starting<'n>(
        &self,
        flow: Option<Key>,
        find: impl Fn(&str) -> Option<Key>,
        known: impl Iterator<Item = &'n str>,
    ) -> Outcome<Setup> {
        let unknown = |id: &str| {
            Failure::Usage(format!("there is no node `{id}` to start at{}", did_you_mean(nearest(id, known))))
        };
        let node = self.start.as_deref().map(|id| find(id).ok_or_else(|| unknown(id))).transpose()?;
        Ok(Setup { flow, node, variables: self.set.iter().cloned().collect(), conversation_id: CONVERSATION_ID.into() })
    }
}

fn assignment(text: &str) -> Result<(String, Json), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    parts.map(|(name, value)| (name.trim().into(), values::read(value.trim()))).ok_or("write it as NAME=VALUE")
}
