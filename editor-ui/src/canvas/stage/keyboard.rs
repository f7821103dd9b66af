//! Shortcuts. In a text box or a dialog, keys belong to that.

use super::Stage;
use crate::canvas::model::{Gesture, Input};
use crate::inspector::CardPart;
use crate::session::{Command, Selection};
use crate::ui::keys::letter;
use flow_core::geometry::Point;
use flow_core::intent::{Intent, Rewiring};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

const TAKES_KEYS: &str =
    "input:not([type=checkbox]), textarea, [contenteditable], dialog, [role=menu], [role=listbox]:not(.list-box)";
/// Where Space and the arrows do something else.
const IS_CONTROL: &str = "button, a, select, input, summary, [role=button], [role=tab], [role=separator], .list-box";

impl Stage {
    pub(super) fn listen_to_keyboard(&self) {
        self.on(&window(), "keydown", |stage, event: KeyboardEvent| {
            if stage.key_down(&event).is_some() {
                event.prevent_default();
            }
        });
        self.on(&window(), "keyup", |stage, event: KeyboardEvent| {
            if event.code() == "Space" {
                stage.hold_space(false);
            }
        });
        self.on(&window(), "blur", |stage, _: Event| stage.hold_space(false));
    }

    fn hold_space(&mut self, is_down: bool) {
        self.is_space_down = is_down;
        self.show_cursor();
    }

    /// None if the key is not ours.
    fn key_down(&mut self, event: &KeyboardEvent) -> Option<()> {
        let target: Element = event.target()?.dyn_into().ok()?;
        let is_in = |selector| target.closest(selector).is_ok_and(|found| found.is_some());
        if event.default_prevented() || event.is_composing() || event.alt_key() || is_in(TAKES_KEYS) || !self.is_open()
        {
            return None;
        }
        let (session, key) = (self.session, letter(event));
        if self.gesture != Gesture::Idle {
            return (key == "escape").then(|| self.input(Input::Cancel));
        }
        let step = if event.shift_key() { 40.0 } else { 8.0 };
        // A field that has just been removed leaves the focus on the page, where a held key must not go on to delete the node.
        let deletes = !event.repeat() && !is_in("select, .inspector");
        match (event.ctrl_key() || event.meta_key(), key.as_str()) {
            (true, "z") if event.shift_key() => session.redo(),
            (true, "z") => session.undo(),
            (true, "y") => session.redo(),
            // Another view covers the canvas.
            _ if self.parts.root.matches("[inert] *").unwrap_or(false) => return None,
            (true, "a") => self.command(Command::SelectAll),
            (true, _) => return None,
            (_, "delete" | "backspace") if deletes && event.shift_key() => {
                let nodes = session.selection.with_untracked(|selection| selection.nodes().to_vec());
                session.perform(Intent::Rewire(Rewiring::Bypass(nodes)));
            }
            (_, "delete" | "backspace") if deletes => session.delete_selection(),
            (_, "escape") if session.put_out_lighting() => {}
            (_, "escape") => session.select(Selection::Nothing),
            _ if is_in("select") => return None,
            _ if event.shift_key() && event.code() == "Digit1" => self.command(Command::Fit),
            (_, "+" | "=") => self.command(Command::ZoomIn),
            (_, "-") => self.command(Command::ZoomOut),
            (_, "0") => self.command(Command::ActualSize),
            (_, "c") => self.parts.comments.filter(|comments| comments.may_write())?.begin(),
            _ if is_in(IS_CONTROL) => return None,
            (_, " ") => self.hold_space(true),
            (_, "enter") => self.command(Command::EditWording),
            (_, "f2") => self.edit_on_card(CardPart::Title),
            (_, "p") => self.command(Command::ShowPaths),
            (_, "n") => self.command(Command::AddNote(None)),
            (_, "contextmenu") => self.open_menu_at_selection(),
            (_, "f10") if event.shift_key() => self.open_menu_at_selection(),
            (_, "arrowleft") => self.nudge(Point::new(-step, 0.0)),
            (_, "arrowright") => self.nudge(Point::new(step, 0.0)),
            (_, "arrowup") => self.nudge(Point::new(0.0, -step)),
            (_, "arrowdown") => self.nudge(Point::new(0.0, step)),
            _ => return None,
        }
        Some(())
    }

    /// Moves the selected nodes, or else the view.
    fn nudge(&mut self, by: Point) {
        if self.session.selection.read_untracked().nodes().is_empty() || self.session.is_read_only_now() {
            self.jump_to(self.view.panned(by * -6.0));
        } else {
            self.move_selection(by, None);
        }
    }
}
