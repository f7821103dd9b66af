use crate::mock_model::{Line, MockModel};
use crate::support::{BINARY, Folder, Ran};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const BIKE: &str = include_str!("../../../assets/templates/bike-repair.yaml");

const TEA: &str = r#"{
  "name": "Tea order",
  "nodes": [
    { "id": "start", "type": "start" },
    { "id": "ask", "type": "aiQuestion", "aiInstruction": "Ask which \u001b[2Jtea.", "outputVariable": "tea",
      "inlineOptions": ["Green", "Black"] },
    { "id": "details", "type": "formCapture", "formFields": [
      { "name": "cups", "label": "Cups", "type": "number" },
      { "name": "milk", "label": "Milk", "type": "select", "options": ["Oat", "None"] } ] },
    { "id": "check", "type": "humanApproval",
      "humanApproval": { "channel": "email", "target": "kitchen@example.com", "template": "Brew {{tea}}?" } },
    { "id": "end", "type": "end" }
  ],
  "edges": [
    { "source": "start", "target": "ask" }, { "source": "ask", "target": "details" },
    { "source": "details", "target": "check" }, { "source": "check", "target": "end" }
  ]
}"#;

const PARCEL: &str = r#"{
  "system_prompt": "You track parcels.",
  "initial_node": "welcome",
  "environment_variables": { "API_URL": "ORIGIN", "API_KEY": "k7Qp2mXv9Lr4Tz8w" },
  "actions": [{ "id": "find", "name": "Find", "method": "POST", "url": "{{API_URL}}/parcels/{{number}}", "timeout": 1,
    "headers": { "X-Key": "{{API_KEY}}" }, "body_template": "{\"urgent\": true}", "store_response_as": "parcel" }],
  "nodes": [
    { "id": "welcome", "name": "Welcome", "static_text": "Which parcel?", "edges": [
      { "id": "gives_number", "condition": "Gives a number", "target_node_id": "found",
        "input_schema": { "type": "object", "properties": { "number": { "type": "string" } } } }] },
    { "id": "found", "name": "Found", "static_text": "It is in {{parcel.data.town}}.", "is_final": true,
      "actions": [{ "trigger_type": "on_enter", "action_id": "find" }] }
  ]
}"#;
const GIVE_NUMBER: &str = r#"{"tool": "gives_number", "args": {"number": "A7"}}"#;
const MOCKS: &str = "# Ours.\nmocks:\n  find:\n    body: {town: Leeds}\n";

pub fn chat(folder: &Folder, arguments: &str, input: &str) -> Ran {
    std::fs::write(folder.path("input"), input).unwrap();
    let input = std::fs::File::open(folder.path("input")).unwrap();
    Ran::of(folder.command(BINARY).arg("chat").args(arguments.split(' ')).stdin(input))
}

pub fn reports(ran: &Ran) -> Vec<Value> {
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn nodes(ran: &Ran) -> Value {
    reports(ran).iter().map(|report| report["node"].clone()).collect()
}

#[track_caller]
fn shows(ran: &Ran, pieces: &[&str]) {
    let mut rest = ran.out.as_str();
    for piece in pieces {
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("no `{piece}` in its turn:\n{}{}", ran.out, ran.err)).1;
    }
}

