//! The report, held against the source's tree and the result's text.

use super::*;
use flow_core::convert::{Fate, Item, Subject, UNCLAIMED};
use flow_core::tree::{At, Key};
use std::collections::HashMap;

/// Fields whose values are a format's own words for its structure, and so have no spelling in another.
const STRUCTURE: &[&str] = &[
    "type",
    "source",
    "target",
    "sourceHandle",
    "target_node_id",
    "node_type",
    "trigger",
    "trigger_type",
    "action_id",
    "initial_node",
    "initial_state",
    "artifact_type",
    "guard",
    "conditionExpression",
    "slotOperation",
    "validationRule",
    "on_confirm",
];

fn items(case: &Case) -> HashMap<Key, &Item> {
    case.converted.coverage.as_ref().unwrap().items.iter().map(|item| (item.key, item)).collect()
}

/// The item that speaks for a value.
fn account<'c>(items: &HashMap<Key, &'c Item>, at: At<'_>) -> Option<&'c Item> {
    let around = at.ancestors().find_map(|at| items.get(&at.key()).copied());
    around.filter(|item| item.key == at.key() || item.subject == Subject::Field)
}

#[test]
fn the_report_accounts_for_every_field_and_what_it_calls_carried_is_in_the_result() {
    let mut untrue = Vec::new();
    for case in cases() {
        let (items, written) = (items(&case), all_letters(&case.result));
        for at in case.source.root().descendants().filter(|at| at.as_shown().is_some()) {
            let item = account(&items, at).unwrap_or_else(|| panic!("{}: {at:?} is not in the report", case.name));
            let reason = item.reason.as_deref();
            assert!(
                item.fate == Fate::Carried || reason.is_some_and(|why| why != UNCLAIMED),
                "{}: {item:?}",
                case.name
            );
            let is_option_id = at.name() == "id" && at.ancestors().any(|at| at.name() == "switchOptions");
            let is_wording = item.subject == Subject::Field && !STRUCTURE.contains(&at.name()) && !is_option_id;
            let text = at.as_str().filter(|_| item.fate == Fate::Carried && is_wording).unwrap_or_default();
            if stretches(text).iter().any(|stretch| !written.contains(stretch)) {
                untrue.push(format!("{}: {} {text:.60}", case.name, item.path));
            }
        }
        for flow in case.source.view().flows() {
            let nodes = flow.nodes().iter().filter(|node| !node.id.is_empty()).map(|node| node.key);
            for item in nodes.chain(flow.edges().iter().map(|edge| edge.key)).map(|key| items[&key]) {
                if !item.fate.is_lost() && item.became.is_none() {
                    untrue.push(format!("{}: {} became nothing", case.name, item.path));
                }
            }
        }
    }
    assert_eq!(untrue, [""; 0]);
}

#[test]
fn a_field_that_nobody_knows_is_reported_as_dropped() {
    fn inject(data: &mut Json, name: &str) {
        let holds_names =
            ["states", "variables", "tools", "parameters", "properties", "environment_variables", "headers"];
        match data {
            Json::Array(items) => items.iter_mut().for_each(|item| inject(item, "")),
            Json::Object(entries) if !name.starts_with("on_") && name != "set" => {
                entries.iter_mut().for_each(|(name, entry)| inject(entry, name));
                if !holds_names.contains(&name) {
                    entries.insert("novelty".into(), "quince".into());
                }
            }
            _ => {}
        }
    }
    for text in [HELP_DESK, LIBRARY, PHARMACY] {
        let mut data = Document::open(text).unwrap().root().to_json();
        inject(&mut data, "");
        for case in others("odd.json", &data.to_string()) {
            let (items, injected) =
                (items(&case), case.source.root().descendants().filter(|at| at.name() == "novelty"));
            let fates: Vec<Fate> = injected.map(|at| account(&items, at).unwrap().fate).collect();
            assert!(fates.len() > 10 && fates.iter().all(|fate| *fate == Fate::Dropped), "{}: {fates:?}", case.name);
            assert!(!case.text().contains("quince"));
        }
    }
}

#[test]
fn secrets_stay_out_of_the_result_unless_it_has_a_place_that_no_model_reads() {
    for case in others("a.yaml", HELP_DESK).into_iter().chain(others("b.json", LIBRARY)) {
        let told = format!("{}{:?}", case.text(), case.converted.notes);
        for secret in ["9f8e7d6c5b4a", "4f9a8b7c6d5e", "8d7f6a5b4c3e"] {
            assert!(!told.contains(secret), "{}", case.name);
        }
    }
}
