//! What the page knows of the conversation, and how it asks the worker for more. It outlives the panel.

use super::asking::Asking;
use crate::session::{Command, Session, set_if_changed};
use crate::ui::{toast_error, toast_with_action};
use crate::worker::{Answer, Job};
use crate::workspace::Frame;
use flow_core::Key;
use flow_core::intent::Intent;
use flow_core::preview::{Act, Decider, Line, Request, Scene, Update};
use flow_core::run::{CallSite, Event, Mode, Setup};
use flow_core::team::VersionNumber;
use flow_core::testing::{Test, TestChange};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

/// The dialog that is open.
#[derive(Clone, PartialEq)]
pub enum Sheet {
    Setup,
    Mocks,
    /// To mock that call, and then take that step again.
    MockFor(Box<CallSite>, Option<usize>),
}

#[derive(Clone, Copy)]
pub struct Preview {
    /// The one on the canvas.
    pub(super) session: Session,
    /// Each with an id that no other has had.
    pub(super) lines: RwSignal<Vec<(u64, Arc<Line>)>>,
    pub(super) scene: RwSignal<Scene>,
    pub(super) typed: RwSignal<String>,
    pub(super) decider: RwSignal<Decider>,
    /// An engine for this preview alone.
    pub(super) own_mode: RwSignal<Option<&'static Mode>>,
    pub(super) asking: Asking,
    /// None until the server has said whether it has a model.
    pub(super) model_name: RwSignal<Option<Option<String>>>,
    /// The edge of the alternative or move under the pointer.
    pub(super) pointed: RwSignal<Option<Key>>,
    pub(super) sheet: RwSignal<Option<Sheet>>,
    pub(super) shows_variables: RwSignal<bool>,
    inner: StoredValue<Rc<Inner>, LocalStorage>,
}

struct Inner {
    show_panel: Box<dyn Fn()>,
    /// A review's page has none.
    frame: Option<Frame>,
    version: Option<VersionNumber>,
    /// The session whose worker runs the flow, once it is open.
    runner: Cell<Option<Session>>,
    /// The first is with the worker.
    queue: RefCell<VecDeque<Act>>,
    has_begun: Cell<bool>,
    last_id: Cell<u64>,
}

impl Preview {
    pub(super) fn new(session: Session, version: Option<VersionNumber>, show_panel: Box<dyn Fn()>) -> Self {
        let inner = Inner {
            show_panel,
            frame: use_context(),
            version,
            runner: Cell::new(None),
            queue: RefCell::default(),
            has_begun: Cell::new(false),
            last_id: Cell::new(0),
        };
        Self {
            session,
            lines: RwSignal::default(),
            scene: RwSignal::default(),
            typed: RwSignal::default(),
            decider: RwSignal::new(Decider::Designer),
            own_mode: RwSignal::default(),
            asking: Asking::default(),
            model_name: RwSignal::default(),
            pointed: RwSignal::default(),
            sheet: RwSignal::default(),
            shows_variables: RwSignal::default(),
            inner: StoredValue::new_local(Rc::new(inner)),
        }
    }

    fn inner(self) -> Rc<Inner> {
        self.inner.get_value()
    }

