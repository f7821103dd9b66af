//! What others have selected. These are elements on the sheet, so they cost nothing while it is panned.

use super::name_tags;
use crate::session::Session;
use crate::team::Team;
use flow_core::geometry::{Point, Rect};
use flow_core::team::PersonId;
use leptos::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Outline {
    pub shape: Shape,
    /// Whose colour it has.
    pub person: PersonId,
    /// Those who are named at it: each tab is, at the first of its selection that is in view.
    pub named: Vec<PersonId>,
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    Card(Rect),
    Edge { path: String, middle: Point },
}

pub fn outlines(session: Session, shown: RwSignal<Vec<Outline>>) -> AnyView {
    let layer = move || {
        let outlines = shown.read();
        (!outlines.is_empty()).then(|| {
            let style = format!("--pixel:{}", 1.0 / session.zoom.get());
            view! { <div class="outlines" aria-hidden="true" style=style>{outlines.iter().map(outline).collect_view()}</div> }
        })
    };
    layer.into_any()
}

fn outline(Outline { shape, person, named }: &Outline) -> AnyView {
    let (class, area, path) = match shape {
        Shape::Card(rect) => ("outlined of-card", *rect, None),
        Shape::Edge { path, middle } => ("outlined of-edge", Rect::between(*middle, *middle), Some(path.clone())),
    };
    let Point { x, y } = area.min;
    let style = format!("left:{x}px;top:{y}px;width:{}px;height:{}px", area.width(), area.height());
    let line = path.map(|path| view! { <svg style=format!("left:{}px;top:{}px", -x, -y)><path d=path /></svg> });
    view! { <div class=class data-person=Team::current().hue(person) style=style>{line}<div class="name-tags">{name_tags(named)}</div></div> }
        .into_any()
}
