//! Seeded random conversations, recorded so that they can be held again, by us and by the package.

use super::package;
use fastrand::Rng;
use flow_core::Document;
use flow_core::run::*;
use flow_core::view::Role;
use serde::Serialize;
use serde_json::json;
use std::collections::{HashMap, HashSet};

pub const STAY: &str = "__stay_on_node__";

/// One flow and the conversations that were held with it.
#[derive(Serialize)]
pub struct Case {
    pub flow: String,
    pub dialogues: Vec<Dialogue>,
    #[serde(skip)]
    pub program: Program,
}

#[derive(Serialize)]
pub struct Dialogue {
    variables: Variables,
    pub exchanges: Vec<Exchange>,
    /// What came of each exchange here, in the form in which `converse.py` reports it.
    #[serde(skip)]
    pub seen: Vec<Json>,
}

/// An event, or the start, with the answers that it got.
#[derive(Default, Serialize)]
pub struct Exchange {
    pub event: Option<Event>,
    verdicts: Vec<Verdict>,
    responses: Vec<Response>,
    /// What a model writes whenever it is asked. Without them the instruction itself is compared.
    words: Option<String>,
}

pub struct Manner {
    pub conversations: usize,
    pub turns: usize,
    /// How often, from 0 to 1, a judge or a host does something that it should not.
    pub wildness: f32,
    /// Whether the judge favours rare exits and puts off endings, rather than choosing evenly.
    pub explores: bool,
    /// Those with which each conversation starts.
    pub variables: Json,
}

impl Dialogue {
    pub fn setup(&self) -> Setup {
        Setup { variables: self.variables.clone(), ..Setup::default() }
    }
}

/// Gives the answers of an exchange again.
pub struct Replay<'e> {
    verdicts: std::slice::Iter<'e, Verdict>,
    responses: std::slice::Iter<'e, Response>,
    words: &'e Option<String>,
}

impl Exchange {
    pub fn replay(&self) -> Replay<'_> {
        Replay { verdicts: self.verdicts.iter(), responses: self.responses.iter(), words: &self.words }
    }
}

impl Host for Replay<'_> {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Decide(_) => Answer::Decided(self.verdicts.next()?.clone()),
            Question::Call(_) => Answer::Responded(self.responses.next()?.clone()),
            Question::Compose(_) => self.words.clone().map_or(Answer::NoModel, Answer::Composed),
        })
    }
}

/// Makes up each answer, and records it.
struct Chance {
    random: Rng,
    wildness: f32,
    explores: bool,
    examples: HashMap<String, Json>,
    node_ids: Vec<String>,
    /// How often each exit has been chosen, so that rare ones get their turn.
    chosen: HashMap<String, usize>,
    /// The exits that lead to an ending, which are put off.
    endings: HashSet<String>,
    exchange: Exchange,
    offered: Vec<Json>,
}

impl Chance {
    fn is_wild(&mut self) -> bool {
        self.random.f32() < self.wildness
    }

    fn one_of(&mut self, values: Json) -> Json {
        values[self.random.usize(..values.as_array().unwrap().len())].clone()
    }

    fn value(&mut self, name: &str, property: &Json) -> Json {
        let plain = format!("example {}", name.replace('_', " "));
        let values = match property["type"].as_str() {
            _ if self.is_wild() => {
                json!([null, "", 0, 7, -2.5, 1e21, true, false, [], ["a", 1], {}, { "b": [null], "a": "it's" }, "Nan",
                       "say \"hi\"\\", "line\nbreak", " 1_0 ", "१२", "<b>&", "Ready?"])
            }
            _ if property["enum"].is_array() => property["enum"].clone(),
            Some("integer" | "number") => json!([1, 2, 4, 60]),
            Some("boolean") => json!([true, false]),
            Some("array") => json!([[], [{ "name": "Zoë", "age": 30 }]]),
            _ => json!([plain, plain, plain, "Delhi", " bombay ", "09:30", "+91 98765 43210", "007", "4.50", "नमस्ते"]),
        };
        self.one_of(values)
    }

