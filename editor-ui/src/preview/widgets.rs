//! What the visitor has on screen: chips, forms, cards and approvals.

use super::{Preview, inputs};
use crate::session::set_if_changed;
use crate::ui::icon;
use flow_core::preview::{Act, Scene};
use flow_core::run::{Move, Widget};
use leptos::prelude::*;

/// None in the midst of a turn, whose end will say what they are.
pub fn on_screen(scene: &Scene) -> Vec<Widget> {
    if scene.open.is_some() || scene.is_stuck { Vec::new() } else { scene.widgets.clone() }
}

pub fn widgets(preview: Preview, widgets: Vec<Widget>) -> AnyView {
    widgets.into_iter().map(|shown| widget(preview, shown)).collect_view().into_any()
}

fn widget(preview: Preview, widget: Widget) -> AnyView {
    let words = |text: String| (!text.is_empty()).then(|| view! { <p dir="auto">{text}</p> });
    let buttons = move |class, options: Vec<Move>| {
        let options = options.into_iter().map(|option| move_button(preview, class, option));
        view! { <div class="preview-options">{options.collect_view()}</div> }
    };
    let (label, content) = match widget {
        Widget::Chips { prompt, options } => {
            return view! {
                <div class="preview-chips" role="group" aria-label="Suggested replies">
                    {words(prompt)}
                    {buttons("preview-chip", options)}
                </div>
            }
            .into_any();
        }
        Widget::Form { prompt, submit } => ("Form", (words(prompt), move_form(preview, submit)).into_any()),
        Widget::Card { title, text, points } => {
            let title = (!title.is_empty()).then(|| view! { <h3 dir="auto">{title}</h3> });
            let point = |point| view! { <li dir="auto">{point}</li> };
            let points =
                (!points.is_empty()).then(|| view! { <ul>{points.into_iter().map(point).collect_view()}</ul> });
            ("Card", (title, words(text), points).into_any())
        }
        Widget::Approval { to, text, options } => {
            let to = (!to.is_empty()).then(|| view! { <small dir="auto">{format!("It would go to {to}")}</small> });
            let heading = view! { <h3>{icon("shield-check")}"An operator is asked"</h3> };
            ("Approval", (heading, to, words(text), buttons("button small", options)).into_any())
        }
    };
    view! { <div class="preview-widget" role="group" aria-label=label>{content}</div> }.into_any()
}

/// Sends the move as it is, and lights its edge meanwhile.
pub fn move_button(
    preview: Preview,
    class: &'static str,
    Move { label, description, event, edge, .. }: Move,
) -> AnyView {
    view! {
        <button
            type="button"
            class=class
            dir="auto"
            title=(!description.is_empty()).then_some(description)
            on:click=move |_| _ = preview.make_move(Act::Send(event.clone()))
            on:pointerenter=move |_| set_if_changed(preview.pointed, edge)
            on:pointerleave=move |_| set_if_changed(preview.pointed, None)
        >
            {label}
        </button>
    }
    .into_any()
}

pub fn move_form(preview: Preview, Move { label, event, inputs, .. }: Move) -> AnyView {
    inputs::form(inputs, label, Box::new(move |values| _ = preview.make_move(Act::Send(event.clone().with(values)))))
}
