//! What is below the transcript: the box to type in, or whatever must be chosen first.

use super::state::{afresh, focus_next};
use super::{Preview, decision, widgets};
use crate::inspector::keyed;
use crate::ui::{icon, icon_button};
use flow_core::preview::{Act, Decider, Open};
use flow_core::run::{Decision, Event, Move, Question, Status};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// So many moves stand ready while the conversation waits for something other than the visitor.
const MOVES_AT_HAND: usize = 4;

#[derive(Clone, PartialEq)]
enum Docked {
    Composer,
    Decision(Box<Decision>, bool),
    Moves(Vec<Move>),
    Ended,
}

pub fn dock(preview: Preview) -> AnyView {
    let shows_moves = RwSignal::new(false);
    let docked = Memo::new(move |_| {
        let scene = preview.scene.read();
        let is_mine = preview.decider.get() == Decider::Designer || preview.asking.is_held();
        match &scene.open {
            Some(Open { asked, weighs_criteria }) => match &asked.question {
                Question::Decide(decision) if is_mine => Docked::Decision(Box::new(decision.clone()), *weighs_criteria),
                _ => Docked::Composer,
            },
            None if shows_moves.get() && !scene.moves.is_empty() => Docked::Moves(scene.moves.clone()),
            None if scene.status == Status::Ended => Docked::Ended,
            None => Docked::Composer,
        }
    });
    let show_moves = move |shows| {
        shows_moves.set(shows);
        focus_next(true);
    };
    let more = move || {
        let has_moves = preview.part(|scene| !scene.moves.is_empty() && scene.open.is_none() && !scene.is_stuck);
        keyed::when(move || has_moves.get(), move || icon_button("plus", "Do something else", move || show_moves(true)))
    };
    let close = Callback::new(move |()| show_moves(false));
    let content = afresh(docked, move |docked| match docked {
        Docked::Composer => (waiting(preview), composer(preview, more())).into_any(),
        Docked::Decision(open, weighs_criteria) => decision::decision(preview, *open, weighs_criteria),
        Docked::Moves(moves) => decision::moves(preview, moves, close),
        Docked::Ended => view! {
            // The focus is not on the button, so that one Enter too many does not wipe the conversation.
            <div class="preview-over" tabindex="-1" data-next>
                {more()}
                <span>"The conversation has ended."</span>
                <button type="button" class="button small" on:click=move |_| preview.act(Act::Again(None))>
                    "Start again"
                </button>
            </div>
        }
        .into_any(),
    });
    view! { <div class="preview-dock">{content}</div> }.into_any()
}

fn waiting(preview: Preview) -> AnyView {
    let awaited = preview.part(|scene| match &scene.status {
        Status::Waiting(what) if scene.open.is_none() => {
            let ends_it = |it: &&Move| it.inputs.is_empty() && !matches!(it.event, Event::SwitchFlow { .. });
            Some((what.clone(), scene.moves.iter().filter(ends_it).take(MOVES_AT_HAND).cloned().collect::<Vec<_>>()))
        }
        _ => None,
    });
    afresh(awaited, move |awaited| {
        let Some((what, moves)) = awaited else { return ().into_any() };
        let moves = moves.into_iter().map(|offered| widgets::move_button(preview, "button small", offered));
        view! {
            <div class="preview-waiting">
                <p dir="auto">{icon("hourglass")}<span><strong>"Waiting: "</strong>{what}</span></p>
                <div class="preview-options">{moves.collect_view()}</div>
            </div>
        }
        .into_any()
    })
}

fn composer(preview: Preview, more: AnyView) -> AnyView {
    let is_blocked = preview.part(|scene| scene.open.is_some() || scene.is_stuck);
    let cannot_send = move || is_blocked.get() || preview.typed.read().trim().is_empty();
    let send = move || {
        if !untrack(cannot_send) && preview.make_move(Act::Send(Event::Say(preview.typed.get_untracked()))) {
            preview.typed.set(String::new());
        }
    };
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            send();
        }
    };
    let action = keyed::switch(Memo::new(move |_| preview.asking.is_running()), move |is_running| {
        match is_running {
        true => icon_button("square", "Stop the model", move || preview.asking.stop()),
        false => view! {
            <button type="button" class="icon-button send" title="Send" aria-label="Send" disabled=cannot_send on:click=move |_| send()>
                {icon("arrow-up")}
            </button>
        }
        .into_any(),
    }
    });
    view! {
        <div class="preview-composer">
            {more}
            <textarea
                rows="1"
                dir="auto"
                aria-label="Message"
                placeholder="Reply as the visitor…"
                data-next
                prop:value=preview.typed
                on:input=move |event| preview.typed.set(event_target_value(&event))
                on:keydown=pressed
            />
            {action}
        </div>
    }
    .into_any()
}
