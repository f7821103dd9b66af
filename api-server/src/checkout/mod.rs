//! Editing files in place. Each draft is tied to its file, and is only ever what the disk holds: a batch is written
//! before it is committed, and a change on disk is committed before a batch is judged.

mod beside;
mod disk;
mod finding;
mod following;
mod offered;
mod saving;
mod tie;

pub use beside::Beside;
pub(crate) use following::follow;
pub(crate) use offered::{gate, routes};

use crate::store::StoreError;
use flow_core::Document;
use flow_core::check::{Waiver, settings};
use flow_core::sync::{FlowSummary, OnDisk, Unopened};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;
use tie::Tie;

/// What the command line knows about files, and the server does not.
pub trait Reader: Send + Sync {
    /// Whether a folder is searched for flows, or a file in it may be one.
    fn is_searched(&self, path: &Path) -> bool;

    /// Runs a file that does not open as it is written. None if it is no code.
    fn evaluate(&self, file: &Path) -> Option<Evaluated>;

    /// What the file of `settings` grants to the flow in `file`.
    fn waivers(&self, settings: &Path, file: &Path, document: &Document) -> Result<Granted, String>;

    /// `text`, which is that of `settings`, granting to the flow in `file` what `after` has in place of `before`.
    fn revised(
        &self,
        settings: &Path,
        text: &str,
        file: &Path,
        before: &Document,
        after: &Document,
    ) -> Result<String, String>;
}

#[derive(Default)]
pub struct Granted {
    pub all: BTreeSet<Waiver>,
    /// Those that are granted to other files too.
    pub shared: Vec<Waiver>,
}

pub struct Evaluated {
    pub document: Result<Document, String>,
    /// The other files on which that depends.
    pub imports: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum CheckoutError {
    #[error(transparent)]
    Unreachable(#[from] std::io::Error),
    #[error("it is part of git's own files")]
    InGit,
    #[error("{0}")]
    Unopened(String),
    #[error("it cannot be watched for changes: {0}")]
    Unwatched(#[from] notify::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A file or a folder that is being edited.
pub struct Checkout {
    /// The folder, or that of the file, with no link in its path.
    root: PathBuf,
    /// The file, if only one was given.
    only: Option<PathBuf>,
    /// As it was written on the command line.
    given: PathBuf,
    reader: Box<dyn Reader>,
    /// By the id of the flow.
    ties: Mutex<HashMap<String, Arc<Tied>>>,
    /// The files that have never opened, and why if they look like flows.
    strangers: Mutex<BTreeMap<PathBuf, Option<String>>>,
    /// Held while a file is given a flow, so that it gets only one.
    adopting: tokio::sync::Mutex<()>,
    /// Held while files are written, since flows may share their settings, layout and tests.
    writing: Mutex<()>,
}

struct Tied {
    id: String,
    /// Held from looking at the disk until the commit.
    turn: tokio::sync::Mutex<()>,
    /// Replaced only once the draft has all that it has seen.
    tie: Mutex<Tie>,
}

impl Checkout {
    pub fn new(given: &Path, reader: impl Reader + 'static) -> Result<Self, CheckoutError> {
        let path = given.canonicalize()?;
        if path.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
            return Err(CheckoutError::InGit);
        }
        let (root, only) = match path.parent() {
            Some(folder) if !path.is_dir() => (folder.into(), Some(path.clone())),
            _ => (path.clone(), None),
        };
        let (ties, strangers, adopting, writing) = Default::default();
        Ok(Self { root, only, given: given.into(), reader: Box::new(reader), ties, strangers, adopting, writing })
    }

    /// What the page calls a file.
    fn name_of(&self, file: &Path) -> String {
        let within = file.strip_prefix(&self.root).unwrap_or(file);
        let path = if self.only.is_some() { self.given.with_file_name(within) } else { within.into() };
        crate::names::one_line(&path.to_string_lossy())
    }

    fn tied(&self, id: &str) -> Option<Arc<Tied>> {
        locked(&self.ties).get(id).cloned()
    }

    fn all_tied(&self) -> Vec<Arc<Tied>> {
        locked(&self.ties).values().cloned().collect()
    }

    fn on_disk(&self, tie: &Tie) -> OnDisk {
        let unopened = tie.troubles().map(|(file, why)| Unopened { path: self.name_of(file), why: why.into() });
        let writes_settings = self.writable_settings(tie).is_some();
        OnDisk {
            is_computed: tie.is_computed,
            unopened: unopened.collect(),
            writes_settings,
            shared: tie.shared.clone(),
        }
    }

    /// None are made where they would hide those of a folder above.
    fn writable_settings(&self, tie: &Tie) -> Option<PathBuf> {
        let path = tie.settings().map_or_else(|| self.root.join(settings::FILENAME), Into::into);
        (self.only.is_none() && path.starts_with(&self.root)).then_some(path)
    }

    fn described(&self, flow: FlowSummary) -> FlowSummary {
        let Some(tie) = self.tied(&flow.id).map(|tied| tied.tie()) else { return flow };
        let written = tie.path().metadata().and_then(|file| file.modified()).ok();
        let written = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let updated_at = written.map_or(flow.updated_at, |since| since.as_millis() as i64);
        FlowSummary { on_disk: Some(self.on_disk(&tie)), updated_at, ..flow }
    }

    /// Those whose file is there, by path. The others are kept, since git often puts a file back.
    pub(crate) fn listed(&self, mut flows: Vec<FlowSummary>) -> Vec<FlowSummary> {
        flows.retain(|flow| self.tied(&flow.id).is_some_and(|tied| !tied.tie().is_gone()));
        flows.sort_by(|a, b| a.name.cmp(&b.name));
        flows.into_iter().map(|flow| self.described(flow)).collect()
    }
}

impl crate::Services {
    /// With how its files stand, if it has any.
    pub(crate) fn described(&self, flow: FlowSummary) -> FlowSummary {
        match &self.checkout {
            Some(checkout) => checkout.described(flow),
            None => flow,
        }
    }
}

impl Tied {
    fn tie(&self) -> Tie {
        locked(&self.tie).clone()
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
