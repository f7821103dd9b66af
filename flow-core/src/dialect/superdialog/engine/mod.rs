//! SuperDialog's graph runtime, with its default `toolcall` adapter.

pub(super) mod action;
mod chain;
pub(super) mod examples;
pub(super) mod graph;
pub(super) mod judge;
pub(super) mod machine;
mod offers;
mod prompts;
pub(super) mod routing;
mod scripted;
mod speech;
pub(super) mod state;
pub(super) mod templates;

use super::loaded::{Class, Loaded};
use super::{check, each_flow};
use crate::check::Severity;
use crate::check::names::{listed, quoted};
use crate::document::Document;
use crate::run::{CallSite, Engine, Event, Fault, Halt, Program, Setup, Standing, Status, Turn, Unrunnable, Variables};
use crate::tree::Key;
use graph::{Graph, Node};
use machine::{Machine, assign};
use rustc_hash::FxHashMap;
use state::{Datum, State, Values};

/// Each flow of the file, if SuperDialog would load them all.
pub(super) fn graphs(document: &Document) -> Result<Vec<Graph>, Unrunnable> {
    let refusal =
        |key, why: &str| Unrunnable { why: format!("SuperDialog would not load this flow: {why}."), key: Some(key) };
    let mut flows = Vec::new();
    for (at, form, view) in each_flow(document.root(), document.view()) {
        if let Some(fault) = check::load(at, form).faults.0.iter().find(|it| it.severity == Severity::Error) {
            return Err(refusal(fault.at, &fault.message));
        }
        let flow = Graph::new(&Loaded::new(at, form, view));
        let mut exits = flow.nodes.iter().flat_map(|node| &node.exits).chain(&flow.globals);
        if let Some(exit) = exits.find(|exit| exit.id() == "state" && exit.target.is_some()) {
            return Err(refusal(exit.key, "no exit may have the id `state`"));
        }
        flows.push(flow);
    }
    Ok(flows)
}

pub(super) const NAME: &str = GraphEngine::NAME;

pub(super) fn program(document: &Document) -> Result<Program, Unrunnable> {
    let flows = graphs(document)?;
    let homes = flows.iter().enumerate().flat_map(|(home, flow)| {
        flow.nodes.iter().enumerate().map(move |(index, node)| (node.place.node, (home, index)))
    });
    let nodes = flows.iter().flat_map(|flow| &flow.nodes);
    let sources = nodes.flat_map(|node| node.exits.iter().map(|exit| (exit.key, node.place.node))).collect();
    Ok(Program::new(GraphEngine { homes: homes.collect(), sources, flows }))
}

pub(super) struct GraphEngine {
    flows: Vec<Graph>,
    /// The index of each node's flow, and its own there.
    homes: FxHashMap<Key, (usize, usize)>,
    /// The node of each exit that is not global.
    sources: FxHashMap<Key, Key>,
}

fn first_node(flow: &Graph) -> Result<&Node, Fault> {
    match &flow.start {
        (_, Some(index)) => Ok(&flow.nodes[*index]),
        (id, None) if id.is_empty() => Err(Fault::new("The flow has no node to start at.")),
        (id, None) => Err(Fault::new(format!("The flow starts at {}, and no node has that id.", quoted(id)))),
    }
}

fn set(variables: &mut Values, given: &Variables, turn: &mut Turn<'_>) -> Result<(), Fault> {
    for (name, value) in given {
        if !value.is_null() {
            assign(variables, turn, name, Datum::new(value.clone()))?;
        } else if variables.remove(name) {
            turn.set(name, None)?;
        }
    }
    Ok(())
}

impl GraphEngine {
    fn find(&self, node: Key) -> Option<(&Graph, &Node)> {
        let &(home, index) = self.homes.get(&node)?;
        Some((&self.flows[home], &self.flows[home].nodes[index]))
    }

    fn machine<'m, 't>(&'m self, state: &'m mut State, turn: &'m mut Turn<'t>) -> Result<Machine<'m, 't>, Fault> {
        let gone = || Fault::new("The node that the conversation was at has been deleted. Step back or start again.");
        let (flow, node) = self.find(state.node).ok_or_else(gone)?;
        Ok(Machine { engine: self, flow, node, state, turn, work: Default::default() })
    }

