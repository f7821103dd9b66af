//! A turn that differs, in words and as a table.

use super::observed::{Differences, Observed, Spoken, is_same};
use super::{Aspect, Parting, Row, Side};
use crate::check::names::quoted;
use crate::preview::values;
use crate::run::{Call, Event, Json, Mode, Voice};
use crate::secrets::Secrets;
use crate::testing::record::mask;

/// Of a line in the table.
const LONGEST: usize = 240;
/// How much of a long line is shown before the place where it differs.
const LEAD: usize = 60;
const MOST_NAMED: usize = 8;

pub(super) struct Teller<'t> {
    pub modes: [&'static Mode; 2],
    pub sides: &'t [Observed<'t>; 2],
    pub secrets: &'t Secrets,
}

impl Teller<'_> {
    /// None if nothing differs.
    pub fn parting(
        &self,
        step: Option<usize>,
        event: Option<&Event>,
        found: &Differences,
        after: usize,
    ) -> Option<Parting> {
        let aspects = [
            (Aspect::Node, found.in_node),
            (Aspect::Variables, !found.variables.is_empty()),
            (Aspect::Calls, found.in_calls),
            (Aspect::Lines, found.in_lines),
        ];
        let aspects: Vec<Aspect> =
            aspects.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect)).collect();
        let event = match event {
            _ if aspects.is_empty() => return None,
            None => String::new(),
            Some(Event::Say(words)) => format!("“{}”", cut(&self.secrets.mask(words), 0, LEAD)),
            Some(Event::Tool { name, .. }) => format!("taking {name}"),
            Some(other) => cut(&self.secrets.mask(&Json::from(other.clone()).to_string()), 0, LEAD),
        };
        let (why, sides) = (self.secrets.mask(&self.why(found)), [0, 1].map(|side| self.side(side)));
        Some(Parting { step, event, why, aspects, after, sides, rows: self.rows(found) })
    }

    fn why(&self, found: &Differences) -> String {
        if found.in_node {
            let [one, other] = [0, 1].map(|index| {
                let side = &self.sides[index];
                let node = side.node.as_ref().map_or("no node".into(), |(_, id)| quoted(id));
                let deed = match side {
                    Observed { trouble: Some(_), .. } => "refuses the step".into(),
                    Observed { has_ended: true, .. } => format!("ends at {node}"),
                    _ if side.path.is_empty() => format!("stays at {node}"),
                    _ => format!("goes to {node}"),
                };
                format!("{} engine {deed}", self.modes[index].label.to_lowercase())
            });
            return format!("The {one}, but the {other}.");
        }
        if found.is_only_in_voice() {
            return "One says word for word what the other tells a model to say. Later turns like this are not listed."
                .into();
        }
        let variables = match &found.variables[..] {
            [] => None,
            [only] => Some(format!("the variable {}", quoted(only))),
            several => Some(format!("{} variables", several.len())),
        };
        let others =
            [found.in_calls.then(|| "the outside calls".into()), found.in_lines.then(|| "what is said".into())];
        let mut parts: Vec<String> = [variables].into_iter().chain(others).flatten().collect();
        let last = parts.pop().unwrap_or_default();
        let and = if parts.is_empty() { "" } else { " and " };
        format!("They reach the same node, but differ in {}{and}{last}.", parts.join(", "))
    }

    fn side(&self, index: usize) -> Side {
        let seen = &self.sides[index];
        let lines = |is_described: bool| {
            let lines = seen.lines.iter().filter(|line| (line.voice == Voice::Described) == is_described);
            lines.map(|line| self.secrets.mask(&line.text)).collect()
        };
        let mut variables = seen.variables.clone();
        variables.iter_mut().for_each(|(name, value)| mask(name, value, self.secrets));
        let (node, id) = seen.node.clone().unzip();
        Side {
            mode: self.modes[index].id.into(),
            node,
            id,
            has_ended: seen.has_ended,
            path: seen.path.clone(),
            variables,
            said: lines(false),
            described: lines(true),
            calls: seen.calls.iter().map(|call| self.secrets.mask(&request(call))).collect(),
            trouble: seen.trouble.map(|why| self.secrets.mask(why)),
        }
    }

    fn rows(&self, found: &Differences) -> Vec<Row> {
        let [one, other] = self.sides;
        let node = |side: &Observed<'_>| {
            let ended = if side.has_ended { " (ended)" } else { "" };
            side.node.iter().map(|(_, id)| format!("{id}{ended}")).collect()
        };
        let mut rows =
            vec![self.row("Node", (&one.node, one.has_ended) != (&other.node, other.has_ended), "None", node)];
        if found.in_node {
            let account =
                |side: &Observed<'_>| side.trouble.map(String::from).into_iter().chain(side.reasons.clone()).collect();
            rows.push(Row { is_prose: true, ..self.row("Why", true, "No reason given", account) });
        }
        let value =
            |side: &Observed<'_>, name: &str| side.variables.get(name).map(|it| values::masked(self.secrets, name, it));
        for name in &found.variables {
            rows.push(self.row(&quoted(name), true, "Not set", |side| Vec::from_iter(value(side, name))));
        }
        if !one.calls.is_empty() || !other.calls.is_empty() {
            rows.push(
                self.row("Calls", found.in_calls, "None", |side| side.calls.iter().map(|call| request(call)).collect()),
            );
        }
        rows.push(self.row("Says", found.in_lines, "Nothing", |side| side.lines.iter().map(line).collect()));
        let shared = one.variables.iter().filter(|(name, held)| is_same([Some(held), other.variables.get(*name)]));
        let shared: Vec<&String> = shared.map(|(name, _)| name).collect();
        if !shared.is_empty() {
            let entry = |name: &&String| format!("{name} = {}", cut(&value(one, name).unwrap_or_default(), 0, LEAD));
            let more = shared.len().checked_sub(MOST_NAMED + 1).map(|more| format!("and {} more", more + 1));
            let entries: Vec<String> = shared.iter().rev().take(MOST_NAMED).map(entry).chain(more).collect();
            let label = if found.variables.is_empty() { "Variables" } else { "Other variables" };
            rows.push(self.row(label, false, "", |_| entries.clone()));
        }
        rows
    }

    fn row(&self, label: &str, differs: bool, none: &str, lines: impl Fn(&Observed<'_>) -> Vec<String>) -> Row {
        let whole =
            self.sides.each_ref().map(|side| Vec::from_iter(lines(side).iter().map(|it| self.secrets.mask(it))));
        let cells = [0, 1].map(|side| {
            let shown = |(index, text): (usize, &String)| {
                let beside = whole[1 - side].get(index).filter(|other| *other != text);
                let alike =
                    beside.map_or(0, |other| text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count());
                cut(text, if alike + LEAD > LONGEST { alike - LEAD } else { 0 }, LONGEST)
            };
            if whole[side].is_empty() { vec![none.into()] } else { whole[side].iter().enumerate().map(shown).collect() }
        });
        Row { label: label.into(), differs, is_prose: false, cells }
    }
}

fn line(Spoken { text, voice }: &Spoken) -> String {
    if *voice == Voice::Described { format!("Instruction: {text}") } else { format!("“{text}”") }
}

fn request(call: &Call) -> String {
    let Some(request) = &call.request else { return format!("{} {}", call.name, values::body_text(&call.input)) };
    let body = request.body.iter().cloned();
    let headers = request.headers.iter().map(|(name, value)| format!("{name}: {value}"));
    let first = format!("{}: {} {}", call.name, request.method, request.url);
    [first].into_iter().chain(body).chain(headers).collect::<Vec<_>>().join(" · ")
}

fn cut(text: &str, from: usize, most: usize) -> String {
    let mut rest = text.chars().skip(from);
    let kept: String = rest.by_ref().take(most).collect();
    [if from > 0 { "…" } else { "" }, &kept, rest.next().map_or("", |_| "…")].concat()
}
