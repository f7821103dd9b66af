//! Actions whose request, or whose handling of the answer, is not what it seems.

use super::texts::{Names, RESULT_PARTS};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::is_on;
use crate::dialect::superdialog::loaded::{Loaded, body, put, text};
use crate::dialect::superdialog::references::jinja;
use crate::edit::Address;
use crate::naming::unused_name;
use crate::references::lexer::{Escape, Lexeme, is_word_letter, lex};
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

pub const ALWAYS_TRUE_CONDITION: Rule = Rule {
    code: "always-true-condition",
    severity: Severity::Warning,
    title: "Action condition that never stops it",
    about: "An action is skipped only when its `condition` comes out blank. `{{ a == b }}` comes out as `False`, and \
            plain words as themselves, so the request is made.",
};

pub const RUN_ONCE_NOT_STORED: Rule = Rule {
    code: "run-once-not-stored",
    severity: Severity::Warning,
    title: "Action that runs more than once",
    about: "`run_once` works by looking for the saved answer, so it does nothing without `store_response_as`.",
};

pub const BODY_NOT_JSON: Rule = Rule {
    code: "body-not-json",
    severity: Severity::Warning,
    title: "Body that is not sent as JSON",
    about: "Only a JSON object is sent as JSON. A list is not sent at all, and an object with a mistake in it is sent \
            as plain text.",
};

pub const TEXT_SENT_AS_NUMBER: Rule = Rule {
    code: "text-sent-as-number",
    severity: Severity::Warning,
    title: "Text that is sent as a number",
    about: "Text in a body that looks like a number is sent as one, unless `string_fields` names it. A phone number \
            or a code loses its leading zeros and its plus sign.",
};

pub const BAD_RESULT_PATH: Rule = Rule {
    code: "bad-result-path",
    severity: Severity::Warning,
    title: "Path that finds nothing in the answer",
    about: "An action's result has `status`, `success`, `headers` and, for the answer itself, `data`. A \
            `result_path` goes through names only, not lists. Any other path finds nothing, without a word.",
};

pub const CACHED_REQUEST: Rule = Rule {
    code: "cached-request",
    severity: Severity::Hint,
    title: "Request that is not made again",
    about: "The default adapter keeps the answer to a successful GET for the whole conversation. A node that loops \
            to ask the same address again gets the first answer each time.",
};

pub fn check(flow: &Loaded<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    for action in flow.actions() {
        action.get("condition").into_iter().for_each(|entry| condition(entry, found));
        run_once(action, names, found);
        body(action).into_iter().for_each(|entry| sent_body(action, entry, found));
        action.list("env_updates").filter_map(|copy| copy.get("result_path")).for_each(|path| result_path(path, found));
    }
    cached(flow, names, found);
}

fn condition(entry: At<'_>, found: &mut Diagnostics) {
    let written = text(Some(entry)).trim();
    let inside =
        written.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).filter(|inside| !inside.contains("{{"));
    let only_if = |test: &str| [Repair::set(entry, format!("{{% if {} %}}yes{{% endif %}}", test.trim()))];
    let label = "Skip the request unless it holds";
    if let Some(test) =
        inside.filter(|inside| is_true_or_false(inside) && super::jinja_syntax::of_guard(inside).is_none())
    {
        let message =
            "when this does not hold it comes out as `False`, which is not blank, so the request is made anyway";
        found.report(&ALWAYS_TRUE_CONDITION, entry.key(), message).fix(Fix::sure(label, only_if(test)));
    } else if !written.is_empty() && !written.contains('{') {
        let message = "this is plain text and never comes out blank, so the request is always made";
        let fix = super::jinja_syntax::of_guard(written).is_none().then(|| Fix::offered(label, only_if(written)));
        found.report(&ALWAYS_TRUE_CONDITION, entry.key(), message).fix(fix);
    }
}

/// Whether the expression is a comparison or a test, rather than a value that may be blank.
fn is_true_or_false(expression: &str) -> bool {
    let (mut depth, mut is_test) = (0i32, expression.trim_end().ends_with(".success"));
    for (lexeme, _) in lex(expression, 0, Escape::Backslash) {
        match lexeme {
            Lexeme::Sign('(' | '[') => depth += 1,
            Lexeme::Sign(')' | ']') => depth -= 1,
            Lexeme::Word("if" | "and" | "or") if depth == 0 && !is_test => return false,
            Lexeme::Word("if" | "or") if depth == 0 => return false,
            Lexeme::Sign('=' | '<' | '>') | Lexeme::Word("not" | "in" | "is") if depth == 0 => is_test = true,
            _ => {}
        }
    }
    is_test
}

fn run_once(action: At<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    let is_idle = is_on(action, "run_once") && text(action.get("store_response_as")).is_empty();
    if let Some(flag) = action.get("run_once").filter(|_| is_idle) {
        let id = text(action.get("id")).replace(|letter| !is_word_letter(letter), "_");
        let name = unused_name(&format!("{id}_result"), |name| names.has(name));
        let fix = Fix::sure(format!("Save its answer as {}", quoted(&name)), [put(action, "store_response_as", name)]);
        let message =
            "this action runs every time: `run_once` works only if its answer is saved with `store_response_as`";
        found.report(&RUN_ONCE_NOT_STORED, flag.key(), message).fix(fix);
    }
}

/// The template with `value` for each `{{…}}`.
fn filled_with(template: &str, value: &str) -> String {
    let prose = jinja::template(template, &mut Vec::new());
    prose.into_iter().map(|range| &template[range]).collect::<Vec<_>>().join(value)
}

