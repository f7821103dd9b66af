//! The nodes of the flow in running order.

use super::{after_edits, node_label};
use crate::problems::severity_icon;
use crate::session::{Command, Session, set_if_changed};
use crate::ui::{ListBox, Options, kind_icon, words};
use crate::workspace::Frame;
use flow_core::Key;
use flow_core::check::Severity;
use flow_core::view::Flow;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use web_sys::{KeyboardEvent, MouseEvent};

const ROW_HEIGHT: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Node(Key),
    /// The heading of that many nodes.
    Unreachable(usize),
}

fn lines_of(flow: &Flow) -> Vec<Line> {
    let order = flow.running_order();
    let mut lines: Vec<Line> = order.all().map(|index| Line::Node(flow.nodes()[index].key)).collect();
    if !order.unreachable.is_empty() {
        lines.insert(order.reached.len(), Line::Unreachable(order.unreachable.len()));
    }
    lines
}

pub fn outline() -> AnyView {
    let frame = Frame::current();
    let session = frame.session;
    let edits = after_edits(session);
    let lines = Memo::new(move |_| {
        edits.track();
        session.flow.track();
        session.peek(|_, flow| lines_of(flow)).unwrap_or_default()
    });
    let faults = Memo::new(move |_| gravest_faults(session));
    let list = ListBox::new("outline", ROW_HEIGHT, Signal::derive(move || lines.read().len()));
    let node_at = move |index: usize| match lines.read().get(index) {
        Some(Line::Node(node)) => Some(*node),
        _ => None,
    };
    Effect::new(move || {
        let last = session.selection.read().nodes().last().copied();
        let index = last.and_then(|node| lines.read().iter().position(|line| *line == Line::Node(node)));
        set_if_changed(list.active, index);
    });

    let choose = move |index: usize, is_added: bool| match untrack(|| node_at(index)) {
        Some(node) if is_added => session.select(session.selection.get_untracked().toggled(node)),
        Some(node) => session.command(Command::Reveal(node)),
        None => {}
    };
    let pressed = move |event: KeyboardEvent| match list.step(&event, &|index| untrack(|| node_at(index)).is_some()) {
        Some(index) => choose(index, false),
        None if event.key() == "Enter" => frame.enter_inspector(),
        None => {}
    };
    let row = move |index: usize| {
        let line = Memo::new(move |_| lines.read().get(index).copied());
        let content = move || {
            match line.get()? {
            Line::Node(node) => Some(node_row(session, node, faults)),
            Line::Unreachable(count) => Some(
                view! { <span class="list-heading">"Never reached" <small>{words::count(count, "node")}</small></span> }
                    .into_any(),
            ),
        }
        };
        content.into_any()
    };
    let options = Options {
        row: Arc::new(row),
        is_selected: Callback::new(move |index| {
            node_at(index).is_some_and(|node| session.selection.read().nodes().contains(&node))
        }),
        choose: Callback::new(move |(index, event): (usize, MouseEvent)| {
            choose(index, event.shift_key() || event.ctrl_key() || event.meta_key());
        }),
    };
    view! {
        <div class="outline" on:keydown=pressed>
            {list.view("Nodes in running order", options)}
            <p class="list-note" hidden=move || !lines.read().is_empty()>
                "Nodes will be listed here, in the order in which a conversation meets them."
            </p>
        </div>
    }
    .into_any()
}

fn gravest_faults(session: Session) -> FxHashMap<Key, Severity> {
    let mut faults = FxHashMap::default();
    for finding in session.findings.read().iter().flatten() {
        if let Some(node) = &finding.node {
            let gravest = faults.entry(node.key).or_insert(finding.severity);
            *gravest = finding.severity.min(*gravest);
        }
    }
    faults
}

fn node_row(session: Session, node: Key, faults: Memo<FxHashMap<Key, Severity>>) -> AnyView {
    let look = Memo::new(move |_| {
        session.with(|_, flow| flow.node(node).map(|node| (node.kind, node_label(node).to_owned()))).flatten()
    });
    let fault = Memo::new(move |_| faults.read().get(&node).copied());
    let face = move || {
        let (kind, label) = look.get()?;
        Some(view! { {kind_icon(kind)} <span class="truncate" dir="auto" title=label.clone()>{label.clone()}</span> })
    };
    (face, move || fault.get().map(severity_icon)).into_any()
}
