//! One flow of any form, as the server's API takes it.

use super::Map;
use crate::catalog::{Control, Field};
use crate::check::Diagnostics;
use crate::check::names::{did_you_mean, listed, nearest, quoted};
use crate::check::shared::common::UNKNOWN_VALUE;
use crate::dialect::turing::catalog::settings::{self, ENABLED, GUARDRAIL, TRIGGER_LANGUAGE, TRIGGER_MODE};
use crate::dialect::turing::convert::{WIRE, convert};
use crate::dialect::turing::file::{ChatFlow, DEFINITION, File, Form, INHERITANCE, filled};
use crate::tree::At;
use serde_json::{Value as Json, json};

/// The settings that cannot be unset, so that an empty one counts as left out.
const ALWAYS_SET: &[&str] = &[GUARDRAIL.name, TRIGGER_MODE.name, TRIGGER_LANGUAGE.name, "captureMode"];
const DESCRIPTIONS: [&str; 2] = ["description", "triggerDescription"];

pub struct Payload {
    pub form: Form,
    pub name: String,
    /// Only those that the file gives.
    settings: Map,
    pub graph: Json,
    pub slots: Vec<Json>,
    pub personas: Vec<Json>,
}

impl Payload {
    /// A bare graph takes `made_up_name`.
    pub fn of(flow: ChatFlow<'_>, made_up_name: &str) -> Result<Self, Diagnostics> {
        let entry = match flow.form {
            Form::Spec => {
                let mut transpiled = convert(&File { bundle: None, flows: vec![flow] }, &WIRE)?;
                transpiled.parts.pop().map(|part| part.data).unwrap_or_default()
            }
            _ => flow.entry.to_json(),
        };
        let given = entry.get("chatFlow").unwrap_or(&entry);
        let graph = match flow.form {
            Form::Spec | Form::Wire => entry["graph"].clone(),
            Form::Payload => unfolded(&given[DEFINITION]),
            Form::Legacy | Form::Bare => {
                json!({ "nodes": entry["nodes"], "edges": entry.get("edges").unwrap_or(&json!([])) })
            }
        };

        let names = DESCRIPTIONS.into_iter().chain(ALWAYS_SET.iter().copied()).chain(settings::server_only());
        let mut settings: Map = names.filter_map(|name| Some((name.to_owned(), given.get(name)?.clone()))).collect();
        settings.retain(|name, value| !(ALWAYS_SET.contains(&name.as_str()) && is_unset(value)));
        if let Some(slots) = settings.get_mut(INHERITANCE).filter(|slots| slots.is_object()) {
            *slots = slots.to_string().into();
        }
        if let Some(switch) = filled(flow.settings(), ENABLED.name) {
            settings.insert(ENABLED.name.into(), json!(u8::from(!matches!(switch, "0" | "false"))));
        }
        let declared = |list: &str| -> Vec<Json> {
            let all = entry[list].as_array().into_iter().flatten();
            all.filter(|it| it["name"].as_str().is_some_and(|name| !name.trim().is_empty())).cloned().collect()
        };
        let name = flow.name().unwrap_or(made_up_name).to_owned();
        Ok(Self { form: flow.form, name, settings, graph, slots: declared("slots"), personas: declared("personas") })
    }

    pub fn setting(&self, name: &str) -> Option<&Json> {
        self.settings.get(name)
    }

    /// The `chatFlow` of an import.
    pub fn created(&self, graph: &Json) -> Map {
        let mut flow = Map::new();
        flow.insert("name".into(), json!(self.name));
        flow.insert(DEFINITION.into(), graph.to_string().into());
        flow.insert(ENABLED.name.into(), json!(1));
        // The server has another default than the one that the flow was checked and tried with.
        if self.form != Form::Payload {
            flow.insert(GUARDRAIL.name.into(), json!(GUARDRAIL.default));
        }
        flow.extend(self.settings.clone());
        flow
    }

    /// The settings of an update. It clears most of what it is not sent, so it starts from those that are live.
    pub fn over(&self, live: &Map) -> Map {
        let mut flow = live.clone();
        if self.form != Form::Bare {
            flow.extend(DESCRIPTIONS.map(|name| (name.to_owned(), Json::Null)));
        }
        flow.extend(self.settings.clone());
        flow
    }
}

/// JSON that may have been written into a text.
pub fn unfolded(value: &Json) -> Json {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| value.clone())
}

pub fn is_unset(value: &Json) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Turing's editor falls back on a default for a choice that it does not know, but its API refuses the request.
pub fn check_choices(flow: ChatFlow<'_>, found: &mut Diagnostics) {
    for (_, owner, fields) in settings::of(flow) {
        check_fields(owner, fields, found);
    }
}

fn check_fields(owner: At<'_>, fields: &[Field], found: &mut Diagnostics) {
    for field in fields {
        match (field.control, owner.get(field.name).zip(filled(owner, field.name))) {
            (Control::Rows(rows), _) => owner.list(field.name).for_each(|row| check_fields(row, rows.fields, found)),
            (Control::Choice(choices), Some((entry, text))) if choices.iter().all(|choice| choice.value != text) => {
                let known = || choices.iter().map(|choice| choice.value);
                let (all, guess) = (listed(known()), did_you_mean(nearest(text, known())));
                let message =
                    format!("Turing refuses {} as `{}`, and takes only {all}{guess}", quoted(text), field.name);
                found.report(&UNKNOWN_VALUE, entry.key(), message);
            }
            _ => {}
        }
    }
}
