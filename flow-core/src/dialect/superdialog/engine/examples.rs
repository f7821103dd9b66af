//! Made-up values: bodies to start mocks from, and variables that lead along an exit.

use super::graph::{Exit, Graph, Node, required};
use super::routing;
use super::state::{Datum, Values};
use super::templates::{Part, Read, Template, Work};
use crate::dialect::superdialog::inferred::is_word_letter;
use crate::run::{CallKind, CallSite, Json, Variables};
use crate::tree::Key;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::json;

/// Random sets of values that are tried against a node's tests.
const MOST_TRIES: usize = 200;
const MOST_READS: usize = 64;

/// The place that `path` leads to, made if need be. None if a list is in the way of a name, or a map of an item.
fn reach<'j>(root: &'j mut Json, path: &[Part]) -> Option<&'j mut Json> {
    path.iter().try_fold(root, |owner, part| {
        if !owner.is_object() && !owner.is_array() {
            *owner = if *part == Part::Item { json!([null]) } else { json!({}) };
        }
        match part {
            Part::Name(name) => Some(owner.as_object_mut()?.entry(name).or_insert(Json::Null)),
            Part::Item => owner.get_mut(0),
        }
    })
}

fn text_for(name: &str) -> Json {
    format!("example {}", name.replace('_', " ")).into()
}

pub fn fill_gaps(name: &str, value: &mut Json) {
    match value {
        Json::Null => *value = text_for(name),
        Json::Array(items) => items.iter_mut().for_each(|item| fill_gaps(name, item)),
        Json::Object(entries) => entries.iter_mut().for_each(|(name, item)| fill_gaps(name, item)),
        _ => {}
    }
}

pub fn shape(root: &mut Json, read: &Read) {
    if let Some(place) = reach(root, &read.path).filter(|place| place.is_null()) {
        *place = read.sample.clone().unwrap_or_default();
    }
}

/// All that the flow reads, as one map of variables.
fn expected(flow: &Graph) -> Json {
    let mut all = json!({});
    let exits = || flow.nodes.iter().flat_map(|node| &node.exits).chain(&flow.globals);
    let tests = exits().filter_map(|exit| Some(&exit.data_test()?.template));
    let instructions = || flow.nodes.iter().filter_map(|node| Some(&node.instruction.as_ref()?.template));
    let wording = flow.nodes.iter().flat_map(|node| &node.script).chain(instructions());
    let others = exits().flat_map(|exit| &exit.wording).chain(flow.actions.iter().flat_map(|it| it.templates()));
    let templates = tests.chain(wording).chain(others).chain([&flow.system_prompt]);
    templates.filter(|it| it.source().contains('{')).flat_map(Template::reads).for_each(|read| shape(&mut all, read));
    // A model reads the paths that a condition names in plain words.
    let words = exits().flat_map(|exit| exit.offer.description.split(|it| it != '.' && !is_word_letter(it)));
    words
        .map(|it| it.trim_end_matches('.'))
        .filter(|it| it.contains(".data."))
        .for_each(|it| shape(&mut all, &Read::dotted(it)));
    all
}

pub fn calls<'g>(flows: impl Iterator<Item = &'g Graph>) -> Vec<CallSite> {
    let mut sites: IndexMap<&str, CallSite, FxBuildHasher> = IndexMap::default();
    for flow in flows.filter(|flow| !flow.actions.is_empty()) {
        let expected = expected(flow);
        for action in &flow.actions {
            let mut result = action.stored_as.as_ref().map(|name| expected[name].clone()).unwrap_or_default();
            action.copies.iter().for_each(|copy| shape(&mut result, &Read::dotted(&copy.path)));
            let mut example = result.get_mut("data").map_or_else(|| json!({}), Json::take);
            fill_gaps("answer", &mut example);
            let site = CallSite { kind: CallKind::Http, name: action.id.clone(), nodes: Vec::new(), example };
            sites.entry(&action.id).or_insert(site);
        }
        let own = flow.nodes.iter().flat_map(|node| {
            let on_the_way = node.exits.iter().flat_map(|exit| &exit.actions);
            node.on_enter.iter().chain(&node.on_exit).chain(on_the_way).map(|index| (node.place.node, index))
        });
        let global =
            flow.globals.iter().flat_map(|exit| &exit.actions).filter_map(|index| Some((flow.anywhere?, index)));
        for (node, index) in own.chain(global) {
            let nodes = &mut sites[flow.actions[*index].id.as_str()].nodes;
            nodes.extend((nodes.last() != Some(&node)).then_some(node));
        }
    }
    sites.into_values().collect()
}

/// A value for each name that the schema requires.
pub fn arguments(schema: &Json) -> Variables {
    let value = |name: &str| {
        let property = &schema["properties"][name];
        property["enum"].get(0).cloned().unwrap_or_else(|| match property["type"].as_str() {
            Some("integer" | "number") => json!(1),
            Some("boolean") => json!(true),
            Some("array") => json!([text_for(name)]),
            Some("object") => json!({ "value": text_for(name) }),
            _ => text_for(name),
        })
    };
    required(schema).map(|name| (name.into(), value(name))).collect()
}

/// What is worth trying at a place that is compared with `sample`.
fn candidates(sample: Option<&Json>) -> Vec<Json> {
    match sample {
        Some(Json::Bool(_)) => vec![json!(true), json!(false)],
        Some(Json::Number(number)) => match number.as_i64() {
            Some(whole) => [0, 1, -1].map(|step| json!(whole.saturating_add(step))).into(),
            None => [0.0, 1.0, -1.0].map(|step| json!(number.as_f64().unwrap_or_default() + step)).into(),
        },
        Some(other) => vec![other.clone(), json!("something else")],
        None => vec![json!("example"), json!("")],
    }
}

/// For each exit of the node for which some were found, variables with which the data chooses it.
pub fn deciding<'n>(flow: &Graph, node: &'n Node) -> &'n [(Key, Variables)] {
    node.deciding.get_or_init(|| search(flow, node))
}

fn search(flow: &Graph, node: &Node) -> Vec<(Key, Variables)> {
    let tests = node.exits.iter().filter(|_| node.is_routed_by_data()).filter_map(Exit::data_test);
    let reads: Vec<&Read> = tests.flat_map(|test| test.template.reads()).take(MOST_READS).collect();
    let (mut random, mut found, work) = (fastrand::Rng::with_seed(0), FxHashMap::default(), Work::default());
    for _ in 0..if reads.is_empty() { 0 } else { MOST_TRIES } {
        let (mut all, mut order) = (json!({}), reads.clone());
        random.shuffle(&mut order);
        for read in order {
            // `length` reads an item, and may ask for none.
            let list = read.path.split_last().filter(|(last, _)| **last == Part::Item && random.bool());
            let value = list.map_or_else(|| random.choice(candidates(read.sample.as_ref())), |_| Some(json!([])));
            if let Some(place) = reach(&mut all, list.map_or(&read.path, |(_, list)| list)).filter(|it| !it.is_object())
            {
                *place = value.unwrap_or_default();
            }
        }
        let Json::Object(variables) = all else { continue };
        let values: Vec<_> = variables.iter().map(|(name, it)| (name.into(), Datum::new(it.clone()))).collect();
        if let Ok(exit) = routing::decide(flow, node, Values::from(values), &work) {
            found.entry(exit.key).or_insert(variables);
        }
        if found.len() == node.exits.len() {
            break;
        }
    }
    node.exits.iter().filter_map(|exit| found.remove_entry(&exit.key)).collect()
}
