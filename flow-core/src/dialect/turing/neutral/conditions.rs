//! SpEL as neutral tests, and back.

use crate::convert::neutral::{Literal, Reading, Relation, Test};
use crate::dialect::turing::spel::{self, Expression, Kind, Operator};

/// None for plain language, and for whatever a test cannot say.
pub fn read(condition: &str) -> Option<Test> {
    test(&spel::parse(condition).ok()?)
}

fn test(expression: &Expression<'_>) -> Option<Test> {
    let slot = |expression: &Expression<'_>| expression.slot().map(Reading::of);
    let operand = |expression: &Expression<'_>| match slot(expression) {
        Some(flag) => Some(Test::Compare(flag, Relation::Equal, Literal::Bool(true))),
        None => test(expression),
    };
    Some(match (&expression.kind, &expression.operands[..]) {
        (Kind::Not, [one]) => operand(one)?.negated(),
        (Kind::Binary(Operator::And), [left, right]) => Test::All(vec![operand(left)?, operand(right)?]),
        (Kind::Binary(Operator::Or), [left, right]) => Test::Any(vec![operand(left)?, operand(right)?]),
        (Kind::Binary(operator), [left, right]) => {
            let relation = match operator {
                Operator::Equal => Relation::Equal,
                Operator::Unequal => Relation::Unequal,
                Operator::Less => Relation::Less,
                Operator::AtMost => Relation::AtMost,
                Operator::Greater => Relation::Greater,
                Operator::AtLeast => Relation::AtLeast,
                _ => return None,
            };
            comparison(left, relation, right).or_else(|| comparison(right, relation.mirrored(), left))?
        }
        (Kind::Method(method), [owner]) if ["isEmpty", "isBlank"].contains(&method.name) => {
            Test::Filled(slot(owner)?).negated()
        }
        (Kind::Method(method), [owner, argument]) => match (method.name, argument.text()?) {
            ("containsKey", name) if owner.kind == Kind::Root => Test::Filled(Reading::of(name)),
            ("equals", _) => comparison(owner, Relation::Equal, argument)?,
            ("equalsIgnoreCase", text) => Test::Like(slot(owner)?, text.into()),
            ("contains", text) => Test::Contains(slot(owner)?, text.into()),
            _ => return None,
        },
        _ => return None,
    })
}

fn comparison(subject: &Expression<'_>, relation: Relation, value: &Expression<'_>) -> Option<Test> {
    let (slot, is_folded) = match (&subject.kind, &subject.operands[..]) {
        _ if subject.slot().is_some() => (subject, false),
        (Kind::Method(method), [slot]) if method.name == "toLowerCase" => (slot, true),
        (Kind::Method(method), [owner, slot]) if matches!(owner.kind, Kind::Type(_)) => {
            (Some(slot).filter(|_| method.name.starts_with("parse") || method.name == "valueOf")?, false)
        }
        (Kind::New("Integer" | "Long" | "Double" | "Float"), [slot]) => (slot, false),
        _ => return None,
    };
    let reading = Reading::of(slot.slot()?);
    let either = |test: Test| match relation {
        Relation::Equal => Some(test),
        Relation::Unequal => Some(test.negated()),
        _ => None,
    };
    let value = match &value.kind {
        Kind::Text(text) if is_folded => return either(Test::Like(reading, text.to_string())),
        Kind::Null => return either(Test::Filled(reading).negated()),
        Kind::Text(text) if text.is_empty() => return either(Test::Filled(reading).negated()),
        Kind::Text(text) => Literal::Text(text.to_string()),
        Kind::Integer(number) => Literal::Number(*number as f64),
        Kind::Decimal(number) => Literal::Number(*number),
        Kind::Bool(flag) => return either(Test::Compare(reading, Relation::Equal, Literal::Bool(*flag))),
        _ => return None,
    };
    Some(Test::Compare(reading, relation, value))
}

/// A slot as a condition names it.
pub struct Slot {
    pub name: String,
    /// A bare name is an error while its slot is unset, and Turing then asks a model.
    pub is_surely_set: bool,
    pub is_flag: bool,
}

pub fn write(test: &Test, slot: &mut dyn FnMut(&Reading) -> Slot) -> String {
    let nullable = |slot: &Slot| {
        if slot.is_surely_set { spel::reading(&slot.name) } else { format!("[{}]", spel::literal(&slot.name)) }
    };
    let text = |slot: &Slot| if slot.is_surely_set { nullable(slot) } else { format!("({} ?: '')", nullable(slot)) };
    let is_one_of = |slot: &Slot, words: &str| format!("{} matches '(?i){words}'", text(slot));
    match test {
        Test::Filled(reading) => match slot(reading) {
            flag if flag.is_flag => is_one_of(&flag, "yes|true"),
            other => format!("{} != ''", text(&other)),
        },
        Test::Compare(reading, relation, Literal::Text(value)) => {
            format!("{} {} {}", nullable(&slot(reading)), relation.sign(), spel::literal(value))
        }
        Test::Compare(reading, relation, Literal::Number(value)) => {
            format!("T(Double).parseDouble({}) {} {value}", spel::reading(&slot(reading).name), relation.sign())
        }
        Test::Compare(reading, relation, Literal::Bool(value)) => {
            let is_so = is_one_of(&slot(reading), if *value { "yes|true" } else { "no|false" });
            if *relation == Relation::Equal { is_so } else { format!("!({is_so})") }
        }
        Test::Like(reading, value) => format!("{}.equalsIgnoreCase({})", text(&slot(reading)), spel::literal(value)),
        Test::Contains(reading, value) => format!("{}.contains({})", text(&slot(reading)), spel::literal(value)),
        Test::Not(test) => format!("!({})", write(test, slot)),
        Test::All(tests) => Test::joined(tests, " and ", |test| write(test, slot)),
        Test::Any(tests) => Test::joined(tests, " or ", |test| write(test, slot)),
    }
}
