use super::{large_flow, server_with};
use crate::support::{FLOW, PROMPT, Server, as_nobody, reword};
use api_server::limits::{Allowances, LARGE_BYTES, MAX_BATCH_BYTES, serve_within};
use axum::body::{Body, Bytes};
use flow_core::limits::MAX_FILE_BYTES;
use futures_util::{StreamExt, stream};
use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use tokio::sync::oneshot;

fn body(parts: impl futures_util::Stream<Item = Bytes> + Send + 'static) -> Body {
    Body::from_stream(parts.map(Ok::<_, std::io::Error>))
}

/// With how much of it has been asked for.
fn endless() -> (Body, Arc<AtomicUsize>) {
    let (read, part) = (Arc::new(AtomicUsize::new(0)), Bytes::from(vec![b' '; 4096]));
    let counter = read.clone();
    (body(stream::repeat(part).inspect(move |part| _ = counter.fetch_add(part.len(), Ordering::Relaxed))), read)
}

#[tokio::test]
async fn no_more_is_read_than_a_route_takes_and_nothing_before_the_credential_is_checked() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    for (method, path, limit) in [("POST", "/api/flows/import", MAX_FILE_BYTES), ("PATCH", flow.as_str(), 1 << 20)] {
        let (body, read) = endless();
        server.call(method, path, body).await.refused(413, "too-large");
        assert_eq!(read.load(Ordering::Relaxed), limit + 4096);
    }
    let (viewer, _) = server.joined_by("Viewer", flow_core::team::Role::Viewer).await;
    for path in ["/api/flows/import", "/api/flows/import-checkout", &format!("{flow}/edits"), &format!("{flow}/push")] {
        for (request, status) in [(as_nobody("POST", path), 401), (viewer.as_owner("POST", path), 403)] {
            let (body, read) = endless();
            let reply = server.send(request.header("content-length", MAX_BATCH_BYTES), body).await;
            assert_eq!((reply.status, read.load(Ordering::Relaxed)), (status, 0), "{path}");
        }
    }
}

#[tokio::test]
async fn a_body_that_stalls_or_trickles_is_given_up() {
    let server = server_with(Allowances { patience: Duration::from_millis(100), ..Allowances::default() }).await;
    let stalled = stream::iter([Bytes::from("{")]).chain(stream::pending());
    server.call("POST", "/api/flows/import", body(stalled)).await.refused(408, "timed-out");
    let trickle = stream::repeat(Bytes::from(" ")).then(|part| async {
        tokio::time::sleep(Duration::from_millis(5)).await;
        part
    });
    server.call("POST", "/api/flows/import", body(trickle)).await.refused(408, "timed-out");
}

#[tokio::test]
async fn so_are_headers() {
    let (server, listener) = (Server::start().await, tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
    let address = listener.local_addr().unwrap();
    tokio::spawn(serve_within(Duration::from_millis(100), listener, server.router.clone(), std::future::pending()));
    let client = tokio::task::spawn_blocking(move || {
        let mut stream = std::net::TcpStream::connect(address)?;
        stream.set_read_timeout(Some(Duration::from_secs(60)))?;
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: 127.")?;
        stream.read_to_end(&mut Vec::new())
    });
    assert_eq!(client.await.unwrap().unwrap(), 0);
}

#[tokio::test]
async fn and_so_is_an_answer_that_is_not_being_read() {
    let (held, is_let_go) = oneshot::channel::<()>();
    let held = Arc::new(std::sync::Mutex::new(Some(held)));
    let answer = async move || {
        let held = held.lock().unwrap().take();
        body(stream::repeat(Bytes::from(vec![b' '; 1 << 16])).inspect(move |_| _ = held.as_ref()))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut client = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    client.write_all(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").unwrap();
    let router = axum::Router::new().fallback(answer);
    tokio::spawn(serve_within(Duration::from_millis(100), listener, router, std::future::pending()));
    assert!(tokio::time::timeout(Duration::from_secs(60), is_let_go).await.is_ok());
}

#[tokio::test]
async fn a_text_too_large_for_any_file_is_refused_as_it_arrives_and_an_escape_is_not_held_against_it() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    // It is never closed, so only what arrived can have been judged.
    let unclosed = |bytes: usize| {
        let start = Bytes::from(r#"{"id": "a\"\\", "text": "\u00e9\"\n"#);
        body(stream::iter([start, vec![b'a'; bytes - 3].into()]))
    };
    let refusal = server.call("POST", &format!("{flow}/edits"), unclosed(MAX_FILE_BYTES + 1)).await;
    assert!(refusal.refused(422, "too-large").detail.contains("larger than the limit of 64 MB"));
    let misread = server.call("POST", &format!("{flow}/push?revision=0"), unclosed(MAX_FILE_BYTES)).await;
    assert!(misread.refused(400, "bad-request").detail.contains("EOF"));
}

#[tokio::test]
async fn only_so_many_large_bodies_are_read_at_once_and_small_ones_pass_them() {
    let server = Server::start().await;
    // Each is of unknown length, so it counts as the largest file. It says when it is asked for its second part.
    let upload = || {
        let ((asked, is_asked), (finish, finished)) = (oneshot::channel(), oneshot::channel::<()>());
        let rest = stream::once(async move {
            asked.send(()).unwrap();
            finished.await.ok();
            Bytes::from(FLOW)
        });
        let (server, parts) = (server.clone(), stream::iter([vec![b' '; LARGE_BYTES + 1].into()]).chain(rest));
        (is_asked, finish, tokio::spawn(async move { server.call("POST", "/api/flows/import", body(parts)).await }))
    };
    let (first, second) = (upload(), upload());
    first.0.await.and(second.0.await).unwrap();
    let mut third = upload();
    let flow = server.import(FLOW).await;
    assert_eq!(server.edit(&flow, "", "small", reword(PROMPT, "Ask.")).await.status, 200);
    assert!(third.0.try_recv().is_err());

    drop((first.1, second.1, third.1));
    for upload in [first.2, second.2, third.2] {
        assert_eq!(upload.await.unwrap().status, 201);
    }
    server.import(&large_flow()).await;
}
