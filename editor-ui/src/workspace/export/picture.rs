//! The flow on the canvas as a diagram.

use super::raster::{self, Address};
use super::{failure, file, offer, text_buttons, waiting, warnings};
use crate::clipboard::Survey;
use crate::session::Session;
use crate::ui::{button, download_part, segment, toast, toast_error};
use crate::worker::{Answer, Job};
use flow_core::convert::File;
use flow_core::draw::{Diagram, Drawing, Notation, Theme};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;

/// A larger picture would hold up the page while it is shown.
const MOST_PREVIEWED_BYTES: usize = 3 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Picture {
    Mermaid,
    Svg,
    Png,
}

impl Picture {
    pub(super) const ALL: [Self; 3] = [Self::Png, Self::Svg, Self::Mermaid];

    /// Its id, label and help.
    pub(super) fn about(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Png => ("png", "PNG picture", "For chat, email and documents."),
            Self::Svg => ("svg", "SVG picture", "Sharp at any size, for Figma and slides."),
            Self::Mermaid => ("mermaid", "Mermaid diagram", "Text that GitHub and wikis draw."),
        }
    }
}

pub(super) fn pane(session: Session, picture: Picture) -> AnyView {
    let (theme, is_whole_file) = (RwSignal::new(page_theme()), RwSignal::new(false));
    let (outcome, latest) = (RwSignal::new(None), StoredValue::new(0_u32));
    let last_asked = StoredValue::new(None);
    Effect::new(move || {
        session.paced_version();
        let (theme, shown) = (theme.get(), session.flow.get());
        let flow = (!is_whole_file.get()).then_some(shown);
        let turn = latest.get_value() + 1;
        latest.set_value(turn);
        let asked = (theme, flow, session.own_edits());
        if last_asked.write_value().replace(asked) != Some(asked) {
            outcome.set(None);
        }
        spawn_local(async move {
            let drawing = Drawing {
                notation: if picture == Picture::Mermaid { Notation::Mermaid } else { Notation::Svg },
                theme,
                filename: session.summary.with_untracked(|summary| summary.filename.clone()),
                flow,
                on_canvas: Survey::take(session).map(|survey| (shown, survey.pin)),
            };
            let answer = match session.ask(Job::Draw(drawing)).await {
                Answer::Drawn(diagram) => Ok(diagram),
                other => Err(other.into_failure()),
            };
            if latest.try_get_value() == Some(turn) {
                outcome.set(Some(answer));
            }
        });
    });

    let colours = [("Light", Theme::Light), ("Dark", Theme::Dark)]
        .map(|(label, this)| segment(label, move || theme.get() == this, move || theme.set(this)));
    let scope = session.with_document(|document| document.view().flows().len() > 1).then(|| {
        let choices = [("This flow", false), ("All flows", true)]
            .map(|(label, this)| segment(label, move || is_whole_file.get() == this, move || is_whole_file.set(this)));
        view! { <div class="segments" role="group" aria-label="What to draw">{choices}</div> }
    });
    let result = move || match outcome.get() {
        None => waiting(),
        Some(Err(why)) => failure(&why),
        Some(Ok(diagram)) => ready(picture, diagram),
    };
    view! {
        <div class="export-choices"><div class="segments" role="group" aria-label="Colours">{colours}</div>{scope}</div>
        {result}
    }
    .into_any()
}

fn page_theme() -> Theme {
    let style = document().document_element().and_then(|page| window().get_computed_style(&page).ok()?);
    let scheme = style.and_then(|style| style.get_property_value("color-scheme").ok());
    if scheme.as_deref() == Some("dark") { Theme::Dark } else { Theme::Light }
}

fn ready(picture: Picture, Diagram { file: drawn, extent, mut notes }: Diagram) -> AnyView {
    let Some(extent) = extent else { return (warnings(&notes), file(drawn, true)).into_any() };
    let preview = preview(&drawn.text);
    let (name, (width, height), buttons) = if picture == Picture::Png {
        let (scale, pixels) = raster::fit(extent);
        if scale < raster::SCALE {
            notes.push(format!(
                "This flow is too large for a PNG at 200%, so it is scaled to {}%. An SVG picture keeps every detail.",
                (scale * 100.0).floor().max(1.0)
            ));
        }
        let name = format!("{}png", drawn.name.trim_end_matches("svg"));
        (name.clone(), pixels, png_button(File { name, ..drawn }, pixels))
    } else {
        (drawn.name.clone(), (extent.0 as u32, extent.1 as u32), text_buttons(drawn))
    };
    (warnings(&notes), offer(name, format!("{width} × {height} pixels"), buttons, preview)).into_any()
}

fn preview(svg: &str) -> AnyView {
    let address = Some(svg).filter(|svg| svg.len() <= MOST_PREVIEWED_BYTES).and_then(|svg| Address::of(svg).ok());
    let image = address.map(|address| {
        let source = address.0.clone();
        on_cleanup(move || drop(address));
        view! { <img src=source alt="The picture" /> }
    });
    image.into_any()
}

/// `svg` has the name that the PNG is to have.
fn png_button(svg: File, pixels: (u32, u32)) -> AnyView {
    let (svg, is_busy) = (Rc::new(svg), ArcRwSignal::new(false));
    let status = is_busy.clone();
    let save = move || {
        if is_busy.get_untracked() {
            return;
        }
        is_busy.set(true);
        let (svg, is_busy) = (svg.clone(), is_busy.clone());
        spawn_local(async move {
            let fonts = raster::fonts().await;
            if fonts.is_none() {
                toast(
                    "The server cannot be reached for the editor's font, so the picture uses one of this computer's.",
                );
            }
            match raster::png(&svg.text, &fonts.unwrap_or_default(), pixels).await {
                Ok(png) => download_part(&svg.name, &png),
                Err(_) => toast_error("The browser could not make a PNG of this size. Export an SVG picture instead."),
            }
            is_busy.set(false);
        });
    };
    view! {
        <small role="status">{move || status.get().then_some("Drawing…")}</small>
        {button("button primary", Some("download"), "Download", save)}
    }
    .into_any()
}
