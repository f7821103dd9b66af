//! One control: where its value is, and how to show it.

use super::{End, line_breaks};
use crate::catalog::{Control, Field, Presence, Reading, Storage, field};
use crate::document::Document;
use crate::edit::Address;
use crate::intent::Intent;
use crate::references;
use crate::tree::{At, Key, Value};
use crate::view::Node;
use compact_str::CompactString;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// The same for as long as it is the same field, whatever its value or spelling.
    pub id: u64,
    pub field: Field,
    pub address: Address,
    /// As the file spells it. An item has the name of its list.
    pub name: CompactString,
    /// The title of the section that starts here.
    pub heading: Option<&'static str>,
    /// Which nodes a `Widget::NodePicker` offers.
    pub end: End,
    /// How many optional groups stand directly above it.
    pub(super) optional_holders: usize,
    /// What must be done before there is a place to write it.
    pub(super) prelude: Option<Box<Intent>>,
    /// For `Storage::Listed`, the member that it is about. Its address is that of the list.
    pub(super) listed: Option<Key>,
}

/// What to draw for an input, given the value that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Widget {
    /// Typed text, integers included.
    Text,
    /// Text that takes effect only once it is complete.
    Id,
    Toggle,
    Select,
    NodePicker,
    Group,
    Members,
    Json,
}

impl Input {
    pub(super) fn of_field(root: At<'_>, owner: &Address, field: &Field) -> Self {
        let name = owner.find(root).and_then(|owner| field.find(owner)).map_or(field.name, At::name);
        let holder = owner.join(field.within);
        let listed = owner.find(root).filter(|_| field.storage == Storage::Listed);
        let id = FxBuildHasher.hash_one((&holder, field.name, listed.is_some()));
        let holder = listed.and_then(|member| member.ancestors().nth(2)).map_or(holder, |above| above.key().into());
        Self {
            id,
            field: *field,
            address: holder.join(&[name]),
            name: name.into(),
            heading: None,
            end: End::Target,
            optional_holders: 0,
            prelude: None,
            listed: listed.map(At::key),
        }
    }

    /// Has it edit its owner, which is written in shorthand.
    pub(super) fn stand_for(&mut self, owner: &Address) {
        (self.address, self.field) = (owner.clone(), self.field.required());
    }

    /// For an entry that no field of the catalog describes. Emptying it does not remove it.
    pub(super) fn of_entry(entry: At<'_>, name: &str, control: Control) -> Self {
        let reading = if control == Control::Any { Reading::Free } else { Reading::Typed };
        Self {
            id: entry.key().0,
            field: field("", "", control, "").required().read(reading),
            address: entry.key().into(),
            name: name.into(),
            heading: None,
            end: End::Target,
            optional_holders: 0,
            prelude: None,
            listed: None,
        }
    }

    /// The same place, edited as JSON.
    pub fn as_json(&self) -> Self {
        Self { field: Field { control: Control::Any, ..self.field }, ..self.clone() }
    }

    pub fn label(&self) -> &str {
        if self.field.label.is_empty() { &self.name } else { self.field.label }
    }

