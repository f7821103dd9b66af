//! Joins the model to the page: events come in, and at most one paint a frame goes out.

mod actions;
mod adding;
mod arranging;
mod commands;
mod company;
mod following;
mod frame;
mod keyboard;
mod lighting;
mod pins;
mod pointer;
mod popups;
mod survey;
mod watch;

use super::card_editor::Editing;
use super::draw::{Cards, Colours, Minimap, Sheet};
use super::menus::Popup;
use super::model::{Damage, Gesture, Hit, Lighting, Placement, Pointer, Scene, Tints, Viewport};
use super::notes::NewNote;
use crate::problems::Badge;
use crate::session::Session;
use flow_core::Key;
use flow_core::geometry::{Point, Size};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, HtmlElement};

/// The parts of the page that the stage draws on.
pub struct Parts {
    pub root: HtmlElement,
    pub sheet: Sheet,
    pub cards: Cards,
    pub minimap: Minimap,
    /// Where the button that deletes the selected edge stands.
    pub edge_button: RwSignal<Option<Point>>,
    pub phase: RwSignal<Phase>,
    pub popup: RwSignal<Option<Popup>>,
    pub editing: RwSignal<Option<Editing>>,
    pub new_note: NewNote,
    /// What other people have selected.
    pub outlines: RwSignal<Vec<crate::presence::Outline>>,
    pub comments: Option<crate::comments::Comments>,
    /// Whether all that is on no path through the selected node is dimmed.
    pub shows_paths: RwSignal<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Starting,
    /// Waiting for the worker's layout.
    Arranging,
    Empty,
    Showing,
}

pub struct Stage {
    this: Weak<RefCell<Stage>>,
    session: Session,
    parts: Parts,
    colours: Colours,
    /// The canvas's corner in the window.
    origin: Point,
    size: Size,
    subject: watch::Subject,
    placement: Placement,
    scene: Scene,
    selected: FxHashSet<Key>,
    /// The card under a press. The rest of the page hears of it on release, so that a drag starts at once.
    grabbed: Option<Key>,
    faults: FxHashMap<Key, Badge>,
    /// That of the session, if it lights anything in this flow.
    lighting: Option<Arc<Lighting>>,
    /// Those of the session, if `lighting` is theirs.
    tints: Option<Arc<Tints>>,
    /// What stays lit while paths are shown.
    paths: Option<FxHashSet<Key>>,
    guides: Vec<[Point; 2]>,
    is_alt_down: bool,
    view: Viewport,
    /// The view that the address asks for, until it has been shown.
    asked_view: Option<Viewport>,
    gesture: Gesture,
    hover: Hit,
    /// The last place of the pointer, on the canvas.
    pointer: Point,
    /// The fingers that are down, by their pointer ids.
    fingers: Vec<(i32, Point)>,
    is_space_down: bool,
    stale: frame::Stale,
    is_frame_due: bool,
    /// Ends a run of wheel events.
    settling: Option<Timeout>,
}

impl Stage {
    /// The stage lives as long as the page.
    pub fn start(session: Session, parts: Parts) {
        let stage = Rc::new_cyclic(|this| {
            RefCell::new(Self {
                this: this.clone(),
                session,
                colours: Colours::of(&parts.root),
                parts,
                origin: Point::default(),
                size: Size::default(),
                subject: Default::default(),
                placement: Placement::default(),
                scene: Scene::default(),
                selected: FxHashSet::default(),
                grabbed: None,
                faults: FxHashMap::default(),
                lighting: None,
                tints: None,
                paths: None,
                guides: Vec::new(),
                is_alt_down: false,
                view: Viewport::default(),
                asked_view: crate::query("view").as_deref().and_then(Viewport::parse),
                gesture: Gesture::Idle,
                hover: Hit::Nothing,
                pointer: Point::default(),
                fingers: Vec::new(),
                is_space_down: false,
                stale: Default::default(),
                is_frame_due: false,
                settling: None,
            })
        });
        {
            let mut stage = stage.borrow_mut();
            stage.watch();
            stage.watch_company();
            stage.listen_to_pointer();
            stage.listen_to_keyboard();
            stage.watch_pins();
        }
        session.handle_commands(move |command| match stage.try_borrow_mut() {
            Ok(mut stage) => stage.command(command),
            // It was asked for by something that the stage itself set off.
            Err(_) => queue_microtask(move || session.command(command)),
        });
    }

    /// `act` as a callback that finds the stage when it is called.
    fn callback<T>(&self, act: impl Fn(&mut Self, T) + 'static) -> impl Fn(T) + 'static {
        let this = self.this.clone();
        move |argument| {
            // The stage's own work can raise an event, such as a change of focus, which it need not hear.
            if let Some(Ok(mut stage)) = this.upgrade().as_deref().map(RefCell::try_borrow_mut) {
                untrack(|| act(&mut stage, argument));
            }
        }
    }

    fn on<E: JsCast + 'static>(&self, target: &EventTarget, name: &'static str, act: fn(&mut Self, E)) {
        let callback = self.callback(act);
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(target, name, options, move |event| callback(event.clone().unchecked_into()))
            .forget();
    }

    fn pointer_at(&self, screen: Point) -> Pointer {
        Pointer { screen, flow: self.view.to_flow(screen) }
    }

    /// Whether a gesture has taken this node or edge off the still picture.
    fn is_lifted(&self, key: Key) -> bool {
        match self.gesture {
            Gesture::Moving { .. } => self.selected.contains(&key),
            Gesture::Connecting { wire, .. } => wire.edge == Some(key),
            _ => false,
        }
    }

    /// What to store so that every card stays where it is shown.
    fn pin(&self) -> Vec<(Key, Point)> {
        self.session.peek(|_, flow| self.placement.to_store(flow, |_, _| None)).unwrap_or_default()
    }

    fn lifted_area(&self) -> Damage {
        match self.gesture {
            Gesture::Moving { .. } => self.scene.damage_of(|node| self.is_lifted(node)),
            Gesture::Connecting { wire, .. } => wire
                .edge
                .and_then(|edge| self.scene.line(edge))
                .map_or(Damage::Nothing, |line| Damage::Region(line.bounds)),
            _ => Damage::Nothing,
        }
    }
}
