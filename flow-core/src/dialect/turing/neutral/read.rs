//! Chat flows as neutral ones.

use super::conditions;
use super::declarations::{Declarations, form_field, format, template};
use crate::convert::neutral::{
    Assignment, Call, Exit, Field, Flow, Offer, Origin, Pace, Reading, Scribe, Step, Test, Text, When, Word,
};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{ChatFlow, File, filled, trim};
use crate::dialect::turing::graph::{self, Link, written_by};
use crate::dialect::turing::routing::{self, FAILURE, Fork, NO, TIMEOUT, YES};
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A webhook is sent every slot, which has to be spelt out for each one.
const MOST_SLOTS_SENT: usize = 100;

pub fn flows(file: &File<'_>, scribe: &mut Scribe<'_>) -> Vec<Flow> {
    let declared = Declarations::of(file, scribe);
    file.flows.iter().map(|&chat| flow(chat, &declared, scribe)).collect()
}

fn flow<'t>(chat: ChatFlow<'t>, declared: &Declarations<'t>, scribe: &mut Scribe<'_>) -> Flow {
    let (forks, settings) = (routing::forks(chat), chat.settings());
    scribe.excuse(&Origin::of(chat.links().map(|link| link.0)), "Turing never takes this edge, or it leads nowhere.");
    let flow = Flow {
        name: Word::at(settings.get("name")).unwrap_or_else(|| Word::made(chat.id().unwrap_or_default())),
        origin: Origin::of([chat.entry]),
        about: Word::at(settings.get("description")),
        purpose: Word::at(settings.get("triggerDescription")),
        personas: declared.personas.clone(),
        variables: declared.slots.clone(),
        steps: vec![Step::default(); forks.len()],
        start: forks.iter().position(|fork| fork.step.is(NodeType::Start)),
        ..Flow::default()
    };
    let ids = forks.iter().enumerate().rev().map(|(index, fork)| (fork.step.id(), index)).collect();
    let mut reader = Reader { declared, forks: &forks, ids, flow };
    for (index, fork) in forks.iter().enumerate() {
        reader.flow.steps[index] = reader.step(index, fork);
    }
    reader.flow
}

struct Reader<'r, 't> {
    declared: &'r Declarations<'t>,
    forks: &'r [Fork<'t>],
    ids: FxHashMap<&'t str, usize>,
    flow: Flow,
}

fn origin_of(node: graph::Step<'_>, names: &[&str]) -> Origin {
    Origin::of(names.iter().filter_map(|name| node.field(name)))
}

/// The slot that it writes, with the field that names it.
fn written(node: graph::Step<'_>) -> Option<Word> {
    let name = written_by(node)?;
    let approval = node.field("humanApproval").and_then(|request| request.get("approvalSlot"));
    let places = [approval, node.field("outputVariable"), node.field("slotName")].into_iter().flatten();
    Some(Word { value: name.into(), origin: Origin::of(places.filter(|it| it.as_shown().map(trim) == Some(name))) })
}

