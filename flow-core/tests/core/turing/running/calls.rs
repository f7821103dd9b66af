//! Tools, webhooks, routines, pauses and approvals.

use super::*;

fn caller(kind: &str, more: Json) -> Json {
    let fields =
        json!({ "functionName": "job", "routineId": "job", "outputVariable": "out", "continueOnFailure": true });
    with(with(json!({ "type": kind, "aiInstruction": "{\"who\": \"{{name}}\"}" }), fields), more)
}

fn called(node: Json, edges: &str, mock: Json) -> Chat {
    let mocks = if mock.is_null() { json!({}) } else { json!({ "job": mock }) };
    Chat::with(&flow(json!({ "n": node, "late": ask("late") }), edges), json!({ "name": "Ada" }), mocks)
}

const EDGES: &str = "s>n n>e n:FAILURE>f n:timeout>late";

#[test]
fn a_success_gives_its_result_as_text() {
    for (kind, input, out) in [
        ("functionCall", json!({ "who": "Ada" }), json!("{\"ok\":1}")),
        ("scheduleAgent", json!({ "who": "Ada" }), json!("{\"ok\":1}")),
        ("webhook", json!({ "name": "Ada" }), Json::Null),
    ] {
        let chat = called(caller(kind, json!({})), EDGES, json!({ "body": { "ok": 1 } }));
        assert_eq!((chat.node(), &chat.calls()[0].input, &chat.slots()["out"]), ("e".into(), &input, &out));
        assert!(!chat.slots().to_string().contains("__scheduleAgent"));
    }
}

#[test]
fn a_failure_takes_its_edge_only_when_told_to() {
    for kind in ["functionCall", "scheduleAgent", "webhook"] {
        let chat = called(caller(kind, json!({})), EDGES, Json::Null);
        assert_eq!((chat.node(), chat.slots()), ("f".into(), json!({ "name": "Ada" })));
        assert_eq!(called(caller(kind, json!({})), "s>n n>e", Json::Null).node(), "e");
        let ignored = called(caller(kind, json!({ "continueOnFailure": false })), EDGES, Json::Null);
        assert!(ignored.node() == "e" && ignored.warns("ignores the failure edge"));
        let first = called(caller(kind, json!({})), "s>n n:failure>f n>e", json!({ "body": "ok" }));
        assert!(first.node() == "f" && first.warns("after a success too"));
    }
    assert_eq!(called(caller("functionCall", json!({})), EDGES, json!({ "outcome": "timeout" })).node(), "f");
    for fields in [json!({ "toolSource": "MCP" }), json!({ "functionName": " " })] {
        let chat = called(caller("functionCall", fields), EDGES, json!({ "body": "ok" }));
        assert!(chat.node() == "f" && chat.calls().is_empty());
    }
}

#[test]
fn values_are_not_escaped_in_an_input() {
    let chat = Chat::with(&around(caller("functionCall", json!({})), "s>n n>e"), json!({ "name": "A\"" }), json!({}));
    assert!(chat.calls()[0].input == "{\"who\": \"A\"\"}" && chat.warns("not JSON"));
}

#[test]
fn a_slow_routine_waits_for_its_result_or_its_deadline() {
    let waiting = |edges| {
        called(caller("scheduleAgent", json!({ "routineTimeoutMs": 2500 })), edges, json!({ "outcome": "timeout" }))
    };
    let mut chat = waiting(EDGES);
    let markers =
        json!({ "name": "Ada", "__scheduleAgent_pending_n": "job", "__scheduleAgent_startedAt_n": "1000000" });
    assert_eq!(chat.say("Ready?").send(json!({ "wait": 2 })).slots(), markers);
    assert!(matches!(chat.standing().status, Status::Waiting(_)));
    assert_eq!((chat.send(json!({ "wait": 1 })).node(), chat.slots()), ("late".into(), json!({ "name": "Ada" })));

    assert_eq!(waiting(EDGES).send(json!({ "set": { "out": "done" } })).node(), "e");
    let mut chat = waiting("s>n n>e n:Timeout>late");
    assert_eq!(chat.send(chat.standing().moves[0].event.clone().into()).node(), "e");
}

#[test]
fn a_loop_of_routines_is_left_waiting() {
    let chat = called(caller("scheduleAgent", json!({})), "s>n n>n", json!({ "body": "ok" }));
    assert!(chat.calls().len() == 9 && chat.warns("left waiting") && chat.warns("does not wait"));
}

#[test]
fn a_pause_ends_only_with_a_resume() {
    let file = around(json!({ "type": "suspend", "label": "Payment" }), "s>n n>e");
    for body in [json!({ "paid": true }), json!({ "slotUpdates": { "paid": "true" }, "resumeReason": "card" })] {
        let mut chat = Chat::of(&file);
        assert_eq!(
            chat.say("Hello?").send(json!({ "wait": 99999 })).standing().status,
            Status::Waiting("Payment".into())
        );
        assert_eq!(
            (chat.send(json!({ "resume": body })).node(), chat.slots()),
            ("e".into(), json!({ "paid": "true" }))
        );
        assert_eq!(chat.send(json!({ "resume": { "resumeReason": "again" } })).slots(), json!({ "paid": "true" }));
    }
}

fn approval(more: Json) -> Json {
    let request =
        json!({ "channel": "slack", "target": "https://hooks.example/secret", "template": "Refund {{name}}?" });
    json!({ "type": "humanApproval", "humanApproval": with(request, more) })
}

#[test]
fn an_approval_stores_its_decision_and_has_one_exit() {
    let mut chat = called(approval(json!({})), "s>n n>e n>f", Json::Null);
    let [Widget::Approval { to, text, .. }] = &chat.say("Well?").standing().widgets[..] else { panic!("no approval") };
    assert_eq!((to.as_str(), text.as_str()), ("Slack", "Refund Ada?"));
    chat.send(json!({ "approve": "reject" }));
    assert_eq!((chat.node(), &chat.slots()["operator_decision"]), ("e".into(), &json!("reject")));

    let mut released = called(approval(json!({})), "s>n n>e", Json::Null);
    assert_eq!(
        (released.send(json!({ "resume": {} })).node(), released.slots()),
        ("e".into(), json!({ "name": "Ada" }))
    );
}

#[test]
fn a_second_approval_with_the_same_slot_asks_nobody() {
    for (second, node) in [(json!({}), "e"), (json!({ "approvalSlot": "other" }), "b")] {
        let mut chat = Chat::of(&flow(json!({ "a": approval(json!({})), "b": approval(second) }), "s>a a>b b>e"));
        assert_eq!(chat.send(json!({ "approve": "approve" })).node(), node);
    }
}

#[test]
fn an_approval_decides_itself_at_its_deadline() {
    for (request, decision) in [
        (json!({ "timeoutSeconds": 60 }), json!("reject")),
        (json!({ "timeoutSeconds": 60, "timeoutBehavior": "auto_approve" }), json!("approve")),
        (json!({ "timeoutSeconds": 0 }), Json::Null),
    ] {
        let mut chat = Chat::of(&around(with(approval(request), json!({ "outputVariable": "d" })), "s>n n>e"));
        assert_eq!(chat.send(json!({ "wait": 59 })).node(), "n");
        assert_eq!(chat.send(json!({ "wait": 1 })).slots()["d"], decision);
    }
}
