use crate::mock_model::{Line, MockModel};
use crate::support::{FLOW, Folder};

const ASTRAY: &str = r#"Here you are:
```json
{"system_prompt": "Sell tea.", "initial_node": "elsewhere", "nodes": [{"id": "bye", "name": "Bye", "static_text": "Bye.", "is_final": true}]}
```"#;
const SOUND: &str = r#"{"system_prompt": "Sell tea.", "initial_node": "bye",
    "nodes": [{"id": "bye", "name": "Bye", "static_text": "Bye.", "is_final": true}]}"#;

#[test]
fn a_repaired_flow_is_saved_and_replaced_only_when_asked() {
    let mock = MockModel::start([Line::CutOff("{\"system_prompt\": \"Sell"), Line::Say(ASTRAY), Line::Say(SOUND)]);
    let folder = Folder::with(&[
        ("wish.txt", "\u{feff}Sell tea,\r\nwith token=k7Qp2mXv9Lr4Tz8w"),
        ("old.yaml", "mine"),
        ("blank.txt", "\n"),
    ]);
    let generate = |rest: &str| folder.run(&format!("generate --llm {} {rest}", mock.name()));

    let ran = generate("ignored --from wish.txt");
    assert!(ran.code == 0 && ran.out.starts_with("Saved: flow.json  (1 node, 0 edges)\nLint: "), "{ran:?}");
    assert!(ran.err.contains("cut off") && ran.err.contains("(attempt 3 of 3)"), "{ran:?}");
    assert_eq!(folder.run("lint flow.json").code, 0);
    let sent: Vec<String> = mock.received().iter().map(|it| it.body.to_string()).collect();
    assert!(sent.iter().all(|it| it.contains("Sell tea,\\nwith") && !it.contains("k7Qp") && !it.contains("ignored")));

    generate("tea").fails(1, "flow.json exists");
    generate("tea --output old.yaml").fails(1, "old.yaml exists");
    generate("--from missing.txt").fails(1, "cannot read missing.txt");
    generate("--to vfdl").fails(2, "give a description");
    generate("--from blank.txt").fails(1, "Say in words");
    generate("tea --to turing -o new.yaml").fails(2, "cannot be written as yaml");
    folder.run("generate tea -o new.json").fails(2, "--llm or TURNWISE_LLM");
    folder.run("generate tea --out new.json --llm openai/gpt-5.1").fails(2, "Set OPENAI_API_KEY");
    assert_eq!((mock.received().len(), &*folder.read("old.yaml")), (3, "mine"));

    assert_eq!(generate("tea --output old.yaml --force").code, 0);
    assert!(folder.read("old.yaml").contains("initial_node: bye"));
    assert_eq!(generate("tea -o -").json()["initial_node"], "bye");
}

#[test]
fn a_flow_that_keeps_its_errors_is_put_aside() {
    let mock = MockModel::start([Line::Say(ASTRAY)]);
    let folder = Folder::with(&[("flow.json", "mine"), ("flow.draft.json", "mine too")]);
    folder.run(&format!("generate tea --force --llm {}", mock.name())).fails(1, "attempt is in flow.draft-2.json");
    assert_eq!([folder.read("flow.json"), folder.read("flow.draft.json")], ["mine", "mine too"]);
    assert!(folder.read("flow.draft-2.json").contains("elsewhere") && mock.received().len() == 3);
}

#[test]
fn a_file_that_appears_meanwhile_is_left_alone() {
    // The provider asks for a second's pause, in which the file is made.
    let mock = MockModel::start([Line::Plain(429, "retry-after: 1\r\n", ""), Line::Say(FLOW)]);
    let folder = Folder::with(&[]);
    std::thread::scope(|scope| {
        let running = scope.spawn(|| folder.run(&format!("generate tea --to turing --llm {}", mock.name())));
        while mock.received().is_empty() && !running.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        std::fs::write(folder.path("flow.chat-flow.json"), "mine").unwrap();
        running.join().unwrap().fails(1, "The flow is in flow.chat-flow.draft.json");
    });
    assert_eq!(folder.read("flow.chat-flow.json"), "mine");
    assert!(folder.read("flow.chat-flow.draft.json").contains("\"graph\""));
}
