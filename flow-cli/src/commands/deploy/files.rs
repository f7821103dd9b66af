//! The flow files that the arguments stand for.

use super::output::NOTHING_SENT;
use crate::failure::{Failure, Outcome, because, note, tell};
use crate::faults::report;
use crate::files::input::Input;
use flow_core::check::reading;
use flow_core::deploy::{Source, takes};
use flow_core::dialect::resembles_flow;
use flow_core::filenames::{is_data_name, is_layout_name, is_suite_name, stem_of};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each is built into those after it, and the last into anything else.
const SOURCE_ENDINGS: [&str; 4] = [".flow.ts", ".flow.mjs", ".flow.js", ".flow.json"];

struct Found {
    path: PathBuf,
    /// False if it was named itself.
    is_in_folder: bool,
}

/// Fails if any that is meant as a flow cannot be read.
pub fn read(arguments: &[PathBuf]) -> Outcome<Vec<Source>> {
    let found = search(arguments)?;
    let inputs: Vec<Input> = found.par_iter().map(|file| Input::read(&file.path)).collect();
    let (mut sources, mut is_faulty) = (Vec::new(), false);
    for (Found { path, is_in_folder }, Input { name, text, document }) in found.iter().zip(inputs) {
        let lower_case = file_name(path).to_lowercase();
        let is_meant = !is_in_folder || lower_case.contains(".chat-flow.") || rank(&name) < SOURCE_ENDINGS.len();
        match document {
            Ok(document) if is_meant || takes(&document) => {
                let name = if *is_in_folder && arguments.len() == 1 { file_name(path) } else { name };
                sources.push(Source { name, document: Arc::new(document) });
            }
            Ok(document) => note(format!("{name} is a {} flow, so it is left out.", document.dialect().label())),
            Err(fault) if !is_meant && fault.code == reading::NOT_A_FLOW.code => {}
            Err(fault) if is_meant || fault.code == reading::UNREADABLE.code || resembles_flow(&text) => {
                report(&name, &text, &[fault]);
                is_faulty = true;
            }
            Err(_) => {}
        }
    }
    if is_faulty {
        tell(NOTHING_SENT);
        return Err(Failure::Reported);
    }
    if sources.is_empty() {
        let folders: Vec<String> = arguments.iter().map(|path| path.display().to_string()).collect();
        let folders = folders.join(" or ");
        return Err(Failure::Fault(format!("no Turing flow is directly in {folders}: name the folder that has them")));
    }
    Ok(without_built_copies(&sources))
}

fn search(arguments: &[PathBuf]) -> Outcome<Vec<Found>> {
    let mut found = Vec::new();
    for argument in arguments {
        if !argument.is_dir() {
            found.push(Found { path: argument.clone(), is_in_folder: false });
            continue;
        }
        let listed = argument.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listed.map_err(because(format!("cannot read {}", argument.display())))?;
        paths.retain(|path| may_hold_flow(&file_name(path)) && !path.is_dir());
        paths.sort();
        found.extend(paths.into_iter().map(|path| Found { path, is_in_folder: true }));
    }
    let mut seen = HashSet::new();
    found.retain(|Found { path, .. }| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok(found)
}

fn may_hold_flow(name: &str) -> bool {
    let is_taken = is_data_name(name) || rank(name) < SOURCE_ENDINGS.len();
    is_taken && !name.starts_with('.') && !is_suite_name(name) && !is_layout_name(name)
}

fn without_built_copies(all: &[Source]) -> Vec<Source> {
    let is_original = |copy: &&Source| {
        let source = all.iter().find(|source| is_built_from(copy, source));
        source.inspect(|it| note(format!("{} is left out, since its source {} is sent.", copy.name, it.name))).is_none()
    };
    all.iter().filter(is_original).cloned().collect()
}

/// A build names its output after the source, or after the flow if the source is an index or holds several.
fn is_built_from(copy: &Source, source: &Source) -> bool {
    let (stem, originals) = (stem_of(&source.name), source.document.view().flows());
    let is_named_after_flow = matches!(stem, "" | "index") || originals.len() > 1;
    rank(&source.name) < rank(&copy.name)
        && (stem == stem_of(&copy.name) || is_named_after_flow && copy.name.ends_with(".chat-flow.json"))
        && copy.document.view().flows().iter().all(|flow| originals.iter().any(|it| it.name == flow.name))
}

fn rank(name: &str) -> usize {
    SOURCE_ENDINGS.iter().take_while(|ending| !name.to_lowercase().ends_with(**ending)).count()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
