//! The methods of Java that a condition may call.

use super::evaluate::Evaluator;
use super::value::Value::{self, Bool, Decimal, Integer, List, Null, Root, Text, Type};
use super::value::{Evaluated, Undecided};
use crate::dialect::turing::java;

/// None if there is no such method in the subset.
type Called<'t> = Result<Option<Value<'t>>, Undecided>;

impl Evaluator<'_> {
    pub fn method<'t>(&mut self, owner: &Value<'t>, name: &str, arguments: &[Value<'t>]) -> Called<'t> {
        Ok(Some(match (owner, name, arguments) {
            (Type(class), ..) => return of_class(class, name, arguments),
            (_, "equals", [other]) => Bool(owner == other),
            (Text(_) | Integer(_) | Decimal(_) | Bool(_), "toString", []) => Text(owner.shown()),
            (Text(text), ..) => return self.of_text(text, name, arguments),
            (Integer(_) | Decimal(_), "compareTo", [other]) => Integer(owner.order(other)?.map_or(1, |it| it as i64)),
            (Integer(_), "intValue" | "longValue", []) | (Decimal(_), "doubleValue", []) => owner.clone(),
            (Integer(number), "doubleValue", []) => Decimal(*number as f64),
            (Decimal(number), "intValue" | "longValue", []) => Integer(*number as i64),
            (List(items), "contains", [item]) => Bool(items.contains(item)),
            (List(items), "indexOf", [item]) => found(items.iter().position(|it| it == item)),
            (List(items), "size" | "length", []) => Value::count(items.len()),
            (List(items), "isEmpty", []) => Bool(items.is_empty()),
            (List(items), "get", [at]) => items.get(at.place()?).ok_or_else(|| at.is_not("in the list"))?.clone(),
            (Root, "containsKey", [key]) => Bool(self.slots.contains_key(&key.shown())),
            (Root, "containsValue", [Text(text)]) => {
                self.spend(self.slots.len())?;
                Bool(self.slots.values().any(|value| value == text))
            }
            (Root, "get", [key]) => self.slot(&key.shown()).unwrap_or(Null),
            (Root, "getOrDefault", [key, default]) => self.slot(&key.shown()).unwrap_or_else(|| default.clone()),
            (Root, "size", []) => Value::count(self.slots.len()),
            (Root, "isEmpty", []) => Bool(self.slots.is_empty()),
            _ => return Ok(None),
        }))
    }

    fn of_text<'t>(&mut self, text: &str, name: &str, arguments: &[Value<'t>]) -> Called<'t> {
        let index = |byte: Option<usize>| found(byte.map(|byte| java::length(&text[..byte])));
        Ok(Some(match (name, arguments) {
            ("length", []) => Value::count(java::length(text)),
            ("isEmpty", []) => Bool(text.is_empty()),
            ("isBlank", []) => Bool(java::is_blank(text)),
            ("trim", []) => Text(java::trim(text).into()),
            ("strip", []) => Text(java::strip(text).into()),
            ("toLowerCase", []) => Text(text.to_lowercase()),
            ("toUpperCase", []) => Text(text.to_uppercase()),
            ("equalsIgnoreCase", [other]) => Bool(*other != Null && java::equals_ignoring_case(text, &other.shown())),
            ("contentEquals", [other]) => Bool(text == other.text()?),
            ("contains", [part]) => Bool(text.contains(&part.text()?)),
            ("startsWith", [part]) => Bool(text.starts_with(&part.text()?)),
            ("endsWith", [part]) => Bool(text.ends_with(&part.text()?)),
            ("indexOf", [Text(part)]) => index(text.find(part)),
            ("lastIndexOf", [Text(part)]) => index(text.rfind(part)),
            ("concat", [more]) => Text(text.to_owned() + &more.text()?),
            ("substring", [from]) => substring(text, from.place()?, None)?,
            ("substring", [from, to]) => substring(text, from.place()?, Some(to.place()?))?,
            ("compareTo", [other]) => Integer(difference(text, &other.text()?)),
            ("compareToIgnoreCase", [other]) => {
                Integer(difference(&text.to_lowercase(), &other.text()?.to_lowercase()))
            }
            ("matches", [pattern]) => Bool(self.matches_whole(text, &pattern.text()?)?),
            ("replace", [Text(old), Text(new)]) => {
                self.spend(text.matches(old).count().saturating_mul(new.len()))?;
                Text(text.replace(old, new))
            }
            // Each search may run to the end of the text. A `$` or `\` in the new text would be Java's own syntax.
            ("replaceAll", [Text(pattern), Text(new)]) if !new.contains(['$', '\\']) => {
                self.spend((1 + text.len()).saturating_mul(text.len() + new.len()))?;
                Text(self.pattern(pattern, text)?.replace_all(text, new.as_str()).into())
            }
            ("split", [Text(pattern)]) => {
                self.spend(text.len().saturating_mul(text.len()))?;
                let mut parts: Vec<&str> = self.pattern(pattern, text)?.split(text).collect();
                while !text.is_empty() && parts.last() == Some(&"") {
                    parts.pop();
                }
                List(parts.into_iter().map(|part| Text(part.into())).collect())
            }
            _ => return Ok(None),
        }))
    }
}

