//! One step of a model's answer.

use super::path;
use super::writer::Writer;
use crate::generate::Mould;
use crate::intent::Intent;
use crate::tree::At;
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Set,
    Add,
    Replace,
    Remove,
    Rename,
    Read,
}

#[derive(Deserialize)]
pub struct Operation {
    pub op: Verb,
    #[serde(default)]
    pub path: String,
    #[serde(default)]
    pub find: String,
    /// Text, if the model was held to the schema.
    #[serde(default)]
    value: Json,
}

impl Operation {
    pub fn mould() -> Mould {
        Mould::Object(Vec::new())
            .with("op", "What is done.", Mould::OneOf(vec!["set", "add", "replace", "remove", "rename", "read"]))
            .with("path", "The entry that it is done to.", Mould::Text)
            .with("find", "For replace and read. Otherwise empty.", Mould::Text)
            .with("value", "Plain text for a text, and JSON for anything else.", Mould::Text)
    }

    pub fn carry_out(&self, writer: &mut Writer<'_>) -> Result<(), String> {
        let (at, mut beyond) = path::follow(&writer.document, writer.before, &self.path);
        // JSON Patch ends a path so.
        beyond.pop_if(|last| self.op == Verb::Add && *last == "-");
        let (key, existing) = (at.key(), beyond.is_empty().then_some(at));
        let missing = || format!("there is no `{}` in `{}/`", beyond.join("/"), path::of(at));
        // A mistaken path must not grow a branch of its own.
        let can_be_made = (at.is_map() || at.is_null()) && beyond.len() <= 3 && !writer.holds_nodes(at, &beyond);
        match self.op {
            Verb::Read => Ok(()),
            _ if existing.is_none() && !(can_be_made && matches!(self.op, Verb::Set | Verb::Add)) => Err(missing()),
            Verb::Set if existing.is_some() => {
                let value = self.data(existing)?;
                writer.merge(key, &value)
            }
            Verb::Set => writer.make(key, &beyond, self.data(None)?),
            Verb::Add => writer.append(key, &beyond, self.data(None)?).map(drop),
            Verb::Replace => {
                let text = writer.secrets.mask(at.as_str().ok_or("that is not a text")?);
                if self.find.is_empty() || !text.contains(&self.find) {
                    return Err("that text does not hold the exact words of `find`".into());
                }
                writer.merge(key, &text.replace(&self.find, self.text()?).into())
            }
            Verb::Remove => writer.remove(key),
            Verb::Rename => {
                super::masks::require_unmasked(&self.value)?;
                let name = self.text()?.trim_matches('"').to_owned();
                let intent = match writer.document.view().node(key) {
                    Some(_) => Intent::RenameNode { node: key, id: name },
                    None => Intent::Rename { entry: key, name },
                };
                writer.perform(key, &intent).map(drop)
            }
        }
    }

    fn text(&self) -> Result<&str, String> {
        self.value.as_str().ok_or_else(|| "its `value` must be text".into())
    }

    /// Where a text stands, a text goes, whatever it looks like.
    fn data(&self, old: Option<At<'_>>) -> Result<Json, String> {
        let Some(text) = self.value.as_str() else { return Ok(self.value.clone()) };
        let is_text = old.is_some_and(|old| old.as_str().is_some());
        let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
        let is_data = old.is_some_and(|old| old.value().is_container()) || ["{\"", "[{", "[\""].contains(&&*opening);
        match serde_json::from_str::<Json>(text) {
            Ok(data) if data.is_string() || !is_text => Ok(data),
            Err(fault) if is_data && !is_text => Err(format!("its `value` is not JSON: {fault}")),
            _ => Ok(text.into()),
        }
    }
}
