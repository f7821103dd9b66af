//! Seeded conversations beside those of the real package's playbook runtime.

use super::{compiled, expressions, made_up, program, program_of};
use crate::superdialog::{package, tangles, template};
use crate::support::corpus;
use fastrand::Rng;
use flow_core::Document;
use flow_core::run::*;
use serde::Serialize;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// Words by which the engine tells of each of its branches.
const BRANCHES: &[&str] = &[
    "The director chose to go",
    "The director chose the interrupt",
    "has been left before",
    "The director has no choice",
    "The first rule that leads to",
    "confirmed.",
    "no such slot",
    "only a rule may set it",
    "does not fit the slot",
    "There is no model",
    "so no model is asked",
    "The pipeline succeeded",
    "The pipeline failed",
    "moves on by itself",
    "at most 8 moves",
    "told to wrap up",
    "so it gave up",
    "is an ending",
    "The conversation has ended",
    "runs only once",
    "its condition does not hold",
    "cannot read its condition",
    "template error",
    "not valid JSON",
    "The answer has no",
    "is tried again",
    "is sent again after",
    "failed with the status",
    "left as it is written",
    "This is silence",
    "no more prompts",
    "silent too often",
    "` handles ",
    "Nothing handles",
    "only logs its lines",
];

#[derive(Default, Serialize)]
struct Exchange {
    event: Option<Event>,
    /// As the package's director would write it.
    verdict: String,
    responses: Vec<Response>,
    #[serde(skip)]
    answer: Option<Verdict>,
}

/// Gives an exchange's answers, and makes up any further responses.
struct Outside<'o> {
    exchange: &'o mut Exchange,
    calls: usize,
    random: &'o mut Rng,
    examples: &'o [CallSite],
}

impl Outside<'_> {
    fn response(&mut self, call: &Call) -> Response {
        let failure =
            |status, body| Response { outcome: Outcome::Failure, status: Some(status), body, ..Response::default() };
        let rows = json!([{ "name": "Zoë" }, { "name": "it's" }, { "name": "Zoë" }, 7]);
        match self.random.u8(..16) {
            0 => Response::timeout(),
            1 => Response::failure("refused"),
            2 | 3 => failure(401, json!({ "error": "expired", "again": true })),
            4 | 5 => failure(409, json!("<h1>Taken</h1>")),
            6 => Response { status: self.random.choice([204, 302, 500]), ..Response::default() },
            7..=9 => Response::success(json!({ "token": self.random.u8(..), "rows": rows })),
            _ => Response::success(self.examples.iter().find(|it| it.name == call.name).unwrap().example.clone()),
        }
    }
}

impl Host for Outside<'_> {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Decide(_) => self.exchange.answer.clone().map_or(Answer::NoModel, Answer::Decided),
            Question::Compose(_) => Answer::NoModel,
            Question::Call(call) => {
                if self.calls == self.exchange.responses.len() {
                    let response = self.response(call);
                    self.exchange.responses.push(response);
                }
                self.calls += 1;
                Answer::Responded(self.exchange.responses[self.calls - 1].clone())
            }
        })
    }
}

fn one_of(random: &mut Rng, values: &Json) -> Json {
    random.choice(values.as_array().into_iter().flatten().collect::<Vec<_>>()).cloned().unwrap_or_default()
}

fn slot_value(random: &mut Rng, slot: &Json) -> Json {
    let values = match slot["type"].as_str() {
        _ if random.u8(..5) == 0 => {
            json!([null, "", 0, 1, -3.9, 1.0, true, false, [], ["a", 1], { "b": [null], "a": "it's" }, "3.5", " 1_0 ", "YES", "१२"])
        }
        Some("enum") => slot["values"].clone(),
        Some("int" | "float") => json!([1, 2, 4, 60]),
        Some("bool") => json!([true, false]),
        Some("array") => json!([[], [{ "name": "Zoë", "age": 30 }]]),
        _ => json!(["Delhi", " bombay ", "09:30", "007", "नमस्ते", "say \"hi\""]),
    };
    one_of(random, &values)
}

