//! What the engine offers to a search for uncovered edges.

use super::*;
use std::collections::BTreeSet;

/// Whether the presets of each edge of the node `c` lead along it, with no model.
fn presets_reach_every_edge(node: Json, edges: &str) -> bool {
    let document = open(&flow(json!({ "c": node }), edges));
    let (program, flow) = (Program::of(&document).unwrap(), &document.view().flows()[0]);
    flow.edges().iter().all(|wanted| {
        program.presets(wanted.key).into_iter().any(|variables| {
            let setup = Setup { node: flow.node_named("c").map(|node| node.key), variables, ..Setup::default() };
            let chat = Chat::begin(&document, setup, json!({}));
            let takes = |effect: &Effect| matches!(effect, Effect::Moved { edge, .. } if *edge == Some(wanted.key));
            chat.host.decisions.is_empty() && chat.effects.iter().any(takes)
        })
    })
}

#[test]
fn presets_reach_both_sides_of_a_condition_and_every_option() {
    for expression in [
        "a == 'x'",
        "a != b",
        "!flag",
        "['a'] == null",
        "containsKey('a') and a.isBlank()",
        "a == 'x' and (b == 'y' or c == 'z') and not (d == 'w') and e == '1' and f == '2' and g == '3'",
        "T(Integer).parseInt(n) > 5 and T(Integer).parseInt(n) < 10",
        "new Double(n) between {1.5, 2.5}",
        "a.length() >= 12",
        "{'x', 'y'}.contains(a.toLowerCase())",
        "(['a'] ?: 'none') == 'x' ? b.endsWith('.org') : false",
        r"a matches '^[A-Z]{2}-\d{3,}(x|y)?(ab|c)\.z*$'",
    ] {
        assert!(presets_reach_every_edge(condition(expression), "c:yes>e c:no>f"), "{expression}");
    }
    assert!(presets_reach_every_edge(switch("v", &["Tea", "Green tea"]), "c:o1>e c:o2>e c>f"));
    assert!(!presets_reach_every_edge(condition("a == 1"), "c:yes>e c:no>f"));
}

#[test]
fn trials_send_an_answer_down_each_branch() {
    let form = json!({ "type": "formCapture", "formFields": [{ "name": "v" }, { "name": "mail", "type": "email" }] });
    for first in [ask("v"), with(ask("v"), json!({ "validationRule": "number" })), form] {
        let nodes = json!({ "q": first, "c": condition("T(Integer).parseInt(v) > 5"), "w": switch("v", &["77"]), "x": ask("x") });
        let chat = Chat::of(&flow(nodes, "s>q q>c c:no>x c:yes>w w:o1>e w>f"));
        let reached = chat.conversation.trials().into_iter().map(|event| {
            let mut copy = chat.conversation.clone();
            copy.send(event, &mut Script::default()).unwrap();
            copy.standing().place.unwrap().id.to_string()
        });
        assert!(reached.collect::<BTreeSet<_>>().is_superset(&["e", "f", "x"].map(String::from).into()), "{first}");
    }
}

#[test]
fn the_first_trial_passes_the_questions_rule() {
    for rule in ["email", "phone", "url", "number", "date", "cpf", "cnpj", "cep", "none"] {
        let mut chat = Chat::of(&around(with(ask("v"), json!({ "validationRule": rule })), "s>n n>e"));
        assert_eq!(chat.send(chat.conversation.trials().remove(0).into()).node(), "e", "{rule}");
    }
}

#[test]
fn each_callee_is_listed_once() {
    let tool = json!({ "type": "functionCall", "functionName": "stock", "outputVariable": "v" });
    let nodes = json!({
        "a": tool, "b": tool, "c": condition("v == 'plenty'"),
        "m": { "type": "functionCall", "functionName": "remote", "toolSource": "MCP" },
        "h": { "type": "webhook", "functionName": "crm" }, "r": { "type": "scheduleAgent", "routineId": "night" },
    });
    let sites = Program::of(&open(&flow(nodes, ""))).unwrap().calls();
    let listed = sites.iter().map(|site| json!([site.kind, site.name, site.nodes.len(), site.example]));
    assert_eq!(
        listed.collect::<Json>(),
        json!([["tool", "stock", 2, "plenty"], ["webhook", "crm", 1, null], ["routine", "night", 1, null]])
    );
}
