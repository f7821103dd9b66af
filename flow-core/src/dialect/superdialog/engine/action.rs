//! The HTTP requests that a flow makes on entering and leaving nodes.

use super::machine::{Machine, assign};
use super::state::Datum;
use super::templates::Template;
use super::templates::python::{self, Dump};
use crate::check::names::quoted;
use crate::dialect::pydantic::{is_on, lax_integer};
use crate::dialect::superdialog::loaded::{body, pairs, text};
use crate::run::{Call, CallKind, Fault, Halt, HttpRequest, Json, Outcome, Response, Variables};
use crate::tree::At;
use indexmap::IndexMap;
use serde_json::json;
use std::sync::Arc;

const USUAL_TIMEOUT: i64 = 30;

pub struct Action {
    pub id: String,
    method: String,
    url: Template,
    pub headers: Vec<(String, Template)>,
    body: Option<Template>,
    condition: Option<Template>,
    timeout: i64,
    /// The variable that gets the result.
    pub stored_as: Option<String>,
    pub copies: Vec<Copying>,
    runs_once: bool,
    /// The fields of the body that stay text even if they look like numbers.
    text_fields: Vec<String>,
}

/// A part of the result that becomes a variable of its own.
pub struct Copying {
    pub name: String,
    pub path: String,
}

enum Body {
    None,
    Text(String),
    Json(String),
    /// It has a text such as `Nan`, which Python turns into a number that JSON lacks.
    Unsendable,
}

impl Action {
    pub fn new(at: At<'_>) -> Self {
        let filled = |name| at.text(name).filter(|text| !text.is_empty());
        let written = |body: At<'_>| match body.as_str() {
            None if body.is_map() => Some(Template::new(&python::dumps(&body.to_json(), Dump::Plain))),
            written => written.filter(|text| !text.is_empty()).map(Template::new),
        };
        let headers: IndexMap<&str, At<'_>, rustc_hash::FxBuildHasher> = pairs(at.get("headers")).collect();
        let copying =
            |it: At<'_>| Copying { name: text(it.get("env_key")).into(), path: text(it.get("result_path")).into() };
        Self {
            id: text(at.get("id")).into(),
            method: text(at.get("method")).into(),
            url: Template::new(text(at.get("url"))),
            headers: headers.into_iter().map(|(name, value)| (name.into(), Template::new(text(Some(value))))).collect(),
            body: body(at).and_then(written),
            condition: filled("condition").map(Template::new),
            timeout: at.get("timeout").and_then(lax_integer).unwrap_or(USUAL_TIMEOUT),
            stored_as: filled("store_response_as").map(Into::into),
            copies: at.list("env_updates").map(copying).collect(),
            runs_once: is_on(at, "run_once"),
            text_fields: at.list("string_fields").filter_map(At::as_str).map(Into::into).collect(),
        }
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.headers.iter().map(|(_, value)| value).chain([&self.url]).chain(&self.body).chain(&self.condition)
    }

    fn body_of(&self, rendered: String) -> Body {
        match serde_json::from_str(&rendered) {
            Ok(Json::Object(fields)) => self.with_numbers(&fields).map_or(Body::Unsendable, Body::Json),
            Ok(Json::String(text)) => Body::Text(text),
            Ok(_) => Body::None,
            Err(_) => Body::Text(rendered),
        }
    }

    /// As JSON, with a number for each text that looks like one, except in lists.
    fn with_numbers(&self, fields: &Variables) -> Option<String> {
        let field = |(name, value): (&String, &Json)| {
            let as_it_is = || python::dumps(value, Dump::Compact);
            let written = match value {
                _ if self.text_fields.contains(name) => as_it_is(),
                Json::Object(inner) => self.with_numbers(inner)?,
                Json::String(text) => match (python::integer(text), python::float(text)) {
                    (Some(digits), _) => digits,
                    (None, Some(number)) => number.is_finite().then(|| python::float_text(number))?,
                    (None, None) => as_it_is(),
                },
                _ => as_it_is(),
            };
            Some(format!("{}:{written}", Json::from(name.as_str())))
        };
        Some(format!("{{{}}}", fields.iter().map(field).collect::<Option<Vec<_>>>()?.join(",")))
    }
}

fn unanswered(error: &str) -> Json {
    json!({ "success": false, "error": error, "status": 0 })
}

/// As the HTTP client does for a body of JSON.
pub fn declare_json(headers: &mut Vec<(String, String)>) {
    if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
        headers.push(("Content-Type".into(), "application/json".into()));
    }
}

