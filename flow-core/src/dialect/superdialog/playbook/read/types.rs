//! The types of a playbook's fields, taken as leniently as Pydantic takes them.

use super::Faults;
use crate::check::names::{listed, quoted};
use crate::check::shared::common::{MISSING_FIELD, UNKNOWN_VALUE, WRONG_TYPE};
use crate::dialect::pydantic::{lax_bool, lax_integer, loaded_entries};
use crate::tree::At;
use Type::{Any, Choice, Flag, List, Map, Model, Number, Optional, Outcome, Text, Tries, Whole};
use serde_json::Value as Json;

const MOST_RETRIES: i64 = 10;

#[derive(Clone, Copy)]
enum Type {
    Text,
    Flag,
    Whole,
    Number,
    Tries,
    Any,
    Outcome,
    Choice(&'static [&'static str]),
    Optional(&'static Type),
    List(&'static Type),
    Map(&'static Type),
    /// What it is called, the fields that it needs, and the others.
    Model(&'static str, Fields, Fields),
}

type Fields = &'static [(&'static str, Type)];

const TEXTS: Type = List(&Text);
const MAYBE_TEXT: Type = Optional(&Text);

const SLOT: Type = Model(
    "slot",
    &[],
    &[
        ("type", Choice(&["str", "int", "float", "bool", "date", "enum", "array", "object"])),
        ("required", Flag),
        ("values", Optional(&TEXTS)),
        ("authoritative", Flag),
        ("invalidates", TEXTS),
        ("description", Text),
    ],
);

const RULE: Type = Model(
    "rule",
    &[("when", Text), ("to", Text)],
    &[("judge", Choice(&["llm", "expr"])), ("requires", TEXTS), ("set", Map(&Any))],
);

const CHECKPOINT: Type = Model(
    "checkpoint",
    &[("id", Text)],
    &[
        ("goal", Text),
        ("slots", Map(&SLOT)),
        ("guidance", Text),
        ("say_verbatim", MAYBE_TEXT),
        ("never_say", TEXTS),
        ("advance_when", List(&RULE)),
        ("gate", Choice(&["soft", "hard"])),
        ("auto", Flag),
        ("pipeline", MAYBE_TEXT),
        ("on_enter", TEXTS),
        ("on_failure", MAYBE_TEXT),
        ("terminal", Flag),
        ("outcome", MAYBE_TEXT),
        ("turn_budget", Optional(&Whole)),
    ],
);

const TOOL: Type = Model(
    "tool",
    &[("id", Text)],
    &[
        ("type", Choice(&["http", "python"])),
        ("method", Text),
        ("url", Text),
        ("headers", Map(&Text)),
        ("body", Map(&Any)),
        ("store_response_as", MAYBE_TEXT),
        ("env_updates", Map(&Text)),
        ("run_once", Flag),
        ("when", MAYBE_TEXT),
        ("timeout", Number),
        ("ttl_seconds", Optional(&Number)),
        ("on_expire", MAYBE_TEXT),
        ("args", Map(&SLOT)),
    ],
);

const RETRY: Type = Model("retry", &[], &[("retry", Tries), ("on_exhaust", MAYBE_TEXT)]);
const STEP: Type = Model("step", &[("tool", Text)], &[("on", Map(&Outcome))]);
const SILENCE: Type = Model("policy", &[], &[("max_prompts", Whole), ("prompts", TEXTS), ("then", Text)]);
const MIDDLEWARE: Type =
    Model("middleware", &[], &[("on_status", Whole), ("refresh_with", Text), ("then", Choice(&["replay"]))]);
const INTERRUPT: Type = Model(
    "interrupt",
    &[("id", Text), ("when", Text), ("to", Text)],
    &[("judge", Choice(&["llm", "event"])), ("resume", Flag)],
);

const PLAYBOOK: Type = Model(
    "playbook",
    &[("journeys", Map(&Model("journey", &[("checkpoints", List(&CHECKPOINT))], &[])))],
    &[
        ("persona", Text),
        ("dispatch", List(&Model("route", &[("intent", Text), ("to", Text)], &[("requires", TEXTS)]))),
        ("tools", List(&TOOL)),
        ("pipelines", List(&Model("pipeline", &[("id", Text), ("steps", List(&STEP))], &[]))),
        ("handlers", List(&Model("handler", &[("id", Text), ("on", Text), ("pipeline", Text)], &[]))),
        ("interrupts", List(&INTERRUPT)),
        ("policies", Model("set of policies", &[], &[("silence", Optional(&SILENCE))])),
        ("middleware", Optional(&MIDDLEWARE)),
        ("env", Map(&Text)),
        ("views", Map(&Text)),
        ("initial", MAYBE_TEXT),
    ],
);

/// The playbook as data of exactly the model's types, unless there are faults.
pub fn load<'t>(text: &'t str, root: At<'t>, faults: &mut Faults<'t>) -> Json {
    Loader { text, faults }.value(root, PLAYBOOK)
}

