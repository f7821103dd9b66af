//! The list of people that opens on typing @.

use super::Comments;
use super::unsent::Unsent;
use crate::inspector::keyed;
use crate::session::set_if_changed;
use crate::ui::words::capitalised;
use flow_core::team::Person;
use flow_core::team::comment_text::mention_being_typed;
use leptos::html::Textarea;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, KeyboardEvent};

const MOST_OFFERED: usize = 6;
pub(super) const LIST: &str = "mention-list";

#[derive(Clone, Copy)]
pub(super) struct Mentions {
    comments: Comments,
    area: NodeRef<Textarea>,
    unsent: RwSignal<Unsent>,
    /// What follows the @ before the caret.
    query: RwSignal<Option<String>>,
    offered: Memo<Vec<Person>>,
    active: RwSignal<usize>,
}

impl Mentions {
    pub fn new(comments: Comments, area: NodeRef<Textarea>, unsent: RwSignal<Unsent>) -> Self {
        let query = RwSignal::new(None::<String>);
        let offered = Memo::new(move |_| {
            let Some(query) = query.get().map(|query| query.to_lowercase()) else { return Vec::new() };
            let place = |person: &Person| person.name.to_lowercase().find(&query).filter(|_| !person.is_removed);
            let mut people = comments.team.people();
            people.retain(|person| place(person).is_some());
            people.sort_by_key(|person| (place(person), person.id == comments.team.you.read().id));
            people.truncate(MOST_OFFERED);
            people
        });
        Self { comments, area, unsent, query, offered, active: RwSignal::new(0) }
    }

    pub fn follow_caret(self) {
        let Some(area) = self.area.get_untracked() else { return };
        let caret = area.selection_end().ok().flatten().unwrap_or(0);
        let before = String::from_utf16_lossy(&area.value().encode_utf16().take(caret as usize).collect::<Vec<_>>());
        let query = mention_being_typed(&before).map(String::from);
        // Someone may have joined since the page was opened.
        if query.as_deref() == Some("") {
            self.comments.team.reload();
        }
        set_if_changed(self.query, query);
        set_if_changed(self.active, 0);
    }

    pub fn close(self) {
        _ = self.query.try_maybe_update(|query| (query.take().is_some(), ()));
    }

    /// The id of the option that Enter would pick.
    pub fn active_option(self) -> Option<String> {
        self.offered.read().get(self.active.get()).map(|person| format!("mention-{}", person.id.0))
    }

    /// Whether the key was for the list.
    pub fn steer(self, event: &KeyboardEvent) -> bool {
        let (offered, active) = (self.offered.get_untracked(), self.active.get_untracked());
        let Some(person) = offered.get(active).or(offered.first()) else { return false };
        match event.key().as_str() {
            "ArrowDown" => self.active.set((active + 1) % offered.len()),
            "ArrowUp" => self.active.set((active + offered.len() - 1) % offered.len()),
            "Enter" | "Tab" => self.pick(person),
            "Escape" => self.close(),
            "ArrowLeft" | "ArrowRight" | "Home" | "End" => {
                self.close();
                return false;
            }
            _ => return false,
        }
        true
    }

    fn pick(self, person: &Person) {
        let Some((area, query)) = self.area.get_untracked().zip(self.query.get_untracked()) else { return };
        let caret = area.selection_end().ok().flatten().unwrap_or(0);
        _ = area.set_selection_range(caret.saturating_sub(query.encode_utf16().count() as u32), caret);
        self.unsent.write().picked.push(person.id.clone());
        self.type_in(&format!("{} ", person.name));
        self.close();
    }

    /// For those who would rather press a button.
    pub fn start(self) {
        let Some(area) = self.area.get_untracked() else { return };
        _ = area.focus();
        self.type_in(if area.value().is_empty() || area.value().ends_with([' ', '\n']) { "@" } else { " @" });
    }

    /// As if it had been typed, so that the box's own undo knows of it.
    fn type_in(self, text: &str) {
        _ = document().unchecked_into::<HtmlDocument>().exec_command_with_show_ui_and_value("insertText", false, text);
    }

    pub fn view(self) -> AnyView {
        let option = move |(index, person): (usize, Person)| {
            let Person { id, name, role, .. } = person.clone();
            view! {
                <li
                    role="option"
                    id=format!("mention-{}", id.0)
                    aria-selected=move || (self.active.get() == index).to_string()
                    on:mousedown=|event| event.prevent_default()
                    on:click=move |_| self.pick(&person)
                >
                    <span class="contents" aria-hidden="true">{self.comments.team.avatar(&id)}</span>
                    <bdi class="truncate">{name}</bdi>
                    <small>{capitalised(role.name())}</small>
                </li>
            }
        };
        let list = move || {
            let options = move || self.offered.get().into_iter().enumerate().map(option).collect_view();
            view! { <ul class="mention-list" id=LIST role="listbox" aria-label="People">{options}</ul> }.into_any()
        };
        keyed::when(move || !self.offered.read().is_empty(), list)
    }
}
