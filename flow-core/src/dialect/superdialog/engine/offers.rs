//! What can be done next, by a designer or by the search for uncovered edges.

use super::examples;
use super::graph::{Exit, Graph, Node};
use super::judge::{STAY, STAY_AND_REPLY};
use crate::dialect::superdialog::loaded::Class;
use crate::run::{Event, Input, Move, Variables};

fn choosing(id: &str, args: Variables) -> Event {
    Event::Tool { name: id.into(), args }
}

/// Each with the node that it leads to.
fn ways_out<'g>(flow: &'g Graph, node: &'g Node) -> impl Iterator<Item = (&'g Exit, &'g Node)> {
    let open = flow.offered_exits(node).take_while(|_| node.class != Class::Final);
    open.filter(|exit| !exit.id().is_empty()).filter_map(|exit| Some((exit, flow.target(exit)?)))
}

pub fn moves(flow: &Graph, node: &Node) -> Vec<Move> {
    let taking = |(exit, to): (&Exit, &Node)| Move {
        description: format!("Leads to “{}”.", to.title),
        inputs: Input::of_schema(&exit.offer.parameters),
        edge: Some(exit.key),
        ..Move::new(&exit.offer.label, choosing(exit.id(), Variables::new()))
    };
    let staying = (node.class != Class::Final).then(|| Move {
        description: "A turn in which no exit fits.".into(),
        ..Move::new(&STAY_AND_REPLY.label, choosing(STAY, Variables::new()))
    });
    ways_out(flow, node).map(taking).chain(staying).collect()
}

pub fn switches(flows: &[Graph], current: &Graph) -> Vec<Move> {
    let switch = |flow: &Graph, preserve_memory| {
        let how = if preserve_memory { "keeping" } else { "forgetting" };
        let event = Event::SwitchFlow { flow: flow.name.clone(), preserve_memory };
        Move::new(format!("Switch to “{}”, {how} the conversation so far", flow.name), event)
    };
    let others = flows.iter().filter(|flow| flow.key != current.key);
    others.flat_map(|flow| [switch(flow, true), switch(flow, false)]).collect()
}

/// Each exit with values for it, again for each way in which data may route the next node, and a turn towards the fallback.
pub fn trials(flow: &Graph, node: &Node) -> Vec<Event> {
    let mut trials = Vec::new();
    for (exit, to) in ways_out(flow, node) {
        let plain = choosing(exit.id(), examples::arguments(&exit.offer.parameters));
        let steered: Vec<Event> =
            examples::deciding(flow, to).iter().map(|(_, values)| plain.clone().with(values.clone())).collect();
        trials.extend([plain].into_iter().chain(steered));
    }
    trials.extend(node.max_turns.map(|_| choosing(STAY, Variables::new())));
    trials
}
