//! The flows of one file: their list, the way into sub-flows and back, and extracting one.

mod list;
mod prompts;
mod trail;

pub use list::list;
pub use prompts::{Prompt, dialog, prompt};
pub use trail::{breadcrumbs, open_buttons, step_into};

use crate::clipboard::Survey;
use crate::session::Session;
use crate::ui::{button, toast_error};
use flow_core::flows::{Extraction, FlowChange};
use flow_core::intent::Intent;
use flow_core::naming::unused_name;
use flow_core::tree::KeyMaker;
use leptos::prelude::*;
use prompts::ask;

pub const TAB: &str = "flows";

/// Whether the file's format can hold several flows.
pub fn can_be_several(session: Session) -> bool {
    session.with_document(|document| document.dialect().bundler().is_some())
}

/// Whether the file's format has sub-flows.
pub fn can_extract(session: Session) -> bool {
    untrack(|| session.with_document(|document| document.dialect().bundler().is_some_and(|one| one.has_sub_flows())))
}

fn extraction(session: Session, name: String) -> Option<Intent> {
    let nodes = session.selection.with_untracked(|selection| selection.nodes().to_vec());
    let corners = Survey::take(session)?.corners();
    Some(Intent::Flows(FlowChange::Extract(Extraction { name, nodes, corners })))
}

/// Asks for a name, and moves the selected nodes into a sub-flow of that name. If they cannot be, it says why at once.
pub fn extract(session: Session) {
    let trial = session.peek(|document, flow| {
        let name = unused_name("trial", |name| document.view().flows().iter().any(|flow| flow.name == name));
        (document.clone(), flow.key, name)
    });
    let Some((mut document, flow, name)) = trial else { return };
    let keys = &mut KeyMaker::seeded(js_sys::Math::random().to_bits());
    match extraction(session, name).map(|intent| document.perform(flow, &intent, keys)) {
        Some(Ok(_)) => ask(Prompt::Extract),
        Some(Err(refusal)) => toast_error(refusal.0),
        None => {}
    }
}

pub fn extract_button(session: Session) -> Option<AnyView> {
    can_extract(session)
        .then(|| button("button", Some("workflow"), "Extract into a sub-flow", move || extract(session)))
}
