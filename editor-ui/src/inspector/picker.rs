//! A list of options under a box, built only while it is open.

use super::bound::{ElementId, Identity};
use super::keyed;
use crate::session::Session;
use crate::ui::icon;
use flow_core::catalog::{Hue, Icon};
use flow_core::form::{End, Offer, Offers, node_offers};
use leptos::html;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

type Find = Box<dyn Fn(&str) -> Offers + Send + Sync>;
type Pick = Box<dyn Fn(String) + Send + Sync>;

#[derive(Clone, Copy)]
pub struct Picker {
    session: Session,
    element: ElementId,
    /// None while it is closed.
    search: RwSignal<Option<String>>,
    /// The option that Enter would pick.
    active: RwSignal<Option<usize>>,
    offers: Memo<Offers>,
    pick: StoredValue<Pick>,
}

impl Picker {
    pub fn new(element: ElementId, find: Find, pick: Pick) -> Self {
        let search = RwSignal::new(None::<String>);
        let offers = Memo::new(move |_| search.get().map(|search| untrack(|| find(&search))).unwrap_or_default());
        Self {
            session: Session::current(),
            element,
            search,
            active: RwSignal::new(None),
            offers,
            pick: StoredValue::new(pick),
        }
    }

    pub fn is_open(self) -> bool {
        self.search.with(Option::is_some)
    }

    pub fn open(self) {
        if !self.is_open() {
            self.search_for(String::new(), None);
        }
    }

    pub fn close(self) {
        self.search.try_maybe_update(|search| (search.take().is_some(), ()));
    }

    pub fn search_for(self, search: String, active: Option<usize>) {
        if !self.session.is_read_only_now() {
            self.search.set(Some(search));
            self.activate(active);
        }
    }

    fn activate(self, active: Option<usize>) {
        self.active.set(active);
        let ids = [Some(self.element.of("options")), active.map(|index| self.option_id(index))];
        request_animation_frame(move || {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            for element in ids.iter().flatten().filter_map(|id| document().get_element_by_id(id)) {
                element.scroll_into_view_with_scroll_into_view_options(&options);
            }
        });
    }

    fn option_id(self, index: usize) -> String {
        self.element.of(&index.to_string())
    }

    fn choose(self, index: usize) {
        let Some(value) = self.offers.with(|offers| Some(offers.shown.get(index)?.value.clone())) else { return };
        self.close();
        self.pick.with_value(|pick| pick(value));
    }

    /// Whether the key was meant for the list.
    pub fn press(self, event: &KeyboardEvent) -> bool {
        let active = self.active.get().filter(|_| self.is_open());
        match (event.key().as_str(), active) {
            _ if event.is_composing() => return false,
            (key @ ("ArrowDown" | "ArrowUp"), _) => {
                self.open();
                let count = self.offers.with(|offers| offers.shown.len()).max(1);
                let next = if key == "ArrowUp" { active.unwrap_or(0) + count - 1 } else { active.map_or(0, |i| i + 1) };
                self.activate(Some(next % count));
            }
            ("Enter", Some(index)) => self.choose(index),
            ("Enter" | "Escape", _) if self.is_open() => self.close(),
            _ => return false,
        }
        event.prevent_default();
        event.stop_propagation();
        true
    }

    pub fn attributes(self) -> impl leptos::attr::Attribute {
        view! {
            <{..}
                aria-controls=move || self.is_open().then(|| self.element.of("options"))
                aria-activedescendant=move || self.active.get().filter(|_| self.is_open()).map(|i| self.option_id(i))
            />
        }
    }

    pub fn view(self) -> AnyView {
        let options =
            move || self.offers.get().shown.into_iter().enumerate().map(|(i, it)| self.option(i, it)).collect_view();
        let more = move || Some(self.offers.read().hidden).filter(|hidden| *hidden > 0);
        let list = move || {
            view! {
                <div
                    class="menu options"
                    role="listbox"
                    tabindex="-1"
                    id=self.element.of("options")
                    // The box keeps the focus.
                    on:mousedown=|event: MouseEvent| event.prevent_default()
                >
                    {options}
                    {move || more().map(|more| view! { <p class="options-note">"Type to search "{more}" more"</p> })}
                </div>
            }
            .into_any()
        };
        keyed::when(move || !self.offers.read().shown.is_empty(), list)
    }

    fn option(self, index: usize, Offer { value, label, look }: Offer) -> AnyView {
        view! {
            <div
                class="menu-item"
                role="option"
                id=self.option_id(index)
                aria-selected=move || (self.active.get() == Some(index)).to_string()
                on:click=move |_| self.choose(index)
            >
                {look.map(tile)}
                <span class="truncate" dir="auto">{label.clone()}</span>
                {(value != label).then(|| view! { <code class="truncate" dir="auto">{value}</code> })}
            </div>
        }
        .into_any()
    }
}

pub fn tile((symbol, hue): (Icon, Hue)) -> AnyView {
    view! { <span class="kind-icon" data-hue=hue.name()>{icon(symbol.name())}</span> }.into_any()
}

/// A box that shows a node, and finds another by its title or id. `pick` gets that id.
pub fn node_picker(
    session: Session,
    identity: Identity,
    end: End,
    placeholder: &'static str,
    current: Memo<Option<Offer>>,
    pick: Pick,
) -> AnyView {
    let find = move |search: &str| session.peek(|_, flow| node_offers(flow, end, search)).unwrap_or_default();
    let picker = Picker::new(identity.element, Box::new(find), pick);
    let element = NodeRef::<html::Input>::new();
    let is_open = Memo::new(move |_| picker.is_open());
    let label = move || current.get().map(|current| current.label).unwrap_or_default();
    let select_all = move || element.get_untracked().into_iter().for_each(|element| element.select());
    Effect::new(move || {
        let Some(element) = element.get().filter(|_| !is_open.get()) else { return };
        element.set_value(&label());
        if element.matches(":focus").unwrap_or(false) {
            element.select();
        }
    });
    let typed = move |event| {
        let search = event_target_value(&event);
        let first = (!search.trim().is_empty()).then_some(0);
        picker.search_for(search, first);
    };
    let left = move |_| {
        let Some(search) = picker.search.try_get().flatten() else { return };
        let is_named = |offer: &Offer| [&offer.value, &offer.label].contains(&&search);
        if picker.offers.with(|offers| offers.shown.first().is_some_and(is_named)) {
            picker.choose(0);
        }
        picker.close();
    };
    let clicked = move |_| {
        if !is_open.get() {
            select_all();
            picker.open();
        }
    };
    let look = move || current.get().map(|current| current.look.unwrap_or((Icon::Unknown, Hue::Red)));
    let finds_nothing = move || is_open.get() && picker.offers.read().shown.is_empty();
    view! {
        <div class="picker node-picker">
            {move || look().map(tile)}
            <input
                {..identity.attributes()}
                {..picker.attributes()}
                node_ref=element
                class="input suggest"
                role="combobox"
                aria-expanded=move || picker.is_open().to_string()
                autocomplete="off"
                spellcheck="false"
                placeholder=placeholder
                on:focus=move |_| select_all()
                on:click=clicked
                on:input=typed
                on:keydown=move |event| _ = picker.press(&event)
                on:blur=left
            />
            {picker.view()}
            {move || finds_nothing().then(|| view! { <p class="menu options options-note">"No node matches"</p> })}
        </div>
    }
    .into_any()
}
