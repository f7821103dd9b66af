//! Starting from an empty flow.

use crate::support::Editing;
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::view::Start;

#[test]
fn an_empty_flow_keeps_its_dialect_and_shape_whatever_is_added_first() {
    for dialect in DIALECTS {
        let shape = Editing::open(dialect.empty_flow()).flow().shape;
        for &kind in shape.palette() {
            let mut editing = Editing::open(dialect.empty_flow());
            assert!(editing.flow().nodes().is_empty());
            editing.perform(Intent::AddNode { kind, at: Point::default(), pin: Vec::new() });
            let reopened = Document::open(&editing.export()).unwrap();
            let flow = &reopened.view().flows()[0];
            assert_eq!((reopened.dialect().id(), flow.shape.label()), (dialect.id(), shape.label()), "{}", kind.id);
            assert_eq!(flow.nodes().len(), 1);
            if matches!(flow.start, Start::Named(_)) {
                assert_eq!(flow.start_node().is_some(), flow.nodes()[0].role.has_input(), "{}", kind.id);
            }
        }
    }
}

#[test]
fn the_first_state_is_written_as_block_yaml() {
    let mut editing = Editing::open(flow_core::dialect::by_id("vfdl").unwrap().empty_flow());
    let kind = editing.flow().shape.palette()[0];
    editing.perform(Intent::AddNode { kind, at: Point::default(), pin: Vec::new() });
    assert!(editing.export().contains("states:\n  "), "{}", editing.export());
}
