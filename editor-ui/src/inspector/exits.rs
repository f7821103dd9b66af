//! Wiring without a pointer: where each exit of a node leads, and the two ends of an edge.

use super::bound::{ElementId, Identity, Panel};
use super::chosen::on_jump;
use super::field::labelled;
use super::focus::focus_soon;
use super::fold::{opener, tool};
use super::keyed::{self, PAGE};
use super::picker::{node_picker, tile};
use super::{exit_kinds, notes};
use crate::session::{Selection, Session};
use crate::ui::icon;
use flow_core::Key;
use flow_core::form::{End, ExitRow, Offer, exit_rows, retarget};
use flow_core::intent::{Intent, swappable};
use flow_core::view::{EdgeStyle, Flow};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

pub fn exits(panel: Panel, node: Key) -> AnyView {
    let session = panel.session;
    let most = RwSignal::new(2 * PAGE);
    on_jump(session, move |trail| {
        let row =
            session.peek(|_, flow| Some(flow.edges_from(flow.node(node)?).find(|it| trail.contains(&it.key))?.row));
        row.flatten().filter(|row| *row >= most.get()).into_iter().for_each(|row| most.set(row + 1));
    });
    let rows = Memo::new(move |_| {
        session.with(|_, flow| Some(exit_rows(flow, flow.node(node)?, most.get()))).flatten().unwrap_or_default()
    });
    let count = move || session.with(|_, flow| flow.node(node).map(|node| node.exits.len())).flatten().unwrap_or(0);
    let takes_more = move || {
        !session.is_read_only()
            && session.with(|_, flow| flow.node(node).is_some_and(|it| it.takes_new_exits)) == Some(true)
    };
    let add = move || {
        let kind = RwSignal::new(session.peek(|_, flow| flow.shape.exit_kinds().first()).flatten());
        let pick = move |id: String| match kind.get().zip(node_named(session, &id)) {
            Some((kind, to)) => exit_kinds::add(session, node, to, kind),
            None => {
                most.update(|most| *most += 1);
                connect(session, node, count(), &id);
            }
        };
        let kinds = kind.get().map(|_| {
            let current = Signal::derive(move || kind.get().map_or("", |kind| kind.id));
            exit_kinds::select(session, "A new exit is taken when", current, Box::new(move |it| kind.set(Some(it))))
        });
        let identity = Identity::labelled("Add an exit".into());
        let picker =
            node_picker(session, identity, End::Target, "Add an exit to…", Memo::new(|_| None), Box::new(pick));
        (kinds, picker).into_any()
    };
    let section = move || {
        view! {
            <div class="inspector-block exits">
                <h3 class="block-title">"Exits"</h3>
                {keyed::each(rows, |row| row.id, Box::new(move |row| exit(panel, node, row)))}
                {keyed::show_more(Signal::derive(move || count().saturating_sub(most.get())), most)}
                {keyed::when(takes_more, add)}
            </div>
        }
        .into_any()
    };
    keyed::when(move || count() > 0 || takes_more(), section)
}

fn node_named(session: Session, id: &str) -> Option<Key> {
    session.peek(|_, flow| flow.node_named(id).map(|node| node.key))?
}

fn connect(session: Session, from: Key, row: usize, id: &str) {
    node_named(session, id).map(|to| session.perform(Intent::Connect { from, row, to }));
}

/// One way of moving the exit in a row.
#[derive(Clone, Copy)]
struct Mover {
    session: Session,
    node: Key,
    row: Memo<ExitRow>,
    by: isize,
}

impl Mover {
    /// The upper of the two rows that would change places, if they can.
    fn upper(self) -> Option<usize> {
        let upper = self.row.read().row.checked_add_signed(self.by.min(0))?;
        self.session
            .with(|document, flow| swappable(document.root(), flow, flow.node(self.node)?, upper))?
            .map(|_| upper)
    }

    /// The focus goes along, to the `control` of the row in its new place.
    fn go(self, control: &str) {
        let (Some(upper), row) = (self.upper(), self.row.read().row) else { return };
        self.session.perform(Intent::SwapExits { node: self.node, row: upper });
        focus_soon(format!(".inspector [data-exit='{}'] {control}", row.saturating_add_signed(self.by)));
    }

    fn button(self, symbol: &'static str, label: &'static str) -> AnyView {
        let button = tool(symbol, label, move || self.go(&format!("[aria-label='{label}']")));
        view! { <span data-at-end=move || self.upper().is_none().then_some("true")>{button}</span> }.into_any()
    }
}

