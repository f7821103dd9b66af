//! The faults that stop SuperDialog from loading a flow.

use crate::catalog::{Field, Reading};
use crate::dialect::pydantic::{Loader, Wanted, is_truthy};
use crate::dialect::superdialog::spellings::{self, Spellings};
use crate::dialect::superdialog::{Form, catalog, hand_built, react_flow};
use crate::tree::{At, Children};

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
        holders.into_iter().flatten().filter(|at| !at.is_map()).for_each(|at| loader.wrong_type(at, Wanted::Map));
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
        loader.wrong_type(config, Wanted::Map);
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
pub fn is_hollow(list: At<'_>) -> bool {
    !is_truthy(list) && (list.is_map() || list.as_str().is_some())
}
