//! Telling a renaming, and the references that followed it, from other changes of text.

use super::side::{Side, Sides};
use super::walk::{Difference, Differs, Pair};
use crate::references::words::spelt_out;
use crate::references::{Access, Evidence, Kind, Mention, Part, Scope};
use crate::tree::{At, Key};
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

pub(super) struct Rename<'d> {
    pub kind: Kind,
    pub from: CompactString,
    pub to: CompactString,
    /// The new entry that declares or sets it.
    pub at: At<'d>,
}

/// A name, with the entry within which it means one thing.
type Symbol<'d> = (Kind, Key, &'d str);

#[derive(Default)]
struct Index<'d> {
    /// The mentions in the name and the value of each entry that differs, in order.
    texts: FxHashMap<Key, Vec<(Symbol<'d>, &'d Mention)>>,
}

fn symbols<'d>(side: &Side<'d>) -> impl Iterator<Item = (Symbol<'d>, &'d Mention)> {
    side.document.scopes().flat_map(|Scope { flows, mentions }| {
        let shares_names = flows.iter().any(|flow| flow.shape.grammar().shares_names);
        mentions.iter().map(move |mention| {
            let scope = match mention.kind {
                Kind::Variable | Kind::Tool if shares_names => Key::ROOT,
                Kind::Variable | Kind::Tool | Kind::Node => mention.flow,
                Kind::Edge => mention.named_edge.unwrap_or(mention.entry),
                Kind::Flow => Key::ROOT,
            };
            ((mention.kind, scope, mention.name.as_str()), mention)
        })
    })
}

impl<'d> Index<'d> {
    fn of(side: &Side<'d>, entries: impl Iterator<Item = At<'d>>) -> Self {
        let mut texts: FxHashMap<Key, Vec<_>> = entries.map(|at| (at.key(), Vec::new())).collect();
        for (symbol, mention) in symbols(side) {
            texts.entry(mention.entry).and_modify(|found| found.push((symbol, mention)));
        }
        Self { texts }
    }

    fn within(&self, at: At<'_>, part: Part) -> impl Iterator<Item = &(Symbol<'d>, &'d Mention)> {
        self.texts.get(&at.key()).into_iter().flatten().filter(move |(_, mention)| mention.part == part)
    }
}

#[derive(Default)]
pub(super) struct Renames<'d> {
    pub all: Vec<Rename<'d>>,
    by_old_name: FxHashMap<Symbol<'d>, usize>,
    old: Index<'d>,
}

fn texts<'d>(difference: &Difference<'d>) -> Option<(Pair<'d>, Part, [&'d str; 2])> {
    match difference.what {
        Differs::Name(pair) => Some((pair, Part::Name, pair.map(At::name))),
        Differs::Value(pair) => Some((pair, Part::Value, [pair[0].as_shown()?, pair[1].as_str()?])),
        _ => None,
    }
}

impl<'d> Renames<'d> {
    pub fn among(sides: &Sides<'d>, differences: &[Difference<'d>]) -> Self {
        if differences.iter().all(|difference| texts(difference).is_none()) {
            return Self::default();
        }
        let entries = |age: usize| differences.iter().filter_map(texts).map(move |(pair, ..)| pair[age]);
        let (old, new) = (Index::of(&sides.old, entries(0)), Index::of(&sides.new, entries(1)));
        let [in_old, in_new] = [&sides.old, &sides.new]
            .map(|side| LazyCell::new(|| symbols(side).map(|(symbol, _)| symbol).collect::<FxHashSet<_>>()));
        let (mut all, mut by_old_name, mut taken) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        for (pair, part, _) in differences.iter().filter_map(texts) {
            for ((from, was), (to, is)) in old.within(pair[0], part).zip(new.within(pair[1], part)) {
                let is_rename = match was.kind {
                    _ if was.kind != is.kind || was.name == is.name => false,
                    // While either name is on both sides, some uses did not follow, and each must be seen.
                    Kind::Variable | Kind::Tool => {
                        was.access != Access::Reads
                            && !in_new.contains(&(was.kind, to.1, from.2))
                            && !in_old.contains(&(was.kind, from.1, to.2))
                    }
                    Kind::Node | Kind::Edge | Kind::Flow => was.access.declares() && is.access.declares(),
                };
                if is_rename && !by_old_name.contains_key(from) && taken.insert(to) {
                    by_old_name.insert(*from, all.len());
                    all.push(Rename { kind: was.kind, from: was.name.clone(), to: is.name.clone(), at: pair[1] });
                }
            }
        }
        Self { all, by_old_name, old }
    }

    /// The renamings that wholly account for a difference. Empty if anything else was done to its text.
    pub fn explaining(&self, difference: &Difference<'d>) -> Vec<usize> {
        let Some((pair, part, [old, new])) = texts(difference) else { return Vec::new() };
        let (mut rest, mut copied, mut used) = (Some(new), 0, Vec::new());
        for (symbol, mention) in self.old.within(pair[0], part) {
            let Some(&index) = self.by_old_name.get(symbol) else { continue };
            let name = self.all[index].to.as_str();
            rest = rest.and_then(|rest| {
                let rest = rest.strip_prefix(old.get(copied..mention.range.start)?)?;
                let set_off = || rest.strip_prefix(&spelt_out(name)).filter(|_| mention.evidence == Evidence::Spelling);
                rest.strip_prefix(name).or_else(set_off)
            });
            copied = mention.range.end;
            used.push(index);
        }
        used.sort_unstable();
        used.dedup();
        if rest.is_some() && rest == old.get(copied..) { used } else { Vec::new() }
    }
}
