//! The values that a change is made of, without their secrets.

use super::describe::exit_label;
use super::side::Labels;
use super::side::{Age, Sides};
use super::walk::{Differs, Pair};
use super::{Detail, Run, words};
use crate::catalog::{Control, Field, Worded};
use crate::check::Place;
use crate::dialect::positions::is_position;
use crate::secrets::Secrets;
use crate::tree::{At, Value};

pub(super) struct Details<'d, 's> {
    pub sides: &'s Sides<'d>,
    pub labels: Labels<'d, 's>,
    secrets: [Secrets; 2],
}

/// What a reviewer wants to see first of something that came or went.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Wording,
    Exit,
    Other,
}

impl<'d, 's> Details<'d, 's> {
    pub fn new(sides: &'s Sides<'d>) -> Self {
        let secrets = [&sides.old, &sides.new].map(|side| Secrets::of(side.document.root()));
        Self { sides, labels: Labels::new(sides), secrets }
    }

    pub fn mask(&self, text: &str) -> String {
        // Each is looked for in the text as it is, since a new secret may begin as the old one did.
        let [old, new] = self.secrets.each_ref().map(|secrets| secrets.mask(text));
        old.chars().zip(new.chars()).map(|(old, new)| if old == '*' { old } else { new }).collect()
    }

    pub fn runs(&self, old: &str, new: &str) -> Vec<Run> {
        words::runs([old, new], [&self.mask(old), &self.mask(new)])
    }

    pub fn replaced(&self, label: &str, old: &str, new: &str) -> Detail {
        Detail { label: self.mask(label), runs: vec![Run::Removed(self.mask(old)), Run::Added(self.mask(new))] }
    }

    /// `subject` is what the change is said to be about, and so needs no naming again.
    pub fn of<'w>(&mut self, all: impl Iterator<Item = &'w Differs<'d>>, subject: Option<Place<'d>>) -> Vec<Detail>
    where
        'd: 'w,
    {
        let mut found = Vec::new();
        for what in all {
            match what {
                Differs::Only(age, at) => self.content(*age, *at, subject, &mut found),
                Differs::Value([old, new]) if old.value().is_container() || new.value().is_container() => {
                    self.content(Age::Old, *old, None, &mut found);
                    self.content(Age::New, *new, None, &mut found);
                }
                Differs::Value(pair) => found.push((Interest::Wording, self.value(*pair))),
                Differs::Name(_) | Differs::Order(_) | Differs::Wrapping(_) => {}
            }
        }
        // A flow's nodes stay together.
        if subject.is_some_and(|place| place.node.is_some()) {
            found.sort_by(|a, b| a.0.cmp(&b.0));
        }
        found.into_iter().map(|(_, detail)| detail).collect()
    }

    fn value(&mut self, [old, new]: Pair<'d>) -> Detail {
        let (label, field) = (self.labels.on(Age::New).path(new), self.labels.on(Age::New).field(new));
        let [was, is] = [old, new].map(|at| shown(at, field));
        let is_chosen = field.is_some_and(|field| matches!(field.control, Control::Choice(_) | Control::Suggest(_)));
        if was == is {
            let [was, is] = [old, new].map(|at| format!("{} ({})", at.as_shown().unwrap_or(was), at.value().noun()));
            self.replaced(&label, &was, &is)
        } else if old.as_str().is_some_and(|text| !text.is_empty())
            && new.as_str().is_some_and(|text| !text.is_empty())
            && !is_chosen
        {
            Detail { label: self.mask(&label), runs: self.runs(was, is) }
        } else {
            self.replaced(&label, was, is)
        }
    }

    /// Each value in an entry that came or went.
    fn content(&mut self, age: Age, top: At<'d>, subject: Option<Place<'d>>, found: &mut Vec<(Interest, Detail)>) {
        let side = self.sides.of(age);
        let run = |text: String| vec![if age == Age::Old { Run::Removed(text) } else { Run::Added(text) }];
        let is_named = |place: Place<'d>| subject.is_some_and(|subject| subject.key() == place.key());
        let is_whole = subject.is_some() && side.unit(top.key()).is_some();
        for at in top.descendants().filter(|at| !is_position(side.document, *at)) {
            let place = side.place(at).filter(|_| is_whole);
            let prefix = place.map(|place| prefix(place, subject)).unwrap_or_default();
            if let Some(place) =
                place.filter(|place| place.edge.is_some() && place.key() == at.key() && !is_named(*place))
            {
                let text = self.mask(exit_label(place));
                found.push((Interest::Exit, Detail { label: self.mask(&prefix), runs: run(text) }));
            }
            let is_blank = at.as_shown().is_none_or(str::is_empty) && at.key() != top.key();
            if at.first_child().is_some() || is_blank || place.is_some_and(|place| is_told(place, at, is_named(place)))
            {
                continue;
            }
            let (path, field) = (self.labels.on(age).path(at), self.labels.on(age).field(at));
            let is_own = place.is_none_or(|place| place.edge.is_none() || is_named(place));
            let is_worded = is_own && field.is_some_and(|field| field.worded != Worded::No);
            let label = if prefix.is_empty() { path } else { format!("{prefix} › {path}") };
            let detail = Detail { label: self.mask(&label), runs: run(self.mask(shown(at, field))) };
            found.push((if is_worded { Interest::Wording } else { Interest::Other }, detail));
        }
    }
}

/// What sets the values of a node or edge apart from those of the change's subject.
fn prefix(place: Place<'_>, subject: Option<Place<'_>>) -> String {
    if subject.is_some_and(|subject| subject.key() == place.key()) {
        return String::new();
    }
    let own = subject.and_then(|subject| subject.node).map(|node| node.key);
    let node = place.node.filter(|node| Some(node.key) != own).map(|node| node.title.to_string());
    let exit = place.edge.map(|edge| {
        let to = place.flow.target_of(edge).map(|node| &node.title).or(edge.target.id.as_ref());
        to.map_or("Exit".into(), |to| format!("Exit to {to}"))
    });
    node.into_iter().chain(exit).collect::<Vec<_>>().join(" › ")
}

/// Whether the value is told already, in naming its node or edge.
fn is_told(place: Place<'_>, at: At<'_>, is_subject: bool) -> bool {
    match (place.edge, place.node) {
        (Some(edge), _) => {
            let is_end = edge.source.iter().chain([&edge.target]).any(|end| end.key(at) == at.key());
            is_end || !is_subject && at.as_str() == Some(exit_label(place))
        }
        (None, Some(node)) => {
            is_subject && at.as_str() == Some(&node.title) && at.name() != "id" && is_short(&node.title)
        }
        (None, None) => false,
    }
}

/// A longer title is cut short in a summary.
fn is_short(title: &str) -> bool {
    title.chars().nth(40).is_none()
}

fn shown<'d>(at: At<'d>, field: Option<&'static Field>) -> &'d str {
    match (at.value(), field.map(|field| field.control)) {
        (Value::Bool(is_on), Some(Control::Toggle)) => {
            if *is_on {
                "On"
            } else {
                "Off"
            }
        }
        (Value::Text(text), Some(Control::Choice(choices))) => {
            choices.iter().find(|choice| choice.value == text).map_or(text.as_str(), |choice| choice.label)
        }
        (Value::Null, _) => "(nothing)",
        (value, _) => value.as_shown().filter(|text| !text.is_empty()).unwrap_or("(empty)"),
    }
}
