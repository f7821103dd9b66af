use crate::support::{FLOW, PROMPT, Reply, Server, as_nobody, reword_in};
use crate::webhook::Receiver;
use flow_core::sync::FlowSummary;
use flow_core::team::{FetchToken, NewFetchToken, PublicationCause, Publishing, Role};
use serde_json::{Value, json};

pub async fn reword(server: &Server, flow: &str, old: &str, new: &str) {
    let edits = reword_in(&server.document(flow).await, old, new);
    assert_eq!(server.edit(flow, "", &getrandom::u64().unwrap().to_string(), edits).await.status, 200);
}

/// In a team of one. Returns the version.
pub async fn publish(server: &Server, flow: &str) -> u32 {
    let FlowSummary { revision, published, .. } = server.get(flow).await.json();
    let body = json!({ "revision": revision, "against": published }).to_string();
    server.call("POST", &format!("{flow}/publish"), body).await.json::<FlowSummary>().published
}

/// Versions 1 and 3 have been published, and 2 has not. The draft is further still.
async fn with_a_past(server: &Server) -> String {
    let flow = server.import(FLOW).await;
    reword(server, &flow, PROMPT, "Two").await;
    assert_eq!(server.call("POST", &format!("{flow}/versions"), r#"{"name": "Unfinished"}"#).await.status, 201);
    reword(server, &flow, "Two", "Three").await;
    assert_eq!(publish(server, &flow).await, 3);
    reword(server, &flow, "Three", "Four").await;
    flow
}

async fn agent_of(server: &Server, flow: &str) -> (Server, FetchToken) {
    let made: NewFetchToken =
        server.call("POST", &format!("{flow}/tokens"), r#"{"name": "Pro\u0000duction"}"#).await.json();
    (Server { token: made.secret, ..server.clone() }, made.token)
}

async fn roll_back(server: &Server, flow: &str, body: Value) -> Reply {
    server.call("POST", &format!("{flow}/rollback"), body.to_string()).await
}

fn provenance(reply: &Reply) -> (u16, &str, &str) {
    (reply.status, reply.header("turnwise-source"), reply.header("turnwise-version"))
}

#[tokio::test]
async fn the_address_gives_only_what_is_published_and_its_tag_follows_that() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let ((agent, _), address) = (agent_of(&server, &flow).await, format!("{flow}/published"));
        let poll = async |query: &str, tag: &str| {
            agent.send(agent.as_owner("GET", &format!("{address}{query}")).header("if-none-match", tag), "").await
        };
        let first = agent.get(&address).await;
        assert_eq!((provenance(&first), first.text()), ((200, "published", "1"), FLOW));
        let tag = first.header("etag");

        reword(&server, &flow, PROMPT, "Two").await;
        assert_eq!(provenance(&server.get(&format!("{flow}/export")).await), (200, "draft", ""));
        for held in [tag, &format!("\"other\", W/{tag}"), "*"] {
            let reply = poll("", held).await;
            assert_eq!((provenance(&reply), reply.header("etag"), reply.text()), ((304, "published", "1"), tag, ""));
        }
        let converted = poll("?to=turing", tag).await;
        assert!(converted.json::<Value>()["graph"]["nodes"].is_array() && converted.text().contains(PROMPT));
        assert_eq!(poll("?to=turing", converted.header("etag")).await.status, 304);
        poll("?to=%0A", tag).await.refused(400, "unsupported-format");

        publish(&server, &flow).await;
        let second = poll("", tag).await;
        assert_eq!((provenance(&second), second.text()), ((200, "published", "2"), &*FLOW.replace(PROMPT, "Two")));
        assert_eq!(server.get(&address).await.text(), second.text());
    }
}

#[tokio::test]
async fn a_fetch_token_opens_what_has_been_published_of_its_flow_and_no_other_route() {
    for server in Server::on_each_database().await {
        let (flow, other) = (with_a_past(&server).await, server.import(FLOW).await);
        let (agent, _) = agent_of(&server, &flow).await;
        let pinned = async |number: &str| agent.get(&format!("{flow}/versions/{number}/export")).await;
        assert_eq!(pinned("1").await.text(), FLOW);
        assert_eq!(provenance(&pinned("3").await), (200, "version", "3"));
        pinned("2").await.refused(403, "never-published");
        pinned("99").await.refused(403, "never-published");
        pinned("x").await.refused(404, "not-found");
        assert_eq!(server.get(&format!("{flow}/versions/2/export")).await.status, 200);
        agent.get(&format!("{other}/published")).await.refused(403, "other-flow");
        agent.get(&format!("{other}/versions/1/export")).await.refused(403, "other-flow");

        let (spec, mut opened) = (server.get("/api/openapi.json").await.json::<Value>(), Vec::new());
        for (path, operations) in spec["paths"].as_object().unwrap() {
            let address = path.replace("/api/flows/{id}", &flow);
            let address: Vec<_> = address.split('/').map(|part| if part.contains('{') { "1" } else { part }).collect();
            for (method, operation) in operations.as_object().unwrap() {
                let (method, address) = (method.to_uppercase(), address.join("/"));
                let is_opened = agent.call(&method, &address, "{}").await.status
                    != server.send(as_nobody(&method, &address), "{}").await.status;
                assert_eq!(is_opened, operation["security"].to_string().contains("fetch_token"), "{method} {path}");
                opened.extend(is_opened.then(|| format!("{method} {path}")));
            }
        }
        opened.sort();
        assert_eq!(opened, ["GET /api/flows/{id}/published", "GET /api/flows/{id}/versions/{number}/export"]);
    }
}

#[tokio::test]
async fn a_fetch_token_is_shown_once_and_lasts_until_it_is_revoked() {
    for server in Server::on_each_database().await {
        let (flow, other) = (server.import(FLOW).await, server.import(FLOW).await);
        let (tokens, address) = (format!("{flow}/tokens"), format!("{flow}/published"));
        let (editor, maker) = server.joined_by("Editor One", Role::Editor).await;
        editor.call("POST", &tokens, r#"{"name": " "}"#).await.refused(400, "bad-request");
        let (agent, token) = agent_of(&editor, &flow).await;
        assert_eq!((&*token.name, &token.made_by, token.used_at), ("Pro duction", &maker.id, None));

        assert!(server.call("DELETE", &format!("/api/people/{}", maker.id.0), "").await.status < 300);
        editor.get(&address).await.refused(401, "signed-out");
        server.call("DELETE", &flow, "").await;
        assert_eq!(agent.get(&address).await.text(), FLOW);

        let listed = server.get(&tokens).await;
        assert!(listed.json::<Vec<FetchToken>>()[0].used_at.is_some() && !listed.text().contains(&agent.token));
        assert!(!server.database.holds(&agent.token).await);
        for wrong in [format!("{other}/tokens/{}", token.id), format!("{tokens}/%00")] {
            server.call("DELETE", &wrong, "").await.refused(404, "not-found");
        }
        assert_eq!(server.call("DELETE", &format!("{tokens}/{}", token.id), "").await.status, 204);
        agent.get(&address).await.refused(401, "signed-out");

        let ((doomed, _), (last, _)) = (agent_of(&server, &flow).await, agent_of(&server, &other).await);
        assert_eq!(server.call("DELETE", &format!("{flow}?forever=true"), "").await.status, 204);
        doomed.get(&address).await.refused(401, "signed-out");
        server.store.revoke_tokens().await.unwrap();
        last.get(&format!("{other}/published")).await.refused(401, "signed-out");
    }
}

#[tokio::test]
async fn rolling_back_needs_no_review_leaves_the_draft_and_can_be_undone() {
    for server in Server::on_each_database().await {
        let (flow, fresh) = (with_a_past(&server).await, server.import(FLOW).await);
        let (editor, person) = server.joined_by("Editor One", Role::Editor).await;
        let served = async || server.get(&format!("{flow}/published")).await.text().to_owned();
        roll_back(&editor, &fresh, json!({ "from": 1 })).await.refused(409, "nothing-earlier");
        for to in [0, 2, 99] {
            roll_back(&editor, &flow, json!({ "from": 3, "to": to })).await.refused(409, "never-published");
        }
        roll_back(&editor, &flow, json!({ "from": 2, "to": 1 })).await.refused(409, "published-changed");
        roll_back(&editor, &flow, json!({ "from": 3, "too": 1 })).await.refused(400, "bad-request");

        let racers = (0..6).map(|_| roll_back(&editor, &flow, json!({ "from": 3 })));
        let replies = futures_util::future::join_all(racers).await;
        assert_eq!(replies.iter().filter(|reply| reply.status == 200).count(), 1);
        assert_eq!((served().await, server.export(&flow).await), (FLOW.into(), FLOW.replace(PROMPT, "Four")));
        assert_eq!(roll_back(&editor, &flow, json!({ "from": 1 })).await.json::<FlowSummary>().published, 3);
        assert_eq!(served().await, FLOW.replace(PROMPT, "Three"));

        let Publishing { publications, draft_differs, .. } = server.get(&format!("{flow}/publishing")).await.json();
        let past: Vec<_> = publications.iter().map(|it| (it.version, it.cause, it.by == person.id)).collect();
        let back = |from| PublicationCause::RollBack { from };
        let (direct, import) = (PublicationCause::Direct, PublicationCause::Import);
        assert_eq!(past, [(3, back(1), true), (1, back(3), true), (3, direct, false), (1, import, false)]);
        assert!(draft_differs);
        reword(&server, &flow, "Four", "Three").await;
        assert!(!server.get(&format!("{flow}/publishing")).await.json::<Publishing>().draft_differs);
    }
}

#[tokio::test]
async fn the_address_is_the_one_by_which_the_server_is_reached() {
    for (public_url, site) in
        [(None, "http://localhost:9"), (Some("https://flows.example.com"), "https://flows.example.com")]
    {
        let server = Server::on(crate::support::Database::chosen().await, public_url).await;
        let flow = server.import(FLOW).await;
        let mut request = server.as_owner("GET", &format!("{flow}/publishing"));
        request.headers_mut().unwrap().insert("host", "localhost:9".parse().unwrap());
        let Publishing { address, snippets, .. } = server.send(request, "").await.json();
        assert_eq!(address, format!("{site}{flow}/published"));
        assert!(snippets.iter().all(|snippet| snippet.code.contains(&address)));
    }
}

#[tokio::test]
async fn publishing_and_rolling_back_reach_the_webhook() {
    let receiver = Receiver::accepting().await;
    let server = Server::with(crate::support::Database::chosen().await, None, receiver.outside()).await;
    let flow = with_a_past(&server).await;
    roll_back(&server, &flow, json!({ "from": 3 })).await;
    let events: Vec<_> = receiver.heard_from(&server).await.iter().map(|it| it.json()["type"].clone()).collect();
    assert_eq!(events, ["flow.published", "flow.rolled_back"]);
}
