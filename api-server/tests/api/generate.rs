use crate::mock_model::{Line, MockModel, patience};
use crate::support::{Database, FLOW, PROMPT, Reply, Server};
use api_server::Model;
use flow_core::generate::{Created, Proposal, Told};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const ASTRAY: &str = r#"{"name": "Tea", "nodes": [{"id": "start", "type": "start"}, {"id": "end", "type": "end"}],
    "edges": [{"source": "start", "target": "elsewhere"}]}"#;
const REWORD: &str = r#"```json
{"operations": [{"op": "set", "path": "/nodes/ask/aiInstruction", "value": "Offer tea."}], "summary": "Shorter."}
```"#;

/// The steps, and the last line.
fn told<T: DeserializeOwned>(reply: &Reply) -> (Vec<String>, Result<T, String>) {
    let mut steps = Vec::new();
    for line in reply.text().lines() {
        match serde_json::from_str(line).unwrap() {
            Told::Step(step) => steps.push(step),
            Told::Written(_) => {}
            Told::Done(made) => return (steps, Ok(made)),
            Told::Failure(failure) => return (steps, Err(failure.message)),
        }
    }
    panic!("{}", reply.text())
}

async fn describe(server: &Server, description: &str) -> Reply {
    server
        .call("POST", "/api/flows/generate", json!({ "description": description, "dialect": "turing" }).to_string())
        .await
}

#[tokio::test]
async fn a_flow_is_made_after_a_truncated_and_an_invalid_answer() {
    describe(&Server::start().await, "Sell tea").await.refused(409, "no-model");
    let mock = MockModel::start([Line::CutOff(&FLOW[..90]), Line::Say(ASTRAY), Line::Say(FLOW)]);
    let server = Server::with_model(Database::sqlite(), mock.model().await).await;
    describe(&server, " ").await.refused(400, "bad-request");

    let (steps, created) = told::<Created>(&describe(&server, "Sell tea").await);
    assert!(steps[1].contains("cut off") && steps[2].starts_with("Repairing"), "{steps:?}");
    let Created { flow, errors } = created.unwrap();
    assert!(errors.is_empty() && flow.name == "Tea order");
    assert!(server.export(&format!("/api/flows/{}", flow.id)).await.contains(PROMPT));
    let sent = mock.received();
    assert!(sent.len() == 3 && sent.iter().all(|it| it.body["response_format"]["json_schema"]["strict"] == true));
}

#[tokio::test]
async fn errors_that_stay_are_named_and_a_failure_makes_nothing() {
    let mock = MockModel::start([Line::Say(ASTRAY), Line::Plain(401, "", ""), Line::Say("No.")]);
    let server = Server::with_model(Database::sqlite(), mock.model().await).await;
    let errors = told::<Created>(&describe(&server, "Sell tea").await).1.unwrap().errors;
    assert!(errors.iter().any(|error| error.contains("elsewhere")), "{errors:?}");
    assert!(told::<Created>(&describe(&server, "Sell tea").await).1.unwrap_err().contains("no usable answer"));
    assert_eq!((server.get("/api/flows").await.json::<Vec<Value>>().len(), mock.received().len()), (1, 5));
}

#[tokio::test]
async fn each_protocol_gets_the_schema_and_one_that_refuses_it_is_asked_without() {
    for (scheme, path, place) in
        [("anthropic", "/v1/messages", "/output_config/format"), ("ollama", "/v1/chat/completions", "/response_format")]
    {
        let mock = MockModel::start([Line::Plain(400, "", "{}"), Line::Say(FLOW)]);
        let model = Model::named(&format!("{scheme}/small@{}", mock.origin), |_| None, patience()).await.unwrap();
        let server = Server::with_model(Database::sqlite(), model).await;
        assert!(told::<Created>(&describe(&server, "Sell tea").await).1.is_ok());
        let sent = mock.received();
        assert_eq!((&*sent[0].path, &sent[0].body.pointer(place).unwrap()["type"]), (path, &json!("json_schema")));
        assert!(sent.len() == 2 && sent[1].body.pointer(place).is_none());
    }
}

#[tokio::test]
async fn a_change_is_only_proposed_and_no_request_holds_a_secret() {
    let lost = r#"{"operations": [{"op": "set", "path": "/edges/#1/target", "value": "k7Qp2mXv9Lr4Tz8w"}]}"#;
    let mock = MockModel::start([Line::Say(lost), Line::Say(REWORD)]);
    let server = Server::with_model(Database::sqlite(), mock.model().await).await;
    let text = FLOW.replace("\"name\":", "\"api_key\": \"k7Qp2mXv9Lr4Tz8w\", \"name\":");
    let flow = server.import(&text).await;
    let wanted = json!({ "request": "Shorten it. My key is k7Qp2mXv9Lr4Tz8w" }).to_string();
    let ask = async || server.call("POST", &format!("{flow}/model/change"), wanted.clone()).await;

    let proposal = told::<Proposal>(&ask().await).1.unwrap();
    let sent = mock.received();
    assert!(sent.len() == 2 && sent.iter().all(|it| !it.body.to_string().contains("k7Qp")));
    assert_eq!((proposal.compared.comparison.changes.len(), server.export(&flow).await), (1, text.clone()));
    assert_eq!(server.edit(&flow, "", "accepted", proposal.edits).await.status, 200);
    assert_eq!(server.export(&flow).await, text.replace(PROMPT, "Offer tea."));

    while ask().await.status != 429 {
        assert!(mock.received().len() < 1000);
    }
}
