//! Writing the results, so that none takes the place of another.

use super::source::Source;
use crate::failure::printable;
use flow_core::convert::File;
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io, process};

/// For each source, its outputs or why it has none.
pub fn write(sources: &[Source], folder: &Path) -> Vec<Result<Vec<PathBuf>, String>> {
    // Some file systems do not tell letter case apart.
    let mut writers: HashMap<String, Vec<&Path>> = HashMap::new();
    for source in sources {
        for file in source.outputs.iter().flatten() {
            writers.entry(file.name.to_lowercase()).or_default().push(&source.path);
        }
    }
    // Asking for each file would wait on the others being written.
    let is_fresh = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    let write_all = |source: &Source| {
        let files = source.outputs.as_ref().map_err(String::clone)?;
        for file in files {
            if let Some(other) = writers[&file.name.to_lowercase()].iter().find(|other| **other != source.path) {
                let (other, path) = (other.display(), folder.join(&file.name));
                return Err(printable(&format!("{other} would write {} too; rename one of them", path.display())));
            }
        }
        let write = |file: &File| {
            let path = folder.join(&file.name);
            let unwritten = |error| printable(&format!("cannot write {}: {error}", path.display()));
            if is_fresh || !holds(&path, &file.text) {
                write_at_once(&path, &file.text).map_err(unwritten)?;
            }
            Ok(path)
        };
        files.iter().map(write).collect()
    };
    sources.par_iter().map(write_all).collect()
}

fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|old| old == text.as_bytes())
}

/// Unlike `replace` it does not wait for the disk: it can be built again.
fn write_at_once(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_extension(format!("{}.tmp", process::id()));
    fs::write(&draft, text).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
