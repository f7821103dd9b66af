//! The page's side.

use super::jobs::{Answer, Job, Request};
use crate::later::{self, Patience};
use flow_core::edit::Edit;
use futures_channel::oneshot;
use gloo::events::EventListener;
use js_sys::Uint8Array;
use leptos::task::spawn_local;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WorkerOptions, WorkerType};

/// Started by the first job, so that it does not compete with the first paint.
pub struct Worker(Rc<RefCell<State>>);

struct State {
    phase: Phase,
    /// The first message, until it is sent.
    draft: Option<Vec<u8>>,
    unsent: Vec<Request>,
    patience: Patience,
    /// Answers come in the order of their jobs.
    waiting: VecDeque<oneshot::Sender<Answer>>,
}

enum Phase {
    NotStarted,
    Starting(web_sys::Worker),
    Ready(web_sys::Worker),
    Stopped,
}

impl Worker {
    /// `draft` is the body of the server's answer.
    pub fn new(draft: Vec<u8>) -> Self {
        let (unsent, patience, waiting) = Default::default();
        Self(Rc::new(RefCell::new(State { phase: Phase::NotStarted, draft: Some(draft), unsent, patience, waiting })))
    }

    /// `edits` are all that have been applied since the last job.
    pub fn ask(&self, edits: Vec<Edit>, job: Job) -> impl Future<Output = Answer> + use<> {
        let (sender, answer) = oneshot::channel();
        if matches!(self.0.borrow().phase, Phase::NotStarted) {
            self.start();
            let state = self.0.clone();
            later::again(move || state.borrow_mut().flush());
        }
        let mut state = self.0.borrow_mut();
        state.unsent.push(Request { edits, job });
        state.waiting.push_back(sender);
        state.flush();
        async {
            answer.await.unwrap_or_else(|_| Answer::Failed("the page's background work has stopped; reload it".into()))
        }
    }

    pub fn stop(&self) {
        let mut state = self.0.borrow_mut();
        if let Phase::Starting(worker) | Phase::Ready(worker) = std::mem::replace(&mut state.phase, Phase::Stopped) {
            worker.terminate();
        }
        state.flush();
    }

    fn start(&self) {
        let phase = self.spawn().map_or(Phase::Stopped, Phase::Starting);
        self.0.borrow_mut().phase = phase;
    }

    fn spawn(&self) -> Option<web_sys::Worker> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options(&crate::asset("worker-boot.js"), &options).ok()?;
        let (state, failing) = (self.0.clone(), Self(self.0.clone()));
        EventListener::new(&worker, "message", move |event| state.borrow_mut().heard(event.unchecked_ref())).forget();
        EventListener::once(&worker, "error", move |_| spawn_local(failing.recover())).forget();
        Some(worker)
    }

    /// One that could not be loaded has been told nothing, so another can take its place.
    async fn recover(self) {
        let wait = match &mut *self.0.borrow_mut() {
            State { phase: Phase::Starting(worker), patience, .. } => {
                worker.terminate();
                Some(patience.failed())
            }
            _ => None,
        };
        let Some(wait) = wait else { return self.stop() };
        wait.await;
        if matches!(self.0.borrow().phase, Phase::Starting(_)) {
            self.start();
        }
    }
}

impl State {
    fn heard(&mut self, message: &MessageEvent) {
        if let Phase::Starting(worker) = &self.phase {
            self.phase = Phase::Ready(worker.clone());
            return self.flush();
        }
        let answer = later::parts().and_then(|parts| parts.read_answer(&Uint8Array::new(&message.data()).to_vec()));
        if let (Some(sender), Some(answer)) = (self.waiting.pop_front(), answer) {
            let _ = sender.send(answer);
        }
    }

    fn flush(&mut self) {
        match &self.phase {
            Phase::Ready(worker) => {
                let Some(parts) = later::parts() else { return };
                let requests = self.unsent.drain(..).map(|request| parts.write_request(&request));
                for bytes in self.draft.take().into_iter().chain(requests) {
                    let bytes = Uint8Array::from(&bytes[..]);
                    let _ = worker.post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()));
                }
            }
            Phase::Stopped => (self.unsent, self.waiting) = Default::default(),
            Phase::NotStarted | Phase::Starting(_) => {}
        }
    }
}