    /// Follows one part of the scene.
    pub(super) fn part<T: PartialEq + Send + Sync + 'static>(self, read: fn(&Scene) -> T) -> Memo<T> {
        Memo::new(move |_| read(&self.scene.read()))
    }

    /// Shows the panel, ready for typing. If nothing has been said yet, it turns to the flow on the canvas.
    pub fn open(self) {
        let (is_under_way, here) = self.scene.with_untracked(|scene| (scene.can_go_back, scene.here));
        let is_in_sight = here.is_some_and(|here| self.session.peek(|_, flow| flow.node(here).is_some()) == Some(true));
        if !is_under_way && !is_in_sight {
            self.start_in_sight();
        }
        (self.inner().show_panel)();
        focus_next(true);
    }

    pub fn show_with(self, act: Act) {
        self.act(act);
        (self.inner().show_panel)();
    }

    pub fn show_sheet(self, sheet: Sheet) {
        (self.inner().show_panel)();
        self.sheet.set(Some(sheet));
    }

    fn setup(self) -> Setup {
        self.scene.with_untracked(|scene| scene.setup.clone())
    }

    fn start_in_sight(self) {
        self.act(Act::Start(Setup { flow: Some(self.session.flow.get_untracked()), node: None, ..self.setup() }));
    }

    pub(super) fn start_at(self, node: Key) {
        self.show_with(Act::Start(Setup { flow: None, node: Some(node), ..self.setup() }));
    }

    /// Catches up with the file, unless what is under way will.
    pub(super) fn catch_up(self) {
        let inner = self.inner();
        if !inner.has_begun.get() {
            self.start_in_sight();
        } else if inner.queue.borrow().is_empty() {
            self.act(Act::Refresh);
        }
    }

    /// False if the last move has not been answered yet, so that this one was made on an old picture.
    pub(super) fn make_move(self, act: Act) -> bool {
        let is_free = !self.inner().queue.borrow().iter().any(|act| matches!(act, Act::Send(_) | Act::Answer(_)));
        if is_free {
            self.act(act);
        }
        is_free
    }

    pub fn act(self, act: Act) {
        let inner = self.inner();
        inner.has_begun.set(true);
        if !matches!(act, Act::Refresh | Act::Mock(..) | Act::ForgetMock(_) | Act::Record) {
            self.asking.forget();
            set_if_changed(self.pointed, None);
        }
        // Now, and not when the worker answers, which would wipe what has been typed meanwhile.
        if matches!(act, Act::Start(_) | Act::Again(None) | Act::OpenTest(_)) {
            self.typed.set(String::new());
        }
        inner.queue.borrow_mut().push_back(act);
        if inner.queue.borrow().len() == 1 {
            crate::later::then(move |parts| parts.work_through(self));
        }
    }

    /// Sends the worker each act of the queue in turn.
    pub(crate) fn work_through(self) {
        let inner = self.inner();
        spawn_local(async move {
            let first = || inner.queue.borrow().front().cloned();
            while let Some(act) = first() {
                match self.exchange(act.clone()).await {
                    Ok(update) => self.take_in(&act, *update),
                    Err(why) => {
                        self.asking.stop();
                        toast_error(format!("The preview cannot go on: {why}"));
                    }
                }
                inner.queue.borrow_mut().pop_front();
            }
            self.ask_model_if_due();
        });
    }

    async fn exchange(self, act: Act) -> Result<Box<Update>, String> {
        let inner = self.inner();
        let runner = match (inner.runner.get(), inner.version) {
            (Some(runner), _) => runner,
            (None, None) => self.session,
            (None, Some(number)) => {
                let id = self.session.summary.with_untracked(|flow| flow.id.to_string());
                Session::open_version(&id, number).await.map_err(|_| format!("version {number} could not be loaded"))?
            }
        };
        inner.runner.set(Some(runner));
        runner.source_settled().await;
        let request = Request { act, decider: self.decider.get_untracked(), now: js_sys::Date::now() as i64 };
        let mode = self.own_mode.get_untracked().map(|mode| mode.id.into());
        match runner.ask(Job::Preview(Box::new(request), mode)).await {
            Answer::Previewed(update) => Ok(update),
            other => Err(other.into_failure()),
        }
    }

    fn take_in(self, act: &Act, Update { kept, lines, scene, unsent, test }: Update) {
        let last_id = &self.inner().last_id;
        if !lines.is_empty() || kept != self.lines.read_untracked().len() {
            let mut shown = self.lines.write();
            shown.truncate(kept);
            shown.extend(lines.into_iter().map(|line| (last_id.replace(last_id.get() + 1), Arc::new(line))));
        }
        let is_quiet =
            matches!(act, Act::Refresh | Act::Mock(..) | Act::ForgetMock(_) | Act::Record | Act::Send(Event::Set(_)));
        let has_moved = scene.here != self.scene.read_untracked().here;
        if let Some(here) = scene.here.filter(|_| has_moved || !is_quiet) {
            // Once the canvas has heard what is lit.
            request_animation_frame(move || self.session.command(Command::Follow(here)));
        }
        if scene.open != self.scene.read_untracked().open {
            self.asking.forget();
        }
        self.scene.set(scene);
        if matches!(act, Act::Back(_)) && self.is_deciding() {
            self.asking.hold();
        }
        if let Some(words) = unsent {
            self.typed.set(words);
        }
        if let Some(test) = test {
            self.keep(test);
        }
        if !is_quiet {
            // Whoever is going through the tabs, or stepping back again and again, keeps their place.
            focus_next(!matches!(act, Act::Answer(_) | Act::Back(None)) && !has_focus("[role=tab]"));
        }
    }

    fn keep(self, test: Test) {
        let added = self.session.perform(Intent::Tests(TestChange::Add(vec![test]))).and_then(|done| done.added);
        let name = added.and_then(|key| self.session.peek(|document, _| Some(document.test(key)?.name.clone()))?);
        if let Some((name, frame)) = name.zip(self.inner().frame) {
            let show = move || frame.enter_tab(crate::testing::TAB);
            toast_with_action(format!("Saved as the test “{name}”"), "Open the tests", show);
        }
    }
}

fn has_focus(selector: &str) -> bool {
    document().active_element().is_some_and(|element| element.matches(selector).unwrap_or(false))
}

/// Puts the focus where the conversation goes on: if `insists`, or else if what had it has gone.
pub(super) fn focus_next(insists: bool) {
    request_animation_frame(move || {
        crate::later::again(move || focus_next(insists));
        let next = document().query_selector(".preview-dock [data-next]").ok().flatten();
        let next = next.filter(|_| insists || has_focus("body, :disabled"));
        _ = next.as_ref().and_then(JsCast::dyn_ref).map(HtmlElement::focus);
        // What a box holds at first is there to be typed over.
        next.as_ref().and_then(JsCast::dyn_ref).into_iter().for_each(HtmlInputElement::select);
    });
}

/// A new view for each value, so that nothing typed into one is left in the next.
pub(super) fn afresh<T: Clone + Send + Sync + 'static>(
    value: Memo<T>,
    view: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let count = Memo::new(move |last: Option<&u64>| {
        value.with(|_| ());
        last.map_or(0, |last| last + 1)
    });
    let view: Box<dyn Fn(u64) -> AnyView + Send + Sync> = Box::new(move |_| view(value.get_untracked()));
    crate::inspector::keyed::switch(count, view)
}
