//! One step: its heading, its wording and its exits.

use super::{Script, passage};
use crate::inspector::keyed;
use crate::session::Selection;
use crate::ui::{icon, kind_icon};
use flow_core::Key;
use flow_core::script::{Section, Way};
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

fn id(node: Key) -> String {
    format!("step-{}", node.0)
}

pub fn element(node: Key) -> Option<Element> {
    document().get_element_by_id(&id(node))
}

pub fn view(script: Script, section: Memo<Section>) -> AnyView {
    let (session, node) = (script.session, section.read().node);
    let lines = Memo::new(move |_| section.read().lines.clone());
    let ways = Memo::new(move |_| section.read().ways.clone());
    let header = move || {
        let Section { kind, is_reached, .. } = *section.read();
        view! {
            <span class="script-kind">{kind_icon(kind)}{kind.label}</span>
            {(!is_reached).then(|| view! { <span class="badge">{icon("triangle-alert")}"Never reached"</span> })}
        }
    };
    let exits = move || {
        let rows = keyed::each(ways, |way| way.id, Box::new(move |way| exit(script, way)));
        view! { <ol class="script-exits" aria-label="Exits">{rows}</ol> }.into_any()
    };
    view! {
        <section
            id=id(node)
            class="script-step"
            class:selected=move || session.selection.read().nodes().contains(&node)
            on:focusin=move |_| session.select(Selection::node(node))
        >
            <header>
                <h3 tabindex="-1" dir="auto">{move || section.with(|section| format!("{}. {}", section.number, section.title))}</h3>
                {header}
            </header>
            {passage::list(script, lines)}
            {keyed::when(move || !ways.read().is_empty(), exits)}
            {move || section.read().is_end.then(|| view! { <p class="script-end">{icon("flag")}"The conversation ends here."</p> })}
        </section>
    }
    .into_any()
}

fn exit(script: Script, way: Memo<Way>) -> AnyView {
    let lines = Memo::new(move |_| way.read().lines.clone());
    let target = Memo::new(move |_| way.read().target.clone());
    let link = move || match target.get() {
        Some((node, heading)) => {
            let follow = move |event: MouseEvent| {
                event.prevent_default();
                script.go_to(node);
            };
            view! { <a href=format!("#{}", id(node)) on:click=follow>{icon("arrow-right")}<bdi>{heading}</bdi></a> }
                .into_any()
        }
        None => view! { <span class="muted">"Leads to no node"</span> }.into_any(),
    };
    view! {
        <li>
            <div class="script-when"><p dir="auto">{move || way.read().label.clone()}</p>{passage::list(script, lines)}</div>
            {link}
        </li>
    }
    .into_any()
}
