//! Placing the pins of comments: at the top right of a card, and at the middle of an edge.

use super::Stage;
use crate::canvas::model::Line;
use crate::session::set_if_changed;
use flow_core::Key;
use flow_core::geometry::Point;
use flow_core::view::Flow;
use leptos::prelude::*;

/// More than this many cannot be told apart.
const MOST_PINS: usize = 200;

impl Stage {
    pub(super) fn watch_pins(&self) {
        let Some(comments) = self.parts.comments else { return };
        let follow = self.callback(|stage, ()| {
            stage.stale.marks = true;
            stage.request_frame();
        });
        Effect::new(move || {
            comments.pinned.track();
            follow(());
        });
    }

    pub(super) fn show_pins(&self, flow: &Flow) {
        let Some(comments) = self.parts.comments else { return };
        let pinned = comments.pinned.read_untracked();
        let carried = |node: Key| if self.is_lifted(node) { self.carried_by() } else { Point::default() };
        let on_card = |&key: &Key| {
            let rect = self.scene.blocks.get(flow.index_of(key)?)?.rect;
            Some((key, Point::new(rect.max.x - 6.0, rect.min.y + 6.0) + carried(key)))
        };
        let on_line = |line: &Line| match line.is_jump {
            true => (line.key, line.from + carried(line.source) + Point::new(12.0, -8.0)),
            false => (line.key, line.curve_moved(carried(line.source), carried(line.target)).midpoint()),
        };
        let mut points: Vec<(Key, Point)> = pinned.keys().filter_map(on_card).collect();
        if points.len() < pinned.len() {
            points.extend(self.scene.lines.iter().filter(|line| pinned.contains_key(&line.key)).map(on_line));
        }
        let region = self.parts.sheet.region();
        points.retain(|(_, point)| region.contains(*point));
        points.sort_by_key(|(key, _)| *key);
        points.truncate(MOST_PINS);
        set_if_changed(comments.pin_points, points);
    }
}