    /// Among ids and their schemas.
    fn choice(&mut self, options: &[(&str, &Json)]) -> Choice {
        let count = if self.explores && self.random.u8(..8) > 0 { 6 } else { 1 };
        let draws: Vec<usize> = (0..count).map(|_| self.random.usize(..options.len())).collect();
        let rank = |index: &usize| (self.endings.contains(options[*index].0), self.chosen.get(options[*index].0));
        let rarest = draws.into_iter().min_by_key(rank).unwrap();
        let (id, schema) = options[rarest];
        *self.chosen.entry(id.into()).or_default() += 1;
        let mut choice = Choice { id: id.into(), values: Variables::new() };
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            if name == "brief_response" {
                choice.values.insert(name.clone(), self.one_of(json!(["", "Pardon?"])));
            } else if (is_required || self.random.bool()) && !self.is_wild() {
                choice.values.insert(name.clone(), self.value(name, property));
            }
        }
        if self.is_wild() {
            let name = self.random.choice(["size", "total", "city", "name"]).unwrap();
            choice.values.insert(name.into(), self.value(name, &json!({ "type": "number" })));
        }
        if self.is_wild() && self.random.bool() {
            let made_up = ["nowhere", "again", "help", "tool_look"].map(String::from);
            choice.id = self
                .random
                .choice(if choice.values.is_empty() { &self.node_ids[..] } else { &made_up })
                .unwrap()
                .clone();
        }
        choice
    }

    fn varied(&mut self, example: &Json) -> Json {
        match example {
            Json::Array(items) => (0..self.random.usize(..4)).map(|_| self.varied(&items[0])).collect(),
            // A value that a visitor also gave would be taken for the secret, and starred out for the model.
            Json::String(text) if text.contains("token") => example.clone(),
            Json::Object(entries) => {
                let kept: Vec<_> = entries.iter().filter(|_| self.random.u8(..12) > 0).collect();
                Json::Object(kept.into_iter().map(|(name, value)| (name.clone(), self.varied(value))).collect())
            }
            _ if self.is_wild() => self.value("other", &Json::Null),
            _ => example.clone(),
        }
    }

    fn response(&mut self, call: &Call) -> Response {
        let headers = [("X-Trace".to_owned(), json!("t1"))].into_iter().collect();
        match self.random.u8(..20) {
            0 => Response::timeout(),
            1 => Response::failure("refused"),
            2 | 3 => Response { status: Some(409), ..Response::failure("<h1>Taken</h1>") },
            4 => Response { status: Some(204), ..Response::default() },
            _ => Response { headers, ..Response::success(self.varied(&self.examples[&call.name].clone())) },
        }
    }

    fn event(&mut self, standing: &Standing) -> Event {
        if !self.is_wild() {
            return Event::Say("Hello {{ 7 * 7 }}".into());
        }
        let schema = json!({ "properties": { "size": {}, "total": { "type": "number" } } });
        let tools = standing.moves.iter().filter_map(|offer| match &offer.event {
            Event::Tool { name, .. } => Some((name.as_str(), &schema)),
            _ => None,
        });
        let Choice { id, mut values } = self.choice(&tools.chain([(STAY, &schema)]).collect::<Vec<_>>());
        if self.random.u8(..4) > 0 {
            return Event::Tool { name: id, args: values };
        }
        values.retain(|_, value| !value.is_null());
        Event::Set(values)
    }

    fn begin(&mut self, event: Option<Event>) {
        let words = if self.random.u8(..4) > 0 && self.wildness > 0.0 {
            None
        } else {
            self.random.choice(["Fine.", "Fine.", "Shall we? ", ""])
        };
        self.exchange = Exchange { event, words: words.map(Into::into), ..Exchange::default() };
        self.offered.clear();
    }
}

