//! Passwords, and one's own account.

use crate::support::{Reply, Server, as_nobody};
use axum::extract::ConnectInfo;
use flow_core::team::{Account, ApiToken, IssuedApiToken, Person, PersonId, Role, SecretLink};
use futures_util::future::join_all;
use serde_json::{Value, json};
use std::net::SocketAddr;

pub const PASSWORD: &str = "a pot of green tea";
pub const OTHER_PASSWORD: &str = "a cup of black coffee";

/// Someone's browser, with the cookies that a reply has set.
pub struct Browser {
    server: Server,
    cookies: String,
}

impl Browser {
    #[track_caller]
    pub fn after(server: &Server, reply: &Reply) -> Self {
        assert!(reply.status < 300, "{}", reply.text());
        let set = reply.headers.get_all("set-cookie").iter();
        let cookies: Vec<&str> = set.map(|cookie| cookie.to_str().unwrap().split(';').next().unwrap()).collect();
        Self { server: server.clone(), cookies: cookies.join("; ") }
    }

    pub async fn call(&self, method: &str, path: &str, body: Value) -> Reply {
        self.server.send(as_nobody(method, path).header("cookie", &self.cookies), body.to_string()).await
    }

    pub async fn me(&self) -> Reply {
        self.call("GET", "/api/me", Value::Null).await
    }

    /// The same server, called with a new API token of theirs.
    pub async fn with_token(&self, name: &str) -> Server {
        let issued: IssuedApiToken = self.call("POST", "/api/account/tokens", json!({ "name": name })).await.json();
        Server { token: issued.secret, ..self.server.clone() }
    }
}

pub fn secret_of(reply: &Reply) -> String {
    reply.json::<SecretLink>().url.split_once('#').unwrap().1.into()
}

impl Server {
    pub async fn post_as_nobody(&self, path: &str, body: Value) -> Reply {
        self.send(as_nobody("POST", path), body.to_string()).await
    }

    pub async fn invitation(&self, role: Role) -> String {
        secret_of(&self.call("POST", "/api/invitations", json!({ "role": role }).to_string()).await)
    }

    pub async fn join_with(&self, secret: &str, sign_in_name: &str) -> Reply {
        let body = json!({ "secret": secret, "name": "Member", "sign_in_name": sign_in_name, "password": PASSWORD });
        self.post_as_nobody("/api/sign-in/join", body).await
    }

    pub async fn account_for(&self, sign_in_name: &str, role: Role) -> (Browser, Person) {
        let reply = self.join_with(&self.invitation(role).await, sign_in_name).await;
        (Browser::after(self, &reply), reply.json())
    }

    pub async fn sign_in_as(&self, sign_in_name: &str, password: &str) -> Reply {
        self.post_as_nobody("/api/sign-in", json!({ "sign_in_name": sign_in_name, "password": password })).await
    }
}

#[tokio::test]
async fn a_sign_in_name_is_one_name_in_any_case_or_unicode_form() {
    for server in Server::on_each_database().await {
        let (_, person) = server.account_for("Café.Straße@Example.com", Role::Editor).await;
        let spare = server.invitation(Role::Viewer).await;
        for same in [" cafe\u{301}.strasse@example.com ", "ＣＡＦÉ.STRAẞE@EXAMPLE.COM\u{200e}"] {
            assert_eq!(server.sign_in_as(same, PASSWORD).await.json::<Person>(), person);
            server.join_with(&spare, same).await.refused(409, "name-taken");
            let rename = json!({ "name": "Changed", "sign_in_name": same }).to_string();
            server.call("PATCH", "/api/account", rename).await.refused(409, "name-taken");
        }
        assert_eq!(server.get("/api/me").await.json::<Person>().name, "Owner");
        for unusable in ["", " \0\u{200b}", &"x".repeat(255)] {
            server.join_with(&spare, unusable).await.refused(400, "bad-request");
        }
        assert_eq!(server.join_with(&spare, "редактор").await.status, 200, "a refusal spends nothing");
    }
}

