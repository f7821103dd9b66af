//! The two side panels: how wide they are and whether they are open, as the designer last left them.

use crate::session::set_if_changed;
use crate::ui::{Splitter, icon};
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;

const STORAGE_KEY: &str = "turnwise.panels";
/// A narrower window has room for only one panel beside the canvas.
const ROOM_FOR_BOTH: i32 = 1000;
/// For a tab that is read rather than scanned.
const WIDE_LEFT: i32 = 372;
const LEAST_STAGE: i32 = 360;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// The least, the usual and the most.
    fn widths(self) -> [i32; 3] {
        match self {
            Self::Left => [232, 248, 560],
            Self::Right => [288, 320, 720],
        }
    }

    fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

#[derive(Clone, Copy)]
pub struct Panels {
    /// By `Side`: the width asked for, and whether it is open in a window with room for both.
    wanted: RwSignal<[(i32, bool); 2]>,
    /// The one that is open in a narrow window.
    only: RwSignal<Option<Side>>,
    window_width: RwSignal<i32>,
    is_left_wide: RwSignal<bool>,
}

fn window_width() -> i32 {
    window().inner_width().ok().and_then(|width| width.as_f64()).map_or(ROOM_FOR_BOTH, |width| width as i32)
}

impl Panels {
    pub(super) fn remembered() -> Self {
        let usual = [Side::Left, Side::Right].map(|side| (side.widths()[1], true));
        let panels = Self {
            wanted: RwSignal::new(LocalStorage::get(STORAGE_KEY).unwrap_or(usual)),
            only: RwSignal::new(Some(Side::Right)),
            window_width: RwSignal::new(window_width()),
            is_left_wide: RwSignal::new(false),
        };
        let resizes = window_event_listener(leptos::ev::resize, move |_| panels.window_width.set(window_width()));
        on_cleanup(move || resizes.remove());
        panels
    }

    pub fn is_open(self, side: Side) -> bool {
        if self.is_narrow() { self.only.get() == Some(side) } else { self.wanted.get()[side as usize].1 }
    }

    pub fn set_open(self, side: Side, is_open: bool) {
        match untrack(|| self.is_narrow()) {
            true => set_if_changed(self.only, is_open.then_some(side)),
            false => self.change(side, |panel| panel.1 = is_open),
        }
    }

    pub fn toggle(self, side: Side) {
        self.set_open(side, !untrack(|| self.is_open(side)));
    }

    /// For as long as the caller is on the page. It is not remembered.
    pub fn widen_left_while_shown(self) {
        self.is_left_wide.set(true);
        on_cleanup(move || _ = self.is_left_wide.try_set(false));
    }

    fn is_narrow(self) -> bool {
        self.window_width.get() < ROOM_FOR_BOTH
    }

    fn change(self, side: Side, change: impl FnOnce(&mut (i32, bool))) {
        let mut wanted = self.wanted.get_untracked();
        change(&mut wanted[side as usize]);
        _ = LocalStorage::set(STORAGE_KEY, wanted);
        set_if_changed(self.wanted, wanted);
    }

    /// As much of `width` as leaves room for the stage, and for `beside` it.
    fn fitted(self, side: Side, width: i32, beside: i32) -> i32 {
        let [least, _, most] = side.widths();
        width.min(most).min(self.window_width.get() - LEAST_STAGE - beside).max(least)
    }

    /// When the window shrinks, the left panel gives way first.
    fn width(self, side: Side) -> i32 {
        let beside = match side {
            Side::Left => self.width(Side::Right),
            Side::Right if self.is_open(Side::Left) => Side::Left.widths()[0],
            Side::Right => 0,
        };
        let least = if side == Side::Left && self.is_left_wide.get() { WIDE_LEFT } else { 0 };
        if self.is_open(side) { self.fitted(side, self.wanted.get()[side as usize].0.max(least), beside) } else { 0 }
    }

    fn resize(self, side: Side, width: i32) {
        let width = untrack(|| self.fitted(side, width, self.width(side.other())));
        self.change(side, |panel| panel.0 = width);
    }

    /// For `grid-template-columns`.
    pub(super) fn columns(self) -> String {
        format!("{}px minmax(0,1fr) {}px", self.width(Side::Left), self.width(Side::Right))
    }

    /// The edge by which a panel is dragged.
    pub(super) fn handle(self, side: Side) -> AnyView {
        let (class, label, outwards) = match side {
            Side::Left => ("panel-edge left", "Width of the left panel", (1, 0)),
            Side::Right => ("panel-edge right", "Width of the inspector", (-1, 0)),
        };
        let (size, resize) = (Signal::derive(move || self.width(side)), Callback::new(move |to| self.resize(side, to)));
        Splitter { class, label, outwards, sizes: side.widths(), size, resize }.view()
    }

    pub(super) fn toggle_button(self, side: Side) -> AnyView {
        let (symbol, label) = match side {
            Side::Left => ("panel-left", "Show or hide the left panel"),
            Side::Right => ("panel-right", "Show or hide the inspector"),
        };
        view! {
            <button
                type="button"
                class="icon-button panel-toggle"
                title=label
                aria-label=label
                aria-expanded=move || self.is_open(side).to_string()
                on:click=move |_| self.toggle(side)
            >
                {icon(symbol)}
            </button>
        }
        .into_any()
    }
}
