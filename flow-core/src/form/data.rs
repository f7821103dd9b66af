//! Free data, in which each value is edited as what it is and can be turned into another kind.

use super::{Input, Widget};
use crate::catalog::{Control, Field, Reading};
use crate::document::Document;
use crate::intent::{Intent, Refusal};
use crate::tree::{At, Value};
use serde_json::{Value as Json, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    Text,
    Number,
    Switch,
    Map,
    List,
    Null,
}

impl DataKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Number => "Number",
            Self::Switch => "Yes or no",
            Self::Map => "Names and values",
            Self::List => "List",
            Self::Null => "Nothing",
        }
    }

    fn of(value: &Value) -> Self {
        match value {
            Value::Text(_) | Value::Timestamp(_) => Self::Text,
            Value::Number(_) => Self::Number,
            Value::Bool(_) => Self::Switch,
            Value::Map | Value::EmbeddedMap => Self::Map,
            Value::List => Self::List,
            Value::Null => Self::Null,
        }
    }
}

impl Input {
    /// What free data holds, or would hold once it is written.
    pub fn data_kind(&self, document: &Document) -> DataKind {
        let when_absent = if self.is_strict() { DataKind::Map } else { DataKind::Text };
        self.written(document).map_or(when_absent, |entry| DataKind::of(entry.value()))
    }

    pub(super) fn data_widget(&self, document: &Document) -> Widget {
        match self.data_kind(document) {
            DataKind::Text => Widget::Text,
            DataKind::Switch => Widget::Toggle,
            DataKind::Map | DataKind::List => Widget::Members,
            DataKind::Number | DataKind::Null => Widget::Json,
        }
    }

    /// The kinds of value that it takes. None if its type is fixed.
    pub fn data_kinds(&self) -> &'static [DataKind] {
        use DataKind::{List, Map, Null, Number, Switch, Text};
        match (self.field.control, self.field.reading) {
            (Control::Any, Reading::Typed) => &[Map],
            (Control::Any, _) => &[Text, Number, Switch, Map, List, Null],
            (Control::Code, Reading::Coerced) => &[Text, Map],
            _ => &[],
        }
    }

    /// The same place, for a `Widget::Text`.
    pub fn as_text(&self) -> Self {
        match self.field.control {
            Control::Any => Self { field: Field { control: Control::Line, ..self.field }, ..self.clone() },
            _ => self.clone(),
        }
    }

    /// Carries the value over. Refuses where wording or members would be lost.
    pub fn turn_into(&self, document: &Document, kind: DataKind) -> Result<Intent, Refusal> {
        let old = self.filled(document).map_or(Json::Null, At::to_json);
        let read = old.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| old.clone());
        let is_slight = match &old {
            Json::String(text) => text.trim().is_empty(),
            Json::Array(items) => items.is_empty(),
            Json::Object(entries) => entries.is_empty(),
            Json::Null | Json::Bool(_) | Json::Number(_) => true,
        };
        let value = match kind {
            DataKind::Text if old.is_string() => old,
            DataKind::Text if old.is_null() || (is_slight && (old.is_object() || old.is_array())) => json!(""),
            DataKind::Text => json!(format!("{old:#}")),
            _ if DataKind::of(&Value::of(&read)) == kind => read,
            DataKind::List if !is_slight => json!([old]),
            _ if !is_slight => {
                let message = format!("This cannot be read as “{}”. Empty it first.", kind.label());
                return Err(Refusal(message));
            }
            DataKind::Number => json!(0),
            DataKind::Switch => json!(false),
            DataKind::Map => json!({}),
            DataKind::List => json!([]),
            DataKind::Null => Json::Null,
        };
        Ok(self.set(value))
    }
}
