//! What can be done next, by a designer or by the search for uncovered edges, and what a playbook may call.

use super::book::{Book, Stop};
use super::choices::{NOTE, Way, Wish, ways};
use crate::check::names::quoted;
use crate::dialect::superdialog::engine::examples;
use crate::dialect::superdialog::engine::templates::Read;
use crate::dialect::superdialog::playbook::model::{Judge, ToolType};
use crate::run::{CallKind, CallSite, Event, Input, Json, Move, Variables};
use crate::tree::Key;
use rustc_hash::FxHashMap;
use serde_json::json;

/// How long a silence is taken to last. The runtime only counts them.
const SILENCE_SECONDS: u64 = 10;

fn choosing(id: &str, args: Variables) -> Event {
    Event::Tool { name: id.into(), args }
}

fn required<'s>(stop: &'s Stop, target: &str) -> &'s [String] {
    let first = stop.checkpoint.advance_when.iter().find(|rule| rule.judge == Judge::Llm && rule.to == target);
    first.map_or(&[], |rule| &rule.requires)
}

fn taking(book: &Book, stop: &Stop, Way { offer, wish }: &Way) -> Move {
    let mut inputs = Input::of_schema(&offer.parameters);
    inputs.retain(|input| input.name != NOTE);
    let target = match wish {
        Wish::Advance(target, edges) => {
            inputs.iter_mut().for_each(|input| input.is_required = required(stop, target).contains(&input.name));
            // A checkpoint has the slots of every edge that was folded into it.
            if let Some(origin) = &book.origin {
                let schemas = || edges.iter().filter_map(|edge| Some(&origin.exit(*edge)?.offer.parameters));
                inputs.retain(|input| {
                    input.is_required || schemas().any(|it| it["properties"].get(&input.name).is_some())
                });
            }
            Some(target)
        }
        Wish::Interrupt(index) => {
            inputs.clear();
            Some(&book.playbook.interrupts[*index].to)
        }
        Wish::Stay | Wish::Silence(_) | Wish::Impossible(_) => None,
    };
    let leading = target.and_then(|target| book.stop(target).ok()).map(|to| format!("Leads to “{}”.", to.title));
    Move {
        description: leading.unwrap_or_else(|| "A turn in which no rule fits.".into()),
        inputs,
        edge: offer.edge,
        ..Move::new(&offer.label, choosing(&offer.id, Variables::new()))
    }
}

pub fn moves(book: &Book, stop: &Stop) -> Vec<Move> {
    let silence = book.playbook.policies.silence.iter().map(|_| Move::new("Stay silent", Event::Wait(SILENCE_SECONDS)));
    let raising = book.playbook.handlers.iter().map(|handler| Move {
        description: format!("Runs {}.", quoted(&handler.id)),
        ..Move::new(format!("Raise {}", handler.on), Event::Ui { action: handler.on.clone(), data: Variables::new() })
    });
    ways(book, stop).iter().map(|way| taking(book, stop, way)).chain(silence).chain(raising).collect()
}

/// The node's own exits, some of which share a rule with another, each with every slot that a rule requires.
pub fn trials(book: &Book, stop: &Stop, node: Key) -> Vec<Event> {
    let Some(node) = book.origin.as_ref().and_then(|origin| origin.node(node)) else { return Vec::new() };
    let mut schema = ways(book, stop).last().map(|way| way.offer.parameters.clone()).unwrap_or_default();
    schema["required"] = stop.checkpoint.advance_when.iter().flat_map(|rule| rule.requires.clone()).collect();
    let mut values = examples::arguments(&schema);
    values.retain(|name, _| stop.checkpoint.slots.contains_key(name));
    node.exits.iter().map(|exit| choosing(exit.id(), values.clone())).collect()
}

/// Variables with which the data chooses the edge.
pub fn presets(book: &Book, edge: Key) -> Vec<Variables> {
    let Some((origin, node)) = book.origin.as_ref().and_then(|it| Some((it, it.source(edge)?))) else {
        return Vec::new();
    };
    let found = examples::deciding(&origin.graph, node).iter().filter(|(exit, _)| *exit == edge);
    found.map(|(_, variables)| variables.clone()).collect()
}

pub fn calls(books: &[Book]) -> Vec<CallSite> {
    match books {
        [book @ Book { origin: None, .. }] => own_calls(book),
        _ => examples::calls(books.iter().filter_map(|book| Some(&book.origin.as_ref()?.graph))),
    }
}

fn own_calls(book: &Book) -> Vec<CallSite> {
    let (mut expected, mut callers) = (json!({}), FxHashMap::<&str, Vec<Key>>::default());
    for stop in &book.stops {
        let reads = stop.verbatim.iter().chain([&stop.guidance]).flat_map(|template| template.reads());
        reads.for_each(|read| examples::shape(&mut expected, read));
        let steps = stop.checkpoint.pipeline.iter().flat_map(|id| book.steps(id).unwrap_or_default());
        for tool in stop.checkpoint.on_enter.iter().chain(steps.map(|step| &step.tool)) {
            callers.entry(tool).or_default().push(stop.place.node);
        }
    }
    let mut sites = Vec::new();
    for tool in &book.playbook.tools {
        let read = tool.store_response_as.as_ref().and_then(|name| expected["results"][name].get("data"));
        let mut example: Json = read.cloned().unwrap_or_else(|| json!({}));
        tool.env_updates.values().for_each(|path| examples::shape(&mut example, &Read::dotted(path)));
        examples::fill_gaps("answer", &mut example);
        let kind = if tool.kind == ToolType::Http { CallKind::Http } else { CallKind::Tool };
        let nodes = callers.remove(tool.id.as_str()).unwrap_or_default();
        sites.push(CallSite { kind, name: tool.id.clone(), nodes, example });
    }
    sites
}
