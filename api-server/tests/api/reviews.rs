use crate::support::{FLOW, PROMPT, Reply, Server, reword, reword_in};
use flow_core::edit::inverse;
use flow_core::sync::FlowSummary;
use flow_core::team::{
    Obstacle, Outlook, Person, Progress, Proposal, Review, ReviewState, ReviewStatus, Role, Version,
};
use flow_core::tree::KeyMaker;
use futures_util::future::join_all;
use serde_json::{Value, json};

/// One person at work on one flow, whose first review is the one in hand.
#[derive(Clone)]
struct Desk {
    server: Server,
    flow: String,
    person: Person,
}

impl Desk {
    async fn of_owner(server: Server, text: &str) -> Self {
        Self { flow: server.import(text).await, person: server.get("/api/me").await.json(), server }
    }

    async fn on_each_database() -> Vec<Self> {
        join_all(Server::on_each_database().await.into_iter().map(|server| Self::of_owner(server, FLOW))).await
    }

    async fn joined_by(&self, name: &str, role: Role) -> Self {
        let (server, person) = self.server.joined_by(name, role).await;
        Self { server, person, flow: self.flow.clone() }
    }

    async fn on_a_new_flow(desks: [&Self; 3]) -> [Self; 3] {
        let flow = desks[0].server.import(FLOW).await;
        desks.map(|desk| Self { flow: flow.clone(), ..desk.clone() })
    }

    async fn get(&self, rest: &str) -> Reply {
        self.server.get(&format!("{}{rest}", self.flow)).await
    }

    async fn send(&self, method: &str, rest: &str, body: Value) -> Reply {
        self.server.call(method, &format!("{}{rest}", self.flow), body.to_string()).await
    }

    async fn summary(&self) -> FlowSummary {
        self.get("").await.json()
    }

    async fn reword(&self, old: &str, new: &str) {
        let edits = reword_in(&self.server.document(&self.flow).await, old, new);
        let batch = getrandom::u64().unwrap().to_string();
        assert_eq!(self.server.edit(&self.flow, "", &batch, edits).await.status, 200);
    }

    async fn request(&self, reviewers: &[&Self]) -> Reply {
        let reviewers: Vec<_> = reviewers.iter().map(|desk| &desk.person.id).collect();
        let revision = self.summary().await.revision;
        self.send("POST", "/reviews", json!({ "revision": revision, "message": "Look \0 чай", "reviewers": reviewers }))
            .await
    }

    async fn update(&self) -> Reply {
        self.send("PATCH", "/reviews/1", json!({ "revision": self.summary().await.revision })).await
    }

    async fn status(&self) -> ReviewStatus {
        self.get("/reviews/1").await.json()
    }

    async fn act(&self, action: &str, verdict: &str, seen: &ReviewStatus) -> Reply {
        let body = json!({ "verdict": verdict, "version": seen.review.version, "against": seen.against });
        self.send("POST", &format!("/reviews/{}/{action}", seen.review.number), body).await
    }

    async fn judge(&self, verdict: &str) -> Reply {
        self.act("verdicts", verdict, &self.status().await).await
    }

    async fn approve(&self) -> Progress {
        self.judge("approve").await.json::<ReviewStatus>().progress()
    }

    async fn publish(&self) -> Reply {
        self.act("publish", "", &self.status().await).await
    }

    async fn publish_draft(&self) -> Reply {
        let Proposal { revision, against, .. } = self.get("/proposal").await.json();
        self.send("POST", "/publish", json!({ "revision": revision, "against": against })).await
    }

    async fn published(&self) -> String {
        self.get(&format!("/versions/{}/export", self.summary().await.published)).await.text().into()
    }

    async fn is_awaited(&self) -> bool {
        let open: Vec<ReviewStatus> = self.server.get("/api/reviews").await.json();
        open.iter().any(|status| status.waits_for(&self.person.id))
    }
}

