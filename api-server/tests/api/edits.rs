use crate::support::{FLOW, PROMPT, Server, reword, reword_in};
use flow_core::edit::{Cause, Edit, inverse};
use flow_core::limits::MAX_NODES;
use flow_core::sync::{Commit, Draft, FlowSummary};
use flow_core::tree::{Key, Row, Value};
use futures_util::future::join_all;
use std::time::Duration;

fn revisions(commits: Vec<Commit>) -> Vec<u64> {
    commits.iter().map(|commit| commit.revision).collect()
}

#[tokio::test]
async fn edits_to_many_flows_at_once_are_each_stored_once_though_some_are_sent_again() {
    let (server, mut flows) = (Server::start().await, Vec::new());
    for _ in 0..24 {
        let flow = server.import(FLOW).await;
        assert_eq!(server.edit(&flow, "", "first", reword(PROMPT, "One.")).await.status, 200);
        flows.push(flow);
    }
    // A batch that is sent again spoils the write that it shares.
    let is_resent = |index: usize| index % 5 == 2;
    let send = async |(index, flow): (usize, &String)| {
        let id = if is_resent(index) { "first" } else { "second" };
        let edits = reword_in(&flow_core::Document::open(&FLOW.replace(PROMPT, "One.")).unwrap(), "One.", "Two.");
        assert_eq!(server.edit(flow, "", id, edits).await.status, 200);
    };
    join_all(flows.iter().enumerate().map(send)).await;
    for (index, flow) in flows.iter().enumerate() {
        assert_eq!(server.export(flow).await, FLOW.replace(PROMPT, if is_resent(index) { "One." } else { "Two." }));
    }
}

#[tokio::test]
async fn edits_survive_a_restart_and_undo_to_the_original_bytes() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let edits = reword(PROMPT, "Offer \0 чай 🍵.");
        assert_eq!(revisions(server.edit(&flow, "", "a", edits.clone()).await.json()), [1]);
        let server = server.restart().await;
        assert_eq!(server.export(&flow).await, FLOW.replace(PROMPT, "Offer \\u0000 чай 🍵."));
        server.edit(&flow, "", "undo", inverse(&edits)).await;
        assert_eq!(server.export(&flow).await, FLOW);
    }
}

#[tokio::test]
async fn a_stale_tab_is_merged_and_told_what_it_missed_and_may_send_again() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    server.edit(&flow, "?after=0", "one", reword(PROMPT, "Say hello. Ask which tea they want.")).await;
    let stale = reword(PROMPT, "Ask which tea they want. Then thank them.");
    let answer: Vec<Commit> = server.edit(&flow, "?after=0", "two", stale.clone()).await.json();
    assert_eq!(revisions(answer.clone()), [1, 2]);
    let merged = FLOW.replace(PROMPT, "Say hello. Ask which tea they want. Then thank them.");
    assert_eq!(server.export(&flow).await, merged);

    server.edit(&flow, "", "three", reword("Tea order", "Tea")).await;
    assert_eq!(server.edit(&flow, "?after=0", "two", stale).await.json::<Vec<Commit>>(), answer);
    assert_eq!(revisions(server.get(&format!("{flow}/edits?after=1")).await.json()), [2, 3]);
    assert_eq!(server.export(&flow).await, merged.replace("Tea order", "Tea"));
}

#[tokio::test]
async fn a_clash_goes_back_with_both_values_and_none_of_its_batch_is_applied() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    server.edit(&flow, "", "theirs", reword("tea", "drink")).await;
    let mine = [reword(PROMPT, "Offer chai."), reword("tea", "brew")].concat();
    let conflict = server.edit(&flow, "", "mine", mine).await.refused(409, "conflict").conflict.unwrap();
    assert_eq!((conflict.mine.as_deref(), conflict.theirs.as_deref()), (Some("brew"), Some("drink")));
    assert_eq!(server.export(&flow).await, FLOW.replace("\"tea\"", "\"drink\""));
}

