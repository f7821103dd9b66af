//! Conversations with a model, an outside world and a visitor that do as they please.

use fastrand::Rng;
use flow_core::run::{
    Answer, Choice, Conversation, Event, Host, Input, Json, Program, Question, Response, Setup, Time, Variables,
};
use serde_json::json;

/// One of each kind, under the names that the seeds and the dictionaries use.
pub fn variables() -> Variables {
    let values = json!({
        "name": "Zoë", "count": 3, "price": 4.5, "huge": 1e21, "least": i64::MIN, "digits": "007", "yes": true,
        "order": { "items": [1, "x"], "gap": null }, "slots": [{ "time": "09:00", "price": 6 }, { "time": "" }],
    });
    serde_json::from_value(values).unwrap()
}

struct Whim<'c>(&'c mut Rng);

impl Whim<'_> {
    fn value(&mut self) -> Json {
        self.0.choice(variables()).unwrap().1
    }

    fn values(&mut self, inputs: &[Input]) -> Variables {
        inputs.iter().map(|input| (input.name.clone(), self.value())).collect()
    }

    fn event(&mut self, conversation: &Conversation) -> Event {
        let mut events = conversation.trials();
        events.extend(conversation.standing().moves.into_iter().map(|it| it.event.with(self.values(&it.inputs))));
        events.push(Event::Say("yes".into()));
        self.0.choice(events).unwrap()
    }
}

impl Host for Whim<'_> {
    fn now(&mut self) -> Time {
        1_800_000_000_000
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Call(_) if self.0.u8(..4) == 0 => Answer::Responded(Response::failure("down")),
            Question::Call(_) => Answer::Responded(Response::success(self.value())),
            Question::Compose(_) => Answer::Composed("Words of a model".into()),
            Question::Decide(decision) => self.0.choice(&decision.alternatives).map_or(Answer::NoModel, |chosen| {
                let values = self.values(&Input::of_schema(&chosen.parameters));
                Answer::Decided(Choice { id: chosen.id.clone(), values }.into())
            }),
        })
    }
}

/// Wherever it gets to, it can be stored and taken up again.
pub fn converses(program: &Program, chance: &mut Rng) {
    let (setup, mut whim) = (Setup { variables: variables(), ..Setup::default() }, Whim(chance));
    let Ok((mut conversation, _)) = Conversation::start(program, setup, &mut whim) else { return };
    for _ in 0..4 {
        let standing = conversation.standing();
        if standing.moves.is_empty() && conversation.trials().is_empty() {
            break;
        }
        conversation.send(whim.event(&conversation), &mut whim).ok();
    }
    let restored = Conversation::restore(program, conversation.save()).unwrap();
    assert_eq!(restored.standing().place, conversation.standing().place);
}
