//! The analysis against a plain search through every state of small random bundles.

use super::*;
use std::collections::{BTreeSet, VecDeque};

const VARIABLES: [&str; 3] = ["alpha", "bravo", "charlie"];
const FLOWS: usize = 3;
const NODES: usize = 7;
const START: usize = 0;
const END: usize = 1;

#[derive(Clone, Copy, PartialEq)]
enum Does {
    Branch,
    Set(usize),
    Clear(usize),
    Read(usize),
    Call(usize),
}

type Sketch = Vec<Vec<(Does, Vec<usize>)>>;

/// On arriving at the last node of the stack, each as its flow and its place.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    stack: Vec<(usize, usize)>,
    is_set: bool,
}

fn id(node: usize) -> String {
    ["s", "e"].get(node).map_or_else(|| format!("n{node}"), |id| id.to_string())
}

fn sketch(random: &mut fastrand::Rng) -> Sketch {
    let mut node = |flow: usize, node: usize| {
        let variable = random.usize(..VARIABLES.len());
        let does = match random.u8(..12) {
            0..3 => Does::Set(variable),
            3 => Does::Clear(variable),
            4..6 => Does::Read(variable),
            6..9 => Does::Call(random.usize(flow..FLOWS)),
            _ => Does::Branch,
        };
        let next = if node + 1 == NODES { END } else { (node + 1).max(2) };
        match (node, does) {
            (START, _) => (Does::Branch, vec![next]),
            (END, _) => (Does::Branch, vec![]),
            (_, Does::Branch) => (does, vec![next, random.usize(END..NODES)]),
            _ => (does, vec![if random.u8(..5) == 0 { random.usize(END..NODES) } else { next }]),
        }
    };
    (0..FLOWS).map(|flow| (0..NODES).map(|place| node(flow, place)).collect()).collect()
}

fn file(sketch: &Sketch) -> Json {
    let flow = |(number, nodes): (usize, &Vec<(Does, Vec<usize>)>)| {
        let node = |(place, (does, _)): (usize, &(Does, _))| match *does {
            Does::Branch => fork(&id(place), "true"),
            Does::Set(variable) => ask(&id(place), "Ask", Some(VARIABLES[variable])),
            Does::Read(variable) => ask(&id(place), &format!("{{{{{}}}}}", VARIABLES[variable]), None),
            Does::Call(flow) => run(&id(place), &format!("f{flow}")),
            Does::Clear(variable) => {
                json!({ "id": id(place), "type": "slot", "slotOperation": "DELETE", "slotName": VARIABLES[variable] })
            }
        };
        let edges = nodes.iter().enumerate().flat_map(|(from, (_, exits))| {
            let handles = if exits.len() == 2 { [":yes", ":no"] } else { ["", ""] };
            exits.iter().zip(handles).map(move |(to, handle)| format!("{}{handle}>{}", id(from), id(*to)))
        });
        let steps: Vec<Json> = nodes.iter().enumerate().skip(2).map(node).collect();
        chat(&format!("f{number}"), &steps, &edges.collect::<Vec<_>>().join(" "))
    };
    sketch.iter().enumerate().map(flow).collect()
}

fn next(sketch: &Sketch, variable: usize, moment: &Moment) -> Vec<Moment> {
    let Moment { mut stack, is_set } = moment.clone();
    let (mut flow, mut node) = stack.pop().unwrap();
    let does = sketch[flow][node].0;
    if let Does::Call(callee) = does
        && callee != flow
    {
        stack.extend([(flow, node), (callee, START)]);
        return vec![Moment { stack, is_set }];
    }
    if node == END {
        let Some(caller) = stack.pop() else { return Vec::new() };
        (flow, node) = caller;
    }
    let is_set = does == Does::Set(variable) || is_set && does != Does::Clear(variable);
    sketch[flow][node].1.iter().map(|to| Moment { stack: [&stack[..], &[(flow, *to)]].concat(), is_set }).collect()
}

fn beginnings(sketch: &Sketch) -> Vec<Moment> {
    let is_called = |flow: &usize| sketch[..*flow].iter().flatten().any(|(does, _)| *does == Does::Call(*flow));
    (0..FLOWS)
        .filter(|flow| !is_called(flow))
        .map(|flow| Moment { stack: vec![(flow, START)], is_set: false })
        .collect()
}

fn is_faulty(sketch: &Sketch, variable: usize, moment: &Moment) -> bool {
    !moment.is_set && moment.stack.last().is_some_and(|(flow, node)| sketch[*flow][*node].0 == Does::Read(variable))
}

/// In nodes.
fn shortest(sketch: &Sketch, variable: usize) -> Option<usize> {
    let mut queue: VecDeque<_> = beginnings(sketch).into_iter().map(|moment| (moment, 1)).collect();
    let mut seen = BTreeSet::new();
    while let Some((moment, length)) = queue.pop_front() {
        if is_faulty(sketch, variable, &moment) {
            return Some(length);
        }
        let new = next(sketch, variable, &moment).into_iter().filter(|moment| seen.insert(moment.clone()));
        queue.extend(new.map(|moment| (moment, length + 1)));
    }
    None
}

#[test]
fn findings_and_paths_are_those_of_a_search_through_every_state() {
    let (mut faulty, mut sound) = (0, 0);
    for seed in 0..400 {
        let sketch = sketch(&mut fastrand::Rng::with_seed(seed));
        let document = open(&file(&sketch));
        let (found, view) = (findings(&document), document.view());
        for (variable, name) in VARIABLES.iter().enumerate() {
            let is_about = |found: &&Finding| found.advice.unset_variable.as_deref() == Some(name);
            let own: Vec<_> =
                found.iter().filter(is_about).filter(|found| found.code == "maybe-unset-variable").collect();
            let Some(length) = shortest(&sketch, variable) else {
                assert!(own.is_empty(), "seed {seed}: {own:?}");
                sound += usize::from(sketch[0].iter().any(|(does, _)| *does == Does::Read(variable)));
                continue;
            };
            assert_eq!(own.len(), 1, "seed {seed}: {name}");
            let stops = own[0].advice.path.iter().filter_map(|key| view.node(*key));
            let stops: Vec<(usize, usize)> =
                stops.map(|(flow, node)| (flow.id[1..].parse().unwrap(), flow.index_of(node.key).unwrap())).collect();
            assert_eq!(stops.len(), length, "seed {seed}: {name}");
            let (mut choices, mut last) = (beginnings(&sketch), None);
            for stop in &stops {
                let moment = choices.into_iter().find(|moment| moment.stack.last() == Some(stop));
                let moment = moment.unwrap_or_else(|| panic!("seed {seed}: {stops:?} is no path"));
                (choices, last) = (next(&sketch, variable, &moment), Some(moment));
            }
            assert!(is_faulty(&sketch, variable, &last.unwrap()), "seed {seed}: {name}");
            assert_eq!(own[0].advice.path.last(), own[0].node.as_ref().map(|node| &node.key));
            faulty += 1;
        }
    }
    assert!(faulty > 100 && sound > 30, "{faulty} faulty and {sound} sound");
}
