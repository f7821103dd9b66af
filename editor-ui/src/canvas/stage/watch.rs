//! Following the document, the selection, the findings and the page around the canvas.

use super::{Phase, Stage};
use crate::canvas::draw::Colours;
use crate::canvas::model::{Damage, Hit, Input, Placement, Scene, Viewport};
use crate::session::set_if_changed;
use crate::ui::toast_error;
use crate::worker::{Answer, Job};
use flow_core::geometry::{Point, Size};
use flow_core::view::Flow;
use flow_core::{Key, layout};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Event, ResizeObserver};

/// What the scene was made from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Subject {
    flow: Option<Key>,
    version: u64,
    linkings: u64,
    is_arranged: bool,
}

impl Stage {
    pub(super) fn watch(&mut self) {
        self.measure();
        let session = self.session;
        let shows_paths = self.parts.shows_paths;
        let follow = self.callback(|stage, ()| stage.follow());
        Effect::new(move || {
            _ = (
                session.version(),
                session.flow.get(),
                session.selection.track(),
                session.lighting.track(),
                session.tints.track(),
                shows_paths.track(),
            );
            follow(());
        });

        let follow_findings = self.callback(|stage, ()| stage.follow_findings());
        Effect::new(move || {
            session.findings.track();
            follow_findings(());
        });

        let resized = self.callback(|stage, ()| stage.resized());
        let resized = Closure::<dyn Fn()>::new(move || resized(())).into_js_value();
        ResizeObserver::new(resized.unchecked_ref())
            .into_iter()
            .for_each(|observer| observer.observe(&self.parts.root));

        let restyle = |stage: &mut Self, _: Event| {
            stage.colours = Colours::of(&stage.parts.root);
            stage.repaint(Damage::Everything);
        };
        self.on(&window(), "themechange", restyle);
        let scheme = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        scheme.into_iter().for_each(|scheme| self.on(&scheme, "change", restyle));
    }

    pub(super) fn measure(&mut self) {
        let frame = self.parts.root.get_bounding_client_rect();
        self.origin = Point::new(frame.left(), frame.top());
        self.size = Size { width: frame.width().round(), height: frame.height().round() };
    }

    pub(super) fn resized(&mut self) {
        let before = self.size;
        self.measure();
        if self.size != before {
            self.repaint(Damage::Everything);
        }
    }

    /// Brings the scene up to date with the session.
    pub(super) fn follow(&mut self) {
        let session = self.session;
        self.selected = match self.grabbed {
            Some(node) => [node].into_iter().collect(),
            None => session.selection.read_untracked().keys().iter().copied().collect(),
        };
        let version = untrack(|| session.version());
        if session.peek(|document, flow| self.follow_flow(flow, version, document.view().linkings())).is_none() {
            self.scene = Scene::default();
            self.open();
        }
        self.follow_lighting();
        if self.parts.editing.get_untracked().is_some_and(|editing| !self.selected.contains(&editing.node)) {
            self.parts.editing.set(None);
        }
        (self.stale.cards, self.stale.marks) = (true, true);
        self.request_frame();
    }

    fn follow_flow(&mut self, flow: &Flow, version: u64, linkings: u64) {
        let before = std::mem::replace(
            &mut self.subject,
            Subject { flow: Some(flow.key), version, linkings, is_arranged: flow.is_arranged },
        );
        if before == self.subject {
            return;
        }
        let is_linked_alike = Subject { version, ..before } == self.subject;
        if let Some(damage) = is_linked_alike.then(|| self.scene.reword(flow, &self.placement)).flatten() {
            return self.repaint(damage);
        }
        let is_new = before.flow != self.subject.flow;
        if is_new {
            self.placement = Placement::default();
            self.parts.phase.set(Phase::Starting);
        }
        let wants_layout = !self.placement.is_complete(flow)
            || ((is_new || before.is_arranged && !flow.is_arranged) && layout::needs_layout(flow));
        if wants_layout && self.parts.phase.get_untracked() != Phase::Arranging {
            self.arrange(flow.key);
        }
        self.rebuild(flow);
        match (is_new, wants_layout) {
            (true, true) => self.parts.phase.set(Phase::Arranging),
            (true, false) => self.open_at(flow),
            (false, _) if self.is_open() => self.show_phase(),
            (false, _) => {}
        }
    }

    fn rebuild(&mut self, flow: &Flow) {
        let scene = Scene::of(flow, &self.placement);
        let damage = scene.damage_since(&self.scene);
        let before = std::mem::replace(&mut self.scene, scene);
        self.hover = Hit::Nothing;
        self.repaint(damage);
        // The row that a line is being drawn from may have become another.
        if let crate::canvas::model::Gesture::Connecting { wire, .. } = self.gesture
            && !self.scene.has_exits_as_in(&before, wire.node)
        {
            self.input(Input::Cancel);
        }
    }

    fn arrange(&self, flow: Key) {
        let session = self.session;
        let arranged = self.callback(move |stage, answer| {
            match answer {
                _ if stage.subject.flow != Some(flow) => return,
                Answer::Corners(corners) => _ = session.peek(|_, flow| stage.placement.learn(flow, corners)),
                Answer::Failed(why) => toast_error(format!("The flow could not be laid out: {why}")),
                _ => {}
            }
            session.peek(|_, flow| {
                stage.rebuild(flow);
                if !stage.is_open() {
                    stage.open_at(flow);
                }
            });
        });
        // Later, since the caller is reading the document.
        spawn_local(async move { arranged(session.ask(Job::Arrange(flow)).await) });
    }

    pub(super) fn is_open(&self) -> bool {
        matches!(self.parts.phase.get_untracked(), Phase::Empty | Phase::Showing)
    }

    /// Picks the first view of a flow.
    fn open_at(&mut self, flow: &Flow) {
        let selected = self.session.selection.with_untracked(|selection| self.area_of(*selection.keys().first()?));
        let start = flow.start_node().or(flow.nodes().first()).and_then(|node| self.area_of(node.key));
        self.view = (self.asked_view.take())
            .or(self.lit_area().map(|area| Viewport::fitting(area, self.size)))
            .or(selected.map(|area| Viewport::centered_on(area.center(), 1.0, self.size)))
            .or_else(|| self.remembered_view())
            .or(self.scene.bounds.zip(start).map(|(content, start)| Viewport::opening(content, start, self.size)))
            .unwrap_or_default();
        self.open();
    }

    fn open(&mut self) {
        self.show_phase();
        self.repaint(Damage::Everything);
        self.stale.is_settled = true;
    }

    fn show_phase(&self) {
        set_if_changed(self.parts.phase, if self.scene.blocks.is_empty() { Phase::Empty } else { Phase::Showing });
    }

    fn view_memory(&self) -> Option<(web_sys::Storage, String)> {
        let name = format!("turnwise.view{}", self.session.api_path(&format!("/{}", self.subject.flow?.0)));
        Some((window().session_storage().ok()??, name))
    }

    fn remembered_view(&self) -> Option<Viewport> {
        let (storage, name) = self.view_memory()?;
        Viewport::parse(&storage.get_item(&name).ok()??)
    }

    /// So that reloading the tab comes back to the same place.
    pub(super) fn remember_view(&self) {
        if let Some((storage, name)) = self.view_memory() {
            _ = storage.set_item(&name, &self.view.to_string());
        }
    }
}
