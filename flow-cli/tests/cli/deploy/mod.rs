//! `turnwise deploy`, against a Turing on loopback.

mod failures;
mod files;
mod settings;
mod updates;

use crate::mock_turing::{AGENT, MockTuring, PASSWORD};
use crate::support::{BINARY, Folder, Ran};
use serde_json::{Value, json};

/// An id that another server gave.
const ELSEWHERE: &str = "11111111-2222-4333-8444-555555555555";
const MODES: [&str; 2] = ["--mode bundle", "--mode single"];

/// An authoring spec whose `steps` follow one another.
fn spec(id: &str, name: &str, steps: &[Value]) -> Value {
    let mut nodes = [&[json!({ "type": "start" })], steps, &[json!({ "type": "end" })]].concat();
    nodes.iter_mut().enumerate().for_each(|(index, node)| node["id"] = json!(format!("n{index}")));
    let edges: Value =
        nodes.windows(2).map(|pair| json!({ "source": pair[0]["id"], "target": pair[1]["id"] })).collect();
    json!({ "id": id, "name": name, "nodes": nodes, "edges": edges })
}

/// The graph of `spec` as an editor exports it.
fn graph(steps: &[Value]) -> Value {
    let flat = spec("", "", steps);
    let node = |flat: &Value| {
        let mut data = flat.clone();
        let id = data.as_object_mut().unwrap().remove("id");
        json!({ "id": id, "type": flat["type"], "position": { "x": 10.5, "y": -20 }, "data": data })
    };
    json!({ "nodes": flat["nodes"].as_array().unwrap().iter().map(node).collect::<Value>(), "edges": flat["edges"] })
}

fn call(id: &str) -> Value {
    json!({ "type": "subFlow", "subFlowId": id })
}

fn voice(id: &str) -> Value {
    json!({ "type": "persona", "personaId": id })
}

fn ask(instruction: &str) -> Value {
    json!({ "type": "aiQuestion", "aiInstruction": instruction, "outputVariable": "tea" })
}

fn with(mut flow: Value, more: Value) -> Value {
    flow.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    flow
}

/// Three flows that run one another in a ring, in each of the three ways. Two give one id to different personas.
fn shop() -> Vec<(&'static str, Value)> {
    let options =
        json!([{ "id": "a", "label": "Pay", "subFlowId": "pay" }, { "id": "b", "label": "Pack", "subFlowId": "pack" }]);
    let switch = json!({ "type": "subFlowSwitch", "switchVariable": "tea", "switchOptions": options });
    let each = json!({ "type": "iteratePlan", "subFlowId": "front" });
    let declaring = |name: &str| json!({ "personas": [{ "id": "p", "name": name }], "slots": [{ "name": "tea" }] });
    vec![
        ("front.flow.json", with(spec("front", "Front", &[voice("p"), ask("Which tea?"), switch]), declaring("Host"))),
        ("pack.chat-flow.json", json!({ "id": "pack", "name": "Pack", "graph": graph(&[each]) })),
        ("pay.flow.json", with(spec("pay", "Pay", &[voice("p"), call("pack")]), declaring("Clerk"))),
    ]
}

const SHOP: [&str; 3] = ["Front > Host > Pay > Pack", "Pack > Front", "Pay > Clerk > Pack"];

/// `shop` a week later: with a new flow, persona and slots, and other words.
fn grown_shop() -> Vec<(&'static str, Value)> {
    let mut files = shop();
    files[0].1["nodes"][2]["aiInstruction"] = json!("Which tea today?");
    let more = json!({
        "personas": [{ "id": "p", "name": "clerk" }, { "id": "q", "name": "Manager" }, { "name": "Understudy" }],
        "slots": [{ "name": "card", "type": "TEXT" }, { "name": "gift-note" }],
    });
    files[2].1 = with(spec("pay", "Pay", &[voice("p"), voice("q"), call("wrap")]), more);
    files.push(("wrap.flow.json", spec("wrap", "Wrap", &[call("pack")])));
    files
}

const GROWN_SHOP: [&str; 4] = [SHOP[0], SHOP[1], "Pay > Clerk > Manager > Wrap", "Wrap > Pack"];

fn folder(files: &[(&str, Value)]) -> Folder {
    let texts: Vec<String> = files.iter().map(|(_, flow)| format!("{flow:#}")).collect();
    Folder::with(&files.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())).collect::<Vec<_>>())
}

fn run(folder: &Folder, turing: &MockTuring, arguments: &str) -> Ran {
    let mut command = folder.command(BINARY);
    command.args(["deploy", "--url", &turing.url, "--agent", AGENT, "--user", "ana"]).env("TURING_PASSWORD", PASSWORD);
    let ran = Ran::of(command.args(arguments.split_whitespace()));
    let printed = format!("{}{}", ran.out, ran.err);
    assert!(!["hush", "YW5h", "\u{1b}"].iter().any(|secret| printed.contains(secret)), "{ran:?}");
    ran
}

#[track_caller]
fn deploy(folder: &Folder, turing: &MockTuring, flags: &str) -> Ran {
    let ran = run(folder, turing, &format!(". {flags}"));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran
}

fn names(all: &[Value]) -> Vec<String> {
    let mut names: Vec<String> = all.iter().map(|it| it["name"].as_str().unwrap().into()).collect();
    names.sort();
    names
}
