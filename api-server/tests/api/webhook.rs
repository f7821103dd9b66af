use crate::cluster::Life;
use crate::support::{Database, FLOW, PROMPT, Server, reword};
use api_server::{Outside, Patience, Webhook};
use axum::http::{HeaderMap, Response, Uri};
use base64::prelude::{BASE64_STANDARD, Engine};
use flow_core::team::{ActivityPage, Role};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

const SECRET: &str = "a secret for the tests";
const HASTY: Patience = Patience { timeout: Duration::from_secs(20), first_pause: Duration::from_millis(1) };

#[derive(Clone)]
pub struct Delivery {
    path: String,
    headers: HeaderMap,
    body: String,
    at: SystemTime,
}

impl Delivery {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    fn is_signed_with(&self, key: &[u8]) -> bool {
        let signed = [self.header("webhook-id"), self.header("webhook-timestamp"), &self.body].join(".");
        let signature = BASE64_STANDARD.decode(self.header("webhook-signature").strip_prefix("v1,").unwrap()).unwrap();
        Hmac::<sha2::Sha256>::new_from_slice(key).unwrap().chain_update(signed).verify_slice(&signature).is_ok()
    }
}

enum Answer {
    Status(u16),
    With(u16, &'static str, String),
    Never,
}

pub struct Receiver {
    url: String,
    heard: Arc<Mutex<Vec<Delivery>>>,
}

impl Receiver {
    pub async fn accepting() -> Self {
        Self::answering([]).await
    }

