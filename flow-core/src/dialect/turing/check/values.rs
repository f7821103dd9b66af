//! A value of the wrong type, or one that is not among a field's choices.

use super::fields::{self, Holder};
use super::{Objector, Review};
use crate::catalog::{Choice, Control, Field, Presence};
use crate::check::names::{nearest, quoted};
use crate::check::shared::common::WRONG_TYPE;
use crate::check::{Fix, Repair};
use crate::dialect::turing::file::trim;
use crate::tree::{At, Value};
use serde_json::Value as Json;

#[derive(Clone, Copy)]
enum Wanted {
    Toggle,
    Integer,
    SmallerInteger,
    Text,
    Lines,
    Rows,
    Map,
}

impl Wanted {
    fn noun(self) -> &'static str {
        match self {
            Self::Toggle => "true or false",
            Self::Integer => "a whole number",
            Self::SmallerInteger => "a whole number up to 2147483647",
            Self::Text => "text",
            Self::Lines | Self::Rows => "a list",
            Self::Map => "a map",
        }
    }
}

pub fn check<'t>(holder: Holder<'t>, field: &Field, entry: At<'t>, review: &mut Review<'_>) {
    let what = format_args!("`{}`", field.name);
    let shown = entry.as_shown();
    // The server's reader turns one kind of scalar into another where it can.
    let (wanted, is_convertible) = match field.control {
        Control::Toggle if entry.as_bool().is_some() => return,
        Control::Toggle => (Wanted::Toggle, matches!(shown, Some("true" | "false" | "0" | "1"))),
        Control::Integer => {
            let number = shown.and_then(|text| text.parse::<f64>().ok());
            let fits = number.is_some_and(|number| (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number));
            if fits && entry.as_f64().is_some_and(|number| number.fract() == 0.0) {
                return;
            }
            (if fits || number.is_none() { Wanted::Integer } else { Wanted::SmallerInteger }, fits)
        }
        Control::Lines if entry.is_list() => {
            for item in entry.items().filter(|item| item.as_str().is_none()) {
                wrong_type(
                    item,
                    format_args!("each item of {what}"),
                    Wanted::Text,
                    !item.value().is_container(),
                    review,
                );
            }
            return;
        }
        Control::Rows(rows) if entry.is_list() => {
            for row in entry.items() {
                match row.is_map() {
                    true => fields::check(holder.inner(row, rows.noun), rows.fields, review),
                    false => wrong_type(row, format_args!("each {}", rows.noun), Wanted::Map, false, review),
                }
            }
            return;
        }
        Control::Lines => (Wanted::Lines, false),
        Control::Rows(_) => (Wanted::Rows, false),
        Control::Group(inner) if entry.is_map() => return fields::check(holder.inner(entry, "request"), inner, review),
        Control::Group(_) => (Wanted::Map, false),
        Control::Pairs if *entry.value() == Value::EmbeddedMap => return,
        Control::Choice(choices) | Control::Suggest(choices) => match entry.as_str() {
            Some(text) => return unknown_value(holder, field, choices, (entry, text), review),
            None => (Wanted::Text, shown.is_some() && holder.minds_value != Objector::Everyone),
        },
        _ if entry.as_str().is_some() => return,
        _ => (Wanted::Text, shown.is_some()),
    };
    wrong_type(entry, what, wanted, is_convertible, review);
}

fn wrong_type(
    entry: At<'_>,
    what: std::fmt::Arguments<'_>,
    wanted: Wanted,
    is_convertible: bool,
    review: &mut Review<'_>,
) {
    let objector = if is_convertible { Objector::SpecValues } else { Objector::Everyone };
    let actual = match entry.value() {
        Value::Number(digits) => format!("the number {digits:.40}"),
        other => other.noun().into(),
    };
    let message = format!("{what} must be {}, but it is {actual}", wanted.noun());
    review.report(objector, &WRONG_TYPE, entry, message).fix(converted(entry, wanted));
}

/// The same value as the kind that is wanted.
fn converted(entry: At<'_>, wanted: Wanted) -> Option<Fix> {
    let set = |value: Json| (format!("Change it to {}", quoted(&value.to_string())), [Repair::set(entry, value)]);
    let sure = |(label, repairs)| Some(Fix::sure(label, repairs));
    let offered = |(label, repairs)| Some(Fix::offered(label, repairs));
    match (wanted, entry.as_shown()) {
        (Wanted::Toggle, Some("true" | "1")) => sure(set(true.into())),
        (Wanted::Toggle, Some("false" | "0")) => sure(set(false.into())),
        (Wanted::Integer, Some(text)) => sure(set(text.parse::<i32>().ok()?.into())),
        // YAML may have read `no` or `010` as something that is spelt otherwise.
        (Wanted::Text, Some(text)) => offered(set(text.into())),
        (Wanted::Text, None) if entry.is_map() => offered(set(entry.to_json().to_string().into())),
        (Wanted::Lines, Some(text)) => offered(set([text].into())),
        _ => None,
    }
}

fn unknown_value(
    holder: Holder<'_>,
    field: &Field,
    choices: &[Choice],
    (entry, text): (At<'_>, &str),
    review: &mut Review<'_>,
) {
    let values = || choices.iter().map(|choice| choice.value);
    // An editor leaves an unset choice empty. A required one has been reported as missing.
    let is_unset = text.is_empty() && (!review.is_spec() || field.presence == Presence::Required);
    if is_unset || values().any(|value| value == text) {
        return;
    }
    let guess = nearest(text, values());
    let objector = match field.control {
        // The engine takes such a value in any letter case, and passes words that it does not know to the model.
        Control::Suggest(_) if !review.is_spec() && guess.is_none_or(|g| g.eq_ignore_ascii_case(trim(text))) => return,
        Control::Suggest(_) if guess.is_none() => Objector::SpecTypes,
        _ => holder.minds_value,
    };
    let message = format!("{} is not a `{}` that Turing knows", quoted(text), field.name);
    let severity = review.severity(objector);
    review.found.unknown_value(entry, choices, &message).severity(severity);
}
