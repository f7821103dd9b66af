//! Texts that have not been sent. They outlive their boxes, which go with each change of selection or tab.

use flow_core::team::PersonId;
use leptos::prelude::*;
use rustc_hash::FxHashMap;

/// What a box is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    NewThread,
    Reply { thread: String },
    Reword { thread: String, comment: String },
}

#[derive(Clone, Default)]
pub(super) struct Unsent {
    /// That of the comment which it will be. It stays the same from try to try.
    pub id: String,
    /// With names for mentions.
    pub text: String,
    /// Those who were picked from the list, and so are meant where two people have one name.
    pub picked: Vec<PersonId>,
    pub is_sending: bool,
    pub failure: Option<String>,
}

impl Unsent {
    pub fn fresh() -> Self {
        Self { id: format!("{:016x}", crate::session::random_seed()), ..Self::default() }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct UnsentTexts(StoredValue<FxHashMap<Slot, ArcRwSignal<Unsent>>>);

impl UnsentTexts {
    pub fn of(self, slot: Slot) -> ArcRwSignal<Unsent> {
        self.0.write_value().entry(slot).or_insert_with(|| ArcRwSignal::new(Unsent::fresh())).clone()
    }
}
