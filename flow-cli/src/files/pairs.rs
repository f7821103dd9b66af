//! Which file of tests goes with which flow file.

use crate::files::input::plainly;
use crate::files::modules::is_flow_module;
use crate::files::output::is_same_file;
use crate::files::search::{STDIN, Search};
use api_server::checkout::Beside;
use flow_core::filenames::{flow_stem, is_data_name, is_suite_name, suite_name};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub enum Pair {
    /// The file of tests tells its flow: by `file:`, or else by its name, which these flow files fit.
    Tested {
        suite: PathBuf,
        flows: Vec<PathBuf>,
    },
    /// A file that has no tests. One that was only found in a folder need not be a flow.
    Untested {
        flow: PathBuf,
        is_named: bool,
    },
    Unreadable {
        path: PathBuf,
        why: String,
    },
}

pub fn find(paths: &[PathBuf], with_untested: bool) -> Vec<Pair> {
    let (mut pairs, mut seen, mut untested) = (Vec::new(), HashSet::new(), Vec::new());
    for file in Search::of(paths, Path::new(STDIN)).files {
        let (is_named, is_suite) = (file.found_in.is_none(), is_suite_name(&name_of(&file.path)));
        let missing = || file.path.metadata().err().map(|error| plainly(&error));
        if let Some(why) = file.obstacle.clone().or_else(missing) {
            pairs.push(Pair::Unreadable { path: file.path, why });
            continue;
        }
        if !is_suite && !is_named && !with_untested {
            continue;
        }
        let suites = if is_suite { vec![file.path.clone()] } else { suites_of(&file.path) };
        if suites.is_empty() {
            untested.push(Pair::Untested { flow: file.path.clone(), is_named });
        }
        for suite in suites.into_iter().filter(|_| is_suite || is_named) {
            if seen.insert(suite.canonicalize().unwrap_or_else(|_| suite.clone())) {
                let flows = if is_suite { flows_of(&suite) } else { vec![file.path.clone()] };
                pairs.push(Pair::Tested { suite, flows });
            }
        }
    }
    // Two files that would share a new file of tests must not both write it.
    untested.retain(|pair| !matches!(pair, Pair::Untested { flow, .. } if !seen.insert(new_suite(flow))));
    pairs.into_iter().chain(untested).collect()
}

pub fn new_suite(flow: &Path) -> PathBuf {
    Beside::Tests.written_to(flow)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `lead.chat-flow.json` fits `lead.tests.yaml`, `lead.chat-flow.tests.yaml` and `lead.chat-flow.json.tests.yaml`.
fn fits(path: &Path, suite: &str) -> bool {
    let flow = &*name_of(path);
    let rest = flow_stem(suite).and_then(|stem| flow.strip_prefix(stem));
    let is_flow = !is_suite_name(flow) && is_data_name(flow);
    let is_whole = rest.is_some_and(|rest| rest.is_empty() || rest.rfind('.') == Some(0));
    let is_named = is_whole || flow_stem(&suite_name(flow)) == flow_stem(suite);
    (is_flow || is_flow_module(path)) && is_named && !Beside::Tests.has_left(path, Path::new(suite))
}

fn flows_of(suite: &Path) -> Vec<PathBuf> {
    let name = name_of(suite);
    neighbours(suite).filter(|other| fits(other, &name)).collect()
}

/// Those whose `file:` names it, and those with none whose name fits.
pub fn suites_of(flow: &Path) -> Vec<PathBuf> {
    let is_own = |suite: &PathBuf| {
        let read = std::fs::read_to_string(suite).ok().and_then(|text| flow_core::testing::Suite::read(&text).ok());
        match read.and_then(|read| read.file) {
            Some(file) => is_same_file(&suite.with_file_name(file), flow),
            None => fits(flow, &name_of(suite)),
        }
    };
    neighbours(flow).filter(|other| is_suite_name(&name_of(other))).filter(is_own).collect()
}

fn neighbours(file: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir(file.with_file_name(".")).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| file.with_file_name(entry.file_name())).collect();
    paths.sort();
    paths.into_iter()
}
