//! A neutral flow as a native one.

use super::{guards, templates};
use crate::convert::Format;
use crate::convert::neutral::{
    Call, Exit, Field, Flow, Kind, Names, Offer, Pace, Reading, Scribe, Step, Test, Text, When, humanised, identifier,
    tool_name,
};
use crate::dialect::superdialog::playbook::keywords::PIPELINE;
use crate::dialect::superdialog::playbook::write::PLAYBOOK;
use crate::dialect::superdialog::references::{BUILT_IN, jinja};
use crate::dialect::superdialog::{exit_ids, inferred, loaded, speech};
use crate::tree::Key;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json, json};
use std::rc::Rc;

/// The environment value with the address under which each tool is called. No host has that ending.
const TOOLS_URL: (&str, &str) = ("TOOLS_URL", "https://tools.invalid");

/// Of the two ids that an exit is named after.
const LONGEST_PAIR: usize = 44;

struct Writer<'w, 'd> {
    flow: &'w Flow,
    scribe: &'w mut Scribe<'d>,
    ids: Vec<String>,
    variables: Names,
    /// The variables whose value is the `data` of an answer.
    results: FxHashSet<&'w str>,
    not_text: FxHashSet<&'w str>,
    /// How many steps give each variable a value.
    setters: FxHashMap<&'w str, usize>,
    /// Whether each step has an instruction from which the runtime would make up a schema.
    reads: Vec<bool>,
    action_ids: Names,
    actions: IndexMap<Key, Json>,
}

fn variable_name(name: &str) -> String {
    let name = identifier(name);
    let is_taken =
        jinja::is_keyword(&name) || BUILT_IN.contains(&&*name) || ["self", "loop", PIPELINE].contains(&&*name);
    if is_taken { name + "_value" } else { name }
}

fn edge_id(name: &str) -> String {
    let name = tool_name(name);
    if exit_ids::is_reserved(&name) { format!("on_{name}_exit") } else { name }
}

/// A playbook judges a router's first route by the condition of the exit before it, and drops the actions of exits.
fn ready_for_playbook(flow: &mut Flow, scribe: &mut Scribe<'_>) {
    flow.merge_branches(scribe);
    flow.absorb(|_| true, scribe);
    for index in 0..flow.steps.len() {
        let mut exits = std::mem::take(&mut flow.steps[index].exits);
        for exit in exits.iter_mut().filter(|exit| !exit.calls.is_empty()) {
            let (id, calls) = (format!("before_{}", flow.steps[exit.to].id.value), std::mem::take(&mut exit.calls));
            exit.to = flow.add(Step { calls, ..Step::made(id, vec![Exit::to(exit.to)]) });
        }
        flow.steps[index].exits = exits;
    }
}

pub fn flow(mut flow: Flow, to: &Format, scribe: &mut Scribe<'_>) -> Json {
    flow.hoist_constants(scribe);
    if *to == PLAYBOOK {
        ready_for_playbook(&mut flow, scribe);
    } else {
        flow.absorb(|step| !step.is_decided_by_data(), scribe);
    }
    // The runtime neither speaks at a router nor leaves it by its guards until some other node has been left.
    if let Some(start) = flow.start.filter(|&start| flow.steps[start].pace == Pace::Silent) {
        let instruction = Text::made("Greet the user in one short sentence.");
        let greeting = Step { pace: Pace::Waits, instruction, ..Step::made("greeting".into(), vec![Exit::to(start)]) };
        flow.start = Some(flow.add(greeting));
        scribe.note("SuperDialog cannot start by deciding something, so the flow now opens with a greeting.");
    }
    let fields = || flow.exits().flat_map(|exit| &exit.saves);
    let setters = flow.setters();
    let results =
        flow.calls().filter_map(|call| Some(&*call.saves.as_ref()?.value)).filter(|it| !setters.contains_key(it));
    let mut ids = Names::new(str::to_owned);
    let mut writer = Writer {
        flow: &flow,
        ids: flow.steps.iter().map(|step| scribe.rename(&step.id, ids.fresh(&step.id.value))).collect(),
        variables: Names::new(variable_name),
        results: results.collect(),
        setters,
        not_text: fields().filter(|field| field.kind() != Kind::Text).map(|field| &*field.name.value).collect(),
        reads: flow.steps.iter().map(|step| step.instruction.readings().next().is_some()).collect(),
        action_ids: Names::new(tool_name),
        actions: IndexMap::new(),
        scribe,
    };
    writer.variables.fresh(TOOLS_URL.0);
    writer.whole()
}

