//! The Tests tab, and the tally that opens it.

use super::{ACCEPT_ALL, ICON, TAB, Tests, coverage, details, engines, list};
use crate::inspector::keyed;
use crate::ui::words::count;
use crate::ui::{button, editing, icon, icon_button, prose};
use crate::workspace::Frame;
use flow_core::Key;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

const CHOOSER: &str = "import-tests";

pub fn panel() -> AnyView {
    let frame = Frame::current();
    let tests = frame.tests;
    let rows = list::rows(tests);
    let trouble = RwSignal::new(None);
    let import = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // Otherwise choosing the same file again, once it is mended, would do nothing.
        input.set_value("");
        spawn_local(async move { _ = trouble.try_set(tests.import(&file).await.err().map(|why| (file.name(), why))) });
    };
    let rejection = move |(name, why): (String, String)| {
        view! {
            <div class="test-failure import" role="alert">
                <p><strong><bdi>{name}</bdi>" was not imported."</strong>" "{prose(&why)}</p>
                {icon_button("x", "Dismiss", move || trouble.set(None))}
            </div>
        }
        .into_any()
    };
    let is_listed = move |key: &Key| rows.read().iter().any(|row| row.key == *key);
    let shown = Memo::new(move |_| tests.chosen.get().filter(|key| !tests.is_comparing() && is_listed(key)));
    let accept_all = move || editing(icon_button("check-check", ACCEPT_ALL, move || tests.accept_all()));
    let body = move |is_empty| match is_empty {
        true => empty(frame),
        false => view! {
            <header>
                <h2>{move || count(rows.read().len(), "test")}</h2>
                {keyed::when(move || tests.several_fail(), accept_all)}
                {editing(icon_button("upload", "Import tests…", move || choose_file(frame)))}
                {icon_button("download", "Download the tests", move || tests.download())}
            </header>
            {keyed::when(move || engines::has_choice(tests.session), move || engines::section(frame))}
            {keyed::when(move || !tests.is_comparing(), move || coverage::section(frame))}
            {list::list(tests, rows)}
            {keyed::switch(shown, move |key| key.map(|key| details::details(frame, key)).into_any())}
        }
        .into_any(),
    };
    view! {
        <div class="tests">
            {move || trouble.get().map(rejection)}
            {keyed::switch(Memo::new(move |_| rows.read().is_empty()), body)}
            <input id=CHOOSER type="file" hidden aria-label="A file of tests" on:change=import />
        </div>
    }
    .into_any()
}

/// Opens the tab, and the browser's file chooser.
pub fn choose_file(frame: Frame) {
    frame.show_tab(TAB);
    request_animation_frame(|| {
        if let Some(input) = document().get_element_by_id(CHOOSER) {
            input.unchecked_into::<HtmlInputElement>().click();
        }
    });
}

fn empty(frame: Frame) -> AnyView {
    let ways = view! {
        <section>
            <h3>"Save a preview as a test"</h3>
            <p>"Try a conversation in the preview, then choose Save as test."</p>
            {button("button small", Some("play"), "Open the preview", move || frame.show_side(crate::preview::SIDE))}
        </section>
        <section>
            <h3>"Or have them made"</h3>
            <p>"Turnwise looks for a conversation through every edge, and needs no model."</p>
            {coverage::generate_button(frame.tests, "button small primary")}
        </section>
        {button("button small ghost", Some("upload"), "Import tests…", move || choose_file(frame))}
    };
    view! {
        <div class="tests-empty">
            <span class="notice-icon">{icon(ICON)}</span>
            <h2>"No tests yet"</h2>
            <p>"A test replays a conversation after each edit, and tells you when it goes another way."</p>
            {editing(ways.into_any())}
            {coverage::unreached(frame)}
        </div>
    }
    .into_any()
}

/// For the bottom bar. It is nothing while the file has no tests.
pub fn tally(frame: Frame) -> AnyView {
    let Tests { report, .. } = frame.tests;
    let counts = Memo::new(move |_| report.read().as_ref().map(|report| (report.failed(), report.tests.len())));
    let face = move || {
        let (failed, all) = counts.get()?;
        Some(
            view! { <span class="contents" aria-hidden="true">{list::mark(Some(failed == 0))}</span>{verdict(failed, all)} },
        )
    };
    let control = move || {
        view! {
            <button type="button" class="button ghost small test-tally" title="Show the tests" on:click=move |_| frame.enter_tab(TAB)>
                {face}
            </button>
        }
        .into_any()
    };
    keyed::when(move || counts.get().is_some(), control)
}

/// Such as "2 of 12 tests fail".
pub(super) fn verdict(failed: usize, all: usize) -> String {
    match (failed, all) {
        (0, 1) => "1 test passes".into(),
        (0, _) => format!("{} pass", count(all, "test")),
        (1, 1) => "1 test fails".into(),
        (1, _) => format!("1 of {} fails", count(all, "test")),
        _ => format!("{failed} of {} fail", count(all, "test")),
    }
}
