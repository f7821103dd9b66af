//! A flow as a neutral one.

use super::screens::{self, parameter, parameters, template};
use crate::check::names::listed;
use crate::convert::neutral::{Assignment, Exit, Field, Flow, Offer, Origin, Pace, Scribe, Step, Text, When, Word};
use crate::dialect::pydantic::loaded_entries;
use crate::dialect::vfdl::exits::{Trigger, ends_the_flow, event_of_screen};
use crate::dialect::vfdl::schemas::{differ, first_definitions};
use crate::tree::At;
use crate::view::{self, Edge, EdgeStyle};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub fn flow(root: At<'_>, view: &view::Flow, scribe: &mut Scribe<'_>) -> Flow {
    let states: Vec<At<'_>> = view.nodes().iter().map(|node| root.tree().get(node.key).unwrap_or(root)).collect();
    let edges = view.edges().iter().filter_map(|edge| root.tree().get(edge.key));
    scribe.excuse(&Origin::of(edges), "The VFDL engine never takes this exit, or it leads nowhere.");
    let tools = Origin::of(states.iter().flat_map(|state| state.map("tools")));
    scribe.excuse(&tools, "The model is not given this definition, or no exit saves what it takes.");
    let variables = loaded_entries(root.get("variables")).into_iter().map(parameter);
    let flow = Flow {
        name: Word::at(root.get("id")).unwrap_or_default(),
        origin: Origin::fields(root, &["initial_state"]),
        about: Word::at(root.get("description")),
        briefing: Word::at(root.get_path(&["settings", "base_system_prompt"])).unwrap_or_default().into(),
        variables: Rc::new(variables.map(|field| (field.name.value.clone(), field)).collect()),
        steps: vec![Step::default(); states.len()],
        start: view.start_node().and_then(|node| view.index_of(node.key)),
        ..Flow::default()
    };
    let mut reader = Reader { definitions: first_definitions(&states), flow, end: None };
    for (index, (state, node)) in states.iter().zip(view.nodes()).enumerate() {
        let edges = view.edges_from(node).filter(|edge| edge.style != EdgeStyle::Inactive);
        reader.flow.steps[index] = reader.step(index, *state, edges);
    }
    reader.flow
}

struct Reader<'t> {
    definitions: FxHashMap<&'t str, At<'t>>,
    flow: Flow,
    /// The step that stands for `__end__`.
    end: Option<usize>,
}

