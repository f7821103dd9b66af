//! The socket: hearing what others do, and telling them where this tab is.

use super::news::ASK_AGAIN_MS;
use super::{Holding, Session, set_if_changed};
use crate::api;
use flow_core::edit::Address;
use flow_core::sync::{Commit, Ending, FlowSummary, Presence, Push, Report, Revision, Topic, Whereabouts};
use flow_core::team::Role;
use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::{Cell, RefCell};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WebSocket};

const FIRST_PAINT_MS: u32 = 200;
/// The shortest and the longest wait before connecting again.
const RECONNECT_MS: [u32; 2] = [250, 8000];
/// The server speaks every five seconds, so a socket that is silent for this long is dead.
const SILENCE_MS: u32 = 20_000;
/// Gathers a run of selections into one report.
const REPORT_MS: u32 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Starting,
    Open,
    /// Others' edits are not arriving.
    Lost,
    Ended(Ending),
}

/// Who else has the draft open.
#[derive(Clone, Copy, Default)]
pub struct Company {
    pub link: RwSignal<Link>,
    /// Other people's tabs, with the one that has moved most lately last.
    pub others: RwSignal<Vec<Presence>>,
    /// The field that has the focus in this tab.
    pub field: RwSignal<Option<Address>>,
    /// In a comparison, whether the draft has been edited since it was made.
    pub has_draft_moved: RwSignal<bool>,
}

#[derive(Default)]
pub(super) struct Line {
    /// Set from its welcome until it closes.
    socket: RefCell<Option<WebSocket>>,
    /// Ends the wait for the socket to close, or the wait to connect again.
    wake: Cell<Option<oneshot::Sender<()>>>,
    alarm: Cell<Option<Timeout>>,
    is_report_due: Cell<bool>,
    summaries_asked: Cell<u64>,
}

impl Session {
    pub(super) fn listen(self) {
        let origin = window().location().origin().unwrap_or_default();
        let address = origin.replacen("http", "ws", 1) + &self.api_path("/live?events=true");
        EventListener::new(&window(), "online", move |_| self.wake()).forget();
        spawn_local(async move {
            let [shortest, longest] = RECONNECT_MS;
            let mut patience = shortest;
            self.sleep(FIRST_PAINT_MS).await;
            while let Ok(socket) = WebSocket::new(&address) {
                let was_welcomed = self.attend(socket).await;
                set_if_changed(self.company.others, Vec::new());
                if !was_welcomed {
                    self.find_out_why().await;
                }
                if let Link::Ended(Ending::Removed | Ending::FlowGone) = self.company.link.get_untracked() {
                    return;
                }
                patience = if was_welcomed { shortest } else { longest.min(patience * 2) };
                // Spread out, so that a server that has just started is not met by every tab at once.
                self.sleep((f64::from(patience) * (0.5 + js_sys::Math::random() / 2.0)) as u32).await;
            }
        });
    }

    /// Until the socket closes or falls silent. Returns whether it was welcomed.
    async fn attend(self, socket: WebSocket) -> bool {
        let (speaker, known) = (socket.clone(), self.shared().replica.borrow().revision());
        let _messages = EventListener::new(&socket, "message", move |event| {
            self.wake_in(SILENCE_MS);
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            // A newer server may say things that this page does not know.
            if let Ok(push) = serde_json::from_slice(text.as_bytes()) {
                // A draft goes back only when a backup is restored.
                let has_gone_back = matches!(push, Push::Welcome { revision, .. } if revision < known);
                if !(has_gone_back && self.holding == Holding::Draft && self.start_afresh()) {
                    self.hear(push, &speaker);
                }
            }
        });
        let _closing = EventListener::once(&socket, "close", move |_| self.wake());
        self.sleep(SILENCE_MS).await;
        _ = socket.close();
        self.shared().line.socket.take().is_some()
    }

    async fn sleep(self, ms: u32) {
        let (wake, woken) = oneshot::channel();
        self.shared().line.wake.set(Some(wake));
        self.wake_in(ms);
        _ = woken.await;
    }

    fn wake_in(self, ms: u32) {
        self.shared().line.alarm.set(Some(Timeout::new(ms, move || self.wake())));
    }

    fn wake(self) {
        self.shared().line.wake.take();
    }

