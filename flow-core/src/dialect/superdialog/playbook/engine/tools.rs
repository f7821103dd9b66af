//! Calling one tool, and keeping its result.

use super::book::filled;
use super::expr::{Expression, Scope};
use super::machine::Machine;
use super::slots::{Lane, text};
use crate::check::names::quoted;
use crate::dialect::superdialog::engine::action;
use crate::dialect::superdialog::engine::state::Datum;
use crate::dialect::superdialog::engine::templates::python::{self, Dump};
use crate::dialect::superdialog::engine::templates::{Lookups, Template, Thrown};
use crate::dialect::superdialog::playbook::keywords::WHOLE_BODY;
use crate::dialect::superdialog::playbook::model::{Tool, ToolType};
use crate::run::{Call, CallKind, Fault, Halt, HttpRequest, Json, Outcome, Response, Variables};
use minijinja::Value;
use std::sync::Arc;

/// A tool, ready to run.
pub struct Request {
    tool: Tool,
    when: Option<Expression>,
    url: Template,
    headers: Vec<Template>,
    /// For each field of the body that is text.
    fields: Vec<Option<Template>>,
}

/// A call that has been made, and has not touched the state yet.
pub struct Done<'m> {
    tool: &'m Tool,
    pub is_ok: bool,
    pub status: Option<u16>,
    result: Arc<Datum>,
    /// As a flow's own variable would hold it.
    as_in_flow: Json,
}

enum Unsent {
    Thrown(Thrown),
    NotJson,
}

pub fn result(is_ok: bool, status: Option<u16>, data: Json, error: Option<String>) -> Arc<Datum> {
    Datum::new(Json::from_iter([
        ("ok", is_ok.into()),
        ("status", status.into()),
        ("data", data),
        ("error", error.into()),
    ]))
}

impl Request {
    pub fn new(tool: &Tool) -> Self {
        Self {
            when: filled(&tool.when).map(Expression::new),
            url: Template::new(&tool.url),
            headers: tool.headers.values().map(|value| Template::new(value)).collect(),
            fields: tool.body.values().map(|value| value.as_str().map(Template::new)).collect(),
            tool: tool.clone(),
        }
    }

    fn filled_in(&self, render: impl Fn(&Template) -> Result<String, Unsent>) -> Result<HttpRequest, Unsent> {
        let (tool, url) = (&self.tool, render(&self.url)?);
        let headers = tool.headers.keys().zip(&self.headers).map(|(name, it)| Ok((name.clone(), render(it)?)));
        let mut headers = headers.collect::<Result<Vec<_>, Unsent>>()?;
        let mut fields = Variables::new();
        for ((name, value), template) in tool.body.iter().zip(&self.fields) {
            let rendered = template.as_ref().map(&render).transpose()?;
            fields.insert(name.clone(), rendered.map_or_else(|| value.clone(), Json::from));
        }
        let body = match fields.get(WHOLE_BODY).and_then(Json::as_str).filter(|_| fields.len() == 1) {
            Some(whole) => serde_json::from_str(whole).map_err(|_| Unsent::NotJson)?,
            None if fields.is_empty() => Json::Null,
            None => Json::Object(fields),
        };
        let body = (!body.is_null()).then(|| python::dumps(&body, Dump::Compact));
        if body.is_some() {
            action::declare_json(&mut headers);
        }
        Ok(HttpRequest { method: tool.method.clone(), url, headers, body, timeout_seconds: tool.timeout })
    }
}

impl<'m> Done<'m> {
    fn failed(tool: &'m Tool, error: String, as_in_flow: Json) -> Self {
        Self { tool, is_ok: false, status: None, result: result(false, None, Json::Null, Some(error)), as_in_flow }
    }

    fn answered(tool: &'m Tool, response: Response) -> Self {
        let as_in_flow = action::result(response.clone());
        let Response { outcome, status, body, .. } = response;
        let (status, data) = match (outcome, status, body) {
            (Outcome::Timeout, ..) => return Self::failed(tool, "ReadTimeout: ".into(), as_in_flow),
            (Outcome::Failure, None, why) => {
                return Self::failed(tool, format!("ConnectError: {}", why.as_str().unwrap_or_default()), as_in_flow);
            }
            (.., data) if tool.kind == ToolType::Python => (None, data),
            (_, status, Json::Null) => (status.or(Some(200)), Json::from_iter([("text", "")])),
            (_, status, Json::String(text)) => (status.or(Some(200)), Json::from_iter([("text", text)])),
            (_, status, data) => (status.or(Some(200)), data),
        };
        let is_ok = status.map_or(outcome == Outcome::Success, |status| (200..300).contains(&status));
        let error = (!is_ok).then(|| text(&data));
        Self { tool, is_ok, status, result: result(is_ok, status, data, error), as_in_flow }
    }

