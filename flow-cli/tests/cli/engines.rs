//! `--mode`, and playbook files.

use crate::chat::{chat, reports};
use crate::support::Folder;
use serde_json::{Value, json};

const BAKERY: &str = include_str!("../../../flow-core/tests/core/testing/bakery.json");
const TESTS: &str = include_str!("../../../flow-core/tests/core/testing/bakery.tests.yaml");
const BIKE: &str = include_str!("../../../assets/templates/bike-repair.yaml");

const PLAYBOOK: &str = "\
env: {API_KEY: k7Qp2mXv9Lr4Tz8w}
tools:
- {id: find, url: 'https://shop.example.com/stock?key={{ env.API_KEY }}', store_response_as: stock}
journeys:
  main:
    checkpoints:
    - id: ask
      say_verbatim: Which loaf?
      slots: {loaf: {}}
      advance_when:
      - {when: Names a loaf, to: main.done}
    - id: done
      on_enter: [find]
      say_verbatim: 'We have {{ results.stock.data.left }} of {{ slots.loaf }}.'
      terminal: true
";

fn shop(tests: &str) -> Folder {
    let bike_tests = "tests: [{name: Opens}]";
    Folder::with(&[
        ("bakery.json", BAKERY),
        ("bakery.tests.yaml", tests),
        ("bike.yaml", BIKE),
        ("bike.tests.yaml", bike_tests),
    ])
}

#[test]
fn chat_names_its_engine_and_the_flag_comes_before_the_remembered_one() {
    let (plain, moved) = (shop(TESTS), shop(&format!("mode: playbook\n{TESTS}")));
    let cases = [
        (&plain, "bakery.json", "flow", "graph"),
        (&plain, "--flow bakery.json", "flow", "graph"),
        (&plain, "bakery.json --mode playbook", "playbook", "playbook"),
        (&plain, "--playbook bakery.json", "playbook", "playbook"),
        (&moved, "bakery.json", "playbook", "playbook"),
        (&moved, "bakery.json --mode flow", "flow", "graph"),
    ];
    for (folder, arguments, mode, word) in cases {
        let (first, engine) =
            (&reports(&chat(folder, &format!("{arguments} --json"), ""))[0], format!("SuperDialog's {word} runtime"));
        assert_eq!([&first["mode"], &first["engine"], &first["node"]], [mode, &engine, "greet"], "{arguments}");
        assert!(chat(folder, arguments, "").out.starts_with(&format!("Engine: {engine}.")), "{arguments}");
    }
    chat(&plain, "bike.yaml --mode playbook", "").fails(2, "is for SuperDialog flows, but bike.yaml is a VFDL flow");
    chat(&plain, "bakery.json --mode both", "").fails(2, "flow, playbook");
    let slip = &reports(&chat(&plain, "bike.yaml --json", "{\"sya\": \"Hi\"}"))[1];
    assert!(slip["error"].as_str().unwrap().ends_with("did you mean `say`?"), "{slip}");
}

