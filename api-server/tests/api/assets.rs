use crate::support::{Server, as_nobody};
use axum::extract::ConnectInfo;
use std::net::SocketAddr;

#[tokio::test]
async fn the_page_is_open_to_anyone_and_is_sent_again_only_when_it_has_changed() {
    let server = Server::start().await;
    for path in ["/", "/flows/any?node=x"] {
        let page = server.send(as_nobody("GET", path), "").await;
        assert_eq!((page.text(), page.header("content-type")), ("<!doctype html>", "text/html; charset=utf-8"));
        let again = server.send(as_nobody("GET", path).header("if-none-match", page.header("etag")), "").await;
        assert_eq!((again.status, again.text()), (304, ""));
        assert_eq!(server.send(as_nobody("GET", path).header("if-none-match", "\"old\""), "").await.status, 200);
    }
    server.get("/assets/../Cargo.toml").await.refused(404, "not-found");
}

#[tokio::test]
async fn files_are_compressed_only_for_other_machines_that_ask() {
    let server = Server::start().await;
    let cases = [
        ("192.0.2.7:1", "gzip, deflate, br", ("least", "br")),
        ("192.0.2.7:1", "gzip, deflate", ("packed", "gzip")),
        ("192.0.2.7:1", "gzip;q=0", ("plain", "")),
        ("127.0.0.1:1", "gzip", ("plain", "")),
    ];
    for (peer, accepted, expected) in cases {
        let request = as_nobody("GET", "/assets/editor_bg.wasm").header("accept-encoding", accepted);
        let reply = server.send(request.extension(ConnectInfo::<SocketAddr>(peer.parse().unwrap())), "").await;
        assert_eq!((reply.text(), reply.header("content-encoding")), expected);
        assert_eq!(reply.header("content-type"), "application/wasm");
    }
}

#[tokio::test]
async fn a_releases_files_are_kept_for_good_and_never_stand_in_for_anothers() {
    let server = Server::start().await;
    let release = server.get("/assets/release").await;
    assert_eq!(release.header("cache-control"), "no-store");
    let own = server.get(&format!("/assets/{}/editor_bg.wasm", release.text())).await;
    assert!(own.text() == "plain" && own.header("cache-control").contains("immutable"));
    assert_eq!(server.get("/assets/editor_bg.wasm").await.header("cache-control"), "no-cache");

    let (mut reply, mut redirects) = (server.get("/assets/0123456789ab/editor_bg.wasm").await, 0);
    while reply.status == 307 && redirects < 20 {
        assert_eq!(reply.header("cache-control"), "no-store");
        let next = reply.header("location").to_owned();
        (reply, redirects) = (server.get(&next).await, redirects + 1);
    }
    reply.refused(404, "not-found");
    assert!(redirects > 10 && reply.header("cache-control") == "no-store");
}

#[tokio::test]
async fn large_answers_are_compressed_unless_they_could_give_a_secret_away() {
    let server = Server::start().await;
    let flow = server.import(&crate::support::FLOW.replace("Ask which", &"Ask which ".repeat(1000))).await;
    let ask = |path: &str| server.as_owner("GET", path).header("accept-encoding", "gzip");
    let draft = format!("{flow}/draft");
    let (packed, mut unpacked) = (server.send(ask(&draft), "").await, Vec::new());
    std::io::copy(&mut flate2::read::GzDecoder::new(&packed.body[..]), &mut unpacked).unwrap();
    assert!(unpacked == server.get(&draft).await.body && packed.body.len() < unpacked.len() / 5);
    assert_eq!(packed.header("content-encoding"), "gzip");

    for index in 0..60 {
        api_server::api_token(&server.store, &flow_core::team::PersonId::owner(), &format!("{index:060}"))
            .await
            .unwrap();
    }
    for request in [ask(&draft).header("sec-fetch-site", "cross-site"), ask("/api/account/tokens")] {
        let reply = server.send(request, "").await;
        assert!(reply.body.len() > 4096 && reply.header("content-encoding").is_empty());
    }
}