    /// Each name that it is meant to set in `env`, with the path and what is there.
    fn updates(&self) -> impl Iterator<Item = (&String, &String, Option<Arc<Datum>>)> {
        let updates = self.tool.env_updates.iter().filter(|_| self.is_ok && self.tool.kind == ToolType::Http);
        updates.map(|(name, path)| {
            let found = path.split('.').try_fold(&self.result.json["data"], |owner, key| owner.get(key));
            (name, path, found.filter(|it| !it.is_null()).map(|it| Datum::new(text(it).into())))
        })
    }
}

impl<'m> Machine<'m, '_> {
    /// None if it is skipped.
    pub fn attempt(&mut self, id: &str) -> Result<Option<Done<'m>>, Halt> {
        let request = self.book.tool(id)?;
        let (tool, name) = (&request.tool, quoted(id));
        if tool.run_once && self.state.called.contains(id) {
            self.note(format!("{name} is skipped, as it runs only once, even if it failed."));
            return Ok(None);
        }
        if let Some(when) = request.when.as_ref().filter(|when| !when.holds(&Scope::of_tool(self.book, self.state))) {
            match when.is_valid() {
                true => self.note(format!("{name} is skipped, as its condition does not hold.")),
                false => self.warn(format!("{name} is always skipped, as a playbook cannot read its condition.")),
            }
            return Ok(None);
        }
        let (kind, request) = match (tool.kind == ToolType::Http).then(|| self.fill_in(request)).transpose() {
            Ok(None) => (CallKind::Tool, None),
            Ok(request) => (CallKind::Http, request),
            Err(Unsent::Thrown(thrown)) if !thrown.is_jinjas => {
                return Err(self.breakdown(&format!("a template of {name}"), &thrown).into());
            }
            Err(Unsent::Thrown(Thrown { why, .. })) => {
                return Ok(Some(self.unsent(tool, format!("template error: {why}"))));
            }
            Err(Unsent::NotJson) => return Ok(Some(self.unsent(tool, "template body not valid JSON".into()))),
        };
        let call = Call { node: self.state.node, kind, name: id.into(), input: Json::Null, request };
        Ok(Some(Done::answered(tool, self.turn.call(call)?)))
    }

    fn fill_in(&self, request: &Request) -> Result<HttpRequest, Unsent> {
        let own = self.book.playbook.env.iter().map(|(name, value)| (name.as_str(), Value::from(value.as_str())));
        let env = Value::from_pairs(own.chain(self.state.env.iter().map(|(name, datum)| (name, datum.value()))));
        let lanes = [("slots", self.state.slots.to_value()), ("env", env), ("results", self.state.results.to_value())];
        let context = Value::from_pairs(lanes);
        request.filled_in(|template| template.run(context.clone(), Lookups::Strict, &self.work).map_err(Unsent::Thrown))
    }

    fn unsent(&mut self, tool: &'m Tool, error: String) -> Done<'m> {
        self.warn(format!("{} fails without being sent ({error}).", quoted(&tool.id)));
        let as_in_flow = action::result(Response::failure(error.as_str()));
        Done::failed(tool, error, as_in_flow)
    }

    /// As [`Self::keep`], without telling of it.
    pub fn record(&mut self, done: &Done<'_>) {
        self.state.called.insert(done.tool.id.clone());
        if let Some(name) = filled(&done.tool.store_response_as) {
            self.state.results.insert(name, done.result.clone());
        }
        done.updates().for_each(|(name, _, found)| found.into_iter().for_each(|it| self.state.env.insert(name, it)));
    }

    pub fn keep(&mut self, done: &Done<'_>) -> Result<(), Fault> {
        self.record(done);
        if let Some(name) = filled(&done.tool.store_response_as) {
            let shown =
                if self.book.origin.is_some() { Datum::new(done.as_in_flow.clone()) } else { done.result.clone() };
            self.show(Lane::Result, name, shown)?;
        }
        for (name, path, found) in done.updates() {
            match found {
                Some(value) => self.show(Lane::Env, name, value)?,
                None => self.note(format!("The answer has no {}, so {} is not set.", quoted(path), quoted(name))),
            }
        }
        Ok(())
    }
}