fn exit(Panel { session, faults, .. }: Panel, node: Key, row: Memo<ExitRow>) -> AnyView {
    let label = move || row.with(|row| if row.label.is_empty() { "Next".into() } else { row.label.clone() });
    let identity = Identity::labelled(Signal::derive(move || format!("Where “{}” leads", label())));
    let edge = move || row.read().edge;
    let pick = Box::new(move |id: String| connect(session, node, row.get().row, &id));
    let picker = node_picker(
        session,
        identity,
        End::Target,
        "Not connected",
        Memo::new(move |_| row.read().target.clone()),
        pick,
    );
    let tools = move || {
        let open = move || {
            edge().into_iter().for_each(|edge| session.select(Selection::Edge(edge)));
            focus_soon(".inspector h2".into());
        };
        let symbol = if session.is_read_only_now() { "arrow-right" } else { "pencil" };
        let delete = move || {
            session.perform(Intent::Delete(edge().into_iter().collect()));
            focus_soon(format!("#{}", identity.element.of("input")));
        };
        (opener(symbol, ["Edit this edge", "Show this edge"], open), tool("x", "Delete this edge", delete)).into_any()
    };
    let notes = Memo::new(move |_| {
        edge().map(|edge| notes::of_faults(session, faults.read().within(edge))).unwrap_or_default()
    });
    let style = move || match row.read().style {
        EdgeStyle::Normal => "normal",
        EdgeStyle::Fallback => "fallback",
        EdgeStyle::Inactive => "inactive",
    };
    let [up, down] = [-1, 1].map(|by| Mover { session, node, row, by });
    let movers = move || {
        let (up, down) = (up.button("arrow-up", "Move this exit up"), down.button("arrow-down", "Move this exit down"));
        view! { <div class="member-tools">{up}{down}</div> }.into_any()
    };
    let pressed = move |event: KeyboardEvent| {
        let mover = match event.key().as_str() {
            "ArrowUp" if event.alt_key() => up,
            "ArrowDown" if event.alt_key() => down,
            _ => return,
        };
        event.prevent_default();
        event.stop_propagation();
        mover.go("input");
    };
    view! {
        <div class="field exit" data-style=style data-exit=move || row.read().row on:keydown:capture=pressed>
            <div class="field-head">
                <label for=identity.element.of("input") dir="auto" title=label>{label}</label>
                <span class="spacer" />
                {keyed::when(move || up.upper().or(down.upper()).is_some(), movers)}
                {keyed::when(move || edge().is_some(), tools)}
            </div>
            {picker}
            {notes::list(Some(identity.element.of("notes")), notes)}
        </div>
    }
    .into_any()
}

pub fn ends(session: Session, edge: Key) -> AnyView {
    let source_in = move |flow: &Flow| flow.source_of(flow.edge(edge)?).map(|node| node.key);
    let source = Memo::new(move |_| {
        session.with(|_, flow| match source_in(flow) {
            Some(node) => flow.node(node).map(Offer::of_node),
            None => Some(Offer::naming(flow, flow.edge(edge)?.source.as_ref()?.id.as_ref()?)),
        })?
    });
    let target =
        Memo::new(move |_| session.with(|_, flow| Some(Offer::naming(flow, flow.edge(edge)?.target.id.as_ref()?)))?);
    let open_source = move |_| {
        session
            .peek(|_, flow| source_in(flow))
            .flatten()
            .into_iter()
            .for_each(|node| session.select(Selection::node(node)));
        focus_soon(".inspector h2".into());
    };
    let field = session.peek(|document, flow| {
        let mut address = flow.edge(edge)?.target.address();
        address.path.pop().or_else(|| Some(document.get(address.base)?.name().into()))
    });
    let to = Identity { field: field.flatten().map(|name| name.to_string().into()), ..Identity::labelled("To".into()) };
    let from = ElementId::new();
    let look = move || source.get().and_then(|source| source.look);
    let source = view! {
        <button type="button" id=from.of("input") class="input node-link" disabled=move || look().is_none() on:click=open_source>
            {move || look().map(tile)}
            <span class="truncate" dir="auto">{move || source.get().map_or("No node".into(), |source| source.label)}</span>
            {icon("arrow-right")}
        </button>
    };
    let pick = move |id: String| {
        let intent = session.peek(|_, flow| retarget(flow, flow.edge(edge)?, &id)).flatten();
        intent.map(|intent| session.perform(intent));
    };
    let target = node_picker(session, to, End::Target, "Choose a node", target, Box::new(pick));
    (labelled(from, "From", source.into_any()), labelled(to.element, "To", target)).into_any()
}
