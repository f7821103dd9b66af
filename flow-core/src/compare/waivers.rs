//! Changes in what the checker has been told. They decide what may be published, so they are reviewed too.

use super::describe::Teller;
use super::{Authorship, Change, Verb};
use crate::check::{Rule, Waiver};
use crate::document::Document;
use crate::references::Kind;
use std::collections::{BTreeMap, BTreeSet};

fn in_force(document: &Document) -> impl Iterator<Item = &Waiver> {
    document.waivers().iter().filter(|waiver| document.get(waiver.scope()).is_some())
}

pub(super) fn changes(teller: &Teller<'_, '_>, authorship: &Authorship) -> Vec<Change> {
    let sides = teller.sides;
    let new: BTreeSet<&Waiver> = in_force(sides.new.document).collect();
    // A variable that was renamed is still supplied.
    let followed = |old: &Waiver| match old.moved(|scope| sides.now(scope)) {
        Waiver::Supplied { flow, variable } => {
            let renames = teller.renames.all.iter().filter(|it| it.kind == Kind::Variable && it.from == variable);
            let mut renamed = renames.map(|rename| Waiver::Supplied { flow, variable: rename.to.to_string() });
            renamed
                .find(|waiver| new.contains(waiver))
                .unwrap_or_else(|| Waiver::Supplied { flow, variable: variable.clone() })
        }
        silenced => silenced,
    };
    let old: BTreeMap<Waiver, &Waiver> =
        in_force(sides.old.document).map(|waiver| (followed(waiver), waiver)).collect();
    let granted = new.iter().filter(|waiver| !old.contains_key(waiver)).map(|waiver| (true, *waiver, *waiver));
    let revoked = old.iter().filter(|(now, _)| !new.contains(now)).map(|(now, was)| (false, now, *was));
    let change = |(is_granted, waiver, as_stored): (bool, &Waiver, &Waiver)| {
        let place = sides.new.place(sides.new.document.get(waiver.scope())?);
        let subject = teller.subject(place);
        let summary = match waiver {
            Waiver::Silenced { rule, .. } => {
                let rule = Rule::named(rule).map_or_else(|| teller.quoted(rule), |rule| format!("“{}”", rule.title));
                format!("{} the check {rule} for {subject}", if is_granted { "Silenced" } else { "Stopped silencing" })
            }
            Waiver::Supplied { variable, .. } => {
                let (done, variable) = (if is_granted { "Marked" } else { "Stopped marking" }, teller.quoted(variable));
                format!("{done} {variable} as supplied by the host to {subject}")
            }
        };
        let authors = authorship.who(|touches| touches.waivers.contains(waiver) || touches.waivers.contains(as_stored));
        Some(Change { authors, ..teller.placed(Verb::Changed, summary, waiver.scope(), place) })
    };
    granted.chain(revoked).filter_map(change).collect()
}
