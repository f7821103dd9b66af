//! The type of each field of a catalog, which allows what upstream loads.

use super::{Others, Property, Type};
use crate::catalog::{Control, Field, Presence, Reading, Storage};

pub fn properties<'f>(fields: impl IntoIterator<Item = &'f Field>, others: Others) -> Vec<Property> {
    let written = fields.into_iter().filter(|field| field.storage != Storage::Listed);
    written.map(|field| property(field, others)).collect()
}

fn property(field: &Field, others: Others) -> Property {
    let usual = held(field.control, others);
    let value = match (field.reading, field.control) {
        (Reading::Typed, Control::Any) => Type::Any.map(),
        (Reading::Typed, _) => usual,
        (Reading::Coerced, Control::Pairs) => usual.or(Type::Any.map().list()),
        (Reading::Coerced | Reading::AnyMap, _) => usual.or(Type::Any.map()),
        // The usual type is still what an editor offers.
        (Reading::Free | Reading::Ignored, _) => usual.or(Type::Any),
    };
    let default = |text: &str| match field.control {
        Control::Toggle | Control::Integer => text.parse().ok(),
        _ => Some(text.into()),
    };
    Property {
        name: field.name,
        spellings: field.spellings,
        help: format!("{}: {}", field.label, field.help),
        default: field.default.and_then(default),
        is_required: field.presence == Presence::Required,
        value: if field.presence == Presence::Nullable { value.or(Type::Null) } else { value },
    }
}

fn held(control: Control, others: Others) -> Type {
    match control {
        Control::NodeId | Control::NodeRef | Control::FlowRef => Type::Text,
        Control::Line | Control::Prose | Control::Code => Type::Text,
        Control::Toggle => Type::Boolean,
        Control::Integer => Type::Integer,
        // Where a misspelt key is refused, so is a misspelt value.
        Control::Suggest(choices) if others == Others::Allowed => Type::OneOf(choices.into()).or(Type::Text),
        Control::Choice(choices) | Control::Suggest(choices) => Type::OneOf(choices.into()),
        Control::Lines => Type::Text.list(),
        Control::Pairs => Type::Text.map(),
        Control::Group(fields) => member(fields, others),
        Control::Rows(rows) => member(rows.fields, others).list(),
        Control::Named(members) => member(members.fields, others).map(),
        Control::Any => Type::Any,
    }
}

fn member(fields: &[Field], others: Others) -> Type {
    let whole = Type::Object(properties(fields, others), others);
    match fields.iter().find(|field| field.storage == Storage::Shorthand) {
        Some(short) => whole.or(held(short.control, others)),
        None => whole,
    }
}
