//! `turnwise build`.

mod outputs;
mod source;
mod watch;

use crate::failure::{Failure, Outcome, because, note, print, printable, tell};
use crate::files::modules::{flow_stem, is_flow_module};
use crate::files::output::make_folder;
use rayon::prelude::*;
use source::Source;
use std::fs;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Build {
    /// The folder with the *.flow.ts, *.flow.js, *.flow.mjs and *.flow.json files
    dir: PathBuf,
    /// The folder for the *.chat-flow.json files
    #[arg(short, long, alias = "output", value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// Build again whenever a flow, or a file that it imports, changes
    #[arg(long)]
    watch: bool,
}

impl Build {
    pub fn run(self) -> Outcome {
        if self.watch {
            return watch::run(&self);
        }
        self.write(&transpile_all(self.inputs()?))
    }

    /// In the order of their names.
    fn inputs(&self) -> Outcome<Vec<PathBuf>> {
        let listed = fs::read_dir(&self.dir).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            listed.map_err(because(format!("cannot read the folder {}", self.dir.display())))?;
        let is_json = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        paths.retain(|path| (is_flow_module(path) || is_json(path) && flow_stem(path).is_some()) && path.is_file());
        paths.sort();
        Ok(paths)
    }

    /// Writes what can be written, and says how each file fared.
    fn write(&self, sources: &[Source]) -> Outcome {
        if sources.is_empty() {
            let folder = self.dir.display();
            note(format!("no file directly in {folder} ends in .flow.ts, .flow.js, .flow.mjs or .flow.json"));
        }
        make_folder(&self.out)?;
        let (mut failed, mut done) = (0, String::new());
        for (source, outcome) in sources.iter().zip(outputs::write(sources, &self.out)) {
            let name = printable(&source.path.to_string_lossy());
            let remarks = match outcome {
                Ok(paths) => {
                    done.extend(
                        paths.iter().map(|path| format!("✓ {name} → {}\n", printable(&path.to_string_lossy()))),
                    );
                    source.notes.iter().map(|note| format!("note: {name}: {}", printable(note))).collect()
                }
                Err(reason) => {
                    failed += 1;
                    vec![format!("✗ {name}: {reason}")]
                }
            };
            // The two streams keep their order in a terminal.
            if !remarks.is_empty() {
                print(std::mem::take(&mut done))?;
                tell(remarks.join("\n"));
            }
        }
        print(format_args!("{done}\n{} flow(s) transpiled, {failed} failed.\n", sources.len() - failed))?;
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn transpile_all(paths: Vec<PathBuf>) -> Vec<Source> {
    paths.into_par_iter().with_max_len(1).map(Source::transpile).collect()
}
