//! What follows from a page being one that cannot change its flow.

use super::Session;
use flow_core::team::{Person, PersonId, Role};
use leptos::prelude::*;
use serde::Deserialize;

pub(super) const REFUSAL: &str = "This can be looked at, but not changed";

impl Session {
    pub fn is_read_only_now(self) -> bool {
        untrack(|| self.is_read_only())
    }

    /// Marks the page for `read-only.css`. Edits that were waiting when someone stopped being an editor are sent
    /// if they become one again.
    pub(crate) fn follow_role(self) {
        if self.is_passing() {
            return;
        }
        let is_read_only = Memo::new(move |_| self.is_read_only());
        let mark = |is_read_only| {
            _ = document().body().map(|body| body.toggle_attribute_with_force("data-read-only", is_read_only));
        };
        mark(is_read_only.get_untracked());
        let follow = move |&is_read_only: &bool, _: Option<&bool>, _| {
            mark(is_read_only);
            if !is_read_only {
                self.save_soon();
            }
        };
        Effect::watch(move || is_read_only.get(), follow, false);
    }

    /// Whether edits wait in this tab.
    pub fn has_unsaved(self) -> bool {
        self.save_state.track();
        self.shared().replica.borrow().unsaved().next().is_some()
    }
}

/// `body` is the JSON of a `Draft`.
pub(super) fn editor_of(body: &[u8]) -> Option<PersonId> {
    #[derive(Deserialize)]
    struct Reader {
        you: Person,
    }
    serde_json::from_slice(body).ok().and_then(|Reader { you }| (you.role >= Role::Editor).then_some(you.id))
}