/// What stands for a variable's value in a body: valid JSON both inside and outside quotes.
const SOME_VALUE: &str = "918273";

fn sent_body(action: At<'_>, entry: At<'_>, found: &mut Diagnostics) {
    let written = if entry.is_map() { entry.to_json().to_string() } else { text(Some(entry)).trim().into() };
    if !written.starts_with(['{', '[']) || written.starts_with("{{") || written.contains("{%") || written.contains("{#")
    {
        return;
    }
    let read = |value| serde_json::from_str::<Json>(&filled_with(&written, value));
    match read(SOME_VALUE).or_else(|fault| read("").map_err(|_| fault)) {
        Ok(Json::Array(_)) => {
            found.report(&BODY_NOT_JSON, entry.key(), "SuperDialog sends no body at all when it is a JSON list");
        }
        Ok(sent) => numbers(action, entry, &sent, found),
        Err(fault) if written.starts_with('{') && super::jinja_syntax::of_template(&written).is_none() => {
            let message = format!("this body is not valid JSON ({fault}), so it is sent as plain text");
            found.report(&BODY_NOT_JSON, entry.key(), message);
        }
        Err(_) => {}
    }
}

/// Whether a field of that name holds digits that are no quantity.
fn is_code(name: &str) -> bool {
    const WORDS: [&str; 10] =
        ["phone", "mobile", "telephone", "zip", "zipcode", "postcode", "postal", "pin", "pincode", "otp"];
    name.split(['_', '-']).any(|word| WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

fn numbers(action: At<'_>, entry: At<'_>, sent: &Json, found: &mut Diagnostics) {
    let mut kept: FxHashSet<&str> = action.list("string_fields").filter_map(At::as_str).collect();
    let (mut maps, mut changed) = (vec![sent], Vec::new());
    while let Some(map) = maps.pop() {
        for (name, value) in map.as_object().into_iter().flatten() {
            let digits = value.as_str().unwrap_or_default();
            let loses_a_sign = digits.len() > 1 && digits.starts_with(['0', '+']) && digits.parse::<i128>().is_ok();
            if (loses_a_sign || (digits == SOME_VALUE && is_code(name))) && kept.insert(name) {
                changed.push(name.as_str());
            } else if value.is_object() && !kept.contains(name.as_str()) {
                maps.push(value);
            }
        }
    }
    if !changed.is_empty() {
        let to = Address::new(action.key(), &["string_fields"]);
        let repairs = changed.iter().map(|name| Repair::Append { to: to.clone(), name: None, value: (*name).into() });
        let names = listed(changed.iter().copied());
        let message = format!("digits in {names} are sent as a number, without any leading zero or plus sign");
        found.report(&TEXT_SENT_AS_NUMBER, entry.key(), message).fix(Fix::offered("Send as text", repairs));
    }
}

fn result_path(entry: At<'_>, found: &mut Diagnostics) {
    let Some(path) = entry.as_str() else { return };
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let is_index = |step: &str| step.contains('[') || step == "0";
    let (why, meant) = if path.split('.').any(is_index) {
        ("a path cannot go into a list", None)
    } else if first == "headers" && rest.contains(char::is_uppercase) {
        ("the names of headers are kept in small letters", Some(path.to_lowercase()))
    } else if !RESULT_PARTS.contains(&first) {
        let inside = if ["$", "body", "response", "result"].contains(&first) && !rest.is_empty() { rest } else { path };
        let meant = format!("data.{}", inside.strip_prefix("data.").unwrap_or(inside));
        ("the answer is under `data`", Some(meant).filter(|_| !path.is_empty()))
    } else {
        return;
    };
    let fix = meant.map(|meant| Fix::offered(format!("Change it to {}", quoted(&meant)), [Repair::set(entry, meant)]));
    found
        .report(&BAD_RESULT_PATH, entry.key(), format!("this finds nothing, so the variable is not set: {why}"))
        .fix(fix);
}

/// Finds a node that asks a fixed address on arriving, and that is left for a node which leads straight back.
fn cached(flow: &Loaded<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    let is_fixed = |action: &At<'_>| {
        let (url, mut tokens) = (text(action.get("url")), Vec::new());
        jinja::template(url, &mut tokens);
        !tokens.into_iter().any(|token| names.collected.contains(&url[token.range]))
    };
    let gets = flow.actions().filter(|action| action.text("method") == Some("GET") && !is_on(*action, "run_once"));
    let fixed: FxHashSet<&str> = gets.filter(is_fixed).filter_map(|action| action.text("id")).collect();
    if fixed.is_empty() {
        return;
    }
    let links: FxHashMap<_, _> = flow.exits().map(|exit| ((exit.edge.from, exit.edge.to), exit.at.key())).collect();
    for step in &flow.steps {
        let calls = flow.native_list(step.at, "actions").filter_map(|call| call.get("action_id"));
        let Some(call) = calls.into_iter().find(|id| fixed.contains(text(Some(*id)))) else { continue };
        let away = step.exits.iter().filter(|exit| exit.edge.to != exit.edge.from);
        let mut round = away.filter_map(|exit| Some([exit.at.key(), *links.get(&(exit.edge.to, exit.edge.from))?]));
        if let Some(path) = round.next() {
            let message = format!(
                "when the conversation comes back here, {} is not requested again: its first answer is reused",
                quoted(text(Some(call)))
            );
            found.report(&CACHED_REQUEST, call.key(), message).path([step.at.key()].into_iter().chain(path).collect());
        }
    }
}
