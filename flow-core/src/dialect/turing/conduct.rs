//! When Turing's engine sets and reads slots.

use super::catalog::NodeType;
use super::file::{ChatFlow, INHERITANCE, filled, trim};
use super::graph::Step;
use super::routing::{BLANK, NO, YES};
use crate::check::conduct::{Act, Conduct, EdgeConduct, Need, NodeConduct, Passage, Reads};
use crate::references::Mention;
use crate::tree::At;
use crate::view::{Edge, Flow, Node};

const BLANKED: &str = "it is filled in as empty text";
const UNDECIDED: &str = "the condition cannot be worked out and the model decides";
const GUESSED: &str = "the model sees the bare placeholder, and may say it or make a value up";

pub fn of<'a>(chat: ChatFlow<'a>, flow: &'a Flow, reads: &Reads<'a>) -> Conduct<'a> {
    let steps: Vec<Step<'a>> = chat.steps().collect();
    let inherited = chat.settings().map(INHERITANCE).map(|slot| match slot.name() {
        "*" => Act::Unseen,
        name => Act::Set(name),
    });
    let sources = chat.settings().map(INHERITANCE).filter_map(At::as_str);
    let edge = |edge: &Edge| EdgeConduct {
        passage: Passage::of(edge),
        acts: edge.from.map(|from| leaving(steps[from], &flow.nodes()[from], edge, reads)).unwrap_or_default(),
    };
    // A webhook is sent every slot, and a text is put together for the submission.
    let is_sent = steps.iter().any(|step| step.is(NodeType::Webhook));
    let makers = flow.nodes().iter().zip(&steps).filter(|(_, step)| is_sent || step.is(NodeType::WriteSlot));
    Conduct {
        opening: inherited.collect(),
        starts_itself: filled(chat.settings(), "triggerDescription").is_some(),
        must_end: true,
        nodes: steps.iter().zip(flow.nodes()).map(|(step, node)| arriving(*step, node, flow, reads)).collect(),
        edges: flow.edges().iter().map(edge).collect(),
        exchanged: makers.flat_map(|(node, _)| &node.saves).map(|name| trim(name)).chain(sources).collect(),
    }
}

fn arriving<'a>(step: Step<'a>, node: &'a Node, flow: &Flow, reads: &Reads<'a>) -> NodeConduct<'a> {
    use NodeType::*;
    let mut acts = Vec::new();
    let mut read = |text: Option<At<'a>>, need, outcome| {
        acts.extend(text.into_iter().flat_map(|text| reads.of(text)).map(|mention| Act::read(mention, need, outcome)));
    };
    let variants = step.rows("nodeVariants").map(|variant| variant.get("aiInstruction"));
    let instructions = [step.field("aiInstruction")].into_iter().chain(variants);
    match step.node_type {
        Some(AiQuestion | FormCapture | PlanningStep) => {
            instructions.for_each(|text| read(text, Need::Always, GUESSED))
        }
        Some(FunctionCall | ScheduleAgent) => instructions.for_each(|text| read(text, Need::Always, BLANKED)),
        Some(WriteSlot) => read(step.field("slotValue"), Need::Always, BLANKED),
        Some(HumanApproval) => {
            read(step.field("humanApproval").and_then(|ask| ask.get("template")), Need::Always, BLANKED)
        }
        Some(IteratePlan) => read(step.field("outputVariable"), Need::Always, "there is no plan to go through"),
        Some(SubFlowSwitch) => read(step.field("switchVariable"), Need::Sometimes, "no sub-flow is ever run"),
        Some(Switch) if step.is_on("overrideExistingValue") => {
            acts.extend(slot(step, "switchVariable").map(Act::Clear))
        }
        Some(Switch) if flow.edges_from(node).any(|edge| edge.handle.as_deref() == Some(BLANK)) => {
            read(step.field("switchVariable"), Need::Sometimes, "no option ever matches");
        }
        Some(Switch) => {
            read(step.field("switchVariable"), Need::Always, "no option matches and the conversation stays here")
        }
        Some(Condition) => {
            let values = tested(step, reads).filter(|(_, test)| *test == Test::Value);
            acts.extend(values.map(|(mention, _)| Act::read(mention, Need::Always, UNDECIDED)));
        }
        Some(Slot) if step.text("slotOperation") == Some("DELETE") => {
            acts.extend(slot(step, "slotName").map(Act::Clear))
        }
        // Whoever resumes it may write any slot.
        Some(Suspend) => acts.push(Act::Unseen),
        // Its type is reported, and may be any.
        None => {
            acts.extend(["outputVariable", "slotName"].into_iter().filter_map(|name| slot(step, name)).map(Act::Set))
        }
        _ => {}
    }
    let may_skip_calls = !step.is(SubFlow);
    NodeConduct { arrival: acts, calls: step.sub_flows().collect(), may_skip_calls, ..NodeConduct::default() }
}

