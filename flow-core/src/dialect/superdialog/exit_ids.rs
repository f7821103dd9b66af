//! The ids that an exit cannot have, and those that are made up for it.

use super::Form;
use crate::dialect::manner::tool_name;
use crate::naming::NameMaker;
use crate::tree::{At, Key};
use crate::view::Flow;
use rustc_hash::{FxHashMap, FxHashSet};

/// The runtime turns each edge id into a method of its machine, where these names are taken.
const RESERVED_EDGE_IDS: &str = "apply_transition assist build_node_scope chat_ctx classify_node_type context \
    current_node current_state execute_tool fire_initial_on_enter fire_initial_on_enter_actions flow_state from_flow \
    get_enriched_instructions get_tools_for_node has_trigger inject_system is_complete is_global_edge \
    is_node_completed load_chat_ctx load_flow_state mark_node_spoken may_trigger on_language_change process_turn \
    push_language_trace request_transition set_language state trigger";

pub fn is_reserved(edge_id: &str) -> bool {
    RESERVED_EDGE_IDS.contains(edge_id) && RESERVED_EDGE_IDS.split(' ').any(|name| name == edge_id)
}

pub fn between(from: &str, to: &str) -> String {
    tool_name(&format!("{from}_to_{to}"))
}

/// For each exit of a hand-built flow that has no id. No two of a node are the same, and none is written in the file.
pub fn made_up(at: At<'_>, form: Form, flow: &Flow) -> FxHashMap<Key, String> {
    let mut ids = FxHashMap::default();
    if form != Form::HandBuilt {
        return ids;
    }
    let written: FxHashSet<&str> =
        at.list("edges").chain(at.list("global_edges")).filter_map(|edge| edge.text("id")).collect();
    let lacks_id = |edge: Key| at.tree().get(edge).and_then(|edge| edge.text("id")).is_none_or(str::is_empty);
    for node in flow.nodes() {
        let mut maker = NameMaker::default();
        for edge in flow.edges_from(node).filter(|edge| lacks_id(edge.key)) {
            let stem = between(&node.id, edge.target.id.as_deref().unwrap_or(""));
            ids.insert(edge.key, maker.fresh(&stem, |id| written.contains(id)));
        }
    }
    ids
}
