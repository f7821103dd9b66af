//! Viglet Turing ES chat flows.

mod card;
mod catalog;
mod check;
mod clip;
mod conduct;
mod convert;
mod edit;
mod export_warnings;
mod file;
mod flows;
mod graph;
mod loader;
mod model;
mod notes;
mod recognise;
mod references;
mod routing;
mod shape;
mod spel;
mod template;

use super::{Dialect, Template};
use crate::check::conduct::{Conduct, Reads};
use crate::check::{Diagnostics, Rule};
use crate::clipboard::Clipper;
use crate::convert::{Conversion, Format};
use crate::flows::Bundler;
use crate::syntax::Syntax;
use crate::tree::At;
use crate::view::{FlowFacts, View};
use file::File;

pub(super) struct Turing;

impl Dialect for Turing {
    fn id(&self) -> &'static str {
        "turing"
    }

    fn label(&self) -> &'static str {
        "Turing"
    }

    fn recognises(&self, root: At<'_>) -> bool {
        recognise::is_turing(root)
    }

    fn explain_relative(&self, root: At<'_>) -> Option<String> {
        recognise::explain_relative(root)
    }

    fn embedded_names(&self) -> &'static [&'static str] {
        &[file::DEFINITION, file::INHERITANCE]
    }

    fn flows(&self, root: At<'_>) -> Vec<FlowFacts> {
        shape::flows(&File::of(root))
    }

    fn title(&self, root: At<'_>) -> Option<String> {
        let file = File::of(root);
        let recipe = file.recipe().and_then(|recipe| file::filled(recipe, "name"));
        recipe.or_else(|| file.flows.first()?.name()).map(Into::into)
    }

    fn rules(&self) -> &'static [&'static Rule] {
        &check::RULES
    }

    fn check(&self, root: At<'_>, _view: &View, found: &mut Diagnostics) {
        check::all(&File::of(root), check::Purpose::Lint, found);
    }

    fn export_warnings(&self, root: At<'_>, _view: &View, syntax: Syntax) -> Vec<String> {
        export_warnings::of(&File::of(root), syntax)
    }

    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>> {
        File::of(root).flows.into_iter().zip(view.flows()).map(|(chat, flow)| conduct::of(chat, flow, reads)).collect()
    }

    fn formats(&self) -> &'static [Format] {
        convert::FORMATS
    }

    fn convert(&self, root: At<'_>, _view: &View, to: &Format) -> Result<Conversion, Diagnostics> {
        convert::convert(&File::of(root), to)
    }

    fn clipper(&self) -> &'static dyn Clipper {
        &Self
    }

    fn bundler(&self) -> Option<&'static dyn Bundler> {
        Some(&Self)
    }

    fn model(&self) -> &'static dyn super::Model {
        &Self
    }

    fn empty_flow(&self) -> &'static str {
        "{\n  \"name\": \"Untitled flow\",\n  \"graph\": {\n    \"nodes\": [],\n    \"edges\": []\n  }\n}\n"
    }

    fn loader(&self, root: At<'_>, syntax: Syntax) -> crate::snippet::Loader {
        loader::of(&File::of(root), syntax)
    }

    fn template(&self) -> Template {
        Template {
            name: "Returns and exchanges",
            summary: "A shop's chat that takes a return, and branches into an exchange or a refund.",
            filename: "returns.chat-flow.json",
            text: include_str!("../../../../assets/templates/returns.chat-flow.json"),
        }
    }
}
