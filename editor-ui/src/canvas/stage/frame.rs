//! Painting, once a frame, whatever has gone stale.

use super::Stage;
use crate::canvas::draw::{Look, Presence};
use crate::canvas::model::{Damage, Gesture, Input, Mark, Viewport, marks};
use crate::session::{Selection, set_if_changed};
use flow_core::geometry::Point;
use flow_core::view::Flow;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

/// The pause that ends a run of wheel events.
const SETTLE_MS: u32 = 140;
/// The band along the border in which a drag scrolls the view, in pixels.
const SCROLL_BAND: f64 = 20.0;

#[derive(Default)]
pub(super) struct Stale {
    pub picture: Damage,
    pub minimap: bool,
    pub cards: bool,
    pub marks: bool,
    pub view: bool,
    /// The view has come to rest.
    pub is_settled: bool,
}

impl Stage {
    pub(super) fn request_frame(&mut self) {
        if !std::mem::replace(&mut self.is_frame_due, true) {
            let frame = self.callback(|stage, ()| stage.frame());
            request_animation_frame(move || frame(()));
        }
    }

    /// After a change to the scene or its colours.
    pub(super) fn repaint(&mut self, damage: Damage) {
        self.stale.picture.add(damage);
        self.stale.minimap |= damage != Damage::Nothing;
        (self.stale.cards, self.stale.marks) = (true, true);
        self.request_frame();
    }

    /// Moves the view as part of a gesture.
    pub(super) fn look(&mut self, view: Viewport) {
        self.view = view;
        self.stale.view = true;
        self.request_frame();
    }

    pub(super) fn jump_to(&mut self, view: Viewport) {
        self.look(view);
        self.settle();
    }

    pub(super) fn settle(&mut self) {
        self.stale.is_settled = true;
        self.announce_view();
        self.remember_view();
        self.request_frame();
    }

    pub(super) fn settle_soon(&mut self) {
        let settle = self.callback(|stage, ()| stage.settle());
        self.settling = Some(Timeout::new(SETTLE_MS, move || settle(())));
    }

    pub(super) fn announce_view(&self) {
        _ = self.parts.root.set_attribute("data-view", &self.view.to_string());
    }

    fn frame(&mut self) {
        self.is_frame_due = false;
        if !self.is_open() {
            return;
        }
        self.scroll_at_border();
        let mut stale = std::mem::take(&mut self.stale);
        let sheet = &mut self.parts.sheet;
        let is_blurred = stale.is_settled && !sheet.is_sharp_at(self.view);
        if stale.picture == Damage::Everything || is_blurred || !sheet.serves(self.view, self.size, self.scene.bounds) {
            sheet.recentre(self.view, self.size, stale.is_settled);
            stale = Stale { picture: Damage::Everything, cards: true, marks: true, view: true, ..stale };
            set_if_changed(self.session.zoom, self.view.zoom);
        }
        self.parts.sheet.paint(
            stale.picture,
            &self.scene,
            &self.colours,
            |key| self.presence_of(key),
            |key| self.fault_tone(key),
            self.tints.is_some(),
        );
        if stale.minimap {
            self.parts.minimap.paint(&self.scene, &self.colours);
        }
        if stale.view || stale.minimap {
            self.parts.sheet.show_at(self.view);
            self.parts.minimap.show(self.view.visible(self.size));
        }
        let session = self.session;
        session.peek(|_, flow| {
            if stale.cards {
                self.show_cards(flow);
            }
            if stale.marks {
                self.show_pins(flow);
                self.show_marks(flow);
                self.show_company(flow);
            }
        });
        if stale.is_settled {
            if !self.parts.root.has_attribute("data-view") {
                session.start_background_work();
            }
            self.announce_view();
        }
    }

    pub(super) fn carried_by(&self) -> Point {
        match self.gesture {
            Gesture::Moving { from, to } => to - from,
            _ => Point::default(),
        }
    }

    fn show_cards(&self, flow: &Flow) {
        let sheet = &self.parts.sheet;
        let (region, tone_of) = (sheet.has_cards().then(|| sheet.region()), |edge| self.change_tone(edge));
        self.parts.cards.show(&self.scene, flow, region, &tone_of, self.tints.as_deref(), |key, corner| {
            let presence = self.presence_of(key);
            let corner = if presence == Presence::Lifted { corner + self.carried_by() } else { corner };
            Look { corner, presence, is_selected: self.selected.contains(&key), fault: self.faults.get(&key).copied() }
        });
    }

    fn show_marks(&mut self, flow: &Flow) {
        let has_cards = self.parts.sheet.has_cards();
        self.parts.cards.carry(|key| Some(self.scene.blocks.get(flow.index_of(key)?)?.rect.min + self.carried_by()));
        let mut marks = marks(&self.scene, flow, self.gesture, self.hover, &self.selected, has_cards);
        self.light_marks(&mut marks);
        marks.extend(self.guides.iter().copied().map(Mark::Guide));
        self.parts.sheet.paint_marks(marks, &self.colours);
        let middle = match *self.session.selection.read_untracked() {
            Selection::Edge(edge) if has_cards && !self.is_lifted(edge) => {
                self.scene.line(edge).map(|line| line.curve().midpoint())
            }
            _ => None,
        };
        set_if_changed(self.parts.edge_button, middle);
    }

    fn scroll_at_border(&mut self) {
        let push = |at: f64, length: f64| {
            ((SCROLL_BAND - at).max(0.0) - (at - length + SCROLL_BAND).max(0.0)).clamp(-32.0, 32.0)
        };
        let by =
            (Point::new(push(self.pointer.x, self.size.width), push(self.pointer.y, self.size.height)) * 0.5).rounded();
        if self.gesture.scrolls() && by != Point::default() {
            self.look(self.view.panned(by));
            self.input(Input::Move(self.pointer_at(self.pointer)));
        }
    }
}
