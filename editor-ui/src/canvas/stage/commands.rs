//! What the toolbars, the palette and the keyboard ask of the canvas.

use super::Stage;
use crate::canvas::model::Viewport;
use crate::inspector::CardPart;
use crate::session::{Command, Selection, Spot};
use flow_core::Key;
use flow_core::geometry::Rect;
use flow_core::view::Flow;
use leptos::prelude::*;

const ZOOM_STEP: f64 = 1.25;

impl Stage {
    pub(super) fn command(&mut self, command: Command) {
        self.follow();
        match command {
            Command::Reveal(key) => self.reveal(key),
            Command::Follow(node) => self.follow_node(node),
            _ if !self.is_open() || command.edits() && self.session.is_read_only_now() => {}
            Command::ZoomIn => self.zoom_by(ZOOM_STEP),
            Command::ZoomOut => self.zoom_by(1.0 / ZOOM_STEP),
            Command::ActualSize => self.zoom_by(1.0 / self.view.zoom),
            Command::Survey(answer) => answer.set_value(Some(self.survey())),
            Command::ShowSelection => self.show_selection(),
            Command::ShowLit => self.show_lit(),
            Command::Fit => self.fit(),
            Command::Tidy => self.tidy(None),
            Command::TidySelection => self.tidy(Some(self.session.selection.read_untracked().nodes().to_vec())),
            Command::Align(how) => self.align(how),
            Command::SelectAll => {
                self.session.select(Selection::of_nodes(self.scene.blocks.iter().map(|block| block.key).collect()))
            }
            Command::EditWording => self.edit_on_card(CardPart::Wording),
            Command::ShowPaths => self.parts.shows_paths.update(|shows| *shows = !*shows),
            Command::AddNote(at) => self.add_note(at),
            Command::Add(kind) => self.add(kind, Spot { at: self.free_corner(), after: None }),
            Command::AddAt(kind, spot) => self.add(kind, spot),
            Command::Drop(kind, client) => self.drop_kind(kind, client),
        }
    }

    fn zoom_by(&mut self, factor: f64) {
        self.jump_to(self.view.zoomed_in_middle(factor, self.size));
    }

    pub(super) fn fit(&mut self) {
        self.jump_to(self.scene.bounds.map_or_else(Viewport::default, |bounds| Viewport::fitting(bounds, self.size)));
    }

    pub(super) fn reveal(&mut self, key: Key) {
        let find = |flow: &Flow| match (flow.node(key), flow.edge(key)) {
            (Some(_), _) => Some((flow.key, Selection::node(key))),
            (_, Some(_)) => Some((flow.key, Selection::Edge(key))),
            _ => None,
        };
        let found = untrack(|| self.session.with_document(|document| document.view().flows().iter().find_map(find)));
        let Some((flow, selection)) = found else { return };
        self.session.show_flow(flow);
        self.session.select(selection);
        self.follow();
        if let Some(area) = self.area_of(key).filter(|_| self.is_open()) {
            self.jump_to(self.view.revealing(area, self.size));
        }
    }

    /// A node's card, or the card at whichever end of an edge exists.
    pub(super) fn area_of(&self, key: Key) -> Option<Rect> {
        let index = self
            .session
            .peek(|_, flow| flow.index_of(key).or_else(|| flow.edge(key).and_then(|edge| edge.from.or(edge.to))));
        self.scene.blocks.get(index??).map(|block| block.rect)
    }
}