struct Loader<'t, 'f> {
    text: &'t str,
    faults: &'f mut Faults<'t>,
}

impl<'t> Loader<'t, '_> {
    /// A flow's YAML takes a bare `yes` or `off` for a boolean, but a playbook's does not.
    fn text_of(&self, at: At<'t>) -> Option<&'t str> {
        let written = || self.text.get(at.span().value_start as usize..at.span().end as usize)?.split(' ').next_back();
        let is_word = |word: &&str| ["yes", "no", "on", "off"].iter().any(|it| word.eq_ignore_ascii_case(it));
        at.as_str().or_else(|| at.as_bool().and_then(|_| written()).filter(is_word))
    }

    fn entries(&mut self, map: At<'t>, of: Type) -> Json {
        loaded_entries(map).into_iter().map(|entry| (entry.name(), self.value(entry, of))).collect()
    }

    fn value(&mut self, at: At<'t>, wanted: Type) -> Json {
        let (found, noun): (Option<Json>, _) = match wanted {
            Optional(_) if at.is_null() => return Json::Null,
            Optional(inner) => return self.value(at, *inner),
            Outcome => return self.value(at, if at.is_map() { RETRY } else { Text }),
            Any if at.is_map() => return self.entries(at, Any),
            Any if at.is_list() => return self.value(at, List(&Any)),
            Any => return self.text_of(at).map_or_else(|| at.to_json(), Into::into),
            Choice(choices) => return self.choice(at, choices),
            Text => (self.text_of(at).map(Into::into), "text"),
            Flag => (lax_bool(at).map(Into::into), "true or false"),
            Whole => (lax_integer(at).map(Into::into), "a whole number"),
            Tries => (lax_integer(at).filter(|it| (0..=MOST_RETRIES).contains(it)).map(Into::into), "from 0 to 10"),
            Number => {
                let number = at.as_f64().or(at.as_bool().map(f64::from)).or_else(|| at.as_str()?.trim().parse().ok());
                (number.filter(|number| number.is_finite()).map(Into::into), "a number")
            }
            List(of) => (at.is_list().then(|| at.items().map(|item| self.value(item, *of)).collect()), "a list"),
            Map(of) => (at.is_map().then(|| self.entries(at, *of)), "a map"),
            Model(noun, needed, others) => (at.is_map().then(|| self.model(at, noun, needed, others)), "a map"),
        };
        found.unwrap_or_else(|| {
            let subject = match at.parent() {
                None => "a playbook".into(),
                Some(list) if list.is_list() => format!("each item of {}", quoted(list.name())),
                Some(_) => quoted(at.name()),
            };
            let is = at.as_shown().map_or_else(|| at.value().noun().into(), quoted);
            let advice = if noun == "text" && at.as_shown().is_some() { "; put it in quotes" } else { "" };
            self.faults.report(&WRONG_TYPE, at, format!("{subject} must be {noun}, but this is {is}{advice}"));
            Json::Null
        })
    }

    fn choice(&mut self, at: At<'t>, choices: &[&str]) -> Json {
        if !at.as_str().is_some_and(|text| choices.contains(&text)) {
            let message = format!("{} must be one of {}", quoted(at.name()), listed(choices.iter().copied()));
            self.faults.report(&UNKNOWN_VALUE, at, message);
        }
        at.to_json()
    }

    fn model(&mut self, at: At<'t>, noun: &str, needed: Fields, others: Fields) -> Json {
        for (name, _) in needed.iter().filter(|(name, _)| at.get(name).is_none()) {
            self.faults.report(&MISSING_FIELD, at, format!("this {noun} needs `{name}`"));
        }
        needed.iter().chain(others).filter_map(|&(name, of)| Some((name, self.value(at.get(name)?, of)))).collect()
    }
}
