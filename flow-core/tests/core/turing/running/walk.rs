//! Slots, branches and the limits of one walk.

use super::*;
use crate::turing::{bare, legacy, recipe, wire};

/// `count` nodes in a row after `first`, each left by `handle`.
fn row(first: Json, count: usize, node: Json, handle: &str) -> Json {
    let mut nodes = json!({ "n0": first });
    let mut edges = "s>n0 n0>n1".to_owned();
    for number in 1..=count {
        nodes[format!("n{number}")] = node.clone();
        let next = if number == count { "e".into() } else { format!("n{}", number + 1) };
        edges += &format!(" n{number}{handle}>{next}");
    }
    flow(nodes, &edges)
}

#[test]
fn every_shape_runs_alike() {
    let spec = flow(json!({ "q": ask("name"), "w": write("hello", "Hi {{name}}") }), "s>q q>w w>e");
    for file in
        [spec.clone(), wire(&spec), json!([wire(&spec)]), legacy(&spec), bare(&spec), payload(&spec), recipe(&spec)]
    {
        let mut chat = Chat::of(&file);
        assert_eq!((chat.path(), chat.said()), ("s q".into(), Some(("Ask for name.", Voice::Described))));
        assert_eq!(chat.say(" Ada ").slots(), json!({ "name": "Ada", "hello": "Hi Ada" }));
        assert!(matches!(chat.effects.last(), Some(Effect::Ended { .. })));
        assert_eq!((chat.say("More").node(), chat.standing().status), ("e".into(), Status::Ended));
        assert!(matches!(chat.effects[..], [Effect::Stayed { .. }]));
    }
}

#[test]
fn a_move_names_its_edge_as_the_view_does() {
    let document = open(&payload(&around(write("a", "1"), "n>e s>n n>s")));
    let taken = Chat::begin(&document, Setup::default(), json!({})).effects.into_iter().filter_map(|it| match it {
        Effect::Moved { edge, .. } => Some(edge),
        _ => None,
    });
    let edges = document.view().flows()[0].edges();
    assert_eq!(taken.collect::<Vec<_>>(), [None, Some(edges[1].key), Some(edges[0].key)]);
}

#[test]
fn slot_nodes_store_keep_and_delete() {
    let slot = |more| with(json!({ "type": "slot", "slotName": " a ", "slotValue": "{{b}}" }), more);
    for (node, before, after) in [
        (slot(json!({})), json!(" "), json!("{{b}}")),
        (slot(json!({})), json!("old"), json!("old")),
        (overriding(slot(json!({ "slotValue": null }))), json!("old"), json!("")),
        (slot(json!({ "slotValue": 7 })), Json::Null, json!("7")),
        (slot(json!({ "slotOperation": "delete" })), json!("old"), Json::Null),
        (slot(json!({ "slotOperation": "ADD" })), Json::Null, Json::Null),
        (slot(json!({ "type": "writeSlot" })), json!("old"), json!("old")),
        (write("a", "{{ b }}|{{no}}|{{}}|{{{b}}}|{\"k\":{{b}}}|{{b}"), json!("old"), json!("B||{{}}|}|{\"k\":B}|{{b}")),
    ] {
        let chat = Chat::with(&around(node.clone(), "s>n n>e"), json!({ "a": before, "b": "B" }), json!({}));
        assert_eq!((chat.node(), &chat.slots()["a"]), ("e".into(), &after), "{node}");
    }
}

#[test]
fn a_visitors_braces_are_never_expanded() {
    let second = with(ask("more"), json!({ "aiInstruction": "Thank {{name}}." }));
    let file = flow(json!({ "q": ask("name"), "w": write("copy", "<{{name}}>"), "r": second }), "s>q q>w w>r r>e");
    let mut chat = Chat::with(&file, json!({ "secret": "1234" }), json!({}));
    assert_eq!(chat.say("{{secret}}").slots()["copy"], "<{{secret}}>");
    assert_eq!(chat.said().unwrap().0, "Thank {{secret}}.");
}

#[test]
fn a_condition_falls_back_to_a_blank_handle_or_stays() {
    for (edges, node) in [("c>e c:NO>f", "f"), ("c:yes>e c>f", "f"), ("c:yes>e", "c"), ("c:no>gone c>e", "c")] {
        let chat = Chat::of(&flow(json!({ "c": condition("false") }), &format!("s>c {edges}")));
        assert_eq!((chat.node(), chat.warns("stays there")), (node.into(), node == "c"), "{edges}");
    }
}

#[test]
fn a_switch_prefers_equal_labels_and_then_the_longest_overlap() {
    let node = switch("v", &["no", "Beach", "Beach trip", "*", "unwired"]);
    let file = flow(json!({ "w": node, "a": ask("a"), "b": ask("b") }), "s>w w>f w:O1>e w:o2>a w:o3>b w:o4>e");
    for (value, node) in [
        (" BEACH ", "a"),
        ("a beach trip, please", "b"),
        ("bea", "a"),
        ("I don't know", "e"),
        ("ski", "f"),
        ("", "f"),
        ("unwired", "f"),
    ] {
        assert_eq!(Chat::with(&file, json!({ "v": value }), json!({})).node(), node, "{value}");
    }
    let clearing = flow(json!({ "w": overriding(switch("v", &["no"])) }), "s>w w:o1>e w>f");
    let chat = Chat::with(&clearing, json!({ "v": "no" }), json!({}));
    assert_eq!((chat.node(), chat.slots()), ("f".into(), json!({})));
}

