//! Sub-flows, plans, and going from one flow to another.

use super::*;

#[test]
fn a_sub_flow_shares_its_slots_and_has_its_own_guardrail() {
    let main = flow(json!({ "call": sub_flow("child"), "w": write("seen", "{{v}}") }), "s>call call>w w>f");
    let child = flow(json!({ "p": { "type": "persona", "personaId": "clerk" }, "q": ask("v") }), "s>p p>q q>e");
    let document =
        open(&json!([named("main", main), with(named("child", child), json!({ "guardrailMethod": "HEURISTIC" }))]));
    let mut chat = Chat::begin(&document, Setup::default(), json!({}));
    assert_eq!(
        (chat.path(), chat.standing().place.unwrap().flow),
        ("s call s p q".into(), document.view().flows()[1].key)
    );
    assert_eq!(chat.say("Tea").path(), "e call w f");
    assert_eq!(chat.slots(), json!({ "__activePersonaId": "clerk", "v": "Tea", "seen": "Tea" }));
    assert!(chat.host.decisions.is_empty());
}

#[test]
fn a_flow_that_cannot_be_run_is_skipped() {
    let asking = around(ask("v"), "s>n n>e");
    for (id, warning) in [
        ("gone", "no flow `gone`"),
        ("off", "turned off"),
        ("main", "already running"),
        ("back", "already running"),
        ("startless", "no start"),
        ("broken", "no start"),
    ] {
        let chat = Chat::of(&json!([
            served(&around(sub_flow(id), "s>n n>e"), json!({ "id": "main" })),
            served(&asking, json!({ "id": "off", "enabled": 0 })),
            served(&around(sub_flow("main"), "s>n n>e"), json!({ "id": "back" })),
            served(&spec(json!([]), ""), json!({ "id": "startless" })),
            served(&asking, json!({ "id": "broken", "definitionJson": "{" })),
        ]));
        assert!(chat.standing().status == Status::Ended && chat.warns(warning), "{id}");
    }
}

#[test]
fn a_sub_flow_switch_calls_its_option_and_ignores_handles() {
    let options = json!([{ "id": "a", "label": "Tea" }, { "id": "b", "label": "Milk", "subFlowId": "milk" }]);
    let node = json!({ "type": "subFlowSwitch", "switchVariable": "v", "switchOptions": options });
    let main = flow(json!({ "n": overriding(node) }), "s>n n:a>e n:b>f");
    let file = json!([named("main", main), named("milk", around(write("poured", "yes"), "s>n n>e"))]);
    for (value, is_poured) in [("milk", true), ("Tea", false), ("Ale", false)] {
        let chat = Chat::with(&file, json!({ "v": value }), json!({}));
        assert_eq!((chat.node(), chat.slots()["poured"] == "yes"), ("e".into(), is_poured));
    }
}

fn planning(iterate: Json) -> Chat {
    let iterate = with(json!({ "type": "iteratePlan", "subFlowId": "body" }), iterate);
    let main = flow(json!({ "q": ask("goal"), "p": { "type": "planningStep" }, "i": iterate }), "s>q q>p p>i i>f");
    let body = around(write("log", "{{log}}{{__planItemId}}:{{__planItemTitle}} "), "s>n n>e");
    let mut chat = Chat::of(&json!([named("main", main), named("body", body)]));
    chat.choose("answered", json!({}));
    chat
}

#[test]
fn a_plan_is_worked_through_item_by_item() {
    let done = r#"[{"id":"1","title":"Pack","status":"done"},{"id":"x","title":"Go","status":"done"}]"#;
    for (iterate, plan, log) in [
        (json!({}), done, json!("1:Pack x:Go ")),
        (json!({ "completionMode": "remove" }), "[]", json!("1:Pack x:Go ")),
        (json!({ "subFlowId": null }), done, Json::Null),
    ] {
        let mut chat = planning(iterate);
        let slots =
            chat.choose("plan", json!({ "items": ["Pack", " ", { "id": "x", "title": "Go" }] })).say("Move").slots();
        assert_eq!((chat.node(), &slots["__plan"], &slots["log"]), ("f".into(), &json!(plan), &log));
        assert!(!slots.to_string().contains("__planItem"));
    }
    assert_eq!(planning(json!({})).say("Move").slots(), json!({ "goal": "Move", "__plan": "[]" }));
}

#[test]
fn a_long_plan_is_cut_and_uses_up_the_rounds() {
    let mut chat = planning(json!({}));
    let slots = chat.choose("plan", json!({ "items": vec!["Step"; 30] })).say("Move").slots();
    let plan = slots["__plan"].as_str().unwrap();
    assert_eq!((chat.node(), plan.matches("done").count(), plan.matches("pending").count()), ("i".into(), 5, 19));
}

#[test]
fn a_plan_that_is_there_already_is_kept() {
    let mut chat = planning(json!({}));
    let plan = r#"Here: [{"title": "Old", "status": "DONE"}, {"title": "New"}]"#;
    assert_eq!(chat.send(json!({ "set": { "__plan": plan } })).say("Move").slots()["log"], "2:New ");
}

fn agent(mode: &str) -> Chat {
    let trigger = |id: &str| json!({ "id": id, "triggerDescription": format!("About {id}"), "triggerMode": mode });
    let inheritance = json!({ "slotInheritanceJson": r#"{"who": "name", "lost": "unset"}"# });
    Chat::of(&json!([
        served(&around(ask("name"), "s>n n>e"), trigger("lead")),
        served(&around(ask("size"), "s>n n>e"), with(trigger("quote"), inheritance)),
    ]))
}

#[test]
fn after_the_end_a_message_can_start_another_flow() {
    let mut once = agent("ONCE");
    assert_eq!(once.say("Ada").say("A quote").standing().status, Status::Ended);
    assert_eq!(
        (once.choose("quote", json!({})).say("A quote").node(), once.slots()),
        ("n".into(), json!({ "who": "Ada" }))
    );
    let offered: Vec<&str> = once.host.decisions[1].alternatives.iter().map(|it| it.id.as_str()).collect();
    assert_eq!(offered, ["quote", "none"]);

    let mut always = agent("ALWAYS");
    assert_eq!(always.say("Ada").choose("lead", json!({})).say("Again").path(), "s n e");
}

#[test]
fn the_host_can_switch_flow() {
    let mut chat = agent("ONCE");
    chat.send(json!({ "set": { "name": "Ada" } }));
    assert_eq!(chat.send(chat.standing().moves[0].event.clone().into()).slots(), json!({ "who": "Ada" }));
    assert_eq!(chat.send(json!({ "switch_flow": "lead", "preserve_memory": true })).slots(), json!({ "who": "Ada" }));
    assert_eq!(chat.send(json!({ "switch_flow": "lead" })).slots(), json!({}));
    assert!(chat.refusal(json!({ "switch_flow": "other" })).contains("no flow `other`"));
}
