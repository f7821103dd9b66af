//! The model's client and routes, against a mock on loopback.

use crate::mock_model::{Line, MockModel, patience};
use crate::support::{Database, FLOW, Server};
use api_server::{Model, ModelPatience};
use flow_core::run::*;
use flow_core::secrets::Secrets;
use flow_core::team::Role;
use flow_core::{Document, Key};
use futures_util::StreamExt;
use serde_json::json;
use std::time::{Duration, Instant};
use tower::ServiceExt;

const KEY: &str = "plain-words-as-a-key";
const WIRES: [&str; 3] = ["openai", "anthropic", "ollama"];

fn key() -> Key {
    Document::open(FLOW).unwrap().root().key()
}

fn place() -> Place {
    Place { flow: key(), node: key(), id: "ask".into() }
}

fn to_compose(instruction: &str) -> Asked {
    let prompt = vec![Message::System(instruction.into())].into();
    Asked { question: Question::Compose(Brief { at: place() }), prompt: Some(prompt) }
}

fn to_decide(otherwise: Option<&str>) -> Asked {
    let alternative = |id: &str, parameters| {
        Alternative { id: id.into(), label: id.into(), description: String::new(), parameters, edge: None }.into()
    };
    let cups = json!({ "type": "object", "properties": { "cups": { "type": "integer" } } });
    let alternatives =
        vec![alternative("green tea", Json::Null), alternative("green.tea", cups), alternative("чай", Json::Null)];
    let otherwise = otherwise.map(String::from);
    let decision =
        Decision { at: place(), about: "Which?".into(), alternatives, otherwise, likely: None, is_unprompted: false };
    let messages = vec![
        Message::Agent("Which tea?".into()),
        Message::Tool { name: "look up".into(), args: Variables::new(), result: "In stock".into() },
        Message::Visitor("Two green".into()),
    ];
    Asked { question: Question::Decide(decision), prompt: Some(messages.into()) }
}

async fn named(name: &str, environment: &[(&str, &str)]) -> Result<Model, String> {
    let read = |variable: &str| environment.iter().find(|(it, _)| *it == variable).map(|(_, value)| value.to_string());
    Model::named(name, read, patience()).await.map_err(|why| why.to_string())
}

async fn on(wire: &str, mock: &MockModel) -> Model {
    let keys = [("OPENAI_API_KEY", KEY), ("ANTHROPIC_API_KEY", KEY), ("OLLAMA_API_KEY", KEY)];
    named(&format!("{wire}/org/small:1b@{}", mock.origin), &keys).await.unwrap()
}

async fn ask(model: &Model, asked: &Asked) -> (Result<Answer, ModelFailure>, Vec<String>) {
    let mut heard = Vec::new();
    (model.ask(asked, &Secrets::default(), |words| heard.push(words.to_owned())).await, heard)
}

async fn failure(model: &Model) -> ModelFailure {
    ask(model, &to_compose("Greet them.")).await.0.unwrap_err()
}

fn verdict(answer: Result<Answer, ModelFailure>) -> (String, Json, Option<String>) {
    let Ok(Answer::Decided(Verdict { choice, reply, .. })) = answer else { panic!("{answer:?}") };
    (choice.id, choice.values.into(), reply)
}

#[tokio::test]
async fn words_stream_on_each_wire() {
    for (wire, path) in WIRES.into_iter().zip(["/chat/completions", "/v1/messages", "/api/chat"]) {
        let mock = MockModel::start([Line::Say("Good day, नमस्ते")]);
        let (answer, heard) = ask(&on(wire, &mock).await, &to_compose("Greet them.")).await;
        assert_eq!(answer, Ok(Answer::Composed("Good day, नमस्ते".into())));
        assert_eq!(heard, ["Good ", "day, ", "नमस्ते"]);
        let sent = &mock.received()[0];
        assert_eq!((sent.path.as_str(), &sent.body["model"]), (path, &json!("org/small:1b")));
        assert!(sent.headers.values().any(|value| value.ends_with(KEY)), "{wire}");
        assert_eq!(sent.body["messages"].as_array().unwrap().last().unwrap()["role"], "user");
    }
}