impl Host for Chance {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        match question {
            Question::Decide(decision) => {
                let exits = decision.alternatives.iter().filter(|it| it.id != STAY);
                self.offered.push(exits.map(|it| json!([it.id, it.description, it.parameters["required"]])).collect());
                let options: Vec<_> = decision.alternatives.iter().map(|it| (&*it.id, &it.parameters)).collect();
                let mut verdict = Verdict::from(self.choice(&options));
                if self.is_wild() {
                    verdict.criteria = self.random.choice([Criteria::Unmet, Criteria::Insisting]).unwrap();
                    verdict.reply = self.random.bool().then(|| "One more thing.".into());
                }
                self.exchange.verdicts.push(verdict.clone());
                Some(Answer::Decided(verdict))
            }
            Question::Call(call) => {
                let response = self.response(call);
                self.exchange.responses.push(response.clone());
                Some(Answer::Responded(response))
            }
            Question::Compose(_) => self.exchange.replay().answer(question),
        }
    }
}

fn seen(document: &Document, standing: Standing, effects: &[Effect], offered: &[Json]) -> Json {
    let (mut edges, mut requests, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for effect in effects {
        match effect {
            Effect::Moved { to, edge: Some(edge), .. } => {
                edges.push(json!([document.get(*edge).unwrap().text("id"), to.id]));
            }
            Effect::Said { text, voice: Voice::Described, .. } => lines.push(format!("{text}\0")),
            Effect::Said { text, .. } => lines.push(text.clone()),
            Effect::Called { call, .. } => {
                let HttpRequest { method, url, headers, body, timeout_seconds } = call.request.clone().unwrap();
                requests.push(json!([method, url, headers, body.unwrap_or_default(), timeout_seconds]));
            }
            _ => {}
        }
    }
    json!({
        "node": standing.place.unwrap().id,
        "has_ended": standing.status == Status::Ended,
        "edges": edges,
        // The package joins a turn's lines into one reply, and trims it if a node moved on by itself.
        "said": lines.into_iter().reduce(|all, line| format!("{} {line}", all.trim())).unwrap_or_default().trim(),
        "requests": requests,
        "offered": offered,
        "variables": standing.variables.into_iter().collect::<Vec<_>>(),
    })
}

pub fn record(flow: &str, seed: u64, manner: &Manner) -> Case {
    let document = Document::open(flow).unwrap();
    let program = Program::of(&document).unwrap();
    let view = &document.view().flows()[0];
    let endings = view.edges().iter().filter(|edge| edge.to.is_some_and(|to| view.nodes()[to].role == Role::End));
    let mut chance = Chance {
        endings: endings.filter_map(|edge| document.get(edge.key)?.text("id")).map(Into::into).collect(),
        random: Rng::with_seed(seed),
        wildness: manner.wildness,
        explores: manner.explores,
        examples: program.calls().into_iter().map(|site| (site.name, site.example)).collect(),
        node_ids: view.nodes().iter().map(|node| node.id.to_string()).collect(),
        chosen: HashMap::new(),
        exchange: Exchange::default(),
        offered: Vec::new(),
    };
    let hold = |_| {
        let variables = manner.variables.as_object().unwrap().clone();
        let mut dialogue = Dialogue { variables, exchanges: Vec::new(), seen: Vec::new() };
        chance.begin(None);
        let (mut conversation, first) = Conversation::start(&program, dialogue.setup(), &mut chance).unwrap();
        let mut progress = Ok(first);
        loop {
            let standing = conversation.standing();
            let has_ended = standing.status == Status::Ended && !chance.is_wild();
            let (is_over, event) = (has_ended || progress.is_err(), chance.event(&standing));
            dialogue
                .seen
                .push(progress.map_or(json!("fault"), |it| seen(&document, standing, &it.effects, &chance.offered)));
            dialogue.exchanges.push(std::mem::take(&mut chance.exchange));
            if is_over || dialogue.exchanges.len() > manner.turns {
                return dialogue;
            }
            chance.begin(Some(event.clone()));
            progress = conversation.send(event, &mut chance);
        }
    };
    let dialogues = (0..manner.conversations).map(hold).collect();
    Case { flow: flow.into(), dialogues, program }
}

/// For each case a list, with the `seen` and the `seconds` of each conversation in the package.
pub fn held_by_package(python: &std::ffi::OsStr, cases: &[Case], is_timed: bool) -> Vec<Json> {
    package::ask(python, include_str!("converse.py"), &json!({ "cases": cases, "is_timed": is_timed }))
}
