//! Edges and options have ids of their own. Turing checks neither.

use super::{Objector, Review, place_of};
use crate::check::names::quoted;
use crate::check::shared::common::DUPLICATE_ID;
use crate::check::{Certainty, Fix, Repair};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{ChatFlow, filled};
use crate::tree::At;
use rustc_hash::FxHashSet;

/// Offers new ids, each different from those that it has offered before.
#[derive(Default)]
pub struct Renamer {
    offered: usize,
}

impl Renamer {
    pub fn fix(&mut self, entry: At<'_>, id: &str, taken: &FxHashSet<&str>) -> Fix {
        loop {
            self.offered += 1;
            let new = format!("{id}-{}", self.offered + 1);
            if !taken.contains(new.as_str()) {
                return Fix::offered(format!("Rename this one to {}", quoted(&new)), [Repair::set(entry, new)]);
            }
        }
    }
}

pub fn check(flow: ChatFlow<'_>, review: &mut Review<'_>) {
    edges(flow, review);
    // The options of a sub-flow switch have no edges, so their ids matter less.
    for step in flow.steps().filter(|step| step.is(NodeType::Switch)) {
        let (taken, mut seen) = (step.options().map(|(id, _)| id).collect(), FxHashSet::default());
        let mut renamer = Renamer::default();
        for (id, option) in step.options().filter(|(id, _)| !seen.insert(id.to_lowercase())) {
            let entry = place_of(option, "id");
            let message = format!("an earlier option already has the id {}, so both take the same edge", quoted(id));
            review.report(Objector::Nobody, &DUPLICATE_ID, entry, message).fix(renamer.fix(entry, id, &taken));
        }
    }
}

fn edges(flow: ChatFlow<'_>, review: &mut Review<'_>) {
    let ids: Vec<(Option<&str>, At<'_>)> = flow.links().map(|link| (filled(link.0, "id"), link.0)).collect();
    let (taken, mut seen) = (ids.iter().filter_map(|(id, _)| *id).collect(), FxHashSet::default());
    let mut renamer = Renamer::default();
    for (id, edge) in ids.iter().filter_map(|(id, edge)| Some(((*id)?, *edge))) {
        // The transpiler numbers the edges that have no id, without looking at the others.
        let number =
            id.strip_prefix('e').filter(|digits| !digits.starts_with('0')).and_then(|n| n.parse::<usize>().ok());
        let is_given =
            review.is_spec() && number.and_then(|n| ids.get(n.checked_sub(1)?)).is_some_and(|(id, _)| id.is_none());
        let cause = match seen.insert(id) {
            false => "an earlier edge already has",
            true if is_given => "the transpiler gives another edge",
            true => continue,
        };
        let (entry, message) = (
            place_of(edge, "id"),
            format!("{cause} the id {}, so Turing's editor may show only one of them", quoted(id)),
        );
        // Nothing refers to an edge by its id.
        let fix = Fix { certainty: Certainty::Sure, ..renamer.fix(entry, id, &taken) };
        review.report(Objector::Nobody, &DUPLICATE_ID, entry, message).fix(fix);
    }
}
