//! Rewiring, notes, paths and alignment, in every format.

use crate::support::Editing;
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::document::Note;
use flow_core::edit::{Rebase, inverse};
use flow_core::geometry::{Point, Rect, Size};
use flow_core::intent::{Intent, Rewiring};
use flow_core::layout::{Alignment, aligned};
use flow_core::view::Flow;

const CHAIN: &str = "id: chain
initial_state: a
states:
  a: {agent: {prompt: A}, transitions: {on_ui_event: {go: b, skip: c}}}
  b: {agent: {prompt: B}, transitions: {on_ui_event: {again: b, go: c}}}
  c: {agent: {prompt: C}, transitions: {on_ui_event: {go: d}}}
  d: {agent: {prompt: D}, transitions: {}}
  x: {agent: {prompt: X}, transitions: {on_ui_event: {go: y}}}
  y: {agent: {prompt: Y}, transitions: {on_ui_event: {go: x}}}
";

fn wiring(flow: &Flow) -> Vec<String> {
    let ends = flow.edges().iter().filter_map(|edge| flow.source_of(edge).zip(flow.target_of(edge)));
    ends.map(|(from, to)| format!("{}>{}", from.id, to.id)).collect()
}

fn bypassing(ids: &[&str]) -> Editing {
    let mut editing = Editing::open(CHAIN);
    editing.perform(Intent::Rewire(Rewiring::Bypass(ids.iter().map(|id| editing.key(id)).collect())));
    editing
}

#[test]
fn delete_and_reconnect_leads_past_a_whole_chain_and_gives_up_on_a_loop() {
    assert_eq!(wiring(bypassing(&["b", "c", "x", "y"]).flow()), ["a>d", "a>d"]);
    assert_eq!(bypassing(&["a"]).flow().start_node().unwrap().id, "b");
}

#[test]
fn every_kind_can_be_inserted_into_an_edge_or_is_refused_whole() {
    for template in DIALECTS.iter().map(|dialect| crate::support::template(dialect.id())) {
        for &kind in Editing::open(template).flow().shape.palette() {
            let Editing { mut document, mut keys } = Editing::open(template);
            let flow = &document.view().flows()[0];
            let edge = &flow.edges()[0];
            let (from, to) = (flow.source_of(edge).unwrap().clone(), flow.target_of(edge).unwrap().id.clone());
            let insert =
                Rewiring::AddAfter { from: from.key, row: edge.row, kind, at: Point::default(), pin: Vec::new() };
            let outcome = document.perform(flow.key, &Intent::Rewire(insert), &mut keys);
            assert_eq!(outcome.is_ok(), kind.can_be_entered(), "{}", kind.id);
            if let Ok(performed) = outcome {
                let (flow, added) = document.view().node(performed.added.unwrap()).unwrap();
                let wiring = wiring(flow);
                assert!(wiring.contains(&format!("{}>{}", from.id, added.id)), "{}", kind.id);
                assert_eq!(wiring.contains(&format!("{}>{to}", added.id)), added.port_rows() > 0, "{}", kind.id);
                document.apply(&inverse(&performed.edits)).unwrap();
            }
            assert_eq!(document.export().unwrap(), template);
        }
    }
}

#[test]
fn paths_hold_what_leads_to_a_node_and_from_it_and_nothing_else() {
    let editing = Editing::open(CHAIN);
    let (flow, lit) = (editing.flow(), editing.flow().paths_through(editing.key("b")));
    let nodes: Vec<&str> = flow.nodes().iter().filter(|node| lit.contains(&node.key)).map(|node| &*node.id).collect();
    assert_eq!(nodes, ["a", "b", "c", "d"]);
    let edges: Vec<bool> = flow.edges().iter().map(|edge| lit.contains(&edge.key)).collect();
    assert_eq!(edges, [true, false, true, true, true, false, false]);
}

#[test]
fn a_part_of_a_flow_has_only_the_edges_within_it() {
    let editing = Editing::open(CHAIN);
    assert_eq!(wiring(&editing.flow().part(&[editing.key("c"), editing.key("a")])), ["a>c"]);
}

#[test]
fn a_note_stays_out_of_the_file_and_outlives_storage_new_text_and_a_colleague() {
    let mut editing = Editing::open(CHAIN);
    let key = editing.perform(Intent::AddNote { corner: Point::default(), pin: Vec::new() }).added.unwrap();
    let blank = editing.document.note(key).unwrap().clone();
    let mut colleague = Editing { document: editing.document.clone(), keys: editing.keys.clone() };
    let moved =
        colleague.perform(Intent::SetNote { key, note: Some(Note { corner: Point::new(9.0, 9.0), ..blank.clone() }) });
    editing.perform(Intent::SetNote { key, note: Some(Note { text: "Ask legal".into(), ..blank }) });
    editing.document.rebase(&moved.edits, Rebase::Merge).unwrap();
    assert_eq!(editing.export(), CHAIN);

    let replace =
        editing.document.replace_source(&CHAIN.replace("prompt: D", "prompt: Done"), &mut editing.keys).unwrap();
    editing.document.apply(&[replace]).unwrap();
    let stored = Document::restore(&editing.document.snapshot()).unwrap();
    let notes: Vec<_> = stored.notes_on(editing.flow().key).map(|(_, note)| (&*note.text, note.corner)).collect();
    assert_eq!(notes, [("Ask legal", Point::new(9.0, 9.0))]);
}

#[test]
fn distributing_evens_the_gaps_and_keeps_the_outer_cards() {
    let card = |x, y, height| Rect::new(Point::new(x, y), Size { width: 240.0, height });
    let cards = [card(0.0, 500.0, 100.0), card(10.0, 0.0, 40.0), card(20.0, 60.0, 160.0)];
    assert_eq!(
        aligned(&cards, Alignment::SpreadDown),
        [(0.0, 500.0), (10.0, 0.0), (20.0, 190.0)].map(|(x, y)| Point::new(x, y))
    );
    assert_eq!(
        aligned(&cards, Alignment::Bottom).iter().map(|corner| corner.y).collect::<Vec<_>>(),
        [500.0, 560.0, 440.0]
    );
}
