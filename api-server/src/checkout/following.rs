//! Noticing what changes on disk, and committing it.

use super::finding::Survey;
use super::tie::{News, Tie};
use super::{Checkout, CheckoutError, Tied, locked};
use crate::App;
use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult};
use crate::store::StoreError;
use flow_core::Document;
use flow_core::check::settings;
use flow_core::sync::{Batch, BatchId, Topic};
use flow_core::team::PersonId;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::mpsc::unbounded_channel;

/// How long after a change the others of the same save or checkout are waited for.
const SETTLING: Duration = Duration::from_millis(60);

/// Opens what is there, and then goes on following it in the background.
pub async fn follow(app: &App, checkout: Arc<Checkout>) -> Result<(), CheckoutError> {
    let (sender, mut changes) = unbounded_channel();
    let root = checkout.root.clone();
    let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let paths = match event {
            Ok(event) if event.kind.is_access() => Vec::new(),
            Ok(event) if !event.need_rescan() => event.paths,
            _ => vec![root.clone()],
        };
        paths.into_iter().for_each(|path| _ = sender.send(path));
    })?;
    let mut follower = Follower { checkout: checkout.clone(), watcher, watched: HashSet::new() };
    follower.catch_up(app, Changed([checkout.root.clone()].into())).await?;
    if let Some(file) = &checkout.only {
        checkout.adopt(app, file).await.map_err(failed)?.map_err(CheckoutError::Unopened)?;
    }
    let app = Arc::downgrade(app);
    tokio::spawn(async move {
        while let Some(first) = changes.recv().await {
            tokio::time::sleep(SETTLING).await;
            let changed = Changed(std::iter::from_fn(|| changes.try_recv().ok()).chain([first]).collect());
            let Some(app) = app.upgrade() else { return };
            if let Err(error) = follower.catch_up(&app, changed).await {
                tracing::error!("a change on disk was not followed: {error}");
            }
        }
    });
    Ok(())
}

fn failed(error: ApiError) -> CheckoutError {
    CheckoutError::Unopened(error.detail())
}

struct Changed(HashSet<PathBuf>);

impl Changed {
    fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|part| self.0.contains(part))
    }

    fn has_named(&self, name: &str) -> bool {
        self.0.iter().any(|path| path.ends_with(name))
    }
}

/// It watches folders, since a file that is saved by renaming is a new one. It watches them one by one, so that
/// `node_modules` does not use up the system's watches.
struct Follower {
    checkout: Arc<Checkout>,
    watcher: RecommendedWatcher,
    watched: HashSet<PathBuf>,
}

impl Follower {
    async fn catch_up(&mut self, app: &App, mut changed: Changed) -> Result<(), CheckoutError> {
        // A folder that has been removed and made again has lost its watch.
        self.watched.retain(|folder| !changed.covers(folder));
        while !changed.0.is_empty() {
            let survey = self.survey(&changed).await.map_err(failed)?;
            let mut added = self.watch(survey.iter().flat_map(|survey| &survey.folders).map(PathBuf::as_path))?;
            if !added.is_empty() {
                // What came between the survey and the watch would be missed, so survey again.
                changed.0.extend(added);
                continue;
            }
            self.checkout.take_in_all(app, &changed, survey).await.map_err(failed)?;
            for tie in self.checkout.all_tied().iter().map(|tied| tied.tie()) {
                let needed = tie.imports.iter().map(PathBuf::as_path).chain(tie.settings());
                added.extend(self.watch(needed.filter_map(Path::parent))?);
            }
            changed = Changed(added);
        }
        Ok(())
    }

    /// None if no file can have come or gone, as after a save of our own.
    async fn survey(&self, changed: &Changed) -> ApiResult<Option<Survey>> {
        let ties: Vec<Tie> = self.checkout.all_tied().iter().map(|tied| tied.tie()).collect();
        let known: HashSet<&Path> = ties.iter().flat_map(Tie::files).collect();
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_routine =
            |path: &PathBuf| known.contains(path.as_path()) || is_hidden(path) && !self.checkout.root.starts_with(path);
        if changed.0.iter().all(is_routine) && !changed.has_named(".gitignore") {
            return Ok(None);
        }
        let checkout = self.checkout.clone();
        heavy(move || Some(checkout.survey())).await
    }

    /// Watches each folder, or while it is missing the nearest around it. Returns those that are new.
    fn watch<'p>(&mut self, folders: impl Iterator<Item = &'p Path>) -> notify::Result<HashSet<PathBuf>> {
        let mut added = HashSet::new();
        for folder in folders.filter_map(|folder| folder.ancestors().find(|folder| folder.is_dir())) {
            if self.watched.insert(folder.into()) {
                match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                    Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => return Err(error),
                    // Otherwise it has just gone, or may not be read.
                    _ => added.insert(folder.into()),
                };
            }
        }
        Ok(added)
    }
}

impl Checkout {
    async fn take_in_all(self: &Arc<Self>, app: &App, changed: &Changed, survey: Option<Survey>) -> ApiResult<()> {
        let mut known = HashSet::new();
        for tied in self.all_tied() {
            let _turn = tied.turn.lock().await;
            let mut tie = tied.tie();
            known.insert(tie.path().to_owned());
            let has_new_imports = tie.imports.iter().any(|file| changed.covers(file));
            if has_new_imports {
                tie.forget_flow();
            }
            let is_touched = tie.files().any(|file| changed.covers(file));
            if is_touched || has_new_imports || changed.has_named(settings::FILENAME) {
                self.take_in(app, &tied, tie).await?;
            }
        }
        let Some(Survey { files, .. }) = survey else { return Ok(()) };
        let present: HashSet<&PathBuf> = files.iter().collect();
        locked(&self.strangers).retain(|file, _| present.contains(file));
        for file in files.iter().filter(|file| !known.contains(*file)) {
            // A broken module may have been mended in a file that it imports.
            let is_no_flow = locked(&self.strangers).get(file) == Some(&None);
            if !is_no_flow || changed.covers(file) {
                self.adopt(app, file).await?.ok();
            }
        }
        Ok(())
    }

    /// Commits what has changed on disk since `tie` saw it, and gives the draft. The caller holds the turn.
    pub(super) async fn take_in(self: &Arc<Self>, app: &App, tied: &Tied, mut tie: Tie) -> ApiResult<Arc<Document>> {
        let flow = app.store.flow(&tied.id).await?.ok_or(ApiError::NoSuchFlow)?;
        let (revision, draft) = app.drafts.document(&flow).await?;
        let (checkout, seed) = (self.clone(), getrandom::u64().map_err(StoreError::from)?);
        let looked = heavy(move || {
            let mut news = News::none(draft, seed);
            tie.look(&mut news, &*checkout.reader);
            (tie, news)
        });
        let (tie, News { document, edits, .. }) = looked.await?;
        if !edits.is_empty() {
            let batch = Batch { id: BatchId(format!("disk-{seed:x}")), edits };
            app.drafts.commit(&flow.id, &PersonId::disk(), batch, Some(revision)).await?;
        }
        let now = self.on_disk(&tie);
        let before = std::mem::replace(&mut *locked(&tied.tie), tie);
        if self.on_disk(&before) != now {
            app.live.changed(&flow.id, Topic::Summary);
        }
        Ok(document)
    }
}