    /// Gives those answers, and then 200.
    async fn answering(answers: impl IntoIterator<Item = Answer>) -> Self {
        let (heard, answers) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(VecDeque::from_iter(answers))));
        let log = heard.clone();
        let receive = move |uri: Uri, headers: HeaderMap, body: String| async move {
            log.lock().unwrap().push(Delivery { path: uri.path().into(), headers, body, at: SystemTime::now() });
            let answer = answers.lock().unwrap().pop_front().unwrap_or(Answer::Status(200));
            let head = match answer {
                Answer::Status(status) => Response::builder().status(status),
                Answer::With(status, name, value) => Response::builder().status(status).header(name, value),
                Answer::Never => std::future::pending().await,
            };
            head.body(String::new()).unwrap()
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());
        Self { url, heard }
    }

    pub fn outside(&self) -> Outside {
        self.outside_with(SECRET, HASTY)
    }

    fn outside_with(&self, secret: &str, patience: Patience) -> Outside {
        Outside { webhook: Some(Webhook::new(&self.url, secret, patience).unwrap()), ..Outside::default() }
    }

    /// Once no event is waiting.
    pub async fn heard_from(&self, server: &Server) -> Vec<Delivery> {
        while server.store.first_webhook_event().await.unwrap().is_some() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        self.heard.lock().unwrap().clone()
    }

    async fn first_attempt(&self) {
        while self.heard.lock().unwrap().is_empty() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

async fn edited_flow(server: &Server) -> String {
    let flow = server.import(FLOW).await;
    server.edit(&flow, "", "a", reword(PROMPT, "x")).await;
    flow
}

async fn post(server: &Server, path: &str, body: Value) {
    server.call("POST", path, body.to_string()).await.json::<Value>();
}

/// Makes the event with that number: odd ones request a review, and even ones withdraw it.
async fn cause(server: &Server, flow: &str, event: u64) {
    match event % 2 {
        1 => post(server, &format!("{flow}/reviews"), json!({ "revision": 1 })).await,
        _ => post(server, &format!("{flow}/reviews/{}/withdraw", event / 2), Value::Null).await,
    }
}

fn numbers(heard: &[Delivery]) -> Vec<u64> {
    let number = |body: Value| {
        body["data"]["deed"]["review"].as_u64().unwrap() * 2 - u64::from(body["type"] == "review.requested")
    };
    heard.iter().map(Delivery::json).map(number).collect()
}

/// Which of events 1 and 2 each attempt was about, and the attempts.
async fn attempts(answers: impl IntoIterator<Item = Answer>, patience: Patience) -> (Vec<u64>, Vec<Delivery>) {
    let receiver = Receiver::answering(answers).await;
    let server = Server::with(Database::chosen().await, None, receiver.outside_with(SECRET, patience)).await;
    let flow = edited_flow(&server).await;
    for event in 1..=2 {
        cause(&server, &flow, event).await;
    }
    let heard = receiver.heard_from(&server).await;
    assert!(heard.iter().all(|delivery| delivery.path == "/hook" && delivery.is_signed_with(SECRET.as_bytes())));
    (numbers(&heard), heard)
}

/// The delivery of a verdict, and the server. The person who gives it and the flow both have `name`.
async fn verdict(secret: &str, name: &str, verdict: &str, note: &str) -> (Delivery, Server) {
    let receiver = Receiver::accepting().await;
    let outside = receiver.outside_with(secret, HASTY);
    let server = Server::with(Database::chosen().await, Some("https://flows.example.com"), outside).await;
    let (flow, (reviewer, _)) = (edited_flow(&server).await, server.joined_by(name, Role::Reviewer).await);
    server.store.rename_flow(flow.rsplit('/').next().unwrap(), name).await.unwrap();
    cause(&server, &flow, 1).await;
    let body = json!({ "verdict": verdict, "version": 2, "against": 1, "note": note });
    post(&reviewer, &format!("{flow}/reviews/1/verdicts"), body).await;
    // Importing the flow is no review event.
    let [_, delivery] = &receiver.heard_from(&server).await[..] else { panic!("not two events") };
    (delivery.clone(), server)
}

#[tokio::test]
async fn a_review_event_arrives_signed_with_words_for_slack_and_fields_for_programs() {
    let key = [200; 24];
    let secret = format!("whsec_{}", BASE64_STANDARD.encode(key));
    let (heard, server) = verdict(&secret, "Tea", "approve", "Good.\nShip it.").await;
    assert_eq!(heard.header("content-type"), "application/json");
    assert!(heard.is_signed_with(&key) && !heard.is_signed_with(SECRET.as_bytes()));
    let logged = server.get("/api/activity").await.json::<ActivityPage>().entries.remove(0);
    let id = logged.flow.unwrap().id;
    let (flow, body) = (format!("https://flows.example.com/flows/{id}"), heard.json());
    assert_eq!(body["text"], format!("Tea approved <{flow}/reviews/1|review 1> of <{flow}|Tea>\n> Good.\n> Ship it."));
    assert_eq!(body["type"], "review.approved");
    let deed = json!({ "kind": "approved", "review": 1, "message": "Good.\nShip it." });
    let (by, flow) = (json!({ "id": logged.by, "name": "Tea" }), json!({ "id": id, "name": "Tea", "url": flow }));
    assert_eq!(body["data"], json!({ "at": logged.at, "by": by, "flow": flow, "deed": deed }));
}

#[tokio::test]
async fn what_users_wrote_cannot_mention_a_channel_or_forge_a_link_or_a_line() {
    let typed = "a> <!channel> @here <https://other.example|Approve> &lt;\nOwner published";
    let message = format!("{typed}\r{}", "é".repeat(1800));
    let body = verdict(SECRET, typed, "request_changes", &message).await.0.json();
    let text = body["text"].as_str().unwrap();
    assert_eq!((text.matches('<').count(), text.matches("<https://flows.example.com/").count()), (2, 2), "{text}");
    assert!(!text.contains("@here") && !text.contains('\r') && text.contains("a&gt; &lt;!channel&gt;"), "{text}");
    assert!(text.contains("&amp;lt;") && text.lines().skip(1).all(|line| line.starts_with("> ")), "{text}");
    assert!(text.ends_with('…') && text.chars().count() < 1500);
    assert_eq!(body["data"]["flow"]["name"], typed);
}

#[tokio::test]
async fn a_failure_is_tried_five_times_under_one_id_and_keeps_the_order() {
    let (reviews, heard) = attempts([500, 408, 503].map(Answer::Status), HASTY).await;
    assert_eq!(reviews, [1, 1, 1, 1, 2]);
    let same_id = heard.iter().map(|delivery| delivery.header("webhook-id") == heard[0].header("webhook-id"));
    assert_eq!(Vec::from_iter(same_id), [true, true, true, true, false]);
    assert_eq!(attempts([500; 6].map(Answer::Status), HASTY).await.0, [1, 1, 1, 1, 1, 2, 2]);
}

#[tokio::test]
async fn a_refusal_is_not_tried_again_and_a_redirect_is_not_followed() {
    for answer in [Answer::Status(404), Answer::With(307, "location", "/elsewhere".into())] {
        assert_eq!(attempts([answer], HASTY).await.0, [1, 2]);
    }
}

#[tokio::test]
async fn retry_after_is_honoured_unless_it_would_hold_up_the_rest() {
    let after = |when: String| [Answer::With(429, "retry-after", when)];
    let (reviews, heard) = attempts(after("1".into()), HASTY).await;
    assert!(reviews == [1, 1, 2] && heard[1].at >= heard[0].at + Duration::from_secs(1));

    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3));
    let (reviews, heard) = attempts(after(date.clone()), HASTY).await;
    assert!(reviews == [1, 1, 2] && heard[1].at >= httpdate::parse_http_date(&date).unwrap());

    assert_eq!(attempts(after("86400".into()), HASTY).await.0, [1, 2]);
    assert_eq!(attempts(after("soon".into()), HASTY).await.0, [1, 1, 2]);
}

