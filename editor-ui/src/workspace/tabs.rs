//! The side panels. A new tab is one more row of `TABS` or `SIDES`, and gets its command with it.

use super::Frame;
use super::palette::palette;
use crate::inspector::{Inspector, focus_soon};
use crate::session::{Session, set_if_changed};
use crate::ui::icon;
use crate::{comments, finder, flows, later};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// A tab of a side panel, or a view of the stage.
pub struct Pane {
    pub id: &'static str,
    pub label: &'static str,
    pub icon: &'static str,
    /// Called each time that it is opened. What it returns fills a column.
    pub build: fn() -> AnyView,
}

const PALETTE: &str = "add";
const OUTLINE: &str = "outline";

pub const TABS: &[Pane] = &[
    Pane { id: PALETTE, label: "Add", icon: "square-plus", build: palette },
    Pane { id: OUTLINE, label: "Outline", icon: "list-tree", build: || later::pane(|parts| parts.outline()) },
    Pane {
        id: finder::SEARCH_TAB,
        label: "Search",
        icon: "text-search",
        build: || later::pane(|parts| parts.search()),
    },
    Pane { id: "variables", label: "Variables", icon: "variable", build: || later::pane(|parts| parts.variables()) },
    Pane { id: flows::TAB, label: "Flows", icon: "workflow", build: || later::pane(|parts| parts.flows()) },
    crate::testing::PANE,
    crate::conversion::PANE,
];

pub const INSPECTOR: &str = "inspector";

/// The tabs of the right panel.
pub const SIDES: &[Pane] = &[
    Pane { id: INSPECTOR, label: "Inspector", icon: "sliders-horizontal", build: || Inspector().into_any() },
    crate::preview::PANE,
    comments::PANE,
    Pane {
        id: crate::history::SIDE,
        label: "History",
        icon: "history",
        build: || later::pane(|parts| parts.history()),
    },
];

/// Those of `TABS` that this file has a use for.
pub fn offered_tabs(frame: Frame) -> Vec<&'static Pane> {
    let is_offered = |pane: &&Pane| match pane.id {
        PALETTE => !frame.session.is_read_only(),
        flows::TAB => flows::can_be_several(frame.session),
        crate::conversion::TAB => frame.converting.is_open(),
        _ => true,
    };
    TABS.iter().filter(is_offered).collect()
}

pub(super) fn first_tab(session: Session) -> &'static str {
    if session.is_read_only_now() { OUTLINE } else { PALETTE }
}

/// The open one of `panes`. It is keyed, so that none takes over the elements of another.
pub(super) fn open_pane(panes: &'static [Pane], open: RwSignal<&'static str>) -> AnyView {
    let each = move || panes.iter().find(|pane| pane.id == open.get());
    view! { <For each=each key=|pane| pane.id children=|pane| untrack(pane.build) /> }.into_any()
}

pub(super) fn left_panel(frame: Frame) -> AnyView {
    Effect::new(move || {
        if frame.session.is_read_only() && frame.tab.get() == PALETTE {
            frame.tab.set(OUTLINE);
        }
    });
    let tabs = tabbed("Tools", "tab-panel", TABS, Signal::derive(move || offered_tabs(frame)), frame.tab);
    view! { <aside class="left-panel" aria-label="Tools">{tabs}</aside> }.into_any()
}

pub(super) fn offered_sides() -> Vec<&'static Pane> {
    let is_offered = |pane: &&Pane| !crate::local::is_on() || ![comments::TAB, crate::history::SIDE].contains(&pane.id);
    SIDES.iter().filter(is_offered).collect()
}

pub(super) fn right_panel(frame: Frame) -> AnyView {
    let tabs = tabbed("Details", "side-panel", SIDES, Signal::derive(offered_sides), frame.side);
    view! { <aside class="side" aria-label="Details">{tabs}</aside> }.into_any()
}

/// A strip of the `offered` ones of `panes`, and the open one below it in the element with the id `panel`.
pub fn tabbed(
    label: &'static str,
    panel: &'static str,
    panes: &'static [Pane],
    offered: Signal<Vec<&'static Pane>>,
    open: RwSignal<&'static str>,
) -> AnyView {
    let tab = move |pane: &'static Pane| {
        let is_open = move || open.get() == pane.id;
        view! {
            <button
                type="button"
                role="tab"
                id=format!("tab-{}", pane.id)
                title=pane.label
                aria-label=pane.label
                aria-controls=panel
                aria-selected=move || is_open().to_string()
                tabindex=move || if is_open() { "0" } else { "-1" }
                on:click=move |_| set_if_changed(open, pane.id)
            >
                {icon(pane.icon)}
                <span>{pane.label}</span>
                {(pane.id == comments::TAB).then(comments::open_count)}
            </button>
        }
    };
    let pressed = move |event: KeyboardEvent| {
        let tabs = offered.get_untracked();
        let now = tabs.iter().position(|pane| pane.id == open.get_untracked()).unwrap_or(0);
        let next = match event.key().as_str() {
            "ArrowRight" => now + 1,
            "ArrowLeft" => now + tabs.len() - 1,
            "Home" => 0,
            "End" => tabs.len() - 1,
            _ => return,
        };
        event.prevent_default();
        open.set(tabs[next % tabs.len()].id);
        focus_soon(format!("[aria-controls={panel}][aria-selected=true]"));
    };
    view! {
        <div class="tabs" role="tablist" aria-label=label on:keydown=pressed>
            <For each=move || offered.get() key=|pane| pane.id children=tab />
        </div>
        <div id=panel class="tab-panel" role="tabpanel" aria-labelledby=move || format!("tab-{}", open.get())>
            {open_pane(panes, open)}
        </div>
    }
    .into_any()
}
