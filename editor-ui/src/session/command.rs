use flow_core::Key;
use flow_core::catalog::NodeKind;
use flow_core::geometry::Point;
use flow_core::layout::Alignment;

/// What the rest of the page can ask of the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    ZoomIn,
    ZoomOut,
    ActualSize,
    Fit,
    Tidy,
    TidySelection,
    Align(Alignment),
    SelectAll,
    /// Opens the wording of the selected node on its card.
    EditWording,
    /// Dims all that leads neither to the selected node nor from it, or stops doing so.
    ShowPaths,
    /// At that flow point, or else in view.
    AddNote(Option<Point>),
    AddAt(&'static NodeKind, Spot),
    /// Selects a node or an edge of any flow of the file, and brings it into view.
    Reveal(Key),
    /// Glides to a node of any flow of the file if it is out of sight, and leaves the selection alone.
    Follow(Key),
    /// Says where things are shown.
    Survey(leptos::prelude::StoredValue<Option<crate::clipboard::Survey>>),
    /// Brings all of the selected nodes into view.
    ShowSelection,
    /// Brings what `Session::lighting` lights into view, or else the selection.
    ShowLit,
    /// Adds a node in free space, beside the selection if there is one.
    Add(&'static NodeKind),
    /// Adds a node under that point of the window, if the canvas is there.
    Drop(&'static NodeKind, Point),
}

impl Command {
    /// Whether it changes the flow, or starts to.
    pub fn edits(self) -> bool {
        use Command::*;
        matches!(self, Tidy | TidySelection | Align(_) | EditWording | AddNote(_) | AddAt(..) | Add(_) | Drop(..))
    }
}

/// Where a new node goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// Its corner, as a flow point.
    pub at: Point,
    /// The node and the row of the exit that is to lead to it.
    pub after: Option<(Key, usize)>,
}
