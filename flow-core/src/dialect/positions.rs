//! How a file with [`Positions::InFile`] writes its layout down, which is React Flow's way in every such format.

use crate::document::Document;
use crate::geometry::Point;
use crate::tree::{At, Row, Value};
use crate::view::{Flow, Positions};
use serde_json::{Value as Json, json};

/// The field of a node that holds its corner.
pub const FIELD: &str = "position";
const DRAWING: [&str; 7] = [FIELD, "measured", "selected", "dragging", "animated", "style", "markerEnd"];

pub fn of(node: At<'_>) -> Option<Point> {
    let position = node.get(FIELD)?;
    Some(Point::new(position.get("x")?.as_f64()?, position.get("y")?.as_f64()?)).filter(|point| point.is_drawable())
}

/// In whole numbers.
pub fn written(corner: Point) -> Json {
    let corner = corner.rounded();
    json!({ "x": corner.x as i64, "y": corner.y as i64 })
}

/// Whether the rows are a node's whole position.
pub fn is_whole(rows: &[Row]) -> bool {
    rows.iter().map(|row| row.name.as_ref().map_or("", |name| name.as_str())).eq([FIELD, "x", "y"])
}

/// Whether an editor's canvas writes a field of that name on a node.
pub fn draws_node(name: &str) -> bool {
    DRAWING.contains(&name)
}

pub fn draws_edge(name: &str) -> bool {
    draws_node(name) || name == "type"
}

/// Whether the entry says where a card or the view stands, and nothing else.
pub fn is_position(document: &Document, at: At<'_>) -> bool {
    let is_coordinate =
        |at: At<'_>| matches!(at.name(), "x" | "y" | "zoom") && matches!(at.value(), Value::Number(_) | Value::Null);
    let point = if is_coordinate(at) { at.parent() } else { Some(at) };
    let is_placed = |flow: &Flow| flow.positions == Positions::InFile;
    let is_in_place = point.and_then(|point| Some((point.name(), point.parent()?))).is_some_and(|found| match found {
        (FIELD | "positionAbsolute", node) => document.view().node(node.key()).is_some_and(|it| is_placed(it.0)),
        ("viewport", graph) => graph.ancestors().find_map(|at| document.view().flow(at.key())).is_some_and(is_placed),
        _ => false,
    });
    is_in_place && (is_coordinate(at) || at.is_null() || at.is_map() && at.children().all(is_coordinate))
}
