//! The frame's dialogs.

use super::Sheet;
use super::export::ExportDialog;
use super::shortcuts::ShortcutsDialog;
use crate::session::Session;
use leptos::prelude::*;

pub fn sheet(session: Session, sheet: Sheet, close: Callback<()>) -> AnyView {
    match sheet {
        Sheet::Export => view! { <ExportDialog on_close=close /> }.into_any(),
        Sheet::ExportAs(picture) => view! { <ExportDialog picture=picture on_close=close /> }.into_any(),
        Sheet::NameVersion => crate::history::name_dialog(session, None, close),
        Sheet::ImportOver => super::import_over::dialog(session, close),
        Sheet::Propose => crate::review::request_dialog(session, close),
        Sheet::AskForChange => untrack(|| crate::generate::change_dialog(session, close)),
        Sheet::Reviews => crate::review::reviews_dialog(session, close),
        Sheet::Shortcuts => view! { <ShortcutsDialog on_close=close /> }.into_any(),
    }
}
