//! A neutral flow as states. Only a tool call leaves a state, so the model makes every decision.

use crate::check::names::listed;
use crate::convert::neutral::{
    Call, Exit, Field, Flow, Kind, Known, Names, Offer, Pace, Reading, Scribe, Step, Test, Text, TooLarge, When, Word,
    humanised, identifier, tool_name,
};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

struct Writer<'w, 'd> {
    flow: &'w Flow,
    scribe: &'w mut Scribe<'d>,
    ids: Vec<String>,
    state_names: Names,
    names: Names,
    known: Known,
    setters: FxHashMap<&'w str, usize>,
    variables: Map<String, Json>,
    tool_names: Names,
    /// The name of each tool, by the name that it was to have and its definition. A name has one definition in a flow.
    tools: FxHashMap<(String, String), String>,
    /// The tools that stand for something outside.
    outside: IndexSet<String>,
    states: Map<String, Json>,
}

/// A state while it is being written.
#[derive(Default)]
struct State {
    offered: IndexSet<String>,
    definitions: Map<String, Json>,
    on_tool_call: Map<String, Json>,
    /// What the prompt says about its tools.
    orders: Vec<String>,
}

fn state_name(id: &str) -> String {
    if ["__end__", "__error__"].contains(&id) { id.trim_matches('_').into() } else { id.into() }
}

fn doubled(words: &str) -> String {
    words.replace('{', "{{").replace('}', "}}")
}

pub fn flow(mut flow: Flow, scribe: &mut Scribe<'_>) -> Result<Json, TooLarge> {
    flow.prune_constants(scribe);
    flow.fill_in_constants(0)?;
    for exit in flow.steps.iter_mut().flat_map(|step| &mut step.exits) {
        exit.sets.retain(|assignment| !scribe.withholds(assignment));
    }
    flow.bypass(scribe);
    flow.absorb(|_| true, scribe);
    flow.merge_branches(scribe);
    flow.spread_global_exits(scribe)?;
    // A state that offers a tool does not end the flow.
    for index in 0..flow.steps.len() {
        if flow.steps[index].pace == Pace::Ends && !flow.steps[index].calls.is_empty() {
            let mut ending = std::mem::take(&mut flow.steps[index]);
            let (id, calls) = (format!("before_{}", ending.id.value), std::mem::take(&mut ending.calls));
            let exits = vec![Exit::to(flow.add(ending))];
            flow.steps[index] = Step { calls, ..Step::made(id, exits) };
        }
    }
    let read = flow.steps.iter().enumerate().flat_map(|(index, step)| {
        let readings = step.instruction.readings().chain(step.line.readings()).chain(step.tested());
        readings.map(move |reading| (index, &*reading.name))
    });
    let mut state_names = Names::new(state_name);
    let writer = Writer {
        flow: &flow,
        ids: flow.steps.iter().map(|step| scribe.rename(&step.id, state_names.fresh(&step.id.value))).collect(),
        known: Known::of(&flow, read),
        setters: flow.setters(),
        names: Names::new(identifier),
        tool_names: Names::new(tool_name),
        variables: Map::new(),
        tools: FxHashMap::default(),
        outside: IndexSet::new(),
        states: Map::new(),
        state_names,
        scribe,
    };
    Ok(writer.whole())
}

impl Writer<'_, '_> {
    fn whole(mut self) -> Json {
        let flow = self.flow;
        self.scribe.carry(&flow.origin);
        (0..flow.steps.len()).for_each(|index| self.state(index));
        let mut briefing = flow.briefing.clone();
        for (name, value) in &flow.constants {
            let value = Text::from(value.clone().roughly("Variables start empty, so the model is told this value."));
            briefing.paragraph(value.framed(&format!("Unless the user says otherwise, `{name}` is “"), "”."));
        }
        if !self.outside.is_empty() {
            let tools = listed(self.outside.iter().map(String::as_str));
            self.scribe
                .note(format!("A VFDL flow makes no requests, so your backend must answer these tools: {tools}."));
        }
        let id = crate::filenames::safe_stem(&flow.name.value).to_lowercase();
        let mut made = json!({ "id": self.scribe.rename(&flow.name, id), "version": "1.0.0" });
        if let Some(about) = flow.about.as_ref().or(flow.purpose.as_ref()) {
            made["description"] = self.scribe.take(about).into();
        }
        made["initial_state"] = json!(flow.start.map(|start| &self.ids[start]));
        if !briefing.is_blank() {
            made["settings"] = json!({ "base_system_prompt": self.scribe.plain(&briefing).trim() });
        }
        if !self.variables.is_empty() {
            made["variables"] = self.variables.into();
        }
        made["states"] = self.states.into();
        made
    }

