//! One box from which any command is run and any node is reached.

use super::commands::{Look, Offer, offers};
use super::{flow_label, node_label};
use crate::inspector::focus_soon;
use crate::session::{Command, Session};
use crate::ui::keys::{caps, command_letter};
use crate::ui::{Dialog, ListBox, Options, icon, kind_icon};
use crate::workspace::Frame;
use flow_core::Key;
use flow_core::search::Fuzzy;
use leptos::html::Input;
use leptos::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, KeyboardEvent};

const ROW_HEIGHT: usize = 36;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    /// An index into the offers.
    Command(usize),
    Node(Key),
}

/// The best first. Among equals, commands come first, and then the nodes of the flow that is open.
fn matching(session: Session, offers: &[Offer], query: &str) -> Vec<Entry> {
    let fuzzy = Fuzzy::new(query);
    let command = |(index, offer): (usize, &Offer)| Some((fuzzy.score(&offer.label)?, Entry::Command(index)));
    let mut scored: Vec<(u32, Entry)> = offers.iter().enumerate().filter_map(command).collect();
    session.with_document(|document| {
        let (open, flows) = (session.flow.get(), document.view().flows());
        let open_first = document.view().flow(open).into_iter().chain(flows.iter().filter(|flow| flow.key != open));
        for node in open_first.flat_map(|flow| flow.nodes()) {
            let score = fuzzy.score(node_label(node)).max(fuzzy.score(&node.id));
            scored.extend(score.map(|score| (score, Entry::Node(node.key))));
        }
    });
    scored.sort_by_key(|(score, _)| Reverse(*score));
    scored.into_iter().map(|(_, entry)| entry).collect()
}

pub fn command_box(frame: Frame) -> AnyView {
    let session = frame.session;
    let (offers, query, input) =
        (StoredValue::new(offers(frame)), RwSignal::new(String::new()), NodeRef::<Input>::new());
    let entries = Memo::new(move |_| query.with(|query| untrack(|| matching(session, &offers.read_value(), query))));
    let list = ListBox::new("commands", ROW_HEIGHT, Signal::derive(move || entries.read().len()));
    Effect::new(move || list.active.set((!entries.read().is_empty()).then_some(0)));

    // At once, so that the focus has gone back before a command moves it on.
    let close = move || {
        let dialog = input.get_untracked().and_then(|input| input.closest("dialog").ok()?);
        dialog.inspect(|dialog| dialog.unchecked_ref::<HtmlDialogElement>().close());
        frame.shows_commands.set(false);
    };
    let choose = move |index: usize| {
        let Some(entry) = entries.read_untracked().get(index).copied() else { return };
        close();
        match entry {
            Entry::Command(index) => (offers.with_value(|offers| offers[index].run.clone()))(),
            Entry::Node(node) => {
                session.command(Command::Reveal(node));
                focus_soon("[data-canvas]".into());
            }
        }
    };
    let pressed = move |event: KeyboardEvent| {
        if let Some(index) = list.step(&event, &|_| true) {
            list.active.set(Some(index));
        } else if event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
            list.active.get_untracked().into_iter().for_each(choose);
        } else if command_letter(&event).as_deref() == Some("k") {
            event.prevent_default();
            close();
        }
    };
    let row = move |index: usize| {
        let entry = Memo::new(move |_| entries.read().get(index).copied());
        let content = move || match entry.get()? {
            Entry::Command(index) => Some(command_row(&offers.read_value()[index])),
            Entry::Node(node) => untrack(|| node_row(session, node)),
        };
        content.into_any()
    };
    let options = Options {
        row: Arc::new(row),
        is_selected: Callback::new(move |index| list.active.get() == Some(index)),
        choose: Callback::new(move |(index, _)| choose(index)),
    };
    view! {
        <Dialog title="Commands" on_close=Callback::new(move |()| frame.shows_commands.set(false))>
            <div class="command-box" on:keydown=pressed>
                <label>
                    {icon("search")}
                    <input
                        node_ref=input
                        autofocus
                        role="combobox"
                        dir="auto"
                        autocomplete="off"
                        spellcheck="false"
                        placeholder="Type a command or the name of a node"
                        aria-label="Command or node"
                        aria-controls=list.id
                        aria-expanded=move || (!entries.read().is_empty()).to_string()
                        aria-activedescendant=move || list.active_id()
                        on:input=move |event| query.set(event_target_value(&event))
                    />
                </label>
                {list.view("Commands and nodes", options)}
                <p class="list-note" role="status">{move || entries.read().is_empty().then_some("No command or node matches.")}</p>
                <footer aria-hidden="true">{caps(&["↑", "↓"])} <span>"Move"</span> {caps(&["Enter"])} <span>"Choose"</span> {caps(&["Esc"])} <span>"Close"</span></footer>
            </div>
        </Dialog>
    }
    .into_any()
}

fn command_row(offer: &Offer) -> AnyView {
    let (symbol, detail) = match offer.look {
        Look::Icon(name) => (view! { <span class="kind-icon">{icon(name)}</span> }.into_any(), ""),
        Look::Kind(kind) => (kind_icon(kind).into_any(), kind.help),
    };
    entry_row(symbol, offer.label.clone(), detail.into(), caps(offer.keys))
}

fn node_row(session: Session, node: Key) -> Option<AnyView> {
    session.with_document(|document| {
        let (flow, node) = document.view().node(node)?;
        let label = node_label(node);
        let id = Some(node.id.as_str()).filter(|id| *id != label).unwrap_or_default();
        let place = if document.view().flows().len() > 1 { flow_label(flow) } else { "Go to node" };
        Some(entry_row(kind_icon(node.kind).into_any(), label.into(), id.into(), place.to_owned().into_any()))
    })
}

fn entry_row(symbol: AnyView, label: String, detail: String, end: AnyView) -> AnyView {
    view! {
        {symbol}
        <span class="truncate" dir="auto">{label}</span>
        <small class="truncate detail" dir="auto">{detail}</small>
        <small class="end">{end}</small>
    }
    .into_any()
}
