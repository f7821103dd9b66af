//! One test on both engines, side by side below the canvas, and lit on it.

use super::details::node_link;
use super::list::LIST;
use crate::canvas::{Lighting, Tone};
use crate::inspector::{focus_soon, keyed};
use crate::session::{Command, Session};
use crate::ui::{button, icon, icon_button, prose};
use crate::workspace::{CANVAS, Frame};
use flow_core::Key;
use flow_core::run::Mode;
use flow_core::testing::{Contrast, Parting, Row, Side};
use leptos::prelude::*;
use std::sync::Arc;

const AGREED: &str = "The path of the test on both engines";
const PARTED: &str = "Amber is the turn at which the engines part";

/// It is nothing unless a test is chosen while the engines are compared.
pub fn drawer(frame: Frame) -> AnyView {
    let shown = frame.tests.comparing.shown;
    let test = Memo::new(move |_| shown.read().as_ref().map(|(key, _)| *key));
    keyed::switch(test, move |test| {
        test.map(|test| crate::later::extra(move |parts| parts.engines_contrast(frame, test))).into_any()
    })
}

pub fn contrast(frame: Frame, test: Key) -> AnyView {
    let Frame { session, tests, .. } = frame;
    let (shown, turn) = (tests.comparing.shown, RwSignal::new(None));
    let partings = Memo::new(move |_| shown.read().as_ref().map(|(_, it)| it.partings.clone()).unwrap_or_default());
    let current = Memo::new(move |_| {
        partings.with(|all| turn.get().filter(|it| *it < all.len()).unwrap_or_else(|| Parting::chief(all)))
    });
    let name = Memo::new(move |_| tests.name_of(test).unwrap_or_default());
    Effect::new(move || shown.read().iter().for_each(|(_, contrast)| light(session, contrast, current.get())));
    on_cleanup(move || {
        let is_own =
            |lit: &Option<Arc<Lighting>>| lit.as_ref().is_some_and(|it| [AGREED, PARTED].contains(&it.caption));
        if session.lighting.try_with_untracked(is_own) == Some(true) {
            session.lighting.set(None);
        }
    });
    let tab = move |(index, parting): (usize, &Parting)| {
        view! {
            <button type="button" aria-pressed=move || (current.get() == index).to_string() on:click=move |_| turn.set(Some(index))>
                {parting.turn()}
            </button>
        }
    };
    let tabs = move || {
        let all = partings.read();
        (all.len() > 1).then(|| {
            let tabs = all.iter().enumerate().map(tab).collect_view();
            view! { <div class="segments" role="group" aria-label="Turns that differ">{tabs}</div> }
        })
    };
    let body = move || {
        match partings.read().get(current.get()) {
        Some(parting) => table(frame, name, parting),
        None => view! {
            <p>"The engines agree. After each turn they are at the same node with the same variables, have said the same, and have made the same calls."</p>
            {move || shown.read().as_ref().and_then(|(_, it)| it.caveat.as_deref()).map(|why| view! { <p class="muted">{prose(why)}</p> })}
        }
        .into_any(),
    }
    };
    let close = move || {
        tests.choose_none();
        focus_soon(format!("#{LIST}"));
    };
    view! {
        <section class="parting" aria-label="The test on both engines" on:keydown=|event| if event.key() != "Escape" && !event.ctrl_key() && !event.meta_key() { event.stop_propagation() }>
            <header>
                <h2 class="truncate" dir="auto" title=name>{name}</h2>
                {tabs}
                {icon_button("x", "Close the comparison", close)}
            </header>
            <div class="parting-body" tabindex="0" role="group" aria-label="Differences">{body}</div>
        </section>
    }
    .into_any()
}

fn table(frame: Frame, name: Memo<String>, parting: &Parting) -> AnyView {
    let heading = |side: &Side| {
        let mode = Mode::by_id(&side.mode);
        let open = move || crate::preview::open_test_on(name.get_untracked(), mode);
        view! {
            <th scope="col">
                <div>{mode.map(|mode| mode.label)}{button("button ghost small", Some("play"), "Open in preview", open)}</div>
            </th>
        }
    };
    let row = |(index, Row { label, differs, is_prose, cells }): (usize, &Row)| {
        let cell = |(lines, side): (&Vec<String>, &Side)| {
            // The first row is that of the node.
            let content = match side.node.filter(|_| index == 0) {
                Some(node) => view! {
                    <div class="parting-node" on:click=move |_| frame.show_view(CANVAS)>
                        {node_link(frame.session, node)}
                        {side.has_ended.then(|| view! { <span class="badge">"Ended"</span> })}
                    </div>
                }
                .into_any(),
                None => {
                    let shown = |line: &String| if *is_prose { prose(line) } else { line.clone().into_any() };
                    lines.iter().map(|line| view! { <p dir="auto">{shown(line)}</p> }).collect_view().into_any()
                }
            };
            view! { <td>{content}</td> }
        };
        view! {
            <tr class:differs=*differs>
                <th scope="row"><span class="parting-sign" role="img" aria-label=if *differs { "differs" } else { "same" }>{icon(if *differs { "equal-not" } else { "equal" })}</span>{row_label(label)}</th>
                {cells.iter().zip(&parting.sides).map(cell).collect_view()}
            </tr>
        }
    };
    view! {
        <p><strong dir="auto">{parting.heading()}": "</strong>{prose(&parting.why)}</p>
        <table>
            <thead><tr><td />{parting.sides.iter().map(heading).collect_view()}</tr></thead>
            <tbody>{parting.rows.iter().enumerate().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

/// A long variable's name breaks between its words.
fn row_label(label: &str) -> AnyView {
    let Some(name) = label.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) else { return prose(label) };
    let words = name.split_inclusive('_').map(|word| view! { {word.to_owned()}<wbr /> }).collect_view();
    view! { <code class="name" dir="auto">{words}</code> }.into_any()
}

fn light(session: Session, Contrast { partings, path, .. }: &Contrast, turn: usize) {
    let parting = partings.get(turn);
    // Of the way there only the last node is lit, so that the turn is large enough to read.
    let (before, tone, caption) = match parting {
        Some(it) => (path.get(it.after.saturating_sub(1)..it.after).unwrap_or_default(), Tone::Path, PARTED),
        None => (&path[..], Tone::Success, AGREED),
    };
    let apart = parting.iter().flat_map(|it| &it.sides).flat_map(|side| side.path.iter().chain(&side.node));
    let tones = before.iter().map(|key| (*key, tone)).chain(apart.map(|key| (*key, Tone::Warning))).collect();
    let node = parting.and_then(|it| it.sides[0].node.or(it.sides[1].node)).or(path.first().copied());
    let home = untrack(|| session.with_document(|document| Some(document.view().node(node?)?.0.key)));
    home.into_iter().for_each(|flow| session.show_flow(flow));
    session.lighting.set(Some(Arc::new(Lighting { tones, dims_the_rest: true, caption })));
    // The canvas learns of the room that this has taken only after the next frame.
    let show = move || {
        // That comes close enough to read, from however far off.
        node.into_iter().for_each(|node| session.command(Command::Follow(node)));
        session.command(Command::ShowLit);
    };
    request_animation_frame(move || request_animation_frame(show));
}
