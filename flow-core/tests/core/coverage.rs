//! The account that is made of a converter's ledger.

use crate::support::{Editing, corpus, template, whole_corpus};
use flow_core::convert::{ConvertError, Coverage, Fate, Item, Ledger, Subject, UNCLAIMED};
use flow_core::dialect::DIALECTS;
use flow_core::intent::Intent;
use flow_core::tree::At;
use flow_core::{Document, Key};
use std::collections::{HashMap, HashSet};

const DESK: &str = "\
system_prompt: You answer the phone.
initial_node: greet
environment_variables:
  CRM_TOKEN: sk-live-0123456789abcdef0123456789
nodes:
  - id: greet
    name: Greeting
    instruction: Ask how you can help.
    max_turns: 3
    tools: []
    edges:
      - id: done
        condition: They have answered
        target_node_id: bye
  - id: bye
    name: Goodbye
    static_text: Goodbye.
    is_final: true
";

fn node<'d>(document: &'d Document, id: &str) -> At<'d> {
    document.root().list("nodes").find(|node| node.text("id") == Some(id)).unwrap()
}

/// With everything carried but for what `spoil` says.
fn covered(document: &Document, spoil: impl FnOnce(&mut Ledger)) -> Coverage {
    let mut ledger = Ledger::default();
    ledger.carry_all(document.root());
    spoil(&mut ledger);
    document.coverage(&ledger).unwrap()
}

fn item<'c>(coverage: &'c Coverage, path: &str) -> &'c Item {
    coverage.items.iter().find(|item| item.path == path).unwrap_or_else(|| panic!("no item at {path}"))
}

fn losses(coverage: &Coverage) -> Vec<String> {
    coverage.losses().map(|item| format!("{} {} at {}", item.fate.name(), item.path, item.position.line)).collect()
}

fn flows() -> Vec<(String, String)> {
    let templates = DIALECTS.iter().map(|dialect| (dialect.id().into(), template(dialect.id()).into()));
    templates.chain(whole_corpus()).collect()
}

/// Each value is an item or lies in a field that is one, each node and edge is one, and each loss says why.
fn assert_complete(name: &str, document: &Document, coverage: &Coverage) {
    let subjects: HashMap<Key, Subject> = coverage.items.iter().map(|item| (item.key, item.subject)).collect();
    assert_eq!(subjects.len(), coverage.items.len(), "{name}");
    for value in document.root().descendants().filter(|at| at.first_child().is_none()) {
        let in_field = value.ancestors().any(|at| subjects.get(&at.key()) == Some(&Subject::Field));
        assert!(in_field || subjects.contains_key(&value.key()), "{name}: {value:?}");
    }
    let flows = document.view().flows();
    let nodes = flows.iter().map(|flow| flow.nodes().len()).sum();
    let edges = flows.iter().map(|flow| flow.edges().len()).sum();
    assert_eq!((coverage.totals.nodes.sum(), coverage.totals.edges.sum()), (nodes, edges), "{name}");
    let has_reason = |item: &Item| item.reason.as_ref().is_some_and(|reason| !reason.is_empty());
    assert!(coverage.items.iter().all(|item| item.fate == Fate::Carried || has_reason(item)), "{name}");
}

#[test]
fn a_value_that_no_converter_speaks_of_is_dropped_unless_it_is_empty() {
    let document = Document::open(DESK).unwrap();
    let mut ledger = Ledger::default();
    let is_forgotten = |at: &At<'_>| ["max_turns", "tools"].contains(&at.name());
    document.root().descendants().filter(|at| !is_forgotten(at)).for_each(|at| ledger.carry(at.key()));
    let coverage = document.coverage(&ledger).unwrap();
    assert_eq!(losses(&coverage), ["dropped nodes[0].max_turns at 9"]);
    let lost = item(&coverage, "nodes[0].max_turns");
    assert_eq!((lost.reason.as_deref(), lost.node.as_ref().unwrap().id.as_str()), (Some(UNCLAIMED), "greet"));
    assert!(lost.label.starts_with(char::is_uppercase) && !lost.label.contains('_'), "{}", lost.label);
    assert_eq!(["nodes[0]", "nodes[1]"].map(|path| item(&coverage, path).fate), [Fate::Approximated, Fate::Carried]);
}