    pub(super) fn entry<'d>(&self, document: &'d Document) -> Option<At<'d>> {
        self.address.find(document.root())
    }

    pub(super) fn filled<'d>(&self, document: &'d Document) -> Option<At<'d>> {
        self.entry(document).filter(|entry| !entry.is_null())
    }

    /// Its entry, unless that is a null which only stands for its absence.
    pub(super) fn written<'d>(&self, document: &'d Document) -> Option<At<'d>> {
        if self.field.presence == Presence::Nullable { self.filled(document) } else { self.entry(document) }
    }

    pub(super) fn node<'d>(&self, document: &'d Document) -> Option<&'d Node> {
        Some(document.view().node_around(document.get(self.address.base)?)?.1)
    }

    /// Its entry, while the file has one.
    pub fn key(&self, document: &Document) -> Option<Key> {
        self.entry(document).map(At::key)
    }

    /// Whether it has a value that is neither null nor an empty list or map.
    pub fn is_set(&self, document: &Document) -> bool {
        self.filled(document).is_some_and(|entry| !entry.value().is_container() || entry.first_child().is_some())
    }

    pub fn widget(&self, document: &Document) -> Widget {
        let can_be_a_name = self.filled(document).is_none_or(|entry| entry.as_str().is_some());
        let widget = match self.control(document) {
            Control::NodeId => return Widget::Id,
            Control::Any => return self.data_widget(document),
            Control::Line if can_be_a_name && references::declared_at(document, &self.address).is_some() => Widget::Id,
            Control::Line | Control::Prose | Control::Code | Control::Integer => Widget::Text,
            Control::Suggest(_) | Control::FlowRef => Widget::Text,
            Control::Toggle => Widget::Toggle,
            Control::Choice(_) => Widget::Select,
            Control::NodeRef => Widget::NodePicker,
            Control::Group(_) => Widget::Group,
            Control::Lines | Control::Pairs | Control::Rows(_) | Control::Named(_) => Widget::Members,
        };
        let Some(value) = self.filled(document).map(At::value) else { return widget };
        let shows_any_scalar = self.is_strict() && matches!(widget, Widget::Text | Widget::Select | Widget::NodePicker);
        if self.wanted(value).is_none() || (shows_any_scalar && !value.is_container()) { widget } else { Widget::Json }
    }

    /// The field's control, unless it holds a list or map that upstream takes in place of the usual value.
    pub(super) fn control(&self, document: &Document) -> Control {
        let is_other = |entry: At<'_>| entry.value().is_container() && self.wanted(entry.value()).is_some();
        if !self.is_strict() && self.entry(document).is_some_and(is_other) { Control::Any } else { self.field.control }
    }

    /// Otherwise upstream takes other types too, and a value keeps the one that it has.
    pub(super) fn is_strict(&self) -> bool {
        matches!(self.field.reading, Reading::Typed | Reading::AnyMap)
    }

    /// What belongs here, if `value` is something else.
    fn wanted(&self, value: &Value) -> Option<&'static str> {
        let (fits, noun) = match self.field.control {
            Control::Any | Control::NodeId => return None,
            Control::Toggle if self.listed.is_some() => (*value == Value::List, "a list"),
            Control::Group(fields) if is_text(value) && fields.iter().any(|it| it.storage == Storage::Shorthand) => {
                return None;
            }
            Control::Line | Control::Prose | Control::Code | Control::Choice(_) => (is_text(value), "text"),
            Control::Suggest(_) | Control::NodeRef | Control::FlowRef => (is_text(value), "text"),
            Control::Toggle => (matches!(value, Value::Bool(_)), "true or false"),
            Control::Integer => (matches!(value, Value::Number(digits) if is_whole(digits)), "a whole number"),
            Control::Lines | Control::Rows(_) => (*value == Value::List, "a list"),
            Control::Group(_) | Control::Named(_) => (value.is_map(), "a map"),
            Control::Pairs => (value.is_container(), "a map"),
        };
        (!fits).then_some(noun)
    }

    /// Says so if the file holds a value of the wrong type.
    pub fn misfit(&self, document: &Document) -> Option<String> {
        let entry = self.written(document)?;
        let found = if entry.is_null() { "null" } else { entry.value().noun() };
        let wanted = self.wanted(entry.value()).filter(|_| self.is_strict())?;
        Some(format!("The file has {found} here, where {wanted} belongs."))
    }

    /// Whether its value is so far from the right type that only JSON can show it.
    pub fn is_misshapen(&self, document: &Document) -> bool {
        self.is_strict() && self.field.control != Control::Any && self.widget(document) == Widget::Json
    }

    /// Its value as a text box holds it, with `\n` for every line break.
    pub fn text(&self, document: &Document) -> String {
        let written = match self.field.control {
            Control::Any => return self.written(document).map(|at| format!("{:#}", at.to_json())).unwrap_or_default(),
            Control::NodeId => self.node(document).map(|node| node.id.as_str()),
            _ => self.entry(document).and_then(At::as_shown),
        };
        line_breaks::normalise(written.unwrap_or_default())
    }

    /// Whether a toggle is on, by its value or else its default.
    pub fn is_on(&self, document: &Document) -> bool {
        if let Some(member) = self.listed {
            return self.lists(document, member);
        }
        self.entry(document).and_then(At::as_bool).unwrap_or(self.field.default == Some("true"))
    }

    /// What an empty box shows: its default, or else what to write there.
    pub fn placeholder(&self) -> &'static str {
        match (self.default_label(), self.field.control) {
            ("", Control::Prose | Control::Code | Control::Any) => self.field.help,
            ("", _) if self.suggests() => "Choose or type…",
            ("", _) if !self.may_be_absent() && !self.field.help.is_empty() => "Required",
            (default, _) => default,
        }
    }

    /// What applies while it is empty, in a designer's words.
    pub(super) fn default_label(&self) -> &'static str {
        let default = self.field.default.unwrap_or_default();
        let (Control::Choice(choices) | Control::Suggest(choices)) = self.field.control else { return default };
        choices.iter().find(|choice| choice.value == default).map_or(default, |choice| choice.label)
    }
}

fn is_text(value: &Value) -> bool {
    matches!(value, Value::Text(_))
}

fn is_whole(digits: &str) -> bool {
    digits.parse::<f64>().is_ok_and(|number| number.fract() == 0.0)
}
