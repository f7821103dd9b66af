//! The box in which a comment is written or changed.

use super::Comments;
use super::mentions::{LIST, Mentions};
use super::unsent::{Slot, Unsent};
use crate::ui::keys::{CTRL, caps};
use crate::ui::{button, icon_button, words};
use flow_core::team::MAX_COMMENT_CHARS;
use leptos::html::Textarea;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent};

/// `done` is called once the text has been sent, or its changing given up.
pub(super) fn composer(comments: Comments, slot: Slot, done: Callback<()>) -> AnyView {
    let (label, placeholder, verb) = match slot {
        Slot::NewThread => ("New comment", "Add a comment, or @ someone", "Comment"),
        Slot::Reply { .. } => ("Reply", "Reply…", "Reply"),
        Slot::Reword { .. } => ("Your comment", "", "Save"),
    };
    let (is_new, is_rewording) = (slot == Slot::NewThread, matches!(slot, Slot::Reword { .. }));
    let unsent: RwSignal<Unsent> = comments.unsent.of(slot.clone()).into();
    let (slot, area) = (StoredValue::new(slot), NodeRef::<Textarea>::new());
    let mentions = Mentions::new(comments, area, unsent);
    // Names that are typed in full are mentions too, so the team must be known by then.
    untrack(|| comments.team.people());

    // Only when they differ, which they never do while an input method is composing.
    Effect::new(move || {
        let text = unsent.read().text.clone();
        area.get().into_iter().filter(|area| area.value() != text).for_each(|area| area.set_value(&text));
    });
    let changes = move || (unsent.track(), comments.target.track());
    Effect::watch(changes, move |_, _, _| comments.keep_unsent(slot.get_value()), false);
    let typed = move |event| {
        if is_new && comments.target.read_untracked().is_none() {
            comments.target.set(Some(untrack(|| comments.target_of(comments.selected()))));
        }
        unsent.write().text = event_target_value(&event);
        mentions.follow_caret();
    };
    let excess = move || unsent.read().text.trim().chars().count().saturating_sub(MAX_COMMENT_CHARS);
    let is_empty = move || unsent.read().text.trim().is_empty();
    let is_sending = move || unsent.read().is_sending;
    let is_held = move || is_empty() || is_sending() || excess() > 0;
    let send = move || {
        if !untrack(is_held) {
            mentions.close();
            _ = area.get_untracked().map(|area| area.focus());
            comments.send(slot.get_value(), done);
        }
    };
    let cancel = move || {
        unsent.set(Unsent::fresh());
        comments.keep_unsent(slot.get_value());
        done.run(());
    };
    let pressed = move |event: KeyboardEvent| {
        // Safari ends a composition before it reports the key that did so.
        if event.is_composing() || event.key_code() == 229 {
            return;
        }
        match event.key().as_str() {
            "Enter" if event.ctrl_key() || event.meta_key() => send(),
            _ if mentions.steer(&event) => {}
            "Escape" if is_rewording => cancel(),
            "Escape" => crate::inspector::focus_soon("[data-canvas]".into()),
            _ => return,
        }
        event.prevent_default();
    };
    // Leaving the box would close the list of people, and so move the button that is being pressed.
    let keep_focus = |event: MouseEvent| event.prevent_default();
    let trouble = move || {
        let too_long = (excess() > 0).then(|| format!("This is {} too long.", words::count(excess(), "character")));
        too_long
            .or_else(|| unsent.read().failure.clone())
            .map(|why| view! { <p class="composer-trouble" role="alert">{why}</p> })
    };
    view! {
        <div class="composer" class:blank=is_empty>
            <textarea
                node_ref=area
                dir="auto"
                rows="1"
                aria-label=label
                placeholder=placeholder
                aria-autocomplete="list"
                aria-controls=move || mentions.active_option().map(|_| LIST)
                aria-activedescendant=move || mentions.active_option()
                readonly=is_sending
                on:input=typed
                on:keydown=pressed
                on:click=move |_| mentions.close()
                on:blur=move |_| mentions.close()
            />
            {mentions.view()}
            {trouble}
            <div class="composer-tools" on:mousedown=keep_focus>
                {icon_button("at-sign", "Mention someone", move || mentions.start())}
                <span class="spacer" />
                {match is_rewording {
                    true => button("button ghost small", None, "Cancel", cancel),
                    false => view! { <span class="composer-keys" aria-hidden="true">{caps(&[CTRL, "↵"])}</span> }.into_any(),
                }}
                <button type="button" class="button primary small" disabled=is_held on:click=move |_| send()>{verb}</button>
            </div>
        </div>
    }
    .into_any()
}
