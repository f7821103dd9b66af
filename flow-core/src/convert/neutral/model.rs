//! A conversation as every format can describe it.

use super::{Origin, Reading, Sourced, Test, Text, Word};
use crate::check::names::listed;
use crate::digraph::Digraph;
use crate::tree::Key;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Flow {
    pub name: Word,
    pub origin: Origin,
    pub about: Option<Word>,
    /// When this flow is the one to have.
    pub purpose: Option<Word>,
    /// What holds at every step.
    pub briefing: Text,
    pub personas: Rc<[Persona]>,
    /// What is declared about variables, apart from any step.
    pub variables: Rc<IndexMap<String, Field>>,
    /// Variables that have a value from the start, by name.
    pub constants: IndexMap<String, Word>,
    /// Tools that the model may use at any step that waits.
    pub offers: Vec<Rc<Offer>>,
    pub steps: Vec<Step>,
    pub start: Option<usize>,
    /// Exits that each step which is `interruptible` has too.
    pub anywhere: Vec<Exit>,
}

pub struct Persona {
    pub name: Word,
    pub manner: Text,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pace {
    /// It says nothing, and takes an exit at once.
    #[default]
    Silent,
    /// It speaks, and waits for a reply.
    Waits,
    /// It speaks, and takes an exit without waiting.
    MovesOn,
    Ends,
}

#[derive(Clone, Default)]
pub struct Step {
    pub id: Word,
    pub title: Option<Word>,
    pub origin: Origin,
    pub pace: Pace,
    /// For the model: what to say or, if the step is silent, how to choose an exit.
    pub instruction: Text,
    /// Said word for word.
    pub line: Text,
    /// Made on arriving, in order.
    pub calls: Vec<Rc<Call>>,
    pub offers: Vec<Rc<Offer>>,
    /// What its exits save is shown as a form.
    pub form: Option<Origin>,
    /// It asks even for what is already known.
    pub insists: Option<Origin>,
    pub interruptible: bool,
    /// From here on the agent speaks as this one of the flow's personas.
    pub persona: Option<usize>,
    /// The flow that is run before its one exit is taken.
    pub runs: Option<usize>,
    /// The first that fits is taken. With none, a step that a global exit leads to goes back to where that was taken.
    pub exits: Vec<Exit>,
}

#[derive(Clone, Default)]
pub struct Exit {
    /// What prompts call it.
    pub name: Option<Word>,
    pub origin: Origin,
    pub when: When,
    /// When it is taken, in the source's words.
    pub words: Text,
    /// What the user has told by then.
    pub saves: Vec<Field>,
    pub sets: Vec<Assignment>,
    /// Made on the way, after `sets`.
    pub calls: Vec<Rc<Call>>,
    pub to: usize,
}

#[derive(Clone, Default, PartialEq)]
pub enum When {
    /// The step is done.
    #[default]
    Done,
    /// A model finds that the exit's words fit.
    Judged,
    Holds(Test),
    Otherwise,
    /// The step's last call has failed.
    Failed,
    TimedOut,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    Integer,
    Number,
    Boolean,
    List,
    Map,
}

/// A variable as it is asked for or declared.
#[derive(Clone, Default)]
pub struct Field {
    pub name: Word,
    pub kind: Option<Sourced<Kind>>,
    pub label: Option<Word>,
    pub about: Option<Word>,
    pub example: Option<Word>,
    /// Such as `email` or `date`.
    pub format: Option<Word>,
    pub required: Sourced<bool>,
    pub choices: Vec<Word>,
    /// Other answers than the choices will do too.
    pub is_open: bool,
}

#[derive(Clone)]
pub struct Assignment {
    pub variable: Word,
    /// Blank to empty it.
    pub value: Text,
    /// A value that is already there stays.
    pub yields: bool,
}

/// Something that the flow has the outside do.
pub struct Call {
    /// The same for every use of it.
    pub key: Key,
    pub name: Word,
    pub title: Option<Word>,
    pub about: Option<Word>,
    /// Usually JSON.
    pub input: Text,
    pub saves: Option<Word>,
    pub origin: Origin,
}

/// A tool that the model may use, and that leads nowhere.
pub struct Offer {
    pub name: Word,
    pub about: Option<Word>,
    pub parameters: Vec<Field>,
}

impl Kind {
    const IN_SCHEMAS: [(Self, &str); 6] = [
        (Self::Text, "string"),
        (Self::Integer, "integer"),
        (Self::Number, "number"),
        (Self::Boolean, "boolean"),
        (Self::List, "array"),
        (Self::Map, "object"),
    ];