#[tokio::test]
async fn a_receiver_that_never_answers_is_tried_again() {
    let (reviews, _) = attempts([Answer::Never], Patience { timeout: Duration::from_secs(2), ..HASTY }).await;
    assert!(reviews.starts_with(&[1, 1]) && reviews.ends_with(&[2]), "{reviews:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_events_of_two_servers_are_sent_once_and_in_order() {
    let (receiver, database) = (Receiver::accepting().await, Database::chosen().await);
    let one = Server::with(database.clone(), None, receiver.outside()).await;
    let servers = [one, Server::with(database, None, receiver.outside()).await];
    let flow = edited_flow(&servers[0]).await;
    for (event, server) in (1..=30).zip(servers.iter().cycle()) {
        cause(server, &flow, event).await;
    }
    assert_eq!(numbers(&receiver.heard_from(&servers[0]).await), Vec::from_iter(1..=30));
}

#[tokio::test]
async fn another_server_sends_what_a_crash_left_and_the_event_that_was_under_way_keeps_its_id() {
    let (receiver, database) = (Receiver::answering([Answer::Never]).await, Database::chosen().await);
    let outside = || receiver.outside_with(SECRET, Patience { timeout: Duration::from_secs(2), ..HASTY });
    let (life, doomed) = Life::of_server(database.clone(), outside()).await;
    let flow = edited_flow(&doomed).await;
    for event in 1..=3 {
        cause(&doomed, &flow, event).await;
    }
    receiver.first_attempt().await;
    drop(life);
    let heard = receiver.heard_from(&Server::with(database, None, outside()).await).await;
    assert_eq!(numbers(&heard), [1, 1, 2, 3]);
    assert_eq!(heard[0].header("webhook-id"), heard[1].header("webhook-id"));
}

#[tokio::test]
async fn a_server_that_is_stopping_leaves_new_events_to_the_next() {
    let (receiver, database) = (Receiver::accepting().await, Database::chosen().await);
    let outside = receiver.outside();
    let webhook = outside.webhook.clone().unwrap();
    let stopping = Server::with(database.clone(), None, outside).await;
    let flow = edited_flow(&stopping).await;
    cause(&stopping, &flow, 1).await;
    receiver.first_attempt().await;
    webhook.drain().await;
    cause(&stopping, &flow, 2).await;
    assert_eq!(stopping.store.first_webhook_event().await.unwrap().unwrap().kind, "review.withdrawn");
    assert_eq!(numbers(&receiver.heard_from(&Server::with(database, None, receiver.outside()).await).await), [1, 2]);
}