#[tokio::test]
async fn batches_that_make_no_sense_are_refused() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let nowhere = vec![Edit::Set { key: Key(u64::MAX), old: Value::Null, new: Value::Bool(true) }];
    assert_eq!(
        server.edit(&flow, "", "a", nowhere).await.refused(409, "conflict").conflict.unwrap().cause,
        Cause::Gone
    );
    for id in ["", "\0", &"x".repeat(200)] {
        server.edit(&flow, "", id, reword(PROMPT, "x")).await.refused(400, "bad-request");
    }
    server.edit(&flow, &format!("?after={}", u64::MAX), "b", reword(PROMPT, "x")).await.refused(409, "stale-revision");
    assert_eq!(server.get(&flow).await.json::<FlowSummary>().revision, 0);
}

/// Adds a node to the front of the list.
pub fn add_node(nodes: Key, number: u64) -> Vec<Edit> {
    let key = |part: u64| Key((1 << 40) + number * 2 + part);
    let id = Row { depth: 1, key: key(1), name: Some("id".into()), value: Value::Text(format!("n{number}").into()) };
    vec![Edit::Insert {
        parent: nodes,
        after: None,
        rows: vec![Row { depth: 0, key: key(0), name: None, value: Value::Map }, id],
    }]
}

#[tokio::test(flavor = "multi_thread")]
async fn two_servers_on_one_database_apply_each_contended_batch_exactly_once() {
    for first in Server::on_each_database().await {
        let servers = [Server::on(first.database.clone(), None).await, first];
        let flow = servers[0].import(FLOW).await;
        let nodes = servers[0].document(&flow).await.root().get("nodes").unwrap().key();
        // Each writer has a twin on the other server that sends the same batches.
        let writers = (0..8).map(|writer| {
            let (server, flow) = (servers[writer as usize % 2].clone(), flow.clone());
            tokio::spawn(async move {
                for number in (writer / 2 * 20..).take(20) {
                    let answer = server.edit(&flow, "", &number.to_string(), add_node(nodes, number)).await;
                    assert_eq!(answer.json::<Vec<Commit>>()[0].edits, add_node(nodes, number));
                }
            })
        });
        join_all(writers).await.into_iter().for_each(Result::unwrap);

        let log: Vec<Commit> = servers[1].get(&format!("{flow}/edits?after=0")).await.json();
        let mut replayed = flow_core::Document::open(FLOW).unwrap();
        log.iter().for_each(|commit| replayed.apply(&commit.edits).unwrap());
        assert_eq!(revisions(log), Vec::from_iter(1..=80));
        for server in &servers {
            assert_eq!(server.get(&flow).await.json::<FlowSummary>().node_count, 83);
            assert_eq!(server.export(&flow).await, replayed.export().unwrap());
            assert_eq!(server.document(&flow).await.export().unwrap(), replayed.export().unwrap());
        }
    }
}

#[tokio::test]
async fn of_batches_that_arrive_together_each_gets_its_own_answer() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let nodes = server.document(&flow).await.root().get("nodes").unwrap().key();
        server.edit(&flow, "", "first", reword("Tea order", "Tea")).await;
        let batches = (0..30).map(|number| match number {
            10 => ("clash".into(), reword("Tea order", "Tea shop")),
            20 => ("first".into(), reword("Tea order", "Tea")),
            _ => (number.to_string(), add_node(nodes, number)),
        });
        let send = async |(id, edits): (String, _)| server.edit(&flow, "", &id, edits).await;
        let answers = join_all(batches.map(send)).await;
        answers[10].refused(409, "conflict");
        assert_eq!(revisions(answers[20].json()), [1]);
        let flow: FlowSummary = server.get(&flow).await.json();
        assert_eq!((flow.revision, flow.node_count), (29, 31));
    }
}

