//! The model's turns.

use super::*;

/// Leaves every question open.
pub struct Away;

impl Host for Away {
    fn now(&mut self) -> Time {
        0
    }

    fn answer(&mut self, _: &Question) -> Option<Answer> {
        None
    }
}

fn asked(progress: Progress) -> (Decision, Prompt) {
    let Some(Asked { question: Question::Decide(decision), prompt: Some(prompt) }) = progress.asked else {
        panic!("no decision")
    };
    (decision, prompt)
}

fn verdict(reply: Option<&str>, calls: &[(&str, Json)]) -> Answer {
    let mut calls = calls.iter().map(|(id, args)| Choice { id: (*id).into(), values: values(args.clone()) });
    let (choice, reply) = (calls.next().unwrap(), reply.map(Into::into));
    Answer::Decided(Verdict { choice, further: calls.collect(), reply, ..Verdict::default() })
}

fn words(reply: &str) -> Answer {
    verdict(Some(reply), &[("only_reply", json!({}))])
}

#[test]
fn the_model_is_asked_on_entry_on_speech_and_after_a_cue() {
    let program = Program::of(&Document::open(CAFE).unwrap()).unwrap();
    let (mut talk, first) = Conversation::start(&program, Setup::default(), &mut Away).unwrap();
    let (decision, prompt) = asked(first);
    assert!(decision.is_unprompted);
    assert_eq!(
        prompt.messages[0],
        Message::System("You work at {place}.\n\n[CURRENT OBJECTIVE]\nAsk who it is for.".into())
    );
    let others: Vec<&str> = prompt.other_tools.iter().map(|tool| &*tool.name).collect();
    assert_eq!(others, ["again", "order", "cancel", "confirm_drink", "reject_drink", "confirm_cups", "reject_cups"]);
    assert_eq!(talk.answer(words("Who is it for?"), &mut Away).unwrap().asked, None);

    let (decision, _) = asked(talk.send(Event::Say("Ada".into()), &mut Away).unwrap());
    let ids: Vec<&str> = decision.alternatives.iter().map(|it| &*it.id).collect();
    assert_eq!((ids, decision.is_unprompted), (vec!["note", "thank", "next", "only_reply"], false));
    assert_eq!(decision.otherwise.as_deref(), Some("only_reply"));
    let (decision, _) = asked(talk.answer(verdict(None, &[("thank", json!({}))]), &mut Away).unwrap());
    assert!(decision.is_unprompted);
    let calls = [("note", json!({ "name": "Ada" })), ("next", json!({}))];
    let (_, prompt) = asked(talk.answer(verdict(Some("Thanks."), &calls), &mut Away).unwrap());
    let tool =
        |name: &str, args, result: &str| Message::Tool { name: name.into(), args: values(args), result: result.into() };
    assert_eq!(
        prompt.messages,
        [
            Message::System("You work at {place}.\n\n[CURRENT OBJECTIVE]\nAsk Ada what to make.".into()),
            Message::System("You just entered a new step. Ask who it is for.".into()),
            Message::Agent("Who is it for?".into()),
            Message::Visitor("Ada".into()),
            tool("thank", json!({}), "Thank {name}."),
            Message::Agent("Thanks.".into()),
            tool("note", json!({ "name": "Ada" }), "Got it! I still need your email and Floor."),
            tool("next", json!({}), ""),
            Message::System("You just entered a new step. Ask Ada what to make.".into()),
        ]
    );
    let last = talk.answer(words("Tea?"), &mut Away).unwrap();
    assert!(matches!(last.effects.last(), Some(Effect::Said { voice: Voice::Model, text, .. }) if text == "Tea?"));
}

#[test]
fn a_gate_briefs_the_model_and_a_blocked_call_leaves_it_silent() {
    let mut talk =
        Talk::at(&changed("'  You work at {place}. '", "' '"), "check", json!({ "drink": "tea", "cups": 1 }));
    talk.call("order", json!({}));
    let (decision, prompt) = asked(talk.conversation.send(Event::Say("Yes".into()), &mut Away).unwrap());
    assert_eq!(decision.likely.unwrap().id, "confirm_drink");
    let Message::System(system) = &prompt.messages[0] else { panic!("no system prompt") };
    let (start, hint) = system.split_once("\n\n[FLOW ENGINE]: ").unwrap();
    assert_eq!(
        start,
        "You are a helpful assistant running the 'cafe' flow.\n\n[CURRENT OBJECTIVE]\nAsk for the order."
    );
    assert!(hint.contains("`confirm_drink` or `confirm_cups`") && hint.contains("`reject_drink` or `reject_cups`"));
    let blocked = talk.conversation.answer(verdict(None, &[("cancel", json!({}))]), &mut Away).unwrap();
    assert!(blocked.asked.is_none() && !blocked.effects.iter().any(|it| matches!(it, Effect::Said { .. })));
}

#[test]
fn a_model_that_only_calls_tools_is_stopped() {
    let mut talk = Talk::at(CAFE, "what", json!({}));
    let mut progress = talk.conversation.send(Event::Say("Hm".into()), &mut Away).unwrap();
    let mut rounds = 0;
    while progress.asked.is_some() {
        progress = talk.conversation.answer(verdict(None, &[("again", json!({}))]), &mut Away).unwrap();
        rounds += 1;
    }
    assert_eq!(rounds, 13);
    assert!(matches!(progress.effects.last(), Some(Effect::Warned { text, .. }) if text.contains("stopped")));
}

#[test]
fn calls_after_the_end_are_dropped() {
    let mut talk = Talk::start(CAFE);
    talk.conversation.send(Event::Say("Bye".into()), &mut Away).unwrap();
    let calls = [("leave", json!({})), ("next", json!({ "name": "Ada" }))];
    assert_eq!(talk.conversation.answer(verdict(None, &calls), &mut Away).unwrap().asked, None);
    assert_eq!((talk.state(), talk.variables()), ("who".into(), json!({})));
}
