//! The Variables panel: each variable, with where it is declared, set and read.

mod lines;

use crate::inspector::focus_soon;
use crate::session::{Command, Selection, Session, set_if_changed};
use crate::ui::{Rows, icon, prose, search_box, words};
use flow_core::check::Waiver;
use flow_core::intent::Intent;
use flow_core::references::{Symbol, Use, Variable, variables};
use gloo::timers::callback::Timeout;
use leptos::html::Input;
use leptos::prelude::*;
use lines::{Heading, Line};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use web_sys::KeyboardEvent;

const ROW_HEIGHT: usize = 28;
/// Listing takes a pass over the whole flow, so it waits for a pause in typing.
const PAUSE_MS: u32 = 500;

#[derive(Clone, Copy)]
struct Panel {
    session: Session,
    variables: RwSignal<Vec<Variable>>,
    /// Those that have been folded or unfolded.
    toggled: RwSignal<FxHashSet<String>>,
    renaming: RwSignal<Option<String>>,
    refusal: RwSignal<Option<String>>,
}

#[component]
pub fn VariablesPanel() -> impl IntoView {
    let session = Session::current();
    let panel = Panel {
        session,
        variables: RwSignal::default(),
        toggled: RwSignal::default(),
        renaming: RwSignal::new(None),
        refusal: RwSignal::new(None),
    };
    panel.refresh();
    let pause = StoredValue::new_local(None);
    let wait = move || pause.set_value(Some(Timeout::new(PAUSE_MS, move || panel.refresh())));
    Effect::watch(move || session.paced_version(), move |_, _, _| wait(), false);
    Effect::watch(move || session.flow.get(), move |_, _, _| panel.refresh(), false);

    let query = RwSignal::new(String::new());
    let supplied = Memo::new(move |_| {
        let name = |waiver: &Waiver| match waiver {
            Waiver::Supplied { flow, variable } if *flow == session.flow.get() => Some(variable.clone()),
            _ => None,
        };
        session.with_document(|document| document.waivers().iter().filter_map(name).collect::<Vec<_>>())
    });
    let lines =
        Memo::new(move |_| lines::of(&panel.variables.read(), &query.read(), &panel.toggled.read(), &supplied.read()));
    let rows = Rows::new(ROW_HEIGHT, Signal::derive(move || lines.read().len()));
    let row = move |index: usize| {
        let line = Memo::new(move |_| lines.read().get(index).cloned());
        let content = move || {
            line.get().map(|line| match line {
                Line::Heading(heading) => panel.heading(heading),
                Line::Use(found) => panel.place(found),
            })
        };
        content.into_any()
    };
    let note = move || match (panel.variables.read().is_empty(), lines.read().is_empty()) {
        (true, _) => "No variables yet. They are listed here once a node saves an answer or its wording uses one.",
        (false, true) => "No variable has that name.",
        (false, false) => "",
    };
    let refusal = move || panel.refusal.get().map(|why| view! { <p role="alert">{prose(&why)}</p> });
    view! {
        <section class="variables" aria-label="Variables">
            <header>{search_box("Search variables", query)}{refusal}</header>
            <p class="list-note">{note}</p>
            <div class="list-box" node_ref=rows.scroller on:scroll=move |_| rows.measure()>{rows.view(Arc::new(row))}</div>
        </section>
    }
}

impl Panel {
    fn refresh(self) {
        set_if_changed(self.variables, self.session.peek(variables).unwrap_or_default());
    }

