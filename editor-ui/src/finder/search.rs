//! Search and replace across all the wording of the file.

use super::after_edits;
use super::search_results::{Line, Results, line_view};
use super::spotlight::select_in_inspector;
use crate::session::{Command, Selection, Session};
use crate::ui::{ListBox, Options, icon, search_box, toast, words};
use flow_core::search::{Query, Reserved};
use leptos::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;
use web_sys::KeyboardEvent;

const ROW_HEIGHT: usize = 42;

thread_local! {
    /// So that the search is still there after a look at another tab.
    static LAST: RefCell<Query> = RefCell::default();
}

#[derive(Clone, Copy)]
struct Search {
    session: Session,
    query: Memo<Query>,
    replacement: RwSignal<String>,
    results: RwSignal<Results>,
    /// With the version of the document that it is of.
    reserved: StoredValue<Option<(u64, Arc<Reserved>)>>,
    list: ListBox,
}

impl Search {
    fn reserved(self) -> Arc<Reserved> {
        let version = self.session.version();
        let kept = self.reserved.get_value().filter(|(of, _)| *of == version).map(|(_, reserved)| reserved);
        let reserved = kept.unwrap_or_else(|| Arc::new(self.session.with_document(Reserved::of)));
        self.reserved.set_value(Some((version, reserved.clone())));
        reserved
    }

    fn refresh(self) {
        let results = untrack(|| Results::of(self.session, &self.reserved(), &self.query.read()));
        self.list.active.update(|active| *active = active.filter(|line| *line < results.lines.len()));
        self.results.set(results);
    }

    /// Returns whether the results were up to date already.
    fn catch_up(self) -> bool {
        let is_current = untrack(|| self.results.read().version == self.session.version());
        if !is_current {
            self.refresh();
        }
        is_current
    }

    fn hit_at(self, line: usize) -> Option<usize> {
        match self.results.read_untracked().lines.get(line)? {
            Line::Hit(hit) => Some(*hit),
            Line::Group(_) => None,
        }
    }

    fn go_to(self, line: usize) {
        let Some((flow, subject)) = self.results.read_untracked().subject(line) else { return };
        self.list.active.set(Some(line));
        match subject {
            Some(subject) => self.session.command(Command::Reveal(subject)),
            None => {
                self.session.show_flow(flow);
                self.session.select(Selection::Nothing);
            }
        }
    }

    /// The first match is the one after the last.
    fn go_to_hit(self, hit: usize) {
        let line = self.results.with_untracked(|results| {
            let wanted = Line::Hit(hit.checked_rem(results.found.hits.len())?);
            results.lines.iter().position(|line| *line == wanted)
        });
        line.into_iter().for_each(|line| self.go_to(line));
    }

    fn active_hit(self) -> Option<usize> {
        let line = self.list.active.get_untracked()?;
        self.hit_at(line).or_else(|| self.hit_at(line + 1))
    }

    fn advance(self, is_backwards: bool) {
        let last = self.results.read_untracked().found.hits.len().saturating_sub(1);
        let (first, step) = if is_backwards { (last, last) } else { (0, 1) };
        self.go_to_hit(self.active_hit().map_or(first, |hit| hit + step));
    }

    /// Replaces only a match that the designer has seen, and goes on to the next.
    fn replace_one(self) {
        let is_current = self.catch_up();
        let Some(hit) = self.active_hit() else { return self.go_to_hit(0) };
        if !is_current {
            return self.go_to_hit(hit);
        }
        let with = self.replacement.get_untracked();
        let (intent, end) =
            self.results.with_untracked(|it| (it.found.replace(hit..hit + 1, &with), it.found.end_after(hit, &with)));
        let Some(intent) = intent else { return self.go_to_hit(hit + 1) };
        if self.session.perform(intent).is_some() {
            self.refresh();
            self.go_to_hit(self.results.with_untracked(|results| results.found.first_past(hit, end)));
        }
    }

    fn replace_all(self) {
        self.catch_up();
        let (intent, count) = self.results.with_untracked(|Results { found, .. }| {
            (found.replace(0..found.hits.len(), &self.replacement.read_untracked()), found.replaceable())
        });
        if intent.and_then(|intent| self.session.perform(intent)).is_some() {
            toast(format!("Replaced in {}", words::count(count, "place")));
            self.refresh();
        }
    }

