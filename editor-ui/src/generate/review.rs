//! A proposal as a comparison, over the editor, to accept or reject.

use super::ICON;
use crate::changes::{self, Changes};
use crate::ui::words::count;
use crate::ui::{button, icon};
use flow_core::check::Severity;
use flow_core::compare::Compared;
use leptos::html;
use leptos::prelude::*;
use std::any::Any;
use std::rc::Rc;
use web_sys::KeyboardEvent;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Accepted,
    Rejected,
}

/// It is shown until the result is dropped. It is mounted apart, so that its canvas finds nothing of the editor's.
pub fn open(summary: String, compared: Compared, decide: Rc<dyn Fn(Verdict)>) -> Box<dyn Any> {
    let root = Owner::default();
    let mount = |body| root.with(|| leptos::mount::mount_to(body, move || screen(summary, compared, decide)));
    let mounted = document().body().map(mount);
    Box::new((mounted, root))
}

fn screen(summary: String, compared: Compared, decide: Rc<dyn Fn(Verdict)>) -> AnyView {
    let errors = compared.comparison.new_problems.iter().filter(|found| found.severity == Severity::Error).count();
    let verdict = |verdict| {
        let decide = decide.clone();
        // Later, since it takes away the element whose event this is.
        move || {
            let decide = decide.clone();
            queue_microtask(move || decide(verdict));
        }
    };
    let (accept, reject, closed) = (verdict(Verdict::Accepted), verdict(Verdict::Rejected), verdict(Verdict::Rejected));
    let element = NodeRef::<html::Dialog>::new();
    element.on_load(|dialog| drop(dialog.show_modal().and_then(|()| dialog.focus())));
    let (comparison, accept) = match Changes::of(compared) {
        Ok(changes) => {
            let label = if errors > 0 { "Accept anyway" } else { "Accept" };
            (changes::in_passing(changes), Some(button("button primary", Some("check"), label, accept)))
        }
        Err(error) => (crate::workspace::failure(error), None),
    };
    let warning = (errors > 0).then(|| {
        view! { <span class="proposal-errors">{icon("circle-alert")}{format!("Adds {}", count(errors, "error"))}</span> }
    });
    // The editor's own shortcuts must not act behind it.
    let pressed = |event: KeyboardEvent| {
        if event.ctrl_key() || event.meta_key() {
            event.stop_propagation();
        }
    };
    view! {
        <dialog node_ref=element class="proposal" tabindex="-1" aria-label="Proposed change" data-read-only="" on:close=move |_| closed() on:keydown=pressed>
            <div class="changes-page">
                <header class="top-bar">
                    {icon(ICON)}
                    <h1 class="changes-title">"Proposed change"</h1>
                    <p class="truncate" dir="auto" title=summary.clone()>{summary.clone()}</p>
                    {warning}
                    {button("button", None, "Reject", reject)}
                    {accept}
                </header>
                {comparison}
            </div>
        </dialog>
    }
    .into_any()
}
