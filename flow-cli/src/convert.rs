use crate::failure::{Failure, Outcome, because, print, printable, tell};
use crate::report::{Fault, Input, render};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use flow_core::convert::{ConvertError, File, formats};
use flow_core::syntax::Syntax;
use std::fs;
use std::path::{Path, PathBuf, is_separator};

#[derive(clap::Args)]
pub struct Convert {
    /// The flow file, or - for standard input
    file: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = format_names())]
    to: String,
    /// The syntax to write, where the format has a choice [default: as OUT's extension says, or the usual one]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["json", "yaml"]).try_map(|name| syntax_named(&name).ok_or("unknown syntax")))]
    syntax: Option<Syntax>,
    /// Write to this file, or into this folder, instead of standard output
    #[arg(short, long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// Allow the result to replace FILE itself
    #[arg(long)]
    force: bool,
}

fn format_names() -> PossibleValuesParser {
    PossibleValuesParser::new(formats().map(|format| PossibleValue::new(format.id).help(format.help)))
}

fn syntax_named(name: &str) -> Option<Syntax> {
    match name.to_lowercase().as_str() {
        "json" => Some(Syntax::Json),
        "yaml" | "yml" => Some(Syntax::Yaml),
        "ts" => Some(Syntax::TypeScript),
        _ => None,
    }
}

impl Convert {
    pub fn run(self) -> Outcome {
        let Input { name, text, document } = Input::read(&self.file);
        let list = |faults: Vec<Fault>| {
            tell(render(&name, &text, &faults, &std::io::stderr()) + "Nothing was written.");
            Failure::Reported
        };
        let out = self.out.as_deref().filter(|out| *out != Path::new("-"));
        let syntax = self.syntax.or_else(|| syntax_named(out?.extension()?.to_str()?));
        let converted = document.map_err(|fault| list(vec![fault]))?.convert(&name, &self.to, syntax);
        let converted = converted.map_err(|error| match error {
            ConvertError::Faults(findings) => list(findings.into_iter().map(Fault::from).collect()),
            ConvertError::Unsupported(why) => Failure::Usage(why),
            ConvertError::Write(error) => Failure::Fault(error.to_string()),
        })?;
        self.write(&converted.files, out)?;
        converted.notes.iter().for_each(|note| tell(format_args!("note: {}", printable(note))));
        Ok(())
    }

    fn write(&self, files: &[File], out: Option<&Path>) -> Outcome {
        let is_folder = |out: &Path| out.is_dir() || out.to_string_lossy().ends_with(is_separator);
        let is_file = |out: &Path| out.is_file() || out.extension().and_then(|e| syntax_named(e.to_str()?)).is_some();
        let targets: Vec<PathBuf> = match (files, out) {
            ([], _) => return Err(Failure::Fault("this file holds no flow to convert".into())),
            ([file], None) => return print(&file.text),
            ([_], Some(out)) if !is_folder(out) => vec![out.into()],
            (_, Some(out)) if is_folder(out) || !is_file(out) => files.iter().map(|f| out.join(&f.name)).collect(),
            _ => {
                let message = format!("this gives {} files, one a flow: name a folder with -o DIR", files.len());
                return Err(Failure::Usage(message));
            }
        };
        // First, since a path through a missing folder cannot be compared with the input.
        for folder in targets.iter().filter_map(|target| target.parent()) {
            fs::create_dir_all(folder).map_err(because(format!("cannot make the folder {}", folder.display())))?;
        }
        let is_input = |target: &&PathBuf| same_file::is_same_file(target, &self.file).unwrap_or(false);
        if let Some(target) = targets.iter().find(is_input).filter(|_| !self.force) {
            let message =
                format!("this would replace {}, the input: write elsewhere, or add --force", target.display());
            return Err(Failure::Usage(message));
        }
        for (file, target) in files.iter().zip(&targets) {
            fs::write(target, &file.text).map_err(because(format!("cannot write {}", target.display())))?;
            tell(format_args!("Wrote {}", printable(&target.to_string_lossy())));
        }
        Ok(())
    }
}
