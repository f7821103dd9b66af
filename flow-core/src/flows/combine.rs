//! Several files as one.

use super::enclose::enclose;
use crate::document::Document;
use crate::edit::Transaction;
use crate::filenames::stem_of;
use crate::intent::Refusal;
use crate::tree::{At, Key, KeyMaker};

/// The text of one file that holds the flows of all `files`, each given with its name. The first keeps its text, and
/// the others are written in its manner.
pub fn combine(files: &[(String, Document)]) -> Result<String, Refusal> {
    let [(first_name, first), rest @ ..] = files else { return Err(Refusal("There are no files to combine".into())) };
    let dialect = first.dialect();
    if let Some((name, other)) = rest.iter().find(|(_, other)| other.dialect().id() != dialect.id()) {
        let (theirs, ours) = (other.dialect().label(), dialect.label());
        return Err(Refusal(format!("`{name}` is a {theirs} file, so it cannot join a {ours} one")));
    }
    let bundler = dialect.bundler().ok_or_else(|| Refusal(format!("A {} file holds one flow", dialect.label())))?;

    let (mut all, mut keys) = (first.clone(), KeyMaker::seeded(0));
    let change = &mut Transaction::new(&mut all.content, &mut keys);
    if bundler.holder(first.root()).is_none() {
        enclose(change, bundler, Some(stem_of(first_name)))?;
    }
    let holder = bundler.holder(change.at(Key::ROOT)?).ok_or_else(Refusal::gone)?.key();
    for (name, file) in rest {
        let flows = file.view().flows().iter().filter_map(|flow| file.get(flow.key));
        bundler.adopt(change, holder, stem_of(name), flows.map(At::to_subtree).collect())?;
    }
    bundler.link(change)?;
    all.export().map_err(|error| Refusal(error.to_string()))
}
