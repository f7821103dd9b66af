use super::*;
use crate::outline::{exits, wording};
use crate::support::{Editing, corpus};
use flow_core::view::Role;
use serde_json::json;

fn flow_with(mut node: Json) -> Editing {
    node["id"] = "it".into();
    Editing::open(&json!({ "system_prompt": "", "initial_node": "it", "nodes": [node] }).to_string())
}

#[test]
fn a_card_shows_the_spoken_line() {
    for (instruction, shown) in [
        ("Greet.\n\nEN line: 'I''m Ada. Is that {{name}}?'\nHI line: 'नमस्ते'", "I'm Ada. Is that <name>?"),
        ("EN line: 'You haven't had the players' cards'\nHI line: 'x'", "You haven't had the players' cards"),
        ("EN line: 'Hello {{ name|default('') }}.' Then wait.", "Hello <name>."),
        ("Be brief.\n[HI] नमस्ते\n[EN] Hello there\n<wait for response>\nRoute.", "Hello there"),
        ("{EN} Good day {{ID}} {HI} नमस्ते", "Good day <ID>"),
        ("Read.\n--- ENGLISH SCRIPT (if English) ---\nFirst, cashback.\n--- HINDI SCRIPT ---\nx", "First, cashback."),
        ("Smile. Agent says: \"Welcome back\" and waits.", "Welcome back"),
        ("“Shall we start?” Then listen.", "Shall we start?"),
        ("city={{city|default('')}}.\nr.ok={{r.ok}} n={{n}}.\n\nAsk for a date.", "Ask for a date."),
        ("Do not generate any speech.\n\nIf paid, confirm.", "If paid, confirm."),
        ("{% if vip %}Welcome {{ (guest.names|first) }}{% endif %}{# why #}!", "Welcome <guest.names>!"),
        ("city={{city}}", "city=<city>"),
        ("Ask for {{EN}} and {{ unclosed", "Ask for <EN> and {{ unclosed"),
    ] {
        assert_eq!(wording(flow_with(json!({ "instruction": instruction })).node("it")).trim(), shown);
    }
}

#[test]
fn kinds_follow_the_runtime() {
    let edges = json!([{ "id": "e", "condition": "c" }]);
    for (node, kind) in [
        (json!({ "is_final": "yes", "node_type": "router" }), "final"),
        (json!({ "node_type": "router", "instruction": "Talk" }), "router"),
        (json!({ "static_text": "Hi" }), "static"),
        (json!({ "static_text": "Hi", "instruction": "Silent routing node", "edges": edges }), "instruction"),
        (json!({ "instruction": "Do NOT speak to them at all.", "edges": edges }), "router"),
        (json!({ "instruction": "Do not speak fast.\nNot at all.", "edges": edges }), "instruction"),
        (json!({ "instruction": "Silent routing node" }), "instruction"),
        (json!({}), "router"),
    ] {
        assert_eq!(flow_with(node.clone()).node("it").kind.id, kind, "{node}");
    }
}

#[test]
fn exits_are_labelled_by_condition_or_id_and_global_ones_leave_one_card() {
    let open = flow_with(
        json!({ "edges": [{ "id": "blank", "condition": " " }, { "id": "e", "condition": "a\n b ".repeat(99) }] }),
    );
    assert_eq!(open.rows("it"), ["blank".into(), format!("{}a …", "a b ".repeat(22))]);

    let open = Editing::open(template());
    assert_eq!(open.rows("look_up"), ["We hold the parcel -> offer", "The search fails ~> hand_over"]);
    assert_eq!(open.node("welcome").saves, ["tracking_number"]);
    let anywhere = open.flow().nodes().last().unwrap();
    assert_eq!(anywhere.role, Role::Anywhere);
    assert_eq!(exits(open.flow(), anywhere), ["The caller asks for a person -> hand_over"]);
}

#[test]
fn real_cards_show_words_rather_than_markup() {
    for (name, text) in corpus("superdialog") {
        let open = Editing::open(&text);
        for node in open.flow().nodes().iter().filter(|node| node.role != Role::Anywhere) {
            let shown = wording(node);
            let is_markup = ["EN line", "{{", "{%", "''"].iter().any(|markup| shown.contains(markup));
            assert!(!shown.is_empty() && !is_markup, "{name} {}: {shown}", node.id);
        }
    }
}
