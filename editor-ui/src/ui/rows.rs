//! Lists of any length, of which only the rows in sight are built.

use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{KeyboardEvent, MouseEvent, ResizeObserver};

/// Built beyond each end, so that Tab and a quick scroll find the next rows there.
const SPARE_ROWS: usize = 6;

pub type Row = Arc<dyn Fn(usize) -> AnyView + Send + Sync>;

/// Rows of one height in an element that scrolls.
#[derive(Clone, Copy)]
pub struct Rows {
    pub scroller: NodeRef<Div>,
    height: usize,
    count: Signal<usize>,
    /// The first row in sight, and how many fit.
    sight: RwSignal<(usize, usize)>,
}

impl Rows {
    pub fn new(height: usize, count: Signal<usize>) -> Self {
        let rows = Self { scroller: NodeRef::new(), height, count, sight: RwSignal::new((0, 0)) };
        rows.follow_size();
        rows
    }

    /// Call it when the scroller scrolls.
    pub fn measure(self) {
        let Some(Some(scroller)) = self.scroller.try_get_untracked() else { return };
        let in_rows = |pixels: i32| pixels.max(0) as usize / self.height;
        let sight = (in_rows(scroller.scroll_top()), in_rows(scroller.client_height()) + 1);
        if self.sight.get_untracked() != sight {
            self.sight.set(sight);
        }
    }

    /// The scroller may grow with its content or its panel, and has no height until its dialog is open.
    fn follow_size(self) {
        Effect::new(move |_| {
            let scroller = self.scroller.get()?;
            let resized = Closure::<dyn Fn()>::new(move || self.measure()).into_js_value();
            ResizeObserver::new(resized.unchecked_ref()).ok().map(|observer| observer.observe(&scroller))
        });
    }

    /// Scrolls no further than it must.
    fn show(self, index: usize) {
        let Some(Some(scroller)) = self.scroller.try_get_untracked() else { return };
        let (top, height) = ((index * self.height) as i32, self.height as i32);
        scroller.set_scroll_top(scroller.scroll_top().max(top + height - scroller.client_height()).min(top));
        self.measure();
    }

    /// The content of the scroller.
    pub fn view(self, row: Row) -> AnyView {
        let built = move || {
            let (first, fitting) = self.sight.get();
            first.saturating_sub(SPARE_ROWS)..self.count.get().min(first + fitting + SPARE_ROWS)
        };
        let slot = move |index: usize| {
            view! { <div style=format!("top:{}px;height:{}px", index * self.height, self.height)>{row(index)}</div> }
        };
        view! {
            <div class="rows" style:height=move || format!("{}px", self.count.get() * self.height)>
                <For each=built key=|index| *index children=slot />
            </div>
        }
        .into_any()
    }
}

/// Rows to choose from. The focus stays on the list, or on a text box that steers it.
#[derive(Clone, Copy)]
pub struct ListBox {
    pub id: &'static str,
    pub active: RwSignal<Option<usize>>,
    rows: Rows,
}

impl ListBox {
    pub fn new(id: &'static str, height: usize, count: Signal<usize>) -> Self {
        let list = Self { id, active: RwSignal::new(None), rows: Rows::new(height, count) };
        Effect::new(move || {
            if let Some(index) = list.active.get() {
                request_animation_frame(move || list.rows.show(index));
            }
        });
        list
    }

    pub fn rewind(self) {
        self.rows.show(0);
    }

    /// For `aria-activedescendant`.
    pub fn active_id(self) -> Option<String> {
        self.active.get().map(|index| format!("{}-{index}", self.id))
    }

    /// The row that a key leads to, passing over those that `is_stop` refuses. Takes the key if it is one for lists.
    pub fn step(self, event: &KeyboardEvent, is_stop: &dyn Fn(usize) -> bool) -> Option<usize> {
        let (last, from) = (self.rows.count.get_untracked().checked_sub(1)?, self.active.get_untracked());
        let page = self.rows.sight.get_untracked().1.saturating_sub(2).max(1);
        let up = |by: usize| (from.map_or(last, |from| from.saturating_sub(by)), false);
        let down = |by: usize| (from.map_or(0, |from| last.min(from + by)), true);
        let is_on_list = event.target() == self.rows.scroller.get_untracked().map(Into::into);
        let (near, is_downwards) = match event.key().as_str() {
            _ if event.is_composing() => return None,
            "ArrowUp" => up(1),
            "ArrowDown" => down(1),
            "PageUp" => up(page),
            "PageDown" => down(page),
            "Home" if is_on_list => (0, true),
            "End" if is_on_list => (last, false),
            _ => return None,
        };
        event.prevent_default();
        let (below, above) = ((near..=last).find(|row| is_stop(*row)), (0..=near).rfind(|row| is_stop(*row)));
        if is_downwards { below.or(above) } else { above.or(below) }
    }

    pub fn view(self, label: &'static str, options: Options) -> AnyView {
        let Options { row, is_selected, choose } = options;
        let option = move |index: usize| {
            view! {
                <div
                    id=format!("{}-{index}", self.id)
                    class="option-row"
                    class:active=move || self.active.get() == Some(index)
                    role="option"
                    aria-posinset=index + 1
                    aria-setsize=self.rows.count
                    aria-selected=move || is_selected.run(index).to_string()
                    on:click=move |event| choose.run((index, event))
                >
                    {row(index)}
                </div>
            }
            .into_any()
        };
        view! {
            <div
                node_ref=self.rows.scroller
                id=self.id
                class="list-box"
                role="listbox"
                tabindex="0"
                hidden=move || self.rows.count.get() == 0
                aria-label=label
                aria-activedescendant=move || self.active_id()
                on:scroll=move |_| self.rows.measure()
            >
                {self.rows.view(Arc::new(option))}
            </div>
        }
        .into_any()
    }
}

pub struct Options {
    pub row: Row,
    pub is_selected: Callback<usize, bool>,
    pub choose: Callback<(usize, MouseEvent)>,
}
