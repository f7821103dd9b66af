//! The director's question, and what an answer means. One in the graph's terms, edge by edge, will do too.

use super::book::{Book, Stop};
use super::machine::Machine;
use super::origin::Origin;
use super::prompts;
use crate::check::names::{did_you_mean, nearest, quoted};
use crate::dialect::superdialog::engine::graph::{Exit, Node};
use crate::dialect::superdialog::engine::judge::STAY;
use crate::dialect::superdialog::engine::routing;
use crate::dialect::superdialog::engine::state::Datum;
use crate::dialect::superdialog::playbook::model::{InterruptJudge, Judge, Slot, SlotType};
use crate::run::{Alternative, Choice, Decision, Effect, Halt, Json, Variables, Verdict};
use crate::tree::Key;
use crate::words::shortened;
use rustc_hash::FxHashSet;
use serde_json::json;
use std::sync::Arc;

/// The value that holds the director's note to the talker.
pub const NOTE: &str = "note_to_agent";
const LONGEST_LABEL: usize = 80;
/// More edges than the compiler folds into one rule.
const MOST_EDGES: usize = 16;

/// Something that the director can choose at a checkpoint.
pub struct Way {
    pub offer: Arc<Alternative>,
    pub wish: Wish,
}

#[derive(Clone)]
pub enum Wish {
    Stay,
    /// By its index.
    Interrupt(usize),
    /// A reference, and the edges of the flow that lead there.
    Advance(String, Vec<Key>),
    /// The edges that the graph takes when the visitor says nothing.
    Silence(Vec<Key>),
    Impossible(String),
}

fn property(slot: &Slot) -> Json {
    let mut property = match slot.kind {
        SlotType::Str => json!({ "type": "string" }),
        SlotType::Int => json!({ "type": "integer" }),
        SlotType::Float => json!({ "type": "number" }),
        SlotType::Bool => json!({ "type": "boolean" }),
        SlotType::Date => json!({ "type": "string", "format": "date" }),
        SlotType::Enum if slot.values.iter().flatten().next().is_none() => json!({ "type": "string" }),
        SlotType::Enum => json!({ "type": "string", "enum": slot.values }),
        SlotType::Array => json!({ "type": "array", "items": {} }),
        SlotType::Object => json!({ "type": "object" }),
    };
    let need = if slot.required { " (The step needs this.)" } else { "" };
    property["description"] = format!("{}{need}", slot.description).trim().into();
    property
}

fn label(when: &str) -> String {
    shortened(when, LONGEST_LABEL)
}

/// That of its first edge where nothing branches after it, so that a test names it as on the graph.
fn id_of(origin: &Origin, edges: &[Key]) -> Option<String> {
    let branches = edges.iter().skip(1).filter_map(|edge| origin.source(*edge)).any(|node| node.exits.len() > 1);
    let named = edges.iter().take(if branches { edges.len() } else { 1 });
    let ids: Vec<&str> = named.filter_map(|edge| origin.exit(*edge)).map(Exit::id).collect();
    Some(ids.join(" > ")).filter(|id| !id.is_empty())
}

