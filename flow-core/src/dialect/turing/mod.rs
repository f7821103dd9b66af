//! Viglet Turing ES chat flows.

mod card;
mod catalog;
mod edit;
mod file;
mod graph;
mod recognise;
mod routing;
mod shape;

use super::{Dialect, Template};
use crate::check::Diagnostics;
use crate::convert::{Conversion, Format};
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
        &[file::DEFINITION]
    }

    fn flows(&self, root: At<'_>) -> Vec<FlowFacts> {
        shape::flows(&File::of(root))
    }

    fn title(&self, root: At<'_>) -> Option<String> {
        let file = File::of(root);
        let recipe = file.recipe().and_then(|recipe| file::filled(recipe, "name"));
        recipe.or_else(|| file.flows.first()?.name()).map(Into::into)
    }

    fn check(&self, _root: At<'_>, _view: &View, _found: &mut Diagnostics) {}

    fn export_warnings(&self, _root: At<'_>, _view: &View, _syntax: Syntax) -> Vec<String> {
        Vec::new()
    }

    fn formats(&self) -> &'static [Format] {
        &[]
    }

    fn convert(&self, _root: At<'_>, _view: &View, _to: &Format) -> Result<Conversion, Diagnostics> {
        Ok(Conversion::default())
    }

    fn template(&self) -> Template {
        Template {
            name: "Bike repair booking",
            summary: "A chat that finds out what a bike needs, then books a workshop slot or sends help to the roadside.",
            filename: "bike-repair-booking.chat-flow.json",
            text: include_str!("../../../../assets/templates/bike-repair-booking.chat-flow.json"),
        }
    }
}
