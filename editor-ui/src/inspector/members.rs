//! Lists and named maps, whose members can be added, removed, renamed and reordered.

use super::bound::{Bound, Identity};
use super::chosen::on_jump;
use super::field::{Dress, field, labelled, unfold_on_jump, worst_within};
use super::focus::focus_soon;
use super::fold::{Fold, tool};
use super::keyed::{self, PAGE};
use super::{data, notes, text_box};
use crate::ui::icon;
use flow_core::Key;
use flow_core::catalog::Control;
use flow_core::form::{Input, Member, Widget};
use flow_core::intent::Intent;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// A longer list starts folded.
const MOST_UNFOLDED: usize = 12;
/// Members start folded if they have more fields than this between them.
const MOST_UNFOLDED_FIELDS: usize = 4;

#[derive(Clone, Copy)]
struct List {
    bound: Bound,
    count: Memo<usize>,
    /// The members that were added or entered here. They stay drawn whatever the page or the search.
    kept: RwSignal<Vec<Key>>,
}

pub fn members(bound: Bound, dress: Dress, menu: AnyView, notes: AnyView) -> AnyView {
    let count = Memo::new(move |_| bound.read(Input::count));
    let list = List { bound, count, kept: RwSignal::new(Vec::new()) };
    let is_open = RwSignal::new(count.get() <= MOST_UNFOLDED);
    on_jump(bound.panel.session, move |trail| {
        let own = bound.read(|input, document| input.key(document));
        if let Some(pair) = trail.windows(2).find(|pair| Some(pair[1]) == own) {
            is_open.set(true);
            list.keep(pair[0]);
        }
    });
    let add = move || {
        is_open.set(true);
        list.add();
    };
    let add_label = Signal::derive(move || format!("Add {}", bound.input.with(Input::noun)));
    let comments = crate::comments::field_button(bound.input);
    let tools =
        view! { {notes::help(bound)}{comments}<span class="spacer" />{menu}{tool("plus", add_label, add)} }.into_any();
    let title = match dress {
        Dress::Labelled => bound.label(),
        Dress::Bare => Signal::derive(move || bound.read(Input::data_kind).label().to_owned()),
    };
    let (worst, body) = (worst_within(bound), Box::new(move || list.body()));
    let fold = Fold { class: "list", title, count: count.into(), is_open, worst, tools, body };
    view! {
        <div class="field" id=bound.element.of("list") data-list=bound.name() class:empty=move || count.get() == 0>
            {fold.view()}
            {notes}
        </div>
    }
    .into_any()
}

impl List {
    fn add(self) {
        let intent = self.bound.read(Input::add_member);
        let Some(added) = self.bound.panel.session.perform(intent).and_then(|done| done.added) else { return };
        self.keep(added);
        focus_soon(format!("#{} :is(input, textarea, select)", self.row_id(added)));
    }

    fn keep(self, member: Key) {
        if !self.kept.read().contains(&member) {
            self.kept.write().push(member);
        }
    }

    fn row_id(self, member: Key) -> String {
        self.bound.element.of(&format!("member-{}", member.0))
    }

    fn body(self) -> AnyView {
        let (search, most) = (RwSignal::new(String::new()), RwSignal::new(PAGE));
        let found = Memo::new(move |_| {
            self.bound.read(|input, document| input.members(document, &search.read(), most.get(), &self.kept.read()))
        });
        let shown = Memo::new(move |_| found.read().shown.clone());
        let searched = move |event| {
            self.kept.write().clear();
            most.set(PAGE);
            search.set(event_target_value(&event));
        };
        let search_box = move || {
            let label = format!("Search {}", self.bound.label().get().to_lowercase());
            view! {
                <label class="search">
                    {icon("search")}
                    <input type="search" class="input" dir="auto" aria-label=label.clone() placeholder=label on:input=searched />
                </label>
            }
            .into_any()
        };
        let finds_nothing = move || shown.read().is_empty() && self.count.get() > 0;
        view! {
            {keyed::when(move || self.count.get() > PAGE || !search.read().is_empty(), search_box)}
            {keyed::each(shown, |member| member.key.0, Box::new(move |member| self.row(member)))}
            {move || finds_nothing().then(|| view! { <p class="muted">"Nothing matches"</p> })}
            {keyed::show_more(Signal::derive(move || found.read().hidden), most)}
        }
        .into_any()
    }