/// Each `llm` rule, each interrupt, and lastly staying.
pub fn ways<'s>(book: &Book, stop: &'s Stop) -> &'s [Way] {
    stop.ways.get_or_init(|| {
        let slots = stop.checkpoint.slots.iter().filter(|(_, slot)| !slot.authoritative);
        let properties: Variables = slots.map(|(name, slot)| (name.clone(), property(slot))).collect();
        let mut parameters = json!({ "type": "object", "properties": properties });
        let (origin, mut taken, mut ways) = (book.origin.as_ref(), FxHashSet::default(), Vec::new());
        let mut offer = |name: String, label, description, edge, parameters: &Json, wish| {
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let id = [name.clone()].into_iter().chain(numbered).find(|id| taken.insert(id.clone())).unwrap_or_default();
            let offer = Arc::new(Alternative { id, label, description, parameters: parameters.clone(), edge });
            ways.push(Way { offer, wish });
        };
        for (index, rule) in stop.checkpoint.advance_when.iter().enumerate().filter(|(_, it)| it.judge == Judge::Llm) {
            let edges = book.edges_of(stop, index);
            let id = origin.and_then(|origin| id_of(origin, edges)).unwrap_or_else(|| rule.to.clone());
            let wish = Wish::Advance(rule.to.clone(), edges.to_vec());
            offer(id, label(&rule.when), rule.when.clone(), edges.first().copied(), &parameters, wish);
        }
        for (index, it) in book.playbook.interrupts.iter().enumerate().filter(|(_, it)| it.judge == InterruptJudge::Llm)
        {
            let edge = origin.and_then(|origin| origin.sources.interrupts.get(index)).copied();
            let description = format!("Interrupt: {}", it.when);
            offer(it.id.clone(), label(&it.when), description, edge, &parameters, Wish::Interrupt(index));
        }
        let note = "Advice for the agent, only after something unusual such as an objection or a correction.";
        parameters["properties"][NOTE] = json!({ "type": "string", "description": note });
        offer(STAY.into(), "Stay here".into(), "No condition is met yet.".into(), None, &parameters, Wish::Stay);
        ways
    })
}

