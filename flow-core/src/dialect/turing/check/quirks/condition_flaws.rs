//! Valid expressions that do not mean what they seem to.

use super::conditions::{Flaw, NEVER_MATCHES, NOT_A_TEST, NULL_TEST, NUMBER, PLACEHOLDER, UNQUOTED, UNREADABLE};
use super::slots::Slots;
use crate::check::Certainty::{self, Offered, Sure};
use crate::check::Rule;
use crate::check::names::quoted;
use crate::dialect::turing::spel::{Expression, Kind, Operator, literal, reading};
use crate::dialect::turing::template::sole_placeholder;

const GUESSES: &str = "so the model guesses the answer";

/// What a judge's answer is stored as, for each way of saying it.
const FOLDED: &[(&str, &[&str])] = &[
    ("sim", &["sim", "s", "claro"]),
    ("não", &["não", "nao", "n"]),
    ("yes", &["yes", "yep", "yeah", "y"]),
    ("no", &["no", "nope"]),
];

pub fn of(text: &str, expression: &Expression<'_>, slots: &Slots<'_>) -> Vec<Flaw> {
    let mut search = Search { text, slots, flaws: Vec::new() };
    if expression.slot().is_some_and(|name| slots.has(name)) {
        let slot = search.written(expression);
        let message = format!("{} is text, not true or false, {GUESSES}", quoted(slot));
        search.note(&NOT_A_TEST, expression, message, Some((format!("{slot} == 'true'"), Offered)));
    }
    search.visit(expression);
    search.flaws
}

struct Search<'s> {
    text: &'s str,
    slots: &'s Slots<'s>,
    flaws: Vec<Flaw>,
}

fn is_number(expression: &Expression<'_>) -> bool {
    match expression.kind {
        Kind::Negative => expression.operands.iter().all(is_number),
        ref other => matches!(other, Kind::Integer(_) | Kind::Decimal(_)),
    }
}

