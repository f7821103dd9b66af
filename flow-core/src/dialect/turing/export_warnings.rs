//! What Turing's own tools would refuse or drop in a file that has no faults.

use super::catalog::{EDGE, NodeType, settings};
use super::file::{ChatFlow, File, Form, filled, given, trim};
use super::notes::Notes;
use crate::syntax::Syntax;
use crate::tree::At;
use rustc_hash::FxHashSet;

/// The state of a canvas, which nobody misses.
const DRAWING_STATE: &[&str] = &[
    "type",
    "width",
    "height",
    "measured",
    "selected",
    "dragging",
    "positionAbsolute",
    "style",
    "animated",
    "markerEnd",
];

pub fn of(file: &File<'_>, syntax: Syntax) -> Vec<String> {
    let mut notes = Notes::default();
    match syntax {
        Syntax::Json => {}
        Syntax::Yaml => notes.say("Turing reads only JSON, so convert this file before importing it"),
        Syntax::TypeScript => {
            notes.say("Turing reads only JSON, so build this file with `turnwise build` before importing it")
        }
    }
    if syntax != Syntax::TypeScript && file.flows.len() > 1 && file.flows.iter().any(|flow| flow.form == Form::Spec) {
        notes.say("Turing's `build` writes all the flows of a list to one file and keeps the last, unless this file is named `index.flow.json`");
    }
    let bundled: FxHashSet<&str> = file.flows.iter().filter_map(|flow| file.bundle.and(flow.id())).collect();
    for &flow in &file.flows {
        lost_settings(flow, &mut notes);
        if flow.form == Form::Spec {
            lost_in_transpiling(flow, &mut notes);
        } else {
            lost_in_editor(flow, &mut notes);
        }
        let options =
            flow.steps().filter(|step| step.is(NodeType::SubFlowSwitch)).flat_map(|step| step.sub_flow_calls());
        for id in options.filter_map(|option| filled(option, "subFlowId")).filter(|id| bundled.contains(trim(id))) {
            notes.add("Importing a bundle gives its flows new ids but does not update the options of a sub-flow switch, so pick these flows again in Turing's editor", id);
        }
    }
    notes.into_sentences()
}

fn lost_settings(flow: ChatFlow<'_>, notes: &mut Notes) {
    if flow.form == Form::Payload {
        return;
    }
    for name in settings::server_only().filter(|name| given(flow.entry, name).is_some()) {
        notes.add("Turing reads these settings only from an import payload, and drops them here", name);
    }
    if matches!(filled(flow.entry, settings::ENABLED.name), Some("0" | "false")) {
        notes.say("Turing ignores `enabled` here, and imports the flow turned on");
    }
}

fn lost_in_transpiling(flow: ChatFlow<'_>, notes: &mut Notes) {
    const DROPPED: &str = "Turing's own transpiler drops these fields";
    for (step, node_type) in flow.steps().filter_map(|step| Some((step, step.node_type?))) {
        if node_type.is_in_dsl() {
            let is_copied = |name: &str| ["id", "type", "label"].contains(&name) || node_type.copied().contains(&name);
            note_others(step.entry, is_copied, DROPPED, notes);
        } else {
            notes.add(
                "Turing's own transpiler fails on these types of node, so convert the flow with Turnwise",
                node_type.kind().id,
            );
        }
    }
    flow.links().for_each(|link| note_others(link.0, is_edge_field, DROPPED, notes));
}

fn lost_in_editor(flow: ChatFlow<'_>, notes: &mut Notes) {
    const DROPPED: &str = "Turing's editor drops these fields of nodes and edges when it first saves the flow";
    for step in flow.steps().filter(|step| step.entry.is_map()) {
        let is_kept = |name: &str| ["id", "position", "data"].contains(&name) || DRAWING_STATE.contains(&name);
        note_others(step.entry, is_kept, DROPPED, notes);
        if given(step.entry, "position").is_none() {
            notes.say("Some nodes have no position, which Turing's editor needs; moving any node writes them all");
        }
    }
    for link in flow.links() {
        note_others(link.0, |name| is_edge_field(name) || DRAWING_STATE.contains(&name), DROPPED, notes);
    }
}

fn is_edge_field(name: &str) -> bool {
    EDGE.iter().any(|field| field.name == name)
}

fn note_others(map: At<'_>, is_kept: impl Fn(&str) -> bool, sentence: &'static str, notes: &mut Notes) {
    map.entries()
        .filter(|entry| !entry.is_null() && !is_kept(entry.name()))
        .for_each(|e| notes.add(sentence, e.name()));
}
