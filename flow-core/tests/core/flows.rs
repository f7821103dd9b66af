//! Files of several flows.

use crate::support::{Editing, corpus};
use flow_core::dialect::by_id;
use flow_core::edit::{Rebase, inverse};
use flow_core::flows::{Extraction, FlowChange, combine};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::view::Flow;
use flow_core::{Document, layout};
use serde_json::json;

const SHOP: &str = r#"{
  "name": "Shop",
  "guardrailMethod": "HEURISTIC",
  "slots": [{"name": "size"}, {"name": "day"}],
  "nodes": [
    {"id": "start", "type": "start"},
    {"id": "ask", "type": "aiQuestion", "aiInstruction": "Size?", "outputVariable": "size"},
    {"id": "big", "type": "condition", "conditionExpression": "size == 'L'"},
    {"id": "fit", "type": "aiQuestion", "aiInstruction": "Fit?", "outputVariable": "fit"},
    {"id": "when", "type": "aiQuestion", "aiInstruction": "When?", "outputVariable": "day"},
    {"id": "end", "type": "end"}
  ],
  "edges": [
    {"source": "start", "target": "ask"},
    {"source": "ask", "target": "big"},
    {"source": "big", "target": "fit", "sourceHandle": "yes"},
    {"source": "big", "target": "when", "sourceHandle": "no"},
    {"source": "fit", "target": "when"},
    {"source": "when", "target": "end"}
  ]
}
"#;

const DESK: &str = "# The desk\n---\nsystem_prompt: |\n  Help.\n\n  Be kind.\ninitial_node: bye # first\nnodes:\n- {id: bye, name: Bye, is_final: true}\n";

fn add(name: &str) -> Intent {
    Intent::Flows(FlowChange::Add { name: name.into() })
}

fn extraction(editing: &Editing, ids: &[&str]) -> Intent {
    let (nodes, corners) = (ids.iter().map(|id| editing.key(id)).collect(), layout::displayed(editing.flow()));
    Intent::Flows(FlowChange::Extract(Extraction { name: "Sizing up".into(), nodes, corners }))
}

fn refusal(editing: &mut Editing, intent: &Intent) -> String {
    let (before, flow) = (editing.export(), editing.flow().key);
    let refusal = editing.document.perform(flow, intent, &mut editing.keys).unwrap_err();
    assert_eq!(editing.export(), before);
    refusal.0
}

fn ids(document: &Document) -> Vec<&str> {
    document.view().flows().iter().map(|flow| &*flow.id).collect()
}

