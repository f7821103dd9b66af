//! Flows that share their variables, as one graph of points at each of which at most one thing happens.

use crate::check::conduct::{Act, Conduct, Passage, Read};
use crate::digraph::Digraph;
use crate::tree::Key;
use crate::view::{Flow, Role};
use rustc_hash::FxHashMap;

/// Variables and routines are numbered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Nothing,
    Set(usize),
    SetAll,
    Clear(usize),
    Call(usize),
}

pub struct Point {
    pub effect: Effect,
    /// The node or edge that begins here.
    pub shown: Option<Key>,
}

/// One flow.
pub struct Routine {
    pub entry: usize,
    pub exit: usize,
    /// Whether a conversation can begin with it.
    pub is_root: bool,
}

pub struct Reading<'a> {
    pub read: Read<'a>,
    pub point: usize,
    pub routine: usize,
    /// The node that is being arrived at.
    pub node: Option<Key>,
}

pub struct Chart<'a> {
    pub points: Vec<Point>,
    pub graph: Digraph,
    pub routines: Vec<Routine>,
    /// The routines, each after those that it calls.
    pub callees_first: Vec<usize>,
    /// Those of each variable.
    pub readings: Vec<Vec<Reading<'a>>>,
}

/// Only the `variables` are followed, and only the reads that `counts`.
pub struct Interest<'i, 'a> {
    pub variables: &'i FxHashMap<&'a str, usize>,
    pub counts: &'i dyn Fn(&Read<'a>) -> bool,
}

struct Builder<'i, 'a> {
    interest: Interest<'i, 'a>,
    points: Vec<Point>,
    arcs: Vec<(usize, usize)>,
    routines: Vec<Routine>,
    readings: Vec<Vec<Reading<'a>>>,
}

impl<'a> Chart<'a> {
    pub fn new(flows: &[&Flow], conducts: &[Conduct<'a>], interest: Interest<'_, 'a>) -> Self {
        let by_id: FxHashMap<&str, usize> = flows.iter().enumerate().rev().map(|(i, flow)| (&*flow.id, i)).collect();
        let (callees_first, is_root) = call_order(conducts, &by_id);
        let mut ranks = vec![0; flows.len()];
        callees_first.iter().enumerate().for_each(|(rank, routine)| ranks[*routine] = rank);
        let readings = interest.variables.iter().map(|_| Vec::new()).collect();
        let mut builder = Builder { interest, points: Vec::new(), arcs: Vec::new(), routines: Vec::new(), readings };
        for (index, (flow, conduct)) in flows.iter().zip(conducts).enumerate() {
            let call = |id: &str| match by_id.get(id) {
                None => Effect::SetAll,
                // A flow that is running already, or that has no start, is passed over.
                Some(&callee) if ranks[callee] >= ranks[index] || flows[callee].start_node().is_none() => {
                    Effect::Nothing
                }
                Some(&callee) => Effect::Call(callee),
            };
            builder.routine(flow, conduct, is_root[index], &call);
        }
        let Builder { points, arcs, routines, readings, .. } = builder;
        Self { graph: Digraph::new(points.len(), arcs.into_iter()), points, routines, callees_first, readings }
    }
}

/// The flows, each after those that it calls short of recursion, and whether a conversation can begin with each.
fn call_order(conducts: &[Conduct<'_>], by_id: &FxHashMap<&str, usize>) -> (Vec<usize>, Vec<bool>) {
    let count = conducts.len();
    let calls = conducts.iter().enumerate().flat_map(|(caller, conduct)| {
        conduct.nodes.iter().flat_map(|node| &node.calls).filter_map(move |id| Some((caller, *by_id.get(id)?)))
    });
    let calls = Digraph::new(count, calls.filter(|(caller, callee)| caller != callee));
    let mut is_root = vec![true; count];
    calls.arcs().for_each(|(_, callee)| is_root[callee] = conducts[callee].starts_itself);
    let mut seen = vec![false; count];
    let mut order = calls.explore((0..count).filter(|flow| is_root[*flow]), &mut seen);
    for (flow, is_root) in is_root.iter_mut().enumerate() {
        *is_root |= !seen[flow];
        order.extend(calls.explore([flow], &mut seen));
    }
    (order, is_root)
}

impl<'a> Builder<'_, 'a> {
    fn add(&mut self, after: Option<usize>, effect: Effect, shown: Option<Key>) -> usize {
        let point = self.points.len();
        self.points.push(Point { effect, shown });
        self.arcs.extend(after.map(|after| (after, point)));
        point
    }

    /// Returns the last point.
    fn perform(&mut self, mut last: usize, acts: &[Act<'a>], node: Option<Key>) -> usize {
        let variables = self.interest.variables;
        for act in acts {
            let effect = match *act {
                Act::Set(name) => variables.get(name).copied().map(Effect::Set),
                Act::Clear(name) => variables.get(name).copied().map(Effect::Clear),
                Act::Unseen => Some(Effect::SetAll),
                Act::Read(read) => {
                    let variable = variables.get(&*read.mention.name).filter(|_| (self.interest.counts)(&read));
                    let Some(&variable) = variable else { continue };
                    if self.points[last].effect != Effect::Nothing {
                        last = self.add(Some(last), Effect::Nothing, None);
                    }
                    self.readings[variable].push(Reading { read, point: last, routine: self.routines.len(), node });
                    None
                }
            };
            last = effect.map_or(last, |effect| self.add(Some(last), effect, None));
        }
        last
    }

    fn routine(&mut self, flow: &Flow, conduct: &Conduct<'a>, is_root: bool, call: &dyn Fn(&str) -> Effect) {
        let [entry, exit] = [(); 2].map(|()| self.add(None, Effect::Nothing, None));
        let arrivals: Vec<usize> =
            flow.nodes().iter().map(|node| self.add(None, Effect::Nothing, Some(node.key))).collect();
        let opened = self.perform(entry, &conduct.opening, None);
        self.arcs.extend(flow.start_node().and_then(|node| Some((opened, arrivals[flow.index_of(node.key)?]))));
        let anywhere = flow.nodes().iter().position(|node| node.role == Role::Anywhere);
        let mut departures = Vec::with_capacity(arrivals.len());
        for ((node, how), &arrival) in flow.nodes().iter().zip(&conduct.nodes).zip(&arrivals) {
            let mut last = self.perform(arrival, &how.arrival, Some(node.key));
            if !how.calls.is_empty() {
                let back = self.add(how.may_skip_calls.then_some(last), Effect::Nothing, None);
                for id in &how.calls {
                    let call = self.add(Some(last), call(id), None);
                    self.arcs.push((call, back));
                }
                last = back;
            }
            if let Some((acts, anywhere)) = how.interruption.as_ref().zip(anywhere) {
                let interrupted = self.perform(last, acts, None);
                self.arcs.push((interrupted, arrivals[anywhere]));
            }
            self.arcs.extend((node.role == Role::End).then_some((last, exit)));
            departures.push(last);
        }
        for (edge, how) in flow.edges().iter().zip(&conduct.edges).filter(|(_, how)| how.passage == Passage::Open) {
            let Some(from) = edge.from else { continue };
            let first = self.add(Some(departures[from]), Effect::Nothing, Some(edge.key));
            let last = self.perform(first, &how.acts, None);
            self.arcs.extend(edge.to.map(|to| (last, arrivals[to])));
        }
        self.routines.push(Routine { entry, exit, is_root });
    }
}
