//! What the panel, the pins and the inspector share: the threads, the one that is open, and where a new one goes.

use super::pins::{Pin, pins_of};
use super::unsent::{Slot, UnsentTexts};
use crate::inspector::focus_soon;
use crate::session::{Command, Selection, Session, set_if_changed};
use crate::team::Team;
use flow_core::Key;
use flow_core::geometry::Point;
use flow_core::team::{Anchor, AnchorKind, Role, Thread, ThreadPlace};
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Filter {
    #[default]
    Open,
    Resolved,
    Mine,
}

#[derive(Clone, PartialEq)]
pub(super) enum Load {
    Waiting,
    Failed(String),
    Done,
}

/// What a new thread will be on. The place is as it was when it was picked, in case it is deleted meanwhile.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Target {
    pub anchor: Anchor,
    pub place: ThreadPlace,
}

#[derive(Clone, Copy)]
pub struct Comments {
    pub(super) session: Session,
    pub(super) team: Team,
    pub(super) load: RwSignal<Load>,
    /// Oldest first.
    pub(super) threads: RwSignal<Vec<Thread>>,
    /// The id of the thread that is unfolded.
    pub(super) chosen: RwSignal<Option<String>>,
    /// The nodes or the edge whose threads stand first. Choosing a thread leaves it, so that the list stays still.
    pub(super) leading: RwSignal<Vec<Key>>,
    pub(super) filter: RwSignal<Filter>,
    /// None while it follows the selection.
    pub(super) target: RwSignal<Option<Target>>,
    pub(super) unsent: UnsentTexts,
    /// The nodes and edges that have open threads.
    pub pinned: Memo<FxHashMap<Key, Pin>>,
    /// Where the canvas has put the pins that are in or near the view.
    pub pin_points: RwSignal<Vec<(Key, Point)>>,
    show_panel: StoredValue<Rc<dyn Fn()>, LocalStorage>,
}

impl Comments {
    pub(super) fn new(session: Session, show_panel: Rc<dyn Fn()>) -> Self {
        let (threads, unsent) = (RwSignal::new(Vec::new()), UnsentTexts::new(session));
        let comments = Self {
            session,
            team: Team::current(),
            load: RwSignal::new(Load::Waiting),
            threads,
            chosen: RwSignal::default(),
            leading: RwSignal::default(),
            filter: RwSignal::default(),
            target: RwSignal::new(unsent.kept_target()),
            unsent,
            pinned: Memo::new(move |_| pins_of(&threads.read())),
            pin_points: RwSignal::default(),
            show_panel: StoredValue::new_local(show_panel),
        };
        comments.follow_server();
        Effect::new(move || {
            let selection = session.selection.get();
            untrack(|| comments.follow_selection(&selection));
        });
        comments
    }

    /// None on a page that has not mounted them.
    pub fn current() -> Option<Self> {
        use_context()
    }

    pub fn may_write(self) -> bool {
        self.team.is_at_least(Role::Reviewer)
    }

    pub(super) fn is_chosen(self, id: &str) -> bool {
        self.chosen.read().as_deref() == Some(id)
    }

    pub(super) fn chosen_anchor(self) -> Option<Anchor> {
        self.threads.read().iter().find(|thread| self.is_chosen(&thread.id)).map(|thread| thread.anchor.clone())
    }

    /// The one node or edge that is selected, or else the flow.
    pub(super) fn selected(self) -> Anchor {
        match &*self.session.selection.read() {
            Selection::Edge(edge) => Anchor::on(AnchorKind::Edge, *edge),
            Selection::Nodes(nodes) if nodes.len() == 1 => Anchor::on(AnchorKind::Node, nodes[0]),
            _ => Anchor::on(AnchorKind::Flow, self.session.flow.get()),
        }
    }

    fn follow_selection(self, selection: &Selection) {
        let is_revealed = self.chosen_anchor().is_some_and(|anchor| match anchor.kind {
            AnchorKind::Flow => selection.keys().is_empty(),
            AnchorKind::Node | AnchorKind::Edge => selection.keys() == [anchor.key],
        });
        if !is_revealed {
            set_if_changed(self.leading, selection.keys().to_vec());
            if !selection.keys().is_empty() {
                set_if_changed(self.chosen, None);
            }
        }
        let is_elsewhere = self.target.read().as_ref().is_some_and(|target| target.anchor.key != self.selected().key);
        if is_elsewhere && !self.has_typed() {
            self.target.set(None);
        }
    }

    /// What has been typed stays with the place that it was typed about.
    fn has_typed(self) -> bool {
        !self.unsent.of(Slot::NewThread).read_untracked().text.is_empty()
    }

    /// So that it outlives the page.
    pub(super) fn keep_unsent(self, slot: Slot) {
        let target = self.target.get_untracked().filter(|_| slot == Slot::NewThread);
        self.unsent.keep(slot, target);
    }

    /// Makes it the place of the next thread, unless one is being written.
    pub(super) fn offer(self, target: Target) {
        if !self.has_typed() {
            self.target.set(Some(target));
        }
    }

    /// Opens the composer on what is selected.
    pub fn begin(self) {
        untrack(|| self.begin_on(self.target_of(self.selected())));
    }

    pub(super) fn target_of(self, anchor: Anchor) -> Target {
        Target { place: self.session.with_document(|document| anchor.place(document)).unwrap_or_default(), anchor }
    }

    pub(super) fn begin_on(self, target: Target) {
        self.target.set(Some(target));
        set_if_changed(self.chosen, None);
        self.lead_with_selection(Filter::Open);
        focus_soon(".new-thread textarea".into());
    }

    fn lead_with_selection(self, filter: Filter) {
        set_if_changed(self.leading, self.session.selection.read_untracked().keys().to_vec());
        set_if_changed(self.filter, filter);
        self.show_panel.get_value()();
    }

    /// Unfolds a thread in the list, and shows its place on the canvas.
    pub(super) fn choose(self, thread: &Thread) {
        let (session, anchor) = (self.session, &thread.anchor);
        set_if_changed(self.chosen, Some(thread.id.clone()));
        match (untrack(|| session.with_document(|document| anchor.flow(document))), anchor.kind) {
            (None, _) => {}
            (Some(flow), AnchorKind::Flow) => {
                session.show_flow(flow);
                session.select(Selection::Nothing);
            }
            (Some(_), AnchorKind::Node | AnchorKind::Edge) => session.command(Command::Reveal(anchor.key)),
        }
    }

    /// As `choose`, from outside the panel. False if there is no such thread.
    pub(super) fn open(self, id: &str) -> bool {
        let found = self.threads.read_untracked().iter().find(|thread| thread.id == id).cloned();
        let Some(thread) = found else { return false };
        self.choose(&thread);
        self.lead_with_selection(if thread.is_open() { Filter::Open } else { Filter::Resolved });
        focus_soon(".thread.chosen .thread-place".into());
        true
    }
}
