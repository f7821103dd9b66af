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
        ("192.0.2.7:1", "br, gzip", ("packed", "gzip")),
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
