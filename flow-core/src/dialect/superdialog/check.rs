//! The faults that stop SuperDialog from loading or running a flow.

use super::spellings::{self, Spellings};
use super::{Form, catalog, hand_built, react_flow};
use crate::catalog::{Field, Reading};
use crate::check::Diagnostics;
use crate::check::names::{quoted, repeats};
use crate::check::pydantic::{Loader, is_truthy};
use crate::tree::{At, Children};
use crate::view::{Flow, Reference, Start};

/// The runtime turns each edge id into a method of its machine, where these names are taken.
const RESERVED_EDGE_IDS: &str = "apply_transition assist build_node_scope chat_ctx classify_node_type context \
    current_node current_state execute_tool fire_initial_on_enter fire_initial_on_enter_actions flow_state from_flow \
    get_enriched_instructions get_tools_for_node has_trigger inject_system is_complete is_global_edge \
    is_node_completed load_chat_ctx load_flow_state mark_node_spoken may_trigger on_language_change process_turn \
    push_language_trace request_transition set_language state trigger";

const NODES: Field = Field { name: "nodes", ..catalog::NODE_EDGES }.read(Reading::Free).required();
const EDGES: Field = catalog::NODE_EDGES.read(Reading::Free);

pub fn load(flow: At<'_>, form: Form) -> Loader<'_> {
    let mut loader = Loader::default();
    match form {
        Form::Native => {
            loader.model(flow, "flow", &[catalog::FLOW, &[NODES, catalog::GLOBAL_EDGES]]);
            for node in items(&mut loader, flow, "nodes") {
                loader.model(node, "node", &[catalog::NODE, &[catalog::NODE_EDGES]]);
            }
        }
        Form::HandBuilt => load_hand_built(&mut loader, flow),
        Form::ReactFlow => load_react_flow(&mut loader, flow),
    }
    loader
}

fn items<'t>(loader: &mut Loader<'t>, flow: At<'t>, name: &str) -> Children<'t> {
    flow.get(name).map(|list| loader.items(list)).unwrap_or_default()
}

/// Native fields may stand beside the form's own, and a conversion keeps them.
fn load_hand_built<'t>(loader: &mut Loader<'t>, flow: At<'t>) {
    let with_native = |own: &[Field], native: &[Field]| -> Vec<Field> {
        let is_own = |name| own.iter().any(|field| field.name == name || field.spellings.contains(&name));
        own.iter().chain(native.iter().filter(|field| !is_own(field.name))).copied().collect()
    };
    loader.model(
        flow,
        "flow",
        &[&with_native(hand_built::FLOW, catalog::FLOW), &[NODES, EDGES, catalog::GLOBAL_EDGES]],
    );
    let (node, edge) = (with_native(hand_built::NODE, catalog::NODE), with_native(hand_built::EDGE, catalog::EDGE));
    items(loader, flow, "nodes").for_each(|at| loader.model(at, "node", &[&node]));
    items(loader, flow, "edges").for_each(|at| loader.model(at, "exit", &[&edge]));
}

/// Only what the importer picks up reaches the model.
fn load_react_flow<'t>(loader: &mut Loader<'t>, flow: At<'t>) {
    let picked = |loader: &mut Loader<'t>, owner: At<'t>, wrapper, spelt: &[Spellings], fixed: &[Field]| {
        let holders = [Some(owner), owner.get(wrapper).filter(|map| is_truthy(*map))];
        holders.into_iter().flatten().filter(|at| !at.is_map()).for_each(|at| loader.wrong_type(at, "a map"));
        // Any value at all will do for `isFinal`.
        let spelt = spelt.iter().filter(|field| field.native != catalog::IS_FINAL.name);
        let fixed = fixed.iter().filter_map(|field| Some((field, field.find(owner)?)));
        spelt
            .filter_map(|field| field.winner(owner))
            .chain(fixed)
            .for_each(|(field, entry)| loader.field(entry, field));
    };
    picked(loader, flow, "config", spellings::FLOW, &[]);
    let reaches_global_config = spellings::SYSTEM_PROMPT.read(flow).is_none();
    if let Some(config) = flow.get("globalConfig").filter(|config| reaches_global_config && !config.is_map()) {
        loader.wrong_type(config, "a map");
    }
    let items = |loader: &mut Loader<'t>, name| {
        flow.get(name).filter(|list| !is_hollow(*list)).map(|list| loader.items(list)).unwrap_or_default()
    };
    items(loader, "nodes").for_each(|node| picked(loader, node, "data", spellings::NODE, &[catalog::ID]));
    for edge in items(loader, "edges") {
        picked(loader, edge, "data", spellings::EDGE, react_flow::EDGE_ENDS);
        // When every spelling of these two is empty, the last is passed on unless it is null.
        for field in [spellings::INPUT_SCHEMA, spellings::GUARD] {
            if let (None, Some(last)) = (field.read(edge), field.places.last()) {
                last.find(edge).into_iter().for_each(|entry| loader.field(entry, last));
            }
        }
        edge.get("source").filter(|source| source.value().is_container()).into_iter().for_each(|at| loader.text(at));
    }
}

