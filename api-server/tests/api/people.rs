//! Invitations, reset links, roles and removal.

use crate::accounts::{Browser, OTHER_PASSWORD, PASSWORD, secret_of};
use crate::support::{Database, FLOW, HOST, Reply, Server};
use api_server::store::{Grant, TokenKind};
use flow_core::team::{Deed, Invitation, LinkPurpose, Person, PersonId, Role, SecretLink};
use futures_util::StreamExt;
use futures_util::future::join_all;
use serde_json::json;
use std::time::Duration;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;

fn path_of(person: &Person) -> String {
    format!("/api/people/{}", person.id.0)
}

async fn explain(server: &Server, secret: &str) -> Reply {
    server.post_as_nobody("/api/sign-in/link", json!({ "secret": secret })).await
}

async fn reset(server: &Server, secret: &str) -> Reply {
    server.post_as_nobody("/api/sign-in/reset", json!({ "secret": secret, "password": OTHER_PASSWORD })).await
}

async fn reset_link(admin: &Server, person: &Person) -> Reply {
    admin.call("POST", &format!("{}/reset-link", path_of(person)), "").await
}

async fn set_role(admin: &Server, person: &Person, role: Role) -> Reply {
    admin.call("PATCH", &path_of(person), json!({ "role": role }).to_string()).await
}