fn of_class<'t>(class: &str, name: &str, arguments: &[Value<'t>]) -> Called<'t> {
    Ok(Some(match (class, name, arguments) {
        ("Integer", "parseInt" | "valueOf", [value]) => {
            Integer(value.shown().parse::<i32>().map_err(|_| value.is_not("a whole number"))?.into())
        }
        ("Long", "parseLong" | "valueOf", [value]) => {
            Integer(value.shown().parse().map_err(|_| value.is_not("a whole number"))?)
        }
        ("Double", "parseDouble" | "valueOf", [value]) | ("java.math.BigDecimal", "valueOf", [value]) => {
            Decimal(decimal(value)?)
        }
        ("Float", "parseFloat" | "valueOf", [value]) => Decimal((decimal(value)? as f32).into()),
        ("Boolean", "parseBoolean" | "valueOf", [value]) => Bool(value.shown().eq_ignore_ascii_case("true")),
        ("String", "valueOf", [value]) => Text(value.shown()),
        ("Math", "abs", [Integer(number)]) => Integer(number.wrapping_abs()),
        ("Math", "abs", [Decimal(number)]) => Decimal(number.abs()),
        ("Math", "min", [Integer(one), Integer(other)]) => Integer(*one.min(other)),
        ("Math", "max", [Integer(one), Integer(other)]) => Integer(*one.max(other)),
        ("Math", "min", [one, other]) => Decimal(decimal(one)?.min(decimal(other)?)),
        ("Math", "max", [one, other]) => Decimal(decimal(one)?.max(decimal(other)?)),
        ("Math", "floor", [value]) => Decimal(decimal(value)?.floor()),
        ("Math", "ceil", [value]) => Decimal(decimal(value)?.ceil()),
        ("Math", "round", [value]) => Integer((decimal(value)? + 0.5).floor() as i64),
        _ => return Ok(None),
    }))
}

fn decimal(value: &Value<'_>) -> Result<f64, Undecided> {
    let shown = value.shown();
    let text = java::trim(&shown);
    // Rust also reads words such as `inf`.
    let digits = Some(text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text));
    let digits = digits.filter(|digits| digits.contains(|letter: char| letter.is_ascii_digit()));
    digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| value.is_not("a number"))
}

fn found<'t>(place: Option<usize>) -> Value<'t> {
    place.map_or(Integer(-1), Value::count)
}

pub(super) fn substring<'t>(text: &str, from: usize, to: Option<usize>) -> Evaluated<'t> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let part = units.get(from..to.unwrap_or(units.len()));
    Ok(Text(String::from_utf16_lossy(part.ok_or_else(|| Text(text.into()).is_not("long enough"))?)))
}

/// `String.compareTo`.
fn difference(one: &str, other: &str) -> i64 {
    let mut units = one.encode_utf16().zip(other.encode_utf16()).map(|(one, other)| i64::from(one) - i64::from(other));
    units.find(|difference| *difference != 0).unwrap_or(java::length(one) as i64 - java::length(other) as i64)
}
