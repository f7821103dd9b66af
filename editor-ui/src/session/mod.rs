//! One open draft, and all that the parts of the editor share about it.

mod arrivals;
mod autosave;
mod checks;
mod command;
mod live;
mod news;
mod open;
mod outbox;
mod passing;
mod read_only;
mod retype;
mod saved;
mod selection;
pub mod storage;

pub use autosave::SaveState;
pub use checks::FindingId;
pub use command::{Command, Spot};
pub use live::{Company, Link};
pub use news::Fetched;
pub use open::OpenError;
pub(crate) use open::random_seed;
pub use saved::Unsaved;
pub use selection::Selection;

use crate::canvas::{Lighting, Tints};
use crate::ui::{toast, toast_error, toast_with_action};
use crate::worker::{Answer, ExportFailure, Exported, Job, RuleText, Worker};
use flow_core::check::Finding;
use flow_core::edit::{Address, Conflict, Edit};
use flow_core::intent::{Intent, Performed, Refusal};
use flow_core::sync::{FlowSummary, Replica, Resolution};
use flow_core::syntax::Syntax;
use flow_core::team::{Person, PersonId, Role, VersionNumber};
use flow_core::view::Flow;
use flow_core::{Document, Key};
use leptos::prelude::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// What a session has open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Draft,
    Version(VersionNumber),
    /// The later of two states, with what it has lost put back.
    Comparison,
}

#[derive(Clone, Copy)]
pub struct Session {
    pub holding: Holding,
    pub summary: RwSignal<FlowSummary>,
    pub you: RwSignal<Person>,
    /// The flow of the file that is on the canvas. Change it with `show_flow`.
    pub flow: RwSignal<Key>,
    pub selection: RwSignal<Selection>,
    pub save_state: RwSignal<SaveState>,
    /// The oldest conflict that waits for `resolve`.
    pub conflict: RwSignal<Option<Conflict>>,
    /// The faults of the whole file. None until it has first been checked.
    pub findings: RwSignal<Option<Vec<Finding>>>,
    /// The rules that those and the waivers name.
    pub rules: RwSignal<Vec<RuleText>>,
    /// The finding that the problems panel is open on. Set it with `problems::choose`.
    pub chosen: RwSignal<Option<Finding>>,
    /// Fires each time that the designer asks to see that one.
    pub jumps: Trigger,
    /// Fires each time that the file has been checked.
    pub checks: Trigger,
    /// What is picked out on the canvas.
    pub lighting: RwSignal<Option<Arc<Lighting>>>,
    /// Shown on the canvas while nothing is lit.
    pub tints: RwSignal<Option<Arc<Tints>>>,
    /// The canvas's zoom, for showing. Change it with a `Command`.
    pub zoom: RwSignal<f64>,
    pub company: Company,
    /// True once the canvas has been painted. Whatever can wait, waits for it.
    pub has_painted: RwSignal<bool>,
    /// Whether the file on disk is code that computes the flow.
    pub is_computed: RwSignal<bool>,
    /// Counts the changes to the document.
    version: RwSignal<u64>,
    paced: RwSignal<u64>,
    news: news::News,
    shared: StoredValue<Rc<Shared>, LocalStorage>,
}

type CommandHandler = Rc<dyn Fn(Command)>;

struct Shared {
    replica: RefCell<Replica>,
    worker: Worker,
    outbox: outbox::Outbox,
    autosave: autosave::Autosave,
    /// What has been typed in the Source view, on a page that has one.
    source: Cell<Option<crate::source::Draft>>,
    arrivals: arrivals::Arrivals,
    line: live::Line,
    is_checking: Cell<bool>,
    is_passing: Cell<bool>,
    /// The version that the findings are of.
    checked_at: Cell<Option<u64>>,
    canvas: RefCell<Option<CommandHandler>>,
}

impl Session {
    /// The session of the page that this is called in.
    pub fn current() -> Self {
        expect_context()
    }

    fn shared(self) -> Rc<Shared> {
        self.shared.get_value()
    }

    /// The flow's address in the API, followed by `rest`.
    pub fn api_path(self, rest: &str) -> String {
        self.summary.with_untracked(|summary| format!("/api/flows/{}{rest}", summary.id))
    }

    pub fn is_read_only(self) -> bool {
        self.holding != Holding::Draft || self.you.read().role < Role::Editor || self.is_computed.get()
    }

    /// Changes with each change to the document.
    pub fn version(self) -> u64 {
        self.version.get()
    }

    /// Reads the document, and again after each change. `read` must not edit.
    pub fn with_document<R>(self, read: impl FnOnce(&Document) -> R) -> R {
        self.version.track();
        read(self.shared().replica.borrow().document())
    }

    /// Reads the flow on the canvas, and again after each change. None if the file has no flow.
    pub fn with<R>(self, read: impl FnOnce(&Document, &Flow) -> R) -> Option<R> {
        let flow = self.flow.get();
        self.with_document(|document| Some(read(document, document.view().flow(flow)?)))
    }

    /// As `with`, but only once.
    pub fn peek<R>(self, read: impl FnOnce(&Document, &Flow) -> R) -> Option<R> {
        untrack(|| self.with(read))
    }

    pub fn show_flow(self, flow: Key) {
        if self.flow.get_untracked() != flow {
            self.select(Selection::Nothing);
            self.flow.set(flow);
        }
    }

    /// False if there is none, or it is a comparison's, which stays.
    pub fn put_out_lighting(self) -> bool {
        let is_lit = self.holding != Holding::Comparison && self.lighting.with_untracked(Option::is_some);
        if is_lit {
            self.lighting.set(None);
        }
        is_lit
    }