    fn summary(self) -> String {
        let results = self.results.read();
        let (all, replaceable) = (results.found.hits.len(), results.found.replaceable());
        match all - replaceable {
            _ if self.query.read().text.is_empty() => String::new(),
            _ if all == 0 => "No results".into(),
            0 => words::count(all, "result"),
            kept => format!("{}, with {} to keep", words::count(all, "result"), words::count(kept, "name")),
        }
    }
}

pub fn search() -> AnyView {
    let session = Session::current();
    let last = LAST.with_borrow(Query::clone);
    let (text, [match_case, whole_word]) =
        (RwSignal::new(last.text), [last.match_case, last.whole_word].map(RwSignal::new));
    let query =
        Memo::new(move |_| Query { text: text.get(), match_case: match_case.get(), whole_word: whole_word.get() });
    let results = RwSignal::new(Results::default());
    let list = ListBox::new("search-results", ROW_HEIGHT, Signal::derive(move || results.read().lines.len()));
    let search =
        Search { session, query, replacement: RwSignal::default(), results, reserved: StoredValue::default(), list };
    Effect::new(move || {
        LAST.set(query.get());
        list.active.set(None);
        list.rewind();
        search.refresh();
    });
    let edits = after_edits(session);
    let follow = move || {
        if !text.read_untracked().is_empty() {
            search.catch_up();
        }
    };
    Effect::watch(move || edits.track(), move |_, _, _| follow(), false);

    let is_enter = |event: &KeyboardEvent| event.key() == "Enter" && !event.is_composing();
    let browse = move |event: KeyboardEvent| match list.step(&event, &|line| search.hit_at(line).is_some()) {
        Some(line) => search.go_to(line),
        None if is_enter(&event) => search.advance(event.shift_key()),
        // Here the canvas's keys would move or delete a node that was only being looked at.
        None if !event.ctrl_key() && !event.meta_key() => event.stop_propagation(),
        None => {}
    };
    let options = Options {
        row: Arc::new(move |line| {
            (move || line_view(session, &results.read(), line, &search.replacement.read())).into_any()
        }),
        is_selected: Callback::new(move |line| list.active.get() == Some(line)),
        choose: Callback::new(move |(line, _)| {
            search.go_to(line);
            search.hit_at(line).into_iter().for_each(|hit| select_in_inspector(&results.read_untracked().found, hit));
        }),
    };
    let has_none = Memo::new(move |_| results.read().found.replaceable() == 0);
    let action = move |label: &'static str, run: fn(Search)| {
        // Not `disabled`, which would drop the focus after the last match.
        view! { <button type="button" class="button small" aria-disabled=move || has_none.get().to_string() on:click=move |_| run(search)>{label}</button> }
    };
    view! {
        <div class="search-panel">
            <header>
                <div class="find">
                    <div on:keydown=browse>{search_box("Find", text)}</div>
                    {option("case-sensitive", "Match case", match_case)}
                    {option("whole-word", "Whole word", whole_word)}
                </div>
                <label class="search edits">
                    {icon("replace")}
                    <input
                        class="input"
                        dir="auto"
                        placeholder="Replace with"
                        aria-label="Replace with"
                        autocomplete="off"
                        on:input=move |event| search.replacement.set(event_target_value(&event))
                        on:keydown=move |event| if is_enter(&event) { search.replace_one() }
                    />
                </label>
                <div class="replace edits">{action("Replace", Search::replace_one)} {action("Replace all", Search::replace_all)}</div>
                <p role="status">{move || search.summary()}</p>
            </header>
            <div class="contents" on:keydown=browse>{list.view("Results", options)}</div>
            <p class="list-note" hidden=move || !query.read().text.is_empty()>
                "Searches the prompts, lines and labels of every flow in this file."
                <span class="edits">" Ids and variables are never replaced."</span>
            </p>
        </div>
    }
    .into_any()
}

fn option(symbol: &'static str, label: &'static str, is_on: RwSignal<bool>) -> impl IntoView {
    view! {
        <button
            type="button"
            class="icon-button small"
            title=label
            aria-label=label
            aria-pressed=move || is_on.get().to_string()
            on:click=move |_| is_on.update(|is_on| *is_on = !*is_on)
        >
            {icon(symbol)}
        </button>
    }
}
