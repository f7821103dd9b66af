//! The left panel. A new tab is one more row of `TABS`, and gets its command with it.

use super::Frame;
use super::palette::palette;
use crate::inspector::focus_soon;
use crate::ui::icon;
use crate::variables::VariablesPanel;
use crate::{finder, flows};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// A tab of the left panel, or a view of the stage.
pub struct Pane {
    pub id: &'static str,
    pub label: &'static str,
    pub icon: &'static str,
    /// Called each time that it is opened. What it returns fills a column.
    pub build: fn() -> AnyView,
}

pub const TABS: &[Pane] = &[
    Pane { id: "add", label: "Add", icon: "square-plus", build: palette },
    Pane { id: "outline", label: "Outline", icon: "list-tree", build: finder::outline },
    Pane { id: finder::SEARCH_TAB, label: "Search", icon: "text-search", build: finder::search },
    Pane { id: "variables", label: "Variables", icon: "variable", build: || VariablesPanel().into_any() },
    Pane { id: flows::TAB, label: "Flows", icon: "workflow", build: flows::list },
];

/// Those of `TABS` that this file has a use for.
pub fn offered_tabs(frame: Frame) -> Vec<&'static Pane> {
    TABS.iter().filter(|pane| pane.id != flows::TAB || flows::can_be_several(frame.session)).collect()
}

/// The open one of `panes`. It is keyed, so that none takes over the elements of another.
pub(super) fn open_pane(panes: &'static [Pane], open: RwSignal<&'static str>) -> AnyView {
    let each = move || panes.iter().find(|pane| pane.id == open.get());
    view! { <For each=each key=|pane| pane.id children=|pane| untrack(pane.build) /> }.into_any()
}

pub(super) fn left_panel(frame: Frame) -> AnyView {
    let tab = move |pane: &'static Pane| {
        let is_open = move || frame.tab.get() == pane.id;
        view! {
            <button
                type="button"
                role="tab"
                id=format!("tab-{}", pane.id)
                title=pane.label
                aria-label=pane.label
                aria-controls="tab-panel"
                aria-selected=move || is_open().to_string()
                tabindex=move || if is_open() { "0" } else { "-1" }
                on:click=move |_| frame.show_tab(pane.id)
            >
                {icon(pane.icon)}
                <span>{pane.label}</span>
            </button>
        }
    };
    let pressed = move |event: KeyboardEvent| {
        let tabs = untrack(|| offered_tabs(frame));
        let open = tabs.iter().position(|pane| pane.id == frame.tab.get_untracked()).unwrap_or(0);
        let next = match event.key().as_str() {
            "ArrowRight" => open + 1,
            "ArrowLeft" => open + tabs.len() - 1,
            "Home" => 0,
            "End" => tabs.len() - 1,
            _ => return,
        };
        event.prevent_default();
        frame.show_tab(tabs[next % tabs.len()].id);
        focus_soon(".tabs [aria-selected=true]".into());
    };
    view! {
        <aside class="left-panel" aria-label="Tools">
            <div class="tabs" role="tablist" aria-label="Tools" on:keydown=pressed>
                <For each=move || offered_tabs(frame) key=|pane| pane.id children=tab />
            </div>
            <div id="tab-panel" role="tabpanel" aria-labelledby=move || format!("tab-{}", frame.tab.get())>
                {open_pane(TABS, frame.tab)}
            </div>
        </aside>
    }
    .into_any()
}