#[test]
fn chat_runs_a_playbook_file_with_its_mocks() {
    let as_json =
        r#"{"journeys": {"main": {"checkpoints": [{"id": "only", "say_verbatim": "Shut.", "terminal": true}]}}}"#;
    let folder = Folder::with(&[
        ("shop.yaml", &format!("\u{feff}{}", PLAYBOOK.replace('\n', "\r\n"))),
        ("shop.tests.yaml", "mocks: {find: {body: {left: 3}}}"),
        ("shut.json", as_json),
        ("broken.yaml", &PLAYBOOK.replace("to: main.done", "to: main.gone")),
    ]);
    let ran = chat(&folder, "--playbook shop.yaml --json", r#"{"tool": "main.done", "args": {"loaf": "rye"}}"#);
    let last = &reports(&ran)[1];
    assert_eq!(
        (&last["node"], &last["said"], &last["mode"]),
        (&json!("main.done"), &json!(["We have 3 of rye."]), &json!("playbook"))
    );
    let ran = chat(&folder, "shop.yaml", "Rye\n1\nrye\n/save it\n");
    for words in ["playbook runtime", "Agent: Which loaf?", "Agent: We have 3 of rye.", "Only a flow has tests"] {
        assert!(ran.code == 0 && ran.out.contains(words) && !ran.out.contains("k7Qp2m"), "{words}: {ran:?}");
    }
    assert_eq!(reports(&chat(&folder, "shop.yaml --json --start main.done", ""))[0]["status"], "ended");
    assert_eq!(reports(&chat(&folder, "shut.json --json", ""))[0]["said"], json!(["Shut."]));
    chat(&folder, "shop.yaml --start main.dome", "").fails(2, "did you mean `main.done`?");
    chat(&folder, "shop.yaml --mode flow", "").fails(2, "runs only on the playbook engine");
    chat(&folder, "broken.yaml", "").fails(1, "broken.yaml:11:");
}

#[test]
fn test_names_each_files_engine_and_applies_the_flag_where_it_can() {
    let folder = shop(TESTS);
    let modes = |folder: &Folder, flags: &str| -> Value {
        let files = folder.run(&format!("test . --format json{flags}")).json();
        files.as_array().unwrap().iter().map(|file| file["mode"].clone()).collect()
    };
    assert_eq!(modes(&folder, ""), json!(["flow", "flow"]));
    assert_eq!(modes(&folder, " --mode playbook"), json!(["playbook", "flow"]));
    let ran = folder.run("test . --mode playbook --junit out.xml");
    for words in
        ["bakery.tests.yaml, on SuperDialog's playbook runtime", "on VFDL's flow engine", "4 tests passed, 1 failed."]
    {
        assert!(ran.code == 1 && ran.out.contains(words), "{ran:?}");
    }
    assert!(folder.read("out.xml").contains(r#"<property name="mode" value="playbook"/>"#));
    folder.run("test bike.yaml --mode playbook").fails(2, "`--mode playbook` is for SuperDialog flows");
    folder.run("test bike.yaml --mode both").fails(2, "`--mode both` is for SuperDialog flows");
    folder.run("test . --mode both --update").fails(2, "one engine");

    let moved = shop(&format!("mode: playbook\n{TESTS}"));
    std::fs::write(moved.path("more.tests.yaml"), "file: bakery.json\ntests: [{name: Opens}]").unwrap();
    assert_eq!(modes(&moved, ""), json!(["playbook", "flow", "playbook"]));
    assert_eq!(moved.run("test . --mode flow").code, 0);
}

#[test]
fn both_shows_where_they_part_in_every_format() {
    let folder = shop(TESTS);
    let ran = folder.run("test . --mode both --junit out.xml");
    let route = "Step 3, “Well”: The graph engine ends at `sorry`, but the playbook engine stays at `pay`.";
    for words in ["✓ Sold out", "≠ Pays", "playbook  Not set", route, "The engines part in 2 of 4 tests."] {
        assert!(ran.code == 1 && ran.out.contains(words) && !ran.out.contains("k7Qp2m"), "{words}: {}", ran.out);
    }
    assert!(folder.read("out.xml").contains(route));
    let tests = &folder.run("test bakery.json --mode both --format json").json()[0]["tests"];
    let (parting, sides) = (&tests[3]["partings"][0], &tests[3]["partings"][0]["sides"]);
    assert_eq!(
        (&tests[0]["partings"], &parting["step"], &parting["differs_in"]),
        (&json!([]), &json!(3), &json!(["node", "lines"]))
    );
    assert_eq!(
        [&sides["flow"]["node"], &sides["playbook"]["node"], &sides["playbook"]["variables"]["loaf"]],
        ["sorry", "pay", "rye"]
    );
    let ran = folder.run("test bakery.json --mode both --filter sold");
    assert!(ran.code == 0 && ran.out.ends_with("The engines agree on 1 test.\n"), "{ran:?}");
}

#[test]
fn a_flow_that_does_not_compile_says_where() {
    let folder =
        Folder::with(&[("bakery.json", &BAKERY.replace("\"thanks\"", "\"sorry\"")), ("bakery.tests.yaml", TESTS)]);
    chat(&folder, "bakery.json --mode playbook", "").fails(1, "bakery.json:21:");
    let ran = folder.run("test . --mode both");
    assert!(
        ran.code == 1 && ran.out.contains("bakery.json:21:") && ran.out.contains("a playbook cannot hold"),
        "{ran:?}"
    );
    assert_eq!(chat(&folder, "bakery.json", "").code, 0);
}
