use super::{SUPERDIALOG, TURING, VFDL, approvals, node, post, post_once, send, start, steps};
use crate::published::{publish, reword};
use crate::support::Server;
use flow_core::edit::Edit;
use flow_core::run::{Phase, Response, Shown};
use flow_core::team::{ConversationPage, ConversationStep, StepPage};
use futures_util::future::join_all;
use serde_json::{Value, json};
use std::time::Duration;

#[tokio::test]
async fn each_format_runs_to_its_end_with_a_restart_after_every_event() {
    let say = |text: &str| json!({ "say": text });
    let tool = |name: &str, args: Value| json!({ "tool": name, "args": args });
    let turing = vec![
        (say("A {{email}} la\0mp"), "ask-wish"),
        (say("Refund"), "ask-reason"),
        (say("Did not fit"), "ask-email"),
        (say("ada@example.com"), "end"),
    ];
    let superdialog = vec![
        (say("One moment"), "welcome"),
        (tool("welcome_to_look_up", json!({ "tracking_number": "{{company}}\0" })), "hand_over"),
    ];
    let vfdl = vec![
        (tool("note_problem", json!({ "problem": "{name}\0" })), "contact_details"),
        (json!({ "submit": { "name": "Ada", "phone": "1" } }), "choose_service"),
        (tool("bring_it_in", json!({})), "choose_day"),
        (tool("save_day", json!({ "day": "Friday" })), "choose_day"),
        (tool("confirm_day", json!({})), "booked"),
        (tool("finish", json!({})), "goodbye"),
    ];
    let cases = [
        (TURING, turing, "return_note", "Refund for A {{email}} la\0mp: Did not fit (ada@example.com)"),
        (SUPERDIALOG, superdialog, "tracking_number", "{{company}}\0"),
        (VFDL, vfdl, "problem", "{name}\0"),
    ];
    for mut server in Server::on_each_database().await {
        for (file, script, name, value) in &cases {
            let flow = server.import(file).await;
            let (conversation, first) = start(&server, &flow, json!({ "variables": { "shop": "North" } })).await;
            let mut seen = vec![first];
            for (event, reached) in script {
                server = server.restart().await;
                seen.push(send(&server, &conversation, event.clone()).await);
                assert_eq!(node(seen.last().unwrap()), *reached, "after {event}");
            }
            let last: ConversationStep = server.get(&conversation).await.json();
            // VFDL's agent goes on talking in a last state.
            let status = if *file == VFDL { Phase::Listening } else { Phase::Ended };
            assert_eq!((last.report.status, last.number as usize), (status, script.len()));
            assert_eq!(
                (&last.report.variables[*name], &last.report.variables["shop"]),
                (&json!(value), &json!("North"))
            );
            assert_eq!(steps(&server, &conversation).await, seen);
        }
    }
}

#[tokio::test]
async fn words_for_the_visitor_are_kept_apart_from_instructions() {
    let server = Server::start().await;
    let (_, scripted) = start(&server, &server.import(SUPERDIALOG).await, json!({})).await;
    assert!(scripted.report.said[0].starts_with("Hello, this is Swiftpost.") && scripted.report.described.is_empty());
    let named = json!({ "flow": "Returns and exchanges" });
    let (conversation, first) = start(&server, &server.import(TURING).await, named).await;
    assert_eq!(first.report.flow.as_deref(), Some("Returns and exchanges"));
    let asked = send(&server, &conversation, json!({ "say": "A lamp" })).await.report;
    assert!(asked.said.is_empty() && asked.described[0].contains("rather exchange"), "{asked:?}");
    let [Shown::Chips { options, .. }] = &asked.widgets[..] else { panic!("{asked:?}") };
    assert_eq!(
        send(&server, &conversation, options[0].event.clone()).await.report.path,
        ["route-wish", "ask-replacement"]
    );
}

