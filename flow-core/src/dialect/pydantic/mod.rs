//! Loading a tree as Pydantic's lax mode does, with a catalog's fields as the model.

mod lax;

use lax::is_lax_integer;
pub use lax::{bool_of, is_on, is_truthy, lax_bool, lax_integer, loaded_entries};

use crate::catalog::{Choice, Control, Field, Presence, Reading};
use crate::check::names::{listed, quoted};
use crate::check::shared::common::{MISSING_FIELD, WRONG_TYPE};
use crate::check::{Diagnostics, Fix, Repair};
use crate::tree::{At, Name, Value};
use rustc_hash::FxHashSet;
use serde_json::json;

/// What an entry should have been.
#[derive(Clone, Copy)]
pub enum Wanted {
    Text,
    Flag,
    WholeNumber,
    List,
    Map,
    /// Text that names something, as a message puts it.
    Name(&'static str),
}

impl Wanted {
    fn noun(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Flag => "true or false",
            Self::WholeNumber => "a whole number",
            Self::List => "a list",
            Self::Map => "a map",
            Self::Name(noun) => noun,
        }
    }
}

/// What upstream refuses in a tree, and what it lets pass but forgets.
#[derive(Default)]
pub struct Loader<'t> {
    pub faults: Diagnostics,
    /// Entries that the model does not know, each with what its owner is called.
    pub unknown: Vec<(&'static str, At<'t>)>,
    /// Entries of `Reading::Ignored` fields.
    pub ignored: Vec<At<'t>>,
    /// Entries that hold something, each with the other spelling that is read in its place.
    pub hidden: Vec<(At<'t>, At<'t>)>,
}

impl<'t> Loader<'t> {
    /// Loads `owner`, which a message calls a `noun`, as a model with all these fields.
    pub fn model(&mut self, owner: At<'t>, noun: &'static str, fields: &[&[Field]]) {
        if !owner.is_map() {
            return self.wrong_type(owner, Wanted::Map);
        }
        let fields = fields.iter().copied().flatten();
        let mut read = 0;
        for field in fields.clone() {
            match field.find(owner) {
                Some(entry) => {
                    read += 1;
                    self.field(entry, field);
                    let others = field.spellings.iter().filter(|name| **name != entry.name());
                    let hidden = others.filter_map(|name| owner.get(name)).filter(|other| is_truthy(*other));
                    self.hidden.extend(hidden.map(|other| (other, entry)));
                }
                None if field.presence == Presence::Required => {
                    let message = format!("this {noun} needs `{}`, or the flow will not load", field.name);
                    self.faults.report(&MISSING_FIELD, owner.key(), message).fix(supply(owner, field));
                }
                None => {}
            }
        }
        if owner.entries().nth(read).is_some() {
            let is_known = |name| fields.clone().any(|field| field.name == name || field.spellings.contains(&name));
            self.unknown.extend(owner.entries().filter(|entry| !is_known(entry.name())).map(|entry| (noun, entry)));
        }
    }

    pub fn field(&mut self, entry: At<'t>, field: &Field) {
        match (field.reading, field.control) {
            (Reading::Ignored, _) => self.ignored.push(entry),
            (Reading::Free, _) => {}
            _ if entry.is_null() && field.presence == Presence::Nullable => {}
            (Reading::AnyMap, _) => drop(self.named(entry)),
            (Reading::Coerced, Control::Pairs) if !entry.is_map() => self.listed_pairs(entry),
            (Reading::Coerced, Control::Code) if entry.is_map() => {}
            (_, control) => self.value(entry, field.name, control),
        }
    }

    fn value(&mut self, entry: At<'t>, name: &'static str, control: Control) {
        match control {
            Control::NodeId | Control::NodeRef | Control::FlowRef => self.text(entry),
            Control::Line | Control::Prose | Control::Code | Control::Suggest(_) => self.text(entry),
            Control::Toggle => self.require(lax_bool(entry).is_some(), entry, Wanted::Flag),
            Control::Integer => self.require(is_lax_integer(entry), entry, Wanted::WholeNumber),
            Control::Choice(choices) => self.choice(entry, choices),
            Control::Lines => self.items(entry).for_each(|item| self.text(item)),
            Control::Pairs => self.named(entry).into_iter().for_each(|value| self.text(value)),
            Control::Group(fields) => self.model(entry, name, &[fields]),
            Control::Rows(rows) => {
                for item in self.items(entry) {
                    if rows.fields.iter().all(|field| field.reading == Reading::Free) {
                        self.named(item);
                    } else {
                        self.model(item, rows.noun, &[rows.fields]);
                    }
                }
            }
            Control::Named(members) => {
                self.named(entry).into_iter().for_each(|member| self.model(member, members.noun, &[members.fields]));
            }
            Control::Any => drop(self.named(entry)),
        }
    }

    pub fn text(&mut self, entry: At<'_>) {
        self.require(entry.as_str().is_some(), entry, Wanted::Text);
    }

