//! Keeps the typed text and the document in step. It lasts as long as the page, whichever view is shown.

use super::code_editor::{CodeEditor, Happening, Mark};
use super::shelf::{Shelf, Texts};
use crate::session::{FindingId, Selection, Session, set_if_changed};
use crate::ui::toast_with_action;
use flow_core::check::{Finding, Severity};
use flow_core::document::{Listing, Spot, Unapplied};
use flow_core::edit::Rebase;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;

const TYPING_PAUSE_MS: u32 = 500;
const FOLLOWING_PAUSE_MS: u32 = 150;

#[derive(Clone, Copy)]
pub struct Draft {
    session: Session,
    /// Whether there is text that the document does not have.
    pub is_ahead: RwSignal<bool>,
    /// Why it does not.
    pub trouble: RwSignal<Option<Unapplied>>,
    /// Whether the browser failed to store that text.
    pub is_at_risk: RwSignal<bool>,
    state: StoredValue<State, LocalStorage>,
}

struct State {
    /// While there is an editor, `typed` lags behind it until `keep`.
    texts: Texts,
    shelf: Shelf,
    editor: Option<CodeEditor>,
    spots: Vec<Spot>,
    /// Counts keystrokes and discards, so that a late answer can be told from a current one.
    changes: u64,
    pause: Option<Timeout>,
    is_settling: bool,
    /// How to settle next, if that has been asked for.
    wanted: Option<Rebase>,
}