#[tokio::test]
async fn alone_the_owner_publishes_directly_but_no_new_error() {
    for owner in Desk::on_each_database().await {
        assert!(owner.get("/outlook").await.json::<Outlook>().is_alone);
        owner.publish_draft().await.refused(409, "no-difference");
        let breaking = reword("end", "finish");
        owner.server.edit(&owner.flow, "", "break", breaking.clone()).await;
        owner.publish_draft().await.refused(409, "new-errors");
        owner.server.edit(&owner.flow, "", "mend", inverse(&breaking)).await;
        owner.reword(PROMPT, "Offer chai.").await;
        owner.send("POST", "/publish", json!({ "revision": 2, "against": 1 })).await.refused(409, "stale-revision");
        assert_eq!(owner.published().await, FLOW);
        assert!(owner.publish_draft().await.json::<FlowSummary>().published > 1);
        assert_eq!(owner.published().await, FLOW.replace(PROMPT, "Offer chai."));

        owner.joined_by("Viewer", Role::Viewer).await;
        owner.reword("Offer chai.", "Offer mate.").await;
        owner.publish_draft().await.refused(409, "needs-review");
        owner.request(&[]).await;
        assert!(owner.publish().await.refused(409, "too-few-approvers").detail.contains("an admin can invite"));
    }
}

