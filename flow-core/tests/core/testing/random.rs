use super::flows;
use fastrand::Rng;
use flow_core::Document;
use flow_core::intent::Intent;
use flow_core::run::{
    Answer, Choice, Conversation, Effect, Event, Host, Input, Json, Program, Question, Response, Setup, Step, Time,
    Variables, Verdict,
};
use flow_core::testing::{Runner, Suite, Test};
use flow_core::tree::KeyMaker;
use serde_json::json;

const WORDS: [&str; 10] =
    ["yes", "No", "007", "1.10", "{{name}}", " a: b #c ", "два\nряда\n", "null", "sam@example.com", "12:30"];

/// A model, an outside world and a clock that all do as they please.
struct Whim {
    random: Rng,
    /// A mock stays the same during a turn.
    response: Response,
}

impl Whim {
    fn word(&mut self) -> String {
        self.random.choice(WORDS).unwrap().into()
    }

    fn values(&mut self, inputs: &[Input]) -> Variables {
        let mut value = || -> Json {
            let all =
                [json!(self.word()), json!(self.word()), json!(1.5e30), json!(-3), json!(false), json!([{"on": null}])];
            self.random.choice(all).unwrap()
        };
        inputs.iter().map(|input| (input.name.clone(), value())).collect()
    }

    fn event(&mut self, conversation: &Conversation) -> Event {
        let responses = [Response::success(json!({"ok": self.word()})), Response::failure("down"), Response::timeout()];
        self.response = self.random.choice(responses).unwrap();
        let mut events = conversation.trials();
        events.extend(conversation.standing().moves.into_iter().map(|it| it.event.with(self.values(&it.inputs))));
        events.extend([Event::Say(self.word()), Event::Say(self.word())]);
        self.random.choice(events).unwrap()
    }
}

impl Host for Whim {
    fn now(&mut self) -> Time {
        1_800_000_000_000
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Call(_) => Answer::Responded(self.response.clone()),
            Question::Compose(_) => Answer::Composed("Words of a model".into()),
            Question::Decide(decision) => {
                self.random.choice(&decision.alternatives).map_or(Answer::NoModel, |chosen| {
                    let choice =
                        Choice { id: chosen.id.clone(), values: self.values(&Input::of_schema(&chosen.parameters)) };
                    Answer::Decided(Verdict { reply: Some("Words of a model".into()), ..choice.into() })
                })
            }
        })
    }
}

#[test]
fn any_recorded_conversation_passes_until_its_path_is_broken() {
    let mut breakages = 0;
    for (name, text) in flows() {
        let document = Document::open(&text).unwrap();
        let program = Program::of(&document).unwrap();
        for seed in 0..20 {
            let mut whim = Whim { random: Rng::with_seed(seed), response: Response::default() };
            let flow = whim.random.choice(document.view().flows()).unwrap();
            let node = whim.random.choice(flow.nodes()).filter(|node| seed % 4 == 0 && node.role.has_input());
            let (node, conversation_id) = (node.map(|node| node.key), seed.to_string());
            let setup = Setup { flow: Some(flow.key), node, conversation_id, ..Setup::default() };
            let Ok((mut conversation, opening)) = Conversation::start(&program, setup.clone(), &mut whim) else {
                continue;
            };
            let mut steps = vec![Step { event: None, effects: opening.effects }];
            for _ in 0..12 {
                let event = whim.event(&conversation);
                let progress = conversation.send(event.clone(), &mut whim);
                steps.extend(progress.map(|progress| Step { event: Some(event), effects: progress.effects }));
            }
            let suite = Suite { tests: vec![Test::recorded("Random", &document, &setup, &steps)], ..Suite::default() };
            let (yaml, test) = (suite.to_yaml(), &suite.tests[0]);
            assert!(Suite::read(&yaml).unwrap() == suite && !yaml.contains("Words of"), "{name} {seed}\n{yaml}");
            let result = Runner::with(&document, program.clone()).run(test, &suite.mocks);
            assert_eq!(result.failure, None, "{name} {seed}\n{yaml}");

            let moves = steps.iter().flat_map(|step| &step.effects);
            let entered = moves.filter_map(|it| if let Effect::Moved { to, .. } = it { Some(to) } else { None });
            let place = whim.random.choice(entered.collect::<Vec<_>>()).unwrap();
            let mut broken = document.clone();
            if broken.perform(place.flow, &Intent::Delete(vec![place.node]), &mut KeyMaker::seeded(1)).is_ok()
                && let Ok(runner) = Runner::new(&broken)
            {
                assert!(!runner.run(test, &suite.mocks).passed(), "{name} {seed} without {}\n{yaml}", place.id);
                breakages += 1;
            }
        }
    }
    assert!(breakages > 20, "{breakages}");
}