#[test]
fn a_model_decides_only_in_answer_to_a_message() {
    let nodes =
        |first| json!({ "n": first, "c": condition("they are keen"), "w": switch("v", &["Tea"]), "x": ask("x") });
    let edges = "s>n n>c c:yes>w c:no>x w:o1>e w>f";
    let start = |first| Chat::with(&flow(nodes(first), edges), json!({ "v": "a brew" }), json!({}));
    let answered = || {
        let mut chat = start(ask("q"));
        chat.choose("answered", json!({}));
        chat
    };
    assert_eq!(answered().choose("no", json!({})).say("Hi").node(), "x");
    assert_eq!(answered().choose("perhaps", json!({})).choose("o1", json!({})).say("Hi").node(), "e");
    assert_eq!(answered().choose("yes", json!({})).choose("none", json!({})).say("Hi").node(), "f");

    let started = start(write("a", "1"));
    assert!(started.node() == "f" && started.host.decisions.is_empty() && started.warns("no model at hand"));
    let mut resumed = start(json!({ "type": "suspend" }));
    assert!(resumed.send(json!({ "resume": {} })).node() == "f" && resumed.host.decisions.is_empty());
}

#[test]
fn a_branch_after_a_switch_or_a_skipped_question_waits_for_a_message() {
    for (first, second) in
        [(switch("v", &[]), condition("true")), (ask("v"), condition("true")), (ask("v"), switch("v", &[]))]
    {
        let file = flow(json!({ "a": first, "b": second }), "s>a a>b b>e");
        let mut chat = Chat::with(&file, json!({ "v": "1" }), json!({}));
        assert!(chat.node() == "b" && chat.warns("until the next message"));
        assert_eq!((chat.say("Hello?").node(), chat.slots()), ("e".into(), json!({ "v": "1" })));
    }
}

#[test]
fn a_walk_halts_at_each_limit_and_goes_on_with_the_next_message() {
    let pause = || json!({ "type": "suspend" });
    for (node, handle, most) in
        [(write("a", "1"), "", 16), (condition("true"), ":yes", 8), (switch("v", &[]), "", 8), (ask("v"), "", 16)]
    {
        let resumed = |count| {
            let mut chat = Chat::with(&row(pause(), count, node.clone(), handle), json!({ "v": "1" }), json!({}));
            chat.send(json!({ "resume": {} }));
            chat
        };
        let within = resumed(most);
        assert!(within.standing().status == Status::Ended && !within.warns("halts"), "{node}");
        let mut past = resumed(most + 1);
        assert!(past.node() == format!("n{}", most + 1) && past.warns("halts"), "{node}");
        assert_eq!(past.say("Go on").node(), "e");
    }
}

#[test]
fn conditions_after_an_answer_are_followed_twice_over() {
    assert_eq!(Chat::of(&row(ask("q"), 16, condition("true"), ":yes")).say("Hi").node(), "e");
    assert_eq!(Chat::of(&row(ask("q"), 17, condition("true"), ":yes")).say("Hi").node(), "n17");
}

#[test]
fn loops_and_dead_ends_stop() {
    for edges in ["s>n n>n", "s>n"] {
        assert_eq!(Chat::of(&around(write("a", "{{a}}x"), edges)).slots()["a"], "x".repeat(16));
    }
    assert_eq!(Chat::of(&around(condition("true"), "s>n n>n")).path().split(' ').count(), 10);
    assert_eq!(Chat::of(&around(write("a", "1"), "s>n n>s")).node(), "s");
    assert_eq!(Chat::of(&around(json!({ "type": "novel" }), "s>n n>e")).say("Hi").node(), "n");

    let mut doubling = Chat::of(&around(write("a", "{{a}}{{a}}x"), "s>n n>n"));
    assert!(doubling.refusal(json!({ "say": "Again" })).contains("limit of 256 kB"));
}

#[test]
fn it_starts_at_any_node_and_goes_on_after_an_edit() {
    let file = |text| {
        flow(
            json!({ "a": ask("a"), "c": condition("they are keen"), "b": ask("b"), "w": write("w", text) }),
            "s>a a>c c>b b>w w>e",
        )
    };
    let document = open(&file("old"));
    let node = Some(document.view().flows()[0].node_named("c").unwrap().key);
    let mut chat =
        Chat::begin(&document, Setup { node, variables: map(json!({ "a": 1 })), ..Setup::default() }, json!({}));
    assert_eq!((chat.path(), chat.host.decisions.len()), ("c b".into(), 1));
    chat.conversation.continue_on(&Program::of(&open(&file("new"))).unwrap());
    assert_eq!(chat.send(json!({ "set": { "a": null } })).say("Hi").slots(), json!({ "b": "Hi", "w": "new" }));

    chat.conversation.continue_on(&Program::of(&open(&spec(json!([{ "id": "s", "type": "start" }]), ""))).unwrap());
    assert!(chat.standing().place.is_none() && chat.refusal(json!({ "say": "Hi" })).contains("deleted"));
}

#[test]
fn what_it_cannot_do_is_refused_with_the_reason() {
    let mut chat = Chat::of(&around(ask("a"), "s>n n>e"));
    assert!(chat.refusal(json!({ "tool": "save" })).contains("takes `say`"));
    assert!(chat.refusal(json!({ "approve": "approve" })).contains("No approval"));
    assert!(chat.send(json!({ "wait": 5 })).effects.is_empty());

    let program = Program::of(&open(&spec(json!([with(ask("a"), json!({ "id": "a" }))]), ""))).unwrap();
    assert!(Conversation::start(&program, Setup::default(), &mut Absent).err().unwrap().why.contains("no start node"));
}
