//! What the shared rules on keys, values and prompts need to know of a format.

use crate::catalog::Field;
use crate::tree::At;
use crate::view::{Flow, View};
use std::borrow::Cow;

pub trait Model {
    /// Visits the maps of the file that its fields do not lead to, such as each flow, node and edge.
    fn maps<'t>(&self, root: At<'t>, view: &View, visit: &mut dyn FnMut(Map<'_, 't>));

    /// Whether upstream understands `text` in that field, although it is not among its choices.
    fn also_takes(&self, _field: &Field, _text: &str) -> bool {
        false
    }

    /// The prompts of a flow for which the file tells all that the model can call.
    fn briefings<'t>(&self, root: At<'t>, flow: &Flow) -> Briefings<'t>;
}

/// A map, with every name that upstream reads in it.
#[derive(Clone, Copy)]
pub struct Map<'m, 't> {
    pub entry: At<'t>,
    pub fields: &'m [&'m [Field]],
    /// Those that are no field of the catalog.
    pub other_names: &'m [&'static str],
}

#[derive(Default)]
pub struct Briefings<'t> {
    /// Each node's prompt, with the exits and tools of that node.
    pub prompts: Vec<(At<'t>, Vec<Cow<'t, str>>)>,
    /// The exits and tools that every node has.
    pub everywhere: Vec<&'t str>,
}