    /// One placeholder without a value would leave the whole prompt unfilled, so only sure ones are written.
    fn template(&mut self, index: usize, text: &Text) -> String {
        let is_sure = |reading: &Reading| reading.path.is_empty() && self.known.has(index, &reading.name);
        self.scribe.carry(&text.origin);
        if !text.readings().all(is_sure) {
            let why =
                "A variable that may have no value would stop the prompt from being filled in, so it is only named.";
            self.scribe.approximate(&text.origin, why);
        }
        let value = |reading: &Reading| match is_sure(reading) {
            true => format!("{{{}}}", self.names.of(&reading.name)),
            false => doubled(&reading.unfilled()),
        };
        text.render(doubled, value).trim().into()
    }

    fn state(&mut self, index: usize) {
        let (step, id) = (&self.flow.steps[index], self.ids[index].clone());
        self.scribe.became_node(&step.origin, "State", &id);
        step.insists.iter().for_each(|origin| self.scribe.carry(origin));
        step.title
            .iter()
            .for_each(|title| self.scribe.excuse(&title.origin, "A state is known by its id alone, and has no title."));
        let mut text = step.prompt();
        if step.pace == Pace::Silent {
            self.scribe.approximate(
                &step.origin,
                "Only a tool call leaves a state, so the model is told to make one at once.",
            );
            text.paragraph(Text::made("Say nothing in this step."));
        } else if text.is_blank() {
            text.say(if step.pace == Pace::Ends {
                "Thank the user and say goodbye."
            } else {
                "Ask the user to go on."
            });
        }
        if step.pace == Pace::Waits && step.insists.is_none() && step.may_be_answered(&self.setters) {
            self.scribe
                .approximate(&step.origin, "No state is skipped, so the model is told not to ask for what it knows.");
            text.paragraph(Text::made("Do not ask again for what you already know."));
        }
        let tested: IndexSet<&str> = step.tested().map(|reading| &*reading.name).collect();
        for name in tested.into_iter().filter(|name| step.pace != Pace::Waits && self.known.has(index, name)) {
            text.say(&format!(" `{name}` is “"));
            text.read(Reading::of(name));
            text.say("”.");
        }
        let mut prompt = self.template(index, &text);
        let mut state = State::default();
        for call in &step.calls {
            let name = self.call(call, &mut state);
            state.orders.push(format!("{} call `{name}`.", if state.orders.is_empty() { "First" } else { "Then" }));
        }
        for offer in step.offers.iter().chain(&self.flow.offers).filter(|_| step.pace == Pace::Waits) {
            self.offer(offer, &mut state);
        }
        let first_of_exits = state.orders.len();
        step.exits.iter().for_each(|exit| self.exit(&id, step, exit, &mut state));
        let [orders, ways_on] = [0, first_of_exits].map(|first| doubled(&state.orders[first..].join("\n")));
        let cued = state.definitions.iter().filter(|(_, tool)| tool.get("speech_cue").is_some());
        let cued: Map<String, Json> = cued.map(|(name, tool)| (name.clone(), tool.clone())).collect();
        if !orders.is_empty() {
            prompt = format!("{prompt}\n\n{orders}");
        }
        let mut made = json!({});
        let screen = self.screen(step);
        screen.iter().for_each(|(ui, _)| made["ui"] = ui.clone());
        let State { offered, definitions, on_tool_call, .. } = state;
        let offered = Json::from_iter(offered);
        made["agent"] = json!({ "prompt": prompt + "\n", "tools": offered });
        if !definitions.is_empty() {
            made["tools"] = definitions.into();
        }
        let by_tool = if on_tool_call.is_empty() { json!({}) } else { json!({ "on_tool_call": on_tool_call }) };
        made["transitions"] = by_tool.clone();
        let Some((_, event)) = screen else {
            self.states.insert(id, made);
            return;
        };
        // A tap saves only `selected_id`, and an event has one target, so the model may still have to call a tool.
        let (target, answered) = match &step.exits[..] {
            [exit] if event == "form_submit" && exit.sets.is_empty() && exit.calls.is_empty() => {
                (self.ids[exit.to].clone(), None)
            }
            _ => {
                let told = if event == "form_submit" { "sent the form" } else { "tapped “{selected_id}”" };
                let prompt = format!("The user has {told}. Say nothing, and take that as their answer.\n\n{ways_on}\n");
                let mut state = json!({ "agent": { "prompt": prompt, "tools": offered }, "transitions": by_tool });
                if !cued.is_empty() {
                    state["tools"] = cued.into();
                }
                (self.state_names.fresh(&format!("{id}_answered")), Some(state))
            }
        };
        made["transitions"]["on_ui_event"] = json!({ event: target });
        self.states.insert(id, made);
        self.states.extend(answered.map(|state| (target, state)));
    }