    fn row(self, member: Memo<Member>) -> AnyView {
        let key = member.read().key;
        let value = Bound::new(self.bound.panel, Memo::new(move |_| member.read().value.clone()));
        let name = Identity::labelled("Name".into());
        let notes = Memo::new(move |_| {
            let faults = self.bound.panel.faults.read();
            let found = match value.read(Input::widget) {
                Widget::Group => notes::of_faults(self.bound.panel.session, faults.at(key)),
                _ => notes::of_faults(self.bound.panel.session, faults.within(key)),
            };
            notes::refusal(name.problem).into_iter().chain(found).collect()
        });
        let notes = move || notes::list(Some(name.element.of("notes")), notes);
        let is_named = member.read().name.is_some();
        let name_box = move || is_named.then(|| self.name_box(member, name));
        let content = if let Control::Group(fields) = value.input.with(|input| input.field.control) {
            let body = move || {
                let name = name_box().map(|name_box| labelled(name.element, "Name", name_box));
                (name, notes(), field(value, Dress::Bare)).into_any()
            };
            let size = fields.iter().filter(|field| !field.rare).count() + usize::from(is_named);
            let is_small = self.count.get() == 1 || self.count.get() * size <= MOST_UNFOLDED_FIELDS;
            let is_open = is_small || self.kept.read().contains(&key);
            let fold = Fold {
                class: "card-member",
                title: Signal::derive(move || member.read().title.clone()),
                count: 0.into(),
                is_open: RwSignal::new(is_open),
                worst: worst_within(value),
                tools: self.tools(member, ().into_any()),
                body: Box::new(body),
            };
            unfold_on_jump(value, fold.is_open);
            fold.opening_on_errors().view()
        } else {
            // Enter at the end of a list of texts starts the next.
            let pressed = move |event: KeyboardEvent| {
                let ends_a_line = event.key() == "Enter" && event.default_prevented() && !is_named;
                if ends_a_line && member.read().move_down.is_none() && !value.read(Input::text).is_empty() {
                    event.stop_propagation();
                    self.add();
                }
            };
            let (value, tools) = (field(value, Dress::Bare), self.tools(member, data::menu(value, None)));
            view! {
                <div class="plain-member" class:pair=is_named on:keydown=pressed>{name_box()}{value}{tools}</div>
                {notes()}
            }
            .into_any()
        };
        view! { <div class="member" id=self.row_id(key) on:focusin=move |_| self.keep(key)>{content}</div> }.into_any()
    }

    fn name_box(self, member: Memo<Member>, identity: Identity) -> AnyView {
        let session = self.bound.panel.session;
        let rename = move |name: &str| {
            let intent = session.with_document(|document| member.read().rename(document, name));
            identity.problem.set(intent.and_then(|intent| session.try_perform(intent)).err().map(|refusal| refusal.0));
        };
        let name = Memo::new(move |_| member.read().name.clone().unwrap_or_default());
        (text_box::name(identity, name, Box::new(rename)), self.names_on_offer(member, identity)).into_any()
    }

    /// Looked for once the member has been entered.
    fn names_on_offer(self, member: Memo<Member>, identity: Identity) -> AnyView {
        let (Self { bound, kept, .. }, key) = (self, member.read().key);
        let list = move || {
            let offers = bound.panel.session.peek(|document, flow| bound.input.read().name_offers(document, flow));
            let options = offers.into_iter().flatten().map(|name| view! { <option value=name /> }).collect_view();
            view! { <datalist id=identity.element.of("names")>{options}</datalist> }.into_any()
        };
        keyed::when(move || bound.input.read().field.pool.is_some() && kept.read().contains(&key), list)
    }

    fn tools(self, member: Memo<Member>, menu: AnyView) -> AnyView {
        let key = member.read().key;
        let mover = move |symbol, label: &'static str, intent: fn(&Member) -> Option<Intent>| {
            let action = move || {
                let intent = member.with(intent);
                self.bound.perform(|_, _| intent);
            };
            let is_at_end = move || member.with(intent).is_none().then_some("true");
            view! { <span data-at-end=is_at_end>{tool(symbol, label, action)}</span> }
        };
        let remove = move || {
            self.bound.perform(|input, document| Some(input.remove_member(document, key)));
            focus_soon(format!("#{} .fold-head > .icon-button", self.bound.element.of("list")));
        };
        view! {
            <div class="member-tools">
                {menu}
                {mover("arrow-up", "Move up", |member| member.move_up.clone())}
                {mover("arrow-down", "Move down", |member| member.move_down.clone())}
                {tool("trash-2", format!("Remove {}", self.bound.input.with(Input::noun)), remove)}
            </div>
        }
        .into_any()
    }
}
