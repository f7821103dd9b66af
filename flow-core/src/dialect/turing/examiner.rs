use super::file::File;
use super::{Turing, check, conduct, convert, export_warnings, loader};
use crate::check::conduct::{Conduct, Reads};
use crate::check::{Diagnostics, Rule};
use crate::convert::{Conversion, Format};
use crate::dialect::{Examiner, Model};
use crate::syntax::Syntax;
use crate::tree::At;
use crate::view::View;

impl Examiner for Turing {
    fn rules(&self) -> &'static [&'static Rule] {
        &check::RULES
    }

    fn check(&self, root: At<'_>, _view: &View, found: &mut Diagnostics) {
        check::all(&File::of(root), check::Purpose::Lint, found);
    }

    fn check_as_code(&self, root: At<'_>, found: &mut Diagnostics) {
        check::typed::check(&File::of(root), found);
    }

    fn export_warnings(&self, root: At<'_>, _view: &View, syntax: Syntax) -> Vec<String> {
        export_warnings::of(&File::of(root), syntax)
    }

    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>> {
        File::of(root).flows.into_iter().zip(view.flows()).map(|(chat, flow)| conduct::of(chat, flow, reads)).collect()
    }

    fn convert(&self, root: At<'_>, _view: &View, to: &Format) -> Result<Conversion, Diagnostics> {
        convert::convert(&File::of(root), to)
    }

    fn model(&self) -> &'static dyn Model {
        &Self
    }

    fn loader(&self, root: At<'_>, syntax: Syntax) -> crate::snippet::Loader {
        loader::of(&File::of(root), syntax)
    }
}
