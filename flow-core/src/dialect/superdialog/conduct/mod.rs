//! When SuperDialog's machine sets and reads variables, and where it can go.

mod guards;

use super::catalog::ROUTER;
use super::{Form, hand_built, spellings};
use crate::check::conduct::{Act, Conduct, EdgeConduct, Need, NodeConduct, Passage, Reads};
use crate::dialect::pydantic::{is_on, lax_bool};
use crate::tree::{At, Key};
use crate::view::{Edge, EdgeStyle, Flow, Node, Role};
use rustc_hash::{FxHashMap, FxHashSet};

const ON_ENTER: &str = "on_enter";
const ON_EXIT: &str = "on_exit";
const SENT: &str = "the request is sent with a gap in its place";

pub fn of<'a>(entry: At<'a>, form: Form, flow: &'a Flow, reads: &Reads<'a>) -> Conduct<'a> {
    // The importer of React Flow exports drops these.
    let own = |names: [&str; 2]| names.iter().find_map(|name| entry.get(name)).filter(|_| form != Form::ReactFlow);
    let actions = own(["actions", "global_actions"]).into_iter().flat_map(At::items);
    let actions = actions.filter_map(|action| Some((action.text("id")?, request(action, reads)))).collect();
    let machine = Machine { form, flow, entry, reads, actions };

    let given = own(["environment_variables", "env_vars"]).into_iter().flat_map(At::children);
    let mut opening: Vec<Act<'a>> = given.map(|pair| Act::Set(pair.text("key").unwrap_or(pair.name()))).collect();
    // It is heard again at every node, so it may well wait for its values.
    let prompt = spellings::SYSTEM_PROMPT.read(entry).into_iter();
    opening.extend(prompt.flat_map(|text| guards::template(text, reads, Need::Sometimes, "the prompt has a gap here")));

    let inferred = flow.shape.inferred_variables(entry.tree().root(), flow);
    let inferred: FxHashMap<Key, _> = inferred.into_iter().map(|found| (found.edge, found.names)).collect();
    // Those are the names that the conditions and the targets' instructions read.
    let texts = entry.descendants().filter(|_| !inferred.is_empty());
    let names: FxHashSet<&'a str> = texts.flat_map(|text| reads.of(text)).map(|mention| &*mention.name).collect();
    let departures: Vec<Departure<'a>> = flow.nodes().iter().map(|node| machine.departure(node)).collect();
    let edge = |edge: &Edge| {
        let inferred = inferred.get(&edge.key).into_iter().flat_map(|names| names.iter());
        machine.edge(
            edge,
            edge.from.map(|from| &departures[from]),
            inferred.filter_map(|name| names.get(&**name).copied()),
        )
    };
    let answers = flow.edges().iter().filter_map(|edge| machine.at(edge.key)).flat_map(|edge| {
        let values = machine.schema(edge).into_iter().flat_map(|schema| schema.map("properties")).map(At::name);
        values.chain(machine.required(edge)).chain(edge.list("criteria").filter_map(|item| item.text("key")))
    });
    let criteria = entry.list("nodes").flat_map(|node| node.list("completion_criteria"));
    // `run_once` reads the saved answer.
    let once = own(["actions", "global_actions"]).into_iter().flat_map(At::items).filter(|it| is_on(*it, "run_once"));
    let kept = once.filter_map(|action| action.text("store_response_as"));
    Conduct {
        opening,
        nodes: flow.nodes().iter().zip(&departures).map(|(node, departure)| machine.node(node, departure)).collect(),
        edges: flow.edges().iter().map(edge).collect(),
        exchanged: answers.chain(criteria.filter_map(|item| item.text("key"))).chain(kept).collect(),
        ..Conduct::default()
    }
}

/// What an action reads, then what it stores. One that its condition skips is taken to have run.
fn request<'a>(action: At<'a>, reads: &Reads<'a>) -> Vec<Act<'a>> {
    let condition = action.get("condition").into_iter();
    let mut acts: Vec<Act<'a>> =
        condition.flat_map(|text| guards::template(text, reads, Need::Sometimes, "the action never runs")).collect();
    // Its condition may rule out the very paths on which a value is missing.
    let need = if acts.is_empty() { Need::Always } else { Need::Sometimes };
    let body_need = if action.get("body").is_some() { Need::Sometimes } else { need };
    for (field, need) in [("url", need), ("headers", need), ("body", need), ("body_template", body_need)] {
        let texts = action.get(field).into_iter().flat_map(At::descendants);
        acts.extend(texts.flat_map(|text| guards::template(text, reads, need, SENT)));
    }
    let updates = action.list("env_updates").filter_map(|update| update.text("env_key"));
    acts.extend(action.text("store_response_as").into_iter().chain(updates).map(Act::Set));
    acts
}

