//! Answers, slots and mocks worth trying, drawn from what the file's conditions and switches test.

use super::actions::callee;
use super::bundle::{Bundle, Node};
use super::run::one;
use super::standing;
use super::state::{State, Wait, as_text};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::filled;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::routing::{NO, YES};
use crate::dialect::turing::{java, spel, validation};
use crate::run::{CallSite, Event, InputKind, Json, Variables};
use crate::tree::Key;
use rustc_hash::FxHashMap;

/// For each slot, values that send some branch one way or another.
pub type Tested = FxHashMap<String, Vec<String>>;

/// For one slot. Presets reach the branches of any further values.
const MOST_VALUES: usize = 48;
const MOST_SETS: usize = 8;
const UNMATCHED: &str = "Zqxj";

/// Sets of slots, each with the handle that it leads to. None stands for anything else.
fn examples(node: Node<'_>) -> Vec<(Variables, Option<&str>)> {
    if let Some(text) = node.step.text("conditionExpression").filter(|_| node.step.is(NodeType::Condition)) {
        let examples = spel::read(text).map(|expression| spel::examples(text, &expression)).unwrap_or_default();
        return examples.into_iter().map(|(slots, holds)| (slots, Some(if holds { YES } else { NO }))).collect();
    }
    let slot = node.named("switchVariable").filter(|_| node.step.node_type.is_some_and(NodeType::has_options));
    let Some(slot) = slot else { return Vec::new() };
    let options = node.step.options().filter_map(|(id, option)| Some((one(slot, filled(option, "label")?), Some(id))));
    options.chain([(one(slot, UNMATCHED), None)]).collect()
}

fn tested<'b>(bundle: &'b Bundle, slot: &str) -> impl Iterator<Item = &'b str> + use<'b> {
    let tested = bundle.tested.get_or_init(|| {
        let mut tested = Tested::default();
        for (name, value) in bundle.nodes().flat_map(examples).flat_map(|(slots, _)| slots) {
            let (values, value) = (tested.entry(name).or_default(), as_text(&value));
            if values.len() < MOST_VALUES && !java::is_blank(&value) && !values.contains(&value) {
                values.push(value);
            }
        }
        tested
    });
    tested.get(slot).into_iter().flatten().map(String::as_str)
}

pub fn presets(node: Node<'_>, edge: Key) -> Vec<Variables> {
    let own = node.exits.iter().find(|exit| exit.key == edge).and_then(|exit| exit.handle.as_deref());
    let branch = node.branches();
    let leads = |handle: Option<&str>| match own {
        Some(own) => handle.is_some_and(|handle| java::equals_ignoring_case(handle, own)),
        None => branch(handle).is_some_and(|exit| exit.key == edge),
    };
    let sets = examples(node).into_iter().filter(|(_, handle)| leads(*handle)).map(|(slots, _)| slots).take(MOST_SETS);
    // With its answer given, a question is skipped.
    let answer = written_by(node.step).filter(|_| node.asks());
    let answered = answer.map(|slot| one(slot, validation::example(node.step.pattern())));
    sets.chain([Variables::new()]).chain(answered).collect()
}

pub fn at(bundle: &Bundle, node: Node<'_>, state: &State) -> Vec<Event> {
    let slot = written_by(node.step);
    let values = slot.into_iter().flat_map(|slot| tested(bundle, slot));
    match (state.wait(node), slot) {
        _ if state.has_ended => Vec::new(),
        (Some(Wait::Approval), _) => values.map(|decision| Event::Approve(decision.into())).collect(),
        (Some(Wait::Routine), Some(slot)) => values.chain(["Done"]).map(|it| Event::Set(one(slot, it))).collect(),
        (Some(_), _) => Vec::new(),
        _ if node.is_form() => submissions(bundle, node, state),
        _ if node.asks() => {
            let rule = node.step.pattern();
            // A single digit is too short for an answer, and is the same number with a nought before it.
            let answer = |value: &str| match validation::extract(rule, value) {
                None if value.parse::<u8>().is_ok() => format!("0{value}"),
                _ => value.into(),
            };
            let usual = node.chips().first().copied().filter(|_| rule.is_none()).unwrap_or(validation::example(rule));
            [usual].into_iter().chain(values).map(answer).map(Event::Say).collect()
        }
        _ => vec![Event::Say("Go on".into())],
    }
}

/// The form filled in plainly, and then with each tested value of each field.
fn submissions(bundle: &Bundle, node: Node<'_>, state: &State) -> Vec<Event> {
    let example = |(name, field)| {
        let input = standing::input(name, field, state);
        let rule = match &input.kind {
            InputKind::OneOf(options) if !options.is_empty() => return (input.name, options[0].as_str().into()),
            InputKind::Phone => Some("phone"),
            _ => filled(field, "validationRule").or(filled(field, "type")),
        };
        (input.name, Json::from(validation::example(rule)))
    };
    let plain = Event::submit(node.form_fields().map(example).collect());
    let changes = node.form_fields().flat_map(|(name, _)| tested(bundle, name).map(move |value| one(name, value)));
    let changes = [Variables::new()].into_iter().chain(changes).take(MOST_VALUES);
    changes.map(|change| plain.clone().with(change)).collect()
}

pub fn calls(bundle: &Bundle) -> Vec<CallSite> {
    let (mut sites, mut places) = (Vec::<CallSite>::new(), FxHashMap::default());
    for (node, (kind, name)) in bundle.nodes().filter_map(|node| Some((node, callee(node)?))) {
        let place = *places.entry(name).or_insert(sites.len());
        if place == sites.len() {
            sites.push(CallSite { kind, name: name.into(), nodes: Vec::new(), example: Json::Null });
        }
        let site = &mut sites[place];
        site.nodes.push(node.key());
        if let Some(slot) = written_by(node.step).filter(|_| site.example.is_null()) {
            site.example = tested(bundle, slot).next().unwrap_or("Done").into();
        }
    }
    sites
}
