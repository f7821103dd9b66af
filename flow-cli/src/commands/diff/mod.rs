//! `turnwise diff`.

mod markdown;
pub mod text;

use crate::failure::{Failure, Outcome, because, print, printable};
use crate::faults::report;
use crate::files::by_lines;
use crate::files::input::Input;
use flow_core::Document;
use flow_core::check::Checked;
use flow_core::compare::{Authorship, Comparison};
use flow_core::tree::KeyMaker;
use flow_core::words::counted;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::thread;

#[derive(clap::Args)]
#[command(override_usage = "turnwise diff [OPTIONS] <OLD> <NEW>")]
pub struct Diff {
    /// The old file and the new one, of which one may be - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to print the changes
    #[arg(long, ignore_case = true, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For programs
    Json,
    /// For a pull request or a chat
    Markdown,
}

impl Diff {
    pub fn run(self) -> Outcome {
        match &self.files[..] {
            [old, new] if old == new && old == Path::new("-") => {
                Err(Failure::Usage("only one of the two files can be standard input".into()))
            }
            [old, new] => match self.show(old, new)? {
                true => Err(Failure::Reported),
                false => Ok(()),
            },
            [name, old, _, _, new, _, _] | [name, old, _, _, new, _, _, _, _] => self.for_git(name, old, new),
            _ => Err(Failure::Usage("give two files, as in `turnwise diff OLD NEW`".into())),
        }
    }

    /// Git gives up on the remaining files at any status but 0.
    fn for_git(&self, name: &Path, old: &Path, new: &Path) -> Outcome {
        let name = printable(&name.to_string_lossy());
        match self.format {
            Format::Text => print(format_args!("{name}\n\n"))?,
            Format::Markdown => print(format_args!("## {}\n\n", markdown::escaped(&name)))?,
            Format::Json => {}
        }
        let absent = Path::new("/dev/null");
        if old == absent || new == absent {
            let sentence = format!("The file was {}.\n\n", if old == absent { "added" } else { "deleted" });
            return if matches!(self.format, Format::Json) { Ok(()) } else { print(sentence) };
        }
        if matches!(self.format, Format::Text) && [old, new].iter().any(|file| by_lines::computes(&Input::parse(file)))
        {
            return by_lines::diff(old, new);
        }
        if let Err(failure) = self.show(old, new) {
            failure.report();
        }
        print("\n")
    }

    /// True if the meaning differs.
    fn show(&self, old: &Path, new: &Path) -> Outcome<bool> {
        let inputs: [Input; 2] = rayon::join(|| Input::read(old), || Input::read(new)).into();
        let [old, new] = inputs.map(|Input { name, text, document }| {
            let told = |fault| report(&name, &text, &[fault]);
            document.map_err(told).map(|document| (name, document))
        });
        let (Ok((old_name, old)), Ok((new_name, new))) = (old, new) else {
            return Err(Failure::Fault("nothing was compared".into()));
        };
        let [was, is] = [&old, &new].map(|document| document.dialect().label());
        if was != is {
            let formats = format!("{old_name} is a {was} flow and {new_name} is a {is} flow");
            return Err(Failure::Fault(format!(
                "{formats}; only flows of one format can be compared, so convert one first"
            )));
        }
        let comparison = compared(old, new);
        print(match self.format {
            Format::Text => text::report(&comparison),
            Format::Markdown => markdown::report(&comparison),
            Format::Json => {
                serde_json::to_string_pretty(&comparison).map_err(because("cannot write the result"))? + "\n"
            }
        })?;
        Ok(!comparison.changes.is_empty())
    }
}

/// The two checks cost the most, so each has a thread.
fn compared(old: Document, new: Document) -> Comparison {
    let check = |document: &Document| -> Checked { document.checked(document.waivers()).unwrap_or_default() };
    // The program ends soon after, and freeing two large documents takes time.
    let old = ManuallyDrop::new(old);
    thread::scope(|scope| {
        let before = scope.spawn(|| check(&old));
        let new = ManuallyDrop::new(new.keyed_like(&old, &mut KeyMaker::seeded(0)));
        thread::scope(|scope| {
            let after = scope.spawn(|| check(&new));
            let checks = || [before.join().unwrap_or_default(), after.join().unwrap_or_default()];
            Comparison::with_checks(&old, &new, &Authorship::default(), checks)
        })
    })
}

/// The last line of a report.
fn totals(comparison: &Comparison) -> String {
    let Comparison { changes, moved, new_problems, fixed_problems } = comparison;
    let mut parts =
        vec![if changes.is_empty() { "No change of meaning".into() } else { counted(changes.len(), "change") }];
    let others = [
        (new_problems.len(), "new problem", ""),
        (fixed_problems.len(), "problem", " fixed"),
        (moved.len(), "card", " moved"),
    ];
    parts.extend(others.into_iter().filter(|it| it.0 > 0).map(|(count, noun, done)| counted(count, noun) + done));
    parts.join(", ") + "."
}

/// For each change, the name of its flow if a heading is due. A file whose changes are all in one flow has none.
fn headings(comparison: &Comparison) -> impl Iterator<Item = Option<&str>> {
    let flows = || comparison.changes.iter().map(|change| change.flow.as_ref());
    let first = flows().flatten().next();
    let (is_bundle, mut last) = (flows().flatten().any(|flow| Some(flow.key) != first.map(|it| it.key)), None);
    flows().map(move |flow| flow.filter(|flow| is_bundle && last.replace(flow.key) != Some(flow.key)).map(|it| &*it.id))
}