    pub fn items(&mut self, list: At<'t>) -> crate::tree::Children<'t> {
        self.require(list.is_list(), list, Wanted::List);
        list.items()
    }

    /// The entries of a map whose names must be text.
    pub fn named(&mut self, map: At<'t>) -> Vec<At<'t>> {
        self.require(map.is_map(), map, Wanted::Map);
        let entries = loaded_entries(map);
        for entry in entries.iter().filter(|entry| matches!(entry.full_name(), Some(Name::NotText { .. }))) {
            let message = format!("YAML does not read the name {} as text; put it in quotes", quoted(entry.name()));
            let repair = Repair::Rename { entry: entry.key(), name: entry.name().into() };
            self.faults.report(&WRONG_TYPE, entry.key(), message).fix(Fix::sure("Put it in quotes", [repair]));
        }
        entries
    }

    /// Items without a `key` are skipped, as is anything that is no list.
    fn listed_pairs(&mut self, list: At<'t>) {
        let mut seen = FxHashSet::default();
        let pairs: Vec<_> = list.items().filter_map(|item| Some((item, item.get("key")?))).collect();
        for (item, key) in pairs.into_iter().rev() {
            self.text(key);
            let is_last = seen.insert(key.value());
            match item.get("value") {
                Some(value) if is_last => self.text(value),
                Some(_) => {}
                None => {
                    let message = "this pair needs `value`, or the flow will not load";
                    self.faults.report(&MISSING_FIELD, item.key(), message).fix(add(item, "value", ""));
                }
            }
        }
    }

    fn choice(&mut self, entry: At<'_>, choices: &[Choice]) {
        match entry.as_str() {
            None => self.wrong_type(entry, Wanted::Name("one of its choices")),
            Some(text) if choices.iter().any(|choice| choice.value == text) => {}
            Some(text) => {
                let message = format!("`{}` cannot be {}, so the flow will not load", entry.name(), quoted(text));
                self.faults.unknown_value(entry, choices, &message);
            }
        }
    }

    fn require(&mut self, holds: bool, entry: At<'_>, wanted: Wanted) {
        if !holds {
            self.wrong_type(entry, wanted);
        }
    }

    pub fn wrong_type(&mut self, entry: At<'_>, wanted: Wanted) {
        let subject = match entry.parent().filter(|parent| parent.is_list()) {
            Some(list) => format!("each item of {}", quoted(list.name())),
            None => quoted(entry.name()),
        };
        let instead = match (entry.value(), wanted) {
            (Value::Null, Wanted::Map) => "is empty; write `{}`".into(),
            (Value::Null, Wanted::List) => "is empty; write `[]`".into(),
            (Value::Null, _) => "is empty".into(),
            (Value::Text(text), _) => format!("is {}", quoted(text)),
            (value, Wanted::Text) if !value.is_container() => format!("is read as {}; put it in quotes", value.noun()),
            (Value::Number(digits), _) => format!("is {}", quoted(digits)),
            (value, _) => format!("is {}", value.noun()),
        };
        let message = format!("{subject} must be {}, but this {instead}", wanted.noun());
        self.faults.report(&WRONG_TYPE, entry.key(), message).advice.fixes = retypings(entry, wanted);
    }

    /// One sentence for each kind of owner that has keys which `upstream` does not know.
    pub fn unknown_keys(&self, upstream: &str) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let nouns = self.unknown.iter().map(|(noun, _)| *noun).filter(|noun| seen.insert(*noun));
        let sentence = |noun| {
            let names = self.unknown.iter().filter(|(owner, _)| *owner == noun).map(|(_, entry)| entry.name());
            format!("{upstream} ignores {noun} keys that it does not know: {}.", listed(names))
        };
        nouns.map(sentence).collect()
    }
}

fn add(owner: At<'_>, name: &str, text: &str) -> Fix {
    let label =
        if text.is_empty() { format!("Add an empty `{name}`") } else { format!("Add {} as its {name}", quoted(text)) };
    Fix::offered(label, [Repair::Append { to: owner.key().into(), name: Some(name.into()), value: text.into() }])
}

/// A name can be made from an id, and wording can start empty. Anything else takes a person.
fn supply(owner: At<'_>, field: &Field) -> Option<Fix> {
    match (field.name, field.control) {
        ("name", _) => owner.text("id").map(|id| add(owner, "name", id)),
        ("description", _) | (_, Control::Prose) => Some(add(owner, field.name, "")),
        _ => None,
    }
}

/// The ways to make `entry` into what is `wanted`.
fn retypings(entry: At<'_>, wanted: Wanted) -> Vec<Fix> {
    let to = |value: serde_json::Value| (format!("Change it to `{value}`"), [Repair::set(entry, value)]);
    let sure = |(label, repairs)| Fix::sure(label, repairs);
    let offered = |(label, repairs)| Fix::offered(label, repairs);
    match (entry.value(), wanted) {
        (Value::Null, _) if entry.parent().is_some_and(At::is_list) => {
            vec![Fix::sure("Remove the empty item", [Repair::Remove(entry.key())])]
        }
        (Value::Null, Wanted::Map) => vec![sure(to(json!({})))],
        (Value::Null, Wanted::List) => vec![sure(to(json!([])))],
        (Value::Null, Wanted::Text) => vec![offered(to(json!("")))],
        (Value::Null, Wanted::WholeNumber) => vec![Fix::offered("Remove it", [Repair::Remove(entry.key())])],
        (value, Wanted::Text) if !value.is_container() => {
            vec![Fix::sure("Put it in quotes", [Repair::Quote(entry.key())])]
        }
        (Value::Text(_) | Value::Map, Wanted::List) => {
            vec![Fix::offered("Make it a list of one", [Repair::set(entry, json!([entry.to_json()]))])]
        }
        (_, Wanted::Flag) => vec![offered(to(json!(true))), offered(to(json!(false)))],
        (Value::Number(_), Wanted::WholeNumber) => {
            let number = entry.as_f64().filter(|number| number.is_finite());
            number.map(|number| offered(to(json!(number.ceil() as i64)))).into_iter().collect()
        }
        _ => Vec::new(),
    }
}
