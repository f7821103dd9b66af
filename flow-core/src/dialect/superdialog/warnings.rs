//! What SuperDialog would refuse or drop in a file that has no faults.

use super::spellings::{self, Spellings};
use super::{Form, check, each_flow, set_of};
use crate::check::names::listed;
use crate::syntax::Syntax;
use crate::tree::At;
use crate::view::View;
use rustc_hash::FxHashSet;

pub fn of_file(root: At<'_>, view: &View, syntax: Syntax) -> Vec<String> {
    let mut warnings = Vec::new();
    if set_of(root).is_some() {
        warnings.push(
            "SuperDialog cannot load a set of flows from one file. Convert to `superdialog` for a file a flow.".into(),
        );
    }
    for (at, form, _) in each_flow(root, view) {
        let refusal = match (form, syntax) {
            (_, Syntax::TypeScript) => Some("SuperDialog cannot load TypeScript. Convert to `superdialog` first."),
            (Form::Native, Syntax::Json) => None,
            (Form::Native, Syntax::Yaml) => {
                Some("`Flow.load` and the `superdialog` command read only JSON. Load this file with `Flow.from_file`.")
            }
            (Form::ReactFlow, Syntax::Json) => Some(
                "`Flow.load` and the `superdialog` command do not read React Flow exports. Load this file with `Flow.from_file`.",
            ),
            (Form::ReactFlow, Syntax::Yaml) => Some(
                "SuperDialog reads React Flow exports only as JSON. Convert to `superdialog` or `react-flow` first.",
            ),
            (Form::HandBuilt, _) => Some(
                "SuperDialog cannot load the hand-built form (`prompt`, `from_node`). Convert to `superdialog` first.",
            ),
        };
        warnings.extend(refusal.map(String::from));
        warnings.extend(if form == Form::ReactFlow { dropped_by_importer(at) } else { dropped_by_model(at, form) });
    }
    let mut seen = FxHashSet::default();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings
}

fn dropped_by_model(flow: At<'_>, form: Form) -> Vec<String> {
    let loader = check::load(flow, form);
    let hidden = loader.hidden.iter().map(|(hidden, read)| {
        format!("SuperDialog reads `{}` and drops the `{}` beside it.", read.name(), hidden.name())
    });
    loader.unknown_keys("SuperDialog").into_iter().chain(hidden).collect()
}

/// The entries of `holder`, which lies `within` its owner, that are neither spellings nor `known`.
pub fn unread<'t>(
    owner: At<'t>,
    within: &'static [&'static str],
    spelt: &'static [Spellings],
    known: &'static [&'static str],
) -> impl Iterator<Item = At<'t>> {
    let places = spelt.iter().flat_map(|field| field.places).filter(move |place| place.within == within);
    let entries = owner.get_path(within).into_iter().flat_map(At::entries);
    entries
        .filter(move |entry| !known.contains(&entry.name()) && !places.clone().any(|place| place.name == entry.name()))
}

pub fn unread_in_flow(flow: At<'_>) -> impl Iterator<Item = At<'_>> {
    unread(flow, &[], spellings::FLOW, &["nodes", "edges", "viewport", "config", "globalConfig"])
        .chain(unread(flow, &["config"], spellings::FLOW, &[]))
        .chain(unread(flow, &["globalConfig"], spellings::FLOW, &[]))
}

pub fn unread_in_node(node: At<'_>) -> impl Iterator<Item = At<'_>> {
    unread(node, &["data"], spellings::NODE, &["responseMode"])
}

pub fn unread_in_edge(edge: At<'_>) -> impl Iterator<Item = At<'_>> {
    unread(edge, &["data"], spellings::EDGE, &[])
}

/// The nodes that have an instruction and a scripted line, of which `responseMode` discards one.
pub fn half_read_nodes(flow: At<'_>) -> Vec<&str> {
    let has = |field: &Spellings, node: At<'_>| super::facts::filled(field.read(node)).is_some();
    let has_both = |node: &At<'_>| has(&spellings::INSTRUCTION, *node) && has(&spellings::STATIC_TEXT, *node);
    let keeps_both = |node: &At<'_>| matches!(spellings::wording(*node), (Some(_), Some(_)));
    flow.list("nodes").filter(|node| has_both(node) && !keeps_both(node)).filter_map(|node| node.text("id")).collect()
}

fn dropped_by_importer(flow: At<'_>) -> Vec<String> {
    let mut warnings = importer_drops([
        unread_in_flow(flow).map(At::name).collect(),
        flow.list("nodes").flat_map(unread_in_node).map(At::name).collect(),
        flow.list("edges").flat_map(unread_in_edge).map(At::name).collect(),
    ]);
    let half_read = half_read_nodes(flow);
    if !half_read.is_empty() {
        let nodes = listed(half_read);
        warnings
            .push(format!("`responseMode` makes SuperDialog drop the instruction or the scripted line of {nodes}."));
    }
    warnings
}

/// One sentence each for the dropped fields of the flow, of its nodes and of its exits.
pub fn importer_drops(fields: [Vec<&str>; 3]) -> Vec<String> {
    let dropped = ["flow", "node", "exit"].into_iter().zip(fields).filter(|(_, names)| !names.is_empty());
    let sentence =
        |(noun, names)| format!("SuperDialog's React Flow importer drops these {noun} fields: {}.", listed(names));
    dropped.map(sentence).collect()
}