/// What happens whichever exit of a node is taken.
struct Departure<'a> {
    criteria: Vec<Act<'a>>,
    actions: Vec<Act<'a>>,
}

struct Machine<'a, 'r> {
    form: Form,
    flow: &'a Flow,
    entry: At<'a>,
    reads: &'r Reads<'a>,
    actions: FxHashMap<&'a str, Vec<Act<'a>>>,
}

impl<'a> Machine<'a, '_> {
    fn at(&self, key: Key) -> Option<At<'a>> {
        self.entry.tree().get(key)
    }

    /// What the actions of a node or an edge do: those with that trigger, or all.
    fn fired(&self, owner: Option<At<'a>>, when: Option<&str>) -> Vec<Act<'a>> {
        let is_due = |item: &At<'_>| when.is_none() || item.text("trigger").or(item.text("trigger_type")) == when;
        let due = owner.into_iter().flat_map(|owner| owner.list("actions")).filter(is_due);
        due.filter_map(|item| self.actions.get(item.text("action_id")?)).flatten().copied().collect()
    }

    fn departure(&self, node: &Node) -> Departure<'a> {
        let entry = self.at(node.key);
        let criteria = entry.into_iter().flat_map(|node| node.list("completion_criteria"));
        let required = criteria.filter(|item| !is_off(*item, "required")).filter_map(|item| item.text("key"));
        Departure { criteria: required.map(Act::Set).collect(), actions: self.fired(entry, Some(ON_EXIT)) }
    }

    fn node(&self, node: &Node, departure: &Departure<'a>) -> NodeConduct<'a> {
        let Some(entry) = self.at(node.key).filter(|_| node.role != Role::Anywhere) else {
            return NodeConduct::default();
        };
        let (instruction, line) = match self.form {
            Form::Native => (entry.get("instruction"), entry.get("static_text")),
            Form::HandBuilt => (hand_built::PROMPT.find(entry), entry.get("static_text")),
            Form::ReactFlow => {
                let (instruction, line) = spellings::wording(entry);
                (instruction.and(spellings::INSTRUCTION.read(entry)), line.and(spellings::STATIC_TEXT.read(entry)))
            }
        };
        let mut arrival = self.fired(Some(entry), Some(ON_ENTER));
        for (text, outcome) in
            [(line, "this line is spoken with a gap in it"), (instruction, "the instruction has a gap here")]
        {
            arrival.extend(text.into_iter().flat_map(|text| guards::template(text, self.reads, Need::Always, outcome)));
        }
        let is_interruptible = node.role != Role::End && *node.kind != ROUTER && !is_off(entry, "interruptible");
        let leads_on = |edge: &Edge| edge.style != EdgeStyle::Fallback && edge.target.id.is_some();
        NodeConduct {
            arrival,
            interruption: is_interruptible.then(|| departure.actions.clone()),
            goes_back: !self.flow.edges_from(node).any(leads_on),
            ..NodeConduct::default()
        }
    }

    fn schema(&self, edge: At<'a>) -> Option<At<'a>> {
        if self.form == Form::ReactFlow { spellings::INPUT_SCHEMA.read(edge) } else { edge.get("input_schema") }
    }

    fn required(&self, edge: At<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        self.schema(edge).into_iter().flat_map(|schema| schema.list("required")).filter_map(At::as_str)
    }

    fn edge(
        &self,
        edge: &Edge,
        departure: Option<&Departure<'a>>,
        inferred: impl Iterator<Item = &'a str>,
    ) -> EdgeConduct<'a> {
        let is_after_the_end = self.flow.source_of(edge).is_some_and(|node| node.role == Role::End);
        let passage = if is_after_the_end { Passage::Shadowed } else { Passage::of(edge) };
        let mut acts: Vec<Act<'a>> = inferred.map(Act::Set).collect();
        if let Some((entry, departure)) = self.at(edge.key).zip(departure) {
            acts.extend(self.required(entry).map(Act::Set));
            let tests = [spellings::CONDITION.read(entry), spellings::GUARD.read(entry)].into_iter().flatten();
            acts.extend(tests.flat_map(|text| guards::condition(text, self.reads)));
            // A fallback is taken when the turns run out, whatever has been collected.
            acts.extend(departure.criteria.iter().filter(|_| edge.style != EdgeStyle::Fallback));
            acts.extend(&departure.actions);
            acts.extend(self.fired(Some(entry), None));
        }
        EdgeConduct { passage, acts }
    }
}

fn is_off(owner: At<'_>, name: &str) -> bool {
    owner.get(name).and_then(lax_bool) == Some(false)
}
