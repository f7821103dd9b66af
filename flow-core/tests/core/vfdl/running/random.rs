//! Seeded conversations, run in three ways that must agree.

use super::agent::Away;
use super::*;
use crate::support::corpus;
use fastrand::Rng;

/// A model that does anything, and keeps its answers.
struct Fickle {
    random: Rng,
    tools: Vec<String>,
    answers: Vec<Answer>,
}

impl Fickle {
    fn values(&mut self) -> Variables {
        let names = ["name", "drink", "cups", "day", "email", "selected_id", ""];
        let all =
            [json!(null), json!(""), json!("{name}"), json!("é{"), json!(2), json!(0.5), json!([{}]), json!(true)];
        (0..self.random.usize(..4))
            .map(|_| (self.random.choice(names).unwrap().into(), self.random.choice(&all).unwrap().clone()))
            .collect()
    }

    fn choice(&mut self, likely: &[&str]) -> Choice {
        let own = self.random.choice(likely).filter(|_| self.random.u8(..4) > 0);
        let id = own.map_or_else(|| self.random.choice(&self.tools).unwrap().clone(), |id| id.to_string());
        Choice { id, values: self.values() }
    }

    fn event(&mut self, conversation: &Conversation) -> Event {
        let Standing { moves, widgets, .. } = conversation.standing();
        let offered = moves
            .iter()
            .chain(widgets.iter().flat_map(Widget::moves))
            .map(|it| it.event.clone())
            .chain(conversation.trials());
        let actions = ["form_submit", "option_select", "form_validation_error", "back", "x"];
        match (self.random.u8(..10), self.random.choice(offered.collect::<Vec<_>>())) {
            (..4, Some(offered)) => offered,
            (..6, _) => Event::Say("{name} {{".into()),
            (6, _) => Event::Ui { action: self.random.choice(actions).unwrap().into(), data: self.values() },
            (7, _) => Event::Tool { name: self.choice(&[]).id, args: self.values() },
            (8, _) => Event::Set(self.values()),
            _ => self.random.choice([Event::Wait(9), Event::Approve("yes".into())]).unwrap(),
        }
    }
}

impl Host for Fickle {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        let Question::Decide(decision) = question else { panic!("the engine only asks for decisions") };
        let ids: Vec<&str> = decision.alternatives.iter().map(|it| &*it.id).collect();
        let answer = match self.random.bool() {
            true => Answer::NoModel,
            false => Answer::Decided(Verdict {
                choice: self.choice(&ids),
                further: self.random.bool().then(|| self.choice(&ids)).into_iter().collect(),
                reply: self.random.bool().then(|| "Well.".into()),
                ..Verdict::default()
            }),
        };
        self.answers.push(answer.clone());
        Some(answer)
    }
}

fn stored(program: &Program, conversation: &Conversation) -> Conversation {
    Conversation::restore(program, serde_json::from_str(&json!(conversation.save()).to_string()).unwrap()).unwrap()
}

/// Gives the answers one at a time, with the conversation stored and read back around each.
fn catch_up(program: &Program, slow: &mut Conversation, mut progress: Progress, answers: Vec<Answer>) -> Progress {
    for answer in answers {
        *slow = stored(program, slow);
        progress = slow.answer(answer, &mut Away).unwrap();
    }
    *slow = stored(program, slow);
    progress
}

#[test]
fn open_questions_and_storing_change_nothing() {
    let real = corpus("vfdl");
    let mut moves = 0;
    for text in real.iter().map(|(_, text)| &**text).chain([
        CAFE,
        crate::vfdl::FLOW,
        crate::vfdl::DOCUMENTED,
        crate::vfdl::template(),
    ]) {
        let document = Document::open(text).unwrap();
        let (program, flow) = (Program::of(&document).unwrap(), &document.view().flows()[0]);
        let tools = document.tools(flow, None).unwrap().schemas.into_iter().map(|tool| tool.name);
        let tools: Vec<String> = tools.chain(["made_up".into()]).collect();
        for seed in 0..20 {
            let mut model = Fickle { random: Rng::with_seed(seed), tools: tools.clone(), answers: Vec::new() };
            let (mut quick, expected) = Conversation::start(&program, Setup::default(), &mut model).unwrap();
            let (mut slow, begun) = Conversation::start(&program, Setup::default(), &mut Away).unwrap();
            assert_eq!(catch_up(&program, &mut slow, begun, std::mem::take(&mut model.answers)), expected);
            let mut effects = expected.effects;
            for _ in 0..16 {
                let event = model.event(&quick);
                let expected = quick.send(event.clone(), &mut model);
                let answers = std::mem::take(&mut model.answers);
                let got = slow.send(event, &mut Away).map(|begun| catch_up(&program, &mut slow, begun, answers));
                assert_eq!((&got, slow.standing(), slow.history()), (&expected, quick.standing(), quick.history()));
                effects.extend(got.unwrap_or_default().effects);
            }
            assert!(effects.iter().filter(|effect| matches!(effect, Effect::Ended { .. })).count() <= 1);
            for effect in effects {
                if let Effect::Moved { to, edge: Some(edge), .. } = effect {
                    assert_eq!(flow.target_of(flow.edge(edge).unwrap()).unwrap().key, to.node);
                    moves += 1;
                }
            }
        }
    }
    assert!(moves > 200, "{moves}");
}
