//! Faults that can be seeded in any flow, real ones included: a change to a random entry of some name.

use super::verdict::Seeded;
use crate::support::Editing;
use fastrand::Rng;
use flow_core::Document;
use flow_core::check::{Finding, Fix, Repair};
use flow_core::intent::Intent;
use flow_core::tree::At;
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slip {
    pub code: String,
    /// The names of the entries that it may be seeded in, or else of their maps.
    #[serde(default)]
    names: Vec<String>,
    #[serde(default)]
    within: Vec<String>,
    change: Change,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Change {
    MistypeKey,
    MistypeValue,
    Remove,
    Set(Json),
    /// Adds to the end of a text.
    Add(String),
}

impl Slip {
    /// None if the flow has no place for it.
    pub fn seed<'s>(&'s self, sound: &'s str, before: &'s [Finding], random: &mut Rng) -> Option<Seeded<'s>> {
        let mut editing = Editing::open(sound);
        let document = &editing.document;
        let is_named = |names: &[String], at: At<'_>| names.iter().any(|name| name == at.name());
        let needs_text = matches!(self.change, Change::MistypeValue | Change::Add(_));
        let is_place = |at: &At<'_>| {
            (is_named(&self.names, *at) || at.parent().is_some_and(|map| is_named(&self.within, map)))
                && (!needs_text || at.as_str().is_some_and(|text| text.len() > 3))
                && before.iter().all(|fault| fault.at != at.key())
        };
        let at = random.choice(document.root().descendants().filter(is_place).collect::<Vec<_>>())?;
        let (map, text) = (at.parent()?.key(), at.as_str().unwrap_or_default());
        let set = |value: Json| Repair::set(at, value);
        // A repair changes one entry as a text editor would, and nothing that refers to it.
        let repair = match &self.change {
            Change::MistypeKey => Repair::Rename { entry: at.key(), name: mistyped(at.name(), random) },
            Change::MistypeValue => set(mistyped(text, random).into()),
            Change::Remove => Repair::Remove(at.key()),
            Change::Set(value) => set(value.clone()),
            Change::Add(more) => set(format!("{} {more}", text.trim_end()).into()),
        };
        editing.perform(Intent::Fix(Fix::sure("", [repair])));
        let node = node_around(&editing.document, editing.document.get(map)?);
        let is_undone = matches!(self.change, Change::MistypeKey | Change::MistypeValue);
        Some(Seeded { sound, before, faulty: editing.export(), code: &self.code, node, is_undone })
    }
}

/// The id of the node that holds `at`, or whose edge does.
fn node_around(document: &Document, at: At<'_>) -> Option<String> {
    let mut edges = document.view().flows().iter().flat_map(|flow| flow.edges().iter().map(move |edge| (flow, edge)));
    let edge = edges.find(|(_, edge)| at.ancestors().any(|above| above.key() == edge.key));
    let node = edge.and_then(|(flow, edge)| flow.source_of(edge)).or(document.view().node_around(at).map(|it| it.1));
    node.map(|node| node.id.to_string())
}

/// With one of its inner letters doubled, or changed for its neighbour.
fn mistyped(word: &str, random: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let places = (1..letters.len() - 1).filter(|at| letters[*at].is_alphabetic() && letters[at + 1].is_alphabetic());
    let place = random.choice(places.collect::<Vec<_>>()).unwrap_or(0);
    if random.bool() && letters[place] != letters[place + 1] {
        letters.swap(place, place + 1);
    } else {
        letters.insert(place, letters[place]);
    }
    letters.into_iter().collect()
}