impl<'m> Machine<'m, '_> {
    /// Asks the director, once. None if there is no model.
    pub fn consult(&mut self) -> Result<Option<Vec<Choice>>, Halt> {
        let (stop, ways, at) = (self.stop, ways(self.book, self.stop), self.place());
        if ways.len() == 1 && stop.checkpoint.slots.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let decision = Decision {
            at: at.clone(),
            about: format!("Which rule of “{}” does this reply meet?", stop.title),
            alternatives: ways.iter().map(|way| way.offer.clone()).collect(),
            otherwise: Some(STAY.into()),
            likely: None,
            is_unprompted: false,
        };
        let state = &*self.state;
        let Some(verdict) = self.turn.consult(decision, |history| prompts::director(stop, state, history))? else {
            return Ok(None);
        };
        let choices = [&verdict.choice].into_iter().chain(&verdict.further).cloned().collect();
        let way = ways.iter().find(|way| way.offer.id == verdict.choice.id);
        match (way.map(|way| &way.wish), &self.book.origin) {
            (Some(Wish::Advance(_, edges)), Some(origin)) if edges.len() > 1 => self.tell_hops(origin, edges, verdict),
            _ => {
                let label = way.map_or(&verdict.choice.id, |way| &way.offer.label).clone();
                self.turn.tell(Effect::Decided { at, label, verdict: Verdict { reply: None, ..verdict } });
            }
        }
        Ok(Some(choices))
    }

    /// Tells of one choice as those that the graph would ask for, so that a test made of it runs on both.
    fn tell_hops(&mut self, origin: &Origin, edges: &[Key], verdict: Verdict) {
        let (given, mut first) = (verdict.choice.values.clone(), Some(verdict));
        for (node, exit) in edges.iter().filter_map(|edge| origin.source(*edge).zip(origin.exit(*edge))) {
            if first.is_some() || self.exit_by_data(origin, node, &given).is_none_or(|it| it.key != exit.key) {
                let mut verdict = first.take().unwrap_or_default();
                let is_own = |name: &String| exit.offer.parameters["properties"].get(name).is_some();
                verdict.choice.values.extend(given.clone().into_iter().filter(|(name, _)| is_own(name)));
                (verdict.choice.id, verdict.reply) = (exit.id().into(), None);
                self.turn.tell(Effect::Decided { at: node.place.clone(), label: exit.offer.label.clone(), verdict });
            }
        }
    }

    fn exit_by_data<'o>(&self, origin: &'o Origin, node: &'o Node, given: &Variables) -> Option<&'o Exit> {
        let mut variables = node.is_routed_by_data().then(|| self.state.variables.clone())?;
        given.iter().for_each(|(name, value)| variables.insert(name, Datum::new(value.clone())));
        routing::decide(&origin.graph, node, variables, &self.work).ok()
    }

    /// `id` is that of a way, an exit of the node, an interrupt or a checkpoint. `values` gains any that are asked for.
    pub fn wish(&mut self, id: &str, values: &mut Variables) -> Result<Wish, Halt> {
        let (book, ways) = (self.book, ways(self.book, self.stop));
        if let Some(way) = ways.iter().find(|way| way.offer.id == id) {
            return Ok(way.wish.clone());
        }
        if let Some(origin) = &book.origin {
            let mut exits = origin.node(self.state.node).into_iter().flat_map(|node| &node.exits);
            if let Some(exit) = exits.find(|exit| exit.id() == id) {
                return self.follow_exits(origin, exit, values);
            }
        }
        if let Some(index) = book.playbook.interrupts.iter().position(|interrupt| interrupt.id == id) {
            return Ok(Wish::Interrupt(index));
        }
        let leading_there = ways.iter().find(|way| matches!(&way.wish, Wish::Advance(target, _) if target == id));
        Ok(leading_there.map(|way| way.wish.clone()).unwrap_or_else(|| {
            let hint = did_you_mean(nearest(id, ways.iter().map(|way| way.offer.id.as_str())));
            let why =
                format!("The director has no choice {} here{}", quoted(id), if hint.is_empty() { "." } else { &hint });
            self.warn(why.as_str());
            Wish::Impossible(why)
        }))
    }

    /// Goes through the nodes that were folded away, as far as a checkpoint.
    fn follow_exits(&mut self, origin: &'m Origin, first: &Exit, values: &mut Variables) -> Result<Wish, Halt> {
        let (book, stop, mut edges) = (self.book, self.stop, vec![first.key]);
        let rules =
            || stop.checkpoint.advance_when.iter().enumerate().map(|(at, it)| (book.edges_of(stop, at), &it.to));
        while let Some(node) = edges.last().and_then(|edge| origin.target(*edge)).filter(|_| edges.len() < MOST_EDGES) {
            if edges.last().is_some_and(|edge| book.is_silence(*edge)) {
                return Ok(Wish::Silence(edges));
            }
            let key = node.place.node;
            let ends_here =
                |own: &[Key]| own.last().and_then(|it| origin.target(*it)).is_some_and(|it| it.place.node == key);
            let rule = rules().find(|(own, _)| *own == edges).or_else(|| rules().find(|(own, _)| ends_here(own)));
            let resting = book.resting_at(key).filter(|_| rules().all(|(own, _)| !own.starts_with(&edges)));
            if let Some(target) = rule.map(|(_, target)| target).or(resting.map(|stop| &stop.reference)) {
                return Ok(Wish::Advance(target.clone(), edges));
            }
            match self.exit_of_folded(origin, node, values)? {
                Some(exit) => edges.push(exit.key),
                None => return Ok(Wish::Impossible(format!("Nothing chose how to go on from “{}”.", node.title))),
            }
        }
        Ok(Wish::Impossible(format!("The playbook has no rule for “{}”.", first.offer.label)))
    }

    fn exit_of_folded(
        &mut self,
        origin: &'m Origin,
        node: &'m Node,
        values: &mut Variables,
    ) -> Result<Option<&'m Exit>, Halt> {
        if node.exits.len() < 2 {
            return Ok(node.exits.first());
        }
        let decision = Decision {
            at: node.place.clone(),
            about: format!("Which way does “{}” go on?", node.title),
            alternatives: node.exits.iter().map(|exit| exit.offer.clone()).collect(),
            otherwise: None,
            likely: None,
            is_unprompted: false,
        };
        let (stop, state) = (self.stop, &*self.state);
        let Some(Verdict { choice, .. }) =
            self.turn.decide(decision, |history| prompts::director(stop, state, history))?
        else {
            return Ok(self.exit_by_data(origin, node, values));
        };
        values.extend(choice.values);
        Ok(node.exits.iter().find(|exit| exit.id() == choice.id))
    }
}
