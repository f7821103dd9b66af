use super::people_of;
use crate::session::Session;
use crate::team::Team;
use flow_core::edit::Address;
use flow_core::form::{Form, Input};
use flow_core::team::PersonId;
use leptos::prelude::*;

/// Who else is in the field.
pub fn attending(session: Session, input: Memo<Input>) -> Memo<Vec<PersonId>> {
    Memo::new(move |_| {
        let others = session.company.others.read();
        people_of(others.iter().filter(|tab| tab.at.field.as_ref().is_some_and(|at| *at == input.read().address)))
    })
}

/// Says who else has selected what the inspector shows, and in which field of `form` they are.
pub fn here_too(session: Session, form: Memo<Form>) -> AnyView {
    const MOST: usize = 3;
    let here = Memo::new(move |_| {
        let (others, selection) = (session.company.others.read(), session.selection.read());
        let tabs = || others.iter().filter(|tab| selection.keys().iter().any(|key| tab.at.selected.contains(key)));
        let doing = |person: PersonId| {
            let field = tabs().rev().filter(|tab| tab.person == person).find_map(|tab| tab.at.field.as_ref());
            let label =
                |at: &Address| form.read().inputs().find(|input| input.address == *at).map(|it| it.label().to_owned());
            (person, field.and_then(label).map_or(" is here too".into(), |label| format!(" is in {label}")))
        };
        people_of(tabs()).into_iter().take(MOST).map(doing).collect::<Vec<(PersonId, String)>>()
    });
    let line = |(id, doing): (PersonId, String)| {
        let team = Team::current();
        view! { <li><span aria-hidden="true">{team.avatar(&id)}</span><span class="truncate">{team.named(&id)}{doing}</span></li> }
    };
    let list = move || {
        let here = here.get();
        (!here.is_empty()).then(|| {
            view! { <ul class="here-too" aria-label="Also here">{here.into_iter().map(line).collect_view()}</ul> }
                .into_any()
        })
    };
    list.into_any()
}
