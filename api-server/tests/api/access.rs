use crate::support::{Database, FLOW, HOST, Reply, Server, as_nobody};
use api_server::store::TokenKind;
use api_server::{PublicUrl, sign_in_link};
use axum::http::Request;
use flow_core::team::PersonId;
use std::time::Duration;

async fn follow_link(server: &Server) -> (String, Reply) {
    let link = sign_in_link(&server.store, "").await.unwrap();
    let reply = server.send(as_nobody("GET", &link), "").await;
    (link, reply)
}

fn cookie(reply: &Reply) -> &str {
    reply.header("set-cookie").split(';').next().unwrap()
}

#[tokio::test]
async fn every_route_of_the_api_needs_signing_in() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let spec: serde_json::Value = server.send(as_nobody("GET", "/api/openapi.json"), "").await.json();
    let listed = spec["paths"].as_object().unwrap().keys().map(|path| path.replace("/api/flows/{id}", &flow));
    let closed = listed.filter(|path| path != "/healthz" && path != "/readyz" && !path.starts_with("/api/sign-in"));
    for path in closed.chain(["/api", "/api/", "/api/unheard/of"].map(String::from)) {
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
            server.send(as_nobody(method, &path), FLOW).await.refused(401, "signed-out");
            let guess = as_nobody(method, &path).header("authorization", "Bearer guess");
            server.send(guess, FLOW).await.refused(401, "signed-out");
        }
    }
    assert_eq!(server.send(as_nobody("GET", "/healthz"), "").await.status, 200);
    assert_eq!(server.export(&flow).await, FLOW);
}

#[tokio::test]
async fn a_link_signs_in_once_and_the_session_lasts_until_signing_out() {
    let server = Server::start().await;
    let (link, reply) = follow_link(&server).await;
    assert_eq!((reply.status, reply.header("location")), (303, "/"));
    let set = reply.header("set-cookie");
    assert!(set.contains("HttpOnly") && set.contains("SameSite=Lax") && !set.contains("Secure"), "{set}");

    let again = server.send(as_nobody("GET", &link), "").await;
    assert_eq!((again.status, again.header("set-cookie")), (401, ""));
    assert!(again.header("content-type").starts_with("text/html") && again.text().contains("turnwise login-link"));

    let server = server.restart().await;
    let browser =
        |method, path| as_nobody(method, path).header("cookie", format!("other=é; {}", cookie(&reply)).into_bytes());
    assert_eq!(server.send(browser("GET", &link), "").await.status, 303);
    assert_eq!(server.send(browser("GET", "/api/flows"), "").await.status, 200);
    assert_eq!(server.send(browser("POST", "/api/sign-out"), "").await.status, 204);
    server.send(browser("GET", "/api/flows"), "").await.refused(401, "signed-out");
}

#[tokio::test]
async fn a_link_survives_a_link_checker_but_not_its_expiry() {
    let server = Server::start().await;
    let link = sign_in_link(&server.store, "").await.unwrap();
    assert_eq!(server.send(as_nobody("HEAD", &link), "").await.header("set-cookie"), "");
    assert_ne!(server.send(as_nobody("GET", &link), "").await.header("set-cookie"), "");

    let expired =
        server.store.issue_token(&PersonId::owner(), TokenKind::Link, Some(Duration::ZERO)).await.unwrap().secret;
    assert_eq!(server.send(as_nobody("GET", &format!("/api/sign-in?token={expired}")), "").await.status, 401);
}

#[tokio::test]
async fn tokens_are_not_stored_and_work_only_as_their_own_kind() {
    let server = Server::start().await;
    let link = server.store.issue_token(&PersonId::owner(), TokenKind::Link, None).await.unwrap().secret;
    let as_bearer = as_nobody("GET", "/api/flows").header("authorization", format!("Bearer {link}"));
    server.send(as_bearer, "").await.refused(401, "signed-out");
    assert!(!server.database.holds(&link).await && !server.database.holds(&server.token).await);
    assert!(server.database.holds("bearer").await);
}

#[tokio::test]
async fn two_servers_on_one_host_have_cookies_of_their_own() {
    let name = async || cookie(&follow_link(&Server::start().await).await.1).split('=').next().unwrap().to_owned();
    assert_ne!(name().await, name().await);
}

