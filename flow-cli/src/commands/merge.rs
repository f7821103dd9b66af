use crate::failure::{Failure, Outcome, because, printable, tell};
use crate::faults::report;
use crate::files::by_lines;
use crate::files::input::{Input, read_bytes};
use crate::files::replace::replace;
use crate::threads::Threads;
use flow_core::Document;
use flow_core::check::reading;
use flow_core::limits::Excess;
use flow_core::merge::{Markers, Workers, merge};
use flow_core::syntax::{admit, text_of};
use std::path::{Path, PathBuf};

/// Smaller files than this take little memory even when all three are opened at once.
const LARGE_BYTES: u64 = 8 << 20;

#[derive(clap::Args)]
pub struct Merge {
    /// The file that both sides began with. Empty if both added it
    base: PathBuf,
    /// Our file, which the result replaces
    ours: PathBuf,
    /// Their file
    theirs: PathBuf,
    /// The length of conflict markers (git's %L)
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    marker_size: u16,
    /// What to call the file in messages (git's %P) [default: OURS]
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    path: Option<PathBuf>,
}

impl Merge {
    pub fn run(self) -> Outcome {
        if self.ours.as_os_str() == "-" {
            return Err(Failure::Usage("OURS must be a file, since the result replaces it".into()));
        }
        let name = printable(&self.path.as_ref().unwrap_or(&self.ours).to_string_lossy());
        let untouched = |why: &dyn std::fmt::Display| {
            Failure::Fault(format!("{name} was not merged: {why}. It is still our version, without their changes"))
        };
        let sides = [(&self.base, "base"), (&self.ours, "ours"), (&self.theirs, "theirs")];
        if let Some((input, side)) = sides.into_iter().find_map(|(path, side)| Some((past_a_limit(path)?, side))) {
            self.opened(input, side);
            return Err(untouched(&"one of its versions is past a limit"));
        }
        let (base, (ours, theirs)) = Threads.join(
            || Input::parse(&self.base),
            || Threads.join(|| Input::parse(&self.ours), || Input::parse(&self.theirs)),
        );
        if [&base, &ours, &theirs].into_iter().any(by_lines::computes) {
            if self.path.is_some() {
                return by_lines::merge([&self.base, &self.ours, &self.theirs], self.marker_size);
            }
            return Err(untouched(&"it computes its flow, so merge it as text, with `git merge-file`"));
        }
        let is_added = base.document.as_ref().is_err_and(|fault| fault.code == reading::EMPTY_FILE.code);
        let base = if is_added { Some(None) } else { self.opened(base, "base").map(Some) };
        let (Some(base), Some(ours), Some(theirs)) = (base, self.opened(ours, "ours"), self.opened(theirs, "theirs"))
        else {
            return Err(untouched(&"one of its versions cannot be read as a flow"));
        };
        let before = ours.source().text.clone();
        let markers = Markers { size: self.marker_size.into() };
        let merged = merge(base, ours, theirs, &markers, &Threads).map_err(|why| untouched(&why))?;
        if merged.text != *before {
            replace(&self.ours, &merged.text).map_err(because(format!("cannot write {name}")))?;
        }
        if merged.conflicts.is_empty() {
            return Ok(());
        }
        for conflict in &merged.conflicts {
            let message = printable(&flow_core::secrets::mask(&conflict.to_string()));
            tell(format_args!("{name}:{}: conflict in {message}", conflict.line));
        }
        tell("Everything else is merged. Between each pair of markers, keep our lines or theirs.");
        Err(Failure::Reported)
    }

    /// Says why if it does not open.
    fn opened(&self, Input { name, text, document }: Input, side: &str) -> Option<Document> {
        let name = format!("{} ({side})", self.path.as_ref().map_or(name, |path| path.display().to_string()));
        document.map_err(|fault| report(&name, &text, &[fault])).ok()
    }
}

/// Counts a large file without opening it.
fn past_a_limit(path: &Path) -> Option<Input> {
    path.metadata().ok().filter(|file| file.len() > LARGE_BYTES)?;
    let refusal = text_of(&read_bytes(path).ok()?).and_then(admit).err()?;
    let name = path.display().to_string();
    Excess::is_of_whole_file(&refusal.code).then(|| Input { name, text: "".into(), document: Err(refusal.into()) })
}
