//! Copy, cut, paste and duplicate.

mod events;

pub use events::listen;

use crate::session::{Command, Selection, Session};
use crate::ui::{copy_text, toast, toast_error, toast_with_action, words};
use flow_core::Key;
use flow_core::clipboard::{self, Paste};
use flow_core::edit::Edit;
use flow_core::geometry::{Point, Rect};
use flow_core::intent::Intent;
use flow_core::layout::free_spot;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::RefCell;
use wasm_bindgen_futures::JsFuture;

thread_local! {
    /// What this tab copied last, for when the browser will not let a menu read the clipboard.
    static LAST_COPIED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Where things are shown on the canvas.
pub struct Survey {
    /// In the order of the flow's nodes.
    pub cards: Vec<Rect>,
    pub chips: Vec<Rect>,
    /// The cards that are shown where nothing has stored them yet.
    pub pin: Vec<(Key, Point)>,
    pub visible: Rect,
}

impl Survey {
    /// None while the canvas is not ready.
    pub fn take(session: Session) -> Option<Self> {
        let answer = StoredValue::new(None);
        session.command(Command::Survey(answer));
        answer.into_inner()?
    }

    pub fn corners(&self) -> Vec<Point> {
        self.cards.iter().map(|card| card.min).collect()
    }
}

/// The selected nodes as text for the clipboard.
fn clip(session: Session) -> Option<String> {
    let nodes = session.selection.with_untracked(|selection| selection.nodes().to_vec());
    nodes.first()?;
    let corners = Survey::take(session)?.corners();
    session.peek(|document, flow| clipboard::copy(document, flow, &nodes, &corners))?
}

fn copy_with(session: Session, write: &dyn Fn(&str) -> bool) -> bool {
    let Some(text) = clip(session) else { return false };
    let is_written = write(&text);
    if is_written {
        LAST_COPIED.set(Some(text));
    } else {
        toast_error("The browser would not let this page copy. Use the keyboard's shortcut instead.");
    }
    is_written
}

fn say_copied(session: Session) {
    toast(format!("Copied {}", words::count(session.selection.read_untracked().nodes().len(), "node")));
}

pub fn copy(session: Session) {
    if copy_with(session, &copy_text) {
        say_copied(session);
    }
}

pub fn cut(session: Session) {
    if copy_with(session, &copy_text) {
        session.delete_selection();
    }
}

/// For a menu. The keyboard's paste brings its text with it, and needs no permission.
pub fn paste(session: Session) {
    spawn_local(async move {
        let read = match window().is_secure_context() {
            true => JsFuture::from(window().navigator().clipboard().read_text()).await.ok(),
            false => None,
        };
        match read.and_then(|text| text.as_string()).or_else(|| LAST_COPIED.with_borrow(Clone::clone)) {
            Some(text) => _ = insert(session, &text),
            None => toast_error(
                "The browser would not let this page read the clipboard. Use the keyboard's shortcut instead.",
            ),
        }
    });
}

/// Leaves the clipboard alone.
pub fn duplicate(session: Session) {
    clip(session).and_then(|text| insert(session, &text));
}

/// In free space: under the selection if that is in view, and otherwise in the middle.
fn insert(session: Session, text: &str) -> Option<()> {
    let Survey { cards, chips, pin, visible } = Survey::take(session)?;
    let prepared = session.peek(|document, flow| Paste::prepare(text, document, flow))?;
    let paste = prepared.map_err(|refusal| toast_error(refusal.0)).ok()?;
    let selected = session.peek(|_, flow| {
        let selection = session.selection.read_untracked();
        Rect::around(selection.nodes().iter().filter_map(|key| cards.get(flow.index_of(*key)?).copied()))
    })?;
    let middle = visible.center() - Point::new(paste.size.width, paste.size.height) * 0.5;
    let near = selected.filter(|area| area.overlaps(visible)).map_or(middle, |area| Point::new(area.min.x, area.max.y));
    let (at, notes) = (free_spot(cards.into_iter().chain(chips), near, paste.size), paste.notes.join(" "));

    let edits = session.perform(Intent::Paste { paste, at, pin })?.edits;
    let added = edits.iter().filter(|edit| matches!(edit, Edit::Insert { .. })).map(Edit::subject);
    session
        .select(Selection::of_nodes(session.peek(|_, flow| added.filter(|key| flow.node(*key).is_some()).collect())?));
    session.command(Command::ShowSelection);
    if !notes.is_empty() {
        toast_with_action(notes, "OK", || {});
    }
    Some(())
}
