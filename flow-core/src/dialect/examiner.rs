//! What a format knows about its runtime's faults and its other shapes.

use super::Model;
use crate::check::conduct::{Conduct, Reads};
use crate::check::{Diagnostics, Rule};
use crate::convert::{Conversion, Format};
use crate::tools::{NoTools, Tools};
use crate::tree::At;
use crate::view::{Flow, Node, View};

pub trait Examiner: Send + Sync {
    /// The rules that `check` reports, apart from the shared ones.
    fn rules(&self) -> &'static [&'static Rule] {
        &[]
    }

    fn check(&self, root: At<'_>, view: &View, found: &mut Diagnostics);

    /// Adds what upstream's types refuse in a flow that is written as code.
    fn check_as_code(&self, _root: At<'_>, _found: &mut Diagnostics) {}

    /// The entries whose content upstream passes on without looking at its types.
    fn unchecked_data<'t>(&self, _root: At<'t>) -> Vec<At<'t>> {
        Vec::new()
    }

    /// How each of the view's flows runs, for the shared rules.
    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>>;

    /// What upstream would refuse or drop in this file apart from its faults, one sentence each.
    fn export_warnings(&self, root: At<'_>, view: &View, syntax: crate::syntax::Syntax) -> Vec<String>;

    /// Why upstream would refuse the file for the way in which its text is saved.
    fn text_warning(&self, _text: &str, _syntax: crate::syntax::Syntax) -> Option<String> {
        None
    }

    /// `to` is one of the dialect's `formats`. Fails with every fault that stands in the way.
    fn convert(&self, root: At<'_>, view: &View, to: &Format) -> Result<Conversion, Diagnostics>;

    /// The text of a file in the format `to`.
    fn print(&self, data: &serde_json::Value, _to: &Format, syntax: crate::syntax::Syntax) -> String {
        crate::syntax::print(data, syntax)
    }

    /// The function tools that upstream offers a model in `flow`, or those meant for one node of it.
    fn tool_schemas(&self, _root: At<'_>, _flow: &Flow, _node: Option<&Node>) -> Result<Tools, NoTools> {
        Err(NoTools::NotInFormat)
    }

    /// How its runtime takes in a published file such as this one.
    fn loader(&self, root: At<'_>, syntax: crate::syntax::Syntax) -> crate::snippet::Loader;

    fn model(&self) -> &'static dyn Model;
}
