//! The file beside a flow that holds its layout.

use flow_core::Document;
use flow_core::document::Note;
use flow_core::edit::Edit;
use flow_core::filenames::{is_layout_name, layout_name};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::tree::KeyMaker;

const FLOW: &str = include_str!("../../../assets/templates/bike-repair.yaml");

fn arranged() -> Document {
    let (mut document, mut keys) = (Document::open(FLOW).unwrap(), KeyMaker::seeded(1));
    let flow = document.view().flows()[0].clone();
    let corners = flow.nodes().iter().zip(0..).map(|(node, row)| (node.key, Point::new(-0.0, f64::from(row) * 200.0)));
    document.perform(flow.key, &Intent::Move(corners.collect()), &mut keys).unwrap();
    let note = Note { flow: flow.key, corner: Point::new(-40.5, 7.0), text: "Ask \"why\"\nпочему".into() };
    document.apply(&[Edit::Note { key: keys.key(), old: None, new: Some(note) }]).unwrap();
    document
}

fn laid_out(document: &mut Document, text: Option<&str>) -> usize {
    let edits = document.layout_edits(text, &mut KeyMaker::seeded(2)).unwrap();
    document.apply(&edits).unwrap();
    edits.len()
}

#[test]
fn a_layout_goes_through_its_file_and_back_with_a_line_a_node() {
    let (before, mut after) = (arranged(), Document::open(FLOW).unwrap());
    assert_eq!(after.layout_text(), None);
    let text = before.layout_text().unwrap();
    serde_json::from_str::<serde_json::Value>(&text).unwrap();
    assert_eq!(text.lines().filter(|line| line.contains("\": [0, ")).count(), before.view().flows()[0].nodes().len());

    laid_out(&mut after, Some(&format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_eq!(after.layout_text().as_ref(), Some(&text));
    assert!(after.view().flows()[0].is_arranged);
    assert_eq!(laid_out(&mut after, Some(&text)), 0);
    assert_eq!(laid_out(&mut after, Some(&text.replace("-40.5", "9").replace("[0, 200]", "[5, 200]"))), 2);
    laid_out(&mut after, None);
    assert_eq!((after.layout_text(), after.view().flows()[0].is_arranged), (None, false));
}

#[test]
fn a_broken_layout_is_refused_at_its_line() {
    let document = arranged();
    let text = document.layout_text().unwrap();
    let line = text.lines().position(|line| line.contains("[0, 200]")).unwrap() as u32 + 1;
    for wrong in ["[0]", "[0, \"up\"]", "[0, 1e99]", "7"] {
        let error =
            document.layout_edits(Some(&text.replace("[0, 200]", wrong)), &mut KeyMaker::seeded(0)).unwrap_err();
        assert_eq!((error.code.as_str(), error.position.line), ("invalid-layout", line), "{wrong}");
    }
    assert!(document.layout_edits(Some("{}"), &mut KeyMaker::seeded(0)).is_err());
}

#[test]
fn it_is_named_after_its_flow() {
    assert_eq!(["lead.flow.ts", "lead.yaml", "lead.chat-flow.json"].map(layout_name), ["lead.layout.json"; 3]);
    assert!(is_layout_name("a/Lead.Layout.JSON") && !is_layout_name("layout.json"));
}