    /// From a type of JSON Schema.
    pub fn named(word: Option<Word>) -> Option<Sourced<Self>> {
        let Word { value, origin } = word?;
        Some(match Self::IN_SCHEMAS.iter().find(|(_, name)| *name == value) {
            Some(&(kind, _)) => Sourced { value: kind, origin },
            None => Sourced { value: Self::Text, origin: origin.roughly("A value of this type is kept as text.") },
        })
    }

    /// Its type in JSON Schema.
    pub fn name(self) -> &'static str {
        Self::IN_SCHEMAS[self as usize].1
    }
}

impl Field {
    pub fn required(name: Word) -> Self {
        Self { name, required: Sourced { value: true, origin: Origin::default() }, ..Self::default() }
    }

    pub fn kind(&self) -> Kind {
        self.kind.as_ref().map_or(Kind::Text, |kind| kind.value)
    }

    /// Takes from another account of the same variable whatever this one lacks.
    pub fn complete(&mut self, other: &Self) {
        self.name.origin.add(other.name.origin.clone());
        match (&mut self.kind, &other.kind) {
            (Some(own), Some(kind)) if own.value == kind.value => own.origin.add(kind.origin.clone()),
            (None, kind) => self.kind = kind.clone(),
            _ => {}
        }
        let own = [&mut self.label, &mut self.about, &mut self.example, &mut self.format];
        for (own, other) in own.into_iter().zip([&other.label, &other.about, &other.example, &other.format]) {
            *own = own.take().or_else(|| other.clone());
        }
        if self.choices.is_empty() {
            (self.choices, self.is_open) = (other.choices.clone(), other.is_open);
        }
    }

    /// One of each name, required if any of that name is.
    pub fn merged(fields: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut by_name: IndexMap<String, Self> = IndexMap::new();
        for field in fields {
            match by_name.get_mut(&field.name.value) {
                Some(first) => {
                    first.complete(&field);
                    first.required.value |= field.required.value;
                    first.required.origin.add(field.required.origin);
                }
                None => _ = by_name.insert(field.name.value.clone(), field),
            }
        }
        by_name.into_values().collect()
    }
}

impl Exit {
    pub fn to(to: usize) -> Self {
        Self { to, ..Self::default() }
    }

    pub fn test(&self) -> Option<&Test> {
        if let When::Holds(test) = &self.when { Some(test) } else { None }
    }

    /// Whether taking it changes nothing but the step.
    pub fn is_bare(&self) -> bool {
        self.saves.is_empty() && self.sets.is_empty() && self.calls.is_empty()
    }

    /// When it is taken from `step`, for a model to judge.
    pub fn wording(&self, step: &Step) -> Text {
        let needed = || listed(self.saves.iter().filter(|it| it.required.value).map(|it| &*it.name.value));
        let own = match &self.when {
            When::Holds(test) if self.words.is_blank() => test.prose(),
            When::Holds(test) => return self.words.clone().framed(&format!("{} (", test.prose()), ")"),
            When::Otherwise if !self.words.is_blank() => return self.words.clone().framed("Nothing else fits: ", ""),
            _ if !self.words.is_blank() => return self.words.clone(),
            When::Otherwise => "Nothing else fits".into(),
            When::Failed => "The call has failed".into(),
            When::TimedOut => "The call has had no answer in time".into(),
            _ if !step.calls.is_empty() && step.exits.len() > 1 && step.pace == Pace::Silent => {
                "The call has succeeded".into()
            }
            _ if step.pace != Pace::Waits => "This step is done".into(),
            _ if needed().is_empty() => "The user has replied".into(),
            _ => format!("The user has given {}", needed()),
        };
        Text::made(&own)
    }
}