impl<'s> Search<'s> {
    fn written(&self, expression: &Expression<'_>) -> &'s str {
        &self.text[expression.range.clone()]
    }

    fn note(&mut self, rule: &'static Rule, at: &Expression<'_>, message: String, mended: Option<(String, Certainty)>) {
        self.flaws.push(Flaw { rule, range: at.range.clone(), message, mended });
    }

    fn visit(&mut self, expression: &Expression<'_>) {
        let written = self.written(expression);
        let wrapped = match &expression.kind {
            Kind::List => sole_placeholder(written).filter(|name| !name.contains([',', '\'', '"'])),
            Kind::Text(text) => sole_placeholder(text),
            Kind::Variable(name) => Some(*name),
            _ => None,
        };
        if let Some(name) = wrapped {
            let message = format!(
                "a condition does not fill in {}, so this test never sees the value of {}",
                quoted(written),
                quoted(name)
            );
            return self.note(&PLACEHOLDER, expression, message, Some((reading(name), Sure)));
        }
        match (&expression.kind, &expression.operands[..]) {
            // What is inside may be read from something other than the slots.
            (Kind::Unsupported, _) => return,
            (Kind::Assignment, [left, right]) => {
                let message = format!("a single `=` stores a value and compares nothing, {GUESSES}");
                let range = left.range.end..right.range.start;
                let mended = Some((self.text[range.clone()].replace('=', "=="), Sure));
                self.flaws.push(Flaw { rule: &UNREADABLE, range, message, mended });
                return;
            }
            (Kind::Binary(Operator::Subtract), _) if self.slots.has(written) => {
                let message = format!("the hyphen in {} is read as a minus sign, {GUESSES}", quoted(written));
                return self.note(&UNREADABLE, expression, message, Some((reading(written), Sure)));
            }
            (Kind::Binary(operator @ (Operator::Equal | Operator::Unequal)), [left, right]) => {
                let outcome = if *operator == Operator::Equal { "false" } else { "true" };
                self.unquoted(left, right);
                self.equality(left, right, outcome);
                self.equality(right, left, outcome);
            }
            (
                Kind::Binary(Operator::Less | Operator::AtMost | Operator::Greater | Operator::AtLeast),
                [left, right],
            ) => {
                self.order(expression, left, right);
                self.order(expression, right, left);
            }
            (Kind::Binary(Operator::Matches), [left, right]) => self.pattern(left, right),
            _ => {}
        }
        expression.operands.iter().for_each(|operand| self.visit(operand));
    }

    fn unquoted(&mut self, left: &Expression<'_>, right: &Expression<'_>) {
        if let (Kind::Slot(_), Kind::Slot(word)) = (&left.kind, &right.kind)
            && !self.slots.has(word)
        {
            let values = left.slot().and_then(|name| self.slots.get(name)).map_or(&[][..], |slot| &slot.values);
            let message =
                format!("without quotes {} is read as a slot, and this file has none, {GUESSES}", quoted(word));
            self.note(
                &UNQUOTED,
                right,
                message,
                Some((literal(word), if values.contains(word) { Sure } else { Offered })),
            );
        }
    }

    fn equality(&mut self, slot: &Expression<'_>, value: &Expression<'_>, outcome: &str) {
        let Some(name) = slot.slot() else { return };
        let written = self.written(value);
        if is_number(value) || matches!(value.kind, Kind::Bool(_)) {
            let message = format!(
                "{} holds text, which never equals {}, so this is always {outcome}",
                quoted(name),
                quoted(written)
            );
            let is_plain = written.parse::<i64>().is_ok();
            let new = literal(&written.trim_matches(['(', ')']).to_lowercase());
            self.note(&NUMBER, value, message, Some((new, if is_plain { Sure } else { Offered })));
        } else if value.kind == Kind::Null && matches!(slot.kind, Kind::Slot(_)) {
            let message = format!("reading {} by its bare name fails just when it is unset, {GUESSES}", quoted(name));
            self.note(&NULL_TEST, slot, message, Some((format!("[{}]", literal(name)), Sure)));
        } else if let Some((text, stored)) = value.text().and_then(|text| Some((text, self.stored_as(name, text)?))) {
            let message = format!(
                "{} is stored as {}, not {}, so this is {outcome} even then",
                quoted(name),
                quoted(stored),
                quoted(text)
            );
            self.note(&NEVER_MATCHES, value, message, Some((literal(stored), Offered)));
        }
    }

    /// The spelling that the slot gets in place of `text`, if that is another.
    fn stored_as(&self, name: &str, text: &str) -> Option<&'s str> {
        let slot = self.slots.get(name).filter(|slot| !slot.values.contains(&text))?;
        let lower = text.to_lowercase();
        let own = slot.values.iter().copied().find(|value| value.to_lowercase() == lower);
        let folded = FOLDED.iter().find(|(_, ways)| slot.is_folded && ways.contains(&lower.as_str()));
        let decision = ["approve", "reject"].into_iter().find(|word| slot.is_decision && lower.starts_with(word));
        own.or(folded.map(|(stored, _)| *stored)).or(decision).filter(|stored| *stored != text)
    }

    fn order(&mut self, whole: &Expression<'_>, slot: &Expression<'_>, value: &Expression<'_>) {
        let Some(name) = slot.slot() else { return };
        let digits = value.text().filter(|text| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
        let digits = digits.filter(|text| text.parse::<f64>().is_ok());
        let number = digits.unwrap_or(self.written(value));
        let parser = if number.parse::<i32>().is_ok() { "T(Integer).parseInt" } else { "T(Double).parseDouble" };
        let parsed = format!("{parser}({})", self.written(slot));
        let test = quoted(self.written(whole));
        if is_number(value) {
            let message = format!("{} holds text, which {test} cannot compare with a number, {GUESSES}", quoted(name));
            self.note(&NUMBER, slot, message, Some((parsed, Sure)));
        } else if digits.is_some() {
            let message = format!("{test} compares letter by letter, so that 120 comes before 50");
            self.note(&NUMBER, slot, message.clone(), Some((parsed, Offered)));
            self.note(&NUMBER, value, message, Some((number.into(), Offered)));
        }
    }

    /// A pattern of plain letters that is only part of what the slot holds.
    fn pattern(&mut self, slot: &Expression<'_>, pattern: &Expression<'_>) {
        let Some((name, text)) = slot.slot().zip(pattern.text()) else { return };
        let Some(known) = self.slots.get(name).filter(|slot| !slot.values.contains(&text)) else { return };
        let is_plain = !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || letter == ' ');
        if is_plain && (known.is_free_text || known.values.iter().any(|value| value.contains(text))) {
            let message =
                format!("`matches` needs the whole value, so one that only contains {} gives No", quoted(text));
            self.note(&NEVER_MATCHES, pattern, message, Some((literal(&format!(".*{text}.*")), Offered)));
        }
    }
}
