//! The names that Turing reads, and what its prompts can call.

use super::Turing;
use super::catalog::{EDGE, IDENTITY, NodeType, UNKNOWN, settings};
use super::file::{DEFINITION, File, Form};
use super::graph::Step;
use crate::catalog::Field;
use crate::dialect::{Briefings, Map, Model};
use crate::tree::At;
use crate::view::{Flow, View};

const PARTS: &[&str] = &["nodes", "edges", "graph", "chatFlow", DEFINITION];

impl Model for Turing {
    fn maps<'t>(&self, root: At<'t>, _view: &View, visit: &mut dyn FnMut(Map<'_, 't>)) {
        let file = File::of(root);
        let mut visit = |entry, fields: &[&[Field]], other_names| visit(Map { entry, fields, other_names });
        if let Some(recipe) = file.recipe() {
            visit(recipe, &[settings::RECIPE], &["bundle"][..]);
        }
        for flow in file.flows {
            let groups = settings::of(flow);
            let mut holders: Vec<At<'t>> = [flow.entry, flow.settings()].into_iter().chain(flow.graph()).collect();
            holders.dedup_by_key(|holder| holder.key());
            for holder in holders {
                let own = groups.iter().filter(|(_, owner, _)| owner.key() == holder.key());
                visit(holder, &own.map(|(.., fields)| *fields).collect::<Vec<_>>(), PARTS);
            }
            for step in flow.steps() {
                let fields = step.node_type.map_or(&UNKNOWN, NodeType::kind).fields;
                if flow.form == Form::Spec {
                    visit(step.entry, &[IDENTITY, fields], &[]);
                } else {
                    visit(step.entry, &[IDENTITY], &["data", "position"]);
                    step.fields.into_iter().for_each(|data| visit(data, &[fields], &[]));
                }
            }
            flow.links().for_each(|link| visit(link.0, &[EDGE], &[]));
        }
    }

    /// Turing's own rules judge every choice, since what it takes depends on the form of the file.
    fn also_takes(&self, _field: &Field, _text: &str) -> bool {
        true
    }

    /// Tools are defined on the server, so all of them are known only where they are turned off.
    fn briefings<'t>(&self, root: At<'t>, flow: &Flow) -> Briefings<'t> {
        let briefing = |entry: At<'t>| {
            let step = Step::of(entry, if entry.get("data").is_some() { Form::Wire } else { Form::Spec });
            let prompt = step.field("aiInstruction").filter(|_| step.text("toolsEnabled") == Some("false"))?;
            let required = step.field("requiredTools").into_iter().flat_map(At::items).filter_map(At::as_str);
            Some((prompt, required.map(Into::into).collect()))
        };
        let nodes = flow.nodes().iter().filter_map(|node| root.tree().get(node.key));
        Briefings { prompts: nodes.filter_map(briefing).collect(), everywhere: Vec::new() }
    }
}
