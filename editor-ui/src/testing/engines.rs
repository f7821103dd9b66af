//! The engine that the tests run on, and running them on both.

use super::details::node_link;
use super::state::ask;
use super::{TAB, Tests};
use crate::inspector::keyed;
use crate::preview::engine;
use crate::session::{Session, set_if_changed};
use crate::ui::prose;
use crate::worker::{TestAnswer, TestJob};
use crate::workspace::{CANVAS, Frame};
use flow_core::Key;
use flow_core::testing::{Contrast, Failure, Likeness};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub const COMPARE: &str = "Compare engines";

type Verdicts = Result<Vec<(Key, Likeness)>, Failure>;

#[derive(Clone, Copy, Default)]
pub(super) struct Comparing {
    pub is_on: RwSignal<bool>,
    /// How alike the engines run each test. None until they have run.
    pub verdicts: RwSignal<Option<Verdicts>>,
    /// Of the chosen test.
    pub shown: RwSignal<Option<(Key, Contrast)>>,
}

pub fn has_choice(session: Session) -> bool {
    session.with_document(|document| document.both_modes().is_some())
}

impl Tests {
    pub(super) fn is_comparing(self) -> bool {
        self.comparing.is_on.get() && has_choice(self.session)
    }

    pub fn compare(self, frame: Frame) {
        frame.show_tab(TAB);
        self.comparing.is_on.set(true);
    }
}

pub(super) fn section(frame: Frame) -> AnyView {
    let Frame { session, tests, .. } = frame;
    let chosen = Signal::derive(move || session.with_document(|document| document.mode().id));
    let choose = Callback::new(move |mode| {
        crate::preview::follow_flow();
        engine::remember(session, mode);
    });
    let choose = Signal::derive(move || (!session.is_read_only()).then_some(choose));
    let is_on = tests.comparing.is_on;
    view! {
        <section class="test-engines" aria-label="Engines">
            {engine::switch(session, chosen, choose)}
            <label>
                {COMPARE}
                <input type="checkbox" role="switch" class="switch" prop:checked=is_on on:change=move |_| is_on.update(|on| *on = !*on) />
            </label>
            {keyed::when(move || is_on.get(), move || outcome(frame))}
        </section>
    }
    .into_any()
}

/// The engines are compared, again after each edit, only for as long as this is on the page.
fn outcome(frame: Frame) -> AnyView {
    let Frame { session, tests, .. } = frame;
    let Comparing { verdicts, shown, .. } = tests.comparing;
    // Once this has been disposed of, an answer is no longer wanted.
    let is_open = StoredValue::new(());
    Effect::new(move || {
        session.checks.track();
        spawn_local(async move {
            let found = match ask(session, TestJob::Compare).await {
                Ok(TestAnswer::Compared(found)) => found,
                other => {
                    Err(Failure { step: None, is_at_end: false, why: other.err().unwrap_or_default(), node: None })
                }
            };
            is_open.try_with_value(|()| set_if_changed(verdicts, Some(found)));
        });
    });
    Effect::new(move || {
        session.checks.track();
        let Some(key) = tests.chosen.get() else { return set_if_changed(shown, None) };
        spawn_local(async move {
            let found = match ask(session, TestJob::Contrast(key)).await {
                Ok(TestAnswer::Contrasted(contrast)) => Some((key, contrast)),
                _ => None,
            };
            is_open.try_with_value(|()| {
                set_if_changed(shown, found.filter(|_| tests.chosen.get_untracked() == Some(key)))
            });
        });
    });
    on_cleanup(move || _ = (verdicts.try_set(None), shown.try_set(None)));
    let told = move || {
        match verdicts.get() {
        None => view! { <p class="muted">"Running the tests on both…"</p> }.into_any(),
        Some(Ok(found)) => {
            let all: Vec<Likeness> = found.into_iter().map(|(_, likeness)| likeness).collect();
            let hint = all.iter().any(|it| *it != Likeness::Same).then_some(" Choose one to see where.");
            view! { <p>{Likeness::told(&all)}{hint}</p> }.into_any()
        }
        Some(Err(Failure { why, node, .. })) => view! {
            <div class="test-failure">
                <p>{prose(&why)}</p>
                <span class="contents" on:click=move |_| frame.show_view(CANVAS)>{node.map(|node| node_link(session, node))}</span>
            </div>
        }
        .into_any(),
    }
    };
    view! { <div role="status">{told}</div> }.into_any()
}
