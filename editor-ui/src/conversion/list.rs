//! What is approximated or dropped, by node or by reason.

use super::lines::{Filter, Line, Pick};
use super::tinting::{outcome, sign};
use crate::session::{Command, Selection, Session, set_if_changed};
use crate::ui::{ListBox, Options, icon, prose, search_box, words};
use crate::worker::{Account, Reason};
use crate::workspace::{CANVAS, Frame};
use flow_core::Key;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::{HtmlSelectElement, KeyboardEvent};

const ROW_HEIGHT: usize = 54;

pub fn list(frame: Frame, is_by_node: bool, query: RwSignal<String>) -> AnyView {
    let Frame { session, converting, .. } = frame;
    let unfolded = RwSignal::new(None::<String>);
    // Together, since the lines are indices into the account.
    let listed = Memo::new(move |_| {
        let (account, pick, query) = (converting.account()?, converting.pick.read(), query.read());
        let filter = Filter { account: &account, pick: pick.as_ref(), query: query.trim() };
        let lines = if is_by_node { filter.by_node() } else { filter.by_reason(unfolded.read().as_deref()) };
        Some((account.clone(), lines))
    });
    let line_at = move |index: usize| {
        listed.read().as_ref().and_then(|(account, lines)| Some((account.clone(), *lines.get(index)?)))
    };
    let count = Signal::derive(move || listed.read().as_ref().map_or(0, |(_, lines)| lines.len()));
    let list = ListBox::new("losses", ROW_HEIGHT, count);
    let start_again = move |_: &(), _: Option<&()>, _| {
        list.active.set(None);
        list.rewind();
    };
    Effect::watch(move || _ = (query.track(), converting.pick.track()), start_again, false);
    Effect::new(move || {
        let Some(&selected) = session.selection.read().keys().last() else { return };
        let listed = listed.read_untracked();
        let Some((account, lines)) = listed.as_ref() else { return };
        let is_it = |line: &Line| subject(account, *line) == Some(selected);
        if !list.active.get_untracked().and_then(|index| lines.get(index)).is_some_and(is_it) {
            set_if_changed(list.active, lines.iter().position(is_it));
        }
    });

    let go = move |index: usize| {
        list.active.set(Some(index));
        if let Some(key) = untrack(|| line_at(index)).and_then(|(account, line)| subject(&account, line)) {
            frame.show_view(CANVAS);
            reveal(session, key);
        }
    };
    let choose = move |index: usize| {
        let Some((account, Line::Reason(reason, _))) = untrack(|| line_at(index)) else { return go(index) };
        let text = &account.reasons[reason].text;
        unfolded.update(|open| *open = (open.as_ref() != Some(text)).then(|| text.clone()));
        let is_it = |line: &Line| matches!(line, Line::Reason(other, _) if *other == reason);
        list.active.set(listed.read_untracked().as_ref().and_then(|(_, lines)| lines.iter().position(is_it)));
    };
    let pressed = move |event: KeyboardEvent| match list.step(&event, &|_| true) {
        Some(index) => go(index),
        None if event.key() == "Enter" => list.active.get_untracked().into_iter().for_each(choose),
        None => {}
    };
    let options = Options {
        row: Arc::new(move |index| {
            (move || line_at(index).map(|(account, line)| row(&account, line, unfolded))).into_any()
        }),
        is_selected: Callback::new(move |index| list.active.get() == Some(index)),
        choose: Callback::new(move |(index, _)| choose(index)),
    };
    // A row has room only for the start of a long reason.
    let detail = move || {
        let (account, line) = line_at(list.active.get()?)?;
        let text = match line {
            Line::Holder(holder) => account.holders[holder].became.clone()?,
            Line::Reason(reason, _) => in_full(&account.reasons[reason]),
            Line::Loss(holder, loss) | Line::Place(holder, loss) => {
                in_full(&account.reasons[account.holders[holder].losses[loss].reason])
            }
        };
        Some(view! { <p class="conversion-detail" tabindex="0">{prose(&text)}</p> })
    };
    let nothing = move || match converting.account()?.reasons.is_empty() {
        _ if count.get() > 0 => None,
        true => Some("Everything is carried over as it is."),
        false => Some("Nothing that is approximated or dropped fits this filter."),
    };
    view! {
        <div class="conversion-filter">{search_box("Filter the report", query)}{picker(frame)}</div>
        <div class="conversion-list" on:keydown=pressed>
            {list.view("What is approximated or dropped", options)}
            <p class="list-note">{nothing}</p>
        </div>
        {detail}
    }
    .into_any()
}