#[tokio::test]
async fn a_long_session_does_not_make_the_draft_long() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let mut document = server.document(&flow).await;
    let mut words = ["Tea order".to_owned(), PROMPT.to_owned()];
    for stroke in 0..130 {
        let old = &mut words[stroke % 2];
        let edits = reword_in(&document, old, &format!("{old}!"));
        old.push('!');
        document.apply(&edits).unwrap();
        server.edit(&flow, "", &stroke.to_string(), edits).await;
    }
    // The log is folded in the background.
    let folded = async {
        while server.get(&format!("{flow}/draft")).await.json::<Draft>().snapshot.changes.len() > 4 {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::time::timeout(Duration::from_mins(1), folded).await.unwrap();
    let server = server.restart().await;
    let draft: Draft = server.get(&format!("{flow}/draft")).await.json();
    assert_eq!((draft.revision, &*draft.snapshot.source.text), (130, FLOW));
    assert_eq!(server.export(&flow).await, document.export().unwrap());
}

#[tokio::test]
async fn the_last_node_within_the_limit_is_taken_and_the_next_is_not() {
    let server = Server::start().await;
    let nodes: Vec<String> = (4..MAX_NODES).map(|number| format!(r#"{{"id": "{number}", "type": "end"}},"#)).collect();
    let flow = server.import(&FLOW.replace("\"nodes\": [", &format!("\"nodes\": [{}", nodes.concat()))).await;
    let nodes = server.document(&flow).await.root().get("nodes").unwrap().key();
    assert_eq!(server.edit(&flow, "", "last", add_node(nodes, 0)).await.status, 200);
    server.edit(&flow, "", "past", add_node(nodes, 1)).await.refused(422, "too-many-nodes");
    assert_eq!(server.edit(&flow, "", "words", reword("Tea order", "Tea")).await.status, 200);
    assert_eq!(server.get(&flow).await.json::<FlowSummary>().node_count as usize, MAX_NODES);
}

#[tokio::test]
async fn replacing_the_source_keeps_the_nodes_keys_and_needs_the_current_revision() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let key_of_ask =
        async |server: &Server| server.document(&flow).await.view().flows()[0].node_named("ask").unwrap().key;
    let key = key_of_ask(&server).await;
    server.edit(&flow, "", "a", reword("Tea order", "Tea")).await;
    let revision = server.get(&format!("{flow}/export")).await.header("etag").replace('"', "");
    let text = FLOW.replace("\"nodes\": [", "\"nodes\": [{\"id\": \"bye\",   \"type\": \"end\"},");
    let put =
        async |query: &str, text: &str| server.call("PUT", &format!("{flow}/source{query}"), text.to_owned()).await;

    put("?revision=0", &text).await.refused(409, "stale-revision");
    put("", &text).await.refused(400, "bad-request");
    assert_eq!(put("?revision=1", "{\n\"nodes\": [}").await.refused(422, "invalid-json").line, Some(2));
    let saved: FlowSummary = put(&format!("?revision={revision}"), &text).await.json();
    assert_eq!((saved.revision, saved.node_count), (2, 4));

    let server = server.restart().await;
    assert_eq!((server.export(&flow).await, key_of_ask(&server).await), (text, key));
    let replaced: Vec<Commit> = server.get(&format!("{flow}/edits?after=1")).await.json();
    server.edit(&flow, "", "undo", inverse(&replaced[0].edits)).await;
    assert_eq!(server.export(&flow).await, FLOW.replace("Tea order", "Tea"));
}

#[tokio::test]
async fn edits_that_name_their_author_are_not_saved_as_someone_else() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (author, person) = server.joined_by("Editor", flow_core::team::Role::Editor).await;
    let query = format!("?author={}", person.id.0);
    server.edit(&flow, &query, "a", reword(PROMPT, "x")).await.refused(401, "someone-else");
    assert_eq!(server.export(&flow).await, FLOW);
    assert_eq!(author.edit(&flow, &query, "a", reword(PROMPT, "x")).await.json::<Vec<Commit>>()[0].author, person.id);
}
