//! One flow's files as they were last seen, and the edits that follow from what has changed in them.

use super::disk::Found;
use super::{Beside, Granted, Reader};
use flow_core::Document;
use flow_core::check::{Waiver, reading, settings};
use flow_core::dialect::resembles_flow;
use flow_core::edit::Edit;
use flow_core::syntax::{ReadError, text_of};
use flow_core::testing::Suite;
use flow_core::tree::KeyMaker;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Tie {
    pub(super) flow: Watched,
    pub(super) layout: Watched,
    pub(super) tests: Watched,
    /// Wherever those two may be.
    candidates: Arc<[PathBuf]>,
    /// The settings that apply, and why they cannot be read.
    settings: Option<(PathBuf, Option<String>)>,
    pub shared: Vec<Waiver>,
    pub is_computed: bool,
    pub imports: Vec<PathBuf>,
}

#[derive(Clone)]
pub(super) struct Watched {
    pub path: PathBuf,
    pub seen: Found,
    /// Why the draft does not have what was seen.
    pub trouble: Option<String>,
}

impl Watched {
    pub fn unseen(path: PathBuf) -> Self {
        Self { path, seen: Found::Nothing, trouble: None }
    }

    fn look_at(&mut self, path: PathBuf) -> bool {
        self.path = path;
        self.look()
    }

    /// Returns whether it has changed.
    pub fn look(&mut self) -> bool {
        let found = Found::at(&self.path);
        std::mem::replace(&mut self.seen, found) != self.seen
    }

    pub fn text(&self) -> Result<Option<&str>, String> {
        match &self.seen {
            Found::Nothing => Ok(None),
            Found::Bytes(bytes) => text_of(bytes).map(Some).map_err(said),
            Found::Unreadable(why) => Err(why.clone()),
        }
    }
}

/// Why a file gives no flow.
pub struct Stranger {
    pub why: String,
    pub looks_like_flow: bool,
}

/// A draft, and the edits that have brought it up to date with the disk.
pub struct News {
    pub document: Arc<Document>,
    pub edits: Vec<Edit>,
    keys: KeyMaker,
}

impl News {
    pub fn none(document: Arc<Document>, seed: u64) -> Self {
        Self { document, edits: Vec::new(), keys: KeyMaker::seeded(seed) }
    }

    /// Returns the trouble, if the edits could not be made.
    fn add(&mut self, make: impl FnOnce(&Document, &mut KeyMaker) -> Result<Vec<Edit>, String>) -> Option<String> {
        let added = make(&self.document, &mut self.keys).and_then(|edits| {
            if !edits.is_empty() {
                let applied = Arc::make_mut(&mut self.document).apply(&edits);
                applied.map_err(|_| "it holds more than the limits allow".to_owned())?;
            }
            self.edits.extend(edits);
            Ok(())
        });
        added.err()
    }
}

impl Tie {
    pub fn open(path: &Path, reader: &dyn Reader, seed: u64) -> Result<(Self, Arc<Document>), Stranger> {
        let mut tie = Self {
            flow: Watched::unseen(path.into()),
            layout: Watched::unseen(PathBuf::new()),
            tests: Watched::unseen(PathBuf::new()),
            candidates: Beside::candidates(path).collect(),
            shared: Vec::new(),
            settings: None,
            is_computed: false,
            imports: Vec::new(),
        };
        tie.flow.look();
        let mut news = News::none(tie.read_flow(reader)?.into(), seed);
        tie.look_beside(&mut news, reader);
        Ok((tie, news.document))
    }

    pub fn path(&self) -> &Path {
        &self.flow.path
    }

    pub fn is_gone(&self) -> bool {
        self.flow.seen == Found::Nothing
    }

    /// The flow's own and those beside it.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.candidates.iter().chain([&self.flow.path]).map(PathBuf::as_path)
    }

    pub fn settings(&self) -> Option<&Path> {
        self.settings.as_ref().map(|(path, _)| path.as_path())
    }

    pub fn troubles(&self) -> impl Iterator<Item = (&Path, &str)> {
        let own = [&self.flow, &self.layout, &self.tests].map(|file| (&file.path, &file.trouble));
        let all = own.into_iter().chain(self.settings.iter().map(|(path, trouble)| (path, trouble)));
        all.filter_map(|(path, trouble)| Some((path.as_path(), trouble.as_deref()?)))
    }

    /// Has the next look read the flow again, as when what it imports has changed.
    pub fn forget_flow(&mut self) {
        self.flow.seen = Found::Unreadable(String::new());
    }

    pub fn look(&mut self, news: &mut News, reader: &dyn Reader) {
        if self.flow.look() {
            let read = self.read_flow(reader).map_err(|stranger| stranger.why);
            self.flow.trouble = news.add(|draft, keys| {
                let text = read?.source().text.clone();
                let is_new = draft.export().ok().as_deref() != Some(&*text);
                is_new.then(|| draft.replace_source(&text, keys).map_err(said)).into_iter().collect()
            });
        }
        self.look_beside(news, reader);
    }

    fn read_flow(&mut self, reader: &dyn Reader) -> Result<Document, Stranger> {
        let stranger = |why, looks_like_flow| Stranger { why, looks_like_flow };
        let text = self.flow.text().map_err(|why| stranger(why, false))?;
        let text = text.ok_or_else(|| stranger("it has been deleted or moved".into(), false))?;
        let error = match Document::open(text) {
            Ok(document) => {
                (self.is_computed, self.imports) = (false, Vec::new());
                return Ok(document);
            }
            Err(error) => error,
        };
        let Some(evaluated) = reader.evaluate(&self.flow.path) else {
            let looks_like_flow = error.code != reading::NOT_A_FLOW.code && resembles_flow(text);
            return Err(stranger(said(error), looks_like_flow));
        };
        self.imports = evaluated.imports;
        self.is_computed |= evaluated.document.is_ok();
        evaluated.document.map_err(|why| stranger(why, true))
    }

    fn look_beside(&mut self, news: &mut News, reader: &dyn Reader) {
        // A new text of the flow may have nodes that the layout has named all along.
        if self.layout.look_at(Beside::Layout.read_from(&self.flow.path)) || !news.edits.is_empty() {
            self.layout.trouble = news.add(|draft, keys| draft.layout_edits(self.layout.text()?, keys).map_err(said));
        }
        if self.tests.look_at(Beside::Tests.read_from(&self.flow.path)) {
            self.tests.trouble = news.add(|draft, keys| Ok(draft.suite_edits(&self.suite()?, keys)));
        }
        let mut above = self.flow.path.ancestors().skip(1).map(|folder| folder.join(settings::FILENAME));
        let nearest = above.find(|file| file.is_file());
        let trouble = news.add(|draft, _| {
            let granted = nearest.as_ref().map(|settings| reader.waivers(settings, &self.flow.path, draft));
            let Granted { all: granted, shared } = granted.transpose()?.unwrap_or_default();
            self.shared = shared;
            let revoked = draft.waivers().difference(&granted).cloned().map(Edit::Revoke);
            Ok(revoked.chain(granted.difference(draft.waivers()).cloned().map(Edit::Grant)).collect())
        });
        self.settings = nearest.map(|path| (path, trouble));
    }

    fn suite(&self) -> Result<Suite, String> {
        let suite = Suite::read(self.tests.text()?.unwrap_or_default()).map_err(said)?;
        match &suite.file {
            Some(other) if Path::new(other).file_name() != self.flow.path.file_name() => {
                Err(format!("it holds the tests of another flow, `{other}`"))
            }
            _ => Ok(suite),
        }
    }
}

fn said(error: ReadError) -> String {
    error.to_string()
}
