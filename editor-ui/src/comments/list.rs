//! The panel: the filters, the threads with the selection's first, and the box for a new one.

use super::ICON;
use super::composer::composer;
use super::state::{Comments, Filter, Load};
use super::thread::{symbol, thread};
use super::unsent::Slot;
use crate::inspector::keyed::{self, PAGE};
use crate::ui::{Notice, button, icon, icon_button, segment, words};
use flow_core::sync::Topic;
use flow_core::team::{Anchor, AnchorKind, Thread, Time};
use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use leptos::prelude::*;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const MINUTE_MS: u32 = 60_000;

/// What the rows of an open panel share.
#[derive(Clone, Copy)]
pub(super) struct Panel {
    pub comments: Comments,
    /// False while the browser's tab is hidden, where nothing gets read.
    pub is_in_sight: RwSignal<bool>,
    minute: Trigger,
}

impl Panel {
    fn new(comments: Comments) -> Self {
        let (is_in_sight, minute) = (RwSignal::new(!document().hidden()), Trigger::new());
        let looking =
            EventListener::new(&document(), "visibilitychange", move |_| is_in_sight.set(!document().hidden()));
        // Both stop when the panel closes.
        StoredValue::new_local((looking, Interval::new(MINUTE_MS, move || minute.notify())));
        Self { comments, is_in_sight, minute }
    }

    pub fn time(self, at: Time) -> AnyView {
        let exact =
            String::from(js_sys::Date::new(&(at as f64).into()).to_locale_string("en-GB", &js_sys::Object::new()));
        let ago = move || {
            self.minute.track();
            words::since(at)
        };
        view! { <small title=exact>{ago}</small> }.into_any()
    }
}

pub(super) fn hash(id: &str) -> u64 {
    FxBuildHasher.hash_one(id)
}

/// The list of threads and the composer. It fills a column.
pub fn panel() -> AnyView {
    let Some(comments) = Comments::current() else { return ().into_any() };
    let panel = Panel::new(comments);
    let filter = move |label, filter| {
        let choose = move || {
            comments.chosen.set(None);
            comments.filter.set(filter);
        };
        segment(label, move || comments.filter.get() == filter, choose)
    };
    let (leading, others) = (listed(comments, true), listed(comments, false));
    let heading = move |text: fn(Comments) -> String, threads: Memo<Vec<usize>>| {
        let has_both = move || !leading.read().is_empty() && !threads.read().is_empty();
        move || has_both().then(|| view! { <h3 class="truncate">{text(comments)}</h3> })
    };
    let is_empty = Memo::new(move |_| leading.read().is_empty() && others.read().is_empty());
    view! {
        <section class="comments" aria-label="Comments">
            <div class="comments-filters">
                <div class="segments" role="group" aria-label="Which threads">
                    {filter("Open", Filter::Open)}
                    {filter("Resolved", Filter::Resolved)}
                    {filter("Mine", Filter::Mine)}
                </div>
            </div>
            <div class="threads">
                {heading(about_selection, leading)}
                {rows(panel, leading)}
                {heading(|_| "Elsewhere".into(), others)}
                {rows(panel, others)}
                {move || is_empty.get().then(|| nothing(comments))}
            </div>
            {keyed::switch(Memo::new(move |_| comments.may_write()), move |may_write| match may_write {
                true => new_thread(comments),
                false => view! { <p class="new-thread muted">"Viewers can read comments. An admin can make you a reviewer."</p> }.into_any(),
            })}
        </section>
    }
    .into_any()
}

fn about_selection(comments: Comments) -> String {
    let label = |key| {
        let anchors = [AnchorKind::Node, AnchorKind::Edge].map(|kind| Anchor::on(kind, key));
        comments.session.with_document(|document| anchors.iter().find_map(|anchor| anchor.label(document)))
    };
    match comments.leading.read()[..] {
        [key] => format!("On {}", label(key).unwrap_or_default()),
        _ => "On the selected nodes".into(),
    }
}

