//! Writing new names in place of old ones.

use super::index::{candidates, settle, text_of};
use super::{Evidence, Kind, Mention, Part, words};
use crate::edit::Transaction;
use crate::intent::Refusal;
use crate::text::spliced;
use crate::tree::Key;
use crate::view::Flow;
use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde_json::json;

/// New names, by kind and old name.
#[derive(Clone, Debug, Default)]
pub struct Renames(FxHashMap<(Kind, CompactString), CompactString>);

impl Renames {
    pub fn insert(&mut self, kind: Kind, old: &str, new: &str) {
        self.0.insert((kind, old.into()), new.into());
    }

    fn of(&self, mention: &Mention) -> Option<&str> {
        self.0.get(&(mention.kind, mention.name.clone())).map(CompactString::as_str)
    }
}

/// Renames, all at once, what the entry `subtree` of `flow` and those below it declare, set and read.
///
/// The entry may be new in this transaction, as after a paste. The ids of edges and the names of tools are
/// rewritten along with their uses. A node's own id and the ends of edges are the graph's, and are left alone.
pub fn rewrite_within(
    change: &mut Transaction<'_>,
    flow: &Flow,
    subtree: Key,
    renames: &Renames,
) -> Result<(), Refusal> {
    let mut found = Vec::new();
    candidates(change.at(subtree)?, flow, &mut found);
    settle(&mut found, &mut |mention| mention.evidence == Evidence::Syntax || renames.of(mention).is_some());
    let changes: Vec<(&Mention, &str)> =
        found.iter().filter_map(|mention| Some((mention, renames.of(mention)?))).collect();
    write(change, &changes)
}

/// Gives each mention its new name. Those of one text must be together and in order.
pub(crate) fn write(change: &mut Transaction<'_>, changes: &[(&Mention, &str)]) -> Result<(), Refusal> {
    for run in changes.chunk_by(|(a, _), (b, _)| (a.entry, a.part) == (b.entry, b.part)) {
        let Mention { entry, part, .. } = *run[0].0;
        let written = |&(mention, name): &(&Mention, &str)| match mention.evidence {
            // An ordinary word would be lost in the sentence, to the model and to the next renaming.
            Evidence::Spelling if mention.name != name => (mention.range.clone(), words::spelt_out(name)),
            _ => (mention.range.clone(), name.to_owned()),
        };
        let new = spliced(text_of(change.at(entry)?, part), run.iter().map(written));
        match part {
            Part::Name => change.rename(entry, &new)?,
            Part::Value => change.set(&entry.into(), &json!(new)).map(drop)?,
        }
    }
    Ok(())
}
