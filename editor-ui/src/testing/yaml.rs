//! One test as YAML, to read or to change.

use super::actions::placed;
use super::state::ask;
use crate::session::Session;
use crate::source::{CodeEditor, Happening, Mark, Module};
use crate::ui::{Dialog, button, prose};
use crate::worker::{TestAnswer, TestJob};
use flow_core::Key;
use flow_core::check::Severity;
use flow_core::intent::Intent;
use flow_core::testing::{Test, TestChange};
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy)]
struct Sheet {
    session: Session,
    key: Key,
    /// The test as it was when it was shown.
    shown: StoredValue<Option<Test>>,
    editor: StoredValue<Option<CodeEditor>, LocalStorage>,
    trouble: RwSignal<Option<String>>,
}

pub fn dialog(session: Session, key: Key, close: Callback<()>) -> AnyView {
    let sheet = Sheet {
        session,
        key,
        shown: StoredValue::new(None),
        editor: StoredValue::new_local(None),
        trouble: RwSignal::new(None),
    };
    sheet.shown.set_value(sheet.kept());
    let host = NodeRef::<Div>::new();
    spawn_local(async move {
        if sheet.open(host).await.is_none() {
            sheet.trouble.try_set(Some("The editor could not be loaded. Reload the page and try again.".into()));
        }
    });
    on_cleanup(move || sheet.editor().iter().for_each(CodeEditor::destroy));
    let actions = match session.is_read_only_now() {
        true => button("button", None, "Done", move || close.run(())),
        false => {
            let save =
                button("button primary", None, "Save", move || spawn_local(async move { _ = sheet.save(close).await }));
            (button("button", None, "Cancel", move || close.run(())), save).into_any()
        }
    };
    let trouble = move || sheet.trouble.get().map(|why| view! { <p class="test-failure">{prose(&why)}</p> });
    view! {
        <Dialog title="The test as YAML" on_close=close wide=true>
            <div class="test-yaml" node_ref=host />
            <div class="test-yaml-trouble" role="status">{trouble}</div>
            <div class="dialog-actions">{actions}</div>
        </Dialog>
    }
    .into_any()
}

impl Sheet {
    fn kept(self) -> Option<Test> {
        untrack(|| self.session.with_document(|document| document.test(self.key).cloned()))
    }

    fn editor(self) -> Option<CodeEditor> {
        self.editor.try_get_value().flatten()
    }

    async fn open(self, host: NodeRef<Div>) -> Option<()> {
        let written = ask(self.session, TestJob::Write(Box::new(self.shown.try_get_value()??))).await;
        let (Ok(TestAnswer::Written(text)), module) = (written, Module::load().await?) else { return None };
        let hear = move |what| {
            if matches!(what, Happening::Typed) {
                spawn_local(async move { _ = self.read().await });
            }
        };
        let editor = module.mount(&host.try_get_untracked()??.into(), &text, hear);
        editor.show(&text, "yaml");
        editor.set_read_only(self.session.is_read_only_now());
        editor.focus();
        self.editor.set_value(Some(editor));
        Some(())
    }

    /// What has been typed, if it is a test. Otherwise its fault is marked.
    async fn read(self) -> Option<Box<Test>> {
        let text = self.editor()?.text();
        let answer = ask(self.session, TestJob::Read(text.clone())).await;
        let editor = self.editor().filter(|editor| editor.text() == text)?;
        let (test, trouble, mark) = match answer {
            Ok(TestAnswer::Test(test)) => (Some(test), None, None),
            Ok(TestAnswer::Unreadable(error)) => {
                let mark = Mark {
                    position: error.position,
                    severity: Severity::Error,
                    message: error.message.clone(),
                    fixes: Vec::new(),
                };
                (None, Some(placed(&error)), Some(mark))
            }
            other => (None, other.err(), None),
        };
        editor.mark(mark.as_slice());
        self.trouble.set(trouble);
        test
    }

    async fn save(self, close: Callback<()>) -> Option<()> {
        let (test, kept) = (self.read().await?, self.kept());
        let refusal = match std::mem::replace(&mut *self.shown.write_value(), kept.clone()) == kept {
            true => self
                .session
                .try_perform(Intent::Tests(TestChange::Replace { key: self.key, test }))
                .err()
                .map(|it| it.0),
            false => {
                Some("Someone has changed this test since you opened it. Save again to replace their change.".into())
            }
        };
        match refusal {
            Some(why) => self.trouble.set(Some(why)),
            None => close.run(()),
        }
        Some(())
    }
}
