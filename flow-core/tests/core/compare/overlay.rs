//! Both states in one picture.

use super::{BIKE, LEAD, PARCEL, Work};
use flow_core::Document;
use flow_core::compare::Comparison;
use flow_core::intent::Intent;

#[test]
fn what_was_removed_is_put_back_and_joined_to_what_was_renamed() {
    for (text, before, gone) in
        [(LEAD, "ask", "corp"), (PARCEL, "offer", "choose_day"), (BIKE, "welcome", "contact_details")]
    {
        let mut work = Work::on(text);
        let (before, gone) = (work.now.key(before), work.now.key(gone));
        work.by("one", Intent::Delete(vec![gone]));
        work.by("one", Intent::RenameNode { node: before, id: "other".into() });
        let overlay = Document::restore(&Comparison::overlay(&work.old, &work.now.document).0).unwrap();
        let [old, drawn] = [&work.old, &overlay].map(|document| {
            let flow = &document.view().flows()[0];
            let key = |node: Option<usize>| flow.nodes()[node.unwrap()].key;
            let mut edges: Vec<_> = flow.edges().iter().map(|edge| (edge.key, key(edge.from), key(edge.to))).collect();
            edges.sort();
            (edges, flow.node(gone).unwrap().corner)
        });
        assert_eq!(old, drawn);
    }
}

#[test]
fn a_retargeted_edge_has_its_former_line_beside_it() {
    for (text, from, to) in [(LEAD, "corp", "b"), (PARCEL, "offer", "hand_over"), (BIKE, "welcome", "goodbye")] {
        let mut work = Work::on(text);
        let edge = work.now.flow().edges_from(work.now.node(from)).next().unwrap().clone();
        work.by("one", Intent::Connect { from: work.now.key(from), row: edge.row, to: work.now.key(to) });
        let (snapshot, stand_ins) = Comparison::overlay(&work.old, &work.now.document);
        let overlay = Document::restore(&snapshot).unwrap();
        let target = |key| overlay.view().flows()[0].edge(key).unwrap().target.id.clone();
        assert_eq!((stand_ins.len(), stand_ins[0].of), (1, edge.key));
        assert_eq!([target(stand_ins[0].key), target(edge.key)], [edge.target.id.clone(), Some(to.into())]);
    }
}
