//! Reading actions, tools and schemas.

use super::templates;
use crate::convert::neutral::{Call, Field, Kind, Offer, Origin, Scribe, Sourced, Text, Word};
use crate::dialect::superdialog::loaded::{self, Loaded, pairs};
use crate::tree::At;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub struct Actions<'t> {
    by_id: FxHashMap<&'t str, Rc<Call>>,
    /// The variables that hold the environment or an answer, and so are never the user's to give.
    pub supplied: FxHashSet<&'t str>,
}

impl<'t> Actions<'t> {
    pub fn of(flow: &Loaded<'t>, scribe: &mut Scribe<'_>) -> Self {
        scribe.excuse(&Origin::of(flow.actions()), "No node or exit calls this action.");
        let updated = flow.actions().flat_map(|action| action.list("env_updates")).filter_map(|it| it.text("env_key"));
        let mut supplied: FxHashSet<&str> = pairs(flow.environment()).map(|(name, _)| name).chain(updated).collect();
        flow.exits().flat_map(loaded::Exit::properties).for_each(|asked| _ = supplied.remove(asked.name()));
        let calls = flow.actions().filter_map(|action| Some((action.text("id")?, call(action, &supplied, scribe)?)));
        let by_id = calls.map(|(id, call)| (id, Rc::new(call))).collect();
        supplied.extend(flow.actions().filter_map(|action| action.text("store_response_as")));
        Self { by_id, supplied }
    }

    /// The calls of these triggers, which are added to `origin`.
    pub fn fired(&self, triggers: impl Iterator<Item = At<'t>>, origin: &mut Origin) -> Vec<Rc<Call>> {
        let call = |trigger: At<'t>| {
            let call = self.by_id.get(trigger.text("action_id")?)?;
            origin.add(Origin::fields(trigger, &["action_id"]).and(Origin::of(loaded::moment(trigger))));
            Some(call.clone())
        };
        triggers.filter_map(call).collect()
    }
}

fn call(action: At<'_>, environment: &FxHashSet<&str>, scribe: &Scribe<'_>) -> Option<Call> {
    let body = loaded::body(action);
    let written = match body {
        Some(body) if body.is_map() => body.to_json().to_string(),
        _ => loaded::text(body).into(),
    };
    let (mut input, is_exact) = templates::read(&written);
    let texts = body.into_iter().flat_map(At::descendants).chain(action.get("url"));
    let texts = texts.chain(pairs(action.get("headers")).map(|(_, value)| value)).filter_map(At::as_str);
    let all: Vec<Text> = texts.map(|text| templates::read(text).0).collect();
    let read = all.iter().flat_map(Text::readings).map(|reading| &*reading.name);
    let given: IndexSet<&str> = read.filter(|name| !environment.contains(name)).collect();
    let in_body: FxHashSet<&str> = input.readings().filter(|it| it.path.is_empty()).map(|it| &*it.name).collect();
    let is_whole =
        in_body.len() == given.len() && input.readings().all(|it| it.path.is_empty() && given.contains(&*it.name));
    if is_exact && is_whole && !scribe.is_secret("", &written) {
        input.origin = Origin::whole(body);
    } else {
        input = Text::object(given);
        input.origin =
            Origin::whole(body).roughly("The tool is given the variables that the request reads, to build it from.");
    }
    Some(Call {
        key: action.key(),
        name: Word::at(action.get("id"))?,
        title: Word::at(action.get("name")),
        about: Word::at(action.get("description")),
        saves: Word::at(action.get("store_response_as")),
        origin: Origin::of([action]),
        input,
    })
}

pub fn offers<'t>(tools: impl Iterator<Item = At<'t>>) -> Vec<Rc<Offer>> {
    let offer = |tool: At<'t>| {
        let mut name = Word::at(tool.get("name"))?;
        let parameters = fields(tool.get("input_schema"), &mut Origin::default());
        name.origin.add(Origin::of(tool.get("id").filter(|id| id.as_str() == Some(&name.value))));
        Some(Rc::new(Offer { name, about: Word::at(tool.get("description")), parameters }))
    };
    tools.filter_map(offer).collect()
}

/// The properties of a schema. If it has none, the schema itself is added to `origin`.
pub fn fields(schema: Option<At<'_>>, origin: &mut Origin) -> Vec<Field> {
    let Some(schema) = schema else { return Vec::new() };
    let frame = Origin::fields(schema, &["type"]);
    let property = |property: At<'_>| Field {
        name: Word { value: property.name().into(), origin: Origin::of([property]).and(frame.clone()) },
        kind: Kind::named(Word::at(property.get("type"))),
        label: Word::at(property.get("title")),
        about: Word::at(property.get("description")),
        format: Word::at(property.get("format")),
        choices: Word::each(property.get("enum")),
        ..Field::default()
    };
    let required = Word::each(schema.get("required")).into_iter().map(|Word { value, origin }| Field {
        required: Sourced { value: true, origin },
        name: Word::made(value),
        ..Field::default()
    });
    let fields = Field::merged(schema.map("properties").map(property).chain(required));
    if fields.is_empty() {
        origin.add(frame);
    }
    fields
}

pub fn criterion(entry: At<'_>) -> Option<Field> {
    let flag = entry.get("required");
    let is_required = flag.and_then(crate::dialect::pydantic::lax_bool) != Some(false);
    Some(Field {
        name: Word::at(entry.get("key"))?.roughly("A criterion becomes a value that is asked for."),
        about: Word::at(entry.get("description")),
        required: Sourced { value: is_required, origin: Origin::of(flag) },
        ..Field::default()
    })
}
