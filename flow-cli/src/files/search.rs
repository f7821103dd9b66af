//! The files that the arguments stand for, in a stable order and each only once.

use crate::files::modules::is_flow_module;
use flow_core::filenames::{is_data_name, is_layout_name};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub const STDIN: &str = "-";

pub struct File<'a> {
    pub path: PathBuf,
    /// What findings and settings call it.
    pub name: PathBuf,
    /// The argument that was searched, unless the file was named itself.
    pub found_in: Option<&'a Path>,
    /// Why a folder could not be searched.
    pub obstacle: Option<String>,
}

pub struct Search<'a> {
    pub files: Vec<File<'a>>,
    /// The folders that are not yet known to hold a flow.
    pub empty_folders: Vec<&'a Path>,
}

impl<'a> Search<'a> {
    pub fn of(arguments: &'a [PathBuf], stdin_name: &Path) -> Self {
        let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let named: HashSet<PathBuf> = arguments.iter().map(|path| identity(path)).collect();
        let mut seen = HashSet::new();
        let mut search = Self { files: Vec::new(), empty_folders: Vec::new() };
        for argument in arguments {
            // A shell's `*.json` names the layouts too.
            if !seen.insert(identity(argument)) || is_layout_name(&argument.to_string_lossy()) {
                continue;
            }
            if argument == Path::new(STDIN) || !argument.is_dir() {
                let name = if argument == Path::new(STDIN) { stdin_name } else { argument };
                search.files.push(File { path: argument.clone(), name: name.into(), found_in: None, obstacle: None });
                continue;
            }
            let mut overlaps = false;
            for entry in WalkDir::new(argument).sort_by_file_name().into_iter().filter_entry(is_searched) {
                let (path, obstacle) = match entry {
                    Ok(entry) if may_hold_flow(entry.path()) => (entry.into_path(), None),
                    Ok(_) => continue,
                    Err(error) => (error.path().unwrap_or(argument).into(), Some(error.to_string())),
                };
                let identity = identity(&path);
                if obstacle.is_some() || !named.contains(&identity) && seen.insert(identity) {
                    search.files.push(File { name: path.clone(), path, found_in: Some(argument), obstacle });
                } else {
                    overlaps = true;
                }
            }
            search.empty_folders.extend((!overlaps).then_some(argument.as_path()));
        }
        search
    }
}

fn is_searched(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !is_passed_over(entry.path())
}

pub fn is_passed_over(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == "node_modules" || is_layout_name(&name) || path.join("CACHEDIR.TAG").exists()
}

pub fn may_hold_flow(path: &Path) -> bool {
    (is_data_name(&path.file_name().unwrap_or_default().to_string_lossy()) || is_flow_module(path)) && path.is_file()
}
