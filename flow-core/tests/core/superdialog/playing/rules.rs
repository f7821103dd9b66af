//! Turns, slots, speech and outside events.

use super::*;

fn to(target: &str) -> Json {
    json!({ "when": "They say so", "to": target })
}

fn test(when: &str, target: &str) -> Json {
    json!({ "when": when, "judge": "expr", "to": target })
}

#[test]
fn the_start_settles_by_tests_and_then_by_the_first_rule_of_an_auto_checkpoint() {
    let chat = Chat::of(&playbook(
        json!([
            { "id": "a", "say_verbatim": "One.", "auto": true, "advance_when": [to("m.a"), test("True", "m.b")] },
            { "id": "b", "guidance": "Unheard", "auto": true, "advance_when": [test("False", "m.c"), to("m.a")] },
            { "id": "c", "say_verbatim": "Bye.", "terminal": true, "outcome": "done" },
        ]),
        json!({}),
    ));
    assert_eq!((chat.path(), chat.lines()), (vec!["m.a", "m.b", "m.c"], vec!["One.", "Bye."]));
    assert_eq!(chat.conversation.standing().status, Status::Ended);
}

#[test]
fn a_true_test_that_loops_stops_after_eight_hops_and_locks_the_director_out() {
    let checkpoints = json!([{ "id": "a", "advance_when": [test("1", "m.a"), to("m.b")] }, { "id": "b" }]);
    let mut chat = Chat::of(&playbook(checkpoints, json!({})));
    assert!(chat.path().len() == 9 && chat.was_told("at most 8 moves"));
    assert_eq!(chat.choose("m.b", json!({})).at(), "m.a");
}

#[test]
fn slots_are_coerced_as_python_does_and_kept_without_a_move() {
    let cases = json!([
        ["str", null, "None"],
        ["str", true, "True"],
        ["str", [1.0, "a"], "[1.0, 'a']"],
        ["int", " 1_0 ", 10],
        ["int", -3.9, -3],
        ["int", true, 1],
        ["int", "3.5"],
        ["int", null],
        ["float", "2", 2.0],
        ["bool", "YES", true],
        ["bool", 1.0, false],
        ["bool", null, false],
        ["enum", "1", "1"],
        ["enum", 1],
        ["array", null, null],
        ["date", 7, 7],
    ]);
    for case in cases.as_array().unwrap() {
        let slots = json!({ "it": { "type": case[0], "values": ["1"] }, "tier": { "authoritative": true } });
        let mut chat = Chat::of(&playbook(json!([{ "id": "a", "slots": slots }]), json!({})));
        let kept = chat.choose(STAY, json!({ "it": case[1], "tier": "gold", "other": 1 })).variables();
        assert_eq!(kept, case.get(2).map_or(json!({}), |value| json!({ "it": value })), "{case}");
    }
}

fn asking(gate: &str) -> Json {
    let rules =
        json!([{ "when": "Gives a city", "to": "m.b", "requires": ["city"], "set": { "tier": "gold" } }, to("m.b")]);
    let slots = json!({ "city": { "required": true, "invalidates": ["size"] }, "size": {} });
    playbook(
        json!([{ "id": "a", "goal": "Learn where", "guidance": "Ask, {{ slots.size }}{{ env.KEY }}.", "gate": gate,
                 "slots": slots, "advance_when": rules, "never_say": ["free"] }, { "id": "b" }]),
        json!({ "persona": "Be {{ brief }}.", "env": { "KEY": "hush-hush" }, "views": { "big": "slots.size == 'L'" } }),
    )
}

#[test]
fn only_the_first_rule_to_a_target_counts() {
    let mut chat = Chat::of(&asking("soft"));
    assert!(chat.choose("m.b (2)", json!({ "size": "L" })).was_told("needs `city`"));
    assert_eq!(chat.choose("m.b", json!({ "city": null })).at(), "m.b");
    assert_eq!(chat.variables(), json!({ "city": "None", "tier": "gold" }));
}

