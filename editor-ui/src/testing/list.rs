//! Every test, with those that fail first.

use super::Tests;
use crate::inspector::focus_soon;
use crate::session::set_if_changed;
use crate::ui::{ListBox, Options, icon};
use flow_core::Key;
use flow_core::testing::Likeness;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use web_sys::KeyboardEvent;

pub const LIST: &str = "test-list";
const ROW_HEIGHT: usize = 40;

#[derive(Clone, PartialEq)]
pub struct Row {
    pub key: Key,
    name: String,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    Ran { has_passed: bool },
    Compared(Likeness),
}

pub fn rows(tests: Tests) -> Memo<Vec<Row>> {
    Memo::new(move |_| {
        let (report, verdicts) = (tests.report.read(), tests.comparing.verdicts.read());
        let results = report.iter().flat_map(|report| &report.tests);
        let states: FxHashMap<Key, State> = match tests.is_comparing() {
            true => verdicts.iter().flatten().flatten().map(|&(key, it)| (key, State::Compared(it))).collect(),
            false => results.map(|test| (test.key, State::Ran { has_passed: test.result.passed() })).collect(),
        };
        let row = |key, name: &String| Row {
            key,
            name: name.clone(),
            state: states.get(&key).copied().unwrap_or(State::Running),
        };
        let rows: Vec<Row> =
            tests.session.with_document(|it| it.tests().into_iter().map(|(key, test)| row(key, &test.name)).collect());
        let mut ranks: [Vec<Row>; 3] = Default::default();
        for row in rows {
            let rank = match row.state {
                State::Ran { has_passed: false } | State::Compared(Likeness::Apart) => 0,
                State::Compared(Likeness::Wording) => 1,
                _ => 2,
            };
            ranks[rank].push(row);
        }
        ranks.into_iter().flatten().collect()
    })
}

pub fn mark(passed: Option<bool>) -> AnyView {
    mark_of(passed.map_or(State::Running, |has_passed| State::Ran { has_passed }))
}

fn mark_of(state: State) -> AnyView {
    let (symbol, state) = match state {
        State::Running => ("circle-dashed", "running"),
        State::Ran { has_passed: true } => ("circle-check", "passed"),
        State::Ran { has_passed: false } => ("circle-x", "failed"),
        State::Compared(Likeness::Same) => ("equal", "agree"),
        State::Compared(Likeness::Wording) => ("equal-approximately", "differ in wording"),
        State::Compared(Likeness::Apart) => ("split", "part"),
    };
    view! { <span class="test-mark" data-state=state role="img" aria-label=state>{icon(symbol)}</span> }.into_any()
}

pub fn list(tests: Tests, rows: Memo<Vec<Row>>) -> AnyView {
    let list = ListBox::new(LIST, ROW_HEIGHT, Signal::derive(move || rows.read().len()));
    Effect::new(move || {
        let chosen = tests.chosen.get();
        set_if_changed(list.active, rows.read().iter().position(|row| Some(row.key) == chosen));
    });
    let choose = move |index: usize| {
        let key = rows.read_untracked().get(index).map(|row| row.key);
        key.into_iter().for_each(|key| tests.choose(key));
    };
    let pressed = move |event: KeyboardEvent| match (list.step(&event, &|_| true), event.key().as_str()) {
        (Some(index), _) => choose(index),
        (None, "Enter") => focus_soon(".test-actions button, .parting-body".into()),
        (None, "Delete" | "Backspace") => {
            // Or it would delete what is selected on the canvas.
            event.prevent_default();
            let chosen = tests.chosen.get_untracked().filter(|_| !tests.session.is_read_only_now());
            chosen.into_iter().for_each(|key| tests.delete(key));
        }
        _ => {}
    };
    let row = move |index: usize| {
        let row = Memo::new(move |_| rows.read().get(index).cloned());
        let face = |Row { name, state, .. }| {
            view! { {mark_of(state)} <span class="test-name" dir="auto" title=name.clone()>{name.clone()}</span> }
        };
        (move || row.get().map(face)).into_any()
    };
    let options = Options {
        row: Arc::new(row),
        is_selected: Callback::new(move |index| list.active.get() == Some(index)),
        choose: Callback::new(move |(index, _)| choose(index)),
    };
    view! { <div class="test-rows" on:keydown=pressed>{list.view("Tests", options)}</div> }.into_any()
}