    /// What a step shows, and the event by which the user answers it.
    fn screen(&mut self, step: &Step) -> Option<(Json, &'static str)> {
        let saves = &step.exits.first().filter(|_| step.pace == Pace::Waits)?.saves;
        if let Some(form) = &step.form {
            self.scribe.carry(form);
            let fields: Json = saves.iter().map(|field| self.form_field(field)).collect();
            return Some((json!({ "artifact_type": "form", "fields": fields }), "form_submit"));
        }
        let [field] = &saves[..] else { return None };
        let option = |choice: &Word| json!({ "id": choice.value, "label": self.scribe.take(choice) });
        let options: Vec<Json> = field.choices.iter().filter(|_| field.is_open).map(option).collect();
        if options.is_empty() {
            return None;
        }
        self.variables.entry("selected_id").or_insert_with(|| json!({ "type": "string" }));
        Some((json!({ "artifact_type": "options", "options": options }), "option_select"))
    }

    fn form_field(&mut self, field: &Field) -> Json {
        let label = field.label.as_ref().map_or_else(|| humanised(&field.name.value), |label| self.scribe.take(label));
        let input = match field.kind() {
            Kind::Integer | Kind::Number => "number",
            _ if field.format.as_ref().is_some_and(|format| format.value == "email") => "email",
            _ => "text",
        };
        let id = self.names.of(&field.name.value);
        let mut row = json!({ "id": id, "type": input, "label": label, "required": field.required.value });
        let choices = field.choices.iter().map(|choice| &*choice.value).collect::<Vec<_>>().join(", ");
        let hint = field.example.as_ref().map_or(choices, |example| self.scribe.take(example));
        if !hint.is_empty() {
            row["placeholder"] = hint.into();
        }
        row
    }

    fn exit(&mut self, from: &str, step: &Step, exit: &Exit, state: &mut State) {
        let to = self.ids[exit.to].clone();
        let wanted = exit.name.clone().unwrap_or_else(|| {
            Word::made(match (&exit.saves[..], step.exits.len(), exit.test().and_then(Test::as_option)) {
                (.., Some((reading, value))) if value.is_ascii() => {
                    format!("{}_is_{}", reading.name, value.to_lowercase())
                }
                ([field], 1, _) => format!("save_{}", field.name.value),
                ([_, ..], 1, _) => format!("save_{from}"),
                _ => format!("go_to_{to}"),
            })
        });
        let dictated: Vec<Field> = exit.sets.iter().rev().filter_map(|it| self.scribe.dictated(it)).collect();
        let fields = Field::merged(dictated.into_iter().chain(exit.saves.iter().cloned()));
        let mut wording = exit.wording(step);
        if matches!(exit.when, When::Holds(_) | When::Failed | When::TimedOut) {
            wording.origin.add(exit.origin.clone().roughly("Nothing tests variables here, so the model judges it."));
        }
        let about = self.scribe.plain(&wording);
        let definition = self.definition(&about, &fields);
        let name = self.tool(&wanted, definition, state);
        let calls: Vec<String> = exit.calls.iter().map(|call| format!("`{}`, then ", self.call(call, state))).collect();
        let calls = calls.concat();
        state.orders.push(match step.pace {
            _ if step.exits.len() > 1 => format!("- Call {calls}`{name}` if: {about}"),
            Pace::Waits => format!("Call {calls}`{name}` when: {about}"),
            _ => format!("Call {calls}`{name}` at once."),
        });
        self.scribe.became(&exit.origin, "Tool", &format!("tool {name} of {from}"));
        state.on_tool_call.insert(name, to.into());
    }

