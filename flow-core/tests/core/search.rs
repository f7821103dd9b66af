//! The running order, the walk over a file's wording, and search and replace.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::intent::Intent;
use flow_core::search::each_passage;
use serde_json::json;

/// From such as `a>b,c b c`, starting at `a`. The exits of `*` can be taken anywhere.
fn graph(links: &str) -> Document {
    let (mut nodes, mut global) = (Vec::new(), json!([]));
    for link in links.split(' ') {
        let (id, targets) = link.split_once('>').unwrap_or((link, ""));
        let edge = |to| json!({ "id": format!("{id}_{to}"), "condition": "", "target_node_id": to });
        let edges = targets.split_terminator(',').map(edge).collect();
        match id {
            "*" => global = edges,
            _ => nodes.push(json!({ "id": id, "name": id, "edges": edges })),
        }
    }
    let flow = json!({ "system_prompt": "", "initial_node": "a", "nodes": nodes, "global_edges": global });
    Document::open(&flow.to_string()).unwrap()
}

fn order(links: &str) -> String {
    let document = graph(links);
    let flow = &document.view().flows()[0];
    let order = flow.running_order();
    let ids = |nodes: &[usize]| -> String {
        nodes.iter().map(|&node| flow.nodes()[node].id.as_str()).filter(|id| id.len() == 1 && *id != "*").collect()
    };
    format!("{}|{}", ids(&order.reached), ids(&order.unreachable))
}

fn wording(document: &Document) -> Vec<String> {
    let mut texts = Vec::new();
    each_passage(document, &mut |passage| texts.push(passage.text.to_owned()));
    texts
}

fn real_files() -> impl Iterator<Item = String> {
    let templates = DIALECTS.iter().map(|dialect| dialect.template().text.to_owned());
    templates.chain(whole_corpus().into_iter().map(|(_, text)| text))
}

#[test]
fn branches_stay_together_and_come_before_their_join() {
    assert_eq!(order("z d>z c>z b>d a>b,c"), "abdcz|");
    assert_eq!(order("a>z,b b>z z"), "abz|");
}

#[test]
fn loops_and_missing_targets_hold_nothing_up() {
    assert_eq!(order("a>a,b,b,q b>c,a c>b,d d"), "abcd|");
}

#[test]
fn what_only_a_global_exit_reaches_is_reached() {
    assert_eq!(order("h>z a>z z *>h,z"), "azh|");
}

#[test]
fn unreachable_nodes_follow_their_own_order() {
    assert_eq!(order("a y>a x>y p>q q>p"), "a|xypq");
    assert_eq!(order("c b>c"), "|bc");
}

const FORM: &str = "id: desk
description: The desk flow
initial_state: desk
states:
  bye: { agent: { prompt: Bye }, transitions: {} }
  desk:
    agent: { prompt: Ask, tools: [desk] }
    tools:
      desk:
        description: Call it
        parameters:
          desk: { description: Which desk, type: string, enum: [desk] }
    ui:
      artifact_type: form
      fields: [{ id: desk, label: Desk, type: text }]
      params: { cardType: desk, points: [One, Two] }
    transitions: { on_tool_call: { desk: bye } }
";

#[test]
fn the_walk_finds_nested_wording_once_and_no_names() {
    let found = wording(&Document::open(FORM).unwrap());
    assert_eq!(found, ["The desk flow", "Ask", "Call it", "Which desk", "Desk", "One", "Two", "Bye"]);
}

#[test]
fn rewording_every_passage_of_a_real_file_leaves_its_graph() {
    let links = |document: &Document| -> Vec<_> {
        let of_flow = |flow: &flow_core::view::Flow| {
            let mut listed: Vec<usize> = flow.running_order().all().collect();
            listed.sort_unstable();
            assert!(listed.into_iter().eq(0..flow.nodes().len()));
            let nodes: Vec<_> = flow.nodes().iter().map(|node| (node.id.clone(), node.saves.clone())).collect();
            (nodes, flow.edges().iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>())
        };
        document.view().flows().iter().map(of_flow).collect()
    };
    for text in real_files() {
        let mut editing = Editing::open(&text);
        let (before, mut texts) = (links(&editing.document), Vec::new());
        each_passage(&editing.document, &mut |passage| {
            texts.extend((!passage.text.is_empty()).then(|| (passage.entry.key(), format!("{} ¤", passage.text))));
        });
        let count = texts.len();
        editing.perform(Intent::Reword(texts));
        let reopened = Document::open(&editing.export()).unwrap();
        assert_eq!(links(&reopened), before);
        assert!(count > 0);
        assert_eq!(wording(&reopened).iter().filter(|text| text.ends_with('¤')).count(), count);
    }
}
