//! Works a condition out. It can read slots and nothing else, and its work is bounded.

use super::value::{Evaluated, Undecided, Value};
use super::{Expression, Fault, Kind, Member, Operator, parse};
use crate::check::names::quoted;
use crate::run::Variables;
use regex_lite::{Regex, RegexBuilder};
use std::cmp::Ordering;

const LONGEST: usize = crate::limits::MAX_CONDITION_CHARS;
/// Roughly the bytes that one condition may handle.
const FUEL: usize = 2_000_000;
const PATTERN_BYTES: usize = crate::limits::MAX_PATTERN_BYTES;
/// The steps that a pattern of that size can take for each letter.
const PATTERN_STATES: usize = 2_000;

pub fn read(text: &str) -> Result<Expression<'_>, Undecided> {
    if text.chars().nth(LONGEST).is_some() {
        return Err(Undecided::Unreadable);
    }
    parse(text).map_err(|fault| if fault == Fault::TooDeep { Undecided::TooCostly } else { Undecided::Unreadable })
}

/// Whether `expression`, which was read from `text`, is true.
pub fn holds(text: &str, expression: &Expression<'_>, slots: &Variables) -> Result<bool, Undecided> {
    match Evaluator::new(text, slots).value(expression)? {
        Value::Bool(result) => Ok(result),
        other => Err(other.is_not("true or false")),
    }
}

pub(super) struct Evaluator<'e> {
    text: &'e str,
    pub slots: &'e Variables,
    fuel: usize,
}

impl<'e> Evaluator<'e> {
    pub fn new(text: &'e str, slots: &'e Variables) -> Self {
        Self { text, slots, fuel: FUEL }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Undecided> {
        self.fuel = self.fuel.checked_sub(work).ok_or(Undecided::TooCostly)?;
        Ok(())
    }

    pub fn slot<'t>(&self, name: &str) -> Option<Value<'t>> {
        Some(Value::Text(self.slots.get(name)?.as_str()?.into()))
    }

    /// The pattern, with the search of `text` paid for.
    pub fn pattern(&mut self, pattern: &str, text: &str) -> Result<Regex, Undecided> {
        let states = if pattern.contains('{') { PATTERN_STATES.max(pattern.len()) } else { pattern.len() };
        self.spend(states.saturating_mul(1 + text.len()))?;
        RegexBuilder::new(pattern).size_limit(PATTERN_BYTES).build().map_err(|_| Undecided::Unsupported(pattern.into()))
    }

    pub fn matches_whole(&mut self, text: &str, pattern: &str) -> Result<bool, Undecided> {
        // On its own first, so that the brackets around it cannot mend it.
        self.pattern(pattern, "")?;
        Ok(self.pattern(&format!(r"\A(?:{pattern})\z"), text)?.is_match(text))
    }

    pub fn value<'t>(&mut self, expression: &Expression<'t>) -> Evaluated<'t> {
        let value = self.work_out(expression)?;
        self.spend(value.size())?;
        Ok(value)
    }

    fn values<'t>(&mut self, expressions: &[Expression<'t>]) -> Result<Vec<Value<'t>>, Undecided> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn work_out<'t>(&mut self, expression: &Expression<'t>) -> Evaluated<'t> {
        let written: &'e str = &self.text[expression.range.clone()];
        let unsupported = || Undecided::Unsupported(written.into());
        Ok(match (&expression.kind, &expression.operands[..]) {
            (Kind::Null | Kind::Variable(_), _) => Value::Null,
            (Kind::Bool(flag), _) => Value::Bool(*flag),
            (Kind::Integer(number), _) if *number > i32::MAX.into() && !written.contains(['L', 'l']) => {
                return Err(Undecided::Wrong(format!("{} is too large without an `L` after it", quoted(written))));
            }
            (Kind::Integer(number), _) => Value::Integer(*number),
            (Kind::Decimal(number), _) => Value::Decimal(*number),
            (Kind::Text(text), _) => Value::Text(text.to_string()),
            (Kind::Root, _) => Value::Root,
            (Kind::Slot(name), _) => self.slot(name).ok_or_else(|| Undecided::Unset(name.to_string()))?,
            (Kind::Type(name), _) => Value::Type(class(name)),
            (Kind::List, items) => Value::List(self.values(items)?),
            (Kind::New(name), arguments) => {
                let arguments = self.values(arguments)?;
                self.method(&Value::Type(class(name)), "valueOf", &arguments)?.ok_or_else(unsupported)?
            }
            (Kind::Property(member) | Kind::Method(member), [owner, arguments @ ..]) => {
                let is_property = matches!(expression.kind, Kind::Property(_));
                self.member(owner, *member, is_property, arguments)?.ok_or_else(unsupported)?
            }
            (Kind::Index, [owner, key]) => match (self.value(owner)?, &key.kind) {
                // In a map, a bare name is the key itself.
                (Value::Root, Kind::Slot(name)) => self.slot(name).unwrap_or(Value::Null),
                (Value::Text(text), _) => {
                    let place = self.value(key)?.place()?;
                    super::methods::substring(&text, place, Some(place.saturating_add(1)))?
                }
                (owner, _) => {
                    let key = self.value(key)?;
                    self.method(&owner, "get", &[key])?.ok_or_else(unsupported)?
                }
            },
            (Kind::Not, [operand]) => Value::Bool(!self.value(operand)?.truth()?),
            (Kind::Negative, [operand]) => arithmetic(Operator::Subtract, &Value::Integer(0), &self.value(operand)?)?,
            (Kind::Binary(operator), [left, right]) => self.binary(*operator, left, right)?,
            (Kind::Choice, [test, yes, no]) => {
                let chosen = if self.value(test)?.truth()? { yes } else { no };
                self.value(chosen)?
            }
            // Turing assigns to a copy of the slots.
            (Kind::Assignment, [target, value]) if target.slot().is_some() => self.value(value)?,
            _ => return Err(unsupported()),
        })
    }

    /// None if it is outside the subset.
    fn member<'t>(
        &mut self,
        owner: &Expression<'t>,
        Member { name, is_null_safe }: Member<'t>,
        is_property: bool,
        arguments: &[Expression<'t>],
    ) -> Result<Option<Value<'t>>, Undecided> {
        match self.value(owner)? {
            Value::Null if is_null_safe => Ok(Some(Value::Null)),
            Value::Null => Err(Undecided::Wrong(format!("{} is asked of a slot that is not set", quoted(name)))),
            Value::Root if is_property => self.slot(name).map(Some).ok_or_else(|| Undecided::Unset(name.into())),
            owner => {
                let getter = match name {
                    "empty" if is_property => "isEmpty",
                    "blank" if is_property => "isBlank",
                    _ => name,
                };
                let arguments = self.values(arguments)?;
                self.method(&owner, getter, &arguments)
            }
        }
    }

    fn binary<'t>(&mut self, operator: Operator, left: &Expression<'t>, right: &Expression<'t>) -> Evaluated<'t> {
        use Operator::*;
        let left = self.value(left)?;
        match operator {
            And => return Ok(Value::Bool(left.truth()? && self.value(right)?.truth()?)),
            Or => return Ok(Value::Bool(left.truth()? || self.value(right)?.truth()?)),
            OrElse if left == Value::Null || left == Value::Text(String::new()) => return self.value(right),
            OrElse => return Ok(left),
            _ => {}
        }
        let right = self.value(right)?;
        let is = |other: &Value<'t>, test: fn(Ordering) -> bool| left.order(other).map(|it| it.is_some_and(test));
        Ok(Value::Bool(match (operator, &right) {
            (Equal, _) => left.equals(&right),
            (Unequal, _) => !left.equals(&right),
            (Less, _) => is(&right, Ordering::is_lt)?,
            (AtMost, _) => is(&right, Ordering::is_le)?,
            (Greater, _) => is(&right, Ordering::is_gt)?,
            (AtLeast, _) => is(&right, Ordering::is_ge)?,
            (Matches, Value::Text(pattern)) => self.matches_whole(&left.text()?, pattern)?,
            (Matches, _) => return Err(right.is_not("a pattern")),
            (Between, Value::List(ends)) if ends.len() == 2 => {
                is(&ends[0], Ordering::is_ge)? && is(&ends[1], Ordering::is_le)?
            }
            (Between, _) => return Err(right.is_not("a list of two ends")),
            (InstanceOf, Value::Type("String")) => matches!(left, Value::Text(_)),
            (InstanceOf, Value::Type("Integer")) => matches!(left, Value::Integer(_)),
            (InstanceOf, Value::Type("Number")) => left.number().is_some(),
            (InstanceOf, _) => return Err(Undecided::Unsupported(format!("instanceof {}", right.shown()))),
            _ => return arithmetic(operator, &left, &right),
        }))
    }
}

