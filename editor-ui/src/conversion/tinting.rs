//! What each node became, on the canvas.

use super::lines::Pick;
use crate::canvas::{Lighting, Stamp, Tints, Tone};
use crate::ui::icon;
use crate::ui::words::capitalised;
use crate::worker::{Account, Holder};
use crate::workspace::{CANVAS, Frame};
use flow_core::convert::Fate;
use leptos::prelude::*;

pub fn tone(fate: Fate) -> Tone {
    [Tone::Success, Tone::Warning, Tone::Danger, Tone::Danger][fate as usize]
}

fn symbol(fate: Fate) -> &'static str {
    ["check", "equal-approximately", "minus", "circle-alert"][fate as usize]
}

/// So that the colour is not all that tells the fates apart.
pub fn sign(fate: Fate) -> AnyView {
    view! { <span class="change-sign" data-tone=tone(fate).name() title=fate.label()>{icon(symbol(fate))}</span> }
        .into_any()
}

pub fn outcome(holder: &Holder) -> String {
    holder.became.as_deref().map_or_else(|| holder.fate.label().into(), capitalised)
}

pub fn of(account: &Account, pick: Option<&Pick>) -> Tints {
    let is_picked = |holder: &&Holder| {
        let takes =
            |it: &Pick| it.takes_node(holder) || holder.losses.iter().any(|l| it.takes_loss(account, holder, l));
        holder.is_node && pick.is_none_or(takes)
    };
    let nodes = account.holders.iter().filter(is_picked);
    let edges = account.edges.iter().filter(|(_, fate)| pick.is_none_or(|pick| *pick == Pick::Fate(*fate)));
    let tones = nodes.clone().map(|node| (node.key, node.fate)).chain(edges.copied());
    let stamp = |node: &Holder| Stamp {
        symbol: symbol(node.fate),
        text: match (&node.sort, outcome(node)) {
            // A new node goes by its kind and its name.
            (Some(sort), what) if !(account.is_flow && what.starts_with(sort)) => sort.clone(),
            (_, what) => what,
        },
        hint: node.became.as_ref().map_or(node.fate.label().into(), |what| format!("{}: {what}", node.fate.label())),
    };
    let tones = tones.map(|(key, fate)| (key, tone(fate))).collect();
    Tints {
        lighting: Lighting { tones, dims_the_rest: pick.is_some(), caption: "" }.into(),
        stamps: nodes.map(|node| (node.key, stamp(node))).collect(),
    }
}

/// Over the canvas. Each entry picks out its nodes.
pub fn legend(frame: Frame) -> AnyView {
    let converting = frame.converting;
    let entries = Memo::new(move |_| {
        let account = converting.account().filter(|_| frame.view.get() == CANVAS)?;
        let count = |pick: &Pick| account.sorts.iter().find(|(sort, _)| sort == pick.label()).map(|sort| sort.1);
        Some(Vec::from_iter(Pick::all(&account).into_iter().map(|pick| (count(&pick), pick))))
    });
    let entry = move |(count, pick): (Option<usize>, Pick)| {
        let (sign, count) = if let Pick::Fate(fate) = pick { (Some(sign(fate)), None) } else { (None, count) };
        let (label, pick) = (pick.label().to_owned(), StoredValue::new(Some(pick)));
        let is_on = move || *converting.pick.read() == *pick.read_value();
        let toggle = move |_| converting.pick.set(pick.get_value().filter(|_| !is_on()));
        view! {
            <button type="button" aria-pressed=move || is_on().to_string() on:click=toggle>
                {sign}{label}{count.map(|count| view! { <b>{count}</b> })}
            </button>
        }
    };
    let legend = move |entries: Vec<_>| {
        let entries = entries.into_iter().map(entry).collect_view();
        view! { <div class="conversion-legend" role="group" aria-label="Legend">{entries}</div> }
    };
    (move || entries.get().map(legend)).into_any()
}
