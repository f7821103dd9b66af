//! One file, holding one flow or several.

mod computed;
mod export;
mod extent;
pub(crate) mod labels;
mod listing;
mod notes;
mod retype;
mod sidecar;
mod snapshot;

pub use computed::{Module, Origin, Origins, Sought};
pub use extent::Extent;
pub use listing::{Listing, Spot};
pub use notes::Note;
pub use retype::Unapplied;
pub use snapshot::{Snapshot, Source};

use crate::check::{Waiver, reading};
use crate::dialect::{self, Dialect};
use crate::edit::{Conflict, Edit, Rebase};
use crate::geometry::Point;
use crate::limits::{Excess, MAX_NODES, MAX_VALUES};
use crate::syntax::{self, Parsed, ReadError, Syntax};
use crate::testing::Kept;
use crate::tree::{At, Key, Tree};
use crate::view::{Touched, View};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What edits change.
#[derive(Clone)]
pub(crate) struct Content {
    /// The text that export splices into.
    pub source: Source,
    pub parsed: Parsed,
    pub dialect: &'static dyn Dialect,
    pub tree: Tree,
    /// By how many bytes edits have lengthened the file, roughly.
    pub growth: isize,
    /// Positions that the file has no place for.
    pub layout: FxHashMap<Key, Point>,
    pub notes: BTreeMap<Key, Note>,
    pub waivers: BTreeSet<Waiver>,
    /// Tests, mocks and the choice of engine.
    pub kept: Kept,
    /// The code that the text is the result of.
    pub origins: Option<Arc<dyn Origins>>,
}

const KEYS_MISFIT: &str = "the stored keys do not fit the stored text";

impl Content {
    pub fn read(source: Source) -> Result<Self, ReadError> {
        Self::read_from(source, None)
    }

    fn read_from(source: Source, origins: Option<Arc<dyn Origins>>) -> Result<Self, ReadError> {
        let (parsed, tree) = syntax::read_to_rewrite(&source.text, &dialect::embedded_names())?;
        let misfit = || ReadError::at("", 0, "wrong-keys", KEYS_MISFIT);
        let tree = source.keying(tree).ok_or_else(misfit)?;
        let dialect =
            dialect::recognise(tree.root(), computed::is_code(parsed.syntax(), origins.is_some())).map_err(|why| {
                ReadError::at(&source.text, tree.root().span().start as usize, reading::NOT_A_FLOW.code, why)
            })?;
        Ok(Self {
            source,
            parsed,
            dialect,
            tree,
            growth: 0,
            layout: FxHashMap::default(),
            notes: BTreeMap::new(),
            waivers: BTreeSet::new(),
            kept: Kept::default(),
            origins,
        })
    }

    /// How the file writes a bare scalar, unless it has been changed since. The tree has `on` as true and `010` as 8.
    pub fn spelling(&self, at: At<'_>) -> Option<&str> {
        syntax::spelling(&self.source.text, at)
    }
}

#[derive(Clone)]
pub struct Document {
    pub(crate) content: Content,
    pub(crate) view: View,
}

impl Document {
    /// Opens a file as it was saved.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, ReadError> {
        Self::open(syntax::text_of(bytes.as_ref())?)
    }

    /// Opens a flow of any format, which is told from the content. A flow with faults still opens.
    ///
    /// ```
    /// use flow_core::Document;
    ///
    /// let text = std::fs::read_to_string("examples/booking.yaml")?;
    /// let document = Document::open(&text)?;
    /// assert_eq!(document.dialect().id(), "superdialog");
    /// assert_eq!(document.view().flows()[0].nodes().len(), 2);
    /// assert_eq!(document.export()?, text);
    ///
    /// let Err(refusal) = Document::open("nodes: [") else { panic!("it is not YAML") };
    /// assert_eq!((refusal.code.as_str(), refusal.position.line), ("invalid-yaml", 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(text: &str) -> Result<Self, ReadError> {
        Self::open_from(text, None)
    }

    fn open_from(text: &str, origins: Option<Arc<dyn Origins>>) -> Result<Self, ReadError> {
        syntax::admit(text)?;
        let content = Content::read_from(Source { text: text.into(), keys: None }, origins)?;
        if content.tree.entry_count() > MAX_VALUES {
            return Err(Excess::Values.at("", 0));
        }
        let document = Self::viewing(content);
        let past_limit = document.view.flows().iter().flat_map(|flow| flow.nodes()).nth(MAX_NODES);
        if let Some(node) = past_limit.and_then(|node| document.get(node.key)) {
            return Err(Excess::Nodes.at(text, node.span().start as usize));
        }
        Ok(document)
    }

    fn viewing(content: Content) -> Self {
        Self { view: View::of(&content), content }
    }

    pub fn dialect(&self) -> &'static dyn Dialect {
        self.content.dialect
    }

    pub(crate) fn examiner(&self) -> &'static dyn dialect::Examiner {
        dialect::examiner(self.dialect())
    }

    pub fn syntax(&self) -> Syntax {
        self.content.parsed.syntax()
    }

    pub fn root(&self) -> At<'_> {
        self.content.tree.root()
    }

    pub fn get(&self, key: Key) -> Option<At<'_>> {
        self.content.tree.get(key)
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// Applies all of `edits` exactly as they are, or none of them.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<(), Conflict> {
        let mut touched = Touched::default();
        self.content.apply_all(edits, &mut touched)?;
        self.view.refresh(&self.content, &touched);
        Ok(())
    }

    /// Applies all of `edits`, moved over whatever has changed since they were made, or none of them.
    /// Returns them as they were applied.
    pub fn rebase(&mut self, edits: &[Edit], how: Rebase) -> Result<Vec<Edit>, Conflict> {
        let mut touched = Touched::default();
        let applied = self.content.rebase_all(edits, how, &mut touched)?;
        self.view.refresh(&self.content, &touched);
        Ok(applied)
    }
}

impl Source {
    /// Gives its keys to the tree of its text. None if they do not fit.
    fn keying(&self, tree: Tree) -> Option<Tree> {
        match &self.keys {
            Some(keys) => tree.with_keys(keys),
            None => Some(tree),
        }
    }
}
