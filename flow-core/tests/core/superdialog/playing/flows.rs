//! A flow that is run as a playbook, with the tests that were recorded on either engine.

use super::*;
use flow_core::testing::{Coverage, Runner, Suite, Test};

fn edge(id: &str, target: &str) -> Json {
    json!({ "id": id, "condition": format!("They mean {id}"), "target_node_id": target })
}

/// Two ways into a hub, and from there a chain of two tools.
fn flow() -> Json {
    let router = |id: &str, tool: Option<&str>, edges: Json| {
        let actions: Json = tool.iter().map(|tool| json!({ "trigger": "on_enter", "action_id": tool })).collect();
        json!({ "id": id, "name": id, "node_type": "router", "actions": actions, "edges": edges })
    };
    let ending = |id: &str| json!({ "id": id, "name": id, "static_text": "Bye.", "is_final": true });
    let action = |id: &str| json!({ "id": id, "name": id, "method": "POST", "url": "http://localhost/{{ city }}", "store_response_as": id });
    let mut named = edge("named", "hub");
    named["input_schema"] = json!({ "properties": { "city": { "type": "string" } }, "required": ["city"] });
    let full = json!({ "id": "full", "condition": "hold.status == 409", "target_node_id": "sorry" });
    json!({
        "system_prompt": "Book rooms.",
        "initial_node": "ask",
        "actions": [action("hold"), action("pay")],
        "global_edges": [edge("leave", "gone")],
        "nodes": [
            { "id": "ask", "name": "Ask", "instruction": "Ask where.", "edges": [named, edge("asked", "link")] },
            router("link", None, json!([edge("on", "info")])),
            router("hub", None, json!([edge("book", "holding"), edge("learn", "info"), edge("read", "info"), edge("quit", "gone")])),
            router("holding", Some("hold"), json!([edge("held", "paying"), full])),
            router("paying", Some("pay"), json!([edge("paid", "done")])),
            { "id": "info", "name": "Info", "instruction": "Describe {{ city }}.", "edges": [edge("enough", "done")] },
            ending("done"), ending("sorry"), ending("gone"),
        ],
    })
}

fn open() -> (Document, Program) {
    let document = Document::open(&flow().to_string()).unwrap();
    let program = program_of(&document).unwrap();
    (document, program)
}

fn key(document: &Document, id: &str) -> flow_core::tree::Key {
    document.view().flows()[0].node_named(id).unwrap().key
}

/// Says something, and answers each question with the next of `choices`.
fn recorded(document: &Document, program: &Program, choices: &[&str], status: u16) -> Test {
    let mut chat = Chat::begun(program, Setup::default(), Server::default());
    let (event, mut choices) = (Event::Say("Goa, please".into()), choices.iter());
    let mut progress = chat.conversation.send(event.clone(), &mut Person).unwrap();
    let mut given = values(json!({ "city": "Goa" }));
    while let Some(asked) = &progress.asked {
        let answer = match asked.question {
            Question::Decide(_) => Answer::Decided(
                Choice { id: choices.next().unwrap().to_string(), values: std::mem::take(&mut given) }.into(),
            ),
            Question::Call(_) => {
                Answer::Responded(Response { status: Some(status), ..Response::success(json!({ "n": 1 })) })
            }
            Question::Compose(_) => Answer::NoModel,
        };
        progress = chat.conversation.answer(answer, &mut Person).unwrap();
    }
    assert_eq!(choices.next(), None);
    let steps = [Step { event: None, effects: chat.effects }, Step { event: Some(event), effects: progress.effects }];
    Runner::with(document, program.clone()).record("A test", &Setup::default(), &steps)
}

#[test]
fn a_test_recorded_on_the_graph_passes_on_the_playbook_along_the_same_edges() {
    let (document, playbook) = open();
    let graph = Program::of(&document).unwrap();
    let scripts: [(&[&str], u16); 6] = [
        (&["named", "book", "held", "paid"], 200),
        (&["named", "book", "full"], 409),
        (&["named", "learn"], 200),
        (&["named", "read"], 200),
        (&["asked", "on"], 200),
        (&[STAY], 200),
    ];
    for (choices, status) in scripts {
        let test = recorded(&document, &graph, choices, status);
        let [ours, theirs] =
            [&playbook, &graph].map(|it| Runner::with(&document, it.clone()).run(&test, &Mocks::new()));
        assert_eq!((ours.failure, ours.edges), (None, theirs.edges), "{choices:?}");
    }
}

#[test]
fn a_test_fails_where_the_engines_part() {
    let (document, playbook) = open();
    let test = recorded(&document, &Program::of(&document).unwrap(), &["named", "book", "full"], 200);
    let failure = Runner::with(&document, playbook).run(&test, &Mocks::new()).failure.unwrap();
    assert!(
        failure.why.starts_with("Expected to go from `holding` to `sorry`, but the conversation went to `paying`."),
        "{failure}"
    );
}

#[test]
fn a_test_recorded_on_the_playbook_takes_one_decision_and_passes_on_both() {
    let (document, playbook) = open();
    for (choice, path) in [("named > learn", ["ask", "hub", "info"]), ("asked", ["ask", "link", "info"])] {
        let mut test = recorded(&document, &playbook, &[choice], 200);
        assert_eq!(test.expect.path, path);
        test.expect.variables.retain(|_, _| choice != "asked");
        for program in [playbook.clone(), Program::of(&document).unwrap()] {
            assert_eq!(Runner::with(&document, program).run(&test, &Mocks::new()).failure, None, "{choice}");
        }
    }
}

#[test]
fn generated_tests_cover_the_playbook() {
    let (document, playbook) = open();
    let runner = Runner::with(&document, playbook);
    let mocks = [("hold".into(), Response { status: Some(409), ..Response::default() })].into();
    let suite = Suite { mocks, ..Suite::default() };
    let results: Vec<_> = runner.generate(&suite).tests.iter().map(|test| runner.run(test, &suite.mocks)).collect();
    assert_eq!(Coverage::of(&document, &results).edges.uncovered, []);
}

#[test]
fn a_conversation_starts_at_any_checkpoint_with_variables() {
    let (document, program) = open();
    let setup =
        |id| Setup { node: Some(key(&document, id)), variables: values(json!({ "city": "Goa" })), ..Setup::default() };
    assert_eq!(Chat::begun(&program, setup("info"), Server::default()).lines(), ["Describe Goa."]);
    let chain = Chat::begun(&program, setup("holding"), Server::default());
    assert_eq!((chain.path(), chain.urls()), (vec!["holding", "paying", "done"], vec!["http://localhost/Goa"; 2]));
    let fault = Conversation::start(&program, setup("hub"), &mut Person).err().unwrap();
    assert_eq!(fault.why, "The playbook has no checkpoint for `hub`, so a conversation cannot start there.");
}

#[test]
fn a_conversation_goes_on_after_its_node_is_renamed() {
    let (_, program) = open();
    let mut chat = Chat::begun(&program, Setup::default(), Server::default());
    let edited = Document::open(&flow().to_string().replace("\"info\"", "\"about\"")).unwrap();
    chat.choose("asked", json!({ "city": "Goa" })).conversation.continue_on(&program_of(&edited).unwrap());
    assert_eq!(chat.at(), "about");
    assert_eq!(chat.choose("enough", json!({})).path(), ["done"]);
}
