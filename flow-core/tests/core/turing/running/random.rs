//! Random events on random and damaged flows.

use super::*;
use fastrand::Rng;

const WORDS: &[&str] = &["Tea", "no", "y", "", "{{a}}", "12", "a@b.org", "é😀", "[{\"title\":\"T\"}]", "\0"];

fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

fn random_node(random: &mut Rng) -> Json {
    let kinds = "aiQuestion aiQuestion formCapture condition switch slot writeSlot persona functionCall webhook \
                 scheduleAgent humanApproval suspend subFlow subFlowSwitch planningStep iteratePlan start end novel";
    let slot = |random: &mut Rng| pick(random, &["a", "b", "__plan"]);
    let callee = |random: &mut Rng| pick(random, &["f0", "f1", "f2"]);
    let expressions =
        ["a == 'Tea'", "they are keen", "['b']?.length() > 2", "a matches '(x|\\d{2}'", "new Integer(a) / 0"];
    json!({
        "type": pick(random, &kinds.split(' ').collect::<Vec<_>>()),
        "outputVariable": slot(random), "slotName": slot(random), "switchVariable": slot(random),
        "slotValue": pick(random, WORDS), "slotOperation": pick(random, &["SET", "DELETE"]),
        "aiInstruction": pick(random, WORDS), "conditionExpression": pick(random, &expressions),
        "validationRule": pick(random, &["none", "email", "number"]), "inlineOptions": [pick(random, WORDS)],
        "overrideExistingValue": random.bool(), "continueOnFailure": random.bool(),
        "subFlowId": callee(random), "functionName": callee(random), "routineId": callee(random), "personaId": "p",
        "switchOptions": [{ "id": "yes", "label": pick(random, WORDS), "subFlowId": callee(random) }],
        "formFields": [{ "name": slot(random) }], "humanApproval": { "timeoutSeconds": random.u8(..100) },
    })
}

