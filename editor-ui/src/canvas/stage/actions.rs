//! Carrying out what gestures come to.

use super::Stage;
use crate::canvas::model::{Action, Gesture, Input, Wire};
use crate::session::Selection;
use crate::ui::toast_with_action;
use flow_core::Key;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use leptos::prelude::*;
use std::mem::discriminant;

impl Stage {
    pub(super) fn input(&mut self, input: Input) {
        let before = self.gesture;
        let (next, action) = before.step(input);
        let changes_state = discriminant(&before) != discriminant(&next);
        for gesture in [before, next] {
            self.gesture = gesture;
            if changes_state && gesture.scrolls() {
                self.stale.picture.add(self.lifted_area());
                self.stale.cards = true;
            }
        }
        self.stale.marks |= changes_state || next.scrolls();
        action.into_iter().for_each(|action| self.act(action));
        if changes_state {
            self.show_cursor();
        }
        if changes_state && next == Gesture::Idle {
            self.settle();
        }
        self.request_frame();
    }

    fn act(&mut self, action: Action) {
        let selection = match action {
            Action::Pan(by) => return self.look(self.view.panned(by)),
            Action::MoveSelection(by) => return self.move_selection(by),
            Action::Connect { wire, at, unplug } => return self.connect(wire, at, unplug),
            Action::GrabNode(node) if self.selected.contains(&node) => return,
            Action::GrabNode(node) | Action::SelectNode(node) => Selection::node(node),
            Action::ToggleNode(node) => self.session.selection.read_untracked().toggled(node),
            Action::SelectEdge(edge) => Selection::Edge(edge),
            Action::SelectWithin(frame) => {
                Selection::of_nodes(self.scene.blocks_in(frame).map(|block| block.key).collect())
            }
            Action::Deselect => Selection::Nothing,
        };
        self.session.select(selection);
    }

    pub(super) fn move_selection(&mut self, by: Point) {
        let by = by.rounded();
        let moved = |key, corner| self.selected.contains(&key).then_some(corner + by);
        if by != Point::default() && !self.session.selection.read_untracked().nodes().is_empty() {
            let corners = self.session.peek(|_, flow| self.placement.to_store(flow, moved)).unwrap_or_default();
            self.session.perform(Intent::Move(corners));
        }
    }

    fn connect(&self, wire: Wire, at: Point, unplug: Option<Key>) {
        let session = self.session;
        match (self.scene.drop_target(wire, at), unplug) {
            (Some(to), _) => _ = session.perform(Intent::Connect { from: wire.node, row: wire.row, to }),
            (None, Some(edge)) if session.perform(Intent::Delete(vec![edge])).is_some() => {
                let deleted_at = untrack(|| session.version());
                toast_with_action("Connection deleted", "Undo", move || {
                    if untrack(|| session.version()) == deleted_at {
                        session.undo();
                    }
                });
            }
            (None, _) => {}
        }
    }
}
