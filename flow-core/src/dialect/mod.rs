//! The formats. Only the folders below know one; everything else goes through these traits.

mod examiner;
mod manner;
mod model;
mod not_a_flow;
mod opening;
pub(crate) mod positions;
mod pydantic;
mod python;
mod resemblance;
pub(crate) mod superdialog;
pub(crate) mod turing;
pub(crate) mod vfdl;

pub use examiner::Examiner;
pub use model::{Briefings, Map, Model};
pub use resemblance::resembles_flow;

use crate::catalog::{ExitKind, Field, NodeKind};
use crate::clipboard::Clipper;
use crate::convert::Format;
use crate::convert::neutral::Translator;
use crate::document::Document;
use crate::edit::{Address, Transaction};
use crate::flows::Bundler;
use crate::intent::Refusal;
use crate::references::{Grammar, Inferred};
use crate::run::{Mode, Program, Standalone, Unrunnable};
use crate::schema::Describer;
use crate::syntax::ReadError;
use crate::tree::{At, Key};
use crate::view::{Edge, Exit, Flow, FlowFacts, Node, NodeFacts, Port};

/// A table for each trait, so that a program holds only what it uses: the pages have no rules and no engines.
macro_rules! register {
    ($($dialect:expr),*) => {
        /// In the order in which they are asked to recognise a file.
        pub const DIALECTS: &[&dyn Dialect] = &[$(&$dialect),*];
        const EXAMINERS: &[&dyn Examiner] = &[$(&$dialect),*];
        const DESCRIBERS: &[&dyn Describer] = &[$(&$dialect),*];
        const TRANSLATORS: &[&dyn Translator] = &[$(&$dialect),*];
        const RUNTIMES: &[&dyn Runtime] = &[$(&$dialect),*];
    };
}

register!(turing::Turing, superdialog::SuperDialog, vfdl::Vfdl);

fn row_of(dialect: &dyn Dialect) -> usize {
    DIALECTS.iter().position(|known| known.id() == dialect.id()).unwrap_or_default()
}

pub fn examiner(dialect: &dyn Dialect) -> &'static dyn Examiner {
    EXAMINERS[row_of(dialect)]
}

pub(crate) fn describer(dialect: &dyn Dialect) -> &'static dyn Describer {
    DESCRIBERS[row_of(dialect)]
}

pub(crate) fn runtime(dialect: &dyn Dialect) -> &'static dyn Runtime {
    RUNTIMES[row_of(dialect)]
}

pub(crate) fn translator(dialect: &dyn Dialect) -> &'static dyn Translator {
    TRANSLATORS[row_of(dialect)]
}

pub fn by_id(id: &str) -> Option<&'static dyn Dialect> {
    DIALECTS.iter().copied().find(|dialect| dialect.id() == id)
}

/// The dialect of a file, or else what the file seems to be instead.
pub(crate) fn recognise(root: At<'_>, is_code: bool) -> Result<&'static dyn Dialect, String> {
    let fits = |dialect: &&dyn Dialect| is_code && dialect.recognises_code(root) || dialect.recognises(root);
    DIALECTS.iter().copied().find(fits).ok_or_else(|| not_a_flow::explain(root))
}

pub(crate) fn embedded_names() -> Vec<&'static str> {
    DIALECTS.iter().flat_map(|dialect| dialect.embedded_names()).copied().collect()
}

pub(crate) fn node_holders() -> Vec<&'static str> {
    DIALECTS.iter().map(|dialect| dialect.node_holder()).collect()
}

pub trait Dialect: Send + Sync {
    /// Stable: it is stored, and sent by the API.
    fn id(&self) -> &'static str;

    fn label(&self) -> &'static str;

    /// By content alone. Generous, since a broken flow must still open.
    fn recognises(&self, root: At<'_>) -> bool;

    /// More generous still, for what a module exports, if its flows are written as code.
    fn recognises_code(&self, _root: At<'_>) -> bool {
        false
    }

    /// What a file that it does not recognise is, if that is a relative of its flows.
    fn explain_relative(&self, _root: At<'_>) -> Option<String> {
        None
    }

    /// The names of text entries that hold a JSON object.
    fn embedded_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// The name of the list or map of a flow's nodes, by which a huge file's are counted before it is read.
    fn node_holder(&self) -> &'static str {
        "nodes"
    }

    /// Further names of entries that show a text which cannot be parsed to be meant as one of its flows.
    fn telltale_names(&self) -> &'static [&'static str] {
        &[]
    }

    /// The suffixes of its formats that the files beside a flow leave out of their names.
    fn silent_suffixes(&self) -> &'static [&'static str] {
        &[]
    }

    /// The flows of the file, whatever edits have made of it.
    fn flows(&self, root: At<'_>) -> Vec<FlowFacts>;

    /// What the file calls itself, if anything.
    fn title(&self, root: At<'_>) -> Option<String>;

    /// The ranges of a prose field's text that are said word for word, in order.
    fn speech(&self, _field: &Field, text: &str) -> Vec<crate::script::Speech> {
        crate::script::quoting::cued(text)
    }

    /// The formats that `convert` writes.
    fn formats(&self) -> &'static [Format];

    /// The engines that run its files, with [`Mode::FLOW`] first.
    fn modes(&self) -> &'static [Mode] {
        &[Mode::FLOW]
    }

    /// The smallest file that opens as this dialect, and stays so whatever is then added to it.
    fn empty_flow(&self) -> &'static str;

    fn clipper(&self) -> &'static dyn Clipper;

    /// None if its files hold one flow each.
    fn bundler(&self) -> Option<&'static dyn Bundler> {
        None
    }
}

