//! A flow from a description.

use crate::failure::{Failure, Outcome, because, note, print, printable, tell};
use crate::faults::{Fault, report};
use crate::files::input::read_bytes;
use crate::files::output::{names_folder, syntax_of};
use crate::files::replace::replace;
use crate::flags::format;
use crate::flags::llm::ModelFlags;
use clap::builder::PossibleValuesParser;
use flow_core::check::Severity;
use flow_core::generate::{Describing, Made, Told, dialect_writing, objection_to};
use flow_core::syntax::{self, Syntax};
use flow_core::words::counted;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const NO_DESCRIPTION: &str =
    "give a description, as in `turnwise generate 'Book a table'`, or name its file with --from";
const NO_MODEL: &str = "generating needs a model, and none is set up. Name one with --llm or TURNWISE_LLM, such as \
    openai/gpt-5.1 (with OPENAI_API_KEY), anthropic/claude-haiku-4-5 (with ANTHROPIC_API_KEY), ollama/llama3.2, or \
    vllm/NAME@http://localhost:8000/v1 for a server of your own";

#[derive(clap::Args)]
pub struct Generate {
    /// What the conversation should do, in your own words
    prompt: Option<String>,
    /// Read the description from this file, or - for standard input, in place of PROMPT
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "superdialog")]
    #[arg(value_parser = PossibleValuesParser::new(format::choices()))]
    to: String,
    /// The file to write, or - for standard output [default: flow.json, or as the format has it]
    #[arg(short, long, alias = "out", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    model: ModelFlags,
}

impl Generate {
    pub async fn run(self) -> Outcome {
        let description = self.description()?;
        let (dialect, format) = dialect_writing(&self.to).ok_or_else(|| Failure::Usage("unknown format".into()))?;
        let usual = format.syntaxes.first().copied().unwrap_or(Syntax::Json);
        let output =
            self.output.clone().unwrap_or_else(|| format!("flow{}.{}", format.suffix, usual.extension()).into());
        let syntax = syntax_of(&output).unwrap_or(usual);
        if !format.syntaxes.contains(&syntax) {
            let (id, wanted, usual) = (format.id, syntax.extension(), usual.extension());
            return Err(Failure::Usage(format!("`{id}` cannot be written as {wanted}: name a .{usual} file")));
        }
        let output = Some(output).filter(|output| output != Path::new("-"));
        let model = self.model.model().await?.ok_or_else(|| Failure::Usage(NO_MODEL.into()))?;
        model.ready().map_err(|failure| Failure::Usage(failure.message))?;
        output.iter().try_for_each(|output| self.require_room(output))?;

        tell(format_args!("Generating flow using {}...", model.info().name));
        let progress = |told: Told<()>| {
            if let Told::Step(step) = told {
                tell(format_args!("  {}", printable(&step)));
            }
        };
        let made =
            model.work(Describing::new(&description, (dialect, format), Some(syntax)), || Ok(()), progress).await;
        let made = made.map_err(|failure| Failure::Fault(format!("{failure} Nothing was written.")))?;
        let (errors, output) = (made.errors().count(), output.as_deref());
        if errors > 0 {
            let kept = keep_aside(&made, output.unwrap_or(Path::new("flow")))?;
            show_findings(&made, &kept);
            let (errors, kept) = (counted(errors, "error"), kept.display());
            return Err(Failure::Fault(format!("the model left {errors} in the flow. Its best attempt is in {kept}")));
        }
        match output {
            Some(output) => self.save(&made, output),
            None => print(&made.file.text).inspect(|()| show_findings(&made, Path::new(&made.file.name))),
        }
    }

    fn description(&self) -> Outcome<String> {
        let text = match &self.from {
            Some(file) => {
                let what = format!("cannot read {}", file.display());
                let bytes = read_bytes(file).map_err(because(&what))?;
                let text = syntax::text_of(&bytes).map_err(because(&what))?.trim_start_matches('\u{feff}');
                text.replace("\r\n", "\n").replace('\r', "\n")
            }
            None => self.prompt.clone().ok_or_else(|| Failure::Usage(NO_DESCRIPTION.into()))?,
        };
        match objection_to(&text) {
            None => Ok(text),
            Some(why) => Err(Failure::Fault(format!("that description cannot be used. {why}"))),
        }
    }

    /// Before the model is paid for.
    fn require_room(&self, output: &Path) -> Outcome {
        let name = output.display();
        if names_folder(output) {
            return Err(Failure::Fault(format!("{name} is a folder: name a file with --output")));
        }
        if output.symlink_metadata().is_ok() && !self.force {
            return Err(Failure::Fault(format!("{name} exists: name another file with --output, or add --force")));
        }
        let writable =
            std::fs::create_dir_all(folder_of(output)).and_then(|()| tempfile::tempfile_in(folder_of(output)));
        writable.map(drop).map_err(because(format!("cannot write {name}")))
    }

    fn save(&self, made: &Made, output: &Path) -> Outcome {
        let written = match create(output, &made.file.text) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && self.force => replace(output, &made.file.text),
            other => other.map_err(Into::into),
        };
        if let Err(why) = written {
            let (name, kept) = (output.display(), keep_aside(made, output)?);
            return Err(Failure::Fault(format!("cannot write {name}: {why}. The flow is in {}", kept.display())));
        }
        show_findings(made, output);
        let flows = made.document.view().flows().iter();
        let nodes =
            flows.clone().flat_map(|flow| flow.nodes()).filter(|node| node.role != flow_core::view::Role::Anywhere);
        let (nodes, edges) = (counted(nodes.count(), "node"), counted(flows.map(|it| it.edges().len()).sum(), "edge"));
        let lint = match made.findings.iter().filter(|found| found.severity == Severity::Warning).count() {
            0 => "OK".into(),
            warnings => counted(warnings, "warning"),
        };
        print(format_args!("Saved: {}  ({nodes}, {edges})\nLint: {lint}\n", printable(&output.to_string_lossy())))
    }
}

fn show_findings(made: &Made, file: &Path) {
    let findings = made.findings.iter().filter(|found| found.severity != Severity::Hint);
    let faults: Vec<Fault> = findings.cloned().map(Fault::from).collect();
    if !faults.is_empty() {
        report(&file.to_string_lossy(), &made.document.source().text, &faults);
    }
    made.notes.iter().for_each(note);
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails if anything has that name, however lately it came.
fn create(file: &Path, text: &str) -> io::Result<()> {
    std::fs::File::create_new(file)?.write_all(text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(file)))
}

/// Under an unused name beside `output`, which no agent will load. If that fails too, the flow is printed.
fn keep_aside(made: &Made, output: &Path) -> Outcome<PathBuf> {
    let ending = made.file.name.rsplit('.').next().unwrap_or_default();
    let mut file = output.with_extension(format!("draft.{ending}"));
    for number in 2.. {
        match create(&file, &made.file.text) {
            Ok(()) => break,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                file = output.with_extension(format!("draft-{number}.{ending}"));
            }
            Err(error) => {
                print(&made.file.text)?;
                return Err(because(format!("the flow is printed above, since {} cannot be written", file.display()))(
                    error,
                ));
            }
        }
    }
    Ok(file)
}
