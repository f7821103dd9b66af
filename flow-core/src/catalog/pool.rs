//! Names that are offered in a box, where a field refers to something else in the file.

use crate::tree::At;
use crate::view::Flow;

/// Each value as it is written, with what a designer knows it as, which may be empty.
pub type Names<'t> = Vec<(&'t str, &'t str)>;

#[derive(Debug)]
pub struct Pool {
    pub holds: Holds,
    /// Gets the flow and its entry.
    pub find: for<'t> fn(&'t Flow, At<'t>) -> Names<'t>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Typing a new name makes one. Those that the flow's nodes save are offered beside the declared ones.
    Variables,
    /// Things that are defined elsewhere, with what to say while there are none.
    Members(&'static str),
}

impl PartialEq for Pool {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The maps among `members` that have the text `value`, each known by its text `label`.
pub fn names_in<'t>(members: impl Iterator<Item = At<'t>>, value: &str, label: &str) -> Names<'t> {
    members.filter_map(|member| Some((member.text(value)?, member.text(label).unwrap_or_default()))).collect()
}