/// Replaces one value somewhere inside.
fn damage(random: &mut Rng, json: &mut Json) {
    let mut parts: Vec<&mut Json> = match json {
        Json::Array(items) => items.iter_mut().collect(),
        Json::Object(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    };
    let Some(part) = random.choice(0..parts.len()).map(|index| parts.swap_remove(index)) else { return };
    if (part.is_array() || part.is_object()) && random.u8(..8) > 0 {
        damage(random, part);
    } else {
        *part =
            pick(random, &[Json::Null, json!(-1e300), json!(1e300), json!([null]), json!({}), json!("e"), json!(true)]);
    }
}

fn random_file(random: &mut Rng) -> Json {
    let flows = (0..3).map(|number| {
        let nodes: Variables = (0..6).map(|number| (format!("n{number}"), random_node(random))).collect();
        let edge = |source: usize| {
            let handle = pick(random, &["", "", ":yes", ":no", ":failure", ":timeout"]);
            format!(" n{}{handle}>{}", source % 6, pick(random, &["n0", "n1", "n2", "n3", "n4", "n5", "e"]))
        };
        let edges: String = (0..11).map(edge).collect();
        let mut spec = flow(nodes.into(), &format!("s>n0{edges}"));
        let settings = json!({
            "id": format!("f{number}"), "triggerDescription": "Any time", "triggerMode": pick(random, &["ONCE", "ALWAYS"]),
            "guardrailMethod": pick(random, &["HEURISTIC", "LLM_JUDGE"]),
            "captureMode": pick(random, &["", "CAPTURE_THEN_GATE"]),
        });
        if random.bool() {
            return served(&spec, settings);
        }
        (0..random.u8(..4)).for_each(|_| damage(random, &mut spec));
        with(spec, settings)
    });
    flows.collect()
}

fn random_event(random: &mut Rng, conversation: &Conversation) -> Event {
    let word = pick(random, WORDS);
    let values =
        map(json!({ pick(random, &["a", "b", "__plan"]): pick(random, &[json!(word), Json::Null, json!([1])]) }));
    let mut events = vec![Event::Say(word.into()); 3];
    events.extend([Event::Resume(values.clone()), Event::submit(values.clone()), Event::Set(values)]);
    events.extend([Event::Approve(word.into()), Event::Wait(pick(random, &[1, 100, u64::MAX]))]);
    events.extend(conversation.standing().moves.into_iter().map(|it| it.event).chain(conversation.trials()).take(4));
    pick(random, &events)
}

/// Answers at random. Two with the same seed answer alike.
struct Dice(Rng);

impl Host for Dice {
    fn now(&mut self) -> Time {
        NOW
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        let (random, word) = (&mut self.0.fork(), pick(&mut self.0, WORDS));
        Some(match question {
            Question::Call(_) => {
                let responses = [Response::success(word.into()), Response::failure("no"), Response::timeout()];
                Answer::Responded(pick(random, &responses))
            }
            _ if random.u8(..4) == 0 => Answer::NoModel,
            Question::Compose(_) => Answer::Composed(word.into()),
            Question::Decide(decision) => {
                let values = map(json!({ "value": word, "items": [word, "More"] }));
                Answer::Decided(Choice { id: pick(random, &decision.alternatives).id.clone(), values }.into())
            }
        })
    }
}

fn stored(conversation: &Conversation, program: &Program) -> Conversation {
    let text = serde_json::to_string(&conversation.save()).unwrap();
    Conversation::restore(program, serde_json::from_str(&text).unwrap()).unwrap()
}

/// Gives the answers one at a time, storing the conversation after each.
fn answer_slowly(
    conversation: &mut Conversation,
    program: &Program,
    mut progress: Progress,
    dice: &mut Dice,
) -> Result<Progress, Fault> {
    loop {
        *conversation = stored(conversation, program);
        let Some(asked) = &progress.asked else { return Ok(progress) };
        progress = conversation.answer(dice.answer(&asked.question).unwrap(), &mut Absent)?;
    }
}

/// The number of moves made. One host answers at once, and the other slowly.
fn compare_hosts(document: &Document, seed: u64) -> usize {
    let (program, mut random) = (Program::of(document).unwrap(), Rng::with_seed(seed));
    let flow = random.choice(document.view().flows()).unwrap();
    assert!(flow.edges().iter().all(|edge| program.presets(edge.key).len() < 20));
    let setup = Setup { flow: Some(flow.key), ..Setup::default() };
    let [mut quick_dice, mut slow_dice] = [seed; 2].map(|seed| Dice(Rng::with_seed(seed)));
    let Ok((mut quick, started)) = Conversation::start(&program, setup.clone(), &mut quick_dice) else { return 0 };
    let (mut slow, progress) = Conversation::start(&program, setup, &mut Absent).unwrap();
    assert_eq!(answer_slowly(&mut slow, &program, progress, &mut slow_dice), Ok(started), "seed {seed}");
    let (mut moves, mut slots) = (0, quick.standing().variables);
    for _ in 0..12 {
        let event = random_event(&mut random, &quick);
        let expected = quick.send(event.clone(), &mut quick_dice);
        let found = slow.send(event, &mut Absent).and_then(|it| answer_slowly(&mut slow, &program, it, &mut slow_dice));
        assert_eq!((&found, slow.save()), (&expected, quick.save()), "seed {seed}");
        for effect in expected.unwrap_or_default().effects {
            match effect {
                Effect::Set { name, value: Some(value @ Json::String(_)) } => drop(slots.insert(name, value)),
                Effect::Set { name, .. } => drop(slots.remove(&name).unwrap()),
                Effect::Moved { .. } => moves += 1,
                _ => {}
            }
        }
        assert_eq!(slots, quick.standing().variables, "every change is told, with seed {seed}");
    }
    moves
}

#[test]
fn neither_waiting_nor_storing_changes_a_conversation() {
    let documents = (0..100)
        .filter_map(|seed| Some((Document::open(&random_file(&mut Rng::with_seed(seed)).to_string()).ok()?, seed)));
    assert!(documents.map(|(document, seed)| compare_hosts(&document, seed)).sum::<usize>() > 1_000);
}

#[test]
fn the_same_holds_for_damaged_real_flows() {
    for (name, text) in crate::support::corpus("turing") {
        let moves = (0..10).filter_map(|seed| {
            let (mut file, mut random) = (serde_json::from_str::<Json>(&text).unwrap(), Rng::with_seed(seed));
            (0..seed % 5).for_each(|_| damage(&mut random, &mut file));
            let document = Document::open(&file.to_string()).ok().filter(|it| it.dialect().id() == "turing")?;
            Program::of(&document).is_ok().then(|| compare_hosts(&document, seed))
        });
        assert!(moves.sum::<usize>() > 0, "{name}");
    }
}
