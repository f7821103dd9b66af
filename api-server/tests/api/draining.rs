use crate::live::{connect_to, next};
use crate::support::{Database, FLOW, Server};
use api_server::{Drain, Outside};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

#[tokio::test]
async fn sockets_outlast_readiness_and_are_then_told_that_the_server_is_going_away() {
    let drain = Drain::default();
    let server = Server::with(Database::sqlite(), None, Outside { drain: drain.clone(), ..Outside::default() }).await;
    let flow = server.import(FLOW).await;
    assert!(!drain.has_begun());
    drain.begin();
    assert!(drain.has_begun());

    let mut sockets = Vec::new();
    for route in ["live", "live?events=true", "conversations/socket"] {
        let mut socket = connect_to(&server, &format!("{flow}/{route}"), &server.token, None).await.unwrap();
        assert!(next(&mut socket).await.is_text());
        sockets.push(socket);
    }
    drain.close_sockets().await;
    for mut socket in sockets {
        let farewell = loop {
            if let Message::Close(frame) = next(&mut socket).await {
                break frame.unwrap();
            }
        };
        assert_eq!((farewell.code, farewell.reason.as_str()), (CloseCode::Away, "stopping"));
    }
}
