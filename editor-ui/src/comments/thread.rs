//! One thread in the list. Folded, it shows its first comment; chosen, all of them and a box to reply in.

use super::comment::comment;
use super::composer::composer;
use super::list::{Panel, hash};
use super::state::Comments;
use super::unsent::Slot;
use crate::inspector::{focus_soon, keyed};
use crate::session::Holding;
use crate::ui::{button, copy_text, icon, icon_button, toast, toast_error, words};
use crate::workspace::{Frame, INSPECTOR};
use flow_core::team::{AnchorKind, Thread, ThreadPlace, thread_link};
use leptos::html::Article;
use leptos::prelude::*;
use web_sys::{Element, MouseEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

pub(super) fn symbol(kind: AnchorKind) -> &'static str {
    match kind {
        AnchorKind::Flow => "workflow",
        AnchorKind::Node => "box",
        AnchorKind::Edge => "corner-down-right",
    }
}

pub(super) fn thread(panel: Panel, thread: Memo<Thread>) -> AnyView {
    let comments = panel.comments;
    let id = StoredValue::new(thread.read().id.clone());
    let is_chosen = Memo::new(move |_| comments.is_chosen(&id.read_value()));
    let has_unread = Memo::new(move |_| thread.read().has_unread());
    // None once its place has gone.
    let label = Memo::new(move |_| comments.session.with_document(|document| thread.read().anchor.label(document)));
    Effect::new(move || {
        if is_chosen.get() && panel.is_in_sight.get() && thread.read().has_unread() {
            comments.mark_read(&id.read_value());
        }
    });
    let element = NodeRef::<Article>::new();
    Effect::new(move || {
        if let Some(element) = element.get().filter(|_| is_chosen.get()) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            request_animation_frame(move || element.scroll_into_view_with_scroll_into_view_options(&options));
        }
    });
    let choose = move || comments.choose(&thread.get_untracked());
    let clicked = move |event: MouseEvent| {
        let is_on_control = event_target::<Element>(&event).closest("button, a").is_ok_and(|found| found.is_some());
        if !is_on_control && is_chosen.try_get_untracked() == Some(false) {
            choose();
        }
    };

    let shown = Memo::new(move |_| {
        thread.read().comments.iter().take(if is_chosen.get() { usize::MAX } else { 1 }).cloned().collect::<Vec<_>>()
    });
    let replies = move || {
        let thread = thread.read();
        let (last, count) = (thread.comments.last()?, thread.comments.len() - 1);
        let text = if count == 1 { "1 reply".to_owned() } else { format!("{count} replies") };
        let last = (comments.team.avatar(&last.author), panel.time(last.written_at));
        (count > 0 && !is_chosen.get()).then(|| view! { <p class="thread-replies">{last.0}<b>{text}</b>{last.1}</p> })
    };
    let resolution = move || {
        let resolved = thread.read().resolved.clone()?;
        let (by, at) = (comments.team.named(&resolved.by), panel.time(resolved.at));
        Some(view! { <p class="thread-resolved">{icon("circle-check")}<span>"Resolved by "{by}" "{at}</span></p> })
    };
    let reply = move || composer(comments, Slot::Reply { thread: id.get_value() }, Callback::new(|()| ()));
    let title = move || {
        let place = thread.read().place.clone();
        ThreadPlace { label: label.get().unwrap_or(place.label), ..place }.title()
    };
    let gone = move || {
        let noun = words::capitalised(thread.read().anchor.kind.noun());
        let text =
            if comments.session.holding == Holding::Draft { "no longer in the draft" } else { "not in this version" };
        label.read().is_none().then(|| view! { <p class="thread-gone">{format!("{noun} {text}")}</p> })
    };
    let quote = Some(thread.read().place.quote.clone()).filter(|quote| !quote.is_empty());
    view! {
        <article
            class="thread"
            class:chosen=is_chosen
            class:unread=has_unread
            data-thread=id.get_value()
            aria-label=title
            node_ref=element
            on:click=clicked
        >
            <div class="thread-head">
                <button
                    type="button"
                    class="thread-place"
                    title=title
                    aria-expanded=move || is_chosen.get().to_string()
                    on:click=move |_| choose()
                >
                    {icon(symbol(thread.read().anchor.kind))}
                    <bdi class="truncate">{title}</bdi>
                </button>
                {move || has_unread.get().then(|| view! { <span class="thread-new">"New"</span> })}
                {tools(comments, id, Memo::new(move |_| thread.read().is_open()))}
            </div>
            {gone}
            {quote.map(|quote| view! { <blockquote dir="auto">{quote}</blockquote> })}
            {keyed::when(move || is_chosen.get() && label.read().is_some(), move || field_now(comments, &thread.read()))}
            <ol>{keyed::each(shown, |it| hash(&it.id), Box::new(move |each| comment(panel, id, each)))}</ol>
            {replies}
            {resolution}
            {keyed::when(move || is_chosen.get() && comments.may_write(), reply)}
        </article>
    }
    .into_any()
}

fn tools(comments: Comments, id: StoredValue<String>, is_open: Memo<bool>) -> AnyView {
    let copy = move || {
        let path = thread_link(&comments.session.summary.read_untracked().id, &id.read_value());
        match copy_text(&(window().location().origin().unwrap_or_default() + &path)) {
            true => toast("Link copied"),
            false => toast_error("The browser would not copy the link."),
        }
    };
    let resolve = move || {
        comments.resolve(id.get_value());
        focus_soon(".comments [aria-pressed=true]".into());
    };
    let resolution = move || {
        keyed::switch(is_open, move |is_open| match is_open {
            true => icon_button("check", "Resolve", resolve),
            false => icon_button("rotate-ccw", "Reopen", move || comments.reopen(id.get_value())),
        })
    };
    let resolution = keyed::when(move || comments.may_write(), resolution);
    view! { <span class="thread-tools">{icon_button("link", "Copy link", copy)}{resolution}</span> }.into_any()
}

/// For a thread on a field: what that says now if it has been changed, and the way to it.
fn field_now(comments: Comments, thread: &Thread) -> AnyView {
    let Thread { anchor, place, .. } = thread;
    let Some(field) = &anchor.field else { return ().into_any() };
    let (is_there, now) = comments.session.with_document(|document| {
        (document.get(field.base).is_some(), anchor.place(document).map(|now| now.fit_to_keep(document).quote))
    });
    let now = now.filter(|now| *now != place.quote).map(|now| if now.is_empty() { "(nothing)".into() } else { now });
    let show = use_context::<Frame>().filter(|_| is_there).map(|frame| {
        let thread = thread.clone();
        button("link", None, "Show the field", move || {
            comments.choose(&thread);
            frame.show_side(INSPECTOR);
            focus_soon(".field-comments.sought".into());
        })
    });
    view! { {now.map(|now| view! { <blockquote class="now" dir="auto"><b>"Now: "</b>{now}</blockquote> })}{show} }
        .into_any()
}
