//! The script: spoken lines, pages and recurring sentences.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::intent::Intent;
use flow_core::script::{Copies, PAGE, Page, Parts, Voice};
use flow_core::search::each_passage;
use serde_json::{Value, json};

pub fn flow_of(nodes: Value) -> Editing {
    Editing::open(&json!({"system_prompt": "", "initial_node": "a", "nodes": nodes}).to_string())
}

fn first_page(editing: &Editing) -> Page {
    Page::of(&editing.document, editing.flow(), 0, None)
}

fn split(field: &str, text: &str) -> Parts {
    let editing = flow_of(json!([{"id": "a", field: text}]));
    Parts::of(editing.document.dialect(), first_page(&editing).sections[0].lines[0].field, text)
}

fn shown(field: &str, text: &str) -> Vec<String> {
    let parts = split(field, text);
    assert_eq!(parts.joined(), text);
    let show = |part: &flow_core::script::Part| match &part.voice {
        Voice::Direction => format!("({})", part.text),
        Voice::Spoken(language) => format!("{}> {}", language.as_deref().unwrap_or(""), part.text),
    };
    parts.all().iter().map(show).collect()
}

#[test]
fn spoken_lines_are_set_apart_in_every_language() {
    let text = "Be warm.\r\nEN line: 'It''s {{ a | default('x') }}'\r\nHI line: 'नमस्ते' and don't rush";
    assert_eq!(
        shown("instruction", text),
        ["(Be warm.)", "EN> It's {{ a | default('x') }}", "HI> नमस्ते", "(and don't rush)"]
    );
    assert_eq!(shown("instruction", "[EN] Hi\n[FR] Salut\nROUTING: on"), ["EN> Hi", "FR> Salut", "(ROUTING: on)"]);
    assert_eq!(shown("instruction", "--- HINDI SCRIPT ---\nजी\n--- END ---"), ["HINDI> जी", "(--- END ---)"]);
    assert_eq!(shown("instruction", "Agent says: Hello\nWait."), ["> Hello", "(Wait.)"]);
    assert_eq!(shown("instruction", "Say: \"Hi.\" Never say \"bye\"."), ["(Say:)", "> Hi.", "(Never say \"bye\".)"]);
    assert_eq!(shown("static_text", "Hello {{AB}}.\n"), ["> Hello {{AB}}."]);
}

#[test]
fn whatever_is_typed_in_a_spoken_line_reads_back_and_leaves_the_rest_alone() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = ["'", "\"", "”", "a", "s", " ", "\n", "é", "{{ x['k'] }}", "{", "."];
    for (open, close) in [("'", "'"), ("\"", "\""), ("“", "”")] {
        for _ in 0..300 {
            let typed: String = (0..random.usize(..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let mut parts = split("instruction", &format!("First.\nEN line: {open}Hi{close}\nDon't stop."));
            parts.set(1, &typed);
            assert_eq!(shown("instruction", &parts.joined()), ["(First.)", &format!("EN> {typed}"), "(Don't stop.)"]);
        }
    }
}

#[test]
fn apostrophes_are_written_in_the_authors_manner() {
    for (before, after) in
        [("EN line: 'I''m in'", "EN line: 'We''re in'"), ("EN line: 'I'm in'", "EN line: 'We're in'")]
    {
        let mut parts = split("instruction", before);
        parts.set(0, "We're in");
        assert_eq!(parts.joined(), after);
    }
}

#[test]
fn every_real_passage_is_its_parts_joined() {
    for (name, text) in whole_corpus() {
        let document = Document::open(&text).unwrap();
        each_passage(&document, &mut |passage| {
            let parts = Parts::of(document.dialect(), passage.field, passage.text);
            assert_eq!(parts.joined(), passage.text, "{name}");
            assert!(parts.all().iter().all(|part| !part.text.contains("HI line: '")), "{name}: {parts:?}");
        });
    }
}

#[test]
fn pages_follow_the_conversation_and_exits_name_their_sections() {
    let id = |index: usize| if index == 0 { "a".into() } else { format!("n{index}") };
    let node = |index| json!({"id": id(index), "instruction": "Talk.", "edges": [{"id": "on", "condition": "Done", "target_node_id": id(index + 1)}]});
    let editing = flow_of((0..=PAGE).rev().map(node).collect());
    let page = first_page(&editing);
    assert_eq!((page.count(), page.sections.len(), &*page.sections[0].title), (2, PAGE, "a"));
    let way = &page.sections[0].ways[0];
    assert_eq!((&*way.label, way.lines.len(), &way.target), ("", 1, &Some((editing.key("n1"), "2. n1".into()))));
    let last = Page::of(&editing.document, editing.flow(), 9, None);
    assert_eq!((last.number, last.sections[0].number, &last.sections[0].ways[0].target), (1, PAGE + 1, &None));
}

#[test]
fn copies_of_a_changed_sentence_change_with_their_own_quoting() {
    let before = "Hello. Thank you for calling.";
    let mut editing = flow_of(json!([
        {"id": "a", "static_text": before},
        {"id": "b", "instruction": "EN line: 'It''s done. Thank you for calling.'"},
        {"id": "c", "static_text": "No, Thank you for calling. Hello."},
    ]));
    let line = first_page(&editing).sections[0].lines[0].clone();
    assert_eq!(Copies::of(&editing.document, line.entry, line.field, before), None);
    editing.perform(Intent::Reword(vec![(line.entry, "Hi. We're glad you rang.".into())]));
    let copies = Copies::of(&editing.document, line.entry, line.field, before).unwrap();
    assert_eq!(copies.steps, ["b"]);
    assert_eq!(copies.texts[0].1, "EN line: 'It''s done. We''re glad you rang.'");
}