/// The next event at a checkpoint, with a verdict that is often a bad one.
fn next_exchange(random: &mut Rng, playbook: &Json, reference: &str) -> Exchange {
    let outside = |event| Exchange { event: Some(event), ..Exchange::default() };
    let said = outside(Event::Say("Hello {{ 7 * 7 }}".into()));
    let (journey, id) = reference.split_once('.').unwrap();
    let all = playbook["journeys"][journey]["checkpoints"].as_array().unwrap();
    let here = all.iter().find(|it| it["id"] == id).unwrap();
    match random.u8(..24) {
        0..=2 => return outside(Event::Wait(5)),
        3 => {
            let handler = one_of(random, &playbook["handlers"]);
            let action = handler["on"].as_str().filter(|_| random.u8(..8) > 0).unwrap_or("timer.other").into();
            return outside(Event::Ui { action, data: Variables::new() });
        }
        4 => {
            return Exchange {
                verdict: random.choice(["Sorry, I cannot.", "[1]", "{\"slots\":"]).unwrap().into(),
                ..said
            };
        }
        // With nothing to decide, our director is not asked.
        _ if here["slots"].is_null()
            && here["advance_when"].as_array().is_none_or(|it| it.iter().all(|it| it["judge"] == "expr")) =>
        {
            return Exchange { verdict: "{}".into(), answer: Some(Verdict::default()), ..said };
        }
        _ => {}
    }
    let mut values = Variables::new();
    for (name, slot) in here["slots"].as_object().into_iter().flatten().chain([(&"city".to_owned(), &Json::Null)]) {
        values.extend((random.u8(..3) > 0).then(|| (name.clone(), slot_value(random, slot))));
    }
    let advance = match random.u8(..12) {
        0 | 1 => Json::Null,
        2 => json!(format!("{journey}.{}", random.choice(all).unwrap()["id"].as_str().unwrap())),
        _ => one_of(random, &here["advance_when"])["to"].clone(),
    };
    let interrupt = match random.u8(..24) {
        0 => json!("nowhere"),
        1 | 2 => one_of(random, &playbook["interrupts"])["id"].clone(),
        _ => Json::Null,
    };
    let note = one_of(random, &json!([null, null, "", "Slow down."]));
    let verdict = json!({ "slots": values, "advance": advance, "interrupt": interrupt, "note": note });
    values.insert("note_to_agent".into(), note);
    let further =
        [advance, interrupt].into_iter().filter_map(|id| Some(Choice { id: id.as_str()?.into(), ..Choice::default() }));
    let choice = Choice { id: "__stay_on_node__".into(), values };
    let answer = Some(Verdict { further: further.collect(), ..choice.into() });
    Exchange { verdict: format!("```json\n{verdict}\n```"), answer, ..said }
}

fn seen(conversation: &Conversation, effects: &[Effect]) -> Json {
    let state = &json!(conversation.save())["state"];
    let (mut visited, mut said, mut requests) = (Vec::new(), Vec::new(), Vec::new());
    for effect in effects {
        match effect {
            Effect::Moved { to, .. } => visited.push(&to.id),
            Effect::Said { text, .. } => said.push(text),
            Effect::Called { call, .. } => {
                let HttpRequest { method, url, headers, body, timeout_seconds } = call.request.clone().unwrap();
                requests.push(json!([method, url, headers, body.unwrap_or_default(), timeout_seconds]));
            }
            _ => {}
        }
    }
    let result = |pair: &Json| {
        let error = if pair[1]["status"].is_null() { &Json::Null } else { &pair[1]["error"] };
        json!([pair[0], pair[1]["ok"], pair[1]["status"], pair[1]["data"], error])
    };
    json!({
        "visited": visited,
        "checkpoint": state["checkpoint"],
        "has_ended": state["has_ended"],
        "slots": state["slots"],
        "provisional": state["provisional"],
        "results": state["results"].as_array().unwrap().iter().map(result).collect::<Json>(),
        "has_note": !state["visit"]["note"].is_null(),
        "said": said,
        "requests": requests,
    })
}

/// The conversation is stored and restored before each turn.
fn take(program: &Program, saved: &mut Option<Json>, host: &mut Outside<'_>) -> (Json, Vec<Effect>) {
    let outcome = match saved.take().zip(host.exchange.event.clone()) {
        None => Conversation::start(program, Setup::default(), host),
        Some((saved, event)) => {
            let mut conversation = Conversation::restore(program, serde_json::from_value(saved).unwrap()).unwrap();
            conversation.send(event, host).map(|progress| (conversation, progress))
        }
    };
    match outcome {
        Ok((conversation, progress)) => {
            *saved = Some(json!(conversation.save()));
            (seen(&conversation, &progress.effects), progress.effects)
        }
        Err(fault) => (json!({ "crashed": true, "why": fault.why }), Vec::new()),
    }
}

#[derive(Serialize)]
struct Case {
    name: String,
    playbook: Json,
    dialogues: Vec<Vec<Exchange>>,
    #[serde(skip)]
    seen: Vec<Vec<Json>>,
}

#[derive(Default)]
struct Recorder {
    cases: Vec<Case>,
    reached: BTreeMap<&'static str, usize>,
}