/// Whether it is `""` or `{}`, which the importer loops over as it does over an empty list.
fn is_hollow(list: At<'_>) -> bool {
    !is_truthy(list) && (list.is_map() || list.as_str().is_some())
}

pub fn graph(at: At<'_>, form: Form, flow: &Flow, found: &mut Diagnostics) {
    start(at, form, flow, found);
    repeated_nodes(at, found);
    for edge in flow.edges() {
        if let Some((key, name)) = unknown(at, flow, &edge.target, found) {
            found.error("unknown-target", key, format!("this exit leads to a node that does not exist: {name}"));
        }
        let source = edge.source.as_ref().and_then(|source| source.address().find(at));
        let is_nameless = |source: At<'_>| !source.value().is_container() && source.as_str().is_none_or(str::is_empty);
        if form == Form::ReactFlow && edge.from.is_none() && source.is_none_or(is_nameless) {
            found.warning("unknown-source", edge.key, "this exit leaves no node, so it is dropped");
        }
        if let Some((key, name)) = edge.source.as_ref().and_then(|source| unknown(at, flow, source, found)) {
            found.warning("unknown-source", key, format!("this exit is dropped, as its node does not exist: {name}"));
        }
    }
    for node in flow.nodes() {
        let ids = flow.edges_from(node).filter_map(|edge| at.tree().get(edge.key)?.get("id"));
        edge_ids(ids.filter_map(|id| Some((id.as_str()?, id))).collect(), found);
    }
    match (form, react_flow::marker(at)) {
        (Form::Native, Some(marker)) => {
            let message = "this makes `Flow.from_file` take the flow for a React Flow export and blank every node";
            found.warning("react-flow-marker", marker.key(), message);
        }
        (Form::ReactFlow, None) => {
            let message = "this flow needs `initialNodeId` or an edge, or it is not known for a React Flow export";
            found.error("missing-field", at.key(), message);
        }
        _ => {}
    }
}

/// An empty target is no fault: the exit is never offered.
fn unknown(at: At<'_>, flow: &Flow, end: &Reference, found: &Diagnostics) -> Option<(crate::Key, String)> {
    end.id.as_ref().filter(|id| flow.node_named(id).is_none()).and_then(|_| found.unknown_node(at, flow, end))
}

fn start(at: At<'_>, form: Form, flow: &Flow, found: &mut Diagnostics) {
    let Start::Named(start) = &flow.start else { return };
    let nodes = at.get("nodes");
    let nodes_load = nodes.is_some_and(At::is_list) || (form == Form::ReactFlow && nodes.is_none_or(is_hollow));
    if flow.start_node().is_some() || !nodes_load {
        return;
    }
    match found.unknown_node(at, flow, start) {
        Some((key, _)) if start.id.is_none() => found.error("no-start", key, "the flow has no node to start at"),
        Some((key, name)) => {
            found.error("no-start", key, format!("the flow starts at a node that does not exist: {name}"))
        }
        None if form != Form::Native && flow.nodes().is_empty() => {
            found.error("no-start", at.key(), "the flow has no node to start at");
        }
        None => {}
    }
}

pub fn repeated_nodes(flow: At<'_>, found: &mut Diagnostics) {
    let ids = flow.list("nodes").filter_map(|node| node.get("id")).filter_map(|id| Some((id.as_str()?, id)));
    for (id, entry) in repeats(ids) {
        let message = format!("an earlier node also has the id {}; only the last of them is ever spoken", quoted(id));
        found.warning("duplicate-id", entry.key(), message);
    }
}

fn edge_ids(ids: Vec<(&str, At<'_>)>, found: &mut Diagnostics) {
    for (id, entry) in &ids {
        if id.is_empty() {
            found.warning("empty-id", entry.key(), "this exit has an empty id, so the model cannot pick it");
        } else if RESERVED_EDGE_IDS.contains(id) && RESERVED_EDGE_IDS.split(' ').any(|name| name == *id) {
            let message = format!("SuperDialog uses the name `{id}` itself, and fails on an exit with that id");
            found.error("reserved-id", entry.key(), message);
        }
    }
    for (id, entry) in repeats(ids.into_iter().filter(|(id, _)| !id.is_empty())) {
        let message = format!("an earlier exit here also has the id {}, so this one is never taken", quoted(id));
        found.warning("duplicate-id", entry.key(), message);
    }
}