fn class(name: &str) -> &str {
    name.strip_prefix("java.lang.").unwrap_or(name)
}

fn arithmetic<'t>(operator: Operator, left: &Value<'t>, right: &Value<'t>) -> Evaluated<'t> {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    match (left, right) {
        (Value::Text(_), _) | (_, Value::Text(_)) if operator == Add => Ok(Value::Text(left.shown() + &right.shown())),
        // Spring repeats the text, so `n * 2` is no number.
        (Value::Text(text), Value::Integer(times @ 0..=256)) if operator == Multiply && text.len() <= 256 => {
            Ok(Value::Text(text.repeat(*times as usize)))
        }
        (&Value::Integer(one), &Value::Integer(other)) => match operator {
            Add => one.checked_add(other),
            Subtract => one.checked_sub(other),
            Multiply => one.checked_mul(other),
            Divide => one.checked_div(other),
            Remainder => one.checked_rem(other),
            _ => Some((one as f64).powf(other as f64) as i64),
        }
        .map(Value::Integer)
        .ok_or_else(|| Undecided::Wrong("it divides by zero, or its result is too large".into())),
        _ => {
            let number = |value: &Value<'_>| value.number().ok_or_else(|| value.is_not("a number"));
            let (one, other) = (number(left)?, number(right)?);
            Ok(Value::Decimal(match operator {
                Add => one + other,
                Subtract => one - other,
                Multiply => one * other,
                Divide => one / other,
                Remainder => one % other,
                _ => one.powf(other),
            }))
        }
    }
}
