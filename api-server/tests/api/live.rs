use crate::support::{FLOW, PROMPT, Server, reword};
use api_server::store::TokenKind;
use flow_core::team::PersonId;
use futures_util::StreamExt;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

type Socket = WebSocketStream<MaybeTlsStream<tokio::net::TcpStream>>;

/// The socket, or the status that refused it.
async fn connect(server: &Server, flow: &str, token: &str, origin: Option<&str>) -> Result<Socket, u16> {
    let address = server.listen().await;
    let request = ClientRequestBuilder::new(format!("ws://{address}{flow}/live").parse().unwrap())
        .with_header("authorization", format!("Bearer {token}"))
        .with_header("origin", origin.map_or(format!("http://{address}"), String::from));
    match connect_async(request).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(response)) => Err(response.status().as_u16()),
        Err(other) => panic!("{other}"),
    }
}

async fn next(socket: &mut Socket) -> Message {
    let mut heard = socket.map(Result::unwrap).filter(|message| std::future::ready(!message.is_ping()));
    heard.next().await.unwrap()
}

#[tokio::test]
async fn it_announces_the_revisions_of_its_own_flow_until_its_token_is_revoked() {
    let server = Server::start().await;
    let (flow, other) = (server.import(FLOW).await, server.import(FLOW).await);
    let token = server.store.issue_token(&PersonId::owner(), TokenKind::Bearer, None).await.unwrap();
    let mut socket = connect(&server, &flow, &token.secret, None).await.unwrap();
    assert_eq!(next(&mut socket).await, Message::text("0"));

    server.edit(&other, "", "a", reword(PROMPT, "x")).await;
    server.edit(&other, "", "b", reword("tea", "x")).await;
    server.edit(&flow, "", "a", reword(PROMPT, "x")).await;
    server.edit(&flow, "", "b", reword("tea", "x")).await;
    assert_eq!([next(&mut socket).await, next(&mut socket).await], ["1", "2"].map(Message::text));

    server.store.spend_token(&token).await.unwrap();
    server.edit(&flow, "", "c", reword("Tea order", "x")).await;
    assert!(next(&mut socket).await.is_close());
}

#[tokio::test]
async fn it_hears_of_commits_made_by_another_server() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let mut socket = connect(&server, &flow, &server.token, None).await.unwrap();
    assert_eq!(next(&mut socket).await, Message::text("0"));
    Server::on(server.database.clone(), None).await.edit(&flow, "", "a", reword(PROMPT, "x")).await;
    assert_eq!(next(&mut socket).await, Message::text("1"));
}

#[tokio::test]
async fn it_refuses_strangers_and_other_origins() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    assert_eq!(connect(&server, &flow, "guess", None).await.err(), Some(401));
    for origin in ["https://other.example", "http://127.0.0.1:1"] {
        assert_eq!(connect(&server, &flow, &server.token, Some(origin)).await.err(), Some(403));
    }
}
