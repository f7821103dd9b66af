//! Finding where other people's selections lie.

use super::Stage;
use crate::presence::{Outline, Shape};
use crate::session::set_if_changed;
use flow_core::Key;
use flow_core::view::Flow;
use leptos::prelude::*;

/// More than this would cost frames, and tell nobody more.
const MOST_OUTLINES: usize = 300;

impl Stage {
    pub(super) fn watch_company(&self) {
        let others = self.session.company.others;
        let follow = self.callback(|stage, ()| {
            stage.stale.marks = true;
            stage.request_frame();
        });
        Effect::watch(move || others.track(), move |_, _, _| follow(()), false);
    }

    pub(super) fn show_company(&self, flow: &Flow) {
        let (mut keys, mut outlines) = (Vec::new(), Vec::<Outline>::new());
        for tab in self.session.company.others.read_untracked().iter().filter(|tab| tab.at.flow == flow.key) {
            let in_view = tab.at.selected.iter().filter_map(|key| Some((*key, self.shape_in_view(flow, *key)?)));
            let room = MOST_OUTLINES.saturating_sub(outlines.len()).max(1);
            for (place, (key, shape)) in in_view.take(room).enumerate() {
                let index = keys.iter().position(|outlined| *outlined == key).unwrap_or_else(|| {
                    keys.push(key);
                    outlines.push(Outline { shape, person: tab.person.clone(), named: Vec::new() });
                    outlines.len() - 1
                });
                if place == 0 && !outlines[index].named.contains(&tab.person) {
                    outlines[index].named.push(tab.person.clone());
                }
            }
        }
        set_if_changed(self.parts.outlines, outlines);
    }

    fn shape_in_view(&self, flow: &Flow, key: Key) -> Option<Shape> {
        let region = self.parts.sheet.region();
        if let Some(index) = flow.index_of(key) {
            let rect = self.scene.blocks.get(index)?.rect;
            let rect = if self.is_lifted(key) { rect.moved(self.carried_by()) } else { rect };
            return rect.overlaps(region).then_some(Shape::Card(rect));
        }
        let curve = Some(self.scene.line(key)?.curve()).filter(|curve| curve.bounds().grown(1.0).overlaps(region))?;
        let mut path = String::new();
        curve.svg_path(&mut path);
        Some(Shape::Edge { path, middle: curve.midpoint() })
    }
}
