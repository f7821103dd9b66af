use super::{Vfdl, check, conduct, loader, schemas, warnings};
use crate::check::conduct::{Conduct, Reads};
use crate::check::{Diagnostics, Rule};
use crate::convert::{Conversion, Format, Part};
use crate::dialect::{Examiner, Model};
use crate::syntax::Syntax;
use crate::tools::{NoTools, Tools};
use crate::tree::At;
use crate::view::{Flow, Node, View};

impl Examiner for Vfdl {
    fn rules(&self) -> &'static [&'static Rule] {
        check::RULES
    }

    fn check(&self, root: At<'_>, view: &View, found: &mut Diagnostics) {
        view.flows().iter().for_each(|flow| check::check(root, flow, found));
    }

    fn unchecked_data<'t>(&self, root: At<'t>) -> Vec<At<'t>> {
        check::unchecked_data(root)
    }

    fn export_warnings(&self, root: At<'_>, view: &View, _syntax: Syntax) -> Vec<String> {
        warnings::of_file(root, view)
    }

    fn text_warning(&self, text: &str, syntax: Syntax) -> Option<String> {
        if syntax == Syntax::TypeScript {
            return Some("The VFDL engine cannot load TypeScript. Convert to `vfdl` first.".into());
        }
        (syntax == Syntax::Json && text.contains('\t'))
            .then(|| "The VFDL engine refuses JSON that is laid out with tabs. Convert to `vfdl` first.".into())
    }

    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>> {
        view.flows().iter().map(|flow| conduct::of(root, flow, reads)).collect()
    }

    fn convert(&self, root: At<'_>, _view: &View, _to: &Format) -> Result<Conversion, Diagnostics> {
        let faults = check::load(root).faults;
        if faults.has_errors() {
            return Err(faults);
        }
        let notes = vec!["Any comments are left out, and aliases are written in full.".into()];
        Ok(Conversion { parts: vec![Part { name: None, data: root.to_json() }], notes, ledger: None })
    }

    fn tool_schemas(&self, root: At<'_>, _flow: &Flow, node: Option<&Node>) -> Result<Tools, NoTools> {
        let faults = check::load(root).faults;
        if faults.has_errors() {
            return Err(NoTools::Faults(faults));
        }
        Ok(schemas::build(root, node.map(|node| &*node.id)))
    }

    fn model(&self) -> &'static dyn Model {
        &Self
    }

    fn loader(&self, _root: At<'_>, syntax: Syntax) -> crate::snippet::Loader {
        loader::of(syntax)
    }
}