/// The places among all threads of those on the selection, or of the rest, newest first.
fn listed(comments: Comments, leading: bool) -> Memo<Vec<usize>> {
    Memo::new(move |_| {
        let (threads, keys, you) = (comments.threads.read(), comments.leading.read(), comments.team.you.read());
        let passes = |thread: &Thread| match comments.filter.get() {
            Filter::Open => thread.is_open(),
            Filter::Resolved => !thread.is_open(),
            Filter::Mine => thread.involves(&you.id),
        };
        // The chosen one stays, even if someone resolves it in the middle of a reply.
        let is_listed = |thread: &Thread| {
            (passes(thread) || comments.is_chosen(&thread.id)) && keys.contains(&thread.anchor.key) == leading
        };
        threads.iter().enumerate().rev().filter(|(_, thread)| is_listed(thread)).map(|(index, _)| index).collect()
    })
}

fn rows(panel: Panel, listed: Memo<Vec<usize>>) -> AnyView {
    let (comments, most) = (panel.comments, RwSignal::new(PAGE));
    let shown = Memo::new(move |_| {
        let (listed, threads) = (listed.get(), comments.threads.read());
        let listed = listed.into_iter().filter_map(|index| threads.get(index)).enumerate();
        listed
            .filter(|(place, it)| *place < most.get() || comments.is_chosen(&it.id))
            .map(|(_, it)| it.clone())
            .collect::<Vec<_>>()
    });
    let hidden = Signal::derive(move || listed.read().len().saturating_sub(shown.read().len()));
    (keyed::each(shown, |it| hash(&it.id), Box::new(move |each| thread(panel, each))), keyed::show_more(hidden, most))
        .into_any()
}

fn nothing(comments: Comments) -> AnyView {
    let (symbol, title, hint) = match (comments.load.get(), comments.filter.get()) {
        (Load::Waiting, _) => return ().into_any(),
        (Load::Failed(why), _) => {
            let again = button("button", None, "Try again", move || comments.session.refresh(Topic::Comments));
            return view! { <Notice symbol="cloud-off" title="The comments could not be loaded"><p>{why}</p>{again}</Notice> }.into_any();
        }
        (_, Filter::Open) if !comments.threads.read().is_empty() => {
            ("circle-check", "All resolved", "Earlier threads are under Resolved.")
        }
        (_, Filter::Open) if comments.may_write() => {
            (ICON, "No comments yet", "Select a node or an edge and press C, or write below about the whole flow.")
        }
        (_, Filter::Open) => (ICON, "No comments yet", "What your team writes about this flow will show here."),
        (_, Filter::Resolved) => ("circle-check", "Nothing resolved yet", "Threads that are settled are kept here."),
        (_, Filter::Mine) => {
            ("at-sign", "Nothing of yours", "Threads show here when you write in them or are mentioned.")
        }
    };
    view! { <Notice symbol=symbol title=title><p>{hint}</p></Notice> }.into_any()
}

fn new_thread(comments: Comments) -> AnyView {
    let place = Memo::new(move |_| match comments.target.get() {
        Some(target) => (target.anchor.kind, target.place.title()),
        None => {
            let anchor = comments.selected();
            (anchor.kind, comments.session.with_document(|document| anchor.label(document)).unwrap_or_default())
        }
    });
    let is_elsewhere =
        move || comments.target.read().as_ref().is_some_and(|target| target.anchor != comments.selected());
    let move_it = move || icon_button("x", "Comment on the selection instead", move || comments.begin());
    view! {
        <div class="new-thread">
            <div class="new-thread-place">
                {move || icon(symbol(place.read().0))}
                <bdi class="truncate">{move || place.read().1.clone()}</bdi>
                {keyed::when(is_elsewhere, move_it)}
            </div>
            {composer(comments, Slot::NewThread, Callback::new(|()| ()))}
        </div>
    }
    .into_any()
}
