//! The validation rules of questions. A rule is one of `PATTERNS`, or none.

use super::graph::PATTERNS;
use super::java;
use regex_lite::Regex;
use std::sync::OnceLock;

/// The pattern of each of `PATTERNS`, in its order, and an answer that passes.
const RULES: [(&str, &str); PATTERNS.len()] = [
    (r"\b[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}\b", "ada@example.com"),
    (r"\+?[0-9][0-9 ()\-]{6,}\b", "+44 20 7946 0958"),
    (r"(?i)https?://[\w.\-/?#=&%+]+", "https://example.com"),
    (r"-?\d+(?:[.,]\d+)?", "42"),
    (r"\b\d{1,4}[/-]\d{1,2}[/-]\d{1,4}\b", "2030-01-15"),
    (r"\b\d{3}\.?\d{3}\.?\d{3}-?\d{2}\b", "123.456.789-09"),
    (r"\b\d{2}\.?\d{3}\.?\d{3}/?\d{4}-?\d{2}\b", "11.222.333/0001-81"),
    (r"\b\d{5}-?\d{3}\b", "01001-000"),
];

fn place(rule: &str) -> Option<usize> {
    PATTERNS.iter().position(|known| *known == rule)
}

fn find<'t>(rule: &str, text: &'t str) -> Option<&'t str> {
    static COMPILED: [OnceLock<Option<Regex>>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    let place = place(rule)?;
    Some(COMPILED[place].get_or_init(|| Regex::new(RULES[place].0).ok()).as_ref()?.find(text)?.as_str())
}

/// What the `HEURISTIC` guardrail takes from a message.
pub fn extract<'t>(rule: Option<&str>, message: &'t str) -> Option<&'t str> {
    match rule {
        None => Some(java::trim(message)).filter(|text| !java::is_blank(text) && java::length(text) >= 2),
        Some(rule) => find(rule, message).filter(|found| has_right_check_digits(rule, found)),
    }
}

/// The looser test of a judged value: the pattern occurs in it.
pub fn accepts(rule: Option<&str>, value: &str) -> bool {
    !java::is_blank(value) && rule.is_none_or(|rule| find(rule, value).is_some())
}

pub fn example(rule: Option<&str>) -> &'static str {
    rule.and_then(place).map_or("An answer", |place| RULES[place].1)
}

fn has_right_check_digits(rule: &str, number: &str) -> bool {
    // Weights rise from 2, starting at the right, and a CNPJ's begin again after 9.
    let heaviest = match rule {
        "cpf" => 11,
        "cnpj" => 9,
        _ => return true,
    };
    let digits: Vec<u32> = number.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let is_right = |place: usize| {
        let sum: u32 = digits[..place].iter().rev().zip((2..=heaviest).cycle()).map(|(digit, by)| digit * by).sum();
        digits[place] == if sum % 11 < 2 { 0 } else { 11 - sum % 11 }
    };
    digits.windows(2).any(|pair| pair[0] != pair[1]) && (0..digits.len()).rev().take(2).all(is_right)
}
