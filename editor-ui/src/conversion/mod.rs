//! The coverage of a conversion: in a tab, on the canvas, and the copy that is made after it.

mod copy;
mod lines;
mod list;
mod panel;
mod summary;
mod tinting;

pub use panel::panel;
pub use summary::summary;
pub use tinting::legend;

use crate::finder::after_edits;
use crate::session::set_if_changed;
use crate::worker::{Account, ExportFailure, Exported};
use crate::workspace::{CANVAS, Frame, Pane};
use flow_core::convert::Format;
use flow_core::syntax::Syntax;
use leptos::prelude::*;
use leptos::task::spawn_local;
use lines::Pick;
use std::sync::Arc;

pub const TAB: &str = "conversion";
pub const PANE: Pane = Pane {
    id: TAB,
    label: "Conversion",
    icon: "arrow-right-left",
    build: || crate::later::pane(|parts| parts.conversion()),
};

type Target = (&'static Format, Option<Syntax>);

#[derive(Clone, Copy, Default)]
pub struct Converting {
    /// None while the report is closed.
    target: RwSignal<Option<Target>>,
    outcome: RwSignal<Option<Result<Arc<Exported>, ExportFailure>>>,
    /// What the list and the canvas are narrowed to.
    pick: RwSignal<Option<Pick>>,
    /// The tab to go back to.
    before: StoredValue<&'static str>,
}

impl Converting {
    pub fn is_open(self) -> bool {
        self.target.read().is_some()
    }

    fn exported(self) -> Option<Arc<Exported>> {
        self.outcome.read().as_ref()?.as_ref().ok().cloned()
    }

    fn account(self) -> Option<Arc<Account>> {
        self.exported()?.account.clone()
    }
}

pub fn open(frame: Frame, target: Target) {
    let converting = frame.converting;
    if frame.tab.get_untracked() != TAB {
        converting.before.set_value(frame.tab.get_untracked());
    }
    converting.outcome.set(None);
    converting.pick.set(None);
    converting.target.set(Some(target));
    frame.show_view(CANVAS);
    frame.enter_tab(TAB);
}

fn close(frame: Frame) {
    frame.enter_tab(frame.converting.before.get_value());
    frame.converting.target.set(None);
    frame.converting.outcome.set(None);
}

/// Keeps the report and the canvas up to date for as long as it is open, whichever tab is shown.
pub fn mount(frame: Frame) -> AnyView {
    (move || frame.converting.target.get().map(|target| untrack(|| follow(frame, target)))).into_any()
}

fn follow(frame: Frame, (format, syntax): Target) {
    let Frame { session, converting, .. } = frame;
    let (edits, is_asking, is_stale) = (after_edits(session), StoredValue::new(false), StoredValue::new(false));
    Effect::new(move || {
        edits.track();
        is_stale.set_value(true);
        if std::mem::replace(&mut *is_asking.write_value(), true) {
            return;
        }
        // One at a time, so that a large flow's conversions do not queue up behind typing.
        spawn_local(async move {
            while is_stale.try_update_value(std::mem::take) == Some(true) {
                let outcome = session.export(Some(format.id), syntax).await;
                if !is_stale.is_disposed() {
                    set_if_changed(converting.outcome, Some(outcome.map(Arc::new)));
                }
            }
            is_asking.try_set_value(false);
        });
    });
    Effect::new(move || {
        let tints = converting.account().map(|account| tinting::of(&account, converting.pick.read().as_ref()));
        set_if_changed(session.tints, tints.map(Arc::new));
    });
    on_cleanup(move || _ = session.tints.try_set(None));
}
