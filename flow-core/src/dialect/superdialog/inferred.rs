//! The variables that the default `toolcall` adapter has the model fill in on an exit that has no schema.

use super::Form;
use super::references::BUILT_IN;
use crate::references::Inferred;
use crate::tree::At;
use crate::view::Flow;
use compact_str::CompactString;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Python's `\w`, which leaves out the vowel signs of Indian scripts although Unicode counts them as letters.
pub fn is_word_letter(letter: char) -> bool {
    let is_indian = matches!(letter, '\u{900}'..='\u{d7f}');
    let is_sign = matches!(letter as u32 % 0x80, 0x00..=0x03 | 0x3a..=0x3c | 0x3e..=0x4f | 0x55..=0x57 | 0x62..=0x63);
    crate::references::lexer::is_word_letter(letter) && !(is_indian && is_sign)
}

/// The names in `text` that stand alone between `{{` and `}}`, apart from those that the runtime never asks for.
pub fn bare_names(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split("{{").skip(1).filter_map(|rest| {
        let rest = rest.trim_start_matches('{').trim_start();
        let after = rest.trim_start_matches(is_word_letter);
        after.trim_start().starts_with("}}").then(|| &rest[..rest.len() - after.len()])
    });
    names.filter(|name| !["", "name"].contains(name) && !BUILT_IN.contains(name))
}

fn sorted<'n>(names: impl Iterator<Item = &'n str>) -> Arc<[CompactString]> {
    names.collect::<BTreeSet<_>>().into_iter().map(Into::into).collect()
}

/// They come from the instruction that the exit leads to and, only if there is one, from its own condition.
pub fn variables(root: At<'_>, form: Form, flow: &Flow) -> Vec<Inferred> {
    let tree = root.tree();
    // Of nodes with one id, the runtime reads the last.
    let nodes: FxHashMap<&str, _> = flow.nodes().iter().map(|node| (&*node.id, node.key)).collect();
    let mut of_target = FxHashMap::default();
    let inferred = flow.edges().iter().filter_map(|edge| {
        let entry = tree.get(edge.key).filter(|entry| form.schema(*entry).is_none())?;
        let target = *nodes.get(edge.target.id.as_deref()?)?;
        let read = || Some(sorted(bare_names(form.instruction(tree.get(target)?)?.as_str()?)));
        let mut names = of_target.entry(target).or_insert_with(read).clone()?;
        let condition = form.condition(entry).and_then(At::as_str).unwrap_or_default();
        if bare_names(condition).next().is_some() {
            names = sorted(names.iter().map(CompactString::as_str).chain(bare_names(condition)));
        }
        (!names.is_empty()).then_some(Inferred { edge: edge.key, names })
    });
    inferred.collect()
}
