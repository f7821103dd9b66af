//! A conversation's effects as lines to read.

use super::tape::Tape;
use super::values::{body_text, masked};
use crate::document::Document;
use crate::run::{Call, CallKind, Criteria, Effect, Event, Mocks, Outcome, Place, Response, Variables, Voice};
use crate::secrets::Secrets;
use crate::tree::Key;
use crate::words::shortened;
use serde::{Deserialize, Serialize};

/// Of a value in a line. The list of variables has all of it.
const VALUE_CHARS: usize = 160;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// What led to it, for `Act::Back` and `Act::Again`. None is the start.
    pub stop: Option<usize>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    /// What the visitor said, tapped or filled in.
    Visitor {
        text: String,
        values: Vec<(String, String)>,
    },
    /// What an operator, the host or time did.
    Acted {
        text: String,
        values: Vec<(String, String)>,
    },
    Decided {
        text: String,
        values: Vec<(String, String)>,
    },
    Agent {
        text: String,
        voice: Voice,
    },
    Traces(Vec<Trace>),
    Warning {
        node: Option<Key>,
        text: String,
    },
    Call(Box<Exchange>),
    Ended(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub kind: TraceKind,
    pub node: Option<Key>,
    /// The node entered, or the variable set.
    pub subject: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraceKind {
    Moved,
    Stayed,
    Set,
    Noted,
}

/// An outside call, without secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub node: Key,
    pub kind: CallKind,
    pub name: String,
    pub request: String,
    pub outcome: Outcome,
    pub status: Option<u16>,
    pub response: String,
    pub lacks_mock: bool,
}

/// The lines that the page has.
#[derive(Default)]
pub(super) struct Transcript {
    steps: Vec<Vec<Line>>,
}

impl Transcript {
    /// How many lines stay, and those that follow them.
    pub fn follow(&mut self, tape: Option<&mut Tape>, writer: &Writer<'_>) -> (usize, Vec<Line>) {
        let Some(tape) = tape else {
            self.steps.clear();
            return (0, Vec::new());
        };
        let unchanged = tape.take_unchanged().min(self.steps.len());
        let old = self.steps.split_off(unchanged);
        self.steps.extend((unchanged..tape.steps().len()).map(|step| writer.lines(tape, step)));
        let (settled, new) = self.steps.split_at(unchanged);
        let same = old.iter().flatten().zip(new.iter().flatten()).take_while(|(old, new)| old == new).count();
        (settled.iter().map(Vec::len).sum::<usize>() + same, new.iter().flatten().skip(same).cloned().collect())
    }
}

pub(super) struct Writer<'w> {
    pub document: Option<&'w Document>,
    pub secrets: &'w Secrets,
    pub mocks: &'w Mocks,
}

