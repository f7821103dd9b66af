//! What the toolbars, the palette and the keyboard ask of the canvas.

use super::Stage;
use crate::canvas::model::Viewport;
use crate::session::{Command, Selection};
use crate::ui::toast_error;
use crate::worker::{Answer, Job};
use flow_core::catalog::NodeKind;
use flow_core::geometry::{Point, Rect, Size};
use flow_core::intent::Intent;
use flow_core::view::{Flow, card};
use flow_core::{Key, layout};
use leptos::prelude::*;
use leptos::task::spawn_local;

const ZOOM_STEP: f64 = 1.25;
/// Room enough for a new card of any kind.
const NEW_CARD: Size = Size { width: card::WIDTH, height: 160.0 };

impl Stage {
    pub(super) fn command(&mut self, command: Command) {
        self.follow();
        match command {
            Command::Reveal(key) => self.reveal(key),
            _ if !self.is_open() => {}
            Command::ZoomIn => self.zoom_by(ZOOM_STEP),
            Command::ZoomOut => self.zoom_by(1.0 / ZOOM_STEP),
            Command::ActualSize => self.zoom_by(1.0 / self.view.zoom),
            Command::Fit => self.fit(),
            Command::Tidy => self.tidy(),
            Command::Add(kind) => self.add(kind, self.free_corner()),
            Command::Drop(kind, client) => {
                self.measure();
                let at = self.view.to_flow(client - self.origin);
                if self.view.visible(self.size).contains(at) {
                    self.add(kind, at - Point::new(card::WIDTH, card::HEADER) * 0.5);
                }
            }
        }
    }

    fn zoom_by(&mut self, factor: f64) {
        self.jump_to(self.view.zoomed_in_middle(factor, self.size));
    }

    fn fit(&mut self) {
        self.jump_to(self.scene.bounds.map_or_else(Viewport::default, |bounds| Viewport::fitting(bounds, self.size)));
    }

    fn tidy(&self) {
        let (session, flow) = (self.session, self.session.flow.get_untracked());
        let tidied = self.callback(move |stage, answer| match answer {
            Answer::Corners(mut corners) if session.flow.get_untracked() == flow => {
                session.peek(|_, flow| corners.retain(|(key, _)| flow.node(*key).is_some()));
                session.perform(Intent::Move(corners));
                stage.follow();
                stage.fit();
            }
            Answer::Failed(why) => toast_error(format!("The flow could not be tidied: {why}")),
            _ => {}
        });
        let answer = session.ask(Job::Tidy(flow));
        spawn_local(async move { tidied(answer.await) });
    }

    fn reveal(&mut self, key: Key) {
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

    fn free_corner(&self) -> Point {
        let selected = self.session.selection.with_untracked(|selection| self.area_of(*selection.nodes().last()?));
        let beside = selected.filter(|area| area.overlaps(self.view.visible(self.size)));
        let middle = self.view.visible(self.size).center() - Point::new(NEW_CARD.width, NEW_CARD.height) * 0.5;
        let near = beside.map_or(middle, |area| Point::new(area.max.x + 100.0, area.min.y));
        let chips = self.scene.lines.iter().filter(|line| line.is_jump).map(|line| line.bounds);
        layout::free_spot(self.scene.blocks.iter().map(|block| block.rect).chain(chips), near, NEW_CARD)
    }

    fn add(&mut self, kind: &'static NodeKind, at: Point) {
        let pin = self.session.peek(|_, flow| self.placement.to_store(flow, |_, _| None)).unwrap_or_default();
        if let Some(node) =
            self.session.perform(Intent::AddNode { kind, at, pin }).and_then(|performed| performed.added)
        {
            self.reveal(node);
        }
    }
}
