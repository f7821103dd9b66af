use super::socket::{Client, of_type};
use super::{SUPERDIALOG, VFDL, node, post_once, send, start, steps};
use crate::mock_model::{Line, MockModel, patience};
use crate::support::{Database, Server};
use api_server::{Model, ModelPatience};
use flow_core::team::{ConversationPage, ConversationStep};
use serde_json::{Value, json};
use std::time::Duration;

const GREETING: Line = Line::Say("What is wrong with it?");
const NOTE: Line = Line::Call("note_problem", r#"{"problem": "A flat tyre"}"#);
const REFUSAL: Line = Line::Plain(400, "", r#"{"error": {"message": "No."}}"#);

#[tokio::test]
async fn a_model_that_fails_leaves_the_conversation_as_it_was() {
    let busy = Line::Plain(429, "retry-after: 60\r\n", "{}");
    for database in Database::each().await {
        // The last failure comes in the middle of a turn, after the model has moved the flow on.
        let failures = [busy.clone(), Line::Stall("One "), NOTE, Line::CutOff("We can ")];
        let mock = MockModel::start([&[REFUSAL, GREETING][..], &failures, &[NOTE, Line::Say("Your name?")]].concat());
        let patience = ModelPatience { next_word: Duration::from_secs(1), ..patience() };
        let server = Server::with_model(database, Model::named(&mock.name(), |_| None, patience).await.unwrap()).await;
        let flow = server.import(VFDL).await;
        server.call("POST", &format!("{flow}/conversations"), "").await.refused(502, "model-failed");
        assert!(server.get(&format!("{flow}/conversations")).await.json::<ConversationPage>().conversations.is_empty());
        let (conversation, first) = start(&server, &flow, json!({})).await;
        assert_eq!(first.report.said, ["What is wrong with it?"]);

        let events = format!("{conversation}/events");
        let say = || post_once(&server, &events, "1", json!({ "say": "It has a puncture" }));
        for (status, code) in [(503, "model-unavailable"), (504, "model-timed-out"), (502, "model-failed")] {
            say().await.refused(status, code);
            assert_eq!(steps(&server, &conversation).await, std::slice::from_ref(&first));
        }
        let (step, repeat): (ConversationStep, ConversationStep) = (say().await.json(), say().await.json());
        assert_eq!(
            (node(&step), &step.report.said[..], &repeat),
            ("contact_details", &["Your name?".into()][..], &step)
        );
        let received = mock.received();
        assert_eq!((received.len(), received[7].body.to_string().matches("It has a puncture").count()), (8, 1));
    }
}

#[tokio::test]
async fn a_model_that_goes_round_and_round_is_stopped() {
    let mock = MockModel::start([GREETING, NOTE]);
    let server = Server::with_model(Database::chosen().await, mock.model().await).await;
    let flow = server.import(&VFDL.replace("note_problem: contact_details", "note_problem: welcome")).await;
    let (conversation, _) = start(&server, &flow, json!({})).await;
    let step = send(&server, &conversation, json!({ "say": "Hello" })).await;
    assert!(step.report.warnings.concat().contains("stopped") && mock.received().len() < 20, "{step:?}");
}

#[tokio::test]
async fn what_a_judge_writes_is_not_streamed_to_the_visitor() {
    let mock = MockModel::start([Line::Say("No exit fits")]);
    let server = Server::with_model(Database::chosen().await, mock.model().await).await;
    let mut client = Client::open(&server, &server.import(SUPERDIALOG).await, "").await;
    assert_eq!(of_type(&client.until("step").await, "flow_state")[0]["state"], "welcome");
    client.send(json!({ "type": "text", "text": "Hi" })).await;
    let messages = client.until("step").await;
    let judged = mock.received().iter().filter(|request| request.body["tools"].is_array()).count();
    let drafts = messages.iter().filter(|it| it["text"] == "No " && it["is_final"] == false).count();
    assert_eq!((judged, drafts), (1, mock.received().len() - 1));
}

#[tokio::test]
async fn words_stream_over_the_socket_and_are_taken_back_if_the_model_fails() {
    let mock = MockModel::start([Line::Say("Hello there"), Line::CutOff("Oh "), Line::Stall("Well ")]);
    let server = Server::with_model(Database::chosen().await, mock.model().await).await;
    let mut client = Client::open(&server, &server.import(VFDL).await, "").await;
    let spoken = |messages: &[Value]| -> Vec<Value> {
        let transcripts = of_type(messages, "transcript");
        let agent: Vec<_> = transcripts.iter().filter(|it| it["role"] == "assistant").collect();
        assert!(agent.iter().all(|it| it["id"] == agent[0]["id"]));
        transcripts.iter().map(|it| json!([it["text"], it["is_final"]])).collect()
    };
    let greeting = json!([["Hello ", false], ["Hello there", false], ["Hello there", true]]);
    assert_eq!(json!(spoken(&client.until("step").await)), greeting);

    client.send(json!({ "type": "text", "text": "Hi" })).await;
    let failed = client.until("error").await;
    assert_eq!(json!(spoken(&failed)), json!([["Hi", true], ["Oh ", false], ["", true]]));
    assert_eq!(failed.last().unwrap()["code"], "model-failed");

    // A ping is answered while the model is still writing.
    client.send(json!({ "type": "text", "text": "Hi" })).await;
    client.until("transcript").await;
    client.send(json!({ "type": "ping", "ts": 1 })).await;
    assert!(of_type(&client.until("pong").await, "error").is_empty());
}
