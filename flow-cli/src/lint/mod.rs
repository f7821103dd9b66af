mod formats;

use crate::failure::{Failure, Outcome, print};
use crate::report::{Fault, Input, render, unreadable};
use flow_core::check::Severity;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

#[derive(clap::Args)]
pub struct Lint {
    /// Flow files, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the faults
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// An array of findings
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

struct Checked {
    name: String,
    faults: Vec<Fault>,
}

impl Lint {
    pub fn run(self) -> Outcome {
        let mut files = Vec::new();
        for Input { name, text, document } in self.paths.iter().flat_map(|path| inputs(path)) {
            let faults = document.and_then(|document| document.lint().map_err(unreadable));
            let faults = faults.map_or_else(|fault| vec![fault], |found| found.into_iter().map(Fault::from).collect());
            if self.format == Format::Text {
                print(render(&name, &text, &faults, &std::io::stdout()))?;
            }
            files.push(Checked { name, faults });
        }
        print(match self.format {
            Format::Text => formats::summary(&files),
            Format::Json => formats::json(&files),
            Format::Sarif => formats::sarif(&files),
            Format::Github => formats::github(&files),
        })?;
        let mildest = if self.strict { Severity::Warning } else { Severity::Error };
        let fails = files.iter().flat_map(|file| &file.faults).any(|fault| fault.severity <= mildest);
        if fails { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// The file at `path`, or the flows in that folder.
fn inputs(path: &Path) -> impl Iterator<Item = Input> {
    let failed =
        |path: &Path, fault| Input { name: path.display().to_string(), text: String::new(), document: Err(fault) };
    let file = (!path.is_dir()).then(|| Input::read(path));
    let walk = path.is_dir().then(|| WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched));
    let found = walk.into_iter().flatten().filter_map(move |entry| match entry {
        Ok(entry) => is_data_file(entry.path()).then(|| Input::read(entry.path())).filter(may_be_flow),
        Err(error) => Some(failed(error.path().unwrap_or(path), unreadable(&error))),
    });
    let mut all = file.into_iter().chain(found).peekable();
    // A check of the wrong folder must not pass as a clean one.
    let nothing = Fault::of_file("no-flows", Severity::Warning, "no flow files were found in this folder".into());
    let nothing = all.peek().is_none().then(|| failed(path, nothing));
    all.chain(nothing)
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0
        || !(name.starts_with('.') || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists())
}

fn is_data_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["json", "yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

/// A file that cannot be parsed may be a broken flow, or a neighbour such as a Helm template.
fn may_be_flow(input: &Input) -> bool {
    match &input.document {
        Ok(_) => true,
        Err(fault) if fault.code == "not-a-flow" => false,
        Err(fault) => fault.code == "unreadable" || flow_core::dialect::resembles_flow(&input.text),
    }
}