    fn heading(self, heading: Heading) -> AnyView {
        let Heading { name, is_open, count, is_built_in, is_supplied, flaw } = heading;
        if self.renaming.with(|renaming| renaming.as_ref() == Some(&name)) {
            return self.name_box(name);
        }
        let (toggled, renamed) = (name.clone(), name.clone());
        let toggle = move |_| {
            self.toggled.update(|all| _ = all.remove(&toggled) || all.insert(toggled.clone()));
        };
        let rename = (!is_built_in).then(|| {
            let label = format!("Rename {name}");
            let start = move |_| self.renaming.set(Some(renamed.clone()));
            view! { <button type="button" class="icon-button edits" title="Rename" aria-label=label on:click=start>{icon("pencil")}</button> }
        });
        let (remark, is_flaw) =
            (flaw.or(is_supplied.then_some("From the host")).or(is_built_in.then_some("Built in")), flaw.is_some());
        view! {
            <div class="variable" data-variable=name.clone()>
                <button type="button" aria-expanded=is_open.to_string() title=format!("{name}: {}", words::count(count, "place")) on:click=toggle>
                    {icon("chevron-right")}
                    <code class="truncate" dir="auto">{name.clone()}</code>
                    {remark.map(|remark| view! { <small class:flaw=is_flaw>{remark}</small> })}
                </button>
                {(!is_built_in).then(|| self.supply_button(name.clone(), is_supplied))}
                {rename}
            </div>
        }
        .into_any()
    }

    fn supply_button(self, variable: String, is_supplied: bool) -> AnyView {
        let (session, label) = (self.session, format!("The host supplies {variable}"));
        let toggle = move |_| {
            let waiver = Waiver::Supplied { flow: session.flow.get_untracked(), variable: variable.clone() };
            session.perform(if is_supplied { Intent::Revoke(waiver) } else { Intent::Grant(waiver) });
        };
        view! {
            <button
                type="button"
                class="icon-button edits"
                title="The host supplies this variable"
                aria-label=label
                aria-pressed=is_supplied.to_string()
                on:click=toggle
            >
                {icon("server")}
            </button>
        }
        .into_any()
    }

    fn name_box(self, name: String) -> AnyView {
        let element = NodeRef::<Input>::new();
        focus_soon(".variables .rows input".into());
        let finish = move |to: Option<String>| {
            let old = self.renaming.try_get_untracked().flatten()?;
            let to = to.map_or_else(|| old.clone(), |to| to.trim().to_owned());
            let intent = Intent::RenameSymbol { symbol: Symbol::Variable(old.clone()), to: to.clone() };
            let refusal = (to != old).then(|| self.session.try_perform(intent).err()).flatten().map(|why| why.0);
            let is_done = refusal.is_none();
            self.refusal.set(refusal);
            is_done.then(|| {
                self.renaming.set(None);
                self.refresh();
                to
            })
        };
        let typed = move || element.try_get_untracked().flatten().map(|element| element.value());
        let pressed = move |event: KeyboardEvent| {
            let to = match event.key().as_str() {
                "Enter" if !event.is_composing() => typed(),
                "Escape" if !event.is_composing() => None,
                _ => return,
            };
            event.prevent_default();
            event.stop_propagation();
            if let Some(name) = finish(to) {
                focus_soon(format!("[data-variable={name:?}] button"));
            }
        };
        view! {
            <input
                node_ref=element
                class="input"
                dir="auto"
                autocomplete="off"
                spellcheck="false"
                aria-label=format!("New name for {name}")
                aria-invalid=move || self.refusal.with(Option::is_some).then_some("true")
                prop:value=name.clone()
                on:keydown=pressed
                on:change=move |_| drop(finish(typed()))
                on:blur=move |_| if self.refusal.try_get_untracked() == Some(None) { finish(None); }
            />
        }
        .into_any()
    }

    /// A button that shows where a variable is used.
    fn place(self, found: Use) -> AnyView {
        let session = self.session;
        let place =
            Memo::new(move |_| session.with_document(|document| lines::place(document, session.flow.get(), found)));
        let reveal = move |_| match found.edge.or(found.node) {
            Some(subject) => session.command(Command::Reveal(subject)),
            None => {
                session.show_flow(found.flow);
                session.select(Selection::Nothing);
            }
        };
        let verb = lines::verb(found.access);
        view! {
            <button type="button" class="variable-use" title=move || place.get() on:click=reveal>
                <small data-access=verb>{verb}</small>
                " "
                <span class="truncate" dir="auto">{move || place.get()}</span>
            </button>
        }
        .into_any()
    }
}
