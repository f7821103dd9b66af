//! Keeping a node in sight without a jump.

use super::Stage;
use crate::canvas::model::{Gesture, Viewport};
use flow_core::Key;
use leptos::prelude::*;

const GLIDE_MS: f64 = 320.0;

impl Stage {
    pub(super) fn follow_node(&mut self, node: Key) {
        let session = self.session;
        let home = session.peek(|document, _| document.view().node(node).map(|(flow, _)| flow.key)).flatten();
        let Some(home) = home.filter(|_| self.gesture == Gesture::Idle) else { return };
        session.show_flow(home);
        self.follow();
        self.resized();
        let Some(area) = self.area_of(node).filter(|_| self.is_open()) else { return };
        let to = self.view.revealing(area.grown(32.0), self.size);
        let motion = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
        match motion.is_some_and(|reduced| reduced.matches()) || to.zoom != self.view.zoom {
            true => self.jump_to(to),
            false => self.glide(self.view, to, js_sys::Date::now()),
        }
    }

    /// It gives way to anything else that moves the view.
    fn glide(&mut self, from: Viewport, to: Viewport, began: f64) {
        let left = 1.0 - (js_sys::Date::now() - began + 16.0) / GLIDE_MS;
        if left <= 0.0 || from == to {
            return self.jump_to(to);
        }
        let shown = to.panned(((from.offset - to.offset) * left.powi(3)).rounded());
        self.look(shown);
        let next = self.callback(move |stage, ()| {
            if stage.view == shown {
                stage.glide(from, to, began);
            }
        });
        request_animation_frame(move || next(()));
    }
}
