//! What is open around the canvas. Any part of the editor can read and change it through `Frame::current`.

use super::palette::Dragging;
use super::panels::{Panels, Side};
use super::tabs::{INSPECTOR, first_tab, offered_sides, offered_tabs};
use super::views::CANVAS;
use crate::conversion::Converting;
use crate::inspector::focus_soon;
use crate::problems::Problems;
use crate::session::{Session, set_if_changed};
use crate::testing::Tests;
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Sheet {
    Export,
    ExportAs(super::Picture),
    NameVersion,
    ImportOver,
    /// To request a review, update it, or publish.
    Propose,
    Reviews,
    Shortcuts,
    AskForChange,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub session: Session,
    /// The id of one of `VIEWS`. Change it with `show_view`.
    pub view: RwSignal<&'static str>,
    /// The id of one of `TABS`. Change it with `show_tab`.
    pub tab: RwSignal<&'static str>,
    /// The id of one of `SIDES`. Change it with `show_side`.
    pub side: RwSignal<&'static str>,
    pub panels: Panels,
    pub sheet: RwSignal<Option<Sheet>>,
    pub shows_problems: RwSignal<bool>,
    pub problems: Problems,
    pub tests: Tests,
    pub converting: Converting,
    pub shows_commands: RwSignal<bool>,
    pub(super) dragging: Dragging,
}

impl Frame {
    pub(super) fn new(session: Session) -> Self {
        Self {
            session,
            view: RwSignal::new(CANVAS),
            tab: RwSignal::new(first_tab(session)),
            side: RwSignal::new(crate::history::first_side(session)),
            panels: Panels::remembered(),
            sheet: RwSignal::new(None),
            shows_problems: RwSignal::new(false),
            problems: Problems::default(),
            tests: Tests::new(session),
            converting: Converting::default(),
            shows_commands: RwSignal::new(false),
            dragging: Dragging::default(),
        }
    }

    /// The frame of the page that this is called in.
    pub fn current() -> Self {
        expect_context()
    }

    /// Opens what the address names with `?panel=`.
    pub(super) fn show_asked(self) {
        let Some(asked) = crate::query("panel") else { return };
        match asked.as_str() {
            "problems" => self.shows_problems.set(true),
            "export" => self.sheet.set(Some(Sheet::Export)),
            _ => {}
        }
        if let Some(tab) = untrack(|| offered_tabs(self)).into_iter().find(|pane| pane.id == asked) {
            self.show_tab(tab.id);
        }
        if let Some(side) = offered_sides().into_iter().find(|pane| pane.id == asked) {
            self.show_side(side.id);
        }
    }

    pub fn show_view(self, id: &'static str) {
        set_if_changed(self.view, id);
    }

    /// Opens the left panel too.
    pub fn show_tab(self, id: &'static str) {
        set_if_changed(self.tab, id);
        self.panels.set_open(Side::Left, true);
    }

    /// Shows a tab with the focus on its first control.
    pub fn enter_tab(self, id: &'static str) {
        self.show_tab(id);
        focus_soon("#tab-panel :is(input, button, [tabindex='0'])".into());
    }

    /// Opens the right panel too.
    pub fn show_side(self, id: &'static str) {
        set_if_changed(self.side, id);
        self.panels.set_open(Side::Right, true);
    }

    pub fn enter_inspector(self) {
        self.show_side(INSPECTOR);
        focus_soon(".inspector h2".into());
    }
}