impl Recorder {
    /// `twin` is the same playbook with its flow behind it, which must do the same but for the names of places.
    fn record(&mut self, name: String, playbook: Json, twin: Option<Program>, conversations: usize, turns: usize) {
        let (program, random) = (program(&playbook), &mut Rng::with_seed(self.cases.len() as u64));
        let examples = &twin.as_ref().unwrap_or(&program).calls();
        let mut case = Case { name, playbook, dialogues: Vec::new(), seen: Vec::new() };
        for _ in 0..conversations {
            let (mut exchanges, mut all_seen, mut exchange) = (Vec::new(), Vec::new(), Exchange::default());
            let (mut saved, mut twins_saved) = (None, None);
            loop {
                let (seen, effects) =
                    take(&program, &mut saved, &mut Outside { exchange: &mut exchange, calls: 0, random, examples });
                if let Some(twin) = &twin {
                    let host = &mut Outside { exchange: &mut exchange, calls: 0, random, examples };
                    assert_eq!(
                        difference(&seen, &take(twin, &mut twins_saved, host).0, &["visited"]),
                        None,
                        "{}",
                        case.name
                    );
                }
                let told = json!(effects).to_string();
                BRANCHES
                    .iter()
                    .for_each(|words| *self.reached.entry(words).or_default() += usize::from(told.contains(words)));
                let goes_on = exchanges.len() < turns && (seen["has_ended"] == false || random.bool());
                let next =
                    seen["checkpoint"].as_str().filter(|_| goes_on).map(|at| next_exchange(random, &case.playbook, at));
                exchanges.push(exchange);
                all_seen.push(seen);
                let Some(next) = next else { break };
                exchange = next;
            }
            case.dialogues.push(exchanges);
            case.seen.push(all_seen);
        }
        self.cases.push(case);
    }

    fn record_flow(&mut self, name: String, flow: &str, conversations: usize, turns: usize) {
        let document = Document::open(flow).unwrap();
        let Ok(twin) = program_of(&document) else { return };
        // There an interrupt's id names the node's own exit.
        let twin = Some(twin).filter(|_| flow.matches("\"id\":\"help\"").count() < 2);
        self.record(name, compiled(&document), twin, conversations, turns);
    }
}

fn difference(ours: &Json, theirs: &Json, ignored: &[&str]) -> Option<String> {
    if ours["crashed"] != theirs["crashed"] {
        return Some(format!("a crash\n  ours:   {}\n  theirs: {}", ours["why"], theirs["why"]));
    }
    let mut parts = ours.as_object()?.keys().filter(|part| *part != "why" && !ignored.contains(&part.as_str()));
    let part = parts.find(|part| ours[part] != theirs[part])?;
    let (ours, theirs) = (ours[part].to_string(), theirs[part].to_string());
    let alike = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
    let near = |text: &str| text.chars().skip(alike.saturating_sub(100)).take(260).collect::<String>();
    Some(format!("{part}\n  ours:   {}\n  theirs: {}", near(&ours), near(&theirs)))
}

fn recorded(scale: u64) -> Recorder {
    let mut recorder = Recorder::default();
    recorder.record_flow("the template".into(), template(), 10, 8);
    for seed in 0..scale {
        recorder.record(format!("made up {seed}"), made_up::playbook(seed), None, 2, 14);
        recorder.record_flow(format!("tangle {seed}"), &tangles::tangle(seed), 2, 10);
    }
    recorder
}

#[test]
fn a_flow_behind_a_playbook_changes_only_the_names_of_places() {
    assert!(recorded(25).cases.len() > 30);
}

#[test]
fn playbooks_run_as_in_the_package() {
    let Some(python) = package::python() else { return };
    let mut recorder = recorded(300);
    corpus("superdialog").into_iter().for_each(|(name, text)| recorder.record_flow(name, &text, 30, 16));
    for source in expressions::sources() {
        recorder.record(source.clone(), expressions::saying(&source), None, 1, 0);
    }
    let Recorder { cases, reached } = recorder;
    let held = package::ask(&python, include_str!("direct.py"), &json!(cases));
    assert_eq!(held.len(), cases.len());
    let mut found = Vec::new();
    for (case, held) in cases.iter().zip(&held) {
        found.extend(case.seen.iter().enumerate().filter_map(|(index, turns)| {
            let (turn, what) = turns
                .iter()
                .enumerate()
                .find_map(|(turn, ours)| Some((turn, difference(ours, &held[index][turn], &[])?)))?;
            Some(format!("{}, conversation {index}, turn {turn}, {what}", case.name))
        }));
    }
    let dialogues = || cases.iter().flat_map(|case| &case.seen).filter(|turns| turns.len() > 1);
    let crashes = dialogues().flatten().filter(|turn| turn["crashed"] == true).count();
    eprintln!(
        "{} conversations, {} turns, {crashes} crashes: {reached:#?}",
        dialogues().count(),
        dialogues().flatten().count()
    );
    assert!(found.is_empty(), "{} differ:\n{}", found.len(), found[..found.len().min(40)].join("\n"));
    assert!(dialogues().count() >= 500 && reached.values().all(|count| *count > 0));
}
