//! What the targets in `bin` share. Each property panics where it does not hold.

pub mod files;
pub mod flows;
pub mod mutation;
#[path = "../../flow-core/tests/core/files/random.rs"]
mod random;
pub mod talk;

use fastrand::Rng;
use flow_core::Document;
use flow_core::syntax::{Position, ReadError};
use std::hash::{DefaultHasher, Hash, Hasher};

/// One flow of each format, for what is read against a flow.
pub fn templates() -> [Document; 3] {
    [
        include_str!("../../assets/templates/returns.chat-flow.json"),
        include_str!("../../assets/templates/parcel-redelivery.json"),
        include_str!("../../assets/templates/bike-repair.yaml"),
    ]
    .map(|text| Document::open(text).unwrap())
}

/// The same input always makes the same choices, so that a finding can be run again.
pub fn chance(text: &str) -> Rng {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    Rng::with_seed(hasher.finish())
}

pub fn is_place_in(text: &str, Position { line, column }: Position) -> bool {
    let text = text.replace("\r\n", "\n");
    let line = text.split(['\n', '\r']).nth(line as usize - 1);
    line.is_some_and(|line| (1..=line.chars().count() + 1).contains(&(column as usize)))
}

#[track_caller]
pub fn refusal_has_a_place(text: &str, refusal: &ReadError) {
    assert!(!refusal.message.is_empty() && is_place_in(text, refusal.position), "{refusal}");
}
