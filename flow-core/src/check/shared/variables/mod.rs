//! Variables that are read before they have a value, or that are never read.

mod chart;
mod solve;
mod trace;
pub mod unset;
pub mod unused;

use super::common::{BAD_TEMPLATE, WRONG_TYPE};
use super::context::Context;
use crate::check::conduct::{Act, Conduct};
use crate::check::names::quoted;
use crate::check::{Certainty, Diagnostic, Diagnostics};
use crate::references::Scope;
use crate::references::{Access, Inferred, Kind, Mention, supplied};
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

/// The steps that may be spent on finding paths in one file. Later findings go without.
const PATH_BUDGET: usize = 600_000;

/// One text may have thousands of findings, and as many reads.
const MOST_NEIGHBOURS: usize = 8;

pub(super) fn check(context: &Context<'_>, mut conducts: &[Conduct<'_>], found: &mut Diagnostics) {
    let mut earlier: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    found.0.iter().enumerate().for_each(|(index, fault)| earlier.entry(fault.at).or_default().push(index));
    // A setter that is written in the wrong shape is reported already.
    let mistyped = found.0.iter().filter(|fault| fault.code == WRONG_TYPE.code).take(MOST_NEIGHBOURS);
    let holders = mistyped.filter_map(|fault| context.document.get(fault.at)?.parent());
    let misplaced: FxHashSet<&str> = holders.flat_map(At::descendants).map(At::name).collect();
    let mut budget = PATH_BUDGET;
    for scope in &context.scopes {
        let Some(conducts) = conducts.split_off(..scope.flows.len()) else { return };
        let root = context.document.root();
        let inferred: Vec<Inferred> =
            scope.flows.iter().flat_map(|flow| flow.shape.inferred_variables(root, flow)).collect();
        let mut ledger = Ledger::new(context, scope, conducts, &inferred, &earlier);
        ledger.variables.retain(|variable| variable.is_set || !misplaced.contains(variable.name));
        let meant = unset::check(&ledger, &mut budget, found);
        unused::check(&ledger, &meant, found);
    }
}

struct Variable<'a> {
    name: &'a str,
    mentions: Vec<&'a Mention>,
    is_set: bool,
}

impl<'a> Variable<'a> {
    fn reads(&self) -> impl Iterator<Item = &'a Mention> {
        self.mentions.iter().copied().filter(|mention| mention.access == Access::Reads)
    }
}

/// The variables of one scope, apart from those that the runtime or the host supplies.
struct Ledger<'a> {
    context: &'a Context<'a>,
    scope: &'a Scope<'a>,
    conducts: &'a [Conduct<'a>],
    /// In the order of their first mention.
    variables: Vec<Variable<'a>>,
    /// Whether something outside the file may set and read them.
    has_unseen_part: bool,
    exchanged: FxHashSet<&'a str>,
    /// The findings of other rules, by their entry.
    earlier: &'a FxHashMap<Key, Vec<usize>>,
}

impl<'a> Ledger<'a> {
    fn new(
        context: &'a Context<'a>,
        scope: &'a Scope<'a>,
        conducts: &'a [Conduct<'a>],
        inferred: &[Inferred],
        earlier: &'a FxHashMap<Key, Vec<usize>>,
    ) -> Self {
        let (mut variables, mut places) = (Vec::<Variable<'a>>::new(), FxHashMap::default());
        for mention in scope.mentions.iter().filter(|mention| mention.kind == Kind::Variable) {
            let place = *places.entry(mention.name.as_str()).or_insert_with(|| {
                variables.push(Variable { name: &mention.name, mentions: Vec::new(), is_set: false });
                variables.len() - 1
            });
            variables[place].mentions.push(mention);
            variables[place].is_set |= mention.access.sets();
        }
        let inferred = inferred.iter().flat_map(|inferred| inferred.names.iter());
        inferred.filter_map(|name| places.get(name.as_str())).for_each(|place| variables[*place].is_set = true);
        let supplied = supplied(context.waivers, &scope.flows);
        let is_built_in = |name| scope.flows.first().is_some_and(|flow| (flow.shape.grammar().is_built_in)(name));
        variables.retain(|variable| !is_built_in(variable.name) && !supplied.contains(variable.name));

        let ids: FxHashSet<&str> = scope.flows.iter().map(|flow| &*flow.id).collect();
        let nodes = || conducts.iter().flat_map(|conduct| &conduct.nodes);
        let acts = conducts.iter().flat_map(|conduct| &conduct.opening).chain(nodes().flat_map(|node| &node.arrival));
        let has_unseen_part = nodes().flat_map(|node| &node.calls).any(|id| !ids.contains(id))
            || acts.into_iter().any(|act| matches!(act, Act::Unseen));
        let exchanged = conducts.iter().flat_map(|conduct| &conduct.exchanged).copied().collect();
        Self { context, scope, conducts, variables, has_unseen_part, exchanged, earlier }
    }

    /// What other rules have found in the same entry.
    fn beside<'f>(&self, mention: &Mention, found: &'f Diagnostics) -> impl Iterator<Item = &'f Diagnostic> {
        self.earlier.get(&mention.entry).into_iter().flatten().take(MOST_NEIGHBOURS).map(|index| &found.0[*index])
    }

    fn is_unreadable(&self, mention: &Mention, found: &Diagnostics) -> bool {
        self.beside(mention, found).any(|fault| fault.code == BAD_TEMPLATE.code)
    }

    /// Whether another rule has found the text unreadable, will rewrite it, or has something to say about that name.
    fn is_reported(&self, mention: &Mention, found: &Diagnostics) -> bool {
        self.is_unreadable(mention, found)
            || self.beside(mention, found).any(|fault| {
                let is_rewritten = fault.advice.fixes.iter().any(|fix| fix.certainty == Certainty::Sure);
                is_rewritten || fault.message.contains(&quoted(&mention.name))
            })
    }
}
