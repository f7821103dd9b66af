use super::{TURING, VFDL, approvals, host_of, send, start};
use crate::live::{Socket, connect_to, next};
use crate::support::Server;
use flow_core::team::Role;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use std::time::Duration;
use tokio_tungstenite::tungstenite::Message;

pub struct Client(Socket);

impl Client {
    /// After the greeting.
    pub async fn open(server: &Server, flow: &str, query: &str) -> Self {
        let path = format!("{flow}/conversations/socket{query}");
        let mut client = Self(connect_to(server, &path, &server.token, None).await.unwrap());
        let config =
            json!({ "type": "config", "audio_sample_rate": 16000, "audio_channels": 1, "audio_encoding": "pcm_s16le" });
        assert_eq!(client.until("config").await, [json!({ "type": "status", "status": "idle" }), config]);
        client
    }

    pub async fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).await.unwrap();
    }

    /// The messages up to and with the first of that type.
    pub async fn until(&mut self, kind: &str) -> Vec<Value> {
        let mut messages: Vec<Value> = Vec::new();
        while messages.last().is_none_or(|last| last["type"] != kind) {
            let message = tokio::time::timeout(Duration::from_secs(60), next(&mut self.0)).await;
            let read = message.ok().and_then(|it| serde_json::from_str(it.to_text().ok()?).ok());
            messages.push(read.unwrap_or_else(|| panic!("no {kind} after {messages:#?}")));
        }
        messages
    }

    async fn turn(&mut self, message: Value) -> Vec<Value> {
        self.send(message).await;
        self.until("step").await
    }

    /// The code of the error that it is closed with.
    async fn closing(mut self) -> Value {
        let code = self.until("error").await.pop().unwrap()["code"].take();
        assert!(next(&mut self.0).await.is_close());
        code
    }
}

pub fn of_type<'m>(messages: &'m [Value], kind: &str) -> Vec<&'m Value> {
    messages.iter().filter(|message| message["type"] == kind).collect()
}

