//! Putting new nodes and notes on the canvas.

use super::Stage;
use crate::canvas::model::{Hit, Wire};
use crate::session::Spot;
use flow_core::catalog::NodeKind;
use flow_core::geometry::{Point, Rect, Size};
use flow_core::intent::{Intent, Rewiring};
use flow_core::layout::free_spot;
use flow_core::view::card;
use leptos::prelude::*;

/// Room enough for a new card of any kind.
const NEW_CARD: Size = Size { width: card::WIDTH, height: 160.0 };

impl Wire {
    /// For a node that this exit leads to.
    pub(super) fn spot(self, at: Point) -> Spot {
        Spot { at, after: Some((self.node, self.row)) }
    }
}

/// The corner of a card that is held by its header at `pointer`.
pub(super) fn held_at(pointer: Point) -> Point {
    pointer - Point::new(card::WIDTH, card::HEADER) * 0.5
}

impl Stage {
    /// Beside the selection if that is in view, and otherwise in the middle.
    pub(super) fn free_corner(&self) -> Point {
        let selected = self.session.selection.with_untracked(|selection| self.area_of(*selection.nodes().last()?));
        let beside = selected.filter(|area| area.overlaps(self.view.visible(self.size)));
        let middle = self.view.visible(self.size).center() - Point::new(NEW_CARD.width, NEW_CARD.height) * 0.5;
        self.free_near(beside.map_or(middle, |area| Point::new(area.max.x + 100.0, area.min.y)))
    }

    pub(super) fn free_near(&self, corner: Point) -> Point {
        let chips = self.scene.lines.iter().filter(|line| line.is_jump).map(|line| line.bounds);
        free_spot(self.scene.blocks.iter().map(|block| block.rect).chain(chips), corner, NEW_CARD)
    }

    /// `client` is a point of the window.
    pub(super) fn drop_kind(&mut self, kind: &'static NodeKind, client: Point) {
        self.measure();
        let at = self.view.to_flow(client - self.origin);
        self.set_hover(Hit::Nothing);
        match self.scene.edge_near(at, self.view).filter(|_| kind.can_be_entered()) {
            _ if !self.view.visible(self.size).contains(at) => {}
            Some(wire) => self.add(kind, wire.spot(self.free_near(held_at(at)))),
            None => self.add(kind, Spot { at: held_at(at), after: None }),
        }
    }

    pub(super) fn add(&mut self, kind: &'static NodeKind, Spot { at, after }: Spot) {
        let pin = self.pin();
        let intent = match after {
            Some((from, row)) => Intent::Rewire(Rewiring::AddAfter { from, row, kind, at, pin }),
            None => Intent::AddNode { kind, at, pin },
        };
        if let Some(node) = self.session.perform(intent).and_then(|performed| performed.added) {
            self.reveal(node);
        }
    }

    pub(super) fn add_note(&mut self, at: Option<Point>) {
        let corner = at.unwrap_or_else(|| self.free_corner()).rounded();
        // A note is placed by the cards around it, so those must stay where they are shown.
        let pin = self.pin();
        self.parts
            .new_note
            .0
            .set_value(self.session.perform(Intent::AddNote { corner, pin }).and_then(|done| done.added));
        self.jump_to(self.view.revealing(Rect::new(corner, NEW_CARD), self.size));
    }
}
