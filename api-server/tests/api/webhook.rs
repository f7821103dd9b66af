use api_server::{Patience, Webhook};
use axum::http::{HeaderMap, Response, Uri};
use base64::prelude::{BASE64_STANDARD, Engine};
use flow_core::team::{Activity, Deed, NamedFlow, Person, PersonId, Role};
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

    pub fn webhook(&self) -> Webhook {
        Webhook::start(&self.url, SECRET, HASTY).unwrap()
    }

    pub async fn heard_from(&self, webhook: &Webhook) -> Vec<Delivery> {
        webhook.drain().await;
        self.heard.lock().unwrap().clone()
    }
}

/// The person and the flow both have `name`.
fn announce(webhook: &Webhook, name: &str, deed: Deed) {
    let by = Person { id: PersonId::owner(), name: name.into(), role: Role::Admin, is_removed: false };
    let flow = Some(NamedFlow { id: "f1".into(), name: name.into() });
    let id = getrandom::u64().unwrap().to_string();
    let activity = Activity { id, by: by.id.clone(), at: 7, flow, is_flow_gone: false, deed };
    webhook.announce(&activity, &[by], "https://flows.example.com");
}

/// Which of reviews 1 and 2 each attempt was about, and the attempts.
async fn attempts(answers: impl IntoIterator<Item = Answer>, patience: Patience) -> (Vec<u64>, Vec<Delivery>) {
    let receiver = Receiver::answering(answers).await;
    let webhook = Webhook::start(&receiver.url, SECRET, patience).unwrap();
    (1..=2).for_each(|review| announce(&webhook, "Tea", Deed::WithdrewReview { review }));
    let heard = receiver.heard_from(&webhook).await;
    assert!(heard.iter().all(|delivery| delivery.path == "/hook" && delivery.is_signed_with(SECRET.as_bytes())));
    (heard.iter().map(|delivery| delivery.json()["data"]["deed"]["review"].as_u64().unwrap()).collect(), heard)
}

#[tokio::test]
async fn a_review_event_arrives_signed_with_words_for_slack_and_fields_for_programs() {
    let (receiver, key) = (Receiver::accepting().await, [200; 24]);
    let webhook = Webhook::start(&receiver.url, &format!("whsec_{}", BASE64_STANDARD.encode(key)), HASTY).unwrap();
    announce(&webhook, "Tea", Deed::MadeToken { name: "not a review event".into() });
    announce(&webhook, "Tea", Deed::Approved { review: 3, message: "Good.\nShip it.".into() });
    let heard = receiver.heard_from(&webhook).await;
    assert_eq!((heard.len(), heard[0].header("content-type")), (1, "application/json"));
    assert!(heard[0].is_signed_with(&key) && !heard[0].is_signed_with(SECRET.as_bytes()));
    let (flow, body) = ("https://flows.example.com/flows/f1", heard[0].json());
    assert_eq!(body["text"], format!("Tea approved <{flow}/reviews/3|review 3> of <{flow}|Tea>\n> Good.\n> Ship it."));
    assert_eq!(body["type"], "review.approved");
    let deed = json!({ "kind": "approved", "review": 3, "message": "Good.\nShip it." });
    let (by, flow) = (json!({ "id": "owner", "name": "Tea" }), json!({ "id": "f1", "name": "Tea", "url": flow }));
    assert_eq!(body["data"], json!({ "at": 7, "by": by, "flow": flow, "deed": deed }));
}

#[tokio::test]
async fn what_users_wrote_cannot_mention_a_channel_or_forge_a_link_or_a_line() {
    let receiver = Receiver::accepting().await;
    let webhook = receiver.webhook();
    let typed = "a> <!channel> @here <https://other.example|Approve> &lt;\nOwner published";
    let message = format!("{typed}\r{}", "é".repeat(5000));
    announce(&webhook, typed, Deed::RequestedChanges { review: 1, message });
    let body = receiver.heard_from(&webhook).await[0].json();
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

    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(2));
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

#[tokio::test]
async fn the_queue_is_bounded_and_takes_more_once_it_has_emptied() {
    let receiver = Receiver::accepting().await;
    let webhook = receiver.webhook();
    // Nothing is sent meanwhile, since the test's one thread is busy.
    (0..300).for_each(|review| announce(&webhook, "Tea", Deed::WithdrewReview { review }));
    assert_eq!(receiver.heard_from(&webhook).await.len(), 256);
    announce(&webhook, "Tea", Deed::WithdrewReview { review: 0 });
    assert_eq!(receiver.heard_from(&webhook).await.len(), 257);
}
