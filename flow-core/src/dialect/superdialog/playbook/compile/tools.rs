//! A tool for each action.

use super::Compiler;
use super::names::Use;
use super::trace::NoteKind;
use crate::check::pydantic::{is_on, is_truthy, lax_integer};
use crate::dialect::superdialog::loaded::{body, pairs, text};
use crate::dialect::superdialog::playbook::model::{Slot, Tool, ToolType, usual_timeout};
use crate::tree::{At, Key};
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
            when: action.get("condition").filter(|it| is_truthy(*it)).map(|condition| self.when(condition)),
            timeout: action.get("timeout").and_then(lax_integer).map_or_else(usual_timeout, |seconds| seconds as f64),
            ttl_seconds: None,
            on_expire: None,
            args: action.list("string_fields").filter_map(At::as_str).map(plain).collect(),
        }
    }

    fn body(&mut self, action: usize, body: At<'t>) -> Map<String, Json> {
        let data = body.as_str().map_or_else(|| Some(body.to_json()), |text| serde_json::from_str(text).ok());
        let Some(Json::Object(mut fields)) = data else {
            self.trace.note(NoteKind::TextBody, action, 0);
            return Map::from_iter([("_template".into(), self.names.rewritten(body, Use::Request("")).into())]);
        };
        fields.iter_mut().for_each(|(name, value)| self.rewrite_field(body.key(), name, value, false));
        fields
    }

    fn rewrite_field(&mut self, body: Key, name: &str, value: &mut Json, is_nested: bool) {
        match value {
            Json::String(text) if text.contains("{{") || text.contains("{%") => {
                let why = if is_nested {
                    "A playbook fills in only the top level of a body, and sends a template below that as it is written."
                } else {
                    "A playbook sends each filled-in field as text, even if it looks like a number."
                };
                self.names.doubt(body, why, is_nested);
                *text = self.names.rewrite(text, body, Use::Request(name));
            }
            Json::Array(items) => items.iter_mut().for_each(|item| self.rewrite_field(body, name, item, true)),
            Json::Object(fields) => fields.iter_mut().for_each(|(name, it)| self.rewrite_field(body, name, it, true)),
            _ => {}
        }
    }

    /// A template as an expression.
    fn when(&mut self, condition: At<'t>) -> String {
        let rewritten = self.names.rewritten(condition, Use::Request(""));
        let inside = rewritten.trim().strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
        if inside.is_none_or(|inside| inside.contains(['|', '{', '~']) || inside.contains("defined")) {
            let why = "A playbook cannot work out a condition with text, tags or filters, so it skips the request.";
            self.names.doubt(condition.key(), why, true);
        } else {
            let why = "A playbook also skips the request when this is false or zero, not only when it is blank.";
            self.names.doubt(condition.key(), why, false);
        }
        inside.unwrap_or(&rewritten).trim().into()
    }
}
