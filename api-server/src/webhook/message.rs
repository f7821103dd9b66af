//! A review event as JSON: `text` for Slack, and `type` and `data` for programs.

use crate::store::WebhookEvent;
use flow_core::secrets;
use flow_core::team::{Activity, Deed, Person, PersonId, Phrase};
use flow_core::words::shortened;
use serde_json::json;
use std::time::Duration;

/// Of what someone wrote, in `text`. `data` has all of it.
const MOST_QUOTED_CHARS: usize = 600;

fn kind_of(deed: &Deed) -> Option<&'static str> {
    match deed {
        Deed::RequestedReview { .. } => Some("review.requested"),
        Deed::UpdatedReview { .. } => Some("review.updated"),
        Deed::Approved { .. } => Some("review.approved"),
        Deed::RequestedChanges { .. } => Some("review.changes_requested"),
        Deed::WithdrewReview { .. } => Some("review.withdrawn"),
        Deed::Published { .. } => Some("flow.published"),
        Deed::RolledBack { .. } => Some("flow.rolled_back"),
        _ => None,
    }
}

/// None for what the webhook is not told. `site` is where people open this server.
pub fn event_of(activity: &Activity, people: &[Person], site: &str) -> Option<WebhookEvent> {
    let kind = kind_of(&activity.deed)?;
    let name = |id: &PersonId| people.iter().find(|person| person.id == *id).map_or("Someone", |it| &*it.name);
    let in_slack = |phrase| match phrase {
        Phrase::Words(text) | Phrase::Given(text) => escaped(&text),
        Phrase::Person(id) => escaped(name(&id)),
        Phrase::Link { text, path } => format!("<{site}{path}|{}>", escaped(&text)),
    };
    let mut text: String = activity.sentence().into_iter().map(in_slack).collect();
    let mut deed = json!(activity.deed);
    if let Some(message) = activity.deed.message().map(secrets::mask) {
        text += &quoted(&message);
        deed["message"] = message.into();
    }
    let flow = activity
        .flow
        .as_ref()
        .map(|flow| json!({ "id": flow.id, "name": flow.name, "url": format!("{site}/flows/{}", flow.id) }));
    let by = json!({ "id": activity.by, "name": name(&activity.by) });
    let body = json!({
        "text": text,
        "unfurl_links": false,
        "unfurl_media": false,
        "type": kind,
        "data": { "at": activity.at, "by": by, "flow": flow, "deed": deed },
    });
    let id = format!("msg_{}", activity.id);
    Some(WebhookEvent { id, kind: kind.into(), body: body.to_string(), failures: 0, wait: Duration::ZERO })
}

/// Every line is marked, so that none can pass for an event of its own.
fn quoted(message: &str) -> String {
    shortened(message, MOST_QUOTED_CHARS).lines().flat_map(|line| ["\n> ".into(), escaped(line)]).collect()
}

/// Slack's links and mentions are written in angle brackets. Servers that copy its webhooks also act on a bare
/// `@channel`, which a zero-width space breaks.
fn escaped(text: &str) -> String {
    let on_one_line = text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ");
    on_one_line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@\u{200b}")
}
