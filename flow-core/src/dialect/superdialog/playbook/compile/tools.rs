//! A tool for each action.

use super::Compiler;
use super::names::{Harm, Use};
use super::trace::NoteKind;
use crate::dialect::pydantic::{is_on, is_truthy, lax_integer};
use crate::dialect::superdialog::engine::templates::python::{self, Dump};
use crate::dialect::superdialog::loaded::{body, pairs, text};
use crate::dialect::superdialog::playbook::keywords::WHOLE_BODY;
use crate::dialect::superdialog::playbook::model::{Slot, Tool, ToolType, usual_timeout};
use crate::tree::At;
use serde_json::{Map, Value as Json};

/// What the path of a copy is in a playbook, which starts from the body of the answer and not from around it.
pub enum Path<'t> {
    InBody(&'t str),
    /// The status, a header or the body as a whole.
    OutOfReach,
    /// One at which the graph finds nothing.
    Astray,
}

impl<'t> Path<'t> {
    pub fn of(written: &'t str) -> Self {
        match written.split_once('.').map_or((written, None), |(root, rest)| (root, Some(rest))) {
            ("data", Some(rest)) => Self::InBody(rest),
            ("data" | "status" | "success" | "error", None) | ("headers", _) => Self::OutOfReach,
            _ => Self::Astray,
        }
    }
}

impl<'t> Compiler<'_, 't> {
    pub(super) fn add_tools(&mut self) {
        self.playbook.tools = (0..self.source.actions.len()).map(|action| self.tool(action)).collect();
    }

    fn tool(&mut self, index: usize) -> Tool {
        let action = self.source.actions[index];
        let copy = |update: At<'t>| {
            let written = text(update.get("result_path"));
            let path = match Path::of(written) {
                Path::InBody(path) => path,
                Path::Astray => written,
                Path::OutOfReach => return None,
            };
            Some((text(update.get("env_key")).into(), path.into()))
        };
        let header = |(name, value): (&str, At<'t>)| (name.into(), self.names.rewritten(value, Use::Request(name)));
        let plain = |name: &str| (name.into(), Slot::default());
        Tool {
            id: text(action.get("id")).into(),
            kind: ToolType::Http,
            method: text(action.get("method")).into(),
            headers: pairs(action.get("headers")).map(header).collect(),
            url: action.get("url").map(|url| self.names.rewritten(url, Use::Request(""))).unwrap_or_default(),
            body: body(action).filter(|it| is_truthy(*it)).map(|body| self.body(index, body)).unwrap_or_default(),
            store_response_as: None,
            env_updates: action.list("env_updates").filter_map(copy).collect(),
            run_once: is_on(action, "run_once"),
            when: action.get("condition").filter(|it| is_truthy(*it)).and_then(|condition| self.when(condition)),
            timeout: action.get("timeout").and_then(lax_integer).map_or_else(usual_timeout, |seconds| seconds as f64),
            ttl_seconds: None,
            on_expire: None,
            args: action.list("string_fields").filter_map(At::as_str).map(plain).collect(),
        }
    }

    fn body(&mut self, action: usize, body: At<'t>) -> Map<String, Json> {
        let data = body.as_str().map_or_else(|| Some(body.to_json()), |text| serde_json::from_str(text).ok());
        let whole = |text: String| Map::from_iter([(WHOLE_BODY.into(), text.into())]);
        let Some(Json::Object(mut fields)) = data else {
            self.trace.note(NoteKind::TextBody, action, 0);
            return whole(self.names.rewritten(body, Use::Request("")));
        };
        if fields.values().any(has_template) {
            let why = "A playbook sends each filled-in field as text, even if it looks like a number.";
            self.names.doubt(body.key(), why, Harm::Possible);
        }
        // A playbook fills in only the top level of a map.
        if fields.values().any(|value| !value.is_string() && has_template(value)) {
            let text = body.as_str().map_or_else(|| python::dumps(&fields.into(), Dump::Plain), String::from);
            return whole(self.names.rewrite(&text, body.key(), Use::Request("")));
        }
        for (name, value) in fields.iter_mut().filter(|(_, value)| has_template(value)) {
            *value = self.names.rewrite(value.as_str().unwrap_or(""), body.key(), Use::Request(name)).into();
        }
        fields
    }

    /// A template as an expression. None if it is never blank.
    fn when(&mut self, condition: At<'t>) -> Option<String> {
        let rewritten = self.names.rewritten(condition, Use::Request(""));
        let template = rewritten.trim();
        if !template.is_empty() && !template.contains('{') {
            return None;
        }
        let Some(expression) = expression_of(template) else {
            let why = "A playbook cannot work out a condition with these tags or filters, so it skips the request.";
            self.names.doubt(condition.key(), why, Harm::Sure);
            return Some(printed(template).unwrap_or(template).trim().into());
        };
        if printed(template).is_some() {
            let why = "A playbook also skips the request when this is false or zero, not only when it is blank.";
            self.names.doubt(condition.key(), why, Harm::Possible);
        }
        Some(expression.into())
    }
}

fn has_template(value: &Json) -> bool {
    match value {
        Json::String(text) => text.contains("{{") || text.contains("{%"),
        Json::Array(items) => items.iter().any(has_template),
        Json::Object(fields) => fields.values().any(has_template),
        _ => false,
    }
}

fn printed(template: &str) -> Option<&str> {
    template.strip_prefix("{{")?.strip_suffix("}}")
}

/// What is true when the template is not blank, if a playbook can say that.
fn expression_of(template: &str) -> Option<&str> {
    let keeps_blank = |filter: &str| {
        let filter = filter.replace(' ', "").replace('"', "'").to_lowercase();
        ["trim", "string", "lower", "upper", "default('')", "default('',true)"].contains(&&*filter)
    };
    let expression = match printed(template) {
        Some(inside) => {
            let mut parts = inside.split('|');
            parts.next().filter(|_| parts.all(keeps_blank))?
        }
        None => {
            let (test, rest) = template.strip_prefix("{%")?.split_once("%}")?;
            let (words, end) = rest.split_once('{')?;
            let is_plain = !words.trim().is_empty() && end.trim_matches([' ', '-', '%', '}']) == "endif";
            test.trim_matches([' ', '-']).strip_prefix("if ").filter(|_| is_plain)?
        }
    };
    // Jinja's constants are not Python's.
    let is_jinja = |word: &str| ["defined", "true", "false", "none"].contains(&word);
    let is_fit = !expression.contains(['|', '{', '~']) && !expression.split_whitespace().any(is_jinja);
    is_fit.then(|| expression.trim())
}
