//! What a right click offers, and the kinds that a line dropped on empty canvas can become.

use crate::session::{Command, Session, Spot};
use crate::ui::{kind_icon, menu_item, popup_menu};
use crate::workspace::{Frame, Sheet};
use crate::{clipboard, flows, reimport};
use flow_core::catalog::NodeKind;
use flow_core::geometry::Point;
use flow_core::intent::{Intent, Rewiring, may_connect};
use flow_core::layout::Alignment;
use flow_core::view::Start;
use leptos::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Popup {
    /// In the window.
    pub at: Point,
    pub offer: Offer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offer {
    /// For empty canvas, at that flow point.
    Canvas(Point),
    Nodes,
    Edge(Spot),
    Kinds(Spot),
}

/// The icon, the label, and the fewest nodes that it makes sense for.
pub const ALIGNMENTS: [(&str, &str, Alignment, usize); 6] = [
    ("align-start-vertical", "Align left", Alignment::Left, 2),
    ("align-start-horizontal", "Align tops", Alignment::Top, 2),
    ("align-center-horizontal", "Align middles", Alignment::Middle, 2),
    ("align-end-horizontal", "Align bottoms", Alignment::Bottom, 2),
    ("align-horizontal-space-between", "Distribute across", Alignment::SpreadAcross, 3),
    ("align-vertical-space-between", "Distribute down", Alignment::SpreadDown, 3),
];

pub fn menu(session: Session, popup: RwSignal<Option<Popup>>, Popup { at, offer }: Popup) -> AnyView {
    let command = move |symbol, label, command| menu_item(symbol, label, move || session.command(command));
    let kinds_at = move |symbol, label, spot| {
        menu_item(symbol, label, move || popup.set(Some(Popup { at, offer: Offer::Kinds(spot) })))
    };
    let delete = move || menu_item("trash-2", "Delete", move || session.delete_selection());
    let looking = move || {
        vec![command("layers", "Select all", Command::SelectAll), command("maximize", "Fit the flow", Command::Fit)]
    };
    let import =
        |frame: Frame| menu_item("upload", reimport::COMMAND, move || frame.sheet.set(Some(Sheet::ImportOver)));
    let mut items = match offer {
        Offer::Nodes if session.is_read_only_now() => {
            let is_one = session.selection.read_untracked().nodes().len() == 1;
            is_one.then(|| paths(session)).into_iter().chain([copy(session)]).collect()
        }
        _ if session.is_read_only_now() => looking(),
        Offer::Canvas(point) => [
            kinds_at("plus", "Add a node here…", Spot { at: point, after: None }),
            menu_item("clipboard-paste", "Paste", move || clipboard::paste(session)),
            command("sticky-note", "Add a note", Command::AddNote(Some(point))),
            rule(),
        ]
        .into_iter()
        .chain(looking())
        .chain([command("wand-sparkles", "Tidy the flow", Command::Tidy)])
        .chain(use_context().filter(|_| !crate::local::is_on()).map(import))
        .collect(),
        Offer::Edge(spot) => vec![kinds_at("plus", "Insert a node here…", spot), delete()],
        Offer::Nodes => for_nodes(session).into_iter().chain([delete()]).collect(),
        Offer::Kinds(spot) => kinds(session, spot),
    };
    if let Some(comment) = crate::comments::menu_entry().filter(|_| !matches!(offer, Offer::Kinds(_))) {
        items.insert(items.len().min(1), comment);
    }
    if let (Offer::Nodes, &[node]) = (offer, session.selection.read_untracked().nodes()) {
        let after_comment = items.len().min(2);
        items.splice(after_comment..after_comment, crate::preview::menu_entry(node));
    }
    let close = move || _ = popup.try_maybe_update(|open| (open.take_if(|open| open.offer == offer).is_some(), ()));
    popup_menu(if matches!(offer, Offer::Kinds(_)) { "Kinds of node" } else { "Actions" }, at, items, Box::new(close))
}

fn paths(session: Session) -> AnyView {
    menu_item("route", "Show what leads to and from it", move || session.command(Command::ShowPaths))
}

fn copy(session: Session) -> AnyView {
    menu_item("copy", "Copy", move || clipboard::copy(session))
}

fn rule() -> AnyView {
    view! { <hr /> }.into_any()
}

fn for_nodes(session: Session) -> Vec<AnyView> {
    let command = move |symbol, label, command| menu_item(symbol, label, move || session.command(command));
    let nodes = session.selection.with_untracked(|selection| selection.nodes().to_vec());
    let mut items = Vec::new();
    if let [node] = nodes[..] {
        items.push(command("pencil", "Edit the wording", Command::EditWording));
        items.push(paths(session));
        let may_start = session.peek(|_, flow| {
            let is_start = flow.start_node().is_some_and(|start| start.key == node);
            matches!(flow.start, Start::Named(_))
                && !is_start
                && flow.node(node).is_some_and(|to| may_connect(flow, to).is_ok())
        });
        if may_start == Some(true) {
            items.push(menu_item("play", "Set as start", move || _ = session.perform(Intent::MakeStart(node))));
        }
    } else {
        items.push(command("wand-sparkles", "Tidy these nodes", Command::TidySelection));
        let possible = ALIGNMENTS.into_iter().filter(|(.., fewest)| nodes.len() >= *fewest);
        items.extend(possible.map(|(symbol, label, how, _)| command(symbol, label, Command::Align(how))));
    }
    if flows::can_extract(session) {
        items.push(menu_item("workflow", "Extract into a sub-flow…", move || flows::extract(session)));
    }
    items.extend([
        rule(),
        copy(session),
        menu_item("scissors", "Cut", move || clipboard::cut(session)),
        menu_item("copy-plus", "Duplicate", move || clipboard::duplicate(session)),
        rule(),
    ]);
    let bypass = move || _ = session.perform(Intent::Rewire(Rewiring::Bypass(nodes.clone())));
    items.push(menu_item("unplug", "Delete and reconnect", bypass));
    items
}

fn kinds(session: Session, spot: Spot) -> Vec<AnyView> {
    let palette = session.peek(|_, flow| flow.shape.palette()).unwrap_or_default();
    let can_follow = |kind: &&&NodeKind| spot.after.is_none() || kind.can_be_entered();
    let item = |&kind: &&'static NodeKind| {
        let add = move |_| session.command(Command::AddAt(kind, spot));
        view! { <button type="button" class="menu-item" role="menuitem" title=kind.help on:click=add>{kind_icon(kind)}{kind.label}</button> }
            .into_any()
    };
    palette.iter().filter(can_follow).map(item).collect()
}
