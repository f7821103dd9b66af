//! The page's side.

use super::jobs::{Answer, Job, Request};
use flow_core::edit::Edit;
use futures_channel::oneshot;
use gloo::events::EventListener;
use js_sys::Uint8Array;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WorkerOptions, WorkerType};

/// Started by the first job, so that it does not compete with the first paint.
pub struct Worker(Rc<RefCell<State>>);

struct State {
    phase: Phase,
    unsent: Vec<Vec<u8>>,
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
        Self(Rc::new(RefCell::new(State { phase: Phase::NotStarted, unsent: vec![draft], waiting: VecDeque::new() })))
    }

    /// `edits` are all that have been applied since the last job.
    pub fn ask(&self, edits: Vec<Edit>, job: Job) -> impl Future<Output = Answer> + use<> {
        let (sender, answer) = oneshot::channel();
        let mut state = self.0.borrow_mut();
        if matches!(state.phase, Phase::NotStarted) {
            state.phase = self.spawn().map_or(Phase::Stopped, Phase::Starting);
        }
        state.unsent.push(serde_json::to_vec(&Request { edits, job }).unwrap_or_default());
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

    fn spawn(&self) -> Option<web_sys::Worker> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = web_sys::Worker::new_with_options(&crate::asset("worker-boot.js"), &options).ok()?;
        let (state, failing) = (self.0.clone(), self.0.clone());
        EventListener::new(&worker, "message", move |event| state.borrow_mut().heard(event.unchecked_ref())).forget();
        EventListener::new(&worker, "error", move |_| {
            let mut state = failing.borrow_mut();
            state.phase = Phase::Stopped;
            state.flush();
        })
        .forget();
        Some(worker)
    }
}

impl State {
    fn heard(&mut self, message: &MessageEvent) {
        if let Phase::Starting(worker) = &self.phase {
            self.phase = Phase::Ready(worker.clone());
            return self.flush();
        }
        let answer = serde_json::from_slice(&Uint8Array::new(&message.data()).to_vec());
        if let (Some(sender), Ok(answer)) = (self.waiting.pop_front(), answer) {
            let _ = sender.send(answer);
        }
    }

    fn flush(&mut self) {
        match &self.phase {
            Phase::Ready(worker) => {
                for bytes in self.unsent.drain(..) {
                    let bytes = Uint8Array::from(&bytes[..]);
                    let _ = worker.post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()));
                }
            }
            Phase::Stopped => (self.unsent, self.waiting) = Default::default(),
            Phase::NotStarted | Phase::Starting(_) => {}
        }
    }
}
