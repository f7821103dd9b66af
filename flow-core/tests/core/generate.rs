//! New flows and changes, from scripted answers.

use crate::support::{corpus, whole_corpus};
use flow_core::Document;
use flow_core::edit::{Rebase, inverse};
use flow_core::generate::{Amending, Amendment, ChangeWanted, Describing, Made, Rounds, Said, Task, dialect_writing};
use flow_core::run::{Message, ModelFailure};
use flow_core::tree::KeyMaker;
use serde_json::{Value, json};
use std::sync::Arc;

const SECRET: &str = "k7Qp2mXv9Lr4Tz8w";
const FLOW: &str = r#"# Tea by telephone.
system_prompt: You sell tea.
initial_node: ask
actions:
  - id: order
    name: Order
    method: POST
    url: https://shop.example/v1?api_key=k7Qp2mXv9Lr4Tz8w
nodes:
  - id: ask
    name: Ask # Kept short.
    instruction: Ask which tea they want.
    owner: Sales
    edges:
      - { id: chosen, condition: They choose, target_node_id: done }
  - id: done
    name: Done
    static_text: Thank you.
    is_final: true
"#;

/// The outcome, and the text of each question. The last answer is repeated.
fn run<T: Task>(task: T, answers: &[&str]) -> (Result<T::Made, ModelFailure>, Vec<String>) {
    let (mut rounds, mut asked) = (Rounds::new(task), Vec::new());
    while let Some((_, question)) = rounds.question() {
        rounds.take(&Said { text: answers[asked.len().min(answers.len() - 1)].into(), is_cut_off: false });
        let texts = question.messages.into_iter().map(|message| match message {
            Message::System(text) | Message::Visitor(text) | Message::Agent(text) => text,
            Message::Tool { .. } => unreachable!(),
        });
        asked.push(texts.collect::<Vec<_>>().join("\n"));
    }
    (rounds.finish(None), asked)
}

#[test]
fn a_program_gets_a_repaired_flow_or_the_reason_why_not() {
    use flow_core::superdialog::{CreateError, LoadError, create_dialog_flow};
    let starting_at = |start: &str| {
        let nodes = json!([{ "id": "bye", "name": "Bye", "static_text": "Bye.", "is_final": true }]);
        let flow = json!({ "system_prompt": "Sell tea.", "initial_node": start, "nodes": nodes });
        Ok(Said { text: flow.to_string(), is_cut_off: false })
    };
    let mut starts = ["elsewhere", "bye"].into_iter();
    let flow = create_dialog_flow("Sell tea.", |_| starting_at(starts.next().unwrap())).unwrap();
    assert_eq!((&flow.to_value()["initial_node"], starts.next()), (&json!("bye"), None));

    let unmended = create_dialog_flow("Sell tea.", |_| starting_at("elsewhere"));
    assert!(matches!(unmended, Err(CreateError::Flow(LoadError::Faults(faults))) if faults[0].code == "no-start"));
    let rambling = create_dialog_flow("Sell tea.", |_| Ok(Said { text: "Gladly.".into(), is_cut_off: false }));
    assert!(matches!(rambling, Err(CreateError::Model(_))));
    assert!(matches!(create_dialog_flow(" ", |_| unreachable!()), Err(CreateError::Prompt(_))));
}

fn describing(format: &str) -> Describing {
    Describing::new(&format!("Sell tea. The API has password={SECRET}"), dialect_writing(format).unwrap(), None)
}

fn describe(format: &str, answers: &[&str]) -> (Result<Made, ModelFailure>, Vec<String>) {
    run(describing(format), answers)
}

/// The answer that the brief ends with.
fn example(format: &str) -> String {
    let Message::System(brief) = describing(format).question().messages.remove(0) else { unreachable!() };
    brief.split_once("An example:\n").unwrap().1.into()
}

