//! Guardrails, rules, chips, forms and what the model is shown.

use super::*;

fn question(fields: Json, settings: Json) -> Chat {
    let settings = with(json!({ "guardrailMethod": "LLM_JUDGE" }), settings);
    Chat::of(&served(&flow(json!({ "q": with(ask("v"), fields), "r": ask("r") }), "s>q q>r r>f"), settings))
}

fn heuristic(fields: Json, message: &str) -> Json {
    let mut chat = question(fields, json!({ "guardrailMethod": "HEURISTIC" }));
    let value = chat.say(message).slots()["v"].take();
    assert_eq!((chat.node() == "q", chat.host.decisions.len()), (value.is_null(), 0), "{message}");
    value
}

fn outcome(chat: &Chat) -> (String, Json) {
    (chat.node(), chat.slots())
}

#[test]
fn each_rule_takes_its_first_match() {
    for (rule, good, value, bad) in [
        (" Email ", "it is a.b@c.org, or d@e.org", "a.b@c.org", "a@b"),
        ("phone", "ring +55 (11) 9999-0000 now", "+55 (11) 9999-0000 ", "12345"),
        ("url", "see HTTP://a.b/c?d=1 now", "HTTP://a.b/c?d=1", "www.a.b"),
        ("number", "about -3,5 or 4", "-3,5", "three"),
        ("date", "on 99/99/2030", "99/99/2030", "1.2.2030"),
        ("cep", "CEP 01001-000", "01001-000", "0100-1000"),
        ("cpf", "é 123.456.789-09", "123.456.789-09", "123.456.789-00 or 123.456.789-09"),
        ("cpf", "12345678909", "12345678909", "111.111.111-11"),
        ("cnpj", "11.222.333/0001-81", "11.222.333/0001-81", "11.222.333/0001-91"),
        ("cnpj", "11222333000181", "11222333000181", "00000000000000"),
        ("a colour", " Yep ", "Yep", " y "),
    ] {
        assert_eq!(heuristic(json!({ "validationRule": rule }), good), value);
        assert_eq!(heuristic(json!({ "validationRule": rule }), bad), Json::Null, "{bad}");
    }
}

#[test]
fn an_answer_snaps_to_a_chip() {
    let chips = json!({ "inlineOptions": ["Tea", "Green tea", "Café", "Cafés", "Juice"] });
    for (answer, value) in [
        ("TEA", "Tea"),
        ("te", "Green tea"),
        ("some juice, please", "Juice"),
        ("cafe", "Café"),
        ("ujiec", "Juice"),
        ("Water", "Water"),
    ] {
        assert_eq!(heuristic(chips.clone(), answer), value);
    }
}

#[test]
fn without_a_slot_only_a_judge_gets_past_a_question() {
    let mut chat = question(json!({ "outputVariable": null }), json!({}));
    assert!(chat.say("Hello").node() == "q" && chat.warns("no answer gets past it"));
    assert_eq!(outcome(chat.choose("answered", json!({})).say("Hello")), ("r".into(), json!({})));
}

#[test]
fn a_judged_answer_is_folded_and_snapped() {
    for guardrail in ["LLM_JUDGE", "STRUCTURED_OUTPUT"] {
        for (id, values, message, value) in [
            ("answered", json!({ "value": "YEP" }), "I do", json!("yes")),
            ("answered", json!({}), " n ", json!("Não")),
            ("not_answered", json!({}), "Hmm", Json::Null),
            ("off_topic", json!({}), "Nice day", Json::Null),
            ("made_up", json!({}), "Yep", json!("Yep")),
        ] {
            let mut chat = question(json!({ "inlineOptions": ["Não"] }), json!({ "guardrailMethod": guardrail }));
            assert_eq!(chat.choose(id, values).say(message).slots()["v"], value, "{id}");
            assert_eq!(chat.node(), if value.is_null() { "q" } else { "r" });
        }
    }
}

#[test]
fn the_likely_verdict_is_the_heuristics() {
    let mut chat = question(json!({ "validationRule": "number" }), json!({}));
    chat.say("Many").say("About 12");
    let likely = chat.host.decisions.iter().map(|it| serde_json::to_value(&it.likely).unwrap()).collect::<Json>();
    assert_eq!(
        likely,
        json!([{ "id": "not_answered", "values": {} }, { "id": "answered", "values": { "value": "12" } }])
    );
}

#[test]
fn a_judged_value_that_fails_its_rule_is_kept_and_the_question_skipped() {
    let judged = |fields, value| {
        let mut chat = question(with(json!({ "validationRule": "cpf" }), fields), json!({}));
        chat.choose("answered", json!({ "value": value })).say("Here");
        chat
    };
    assert!(!judged(json!({}), "111.111.111-11").warns("fails the rule"));
    let skipped = judged(json!({}), "pizza");
    assert!(skipped.node() == "r" && skipped.warns("fails the rule"));
    assert_eq!(outcome(&judged(overriding(json!({})), "pizza")), ("q".into(), json!({ "v": "pizza" })));
}

#[test]
fn a_rejected_message_is_taken_only_by_advance_with_literal() {
    for (policy, node) in [("advance_with_literal", "r"), ("reprompt", "q"), ("block", "q")] {
        let mut chat = question(json!({ "onJudgeReject": policy }), json!({}));
        assert_eq!(chat.choose("off_topic", json!({})).say("ACME10").node(), node);
        assert_eq!(chat.slots()["v"] == "ACME10", node == "r");
    }
}

