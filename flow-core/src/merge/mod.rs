//! Merging two files that grew from one: by field, and within a text by words.
//!
//! `reconcile` gives all three the same keys, and each side's renames are carried into the other two. The `diff`
//! from the base to theirs is then rebased onto ours, edit by edit. What does not fit is a dispute. The file is
//! written twice, with the disputes settled for either side, and markers go around the lines that differ.

mod combine;
mod comments;
mod conflict;
mod dispute;
mod markers;
mod names;
mod side;

pub use conflict::{Conflict, Disagreement};
pub use markers::Markers;
pub(crate) use markers::line_break;

use crate::Document;
use crate::syntax::{Syntax, WriteError};
use crate::tree::Tree;
use dispute::Disputes;
use side::{Side, Sides};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Ours,
    Theirs,
}

#[derive(Debug)]
pub struct Merged {
    /// Written as ours is. It has conflict markers if there are conflicts.
    pub text: String,
    /// From the top of the file down.
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unmergeable {
    #[error("one is a {0} flow and another a {1} flow")]
    Formats(&'static str, &'static str),
    #[error("one is a single flow and another a list of flows")]
    Reshaped,
    #[error("a rename on one side cannot be made on the other: {0}")]
    Rename(String),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// Runs two jobs, at the same time if the host has threads.
pub trait Workers: Sync {
    fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B);

    /// Takes what is no longer needed. A program that is about to exit need not spend time on freeing it.
    fn discard<T>(&self, spent: T) {
        drop(spent);
    }
}

/// For a host without threads.
pub struct OneByOne;

impl Workers for OneByOne {
    fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        (a(), b())
    }
}

/// Merges two changed copies of a file. `base` is none if both sides added the file.
///
/// ```
/// use flow_core::Document;
/// use flow_core::merge::{Markers, OneByOne, merge};
///
/// let text = std::fs::read_to_string("examples/booking.yaml")?;
/// // Both have changed one line, which git would call a conflict.
/// let ours = Document::open(&text.replace("name: Done", "name: Booked"))?;
/// let theirs = Document::open(&text.replace("See you then", "Goodbye"))?;
///
/// let merged = merge(Some(Document::open(&text)?), ours, theirs, &Markers::default(), &OneByOne)?;
/// assert_eq!(merged.conflicts, []);
/// assert_eq!(merged.text, text.replace("name: Done", "name: Booked").replace("See you then", "Goodbye"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn merge(
    base: Option<Document>,
    ours: Document,
    theirs: Document,
    markers: &Markers,
    workers: &impl Workers,
) -> Result<Merged, Unmergeable> {
    let base = base.unwrap_or_else(|| side::emptied(&ours));
    for other in [&base, &theirs] {
        if other.dialect().id() != ours.dialect().id() {
            return Err(Unmergeable::Formats(ours.dialect().label(), other.dialect().label()));
        }
        if other.root().value() != ours.root().value() {
            return Err(Unmergeable::Reshaped);
        }
    }
    let keyed = |document, whose| Side::keyed_like(&base, document, whose);
    let (ours, (theirs, names)) = workers.join(
        || keyed(ours, Whose::Ours),
        || workers.join(|| keyed(theirs, Whose::Theirs), || names::Names::of(&base)),
    );
    let mut sides = Sides { base: Side { document: base, names }, ours, theirs };
    let mut disputes = Disputes::default();
    names::follow_renames(&mut sides, &mut disputes)?;
    let agreed = combine::combine(&sides, &mut disputes);
    let merged = match disputes.is_empty() {
        true => Merged { text: write(&sides, agreed)?.text, conflicts: Vec::new() },
        false => with_conflicts(&sides, agreed, disputes, markers, workers)?,
    };
    workers.discard(sides);
    Ok(merged)
}

fn with_conflicts(
    sides: &Sides,
    agreed: Tree,
    mut disputes: Disputes,
    markers: &Markers,
    workers: &impl Workers,
) -> Result<Merged, WriteError> {
    disputes.include_edges(sides, &agreed);
    let settled = |whose| write(sides, disputes.settled(agreed.clone(), sides, whose));
    let (for_us, for_them) = workers.join(|| settled(Whose::Ours), || settled(Whose::Theirs));
    let marked = markers.mark(for_us?, for_them?, &disputes.reordered());
    let conflicts = conflict::describe(&disputes, sides, &marked);
    Ok(Merged { text: marked.text, conflicts })
}

/// A text, and its tree with the keys that the sides share.
struct Written {
    text: String,
    tree: Tree,
    syntax: Syntax,
}

fn write(sides: &Sides, tree: Tree) -> Result<Written, WriteError> {
    let (text, tree) = sides.ours.document.writing(&tree)?;
    let written = Written { text, tree, syntax: sides.ours.document.syntax() };
    Ok(comments::with_theirs(&written, sides).unwrap_or(written))
}
