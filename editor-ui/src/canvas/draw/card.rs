//! One node as an element of the page. Its measures are those of `flow_core::view::card`.

use super::{Look, Presence};
use crate::canvas::model::{Stamp, Tone};
use crate::problems::{self, noun};
use crate::ui::{icon, kind_icon, words};
use crate::workspace::Frame;
use flow_core::Key;
use flow_core::catalog::Hue;
use flow_core::check::Severity;
use flow_core::geometry::Point;
use flow_core::view::{EdgeStyle, End, Flow, Node, NodeFacts, Piece, Row, card};
use leptos::prelude::*;
use std::sync::Arc;

/// All that a card shows, apart from its `Look`.
#[derive(Clone, Debug)]
pub struct Face {
    facts: Arc<NodeFacts>,
    height: f64,
    wording_lines: usize,
    is_start: bool,
    rows: Vec<Row>,
    /// For each row, what a comparison or a conversion does to its edge.
    tones: Vec<Option<Tone>>,
    stamp: Option<Stamp>,
}

impl Face {
    pub fn of(
        flow: &Flow,
        node: &Node,
        is_jump: impl Fn(Key) -> bool,
        tone_of: &dyn Fn(Key) -> Option<Tone>,
        stamp: Option<Stamp>,
    ) -> Self {
        Self {
            facts: node.facts.clone(),
            height: node.size.height,
            wording_lines: node.wording_lines(),
            is_start: flow.has_start_badge(node),
            rows: flow.rows(node, is_jump),
            tones: node.exits.iter().map(|exit| tone_of(flow.edges().get(exit.edge?)?.key)).collect(),
            stamp,
        }
    }

    /// A move leaves the face alone, although it changes the facts.
    pub fn is_same(&self, other: &Self) -> bool {
        let shown = |face: &Self| {
            let NodeFacts { id, kind, title, says, saves, role, takes_new_exits, .. } = &*face.facts;
            (id.clone(), kind.id, title.clone(), says.clone(), saves.clone(), *role, *takes_new_exits)
        };
        (self.is_start, &self.rows, &self.tones, &self.stamp)
            == (other.is_start, &other.rows, &other.tones, &other.stamp)
            && (Arc::ptr_eq(&self.facts, &other.facts) || shown(self) == shown(other))
    }

    pub fn view(&self, key: Key, look: ArcRwSignal<Look>) -> AnyView {
        let (facts, height) = (&self.facts, self.height);
        let (placed, marked, badged) = (look.clone(), look.clone(), look);
        let badge = move || badged.with(|look| look.fault).map(|badge| self::badge(key, badge));
        let style = move || {
            placed.with(|Look { corner: Point { x, y }, presence, .. }| match *presence == Presence::Lifted {
                // Each transform is work for the compositor in every frame, so only a card in motion has one.
                true => format!("height:{height}px;transform:translate({x}px,{y}px)"),
                false => format!("height:{height}px;left:{x}px;top:{y}px"),
            })
        };
        let tinted = if self.stamp.is_some() { " tinted" } else { "" };
        let stamp = self.stamp.clone().map(|Stamp { symbol, text, hint }| {
            view! { <span class="card-stamp" title=hint>{icon(symbol)}<span class="truncate" dir="auto">{text}</span></span> }
                .into_any()
        });
        let class = move || {
            marked.with(|look| {
                let state = match (look.presence, look.is_selected) {
                    (Presence::Lifted, _) => " selected lifted",
                    (_, true) => " selected",
                    (Presence::Dimmed, false) => " dimmed",
                    (Presence::Full | Presence::Lit(_), false) => "",
                };
                let fault = match look.fault.map(|badge| badge.gravest) {
                    Some(Severity::Error) => " has-error",
                    Some(Severity::Warning) => " has-warning",
                    Some(Severity::Hint) | None => "",
                };
                match look.presence {
                    Presence::Lit(tone) => format!("card{state}{fault}{tinted} lit lit-{}", tone.name()),
                    _ => format!("card{state}{fault}"),
                }
            })
        };
        let says = (self.wording_lines > 0).then(|| {
            let lines = self.wording_lines;
            let style = format!("height:{}px;-webkit-line-clamp:{lines}", lines as f64 * card::LINE);
            view! { <p class="card-says" dir="auto" style=style>{facts.says.0.iter().map(piece).collect_view()}</p> }
        });
        let saves = (!facts.saves.is_empty()).then(|| {
            view! { <div class="card-saves"><span>"Saves"</span><b>{facts.saves_line()}</b></div> }
        });
        view! {
            <div class=class style=style data-node=facts.id.to_string() data-hue=facts.kind.hue.name()>
                {self.is_start.then(|| view! { <span class="card-start">"Start"</span> })}
                {stamp}
                <div class="card-head" class:has-input=facts.role.has_input()>
                    {kind_icon(facts.kind)}
                    <span class="truncate" dir="auto">{facts.title.to_string()}</span>
                </div>
                {badge}
                {says}
                {saves}
                {self.rows.iter().zip(&self.tones).map(row).collect_view()}
                {facts.takes_new_exits.then(|| view! { <div class="card-exit new">"New exit"<i data-port="new" /></div> })}
            </div>
        }
        .into_any()
    }
}

/// The keyboard has the problems panel, so this is not a stop for Tab.
fn badge(node: Key, badge: problems::Badge) -> AnyView {
    let (frame, label) = (Frame::current(), format!("Show this node's {}", words::count(badge.count, "problem")));
    let symbol = if badge.gravest == Severity::Error { "circle-alert" } else { "triangle-alert" };
    view! {
        <button
            type="button"
            class="card-badge"
            tabindex="-1"
            data-severity=noun(badge.gravest)
            title=label.clone()
            aria-label=label
            on:click=move |_| problems::show_of_node(frame, node)
        >
            {icon(symbol)}
            {badge.count}
        </button>
    }
    .into_any()
}

fn piece(piece: &Piece) -> AnyView {
    match piece {
        Piece::Text(text) => text.clone().into_any(),
        Piece::Variable(name) => view! { <var>{name.to_string()}</var> }.into_any(),
    }
}

fn row((row, tone): (&Row, &Option<Tone>)) -> AnyView {
    let class = match row.style {
        EdgeStyle::Normal => "card-exit",
        EdgeStyle::Fallback => "card-exit fallback",
        EdgeStyle::Inactive => "card-exit inactive",
    };
    let chip = |hue: Hue, symbol, text: &str, hint: String| {
        let text = view! { <span class="truncate" dir="auto">{text.to_owned()}</span> };
        view! { <span class="card-chip" data-hue=hue.name() title=hint>{icon(symbol)}{text}</span> }
    };
    let chip = match &row.end {
        End::Nowhere | End::Line => None,
        End::Jump { title, hue } => {
            Some(chip(*hue, "arrow-right", title, format!("Leads to {title}. Double-click to go there.")))
        }
        End::Missing { id } => Some(chip(Hue::Red, "circle-alert", id, format!("No node has the id {id}"))),
    };
    let port = if row.end == End::Nowhere { "open" } else { "wired" };
    view! {
        <div class=class data-tone=tone.map(Tone::name)>
            <span class="truncate" dir="auto" title=row.label.clone()>{row.gist.clone()}</span>
            <i data-port=port />
            {chip}
        </div>
    }
    .into_any()
}
