//! All that comments ask of the server.

use super::state::{Comments, Filter, Load, Target};
use super::unsent::{Slot, Unsent};
use crate::api::{self, ApiError, Method};
use crate::session::set_if_changed;
use crate::ui::{toast, toast_error, toast_with_action};
use flow_core::sync::Topic;
use flow_core::team::comment_text::with_ids;
use flow_core::team::{NewComment, NewThread, RewordedComment, Thread, ThreadPlace};
use leptos::prelude::*;
use leptos::task::spawn_local;

impl Comments {
    pub(super) fn follow_server(self) {
        Effect::new(move || {
            if self.session.has_painted.get() {
                let fetched = self.session.follow(Topic::Comments, || "/threads".into());
                Effect::new(move || fetched.get().into_iter().for_each(|answer| untrack(|| self.take_in(answer))));
            }
        });
    }

    fn take_in(self, answer: Result<Vec<Thread>, ApiError>) {
        let is_first = self.load.get() != Load::Done;
        match answer {
            Ok(threads) => set_if_changed(self.threads, threads),
            Err(error) if is_first => return self.load.set(Load::Failed(error.to_string())),
            Err(_) => return,
        }
        set_if_changed(self.load, Load::Done);
        if is_first && crate::query("thread").is_some_and(|id| !self.open(&id)) {
            toast("The thread that this link led to has been deleted.");
        }
    }

    fn path(self, thread: &str, rest: &str) -> String {
        self.session.api_path(&format!("/threads/{thread}{rest}"))
    }

    /// Shows a thread as the server has just given it. Asking again drops any older answer that is on its way.
    fn keep(self, thread: Thread) {
        self.threads.update(|threads| match threads.iter_mut().find(|known| known.id == thread.id) {
            Some(known) => *known = thread,
            None => threads.push(thread),
        });
        self.session.refresh(Topic::Comments);
    }

    /// Sends what has been typed in a box, and calls `sent` once the server has it. After a failure the text stays.
    pub(super) fn send(self, slot: Slot, sent: Callback<()>) {
        let unsent = self.unsent.of(slot.clone());
        let Unsent { id, text, picked, .. } = unsent.get_untracked();
        let mut people = untrack(|| self.team.people());
        people.retain(|person| !person.is_removed || picked.contains(&person.id));
        people.sort_by_key(|person| !picked.contains(&person.id));
        let comment = NewComment { id, text: with_ids(text.trim(), &people) };
        unsent.update(|unsent| (unsent.is_sending, unsent.failure) = (true, None));
        spawn_local(async move {
            let answer = self.deliver(&slot, comment).await;
            let failure = answer.as_ref().err().map(|error| format!("Not sent. {error}"));
            let Ok(thread) = answer else {
                return unsent.update(|unsent| (unsent.is_sending, unsent.failure) = (false, failure));
            };
            unsent.set(Unsent::fresh());
            self.keep_unsent(slot.clone());
            if slot == Slot::NewThread {
                self.target.set(None);
                self.chosen.set(Some(thread.id.clone()));
                set_if_changed(self.filter, Filter::Open);
            }
            self.keep(thread);
            sent.try_run(());
        });
    }

    async fn deliver(self, slot: &Slot, comment: NewComment) -> Result<Thread, ApiError> {
        let NewComment { id, text } = comment.clone();
        let thread: Thread = match slot {
            Slot::NewThread => {
                let new = untrack(|| self.new_thread(comment));
                api::send(Method::POST, &self.session.api_path("/threads"), &new).await?
            }
            Slot::Reply { thread } => api::send(Method::POST, &self.path(thread, "/comments"), &comment).await?,
            Slot::Reword { thread, comment } => return self.reword(thread, comment, text).await,
        };
        // An earlier try got through after all, and the text has been changed since.
        let is_outdated = thread.comments.iter().any(|kept| kept.id == id && kept.text != text);
        if is_outdated { self.reword(&thread.id, &id, text).await } else { Ok(thread) }
    }

    async fn reword(self, thread: &str, comment: &str, text: String) -> Result<Thread, ApiError> {
        api::send(Method::PATCH, &self.path(thread, &format!("/comments/{comment}")), &RewordedComment { text }).await
    }

    /// The place is described here, since the server may not have it yet, or no longer.
    fn new_thread(self, comment: NewComment) -> NewThread {
        let Target { anchor, place } = self.target.get().unwrap_or_else(|| self.target_of(self.selected()));
        let place = self.session.with_document(|document| {
            let now = anchor.place(document).map(|now| ThreadPlace { field: place.field.clone(), ..now });
            now.unwrap_or(place).fit_to_keep(document)
        });
        NewThread { anchor, place: Some(place), comment }
    }

    pub(super) fn resolve(self, thread: String) {
        spawn_local(async move {
            if self.change_resolution(Method::PUT, &thread).await {
                self.chosen.update(|chosen| _ = chosen.take_if(|chosen| *chosen == thread));
                toast_with_action("Thread resolved", "Undo", move || self.reopen(thread.clone()));
            }
        });
    }

    pub(super) fn reopen(self, thread: String) {
        spawn_local(async move { _ = self.change_resolution(Method::DELETE, &thread).await });
    }

    async fn change_resolution(self, method: Method, thread: &str) -> bool {
        let answer = api::call(method, &self.path(thread, "/resolution")).await;
        answer.map(|thread| self.keep(thread)).map_err(|error| toast_error(error.to_string())).is_ok()
    }

    pub(super) fn delete(self, thread: &str, comment: &str) {
        let path = self.path(thread, &format!("/comments/{comment}"));
        spawn_local(async move {
            if let Err(error) = api::call::<()>(Method::DELETE, &path).await {
                toast_error(error.to_string());
            }
            self.session.refresh(Topic::Comments);
        });
    }

    pub(super) fn mark_read(self, thread: &str) {
        let path = self.path(thread, "/unread");
        spawn_local(async move {
            if api::call::<()>(Method::DELETE, &path).await.is_ok() {
                self.session.refresh(Topic::Comments);
            }
        });
    }
}
