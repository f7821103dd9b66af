//! Tidying and aligning.

use super::Stage;
use crate::ui::toast_error;
use crate::worker::{Answer, Job};
use flow_core::Key;
use flow_core::geometry::{Point, Rect, Size};
use flow_core::intent::Intent;
use flow_core::layout::{Alignment, aligned, free_spot};
use leptos::prelude::*;
use leptos::task::spawn_local;
use rustc_hash::FxHashMap;

impl Stage {
    /// Lays out those nodes, or without any the whole flow.
    pub(super) fn tidy(&self, nodes: Option<Vec<Key>>) {
        let (session, flow, is_whole) = (self.session, self.session.flow.get_untracked(), nodes.is_none());
        let tidied = self.callback(move |stage, answer| match answer {
            Answer::Corners(corners) if session.flow.get_untracked() == flow && is_whole => {
                stage.move_to(corners.into_iter().collect());
                stage.follow();
                stage.fit();
            }
            Answer::Corners(corners) if session.flow.get_untracked() == flow => {
                stage.move_as_group(corners.into_iter().collect())
            }
            Answer::Failed(why) => toast_error(format!("The flow could not be tidied: {why}")),
            _ => {}
        });
        let answer = session.ask(Job::Tidy(flow, nodes));
        spawn_local(async move { tidied(answer.await) });
    }

    /// Keeps the new arrangement as near to where these nodes were as the others allow.
    fn move_as_group(&self, mut corners: FxHashMap<Key, Point>) {
        let (group, others): (Vec<_>, Vec<_>) =
            self.scene.blocks.iter().partition(|block| corners.contains_key(&block.key));
        let before = Rect::around(group.iter().map(|block| block.rect));
        let after = Rect::around(group.iter().map(|block| block.rect.moved(corners[&block.key] - block.rect.min)));
        let Some((before, after)) = before.zip(after) else { return };
        let size = Size { width: after.width(), height: after.height() };
        let by = free_spot(others.iter().map(|block| block.rect), before.min, size) - after.min;
        corners.values_mut().for_each(|corner| *corner = *corner + by);
        self.move_to(corners);
    }

    pub(super) fn align(&self, how: Alignment) {
        let chosen = self.scene.blocks.iter().filter(|block| self.selected.contains(&block.key));
        let (keys, cards): (Vec<Key>, Vec<Rect>) = chosen.map(|block| (block.key, block.rect)).unzip();
        self.move_to(keys.into_iter().zip(aligned(&cards, how)).collect());
    }

    fn move_to(&self, corners: FxHashMap<Key, Point>) {
        let changed = self.session.peek(|_, flow| self.placement.to_store(flow, |key, _| corners.get(&key).copied()));
        if let Some(changed) = changed.filter(|changed| !changed.is_empty()) {
            self.session.perform(Intent::Move(changed));
        }
    }
}
