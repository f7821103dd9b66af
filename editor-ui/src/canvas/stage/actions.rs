//! Carrying out what gestures come to.

use super::Stage;
use crate::canvas::menus::Offer;
use crate::canvas::model::{Action, Gesture, Hit, Input, Pointer, Wire};
use crate::session::Selection;
use flow_core::Key;
use flow_core::geometry::Point;
use flow_core::intent::{Intent, Rewiring, may_splice};
use flow_core::view::card;
use leptos::prelude::*;
use std::mem::discriminant;

impl Stage {
    pub(super) fn input(&mut self, input: Input) {
        let before = self.gesture;
        let (next, action) = before.step(self.guided(input));
        let changes_state = discriminant(&before) != discriminant(&next);
        for gesture in [before, next] {
            self.gesture = gesture;
            if changes_state && gesture.scrolls() {
                self.stale.picture.add(self.lifted_area());
                self.stale.cards = true;
            }
        }
        self.stale.marks |= changes_state || next.scrolls();
        if let Some(node) = self.grabbed.take_if(|_| next == Gesture::Idle) {
            self.act(Action::SelectNode(node));
        }
        action.into_iter().for_each(|action| self.act(action));
        if changes_state {
            self.hover = Hit::Nothing;
        }
        if changes_state {
            self.show_cursor();
        }
        if changes_state && next == Gesture::Idle {
            self.settle();
        }
        self.request_frame();
    }

    /// While cards are carried, draws them into line with their neighbours and finds the edge that they would go into.
    fn guided(&mut self, input: Input) -> Input {
        self.guides.clear();
        let (Gesture::Moving { from, .. }, Input::Move(at) | Input::Up(at)) = (self.gesture, input) else {
            return input;
        };
        self.hover = Hit::Nothing;
        if self.is_alt_down || !self.view.is_readable() {
            return input;
        }
        let is_loose = || match self.selected.iter().next() {
            Some(node) if self.selected.len() == 1 => {
                self.session.peek(|_, flow| Some(may_splice(flow, flow.node(*node)?))) == Some(Some(true))
            }
            _ => false,
        };
        self.hover = self.scene.edge_near(at.flow, self.view).filter(|_| is_loose()).map_or(Hit::Nothing, Hit::Edge);
        let snap = self.scene.snap(|key| self.selected.contains(&key), at.flow - from, self.view.zoom);
        let at = Pointer { flow: from + snap.by, ..at };
        if let Input::Up(_) = input {
            return Input::Up(at);
        }
        self.guides = snap.guides;
        Input::Move(at)
    }

    fn act(&mut self, action: Action) {
        let selection = match action {
            Action::Pan(by) => return self.look(self.view.panned(by)),
            Action::MoveSelection(by) => {
                let into = if let Hit::Edge(wire) = self.hover { Some(wire) } else { None };
                return self.move_selection(by, into);
            }
            Action::Connect { wire, at, unplug } => return self.connect(wire, at, unplug),
            Action::GrabNode(node) if self.selected.contains(&node) => return,
            Action::GrabNode(node) => {
                self.grabbed = Some(node);
                return self.follow();
            }
            Action::SelectNode(node) => Selection::node(node),
            Action::ToggleNode(node) => self.session.selection.read_untracked().toggled(node),
            Action::SelectEdge(edge) => Selection::Edge(edge),
            Action::SelectWithin(frame) => {
                Selection::of_nodes(self.scene.blocks_in(frame).map(|block| block.key).collect())
            }
            Action::Deselect => Selection::Nothing,
        };
        // The node may have been deleted elsewhere since it was pressed.
        self.session.select(self.session.peek(|_, flow| selection.surviving_in(flow)).unwrap_or_default());
    }

    /// `into` is the edge that the one selected node has been dropped on.
    pub(super) fn move_selection(&mut self, by: Point, into: Option<Wire>) {
        let by = by.rounded();
        let moved = |key, corner| self.selected.contains(&key).then_some(corner + by);
        if by != Point::default() && !self.session.selection.read_untracked().nodes().is_empty() {
            let corners = self.session.peek(|_, flow| self.placement.to_store(flow, moved)).unwrap_or_default();
            self.session.perform(match into.zip(self.selected.iter().next()) {
                Some((wire, &node)) => {
                    Intent::Rewire(Rewiring::MoveInto { from: wire.node, row: wire.row, node, corners })
                }
                None => Intent::Move(corners),
            });
        }
    }

    fn connect(&self, wire: Wire, at: Point, unplug: Option<Key>) {
        let session = self.session;
        match (self.scene.drop_target(wire, at), unplug) {
            (Some(to), _) => _ = session.perform(Intent::Connect { from: wire.node, row: wire.row, to }),
            (None, Some(edge)) if session.perform(Intent::Delete(vec![edge])).is_some() => {
                session.offer_undo("Connection deleted");
            }
            (None, None) if wire.edge.is_none() && (at - wire.from).length() > card::ROW => {
                self.offer(self.view.to_screen(at), Offer::Kinds(wire.spot(at - card::INPUT)));
            }
            (None, _) => {}
        }
    }
}
