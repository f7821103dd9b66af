//! One comment: who wrote what and when, and its author's tools.

use super::composer::composer;
use super::list::Panel;
use super::unsent::{Slot, Unsent};
use crate::inspector::{focus_soon, keyed};
use crate::team::Team;
use crate::ui::{button, icon_button};
use flow_core::team::comment_text::{Span, spans, with_names};
use flow_core::team::{Comment, PersonId, Role};
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    Reading,
    Rewording,
    AskingToDelete,
}

pub(super) fn comment(panel: Panel, thread: StoredValue<String>, comment: Memo<Comment>) -> AnyView {
    let (comments, team) = (panel.comments, panel.comments.team);
    let Comment { id, author, written_at, .. } = comment.get();
    let slot = StoredValue::new(Slot::Reword { thread: thread.get_value(), comment: id });
    let unsent = move || comments.unsent.of(slot.get_value());
    let mode = RwSignal::new(if unsent().read().text.is_empty() { Mode::Reading } else { Mode::Rewording });
    let read_again = move || {
        mode.set(Mode::Reading);
        focus_soon(".thread.chosen .thread-place".into());
    };
    let reword = move || {
        let Comment { text, mentions, .. } = comment.get_untracked();
        let text = with_names(&text, &untrack(|| team.people()));
        unsent().set(Unsent { text, picked: mentions, ..Unsent::fresh() });
        mode.set(Mode::Rewording);
        focus_soon(".comment .composer textarea".into());
    };
    let ask = move || {
        mode.set(Mode::AskingToDelete);
        focus_soon(".comment-asking .ghost".into());
    };
    let delete = move || {
        comments.delete(&thread.get_value(), &comment.read_untracked().id);
        read_again();
    };
    let is_own = author == team.you.read().id;
    let tools = move || {
        view! {
            <span class="comment-tools">
                {is_own.then(|| icon_button("pencil", "Edit this comment", reword))}
                {icon_button("trash-2", "Delete this comment", ask)}
            </span>
        }
        .into_any()
    };
    let has_tools = move || {
        let may_change = comments.may_write() && (is_own || team.is_at_least(Role::Admin));
        may_change && mode.get() == Mode::Reading && comments.is_chosen(&thread.read_value())
    };
    let text = move || view! { <p class="comment-text" dir="auto">{move || comment.with(|it| words(team, it))}</p> };
    let body = keyed::switch(Memo::new(move |_| mode.get()), move |mode| match mode {
        Mode::Reading => text().into_any(),
        Mode::Rewording => composer(comments, slot.get_value(), Callback::new(move |()| read_again())),
        Mode::AskingToDelete => view! {
            {text()}
            <div class="comment-asking" role="group" aria-label="Delete for good?">
                <span>"Delete for good?"</span>
                {button("button ghost small", None, "Cancel", read_again)}
                {button("button danger small", None, "Delete", delete)}
            </div>
        }
        .into_any(),
    });
    view! {
        <li class="comment">
            <div class="comment-head">
                <span class="contents" aria-hidden="true">{team.avatar(&author)}</span>
                {team.named(&author)}
                {panel.time(written_at)}
                {move || comment.read().edited_at.map(|_| view! { <small>"edited"</small> })}
                {keyed::when(has_tools, tools)}
            </div>
            {body}
        </li>
    }
    .into_any()
}

fn words(team: Team, comment: &Comment) -> Vec<AnyView> {
    let shown = |span: Span<'_>| match span {
        Span::Text(text) => text.to_owned().into_any(),
        Span::Link(link) => {
            let (address, text) = (link.to_owned(), link.to_owned());
            view! { <a href=address target="_blank" rel="noopener noreferrer">{text}</a> }.into_any()
        }
        Span::Mention(id) => {
            let id = PersonId(id.into());
            let is_you = id == team.you.read().id;
            view! { <span class="mention" class:you=is_you>"@"{team.named(&id)}</span> }.into_any()
        }
    };
    spans(&comment.text, &|id| comment.mentions.iter().any(|person| person.0 == id)).into_iter().map(shown).collect()
}
