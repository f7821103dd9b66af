use crate::support::{FLOW, PROMPT, Server, reword, reword_in};
use api_server::store::TokenKind;
use flow_core::Key;
use flow_core::sync::{Commit, Ending, Presence, Push, Report, Topic, Whereabouts};
use flow_core::team::{PersonId, Role};
use futures_util::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

pub type Socket = WebSocketStream<MaybeTlsStream<tokio::net::TcpStream>>;

/// The socket, or the status that refused it.
async fn connect(server: &Server, flow: &str, token: &str, origin: Option<&str>) -> Result<Socket, u16> {
    connect_to(server, &format!("{flow}/live"), token, origin).await
}

pub async fn connect_to(server: &Server, path: &str, token: &str, origin: Option<&str>) -> Result<Socket, u16> {
    let address = server.listen().await;
    let request = ClientRequestBuilder::new(format!("ws://{address}{path}").parse().unwrap())
        .with_header("authorization", format!("Bearer {token}"))
        .with_header("origin", origin.map_or(format!("http://{address}"), String::from));
    match connect_async(request).await {
        Ok((socket, _)) => Ok(socket),
        Err(Error::Http(response)) => Err(response.status().as_u16()),
        Err(other) => panic!("{other}"),
    }
}

pub async fn next(socket: &mut Socket) -> Message {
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

/// A page's socket.
pub struct Tab(Socket);

impl Tab {
    /// With who was there already.
    pub async fn open(server: &Server, flow: &str) -> (Self, Vec<Presence>) {
        let path = format!("{flow}/live?events=true");
        let mut tab = Self(connect_to(server, &path, &server.token, None).await.unwrap());
        let Push::Welcome { present, .. } = tab.next().await else { panic!("no welcome") };
        (tab, present)
    }

    pub async fn next(&mut self) -> Push {
        serde_json::from_str(next(&mut self.0).await.to_text().unwrap()).unwrap()
    }

    /// Passes over signs of life.
    pub async fn news(&mut self) -> Push {
        loop {
            match self.next().await {
                Push::Revision(_) => {}
                news => return news,
            }
        }
    }

    pub async fn say(&mut self, text: impl Into<String>) {
        self.0.send(Message::text(text.into())).await.ok();
    }

    /// How the server closes it, if it does so in good order.
    async fn closing(mut self) -> Option<CloseCode> {
        loop {
            if let Message::Close(frame) = self.0.next().await?.ok()? {
                return frame.map(|frame| frame.code);
            }
        }
    }
}

pub fn selecting(count: u64) -> String {
    let at = Whereabouts { flow: Key::ROOT, selected: (0..count).map(Key).collect(), field: None };
    serde_json::to_string(&Report::At(at)).unwrap()
}

#[tokio::test]
async fn it_pushes_the_commits_of_its_own_flow_and_only_announces_large_ones() {
    let server = Server::start().await;
    let (flow, other) = (server.import(FLOW).await, server.import(FLOW).await);
    let (mut tab, _) = Tab::open(&server.joined_by("Viewer", Role::Viewer).await.0, &flow).await;
    server.edit(&other, "", "elsewhere", reword(PROMPT, "x")).await;
    let commits: Vec<Commit> = server.edit(&flow, "", "small", reword(PROMPT, "x")).await.json();
    assert_eq!(tab.news().await, Push::Commit(commits[0].clone()));

    server.edit(&flow, "", "large", reword("tea", &"x".repeat(1 << 20))).await;
    let commits: Vec<Commit> = server.edit(&flow, "", "after", reword("Tea order", "x")).await.json();
    assert_eq!(tab.news().await, Push::Commit(commits[0].clone()));
    server.call("PUT", &format!("{flow}/source?revision=3"), FLOW).await;
    while tab.next().await != Push::Revision(4) {}
}

#[tokio::test]
async fn presence_bears_the_name_of_the_sign_in_and_ends_with_the_socket() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (as_editor, editor) = server.joined_by("Editor", Role::Editor).await;
    let (mut watcher, nobody) = Tab::open(&server, &flow).await;
    let (mut tab, _) = Tab::open(&as_editor, &flow).await;
    tab.say(selecting(300).replace(r#""flow""#, r#""person":"owner","flow""#)).await;
    let Push::Present(seen) = watcher.news().await else { panic!("no presence") };
    assert_eq!((&seen.person, seen.at.selected.len()), (&editor.id, Whereabouts::MOST_SELECTED));
    assert_eq!((nobody, Tab::open(&server, &flow).await.1), (vec![], vec![seen.clone()]));
    drop(tab);
    assert_eq!(watcher.news().await, Push::Left(seen.tab));
}

#[tokio::test]
async fn signing_out_ends_that_socket_before_it_hears_more_and_no_other() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (as_editor, _) = server.joined_by("Editor", Role::Editor).await;
    let ((mut leaving, _), (mut staying, _)) = (Tab::open(&as_editor, &flow).await, Tab::open(&server, &flow).await);
    assert_eq!(as_editor.call("POST", "/api/sign-out", "").await.status, 204);
    server.edit(&flow, "", "a", reword(PROMPT, "x")).await;
    assert_eq!(leaving.news().await, Push::Ended(Ending::SignedOut));
    assert_eq!(leaving.closing().await, Some(CloseCode::Normal));
    assert!(matches!(staying.news().await, Push::Commit(_)));
}

#[tokio::test]
async fn it_ends_when_its_flow_is_deleted_for_ever() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (mut tab, _) = Tab::open(&server, &flow).await;
    server.call("DELETE", &flow, "").await;
    assert_eq!(tab.news().await, Push::Changed(Topic::Summary));
    server.call("DELETE", &format!("{flow}?forever=true"), "").await;
    assert_eq!(tab.news().await, Push::Ended(Ending::FlowGone));
}