impl Step {
    /// A step that the source does not have.
    pub fn made(id: String, exits: Vec<Exit>) -> Self {
        Self { id: Word::made(id), exits, ..Self::default() }
    }

    /// Whether variables or a call's result choose among its exits.
    pub fn is_decided_by_data(&self) -> bool {
        let is_of_data = |exit: &Exit| matches!(exit.when, When::Holds(_) | When::Failed | When::TimedOut);
        self.exits.len() > 1 && self.exits.iter().any(is_of_data)
    }

    /// What its exits test.
    pub fn tested(&self) -> impl Iterator<Item = &Reading> {
        self.exits.iter().filter_map(Exit::test).flat_map(Test::readings)
    }

    /// Whether some other step gives a value to what it asks for, going by `Flow::setters`.
    pub fn may_be_answered(&self, setters: &FxHashMap<&str, usize>) -> bool {
        let mut fields = self.exits.iter().flat_map(|exit| &exit.saves);
        fields.any(|field| setters.get(&*field.name.value).is_some_and(|count| *count > 1))
    }

    /// Its instruction and its line as one prompt, for a format that has no scripted lines.
    pub fn prompt(&self) -> Text {
        let line = self.line.clone().roughly("The model is told to say this line, since there are no scripted ones.");
        let mut prompt = line.framed("Say exactly: “", "”");
        prompt.paragraph(self.instruction.clone());
        prompt
    }

    pub(super) fn texts(&mut self) -> impl Iterator<Item = &mut Text> {
        let of_exits = self.exits.iter_mut().flat_map(|exit| {
            [&mut exit.words].into_iter().chain(exit.sets.iter_mut().map(|assignment| &mut assignment.value))
        });
        [&mut self.instruction, &mut self.line].into_iter().chain(of_exits)
    }
}

impl Flow {
    pub fn exits(&self) -> impl Iterator<Item = &Exit> {
        self.steps.iter().flat_map(|step| &step.exits).chain(&self.anywhere)
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let on_arrival = self.steps.iter().flat_map(|step| &step.calls);
        on_arrival.chain(self.exits().flat_map(|exit| &exit.calls)).map(Rc::as_ref)
    }

    /// Without the global exits.
    pub fn graph(&self) -> Digraph {
        let steps = self.steps.iter().enumerate();
        let arcs: Vec<_> = steps.flat_map(|(from, step)| step.exits.iter().map(move |exit| (from, exit.to))).collect();
        Digraph::new(self.steps.len(), arcs.iter().copied())
    }

    /// For each step, the ways into it. The start counts as one, and a global exit as many.
    pub fn arrivals(&self) -> Vec<usize> {
        let mut counts = vec![0; self.steps.len()];
        let targets = self.exits().chain(&self.anywhere).map(|exit| exit.to);
        targets.chain(self.start).for_each(|to| counts[to] += 1);
        counts
    }

    /// For each step, whether a conversation can come back to it.
    pub fn loops(&self) -> Vec<bool> {
        let (graph, mut loops) = (self.graph(), vec![false; self.steps.len()]);
        let components = graph.components();
        graph.arcs().filter(|&(from, to)| components[from] == components[to]).for_each(|(from, _)| loops[from] = true);
        loops
    }

    /// How many steps give each variable a value.
    pub fn setters(&self) -> FxHashMap<&str, usize> {
        let mut setters = FxHashMap::default();
        for step in &self.steps {
            let saved = step.exits.iter().flat_map(|exit| &exit.saves).map(|field| &field.name);
            let assigned = step.exits.iter().flat_map(|exit| &exit.sets).map(|assignment| &assignment.variable);
            let names: FxHashSet<&str> = saved.chain(assigned).map(|name| &*name.value).collect();
            names.into_iter().for_each(|name| *setters.entry(name).or_default() += 1);
        }
        setters
    }

    pub fn add(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }
}
