//! The canvas. `model` is plain Rust, `draw` puts it on the screen, and `stage` joins the two to the page.

mod card_editor;
mod draw;
mod menus;
mod model;
mod notes;
mod stage;

pub use menus::ALIGNMENTS;
pub use model::{Lighting, Stamp, Tints, Tone};

use crate::comments::{Comments, pins};
use crate::session::Session;
use crate::ui::{button, icon};
use draw::{CardLayer, Cards, Minimap, Sheet};
use flow_core::geometry::Point;
use leptos::html::{Canvas as CanvasElement, Div};
use leptos::prelude::*;
use notes::{NewNote, Notes};
use stage::{Parts, Phase, Stage};

#[component]
pub fn Canvas() -> impl IntoView {
    let (session, comments) = (Session::current(), Comments::current());
    session.follow_role();
    let [root, sheet, card_layer, minimap, window] = std::array::from_fn(|_| NodeRef::<Div>::new());
    let [picture, overlay, map] = std::array::from_fn(|_| NodeRef::<CanvasElement>::new());
    let (cards, phase, edge_button) = (Cards::default(), RwSignal::new(Phase::Starting), RwSignal::new(None::<Point>));

    let (popup, editing, shows_paths) = (RwSignal::new(None), RwSignal::new(None), RwSignal::new(false));
    let new_note = NewNote::default();
    let outlines = RwSignal::new(Vec::new());

    Effect::new(move |_| {
        let div = |part: NodeRef<Div>| part.get_untracked().map(Into::into);
        let sheet = Sheet::new(div(sheet)?, picture.get_untracked()?, overlay.get_untracked()?, div(card_layer)?)?;
        let minimap = Minimap::new(div(minimap)?, map.get_untracked()?, div(window)?)?;
        let parts = Parts {
            root: div(root)?,
            sheet,
            cards,
            minimap,
            edge_button,
            phase,
            popup,
            editing,
            new_note,
            outlines,
            comments,
            shows_paths,
        };
        untrack(|| Stage::start(session, parts));
        Some(())
    });

    let delete_edge = move || {
        edge_button.get().map(|at| {
            let (label, style) = ("Delete this connection", format!("translate:{}px {}px", at.x, at.y));
            view! {
                <button class="edge-delete" style=style aria-label=label title=label on:click=move |_| session.delete_selection()>
                    {icon("x")}
                </button>
            }
        })
    };
    let notice = move || {
        let (symbol, title, hint) = match phase.get() {
            Phase::Arranging => ("layout-grid", "Laying out the flow…", ""),
            Phase::Empty => ("workflow", "This flow has no nodes yet", "Click one on the left, or drag it here."),
            Phase::Starting | Phase::Showing => return None,
        };
        Some(
            view! { <div class="canvas-notice">{icon(symbol)}<strong>{title}</strong><p class="edits">{hint}</p></div> },
        )
    };
    let card_editor = move || card_editor::card_editor(session, editing.get()?, root.get_untracked()?.into());
    let paths_notice = move || {
        let caption = match shows_paths.get() {
            true => "What leads to and from the selected node",
            false => Some(session.lighting.read().as_ref()?.caption).filter(|caption| !caption.is_empty())?,
        };
        let done = button("button small", None, "Show all", move || {
            shows_paths.set(false);
            session.put_out_lighting();
        });
        Some(view! { <div class="paths-notice" role="status">{icon("route")}{caption}{done}</div> })
    };
    let is_hidden = move || phase.get() != Phase::Showing;
    view! {
        <div class="canvas" class:blank=is_hidden class:empty=move || phase.get() == Phase::Empty data-canvas="" tabindex="0" role="application" aria-label="Flow canvas" node_ref=root>
            <div class="sheet" node_ref=sheet>
                <canvas node_ref=picture />
                <canvas hidden node_ref=overlay />
                <div class="cards" node_ref=card_layer>
                    <CardLayer cards />
                    {crate::presence::outlines(session, outlines)}
                    <Notes new=new_note />
                    {delete_edge}
                    {comments.map(pins)}
                    {card_editor}
                </div>
            </div>
            <div class="minimap" aria-hidden="true" node_ref=minimap>
                <canvas node_ref=map />
                <div node_ref=window />
            </div>
            {notice}
            {paths_notice}
            {move || popup.get().map(|open| untrack(|| menus::menu(session, popup, open)))}
        </div>
    }
}
