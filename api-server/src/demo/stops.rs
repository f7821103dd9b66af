//! Each stop of the tour: what is set up for it, and what the visitor is told.

use super::DemoError;
use super::member::{Member, Replacement};
use flow_core::team::{
    Anchor, AnchorKind, ConversationStep, NewComment, NewThread, PersonId, ReviewStatus, Thread, TourStop, thread_link,
};
use serde::de::IgnoredAny;
use serde_json::json;

fn stop(title: &str, text: &str, link: String) -> TourStop {
    TourStop { title: title.into(), text: text.into(), link }
}

pub async fn preview(owner: &Member) -> Result<TourStop, DemoError> {
    let flow = owner.start_from("table-booking").await?;
    let text = "Book a table, and watch the conversation cross the canvas. Click a card to change what it says.";
    Ok(stop("Try a conversation", text, format!("/flows/{}?panel=preview", flow.id)))
}

/// An edge that leads nowhere, a variable that is never set, and a key that the runtime would pass over.
const SLIPS: &[Replacement] = &[
    (r#""target_node_id": "held""#, r#""target_node_id": "hled""#),
    ("your parcel on {{delivery_day}}", "your parcel on {{delivery_dya}}"),
    (r#""is_fallback": true"#, r#""is_fallbak": true"#),
];

pub async fn problems(colleague: &Member) -> Result<TourStop, DemoError> {
    let flow = colleague.start_from("parcel-redelivery").await?;
    colleague.change(&flow, "Three slips to mend", SLIPS).await?;
    let text = "Three slips have broken a flow and its tests. Choose each problem, and take the fix that it offers.";
    Ok(stop("Mend a broken flow", text, format!("/flows/{}?panel=problems", flow.id)))
}

pub async fn tests(owner: &Member) -> Result<TourStop, DemoError> {
    let flow = owner.start_from("bike-repair").await?;
    let text = "Tests are replayed after each edit. Delete a card, see which fail and why, then undo.";
    Ok(stop("Break a test", text, format!("/flows/{}?panel=tests", flow.id)))
}

const SALES: &[Replacement] = &[
    ("unplug the router for ten seconds", "unplug the router for thirty seconds"),
    (
        r#""id": "welcome_to_hand_over","#,
        r#""id": "welcome_to_sales",
          "condition": "Wants a faster plan",
          "target_node_id": "sales"
        },
        {
          "id": "welcome_to_hand_over","#,
    ),
    (
        r#""id": "hand_over","#,
        r#""id": "sales",
      "name": "To the sales team",
      "static_text": "Our sales team can tell you which speeds your line can take. I am putting you through now.",
      "is_final": true
    },
    {
      "id": "hand_over","#,
    ),
];

pub async fn comment_and_review(colleague: &Member) -> Result<(TourStop, TourStop), DemoError> {
    let flow = colleague.start_from("support-triage").await?;
    let revision = colleague.change(&flow, "Send upgrades to sales", SALES).await?;

    let draft = colleague.draft(&flow).await?;
    let node = draft.view().flows().iter().find_map(|flow| flow.node_named("restart"));
    let anchor = Anchor::on(AnchorKind::Node, node.ok_or(DemoError::Missing("restart"))?.key);
    let owner = PersonId::owner();
    let text = format!("<@{}> Ten seconds is too short for some routers, so I made it thirty. Is that right?", owner.0);
    let thread = NewThread { anchor, place: None, comment: NewComment { id: "demo".into(), text } };
    let thread: Thread = colleague.post(&format!("/api/flows/{}/threads", flow.id), thread).await?;

    let message = "Send callers who want a faster plan to sales, and give the router longer to restart";
    let request = json!({ "revision": revision, "message": message, "reviewers": [owner] });
    let ReviewStatus { review, .. } = colleague.post(&format!("/api/flows/{}/reviews", flow.id), request).await?;

    let asked = "The demo colleague has asked you something on a card. Reply, and resolve the thread.";
    let waits = "A change waits for you. See it on the canvas and in plain words, then approve and publish it.";
    Ok((
        stop("Answer a comment", asked, thread_link(&flow.id, &thread.id)),
        stop("Review a change", waits, format!("/flows/{}/reviews/{}", flow.id, review.number)),
    ))
}

const DEADLINE: &[Replacement] = &[("Both are free.", "Both are free within 30 days.")];
const WRONG_ITEM: &[Replacement] = &[(r#""Arrived damaged","#, "\"Arrived damaged\",\n            \"Wrong item\",")];
const A_REFUND: [&str; 4] = ["The teapot", "Refund", "Arrived damaged", "visitor@example.com"];

pub async fn history_and_published(owner: &Member) -> Result<(TourStop, TourStop), DemoError> {
    let flow = owner.start_from("returns").await?;
    owner.change(&flow, "Say how long returns are free", DEADLINE).await?;
    let revision = owner.change(&flow, "Offer another reason", WRONG_ITEM).await?;
    let seen = json!({ "revision": revision, "against": flow.published });
    let _: IgnoredAny = owner.post(&format!("/api/flows/{}/publish", flow.id), seen).await?;

    let conversations = format!("/api/flows/{}/conversations", flow.id);
    let ConversationStep { id, .. } = owner.post(&conversations, json!({})).await?;
    for said in A_REFUND {
        let _: IgnoredAny = owner.post(&format!("{conversations}/{id}/events"), json!({ "say": said })).await?;
    }

    let kept = "Open an earlier version of a flow, compare it with the draft, or restore it.";
    let runs = "Scroll to “Run it here”. Read a conversation that it has held, then make a token and hold your own.";
    Ok((
        stop("Go back in time", kept, format!("/flows/{}?panel=history", flow.id)),
        stop("Call a published flow", runs, format!("/flows/{}/published", flow.id)),
    ))
}

pub async fn convert(owner: &Member) -> Result<TourStop, DemoError> {
    let flow = owner.start_from("lead-capture").await?;
    let text = "Get the same file back, draw it, or convert it to another format and see what would be lost.";
    Ok(stop("Export or convert", text, format!("/flows/{}?panel=export", flow.id)))
}