    /// As in the runtime, the new flow neither greets nor runs its first node's actions.
    fn switch(&self, state: &mut State, name: &str, remembers: bool, turn: &mut Turn<'_>) -> Result<(), Fault> {
        let Some(flow) = self.flows.iter().find(|flow| flow.name == name) else {
            let names = listed(self.flows.iter().map(|flow| flow.name.as_str()));
            return Err(Fault::new(format!("No flow is called {}. This file has {names}.", quoted(name))));
        };
        let node = first_node(flow)?;
        if !remembers {
            state.variables.iter().try_for_each(|(name, _)| turn.set(name, None))?;
            state.variables = Values::default();
            turn.forget();
        }
        *state = State::at(node.place.node, state.variables.clone());
        turn.moved(node.place.clone(), None, format!("The host switched to the flow “{name}”."));
        turn.note(
            state.node,
            "After a switch SuperDialog waits for the visitor, with no greeting or actions on entering.",
        );
        if node.class == Class::Final {
            turn.tell(machine::ending(node));
        }
        Ok(())
    }
}

impl Engine for GraphEngine {
    type State = State;

    const NAME: &'static str = "SuperDialog's graph runtime";

    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<State, Halt> {
        let node = match setup.node {
            Some(key) => {
                self.find(key).ok_or_else(|| Fault::at(key, "A conversation cannot start there. Pick a node."))?.1
            }
            None => {
                let flow = self.flows.iter().find(|flow| setup.flow.is_none_or(|key| key == flow.key));
                first_node(flow.ok_or_else(|| Fault::new("The file has no such flow."))?)?
            }
        };
        let mut state = State::at(node.place.node, Values::default());
        set(&mut state.variables, &setup.variables, turn)?;
        self.machine(&mut state, turn)?.open()?;
        Ok(state)
    }

    fn handle(&self, state: &mut State, event: &Event, turn: &mut Turn<'_>) -> Result<(), Halt> {
        let has_ended = || self.find(state.node).is_some_and(|(_, node)| node.class == Class::Final);
        match event {
            Event::Say(_) | Event::Tool { .. } if has_ended() => turn.stayed("The conversation has ended."),
            Event::Say(words) => self.machine(state, turn)?.hear(words)?,
            Event::Tool { name, args } => self.machine(state, turn)?.obey(name, args)?,
            Event::Set(given) => set(&mut state.variables, given, turn)?,
            Event::SwitchFlow { flow, preserve_memory } => self.switch(state, flow, *preserve_memory, turn)?,
            Event::Wait(_) => {}
            Event::Ui { .. } | Event::Resume(_) | Event::Approve(_) => {
                let why = "A SuperDialog flow takes only `say`, `tool` with the id of an exit, `set`, `switch_flow` and `wait`.";
                return Err(Fault::new(why).into());
            }
        }
        Ok(())
    }

    fn standing(&self, state: &State) -> Standing {
        let variables = state.variables.to_variables();
        let Some((flow, node)) = self.find(state.node) else { return Standing { variables, ..Standing::default() } };
        Standing {
            place: Some(node.place.clone()),
            status: if node.class == Class::Final { Status::Ended } else { Status::Listening },
            variables,
            widgets: Vec::new(),
            moves: [offers::moves(flow, node), offers::switches(&self.flows, flow)].concat(),
        }
    }

    fn calls(&self) -> Vec<CallSite> {
        examples::calls(self.flows.iter())
    }

    fn trials(&self, state: &State) -> Vec<Event> {
        self.find(state.node).map(|(flow, node)| offers::trials(flow, node)).unwrap_or_default()
    }

    fn presets(&self, edge: Key) -> Vec<Variables> {
        let source = self.sources.get(&edge).and_then(|node| self.find(*node));
        let found = source.into_iter().flat_map(|(flow, node)| examples::deciding(flow, node));
        found.filter(|(exit, _)| *exit == edge).map(|(_, variables)| variables.clone()).collect()
    }
}
