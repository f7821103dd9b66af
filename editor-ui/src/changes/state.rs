//! One comparison, and which of its changes is being looked at.

use super::Between;
use super::index::Index;
use crate::session::{Command, Holding, OpenError, Selection, Session, set_if_changed};
use flow_core::Key;
use flow_core::compare::{Compared, Comparison};
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Changes {
    pub session: Session,
    pub between: Between,
    pub comparison: StoredValue<Comparison>,
    /// An index into the changes. Set it with `choose`.
    pub chosen: RwSignal<Option<usize>>,
    pub(super) index: StoredValue<Index>,
}

impl Changes {
    pub fn of(compared: Compared) -> Result<Self, OpenError> {
        let Compared { from, to, comparison, overlay, stand_ins } = compared;
        let body = serde_json::to_vec(&overlay).map_err(|error| OpenError::Unreadable(error.to_string()))?;
        let session = Session::of(body, Holding::Comparison)?;
        let index = untrack(|| session.with_document(|document| Index::of(document, &comparison, &stand_ins)));
        session.lighting.set(Some(Arc::new(index.lighting.clone())));
        let is_asked = crate::query("flow").or(crate::query("node")).is_some();
        index.first_flow.filter(|_| !is_asked).into_iter().for_each(|flow| session.show_flow(flow));
        let (comparison, index) = (StoredValue::new(comparison), StoredValue::new(index));
        Ok(Self { session, between: Between { from, to }, comparison, chosen: RwSignal::new(None), index })
    }

    pub fn count(self) -> usize {
        self.comparison.read_value().changes.len()
    }

    /// Shows it in the list and on the canvas.
    pub fn choose(self, change: usize) {
        let Some((flow, subject)) = self.index.read_value().places.get(change).copied() else { return };
        self.chosen.set(Some(change));
        self.show(flow, subject);
        let ends = subject.and_then(|edge| self.index.read_value().around.get(&edge).cloned());
        if let Some((edge, ends)) = subject.zip(ends) {
            self.session.select(Selection::of_nodes(ends));
            self.session.command(Command::ShowSelection);
            self.session.select(Selection::Edge(edge));
        }
    }

    pub(super) fn show(self, flow: Option<Key>, subject: Option<Key>) {
        let is_drawn = |flow: &Key| untrack(|| self.session.with_document(|it| it.view().flow(*flow).is_some()));
        flow.filter(is_drawn).into_iter().for_each(|flow| self.session.show_flow(flow));
        match subject {
            Some(subject) => self.session.command(Command::Reveal(subject)),
            None => self.session.select(Selection::Nothing),
        }
    }

    pub(super) fn step(self, is_forward: bool) {
        let last = self.count().saturating_sub(1);
        self.choose(match self.chosen.get_untracked() {
            Some(chosen) if is_forward => last.min(chosen + 1),
            Some(chosen) => chosen.saturating_sub(1),
            None => 0,
        });
    }

    /// The changes to the selected node or edge.
    pub(super) fn of_selection(self) -> Vec<usize> {
        let (selection, index) = (self.session.selection.read(), self.index.read_value());
        let [subject] = selection.keys() else { return Vec::new() };
        index.changes.get(subject).cloned().unwrap_or_default()
    }

    /// Choosing a card or a line chooses its first change.
    pub(super) fn follow_selection(self) {
        Effect::new(move || {
            let (own, chosen) = (self.of_selection(), self.chosen.get_untracked());
            let is_selected = *self.session.selection.read() != Selection::Nothing;
            if is_selected && !chosen.is_some_and(|chosen| own.contains(&chosen)) {
                set_if_changed(self.chosen, own.first().copied());
            }
        });
    }
}
