//! The conversation's path on the canvas.

use super::Preview;
use crate::canvas::{Lighting, Tone};
use crate::session::{Holding, Selection, set_if_changed};
use flow_core::Key;
use leptos::prelude::*;
use std::sync::Arc;

/// Lights the path for as long as the caller is on the page. A comparison's colours stay, and the path joins them.
pub fn light_path(preview: Preview) {
    let session = preview.session;
    let comparison = session.lighting.get_untracked().filter(|_| session.holding == Holding::Comparison);
    let (beneath, own) = (comparison.clone(), ArcStoredValue::new(None));
    let lit = own.clone();
    // Whatever else is lit meanwhile stays so, until the conversation moves.
    let (been, here) = (preview.part(|scene| scene.path.clone()), preview.part(|scene| scene.here));
    Effect::new(move || {
        let (been, here, pointed) = (been.read(), here.get(), preview.pointed.get());
        let blank = || Lighting { tones: Default::default(), dims_the_rest: false, caption: "" };
        let mut lighting = beneath.as_deref().cloned().unwrap_or_else(blank);
        let ahead = pointed.into_iter().chain(pointed.and_then(|edge| Some(preview.target_of(edge)?.0)));
        let path = been.iter().copied().chain(ahead).map(|key| (key, Tone::Path));
        for (key, tone) in path.chain(here.map(|here| (here, Tone::Here))) {
            let shown = lighting.tones.entry(key).or_insert(tone);
            if matches!(shown, Tone::Accent | Tone::Path) {
                *shown = tone;
            }
        }
        let lighting = Some(Arc::new(lighting));
        lit.set_value(lighting.clone());
        set_if_changed(session.lighting, lighting);
    });
    if comparison.is_some() {
        // A changed node keeps its colour, so the selection tells where the conversation is.
        Effect::new(move || {
            let in_sight = here.get().filter(|here| session.with(|_, flow| flow.node(*here).is_some()) == Some(true));
            session.select(Selection::of_nodes(in_sight.into_iter().collect()));
        });
    }
    on_cleanup(move || {
        if session.lighting.try_get_untracked() == Some(own.get_value()) {
            session.lighting.set(comparison);
        }
    });
}

impl Preview {
    /// The node that an edge of any flow leads to, and its title.
    pub(super) fn target_of(self, edge: Key) -> Option<(Key, String)> {
        self.session.peek(|document, _| {
            let node = document.view().flows().iter().find_map(|flow| flow.target_of(flow.edge(edge)?))?;
            Some((node.key, crate::finder::node_label(node).to_owned()))
        })?
    }
}
