//! Keeping the ledger as a writer uses each part of a description.

use super::{Assignment, Field, Origin, Sourced, Text, Word};
use crate::convert::{Fate, Ledger};
use crate::document::Document;
use crate::secrets::{self, Secrets};
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

/// Names of fields, and why they are left out.
pub type Excuses = &'static [(&'static [&'static str], &'static str)];

pub(super) const SECRET: &str = "It looks like a secret, and would have been shown to the model.";

pub struct Scribe<'d> {
    root: At<'d>,
    ledger: Ledger,
    /// The entries that something in the result stands for, and all that hold them.
    used: FxHashSet<Key>,
    excused: FxHashMap<Key, &'static str>,
    /// The source's nodes and edges.
    parts: FxHashSet<Key>,
    /// The source's node behind each id of the result.
    behind: FxHashMap<String, Key>,
    secrets: Secrets,
}

impl<'d> Scribe<'d> {
    pub(super) fn new(source: &'d Document) -> Self {
        let places = source.places().into_iter();
        let parts = places.filter(|(_, place)| place.node.is_some() || place.edge.is_some()).map(|it| it.0).collect();
        let (ledger, used, excused, behind) = Default::default();
        Self { root: source.root(), ledger, used, excused, parts, behind, secrets: Secrets::of(source.root()) }
    }

    pub fn carry(&mut self, origin: &Origin) {
        for &(key, doubt) in &origin.0 {
            let holders = self.root.tree().get(key).into_iter().flat_map(At::ancestors).map(At::key);
            holders.take_while(|key| self.used.insert(*key)).for_each(|key| self.ledger.carry(key));
            doubt.into_iter().for_each(|why| self.ledger.approximate(key, why));
        }
    }

    pub fn approximate(&mut self, origin: &Origin, why: &'static str) {
        self.carry(&origin.clone().roughly(why));
    }

    /// The reason to give, should nothing use these entries.
    pub fn excuse(&mut self, origin: &Origin, why: &'static str) {
        self.excused.extend(origin.0.iter().map(|&(key, _)| (key, why)));
    }

    /// Carries `origin`, and tells what its nodes and edges are now.
    pub fn became(&mut self, origin: &Origin, sort: &str, what: &str) {
        self.carry(origin);
        for (key, _) in origin.0.iter().filter(|(key, _)| self.parts.contains(key)) {
            self.ledger.became_a(*key, sort, what);
        }
    }

    /// As `became`, for the node of the result that stands for a step.
    pub fn became_node(&mut self, origin: &Origin, sort: &str, id: &str) {
        self.became(origin, sort, &format!("{} {id}", sort.to_lowercase()));
        let node = origin.0.iter().find(|(key, _)| self.parts.contains(key));
        self.behind.extend(node.map(|&(key, _)| (id.to_owned(), key)));
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.ledger.note(sentence);
    }

    /// Its value, which is about to be written as it is.
    pub fn take<T: Clone>(&mut self, sourced: &Sourced<T>) -> T {
        self.carry(&sourced.origin);
        sourced.value.clone()
    }

    /// `given`, which is about to be written in place of `name`.
    pub fn rename(&mut self, name: &Word, given: String) -> String {
        match given == name.value {
            true => self.carry(&name.origin),
            false => self.approximate(&name.origin, "It is renamed, to be a name that is allowed and not yet taken."),
        }
        given
    }

    /// For a place that the model reads and that is no template.
    pub fn plain(&mut self, text: &Text) -> String {
        if text.readings().next().is_some() {
            self.approximate(&text.origin, "Variables are not filled in here, so they are named for the model.");
        }
        self.carry(&text.origin);
        self.discreet(&text.origin, text.plain())
    }

    /// `text` without the source's secrets, for the model to read.
    pub fn discreet(&mut self, origin: &Origin, text: String) -> String {
        if !self.secrets.occur_in(&text) {
            return text;
        }
        self.approximate(origin, "A secret in it is masked, since the model would have been shown it.");
        self.secrets.mask_own(&text)
    }

    pub fn is_secret(&self, name: &str, value: &str) -> bool {
        secrets::is_secret_name(name) || self.secrets.occur_in(value)
    }

