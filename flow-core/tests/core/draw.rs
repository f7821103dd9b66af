//! Diagrams as text. `end2end` has Mermaid and a browser read them.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::document::Note;
use flow_core::draw::{Diagram, Drawing, Notation, Theme};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use serde_json::{Value, json};

fn mermaid(flow: &Value) -> Diagram {
    Document::open(&flow.to_string()).unwrap().draw(&Drawing::default())
}

fn as_svg() -> Drawing {
    Drawing { notation: Notation::Svg, ..Drawing::default() }
}

fn statements(diagram: &Diagram) -> Vec<&str> {
    diagram.file.text.lines().map(str::trim).filter(|line| !line.starts_with("classDef")).collect()
}

fn desk() -> Value {
    json!({
        "system_prompt": "", "initial_node": "ask",
        "nodes": [
            { "id": "ask", "name": "Ask \"why\"", "instruction": "Greet {{name}} warmly.", "edges": [
                { "id": "a", "condition": "They say", "target_node_id": "end" },
                { "id": "b", "condition": "Silence", "target_node_id": "gone", "is_fallback": true },
            ] },
            { "id": "end", "name": "Goodbye", "static_text": "Bye.", "is_final": true },
        ],
        "global_edges": [{ "id": "c", "condition": "They hang up", "target_node_id": "end" }],
    })
}

#[test]
fn mermaid_has_titles_shapes_the_start_global_edges_and_unknown_targets() {
    let diagram = mermaid(&desk());
    let lines = statements(&diagram);
    for expected in [
        r#"n_ask("Ask #34;why#34;"):::speech"#,
        r#"n_end(["Goodbye"]):::ending"#,
        r#"n2{{"Anywhere"}}:::anywhere"#,
        r#"n3(("Start")):::start"#,
        "n3 --> n_ask",
        r#"n_ask -->|"They say"| n_end"#,
        r#"n4>"No node “gone”"]:::missing"#,
        r#"n_ask -.->|"Silence"| n4"#,
        r#"n2 -->|"They hang up"| n_end"#,
    ] {
        assert!(lines.contains(&expected), "{expected} is not in {lines:#?}");
    }
    assert!(diagram.notes.is_empty());
}

#[test]
fn a_bundle_is_boxes_with_calls_between_them_and_one_flow_names_what_it_calls() {
    let flow = |id: &str, calls: &str| {
        let nodes = json!([{ "id": "go", "type": "subFlow", "label": "Go", "subFlowId": calls }]);
        json!({ "id": id, "name": id.to_uppercase(), "nodes": nodes, "edges": [] })
    };
    let bundle = json!([flow("a", "b"), flow("b", "outside")]);
    let expected = [
        "flowchart TD",
        r#"subgraph flow0["A"]"#,
        r#"n_go[["Go"]]:::subflow"#,
        "end",
        r#"subgraph flow1["B"]"#,
        r#"n1[["Go"]]:::subflow"#,
        "end",
        r#"n_go ==>|"runs"| flow1"#,
        r#"n2[["outside"]]:::elsewhere"#,
        r#"n1 ==>|"runs"| n2"#,
    ];
    assert_eq!(statements(&mermaid(&bundle)), expected);

    let document = Document::open(&bundle.to_string()).unwrap();
    let flow = document.flow_called("a").ok();
    let one = document.draw(&Drawing { flow, filename: "in/shop.json".into(), ..Drawing::default() });
    assert_eq!(one.file.name, "shop-A.mmd");
    assert_eq!(statements(&one)[2..], [r#"n1[["B"]]:::elsewhere"#, r#"n_go ==>|"runs"| n1"#]);
    assert_eq!(document.flow_called("c").unwrap_err().to_string(), "this file has no flow `c`; it has `a`, `b`");
}

#[test]
fn a_diagram_past_mermaids_limits_says_so() {
    let notes = |edges: usize| {
        let edge = |i| json!({ "id": format!("e{i}"), "condition": "Again", "target_node_id": "a" });
        let edges: Vec<Value> = (1..edges).map(edge).collect();
        mermaid(&json!({ "system_prompt": "", "initial_node": "a", "nodes": [{ "id": "a", "edges": edges }] })).notes
    };
    assert!(notes(500).is_empty());
    assert!(matches!(&notes(501)[..], [note] if note.contains("501 edges") && note.contains("maxEdges")));
    assert!(notes(2500)[1].contains("maxTextSize"));
}

#[test]
fn a_picture_has_every_card_and_a_colour_for_every_part() {
    let templates = DIALECTS.iter().flat_map(|dialect| [crate::support::template(dialect.id()), dialect.empty_flow()]);
    for text in templates.map(String::from).chain(whole_corpus().into_iter().map(|(_, text)| text)) {
        let document = Document::open(&text).unwrap();
        let nodes: usize = document.view().flows().iter().map(|flow| flow.nodes().len()).sum();
        let [light, dark] =
            [Theme::Light, Theme::Dark].map(|theme| document.draw(&Drawing { theme, ..as_svg() }).file.text);
        assert_ne!(light, dark);
        for svg in [light, dark] {
            assert_eq!(svg.matches("data-node=").count(), nodes);
            let mut paints = svg.split(" fill=\"").skip(1).chain(svg.split(" stroke=\"").skip(1));
            assert!(paints.all(|paint| paint.starts_with('#') || paint.starts_with("none")));
        }
    }
}

#[test]
fn a_picture_has_the_notes_and_the_corners_of_the_canvas() {
    let mut editing = Editing::open(&desk().to_string());
    let flow = editing.flow().key;
    let note = Note { flow, corner: Point::new(0.0, 900.0), text: "Ask <Legal>\n\nfirst\u{0}".into() };
    let key = editing.key("ask");
    editing.perform(Intent::SetNote { key, note: Some(note) });
    let corners =
        editing.flow().nodes().iter().zip(0..).map(|(node, i)| (node.key, Point::new(f64::from(i) * 777.0, 5.0)));
    let svg = editing.document.draw(&Drawing { on_canvas: Some((flow, corners.collect())), ..as_svg() }).file.text;
    for part in
        [">Ask &lt;Legal&gt;<", ">first<", r#"translate(777 5)" data-node="end""#, ">name<", ">gone<", ">Start<"]
    {
        assert!(svg.contains(part), "{part} is not in {svg}");
    }
}
