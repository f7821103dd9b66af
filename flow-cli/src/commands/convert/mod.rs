mod coverage;

use crate::failure::{Failure, Outcome, because, note, print, tell};
use crate::faults::{Fault, render};
use crate::files::input::Input;
use crate::files::output::{is_same_file, make_folder_of, names_folder, on_disk, save, syntax_named, syntax_of};
use crate::flags::format;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use flow_core::convert::{ConvertError, Converted, Fate, File};
use flow_core::syntax::Syntax;
use flow_core::words::counted;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Convert {
    /// The flow file, or - for standard input
    file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = FormatName)]
    to: String,
    /// The syntax to write, where the format has a choice [default: as OUT's extension says, or the usual one]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["json", "yaml"]).try_map(|name| syntax_named(&name).ok_or("unknown syntax")))]
    syntax: Option<Syntax>,
    /// Write to this file, or into this folder, instead of standard output
    #[arg(short, long, alias = "output", value_name = "OUT")]
    out: Option<PathBuf>,
    /// Write the whole coverage report to this file as JSON, or to standard output for -
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// List every place where something is approximated or dropped, not only the first few
    #[arg(short, long)]
    verbose: bool,
    /// Allow the result to replace FILE itself
    #[arg(long)]
    force: bool,
}

/// Lists the formats in help, but takes any name, since only the file can say which of them it converts to.
#[derive(Clone)]
struct FormatName;

impl TypedValueParser for FormatName {
    type Value = String;

    fn parse_ref(&self, _: &clap::Command, _: Option<&clap::Arg>, name: &OsStr) -> Result<String, clap::Error> {
        Ok(name.to_string_lossy().into())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(format::choices()))
    }
}

impl Convert {
    pub fn run(self) -> Outcome {
        let Input { name, text, document } = Input::read(&self.file);
        let list = |faults: Vec<Fault>| {
            tell(render(&name, &text, &faults, &std::io::stderr()) + "Nothing was written.");
            Failure::Reported
        };
        let out = on_disk(self.out.as_deref());
        if out.is_none() && self.report.as_deref() == Some(Path::new("-")) {
            return Err(Failure::Usage("the result and the report cannot share standard output: add -o OUT".into()));
        }
        let syntax = self.syntax.or_else(|| syntax_of(out?));
        let converted = document.map_err(|fault| list(vec![fault]))?.convert(&name, &self.to, syntax);
        let converted = converted.map_err(|error| match error {
            ConvertError::Faults(findings) => list(findings.into_iter().map(Fault::from).collect()),
            ConvertError::Unsupported(why) => Failure::Usage(why),
            ConvertError::Write(error) => Failure::Fault(error.to_string()),
        })?;
        self.write(&converted, out)?;
        converted.coverage.iter().for_each(|coverage| tell(coverage::render(&name, coverage, self.verbose)));
        converted.notes.iter().for_each(note);
        let losses = converted.coverage.iter().flat_map(|coverage| coverage.losses());
        match losses.filter(|item| item.fate == Fate::Unmapped).count() {
            0 => Ok(()),
            count => {
                Err(Failure::Fault(format!("the result was written, but with {}", counted(count, "unmapped item"))))
            }
        }
    }

    fn write(&self, converted: &Converted, out: Option<&Path>) -> Outcome {
        let (files, report) = (&converted.files[..], on_disk(self.report.as_deref()));
        let is_file = |out: &Path| out.is_file() || syntax_of(out).is_some();
        let targets: Vec<PathBuf> = match (files, out) {
            ([], _) => return Err(Failure::Fault("this file holds no flow to convert".into())),
            ([_], None) => Vec::new(),
            ([_], Some(out)) if !names_folder(out) => vec![out.into()],
            (_, Some(out)) if names_folder(out) || !is_file(out) => files.iter().map(|f| out.join(&f.name)).collect(),
            _ => {
                let message = format!("this gives {} files, one a flow: name a folder with -o DIR", files.len());
                return Err(Failure::Usage(message));
            }
        };
        // First, since a path through a missing folder cannot be compared with the input.
        targets.iter().map(PathBuf::as_path).chain(report).try_for_each(make_folder_of)?;
        let is_input = |target: &&PathBuf| is_same_file(target, &self.file);
        if let Some(target) = targets.iter().find(is_input).filter(|_| !self.force) {
            let message =
                format!("this would replace {}, the input: write elsewhere, or add --force", target.display());
            return Err(Failure::Usage(message));
        }
        if let Some(taken) = report.and_then(|report| targets.iter().chain([&self.file]).find(|it| is_same(it, report)))
        {
            return Err(Failure::Usage(format!("the report would replace {}: name another file", taken.display())));
        }
        for (index, File { text, .. }) in files.iter().enumerate() {
            put(targets.get(index).map(PathBuf::as_path), text)?;
        }
        if self.report.is_some() {
            let json = serde_json::to_string_pretty(&converted.report()).map_err(because("cannot write the report"))?;
            put(report, &(json + "\n"))?;
        }
        Ok(())
    }
}

/// Neither need exist yet, but their folders must.
fn is_same(one: &Path, other: &Path) -> bool {
    let folder = |path: &Path| Path::new(".").join(path.parent().unwrap_or(path));
    is_same_file(one, other) || one.file_name() == other.file_name() && is_same_file(&folder(one), &folder(other))
}

/// In a file, or else on standard output.
fn put(target: Option<&Path>, text: &str) -> Outcome {
    target.map_or_else(|| print(text), |target| save(target, text))
}
