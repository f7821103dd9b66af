//! The panel under the canvas, and its bar.

use super::groups::Grouping;
use super::tally::{SEVERITIES, Tally, noun, severity_icon};
use super::tour::{LIST, Step, light_path, step};
use super::{details, list, silenced};
use crate::inspector::{focus_soon, keyed};
use crate::session::set_if_changed;
use crate::ui::{Menu, Splitter, icon, icon_button, menu_choice, search_box};
use crate::workspace::Frame;
use flow_core::check::Finding;
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;
use leptos::task::spawn_local;

const STORAGE_KEY: &str = "turnwise.problems";
/// The least, the usual and the most.
const HEIGHTS: [i32; 3] = [140, 300, 900];
/// For the bars and some of the canvas.
const LEAST_ABOVE: i32 = 240;

pub fn panel(frame: Frame) -> AnyView {
    let Frame { session, problems, .. } = frame;
    let window_height = || window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(720.0) as i32;
    let fitted = move |height: i32| height.min(HEIGHTS[2]).min(window_height() - LEAST_ABOVE).max(HEIGHTS[0]);
    let height =
        RwSignal::new(fitted(LocalStorage::get(STORAGE_KEY).unwrap_or(HEIGHTS[1].min(window_height() * 3 / 8))));
    let resize = Callback::new(move |asked| {
        height.set(fitted(asked));
        _ = LocalStorage::set(STORAGE_KEY, fitted(asked));
    });
    let label = "Height of the problems";
    let edge =
        Splitter { class: "panel-edge top", label, outwards: (0, -1), sizes: HEIGHTS, size: height.into(), resize };

    let path = Memo::new(move |_| session.chosen.read().as_ref().map(|chosen| chosen.advice.path.clone()));
    let relight = move || session.lighting.with_untracked(Option::is_some).then(|| light_path(session));
    Effect::watch(move || path.track(), move |_, _, _| _ = relight(), false);

    let waivers = Memo::new(move |_| session.with_document(silenced::waivers));
    let shows_silenced = Memo::new(move |_| problems.shows_silenced.get());
    let tab = move |is_silenced: bool, label: &'static str, count: Signal<usize>| {
        view! {
            <button
                type="button"
                aria-pressed=move || (shows_silenced.get() == is_silenced).to_string()
                on:click=move |_| problems.shows_silenced.set(is_silenced)
            >
                {label}
                " "
                <small>{count}</small>
            </button>
        }
    };
    let body = keyed::switch(shows_silenced, move |shows_silenced| match shows_silenced {
        true => silenced::silenced(session, waivers),
        false => (list::list(frame), move || session.chosen.get().map(|it| details::details(frame, it))).into_any(),
    });
    let close = move || {
        frame.shows_problems.set(false);
        focus_soon(".problem-counts".into());
    };
    view! {
        <section class="problems" aria-label="Problems" style:height=move || format!("{}px", height.get())>
            {edge.view()}
            <header>
                <div class="segments">
                    {tab(false, "Problems", Signal::derive(move || session.findings.read().as_ref().map_or(0, Vec::len)))}
                    {tab(true, "Silenced", Signal::derive(move || waivers.read().len()))}
                </div>
                <div class="contents" hidden=shows_silenced>{filters(frame)}</div>
                <span class="spacer" />
                <div class="contents" hidden=shows_silenced>
                    {fix_all(frame)}
                    {icon_button("chevron-up", "Previous problem", move || step(frame, Step::Previous))}
                    {icon_button("chevron-down", "Next problem", move || step(frame, Step::Next))}
                </div>
                {icon_button("x", "Hide the problems", close)}
            </header>
            <div class="problems-body">{body}</div>
        </section>
    }
    .into_any()
}

fn filters(frame: Frame) -> AnyView {
    let (session, filter) = (frame.session, frame.problems.filter);
    let query = RwSignal::new(filter.read().query.clone());
    Effect::watch(move || query.get(), move |typed, _, _| filter.write().query.clone_from(typed), false);
    Effect::watch(move || filter.read().query.clone(), move |now, _, _| set_if_changed(query, now.clone()), false);
    let tally = Memo::new(move |_| Tally::of(session.findings.read().as_deref().unwrap_or_default()));
    let toggle = move |(rank, severity)| {
        let rank: usize = rank;
        let label = format!("Show {}s", noun(severity));
        view! {
            <button
                type="button"
                class="button ghost small severity-toggle"
                title=label.clone()
                aria-label=label
                aria-pressed=move || (!filter.read().is_hidden[rank]).to_string()
                on:click=move |_| filter.write().is_hidden[rank] ^= true
            >
                {severity_icon(severity)}
                {move || tally.get().0[rank]}
            </button>
        }
    };
    let only_node = move || {
        let id = filter.read().node.as_ref()?.id.clone();
        let widen = move |_| {
            filter.write().node = None;
            focus_soon(format!("#{LIST}"));
        };
        Some(view! {
            <button type="button" class="button small only-node" title="Show the problems of every node" on:click=widen>
                <span class="truncate" dir="auto">{format!("Only {id}")}</span>
                {icon("x")}
            </button>
        })
    };
    let grouping = move |symbol, label: &str, grouping| {
        let is_chosen = filter.read_untracked().grouping == grouping;
        menu_choice(symbol, label.into(), is_chosen, move || filter.write().grouping = grouping)
    };
    view! {
        {search_box("Filter problems", query)}
        {SEVERITIES.into_iter().enumerate().map(toggle).collect_view()}
        <Menu label="Group the problems" face=|| icon("list-tree")>
            {grouping("list-checks", "By rule", Grouping::Rule)}
            {grouping("box", "By node", Grouping::Node)}
        </Menu>
        {only_node}
    }
    .into_any()
}

fn fix_all(frame: Frame) -> AnyView {
    let session = frame.session;
    let is_sure = |found: &&Finding| found.advice.sure_fix().is_some();
    let count = Memo::new(move |_| session.findings.read().iter().flatten().filter(is_sure).count());
    let run = move |_| {
        spawn_local(session.fix_all());
        focus_soon(format!("#{LIST}"));
    };
    view! {
        <button
            type="button"
            class="button small fix-all edits"
            title="Make every fix that is plainly meant and loses nothing"
            hidden=move || count.get() == 0
            on:click=run
        >
            {icon("wrench")}
            "Fix all "
            <small>{count}</small>
        </button>
    }
    .into_any()
}
