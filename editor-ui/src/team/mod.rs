//! Who is who, on any page.

use crate::api;
use flow_core::team::{Person, PersonId, Role, hue};
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy)]
pub struct Team {
    pub you: RwSignal<Person>,
    /// Those who have this page's draft open, in order.
    pub present: RwSignal<Vec<PersonId>>,
    people: RwSignal<Vec<Person>>,
    /// The names that have been asked for, so that one that stays unknown is asked for once.
    asked: StoredValue<Vec<PersonId>>,
}

impl Team {
    pub fn provide(you: RwSignal<Person>) -> Self {
        let team = Self {
            you,
            present: RwSignal::default(),
            people: RwSignal::new(Vec::new()),
            asked: StoredValue::default(),
        };
        provide_context(team);
        team
    }

    pub fn current() -> Self {
        expect_context()
    }

    pub fn is_at_least(self, role: Role) -> bool {
        self.you.read().role >= role
    }

    /// Those who have been removed too. Nobody until they have been fetched, which the first call sets off.
    pub fn people(self) -> Vec<Person> {
        self.ask_for(&self.you.read_untracked().id);
        self.people.get()
    }

    pub fn reload(self) {
        spawn_local(async move {
            if let Ok(people) = api::get("/api/people").await {
                self.people.set(people);
            }
        });
    }

    /// Empty until it has been fetched.
    pub fn name(self, id: &PersonId) -> String {
        let name = |person: &Person| (person.id == *id).then(|| person.name.clone());
        let known = self.you.with(name).or_else(|| self.people.read().iter().find_map(name));
        known.unwrap_or_else(|| {
            self.ask_for(id);
            String::new()
        })
    }

    fn ask_for(self, id: &PersonId) {
        if !self.asked.read_value().contains(id) {
            self.asked.write_value().push(id.clone());
            self.reload();
        }
    }

    /// Which of the style sheet's `--person-N` colours is theirs.
    pub fn hue(self, id: &PersonId) -> Signal<usize> {
        let id = id.clone();
        Signal::derive(move || hue(&id, &self.present.read()))
    }

    /// Their initials in their colour.
    pub fn avatar(self, id: &PersonId) -> AnyView {
        let (hue, id) = (self.hue(id), id.clone());
        let name = Memo::new(move |_| self.name(&id));
        let initials =
            move || name.read().split_whitespace().take(2).filter_map(|word| word.chars().next()).collect::<String>();
        view! { <span class="avatar" data-person=hue role="img" aria-label=name title=name>{initials}</span> }
            .into_any()
    }

    /// Their name, as text that follows it.
    pub fn named(self, id: &PersonId) -> AnyView {
        let id = id.clone();
        view! { <bdi class="person-name">{move || self.name(&id)}</bdi> }.into_any()
    }
}