/// `map` without its empty entries.
fn filled(mut map: Json) -> Json {
    let is_empty = |value: &Json| value.is_null() || *value == "" || *value == json!([]) || *value == json!({});
    map.as_object_mut().into_iter().for_each(|map| map.retain(|_, value| !is_empty(value)));
    map
}

impl Writer<'_, '_> {
    fn whole(mut self) -> Json {
        let flow = self.flow;
        self.scribe.carry(&flow.origin);
        let loops = flow.loops();
        let mut order: Vec<usize> = (0..flow.steps.len()).collect();
        order.sort_by_key(|&index| Some(index) != flow.start);
        let nodes: Json = order.into_iter().map(|index| self.node(index, loops[index])).collect();
        let anywhere = Step { pace: Pace::Waits, exits: flow.anywhere.clone(), ..Step::default() };
        let (global, tools) = (self.edges("anywhere", &anywhere), self.tools(&flow.offers));
        let mut environment = Map::new();
        for (name, value) in &flow.constants {
            environment.insert(self.variables.of(name), self.scribe.take(value).into());
        }
        if !self.actions.is_empty() {
            environment.insert(TOOLS_URL.0.into(), TOOLS_URL.1.into());
            self.scribe.note(format!(
                "Each call is now a POST to its name under `{}`. Set that to your own service.",
                TOOLS_URL.0
            ));
        }
        let name = self.scribe.take(&flow.name);
        let objective = flow.about.as_ref().or(flow.purpose.as_ref()).map(|about| self.scribe.take(about));
        let mut prompt = self.template(&flow.briefing);
        if prompt.is_empty() {
            prompt = "You are a helpful assistant. Follow each step, and reply in the user's language.".into();
            self.scribe.note("The flow had no system prompt, so it gets a plain one.");
        }
        filled(json!({
            "name": name,
            "objective": objective,
            "system_prompt": prompt,
            "initial_node": flow.start.map(|start| &self.ids[start]),
            "environment_variables": environment,
            "actions": Json::from_iter(self.actions.into_values()),
            "tools": tools,
            "global_edges": global,
            "nodes": nodes,
        }))
    }

    fn expression(&mut self, reading: &Reading) -> String {
        let mut name = self.variables.of(&reading.name);
        if self.results.contains(&*reading.name) {
            name += ".data";
        }
        let part = |whole: String, part: &String| match identifier(part) == *part {
            true => format!("{whole}.{part}"),
            false => format!("{whole}[{}]", part.parse::<u32>().map_or_else(|_| json!(part), Json::from)),
        };
        reading.path.iter().fold(name, part)
    }

    fn template(&mut self, text: &Text) -> String {
        self.scribe.carry(&text.origin);
        text.render(templates::escaped, |reading| format!("{{{{{}}}}}", self.expression(reading))).trim_end().into()
    }