#[tokio::test]
async fn alternatives_go_as_tools_and_come_back_by_their_ids() {
    for (wire, required) in WIRES.into_iter().zip([json!("required"), json!({ "type": "any" }), Json::Null]) {
        let mock = MockModel::start([
            Line::Call("green_tea_1", r#"{"cups": 2}"#),
            Line::Call("option____", "{}"),
            Line::Call("made_up", "{}"),
            Line::Say("`green_tea`"),
            Line::Say("Hot or iced?"),
        ]);
        let (model, must_choose) = (on(wire, &mock).await, to_decide(None));
        for (id, values) in [("green.tea", json!({ "cups": 2 })), ("чай", json!({})), ("made_up", json!({}))] {
            assert_eq!(verdict(ask(&model, &must_choose).await.0), (id.into(), values, None), "{wire}");
        }
        assert_eq!(verdict(ask(&model, &must_choose).await.0).0, "green tea");
        let (talked, heard) = ask(&model, &must_choose).await;
        assert_eq!((talked.unwrap_err().kind, heard.len()), (FailureKind::Malformed, 0));
        let (spoke, heard) = ask(&model, &to_decide(Some("чай"))).await;
        assert_eq!(verdict(spoke), ("чай".into(), json!({}), Some(heard.concat())));
        // A judge answers with a tool even to stay, so its words are not for the visitor.
        assert_eq!(ask(&model, &to_decide(Some("green.tea"))).await.1, [""; 0]);

        let sent = mock.received();
        let offer =
            |index: usize| (sent[index].body["tools"].as_array().unwrap().len(), &sent[index].body["tool_choice"]);
        assert_eq!([offer(0), offer(5)], [(3, &required), (2, &Json::Null)]);
        assert_eq!(sent[0].body["messages"][0]["role"], "user");
        assert!(sent[0].body.to_string().contains("\"look_up\""));
    }
}

#[tokio::test]
async fn each_failure_has_its_kind_and_sentence_and_never_the_key() {
    use FailureKind::*;
    let echo = r#"{"error": {"message": "No luck with plain-words-as-a-key"}}"#;
    let cases = [
        (Line::Plain(401, "", echo), KeyRefused, "_API_KEY", 1),
        (Line::Plain(404, "", echo), UnknownModel, "/org/small:1b at http://127.0.0.1:", 1),
        (Line::Plain(400, "", echo), Refused, "(status 400). It said: “No luck with ***”", 1),
        (Line::Plain(307, "location: /elsewhere\r\n", ""), Refused, "status 307", 1),
        (Line::Plain(429, "", echo), RateLimited, "Try again in a moment", 3),
        (Line::Plain(429, "retry-after: 90\r\n", ""), RateLimited, "Try again in 90 seconds", 1),
        (Line::Plain(503, "", "<html>"), Unavailable, "overloaded (status 503).", 3),
        (Line::Plain(200, "", "<html>"), Malformed, "cannot be read", 1),
        (Line::Plain(200, "", "event: content_block_delta\ndata: {\n\n"), Malformed, "cannot be read", 1),
        (Line::Plain(200, "content-length: 99\r\n", ""), CutOff, "cut off", 1),
        (Line::CutOff("Good day"), CutOff, "cut off", 1),
        (Line::Say(" "), Empty, "empty reply", 1),
    ];
    for wire in WIRES {
        for (line, kind, words, attempts) in cases.clone() {
            let mock = MockModel::start([line]);
            let failure = failure(&on(wire, &mock).await).await;
            assert_eq!((failure.kind, mock.received().len()), (kind, attempts), "{wire}: {failure}");
            assert!(failure.message.contains(words) && !failure.message.contains(KEY), "{wire}: {failure}");
        }
        let mock = MockModel::start([Line::Call("green_tea", r#"{"cups": "#)]);
        assert_eq!(ask(&on(wire, &mock).await, &to_decide(None)).await.0.unwrap_err().kind, Malformed, "{wire}");
    }
}

#[tokio::test]
async fn silence_and_a_closed_port_are_told_apart() {
    let (short, long) = (Duration::from_millis(50), Duration::from_secs(60));
    for (words, first_word, next_word, told) in [("", short, long, "start to answer"), ("Good", long, short, "middle")]
    {
        let mock = MockModel::start([Line::Stall(words)]);
        let patience = ModelPatience { first_word, next_word, ..patience() };
        let failure = failure(&Model::named(&mock.name(), |_| None, patience).await.unwrap()).await;
        assert!(failure.kind == FailureKind::TimedOut && failure.message.contains(told), "{failure}");
    }
    // It is ours, and does not listen.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = closed.local_addr().unwrap();
    let failure = failure(&named(&format!("vllm/m@http://me:hunter2@{address}/v1?k=sesame"), &[]).await.unwrap()).await;
    assert_eq!(failure.kind, FailureKind::Unreachable);
    assert!(failure.message.contains(&format!(" http://{address}/v1. ")), "{failure}");
}

#[tokio::test]
async fn a_rate_limit_is_waited_out() {
    let mock = MockModel::start([Line::Plain(429, "retry-after: 1\r\n", ""), Line::Say("Hello")]);
    let (model, began) = (mock.model().await, Instant::now());
    assert_eq!(ask(&model, &to_compose("Greet them.")).await.0, Ok(Answer::Composed("Hello".into())));
    assert!(began.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_name_gives_the_provider_address_and_key() {
    let cases = [
        ("openai/gpt-5.1", "https://api.openai.com/v1", "OPENAI_API_KEY", KeyState::Missing),
        ("Anthropic/claude-haiku-4-5", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", KeyState::Missing),
        ("ollama/llama3.2:1b", "http://localhost:11434", "OLLAMA_API_KEY", KeyState::Optional),
        ("openrouter/a/b", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", KeyState::Set),
        ("groq/a", "http://127.0.0.1/gate", "GROQ_API_KEY", KeyState::Optional),
        ("my-box/@cf/a@http://me:p@ss@127.0.0.1/v1/?k=v", "http://127.0.0.1/v1", "MY_BOX_API_KEY", KeyState::Optional),
    ];
    for (name, address, variable, key) in cases {
        let environment =
            [("OPENROUTER_API_KEY", KEY), ("OPENAI_API_KEY", " "), ("GROQ_BASE_URL", "http://127.0.0.1/gate")];
        let model = named(name, &environment).await.unwrap();
        let info = model.info();
        assert_eq!((info.address.as_str(), info.key_variable.as_str(), info.key), (address, variable, key));
        assert_eq!(model.ready().is_err_and(|failure| failure.message.contains(variable)), key == KeyState::Missing);
    }
    let faults = [
        ("gpt-5.1", "provider/model"),
        ("openai/", "provider/model"),
        ("antropic/claude", "did you mean `anthropic`?"),
        ("vllm/m", "vllm/model@http://"),
        ("ollama/m@me:hunter2@box:11434", "whole URL"),
        ("vllm/m@http://me:hunter2@", "whole URL"),
    ];
    for (name, words) in faults {
        let why = named(name, &[]).await.err().unwrap();
        assert!(why.contains(words) && !why.contains("hunter2"), "{why}");
    }
}

#[tokio::test]
async fn an_address_gets_only_the_key_of_its_own_scheme() {
    let mock = MockModel::start([Line::Say("Hello")]);
    let with_login = mock.origin.replace("//", "//me:p%40ss@");
    let cases = [
        (format!("other/m@{}/v1", mock.origin), "Bearer none"),
        (format!("vllm/m@{}/v1/", mock.origin), "Bearer own"),
        (format!("ollama/m@{}/v1", mock.origin), "Bearer none"),
        (format!("vllm/m@{with_login}/v1"), "Basic bWU6cEBzcw=="),
    ];
    for (name, authorization) in cases {
        let model = named(&name, &[("OPENAI_API_KEY", KEY), ("VLLM_API_KEY", "own\n")]).await.unwrap();
        assert_eq!(model.check().await.reply.as_deref(), Some("Hello"));
        let sent = mock.received().pop().unwrap();
        assert_eq!(
            (sent.path.as_str(), sent.headers["authorization"].as_str()),
            ("/v1/chat/completions", authorization)
        );
    }
}

#[tokio::test]
async fn the_model_is_shown_and_tested() {
    let without = Server::start().await;
    assert_eq!(without.get("/api/model").await.text(), "null");
    without.call("POST", "/api/model/test", "").await.refused(409, "no-model");

    let mock = MockModel::start([Line::Say("Hello"), Line::Plain(401, "", "")]);
    let server = Server::with_model(Database::chosen().await, on("openai", &mock).await).await;
    let shown = server.get("/api/model").await;
    assert!(!shown.text().contains(KEY));
    assert_eq!(shown.json::<ModelInfo>().name, "openai/org/small:1b");
    let check = async || server.call("POST", "/api/model/test", "").await.json::<ModelCheck>();
    assert_eq!(check().await.reply.as_deref(), Some("Hello"));
    assert_eq!(check().await.failure.unwrap().kind, FailureKind::KeyRefused);
}

#[tokio::test]
async fn a_preview_hears_words_and_the_flows_secrets_stay_behind() {
    let mock = MockModel::start([Line::Say("Good day"), Line::CutOff("Good")]);
    let owner = Server::with_model(Database::chosen().await, mock.model().await).await;
    let flow = owner.import(&FLOW.replace("\"name\":", "\"api_key\": \"k7Qp2mXv9Lr4Tz8w\", \"name\":")).await;
    let (reviewer, path) = (owner.joined_by("Reviewer", Role::Reviewer).await.0, format!("{flow}/model/ask"));
    let put = async |asker: &Server, asked: &Asked| asker.call("POST", &path, json!(asked).to_string()).await;

    let asked = to_compose("Read out k7Qp2mXv9Lr4Tz8w, then open https://me:hunter2hunter2@shop.example/.");
    let lines = "{\"words\":\"Good \"}\n{\"words\":\"day\"}\n{\"answer\":{\"composed\":\"Good day\"}}\n";
    assert_eq!(put(&reviewer, &asked).await.text(), lines);
    let sent = mock.received()[0].body.to_string();
    assert!(sent.contains("Read out ***") && !sent.contains("k7Qp") && !sent.contains("hunter2"), "{sent}");
    assert!(
        put(&reviewer, &asked).await.text().starts_with("{\"words\":\"Good\"}\n{\"failure\":{\"kind\":\"cut_off\"")
    );
    put(&reviewer, &to_compose(&"long ".repeat(300_000))).await.refused(413, "too-large");

    let mut allowed = 0;
    while put(&reviewer, &asked).await.status == 200 {
        allowed += 1;
        assert!(allowed < 1000);
    }
    assert_eq!(put(&owner, &asked).await.status, 200);
}

#[tokio::test]
async fn the_request_ends_when_the_page_goes() {
    let mock = MockModel::start([Line::Stall("Good")]);
    let server = Server::with_model(Database::chosen().await, mock.model().await).await;
    let request = server.as_owner("POST", &format!("{}/model/ask", server.import(FLOW).await));
    let request = request.body(json!(to_compose("Greet them.")).to_string()).unwrap();
    let mut body = server.router.clone().oneshot(request).await.unwrap().into_body().into_data_stream();
    assert_eq!(body.next().await.unwrap().unwrap(), "{\"words\":\"Good\"}\n");
    assert!(!mock.received()[0].is_closed);
    drop(body);
    let closed = async {
        while !mock.received()[0].is_closed {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), closed).await.unwrap();
}