/// Also holds the schema to what strict structured output takes.
fn fits(data: &Value, schema: &Value) -> bool {
    if let Some(cases) = schema["anyOf"].as_array() {
        return cases.iter().any(|case| fits(data, case));
    }
    match (schema["type"].as_str().unwrap(), data) {
        ("object", Value::Object(entries)) => {
            let properties = schema["properties"].as_object().unwrap();
            assert_eq!(schema["required"], json!(properties.keys().collect::<Vec<_>>()));
            assert_eq!(schema["additionalProperties"], false);
            entries.keys().eq(properties.keys()) && entries.iter().all(|(name, it)| fits(it, &properties[name]))
        }
        ("array", Value::Array(items)) => items.iter().all(|item| fits(item, &schema["items"])),
        ("string", Value::String(_)) => schema["enum"].as_array().is_none_or(|values| values.contains(data)),
        ("boolean", Value::Bool(_)) | ("null", Value::Null) => true,
        _ => false,
    }
}

#[test]
fn each_briefs_example_fits_its_schema_and_makes_a_sound_flow() {
    for format in flow_core::convert::formats().map(|format| format.id) {
        let (example, schema) = (example(format), describing(format).question().schema);
        assert!(fits(&serde_json::from_str(&example).unwrap(), &schema), "{format}: {schema}");
        let schema = schema.to_string();
        assert!(schema.len() < 8_000 && schema.matches("anyOf").count() <= 16, "{format}: {}", schema.len());
        let (made, asked) = describe(format, &[&example]);
        let made = made.unwrap();
        let faults: Vec<_> = made.findings.iter().filter(|it| it.severity.name() != "hint").collect();
        assert!(faults.is_empty() && asked.len() == 1, "{format}: {faults:?}");
        assert!(asked[0].contains("Sell tea") && !asked[0].contains(SECRET));
    }
    let text = |format| describe(format, &[&example(format)]).0.unwrap().file.text;
    assert!(text("vfdl").contains("save_name: thanks") && !text("vfdl").contains("ui:"), "{}", text("vfdl"));
    let saved = &serde_json::from_str::<Value>(&text("superdialog")).unwrap()["nodes"][0]["edges"][0]["input_schema"];
    assert_eq!((&saved["required"], &saved["properties"]["caller"]["type"]), (&json!(["caller"]), &json!("string")));
}

#[test]
fn an_answer_is_found_in_fences_and_talk() {
    let flow = example("superdialog");
    let expected = describe("superdialog", &[&flow]).0.unwrap().file.text;
    for answer in [
        format!("```json\n{flow}\n```"),
        format!("Here it is, with {{braces}} and {{\"a\": 1}}:\n```\n{flow}```\nIt's \"done\"."),
        format!("<think>Perhaps {{\"nodes\": [</think>{flow} Enjoy!"),
    ] {
        let (made, asked) = describe("superdialog", &[&answer]);
        assert_eq!((made.unwrap().file.text, asked.len()), (expected.clone(), 1), "{answer}");
    }
    assert!(
        describe("superdialog", &[&format!("Sure:\n```yaml\n{FLOW}```")]).0.unwrap().file.text.contains("which tea")
    );
}

#[test]
fn no_part_of_a_truncated_answer_is_taken_for_a_flow() {
    for format in ["turing", "superdialog", "vfdl"] {
        let flow = example(format);
        for end in (20..flow.trim_end().len()).step_by(23) {
            let (made, asked) = describe(format, &[&format!("```json\n{}", &flow[..end]), &flow]);
            assert!(made.is_ok() && asked.len() == 2 && asked[1].contains("cut off"), "{format} at {end}");
        }
    }
}

#[test]
fn errors_go_back_a_bounded_number_of_times_and_the_best_answer_is_kept() {
    let good = example("superdialog");
    let bad = good.replace("\"target_node_id\":\"thanks\"", "\"target_node_id\":\"elsewhere\"");
    let (made, asked) = describe("superdialog", &[&bad, &good]);
    assert!(made.unwrap().errors().next().is_none() && asked.len() == 2);
    assert!(asked[1].contains("- error at `ask`"), "{}", asked[1]);

    let worse = bad.replace("\"target_node_id\":\"goodbye\"", "\"target_node_id\":\"nowhere\"");
    let (made, asked) = describe("superdialog", &[&bad, &worse, "I give up."]);
    let made = made.unwrap();
    assert!(asked.len() == 3 && made.errors().next().is_some() && !made.file.text.contains("nowhere"));

    let (made, asked) = describe("vfdl", &[&good]);
    assert!(made.err().unwrap().message.contains("no usable answer in 3 attempts") && asked.len() == 3);
}

