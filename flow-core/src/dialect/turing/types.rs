//! The authoring spec and the wire forms as types.

use super::Turing;
use super::catalog::{EDGE, IDENTITY, NodeType, PALETTE, settings};
use super::file::{DEFINITION, INHERITANCE};
use crate::catalog::{Choice, Control, Field, NodeKind, Presence, choice};
use crate::schema::Others::{Allowed, Refused};
use crate::schema::{Definitions, Describer, Property, Schema, Type, properties};

impl Describer for Turing {
    fn brief(&self) -> &'static crate::generate::Brief {
        &super::brief::BRIEF
    }

    fn schemas(&self) -> &'static [Schema] {
        &[
            Schema {
                id: "turing",
                help: "JSON Schema of a Turing chat flow, bundle, import payload or recipe",
                filename: "turing.schema.json",
                write: wire_schema,
            },
            Schema {
                id: "turing-spec",
                help: "JSON Schema of a Turing authoring spec",
                filename: "turing-spec.schema.json",
                write: spec_schema,
            },
            Schema {
                id: "turing-ts",
                help: "TypeScript declarations of @viglet/turing-flow-dsl",
                filename: "turing-flow-dsl.d.ts",
                write: declarations,
            },
        ]
    }
}

fn spec_schema() -> String {
    let mut named = Definitions::default();
    let own = Property::optional("$schema", "Where an editor finds this schema.", Type::Text);
    let flow = spec(&mut named, Some(own));
    named.json_schema("Turing authoring spec", &flow.clone().or(flow.list()))
}

fn wire_schema() -> String {
    let mut named = Definitions::default();
    let (wire, payload) = (wire(&mut named), payload(&mut named));
    let flow = named.name("Flow", Type::ByKey("chatFlow", Box::new([payload, wire])));
    let mut recipe = properties(settings::RECIPE, Allowed);
    recipe.push(Property::required("bundle", "The flows that the recipe installs.", flow.clone().list()));
    let file = Type::ByKey("bundle", Box::new([Type::Object(recipe, Allowed), flow.clone()]));
    named.json_schema("Turing chat flow", &file.or(flow.list()))
}

fn declarations() -> String {
    let mut named = Definitions::default();
    spec(&mut named, None);
    wire(&mut named);
    include_str!("dsl.d.ts").replacen("  // The types.\n", &named.typescript(), 1)
}

fn spec(named: &mut Definitions, extra: Option<Property>) -> Type {
    let node = nodes(named, "Node", spec_node);
    let node = named.name("NodeSpec", node);
    let edge = named.name("EdgeSpec", Type::Object(properties(EDGE, Refused), Refused));
    let mut flow = properties(settings::usual().chain(settings::DECLARATIONS), Refused);
    flow.extend(graph(node, edge));
    flow.extend(server_settings().into_iter().chain(extra));
    named.name("FlowSpec", Type::Object(flow, Refused))
}

fn graph(node: Type, edge: Type) -> [Property; 2] {
    [
        Property::required("nodes", "The steps of the conversation, of which exactly one is a start.", node.list()),
        Property::required("edges", "The ways from node to node. Their order matters.", edge.list()),
    ]
}

fn server_settings() -> Vec<Property> {
    let written = |field: &Field| match field.name {
        INHERITANCE => Field { control: Control::Line, ..*field },
        _ => *field,
    };
    properties(&settings::of_server().map(written).collect::<Vec<_>>(), Allowed)
}

/// A union on `type`, in which each kind has a name, such as `AiQuestionNode`.
fn nodes(named: &mut Definitions, suffix: &str, describe: fn(&NodeKind) -> Type) -> Type {
    let case = |kind: &&NodeKind| {
        let (initial, rest) = kind.id.split_at(1);
        (kind.id, named.name(format!("{}{rest}{suffix}", initial.to_uppercase()), describe(kind)))
    };
    let kinds = PALETTE.iter().map(|kind| choice(kind.id, kind.help)).collect();
    let tag = Property::required("type", "What the node does.", Type::OneOf(kinds));
    Type::Tagged(Box::new(tag), PALETTE.iter().map(case).collect())
}

