//! Copying nodes as text, and pasting them into any flow of their dialect.
//!
//! A clip is a small flow file of its own. Pasting opens it, edits it until nothing in it clashes with the
//! destination, and then adds its entries there.

mod copy;
mod fitting;
mod literals;
mod names;
mod paste;

pub use copy::{Copied, copy};
pub use fitting::Fitting;
pub(crate) use literals::data;
pub(crate) use names::Names;
pub use paste::Paste;

use crate::document::Document;
use crate::edit::Transaction;
use crate::geometry::Point;
use crate::intent::Refusal;
use crate::tree::At;
use crate::view::{Edge, Flow};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// What a dialect knows about copying and pasting.
pub trait Clipper {
    /// A flow file that holds only the copied entries, in their order, and what they need.
    fn excerpt(&self, copied: &Copied<'_>) -> Json;

    /// `clip` written as the flow `home` is, unless it is so already. Its nodes keep their order.
    fn reshape(&self, _clip: &Document, _home: At<'_>) -> Result<Option<Json>, Refusal> {
        Ok(None)
    }

    /// Makes an edge that is written inside its node lead nowhere.
    fn loosen(&self, change: &mut Transaction<'_>, clip: &Flow, edge: &Edge) -> Result<(), Refusal> {
        clip.shape.disconnect(change, clip, edge)
    }

    /// Renames what would clash, apart from nodes, and says where each entry of the clip goes.
    fn fit(&self, fitting: &mut Fitting<'_>) -> Result<(), Refusal>;
}

/// What the clipboard holds.
#[derive(Serialize, Deserialize)]
struct Clip {
    /// The id of the dialect.
    turnwise_nodes: String,
    shape: String,
    /// Where each node was shown.
    corners: Vec<Point>,
    /// The nodes that were not copied, but to which copied ones lead.
    left_behind: Vec<String>,
    flow: Json,
}
