//! Each form of flow as the editor sees it.

use super::catalog::{self, NodeType, settings};
use super::file::{ChatFlow, File, Form};
use super::graph::{COLUMN_PITCH, Step};
use super::{card, edit, routing};
use crate::catalog::NodeKind;
use crate::dialect::{Section, Shape, Subject};
use crate::edit::{Address, Transaction};
use crate::geometry::Point;
use crate::intent::Refusal;
use crate::naming::unused_name;
use crate::references::Grammar;
use crate::tree::{At, Key};
use crate::view::{Exit, Flow, FlowFacts, Identity, Node, NodeFacts, Positions, Start};
use rustc_hash::FxHashSet;

pub fn flows(file: &File<'_>) -> Vec<FlowFacts> {
    let written: FxHashSet<&str> = file.flows.iter().filter_map(|flow| flow.id()).collect();
    let mut used = FxHashSet::default();
    let facts = |(index, flow): (usize, &ChatFlow<'_>)| {
        let id = match flow.id().filter(|id| used.insert(id.to_string())) {
            Some(id) => id.into(),
            // Each flow of a bundle needs an address, so one without an id of its own goes by its place.
            None if file.flows.len() > 1 => unused_name(&format!("flow-{}", index + 1), |id| written.contains(id)),
            None => String::new(),
        };
        FlowFacts {
            key: flow.entry.key(),
            name: flow.name().or(flow.id()).unwrap_or(settings::UNTITLED).into(),
            id: id.into(),
            shape: flow.form.shape(),
            positions: if flow.form == Form::Spec { Positions::BesideFile } else { Positions::InFile },
            start: Start::Implied(flow.steps().find(|step| step.is(NodeType::Start)).map(|step| step.entry.key())),
            nodes: flow.steps().map(|step| step.entry.key()).collect(),
            edges: routing::edges(*flow),
            mentions: Vec::new(),
        }
    };
    file.flows.iter().enumerate().map(facts).collect()
}

impl Form {
    fn shape(self) -> &'static dyn Shape {
        match self {
            Self::Spec => &Self::Spec,
            Self::Wire => &Self::Wire,
            Self::Legacy => &Self::Legacy,
            Self::Bare => &Self::Bare,
            Self::Payload => &Self::Payload,
        }
    }
}

impl Shape for Form {
    fn label(&self) -> &'static str {
        match self {
            Self::Spec => "Authoring spec",
            Self::Wire => "Chat flow",
            Self::Legacy => "Legacy export",
            Self::Bare => "Bare graph",
            Self::Payload => "Import payload",
        }
    }

    fn palette(&self) -> &'static [&'static NodeKind] {
        &catalog::PALETTE
    }

    fn grammar(&self) -> &'static Grammar {
        &super::references::GRAMMAR
    }

    fn node(&self, node: At<'_>) -> NodeFacts {
        card::facts(node, *self)
    }

    fn has_placeholder_layout(&self, flow: &Flow) -> bool {
        // Any rows of the column will do, since nodes may have been deleted or reordered.
        let is_in_column = |at: Point| at.x == 0.0 && at.y % COLUMN_PITCH as f64 == 0.0;
        let has_column = flow.nodes().iter().all(|node| node.position.is_none_or(is_in_column));
        *self != Self::Spec && flow.nodes().len() > 1 && has_column
    }

    fn sections(&self, root: At<'_>, flow: &Flow, subject: Subject<'_>) -> Vec<Section> {
        let untitled = |owner, fields| Section { title: None, owner, fields };
        match subject {
            Subject::Flow => {
                let flow = root.tree().get(flow.key).map(|entry| ChatFlow { entry, form: *self });
                let recipe = File::of(root).recipe().map(|recipe| (Some("Recipe"), recipe, settings::RECIPE));
                let groups = flow.into_iter().flat_map(settings::of).chain(recipe);
                groups.map(|(title, owner, fields)| Section { title, owner: owner.key().into(), fields }).collect()
            }
            Subject::Node(node) if node.identity == Identity::None => Vec::new(),
            Subject::Node(node) => vec![
                untitled(Address::new(node.key, self.path_to_fields()), node.kind.fields),
                untitled(node.key.into(), catalog::IDENTITY),
            ],
            Subject::Edge(edge) => vec![untitled(edge.key.into(), catalog::EDGE)],
        }
    }

    fn drawn_names(&self, subject: Subject<'_>) -> &'static [&'static str] {
        match subject {
            Subject::Flow => &["nodes", "edges"],
            Subject::Node(_) => &["type"],
            Subject::Edge(_) => &[],
        }
    }

    fn calls<'t>(&self, node: At<'t>) -> Vec<&'t str> {
        Step::of(node, *self).sub_flows().collect()
    }

    fn add_node(&self, change: &mut Transaction<'_>, flow: &Flow, kind: &'static NodeKind) -> Result<Key, Refusal> {
        edit::add_node(change, flow, *self, kind)
    }

    fn connect(
        &self,
        change: &mut Transaction<'_>,
        flow: &Flow,
        from: &Node,
        exit: Option<&Exit>,
        to: &Node,
    ) -> Result<Key, Refusal> {
        let handle = exit.and_then(|exit| from.port(exit)).map_or(routing::BLANK, |port| &port.handle);
        edit::connect(change, flow, *self, from, handle, to)
    }

    fn after_field_change(&self, change: &mut Transaction<'_>, flow: &Flow, node: &Node) -> Result<(), Refusal> {
        edit::after_field_change(change, flow, *self, node)
    }
}
