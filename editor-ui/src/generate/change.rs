//! The editor's "Ask for a change".

use super::form::{Form, Work, form};
use super::review::{self, Verdict};
use crate::finder::node_label;
use crate::inspector::focus_soon;
use crate::session::{Selection, Session};
use crate::ui::words::count;
use crate::ui::{Dialog, icon};
use flow_core::generate::Proposal;
use leptos::prelude::*;
use serde_json::json;
use std::any::Any;

pub const LABEL: &str = "Ask for a change";
const EXAMPLE: &str = "After the greeting, ask for an order number. If they have none, offer to look it up by email.";

pub fn dialog(session: Session, close: Callback<()>) -> AnyView {
    let (work, reviewing) = (Work::default(), StoredValue::new_local(None::<Box<dyn Any>>));
    on_cleanup(move || drop(reviewing.try_update_value(Option::take)));
    let propose = move |Proposal { summary, edits, compared }| {
        if compared.comparison.changes.is_empty() {
            let why = if summary.is_empty() { summary } else { format!(" It said: “{summary}”") };
            return work.failure.set(Some(format!("The model changed nothing.{why}")));
        }
        let (done, edits) =
            (format!("Made {}", count(compared.comparison.changes.len(), "change")), StoredValue::new(edits));
        let decide = move |verdict| {
            // Its own dialog may be reporting its end.
            if reviewing.try_update_value(Option::take).flatten().is_none() {
                return;
            }
            let edits = edits.into_inner().unwrap_or_default();
            match (verdict == Verdict::Accepted).then(|| session.apply_late(&edits)) {
                Some(Ok(())) => {
                    session.offer_undo(done.clone());
                    return close.run(());
                }
                Some(Err(why)) => work.failure.set(Some(format!("Nothing was changed. {why}."))),
                None => {}
            }
            focus_soon("#generate-wish".into());
        };
        reviewing.set_value(Some(review::open(summary, compared, std::rc::Rc::new(decide))));
    };
    let submit = Callback::new(move |()| {
        let (flow, selection) = (session.flow.get_untracked(), session.selection.get_untracked());
        let body = json!({ "request": work.wish.get_untracked(), "flow": flow, "selection": selection.keys() });
        let saved = async move { session.saved().await.map_err(|why| why.to_string()) };
        work.start(saved, session.api_path("/model/change"), body, propose);
    });
    let choices = move || view! { {icon("scan-search")}<span dir="auto">{move || subject(session)}</span> }.into_any();
    let content = move || {
        let choices = Box::new(choices);
        form(work, Form { label: "What should change?", example: EXAMPLE, action: "Propose a change", choices, submit })
    };
    view! { <Dialog title=LABEL wide=true on_close=close>{content()}</Dialog> }.into_any()
}

fn subject(session: Session) -> String {
    let subject = match session.selection.get() {
        Selection::Nothing => None,
        Selection::Edge(_) => Some("the selected connection".into()),
        Selection::Nodes(nodes) => match nodes[..] {
            [node] => session.peek(|_, flow| Some(format!("“{}”", node_label(flow.node(node)?)))).flatten(),
            _ => Some(count(nodes.len(), "selected node")),
        },
    };
    format!("About {}. Nothing changes until you accept.", subject.unwrap_or_else(|| "the whole flow".into()))
}