impl<'t> Reader<'t> {
    fn step<'v>(&mut self, index: usize, state: At<'t>, edges: impl Iterator<Item = &'v Edge>) -> Step {
        let ui = state.get("ui").filter(|ui| ui.is_map());
        let mut step = Step {
            id: Word::made(state.name()),
            origin: Origin::of([state]),
            pace: Pace::Waits,
            instruction: template(state.get_path(&["agent", "prompt"])),
            insists: Some(Origin::default()),
            ..Step::default()
        };
        let offered = Word::each(state.get_path(&["agent", "tools"]));
        let listed_at: FxHashMap<&str, &Word> = offered.iter().map(|it| (&*it.value, it)).collect();
        let own: FxHashMap<&str, At<'t>> = state.map("tools").map(|tool| (tool.name(), tool)).collect();
        let (mut leaving, mut gate, mut submitted) = (FxHashSet::default(), Vec::new(), None);
        for edge in edges {
            let Some((trigger, name)) = edge.handle.as_deref().and_then(Trigger::of) else { continue };
            let (Some(entry), Some(to)) = (state.tree().get(edge.key), self.target(edge)) else { continue };
            let mut exit = Exit { origin: Origin::fields(entry, &["target"]), when: When::Judged, ..Exit::to(to) };
            match trigger {
                Trigger::Confirm | Trigger::Reject => gate.push((trigger, exit)),
                Trigger::Tool => {
                    let tool = self.definition(name, &own);
                    exit.origin.add(Origin::of(tool));
                    let listed = listed_at.get(name).map_or_else(|| Word::made(name), |&word| word.clone());
                    let about = Word::at(tool.and_then(|tool| tool.get("description")));
                    exit.words = about.unwrap_or_else(|| Word::made(name.replace('_', " "))).into();
                    (exit.name, exit.saves) = (Some(listed), parameters(tool));
                    leaving.insert(name);
                    step.exits.push(exit);
                }
                Trigger::Event | Trigger::Action => {
                    exit.origin =
                        exit.origin.roughly("There are no screens, so the user says this instead of tapping.");
                    exit.sets = entry.map("set").map(assignment).collect();
                    let is_answer = event_of_screen(state) == Some(name);
                    // The screen's answer is the same way on as a tool that leads to the same state.
                    let twins = step.exits.iter().enumerate().filter(|(_, other)| is_answer && other.to == to);
                    let twins: Vec<usize> = twins.map(|(place, _)| place).take(2).collect();
                    if let ([twin], true) = (&twins[..], exit.sets.is_empty()) {
                        step.exits[*twin].origin.add(exit.origin);
                        submitted = Some(*twin);
                        continue;
                    }
                    submitted = submitted.or(is_answer.then_some(step.exits.len()));
                    exit.words = Text::made(&match name {
                        "form_submit" if is_answer => "The user has given all the details".into(),
                        "option_select" if is_answer => "The user has chosen an option".into(),
                        _ => format!("The user asks for this: {}", name.replace('_', " ")),
                    });
                    step.exits.push(Exit { name: Some(Word::made(name)), ..exit });
                }
            }
        }
        let staying: Vec<&Word> = offered.iter().filter(|name| !leaving.contains(&*name.value)).collect();
        let mut asked = self.staying_tools(&staying, &own, &mut step);
        if let Some(ui) = ui {
            step.instruction.paragraph(screens::wording(ui));
            match ui.text("artifact_type") {
                Some("form") => {
                    step.form = Some(Origin::fields(ui, &["artifact_type"]));
                    asked.extend(screens::form_fields(ui));
                }
                Some("options") => {
                    let tapped = submitted.map(|place| &mut step.exits[place].saves);
                    tapped.filter(|saves| saves.is_empty()).into_iter().for_each(|it| it.push(screens::selection(ui)));
                }
                _ => {}
            }
        }
        if !gate.is_empty() {
            submitted = Some(0);
            let confirming = self.gate(index, state, gate);
            step.exits.insert(0, confirming);
        }
        match step.exits.get_mut(submitted.unwrap_or(0)) {
            Some(exit) => exit.saves = Field::merged(std::mem::take(&mut exit.saves).into_iter().chain(asked)),
            None if offered.is_empty() => step.pace = Pace::Ends,
            None => {}
        }
        step
    }

    fn target(&mut self, edge: &Edge) -> Option<usize> {
        let end = || Step { pace: Pace::Ends, ..Step::made("end".into(), Vec::new()) };
        edge.to.or_else(|| ends_the_flow(edge).then(|| *self.end.get_or_insert_with(|| self.flow.add(end()))))
    }

    /// The one that the model is given, which is the state's own if that says the same.
    fn definition(&self, name: &str, own: &FxHashMap<&str, At<'t>>) -> Option<At<'t>> {
        let first = *self.definitions.get(name)?;
        Some(own.get(name).copied().filter(|own| !differ(first, *own)).unwrap_or(first))
    }

    /// What those with parameters ask for. The others are offered as they are.
    fn staying_tools(&self, names: &[&Word], own: &FxHashMap<&str, At<'t>>, step: &mut Step) -> Vec<Field> {
        let (mut asked, mut saving) = (Vec::new(), Text::default());
        for &name in names {
            let tool = self.definition(&name.value, own);
            let (about, fields) = (Word::at(tool.and_then(|tool| tool.get("description"))), parameters(tool));
            if fields.is_empty() {
                step.offers.push(Rc::new(Offer { name: name.clone(), about, parameters: Vec::new() }));
                continue;
            }
            let why = "A value is saved on leaving the step, so the tool that saved it early is not needed.";
            saving.origin.add(name.origin.clone().and(about.unwrap_or_default().origin).roughly(why));
            asked.extend(fields);
        }
        if !asked.is_empty() {
            let is_saving = |name: &&&Word| step.offers.iter().all(|offer| offer.name.value != name.value);
            let names = listed(names.iter().take(64).filter(is_saving).map(|name| &*name.value));
            saving.say(&format!("There is no need to call {names}: just remember each answer."));
            step.instruction.paragraph(saving);
        }
        asked
    }

    /// Adds a step that has the values confirmed, and returns the exit to it.
    fn gate(&mut self, index: usize, state: At<'t>, ways: Vec<(Trigger, Exit)>) -> Exit {
        let gate = state.get("confirmation_gate");
        let variables = Word::each(gate.and_then(|gate| gate.get("variables")));
        let names = listed(variables.iter().map(|name| &*name.value));
        let way = |wanted: Trigger, words: &str| {
            let exit = ways.iter().find(|(trigger, _)| *trigger == wanted).map(|(_, exit)| exit.clone());
            Exit { when: When::Judged, words: Text::made(words), ..exit.unwrap_or_else(|| Exit::to(index)) }
        };
        let exits = vec![way(Trigger::Confirm, "That is right"), way(Trigger::Reject, "Something needs changing")];
        let confirming = Step {
            pace: Pace::Waits,
            origin: Origin::of(gate).roughly("A gate becomes a step that reads the values back."),
            instruction: Text::made(&format!("Read back what the user gave for {names}, and ask whether it is right.")),
            ..Step::made(format!("{}_confirm", state.name()), exits)
        };
        Exit { saves: variables.into_iter().map(Field::required).collect(), ..Exit::to(self.flow.add(confirming)) }
    }
}

fn assignment(entry: At<'_>) -> Assignment {
    let value = match entry.as_shown() {
        Some(value) => value.into(),
        None if entry.is_null() => String::new(),
        None => entry.to_json().to_string(),
    };
    let value = Word { value, origin: Origin::whole([entry]) }.into();
    Assignment { variable: Word::made(entry.name()), value, yields: false }
}
