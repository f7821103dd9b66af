//! What pasting and extracting need from the canvas.

use super::Stage;
use crate::canvas::model::Viewport;
use crate::clipboard::Survey;
use flow_core::geometry::Rect;

impl Stage {
    pub(super) fn survey(&self) -> Survey {
        Survey {
            cards: self.scene.blocks.iter().map(|block| block.rect).collect(),
            chips: self.scene.lines.iter().filter(|line| line.is_jump).map(|line| line.bounds).collect(),
            pin: self.pin(),
            visible: self.view.visible(self.size),
        }
    }

    /// Moves the view, and zooms out, no further than it must.
    pub(super) fn show_selection(&mut self) {
        let selected = self.scene.blocks.iter().filter(|block| self.selected.contains(&block.key));
        let (Some(area), visible) = (Rect::around(selected.map(|block| block.rect)), self.view.visible(self.size))
        else {
            return;
        };
        let room = area.grown(24.0);
        if room.width() > visible.width() || room.height() > visible.height() {
            self.jump_to(Viewport::fitting(area, self.size));
        } else if !visible.encloses(area) {
            let by = room.min - Rect::between(room.min, visible.min).max + Rect::between(room.max, visible.max).max
                - visible.max;
            self.jump_to(self.view.panned(by * -self.view.zoom));
        }
    }
}
