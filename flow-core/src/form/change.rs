//! From what a designer types or picks to the intent that writes it.

use super::{Input, Widget, line_breaks};
use crate::catalog::{Control, Presence};
use crate::document::Document;
use crate::intent::{Intent, Refusal};
use crate::references;
use crate::tree::At;
use serde_json::{Value as Json, json};

/// What the text in a box comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    /// The file says that already, or the box is empty and cannot be written until it is left.
    Nothing,
    Write(Json),
}

impl Input {
    /// An emptied text is written as `""` for now, so that the entry keeps its place, spelling and comments if
    /// typing goes on. See `left_empty`.
    pub fn typed(&self, document: &Document, text: &str) -> Result<Typed, Refusal> {
        let entry = self.entry(document);
        let value = match self.field.control {
            Control::Integer | Control::Any if text.trim().is_empty() => return Ok(Typed::Nothing),
            Control::Integer => json!(whole_number(text.trim())?),
            Control::Any => serde_json::from_str(text).map_err(|error| match entry.and_then(At::as_f64) {
                Some(_) => Refusal("Enter a number, such as 2.5.".into()),
                None => Refusal(format!("Not valid JSON: {error}.")),
            })?,
            _ if text == self.text(document) => return Ok(Typed::Nothing),
            control => {
                let old = entry.and_then(At::as_str).unwrap_or_default();
                let takes_breaks = matches!(control, Control::Prose | Control::Code) || old.contains(['\r', '\n']);
                json!(if takes_breaks { line_breaks::restore(old, text) } else { line_breaks::join(text) })
            }
        };
        Ok(if entry.is_some_and(|entry| entry.to_json() == value) { Typed::Nothing } else { Typed::Write(value) })
    }

    /// The `""` or null by which the file says that it is empty. Ask before typing starts, for `left_empty`.
    pub fn blank(&self, document: &Document) -> Option<Json> {
        let is_blank = |entry: &At<'_>| !entry.value().is_container() && self.text(document).is_empty();
        self.entry(document).filter(is_blank).map(At::to_json)
    }

    /// For a box that was emptied and then left: puts back the `blank` that it had, or removes an optional field.
    pub fn left_empty(&self, document: &Document, blank: Option<Json>) -> Result<Option<Intent>, Refusal> {
        match (blank, self.field.control) {
            (Some(blank), _) => Ok(Some(self.set(blank))),
            (_, Control::Integer | Control::Any) if !self.may_be_absent() && self.is_set(document) => {
                Err(Refusal("This needs a value.".into()))
            }
            _ => Ok(self.clear(document)),
        }
    }

    pub fn may_be_absent(&self) -> bool {
        self.field.presence != Presence::Required
    }

    pub fn set(&self, value: Json) -> Intent {
        self.prepared(Intent::Set { at: self.address.clone(), value })
    }

    pub(super) fn prepared(&self, intent: Intent) -> Intent {
        match self.prelude.as_deref() {
            Some(prelude) => Intent::Together(vec![prelude.clone(), intent]),
            None => intent,
        }
    }

    /// Adds a group that is added as a whole, while it is absent.
    pub fn begin(&self, document: &Document) -> Option<Intent> {
        let starter = self.field.starter.filter(|_| !self.is_set(document))?;
        Some(self.set(serde_json::from_str(starter).ok()?))
    }

    /// Removes an optional field, with the groups that were made here only to hold it.
    pub fn clear(&self, document: &Document) -> Option<Intent> {
        let entry = self.entry(document).filter(|_| self.may_be_absent())?;
        let is_alone = |at: At<'_>| at.previous().is_none() && at.next_sibling().is_none();
        let with_holders = entry.ancestors().zip(entry.ancestors().skip(1)).take(self.optional_holders);
        let emptied = with_holders.take_while(|(child, holder)| is_alone(*child) && !holder.key().is_imported());
        Some(Intent::Remove(emptied.last().map_or(entry, |(_, holder)| holder).key()))
    }

    /// For a number, a date or true or false where text belongs: writes it as text, spelt the same.
    pub fn keep_as_text(&self, document: &Document) -> Option<Intent> {
        let wants_text =
            self.widget(document) == Widget::Text && !matches!(self.field.control, Control::Integer | Control::Any);
        let entry = self.entry(document).filter(|entry| wants_text && entry.as_str().is_none())?;
        Some(self.set(json!(entry.as_shown()?)))
    }

    /// Drops a value of the wrong type.
    pub fn reset(&self, document: &Document) -> Intent {
        let empty = match self.field.control {
            Control::Toggle => json!(false),
            Control::Integer => json!(0),
            Control::Lines | Control::Rows(_) => json!([]),
            Control::Pairs | Control::Group(_) | Control::Named(_) => json!({}),
            _ => json!(""),
        };
        self.clear(document).unwrap_or_else(|| self.set(empty))
    }

    /// Picks a choice or a node; none stands for the default.
    pub fn choose(&self, document: &Document, value: Option<&str>) -> Option<Intent> {
        value.map_or_else(|| self.clear(document), |value| Some(self.set(json!(value))))
    }

    /// Switching on and off again leaves the file as it was.
    pub fn toggle(&self, document: &Document, on: bool) -> Intent {
        if let Some(member) = self.listed {
            return self.list(document, member, on);
        }
        let made_here = self.key(document).is_some_and(|key| !key.is_imported());
        let is_default = self.field.default.is_some_and(|default| (default == "true") == on);
        self.clear(document).filter(|_| made_here && is_default).unwrap_or_else(|| self.set(json!(on)))
    }

    /// For a `Widget::Id`.
    pub fn rename(&self, document: &Document, id: &str) -> Option<Intent> {
        let id = line_breaks::join(id.trim());
        match references::declared_at(document, &self.address) {
            None => Some(Intent::RenameNode { node: self.node(document)?.key, id }),
            Some(_) if id.is_empty() && self.may_be_absent() => self.clear(document),
            Some(_) if self.text(document).trim().is_empty() => Some(self.set(json!(id))),
            Some(symbol) => Some(Intent::RenameSymbol { symbol, to: id }),
        }
    }
}

fn whole_number(text: &str) -> Result<i64, Refusal> {
    use std::num::{IntErrorKind, ParseIntError};
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Refusal("That number is too large.".into()),
        _ => Refusal("Enter a whole number, such as 3.".into()),
    })
}
