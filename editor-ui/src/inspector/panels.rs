//! What the inspector shows for each kind of selection.

use super::bound::Panel;
use super::picker::tile;
use super::{exit_kinds, exits, form, keyed, notes};
use crate::session::Session;
use crate::ui::{button, editing, icon, icon_button};
use flow_core::Key;
use flow_core::check::Finding;
use flow_core::dialect::Subject;
use flow_core::form::{Faults, Form};
use flow_core::intent::{Intent, may_connect};
use flow_core::view::{Flow, Start};
use leptos::prelude::*;

type SubjectOf = for<'f> fn(&'f Flow, Key) -> Option<Subject<'f>>;

/// The form of one flow, node or edge.
#[derive(Clone, Copy)]
struct Sheet {
    panel: Panel,
    form: Memo<Form>,
}

impl Sheet {
    fn new(session: Session, key: Key, subject: SubjectOf, concerns: fn(&Finding, Key) -> bool) -> Self {
        let faults = Memo::new(move |_| {
            let findings = session.findings.read();
            let own = findings.iter().flatten().filter(|finding| concerns(finding, key));
            session.peek(|document, _| Faults::new(document, own)).unwrap_or_default()
        });
        let typing_in = RwSignal::new(None);
        let form = Memo::new(move |last: Option<&Form>| {
            let form = session.with(|document, flow| Some(Form::of(document, flow, subject(flow, key)?)));
            let form = form.flatten().unwrap_or_default();
            form.following(last.unwrap_or(&Form::default()), typing_in.get())
        });
        Self { panel: Panel { session, faults, typing_in }, form }
    }

    /// `leading` stands before the fields, and `exits` between the everyday ones and the folded ones.
    fn view(self, head: AnyView, leading: AnyView, exits: AnyView, edges: Memo<Vec<Key>>) -> AnyView {
        let Self { panel, form } = self;
        let entries = Memo::new(move |_| {
            let fields = form.with(|form| panel.session.with_document(|document| form.entries(document)));
            [fields, edges.get()].concat()
        });
        let unplaced =
            Memo::new(move |_| notes::of_faults(panel.session, panel.faults.read().outside(&entries.read())));
        view! {
            {head}
            <div class="inspector-body">
                <div class="inspector-block">{notes::list(None, unplaced)}{leading}{form::everyday(panel, form)}</div>
                {exits}
                {form::folded(panel, form)}
            </div>
            {crate::presence::here_too(panel.session, form)}
        }
        .into_any()
    }
}

fn head(tile: AnyView, title: Signal<String>, help: Signal<String>, tools: AnyView) -> AnyView {
    view! {
        <header class="inspector-head">
            {tile}
            <h2 class="truncate" tabindex="-1">{title}</h2>
            {tools}
            <p>{help}</p>
        </header>
    }
    .into_any()
}

fn plain_tile(symbol: &'static str) -> AnyView {
    view! { <span class="kind-icon">{icon(symbol)}</span> }.into_any()
}

pub fn flow(session: Session, key: Key) -> AnyView {
    let concerns = |finding: &Finding, key| {
        finding.node.is_none() && finding.edge.is_none() && finding.flow.as_ref().is_none_or(|flow| flow.key == key)
    };
    let sheet = Sheet::new(session, key, |_, _| Some(Subject::Flow), concerns);
    let help = Signal::derive(move || match sheet.form.read().inputs().next() {
        _ if session.is_read_only() => "Select a node or an edge to read it.".to_owned(),
        Some(_) => "These apply to the whole flow. Select a node or an edge to edit it.".to_owned(),
        None => "This flow has no settings of its own. Select a node or an edge to edit it.".to_owned(),
    });
    let head = head(plain_tile("settings"), "Flow settings".into(), help, ().into_any());
    sheet.view(head, ().into_any(), ().into_any(), Memo::new(|_| Vec::new()))
}

pub fn node(session: Session, key: Key) -> AnyView {
    let concerns = |finding: &Finding, key| finding.node.as_ref().is_some_and(|node| node.key == key);
    let sheet = Sheet::new(session, key, |flow, key| flow.node(key).map(Subject::Node), concerns);
    let kind = Memo::new(move |_| session.with(|_, flow| flow.node(key).map(|node| node.kind))?);
    let edges = Memo::new(move |_| {
        let edges = session.with(|_, flow| Some(flow.edges_from(flow.node(key)?).map(|edge| edge.key).collect()));
        edges.flatten().unwrap_or_default()
    });
    let delete = editing(icon_button("trash-2", "Delete this node", move || session.delete_selection()));
    let head = head(
        (move || kind.get().map(|kind| tile((kind.icon, kind.hue)))).into_any(),
        Signal::derive(move || kind.get().map_or("", |kind| kind.label).to_owned()),
        Signal::derive(move || kind.get().map_or("", |kind| kind.help).to_owned()),
        (start(session, key), crate::preview::from_here_button(key), delete).into_any(),
    );
    let form = sheet.view(head, crate::flows::open_buttons(session, key), exits::exits(sheet.panel, key), edges);
    (form, crate::history::last_changed(session, key)).into_any()
}

fn start(session: Session, key: Key) -> AnyView {
    let is_start = Memo::new(move |_| {
        session.with(|_, flow| {
            let may_start = matches!(flow.start, Start::Named(_)) && may_connect(flow, flow.node(key)?).is_ok();
            may_start.then(|| flow.start_node().is_some_and(|start| start.key == key))
        })?
    });
    keyed::switch(is_start, move |is_start| match is_start {
        Some(true) => {
            view! { <span class="badge start" title="The conversation starts here">{icon("play")}"Start"</span> }
                .into_any()
        }
        Some(false) => button("button ghost small edits", None, "Set as start", move || {
            drop(session.perform(Intent::MakeStart(key)))
        }),
        None => ().into_any(),
    })
}

pub fn edge(session: Session, key: Key) -> AnyView {
    let concerns = |finding: &Finding, key| finding.edge == Some(key);
    let sheet = Sheet::new(session, key, |flow, key| flow.edge(key).map(Subject::Edge), concerns);
    let delete = editing(icon_button("trash-2", "Delete this edge", move || session.delete_selection()));
    let help = "Takes the conversation from one node to the next.";
    let head = head(plain_tile("corner-down-right"), "Edge".into(), help.into(), delete);
    let leading = (exits::ends(session, key), exit_kinds::of_edge(session, key)).into_any();
    sheet.view(head, leading, ().into_any(), Memo::new(|_| Vec::new()))
}

pub fn several(session: Session) -> AnyView {
    let count = move || session.selection.with(|selection| selection.nodes().len());
    let title = Signal::derive(move || format!("{} nodes selected", count()));
    let help = Signal::derive(move || match session.is_read_only() {
        true => "Select one to read it.".to_owned(),
        false => "Drag any of them to move them all, or select one to edit it.".to_owned(),
    });
    view! {
        {head(plain_tile("layers"), title, help, ().into_any())}
        <div class="inspector-block edits">
            {crate::flows::extract_button(session)}
            <button type="button" class="button danger" on:click=move |_| session.delete_selection()>
                {icon("trash-2")}
                {move || format!("Delete {} nodes", count())}
            </button>
        </div>
    }
    .into_any()
}
