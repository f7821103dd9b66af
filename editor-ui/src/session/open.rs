//! Loading a draft.

use super::outbox::Outbox;
use super::{Holding, SaveState, Selection, Session, Shared};
use crate::api::{self, ApiError};
use crate::worker::Worker;
use flow_core::edit::Conflict;
use flow_core::sync::{Batch, Commit, Draft, Replica};
use flow_core::team::VersionNumber;
use flow_core::{Document, Key};
use gloo::net::http::Method;
use leptos::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum OpenError {
    Api(ApiError),
    NoSuchVersion,
    Unreadable(String),
}

impl Session {
    /// Opens the draft, with the flow that `?flow=` or `?node=` asks for on the canvas.
    pub async fn open(id: &str) -> Result<Self, OpenError> {
        let path = format!("/api/flows/{id}");
        let mut body = api::get_bytes(&format!("{path}/draft")).await.map_err(OpenError::Api)?;
        let editor = Outbox::any_left_behind(id).then(|| super::read_only::editor_of(&body)).flatten();
        let recovery = match editor {
            Some(editor) => {
                Recovery::send(Outbox::left_behind(id, &editor), &format!("{path}/edits?author={}", editor.0)).await
            }
            None => Recovery::default(),
        };
        if !recovery.emptied.is_empty() {
            body = api::get_bytes(&format!("{path}/draft?afresh")).await.map_err(OpenError::Api)?;
        }
        let session = Self::of(body, Holding::Draft)?;
        for (batch, conflict) in recovery.refused {
            session.shared().replica.borrow_mut().hold(batch, conflict);
        }
        recovery.waiting.into_iter().for_each(|batch| session.shared().replica.borrow_mut().adopt(batch));
        session.save_soon();
        recovery.emptied.iter().for_each(|outbox| _ = outbox.write(&[]));
        session.guard_closing();
        Ok(session)
    }

    pub async fn open_version(id: &str, number: VersionNumber) -> Result<Self, OpenError> {
        match api::get_bytes(&format!("/api/flows/{id}/versions/{number}/draft")).await {
            Ok(body) => Self::of(body, Holding::Version(number)),
            Err(error) if error.status() == Some(404) => Err(OpenError::NoSuchVersion),
            Err(error) => Err(OpenError::Api(error)),
        }
    }

    /// `body` is the JSON of a `Draft`.
    pub fn of(body: Vec<u8>, holding: Holding) -> Result<Self, OpenError> {
        let draft: Draft = serde_json::from_slice(&body).map_err(|error| OpenError::Unreadable(error.to_string()))?;
        let document = Document::restore(&draft.snapshot).map_err(|error| OpenError::Unreadable(error.to_string()))?;

        let (flow, selection) = asked_for(&document);
        let tab = random_seed();
        let replica = Replica::new(document, draft.revision, tab);
        let shared = Shared {
            replica: RefCell::new(replica),
            worker: Worker::new(body),
            outbox: Outbox::new(&draft.flow.id, &draft.you.id, tab),
            autosave: Default::default(),
            source: Default::default(),
            arrivals: Default::default(),
            line: Default::default(),
            is_checking: Default::default(),
            is_passing: Default::default(),
            checked_at: Default::default(),
            canvas: Default::default(),
        };
        Ok(Self {
            holding,
            is_computed: RwSignal::new(draft.flow.on_disk.as_ref().is_some_and(|files| files.is_computed)),
            summary: RwSignal::new(draft.flow),
            you: RwSignal::new(draft.you),
            news: Default::default(),
            flow: RwSignal::new(flow),
            selection: RwSignal::new(selection),
            save_state: RwSignal::new(SaveState::Saved),
            conflict: RwSignal::new(None),
            findings: RwSignal::new(None),
            rules: RwSignal::default(),
            chosen: RwSignal::new(None),
            jumps: Trigger::new(),
            checks: Trigger::new(),
            lighting: RwSignal::new(None),
            tints: RwSignal::new(None),
            zoom: RwSignal::new(1.0),
            company: Default::default(),
            has_painted: RwSignal::new(false),
            version: RwSignal::new(0),
            paced: RwSignal::new(0),
            shared: StoredValue::new_local(Rc::new(shared)),
        })
    }

    /// Starts the work that the first paint should not wait for.
    pub fn start_background_work(self) {
        if self.is_passing() {
            return;
        }
        // This is called within the first frame, which the browser has yet to show.
        request_animation_frame(move || {
            self.has_painted.try_set(true);
            crate::later::fetch();
        });
        self.check_soon();
        self.listen();
    }
}

/// What became of the edits that closed tabs left unsaved.
#[derive(Default)]
struct Recovery {
    refused: Vec<(Batch, Conflict)>,
    /// What the server could not store for now, which this tab shows and goes on sending.
    waiting: Vec<Batch>,
    emptied: Vec<Outbox>,
}

impl Recovery {
    /// Done before the draft is opened, since only the server knows which batches it already has.
    /// An outbox that it will not take stays for the next time.
    async fn send(outboxes: Vec<Outbox>, path: &str) -> Self {
        let mut recovery = Self::default();
        for outbox in outboxes {
            let mut refused = Vec::new();
            for batch in outbox.read() {
                if !recovery.waiting.is_empty() {
                    recovery.waiting.push(batch);
                    continue;
                }
                match api::send::<Vec<Commit>>(Method::POST, path, &batch).await {
                    Ok(_) => {}
                    Err(error) if error.status().is_some_and(|status| status >= 500) => recovery.waiting.push(batch),
                    Err(error) => match error.conflict() {
                        Some(conflict) => refused.push((batch, conflict)),
                        None => return recovery,
                    },
                }
            }
            recovery.refused.extend(refused);
            recovery.emptied.push(outbox);
        }
        recovery
    }
}

fn asked_for(document: &Document) -> (Key, Selection) {
    let flows = document.view().flows();
    let (flow, node) = (crate::query("flow"), crate::query("node"));
    let named = flow.and_then(|id| document.view().flow_called(&id));
    let holding = || flows.iter().find(|flow| node.as_ref().is_some_and(|id| flow.node_named(id).is_some()));
    let Some(flow) = named.or_else(holding).or(flows.first()) else { return (Key::ROOT, Selection::Nothing) };
    let node = node.and_then(|id| flow.node_named(&id));
    (flow.key, node.map_or(Selection::Nothing, |node| Selection::node(node.key)))
}

pub(crate) fn random_seed() -> u64 {
    let half = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
    half() << 32 | half()
}
