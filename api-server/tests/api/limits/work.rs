use super::large_flow;
use crate::support::{FLOW, PROMPT, Server, reword};
use api_server::limits::ROOM_BYTES;
use api_server::limits::work::{aside, in_turn};
use std::sync::mpsc;
use tokio::sync::oneshot;

#[tokio::test]
async fn small_flows_and_typing_do_not_wait_for_the_work_on_a_huge_flow_and_large_ones_do() {
    let server = Server::start().await;
    let large = server.import(&large_flow()).await;
    let ((started, has_started), (finish, finished)) = (oneshot::channel(), mpsc::channel::<()>());
    let huge = tokio::spawn(in_turn(ROOM_BYTES, move || (started.send(()), finished.recv())));
    has_started.await.unwrap();
    // Whoever asked for it has hung up, but it goes on.
    huge.abort();

    let call = |method: &'static str, path: String, body: String| {
        let server = server.clone();
        tokio::spawn(async move { server.call(method, &path, body).await.status })
    };
    let reads = ["export", "problems", "compare", "diagram", "published", "test-results", "revisions/0"];
    let mut waiting = Vec::from(reads.map(|route| call("GET", format!("{large}/{route}"), String::new())));
    waiting.push(call("POST", "/api/flows/import".into(), large_flow()));

    let small = server.import(FLOW).await;
    for flow in [&small, &large] {
        assert_eq!(server.edit(flow, "", "typing", reword(PROMPT, "Ask.")).await.status, 200);
    }
    for route in reads {
        assert_eq!(server.get(&format!("{small}/{route}")).await.status, 200, "{route}");
    }
    assert!(waiting.iter().all(|request| !request.is_finished()));
    drop(finish);
    for request in waiting {
        assert!(request.await.unwrap() < 300);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn what_a_handler_does_between_two_waits_holds_up_no_other_task() {
    let ((started, has_started), (tell, told)) = (oneshot::channel(), mpsc::channel());
    let busy = tokio::spawn(aside(async move {
        started.send(()).unwrap();
        told.recv_timeout(std::time::Duration::from_secs(60))
    }));
    has_started.await.unwrap();
    tokio::spawn(async move { tell.send("answered") });
    assert_eq!(busy.await.unwrap(), Ok("answered"));
}
