//! A neutral flow as a chat flow. Each step becomes a short run of nodes.

use super::conditions::{self, Slot};
use super::draft::{Draft, Tail};
use crate::check::names::listed;
use crate::convert::Format;
use crate::convert::neutral::{
    Call, Exit, Flow, Kind, Known, Names, Pace, Reading, Scribe, Step, Text, TooLarge, When, Word, humanised,
    identifier,
};
use crate::dialect::positions;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::convert::WIRE;
use crate::dialect::turing::routing::{FAILURE, NO, YES};
use crate::digraph::Digraph;
use crate::document::Document;
use crate::syntax::{self, Syntax};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

/// Each constant takes a node, and Turing runs sixteen in a turn.
const MOST_CONSTANTS: usize = 8;
const LONGEST_NAME: usize = 90;
/// With fewer options, exact conditions are as clear as a switch.
const FEWEST_OPTIONS: usize = 3;

pub struct Writer<'w, 'd> {
    pub flow: &'w Flow,
    pub scribe: &'w mut Scribe<'d>,
    pub draft: Draft,
    pub names: Names,
    pub slots: IndexMap<String, Json>,
    /// For each step, whether a model must judge a condition there before anything more is asked.
    pub is_judged: Vec<bool>,
    known: Known,
    flags: FxHashSet<&'w str>,
    /// The id of each step, and its first node once it has one.
    pub ids: Vec<String>,
    entries: Vec<Option<usize>>,
    /// The edges that lead to a step.
    onward: Vec<(Tail, usize)>,
    /// The step that is being written, and whether a node has its id yet.
    pub at: usize,
    is_named: bool,
}

pub fn flow(mut flow: Flow, format: &Format, scribe: &mut Scribe<'_>) -> Result<Json, TooLarge> {
    flow.prune_constants(scribe);
    flow.fill_in_constants(MOST_CONSTANTS)?;
    flow.spread_global_exits(scribe)?;
    let tested = flow
        .steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| step.tested().map(move |reading| (index, &*reading.name)));
    let fields = flow.exits().flat_map(|exit| &exit.saves);
    let mut draft = Draft::new();
    let mut writer = Writer {
        flow: &flow,
        known: Known::of(&flow, tested),
        flags: fields.filter(|field| field.kind() == Kind::Boolean).map(|field| &*field.name.value).collect(),
        ids: flow.steps.iter().map(|step| draft.ids.fresh(&step.id.value)).collect(),
        entries: vec![None; flow.steps.len()],
        is_judged: judged(&flow),
        names: Names::new(identifier),
        slots: IndexMap::new(),
        onward: Vec::new(),
        at: 0,
        is_named: false,
        scribe,
        draft,
    };
    let mut made = writer.settings();
    writer.opening(&mut made);
    flow.steps.iter().enumerate().for_each(|(index, step)| writer.step(index, step));
    let Writer { mut draft, slots, entries, onward, scribe, .. } = writer;
    draft.edges.extend(onward.into_iter().filter_map(|(tail, step)| Some((tail, entries[step]?))));
    draft.space_out_branches();
    let tools = draft.nodes.iter().filter_map(|node| node.fields["functionName"].as_str());
    if let tools @ [_, ..] = &*tools.collect::<Vec<_>>() {
        scribe
            .note(format!("Turing calls tools by name, so your agent needs these: {}.", listed(tools.iter().copied())));
    }
    made["slots"] = slots.into_values().collect();
    let (nodes, edges) = draft.graph(format);
    if *format != WIRE {
        (made["nodes"], made["edges"]) = (nodes, edges);
        return Ok(made);
    }
    made["graph"] = json!({ "nodes": nodes, "edges": edges });
    let unplaced = Document::open(&syntax::print(&made, Syntax::Json)).map_err(|_| TooLarge)?;
    let corners = unplaced.view().flows().iter().flat_map(crate::layout::tidy);
    for (node, at) in made["graph"]["nodes"].as_array_mut().into_iter().flatten().zip(corners) {
        node["position"] = positions::written(at);
    }
    Ok(made)
}

fn judged(flow: &Flow) -> Vec<bool> {
    let is_silent = |step: usize| flow.steps[step].pace == Pace::Silent;
    let needs_model = |exit: &Exit| {
        exit.when == When::Judged
            || exit.test().is_some_and(|test| test.readings().iter().any(|it| !it.path.is_empty()))
    };
    let judges = |&step: &usize| is_silent(step) && flow.steps[step].exits.iter().rev().skip(1).any(needs_model);
    let back: Vec<_> = flow.graph().arcs().filter(|&(from, _)| is_silent(from)).map(|(from, to)| (to, from)).collect();
    Digraph::new(flow.steps.len(), back.iter().copied()).reach((0..flow.steps.len()).filter(judges))
}

