//! As git's drivers, handing a module that computes its flow back to git. Its copies lack their imports, and
//! only its lines can be merged.

use crate::failure::{Failure, Outcome, because};
use crate::files::input::Input;
use flow_core::check::reading;
use std::path::Path;
use std::process::Command;

pub fn computes(parsed: &Input) -> bool {
    parsed.document.as_ref().is_err_and(|fault| fault.code == reading::COMPUTED_MODULE.code)
}

/// Into `ours`.
pub fn merge([base, ours, theirs]: [&Path; 3], marker_size: u16) -> Outcome {
    let mut git = Command::new("git");
    git.args(["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", &format!("--marker-size={marker_size}"), "--"]);
    let status = git.args([ours, base, theirs]).status().map_err(because("cannot run git"))?;
    if status.success() { Ok(()) } else { Err(Failure::Reported) }
}

pub fn diff(old: &Path, new: &Path) -> Outcome {
    let mut git = Command::new("git");
    git.args(["--no-pager", "diff", "--no-index", "--no-ext-diff", "--"]).args([old, new]);
    git.status().map(drop).map_err(because("cannot run git"))
}
