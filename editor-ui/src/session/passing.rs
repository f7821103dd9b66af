//! A comparison that is shown over the editor for a while, and the edits that may come of it.

use super::{Session, read_only};
use flow_core::edit::Edit;
use leptos::prelude::*;

impl Session {
    /// Has it leave the page and the server alone, and let go of its canvas and its worker when its view goes.
    pub fn make_passing(self) {
        let shared = self.shared;
        self.shared().is_passing.set(true);
        on_cleanup(move || {
            shared.try_with_value(|shared| {
                shared.canvas.take();
                shared.worker.stop();
            });
        });
    }

    pub(super) fn is_passing(self) -> bool {
        self.shared().is_passing.get()
    }

    /// One undo step, of edits to an earlier state of the draft. A refusal is a sentence without its full stop.
    pub fn apply_late(self, edits: &[Edit]) -> Result<(), String> {
        if self.is_read_only_now() {
            return Err(read_only::REFUSAL.into());
        }
        let applied = self.shared().replica.borrow_mut().apply_late(edits);
        applied.map_err(|_| "Someone has changed the same part of the flow meanwhile, so please ask again")?;
        self.show_flow_of(edits);
        self.edited();
        Ok(())
    }
}
