//! What can be noticed of one turn, and what of that differs between two.

use crate::run::{Call, Effect, Json, Variables, Voice};
use crate::testing::play::{Playing, has_ended};
use crate::testing::runner::keys_of;
use crate::tree::Key;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Observed<'p> {
    pub node: Option<(Key, String)>,
    pub has_ended: bool,
    pub path: Vec<Key>,
    pub variables: Variables,
    pub lines: Vec<Spoken>,
    pub calls: Vec<&'p Call>,
    pub trouble: Option<&'p str>,
    /// The engine's own account of the turn.
    pub reasons: Vec<String>,
}

pub(super) struct Spoken {
    /// With single spaces.
    pub text: String,
    pub voice: Voice,
}

impl Spoken {
    fn is_quoted_in(&self, other: &Self) -> bool {
        // Between single quotes, an apostrophe is written twice.
        (self.voice, other.voice) == (Voice::Scripted, Voice::Described)
            && (other.text.contains(&self.text) || other.text.contains(&self.text.replace('\'', "''")))
    }

    /// A model's recorded words stand for whatever it would make of an instruction.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self.voice, other.voice) {
            (Voice::Model, voice) | (voice, Voice::Model) => voice != Voice::Scripted,
            (own, others) => own == others && self.text == other.text,
        }
    }
}

impl<'p> Observed<'p> {
    /// After a refusal it stands as it did before.
    pub fn of(playing: &'p Playing<'_>, turn: usize) -> Self {
        let so_far = playing.turns.get(..=turn).unwrap_or(&playing.turns);
        let mut seen = Self { has_ended: has_ended(so_far.iter().map(|it| &it.step)), ..Self::default() };
        if let Some(standing) = so_far.last().map(|it| &it.standing) {
            seen.node = standing.place.as_ref().map(|place| (place.node, playing.names.name(place)));
            seen.variables = standing.variables.clone();
            seen.variables.retain(|_, value| !value.is_null());
        }
        let Some(played) = playing.turns.get(turn) else {
            return Self { trouble: playing.refusal.as_ref().map(|it| it.why.as_str()), ..seen };
        };
        seen.path = keys_of(&played.step).collect();
        let unoffered =
            played.offered.as_ref().map(|(_, offered)| format!("The test's choice is not on offer, only {offered}."));
        seen.reasons.extend(unoffered);
        for effect in &played.step.effects {
            match effect {
                Effect::Said { text, voice, .. } if !text.trim().is_empty() => {
                    seen.lines
                        .push(Spoken { text: text.split_whitespace().collect::<Vec<_>>().join(" "), voice: *voice });
                }
                Effect::Called { call, .. } => seen.calls.push(call),
                Effect::Moved { why, .. } | Effect::Stayed { why } | Effect::Warned { text: why, .. }
                    if !why.is_empty() && !seen.reasons.contains(why) =>
                {
                    seen.reasons.push(why.clone());
                }
                _ => {}
            }
        }
        seen
    }
}

pub(super) struct Differences {
    pub in_node: bool,
    /// Those that did not differ in just this way already.
    pub variables: Vec<String>,
    pub in_calls: bool,
    pub in_lines: bool,
    /// Where lines differ, one engine says word for word what the other has a model say.
    pub in_voice: bool,
}

impl Differences {
    pub fn is_only_in_voice(&self) -> bool {
        self.in_lines && self.in_voice && !self.in_node && !self.in_calls && self.variables.is_empty()
    }
}

pub(super) fn differences(sides: &[Observed<'_>; 2], earlier: Option<&[Observed<'_>; 2]>) -> Differences {
    let [one, other] = sides;
    let names = one.variables.keys().chain(other.variables.keys().filter(|name| !one.variables.contains_key(*name)));
    let is_new = |name: &&String| {
        let values = sides.each_ref().map(|side| side.variables.get(*name));
        !is_same(values) && earlier.is_none_or(|it| it.each_ref().map(|side| side.variables.get(*name)) != values)
    };
    Differences {
        in_node: (&one.node, one.has_ended, one.trouble.is_some())
            != (&other.node, other.has_ended, other.trouble.is_some()),
        variables: names.filter(is_new).cloned().collect(),
        in_calls: !one.calls.iter().map(|call| essence(call)).eq(other.calls.iter().map(|call| essence(call))),
        in_voice: one.lines.len() == other.lines.len()
            && one.lines.iter().zip(&other.lines).all(|(a, b)| a.is_like(b) || a.is_quoted_in(b) || b.is_quoted_in(a)),
        in_lines: one.lines.len() != other.lines.len()
            || one.lines.iter().zip(&other.lines).any(|(a, b)| !a.is_like(b)),
    }
}

/// 2 and 2.0 are one number.
pub(super) fn is_same(values: [Option<&Json>; 2]) -> bool {
    match values {
        [Some(Json::Number(one)), Some(Json::Number(other))] if one.is_f64() || other.is_f64() => {
            one.as_f64() == other.as_f64()
        }
        [one, other] => one == other,
    }
}

/// All that the other end could tell, which is not the order of headers or the spacing of JSON.
fn essence(call: &Call) -> impl PartialEq {
    let request = call.request.as_ref().map(|request| {
        let headers: BTreeMap<_, _> =
            request.headers.iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
        let body = request.body.as_ref().map(|body| body.parse::<Json>().map_err(|_| body));
        (request.method.to_uppercase(), &request.url, headers, body)
    });
    (&call.name, &call.input, request)
}