/// What a flow's variable holds of a response.
pub fn result(Response { outcome, status, headers, body }: Response) -> Json {
    let status = match (outcome, status) {
        (Outcome::Timeout, _) => return unanswered("timed out"),
        (Outcome::Failure, None) => return unanswered(body.as_str().unwrap_or("the request failed")),
        (_, status) => status.unwrap_or(200),
    };
    let headers: Variables = headers.into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
    let data = if body.is_null() { "".into() } else { body };
    let parts =
        [("status", status.into()), ("success", (status < 400).into()), ("headers", headers.into()), ("data", data)];
    Json::Object(parts.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

fn has_succeeded(result: &Datum) -> bool {
    python::is_true(&result.json["success"])
}

impl Machine<'_, '_> {
    pub fn run_actions(&mut self, indices: &[usize]) -> Result<(), Halt> {
        let flow = self.flow;
        for action in indices.iter().filter_map(|index| flow.actions.get(*index)) {
            if let Some(result) = self.result_of(action)? {
                self.keep(action, result)?;
            }
        }
        Ok(())
    }

    /// None if it is skipped.
    fn result_of(&mut self, action: &Action) -> Result<Option<Arc<Datum>>, Halt> {
        let id = &action.id;
        let earlier =
            action.stored_as.as_ref().filter(|_| action.runs_once).and_then(|it| self.state.variables.get(it));
        if let Some(earlier) = earlier.filter(|result| has_succeeded(result)).cloned() {
            self.note(format!("`{id}` runs only once, so its earlier answer stands."));
            return Ok(Some(earlier));
        }
        if let Some(condition) = &action.condition {
            match self.render(condition, format_args!("The condition of `{id}`")).trim() {
                "" => {
                    self.note(format!("`{id}` is skipped, as its condition comes out blank."));
                    return Ok(None);
                }
                word @ ("False" | "None") => {
                    self.warn(format!(
                        "The condition of `{id}` comes out as `{word}`, which is not blank, so it runs."
                    ));
                }
                _ => {}
            }
        }
        let (url, is_get) = (self.render(&action.url, format_args!("The address of `{id}`")), action.method == "GET");
        if let Some(fetched) = self.state.fetched.get(&url).filter(|_| is_get).cloned() {
            self.note(format!("`{id}` is not sent again: SuperDialog reuses the earlier answer from that address."));
            return Ok(Some(fetched));
        }
        let result = Datum::new(self.send(action, url.clone())?);
        if is_get && has_succeeded(&result) {
            self.state.fetched.insert(&url, result.clone());
        }
        Ok(Some(result))
    }

    fn send(&mut self, action: &Action, url: String) -> Result<Json, Halt> {
        let id = &action.id;
        let header =
            |(name, value): &(String, Template)| (name.clone(), self.render(value, format_args!("A header of `{id}`")));
        let mut headers: Vec<(String, String)> = action.headers.iter().map(header).collect();
        let body =
            action.body.as_ref().map(|body| action.body_of(self.render(body, format_args!("The body of `{id}`"))));
        let body = match body {
            None => None,
            Some(Body::Text(text)) => Some(text),
            Some(Body::Json(json)) => {
                declare_json(&mut headers);
                Some(json)
            }
            Some(Body::None) => {
                self.warn(format!("`{id}` is sent with no body, as SuperDialog sends JSON only if it is a map."));
                None
            }
            Some(Body::Unsendable) => {
                self.warn(format!("`{id}` fails unsent: SuperDialog reads a text in its body as infinity or NaN."));
                return Ok(unanswered("the body has a number that JSON cannot hold"));
            }
        };
        let request =
            HttpRequest { method: action.method.clone(), url, headers, body, timeout_seconds: action.timeout as f64 };
        let call = Call {
            node: self.state.node,
            kind: CallKind::Http,
            name: id.clone(),
            input: Json::Null,
            request: Some(request),
        };
        self.turn.call(call).map(result)
    }

    fn keep(&mut self, action: &Action, result: Arc<Datum>) -> Result<(), Fault> {
        if let Some(name) = &action.stored_as {
            assign(&mut self.state.variables, self.turn, name, result.clone())?;
        }
        for Copying { name, path } in &action.copies {
            let found = path.split('.').try_fold(&result.json, |owner, key| owner.get(key));
            match found.and_then(|part| python::text(&python::value(part)).ok()) {
                Some(text) => assign(&mut self.state.variables, self.turn, name, Datum::new(text.into()))?,
                None => self.note(format!("The answer has no {}, so {} is not set.", quoted(path), quoted(name))),
            }
        }
        Ok(())
    }
}