#[test]
fn no_verdict_opens_a_hard_gate() {
    let mut chat = Chat::of(&asking("hard"));
    assert_eq!(chat.choose("m.b", json!({ "city": "Pune" })).choose("m.b", json!({})).at(), "m.a");
    chat.send(Event::Set(values(json!({ "city": "Goa" })))).choose("m.b", json!({ "city": "Pune" }));
    assert_eq!((chat.at(), &chat.variables()["city"]), ("m.b".into(), &json!("Goa")));
}

#[test]
fn a_model_is_asked_once_to_direct_and_then_to_talk() {
    let mut chat = Chat::of(&asking("soft"));
    let asked = chat.conversation.send(Event::Say("Large".into()), &mut Person).unwrap().asked.unwrap();
    let request = Request::of(&asked, &Default::default()).unwrap();
    assert_eq!(request.tools.iter().map(|tool| &*tool.name).collect::<Vec<_>>(), ["m_b", "m_b__2_", STAY]);
    let calls = vec![Choice { id: STAY.into(), values: values(json!({ "size": "L", "note_to_agent": "Slow down." })) }];
    let answer = request.answer(Reply { text: String::new(), calls }).unwrap();
    let asked = chat.conversation.answer(answer, &mut Person).unwrap().asked.unwrap();
    let told = json!(asked.prompt).to_string();
    for part in
        ["Be {{ brief }}.", "Slow down.", "Learn where", "Ask, L.", "learn:\\n- city", "- free", "big: True", "Large"]
    {
        assert!(told.contains(part), "{part} is not in {told}");
    }
    assert!(!told.contains("hush"));
    chat.effects = chat.conversation.answer(Answer::Composed("Where to?".into()), &mut Person).unwrap().effects;
    assert_eq!(chat.lines(), ["Where to?"]);
}

#[test]
fn an_interrupt_never_returns_and_never_leads_to_where_the_conversation_has_been() {
    let mut chat = Chat::of(&playbook(
        json!([{ "id": "a" }, { "id": "b", "advance_when": [to("m.a")] }]),
        json!({ "interrupts": [{ "id": "help", "when": "Asks for help", "to": "m.b" }] }),
    ));
    assert_eq!(chat.choose("help", json!({})).path(), ["m.b"]);
    assert!(chat.choose("m.a", json!({})).choose("help", json!({})).was_told("has been left before"));
    assert_eq!(chat.at(), "m.a");
}

#[test]
fn a_budget_forces_a_move_only_with_somewhere_to_fail_to() {
    for (fallback, last) in [(json!("m.b"), "m.b"), (Json::Null, "m.a")] {
        let mut chat = Chat::of(&playbook(
            json!([{ "id": "a", "turn_budget": 1, "on_failure": fallback }, { "id": "b" }]),
            json!({}),
        ));
        let places: Vec<String> = (0..4).map(|_| chat.send(Event::Say("Hm".into())).at()).collect();
        assert_eq!(places, ["m.a", "m.a", "m.a", last]);
    }
}

#[test]
fn silences_are_counted_for_the_whole_visit_and_their_prompts_are_not_rendered() {
    let mut chat = Chat::of(&playbook(
        json!([{ "id": "a" }, { "id": "b", "say_verbatim": "Bye.", "terminal": true }]),
        json!({ "policies": { "silence": { "max_prompts": 1, "prompts": ["Hello, {{ slots.name }}?"], "then": "m.b" } } }),
    ));
    assert_eq!(chat.send(Event::Wait(5)).lines(), ["Hello, {{ slots.name }}?"]);
    chat.send(Event::Say("Yes".into())).send(Event::Wait(5));
    assert_eq!((chat.path(), chat.lines()), (vec!["m.b"], vec![]));
    assert!(chat.was_told("never hears “Bye.”"));
}

#[test]
fn a_jinja_error_leaves_the_line_as_written_and_any_other_is_a_crash() {
    let saying = |line: &str| playbook(json!([{ "id": "a", "say_verbatim": line }]), json!({}));
    assert_eq!(Chat::of(&saying("{{ slots.n + 1 }}")).lines(), ["{{ slots.n + 1 }}"]);
    for line in ["{{ slots.n|tojson }}", "{{ 1 + 'a' }}"] {
        let fault = Conversation::start(&program(&saying(line)), Setup::default(), &mut Person).err().unwrap();
        assert!(fault.why.contains("would crash on the line"), "{fault}");
    }
}
