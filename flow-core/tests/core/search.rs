//! The running order, the walk over a file's wording, and search and replace.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::intent::Intent;
use flow_core::references::{Evidence, mentions};
use flow_core::search::{Excerpt, Found, Fuzzy, Query, Reserved, each_passage};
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
    let templates = DIALECTS.iter().map(|dialect| crate::support::template(dialect.id()).to_owned());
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

fn query(text: &str) -> Query {
    Query { text: text.into(), ..Query::default() }
}

fn search(document: &Document, query: &Query) -> Found {
    Found::of(document, &Reserved::of(document), query)
}

fn saying(text: &str) -> Editing {
    Editing::open(
        &json!({ "system_prompt": text, "initial_node": "a", "nodes": [{ "id": "a", "name": "" }] }).to_string(),
    )
}

fn replace_all(editing: &mut Editing, query: &Query, with: &str) {
    let found = search(&editing.document, query);
    found.replace(0..found.hits.len(), with).map(|intent| editing.perform(intent));
}

/// `text` with `_` for each match that is replaced.
fn blanked(text: &str, query: Query) -> String {
    let mut editing = saying(text);
    replace_all(&mut editing, &query, "_");
    wording(&editing.document).remove(0)
}

#[test]
fn letter_case_is_ignored_in_any_script_unless_asked_for() {
    assert_eq!(blanked("Заказ, ЗАКАЗ и заказы", query("заказ")), "_, _ и _ы");
    assert_eq!(blanked("ΟΔΟΣ οδος", query("οδος")), "_ _");
    assert_eq!(blanked("İİ then ẞ Then", query("then")), "İİ _ ẞ _");
    assert_eq!(blanked("Don’t", query("don't")), "_");
    assert_eq!(blanked("Tee tee", Query { match_case: true, ..query("tee") }), "Tee _");
    assert_eq!(blanked("aaa a.*", query("aa")), "_a a.*");
    assert_eq!(blanked("aaa a.*", query(".*")), "aaa a_");
}

#[test]
fn whole_words_and_letters_are_respected_in_any_script() {
    let word = |text| Query { whole_word: true, ..query(text) };
    assert_eq!(blanked("cat cats (cat) cat_1 écat", word("cat")), "_ cats (_) cat_1 écat");
    assert_eq!(blanked("नाम नामक", word("नाम")), "_ नामक");
    assert_eq!(blanked("予約を確認", word("予約")), "_を確認");
    assert_eq!(blanked("cafe\u{301} cafe", query("cafe")), "cafe\u{301} _");
}

#[test]
fn a_variable_is_found_but_replaced_only_as_a_whole() {
    let text = "Your name is {{ name }}{% if name %}!{% endif %}";
    assert_eq!(search(&saying(text).document, &query("name")).hits.len(), 3);
    assert_eq!(blanked(text, query("name")), "Your _ is {{ name }}{% if name %}!{% endif %}");
    assert_eq!(blanked("Hi {{name}}", query("Hi {{name}}")), "_");
}

#[test]
fn replacing_all_leaves_ids_choices_and_the_rest_of_the_text() {
    let mut editing = Editing::open(FORM);
    replace_all(&mut editing, &query("desk"), "till");
    let expected = FORM.replace("The desk", "The till").replace("Which desk", "Which till").replace("Desk", "till");
    assert_eq!(editing.export(), expected);
}

#[test]
fn replacing_one_goes_on_past_its_own_replacement() {
    let mut editing = saying("cat, cat, cat");
    let found = search(&editing.document, &query("cat"));
    editing.perform(found.replace(1..2, "cat cat").unwrap());
    assert_eq!(wording(&editing.document)[0], "cat, cat cat, cat");
    assert_eq!(search(&editing.document, &query("cat")).first_past(1, found.end_after(1, "cat cat")), 3);
}

#[test]
fn an_excerpt_is_one_line_and_starts_at_a_word() {
    let found = search(&saying("First\r\nNow ask the caller politely which Day suits\r\nLast").document, &query("day"));
    assert_eq!(found.excerpt(0), Excerpt { before: "…which ".into(), matched: "Day".into(), after: " suits".into() });
}

#[test]
fn fuzzy_matching_prefers_runs_word_starts_and_short_names() {
    let best = |typed: &str, names: &[&'static str]| {
        let scored = names.iter().filter_map(|name| Some((Fuzzy::new(typed).score(name)?, *name)));
        scored.max().map(|(_, name)| name)
    };
    assert_eq!(best("ask", &["Add a task", "Ask", "Ask again", "a_s_k"]), Some("Ask"));
    assert_eq!(best("cb", &["scrub", "confirm_booking"]), Some("confirm_booking"));
    assert_eq!(best("out zoom", &["Zoom in", "Zoom out"]), Some("Zoom out"));
    assert_eq!(best("ЗКЗ", &["Заказ", "Отказ"]), Some("Заказ"));
    assert_eq!(best("ka", &["Ask"]), None);
}

#[test]
fn ids_in_prose_are_left_but_a_brand_that_is_spelt_like_one_is_not() {
    assert_eq!(blanked("A booking, _booking_ or booking_id", query("booking")), "A _, ___ or booking_id");
    assert_eq!(blanked("Call TeeTime", query("teetime")), "Call _");
    let mut editing = Editing::open(&FORM.replace("prompt: Ask", "prompt: 'Call `desk` at the desk'"));
    replace_all(&mut editing, &query("desk"), "till");
    assert_eq!(wording(&editing.document)[1], "Call `desk` at the till");
}

#[test]
fn replacing_a_common_letter_in_a_real_file_keeps_every_variable() {
    let variables = |document: &Document| -> Vec<_> {
        let found = mentions(document.root(), &document.view().flows().iter().collect::<Vec<_>>()).into_iter();
        found.filter(|mention| mention.evidence == Evidence::Syntax).map(|mention| mention.name).collect()
    };
    for text in real_files() {
        let mut editing = Editing::open(&text);
        let before = variables(&editing.document);
        replace_all(&mut editing, &query("m"), "w");
        assert_ne!(editing.export(), text);
        assert_eq!(variables(&editing.document), before);
    }
}