#[test]
fn a_plain_slip_is_mended_without_asking() {
    let (made, asked) = describe("superdialog", &[&example("superdialog").replace("\"condition\"", "\"condtion\"")]);
    assert!(asked.len() == 1 && !made.unwrap().file.text.contains("condtion"));
}

fn plan(operations: &[[&str; 4]]) -> String {
    let operation =
        |[op, path, find, value]: &[&str; 4]| json!({ "op": op, "path": path, "find": find, "value": value });
    json!({ "operations": operations.iter().map(operation).collect::<Value>(), "summary": "Done." }).to_string()
}

fn amend(text: &str, selected: &str, answers: &[&str]) -> (Result<Amendment, ModelFailure>, Vec<String>) {
    let document = Document::open(text).unwrap();
    let selection = document.view().flows()[0].node_named(selected).map(|node| node.key).into_iter().collect();
    let wanted = ChangeWanted { request: format!("Be kinder, {SECRET}"), flow: None, selection };
    run(Amending::new(Arc::new(document), &wanted, KeyMaker::seeded(1)), answers)
}

fn amended(text: &str, operations: &[[&str; 4]]) -> String {
    amend(text, "", &[&plan(operations)]).0.unwrap().document.export().unwrap()
}

#[test]
fn only_what_differs_is_written_and_it_rebases_and_undoes() {
    let node = r#"{"id":"ask","instruction":"Ask kindly which tea they want.","edges":[{"id":"chosen"}]}"#;
    let (amendment, asked) = amend(FLOW, "ask", &[&plan(&[["set", "/nodes/ask", "", node]])]);
    let amendment = amendment.unwrap();
    assert!(asked[0].contains("has selected: /nodes/ask"), "{}", asked[0]);
    assert_eq!(amendment.document.export().unwrap(), FLOW.replace("Ask which", "Ask kindly which"));

    let theirs = amend(FLOW, "", &[&plan(&[["replace", "/nodes/#0/instruction", "want", "fancy"]])]).0.unwrap();
    let mut document = theirs.document;
    let applied = document.rebase(&amendment.edits, Rebase::Merge).unwrap();
    assert!(document.export().unwrap().contains("Ask kindly which tea they fancy."));
    document.apply(&inverse(&applied)).unwrap();
    assert_eq!(document.export().unwrap(), FLOW.replace("they want", "they fancy"));

    assert_eq!(amended(FLOW, &[["rename", "/nodes/done", "", "bye"]]), FLOW.replace(": done", ": bye"));
    assert!(amended(FLOW, &[["set", "/nodes/done/static_text", "", "42"]]).contains("42"));
}

