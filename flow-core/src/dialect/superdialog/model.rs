//! The names that SuperDialog reads, and what its prompts can call.

use super::spellings::{self, Spellings};
use super::{Form, SuperDialog, catalog, each_flow, hand_built, react_flow};
use crate::catalog::Field;
use crate::dialect::{Briefings, Map, Model};
use crate::tree::At;
use crate::view::{Flow, Role, View};

impl Model for SuperDialog {
    fn maps<'t>(&self, root: At<'t>, view: &View, visit: &mut dyn FnMut(Map<'_, 't>)) {
        for (flow, form, _) in each_flow(root, view) {
            let mut each = |entries: &mut dyn Iterator<Item = At<'t>>, fields: &[&[Field]], other_names| {
                entries.for_each(|entry| visit(Map { entry, fields, other_names }));
            };
            let (whole, nodes, edges) = (std::iter::once(flow), flow.list("nodes"), flow.list("edges"));
            match form {
                Form::Native => {
                    each(&mut { whole }, &[catalog::FLOW, &[catalog::GLOBAL_EDGES]], &["nodes"]);
                    each(&mut { nodes }, &[catalog::NODE, &[catalog::NODE_EDGES]], &[]);
                }
                Form::HandBuilt => {
                    each(&mut { whole }, &[catalog::FLOW, &[catalog::GLOBAL_EDGES]], &["nodes", "edges"]);
                    each(&mut { nodes }, &[hand_built::NODE, catalog::NODE], &[]);
                    each(&mut { edges }, &[hand_built::EDGE, catalog::EDGE], &[]);
                }
                Form::ReactFlow => {
                    const PARTS: &[&str] = &["nodes", "edges", "config", "globalConfig"];
                    each(&mut { whole }, &[&places(spellings::FLOW, &[])], PARTS);
                    for name in ["config", "globalConfig"] {
                        each(&mut flow.get(name).into_iter(), &[&places(spellings::FLOW, &[name])], &[]);
                    }
                    let data = |owner: At<'t>| owner.get("data");
                    let mode = Field { within: &[], ..spellings::RESPONSE_MODE };
                    each(&mut nodes.clone().filter_map(data), &[&places(spellings::NODE, &["data"]), &[mode]], &[]);
                    each(&mut edges.clone().filter_map(data), &[&places(spellings::EDGE, &["data"])], &[]);
                    each(&mut { nodes }, &[&[catalog::ID]], &["data", "position"]);
                    each(&mut { edges }, &[&places(spellings::EDGE, &[]), react_flow::EDGE_ENDS], &["data"]);
                }
            }
        }
    }

    fn also_takes(&self, field: &Field, text: &str) -> bool {
        match field.name {
            "type" => text == "null",
            "agent_gender" | "method" => true,
            _ => false,
        }
    }

    fn briefings<'t>(&self, root: At<'t>, flow: &Flow) -> Briefings<'t> {
        let (tree, mut briefings) = (root.tree(), Briefings::default());
        let Some(whole) = tree.get(flow.key) else { return briefings };
        let names =
            |owner: At<'t>, list| owner.list(list).flat_map(|item| [item.text("id"), item.text("name")]).flatten();
        // An action runs by itself, but a prompt may well speak of calling it.
        briefings
            .everywhere
            .extend(["tools", "actions", "global_actions"].into_iter().flat_map(|list| names(whole, list)));
        for (node, entry) in flow.nodes().iter().filter_map(|node| Some((node, tree.get(node.key)?))) {
            let exits = flow.edges_from(node).filter_map(|edge| tree.get(edge.key)?.text("id"));
            if node.role == Role::Anywhere {
                briefings.everywhere.extend(exits);
            } else if let Some(prompt) = hand_built::PROMPT.find(entry).or_else(|| spellings::INSTRUCTION.read(entry)) {
                briefings.prompts.push((prompt, exits.chain(names(entry, "tools")).map(Into::into).collect()));
            }
        }
        briefings
    }
}

/// The spellings that stand `within` their owner, as fields of that inner map.
fn places(spelt: &[Spellings], within: &[&str]) -> Vec<Field> {
    let places = spelt.iter().flat_map(|field| field.places).filter(|place| place.within == within);
    places.map(|place| Field { within: &[], ..*place }).collect()
}
