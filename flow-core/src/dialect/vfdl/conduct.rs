//! When the engine sets and reads variables.

use super::exits::{Trigger, event_of_screen, texts};
use crate::check::conduct::{Act, Conduct, EdgeConduct, Need, NodeConduct, Passage, Reads};
use crate::dialect::pydantic::{is_on, lax_bool};
use crate::tree::At;
use crate::view::{Edge, Flow};
use rustc_hash::{FxHashMap, FxHashSet};

const GATED: [&str; 2] = ["confirmation_gate", "variables"];

/// The first definition of each tool, which is the one that the model gets in every state.
type Tools<'a> = FxHashMap<&'a str, At<'a>>;

pub fn of<'a>(root: At<'a>, flow: &'a Flow, reads: &Reads<'a>) -> Conduct<'a> {
    let states: Vec<At<'a>> = flow.nodes().iter().filter_map(|node| root.tree().get(node.key)).collect();
    let mut tools = Tools::default();
    for tool in states.iter().flat_map(|state| state.map("tools")) {
        tools.entry(tool.name()).or_insert(tool);
    }
    let offered: FxHashSet<&str> = states.iter().flat_map(|state| texts(*state, &["agent", "tools"])).collect();
    let edge = |edge: &'a Edge| match edge.handle.as_deref().and_then(Trigger::of).zip(edge.from) {
        // Its tool does not exist, which is reported, so there is no telling what it was meant to store.
        Some(((Trigger::Tool, name), _)) if !tools.contains_key(name) && !offered.contains(name) => {
            EdgeConduct { passage: Passage::of(edge), acts: vec![Act::Unseen] }
        }
        Some(((trigger, name), from)) => {
            let exit = root.tree().get(edge.key);
            let names = saved(states[from], trigger, name, &tools).into_iter();
            let literals = exit.filter(|_| trigger == Trigger::Action).into_iter().flat_map(|exit| exit.map("set"));
            EdgeConduct {
                passage: Passage::of(edge),
                acts: names.chain(literals.map(At::name)).map(Act::Set).collect(),
            }
        }
        None => EdgeConduct { passage: Passage::Dropped, acts: Vec::new() },
    };
    let node = |state: &At<'a>| NodeConduct { arrival: arriving(*state, reads), ..NodeConduct::default() };
    let parameters = states.iter().flat_map(|state| state.map("tools")).flat_map(|tool| tool.map("parameters"));
    let answers = flow.nodes().iter().flat_map(|node| &node.saves).map(|name| name.as_str());
    Conduct {
        nodes: states.iter().map(node).collect(),
        edges: flow.edges().iter().map(edge).collect(),
        // The app is sent every value.
        exchanged: answers.chain(parameters.map(At::name)).collect(),
        ..Conduct::default()
    }
}

/// Prompts are filled in once, on entry.
fn arriving<'a>(state: At<'a>, reads: &Reads<'a>) -> Vec<Act<'a>> {
    let mut acts = Vec::new();
    for (holder, outcome) in [
        ("agent", "the model gets this whole prompt with no placeholder filled in"),
        ("ui", "the app shows this whole text with no placeholder filled in"),
    ] {
        let Some(prompt) = state.get_path(&[holder, "prompt"]) else { continue };
        // The name of a gate's tool holds that of its variable, but does not read it.
        let is_placeholder =
            |start| prompt.as_str().and_then(|text| text.get(..start)).is_some_and(|text| text.ends_with('{'));
        let placeholders = reads.of(prompt).filter(|mention| is_placeholder(mention.range.start));
        acts.extend(placeholders.map(|mention| Act::read(mention, Need::Always, outcome)));
    }
    let gated = state.get_path(&GATED).into_iter().flat_map(At::items).flat_map(|name| reads.of(name));
    acts.extend(gated.map(|mention| Act::read(mention, Need::Sometimes, "this gate can never be confirmed")));
    acts
}

/// What is sure to have been stored when that exit is taken. A tool that stays in the state need not have been called.
fn saved<'a>(state: At<'a>, trigger: Trigger, name: &str, tools: &Tools<'a>) -> Vec<&'a str> {
    let required = |tool: &str| {
        let definitions = [tools.get(tool).copied(), state.get_path(&["tools", tool])].into_iter().flatten();
        definitions.flat_map(|tool| tool.map("parameters")).filter(|value| is_on(*value, "required")).map(At::name)
    };
    match trigger {
        Trigger::Tool => required(name).collect(),
        Trigger::Event | Trigger::Action if name == "form_submit" && event_of_screen(state) == Some(name) => {
            let fields = state.get("ui").into_iter().flat_map(|ui| ui.list("fields"));
            let filled = fields.filter(|field| field.get("required").and_then(lax_bool) != Some(false));
            filled.filter_map(|field| field.text("id")).collect()
        }
        Trigger::Event | Trigger::Action => Vec::new(),
        // The gate is armed by a call that has stored its values.
        Trigger::Confirm | Trigger::Reject => {
            let gated: FxHashSet<&str> = texts(state, &GATED).collect();
            let arming =
                texts(state, &["agent", "tools"]).filter(|tool| required(tool).any(|name| gated.contains(name)));
            arming.flat_map(required).chain(texts(state, &GATED)).collect()
        }
    }
}