    fn node(&mut self, index: usize, is_in_loop: bool) -> Json {
        let (step, id) = (&self.flow.steps[index], self.ids[index].clone());
        let name = step.title.as_ref().map_or_else(|| humanised(&id), |title| self.scribe.take(title));
        let mut instruction = self.template(&step.instruction);
        let offered =
            step.exits.iter().take(1).flat_map(|exit| &exit.saves).filter(|it| it.is_open && !it.choices.is_empty());
        for field in offered {
            let choices: Vec<String> = field.choices.iter().map(|choice| self.scribe.take(choice)).collect();
            instruction += &templates::escaped(&format!("\n\nAnswers to suggest: {}.", choices.join(", ")));
        }
        let line = self.template(&step.line);
        if step.pace != Pace::Silent && instruction.is_empty() && line.is_empty() {
            let is_ending = step.pace == Pace::Ends;
            instruction = if is_ending { "Thank the user and say goodbye." } else { "Ask the user to go on." }.into();
        }
        if let Some(form) = &step.form {
            self.scribe.approximate(form, "There are no screens, so the agent asks for the form's fields.");
        }
        // The runtime skips a question that it has asked before, and obeys some words, unless the node is static.
        let asks = step.exits.iter().any(|exit| !exit.saves.is_empty());
        let is_misread = speech::asks_for_silence(&instruction) || loaded::order_to_proceed(&instruction).is_some();
        let is_skipped = is_in_loop && (asks || step.exits.len() == 1)
            || step.insists.is_some() && step.may_be_answered(&self.setters);
        step.insists.iter().for_each(|origin| self.scribe.carry(origin));
        let (sort, node_type) = match step.pace {
            Pace::Ends => ("Ending", None),
            Pace::Silent => ("Router", Some("router")),
            Pace::Waits => ("Node", (is_misread || is_skipped).then_some("static")),
            Pace::MovesOn => ("Node", Some("instruction")),
        };
        self.scribe.became_node(&step.origin, sort, &id);
        filled(json!({
            "id": id,
            "name": name,
            "node_type": node_type,
            "instruction": instruction.trim_start(),
            "static_text": line,
            "is_final": (step.pace == Pace::Ends).then_some(true),
            "auto_proceed": (step.pace == Pace::MovesOn).then_some(true),
            "interruptible": (!step.interruptible && !self.flow.anywhere.is_empty()).then_some(false),
            "actions": self.triggers(&step.calls, "on_enter"),
            "tools": self.tools(&step.offers),
            "edges": self.edges(&id, step),
        }))
    }

    fn edges(&mut self, from: &str, step: &Step) -> Json {
        let (mut ids, guards) = (Names::new(edge_id), self.guards(step));
        let edge = |(exit, guard): (&Exit, Option<String>)| {
            let to = self.ids[exit.to].clone();
            let id = match &exit.name {
                Some(name) => self.scribe.rename(name, ids.fresh(&name.value)),
                None if from.len() + to.len() > LONGEST_PAIR => ids.fresh(&format!("to_{to}")),
                None => ids.fresh(&format!("{from}_to_{to}")),
            };
            self.scribe.became(&exit.origin, "Exit", &format!("exit {id} of {from}"));
            let wording = exit.wording(step);
            let condition = self.template(&wording);
            let dictated: Vec<Field> = exit.sets.iter().rev().filter_map(|it| self.scribe.dictated(it)).collect();
            let fields = Field::merged(dictated.into_iter().chain(exit.saves.iter().cloned()));
            // With no schema the model would be asked for each variable that the next instruction reads.
            let is_inferred = self.reads[exit.to] || inferred::bare_names(&condition).next().is_some();
            filled(json!({
                "id": id,
                "condition": self.scribe.discreet(&wording.origin, condition),
                "guard": guard,
                "target_node_id": to,
                "input_schema": (!fields.is_empty() || is_inferred).then(|| self.schema(&fields)),
                "actions": self.triggers(&exit.calls, "on_exit"),
            }))
        };
        step.exits.iter().zip(guards.into_iter().map(Some).chain(std::iter::repeat(None))).map(edge).collect()
    }

    /// One for each exit, of which exactly one holds, or none at all.
    fn guards(&mut self, step: &Step) -> Vec<String> {
        if !step.is_decided_by_data() || step.exits.iter().any(|exit| exit.when == When::Judged) {
            return Vec::new();
        }
        let has = |when: When| step.exits.iter().any(|exit| exit.when == when);
        let result =
            step.calls.last().map(|call| self.action(call, true)["store_response_as"].clone()).unwrap_or_default();
        let result = result.as_str().unwrap_or_default();
        let tests = step.exits.iter().filter_map(Exit::test).cloned();
        let rest = match <[Test; 1]>::try_from(tests.collect::<Vec<_>>()) {
            Ok([only]) => only.negated(),
            Err(all) => Test::Any(all).negated(),
        };
        let (fails, times_out) = (has(When::Failed), has(When::TimedOut));
        let mut variable = |reading: &Reading| {
            let is_text = !self.not_text.contains(&*reading.name) && !self.results.contains(&*reading.name);
            (self.expression(reading), is_text)
        };
        let guard = |exit: &Exit| match &exit.when {
            When::Holds(test) => guards::write(test, &mut variable),
            When::TimedOut => format!("{result}.status == 0"),
            When::Failed if times_out => format!("not {result}.success and {result}.status != 0"),
            When::Failed => format!("not {result}.success"),
            _ if fails => format!("{result}.success"),
            _ if times_out => format!("{result}.status != 0"),
            _ => guards::write(&rest, &mut variable),
        };
        step.exits.iter().map(guard).collect()
    }

