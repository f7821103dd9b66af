//! From one dialect to another, by way of a description that belongs to none.
//!
//! ```text
//! file ──read──▶ flows ──inline, simplify──▶ flow ──write──▶ the target's own form ──its convert──▶ format
//! ```

mod anywhere;
mod constants;
mod inline;
mod known;
mod model;
mod names;
mod origin;
mod personas;
mod predicate;
mod scribe;
mod simplify;
mod text;

pub use known::Known;
pub use model::{Assignment, Call, Exit, Field, Flow, Kind, Offer, Pace, Persona, Step, When};
pub use names::{Names, humanised, identifier, tool_name};
pub use origin::{Origin, Sourced, Word};
pub use predicate::{Literal, Relation, Test};
pub use scribe::{Excuses, Scribe};
pub use text::{Reading, Text};

use super::{Conversion, ConvertError, Format, Part};
use crate::check::{Diagnostics, Severity};
use crate::dialect::{self, Dialect};
use crate::document::Document;
use crate::limits::{MAX_FILE_BYTES, MAX_NODES};
use crate::syntax::{self, Syntax};
use crate::tree::At;
use crate::view::View;
use serde_json::Value as Json;

/// All that a dialect needs in order to convert to and from every other.
pub trait Translator: Send + Sync {
    /// One for each flow of the view. Fails only if the file cannot be read at all.
    fn read(&self, root: At<'_>, view: &View, scribe: &mut Scribe<'_>) -> Result<Vec<Flow>, Diagnostics>;

    /// Why fields of these names are left out, where no writer has used them.
    fn excuses(&self) -> Excuses;

    /// A file that the dialect's own `convert` takes to `to`. The flow has no sub-flows and no personas.
    fn write(&self, flow: Flow, to: &Format, scribe: &mut Scribe<'_>) -> Result<Json, TooLarge>;

    /// Makes one file of several, if the format has a way to.
    fn bundle(&self, parts: Vec<Part>) -> Vec<Part> {
        parts
    }
}

/// Copying what the target cannot share has gone past the limits of a file.
pub struct TooLarge;

impl From<TooLarge> for ConvertError {
    fn from(_: TooLarge) -> Self {
        Self::Unsupported(format!(
            "the converted flow would have more than {MAX_NODES} nodes or {} MB, since sub-flows and global exits are \
             copied to each place that uses them; convert a part of it",
            MAX_FILE_BYTES >> 20
        ))
    }
}

/// `stem` names a flow that has no name of its own.
pub fn translate(
    source: &Document,
    stem: &str,
    target: &'static dyn Dialect,
    to: &Format,
) -> Result<Conversion, ConvertError> {
    let (reader, writer) = (dialect::translator(source.dialect()), dialect::translator(target));
    let mut scribe = Scribe::new(source);
    let flows = match reader.read(source.root(), source.view(), &mut scribe) {
        Ok(flows) => flows,
        Err(faults) => return Err(ConvertError::Faults(source.locate(faults)?)),
    };
    let roots = inline::roots(&flows);
    if roots.is_empty() || roots.iter().any(|&root| flows[root].start.is_none()) {
        let errors: Vec<_> = source.lint()?.into_iter().filter(|found| found.severity == Severity::Error).collect();
        return Err(match errors.is_empty() {
            true => ConvertError::Unsupported("the flow has no node to start at".into()),
            false => ConvertError::Faults(errors),
        });
    }
    let (mut written, mut budget) = (Vec::new(), inline::Budget::default());
    for &root in &roots {
        let mut flow = inline::whole(&flows, root, &mut budget, &mut scribe)?;
        if flow.name.value.is_empty() {
            flow.name = Word::made(stem);
        }
        flow.resolve_personas();
        flow.simplify(&mut scribe);
        let name = (roots.len() > 1).then(|| flow.name.value.clone());
        written.push(Part { name, data: writer.write(flow, to, &mut scribe)? });
    }
    let mut conversion = Conversion::default();
    let written = writer.bundle(written);
    if written.len() > 1 {
        scribe.note("Each flow that no other one runs is a file of its own.");
    }
    for Part { name, data } in written {
        let Conversion { parts, notes, .. } = finished(&data, to, &mut scribe)?;
        conversion.parts.extend(parts.into_iter().map(|part| Part { name: name.clone(), ..part }));
        // The first format is the one that was written, so its notes are of no concern.
        notes.into_iter().filter(|_| target.formats().first() != Some(to)).for_each(|note| scribe.note(note));
    }
    conversion.ledger = Some(scribe.finish(reader.excuses(), target.label()));
    Ok(conversion)
}

/// Takes what a writer has made to the format that was asked for, and charges any losses on the way to the source.
fn finished(data: &Json, to: &Format, scribe: &mut Scribe<'_>) -> Result<Conversion, ConvertError> {
    let unfit = |why: &str| ConvertError::Unsupported(format!("the flow cannot be written as `{}`: {why}", to.id));
    let made = Document::open(&syntax::print(data, Syntax::Json)).map_err(|error| unfit(&error.message))?;
    let mut conversion = made
        .examiner()
        .convert(made.root(), made.view(), to)
        .map_err(|faults| unfit(faults.0.first().map_or("it has faults", |fault| &fault.message)))?;
    if let Some(mut ledger) = conversion.ledger.take() {
        conversion.notes.extend(ledger.take_notes());
        for item in made.coverage(&ledger)?.losses() {
            let (node, why) = (item.node.as_ref().map(|node| &*node.id), item.reason.as_deref().unwrap_or_default());
            scribe.later_loss(node, item.fate, &format!("In the {}: {why}", to.label));
        }
    }
    Ok(conversion)
}