#[tokio::test]
async fn a_message_that_is_unknown_too_large_or_one_too_many_closes_it() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    for messages in [vec!["{}".into()], vec![selecting(5000)], vec![selecting(1); 400]] {
        let (mut tab, _) = Tab::open(&server, &flow).await;
        for message in messages {
            tab.say(message).await;
        }
        // What was left unread may make the system reset the connection.
        assert!(matches!(tab.closing().await, Some(CloseCode::Policy | CloseCode::Error) | None));
    }
}

#[tokio::test]
async fn a_socket_that_is_not_read_holds_up_nobody_and_is_dropped_and_catches_up() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (slow, _) = Tab::open(&server, &flow).await;
    let mut replica = flow_core::sync::Replica::new(server.document(&flow).await, 0, 1);
    // Enough to fill the system's buffers, and then the room's.
    let words = ["a", "b"].map(|letter| letter.repeat(60_000));
    let mut edits = reword(PROMPT, &words[0]);
    let document = flow_core::Document::open(&FLOW.replace(PROMPT, &words[0])).unwrap();
    for turn in 0..120 {
        assert_eq!(server.edit(&flow, "", &turn.to_string(), edits.clone()).await.status, 200);
        edits = if turn == 0 { reword_in(&document, &words[0], &words[1]) } else { flow_core::edit::inverse(&edits) };
    }
    for _ in 0..6 {
        let (mut talker, _) = Tab::open(&server, &flow).await;
        for _ in 0..100 {
            talker.say(selecting(1)).await;
            talker.news().await;
        }
    }
    assert_eq!(slow.closing().await, Some(CloseCode::Again));

    // As the page does: connect again, hear how far the draft has got, and fetch what was missed.
    let mut again = Tab(connect_to(&server, &format!("{flow}/live?events=true"), &server.token, None).await.unwrap());
    assert!(matches!(again.next().await, Push::Welcome { revision: 120, .. }));
    replica.receive(&server.get(&format!("{flow}/edits?after=0")).await.json::<Vec<Commit>>()).unwrap();
    server.edit(&flow, "", "later", reword("Tea order", "Tea")).await;
    let commit = loop {
        if let Push::Commit(commit) = again.news().await {
            break commit;
        }
    };
    replica.receive(&[commit]).unwrap();
    assert_eq!(replica.document().export().unwrap(), server.export(&flow).await);
}

#[tokio::test]
async fn it_tells_of_a_flow_being_renamed_binned_and_restored() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (mut tab, _) = Tab::open(&server, &flow).await;
    for (method, rest) in [("PATCH", ""), ("DELETE", ""), ("POST", "/restore")] {
        assert!(server.call(method, &format!("{flow}{rest}"), r#"{"name": "Drinks"}"#).await.status < 300);
        assert_eq!(tab.news().await, Push::Changed(Topic::Summary));
    }
}
