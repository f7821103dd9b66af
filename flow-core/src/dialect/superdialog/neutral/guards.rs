//! Jinja's expressions as neutral tests, and back.

use super::templates::reading;
use crate::convert::neutral::{Literal, Reading, Relation, Test};
use crate::dialect::superdialog::check::is_too_intricate;
use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};
use serde_json::Value as Json;

/// None for whatever a test cannot say.
pub fn read(guard: &str) -> Option<Test> {
    if is_too_intricate(&format!("{{{{ {guard} }}}}")) {
        return None;
    }
    test(&minijinja::machinery::parse_expr(guard).ok()?)
}

fn test(expression: &Expr<'_>) -> Option<Test> {
    use Relation::*;
    let (left, relation, right) = match expression {
        Expr::UnaryOp(one) if matches!(one.op, UnaryOpKind::Not) => return Some(test(&one.expr)?.negated()),
        Expr::Test(is) if is.name == "defined" => return Some(Test::Filled(subject(&is.expr)?.0)),
        Expr::Test(is) if ["undefined", "none"].contains(&is.name) => {
            return Some(Test::Filled(subject(&is.expr)?.0).negated());
        }
        Expr::BinOp(both) => match (both.op, &both.left, &both.right) {
            (BinOpKind::ScAnd, left, right) => return Some(Test::All(vec![test(left)?, test(right)?])),
            (BinOpKind::ScOr, left, right) => return Some(Test::Any(vec![test(left)?, test(right)?])),
            (BinOpKind::In, left, right) => return membership(left, right),
            (BinOpKind::Eq, left, right) => (left, Equal, right),
            (BinOpKind::Ne, left, right) => (left, Unequal, right),
            (BinOpKind::Lt, left, right) => (left, Less, right),
            (BinOpKind::Lte, left, right) => (left, AtMost, right),
            (BinOpKind::Gt, left, right) => (left, Greater, right),
            (BinOpKind::Gte, left, right) => (left, AtLeast, right),
            _ => return None,
        },
        Expr::Compare(chain) => match &chain.ops[..] {
            [link] if matches!(link.op, CompareOpKind::NotIn) => {
                return Some(membership(&chain.expr, &link.expr)?.negated());
            }
            _ => return None,
        },
        _ => return Some(Test::Filled(subject(expression)?.0)),
    };
    match constant(right) {
        Some(value) => comparison(left, relation, value),
        None => comparison(right, relation.mirrored(), constant(left)?),
    }
}

fn constant(expression: &Expr<'_>) -> Option<Json> {
    let is_literal = !matches!(expression, Expr::BinOp(_));
    serde_json::to_value(is_literal.then(|| expression.as_const())??).ok()
}

/// The variable, and whether it is put in lower case.
fn subject(mut expression: &Expr<'_>) -> Option<(Reading, bool)> {
    let (mut parts, mut is_folded) = (Vec::new(), false);
    loop {
        expression = match expression {
            Expr::Var(variable) => {
                parts.insert(0, variable.id);
                return Some((reading(&parts)?, is_folded));
            }
            Expr::GetAttr(get) => {
                parts.insert(0, get.name);
                &get.expr
            }
            Expr::Filter(filter) if parts.is_empty() => {
                let is_blank = |value: Json| value == "" || value == false || value == 0 || value.is_null();
                match (filter.name, &filter.args[..]) {
                    ("lower", []) => is_folded = true,
                    ("int" | "float" | "string" | "trim", []) => {}
                    ("default", [CallArg::Pos(value)]) if constant(value).is_some_and(is_blank) => {}
                    _ => return None,
                }
                filter.expr.as_ref()?
            }
            _ => return None,
        };
    }
}

fn comparison(left: &Expr<'_>, relation: Relation, value: Json) -> Option<Test> {
    let (reading, is_folded) = subject(left)?;
    let test = match value {
        Json::Number(number) => return Some(Test::Compare(reading, relation, Literal::Number(number.as_f64()?))),
        Json::String(text) if text.is_empty() => Test::Filled(reading).negated(),
        Json::Null => Test::Filled(reading).negated(),
        Json::String(text) if is_folded => Test::Like(reading, text),
        Json::String(text) => return Some(Test::Compare(reading, relation, Literal::Text(text))),
        Json::Bool(flag) => Test::Compare(reading, Relation::Equal, Literal::Bool(flag)),
        _ => return None,
    };
    match relation {
        Relation::Equal => Some(test),
        Relation::Unequal => Some(test.negated()),
        _ => None,
    }
}

fn membership(item: &Expr<'_>, whole: &Expr<'_>) -> Option<Test> {
    match (constant(item), constant(whole)) {
        (Some(Json::String(text)), None) => Some(Test::Contains(subject(whole).filter(|it| !it.1)?.0, text)),
        (None, Some(Json::Array(values))) if !values.is_empty() => values
            .into_iter()
            .map(|value| comparison(item, Relation::Equal, value))
            .collect::<Option<_>>()
            .map(Test::Any),
        _ => None,
    }
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n"))
}

/// `variable` gives the expression for a reading, and whether its value is surely text.
pub fn write(test: &Test, variable: &mut dyn FnMut(&Reading) -> (String, bool)) -> String {
    let text = |(name, is_text): (String, bool)| if is_text { name } else { name + "|string" };
    match test {
        Test::Filled(reading) => variable(reading).0,
        Test::Compare(reading, relation, Literal::Text(value)) if ["true", "false"].contains(&value.as_str()) => {
            format!("{}|lower {} {}", text(variable(reading)), relation.sign(), literal(value))
        }
        Test::Compare(reading, relation, Literal::Text(value)) => {
            format!("{} {} {}", text(variable(reading)), relation.sign(), literal(value))
        }
        Test::Compare(reading, relation, Literal::Number(value)) => {
            format!("{}|float {} {value}", variable(reading).0, relation.sign())
        }
        Test::Compare(reading, relation, Literal::Bool(value)) => {
            let sign = if *relation == Relation::Equal { "in" } else { "not in" };
            let words = if *value { "['true', 'yes']" } else { "['false', 'no']" };
            format!("{}|lower {sign} {words}", text(variable(reading)))
        }
        Test::Like(reading, value) => {
            format!("{}|lower == {}", text(variable(reading)), literal(&value.to_lowercase()))
        }
        Test::Contains(reading, value) => format!("{} in {}", literal(value), text(variable(reading))),
        Test::Not(inner) => match (&**inner, options(inner)) {
            (_, Some((reading, values))) => format!("{}|lower not in [{values}]", text(variable(reading))),
            (Test::Filled(reading), _) => format!("not {}", variable(reading).0),
            _ => format!("not ({})", write(inner, variable)),
        },
        Test::All(tests) => Test::joined(tests, " and ", |test| write(test, variable)),
        Test::Any(tests) => Test::joined(tests, " or ", |test| write(test, variable)),
    }
}

/// The variable and its values, if the test is of being like any of several.
fn options(test: &Test) -> Option<(&Reading, String)> {
    let Test::Any(tests) = test else { return None };
    let (first, _) = tests.first()?.as_option()?;
    let value = |test: &Test| match test {
        Test::Like(reading, value) if reading == first => Some(literal(&value.to_lowercase())),
        _ => None,
    };
    Some((first, tests.iter().map(value).collect::<Option<Vec<_>>>()?.join(", ")))
}
