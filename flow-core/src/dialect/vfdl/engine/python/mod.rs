//! Python's `str.format`, over JSON values.

mod numbers;
mod repr;
mod spec;

pub use repr::text;

use crate::check::names::quoted;
use crate::dialect::vfdl::placeholders::{Flaw, Placeholder, scan};
use crate::limits::MAX_VALUE_BYTES;
use crate::run::{Json, Variables};
use std::borrow::Cow;

pub enum Failure {
    /// A `KeyError`, which the engine catches.
    Unset(String),
    /// Any other exception, and its cause.
    Raises(String),
}

impl From<Flaw> for Failure {
    fn from(flaw: Flaw) -> Self {
        Self::Raises(flaw.explanation().into())
    }
}

/// The template as it stands, unless all of it can be filled in.
pub fn filled(template: &str, variables: &Variables) -> String {
    format(template, variables).unwrap_or_else(|_| template.into())
}

pub fn format(template: &str, variables: &Variables) -> Result<String, Failure> {
    expand(template, variables, 2)
}

/// A placeholder's format may hold placeholders, but theirs may not.
fn expand(template: &str, variables: &Variables, levels: u8) -> Result<String, Failure> {
    let levels = levels.checked_sub(1).ok_or(Flaw::Format)?;
    let literal = |text: &str| text.replace("{{", "{").replace("}}", "}");
    let (mut out, mut done) = (String::new(), 0);
    for placeholder in scan(template) {
        let placeholder = placeholder?;
        out += &literal(&template[done..placeholder.start]);
        out += &field(&placeholder, variables, levels)?;
        done = placeholder.start + placeholder.length;
        if out.len() > template.len() + MAX_VALUE_BYTES {
            return Err(Failure::Raises(format!("its values pass Turnwise's limit of {} kB", MAX_VALUE_BYTES >> 10)));
        }
    }
    Ok(out + &literal(&template[done..]))
}

fn field(placeholder: &Placeholder<'_>, variables: &Variables, levels: u8) -> Result<String, Failure> {
    let Placeholder { name, mut path, conversion, format, .. } = *placeholder;
    let mut value = Cow::Borrowed(variables.get(name).ok_or_else(|| Failure::Unset(name.into()))?);
    while !path.is_empty() {
        let (index, rest) = path.strip_prefix('[').and_then(|path| path.split_once(']')).ok_or(Flaw::Attribute)?;
        value = Cow::Owned(item(&value, name, index)?);
        path = rest;
    }
    let value = match conversion {
        None => value,
        Some('s') => Cow::Owned(text(&value).into()),
        Some('r') => Cow::Owned(repr::repr(&value).into()),
        Some('a') => Cow::Owned(repr::ascii(&value).into()),
        Some(_) => return Err(Flaw::Conversion.into()),
    };
    let format = if format.contains('{') { expand(format, variables, levels)? } else { format.into() };
    let misfit =
        || Failure::Raises(format!("the format {} does not fit the value of {}", quoted(&format), quoted(name)));
    spec::apply(&value, &format).ok_or_else(misfit)
}

fn item(value: &Json, name: &str, index: &str) -> Result<Json, Failure> {
    // Digits are a number to Python, so they never find a key of a map.
    let place = index.parse::<usize>().ok().filter(|_| !index.starts_with('+'));
    let found = match (value, place) {
        (Json::Object(map), _) if !index.is_empty() => {
            let found = map.get(index).filter(|_| place.is_none()).cloned();
            return found.ok_or_else(|| Failure::Unset(format!("{name}[{index}]")));
        }
        (Json::Array(items), Some(place)) => items.get(place).cloned(),
        (Json::String(text), Some(place)) => text.chars().nth(place).map(|letter| letter.to_string().into()),
        _ => None,
    };
    found.ok_or_else(|| Failure::Raises(format!("{} has no item {}", quoted(name), quoted(index))))
}
