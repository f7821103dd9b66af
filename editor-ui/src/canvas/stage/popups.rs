//! Opening menus and the editor on a card.

use super::Stage;
use super::adding::held_at;
use crate::canvas::card_editor::Editing;
use crate::canvas::menus::{Offer, Popup};
use crate::canvas::model::Hit;
use crate::inspector::CardPart;
use crate::session::{Command, Selection, Spot};
use flow_core::geometry::Point;
use flow_core::view::card;
use leptos::prelude::*;

impl Stage {
    /// `screen` is a point of the canvas.
    pub(super) fn offer(&self, screen: Point, offer: Offer) {
        _ = self.parts.root.focus();
        if !(matches!(offer, Offer::Kinds(_)) && self.session.is_read_only_now()) {
            self.parts.popup.set(Some(Popup { at: self.origin + screen, offer }));
        }
    }

    pub(super) fn open_menu_at(&mut self, screen: Point) {
        let at = self.view.to_flow(screen);
        let for_node = |node| match self.selected.contains(&node) {
            true => (self.session.selection.get_untracked(), Offer::Nodes),
            false => (Selection::node(node), Offer::Nodes),
        };
        let (selection, offer) = match self.hit(screen) {
            Hit::Nothing => (Selection::Nothing, Offer::Canvas(at)),
            Hit::Card(node) => for_node(node),
            Hit::Port(wire) | Hit::Edge(wire) | Hit::Chip { wire, .. } => match wire.edge {
                Some(edge) => (Selection::Edge(edge), Offer::Edge(wire.spot(self.free_near(held_at(at))))),
                None => for_node(wire.node),
            },
        };
        self.session.select(selection);
        self.offer(screen, offer);
    }

    /// For the keyboard.
    pub(super) fn open_menu_at_selection(&mut self) {
        self.measure();
        let selected = self.session.selection.with_untracked(|selection| self.area_of(*selection.nodes().first()?));
        let visible = self.view.visible(self.size);
        match selected {
            Some(area) => {
                self.offer(self.view.to_screen(area.intersection(visible).unwrap_or(visible).center()), Offer::Nodes)
            }
            None => self.offer(self.view.to_screen(visible.center()), Offer::Canvas(self.free_corner())),
        }
    }

    pub(super) fn double_click(&mut self, screen: Point) {
        let at = self.view.to_flow(screen);
        match self.hit(screen) {
            Hit::Chip { target, .. } => self.command(Command::Reveal(target)),
            Hit::Card(node) if !self.view.is_readable() => self.command(Command::Reveal(node)),
            Hit::Card(node) => {
                let in_header = self.area_of(node).is_some_and(|area| at.y - area.min.y < card::HEADER);
                if in_header {
                    self.edit_on_card(CardPart::Title);
                } else if !crate::flows::step_into(self.session, node) {
                    self.edit_on_card(CardPart::Wording);
                }
            }
            Hit::Nothing => self.offer(screen, Offer::Kinds(Spot { at: held_at(at), after: None })),
            Hit::Port(_) | Hit::Edge(_) => {}
        }
    }

    pub(super) fn edit_on_card(&mut self, part: CardPart) {
        let [node] = self.session.selection.read_untracked().nodes()[..] else { return };
        let Some(area) = self.area_of(node).filter(|_| !self.session.is_read_only_now()) else { return };
        self.jump_to(self.view.revealing(area, self.size));
        let below = if part == CardPart::Title { 0.0 } else { card::HEADER };
        self.parts.editing.set(Some(Editing { node, part, corner: area.min + Point::new(0.0, below) }));
    }
}
