//! `--watch`. Folders are watched and not files, since editors save by renaming and an import may not exist yet.

use super::source::Source;
use super::{Build, transpile_all};
use crate::failure::{Outcome, because, tell};
use crate::files::modules::flow_stem;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// How long after a change the others of the same save or checkout are waited for.
const SETTLING: Duration = Duration::from_millis(80);

pub fn run(build: &Build) -> Outcome {
    let dir = build.dir.canonicalize().map_err(because(format!("cannot read the folder {}", build.dir.display())))?;
    let (sender, events) = channel();
    let watcher = notify::recommended_watcher(sender).map_err(because("cannot watch for changes"))?;
    let mut folders = Folders { watcher, events, watched: HashSet::new() };
    let (mut sources, mut changed) = (Vec::<Source>::new(), HashSet::new());
    let files_of = |source: &Source| -> Vec<PathBuf> {
        let own = [source.path.file_name().map(|name| dir.join(name)), source.path.canonicalize().ok()];
        own.into_iter().flatten().chain(source.imports.iter().cloned()).collect()
    };
    let is_touched = |source: &Source, changed: &HashSet<PathBuf>| {
        files_of(source).iter().any(|file| file.ancestors().any(|path| changed.contains(path)))
    };
    loop {
        folders.watch([dir.as_path()])?;
        let inputs = build.inputs().map_err(|failure| failure.report()).unwrap_or_default();
        sources.retain(|source| inputs.binary_search(&source.path).is_ok() && !is_touched(source, &changed));
        let is_stale = |path: &PathBuf| sources.binary_search_by(|source| source.path.cmp(path)).is_err();
        let stale = inputs.into_iter().filter(is_stale).collect();
        sources.extend(transpile_all(stale));
        sources.sort_by(|a, b| a.path.cmp(&b.path));

        // A file may have changed between its reading and the watch on its folder.
        let files: Vec<PathBuf> = sources.iter().flat_map(files_of).collect();
        let added = folders.watch(files.iter().filter_map(|file| file.parent()))?;
        changed = files.into_iter().filter(|file| file.parent().is_some_and(|it| added.contains(it))).collect();
        if !changed.is_empty() {
            continue;
        }
        build.write(&sources).map_err(|failure| failure.report()).ok();
        tell("Watching for changes. Press Ctrl+C to stop.");

        let is_input =
            |path: &PathBuf| dir.starts_with(path) || path.parent() == Some(&dir) && flow_stem(path).is_some();
        while !changed.iter().any(is_input) && !sources.iter().any(|source| is_touched(source, &changed)) {
            changed = folders.changes()?;
        }
    }
}

struct Folders {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: HashSet<PathBuf>,
}

impl Folders {
    /// Watches each folder, or while it is missing the nearest around it. Returns those that are new.
    fn watch<'p>(&mut self, folders: impl IntoIterator<Item = &'p Path>) -> Outcome<HashSet<PathBuf>> {
        let mut added = HashSet::new();
        for folder in folders {
            let Some(folder) = folder.ancestors().find(|it| self.watched.contains(*it) || it.is_dir()) else {
                continue;
            };
            if self.watched.contains(folder) {
                continue;
            }
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.watched.insert(folder.into())),
                Err(_) if !folder.is_dir() => {}
                Err(error) => return Err(because(format!("cannot watch {}", folder.display()))(error)),
            }
            added.insert(folder.into());
        }
        Ok(added)
    }

    /// Waits for the next changes.
    fn changes(&mut self) -> Outcome<HashSet<PathBuf>> {
        let first = self.events.recv().map_err(because("cannot watch for changes"))?;
        let until = Instant::now() + SETTLING;
        let rest = std::iter::from_fn(|| self.events.recv_timeout(until.checked_duration_since(Instant::now())?).ok());
        let mut changed = HashSet::new();
        for event in std::iter::once(first).chain(rest) {
            match event {
                Ok(event) if event.kind.is_access() => {}
                Ok(event) if !event.need_rescan() => changed.extend(event.paths),
                _ => changed.extend(self.watched.iter().cloned()),
            }
        }
        // A folder that was replaced needs a new watch.
        for folder in self.watched.extract_if(|folder| folder.ancestors().any(|path| changed.contains(path))) {
            self.watcher.unwatch(&folder).ok();
        }
        Ok(changed)
    }
}