#[test]
fn a_script_gets_each_line_before_it_sends_the_next() {
    let folder = Folder::with(&[("tea.json", TEA)]);
    let mut command = folder.command(BINARY);
    let command = command.args(["chat", "tea.json", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = command.spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let mut after = |input: &str| -> Value {
        process.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
        serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap()
    };
    let start = after("");
    assert_eq!(
        (&start["node"], &start["widgets"][0]["options"][1]["event"]),
        (&json!("ask"), &json!({ "say": "Black" }))
    );
    assert_eq!(after("\u{feff}{\"say\": \"Green\"}\r\n\r\n")["variables"]["tea"], "Green");
    for bad in ["hello\n", "{\"sya\": \"x\"}\n", "{\"switch_flow\": \"nowhere\"}\n"] {
        let report = after(bad);
        assert!(
            report["error"].is_string() && report["node"] == "details" && report["variables"]["tea"] == "Green",
            "{report}"
        );
    }
    assert_eq!(after("{\"submit\": {\"cups\": \"2\", \"milk\": \"Oat\"}}\n")["status"], "waiting");
    let end = after("{\"approve\": \"approve\"}\n");
    assert_eq!((&end["node"], &end["status"]), (&json!("end"), &json!("ended")));
    assert_eq!(process.wait().unwrap().code(), Some(1));
    assert!(lines.next().is_none());
}

#[test]
fn a_script_starts_anywhere_and_hears_client_messages() {
    let folder = Folder::with(&[("bike.yaml", BIKE)]);
    let ran = chat(&folder, "bike.yaml --json", r#"{"tool": "note_problem", "args": {"problem": "a flat"}}"#);
    assert_eq!((ran.code, nodes(&ran)), (0, json!(["welcome", "contact_details"])));
    assert_ne!(reports(&ran)[1]["messages"], json!([]));

    let ran =
        chat(&folder, "bike.yaml --json --mode flow --start choose_service --set name={{day}} --set day=Friday", "");
    assert_eq!((nodes(&ran), &reports(&ran)[0]["variables"]["name"]), (json!(["choose_service"]), &json!("{{day}}")));
}

#[test]
fn what_cannot_start_is_told() {
    let lost = BIKE.replace("initial_state: welcome", "initial_state: nowhere");
    let folder =
        Folder::with(&[("bike.yaml", BIKE), ("lost.yaml", &lost), ("tea.json", TEA), ("tea.tests.yaml", "mocks: [")]);
    chat(&folder, "lost.yaml --json", "").fails(1, "lost.yaml:9:");
    chat(&folder, "tea.json", "").fails(1, "tea.tests.yaml:1:");
    chat(&folder, "bike.yaml --start welcom", "").fails(2, "did you mean `welcome`?");
    chat(&folder, "bike.yaml --flow car", "").fails(2, "bike-repair");
    chat(&folder, "bike.yaml --set name", "").fails(2, "NAME=VALUE");
    chat(&folder, "bike.yaml --llm gpt-5.1", "").fails(2, "provider/model");
    // With no key, nothing can be sent.
    chat(&folder, "bike.yaml --llm openai/gpt-5.1", "").fails(2, "Set OPENAI_API_KEY");
}

#[test]
fn only_live_actions_sends_a_request() {
    let huge = "x".repeat(5 << 20).leak();
    let server = MockModel::start([
        Line::Plain(200, "", r#"{"town": "York"}"#),
        Line::Plain(404, "", "{}"),
        Line::Stall(""),
        Line::Plain(200, "", huge),
    ]);
    let flow = PARCEL.replace("ORIGIN", &server.origin);
    let folder = Folder::with(&[("bare.json", &flow), ("parcel.json", &flow), ("parcel.tests.yaml", MOCKS)]);
    let last = |arguments| reports(&chat(&folder, arguments, GIVE_NUMBER)).pop().unwrap();
    assert_eq!(last("parcel.json --json")["said"], json!(["It is in Leeds."]));
    assert_ne!(last("bare.json --json")["variables"]["parcel"]["success"], true);
    shows(&chat(&folder, "bare.json", "It is A7\ngives_number\nA7\n"), &["`find` failed, since it has no mock"]);
    assert!(server.received().is_empty());

    assert_eq!(last("parcel.json --json --live-actions")["said"], json!(["It is in York."]));
    let sent = &server.received()[0];
    assert_eq!((sent.method.as_str(), sent.path.as_str()), ("POST", "/parcels/A7"));
    assert_eq!((sent.headers["x-key"].as_str(), &sent.body), ("k7Qp2mXv9Lr4Tz8w", &json!({ "urgent": true })));
    for told in ["failed with 404", "timed out", "past the limit of 4 MB"] {
        let ran = chat(&folder, "parcel.json --live-actions", "It is A7\ngives_number\nA7\n");
        shows(&ran, &["really sent", told]);
        assert!(!ran.out.contains("k7Qp"));
    }
}

#[test]
fn a_person_picks_chips_fills_in_forms_approves_and_goes_back() {
    let folder = Folder::with(&[("tea.json", TEA)]);
    let ran = chat(
        &folder,
        "tea.json",
        "/bakc\n/back\n2\n\n/set guest=Ada\n/vars\ntwo\n2\n9\noat\n/back\n2\n2\n1\n/restart\n/quit\nunread\n",
    );
    let opening = ["you decide", "Ask which \\u{1b}[2Jtea.", "1. Green", "2. Black"];
    shows(
        &ran,
        &[&opening[..], &["did you mean `/back`?", "This is the start.", "tea = Black", "/vars", "guest = Ada"]]
            .concat(),
    );
    shows(
        &ran,
        &[
            "must be a number",
            "one of the options",
            "Brew Black?",
            "Went back.",
            "milk = None",
            "1. Approve",
            "has reached its end",
        ],
    );
    shows(&ran, &["Starting again.", opening[1]]);
    assert!(ran.code == 0 && !ran.out.contains(['\u{1b}']) && !ran.out.contains("unread"), "{ran:?}");

    let ran =
        chat(&Folder::with(&[("bike.yaml", BIKE)]), "bike.yaml", "/moves\nnote_problem\nA flat\nAda\n0123\n/help\n");
    shows(&ran, &["Greet the customer", "How can we reach you?", "Phone number", "Ask Ada whether", "/restart"]);
}

#[test]
fn saved_conversations_join_the_tests_file_and_pass() {
    let folder = Folder::with(&[("parcel.json", PARCEL), ("parcel.tests.yaml", MOCKS), ("tea.json", TEA)]);
    let ran =
        chat(&folder, "parcel.json", "/save Opening\nIt is A7\ngives_number\nA7\n/save Opening\n/save Found: yes\n");
    shows(&ran, &["Saved “Opening”", "It is in Leeds.", "Nothing was saved", "Saved “Found: yes”"]);
    assert!(folder.read("parcel.tests.yaml").starts_with(MOCKS));
    shows(&chat(&folder, "tea.json", "1\n\n/save\n"), &["in tea.tests.yaml"]);
    let tested = folder.run("test parcel.json tea.json");
    assert!(tested.code == 0 && format!("{}{}", tested.out, tested.err).contains("3 tests passed"), "{tested:?}");
}

#[test]
fn a_model_talks_once_and_its_failure_loses_nothing() {
    let script = [
        Line::Say("What is wrong with it?"),
        Line::CutOff("Oh"),
        Line::Call("note_problem", r#"{"problem": "a flat"}"#),
        Line::Say("Who are you?"),
    ];
    let (folder, model) = (Folder::with(&[("bike.yaml", BIKE)]), MockModel::start(script.clone()));
    let ran = chat(&folder, &format!("bike.yaml --llm {}", model.name()), "My tyre is flat\n\n");
    shows(
        &ran,
        &["mock/small", "Agent: What is wrong", "cut off", "Try again?", "problem = a flat", "Agent: Who are you?"],
    );
    assert_eq!((ran.code, ran.out.matches("Who are you?").count()), (0, 1), "{ran:?}");
    assert_eq!(model.received()[1].body, model.received()[2].body);

    let said = r#"{"say": "My tyre is flat"}"#;
    let ran =
        chat(&folder, &format!("bike.yaml --json --llm {}", MockModel::start(script).name()), &[said, said].join("\n"));
    assert_eq!((ran.code, nodes(&ran)), (1, json!(["welcome", "welcome", "contact_details"])));
    assert!(reports(&ran)[1]["error"].as_str().unwrap().contains("cut off"));
    assert_eq!(reports(&ran)[2]["said"], json!(["Who are you?"]));

    let refusing = MockModel::start([Line::Plain(401, "", "")]);
    let ran = chat(&folder, &format!("bike.yaml --llm {}", refusing.name()), "/skip\nHello\n/skip\n");
    shows(&ran, &["MOCK_API_KEY", "[instruction]", "Greet the customer", "MOCK_API_KEY", "Pick"]);
}

#[cfg(unix)]
#[test]
fn the_server_logs_no_key_that_a_provider_quotes() {
    let model = MockModel::start([Line::Plain(400, "", r#"{"error": "hunter2 is wrong"}"#)]);
    let folder = Folder::with(&[]);
    let server = folder.serve(&["--llm", &model.name().replace("//", "//me:hunter2@")]);
    let bearer = format!("Authorization: Bearer {}", folder.run("token").out.trim());
    let tested =
        Ran::of(folder.command("curl").args(["-XPOST", "-H", &bearer, &format!("{}/api/model/test", server.origin)]));
    assert!(tested.out.contains("*** is wrong"), "{tested:?}");
    assert_eq!(server.terminate(), (Some(0), String::new()));
}