#[test]
fn carrying_a_holder_says_nothing_of_what_is_in_it() {
    let document = Document::open(DESK).unwrap();
    let mut ledger = Ledger::default();
    ledger.carry(node(&document, "bye").key());
    let coverage = document.coverage(&ledger).unwrap();
    assert_eq!(item(&coverage, "nodes[1].static_text").fate, Fate::Dropped);
    assert_eq!(item(&coverage, "nodes[1]").fate, Fate::Approximated);
}

#[test]
fn a_lost_node_is_one_loss_that_takes_its_fields_and_edges_with_it() {
    let document = Document::open(DESK).unwrap();
    let greet = node(&document, "greet").key();
    let coverage = covered(&document, |ledger| {
        ledger.unmapped(greet, "Nothing leads to it.");
        ledger.approximate(greet, "A milder word comes too late.");
    });
    assert_eq!(losses(&coverage), ["unmapped nodes[0] at 6"]);
    assert_eq!(item(&coverage, "nodes[0].edges[0].condition").fate, Fate::Unmapped);
    assert!(coverage.has_unmapped() && coverage.totals.edges.unmapped == 1);
}

#[test]
fn an_edge_sums_up_its_own_fields_and_leaves_its_node_alone() {
    let document = Document::open(DESK).unwrap();
    let greet = node(&document, "greet");
    let condition = greet.list("edges").next().unwrap().get("condition").unwrap();
    let coverage = covered(&document, |ledger| {
        ledger.approximate(condition.key(), "It is shortened.");
        ledger.became_a(greet.key(), "Checkpoint", "checkpoint main.greet");
    });
    let (node, edge) = (item(&coverage, "nodes[0]"), item(&coverage, "nodes[0].edges[0]"));
    assert_eq!((node.fate, edge.fate, edge.follows), (Fate::Carried, Fate::Approximated, true));
    assert_eq!((node.label.as_str(), node.became.as_deref()), ("Greeting", Some("checkpoint main.greet")));
    assert_eq!(
        item(&coverage, "nodes[0].edges[0].condition").edge_label.as_deref(),
        Some("They have answered → Goodbye")
    );
    assert_eq!(coverage.sorts(), [("Checkpoint", 1)]);
}

#[test]
fn a_lost_name_is_listed_but_does_not_make_its_node_or_edge_approximate() {
    let document = Document::open(DESK).unwrap();
    let names = node(&document, "greet").descendants().filter(|at| ["id", "name"].contains(&at.name()));
    let coverage = covered(&document, |ledger| names.for_each(|at| ledger.lose(at.key(), "It has no name.")));
    assert_eq!((losses(&coverage).len(), coverage.totals.nodes.carried, coverage.totals.edges.carried), (3, 2, 1));
}

fn converted(text: &str, to: &str) -> Coverage {
    Document::open(text).unwrap().convert("flow.yaml", to, None).unwrap().coverage.unwrap()
}

#[test]
fn a_caption_or_a_field_that_nothing_reads_is_listed_in_words_and_leaves_its_owner_carried() {
    let turing = "{name: Tea, nodes: [{id: start, type: start}, {id: end, type: end}], \
                  edges: [{source: start, target: end, label: At once}]}";
    let coverage = converted(turing, "vfdl");
    assert_eq!(["edges[0]", "edges[0].label"].map(|path| item(&coverage, path).fate), [Fate::Carried, Fate::Dropped]);

    let coverage = converted(&format!("{DESK}    flow_stage: close\n    callCentre: north\n"), "playbook");
    let labels = ["flow_stage", "callCentre"].map(|name| item(&coverage, &format!("nodes[1].{name}")).label.as_str());
    assert_eq!((labels, item(&coverage, "nodes[1]").fate), (["Flow stage", "Call centre"], Fate::Carried));
}

#[test]
fn a_playbook_has_a_reason_of_its_own_for_each_loss() {
    let schema = "input_schema: {properties: {teas: {type: array, items: {type: string}, minItems: 1}}}";
    let action = "actions: [{id: a, name: A, method: POST, url: 'https://example.com', body: '{}', body_template: x}]";
    let own = DESK.replace("condition:", &format!("{schema}\n        condition:"));
    let own = format!("name: Desk\n{action}\n{own}    type: instruction\n");
    for (name, text) in [("own".into(), own)].into_iter().chain(corpus("superdialog")) {
        if !name.contains("playbook") {
            let items = converted(&text, "playbook").items;
            let vague = items.iter().find(|item| item.reason.as_deref() == Some(UNCLAIMED));
            assert_eq!(vague.map(|item| &item.path), None, "{name}");
        }
    }
}

