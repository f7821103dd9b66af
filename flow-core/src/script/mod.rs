//! A flow's wording as a document to read and rewrite, and as a spreadsheet.

mod copies;
mod parts;
pub(crate) mod quoting;
mod sections;
pub mod sheet;

pub use copies::Copies;
pub use parts::{Fence, Part, Parts, Speech, Voice};
pub use sections::{Line, PAGE, Page, Section, Way};

use crate::catalog::Control;
use crate::search::Passage;

/// What a passage is called within its step.
fn label(passage: &Passage<'_>) -> String {
    let Some(holder) = passage.holder else { return passage.field.label.into() };
    let member = passage.entry.ancestors().find(|at| at.parent().is_some_and(|parent| parent.name() == holder.name));
    let name = member.and_then(|member| match holder.control {
        Control::Named(_) => Some(member.name()),
        Control::Rows(_) => member.text("id").or_else(|| member.text("name")),
        _ => None,
    });
    [Some(holder.label), name, Some(passage.field.label)].into_iter().flatten().collect::<Vec<_>>().join(" › ")
}

/// The step that a passage belongs to, or else its flow.
fn step<'d>(passage: &Passage<'d>) -> &'d str {
    passage.node.map_or(&passage.flow.name, |node| &node.title)
}
