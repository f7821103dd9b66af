//! Telling a renaming, and the references that followed it, from other changes of text.

use super::side::{Side, Sides};
use super::walk::{Difference, Differs, Pair};
use crate::references::words::spelt_out;
use crate::references::{Access, Evidence, Kind, Mention, Part, mentions};
use crate::tree::{At, Key};
use crate::view::Flow;
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Rename<'d> {
    pub kind: Kind,
    pub from: CompactString,
    pub to: CompactString,
    /// The new entry that declares or sets it.
    pub at: At<'d>,
}

/// A name, with the entry within which it means one thing.
type Symbol = (Kind, Key, CompactString);

#[derive(Default)]
struct Index {
    /// The mentions in each entry's name and in its value, in order.
    texts: FxHashMap<Key, Vec<(Symbol, Mention)>>,
    symbols: FxHashSet<Symbol>,
}

impl Index {
    fn of(side: &Side<'_>) -> Self {
        let (mut index, flows) = (Self::default(), side.document.view().flows());
        let (sharing, apart): (Vec<&Flow>, Vec<&Flow>) =
            flows.iter().partition(|flow| flow.shape.grammar().shares_names);
        let sets = apart.chunks(1).map(|flows| (flows, flows[0].key)).chain([(&sharing[..], Key::ROOT)]);
        for (flows, shared) in sets {
            for mention in mentions(side.document.root(), flows) {
                let scope = match mention.kind {
                    Kind::Variable | Kind::Tool => shared,
                    Kind::Node => mention.flow,
                    Kind::Edge => mention.named_edge.unwrap_or(mention.entry),
                    Kind::Flow => Key::ROOT,
                };
                let symbol = (mention.kind, scope, mention.name.clone());
                if matches!(mention.kind, Kind::Variable | Kind::Tool) {
                    index.symbols.insert(symbol.clone());
                }
                index.texts.entry(mention.entry).or_default().push((symbol, mention));
            }
        }
        index
    }

    fn within(&self, at: At<'_>, part: Part) -> impl Iterator<Item = &(Symbol, Mention)> {
        self.texts.get(&at.key()).into_iter().flatten().filter(move |(_, mention)| mention.part == part)
    }
}

#[derive(Default)]
pub(super) struct Renames<'d> {
    pub all: Vec<Rename<'d>>,
    by_old_name: FxHashMap<Symbol, usize>,
    old: Index,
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
        let (old, new) = (Index::of(&sides.old), Index::of(&sides.new));
        let (mut all, mut by_old_name, mut taken) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        for (pair, part, _) in differences.iter().filter_map(texts) {
            for ((from, was), (to, is)) in old.within(pair[0], part).zip(new.within(pair[1], part)) {
                let is_rename = match was.kind {
                    _ if was.kind != is.kind || was.name == is.name => false,
                    // While either name is on both sides, some uses did not follow, and each must be seen.
                    Kind::Variable | Kind::Tool => {
                        was.access != Access::Reads
                            && !new.symbols.contains(&(was.kind, to.1, was.name.clone()))
                            && !old.symbols.contains(&(was.kind, from.1, is.name.clone()))
                    }
                    Kind::Node | Kind::Edge | Kind::Flow => was.access.declares() && is.access.declares(),
                };
                if is_rename && !by_old_name.contains_key(from) && taken.insert(to) {
                    by_old_name.insert(from.clone(), all.len());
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