fn identity(kind: &NodeKind) -> Vec<Property> {
    narrowed(properties(IDENTITY, Refused), "type", choice(kind.id, kind.help))
}

fn narrowed(mut all: Vec<Property>, name: &str, only: Choice) -> Vec<Property> {
    all.iter_mut().filter(|it| it.name == name).for_each(|it| it.value = Type::OneOf(vec![only]));
    all
}

fn spec_node(kind: &NodeKind) -> Type {
    let node_type = NodeType::named(kind.id);
    let written = |needed: Option<&str>| {
        let field = |field: &Field| match field.name {
            name if Some(name) == needed => field.required(),
            // Both kinds of switch have one type of option.
            "switchOptions" => super::catalog::SUB_FLOW_OPTIONS,
            _ => *field,
        };
        let mut own = properties(&kind.fields.iter().map(field).collect::<Vec<_>>(), Refused);
        let is_copied = |name| name == "label" || node_type.is_some_and(|it| it.copied().contains(&name));
        for dropped in own.iter_mut().filter(|it| !is_copied(it.name)) {
            dropped.help.push_str(" `turnwise build` keeps this, but Turing's own transpiler does not.");
        }
        [identity(kind), own].concat()
    };
    // A choice that must be made, such as where a tool is, may call for another field.
    let decisive = kind.fields.iter().find_map(|field| match (field.presence, field.control) {
        (Presence::Required, Control::Choice(choices)) => Some((field, choices)),
        _ => None,
    });
    let Some((field, choices)) = decisive else { return Type::Object(written(None), Refused) };
    let case = |chosen: &Choice| {
        let needed = node_type.and_then(|it| it.also_needs(|name| (name == field.name).then_some(chosen.value)));
        (chosen.value, Type::Object(narrowed(written(needed), field.name, *chosen), Refused))
    };
    let tag = Property::required(field.name, field.help, Type::OneOf(choices.into()));
    Type::Tagged(Box::new(tag), choices.iter().map(case).collect())
}

fn wire(named: &mut Definitions) -> Type {
    let node = nodes(named, "WireNode", wire_node);
    let node = named.name("WireNode", node);
    let edge = named.name("WireEdge", Type::Object(properties(EDGE, Allowed), Allowed));
    let mut flow = properties(settings::usual().chain(settings::DECLARATIONS), Allowed);
    flow.push(Property::required("graph", "The nodes and edges.", Type::Object(graph(node, edge).into(), Allowed)));
    named.name("WireFlow", Type::Object(flow, Allowed))
}

fn wire_node(kind: &NodeKind) -> Type {
    // The engine does without whatever has a default.
    let field = |field: &Field| if field.default.is_some() { field.nullable() } else { *field };
    let mut data = properties(&kind.fields.iter().map(field).collect::<Vec<_>>(), Allowed);
    data.push(Property::optional("type", "Repeats the node's type.", Type::Text));
    let corner = [("x", "From the left."), ("y", "From the top.")];
    let corner = corner.map(|(name, help)| Property::required(name, help, Type::Number));
    let mut node = identity(kind);
    node.push(Property::optional("position", "Its place on the canvas.", Type::Object(corner.into(), Allowed)));
    node.push(Property::required("data", "Its fields.", Type::Object(data, Allowed)));
    Type::Object(node, Allowed)
}

fn payload(named: &mut Definitions) -> Type {
    let usual = settings::usual().filter(|field| field.name != settings::GUARDRAIL.name);
    let mut flow = properties(usual.chain([&settings::SERVER_GUARDRAIL]), Allowed);
    flow.extend(server_settings());
    flow.push(Property::required(DEFINITION, "The nodes and edges, as JSON text.", Type::Text));
    let mut payload = properties(settings::DECLARATIONS, Allowed);
    payload.push(Property::required("chatFlow", "The flow as the server stores it.", Type::Object(flow, Allowed)));
    named.name("ImportPayload", Type::Object(payload, Allowed))
}
