//! Values of slots that make a condition true, and ones that make it false.

use super::evaluate::Evaluator;
use super::{Expression, Kind, Member, Operator};
use crate::run::Variables;

/// Of each outcome, for each part of the expression.
const MOST_KEPT: usize = 6;
const MOST_TRIED: usize = 200;
const LONGEST_EXAMPLE: usize = 200;

/// Sets of slots, each with the outcome that it gives. `expression` was read from `text`.
pub fn examples(text: &str, expression: &Expression<'_>) -> Vec<(Variables, bool)> {
    let is_logic = matches!(expression.kind, Kind::Not | Kind::Choice | Kind::Binary(Operator::And | Operator::Or));
    let mut parts: Vec<Vec<Variables>> = Vec::new();
    if is_logic {
        let sets = |operand| examples(text, operand).into_iter().map(|(slots, _)| slots).collect();
        parts.extend(expression.operands.iter().map(sets));
    }
    if parts.is_empty() || parts.iter().any(Vec::is_empty) {
        let values = values(expression);
        let sets = |name: &str| {
            let set = values.iter().map(|value| Variables::from_iter([(name.into(), value.as_str().into())]));
            set.chain([Variables::new()]).collect()
        };
        parts = expression.slots().into_iter().map(sets).collect();
    }
    let mut kept: Vec<(Variables, bool)> = Vec::new();
    for slots in parts.iter().fold(vec![Variables::new()], |so_far, part| combined(&so_far, part)) {
        let Ok(outcome) = Evaluator::new(text, &slots).value(expression).and_then(|it| it.truth()) else { continue };
        let mut alike = kept.iter().filter(|(_, other)| *other == outcome);
        if alike.clone().count() < MOST_KEPT && alike.all(|(other, _)| *other != slots) {
            kept.push((slots, outcome));
        }
    }
    kept
}

/// Each of one with each of the others. Where they disagree on a slot, both values are tried.
fn combined(ones: &[Variables], others: &[Variables]) -> Vec<Variables> {
    let merged = |under: &Variables, over: &Variables| under.clone().into_iter().chain(over.clone()).collect();
    let pairs = ones.iter().flat_map(|one| others.iter().map(move |other| (one, other)));
    let clashing = pairs.clone().filter(|(one, other)| one.keys().any(|name| other.contains_key(name)));
    let reversed = clashing.map(|(one, other)| (other, one));
    pairs.chain(reversed).take(MOST_TRIED).map(|(under, over)| merged(under, over)).collect()
}

/// What a slot in the expression might be tested against.
fn values(expression: &Expression<'_>) -> Vec<String> {
    let parts = expression.parts();
    let slots = expression.slots();
    let mut values = Vec::new();
    for part in &parts {
        match (&part.kind, &part.operands[..]) {
            (Kind::Text(text), _) if !slots.contains(&&**text) => values.push(text.to_string()),
            (Kind::Integer(number), _) => {
                let near = [*number, number.saturating_add(1), number.saturating_sub(1)];
                values.extend(near.map(|number| number.to_string()));
                let lengths = near.into_iter().filter_map(|number| usize::try_from(number).ok());
                let is_measured = parts.iter().any(|part| matches!(part.member(), Some("length")));
                values.extend(lengths.filter(|it| is_measured && *it <= LONGEST_EXAMPLE).map(|it| "x".repeat(it)));
            }
            (Kind::Decimal(number), _) => values.extend([0.0, 1.0, -1.0].map(|step| (number + step).to_string())),
            (Kind::Binary(Operator::Matches) | Kind::Method(Member { name: "matches", .. }), [_, pattern]) => {
                values.extend(pattern.text().map(matching));
            }
            _ => {}
        }
    }
    let is_number = parts.iter().any(|part| matches!(part.kind, Kind::Type(_) | Kind::New(_)));
    let others = if is_number { ["0", "1000000", "-1000000", "true"] } else { ["Something else", "true", "false", ""] };
    values.into_iter().chain(others.map(Into::into)).collect()
}

/// A text that the pattern is likely to match: the first of each choice, as few times as it allows.
fn matching(pattern: &str) -> String {
    let (mut text, mut last, mut groups) = (Vec::new(), 0, Vec::new());
    let pattern = pattern.replace("(?i)", "").replace("(?:", "(");
    let mut letters = pattern.chars().peekable();
    let escaped = |letter: Option<char>| match letter? {
        'd' => Some('1'),
        'w' | 'S' | 'D' => Some('a'),
        's' | 'W' => Some(' '),
        'b' => None,
        other => Some(other),
    };
    while let Some(letter) = letters.next().filter(|_| text.len() < LONGEST_EXAMPLE) {
        let start = text.len();
        match letter {
            '^' | '$' | '+' => continue,
            '(' => groups.push(start),
            ')' | '|' => {
                let mut depth = usize::from(letter == '|');
                while let Some(skipped) = letters.next_if(|_| depth > 0) {
                    depth = depth + usize::from(skipped == '(') - usize::from(skipped == ')');
                }
                last = groups.pop().unwrap_or(0);
                continue;
            }
            '*' | '?' => text.truncate(last),
            '{' => {
                let counts: String = letters.by_ref().take_while(|letter| *letter != '}').collect();
                let least = counts.split(',').next().and_then(|least| least.parse().ok()).unwrap_or(1);
                let repeated = text.split_off(last.min(start));
                text.extend(repeated.repeat(LONGEST_EXAMPLE.min(least)));
            }
            '[' => {
                let mut class = letters.by_ref().take_while(|letter| *letter != ']');
                text.extend(match class.next() {
                    Some('^') => Some('x'),
                    Some('\\') => escaped(class.next()),
                    first => first,
                });
                class.for_each(drop);
            }
            '\\' => text.extend(escaped(letters.next())),
            '.' => text.push('x'),
            _ => text.push(letter),
        }
        last = start;
    }
    text.into_iter().collect()
}
