//! Approval rests on the list of changes, so nothing that was done may be missing from it, and nobody who did it.

use super::{BIKE, LEAD, PARCEL, RETURNS, Work};
use crate::files::random;
use crate::support::whole_corpus;
use fastrand::Rng;
use flow_core::Document;
use flow_core::compare::Comparison;
use flow_core::edit::Edit;
use flow_core::team::PersonId;
use flow_core::tree::{At, Value};

/// The data without positions or meaningless order, written without the help of what is being tested.
fn meaning(document: &Document, at: At<'_>) -> String {
    let view = document.view();
    let is_place = |at: &At<'_>| {
        let is_point = |at: At<'_>| matches!(at.name(), "position" | "positionAbsolute" | "viewport");
        let is_coordinate =
            |at: At<'_>| matches!(at.name(), "x" | "y" | "zoom") && at.as_f64().is_some() | at.is_null();
        is_point(*at) && (at.is_null() || at.is_map() && at.children().all(is_coordinate))
            || at.parent().is_some_and(is_point) && is_coordinate(*at)
    };
    let rank = |child: &At<'_>| match at.is_map() {
        true => child.name().to_owned(),
        false if view.node(child.key()).is_some() => {
            child.get("id").map(|id| id.to_json().to_string()).unwrap_or_default()
        }
        false => child.get("source").map(|id| id.to_json().to_string()).unwrap_or_default(),
    };
    let mut children: Vec<At<'_>> = at.children().filter(|at| !is_place(at)).collect();
    children.sort_by_key(rank);
    let children: Vec<String> = children.into_iter().map(|child| meaning(document, child)).collect();
    let value = at.as_f64().map_or(format!("{:?}", at.value()), |number| number.to_string());
    format!("{:?}: {value} ({})", at.full_name(), children.join(", "))
}

/// One step by someone: an intent, a bare edit, or either made by typing the whole file anew.
fn step(rng: &mut Rng, work: &mut Work, person: &PersonId) -> Option<Vec<Edit>> {
    let (mut document, keys) = (work.now.document.clone(), &mut work.now.keys);
    let mut edits = if rng.bool() {
        let flow = rng.choice(work.now.document.view().flows())?;
        let intent = random::intent(rng, &document, flow)?;
        document.perform(flow.key, &intent, keys).ok()?.edits
    } else {
        let edits = vec![random::edit(rng, keys, &document)?];
        document.apply(&edits).ok()?;
        edits
    };
    if rng.u8(..4) == 0 {
        edits = vec![work.now.document.replace_source(&document.export().ok()?, keys).ok()?];
    }
    work.now.document.apply(&edits).unwrap();
    work.authorship.record(person, &edits);
    Some(edits)
}

/// The wording that stands now and was nowhere before.
fn novelties<'d>(before: &Document, after: &'d Document) -> Vec<At<'d>> {
    let is_known = |at: &At<'_>| before.root().descendants().any(|old| old.value() == at.value());
    let is_written = |at: &At<'_>| before.get(at.key()).map(At::value) != Some(at.value());
    after
        .root()
        .descendants()
        .filter(|at| matches!(at.value(), Value::Text(_)) && is_written(at) && !is_known(at))
        .collect()
}

fn check(text: &str, seed: u64) {
    let (mut rng, mut work, mut written) = (Rng::with_seed(seed), Work::on(text), Vec::new());
    let told = |comparison: &Comparison, person| comparison.changes.iter().any(|it| it.authors.contains(person));
    let people: Vec<PersonId> = (0..4).map(|number| PersonId(number.to_string())).collect();
    for person in &people {
        let before = work.now.document.clone();
        let Some(edits) = step(&mut rng, &mut work, person) else { continue };
        let after = &work.now.document;
        if meaning(&before, before.root()) != meaning(after, after.root()) {
            let comparison = Comparison::with_checks(&before, after, &work.authorship, Default::default);
            assert!(told(&comparison, person), "seed {seed}: {:.600} is missing", format!("{edits:?}"));
        }
        written.extend(novelties(&before, after).into_iter().map(|at| (person, at.key(), at.value().clone())));
    }
    let (old, new) = (&work.old, &work.now.document);
    let comparison = Comparison::with_checks(old, new, &work.authorship, Default::default);
    assert!(!comparison.changes.is_empty() || meaning(old, old.root()) == meaning(new, new.root()), "seed {seed}");
    for change in &comparison.changes {
        assert!(!change.authors.is_empty(), "seed {seed}: nobody did {change:?}");
    }
    for at in novelties(old, new) {
        let writers = written.iter().filter(|(_, key, value)| *key == at.key() && value == at.value());
        writers.for_each(|(person, ..)| assert!(told(&comparison, person), "seed {seed}: {at:?} has lost its author"));
    }
    let (overlay, _) = Comparison::overlay(old, new);
    assert!(Document::restore(&overlay).is_ok(), "seed {seed}");
}

#[test]
fn every_difference_is_told_with_its_authors() {
    for text in [LEAD, PARCEL, BIKE, RETURNS] {
        (0..150).for_each(|seed| check(text, seed));
    }
}

#[test]
fn every_difference_in_the_corpus_is_told_with_its_authors() {
    for (name, text) in whole_corpus().into_iter().filter(|(_, text)| text.len() < 40_000) {
        println!("{name}");
        (0..8).for_each(|seed| check(&text, seed));
    }
}