fn slot<'a>(step: Step<'a>, field: &str) -> Option<&'a str> {
    step.text(field).map(trim)
}

fn leaving<'a>(step: Step<'a>, node: &'a Node, edge: &Edge, reads: &Reads<'a>) -> Vec<Act<'a>> {
    let handle = edge.handle.as_deref().unwrap_or(BLANK);
    let names: Vec<&str> = match step.node_type {
        Some(NodeType::Condition) => {
            // The model is told to answer no for a slot that is missing.
            let proves = |test| handle == if test == Test::Absence { NO } else { YES };
            tested(step, reads).filter(|(_, test)| proves(*test)).map(|(mention, _)| &*mention.name).collect()
        }
        Some(NodeType::Switch) => slot(step, "switchVariable").filter(|_| handle != BLANK).into_iter().collect(),
        Some(NodeType::FormCapture) => {
            let required = step.rows("formFields").filter(|field| filled(*field, "required") != Some("false"));
            required.filter_map(|field| filled(field, "name")).chain(step.text("outputVariable")).collect()
        }
        // A failure or a time-out writes nothing.
        _ if handle != BLANK => Vec::new(),
        _ => node.saves.iter().map(|name| name.as_str()).collect(),
    };
    names.into_iter().map(trim).map(Act::Set).collect()
}

/// What a condition asks about a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Value,
    /// It cannot fail, and holds only if the slot has a value.
    Presence,
    Absence,
}

fn tested<'a>(step: Step<'a>, reads: &Reads<'a>) -> impl Iterator<Item = (&'a Mention, Test)> + use<'a> {
    let entry = step.field("conditionExpression");
    let text = entry.and_then(At::as_str).unwrap_or_default();
    let mut guarded = rustc_hash::FxHashSet::default();
    let mentions = entry.map(|entry| reads.of(entry)).into_iter().flatten();
    mentions.filter_map(move |mention| {
        let (before, after) = (text.get(..mention.range.start)?.trim_end(), text.get(mention.range.end..)?);
        // Braces in a condition read nothing, which has a rule of its own.
        let test = (!before.ends_with("{{")).then(|| test_of(before, after))?;
        // A slot that has been tested is safe in the rest of the condition.
        let is_first =
            if test == Test::Value { !guarded.contains(&mention.name) } else { guarded.insert(&mention.name) };
        is_first.then_some((mention, test))
    })
}

fn test_of(before: &str, after: &str) -> Test {
    let after = after.trim_start_matches(['\'', '"', ']', ')', ' ']);
    let compares_with_nothing = |signs: [&str; 2]| {
        let rest = signs.iter().find_map(|sign| after.strip_prefix(sign)).map(str::trim_start);
        rest.is_some_and(|rest| ["null", "''", "\"\""].iter().any(|nothing| rest.starts_with(nothing)))
    };
    let is_quoted = before.ends_with(['\'', '"']);
    let lead = before.trim_end_matches(['\'', '"', '(', '[', ' ']);
    let asks_for_key = lead.strip_suffix("containsKey");
    let is_negated = |lead: &str| lead.trim_end().ends_with('!') || lead.trim_end().ends_with("not");
    let is_blank = [".isEmpty", ".isBlank"].iter().any(|method| after.starts_with(method));
    match asks_for_key {
        Some(lead) if is_negated(lead) => Test::Absence,
        _ if compares_with_nothing(["==", "eq "]) || is_blank && !is_negated(lead) => Test::Absence,
        _ if is_quoted || is_blank || compares_with_nothing(["!=", "ne "]) => Test::Presence,
        _ => Test::Value,
    }
}
