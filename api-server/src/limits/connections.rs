//! Accepting connections. `axum::serve` gives hyper no timer, so it would wait for a request's headers for ever, and
//! hyper-util's graceful shutdown takes no HTTP/1 connection that may become a WebSocket.

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::pin::pin;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio_io_timeout::TimeoutWriter;

/// As `serve`. A connection is closed once it has gone for `patience` without the headers of a request, or
/// without taking any more of an answer.
pub async fn serve_within(
    patience: Duration,
    mut listener: TcpListener,
    router: Router,
    stop: impl Future<Output = ()>,
) {
    let (stopping, mut stop) = (watch::Sender::new(()), pin!(stop));
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        // Acknowledgements are small, and must not wait to fill a packet.
        stream.set_nodelay(true).ok();
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(patience));
        let (router, mut stopped) = (TowerToHyperService::new(router.clone()), stopping.subscribe());
        let answer = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.call(request)
        });
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(patience);
            let mut connection = pin!(http.serve_connection(TokioIo::new(Box::pin(stream)), answer).with_upgrades());
            tokio::select! {
                _ = connection.as_mut() => return,
                _ = stopped.changed() => connection.as_mut().graceful_shutdown(),
            }
            connection.await.ok();
        });
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}
