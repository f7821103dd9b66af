//! The flows of a bundle have ids of their own, and their sub-flows are among them.

use super::{Objector, Purpose, Review, ids, place_of};
use crate::check::Diagnostics;
use crate::check::names::{did_you_mean, quoted};
use crate::check::shared::common::{DUPLICATE_ID, MISSING_FIELD, UNKNOWN_TARGET};
use crate::dialect::turing::file::{File, filled, trim};
use rustc_hash::FxHashSet;

pub fn check(file: &File<'_>, purpose: Purpose, found: &mut Diagnostics) {
    // A flow on its own may run others that are deployed with it.
    if file.bundle.is_none() {
        return;
    }
    let ids = || file.flows.iter().filter_map(|flow| flow.id());
    let mut renamer = ids::Renamer::default();
    let (known, mut seen) = (ids().collect::<FxHashSet<_>>(), FxHashSet::default());
    for flow in &file.flows {
        let review = &mut Review { form: flow.form, purpose, found };
        let place = place_of(flow.settings(), "id");
        match flow.id() {
            Some(id) if !seen.insert(id) => {
                let message = format!("an earlier flow of this bundle already has the id {}", quoted(id));
                review.report(Objector::Everyone, &DUPLICATE_ID, place, message).fix(renamer.fix(place, id, &known));
            }
            None if review.is_spec() => {
                let message = "each flow of a bundle needs an `id`, by which the others can run it";
                review.report(Objector::Everyone, &MISSING_FIELD, place, message.into());
            }
            _ => {}
        }
        for call in flow.steps().flat_map(|step| step.sub_flow_calls()) {
            let Some(id) = filled(call, "subFlowId").map(trim).filter(|id| !known.contains(id)) else { continue };
            if is_server_id(id) && !review.is_spec() {
                continue;
            }
            // An exported list of one is often just how a single flow was saved.
            let objector = if file.flows.len() == 1 { Objector::SpecValues } else { Objector::Everyone };
            let (entry, meant) = (place_of(call, "subFlowId"), review.found.near_miss(id, ids()));
            let guess = did_you_mean(meant.map(|meant| meant.name));
            let message = format!("no flow of this bundle has the id {}, so it would be skipped{guess}", quoted(id));
            review.report(objector, &UNKNOWN_TARGET, entry, message).fix(meant.map(|meant| meant.fix(entry)));
        }
    }
}

/// A server gives each flow a UUID.
pub fn is_server_id(id: &str) -> bool {
    id.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && id.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}