#[tokio::test]
async fn an_unknown_name_and_a_wrong_password_get_one_answer() {
    for server in Server::on_each_database().await {
        server.account_for("editor", Role::Editor).await;
        server.call("PATCH", "/api/account", r#"{"sign_in_name": "no password"}"#).await.json::<Account>();
        let wrong = server.sign_in_as("editor", OTHER_PASSWORD).await;
        wrong.refused(401, "wrong-password");
        for (name, password) in [("stranger", PASSWORD), ("", ""), ("nul\0", "\0"), ("no password", "")] {
            let mut reply = server.sign_in_as(name, password).await;
            reply.headers.insert("x-request-id", wrong.headers["x-request-id"].clone());
            assert_eq!((&reply.body, &reply.headers), (&wrong.body, &wrong.headers));
        }
        server.sign_in_as("editor", &"x".repeat(20_000)).await.refused(413, "too-large");
    }
}

#[tokio::test]
async fn the_owner_sets_a_first_password_of_a_sound_length_which_is_stored_hashed() {
    for server in Server::on_each_database().await {
        let set = async |body: Value| server.call("PUT", "/api/account/password", body.to_string()).await;
        set(json!({ "password": PASSWORD })).await.refused(400, "bad-request");
        for password in ["123456789", &"x".repeat(257)] {
            set(json!({ "password": password, "sign_in_name": "chief" })).await.refused(400, "bad-request");
        }
        assert_eq!(set(json!({ "password": "thé à la menthe", "sign_in_name": "chief" })).await.status, 204);
        let person: Person = server.sign_in_as("chief", "the\u{301} a\u{300} la menthe").await.json();
        assert_eq!(person.id, PersonId::owner());
        let stored = server.store.account(&person.id).await.unwrap().unwrap();
        assert!(stored.password_hash.unwrap().starts_with("$argon2id$"));
    }
}

#[tokio::test]
async fn changing_a_password_needs_the_old_one_and_ends_other_sessions() {
    for server in Server::on_each_database().await {
        let (here, _) = server.account_for("viewer", Role::Viewer).await;
        let elsewhere = Browser::after(&server, &server.sign_in_as("viewer", PASSWORD).await);
        let script = here.with_token("Script").await;
        let change = async |old: Option<&str>| {
            here.call("PUT", "/api/account/password", json!({ "old_password": old, "password": OTHER_PASSWORD })).await
        };
        change(None).await.refused(403, "wrong-password");
        change(Some(OTHER_PASSWORD)).await.refused(403, "wrong-password");
        assert_eq!(elsewhere.me().await.status, 200);

        assert_eq!(change(Some(PASSWORD)).await.status, 204);
        elsewhere.me().await.refused(401, "signed-out");
        assert_eq!((here.me().await.status, script.get("/api/me").await.status), (200, 200));
        server.sign_in_as("viewer", PASSWORD).await.refused(401, "wrong-password");
        assert_eq!(server.sign_in_as("viewer", OTHER_PASSWORD).await.status, 200);
    }
}

#[tokio::test]
async fn tries_at_one_name_are_throttled_but_not_in_a_browser_that_has_signed_in_to_it() {
    let server = Server::start().await;
    let (known, _) = server.account_for("editor", Role::Editor).await;
    let (colleague, _) = server.account_for("reviewer", Role::Reviewer).await;
    known.call("POST", "/api/sign-out", Value::Null).await;
    for name in ["editor", "stranger"] {
        let replies = join_all((0..11).map(|_| server.sign_in_as(name, OTHER_PASSWORD))).await;
        assert_eq!(replies.iter().filter(|reply| reply.status == 401).count(), 10);
        let reply = server.sign_in_as(&name.to_uppercase(), PASSWORD).await;
        reply.refused(429, "throttled");
        assert!((1..=31).contains(&reply.header("retry-after").parse().unwrap()));
    }
    let credentials = json!({ "sign_in_name": "editor", "password": PASSWORD });
    colleague.call("POST", "/api/sign-in", credentials.clone()).await.refused(429, "throttled");
    assert_eq!(known.call("POST", "/api/sign-in", credentials).await.status, 200);
    assert_eq!(server.sign_in_as("reviewer", PASSWORD).await.status, 200);
}

#[tokio::test]
async fn tries_from_one_client_are_throttled_for_a_moment() {
    let server = Server::start().await;
    // The address is only a label on a request that goes straight to the router.
    let from = async |address: &str, name: &str| {
        let request = as_nobody("POST", "/api/sign-in").extension(ConnectInfo::<SocketAddr>(address.parse().unwrap()));
        server.send(request, json!({ "sign_in_name": name, "password": "" }).to_string()).await
    };
    let mut tries = 0;
    while from("[2001:db8::1]:1", "one").await.header("retry-after") != "1" {
        tries += 1;
        assert!(tries < 300, "only the name is throttled");
    }
    let names = ["a", "b", "c", "d", "e", "f"];
    let neighbours = join_all(names.map(|name| from("[2001:db8::2]:2", name))).await;
    assert!(neighbours.iter().any(|reply| reply.status == 429));
    from("192.0.2.1:1", "g").await.refused(401, "wrong-password");
}

#[tokio::test]
async fn api_tokens_are_named_shown_once_and_revoked_only_by_their_holder() {
    for server in Server::on_each_database().await {
        let (browser, person) = server.account_for("reviewer", Role::Reviewer).await;
        browser.call("POST", "/api/account/tokens", json!({ "name": " " })).await.refused(400, "bad-request");
        let script = browser.with_token("Nightly\0 check").await;
        assert_eq!(script.get("/api/me").await.json::<Person>(), person);

        let listing = script.get("/api/account/tokens").await;
        assert!(!listing.text().contains(&script.token));
        let [token]: [ApiToken; 1] = listing.json();
        assert_eq!(token.name, "Nightly check");
        let path = format!("/api/account/tokens/{}", token.id);
        server.call("DELETE", &path, "").await.refused(404, "not-found");
        server.call("DELETE", "/api/account/tokens/%00", "").await.refused(404, "not-found");
        assert_eq!(browser.call("DELETE", &path, Value::Null).await.status, 204);
        script.get("/api/me").await.refused(401, "signed-out");
    }
}
