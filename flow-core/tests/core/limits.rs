//! Files at and past the limits, and edits that would take them there.

use flow_core::edit::Address;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::limits::{MAX_FILE_BYTES, MAX_NODES, MAX_VALUES};
use flow_core::sync::Replica;
use flow_core::syntax::admit;
use flow_core::testing::Suite;
use flow_core::{Document, Key};
use serde_json::json;

/// Each way of writing `count` nodes, with wording that looks like structure.
fn flows_of(count: usize) -> Vec<String> {
    let each = |node: &dyn Fn(usize) -> String| (0..count).map(node).collect::<String>();
    let json = each(&|id| format!("{{\"id\": \"{id}\", \"type\": \"end\", \"label\": \"a \\\" [ {{, b\\\\\"}},\n"));
    let json = format!("{{\"name\": \"x\", \"edges\": [], \"nodes\": [\n{}\n]}}", json.trim_end_matches([',', '\n']));
    let module = each(&|id| format!("  {{ id: '{id}', type: `end`, label: 'it\\'s [ {{' }}, // isn't [\n"));
    let items = each(&|id| format!("- id: n{id} # a: [\r\n  instruction: |\r\n    - \"one [\r\n\r\n    b: {{\r\n"));
    let states =
        each(&|id| format!("  s{id}:\n    agent: {{prompt: it's so, tools: ['a'' [']}}\n    x: a [\n     - [b\n"));
    vec![
        format!("\u{feff}{json}"),
        json!({ "name": "x", "definitionJson": json }).to_string(),
        format!("/* [ */ export default {{ name: 'x', nodes: [\n{module}], edges: [] }};"),
        format!("---\r\ninitial_node: n0\r\nnodes:\r\n{items}system_prompt: x\r\n"),
        format!("id: x\n\"states\": &all\n{states}initial_state: s0\n"),
    ]
}

#[test]
fn nodes_are_counted_exactly_before_a_large_file_is_read() {
    for (full, past) in flows_of(MAX_NODES).iter().zip(flows_of(MAX_NODES + 1)) {
        assert_eq!(admit(full), Ok(()), "{full:.80}");
        let refusal = admit(&past).expect_err(&past[..80]);
        assert_eq!(refusal.message, "this file has more than the limit of 50,000 nodes");
        assert_eq!(Document::open(&past).err(), Some(refusal));
    }
    for few in flows_of(3) {
        assert_eq!(Document::open(&few).unwrap().extent().nodes, 3, "{few}");
    }
    let refusal = admit(&flows_of(MAX_NODES + 9)[0]).unwrap_err();
    assert_eq!(refusal.position.line as usize, MAX_NODES + 2);
}

#[test]
fn so_are_values_and_levels() {
    let list = |values: usize| format!("[{}0]", "0,".repeat(values - 2));
    assert_eq!(admit(&list(MAX_VALUES)), Ok(()));
    for text in [list(MAX_VALUES + 1), format!("export default {}", list(MAX_VALUES + 1)), "- 0\n".repeat(MAX_VALUES)] {
        let refusal = Document::open(&text).err().unwrap();
        assert_eq!(refusal.message, "this file has more than the limit of 4,000,000 values");
    }
    assert_eq!(Suite::read(&list(MAX_VALUES + 1)).err().unwrap().code, "too-many-values");
    for opening in ["", "a: ", "export default "] {
        let refusal = admit(&format!("{opening}{}", "[".repeat(3 << 20))).unwrap_err();
        assert_eq!((refusal.code.as_str(), refusal.position.column as usize), ("too-deep", opening.len() + 129));
    }
}

#[test]
fn size_is_told_before_anything_else() {
    assert_eq!(Document::from_bytes(vec![0xff; MAX_FILE_BYTES + 1]).err().unwrap().code, "too-large");
}

#[test]
fn counting_never_fails_on_a_jumble() {
    let pieces =
        ["[", "]", "{", "}", "\"", "'", "`", "\\", ":", ": ", ",", "- ", "#", "/", "*", "\n", "\r", " ", "&", "é"];
    let (padding, mut random) = (" ".repeat(2 << 20), fastrand::Rng::with_seed(9));
    for opening in ["", "export default ", "definitionJson: \"{", "definitionJson: '{"].repeat(6) {
        let jumble: String = (0..150).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_eq!(admit(&format!("{padding}\n{opening}{jumble}")), Ok(()), "{opening}{jumble}");
    }
}

fn tab_on(text: &str) -> (Replica, Key) {
    let document = Document::open(text).unwrap();
    let flow = document.view().flows()[0].key;
    (Replica::new(document, 0, 1), flow)
}

#[test]
fn a_tab_refuses_the_edit_that_would_pass_a_limit_and_goes_on() {
    let (mut tab, flow) = tab_on(r#"{"system_prompt": "", "initial_node": "a", "nodes": [{"id": "a", "edges": []}]}"#);
    let set = |name: &str, bytes| Intent::Set { at: Address::new(flow, &[name]), value: json!("x".repeat(bytes)) };
    let half = MAX_FILE_BYTES / 2;
    tab.perform(flow, &set("one", half), None).unwrap();
    let before = tab.document().extent();
    let refusal = tab.perform(flow, &set("two", half), None).unwrap_err();
    assert_eq!(refusal.0, "That would take the file past the limit of 64 MB");
    assert_eq!((tab.document().extent(), tab.unsaved().count()), (before, 1));
    tab.perform(flow, &set("two", 10), None).unwrap();

    let nodes: Vec<_> = (0..MAX_NODES).map(|id| json!({ "id": id.to_string(), "type": "end" })).collect();
    let (mut tab, flow) = tab_on(&json!({ "name": "x", "nodes": nodes, "edges": [] }).to_string());
    let add = Intent::Append { to: Address::new(flow, &["nodes"]), name: None, value: json!({ "id": "more" }) };
    assert_eq!(tab.perform(flow, &add, None).unwrap_err().0, "That would take the file past the limit of 50,000 nodes");
    assert_eq!((tab.document().extent().nodes, tab.has_pending()), (MAX_NODES, false));
    tab.perform(flow, &Intent::AddNote { corner: Point::default(), pin: Vec::new() }, None).unwrap();
}

#[test]
fn the_estimate_of_size_follows_the_exported_file_and_outlasts_storing() {
    let text = "{\n  \"system_prompt\": \"\",\n  \"initial_node\": \"0\",\n  \"nodes\": []\n}\n";
    let (mut tab, flow) = tab_on(text);
    for id in 0..50 {
        let value = json!({ "id": id.to_string(), "instruction": "Say \"hello\".\n".repeat(9), "edges": [] });
        tab.perform(flow, &Intent::Append { to: Address::new(flow, &["nodes"]), name: None, value }, None).unwrap();
    }
    let (extent, written) = (tab.document().extent(), tab.document().export().unwrap().len());
    assert!(extent.bytes.abs_diff(written) < written / 20, "{extent:?} {written}");
    assert_eq!(Document::restore(&tab.document().snapshot()).unwrap().extent(), extent);
    (0..50).for_each(|_| drop(tab.undo().unwrap()));
    assert_eq!(tab.document().extent().bytes, text.len());
}
