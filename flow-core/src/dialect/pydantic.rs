//! Loading a tree as Pydantic's lax mode does, with a catalog's fields as the model.

use crate::catalog::{Choice, Control, Field, Presence, Reading};
use crate::check::names::{listed, quoted};
use crate::check::shared::common::{MISSING_FIELD, WRONG_TYPE};
use crate::check::{Diagnostics, Fix, Repair};
use crate::tree::{At, Name, Value};
use rustc_hash::FxHashSet;
use serde_json::json;

/// Python's truth of a value.
pub fn is_truthy(at: At<'_>) -> bool {
    match at.value() {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(_) => at.as_f64() != Some(0.0),
        Value::Text(text) | Value::Timestamp(text) => !text.is_empty(),
        Value::List | Value::Map | Value::EmbeddedMap => at.first_child().is_some(),
    }
}

/// What a bool field makes of a value, if it takes it.
pub fn lax_bool(at: At<'_>) -> Option<bool> {
    bool_of(at.value())
}

/// As `lax_bool`, for a value that is in no tree.
pub fn bool_of(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(value) => Some(*value),
        Value::Number(digits) => digits.parse::<f64>().ok().filter(|it| [0.0, 1.0].contains(it)).map(|it| it == 1.0),
        Value::Text(text) => {
            let is_among = |words: [&str; 6]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
            let is_true = is_among(["true", "yes", "on", "t", "y", "1"]);
            (is_true || is_among(["false", "no", "off", "f", "n", "0"])).then_some(is_true)
        }
        _ => None,
    }
}

/// Whether the bool field `name` is on.
pub fn is_on(owner: At<'_>, name: &str) -> bool {
    owner.get(name).and_then(lax_bool) == Some(true)
}

fn is_lax_integer(at: At<'_>) -> bool {
    match at.value() {
        Value::Bool(_) => true,
        Value::Number(_) => at.as_f64().is_some_and(|number| number.fract() == 0.0),
        Value::Text(text) => {
            let text = text.trim();
            let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
            whole.split('_').all(|run| !run.is_empty() && run.bytes().all(|byte| byte.is_ascii_digit()))
                && !fraction.is_empty()
                && fraction.bytes().all(|byte| byte == b'0')
        }
        _ => false,
    }
}

/// What an int field makes of a value, if it takes it.
pub fn lax_integer(at: At<'_>) -> Option<i64> {
    let written = || at.as_str()?.trim().replace('_', "").parse::<f64>().ok();
    let number = at.as_bool().map(f64::from).or_else(|| at.as_f64()).or_else(written);
    number.filter(|_| is_lax_integer(at)).map(|number| number as i64)
}

/// The entries of a map that reach Python, in order: of repeated names, only the last.
pub fn loaded_entries<'t>(map: impl Into<Option<At<'t>>>) -> Vec<At<'t>> {
    let mut entries: Vec<At<'_>> = map.into().into_iter().flat_map(At::entries).collect();
    if entries.len() > 1 {
        let mut seen = FxHashSet::default();
        entries.reverse();
        entries.retain(|entry| seen.insert(entry.full_name()));
        entries.reverse();
    }
    entries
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
            return self.wrong_type(owner, "a map");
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
            Control::Toggle => self.require(lax_bool(entry).is_some(), entry, "true or false"),
            Control::Integer => self.require(is_lax_integer(entry), entry, "a whole number"),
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
        self.require(entry.as_str().is_some(), entry, "text");
    }

    pub fn items(&mut self, list: At<'t>) -> crate::tree::Children<'t> {
        self.require(list.is_list(), list, "a list");
        list.items()
    }

    /// The entries of a map whose names must be text.
    pub fn named(&mut self, map: At<'t>) -> Vec<At<'t>> {
        self.require(map.is_map(), map, "a map");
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
            None => self.wrong_type(entry, "one of its choices"),
            Some(text) if choices.iter().any(|choice| choice.value == text) => {}
            Some(text) => {
                let message = format!("`{}` cannot be {}, so the flow will not load", entry.name(), quoted(text));
                self.faults.unknown_value(entry, choices, &message);
            }
        }
    }

    fn require(&mut self, holds: bool, entry: At<'_>, wanted: &str) {
        if !holds {
            self.wrong_type(entry, wanted);
        }
    }

    pub fn wrong_type(&mut self, entry: At<'_>, wanted: &str) {
        let subject = match entry.parent().filter(|parent| parent.is_list()) {
            Some(list) => format!("each item of {}", quoted(list.name())),
            None => quoted(entry.name()),
        };
        let instead = match (entry.value(), wanted) {
            (Value::Null, "a map") => "is empty; write `{}`".into(),
            (Value::Null, "a list") => "is empty; write `[]`".into(),
            (Value::Null, _) => "is empty".into(),
            (Value::Text(text), _) => format!("is {}", quoted(text)),
            (value, "text") if !value.is_container() => format!("is read as {}; put it in quotes", value.noun()),
            (Value::Number(digits), _) => format!("is {}", quoted(digits)),
            (value, _) => format!("is {}", value.noun()),
        };
        let message = format!("{subject} must be {wanted}, but this {instead}");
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
fn retypings(entry: At<'_>, wanted: &str) -> Vec<Fix> {
    let to = |value: serde_json::Value| (format!("Change it to `{value}`"), [Repair::set(entry, value)]);
    let sure = |(label, repairs)| Fix::sure(label, repairs);
    let offered = |(label, repairs)| Fix::offered(label, repairs);
    match (entry.value(), wanted) {
        (Value::Null, _) if entry.parent().is_some_and(At::is_list) => {
            vec![Fix::sure("Remove the empty item", [Repair::Remove(entry.key())])]
        }
        (Value::Null, "a map") => vec![sure(to(json!({})))],
        (Value::Null, "a list") => vec![sure(to(json!([])))],
        (Value::Null, "text") => vec![offered(to(json!("")))],
        (Value::Null, "a whole number") => vec![Fix::offered("Remove it", [Repair::Remove(entry.key())])],
        (value, "text") if !value.is_container() => vec![Fix::sure("Put it in quotes", [Repair::Quote(entry.key())])],
        (Value::Text(_) | Value::Map, "a list") => {
            vec![Fix::offered("Make it a list of one", [Repair::set(entry, json!([entry.to_json()]))])]
        }
        (_, "true or false") => vec![offered(to(json!(true))), offered(to(json!(false)))],
        (Value::Number(_), "a whole number") => {
            let number = entry.as_f64().filter(|number| number.is_finite());
            number.map(|number| offered(to(json!(number.ceil() as i64)))).into_iter().collect()
        }
        _ => Vec::new(),
    }
}