    fn schema(&mut self, fields: &[Field]) -> Json {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for field in fields {
            let name = self.scribe.rename(&field.name, self.variables.of(&field.name.value));
            let choices = field.choices.iter().filter(|_| !field.is_open);
            let choices: Vec<String> = choices.map(|choice| self.scribe.take(choice)).collect();
            let kind = field.kind.as_ref().filter(|kind| choices.is_empty() || kind.value == Kind::Text);
            let kind = kind.map_or(Kind::Text, |kind| self.scribe.take(kind));
            let items = (kind == Kind::List).then(|| json!({ "type": "string" }));
            let about = self.scribe.describe(field);
            let property = json!({ "type": kind.name(), "description": about, "enum": choices, "items": items });
            required.extend(self.scribe.take(&field.required).then(|| name.clone()));
            properties.insert(name, filled(property));
        }
        let mut schema = json!({ "type": "object", "properties": properties });
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        schema
    }

    fn tools(&mut self, offers: &[Rc<Offer>]) -> Json {
        let tool = |offer: &Rc<Offer>| {
            let name = self.scribe.rename(&offer.name, tool_name(&offer.name.value));
            let about = offer.about.as_ref().map_or_else(|| humanised(&name), |about| self.scribe.take(about));
            let schema = (!offer.parameters.is_empty()).then(|| self.schema(&offer.parameters));
            filled(
                json!({ "id": name, "name": name, "description": about, "handler_id": name, "input_schema": schema }),
            )
        };
        offers.iter().map(tool).collect()
    }

    fn triggers(&mut self, calls: &[Rc<Call>], moment: &str) -> Json {
        calls
            .iter()
            .map(|call| json!({ "trigger_type": moment, "action_id": self.action(call, false)["id"] }))
            .collect()
    }

    /// Its action, which is declared the first time.
    fn action(&mut self, call: &Call, must_store: bool) -> &Json {
        if !self.actions.contains_key(&call.key) {
            let action = self.new_action(call);
            self.actions.insert(call.key, action);
        }
        let action = &mut self.actions[&call.key];
        if must_store && action.get("store_response_as").is_none() {
            action["store_response_as"] = self.variables.fresh(&format!("{}_result", call.name.value)).into();
        }
        action
    }

    fn new_action(&mut self, call: &Call) -> Json {
        let why = "It becomes a POST to an address of this name, at which you must provide it.";
        self.scribe.approximate(&call.origin.clone().and(call.name.origin.clone()), why);
        let (id, mut body) = (self.action_ids.fresh(&call.name.value), self.template(&call.input));
        if !body.is_empty() && !body.trim_start().starts_with('{') || body.starts_with("{{") {
            self.scribe.approximate(&call.input.origin, "It is sent as the `message` of a JSON body.");
            body = json!({ "message": body }).to_string();
        }
        // The runtime would turn any of these that looks like a number into one.
        let parsed: Map<String, Json> = serde_json::from_str(&body).unwrap_or_default();
        let texts = parsed.into_iter().filter(|(_, value)| value.is_string()).map(|(name, _)| name);
        filled(json!({
            "id": id,
            "name": call.title.as_ref().map_or_else(|| humanised(&id), |title| self.scribe.take(title)),
            "description": call.about.as_ref().map(|about| self.scribe.take(about)),
            "method": "POST",
            "url": format!("{{{{{}}}}}/{}", TOOLS_URL.0, tool_name(&call.name.value)),
            "body_template": body,
            "string_fields": Json::from_iter(texts),
            "store_response_as": call.saves.as_ref().map(|it| self.scribe.rename(it, self.variables.of(&it.value))),
        }))
    }
}
