//! Names that one side changed or took away while the other went on using them.

use super::dispute::{Choice, Disputes};
use super::side::{Side, Sides};
use super::{Disagreement, Unmergeable, Whose};
use crate::Document;
use crate::edit::Transaction;
use crate::references::{Kind, Mention, Part, write};
use crate::tree::{Key, KeyMaker};
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Symbol {
    /// The flow or edge to which the name belongs, or the root for the whole file.
    scope: Key,
    kind: Kind,
    name: CompactString,
}

/// An entry, and whether it is its name that is meant.
type Place = (Key, bool);

fn place(mention: &Mention) -> Place {
    (mention.entry, mention.part == Part::Name)
}

fn defines(mention: &Mention) -> bool {
    mention.access.declares() || mention.access.sets()
}

pub(super) struct Names {
    mentions: Vec<(Symbol, Mention)>,
    defined: FxHashSet<Symbol>,
}

impl Names {
    pub fn of(document: &Document) -> Self {
        let shares_names = document.view().flows().iter().any(|flow| flow.shape.grammar().shares_names);
        let with_symbol = |mention: Mention| {
            let scope = match mention.kind {
                Kind::Flow => Key::ROOT,
                Kind::Variable | Kind::Tool if shares_names => Key::ROOT,
                Kind::Edge => mention.named_edge.unwrap_or(mention.flow),
                Kind::Variable | Kind::Tool | Kind::Node => mention.flow,
            };
            (Symbol { scope, kind: mention.kind, name: mention.name.clone() }, mention)
        };
        let mentions: Vec<_> = document.scopes().flat_map(|scope| scope.mentions).cloned().map(with_symbol).collect();
        let defined = mentions.iter().filter(|(_, mention)| defines(mention)).map(|(symbol, _)| symbol.clone());
        Self { defined: defined.collect(), mentions }
    }

    /// The entries that give something its name.
    pub fn declaring(&self) -> FxHashSet<Key> {
        let declarations = self.mentions.iter().filter(|(_, mention)| mention.access.declares());
        declarations.map(|(_, mention)| mention.entry).collect()
    }

    fn of_each<'n>(&'n self, symbols: &FxHashSet<&Symbol>) -> FxHashMap<&'n Symbol, Vec<&'n Mention>> {
        let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (symbol, mention) in self.mentions.iter().filter(|(symbol, _)| symbols.contains(symbol)) {
            found.entry(symbol).or_default().push(mention);
        }
        found
    }
}

type Renames = FxHashMap<Symbol, CompactString>;

/// Makes each side's renames in the base and in the other side, so that they no longer count as changes. A name
/// that has simply gone, and that the other side newly uses, is a dispute.
pub(super) fn follow_renames(sides: &mut Sides, disputes: &mut Disputes) -> Result<(), Unmergeable> {
    let ours = renames_by(Whose::Ours, &sides.theirs, sides, disputes);
    let theirs = renames_by(Whose::Theirs, &sides.ours, sides, disputes);
    rename(&mut sides.theirs, &[&ours])?;
    rename(&mut sides.ours, &[&theirs])?;
    rename(&mut sides.base, &[&ours, &theirs])
}

fn rename(side: &mut Side, renames: &[&Renames]) -> Result<(), Unmergeable> {
    let new_name = |symbol| renames.iter().find_map(|renames| renames.get(symbol)).map(CompactString::as_str);
    let changes: Vec<(&Mention, &str)> =
        side.names.mentions.iter().filter_map(|(symbol, mention)| Some((mention, new_name(symbol)?))).collect();
    let mut keys = KeyMaker::seeded(0);
    let mut change = Transaction::new(&mut side.document.content, &mut keys);
    write(&mut change, &changes).map_err(|refusal| Unmergeable::Rename(refusal.0))
}

fn renames_by(whose: Whose, other: &Side, sides: &Sides, disputes: &mut Disputes) -> Renames {
    let (base, own) = (&sides.base.names, &sides.of(whose).names);
    let is_gone = |symbol: &&Symbol| !own.defined.contains(*symbol) && other.names.defined.contains(*symbol);
    let gone: FxHashSet<&Symbol> = base.defined.iter().filter(is_gone).collect();
    let mut renames = Renames::default();
    if gone.is_empty() {
        return renames;
    }
    let mut fresh: FxHashMap<Place, Vec<&Symbol>> = FxHashMap::default();
    for (symbol, mention) in own.mentions.iter().filter(|(symbol, _)| !base.defined.contains(symbol)) {
        fresh.entry(place(mention)).or_default().push(symbol);
    }
    let (left_over, in_other) = (own.of_each(&gone), other.names.of_each(&gone));
    for (symbol, before) in base.of_each(&gone) {
        let is_left_over = left_over.contains_key(symbol);
        let is_free = |new: &&Symbol| !is_left_over && !other.names.defined.contains(*new);
        if let Some(new) = successor(symbol, &before, &fresh).filter(is_free) {
            renames.insert(symbol.clone(), new.name.clone());
        } else if symbol.kind == Kind::Node || !is_left_over {
            let known: FxHashSet<Place> = before.iter().map(|mention| place(mention)).collect();
            let uses = in_other.get(symbol).into_iter().flatten().filter(|mention| !known.contains(&place(mention)));
            dispute_uses(whose, &before, &uses.copied().collect::<Vec<_>>(), sides, disputes);
        }
    }
    renames
}

/// The new name that stands where `old` was defined. Unless some use has followed it there, one thing was
/// deleted and another added in its place.
fn successor<'n>(old: &Symbol, before: &[&Mention], fresh: &FxHashMap<Place, Vec<&'n Symbol>>) -> Option<&'n Symbol> {
    let at = |mention: &Mention| fresh.get(&place(mention)).into_iter().flatten().copied();
    let (definitions, uses): (Vec<&Mention>, Vec<&Mention>) = before.iter().copied().partition(|it| defines(it));
    let is_followed = |new: &Symbol| uses.is_empty() || uses.iter().any(|mention| at(mention).any(|it| it == new));
    let mut candidates = definitions.into_iter().flat_map(at);
    candidates.find(|new| (new.scope, new.kind) == (old.scope, old.kind) && is_followed(new))
}

fn dispute_uses(by: Whose, before: &[&Mention], uses: &[&Mention], sides: &Sides, disputes: &mut Disputes) {
    let Some(definition) = before.iter().find(|mention| defines(mention)) else { return };
    if uses.is_empty() || uses.iter().any(|mention| defines(mention)) {
        return;
    }
    let is_node = definition.kind == Kind::Node;
    let entry = definition.node.filter(|_| is_node).unwrap_or(definition.entry);
    let holders = sides.base.get(entry).into_iter().flat_map(|at| at.ancestors()).map(|at| at.key());
    let subject = holders.take_while(|&key| !sides.of(by).has(key)).last().unwrap_or(entry);
    // Without the node, the edges that newly lead to it go too.
    let way_in = |mention: &&Mention| mention.edge.filter(|&edge| !sides.base.has(edge)).unwrap_or(mention.entry);
    let also = uses.iter().filter(|_| is_node).map(way_in).collect();
    let (kind, name) = (definition.kind, definition.name.to_string());
    disputes.add(subject, Disagreement::StillUsed { by, kind, name }, Choice::Entries(also));
}
