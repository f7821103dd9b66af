//! Texts that have not been sent. They outlive their boxes, which go with each change of selection or tab, and the page.

use super::state::Target;
use crate::session::Session;
use crate::session::storage::{own_prefix, storage};
use flow_core::team::PersonId;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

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

/// What the browser stores of one.
#[derive(Serialize, Deserialize)]
struct Kept {
    /// Only once it may have reached the server. Otherwise two tabs could send two comments as one.
    id: Option<String>,
    text: String,
    picked: Vec<PersonId>,
    target: Option<Target>,
}

#[derive(Clone, Copy)]
pub(super) struct UnsentTexts {
    session: Session,
    texts: StoredValue<FxHashMap<Slot, ArcRwSignal<Unsent>>>,
}

impl UnsentTexts {
    pub fn new(session: Session) -> Self {
        Self { session, texts: StoredValue::default() }
    }

    pub fn of(self, slot: Slot) -> ArcRwSignal<Unsent> {
        let restored = |slot: &Slot| {
            let fresh = Unsent::fresh();
            let Some(Kept { id, text, picked, .. }) = self.kept(slot) else { return ArcRwSignal::new(fresh) };
            ArcRwSignal::new(Unsent { id: id.unwrap_or(fresh.id), text, picked, ..Unsent::default() })
        };
        self.texts.write_value().entry(slot).or_insert_with_key(restored).clone()
    }

    /// What the first comment of a thread that an earlier page left unsent was about.
    pub fn kept_target(self) -> Option<Target> {
        self.kept(&Slot::NewThread)?.target
    }

    /// Has the browser store the text as it now is.
    pub fn keep(self, slot: Slot, target: Option<Target>) {
        let name = self.name(&slot);
        let Unsent { id, text, picked, is_sending, failure } = self.of(slot).get_untracked();
        let Some(storage) = storage() else { return };
        let kept = Kept { id: (is_sending || failure.is_some()).then_some(id), text, picked, target };
        _ = match kept.text.is_empty() {
            true => storage.remove_item(&name),
            false => storage.set_item(&name, &serde_json::to_string(&kept).unwrap_or_default()),
        };
    }

    fn kept(self, slot: &Slot) -> Option<Kept> {
        serde_json::from_str(&storage()?.get_item(&self.name(slot)).ok()??).ok()
    }

    fn name(self, slot: &Slot) -> String {
        let (flow, you) = (self.session.summary.read_untracked(), self.session.you.read_untracked());
        let slot: String = match slot {
            Slot::NewThread => "new".into(),
            Slot::Reply { thread } => thread.clone(),
            Slot::Reword { thread, comment } => format!("{thread}.{comment}"),
        };
        own_prefix("unsent", &flow.id, &you.id) + &slot
    }
}