#[test]
fn capturing_first_grades_the_answer() {
    let email = json!({ "value": "a@b.org" });
    for (mode, id, values, node, value, confidence) in [
        ("CAPTURE_THEN_GATE", "answered", email.clone(), "r", "a@b.org", "high"),
        ("CAPTURE_THEN_GATE", "off_topic", json!({}), "q", "No idea", "low"),
        ("CAPTURE_THEN_GRADE", "off_topic", json!({}), "r", "No idea", "low"),
        ("CAPTURE_THEN_GRADE", "made_up", email, "r", "No idea", "low"),
    ] {
        let mut chat = question(overriding(json!({ "validationRule": "email" })), json!({ "captureMode": mode }));
        chat.choose(id, values).say("No idea");
        assert_eq!(outcome(&chat), (node.into(), json!({ "v": value, "v__confidence": confidence })), "{mode} {id}");
    }
}

#[test]
fn giving_up_leads_to_the_first_end() {
    let mut chat = question(json!({}), json!({ "abandonHandoffMessage": "Shall I fetch a person?" }));
    chat.choose("abandoned", json!({})).say("Stop");
    assert_eq!(outcome(&chat), ("e".into(), json!({ "handoff_offered": "abandon" })));
    assert_eq!(chat.said(), Some(("Shall I fetch a person?", Voice::Scripted)));

    let mut endless =
        Chat::of(&spec(json!([{ "id": "s", "type": "start" }, with(ask("v"), json!({ "id": "q" }))]), "s>q"));
    assert_eq!(endless.choose("abandoned", json!({})).say("Stop").standing().status, Status::Ended);
    assert_eq!(endless.say("Hello").slots(), json!({}));
}

#[test]
fn chips_come_from_the_switch_after_a_questions_only_edge() {
    let chat = |edges| Chat::of(&flow(json!({ "q": ask("v"), "w": switch("v", &["Tea", "Milk"]) }), edges));
    assert!(chat("s>q q>w q>e").standing().widgets.is_empty());
    let mut chat = chat("s>q q>w w:o1>e w:o2>f");
    let [Widget::Chips { options, .. }] = &chat.standing().widgets[..] else { panic!("no chips") };
    assert_eq!(
        options.iter().map(|it| it.event.clone().into()).collect::<Vec<Json>>(),
        [json!({ "say": "Tea" }), json!({ "say": "Milk" })]
    );
    assert_eq!(chat.send(json!({ "ui_event": "option_select", "data": { "selected_id": "Milk" } })).node(), "f");
}

#[test]
fn a_form_goes_on_once_its_required_fields_are_filled_however_badly() {
    let fields = json!([
        { "name": "email", "type": "email", "validationRule": "email" },
        { "name": "size", "type": "select", "options": ["S", "M"], "required": false },
    ]);
    let file = around(json!({ "type": "formCapture", "formFields": fields }), "s>n n>e");
    let mut chat = Chat::of(&file);
    let [Widget::Form { submit, .. }] = &chat.standing().widgets[..] else { panic!("no form") };
    let inputs: Vec<_> = submit.inputs.iter().map(|input| (input.kind.clone(), input.is_required)).collect();
    assert_eq!(inputs, [(InputKind::Email, true), (InputKind::OneOf(vec!["S".into(), "M".into()]), false)]);
    assert_eq!(
        outcome(chat.say("a@b.org").send(json!({ "submit": { "size": 5 } }))),
        ("n".into(), json!({ "size": "5" }))
    );
    assert_eq!(chat.send(json!({ "submit": { "email": "none" } })).node(), "e");
    assert_eq!(Chat::with(&file, json!({ "email": "x" }), json!({})).node(), "e");
}

#[test]
fn a_variant_is_picked_by_javas_hash_of_the_conversation() {
    // "a:k", "b:k" and "c:k" hash to 95122, 96083 and 97044.
    for (weights, expected) in [(json!([1, 3]), "BBA"), (json!([0, -5]), "ABA"), (json!([null, 2]), "BBB")] {
        let variant = |index: usize, text| json!({ "weight": weights[index], "aiInstruction": text });
        let fields = json!({ "nodeExperimentKey": "k", "nodeVariants": [variant(0, "A"), variant(1, "B")] });
        let document = open(&around(with(ask("v"), fields), "s>n n>e"));
        let heard = ["a", "b", "c"].map(|id| {
            let chat = Chat::begin(&document, Setup { conversation_id: id.into(), ..Setup::default() }, json!({}));
            chat.said().unwrap().0.to_owned()
        });
        assert_eq!(heard.concat(), expected);
    }
}

#[test]
fn the_replys_prompt_has_the_step_the_slots_and_the_persona() {
    let first = json!({ "label": "Contact", "aiInstruction": "Greet {{name}}.", "validationRule": "email" });
    let nodes =
        json!({ "p": { "type": "persona", "personaId": "p1" }, "q": with(ask("mail"), first), "r": ask("age") });
    let personas = json!({ "personas": [{ "id": "p1", "name": "Clerk", "systemInstruction": "Be dry." }] });
    let program = Program::of(&open(&with(flow(nodes, "s>p p>q q>r r>e"), personas))).unwrap();
    let setup = Setup { variables: map(json!({ "name": "Ada", "essay": "z".repeat(121) })), ..Setup::default() };
    let (mut conversation, progress) = Conversation::start(&program, setup, &mut Absent).unwrap();
    let [Message::System(prompt), Message::Visitor(_)] = &progress.asked.unwrap().prompt.unwrap().messages[..] else {
        panic!("not an instruction and a cue")
    };
    for part in ["Contact", "Greet {{name}}.", "mail", "email", "\"Ada\"", "essay", "Ask for age.", "Clerk", "Be dry."]
    {
        assert!(prompt.contains(part), "{part} in {prompt}");
    }
    assert!(!prompt.contains("zzz"));
    conversation.answer(Answer::Composed("Hello, Ada.".into()), &mut Absent).unwrap();
    assert_eq!(conversation.history(), [Message::Agent("Hello, Ada.".into())]);
}
