//! A flow's wording as a document to read and rewrite, and as a spreadsheet.

mod copies;
mod parts;
pub(crate) mod quoting;
mod sections;
pub mod sheet;

pub use copies::Copies;
pub use parts::{Fence, Part, Parts, Speech, Voice};
pub use sections::{Line, PAGE, Page, Section, Way};

use crate::catalog::{Control, Field, Worded};
use crate::search::Passage;
use crate::tree::At;

/// What a passage is called within its step.
fn label(passage: &Passage<'_>) -> String {
    // In data of any shape, such as a schema, a text is known by what it describes.
    let described =
        passage.entry.parent().map(At::name).filter(|name| {
            matches!(passage.field.worded, Worded::Under(_)) && !["", passage.field.name].contains(name)
        });
    let member = passage.holder.and_then(|holder| member_name(passage.entry, holder));
    let names = [passage.holder.map(|holder| holder.label), member, Some(passage.field.label), described];
    names.into_iter().flatten().collect::<Vec<_>>().join(" › ")
}

/// Which member of the list or map `holder` an entry is in.
fn member_name<'d>(entry: At<'d>, holder: &Field) -> Option<&'d str> {
    let member = entry.ancestors().find(|at| at.parent().is_some_and(|parent| parent.name() == holder.name))?;
    match holder.control {
        Control::Named(_) => Some(member.name()),
        Control::Rows(_) => member.text("id").or_else(|| member.text("name")),
        _ => None,
    }
}

/// The step that a passage belongs to, or else its flow.
fn step<'d>(passage: &Passage<'d>) -> &'d str {
    passage.node.map_or(&passage.flow.name, |node| &node.title)
}