#[test]
fn like_losses_are_one_group_and_the_worst_comes_first() {
    let nodes = (0..300).map(|n| format!("  - {{id: n{n}, name: N, instruction: Ask., max_turns: 2}}\n"));
    let document = Document::open(&format!("{DESK}{}", String::from_iter(nodes))).unwrap();
    let coverage = covered(&document, |ledger| {
        let limits = document.root().descendants().filter(|at| at.name() == "max_turns");
        limits.for_each(|at| ledger.approximate(at.key(), "It is a hint."));
        ledger.lose(node(&document, "bye").key(), "It is never reached.");
    });
    let groups = Vec::from_iter(coverage.groups().iter().map(|group| format!("{}: {}", group.extent(), group.reason)));
    assert_eq!(groups, ["1 node: It is never reached.", "301 fields: It is a hint."]);
}

#[test]
fn no_secret_is_quoted() {
    let secret = "sk-live-0123456789abcdef0123456789";
    let document =
        Document::open(&DESK.replace("Greeting", secret).replace("They have answered", &format!("Key {secret}")))
            .unwrap();
    let greet = node(&document, "greet").key();
    let coverage = covered(&document, |ledger| {
        ledger.approximate(greet, format!("`{secret}` is written out."));
        ledger.became_a(greet, secret, format!("checkpoint {secret}"));
    });
    let json = serde_json::to_string(&coverage).unwrap();
    assert!(json.contains("is written out") && !json.contains("0123456789"), "{json}");
}

#[test]
fn places_are_those_of_the_edited_text() {
    let mut editing = Editing::open(DESK);
    editing.perform(Intent::Delete(vec![editing.key("greet")]));
    let line = editing.export().lines().position(|line| line.contains("static_text")).unwrap() + 1;
    let said = node(&editing.document, "bye").get("static_text").unwrap().key();
    let coverage = covered(&editing.document, |ledger| ledger.lose(said, "It is silent."));
    assert_eq!(losses(&coverage), [format!("dropped nodes[0].static_text at {line}")]);
}

#[test]
fn whatever_a_ledger_holds_no_value_is_left_out_or_reported_as_better_than_it_was_marked() {
    for (seed, (name, text)) in flows().into_iter().enumerate() {
        let Ok(document) = Document::open(&text) else { continue };
        let (mut random, mut ledger) = (fastrand::Rng::with_seed(seed as u64), Ledger::default());
        for at in document.root().descendants().skip(1) {
            match random.u8(..40) {
                0 => ledger.lose(at.key(), "Lost."),
                1 => ledger.approximate(at.key(), "Near."),
                2 => ledger.unmapped(at.key(), "Missing."),
                3 => {}
                _ => ledger.carry(at.key()),
            }
        }
        let coverage = document.coverage(&ledger).unwrap();
        assert_complete(&name, &document, &coverage);
        let fates: HashMap<Key, Fate> = coverage.items.iter().map(|item| (item.key, item.fate)).collect();
        let listed: HashSet<Key> = coverage.losses().map(|item| item.key).collect();
        for value in document.root().descendants().filter(|at| at.as_shown().is_some_and(|text| !text.is_empty())) {
            let marked = ledger.fate(value.key()).unwrap_or(Fate::Dropped);
            let reported = value.ancestors().find_map(|at| fates.get(&at.key())).unwrap();
            let is_listed = value.ancestors().any(|at| listed.contains(&at.key()));
            assert!(*reported >= marked && (marked == Fate::Carried || is_listed), "{name}: {value:?}");
        }
    }
}

#[test]
fn every_real_conversion_accounts_for_every_field() {
    let mut reports = 0;
    for (name, text) in flows() {
        let Ok(document) = Document::open(&text) else { continue };
        for target in document.targets() {
            let coverage = match document.convert(&name, target.id, None) {
                Err(ConvertError::Faults(_)) => continue,
                converted => converted.unwrap().coverage,
            };
            assert!(coverage.is_some() || document.dialect().formats().contains(target), "{name} to {}", target.id);
            coverage.iter().for_each(|coverage| assert_complete(&name, &document, coverage));
            reports += coverage.iter().count();
        }
    }
    assert!(reports > 0);
}