    fn call(&mut self, call: &Call, state: &mut State) -> String {
        let why = "A VFDL flow makes no requests, so it becomes a tool that the model calls and your backend answers.";
        let origin = call.origin.clone().and(call.name.origin.clone()).and(call.input.origin.clone());
        self.scribe.approximate(&origin, why);
        let about = call.title.iter().chain(&call.about).map(|word| self.scribe.take(word));
        let mut about: Vec<String> = about.collect();
        if !call.input.is_blank() && call.input.plain() != "{}" {
            about.push(format!("It is sent: {}", self.scribe.plain(&call.input)));
        }
        if let Some(saves) = &call.saves {
            self.scribe.approximate(&saves.origin, "The answer goes to the model, not to a variable.");
            about.push(format!("Its answer is what the prompts call <{}>", saves.value));
        }
        let about = if about.is_empty() {
            humanised(&call.name.value)
        } else {
            about.iter().map(|part| part.trim_end_matches('.')).collect::<Vec<_>>().join(". ")
        };
        let read: IndexSet<&str> = call.input.readings().map(|reading| &*reading.name).collect();
        let fields: Vec<Field> =
            read.into_iter().map(|name| Field { name: Word::made(name), ..Field::default() }).collect();
        let definition = self.definition(&about, &fields);
        self.outside_tool(&call.name, definition, state)
    }

    fn offer(&mut self, offer: &Offer, state: &mut State) {
        let about = offer.about.as_ref().map_or_else(|| humanised(&offer.name.value), |about| self.scribe.take(about));
        let definition = self.definition(&about, &offer.parameters);
        self.outside_tool(&offer.name, definition, state);
    }

    fn outside_tool(&mut self, wanted: &Word, mut definition: Json, state: &mut State) -> String {
        definition["speech_cue"] = "Carry on with this step.".into();
        let name = self.tool(wanted, definition.clone(), state);
        // The cue is looked up in the state where the tool is called.
        state.definitions.insert(name.clone(), definition);
        self.outside.insert(name.clone());
        name
    }

    /// Offers the tool in the state, and defines it there unless an earlier state has. Returns its name.
    fn tool(&mut self, wanted: &Word, definition: Json, state: &mut State) -> String {
        let key = (wanted.value.clone(), definition.to_string());
        let name = match self.tools.get(&key).filter(|name| !state.on_tool_call.contains_key(*name)) {
            Some(name) => name.clone(),
            None => {
                let name = self.tool_names.fresh(&wanted.value);
                state.definitions.insert(name.clone(), definition);
                self.tools.insert(key, name.clone());
                name
            }
        };
        state.offered.insert(name.clone());
        self.scribe.rename(wanted, name)
    }

    fn definition(&mut self, about: &str, fields: &[Field]) -> Json {
        let mut definition = json!({ "description": about });
        for field in fields {
            let name = self.scribe.rename(&field.name, self.names.of(&field.name.value));
            let choices = field.choices.iter().filter(|_| !field.is_open);
            let choices: Vec<String> = choices.map(|choice| self.scribe.take(choice)).collect();
            let kind = match &field.kind {
                Some(kind) if kind.value == Kind::Text || choices.is_empty() && kind.value != Kind::List => {
                    self.scribe.take(kind)
                }
                Some(kind) => {
                    self.scribe
                        .approximate(&kind.origin, "A list, or a choice among numbers, can only be given as text.");
                    Kind::Text
                }
                None => Kind::Text,
            };
            let declared = if kind == Kind::Integer { Kind::Number } else { kind };
            self.variables.entry(&name).or_insert_with(|| json!({ "type": declared.name() }));
            let mut parameter = json!({ "type": kind.name() });
            let about = self.scribe.describe(field);
            let extras = [
                ("description", (!about.is_empty()).then(|| json!(about))),
                ("enum", (!choices.is_empty()).then(|| json!(choices))),
                ("required", self.scribe.take(&field.required).then_some(json!(true))),
            ];
            extras.into_iter().filter_map(|(name, value)| Some((name, value?))).for_each(|it| parameter[it.0] = it.1);
            definition["parameters"][name] = parameter;
        }
        definition
    }
}