impl Writer<'_> {
    fn lines(&self, tape: &Tape, index: usize) -> Vec<Line> {
        let step = &tape.steps()[index];
        let opening = step.event.as_ref().zip(tape.opening_of(index));
        let opening = opening.map(|(event, (stop, label))| Line { stop: Some(stop), body: self.event(event, label) });
        let mut lines = Vec::from_iter(opening);
        for (place, effect) in step.effects.iter().enumerate() {
            let Some(body) = self.effect(effect) else { continue };
            let is_repeated = matches!(body, Body::Warning { .. }) && lines.iter().any(|line| line.body == body);
            match (lines.last_mut(), body) {
                _ if is_repeated => {}
                (Some(Line { body: Body::Traces(traces), .. }), Body::Traces(more)) => traces.extend(more),
                (_, body) => lines.push(Line { stop: tape.cause_of(index, place), body }),
            }
        }
        lines
    }

    fn event(&self, event: &Event, label: Option<&str>) -> Body {
        let labelled = |otherwise: String| label.map_or(otherwise, Into::into);
        let acted = |text, values| Body::Acted { text, values: self.values(values) };
        let none = Variables::new();
        match event {
            Event::Say(text) => Body::Visitor { text: text.clone(), values: Vec::new() },
            Event::Ui { action, data } if action == Event::FORM_SUBMIT => {
                Body::Visitor { text: "Sent the form".into(), values: self.values(data) }
            }
            Event::Ui { action, data } => {
                let values = self.values(if label.is_some() { &none } else { data });
                Body::Visitor { text: labelled(action.clone()), values }
            }
            Event::Tool { name, args } => acted(labelled(format!("Called `{name}`")), args),
            Event::Resume(variables) => acted(labelled("Resumed".into()), variables),
            Event::Approve(decision) => acted(format!("The operator chose “{}”", labelled(decision.clone())), &none),
            Event::Wait(seconds) => acted(format!("{} passed", duration(*seconds)), &none),
            Event::Set(_) => acted("Set by hand".into(), &none),
            Event::SwitchFlow { flow, .. } => acted(labelled(format!("Switched to `{flow}`")), &none),
        }
    }

    fn effect(&self, effect: &Effect) -> Option<Body> {
        let mask = |text: &str| self.secrets.mask(text);
        let trace = |kind, node, subject, text| Body::Traces(vec![Trace { kind, node, subject, text }]);
        Some(match effect {
            Effect::Moved { to, why, .. } => {
                trace(TraceKind::Moved, Some(to.node), title(self.document, to), mask(why))
            }
            Effect::Stayed { why } => trace(TraceKind::Stayed, None, String::new(), mask(why)),
            Effect::Noted { node, text } => trace(TraceKind::Noted, *node, String::new(), mask(text)),
            Effect::Set { name, value } => {
                let shown = |value| format!("= {}", shortened(&masked(self.secrets, name, value), VALUE_CHARS));
                trace(TraceKind::Set, None, name.clone(), value.as_ref().map_or("removed".into(), shown))
            }
            Effect::Said { text, .. } if text.trim().is_empty() => return None,
            Effect::Said { text, voice, .. } => Body::Agent { text: text.trim().into(), voice: *voice },
            Effect::Decided { label, verdict, .. } => {
                let remark = match verdict.criteria {
                    Criteria::Met => "",
                    Criteria::Unmet => " (criteria not met)",
                    Criteria::Insisting => " (the visitor insists)",
                };
                Body::Decided { text: format!("{label}{remark}"), values: self.values(&verdict.choice.values) }
            }
            Effect::Called { call, response } => Body::Call(Box::new(self.exchange(call, response))),
            Effect::Warned { node, text } => Body::Warning { node: *node, text: mask(text) },
            Effect::Ended { why, .. } => Body::Ended(mask(why)),
            Effect::Sent(_) => return None,
        })
    }

    fn values(&self, values: &Variables) -> Vec<(String, String)> {
        values
            .iter()
            .map(|(name, value)| (name.clone(), shortened(&masked(self.secrets, name, value), VALUE_CHARS)))
            .collect()
    }

    fn exchange(&self, call: &Call, response: &Response) -> Exchange {
        let request = match &call.request {
            Some(request) => {
                let headers: String =
                    request.headers.iter().map(|(name, value)| format!("\n{name}: {value}")).collect();
                let body = request.body.as_ref().map(|body| format!("\n\n{body}")).unwrap_or_default();
                format!("{} {}{headers}{body}", request.method, request.url)
            }
            None => body_text(&call.input),
        };
        Exchange {
            node: call.node,
            kind: call.kind,
            name: call.name.clone(),
            request: self.secrets.mask(&request),
            outcome: response.outcome,
            status: response.status,
            response: self.secrets.mask(&body_text(&response.body)),
            lacks_mock: !self.mocks.contains_key(&call.name) && *response == Response::mocked(self.mocks, call),
        }
    }
}

pub(super) fn title(document: Option<&Document>, place: &Place) -> String {
    let title = document.and_then(|it| it.view().node(place.node)).map(|(_, node)| node.title.to_string());
    title.filter(|title| !title.is_empty()).unwrap_or_else(|| place.id.to_string())
}

fn duration(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let fits = |(length, _): &(u64, &str)| seconds > 0 && seconds.is_multiple_of(*length);
    let (length, unit) = units.into_iter().find(fits).unwrap_or((1, "second"));
    crate::words::counted(usize::try_from(seconds / length).unwrap_or(usize::MAX), unit)
}