async fn visit(server: &Server, path: &str, host: &str, origin: Option<&str>) -> Reply {
    let request = Request::get(path).header("host", host).header("authorization", format!("Bearer {}", server.token));
    server.send(origin.into_iter().fold(request, |request, origin| request.header("origin", origin)), "").await
}

#[tokio::test]
async fn another_host_name_is_refused_but_loopback_passes_on_any_port() {
    let server = Server::start().await;
    for host in ["localhost:9", "LOCALHOST", "127.0.0.1:1", "[::1]:4680", "flows.localhost:80"] {
        assert_eq!(visit(&server, "/api/flows", host, None).await.status, 200, "{host}");
    }
    for host in ["rebound.example", "localhost.example:4680", "127.0.0.1.example", "x@localhost", "0.0.0.0", ""] {
        for path in ["/", "/api/flows", "/api/openapi.json"] {
            assert!(
                visit(&server, path, host, None).await.refused(403, "unknown-host").detail.contains("--public-url")
            );
        }
    }
    assert_eq!(visit(&server, "/healthz", "192.0.2.7:4680", None).await.status, 200);
    visit(&server, "/healthz", "rebound.example", None).await.refused(403, "unknown-host");
}

#[tokio::test]
async fn another_origin_is_refused_even_on_loopback() {
    let server = Server::start().await;
    assert_eq!(visit(&server, "/api/flows", HOST, Some("http://127.0.0.1:4680")).await.status, 200);
    assert_eq!(visit(&server, "/api/flows", "localhost:9", Some("http://localhost:9")).await.status, 200);
    for origin in ["http://127.0.0.1:3000", "http://localhost:3000", "https://other.example", "null"] {
        let reply = server.send(server.as_owner("POST", "/api/flows/import").header("origin", origin), FLOW).await;
        assert!(reply.refused(403, "foreign-origin").detail.contains("--public-url"));
        assert!(!reply.headers.keys().any(|name| name.as_str().starts_with("access-control")));
    }
    assert_eq!(server.get("/api/flows").await.text(), "[]");
}

#[tokio::test]
async fn it_works_behind_a_proxy_with_a_public_url() {
    let public = "https://flows.example.com";
    let server = Server::on(Database::chosen().await, Some(public)).await;
    for forwarded_host in ["flows.example.com", "flows.example.com:443", HOST] {
        assert_eq!(visit(&server, "/api/flows", forwarded_host, Some(public)).await.status, 200);
    }
    for origin in ["http://flows.example.com", "https://flows.example.com:8443", "https://example.com"] {
        visit(&server, "/api/flows", "flows.example.com", Some(origin)).await.refused(403, "foreign-origin");
    }
    assert!(follow_link(&server).await.1.header("set-cookie").contains("Secure"));
    for unusable in ["flows.example.com", "https://example.com/flows", "ftp://example.com", "https://me@example.com"] {
        assert!(unusable.parse::<PublicUrl>().is_err(), "{unusable}");
    }
}

#[tokio::test]
async fn answers_and_refusals_carry_the_protective_headers() {
    let server = Server::start().await;
    let refusal = visit(&server, "/", "other.example", None).await;
    for reply in [server.get("/").await, server.get("/api/flows").await, server.get("/nowhere").await, refusal] {
        let policy = reply.header("content-security-policy");
        assert!(policy.contains("script-src 'self' 'wasm-unsafe-eval';") && policy.contains("frame-ancestors 'none'"));
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
    }
    assert_eq!(server.get("/api/flows").await.header("cache-control"), "no-store");
}

#[tokio::test]
async fn the_frameworks_own_refusals_are_problems_too() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    for path in ["/nowhere", "/api/nowhere", "/api/flows/abc", "/api/flows/%00", "/api/flows/%ff/draft"] {
        server.get(path).await.refused(404, "not-found");
    }
    let reply = server.call("PUT", "/api/flows", "").await;
    reply.refused(405, "wrong-method");
    assert_eq!(reply.header("allow"), "GET,HEAD,POST");
    server.call("POST", "/", "").await.refused(405, "wrong-method");
    server.get("/api/flows?bin=perhaps").await.refused(400, "bad-request");
    server.get(&format!("{flow}/live")).await.refused(400, "bad-request");
    server.call("POST", "/api/flows", "{").await.refused(400, "bad-request");
}