pub(crate) trait Runtime: Send + Sync {
    /// The [`crate::run::Engine::NAME`] of what `load` gives, which is needed also when that fails.
    fn engine_name(&self, mode: &Mode) -> &'static str;

    fn load(&self, document: &Document, mode: &Mode) -> Result<Program, Unrunnable>;

    /// None unless the file is a relative of its flows that one of its engines runs. `root` is that of `text`.
    fn load_standalone(&self, _text: &str, _root: At<'_>) -> Option<Result<Standalone, Vec<ReadError>>> {
        None
    }
}

/// One of the ways in which a dialect writes a graph down.
///
/// The methods that edit get the flow as it was before the transaction.
pub trait Shape: Send + Sync {
    /// Unique within its dialect, and shown to people.
    fn label(&self) -> &'static str;

    /// The kinds of node that can be added.
    fn palette(&self) -> &'static [&'static NodeKind];

    /// Reads one of `FlowFacts::nodes`. The result is cached, so it must depend on that entry alone.
    fn node(&self, node: At<'_>) -> NodeFacts;

    /// Where its flows name variables, edges, tools and other flows.
    fn grammar(&self) -> &'static Grammar {
        &Grammar::NONE
    }

    /// The variables that the runtime sets on edges which do not name them.
    fn inferred_variables(&self, _root: At<'_>, _flow: &Flow) -> Vec<Inferred> {
        Vec::new()
    }

    /// Whether the positions in the file were made up by a tool and mean nothing.
    fn has_placeholder_layout(&self, _flow: &Flow) -> bool {
        false
    }

    fn sections(&self, root: At<'_>, flow: &Flow, subject: Subject<'_>) -> Vec<Section>;

    /// The names of entries that the canvas or the dialect looks after, which the inspector leaves out of "Other fields".
    fn drawn_names(&self, _subject: Subject<'_>) -> &'static [&'static str] {
        &[]
    }

    /// The ids of the flows that a node runs.
    fn calls<'t>(&self, _node: At<'t>) -> Vec<&'t str> {
        Vec::new()
    }

    /// Adds a node with an unused id, and returns its key. The caller positions it.
    fn add_node(&self, change: &mut Transaction<'_>, flow: &Flow, kind: &'static NodeKind) -> Result<Key, Refusal>;

    /// Adds an edge and returns its key. `exit` has no edge yet; without one, a new exit is made.
    fn connect(
        &self,
        change: &mut Transaction<'_>,
        flow: &Flow,
        from: &Node,
        exit: Option<&Exit>,
        to: &Node,
    ) -> Result<Key, Refusal>;

    fn disconnect(&self, change: &mut Transaction<'_>, _flow: &Flow, edge: &Edge) -> Result<(), Refusal> {
        change.remove(edge.key)
    }

    /// The entry whose place among its siblings gives a port its place on the card. None if that is fixed.
    fn entry_of_port(&self, _node: At<'_>, port: &Port) -> Option<Key> {
        port.declared_by
    }

    /// The kinds of exit to choose among, the one that `connect` makes first. None if exits are all alike.
    fn exit_kinds(&self) -> &'static [ExitKind] {
        &[]
    }

    /// Which of `exit_kinds` an edge is.
    fn exit_kind(&self, _root: At<'_>, _edge: &Edge) -> Option<&'static ExitKind> {
        None
    }

    /// Adds an exit of one of `exit_kinds` that leads to the id `to`, perhaps in place of another. Returns its edge.
    fn add_exit(
        &self,
        _change: &mut Transaction<'_>,
        _flow: &Flow,
        _from: &Node,
        _to: &str,
        _kind: &ExitKind,
        _replacing: Option<&Edge>,
    ) -> Result<Key, Refusal> {
        Err(Refusal("This format has only one kind of exit".into()))
    }

    /// Mends what depends on the fields of `node`, which have just been changed.
    fn after_field_change(&self, _change: &mut Transaction<'_>, _flow: &Flow, _node: &Node) -> Result<(), Refusal> {
        Ok(())
    }
}

/// What the inspector is looking at.
#[derive(Clone, Copy)]
pub enum Subject<'v> {
    Flow,
    Node(&'v Node),
    Edge(&'v Edge),
}

/// A run of fields in the inspector.
#[derive(Clone, Debug)]
pub struct Section {
    pub title: Option<&'static str>,
    /// The map that holds the fields.
    pub owner: Address,
    pub fields: &'static [Field],
}