fn types(messages: &[Value]) -> String {
    messages.iter().map(|message| message["type"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn tool(name: &str, args: Value) -> Value {
    json!({ "type": "event", "event": { "tool": name, "args": args } })
}

#[tokio::test]
async fn a_vfdl_flow_speaks_its_own_messages_and_bad_ones_do_not_end_the_session() {
    let server = Server::start().await;
    let flow = server.import(VFDL).await;
    let mut client = Client::open(&host_of(&server, &flow).await.0, &flow, "").await;
    assert_eq!(types(&client.until("step").await), "flow_state status step");

    for message in [Message::binary(vec![0; 640]), Message::text(r#"{"type": "config"}"#), Message::text("{oops")] {
        client.0.send(message).await.unwrap();
    }
    client.send(json!({ "type": "ui_event" })).await;
    client.send(json!({ "type": "ping", "ts": 7 })).await;
    let replies = client.until("pong").await;
    assert_eq!((types(&replies).as_str(), &replies[2]["ts"]), ("error error pong", &json!(7)));

    let form = client.turn(tool("note_problem", json!({ "problem": "Brakes" }))).await;
    assert_eq!(types(&form), "flow_variable artifact flow_state status step");
    assert_eq!((&form[1]["artifact_type"], &form[1]["fields"][0]["id"]), (&json!("form"), &json!("name")));
    let submit = json!({ "type": "ui_event", "action": "form_submit", "data": { "name": "Ada", "phone": "1" } });
    assert_eq!(of_type(&client.turn(submit).await, "flow_state")[0]["state"], "choose_service");
    client.turn(tool("bring_it_in", json!({}))).await;
    client.turn(tool("save_day", json!({ "day": "Friday" }))).await;
    let blocked = client.turn(tool("finish", json!({}))).await;
    assert_eq!(types(&blocked), "transition_blocked status step");
    client.turn(tool("confirm_day", json!({}))).await;
    assert_eq!(types(&client.turn(tool("finish", json!({}))).await), "flow_state flow_end status step");
}

#[tokio::test]
async fn another_format_speaks_the_same_messages_and_is_resumed_after_a_restart() {
    for server in Server::on_each_database().await {
        let flow = server.import(TURING).await;
        let mut client = Client::open(&server, &flow, "").await;
        let id = client.until("step").await.pop().unwrap()["step"]["id"].as_str().unwrap().to_owned();
        let keyed = json!({ "type": "text", "text": "A la\0mp", "key": "one\0" });
        let asked = client.turn(keyed.clone()).await;
        assert_eq!(types(&asked), "transcript flow_variable artifact flow_state status step");
        assert_eq!((&asked[1]["key"], &asked[1]["value"]), (&json!("item"), &json!("A la\0mp")));
        drop(client);

        let server = server.restart().await;
        let mut client = Client::open(&server, &flow, &format!("?conversation={id}")).await;
        let screen = client.until("step").await;
        assert_eq!(types(&screen), "artifact flow_state status step");
        assert_eq!(client.turn(keyed).await, asked[5..]);
        let data = json!({ "selected_id": screen[0]["options"][1]["id"] });
        let picked = client.turn(json!({ "type": "ui_event", "action": "option_select", "data": data })).await;
        assert_eq!(of_type(&picked, "flow_state")[0]["state"], "ask-reason");
        assert_eq!(of_type(&client.turn(text("Too big")).await, "artifact")[0]["artifact_type"], "dismiss");
        client.send(tool("none", json!({}))).await;
        assert_eq!(client.until("error").await[0]["code"], "refused");
        assert_eq!(of_type(&client.turn(text("No")).await, "transition_blocked")[0]["from_state"], "ask-email");
        let end = client.turn(text("ada@example.com")).await;
        assert_eq!(of_type(&end, "flow_end")[0]["variables"]["email"], "ada@example.com");
        assert_eq!(of_type(&end, "status")[0]["status"], "ended");

        let mut again = Client::open(&server, &flow, &format!("?conversation={id}&from=1")).await;
        assert_eq!(types(&again.until("step").await), types(&asked));
    }
}

#[tokio::test]
async fn a_socket_hears_of_what_the_clock_and_others_do() {
    let server = Server::start().await;
    let flow = server.import(&approvals(1)).await;
    let (conversation, first) = start(&server, &flow, json!({})).await;
    let mut client = Client::open(&server, &flow, &format!("?conversation={}&from=0", first.id)).await;
    assert!(of_type(&client.until("step").await, "artifact").is_empty());
    assert_eq!(of_type(&client.until("step").await, "flow_state")[0]["state"], "second");
    send(&server, &conversation, json!({ "approve": "approve" })).await;
    assert_eq!(of_type(&client.until("step").await, "flow_end").len(), 1);
    server.call("DELETE", &conversation, "").await;
    assert_eq!(client.closing().await, "not-found");
}

#[tokio::test]
async fn a_socket_is_only_for_those_who_may_run_the_flow_and_only_while_they_may() {
    let server = Server::start().await;
    let flow = server.import(TURING).await;
    let ((host, revoke), (editor, person)) = (host_of(&server, &flow).await, server.joined_by("E", Role::Editor).await);
    let path = format!("{flow}/conversations/socket");
    assert_eq!(connect_to(&server, &path, "guess", None).await.err(), Some(401));
    assert_eq!(connect_to(&server, &path, &host.token, Some("https://other.example")).await.err(), Some(403));
    assert_eq!(connect_to(&server, &format!("{path}?conversation=00"), &host.token, None).await.err(), Some(404));
    assert_eq!(Client::open(&host, &flow, "?flow=other").await.closing().await, "unknown-flow");

    let mut wordy = Client::open(&host, &flow, "").await;
    wordy.until("step").await;
    wordy.0.send(Message::text("a".repeat(70_000))).await.ok();
    while let Some(Ok(message)) = wordy.0.next().await {
        assert!(!message.is_text(), "{message}");
    }

    for (caller, path) in [(&host, revoke), (&editor, format!("/api/people/{}", person.id.0))] {
        let mut client = Client::open(caller, &flow, "").await;
        client.until("step").await;
        assert!(server.call("DELETE", &path, "").await.status < 300);
        assert_eq!(client.closing().await, "signed-out");
    }
}

#[tokio::test]
async fn a_socket_is_told_at_once_of_turns_taken_through_another_server() {
    let Some(database) = crate::support::Database::shared().await else { return };
    let one = Server::on(database, None).await;
    let (two, flow) = (one.twin().await, one.import(VFDL).await);
    let mut client = Client::open(&one, &flow, "").await;
    let first = client.until("step").await.pop().unwrap();
    let conversation = format!("{flow}/conversations/{}", first["step"]["id"].as_str().unwrap());
    // By heartbeats alone, these would take a minute.
    let turns = async {
        for number in 1..=12 {
            send(&two, &conversation, json!({ "say": "Hello?" })).await;
            assert_eq!(client.until("step").await.pop().unwrap()["step"]["number"], number);
        }
    };
    tokio::time::timeout(Duration::from_secs(30), turns).await.unwrap();
    let own = client.turn(tool("note_problem", json!({ "problem": "Brakes" }))).await.pop().unwrap();
    assert_eq!((&own["step"]["number"], super::steps(&two, &conversation).await.len()), (&json!(13), 14));
    two.call("DELETE", &conversation, "").await;
    assert_eq!(client.closing().await, "not-found");
}

#[tokio::test]
async fn a_flood_of_messages_or_one_too_large_ends_the_socket_and_not_the_conversation() {
    let server = Server::start().await;
    let flow = server.import(VFDL).await;
    let (conversation, first) = start(&server, &flow, json!({})).await;
    let query = format!("?conversation={}", first.id);
    let mut flooding = Client::open(&server, &flow, &query).await;
    // Sent at once, they fall in one period of counting or two.
    for _ in 0..=2 * api_server::limits::MAX_CONVERSATION_MESSAGES {
        flooding.0.feed(Message::text(r#"{"type": "config"}"#)).await.unwrap();
    }
    flooding.0.flush().await.unwrap();
    assert_eq!(flooding.closing().await, "throttled");

    let mut wordy = Client::open(&server, &flow, &query).await;
    wordy.0.send(Message::text(text(&"a".repeat(api_server::limits::MAX_EVENT_BYTES)).to_string())).await.ok();
    while let Some(Ok(message)) = wordy.0.next().await {
        assert!(!message.is_ping(), "it is still open");
    }
    assert_eq!(send(&server, &conversation, json!({ "say": "Hello" })).await.number, 1);
}
