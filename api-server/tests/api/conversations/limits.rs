use super::{post, send, start, steps};
use crate::mock_model::{Line, MockModel};
use crate::support::{Database, Server};
use api_server::limits::MAX_MODEL_CALLS;
use serde_json::{Value, json};

/// A Turing flow in which a question is followed by `nodes`, one after another.
fn after_a_question(nodes: impl Iterator<Item = Value>) -> String {
    let ask = json!({ "type": "aiQuestion", "aiInstruction": "Ask.", "outputVariable": "answer" });
    let mut nodes: Vec<Value> =
        [json!({ "type": "start" }), ask].into_iter().chain(nodes).chain([json!({ "type": "end" })]).collect();
    nodes.iter_mut().enumerate().for_each(|(id, node)| node["id"] = id.to_string().into());
    let edge = |to: usize| {
        let handle = (nodes[to - 1]["type"] == "condition").then_some("yes");
        json!({ "source": (to - 1).to_string(), "target": to.to_string(), "sourceHandle": handle })
    };
    json!({ "name": "Long", "guardrailMethod": "HEURISTIC", "edges": Vec::from_iter((1..nodes.len()).map(edge)), "nodes": nodes }).to_string()
}

#[tokio::test]
async fn a_turn_that_would_outgrow_what_is_stored_changes_nothing() {
    let server = Server::start().await;
    let copy = |slot| json!({ "type": "writeSlot", "slotName": format!("s{slot}"), "slotValue": "{{long}}".repeat(4) });
    let again = json!({ "type": "aiQuestion", "aiInstruction": "Ask again.", "outputVariable": "more" });
    let flow = server.import(&after_a_question((0..10).map(copy).chain([again]).chain((10..20).map(copy)))).await;
    let (conversation, first) = start(&server, &flow, json!({ "variables": { "long": "ab ".repeat(20_000) } })).await;
    let second = send(&server, &conversation, json!({ "say": "Hello" })).await;
    let refusal = post(&server, &conversation, json!({ "say": "Go on" })).await.refused(422, "refused");
    assert_eq!(refusal.detail, "The conversation would grow past the limit of 4 MB.");
    assert!(steps(&server, &conversation).await == [first, second]);
}

#[tokio::test]
async fn nor_does_one_that_asks_the_model_too_often() {
    let mock = MockModel::start([Line::Say("yes")]);
    let server = Server::with_model(Database::chosen().await, mock.model().await).await;
    // Turing follows only so many conditions in a row.
    let judged = |place: usize| match place % 6 {
        5 => json!({ "type": "writeSlot", "slotName": "passed", "slotValue": "1" }),
        _ => json!({ "type": "condition", "conditionExpression": "The visitor sounds pleased" }),
    };
    let flow = server.import(&after_a_question((0..60).map(judged))).await;
    let (conversation, first) = start(&server, &flow, json!({})).await;
    let before = mock.received().len();
    let refusal = post(&server, &conversation, json!({ "say": "Go on" })).await.refused(422, "refused");
    assert_eq!(refusal.detail, "The flow asked the model 30 times in one turn, and was stopped.");
    assert_eq!(mock.received().len() - before, MAX_MODEL_CALLS);
    assert_eq!(steps(&server, &conversation).await, [first]);
}