impl<'w> Writer<'w, '_> {
    fn settings(&mut self) -> Json {
        let flow = self.flow;
        self.scribe.carry(&flow.origin);
        let name = flow.name.value.chars().take(LONGEST_NAME / 2).collect();
        let name = if flow.name.value.len() <= LONGEST_NAME { flow.name.value.clone() } else { name };
        let name = self.scribe.rename(&flow.name, name);
        let about = flow.about.as_ref().map(|about| self.scribe.take(about));
        let trigger = flow.purpose.as_ref().map(|purpose| self.scribe.take(purpose)).unwrap_or_else(|| {
            self.scribe.note("Turing starts a flow by its trigger description. This one is made up, so check it.");
            about.clone().unwrap_or_else(|| format!("The visitor wants: {}", humanised(&name)))
        });
        for field in flow.variables.values() {
            self.declare(field);
        }
        json!({ "name": name, "description": about, "triggerDescription": trigger, "guardrailMethod": "LLM_JUDGE" })
    }

    /// The nodes before the first step.
    fn opening(&mut self, made: &mut Json) {
        let flow = self.flow;
        let start = self.draft.ids.fresh("start");
        let mut tail = Tail::of(self.draft.add(start, NodeType::Start, json!({})));
        if !flow.briefing.is_blank() {
            let name = format!("{} agent", humanised(made["name"].as_str().unwrap_or_default()));
            made["personas"] =
                json!([{ "id": "agent", "name": name, "systemInstruction": self.template(&flow.briefing) }]);
            let fields = json!({ "label": "System prompt", "personaId": "agent" });
            tail = Tail::of(self.add(Some(tail), "persona", NodeType::Persona, fields));
        }
        for (name, value) in &flow.constants {
            let (slot, value) = (self.slot(name), self.scribe.take(value));
            let fields =
                json!({ "label": humanised(name), "slotName": slot, "slotOperation": "SET", "slotValue": value });
            tail = Tail::of(self.add(Some(tail), &format!("set_{slot}"), NodeType::Slot, fields));
        }
        let arrivals = flow.arrivals();
        let strays: Vec<usize> = (0..flow.steps.len()).filter(|&step| arrivals[step] == 0).collect();
        if !strays.is_empty() {
            let slot = self.names.fresh("entry_point");
            let option = |&step: &usize| json!({ "id": format!("entry-{step}"), "label": self.ids[step] });
            let options: Json = strays.iter().map(option).collect();
            let fields = json!({ "label": "Other ways in", "switchVariable": slot, "switchOptions": options });
            let switch = self.add(Some(tail), "entry_point", NodeType::Switch, fields);
            self.onward.extend(strays.iter().map(|&step| (Tail::at(switch, &format!("entry-{step}")), step)));
            tail = Tail::wildcard(switch);
            self.scribe.note(format!(
                "Turing refuses nodes that nothing leads to. These are entered when the slot `{slot}` holds their id: {}.",
                listed(strays.iter().map(|&step| &*self.ids[step]))
            ));
        }
        if let Some(start) = flow.start {
            self.at = start;
            let tail = self.hear_before(start, tail, "Greet the visitor, and ask how you can help.");
            self.onward.push((tail, start));
        }
    }

    /// Adds a node after `tail`, or with none as the first of the step.
    pub fn add(&mut self, tail: Option<Tail>, id: &str, node_type: NodeType, fields: Json) -> usize {
        let id = self.draft.ids.fresh(id);
        let node = self.draft.add(id, node_type, fields);
        self.join(tail, node);
        node
    }

    /// As `add`, but the first such node of a step has the step's id and title.
    pub fn add_own(&mut self, tail: Option<Tail>, suffix: &str, node_type: NodeType, mut fields: Json) -> usize {
        let (step, id) = (&self.flow.steps[self.at], self.ids[self.at].clone());
        if std::mem::replace(&mut self.is_named, true) {
            return self.add(tail, &format!("{id}_{suffix}"), node_type, fields);
        }
        fields["label"] = step.title.as_ref().map_or_else(|| humanised(&id), |title| self.scribe.take(title)).into();
        self.scribe.became_node(&step.origin, node_type.kind().label, &id);
        let id = self.scribe.rename(&step.id, id);
        let node = self.draft.add(id, node_type, fields);
        self.join(tail, node);
        node
    }

    fn join(&mut self, tail: Option<Tail>, node: usize) {
        match tail {
            Some(tail) => self.draft.edges.push((tail, node)),
            None => self.entries[self.at] = Some(node),
        }
    }

    pub fn slot(&mut self, variable: &str) -> String {
        let name = self.names.of(variable);
        self.slots.entry(name.clone()).or_insert_with(|| json!({ "name": name }));
        name
    }

    pub fn named_slot(&mut self, variable: &Word) -> String {
        let name = self.slot(&variable.value);
        self.scribe.rename(variable, name)
    }

    pub fn template(&mut self, text: &Text) -> String {
        self.scribe.carry(&text.origin);
        if text.readings().any(|reading| !reading.path.is_empty()) {
            self.scribe
                .approximate(&text.origin, "A slot holds only text, so the model is told which part of it to use.");
        }
        let value = |reading: &Reading| match (self.names.of(&reading.name), &reading.path[..]) {
            (slot, []) => format!("{{{{{slot}}}}}"),
            (slot, path) => format!("[{} in {{{{{slot}}}}}]", path.join(".")),
        };
        text.render(|words| words.replace("{{", "{ {"), value).trim_end().into()
    }

    fn step(&mut self, index: usize, step: &'w Step) {
        (self.at, self.is_named) = (index, false);
        let can_fail =
            !step.calls.is_empty() && step.exits.len() == 2 && step.exits.iter().any(|it| it.when == When::Failed);
        let is_silent = step.pace == Pace::Silent;
        let mut tail = if is_silent && can_fail { self.guidance(None, step) } else { None };
        for (place, call) in step.calls.iter().enumerate() {
            let is_all = is_silent && step.instruction.is_blank() && (can_fail || step.exits.len() == 1);
            tail = Some(self.call(tail, call, is_all && place + 1 == step.calls.len()));
        }
        if let Some(called) = tail.clone().filter(|_| is_silent && can_fail) {
            self.draft.nodes[called.from].fields["continueOnFailure"] = true.into();

            for exit in &step.exits {
                let tail = if exit.when == When::Failed { Tail::at(called.from, FAILURE) } else { called.clone() };
                self.leave(Some(tail), exit);
            }
        } else if is_silent {
            let tail = self.guidance(tail.clone(), step).or(tail);
            self.branch(tail, step);
        } else {
            self.talk(tail, step);
        }
        if !self.is_named {
            let id = self.entries[index].map_or("", |node| &self.draft.nodes[node].id);
            self.scribe.became_node(&step.origin, "Node", id);
        }
    }

    /// The model that judges a condition sees only the slots, so a silent step's instruction goes into one.
    fn guidance(&mut self, tail: Option<Tail>, step: &Step) -> Option<Tail> {
        if step.instruction.is_blank() {
            return None;
        }
        let why = "A condition has no instruction, so this is put in a slot, which the model that judges it is shown.";
        let (slot, value) = (self.slot("routing_notes"), self.template(&step.instruction.clone().roughly(why)));
        let fields = json!({ "slotName": slot, "slotValue": value, "overrideExistingValue": true });
        Some(Tail::of(self.add_own(tail, "notes", NodeType::WriteSlot, fields)))
    }

    /// `is_own` if the call is all that the step does.
    fn call(&mut self, tail: Option<Tail>, call: &Call, is_own: bool) -> Tail {
        let name = self.scribe.rename(&call.name, crate::convert::neutral::tool_name(&call.name.value));
        self.scribe.approximate(&call.origin, "It becomes a call to a tool of this name, which your agent must have.");
        call.about
            .iter()
            .for_each(|about| self.scribe.excuse(&about.origin, "A tool is described where your agent defines it."));
        let label =
            call.title.as_ref().filter(|_| !is_own).map_or_else(|| humanised(&name), |title| self.scribe.take(title));
        let mut fields = json!({ "label": label, "toolSource": "NATIVE", "functionName": name });
        fields["aiInstruction"] = Some(self.template(&call.input)).filter(|input| !input.is_empty()).into();
        fields["outputVariable"] = call.saves.as_ref().map(|saves| self.named_slot(saves)).into();
        let add = if is_own { Self::add_own } else { Self::add };
        Tail::of(add(self, tail, &name, NodeType::FunctionCall, fields))
    }

    /// Chooses among the exits with no word from the visitor.
    pub fn branch(&mut self, mut tail: Option<Tail>, step: &'w Step) {
        let Some((last, others)) = step.exits.split_last() else { return };
        let option = |exit: &'w Exit| exit.test()?.as_option();
        let options: Vec<(&Reading, &str)> = step.exits.iter().map_while(option).collect();
        let labels: FxHashSet<String> = options.iter().map(|(_, label)| label.trim().to_lowercase()).collect();
        if options.len() >= FEWEST_OPTIONS.max(others.len())
            && labels.len() == options.len()
            && options.iter().all(|(it, label)| *it == options[0].0 && it.path.is_empty() && !label.trim().is_empty())
        {
            let id = |index: usize| format!("option-{}", index + 1);
            let rows = options.iter().enumerate().map(|(index, (_, label))| json!({ "id": id(index), "label": label }));
            let fields =
                json!({ "switchVariable": self.slot(&options[0].0.name), "switchOptions": Json::from_iter(rows) });
            let switch = self.add_own(tail, "switch", NodeType::Switch, fields);
            for (index, exit) in step.exits.iter().enumerate() {
                self.scribe.approximate(&exit.origin, "A switch also takes an answer that is only close to its label.");
                let tail = if index < options.len() { Tail::at(switch, &id(index)) } else { Tail::wildcard(switch) };
                self.leave(Some(tail), exit);
            }
            return;
        }
        for exit in others {
            let (label, expression) = (self.outcome(exit), self.condition(exit, step));
            let fields = json!({ "label": format!("{label}?"), "conditionExpression": expression });
            let condition = self.add_own(tail, "check", NodeType::Condition, fields);
            self.leave(Some(Tail::at(condition, YES)), exit);
            tail = Some(Tail::at(condition, NO));
        }
        let is_opposite = matches!((others, &last.when), ([Exit { when: When::Holds(one), .. }], When::Holds(other))
            if one.clone().negated() == *other);
        if !others.is_empty() && !is_opposite && last.when != When::Otherwise {
            self.scribe.approximate(&last.origin, "It is the last exit, so it is taken whenever no other is.");
        }
        self.leave(tail, last);
    }

    fn condition(&mut self, exit: &Exit, step: &Step) -> String {
        match &exit.when {
            When::Holds(test) if test.readings().iter().all(|reading| reading.path.is_empty()) => {
                conditions::write(test, &mut |reading| Slot {
                    name: self.names.of(&reading.name),
                    is_surely_set: self.known.has(self.at, &reading.name),
                    is_flag: self.flags.contains(reading.name.as_str()),
                })
            }
            when => {
                if *when != When::Judged {
                    self.scribe.approximate(&exit.origin, "A slot holds only text, so a model judges this test.");
                }
                format!("It is true that: {}", self.scribe.plain(&exit.wording(step)))
            }
        }
    }

    /// Asks for what the exit saves, and then takes it.
    pub fn leave(&mut self, tail: Option<Tail>, exit: &Exit) {
        let tail = self.follow_up(tail.clone(), exit).or(tail);
        self.take_exit(tail, exit);
    }

    /// Does what the exit does, and leads to its step. What it saves has been asked for.
    pub fn take_exit(&mut self, mut tail: Option<Tail>, exit: &Exit) {
        let from = self.ids[self.at].clone();
        self.scribe.became(&exit.origin, "Edge", &format!("the way from {from} to {}", self.ids[exit.to]));
        self.scribe.excuse(&exit.words.origin, "Nothing is decided by these words any more.");
        if let Some(name) = &exit.name {
            self.scribe.excuse(&name.origin, "Turing's edges have no names.");
        }
        for assignment in &exit.sets {
            let (slot, value) = (self.named_slot(&assignment.variable), self.template(&assignment.value));
            let mut fields = json!({ "label": format!("Set {slot}"), "slotName": slot });
            fields["slotOperation"] = if value.is_empty() { "DELETE" } else { "SET" }.into();
            fields["slotValue"] = Some(value).filter(|value| !value.is_empty()).into();
            fields["overrideExistingValue"] = (!assignment.yields).into();
            let node_type = if assignment.value.literal().is_some() { NodeType::Slot } else { NodeType::WriteSlot };
            if node_type == NodeType::WriteSlot {
                fields["slotOperation"] = Json::Null;
            }
            tail = Some(Tail::of(self.add(tail, &format!("set_{slot}"), node_type, fields)));
        }
        for call in &exit.calls {
            tail = Some(self.call(tail, call, false));
        }
        let tail = tail.unwrap_or_else(|| Tail::of(self.add_own(None, "on", NodeType::Slot, Draft::waypoint(&from))));
        let is_form = self.draft.nodes[tail.from].node_type == NodeType::FormCapture;
        let tail = if is_form {
            self.hear_before(exit.to, tail, "Sum up the details, and ask whether to go on.")
        } else {
            tail
        };
        self.onward.push((tail, exit.to));
    }
}
