//! Which files are flows, and giving each a draft.

use super::tie::Tie;
use super::{Checkout, Tied, locked};
use crate::App;
use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult};
use crate::store::{Contents, NewFlow, StoreError};
use flow_core::filenames::{is_layout_name, is_suite_name, layout_name, suite_name};
use flow_core::sync::FlowSummary;
use flow_core::team::PersonId;
use ignore::WalkBuilder;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Survey {
    pub folders: Vec<PathBuf>,
    /// Those that may be flows.
    pub files: Vec<PathBuf>,
}

impl Checkout {
    /// It passes over links, hidden entries and whatever git ignores.
    pub(super) fn survey(self: &Arc<Self>) -> Survey {
        let mut survey = Survey { folders: vec![self.root.clone()], files: self.only.iter().cloned().collect() };
        if self.only.is_some() {
            return survey;
        }
        let checkout = self.clone();
        let mut walk = WalkBuilder::new(&self.root);
        walk.ignore(false).filter_entry(move |entry| checkout.reader.is_searched(entry.path()));
        for entry in walk.build().flatten().filter(|entry| entry.depth() > 0) {
            let name = entry.file_name().to_string_lossy();
            let is_beside = is_suite_name(&name) || is_layout_name(&name);
            match entry.file_type() {
                Some(kind) if kind.is_dir() => survey.folders.push(entry.into_path()),
                Some(kind) if kind.is_file() && !is_beside => survey.files.push(entry.into_path()),
                _ => {}
            }
        }
        survey
    }

    /// The id of the file's flow, or why it has none.
    pub(super) async fn adopt(self: &Arc<Self>, app: &App, file: &Path) -> ApiResult<Result<String, String>> {
        let _adopting = self.adopting.lock().await;
        if let Some(tied) = self.all_tied().iter().find(|tied| locked(&tied.tie).path() == file) {
            return Ok(Ok(tied.id.clone()));
        }
        let (checkout, path, seed) = (self.clone(), file.to_owned(), getrandom::u64().map_err(StoreError::from)?);
        let opened = heavy(move || {
            let (tie, document) = Tie::open(&path, &*checkout.reader, seed)?;
            Ok((tie, Contents::of(&document), document.snapshot()))
        });
        let (tie, contents, snapshot) = match opened.await? {
            Ok(opened) => opened,
            Err(super::tie::Stranger { why, looks_like_flow }) => {
                locked(&self.strangers).insert(file.into(), looks_like_flow.then(|| why.clone()));
                return Ok(Err(why));
            }
        };
        let filename = crate::names::one_line(&file.file_name().unwrap_or_default().to_string_lossy());
        let new = NewFlow { name: self.name_of(file), filename, contents, snapshot, by: PersonId::owner() };
        let id = app.store.create_flow(&new).await?.id;
        locked(&self.strangers).remove(file);
        locked(&self.ties)
            .insert(id.clone(), Arc::new(Tied { id: id.clone(), turn: Default::default(), tie: tie.into() }));
        Ok(Ok(id))
    }

    /// Makes a file at the top of the folder. A name that is taken gets a number.
    pub(crate) async fn create(self: &Arc<Self>, app: &App, filename: &str, text: &str) -> ApiResult<FlowSummary> {
        self.create_with(app, filename, text, None).await
    }

    /// The same, with a file of `tests` beside it.
    pub(crate) async fn create_with(
        self: &Arc<Self>,
        app: &App,
        filename: &str,
        text: &str,
        tests: Option<&str>,
    ) -> ApiResult<FlowSummary> {
        let (stem, ending) = filename.split_once('.').unwrap_or((filename, "json"));
        let numbered = (2..).map(|number| format!("{stem}-{number}.{ending}"));
        // Nor may it take over the tests or the layout of another flow.
        let is_free = |name: &String| {
            let names = [name.clone(), suite_name(name), layout_name(name)];
            let is_claimed =
                |path: &Path| self.all_tied().iter().any(|tied| tied.tie().files().any(|file| file == path));
            names
                .map(|name| self.root.join(name))
                .iter()
                .all(|path| path.symlink_metadata().is_err() && !is_claimed(path))
        };
        let name = [filename.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let path = self.root.join(&name);
        let unmade = |why: String| ApiError::NotNow("not-written", format!("The file could not be made: {why}."));
        // The tests first, so that the flow has them even if the watcher finds it at once.
        for (name, text) in tests.map(|tests| (suite_name(&name), tests)).into_iter().chain([(name, text)]) {
            let file = std::fs::File::create_new(self.root.join(name));
            file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| unmade(error.to_string()))?;
        }
        let id = self.adopt(app, &path).await?.map_err(unmade)?;
        Ok(self.described(app.store.flow(&id).await?.ok_or(ApiError::NoSuchFlow)?))
    }
}
