//! What the home page knows, and what it asks the server to do with flows.

use super::import::Rejection;
use crate::api::{self, ApiError, Method};
use crate::team::Team;
use crate::ui::{toast, toast_error, toast_with_action, words};
use flow_core::sync::FlowSummary;
use flow_core::team::Role;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Flows,
    Bin,
}

#[derive(Clone, PartialEq)]
pub enum Listing {
    Loading,
    Ready(Vec<FlowSummary>),
    Failed(ApiError),
}

/// What a new flow starts as.
pub enum Origin {
    /// By its id.
    Template(String),
    /// In the dialect of that id.
    Empty(&'static str),
}

/// The dialog that is open.
#[derive(Clone)]
pub enum Prompt {
    Templates,
    Paste { text: String, rejection: Option<Rejection> },
    Rejected { rejections: Vec<Rejection>, imported: usize },
    Together(super::together::Offer),
    ImportOver(FlowSummary, Option<super::namesake::Chosen>),
    Rename(FlowSummary),
    DeleteForever(FlowSummary),
}

#[derive(Deserialize)]
pub struct Created {
    pub id: String,
}

#[derive(Clone, Copy)]
pub struct Library {
    /// Viewers and reviewers are offered nothing that the server would refuse.
    pub may_edit: bool,
    pub shelf: RwSignal<Shelf>,
    pub listing: RwSignal<Listing>,
    pub prompt: RwSignal<Option<Prompt>>,
    /// What is being made or imported.
    pub progress: RwSignal<Option<String>>,
    /// Counts the requests for the listing, so that a slow answer cannot replace a newer one.
    requests: StoredValue<u32>,
}

impl Library {
    pub fn load() -> Self {
        let library = Self {
            may_edit: Team::current().is_at_least(Role::Editor),
            shelf: RwSignal::new(Shelf::Flows),
            listing: RwSignal::new(Listing::Loading),
            prompt: RwSignal::new(None),
            progress: RwSignal::new(None),
            requests: StoredValue::new(0),
        };
        library.refresh();
        library
    }

    pub fn show(self, shelf: Shelf) {
        if self.shelf.get_untracked() != shelf {
            self.shelf.set(shelf);
            self.listing.set(Listing::Loading);
        }
        self.refresh();
    }

    pub fn refresh(self) {
        let request = self.requests.get_value() + 1;
        self.requests.set_value(request);
        let path = match self.shelf.get_untracked() {
            Shelf::Flows => "/api/flows",
            Shelf::Bin => "/api/flows?bin=true",
        };
        spawn_local(async move {
            let listing = api::get(path).await.map_or_else(Listing::Failed, Listing::Ready);
            if self.requests.get_value() == request {
                self.listing.set(listing);
            }
        });
    }

    pub fn ask(self, prompt: Prompt) {
        self.prompt.set(Some(prompt));
    }

    pub fn dismiss(self) {
        self.prompt.set(None);
    }

    pub fn create(self, origin: Origin) {
        if !self.begin("Making the flow…".into()) {
            return;
        }
        spawn_local(async move {
            let body = match origin {
                Origin::Template(id) => json!({ "template": id }),
                Origin::Empty(dialect) => json!({ "dialect": dialect, "empty": true }),
            };
            self.finish(api::send(Method::POST, "/api/flows", &body).await);
        });
    }

    /// Opens the flow that has been made.
    pub fn finish(self, answer: Result<Created, ApiError>) {
        self.progress.set(None);
        match answer {
            Ok(created) => self.open(&created),
            Err(error) => self.report(&error),
        }
    }

    /// False while something else is under way, so that a double click makes one flow.
    pub fn begin(self, progress: String) -> bool {
        let is_free = self.progress.with_untracked(Option::is_none);
        if is_free {
            self.progress.set(Some(progress));
        }
        is_free
    }

    pub fn open(self, flow: &Created) {
        self.dismiss();
        crate::go_to(&format!("/flows/{}", flow.id));
    }

    pub fn rename(self, id: &str, name: String) {
        let path = format!("/api/flows/{id}");
        spawn_local(async move {
            match api::send::<IgnoredAny>(Method::PATCH, &path, &json!({ "name": name })).await {
                Ok(_) => self.dismiss(),
                Err(error) => self.report(&error),
            }
            self.refresh();
        });
    }

    pub fn duplicate(self, flow: FlowSummary) {
        self.change(Method::POST, flow, "/duplicate", |flow| toast(format!("Duplicated “{}”", flow.name)));
    }

    pub fn move_to_bin(self, flow: FlowSummary) {
        self.change(Method::DELETE, flow, "", move |flow| {
            toast_with_action(format!("Moved “{}” to the bin", flow.name), "Undo", move || {
                self.restore(flow.clone())
            });
        });
    }

    pub fn restore(self, flow: FlowSummary) {
        self.change(Method::POST, flow, "/restore", |flow| toast(format!("Restored “{}”", flow.name)));
    }

    pub fn delete_forever(self, flow: FlowSummary) {
        self.dismiss();
        self.change(Method::DELETE, flow, "?forever=true", |flow| toast(format!("Deleted “{}”", flow.name)));
    }

    fn change(self, method: Method, flow: FlowSummary, action: &str, done: impl FnOnce(FlowSummary) + 'static) {
        let path = format!("/api/flows/{}{action}", flow.id);
        let done: Box<dyn FnOnce(FlowSummary)> = Box::new(done);
        spawn_local(async move {
            match api::call::<IgnoredAny>(method, &path).await {
                Ok(_) => done(flow),
                Err(error) => self.report(&error),
            }
            self.refresh();
        });
    }

    fn report(self, error: &ApiError) {
        match error.is_signed_out() {
            true => self.listing.set(Listing::Failed(error.clone())),
            false => toast_error(words::capitalised(&error.to_string())),
        }
    }
}
