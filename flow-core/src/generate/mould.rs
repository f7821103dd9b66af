//! The shape of a model's answer, from chosen fields of a catalog, and the way from such an answer to a file's data.
//!
//! Strict structured output takes no optional property, no map with free names and few unions. So an absent text
//! is empty, an absent group or choice is null, and a map is a list of entries that each have a `name`.

use crate::catalog::{Control, Field, Presence, Storage};
use crate::naming::unused_name;
use serde_json::{Map, Value as Json, json};

const NAME: &str = "name";
const VALUE: &str = "value";

pub enum Mould {
    Text,
    Flag,
    OneOf(Vec<&'static str>),
    List(Box<Mould>),
    Keyed(Box<Mould>),
    Object(Vec<Part>),
    /// Objects whose first part tells them apart.
    Either(Vec<Mould>),
}

pub struct Part {
    name: &'static str,
    help: &'static str,
    mould: Mould,
    is_required: bool,
    default: Option<&'static str>,
}

impl Mould {
    /// `picks` names the fields that the model writes, in order, with a dot before those inside another.
    pub fn of<'f>(fields: impl IntoIterator<Item = &'f Field>, picks: &str) -> Self {
        let fields: Vec<&Field> = fields.into_iter().collect();
        let picks = picks.split_whitespace().map(|pick| pick.split_once('.').unwrap_or((pick, "")));
        let picks: Vec<(&str, &str)> = picks.collect();
        let part = |group: &[(&str, &str)]| {
            let field = fields.iter().find(|field| field.name == group[0].0);
            debug_assert!(field.is_some(), "the catalog has no `{}` here", group[0].0);
            let inner: Vec<&str> = group.iter().map(|pick| pick.1).collect();
            field.map(|&&Field { name, help, control, presence, default, .. }| {
                let (mould, is_required) = (Self::holding(control, &inner.join(" ")), presence == Presence::Required);
                Part { name, help, mould, is_required, default }
            })
        };
        Self::Object(picks.chunk_by(|a, b| a.0 == b.0).filter_map(part).collect())
    }

    fn holding(control: Control, picks: &str) -> Self {
        let is_short = |field: &Field| field.name == picks && field.storage == Storage::Shorthand;
        match control {
            Control::Toggle => Self::Flag,
            Control::Choice(all) | Control::Suggest(all) => Self::OneOf(all.iter().map(|it| it.value).collect()),
            Control::Lines => Self::Text.list(),
            Control::Pairs => Self::Text.keyed(),
            Control::Named(members) if members.fields.iter().any(is_short) => Self::Text.keyed(),
            Control::Named(members) => Self::of(members.fields, picks).keyed(),
            Control::Rows(rows) => Self::of(rows.fields, picks).list(),
            Control::Group(fields) => Self::of(fields, picks),
            _ => Self::Text,
        }
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn keyed(self) -> Self {
        Self::Keyed(Box::new(self))
    }

    /// This object with a further part, which the catalog does not describe.
    pub fn with(mut self, name: &'static str, help: &'static str, mould: Self) -> Self {
        if let Self::Object(parts) = &mut self {
            parts.push(Part { name, help, mould, is_required: true, default: None });
        }
        self
    }

    /// This object as one of several, whose first part is that value.
    pub fn tagged(mut self, name: &'static str, value: &'static str, help: &'static str) -> Self {
        if let Self::Object(parts) = &mut self {
            parts.insert(0, Part { name, help, mould: Self::OneOf(vec![value]), is_required: true, default: None });
        }
        self
    }

    pub fn schema(&self) -> Json {
        match self {
            Self::Text => json!({ "type": "string" }),
            Self::Flag => json!({ "type": "boolean" }),
            Self::OneOf(values) => json!({ "type": "string", "enum": values }),
            Self::List(item) => json!({ "type": "array", "items": item.schema() }),
            Self::Keyed(member) => {
                let mut properties = Map::from_iter([(NAME.into(), Self::Text.schema())]);
                match &**member {
                    Self::Object(parts) => properties.extend(parts.iter().map(Part::property)),
                    other => properties.extend([(VALUE.into(), other.schema())]),
                }
                json!({ "type": "array", "items": closed(properties) })
            }
            Self::Object(parts) => closed(parts.iter().map(Part::property).collect()),
            Self::Either(cases) => json!({ "anyOf": cases.iter().map(Self::schema).collect::<Json>() }),
        }
    }

    /// Makes maps of keyed lists, and leaves out what stands for absence. Whatever does not fit is left for the checker.
    pub fn settle(&self, data: &mut Json) {
        match (self, &mut *data) {
            (Self::List(item), Json::Array(items)) => items.iter_mut().for_each(|each| item.settle(each)),
            (Self::Keyed(member), Json::Object(members)) => members.values_mut().for_each(|each| member.settle(each)),
            (Self::Keyed(member), Json::Array(entries)) if entries.iter().all(|entry| entry[NAME].is_string()) => {
                let mut members = Map::new();
                for mut entry in entries.drain(..) {
                    let name = entry.as_object_mut().and_then(|entry| entry.shift_remove(NAME)).unwrap_or_default();
                    let name = unused_name(name.as_str().unwrap_or_default(), |name| members.contains_key(name));
                    let mut value = if matches!(**member, Self::Object(_)) { entry } else { entry[VALUE].take() };
                    member.settle(&mut value);
                    members.insert(name, value);
                }
                *data = members.into();
            }
            (Self::Object(parts), Json::Object(entries)) => {
                for part in parts {
                    let Some(value) = entries.get_mut(part.name) else { continue };
                    part.mould.settle(value);
                    if part.is_absent(value) {
                        entries.shift_remove(part.name);
                    }
                }
            }
            (Self::Either(cases), data) => {
                if let Some(case) = cases.iter().find(|case| case.is_tag_of(data)) {
                    case.settle(data);
                }
            }
            _ => {}
        }
    }

    fn is_tag_of(&self, data: &Json) -> bool {
        let Self::Object(parts) = self else { return false };
        parts.first().is_some_and(|tag| matches!(&tag.mould, Self::OneOf(only) if data[tag.name] == only[0]))
    }
}

impl Part {
    fn property(&self) -> (String, Json) {
        let mut schema = self.mould.schema();
        if !self.is_required && self.default.is_none() && matches!(self.mould, Mould::Object(_) | Mould::OneOf(_)) {
            schema = json!({ "anyOf": [schema, { "type": "null" }] });
        }
        schema["description"] = self.help.into();
        (self.name.into(), schema)
    }

    fn is_absent(&self, value: &Json) -> bool {
        match value {
            _ if self.is_required => false,
            Json::Null => true,
            Json::Bool(flag) => self.default.is_some_and(|default| default.parse() == Ok(*flag)),
            Json::Number(_) => false,
            Json::String(text) => text.is_empty(),
            Json::Array(items) => items.is_empty(),
            Json::Object(entries) => entries.is_empty(),
        }
    }
}

fn closed(properties: Map<String, Json>) -> Json {
    let required: Vec<String> = properties.keys().cloned().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