fn edges(flow: &Flow) -> String {
    let ends =
        flow.edges().iter().map(|edge| [flow.source_of(edge), flow.target_of(edge)].map(|end| &*end.unwrap().id));
    ends.map(|ends| ends.join(">")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_second_flow_only_indents_the_first_and_can_be_undone() {
    let odd = format!("\u{feff}{}", SHOP.replace("  ", "\t").replace('\n', "\r\n"));
    let small = [SHOP, &odd, &SHOP.replace('\n', ""), DESK, "name: A # a\ntriggerMode: ONCE\nnodes: []\nedges: []\n"];
    let real = corpus("turing").into_iter().chain(corpus("superdialog")).map(|(_, text)| text);
    for text in small.map(String::from).into_iter().chain(real) {
        let mut editing = Editing::open(&text);
        let flows = editing.document.view().flows().len();
        let nodes: Vec<_> = editing.flow().nodes().iter().map(|node| node.key).collect();
        let edits = editing.perform(add("Second")).edits;

        let exported = editing.export();
        assert_eq!(Document::open(&exported).unwrap().view().flows().len(), flows + 1);
        assert!(editing.flow().nodes().iter().map(|node| node.key).eq(nodes));
        let mut kept = exported.lines();
        for line in text.lines().filter(|_| text.lines().count() > 1) {
            let line = line.trim_start_matches('\u{feff}').trim();
            assert!(kept.any(|kept| kept.contains(line)), "{line} is not in {exported}");
        }
        assert_eq!(Document::restore(&editing.document.snapshot()).unwrap().export().unwrap(), exported);
        editing.document.rebase(&inverse(&edits), Rebase::Merge).unwrap();
        assert_eq!(editing.export(), text);
    }
}

#[test]
fn a_flow_that_joins_a_set_keeps_its_comments_edits_and_layout() {
    let mut editing = Editing::open(DESK);
    editing.perform(Intent::Move(vec![(editing.key("bye"), Point::new(70.0, 90.0))]));
    editing.perform(Intent::RenameNode { node: editing.key("bye"), id: "later".into() });
    editing.perform(add("yes"));
    let expected = "# The desk\n---\nflows:\n  main:\n    system_prompt: |\n      Help.\n\n      Be kind.\n    initial_node: later # first\n";
    assert!(editing.export().starts_with(expected), "{}", editing.export());
    assert_eq!((editing.flow().is_arranged, editing.node("later").corner), (true, Some(Point::new(70.0, 90.0))));
    assert_eq!(ids(&editing.document), ["main", "yes"]);
    assert!(refusal(&mut editing, &add("main")).contains("already called"));
    editing.perform(Intent::Flows(FlowChange::Rename { flow: editing.flow().key, name: " desk ".into() }));
    assert_eq!(ids(&editing.document), ["desk", "yes"]);
}

#[test]
fn extracting_leaves_a_bundle_that_transpiles_in_either_form() {
    let wire = Document::open(SHOP).unwrap().convert("shop", "turing", None).unwrap().files.remove(0).text;
    let cases: [(&[&str], &str, &str); 3] = [
        (
            &["ask", "big", "fit"],
            "start>sizing-up when>end sizing-up>when",
            "start>ask ask>big big>fit big>end fit>end",
        ),
        (&["when"], "start>ask ask>big big>fit big>sizing-up fit>sizing-up sizing-up>end", "start>when when>end"),
        (
            &["when", "end"],
            "start>ask ask>big big>fit big>sizing-up fit>sizing-up sizing-up>end_2",
            "start>when when>end",
        ),
    ];
    for (text, (chosen, outer, inner)) in [SHOP, &wire].into_iter().flat_map(|text| cases.map(|case| (text, case))) {
        let mut editing = Editing::open(text);
        let performed = editing.perform(extraction(&editing, chosen));
        let document = &editing.document;
        let [main, sub] = document.view().flows() else { panic!("not two flows") };
        assert_eq!((&*edges(main), &*edges(sub)), (outer, inner));
        assert_eq!(document.called_by(main, performed.added.unwrap())[0].key, sub.key);
        assert!(sub.nodes().iter().all(|node| node.corner.is_some()));
        let settings = document.get(sub.key).unwrap().to_json();
        assert_eq!(settings["guardrailMethod"], "HEURISTIC");
        assert_eq!(settings["slots"][0]["name"], if chosen[0] == "ask" { "size" } else { "day" });
        Document::open(&editing.export()).unwrap().convert("shop", "turing", None).unwrap();
        editing.document.rebase(&inverse(&performed.edits), Rebase::Merge).unwrap();
        assert_eq!(editing.export(), text);
    }
}

#[test]
fn a_selection_that_is_no_sub_flow_is_refused_with_the_reason() {
    let mut editing = Editing::open(SHOP);
    for (chosen, why) in [
        (&["start", "ask"][..], "The start stays"),
        (&["fit", "when"], "begins at several nodes: `fit` and `when`"),
        (&["ask", "big"], "leads to several nodes: `fit` and `when`"),
    ] {
        let intent = extraction(&editing, chosen);
        assert!(refusal(&mut editing, &intent).contains(why), "{why}");
    }
    let mut editing = Editing::open(DESK);
    let intent = extraction(&editing, &["bye"]);
    assert!(refusal(&mut editing, &intent).contains("cannot run one another"));
    assert!(refusal(&mut Editing::open(by_id("vfdl").unwrap().empty_flow()), &add("Two")).contains("holds one flow"));
}

#[test]
fn callers_follow_a_new_name_and_are_known_before_a_removal() {
    let mut editing = Editing::open(SHOP);
    editing.perform(extraction(&editing, &["when"]));
    let sub = editing.document.view().flows()[1].key;
    editing.perform(Intent::Flows(FlowChange::Rename { flow: sub, name: "Booking".into() }));
    assert_eq!(editing.export().matches("Booking").count(), 2);
    let callers = editing.document.callers_of(&editing.document.view().flows()[1]);
    assert_eq!(callers.iter().map(|(_, node)| &*node.id).collect::<Vec<_>>(), ["sizing-up"]);
    editing.perform(Intent::Flows(FlowChange::Remove(sub)));
    assert_eq!(ids(&editing.document), ["shop"]);
    let last = Intent::Flows(FlowChange::Remove(editing.flow().key));
    assert_eq!(refusal(&mut editing, &last), "A file needs at least one flow");
}

fn combined(texts: &[&str]) -> Document {
    let file = |text: &&str| ("desk.json".to_owned(), Document::open(text).unwrap());
    Document::open(&combine(&texts.iter().map(file).collect::<Vec<_>>()).unwrap()).unwrap()
}

#[test]
fn combined_files_keep_their_calls_and_find_the_flows_that_they_name() {
    let flow = |id: &str, calls: &str, name: &str| json!({ "id": id, "name": id, "nodes": [{ "id": "go", "type": "subFlow", "subFlowId": calls, "subFlowName": name }], "edges": [] });
    let (first, pair) =
        (flow("main", "a-server-id", "Shop"), json!([flow("main", "side", ""), flow("side", "main", "")]));
    let all = combined(&[&first.to_string(), SHOP, &pair.to_string()]);
    assert_eq!(ids(&all), ["main", "shop", "main_2", "side"]);
    let flows = all.view().flows();
    let called = [0, 2, 3].map(|index| &*all.called_by(&flows[index], flows[index].nodes()[0].key)[0].id);
    assert_eq!(called, ["shop", "side", "main_2"]);

    assert_eq!(ids(&combined(&[crate::support::template("superdialog"), DESK])), ["desk", "desk_2"]);
}

#[test]
fn real_files_combine_without_losing_a_node() {
    let nodes = |document: &Document| document.view().flows().iter().map(|flow| flow.nodes().len()).sum::<usize>();
    for files in ["turing", "superdialog"].map(corpus).iter().filter(|files| !files.is_empty()) {
        let texts: Vec<&str> = files.iter().map(|(_, text)| &**text).collect();
        let apart: usize = texts.iter().map(|text| nodes(&Document::open(text).unwrap())).sum();
        assert_eq!(nodes(&combined(&texts)), apart);
    }
}
