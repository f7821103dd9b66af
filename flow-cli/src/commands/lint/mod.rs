//! `turnwise lint`.

mod file;
mod formats;
mod sarif;
mod totals;

use crate::failure::{Failure, Outcome, because, print, tell};
use crate::files::config;
use crate::files::search::{STDIN, Search};
use clap::builder::RangedU64ValueParser;
use file::Options;
use flow_core::check::{Severity, reading};
use formats::Format;
use rayon::prelude::*;
use std::io::Write;
use std::path::{Path, PathBuf};
use totals::Totals;

/// The reports of this many files are held at most. Only one file a processor is open at a time.
const BATCH: usize = 64;

#[derive(clap::Args)]
pub struct Lint {
    /// Flow files, folders to search for them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the faults
    #[arg(long, ignore_case = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Make the sure fixes in the files, then list what is left. For -, print the fixed text
    #[arg(long)]
    fix: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// The most faults of one file that text output shows
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_shown: usize,
    /// The name to give standard input, in findings and for its settings
    #[arg(long, value_name = "PATH", default_value = STDIN, hide_default_value = true)]
    stdin_filename: PathBuf,
    #[command(flatten)]
    config: config::Choice,
}

impl Lint {
    pub fn run(self) -> Outcome {
        let is_filter = self.fix && self.paths.iter().any(|path| path == Path::new(STDIN));
        if is_filter && self.paths.len() > 1 {
            return Err(Failure::Usage("with --fix, - prints the fixed text, so it must be the only path".into()));
        }
        let say = |text: &str| {
            if is_filter {
                write!(std::io::stderr(), "{text}").map_err(because("cannot write the faults"))
            } else {
                print(text)
            }
        };
        let Search { files, mut empty_folders } = Search::of(&self.paths, &self.stdin_filename);
        let configs = self.config.for_each(files.iter().map(|file| &*file.name))?;
        let options = Options { format: self.format, fix: self.fix, max_shown: self.max_shown, is_filter };

        let mut totals = Totals::default();
        let mut show = |report: file::Report| {
            if !report.text.is_empty() {
                say(&format!("{}{}", self.format.separator(totals.is_clean()), report.text))?;
            }
            report.asides.iter().for_each(tell);
            totals.add(report.totals);
            report.filtered.map_or(Ok(()), print)
        };
        for (files, configs) in files.chunks(BATCH).zip(configs.chunks(BATCH)) {
            let reports: Vec<_> = files
                .par_iter()
                .zip(configs)
                .with_max_len(1)
                .map(|(file, config)| options.check(file, config.as_deref()))
                .collect();
            for (file, report) in files.iter().zip(reports).filter_map(|(file, report)| Some((file, report?))) {
                empty_folders.retain(|folder| Some(folder) != file.found_in.as_ref());
                show(report)?;
            }
        }
        // A check of the wrong folder must not pass as a clean one.
        for folder in empty_folders {
            show(options.failed(folder, &reading::NO_FLOWS, "no flow files were found in this folder".into()))?;
        }
        say(&self.format.ending(&totals))?;

        let mildest = if self.strict { Severity::Warning } else { Severity::Error };
        if totals.has(mildest) { Err(Failure::Reported) } else { Ok(()) }
    }
}