    pub fn select(self, selection: Selection) {
        set_if_changed(self.selection, selection);
    }

    /// One undo step. A refusal is shown to the designer.
    pub fn perform(self, intent: Intent) -> Option<Performed> {
        if crate::local::objects_to(self, &intent) {
            return None;
        }
        self.try_perform(intent).map_err(|refusal| toast_error(refusal.0)).ok()
    }

    pub fn try_perform(self, intent: Intent) -> Result<Performed, Refusal> {
        self.carry_out(&intent, None)
    }

    /// Sets a field, as part of the same undo step as the typing in it just before.
    pub fn type_into(self, at: Address, value: serde_json::Value) -> Result<Performed, Refusal> {
        self.perform_typing(at.clone(), Intent::Set { at, value })
    }

    /// As `type_into`, where typing in `field` comes to another intent, such as removing it.
    pub fn perform_typing(self, field: Address, intent: Intent) -> Result<Performed, Refusal> {
        self.carry_out(&intent, Some(field))
    }

    /// Makes further typing an undo step of its own.
    pub fn end_typing(self) {
        self.shared().replica.borrow_mut().end_typing();
    }

    fn carry_out(self, intent: &Intent, typing: Option<Address>) -> Result<Performed, Refusal> {
        if self.is_read_only_now() {
            return Err(Refusal(read_only::REFUSAL.into()));
        }
        let performed = self.shared().replica.borrow_mut().perform(self.flow.get_untracked(), intent, typing)?;
        if !performed.edits.is_empty() {
            self.edited();
        }
        Ok(performed)
    }

    pub fn delete_selection(self) {
        let keys = self.selection.with_untracked(|selection| selection.keys().to_vec());
        self.perform(Intent::Delete(keys));
    }

    pub fn can_undo(self) -> bool {
        self.version.track();
        self.shared().replica.borrow().history().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.version.track();
        self.shared().replica.borrow().history().can_redo()
    }

    pub fn undo(self) {
        self.travel("undone", Replica::undo);
    }

    /// Says what the last step did, with a button that takes back that step and no other.
    pub fn offer_undo(self, done: impl Into<String>) {
        let done_at = self.own_edits();
        toast_with_action(done, "Undo", move || match self.own_edits() == done_at {
            true => self.undo(),
            false => toast("The flow has changed since. Use Undo in the top bar to go back step by step."),
        });
    }

    pub fn redo(self) {
        self.travel("redone", Replica::redo);
    }

    fn travel(self, verb: &str, step: fn(&mut Replica) -> Result<Vec<Edit>, Conflict>) {
        if self.is_read_only_now() {
            return;
        }
        let outcome = step(&mut self.shared().replica.borrow_mut());
        match outcome {
            Ok(edits) => self.show_flow_of(&edits),
            Err(conflict) => toast_error(format!("That step cannot be {verb}: {conflict}")),
        }
        self.edited();
    }

    /// So that undo never changes a flow out of sight.
    fn show_flow_of(self, edits: &[Edit]) {
        let home = |document: &Document| {
            let holder = |edit: &Edit| match edit {
                Edit::Remove { parent, .. } => *parent,
                other => other.subject(),
            };
            let at = edits.iter().find_map(|edit| document.get(holder(edit)))?;
            at.ancestors().find_map(|at| document.view().flow(at.key())).map(|flow| flow.key)
        };
        if let Some(flow) = untrack(|| self.with_document(home)) {
            self.show_flow(flow);
        }
    }

    /// Whose change `conflict` is with, if that is known.
    pub fn conflict_with(self) -> Option<PersonId> {
        self.shared().replica.borrow().held().first()?.against.clone()
    }

    pub fn resolve(self, resolution: Resolution) {
        self.shared().replica.borrow_mut().resolve(resolution);
        self.edited();
    }

    /// The file as it stands, or converted `to` a format. Needs no server.
    pub async fn export(self, to: Option<&str>, syntax: Option<Syntax>) -> Result<Exported, ExportFailure> {
        let filename = self.summary.with_untracked(|summary| summary.filename.clone());
        match self.ask(Job::Export { filename, to: to.map(Into::into), syntax }).await {
            Answer::Exported(exported) => Ok(exported),
            Answer::Faults(faults) => Err(ExportFailure::Faults(faults)),
            other => Err(ExportFailure::Failed(other.into_failure())),
        }
    }

    pub(crate) fn ask(self, job: Job) -> impl Future<Output = Answer> {
        let shared = self.shared();
        let edits = shared.replica.borrow_mut().take_journal();
        shared.worker.ask(edits, job)
    }

    pub fn command(self, command: Command) {
        let handler = self.shared().canvas.borrow().clone();
        handler.into_iter().for_each(|handle| handle(command));
    }

    pub(crate) fn handle_commands(self, handler: impl Fn(Command) + 'static) {
        self.shared().canvas.replace(Some(Rc::new(handler)));
    }

    fn edited(self) {
        self.changed();
        self.paced.set(self.version.get_untracked());
        self.save_soon();
    }

    /// Follows a change to the document, whoever made it.
    fn changed(self) {
        self.version.update(|version| *version += 1);
        let first = untrack(|| self.with_document(|document| document.view().flows().first().map(|flow| flow.key)));
        match self.peek(|_, flow| self.selection.get_untracked().surviving_in(flow)) {
            Some(selection) => self.select(selection),
            None => self.show_flow(first.unwrap_or(Key::ROOT)),
        }
        self.check_soon();
    }
}

/// Leaves those who read the signal alone if nothing is new.
pub fn set_if_changed<T: PartialEq>(signal: impl Update<Value = T>, value: T) {
    signal.maybe_update(|current| {
        let differs = *current != value;
        *current = value;
        differs
    });
}