#[test]
fn places_are_those_shown_and_a_new_node_gets_a_position() {
    let text = describe("turing", &[&example("turing")]).0.unwrap().file.text;
    let node = r#"{"id":"note","type":"writeSlot","data":{"label":"Note","slotName":"seen","slotValue":"yes"}}"#;
    let operations = [
        ["remove", "/graph/edges/#0", "", ""],
        ["set", "/graph/edges/#4/target", "", "note"],
        ["add", "/graph/nodes", "", node],
        ["add", "/graph/edges/-", "", r#"{"id":"in","source":"start","target":"offer"}"#],
        ["add", "/graph/edges", "", r#"{"id":"out","source":"note","target":"end"}"#],
    ];
    let graph = serde_json::from_str::<Value>(&amended(&text, &operations)).unwrap()["graph"].take();
    assert_eq!((&graph["edges"][3]["source"], &graph["edges"][3]["target"]), (&json!("email"), &json!("note")));
    assert!(graph["nodes"][5]["position"]["x"].is_number());
}

#[test]
fn secrets_are_never_sent_and_never_written_over() {
    let stars = "*".repeat(SECRET.len());
    let url = |rest: &str| format!("https://shop.example/v2?api_key={rest}");
    let moved = plan(&[["set", "/actions/order/url", "", &url(&stars)]]);
    for refused in [
        plan(&[["set", "/actions/order/url", "", &url("***")]]),
        plan(&[["set", "/actions/order/url", "", &url("REDACTED")]]),
        plan(&[["set", "/actions/order", "", "null"]]),
        plan(&[["set", "/nodes/done/static_text", "", &stars]]),
        plan(&[["add", "/actions", "", &json!({ "id": "copy", "url": url(&stars) }).to_string()]]),
    ] {
        let (amendment, asked) = amend(FLOW, "", &[&refused, &moved]);
        assert!(asked.len() == 2 && asked.iter().all(|question| !question.contains("k7Qp")), "{refused}");
        assert_eq!(amendment.unwrap().document.export().unwrap(), FLOW.replace("/v1", "/v2"));
    }
}

#[test]
fn a_change_is_whole_or_nothing_and_its_errors_are_repaired_or_shown() {
    let astray = plan(&[["set", "/nodes/ask/edges/chosen/target_node_id", "", "elsewhere"]]);
    let (amendment, asked) = amend(FLOW, "", &[&astray]);
    assert!(asked.len() == 3 && asked[2].contains("- error at `ask`"));
    assert!(!amendment.unwrap().comparison.new_problems.is_empty());

    let half = plan(&[["set", "/nodes/ask/name", "", "Hello"], ["set", "/nodes/gone/name", "", "Gone"]]);
    let failure = amend(FLOW, "", &[&half]).0.err().unwrap();
    assert!(failure.message.contains("operation 2, on `/nodes/gone/name`"), "{failure}");
}

#[test]
fn a_large_flow_is_shown_in_part_and_nothing_unseen_is_written_over() {
    let node = |n: usize| {
        let edges =
            json!([{ "id": format!("e{n}"), "condition": "Next", "target_node_id": format!("n{}", (n + 1) % 900) }]);
        json!({ "id": format!("n{n}"), "name": "Step", "instruction": format!("Mark{n}x {}", "word ".repeat(80)), "edges": edges })
    };
    let text = json!({ "system_prompt": "Hi", "initial_node": "n0", "nodes": (0..900).map(node).collect::<Value>() });
    let reword = plan(&[["set", "/nodes/n700/instruction", "", "Be brief."]]);
    let (amendment, asked) = amend(&text.to_string(), "n500", &[&plan(&[["read", "", "mark800x", ""]]), &reword]);
    let shows = |round: usize, n: usize| asked[round].contains(&format!("Mark{n}x "));
    assert!(shows(0, 500) && shows(0, 501) && !shows(0, 800) && shows(1, 800) && !shows(1, 700) && shows(2, 700));
    assert!(asked.len() == 3 && asked.iter().all(|question| question.len() < 40_000));
    assert_eq!(amendment.unwrap().edits.len(), 1);
}

#[test]
fn in_the_corpus_all_that_is_shown_can_be_written_back_as_no_change() {
    for (name, text) in whole_corpus().iter().filter(|(_, text)| Document::open(text).is_ok()) {
        let question = amend(text, "", &[&plan(&[])]).1.remove(0);
        assert!(question.len() < 40_000, "{name}");
        let lines = question.lines().filter(|line| line.starts_with('/')).filter_map(|line| line.split_once(" = "));
        let operations: Vec<_> = lines.map(|(path, value)| ["set", path, "", value]).take(200).collect();
        let (amendment, asked) = amend(text, "", &[&plan(&operations)]);
        assert!(!operations.is_empty() && asked.len() == 1 && amendment.unwrap().edits.is_empty(), "{name}");
    }
    for (_, text) in corpus("superdialog").iter().filter(|(name, _)| name == "golf_booking.json") {
        let changed = amended(text, &[["set", "/nodes/#40/name", "", "Renamed"]]);
        assert_eq!(text.lines().zip(changed.lines()).filter(|(old, new)| old != new).count(), 1);
    }
}
