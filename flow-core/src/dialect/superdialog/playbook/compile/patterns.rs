//! The wordings from which the compiler tells what an exit or a node is for. Letter case never matters.

use crate::dialect::superdialog::inferred::is_word_letter;
use crate::text::{after, after_space};

/// A condition on the answer to a request.
#[derive(Clone, Copy)]
pub enum Test<'t> {
    Succeeded(bool),
    Status(&'t str),
}

/// The word that `text` starts with, and the rest.
fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_word_letter(letter)).unwrap_or(text.len()))
}

fn last_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_word_letter).len())
}

fn before_space(text: &str) -> Option<&str> {
    text.ends_with(char::is_whitespace).then(|| text.trim_end())
}

fn after_equals(text: &str) -> Option<&str> {
    let signed = text.trim_start().strip_prefix("==").or_else(|| text.trim_start().strip_prefix('='));
    signed.map(str::trim_start).or_else(|| after_space(after(after_space(text)?, "is")?))
}

/// The text on either side of each `part`.
fn around<'t>(text: &'t str, part: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
    // Most texts do not have it, which `contains` tells several times as fast.
    let places = text.contains(part).then(|| text.match_indices(part)).into_iter().flatten();
    places.map(move |(at, _)| (&text[..at], &text[at + part.len()..]))
}

fn has_word(text: &str, wanted: &str) -> bool {
    around(text, wanted).any(|(before, rest)| !before.ends_with(is_word_letter) && !rest.starts_with(is_word_letter))
}

/// The name of the answer and the test, if the condition is one test, with at most a remark on where it leads.
pub fn data_test(condition: &str) -> Option<(&str, Test<'_>)> {
    let (name, test, rest) = leading_test(condition.trim_start())?;
    let is_remark = |(gap, remark): (&str, &str)| gap.trim().is_empty() && is_narration(remark.trim());
    (rest.trim().is_empty() || rest.split_once(" — ").is_some_and(is_remark)).then_some((name, test))
}

fn leading_test(text: &str) -> Option<(&str, Test<'_>, &str)> {
    if let Some((name, rest)) = after(text, "not").and_then(after_space).map(word) {
        return Some((name, Test::Succeeded(false), after(rest, ".success")?));
    }
    let (name, rest) = word(text);
    if let Some(rest) = after(rest, ".status") {
        let (code, rest) = word(after_equals(rest)?);
        return is_status(code).then_some((name, Test::Status(code), rest));
    }
    let value = after_equals(after(rest, ".success")?)?;
    let reads = |(written, holds)| Some((name, Test::Succeeded(holds), after(value, written)?));
    [("true", true), ("false", false)].into_iter().find_map(reads)
}

fn is_status(code: &str) -> bool {
    code.len() == 3 && code.bytes().all(|digit| digit.is_ascii_digit())
}

fn is_narration(remark: &str) -> bool {
    let (verb, rest) = word(remark);
    let goes_on = |with: &str| after_space(rest).and_then(|rest| after(rest, with)).is_some();
    match verb.to_ascii_lowercase().as_str() {
        "route" | "routes" => goes_on("to") || goes_on("back"),
        "go" | "goes" => goes_on("to"),
        "fall" | "falls" | "falling" => goes_on("back"),
        "proceed" | "proceeds" | "proceeding" | "then" | "retry" | "continue" | "continues" => true,
        _ => false,
    }
}

pub fn is_about_failure(condition: &str) -> bool {
    let text = condition.to_ascii_lowercase();
    let is_denial = |(before, rest): (&str, &str)| {
        let (before, name) = last_word(before);
        let is_negated = before_space(before).is_some_and(|before| last_word(before).1 == "not");
        after_equals(rest).is_some_and(|value| value.starts_with("false"))
            || is_negated && !name.is_empty() && !rest.starts_with(is_word_letter)
    };
    has_word(&text, "error")
        || around(&text, "fail").any(|(before, _)| !before.ends_with(is_word_letter))
        || around(&text, ".success").any(is_denial)
}

pub fn is_about_silence(condition: &str) -> bool {
    let text = condition.to_ascii_lowercase();
    let has = |first, second| {
        around(&text, second).any(|(before, _)| before_space(before).is_some_and(|before| before.ends_with(first)))
    };
    text.contains("silence") || has("no", "response") || has("not", "respond")
}

pub fn is_about_token(condition: &str) -> bool {
    has_word(condition, "401") || condition.to_ascii_lowercase().contains("token")
}

/// The first number that could be the status of a refused request.
pub fn refusal_status(condition: &str) -> Option<i64> {
    let mut words = condition.split(|letter| !is_word_letter(letter));
    words.find(|word| is_status(word) && word.starts_with(['4', '5']))?.parse().ok()
}

/// The event that a node waits for, if its instruction speaks of a webhook or a timer.
pub fn event(instruction: &str) -> Option<String> {
    let text = instruction.to_ascii_lowercase();
    if text.contains("webhook") {
        let named = around(&text, "webhook").find_map(|(before, _)| {
            let (before, second) = last_word(before_space(before)?);
            let first = last_word(before.strip_suffix('.')?).1;
            (!first.is_empty() && !second.is_empty()).then(|| format!("webhook.{first}_{second}"))
        });
        return Some(named.map_or_else(|| "webhook.payment_captured".into(), |event| event.to_lowercase()));
    }
    text.contains("timer").then(|| {
        let mut names = around(&text, "expires").filter_map(|(before, _)| Some(last_word(before_space(before)?).1));
        format!("timer.{}_expired", names.find(|name| !name.is_empty()).unwrap_or("hold").to_lowercase())
    })
}