impl<'t> Reader<'_, 't> {
    fn exit(&self, link: Link<'t>, when: When) -> Option<Exit> {
        let origin = Origin::fields(link.0, &["source", "target", "sourceHandle"]);
        Some(Exit { origin, when, ..Exit::to(*self.ids.get(link.target()?)?) })
    }

    /// The first edge with that handle, or with none.
    fn handled(&self, fork: &Fork<'t>, handle: &str, when: When) -> Option<Exit> {
        let fits = |link: &Link<'_>| link.handle().unwrap_or_default().eq_ignore_ascii_case(handle);
        self.exit(fork.links.iter().map(|(_, link)| *link).find(fits)?, when)
    }

    fn next(&self, fork: &Fork<'t>) -> Option<Exit> {
        let links = || fork.links.iter().map(|(_, link)| *link);
        let is_mishap = |link: &Link<'_>| {
            let handle = link.handle().unwrap_or_default();
            routing::can_fail(fork.step) && (handle.eq_ignore_ascii_case(FAILURE) || handle == TIMEOUT)
        };
        let first = links().next()?;
        let Some(meant) = links().find(|link| !is_mishap(link)).filter(|_| is_mishap(&first)) else {
            return self.exit(first, When::Done);
        };
        let why = "Turing took the failure edge on success too, as it is listed first. Success now takes this one.";
        self.exit(meant, When::Done).map(|exit| Exit { origin: exit.origin.clone().roughly(why), ..exit })
    }

    fn step(&mut self, index: usize, fork: &Fork<'t>) -> Step {
        use NodeType::*;
        let node = fork.step;
        let is_named = |label: &Word| node.node_type.is_none_or(|it| it.default_label() != label.value);
        let mut step = Step {
            id: Word::at(node.entry.get("id")).unwrap_or_else(|| Word::made("step")),
            title: Word::at(node.field("label")).filter(is_named),
            origin: Origin::fields(node.entry, &["type"]).and(origin_of(node, &["type"])),
            exits: self.next(fork).into_iter().collect(),
            ..Step::default()
        };
        match node.node_type {
            Some(Start) => {}
            Some(End) => (step.pace, step.exits) = (Pace::Ends, Vec::new()),
            Some(AiQuestion | FormCapture) => self.question(node, &mut step),
            Some(Condition) => self.condition(fork, &mut step),
            Some(Switch) => self.switch(fork, &mut step),
            Some(SubFlowSwitch) => self.sub_flow_switch(node, &mut step),
            Some(Slot | WriteSlot) => self.assignment(node, &mut step),
            Some(FunctionCall | Webhook | ScheduleAgent | HumanApproval) => self.call(fork, &mut step),
            Some(SubFlow) => self.run(node.fields, &mut step),
            Some(Persona) => {
                step.persona = node.text("personaId").and_then(|id| self.declared.persona_ids.get(trim(id)).copied());
                step.origin.add(origin_of(node, &["personaId"]).roughly(match step.persona {
                    Some(_) => "The persona is described in the system prompt.",
                    None => "The persona is not in this file, so the agent's manner does not change here.",
                }));
            }
            Some(Suspend) => {
                let reason = node.text("label").filter(|_| step.title.is_some()).unwrap_or("the next step");
                step.instruction = Text::made(&format!("Tell the user that you are waiting, and why: {reason}"));
                step.origin =
                    step.origin.roughly("Nothing can pause the flow, so the model judges when the wait is over.");
                step.pace = Pace::Waits;
                step.exits.iter_mut().for_each(|exit| exit.words = Text::made("The wait is over"));
            }
            Some(PlanningStep) => {
                step.instruction = Text::made("Without speaking, break this goal into a few steps.");
                step.instruction.paragraph(template(node.field("aiInstruction")));
                step.instruction.paragraph(template(node.field("planSchema")).framed("Each step looks like: ", ""));
                step.origin = step.origin.roughly("The model that holds the conversation makes the plan.");
                step.exits.iter_mut().for_each(|exit| exit.saves.extend(written(node).map(Field::required)));
            }
            Some(IteratePlan) => self.iteration(index, node, &mut step),
            None => step.origin = step.origin.roughly("Turing has no such type of node, so it is passed over."),
        }
        step
    }

    fn question(&self, node: graph::Step<'t>, step: &mut Step) {
        let mut saves: Vec<Field> =
            node.rows("formFields").filter(|_| !node.is_question()).filter_map(form_field).collect();
        step.form = (!saves.is_empty()).then(|| origin_of(node, &["formFields"]));
        if let (Some(name), Some(fields)) = (written(node).filter(|_| saves.is_empty()), node.fields) {
            let mut choices = Word::each(node.field("inlineOptions"));
            // A switch on the answer lends its labels as suggestions.
            let next = step.exits.first().and_then(|exit| self.forks.get(exit.to)).map(|fork| fork.step);
            let next = next.filter(|next| choices.is_empty() && next.text("switchVariable") == Some(&*name.value));
            let labels =
                next.into_iter().flat_map(|next| next.rows("switchOptions")).filter_map(|it| filled(it, "label"));
            choices.extend(labels.filter(|label| *label != "*").map(Word::made));
            let format = format(fields, &mut step.origin);
            saves.push(Field { choices, is_open: true, format, ..Field::required(name) });
        }
        (step.pace, step.instruction) = (Pace::Waits, template(node.field("aiInstruction")));
        if step.instruction.is_blank() {
            let names = crate::check::names::listed(saves.iter().map(|field| &*field.name.value));
            step.instruction.say(&if saves.is_empty() {
                "Ask the user to go on.".into()
            } else {
                format!("Ask for {names}.")
            });
        }
        let insists = origin_of(node, &["overrideExistingValue"]);
        match node.overrides() {
            true => step.insists = Some(insists),
            false => {
                step.origin.add(insists.roughly("Whether a known answer is asked for again is up to the runtime."))
            }
        }
        let offer = |name| Rc::new(Offer { name, about: None, parameters: Vec::new() });
        step.offers = Word::each(node.field("requiredTools")).into_iter().map(offer).collect();
        step.exits.iter_mut().for_each(|exit| exit.saves = saves.clone());
    }

    fn condition(&self, fork: &Fork<'t>, step: &mut Step) {
        let answer =
            |handle, when: When| self.handled(fork, handle, when.clone()).or_else(|| self.handled(fork, "", when));
        let (entry, text) = (fork.step.field("conditionExpression"), fork.step.text("conditionExpression"));
        let Some(text) = text else { return step.exits = answer(YES, When::Done).into_iter().collect() };
        let yes = match conditions::read(text) {
            Some(test) => answer(YES, When::Holds(test)).map(|exit| {
                let origin = exit.origin.clone().and(Origin::of(entry));
                Exit { origin, ..exit }
            }),
            None => answer(YES, When::Judged).map(|exit| match crate::dialect::turing::spel::parse(text) {
                Ok(_) => {
                    Exit { words: template(entry).roughly("The model is left to work out this expression."), ..exit }
                }
                Err(_) => Exit { words: template(entry), ..exit },
            }),
        };
        step.exits = yes.into_iter().chain(answer(NO, When::Otherwise)).collect();
    }

    /// Each option that can be matched, as an exit that still has to be given its target.
    fn options(node: graph::Step<'t>) -> Vec<(At<'t>, Exit)> {
        let Some(variable) = node.text("switchVariable").map(trim) else { return Vec::new() };
        let loosely = "Turing also takes a label that is part of the answer, or asks a model which one is meant.";
        let mut seen = FxHashSet::default();
        let option = |row: At<'t>| {
            let label = filled(row, "label").map(trim).filter(|label| seen.insert(label.to_lowercase()))?;
            let origin = Origin::fields(row, &["id", "label"]);
            let (when, origin) = match label {
                "*" => (When::Otherwise, origin.roughly("An option labelled * is taken to mean any other answer.")),
                _ => (When::Holds(Test::Like(Reading::of(variable), label.into())), origin),
            };
            let origin = origin.and(origin_of(node, &["switchVariable"]).roughly(loosely));
            Some((row, Exit { when, origin, ..Exit::default() }))
        };
        node.rows("switchOptions").filter_map(option).collect()
    }

    fn switch(&self, fork: &Fork<'t>, step: &mut Step) {
        let handled = fork.links.iter().rev().filter_map(|(_, link)| Some((link.handle()?.to_lowercase(), *link)));
        let handled: FxHashMap<String, Link<'t>> = handled.collect();
        let wired = |(row, option): (At<'t>, Exit)| {
            let exit = self.exit(*handled.get(&filled(row, "id")?.to_lowercase())?, option.when)?;
            Some(Exit { origin: exit.origin.clone().and(option.origin), ..exit })
        };
        step.exits = Self::options(fork.step).into_iter().filter_map(wired).collect();
        step.exits.extend(self.handled(fork, "", When::Otherwise));
        // Beside a real wildcard, `*` is a label like any other.
        if let [options @ .., last] = &mut step.exits[..] {
            let stars = options.iter_mut().filter(|exit| exit.when == When::Otherwise && last.when == When::Otherwise);
            let variable = fork.step.text("switchVariable").map(trim).unwrap_or_default();
            stars.for_each(|exit| exit.when = When::Holds(Test::Like(Reading::of(variable), "*".into())));
        }
        step.exits.sort_by_key(|exit| exit.when == When::Otherwise);
    }

    fn run(&self, call: Option<At<'t>>, step: &mut Step) {
        let id = call.and_then(|call| call.get("subFlowId"));
        step.runs = id.and_then(At::as_shown).and_then(|id| self.declared.flow_ids.get(trim(id)).copied());
        step.origin.add(Origin::of(id));
        if step.runs.is_none() {
            let why = "The sub-flow is not in this file, or is turned off, so it is passed over.";
            step.origin = std::mem::take(&mut step.origin).roughly(why);
        }
    }

    fn sub_flow_switch(&mut self, node: graph::Step<'t>, step: &mut Step) {
        let onwards = std::mem::take(&mut step.exits);
        for (row, option) in Self::options(node).into_iter().filter(|(_, exit)| exit.when != When::Otherwise) {
            let mut call = Step::made(format!("{}_{}", step.id.value, step.exits.len() + 1), onwards.clone());
            self.run(Some(row), &mut call);
            step.exits.push(Exit { to: self.flow.add(call), ..option });
        }
        step.exits.extend(onwards.into_iter().map(|exit| Exit { when: When::Otherwise, ..exit }));
    }

    fn iteration(&mut self, index: usize, node: graph::Step<'t>, step: &mut Step) {
        let mut body = Step::made(format!("{}_item", step.id.value), vec![Exit::to(index)]);
        self.run(node.fields, &mut body);
        step.instruction = Text::made("Work through this plan, one item at a time: ");
        step.instruction.read(Reading::of(node.plan_slot()));
        step.origin.add(origin_of(node, &["outputVariable", "completionMode"]));
        step.origin = std::mem::take(&mut step.origin).roughly("The model keeps track of which items are done.");
        step.exits.iter_mut().for_each(|exit| exit.when = When::Otherwise);
        let saves = ["__planItemId", "__planItemTitle"].map(|name| Field::required(Word::made(name))).into();
        let words = Text::made("An item of the plan is still to be done");
        step.exits.insert(0, Exit { when: When::Judged, words, saves, ..Exit::to(self.flow.add(body)) });
    }

    fn assignment(&self, node: graph::Step<'t>, step: &mut Step) {
        let Some(variable) = written(node) else { return };
        let mut value = match node.field("slotValue") {
            _ if node.deletes() => Text::default(),
            value if node.is(NodeType::WriteSlot) => template(value),
            value => Text::from(Word::at(value).unwrap_or_default()),
        };
        value.origin.add(origin_of(node, &["slotOperation", "overrideExistingValue"]));
        let yields = !node.deletes() && !node.overrides() && self.declared.answered.contains(variable.value.as_str());
        let assignment = Assignment { variable, value, yields };
        step.exits.iter_mut().for_each(|exit| exit.sets.push(assignment.clone()));
    }

    fn call(&self, fork: &Fork<'t>, step: &mut Step) {
        let node = fork.step;
        let named = |name| Word::at(node.field(name)).map(Word::trimmed);
        let (name, input) = match node.node_type {
            Some(NodeType::HumanApproval) => {
                let request = template(node.field("humanApproval").and_then(|request| request.get("template")));
                step.origin = step.origin.clone().roughly("It becomes a call whose answer is the decision.");
                (Some(Word::made("request_approval")), request)
            }
            Some(NodeType::Webhook) => {
                let slots = self.declared.slots.keys().take(MOST_SLOTS_SENT).map(String::as_str);
                (named("functionName"), Text::object(slots))
            }
            Some(NodeType::ScheduleAgent) => {
                step.origin = step.origin.clone().roughly("A routine becomes a call that is answered at once.");
                (named("routineId"), template(node.field("aiInstruction")))
            }
            _ => (named("functionName"), template(node.field("aiInstruction"))),
        };
        let name = name.unwrap_or_else(|| Word::made(&step.id.value));
        let (key, title, saves) = (node.entry.key(), step.title.clone(), written(node));
        step.calls.push(Rc::new(Call { key, name, title, about: None, input, saves, origin: Origin::default() }));
        step.origin.add(origin_of(node, &["continueOnFailure"]));
        let failure = self.handled(fork, FAILURE, When::Failed).filter(|_| node.is_on("continueOnFailure"));
        let timeout = self.handled(fork, TIMEOUT, When::TimedOut).filter(|_| node.is(NodeType::ScheduleAgent));
        step.exits.extend(failure.into_iter().chain(timeout).filter(|_| routing::can_fail(node)));
    }
}
