//! Viglet Turing ES chat flows.

pub mod api;
mod brief;
mod card;
mod catalog;
mod check;
mod clip;
mod conduct;
mod convert;
pub mod deploy;
mod edit;
mod engine;
mod examiner;
mod export_warnings;
mod file;
mod flows;
mod graph;
mod java;
mod loader;
mod matching;
mod model;
mod neutral;
mod notes;
mod recognise;
mod references;
mod routing;
mod shape;
mod spel;
mod template;
mod transpile;
mod types;
mod validation;

use super::Dialect;
use crate::clipboard::Clipper;
use crate::convert::Format;
use crate::flows::Bundler;
use crate::tree::At;
use crate::view::FlowFacts;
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

    fn recognises_code(&self, root: At<'_>) -> bool {
        recognise::has_frame(root)
    }

    fn explain_relative(&self, root: At<'_>) -> Option<String> {
        recognise::explain_relative(root)
    }

    fn embedded_names(&self) -> &'static [&'static str] {
        &[file::DEFINITION, file::INHERITANCE]
    }

    fn silent_suffixes(&self) -> &'static [&'static str] {
        &[convert::WIRE.suffix, convert::SPEC.suffix]
    }

    fn flows(&self, root: At<'_>) -> Vec<FlowFacts> {
        shape::flows(&File::of(root))
    }

    fn title(&self, root: At<'_>) -> Option<String> {
        let file = File::of(root);
        let recipe = file.recipe().and_then(|recipe| file::filled(recipe, "name"));
        recipe.or_else(|| file.flows.first()?.name()).map(Into::into)
    }

    fn formats(&self) -> &'static [Format] {
        convert::FORMATS
    }

    fn clipper(&self) -> &'static dyn Clipper {
        &Self
    }

    fn bundler(&self) -> Option<&'static dyn Bundler> {
        Some(&Self)
    }

    fn empty_flow(&self) -> &'static str {
        "{\n  \"name\": \"Untitled flow\",\n  \"graph\": {\n    \"nodes\": [],\n    \"edges\": []\n  }\n}\n"
    }
}
