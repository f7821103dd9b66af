//! Where a command's result goes.

use crate::failure::{Outcome, because, printable, tell};
use flow_core::syntax::Syntax;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, is_separator};

/// None for `-`, which is standard output.
pub fn on_disk(out: Option<&Path>) -> Option<&Path> {
    out.filter(|out| *out != Path::new("-"))
}

/// It is a folder already, or is written as one.
pub fn names_folder(out: &Path) -> bool {
    out.is_dir() || out.to_string_lossy().ends_with(is_separator)
}

pub fn syntax_named(name: &str) -> Option<Syntax> {
    match name.to_lowercase().as_str() {
        "json" => Some(Syntax::Json),
        "yaml" | "yml" => Some(Syntax::Yaml),
        "ts" => Some(Syntax::TypeScript),
        _ => None,
    }
}

/// The one that its extension names.
pub fn syntax_of(out: &Path) -> Option<Syntax> {
    syntax_named(out.extension()?.to_str()?)
}

pub fn make_folder(folder: &Path) -> Outcome {
    let made = fs::create_dir_all(folder).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => "a file has that name".into(),
        _ => error.to_string(),
    });
    made.map_err(because(format!("cannot make the folder {}", folder.display())))
}

pub fn make_folder_of(file: &Path) -> Outcome {
    file.parent().map_or(Ok(()), make_folder)
}

/// Makes its folder too.
pub fn write(file: &Path, text: &str) -> Outcome {
    make_folder_of(file)?;
    fs::write(file, text).map_err(because(format!("cannot write {}", file.display())))
}

/// As `write`, and says so.
pub fn save(file: &Path, text: &str) -> Outcome {
    write(file, text).inspect(|()| tell(format_args!("Wrote {}", printable(&file.to_string_lossy()))))
}

/// False if either is missing.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}