#[tokio::test]
async fn an_error_that_is_already_published_does_not_stand_in_the_way() {
    let broken = FLOW.replace(r#""target": "end""#, r#""target": "gone""#);
    let owner = Desk::of_owner(Server::start().await, &broken).await;
    assert!(owner.get("/problems").await.text().contains(r#""severity":"error""#));
    owner.reword(PROMPT, "Offer chai.").await;
    assert_eq!(owner.publish_draft().await.status, 200);
}

#[tokio::test]
async fn a_review_goes_from_request_through_requested_changes_to_exactly_the_approved_file() {
    for owner in Desk::on_each_database().await {
        let reviewer = owner.joined_by("Reviewer", Role::Reviewer).await;
        owner.reword(PROMPT, "Offer chai.").await;
        let first: ReviewStatus = owner.request(&[&reviewer]).await.json();
        owner.request(&[]).await.refused(409, "review-open");
        assert_eq!((owner.is_awaited().await, reviewer.is_awaited().await), (false, true));
        let refusal = owner.publish().await.refused(409, "needs-approval");
        assert!(refusal.detail.ends_with("1 change by Owner needs 1 approval, from Reviewer."), "{}", refusal.detail);
        owner.judge("approve").await.refused(403, "own-change");

        reviewer.judge("request_changes").await;
        assert_eq!((owner.is_awaited().await, reviewer.is_awaited().await), (true, false));
        assert_eq!(owner.update().await.json::<ReviewStatus>().progress(), Progress::ChangesRequested);
        owner.publish().await.refused(409, "changes-requested");
        owner.reword("Offer chai.", "Offer green tea.").await;
        assert_eq!(owner.update().await.json::<ReviewStatus>().progress(), Progress::Waiting);
        reviewer.act("verdicts", "approve", &first).await.refused(409, "review-updated");
        assert_eq!(reviewer.status().await.last_looked, Some(first.review.version));
        assert_eq!(reviewer.approve().await, Progress::Ready);
        assert!(owner.is_awaited().await);

        owner.reword("Tea order", "Unfinished").await;
        assert!(!first.is_behind && owner.status().await.is_behind);
        owner.act("publish", "", &first).await.refused(409, "review-updated");
        assert_eq!(owner.publish().await.status, 200);
        assert_eq!(owner.published().await, FLOW.replace(PROMPT, "Offer green tea."));
        let closed = reviewer.status().await;
        assert_eq!(
            (closed.progress(), closed.against, &*closed.review.message),
            (Progress::Published, 1, "Look \0 чай")
        );
        reviewer.judge("approve").await.refused(409, "review-closed");
        owner.publish().await.refused(409, "review-closed");
        assert!(!owner.is_awaited().await);
    }
}

#[tokio::test]
async fn a_colleagues_edits_are_listed_as_theirs_and_each_approves_only_the_others_part() {
    for owner in Desk::on_each_database().await {
        let editor = owner.joined_by("Editor", Role::Editor).await;
        owner.reword(PROMPT, "Offer chai.").await;
        let seen = owner.summary().await.revision;
        // A setting of the flow, outside any node.
        editor.reword("Tea order", "Drinks").await;
        owner.send("POST", "/reviews", json!({ "revision": seen })).await.refused(409, "stale-revision");
        let changes = owner.get("/proposal").await.json::<Proposal>().comparison.changes;
        let mut authors: Vec<_> = changes.iter().map(|change| (change.node.is_some(), &change.authors[..])).collect();
        authors.sort();
        assert_eq!(authors, [(false, &[editor.person.id.clone()][..]), (true, &[owner.person.id.clone()][..])]);

        owner.request(&[&editor]).await;
        assert_eq!(editor.approve().await, Progress::Waiting);
        let gate = owner.status().await.gate.unwrap();
        let [Obstacle::Unapproved(left)] = &gate.obstacles[..] else { panic!("{gate:?}") };
        assert_eq!((&left.authors[0], &left.could_approve[0]), (&editor.person.id, &owner.person.id));
        assert!(owner.is_awaited().await);
        assert_eq!(owner.approve().await, Progress::Ready);
        assert_eq!(editor.publish().await.status, 200);
    }
}

#[tokio::test]
async fn an_update_voids_approvals_and_an_admin_sets_how_many_are_needed() {
    for owner in Desk::on_each_database().await {
        let one = owner.joined_by("Reviewer One", Role::Reviewer).await;
        let two = owner.joined_by("Reviewer Two", Role::Reviewer).await;
        let set =
            |count: u32| owner.server.call("PUT", "/api/settings/approvals", json!({ "count": count }).to_string());
        owner.reword(PROMPT, "Offer chai.").await;
        owner.request(&[&one]).await;
        assert!(!two.is_awaited().await);
        assert_eq!(one.approve().await, Progress::Ready);
        owner.reword("Offer chai.", "Offer mate.").await;
        owner.update().await;
        owner.publish().await.refused(409, "needs-approval");

        set(0).await.refused(400, "bad-request");
        assert_eq!(set(2).await.status, 200);
        assert_eq!((one.approve().await, one.approve().await), (Progress::Waiting, Progress::Waiting));
        owner.publish().await.refused(409, "needs-approval");
        assert!(two.is_awaited().await);
        assert_eq!(two.approve().await, Progress::Ready);
        assert_eq!(owner.publish().await.status, 200);
    }
}

#[tokio::test]
async fn a_change_to_a_files_comments_needs_someone_elses_approval() {
    let text = "# Old\nsystem_prompt: Help.\ninitial_node: bye\nnodes:\n  - { id: bye, name: Bye, is_final: true }\n";
    let owner = Desk::of_owner(Server::start().await, text).await;
    let reviewer = owner.joined_by("Reviewer", Role::Reviewer).await;
    let edit =
        owner.server.document(&owner.flow).await.replace_source(&text.replace("Old", "New"), &mut KeyMaker::seeded(1));
    owner.server.edit(&owner.flow, "", "comment", vec![edit.unwrap()]).await;
    assert_eq!(owner.get("/proposal").await.json::<Proposal>().comparison.changes, []);
    owner.request(&[]).await;
    owner.judge("approve").await.refused(403, "own-change");
    owner.publish().await.refused(409, "needs-approval");
    reviewer.approve().await;
    owner.publish().await;
    assert_eq!(owner.published().await, text.replace("Old", "New"));
}

#[tokio::test]
async fn a_withdrawn_review_stays_readable_and_bad_requests_are_refused() {
    for owner in Desk::on_each_database().await {
        let viewer = owner.joined_by("Viewer", Role::Viewer).await;
        owner.request(&[]).await.refused(409, "no-difference");
        owner.reword(PROMPT, "Offer chai.").await;
        owner.request(&[&viewer]).await.refused(400, "bad-request");
        let long = json!({ "revision": 1, "message": "é".repeat(4001) });
        owner.send("POST", "/reviews", long).await.refused(400, "bad-request");
        owner.get("/reviews/1").await.refused(404, "not-found");
        owner.request(&[]).await;
        owner.send("POST", "/reviews/1/looks", json!({ "version": 99 })).await.refused(404, "not-found");
        owner.send("POST", "/reviews/1/withdraw", json!({})).await;
        owner.publish().await.refused(409, "review-closed");
        owner.update().await.refused(409, "review-closed");
        owner.request(&[]).await;
        let reviews: Vec<Review> = viewer.get("/reviews").await.json();
        let listed: Vec<_> = reviews.iter().map(|review| (review.number, review.state)).collect();
        assert_eq!(listed, [(2, ReviewState::Open), (1, ReviewState::Withdrawn)]);

        owner.send("DELETE", "", json!({})).await;
        assert_eq!(owner.server.get("/api/reviews").await.text(), "[]");
        owner.send("POST", "/reviews/2/withdraw", json!({})).await.refused(409, "in-bin");
        assert_eq!(owner.send("DELETE", "?forever=true", json!({})).await.status, 204);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_many_requests_or_publishings_at_once_one_succeeds() {
    for owner in Desk::on_each_database().await {
        let reviewer = owner.joined_by("Reviewer", Role::Reviewer).await;
        let successes = |replies: Vec<Reply>| {
            assert!(replies.iter().all(|reply| reply.status < 300 || reply.status == 409));
            replies.iter().filter(|reply| reply.status < 300).count()
        };
        owner.reword(PROMPT, "Offer chai.").await;
        assert_eq!(successes(join_all((0..16).map(|_| owner.request(&[]))).await), 1);
        reviewer.approve().await;
        assert_eq!(successes(join_all((0..16).map(|_| owner.publish())).await), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn publishing_in_a_race_with_an_update_or_a_verdict_publishes_only_what_was_approved() {
    for owner in Desk::on_each_database().await {
        let one = owner.joined_by("Reviewer One", Role::Reviewer).await;
        // On a second server of the same database.
        let other = Desk { server: Server::on(owner.server.database.clone(), None).await, ..owner.clone() };
        let two = other.joined_by("Reviewer Two", Role::Editor).await;
        for round in 0..8_u64 {
            let [owner, one, two] = Desk::on_a_new_flow([&owner, &one, &two]).await;
            owner.reword(PROMPT, "Offer chai.").await;
            owner.request(&[]).await;
            one.approve().await;
            owner.reword("Offer chai.", "Unapproved.").await;
            let seen = owner.status().await;
            let publishing = async {
                tokio::time::sleep(std::time::Duration::from_millis(round / 2 * 8)).await;
                owner.act("publish", "", &seen).await
            };
            let rival = async {
                if round % 2 == 0 { two.update().await } else { two.act("verdicts", "request_changes", &seen).await }
            };
            let (published, rival) = tokio::join!(publishing, rival);
            let expected = match (published.status, rival.status) {
                (200, 409) => FLOW.replace(PROMPT, "Offer chai."),
                (409, 200) => FLOW.into(),
                both => panic!("{both:?} {} {}", published.text(), rival.text()),
            };
            assert_eq!(owner.published().await, expected);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rollback_voids_approvals_even_in_a_race_with_publishing() {
    for owner in Desk::on_each_database().await {
        let reviewer = owner.joined_by("Reviewer", Role::Reviewer).await;
        let editor = owner.joined_by("Editor", Role::Editor).await;
        for is_race in [false, true, true, true] {
            let [owner, reviewer, editor] = Desk::on_a_new_flow([&owner, &reviewer, &editor]).await;
            owner.reword(PROMPT, "Regretted.").await;
            owner.request(&[]).await;
            reviewer.approve().await;
            owner.publish().await;
            owner.reword("Tea order", "Drinks").await;
            let seen: ReviewStatus = owner.request(&[]).await.json();
            reviewer.act("verdicts", "approve", &seen).await.json::<ReviewStatus>();
            let rolling_back = editor.send("POST", "/rollback", json!({ "from": seen.against }));
            let publishing = owner.act("publish", "", &seen);
            let (rolled, published) =
                if is_race { tokio::join!(rolling_back, publishing) } else { (rolling_back.await, publishing.await) };
            if is_race && published.status == 200 {
                rolled.refused(409, "published-changed");
                continue;
            }
            published.refused(409, "published-changed");
            let now: ReviewStatus = owner.get("/reviews/2").await.json();
            let refusal = owner.act("publish", "", &now).await.refused(409, "needs-approval");
            assert!(refusal.detail.contains("2 changes"), "{}", refusal.detail);
            assert_eq!(owner.published().await, FLOW);
        }
    }
}

#[tokio::test]
async fn a_request_can_be_of_exactly_what_was_seen_while_a_colleague_types() {
    for owner in Desk::on_each_database().await {
        let editor = owner.joined_by("Editor", Role::Editor).await;
        let as_seen = |revision: u64| json!({ "revision": revision, "without_later_edits": true });
        let reviewed = async || {
            let version = owner.status().await.review.version;
            owner.get(&format!("/versions/{version}/export")).await.text().to_owned()
        };
        owner.reword(PROMPT, "Offer chai.").await;
        editor.reword("Tea order", "Dri").await;
        editor.reword("Dri", "Drinks").await;
        owner.send("POST", "/reviews", as_seen(0)).await.refused(409, "no-difference");
        owner.send("POST", "/reviews", as_seen(9)).await.refused(409, "stale-revision");
        assert!(owner.send("POST", "/reviews", as_seen(1)).await.json::<ReviewStatus>().is_behind);
        assert_eq!(reviewed().await, FLOW.replace(PROMPT, "Offer chai."));
        // What was left out is not theirs to answer for, and is still in the draft.
        assert_eq!(editor.approve().await, Progress::Ready);
        assert!(owner.server.export(&owner.flow).await.contains("Drinks"));

        owner.send("PATCH", "/reviews/1", as_seen(2)).await.json::<ReviewStatus>();
        assert_eq!(reviewed().await, FLOW.replace(PROMPT, "Offer chai.").replace("Tea order", "Dri"));
        owner.send("PATCH", "/reviews/1", as_seen(1)).await.refused(409, "stale-revision");
    }
}

#[tokio::test]
async fn a_named_version_keeps_its_name_through_a_review() {
    let owner = Desk::of_owner(Server::start().await, FLOW).await;
    let reviewer = owner.joined_by("Reviewer", Role::Reviewer).await;
    owner.reword(PROMPT, "Offer chai.").await;
    let named: Version = owner.send("POST", "/versions", json!({ "name": "Winter menu" })).await.json();
    assert_eq!(owner.request(&[]).await.json::<ReviewStatus>().review.version, named.number);
    reviewer.approve().await;
    let published = owner.publish().await.json::<FlowSummary>().published;
    let version: Version = owner.get(&format!("/versions/{published}")).await.json();
    assert_eq!(version.name.as_deref(), Some("Winter menu"));
}

#[tokio::test]
async fn a_verdict_that_is_sent_again_is_given_once() {
    let owner = Desk::of_owner(Server::start().await, FLOW).await;
    let reviewer = owner.joined_by("Reviewer", Role::Reviewer).await;
    owner.reword(PROMPT, "Offer chai.").await;
    owner.request(&[]).await;
    for verdict in ["approve", "approve", "request_changes", "approve"] {
        assert_eq!(reviewer.judge(verdict).await.status, 200);
    }
    let status = owner.status().await;
    assert_eq!((status.review.events.len(), status.progress()), (4, Progress::Ready));
}
