use super::branching::put;
use super::*;
use Certainty::{Offered, Sure};

fn plain(settings: Json) -> Json {
    with(step(pause()), settings)
}

fn calling(id: &str, other: &str) -> Json {
    with(step(json!({ "type": "subFlow", "subFlowId": other })), json!({ "id": id }))
}

#[test]
fn a_sub_flow_of_the_file_is_run() {
    let part = || with(flow(json!({}), "s>e"), json!({ "id": "part" }));
    let enabled =
        |value| json!([as_payload(&calling("main", "part")), as_payload(&with(part(), json!({ "enabled": value })))]);
    cases(|cases| {
        cases.finds(calling("main", "main"), "sub-flow-skipped@n");
        cases.finds_in(&json!([calling("a", "b"), calling("b", "a")]), "sub-flow-skipped@n");
        cases.mends_in(&enabled(0), "sub-flow-skipped@n", Offered, &enabled(1));
        let options = json!([{ "id": "o", "label": "Tea", "subFlowId": "part" }]);
        let picker = step(json!({ "type": "subFlowSwitch", "switchVariable": "a", "switchOptions": options }));
        cases.finds_in(&json!([picker, part()]), "options-lose-flows@n");
    });
}

#[test]
fn triggers_tell_the_flows_of_a_bundle_apart() {
    let pair = |other: Json| {
        let first = plain(
            json!({ "triggerDescription": "The customer wants to return a damaged parcel", "triggerLanguage": "EN" }),
        );
        json!([first, with(plain(json!({ "id": "other" })), other)])
    };
    let close = "Customers returning parcels";
    cases(|cases| {
        cases.finds_in(&pair(json!({ "triggerDescription": close })), "trigger-conflict@");
        cases.finds_in(&pair(json!({ "triggerDescription": close, "triggerLanguage": "PT" })), "");
        cases.finds_in(&pair(json!({ "triggerDescription": "The customer wants an invoice" })), "");
        cases.finds_in(&pair(json!({})), "flow-never-starts@");
    });
}

#[test]
fn settings_arrive_and_take_effect() {
    cases(|cases| {
        for settings in [json!({ "enabled": 0 }), json!({ "captureMode": "CAPTURE_THEN_GATE" })] {
            cases.finds_in(&as_wire(&plain(settings.clone())), "setting-not-imported@");
            cases.finds_in(&as_payload(&plain(settings)), "");
        }
        let triggered = without(as_wire(&plain(json!({ "triggerDescription": "Hello" }))), "/triggerMode");
        cases.mends_in(
            &triggered,
            "default-depends-on-tool@",
            Offered,
            &put(triggered.clone(), "", "triggerMode", json!("ONCE")),
        );
        cases.mends(
            plain(json!({ "guardrailMethod": "STRUCTURED_OUTPUT" })),
            "structured-output-unused@",
            Offered,
            plain(json!({})),
        );
        let test = json!({ "type": "condition", "conditionExpression": "a == 'x'" });
        let ends =
            flow(json!({ "q": ask("a"), "c": test, "abandoned": { "type": "end" } }), "s>q q>c c:yes>e c:no>abandoned");
        let mut reordered = ends.clone();
        reordered["nodes"].as_array_mut().unwrap()[1..].rotate_right(1);
        cases.mends_in(&ends, "first-end-takes-leavers@e", Offered, &reordered);
    });
}

#[test]
fn declarations_are_taken_as_written() {
    let voiced = |id, more| {
        let personas = json!([with(json!({ "id": "advisor", "name": "Advisor" }), more)]);
        with(step(json!({ "type": "persona", "personaId": id })), json!({ "personas": personas }))
    };
    let slots = |slots| plain(json!({ "slots": slots }));
    cases(|cases| {
        cases.mends(voiced("advsior", json!({})), "unknown-persona@n", Sure, voiced("advisor", json!({})));
        let terms = |terms| voiced("advisor", json!({ "forbiddenTerms": terms }));
        cases.mends(terms("cheap, free"), "persona-setting@", Offered, terms("cheap|free"));
        let told = |name: &str| voiced("advisor", json!({ name: "Be kind." }));
        cases.mends(told("systemPrompt"), "persona-setting@", Sure, told("systemInstruction"));
        let wordy = |level| voiced("advisor", json!({ "verbosity": level }));
        cases.mends(wordy(0), "persona-setting@", Offered, wordy(1));
        let twice = slots(json!([{ "name": "a" }, { "name": "a", "type": "INTEGER" }]));
        cases.mends(twice, "repeated-declaration@", Offered, slots(json!([{ "name": "a" }])));
        cases.finds(slots(json!([{ "name": "preço" }])), "odd-slot-name@");
    });
}

#[test]
fn shared_rules_stand_in_for_turings_and_repeat_no_other_finding() {
    let codes = |spec: Json| {
        let found = open(&as_wire(&spec)).lint().unwrap();
        found.iter().map(|found| found.code.as_str()).collect::<Vec<_>>().join(" ")
    };
    let alone = |node: Json| flow(json!({ "n": node }), "s>n n>e");
    assert_eq!(codes(without(flow(json!({ "n": pause() }), "s>n"), "/nodes/1")), "dead-end");
    assert_eq!(codes(alone(ask("a"))), "unused-variable");
    let test = json!({ "type": "condition", "conditionExpression": "a == 'x'" });
    assert_eq!(codes(flow(json!({ "q": ask("a"), "c": test }), "s>q q>c c:yes>e c:no>e")), "");
    let plan = json!({ "type": "planningStep", "aiInstruction": "Plan.", "outputVariable": "steps" });
    assert_eq!(codes(alone(plan)), "unused-plan");
    let request = json!({ "channel": "email", "approvalSlot": "verdict" });
    assert_eq!(codes(alone(json!({ "type": "humanApproval", "humanApproval": request }))), "decision-not-checked");
}
