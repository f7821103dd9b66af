use super::loaded::Loaded;
use super::playbook::write;
use super::{Form, SuperDialog, check, conduct, convert, each_flow, loader, tools, warnings};
use crate::check::conduct::{Conduct, Reads};
use crate::check::{Diagnostics, Rule};
use crate::convert::{Conversion, Format};
use crate::dialect::{Examiner, Model};
use crate::syntax::Syntax;
use crate::tools::{NoTools, Tools};
use crate::tree::At;
use crate::view::{Flow, Node, View};

impl Examiner for SuperDialog {
    fn rules(&self) -> &'static [&'static Rule] {
        check::RULES
    }

    fn check(&self, root: At<'_>, view: &View, found: &mut Diagnostics) {
        for (at, form, flow) in each_flow(root, view) {
            check::flow(&Loaded::new(at, form, flow), found);
        }
    }

    fn tool_schemas(&self, root: At<'_>, flow: &Flow, node: Option<&Node>) -> Result<Tools, NoTools> {
        let at = root.tree().get(flow.key).unwrap_or(root);
        let form = Form::of(at);
        let faults = check::load(at, form).faults;
        if faults.has_errors() {
            return Err(NoTools::Faults(faults));
        }
        Ok(tools::build(&Loaded::new(at, form, flow), node.and_then(|node| flow.index_of(node.key))))
    }

    fn export_warnings(&self, root: At<'_>, view: &View, syntax: Syntax) -> Vec<String> {
        warnings::of_file(root, view, syntax)
    }

    fn text_warning(&self, text: &str, syntax: Syntax) -> Option<String> {
        (syntax == Syntax::Json && text.starts_with('\u{feff}')).then(|| {
            "SuperDialog refuses JSON that starts with a byte-order mark. Convert to `superdialog` to drop it.".into()
        })
    }

    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>> {
        each_flow(root, view).map(|(at, form, flow)| conduct::of(at, form, flow, reads)).collect()
    }

    fn convert(&self, root: At<'_>, view: &View, to: &Format) -> Result<Conversion, Diagnostics> {
        convert::file(root, view, to)
    }

    fn print(&self, data: &serde_json::Value, to: &Format, syntax: Syntax) -> String {
        if *to == write::PLAYBOOK { write::print(data, syntax) } else { crate::syntax::print(data, syntax) }
    }

    fn unchecked_data<'t>(&self, root: At<'t>) -> Vec<At<'t>> {
        let is_data = |at: &At<'_>| at.is_map() && ["input_schema", "body", "body_template"].contains(&at.name());
        root.descendants().filter(|at| is_data(at) && !at.ancestors().skip(1).any(|outer| is_data(&outer))).collect()
    }

    fn model(&self) -> &'static dyn Model {
        &Self
    }

    fn loader(&self, root: At<'_>, syntax: Syntax) -> crate::snippet::Loader {
        loader::of(root, syntax)
    }
}
