//! What is lit, dimmed or marked as faulty.

use super::Stage;
use crate::canvas::draw::Presence;
use crate::canvas::model::{Damage, Gesture, Line, Mark, Tone, Viewport};
use crate::problems::badges;
use crate::session::{Holding, Selection, set_if_changed};
use flow_core::Key;
use flow_core::geometry::Rect;
use leptos::prelude::*;
use std::sync::Arc;

impl Stage {
    pub(super) fn follow_findings(&mut self) {
        let faults = badges(self.session.findings.read_untracked().as_deref().unwrap_or_default());
        if faults != self.faults {
            self.faults = faults;
            self.stale.picture.add(Damage::Everything);
            self.request_frame();
        }
    }

    pub(super) fn follow_lighting(&mut self) {
        let session = self.session;
        let paths = match session.selection.read_untracked().nodes() {
            [node] if self.parts.shows_paths.get_untracked() => session.peek(|_, flow| flow.paths_through(*node)),
            _ => None,
        };
        set_if_changed(self.parts.shows_paths, paths.is_some());
        let lighting = session.lighting.get_untracked().filter(|lighting| {
            session.peek(|_, flow| lighting.tones.keys().any(|key| flow.node(*key).is_some())) == Some(true)
        });
        let tints = session.tints.get_untracked().filter(|_| lighting.is_none() && paths.is_none());
        let lighting = lighting.or_else(|| Some(tints.as_ref()?.lighting.clone()));
        let is_tinted_alike = tints.as_ref().map(Arc::as_ptr) == self.tints.as_ref().map(Arc::as_ptr);
        if !is_tinted_alike || paths != self.paths || tints.is_none() && lighting != self.lighting {
            (self.paths, self.lighting, self.tints) = (paths, lighting, tints);
            self.repaint(Damage::Everything);
        }
    }

    pub(super) fn presence_of(&self, key: Key) -> Presence {
        let tone = self.lighting.as_ref().and_then(|lighting| lighting.tones.get(&key));
        let is_dimmed = match &self.paths {
            Some(paths) => !paths.contains(&key),
            None => self.lighting.as_ref().is_some_and(|lighting| lighting.dims_the_rest),
        };
        match tone {
            _ if self.is_lifted(key) => Presence::Lifted,
            Some(Tone::Accent) if self.is_comparing() => Presence::Full,
            Some(tone) => Presence::Lit(*tone),
            None if is_dimmed => Presence::Dimmed,
            None => Presence::Full,
        }
    }

    fn is_comparing(&self) -> bool {
        self.session.holding == Holding::Comparison
    }

    /// What a comparison or a conversion does to that node or edge. The accent only keeps one from being dimmed.
    pub(super) fn change_tone(&self, key: Key) -> Option<Tone> {
        let tones = &self.lighting.as_ref().filter(|_| self.is_comparing() || self.tints.is_some())?.tones;
        tones.get(&key).copied().filter(|tone| matches!(tone, Tone::Success | Tone::Warning | Tone::Danger))
    }

    pub(super) fn fault_tone(&self, key: Key) -> Option<Tone> {
        self.faults.get(&key).map(|badge| Tone::of(badge.gravest))
    }

    /// Draws in full the lit edges that are otherwise chips, and keeps a selected node's edges from outshining them.
    pub(super) fn light_marks(&self, marks: &mut Vec<Mark>) {
        let Some(lighting) = self.lighting.as_ref().filter(|_| !self.gesture.scrolls() && self.tints.is_none()) else {
            return;
        };
        if !matches!(*self.session.selection.read_untracked(), Selection::Edge(_)) || self.gesture != Gesture::Idle {
            marks.retain(|mark| !matches!(mark, Mark::Line(..)));
        }
        let lit = |line: &Line| Some(Mark::Line(line.curve().into(), line.style, *lighting.tones.get(&line.key)?));
        // With the whole flow lit, those that are sound would bury the others.
        let is_wanted = |mark: &Mark| lighting.dims_the_rest || !matches!(mark, Mark::Line(.., Tone::Success));
        marks.extend(self.scene.lines.iter().filter(|line| line.is_jump).filter_map(lit).filter(is_wanted));
        if self.is_comparing() {
            // A line that is selected keeps the colour of its change.
            marks.retain(|mark| !matches!(mark, Mark::Line(.., Tone::Accent)));
            let blocks = self.scene.blocks.iter().filter(|_| !self.parts.sheet.has_cards());
            marks.extend(blocks.filter_map(|block| Some(Mark::Sign(block.rect, self.change_tone(block.key)?))));
        }
    }

    pub(super) fn lit_area(&self) -> Option<Rect> {
        let tones = &self.lighting.as_ref()?.tones;
        let lit = |key: &Key| tones.contains_key(key) || self.selected.contains(key);
        Rect::around(self.scene.blocks.iter().filter(|block| lit(&block.key)).map(|block| block.rect))
    }

    /// Brings all that is lit into view, or else the selection.
    pub(super) fn show_lit(&mut self) {
        self.resized();
        let selected = || self.selected.iter().next().and_then(|key| self.area_of(*key));
        let view = match self.lit_area() {
            Some(area) if self.view.visible(self.size).encloses(area) => None,
            Some(area) => Some(Viewport::fitting(area, self.size)),
            None => selected().map(|area| self.view.revealing(area, self.size)),
        };
        view.into_iter().for_each(|view| self.jump_to(view));
    }
}
