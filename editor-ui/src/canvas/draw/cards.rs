//! The cards that are in the page: only those on the sheet, at a zoom where they can be read.

use super::Presence;
use super::card::Face;
use crate::canvas::model::{Scene, Tints, Tone};
use crate::problems::Badge;
use crate::session::set_if_changed;
use flow_core::Key;
use flow_core::geometry::{Point, Rect};
use flow_core::view::{Flow, card};
use leptos::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// What changes about a card without building it again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub corner: Point,
    pub is_selected: bool,
    pub presence: Presence,
    pub fault: Option<Badge>,
}

/// Files can stack any number of nodes in one place. More than this many cannot be told apart anyway.
const MOST_CARDS: usize = 400;

#[derive(Clone)]
struct Card {
    /// Changes with the face.
    serial: u64,
    key: Key,
    face: std::sync::Arc<Face>,
    look: ArcRwSignal<Look>,
}

#[derive(Clone, Copy, Default)]
pub struct Cards {
    shown: RwSignal<Vec<Card>>,
    last_serial: StoredValue<u64>,
}

impl Cards {
    /// Shows the nodes in `region`. `look` gets each with the corner at which it rests.
    pub fn show(
        self,
        scene: &Scene,
        flow: &Flow,
        region: Option<Rect>,
        tone_of: &dyn Fn(Key) -> Option<Tone>,
        tints: Option<&Tints>,
        look: impl Fn(Key, Point) -> Look,
    ) {
        let mut old: FxHashMap<Key, Card> =
            self.shown.with_untracked(|shown| shown.iter().map(|c| (c.key, c.clone())).collect());
        let reach = region.map(|region| region.grown(card::CHIP_WIDTH));
        let near = reach.iter().flat_map(|reach| scene.lines_in(reach.grown(1000.0)));
        let jumps: FxHashSet<Key> = near.filter(|line| line.is_jump).map(|line| line.key).collect();
        let mut cards = Vec::new();
        for (block, node) in scene.blocks.iter().zip(flow.nodes()).rev() {
            let Some(reach) = reach.filter(|_| cards.len() < MOST_CARDS) else { break };
            let look = look(block.key, block.rect.min);
            if !Rect::new(look.corner, node.size).overlaps(reach) {
                continue;
            }
            let stamp = tints.and_then(|tints| tints.stamps.get(&block.key)).cloned();
            let face = Face::of(flow, node, |edge| jumps.contains(&edge), tone_of, stamp);
            cards.push(match old.remove(&block.key).filter(|card| card.face.is_same(&face)) {
                Some(card) => {
                    set_if_changed(card.look.clone(), look);
                    card
                }
                None => {
                    self.last_serial.update_value(|serial| *serial += 1);
                    Card {
                        serial: self.last_serial.get_value(),
                        key: block.key,
                        face: face.into(),
                        look: ArcRwSignal::new(look),
                    }
                }
            });
        }
        cards.reverse();
        if self
            .shown
            .with_untracked(|shown| !shown.iter().map(|card| card.serial).eq(cards.iter().map(|card| card.serial)))
        {
            self.shown.set(cards);
        }
    }

    /// Moves the cards that are being carried, and touches no other.
    pub fn carry(self, corner: impl Fn(Key) -> Option<Point>) {
        for card in
            self.shown.read_untracked().iter().filter(|card| card.look.read_untracked().presence == Presence::Lifted)
        {
            corner(card.key).into_iter().for_each(|corner| card.look.update(|look| look.corner = corner));
        }
    }
}

#[component]
pub fn CardLayer(cards: Cards) -> impl IntoView {
    view! { <For each=move || cards.shown.get() key=|card| card.serial children=|card| card.face.view(card.key, card.look) /> }
}