    /// A browser does not say why a socket was refused, but a request is told.
    async fn find_out_why(self) {
        match api::get::<FlowSummary>(&self.api_path("")).await {
            Err(error) if error.is_signed_out() => self.end(Ending::SignedOut),
            Err(api::ApiError::Refused(problem)) if problem.code == "not-found" => self.end(Ending::FlowGone),
            _ => set_if_changed(self.company.link, Link::Lost),
        }
    }

    fn fetch_summary(self) {
        let turn = self.shared().line.summaries_asked.get() + 1;
        self.shared().line.summaries_asked.set(turn);
        spawn_local(async move {
            match api::get::<FlowSummary>(&self.api_path("")).await {
                _ if self.shared().line.summaries_asked.get() != turn => {}
                Ok(FlowSummary { name, deleted_at, on_disk, .. }) => {
                    set_if_changed(self.is_computed, on_disk.as_ref().is_some_and(|files| files.is_computed));
                    let summary = FlowSummary { name, deleted_at, on_disk, ..self.summary.get_untracked() };
                    set_if_changed(self.summary, summary);
                }
                Err(api::ApiError::Refused(problem)) if problem.code == "not-found" => self.end(Ending::FlowGone),
                Err(error) if error.may_pass() => {
                    TimeoutFuture::new(ASK_AGAIN_MS).await;
                    if self.shared().line.summaries_asked.get() == turn {
                        self.fetch_summary();
                    }
                }
                Err(_) => {}
            }
        });
    }

    fn note_revision(self, revision: Revision) {
        if self.holding == Holding::Comparison && revision > self.shared().replica.borrow().revision() {
            set_if_changed(self.company.has_draft_moved, true);
        }
    }

    fn end(self, ending: Ending) {
        set_if_changed(self.company.link, Link::Ended(ending));
        if ending == Ending::Removed {
            self.you.update(|you| (you.role, you.is_removed) = (Role::Viewer, true));
        }
    }

    fn hear(self, push: Push, socket: &WebSocket) {
        let Company { link, others, .. } = self.company;
        let is_shown = |tab: &Presence| self.holding == Holding::Draft && tab.person != self.you.read_untracked().id;
        match push {
            // The page becomes theirs, and what is unsaved waits in its author's outbox.
            Push::Welcome { you, .. } | Push::You(you) if you.id != self.you.read_untracked().id => {
                _ = window().location().reload();
            }
            Push::Welcome { revision, you, present } => {
                self.shared().line.socket.replace(Some(socket.clone()));
                set_if_changed(self.you, you);
                set_if_changed(link, Link::Open);
                set_if_changed(others, present.into_iter().filter(is_shown).collect());
                Topic::ALL.into_iter().for_each(|topic| self.refresh(topic));
                self.arrive(|inbox| {
                    *inbox = Default::default();
                    inbox.announce(revision);
                });
                self.fetch_summary();
                self.note_revision(revision);
                self.report_soon();
            }
            Push::Commit(Commit { revision, .. }) | Push::Revision(revision) if self.holding != Holding::Draft => {
                self.note_revision(revision);
            }
            Push::Commit(commit) => self.arrive(|inbox| inbox.hear(commit)),
            Push::Revision(revision) => self.arrive(|inbox| inbox.announce(revision)),
            Push::Changed(Topic::Summary) => self.fetch_summary(),
            Push::Changed(topic) => self.refresh(topic),
            Push::Present(presence) if is_shown(&presence) => others.update(|others| {
                others.retain(|other| other.tab != presence.tab);
                others.push(presence);
            }),
            Push::Present(_) => {}
            Push::Left(tab) => others.update(|others| others.retain(|other| other.tab != tab)),
            Push::You(you) => set_if_changed(self.you, you),
            Push::Ended(ending) => self.end(ending),
        }
    }

    /// Tells the others where this tab is.
    pub fn report_soon(self) {
        if self.holding != Holding::Draft || self.shared().line.is_report_due.replace(true) {
            return;
        }
        spawn_local(async move {
            TimeoutFuture::new(REPORT_MS).await;
            let shared = self.shared();
            shared.line.is_report_due.set(false);
            let selected =
                self.selection.read_untracked().keys().iter().copied().take(Whereabouts::MOST_SELECTED).collect();
            let at =
                Whereabouts { flow: self.flow.get_untracked(), selected, field: self.company.field.get_untracked() };
            if let (Some(socket), Ok(json)) = (&*shared.line.socket.borrow(), serde_json::to_string(&Report::At(at))) {
                _ = socket.send_with_str(&json);
            }
        });
    }
}