fn in_full(Reason { fate, text }: &Reason) -> String {
    format!("{}. {}", fate.label(), words::capitalised(text))
}

/// The flow, node or edge that a line is about.
fn subject(account: &Account, line: Line) -> Option<Key> {
    match line {
        Line::Holder(holder) => Some(account.holders[holder].key),
        Line::Loss(holder, loss) | Line::Place(holder, loss) => {
            account.holders.get(holder).map(|holder| holder.losses[loss].edge.unwrap_or(holder.key))
        }
        Line::Reason(..) => None,
    }
}

/// With nothing selected, the inspector shows a flow's own settings.
fn reveal(session: Session, key: Key) {
    if untrack(|| session.with_document(|document| document.view().flow(key).is_some())) {
        session.show_flow(key);
        session.select(Selection::Nothing);
    } else {
        session.command(Command::Reveal(key));
    }
}

fn picker(frame: Frame) -> AnyView {
    let converting = frame.converting;
    let picks = Memo::new(move |_| converting.account().map(|account| Pick::all(&account)).unwrap_or_default());
    // An edit may take away the last node of the sort that is picked.
    Effect::new(move || {
        if converting.pick.read().as_ref().is_some_and(|pick| !picks.read().is_empty() && !picks.read().contains(pick))
        {
            converting.pick.set(None);
        }
    });
    let option = move |pick: Option<Pick>| {
        let label = pick.as_ref().map_or("All losses", Pick::label).to_owned();
        view! { <option prop:selected=move || *converting.pick.read() == pick>{label}</option> }
    };
    let changed = move |event| {
        let place = usize::try_from(event_target::<HtmlSelectElement>(&event).selected_index() - 1).ok();
        converting.pick.set(place.and_then(|place| picks.read_untracked().get(place).cloned()));
    };
    view! {
        <select class="input" aria-label="Show only" on:change=changed>
            {option(None)}
            {move || picks.get().into_iter().map(Some).map(option).collect_view()}
        </select>
    }
    .into_any()
}

fn row(account: &Account, line: Line, unfolded: RwSignal<Option<String>>) -> AnyView {
    let (class, fate, title, text, end) = match line {
        Line::Holder(index) => {
            let holder = &account.holders[index];
            ("holder", Some(holder.fate), holder.label.clone(), outcome(holder), None)
        }
        Line::Loss(holder, loss) => {
            let loss = &account.holders[holder].losses[loss];
            let reason = &account.reasons[loss.reason];
            ("inner", Some(reason.fate), loss.label.clone(), reason.text.clone(), None)
        }
        Line::Reason(index, count) => {
            let Reason { fate, text } = &account.reasons[index];
            let end = icon(if unfolded.read().as_ref() == Some(text) { "chevron-up" } else { "chevron-down" });
            let title = format!("{} in {}", fate.label(), words::count(count, "place"));
            ("reason", Some(*fate), title, text.clone(), Some(end))
        }
        Line::Place(holder, loss) => {
            let holder = &account.holders[holder];
            ("inner", None, holder.label.clone(), holder.losses[loss].label.clone(), None)
        }
    };
    view! {
        <div class=format!("conversion-row {class}")>
            {fate.map(sign)}
            <div>
                <strong class="truncate" dir="auto" title=title.clone()>{title.clone()}</strong>
                <small dir="auto">{prose(&text)}</small>
            </div>
            {end}
        </div>
    }
    .into_any()
}
