//! Writing an edited tree into the text that it came from, and proving the result.

use super::changes::Changes;
use super::{Parsed, WriteError, json, parse, typescript, yaml};
use crate::tree::{At, Key, Tree};

/// How often a splice that fails its proof is widened before the whole file is written afresh.
const WIDENINGS: usize = 16;

/// `old` is the tree of `text`. Returns the new text, and its tree with the keys of `new`.
pub(crate) fn rewrite(
    text: &str,
    parsed: &Parsed,
    old: Tree,
    new: &Tree,
    embedded: &[&str],
) -> Result<(String, Tree), WriteError> {
    let mut changes = Changes::between(&old, new);
    if !changes.is_changed(new.root()) {
        return Ok((text.into(), old));
    }
    for attempt in 0.. {
        let (written, starts) = match parsed {
            Parsed::Json => (json::splice(text, old.root(), new.root(), &changes, embedded), Vec::new()),
            Parsed::Yaml(outline) => yaml::splice(text, outline, old.root(), new.root(), &changes, embedded),
            Parsed::TypeScript(outline) => {
                (typescript::splice(text, outline, old.root(), new.root(), &changes, embedded), Vec::new())
            }
        };
        let culprit = match parse(&written, embedded) {
            Ok((_, read)) => match first_difference(new.root(), read.root()) {
                Some(at) => Some(at),
                None => match read.with_keys(&new.keys()) {
                    Some(read) => return Ok((written, read)),
                    None => break,
                },
            },
            Err(fault) => entry_before(&starts, fault.offset).and_then(|key| new.get(key)),
        };
        if changes.is_rewritten(new.root()) {
            break;
        }
        changes.rewrite_around(culprit.filter(|_| attempt < WIDENINGS).unwrap_or(new.root()));
    }
    Err(WriteError("the text would not read back as the same flow".into()))
}

fn entry_before(starts: &[(usize, Key)], offset: usize) -> Option<Key> {
    starts.iter().rev().find(|(start, _)| *start <= offset).map(|&(_, key)| key)
}

fn first_difference<'t>(meant: At<'t>, read: At<'_>) -> Option<At<'t>> {
    let (mut read, mut last) = (read.walk(), meant);
    for (depth, at) in meant.walk() {
        match read.next() {
            Some((level, _)) if level > depth => return Some(last),
            Some((level, other))
                if (level, other.full_name(), other.value()) == (depth, at.full_name(), at.value()) =>
            {
                last = at
            }
            _ => return Some(at),
        }
    }
    read.next().map(|_| last)
}