#[tokio::test]
async fn a_conversation_stays_on_its_version_whose_mocks_answer_its_calls() {
    let server = Server::start().await;
    let flow = server.import(SUPERDIALOG).await;
    let (early, _) = start(&server, &flow, json!({})).await;
    let mock =
        Edit::Mock { name: "find_parcel".into(), old: None, new: Some(Response::success(json!("depot")).into()) };
    assert_eq!(server.edit(&flow, "", "mock", vec![mock]).await.status, 200);
    reword(&server, &flow, "Hand over", "Pass on").await;
    assert_eq!(start(&server, &flow, json!({})).await.1.version, 1);
    let version = publish(&server, &flow).await;
    let (late, _) = start(&server, &flow, json!({})).await;

    let look_up = json!({ "tool": "welcome_to_look_up", "args": { "tracking_number": "7" } });
    let (early, late) = (send(&server, &early, look_up.clone()).await, send(&server, &late, look_up).await);
    assert_eq!((early.version, &early.report.variables["parcel"]["success"]), (1, &json!(false)));
    assert_eq!((late.version, &late.report.variables["parcel"]["data"]), (version, &json!("depot")));
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_events_on_two_servers_neither_fork_nor_lose_a_turn() {
    for one in Server::on_each_database().await {
        let two = Server::on(one.database.clone(), None).await;
        let flow = one.import(TURING).await;
        let starts = format!("{flow}/conversations");
        let twins =
            join_all([&one, &two, &one, &two].map(|server| post_once(server, &starts, "visit", json!({})))).await;
        assert!(twins.iter().all(|twin| twin.status == 201 && twin.text() == twins[0].text()));
        assert_eq!(one.get(&starts).await.json::<ConversationPage>().conversations.len(), 1);

        // Each event is sent to both servers at once.
        let (conversation, servers) = (twins[0].header("location"), [&one, &two]);
        let events = format!("{conversation}/events");
        let race = async |index: usize| {
            let (key, server) = (format!("v{}", index / 2), servers[(index + index / 2) % 2]);
            post_once(server, &events, &key, json!({ "set": { &key: "x" } })).await.json::<ConversationStep>()
        };
        let replies = join_all((0..24).map(race)).await;
        assert!(replies.chunks(2).all(|pair| pair[0] == pair[1]));
        let unkeyed =
            |index: usize| send(servers[index % 2], conversation, json!({ "set": { format!("w{index}"): "x" } }));
        join_all((0..12).map(unkeyed)).await;
        let kept = steps(&one, conversation).await;
        let counts: Vec<_> = kept.iter().map(|step| (step.number as usize, step.report.variables.len())).collect();
        assert_eq!(counts, Vec::from_iter((0..=24).map(|number| (number, number))));
        post_once(&one, &events, "v0", json!({ "say": "Other" })).await.refused(409, "key-reused");
    }
}

#[tokio::test]
async fn what_is_refused_changes_nothing() {
    let server = Server::start().await;
    let flow = server.import(VFDL).await;
    let starts = format!("{flow}/conversations");
    server.call("POST", &starts, r#"{"flow": "oth\u0000er"}"#).await.refused(422, "unknown-flow");
    server.call("POST", &starts, r#"{"varaibles": {}}"#).await.refused(400, "bad-request");
    assert_eq!(server.call("POST", &starts, "").await.status, 201);
    let (conversation, first) = start(&server, &flow, json!({ "flow": "bike-repair" })).await;
    let misspelt = post(&server, &conversation, json!({ "sya": "Hi" })).await.refused(400, "bad-request");
    assert!(misspelt.detail.contains("`say`"));
    post(&server, &conversation, json!({ "approve": "approve" })).await.refused(422, "refused");
    post(&server, &conversation, json!({ "say": "a".repeat(20_000) })).await.refused(422, "refused");
    post(&server, &conversation, json!({ "say": "a".repeat(70_000) })).await.refused(413, "too-large");
    let deep = (0..125).fold(json!(1), |inner, _| json!([inner]));
    post(&server, &conversation, json!({ "set": { "deep": deep } })).await.refused(422, "refused");
    assert_eq!(steps(&server, &conversation).await, [first]);
    server.get(&format!("{starts}/%00")).await.refused(404, "not-found");

    let broken = server.import(&VFDL.replace("initial_state: welcome", "initial_state: nowhere")).await;
    let refusal = server.call("POST", &format!("{broken}/conversations"), "").await.refused(409, "unrunnable");
    assert!(refusal.detail.contains("nowhere"), "{}", refusal.detail);
}

#[tokio::test]
async fn a_time_out_falls_due_when_the_conversation_is_next_touched() {
    let server = Server::start().await;
    let flow = server.import(&approvals(1)).await;
    let [read, approved, told] = [(); 3].map(|()| start(&server, &flow, json!({})));
    let (read, approved, told) = (read.await.0, approved.await.0, told.await.0);
    let (patient, first) = start(&server, &server.import(&approvals(600)).await, json!({})).await;
    assert!(first.report.status == Phase::Waiting && first.report.waiting_for.is_some());
    tokio::time::sleep(Duration::from_millis(1100)).await;
    let server = server.restart().await;

    assert_eq!(server.get(&patient).await.json::<ConversationStep>(), first);
    post(&server, &approved, json!({ "approve": "approve" })).await.refused(409, "too-late");
    send(&server, &told, json!({ "say": "Any news?" })).await;
    for conversation in [&read, &read, &approved, &told] {
        let now: ConversationStep = server.get(conversation).await.json();
        assert_eq!((now.number, node(&now), &now.report.variables["first"]), (1, "second", &json!("reject")));
    }
}

#[tokio::test]
async fn a_flow_that_loops_still_gives_an_answer() {
    let write = |id: &str| json!({ "id": id, "type": "writeSlot", "slotName": "x", "slotValue": "Again" });
    let edges = [["start", "a"], ["a", "b"], ["b", "a"]].map(|[from, to]| json!({ "source": from, "target": to }));
    let turing = json!({ "name": "Loop", "nodes": [{ "id": "start", "type": "start" }, write("a"), write("b")], "edges": edges });
    let spin = "{% for a in range(9999) %}{% for b in range(9999) %}{{ a }}{% endfor %}{% endfor %}";
    let superdialog = json!({ "system_prompt": "", "initial_node": "a", "nodes": [{
        "id": "a", "name": "A", "static_text": spin, "auto_proceed": true,
        "edges": [{ "id": "again", "condition": "Always", "target_node_id": "a" }],
    }] });
    let server = Server::start().await;
    for (file, warning) in [(turing, "at most 16 steps"), (superdialog, "too much work")] {
        let (conversation, first) = start(&server, &server.import(&file.to_string()).await, json!({})).await;
        assert!(first.report.warnings.concat().contains(warning), "{first:?}");
        assert_eq!(send(&server, &conversation, json!({ "say": "Hello?" })).await.number, 1);
    }
}

#[tokio::test]
async fn the_secrets_of_a_flow_are_neither_sent_nor_kept_in_its_events() {
    const SECRET: &str = "k9Zt4mQ7xw2LbV8r";
    let file = SUPERDIALOG
        .replace(r#""company": "Swiftpost","#, &format!(r#""company": "Swiftpost", "API_KEY": "{SECRET}","#))
        .replace(r#""method": "GET","#, r#""method": "GET", "headers": {"X-Depot": "north-{{API_KEY}}"},"#)
        .replace("Hello, this is Swiftpost.", "Hello, this is {{company}} {{API_KEY}}.");
    let server = Server::start().await;
    let (conversation, first) = start(&server, &server.import(&file).await, json!({})).await;
    assert!(first.report.said[0].starts_with("Hello, this is Swiftpost ****"), "{first:?}");
    send(&server, &conversation, json!({ "tool": "welcome_to_look_up", "args": { "tracking_number": SECRET } })).await;
    let kept = serde_json::to_string(&server.store.steps(&first.id, 0, 10).await.unwrap()).unwrap();
    assert!(kept.contains("look_up") && !kept.contains(SECRET) && !kept.contains("north-"), "{kept}");
}

#[tokio::test]
async fn conversations_and_their_steps_are_paged_and_go_with_their_flow() {
    for server in Server::on_each_database().await {
        let flow = server.import(&VFDL.replace("welcome", r#""wel\0come""#)).await;
        let mut made = Vec::new();
        for _ in 0..3 {
            made.insert(0, start(&server, &flow, json!({})).await);
        }
        let list = async |query: String| server.get(&format!("{flow}/conversations?{query}")).await;
        let first: ConversationPage = list("limit=2".into()).await.json();
        let second: ConversationPage = list(format!("before={}", first.next.unwrap())).await.json();
        let listed = first.conversations.iter().chain(&second.conversations);
        assert!(listed.map(|it| &it.id).eq(made.iter().map(|(_, step)| &step.id)) && second.next.is_none());
        assert_eq!(second.conversations[0].node.as_deref(), Some("wel\0come"));
        list("before=%00".into()).await.refused(400, "bad-request");

        let conversation = &made[0].0;
        send(&server, conversation, json!({ "say": "Hello" })).await;
        for (from, next) in [(0, Some(1)), (1, None)] {
            let page: StepPage = server.get(&format!("{conversation}/events?limit=1&from={from}")).await.json();
            assert_eq!((page.steps.len(), page.steps[0].number, page.next), (1, from, next));
        }
        assert_eq!(server.call("DELETE", conversation, "").await.status, 204);
        server.get(conversation).await.refused(404, "not-found");

        server.call("DELETE", &flow, "").await;
        server.call("POST", &format!("{flow}/conversations"), "").await.refused(409, "in-bin");
        send(&server, &made[1].0, json!({ "say": "Still there?" })).await;
        assert!(server.store.destroy_flow(flow.rsplit('/').next().unwrap()).await.unwrap());
        for (_, step) in &made {
            assert!(server.store.steps(&step.id, 0, 1).await.unwrap().is_empty());
            assert!(server.store.conversation_state(&step.id).await.unwrap().is_none());
        }
    }
}