async fn assert_logged(server: &Server, by: &PersonId, deed: Deed) {
    let pool = sqlx::AnyPool::connect(&server.database.url).await.unwrap();
    let query = sqlx::query("SELECT id FROM activity WHERE person_id = $1 AND deed_json = $2").bind(&by.0);
    let found = query.bind(serde_json::to_string(&deed).unwrap()).fetch_optional(&pool).await.unwrap();
    assert!(found.is_some(), "{deed:?} is not in the log");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_invitation_survives_being_opened_and_lets_exactly_one_person_in() {
    for server in Server::on_each_database().await {
        let secret = server.invitation(Role::Reviewer).await;
        let purpose = LinkPurpose::Join { invited_by: "Owner".into(), role: Role::Reviewer };
        assert_eq!(explain(&server, &secret).await.json::<LinkPurpose>(), purpose);
        reset(&server, &secret).await.refused(401, "spent-link");
        Server { token: secret.clone(), ..server.clone() }.get("/api/me").await.refused(401, "signed-out");

        let second = Server::on(server.database.clone(), None).await;
        let tries = [(&server, "a"), (&second, "b"), (&server, "c"), (&second, "d")];
        let replies = join_all(tries.map(|(server, name)| server.join_with(&secret, name))).await;
        let joined: Vec<Person> = replies.iter().filter(|reply| reply.status == 200).map(Reply::json).collect();
        assert_eq!(joined.iter().map(|person| person.role).collect::<Vec<_>>(), [Role::Reviewer]);
        assert_eq!(server.get("/api/people").await.json::<Vec<Person>>().len(), 2);
        explain(&server, &secret).await.refused(401, "spent-link");
        assert_logged(&server, &PersonId::owner(), Deed::Invited { role: Role::Reviewer }).await;
        assert_logged(&server, &joined[0].id, Deed::Joined { role: Role::Reviewer }).await;
    }
}

#[tokio::test]
async fn invitations_are_listed_until_they_expire_or_are_revoked() {
    for server in Server::on_each_database().await {
        let made = server.call("POST", "/api/invitations", r#"{"role": "editor", "note": "The new writer"}"#).await;
        let (owner, secret) = (PersonId::owner(), secret_of(&made));
        let expired = Grant::new(&owner, TokenKind::Invitation, Some(Duration::ZERO));
        let expired = server.store.grant(Grant { role: Some(Role::Admin), ..expired }).await.unwrap();
        server.join_with(&expired.secret, "late").await.refused(401, "spent-link");

        let listing = server.get("/api/invitations").await;
        assert!(!listing.text().contains(&secret));
        let [listed]: [Invitation; 1] = listing.json();
        assert_eq!((listed.role, listed.note.as_str()), (Role::Editor, "The new writer"));
        assert_eq!(server.call("DELETE", &format!("/api/invitations/{}", listed.id), "").await.status, 204);
        server.join_with(&secret, "writer").await.refused(401, "spent-link");
        assert_logged(&server, &owner, Deed::RevokedInvitation { role: Role::Editor }).await;
    }
}

#[tokio::test]
async fn a_link_has_the_address_that_people_open_and_its_secret_after_the_hash() {
    for (public_url, start) in
        [(None, format!("http://{HOST}")), (Some("https://a.example"), "https://a.example".into())]
    {
        let server = Server::on(Database::chosen().await, public_url).await;
        let link: SecretLink = server.call("POST", "/api/invitations", r#"{"role": "viewer"}"#).await.json();
        assert!(link.url.starts_with(&format!("{start}/join#")), "{}", link.url);
    }
}

#[tokio::test]
async fn a_reset_link_works_once_ends_every_other_way_in_and_names_its_maker_in_the_log() {
    for server in Server::on_each_database().await {
        let (browser, person) = server.account_for("reviewer", Role::Reviewer).await;
        let script = browser.with_token("Script").await;
        let replaced = secret_of(&reset_link(&server, &person).await);
        let secret = secret_of(&reset_link(&server, &person).await);
        reset(&server, &replaced).await.refused(401, "spent-link");
        let purpose = LinkPurpose::Reset { name: "Member".into(), sign_in_name: Some("reviewer".into()) };
        assert_eq!(explain(&server, &secret).await.json::<LinkPurpose>(), purpose);
        assert_eq!(browser.me().await.status, 200);

        assert_eq!(Browser::after(&server, &reset(&server, &secret).await).me().await.json::<Person>(), person);
        reset(&server, &secret).await.refused(401, "spent-link");
        browser.me().await.refused(401, "signed-out");
        script.get("/api/me").await.refused(401, "signed-out");
        server.sign_in_as("reviewer", PASSWORD).await.refused(401, "wrong-password");
        assert_logged(&server, &PersonId::owner(), Deed::MadeResetLink { person: person.id.clone() }).await;
        assert_logged(&server, &person.id, Deed::UsedResetLink { made_by: Some(PersonId::owner()) }).await;
    }
}

#[tokio::test]
async fn no_admin_can_remove_demote_or_reset_the_owner_nor_reset_themselves() {
    let server = Server::start().await;
    let owner: Person = server.get("/api/me").await.json();
    let (admin, person) = server.joined_by("Admin", Role::Admin).await;
    for caller in [&server, &admin] {
        caller.call("DELETE", &path_of(&owner), "").await.refused(403, "is-owner");
        set_role(caller, &owner, Role::Editor).await.refused(403, "is-owner");
        reset_link(caller, &owner).await.refused(403, "is-owner");
    }
    reset_link(&admin, &person).await.refused(403, "own-account");
}

#[tokio::test]
async fn a_new_role_holds_at_once_for_tokens_and_ends_the_links_of_a_former_admin() {
    for server in Server::on_each_database().await {
        let (admin, person) = server.joined_by("Admin", Role::Admin).await;
        let (_, viewer) = server.joined_by("Viewer", Role::Viewer).await;
        let links = [admin.invitation(Role::Admin).await, secret_of(&reset_link(&admin, &viewer).await)];
        assert_eq!(set_role(&server, &person, Role::Reviewer).await.json::<Person>().role, Role::Reviewer);
        admin.call("POST", "/api/flows/import", FLOW).await.refused(403, "needs-role");

        set_role(&server, &person, Role::Admin).await;
        admin.import(FLOW).await;
        for secret in links {
            explain(&server, &secret).await.refused(401, "spent-link");
        }
        assert_logged(&server, &PersonId::owner(), Deed::ChangedRole { person: person.id, role: Role::Reviewer }).await;
    }
}

#[tokio::test]
async fn removal_ends_sign_ins_tokens_links_and_sockets_and_frees_the_sign_in_name() {
    for server in Server::on_each_database().await {
        let (browser, person) = server.account_for("leaver", Role::Admin).await;
        let script = browser.with_token("Script").await;
        let flow = script.import(FLOW).await;
        let links = [script.invitation(Role::Admin).await, secret_of(&reset_link(&server, &person).await)];
        let address = format!("ws://{}{flow}/live", server.listen().await).parse().unwrap();
        let request =
            ClientRequestBuilder::new(address).with_header("authorization", format!("Bearer {}", script.token));
        let (mut socket, _) = tokio_tungstenite::connect_async(request).await.unwrap();

        assert_eq!(server.call("DELETE", &path_of(&person), "").await.status, 204);
        while let Some(Ok(message)) = socket.next().await {
            assert!(!message.is_ping(), "the socket stayed open until its next heartbeat");
        }
        browser.me().await.refused(401, "signed-out");
        script.get("/api/me").await.refused(401, "signed-out");
        server.sign_in_as("leaver", PASSWORD).await.refused(401, "wrong-password");
        for secret in links {
            explain(&server, &secret).await.refused(401, "spent-link");
        }
        reset_link(&server, &person).await.refused(404, "not-found");

        let (_, newcomer) = server.account_for("leaver", Role::Viewer).await;
        let people: Vec<Person> = server.get("/api/people").await.json();
        assert_eq!(people[1..], [Person { is_removed: true, ..person.clone() }, newcomer]);
        assert_logged(&server, &PersonId::owner(), Deed::Removed { person: person.id }).await;
    }
}