impl Draft {
    /// Takes up the text that an earlier tab has left.
    pub fn provide(session: Session) {
        let (shelf, left) = Shelf::open(
            &session.summary.read_untracked().id,
            &session.you.read_untracked().id,
            !session.is_read_only_now(),
        );
        let is_ahead = left.is_some();
        let (editor, spots, changes, pause, is_settling, wanted) = Default::default();
        let state =
            State { texts: left.unwrap_or_default(), shelf, editor, spots, changes, pause, is_settling, wanted };
        let draft = Self {
            session,
            is_ahead: RwSignal::new(is_ahead),
            trouble: RwSignal::new(None),
            is_at_risk: RwSignal::new(false),
            state: StoredValue::new_local(state),
        };
        provide_context(draft);
        session.wait_for_source(draft);
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
            draft.keep();
            if draft.is_at_risk.get_untracked() {
                event.prevent_default();
            }
        })
        .forget();
        if is_ahead {
            draft.settle(Rebase::Merge);
        }
    }

    pub fn current() -> Self {
        expect_context()
    }

    fn editor(self) -> Option<CodeEditor> {
        self.state.with_value(|state| state.editor.clone())
    }

    fn changes(self) -> u64 {
        self.state.with_value(|state| state.changes)
    }

    /// The text to open an editor on.
    pub(super) async fn opening_text(self) -> Result<String, Unapplied> {
        let listing = self.session.listing().await?;
        if !self.is_ahead.get_untracked() {
            self.take_in(listing);
        }
        Ok(self.state.with_value(|state| state.texts.typed.clone()))
    }

    pub(super) fn attach(self, editor: CodeEditor) {
        self.state.update_value(|state| state.editor = Some(editor));
        self.show_text();
        self.reveal_selection();
        self.reveal_chosen();
        self.reveal_fault();
        self.follow_document();
    }

    pub(super) fn detach(self) {
        self.keep();
        self.state.try_update_value(|state| state.editor.take()).flatten().inspect(|editor| editor.destroy());
        if self.is_ahead.get_untracked() {
            self.settle(Rebase::Merge);
        }
    }

    pub(super) fn hear(self, happening: Happening) {
        match happening {
            Happening::Typed => {
                self.state.update_value(|state| state.changes += 1);
                set_if_changed(self.is_ahead, true);
                self.settle_after(TYPING_PAUSE_MS);
            }
            Happening::Moved => self.select_at_caret(),
            Happening::Left if self.is_ahead.get_untracked() => self.settle(Rebase::Merge),
            Happening::Left => {}
            Happening::Fix(mark, fix) => _ = self.fix(mark, fix),
        }
    }

    fn fix(self, mark: usize, fix: usize) -> Option<()> {
        let finding = self.session.findings.read_untracked().as_ref()?.get(mark)?.clone();
        self.session.fix(FindingId::of(&finding), finding.advice.fixes.get(fix)?.label.clone());
        Some(())
    }

    pub(super) fn follow_document(self) {
        if !self.is_ahead.get_untracked() {
            self.settle_after(FOLLOWING_PAUSE_MS);
        }
    }

    fn settle_after(self, pause: u32) {
        let pause = Timeout::new(pause, move || spawn_local(async move { self.settle(Rebase::Merge) }));
        self.state.update_value(|state| state.pause = Some(pause));
    }

    /// Applies what has been typed, then shows what the document says.
    pub(super) fn settle(self, how: Rebase) {
        if self.editor().is_some_and(|editor| editor.is_composing()) {
            return self.settle_after(TYPING_PAUSE_MS);
        }
        self.keep();
        let was_settling = self.state.try_update_value(|state| {
            state.pause = None;
            state.wanted = state.wanted.filter(|wanted| *wanted == Rebase::KeepMine).or(Some(how));
            std::mem::replace(&mut state.is_settling, true)
        });
        if was_settling == Some(false) {
            spawn_local(async move {
                while let Some(how) = self.state.try_update_value(|state| state.wanted.take()).flatten() {
                    self.apply(how).await;
                    self.refresh().await;
                }
                self.state.update_value(|state| state.is_settling = false);
            });
        }
    }

    /// Reads the editor, and stores text that the document does not have.
    fn keep(self) {
        if !self.is_ahead.get_untracked() {
            return;
        }
        let is_kept = self.state.try_update_value(|State { texts, shelf, editor, .. }| {
            editor.iter().for_each(|editor| texts.typed = editor.text());
            shelf.put(texts)
        });
        set_if_changed(self.is_at_risk, is_kept == Some(false));
    }

    async fn apply(self, how: Rebase) {
        if !self.is_ahead.get_untracked() {
            return;
        }
        // A keystroke since the last `keep` has a pause running, after which it is applied.
        let (texts, changes, is_whole) =
            self.state.with_value(|state| (state.texts.clone(), state.changes, state.pause.is_none()));
        let outcome = self.session.retype(&texts.base, &texts.typed, how).await;
        let is_current = is_whole && self.changes() == changes;
        match outcome {
            Ok(()) => {
                self.state.update_value(|state| state.texts.base = texts.typed);
                set_if_changed(self.trouble, None);
                if is_current { self.let_go() } else { self.keep() }
            }
            Err(trouble) if is_current => set_if_changed(self.trouble, Some(trouble)),
            Err(_) => {}
        }
        self.mark();
    }

    fn let_go(self) {
        self.state.update_value(|state| state.shelf.clear());
        set_if_changed(self.trouble, None);
        set_if_changed(self.is_at_risk, false);
        self.is_ahead.set(false);
    }

    async fn refresh(self) {
        if self.is_ahead.get_untracked() || self.editor().is_none() {
            return;
        }
        let listing = self.session.listing().await;
        let is_composing = self.editor().is_some_and(|editor| editor.is_composing());
        if let Some(listing) = listing.ok().filter(|_| !self.is_ahead.get_untracked() && !is_composing) {
            self.take_in(listing);
            self.show_text();
            self.select_at_caret();
        }
    }

    fn take_in(self, Listing { text, spots, .. }: Listing) {
        let texts = Texts { base: text.clone(), typed: text };
        self.state.update_value(|state| (state.texts, state.spots) = (texts, spots));
    }

    fn show_text(self) {
        let Some(editor) = self.editor() else { return };
        let syntax = untrack(|| self.session.with_document(|document| document.syntax()));
        self.state.with_value(|state| editor.show(&state.texts.typed, syntax.extension()));
        self.mark();
    }

    pub(super) fn discard(self) {
        self.keep();
        let discarded = self.state.with_value(|state| state.texts.clone());
        self.state.update_value(|state| {
            state.changes += 1;
            state.texts.typed = state.texts.base.clone();
        });
        self.let_go();
        self.show_text();
        self.settle(Rebase::Merge);
        toast_with_action("Your source text was discarded", "Bring it back", move || {
            self.state.update_value(|state| state.texts = discarded.clone());
            self.hear(Happening::Typed);
            self.show_text();
        });
    }

    /// Marks the fault that keeps the text out, or else the document's findings, with fixes for those who may edit.
    pub(super) fn mark(self) {
        let Some(editor) = self.editor() else { return };
        let of_finding = |finding: &Finding| {
            let Finding { position, severity, message, advice, .. } = finding.clone();
            Mark { position, severity, message, fixes: advice.fixes.into_iter().map(|fix| fix.label).collect() }
        };
        let marks = match self.trouble.get_untracked() {
            Some(Unapplied::Unreadable(fault)) => {
                vec![Mark {
                    position: fault.position,
                    severity: Severity::Error,
                    message: fault.message,
                    fixes: Vec::new(),
                }]
            }
            _ if self.is_ahead.get_untracked() => Vec::new(),
            _ => self.session.findings.with_untracked(|findings| findings.iter().flatten().map(of_finding).collect()),
        };
        editor.set_read_only(self.session.is_read_only_now());
        editor.mark(&marks);
    }

    pub(super) fn reveal_fault(self) {
        if let (Some(editor), Some(Unapplied::Unreadable(fault))) = (self.editor(), self.trouble.get_untracked()) {
            editor.reveal(fault.position.line, fault.position.column);
            editor.focus();
        }
    }

    /// Unless the designer has gone on to select something else.
    pub(super) fn reveal_chosen(self) -> Option<()> {
        let Finding { position, node, edge, .. } = self.session.chosen.get_untracked()?;
        let is_own = |key: &_| edge == Some(*key) || node.as_ref().is_some_and(|node| node.key == *key);
        let editor = self.editor().filter(|_| self.session.selection.read_untracked().keys().iter().all(is_own))?;
        editor.reveal(position.line, position.column);
        Some(())
    }

    pub(super) fn reveal_selection(self) -> Option<()> {
        let editor = self.editor().filter(|editor| !(editor.has_focus() && self.is_ahead.get_untracked()))?;
        let key = self.session.selection.with_untracked(|selection| selection.keys().first().copied())?;
        let spot = self.state.with_value(|state| state.spots.iter().find(|spot| spot.key == key).copied())?;
        let caret = editor.caret()?;
        if self.state.with_value(|state| Spot::around(&state.spots, caret)) != Some(spot) {
            editor.reveal(spot.start.line, spot.start.column);
        }
        Some(())
    }

    fn select_at_caret(self) {
        let editor = self.editor().filter(|editor| editor.has_focus() && !self.is_ahead.get_untracked());
        let Some(caret) = editor.and_then(|editor| editor.caret()) else { return };
        let Some(Spot { flow, key, .. }) = self.state.with_value(|state| Spot::around(&state.spots, caret)) else {
            return self.session.select(Selection::Nothing);
        };
        self.session.show_flow(flow);
        let selection = |_: &_, flow: &flow_core::view::Flow| match flow.node(key) {
            Some(_) => Selection::node(key),
            None => Selection::Edge(key).surviving_in(flow),
        };
        self.session.select(self.session.peek(selection).unwrap_or_default());
    }
}