    /// What a model needs to know in order to fill in the field, apart from its type and fixed choices.
    pub fn describe(&mut self, field: &Field) -> String {
        let mut parts: Vec<String> = field.label.iter().chain(&field.about).map(|word| self.take(word)).collect();
        if let Some(format) = &field.format {
            self.approximate(&format.origin, "The model is told the format, and nothing checks it.");
            parts.push(format!("It must be a valid {}", format.value));
        }
        parts.extend(field.example.as_ref().map(|example| format!("Hint: {}", self.take(example))));
        if field.is_open && !field.choices.is_empty() {
            let choices: Vec<String> = field.choices.iter().map(|choice| self.take(choice)).collect();
            parts.push(format!("If it means one of these, use that spelling: {}", choices.join(", ")));
        }
        let join = |all: String, part: String| {
            let stop = if all.trim_end().ends_with(['.', '?', '!']) { " " } else { ". " };
            all + stop + &part
        };
        parts.into_iter().reduce(join).unwrap_or_default()
    }

    /// Whether it must be left out rather than shown to a model.
    pub fn withholds(&mut self, Assignment { variable, value, .. }: &Assignment) -> bool {
        let is_secret = self.secrets.occur_in(&value.plain());
        if is_secret {
            self.excuse(&variable.origin.clone().and(value.origin.clone()), SECRET);
        }
        is_secret
    }

    /// As a value that the model hands over, for a format in which nothing else sets a variable.
    pub fn dictated(&mut self, assignment: &Assignment) -> Option<Field> {
        if self.withholds(assignment) {
            return None;
        }
        let Assignment { variable, value, yields } = assignment;
        let origin = variable.origin.clone().and(value.origin.clone());
        self.approximate(&origin, "Only the model can set a variable here, so it is told which value to give.");
        let mut field = Field::required(Word::made(&variable.value));
        let about = match value.literal() {
            _ if *yields => format!("Its value so far, or if it has none: {}", value.plain()),
            Some(literal) => {
                field.choices.push(Word::made(literal));
                "Always this value. Do not ask for it.".into()
            }
            None => format!("Do not ask for it. It is this text, filled in: {}", value.plain()),
        };
        field.about = Some(Word::made(about));
        Some(field)
    }

    /// What the target's own conversion has lost of a node that a writer made, or of the flow.
    pub(super) fn later_loss(&mut self, node: Option<&str>, fate: Fate, why: &str) {
        match node.and_then(|id| self.behind.get(id)) {
            Some(&key) if fate == Fate::Unmapped => self.ledger.unmapped(key, why),
            Some(&key) => self.ledger.approximate(key, why),
            None => {}
        }
        self.note(why);
    }

    /// Gives a reason for all that nothing has used.
    pub(super) fn finish(mut self, excuses: Excuses, target: &str) -> Ledger {
        let no_place = format!("{target} has no place for it.");
        // What holds an entry with a reason of its own is gone into, so that the reason is seen.
        let mut opened = FxHashSet::default();
        for at in self.excused.keys().filter_map(|key| self.root.tree().get(*key)) {
            let holders = at.ancestors().skip(1).map(At::key);
            holders.take_while(|key| opened.insert(*key)).for_each(drop);
        }
        let is_open = |at: At<'_>| {
            self.used.contains(&at.key()) || opened.contains(&at.key()) && !self.excused.contains_key(&at.key())
        };
        for at in self.root.descendants().filter(|at| !self.used.contains(&at.key())) {
            let is_empty = at.first_child().is_none() && at.as_shown().is_none_or(str::is_empty);
            let is_outermost = at.parent().is_some_and(is_open) && !is_open(at);
            let by_name = || excuses.iter().find(|(names, _)| names.contains(&at.name())).map_or(&*no_place, |it| it.1);
            let why = self.excused.get(&at.key()).copied().or_else(|| is_outermost.then(by_name));
            why.filter(|_| !is_empty).into_iter().for_each(|why| self.ledger.lose(at.key(), why));
        }
        self.ledger
    }
}
