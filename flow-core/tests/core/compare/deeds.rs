//! One change for each thing that was done.

use super::{BIKE, LEAD, PARCEL, Work, marked, of_files, summaries};
use flow_core::check::Waiver;
use flow_core::flows::FlowChange;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::layout::displayed;
use flow_core::references::Symbol;
use flow_core::syntax::Syntax;
use flow_core::{Document, Key};
use serde_json::{Value as Json, json};

#[test]
fn a_prompt_an_edge_a_setting_and_thirty_moves_are_three_changes() {
    let mut flow: Json = serde_json::from_str(LEAD).unwrap();
    let more = (0..30).map(|n| json!({ "id": format!("n{n}"), "type": "end", "position": { "x": n * 400, "y": 900 } }));
    flow["graph"]["nodes"].as_array_mut().unwrap().extend(more);
    let mut work = Work::on(&flow.to_string());
    work.set("writer", "graph.nodes.1.data.aiInstruction", json!("Ask for their work email."));
    work.by("router", Intent::Connect { from: work.now.key("corp"), row: 0, to: work.now.key("b") });
    work.set("setter", "name", json!("Leads"));
    let moves = (0..30).map(|n| (work.now.key(&format!("n{n}")), Point::new(f64::from(n) * 400.0, 1500.0)));
    work.by("mover", Intent::Move(moves.collect()));

    let told = [
        "Reworded “Name” of the flow [setter]",
        "Reworded “Instruction” of `Ask email` [writer]",
        "`Yes` of `Corporate?` now leads to `B`, not `A` [router]",
    ];
    assert_eq!(work.told(), told);
    let comparison = work.compared();
    assert_eq!(marked(&comparison.changes[1].details[0].runs), "Ask for their {+work +}email.");
    assert_eq!(comparison.moved.len(), 30);
    assert_eq!(of_files(&flow.to_string(), &work.now.export()).changes.len(), 3);
}

#[test]
fn settings_variables_unknown_fields_and_waivers_are_changes() {
    let mut work = Work::on(BIKE);
    work.retype("one", "Never quote a price", "Always quote a price");
    work.retype(
        "two",
        "  address:\n    type: string\n  day",
        "  address:\n    type: string\n    required: true\n  day",
    );
    work.retype("three", "\nvariables:\n", "\nbudget: 12\nvariables:\n  colour:\n    type: string\n");
    work.by(
        "four",
        Intent::Grant(Waiver::Silenced { within: work.now.key("welcome"), rule: "unreachable-node".into() }),
    );
    let told = [
        "Reworded “System prompt” of the flow [one]",
        "Turned on “Variables › address › Required” for the flow [two]",
        "Added the variable `colour` to the flow [three]",
        "Set “budget” of the flow [three]",
        "Silenced the check “Node that is never reached” for `welcome` [four]",
    ];
    assert_eq!(work.told(), told);
}

#[test]
fn a_sub_flow_is_compared_like_the_first() {
    let mut work = Work::on(PARCEL);
    work.by("one", Intent::Flows(FlowChange::Add { name: "survey".into() }));
    let told = work.told();
    assert_eq!(told.len(), 2, "{told:#?}");
    assert!(
        told[0].starts_with("Made the file a bundle") && told[1].starts_with("Added the flow `survey`"),
        "{told:#?}"
    );

    let mut work = Work::on(&work.now.export());
    work.set("two", "flows.survey.system_prompt", json!("Ask how it went."));
    let flow = work.now.document.view().flows()[1].key;
    work.by("three", Intent::RenameSymbol { symbol: Symbol::Flow(flow), to: "poll".into() });
    assert_eq!(
        work.told(),
        ["Renamed the flow `survey` to `poll` [three]", "Reworded “System prompt” of the flow `poll` [two]"]
    );
}

#[test]
fn a_rename_is_one_change_with_all_that_followed() {
    let variable = |name: &str| Symbol::Variable(name.into());
    let cases = [
        (
            PARCEL,
            variable("tracking_number"),
            "Renamed the variable `tracking_number` to `other`, and 4 references with it",
        ),
        (
            PARCEL,
            Symbol::Tool("find_parcel".into()),
            "Renamed the tool `find_parcel` to `other`, and 1 reference with it",
        ),
        (
            BIKE,
            Symbol::Tool("note_problem".into()),
            "Renamed the tool `note_problem` to `other`, and 2 references with it",
        ),
        (LEAD, variable("email"), "Renamed the variable `email` to `other`, and 1 reference with it"),
    ];
    for (text, symbol, summary) in cases {
        let mut work = Work::on(text);
        work.by("one", Intent::RenameSymbol { symbol, to: "other".into() });
        assert_eq!(work.told(), [format!("{summary} [one]")]);
        assert_eq!(summaries(&of_files(text, &work.now.export())), [summary]);
    }
    for (text, node) in [(PARCEL, "hand_over"), (BIKE, "welcome"), (LEAD, "corp")] {
        let mut work = Work::on(text);
        work.by("one", Intent::RenameNode { node: work.now.key(node), id: "other".into() });
        for comparison in [work.compared(), of_files(text, &work.now.export())] {
            let told = summaries(&comparison);
            assert!(told.len() == 1 && told[0].contains(&format!("`{node}` to `other`, and")), "{told:#?}");
        }
    }
}

#[test]
fn a_rename_hides_nothing_else() {
    let mut work = Work::on(PARCEL);
    work.by("one", Intent::RenameSymbol { symbol: Symbol::Variable("delivery_day".into()), to: "day".into() });
    work.retype("two", "That's booked.", "That's free.");
    assert_eq!(work.told()[1], "Reworded “Scripted line” of `Redelivery booked` [one, two]");

    // A use that did not follow makes it no rename.
    let half_done = of_files(LEAD, &LEAD.replace(r#""outputVariable": "email""#, r#""outputVariable": "mail""#));
    assert!(summaries(&half_done)[0].starts_with("Changed"), "{half_done:?}");

    let mut work = Work::on(LEAD);
    work.set("one", "graph.nodes.3.id", json!("b"));
    work.set("two", "graph.nodes.4.id", json!("a"));
    assert!(
        work.told().contains(&"`Yes` of `Corporate?` now leads to `B`, not `A` [one, two]".into()),
        "{:#?}",
        work.told()
    );
}

#[test]
fn a_node_comes_and_goes_with_its_edges() {
    let mut work = Work::on(LEAD);
    work.by("one", Intent::Delete(vec![work.now.key("ask")]));
    assert_eq!(work.told(), ["Removed the node `Ask email` (Question) [one]"]);
    let removal = &work.compared().changes[0];
    assert_eq!((removal.parts.len(), marked(&removal.details[0].runs)), (3, "[-Ask for their email.-]".into()));

    for text in [LEAD, PARCEL, BIKE] {
        let mut work = Work::on(text);
        let kind = work.now.flow().shape.palette().iter().find(|kind| kind.sort.name() != "start").unwrap();
        let before: Vec<Key> = work.now.flow().nodes().iter().map(|node| node.key).collect();
        work.by("adder", Intent::AddNode { kind, at: Point::new(0.0, 900.0), pin: Vec::new() });
        let node = work.now.flow().nodes().iter().find(|node| !before.contains(&node.key)).unwrap().key;
        work.by("wirer", Intent::Connect { from: node, row: 0, to: before[3] });
        work.by("mover", Intent::Move(vec![(node, Point::new(50.0, 950.0))]));
        let told = work.told();
        assert!(
            told.len() == 1 && told[0].starts_with("Added the node") && told[0].ends_with("[adder, wirer]"),
            "{told:#?}"
        );
    }
}

#[test]
fn an_exit_comes_with_the_tool_that_takes_it() {
    let mut work = Work::on(BIKE);
    work.by("one", Intent::Connect { from: work.now.key("welcome"), row: 9, to: work.now.key("goodbye") });
    let told = work.told();
    assert!(told.len() == 1 && told[0].ends_with("of `welcome`, which leads to `goodbye` [one]"), "{told:#?}");
}

#[test]
fn spelling_an_exit_out_hides_neither_its_target_nor_its_fields() {
    let spelt_out = BIKE.replace("no_repair: goodbye", "no_repair: {target: contact_details, note: Keep them}");
    let told = [
        "`no_repair` of `welcome` now leads to `contact_details`, not `goodbye`",
        "Set “note” of the exit `no_repair` of `welcome`",
    ];
    assert_eq!(summaries(&of_files(BIKE, &spelt_out)), told);
}

#[test]
fn the_order_of_exits_counts_and_no_other_does() {
    let mut work = Work::on(PARCEL);
    work.by("idler", Intent::Reorder { entry: work.now.key("held"), after: None });
    work.by("idler", Intent::Reorder { entry: work.at("agent_language"), after: None });
    assert_eq!(work.told(), [""; 0]);
    work.by("one", Intent::SwapExits { node: work.now.key("offer"), row: 0 });
    assert_eq!(work.told(), ["Reordered the exits of `Deliver or collect?` [one]"]);

    let mut work = Work::on(LEAD);
    work.by("idler", Intent::Reorder { entry: work.at("graph.edges.1"), after: None });
    assert_eq!(work.told(), [""; 0]);
}

#[test]
fn spelling_and_positions_written_down_are_nothing() {
    let document = Document::open(PARCEL).unwrap();
    let yaml = document.convert("parcel.json", "superdialog", Some(Syntax::Yaml)).unwrap().files.remove(0).text;
    let windows = format!("\u{feff}# Saved elsewhere\n{BIKE}").replace('\n', "\r\n");
    for (old, new) in
        [(PARCEL, &*yaml), (BIKE, &windows), (PARCEL, &PARCEL.replace("\"max_turns\": 1", "\"max_turns\": 1.0"))]
    {
        assert_eq!(summaries(&of_files(old, new)), [""; 0]);
    }
    let unplaced = LEAD.replace(r#""position": {"x": 400, "y": 0},"#, "");
    for text in [PARCEL, &unplaced] {
        let mut work = Work::on(text);
        let corners = work.now.flow().nodes().iter().map(|node| node.key).zip(displayed(work.now.flow())).collect();
        work.by("one", Intent::Move(corners));
        assert_eq!(work.compared(), Default::default());
    }
}

#[test]
fn whoever_takes_a_field_out_of_a_new_node_is_its_author_too() {
    let mut work = Work::on(PARCEL);
    let node = json!({ "id": "extra", "static_text": "Bye.", "is_final": true });
    work.by("one", Intent::Append { to: work.at("nodes").into(), name: None, value: node });
    work.retype("two", "\"Bye.\",", "\"Bye.\",  ");
    work.by("three", Intent::Remove(work.at("nodes.7.is_final")));
    assert_eq!(work.told(), ["Added the node `extra` (Scripted line) [one, three]"]);
}

#[test]
fn problems_are_matched_by_code_and_place() {
    let broken = PARCEL.replace("\"target_node_id\": \"held\"", "\"target_node_id\": \"hold\"");
    let codes = |findings: &[flow_core::check::Finding]| findings.iter().any(|found| found.code == "unknown-target");
    assert!(codes(&of_files(PARCEL, &broken).new_problems) && codes(&of_files(&broken, PARCEL).fixed_problems));
    let still = of_files(&broken, &format!("\n\n{}", broken.replace("\"hold\"", "\"halt\"")));
    assert!(!codes(&still.new_problems) && !codes(&still.fixed_problems));

    let mut work = Work::on(&broken);
    work.by("one", Intent::Grant(Waiver::Silenced { within: Key::ROOT, rule: "unknown-target".into() }));
    assert_eq!(work.compared().fixed_problems, []);
}

#[test]
fn a_secret_is_seen_to_change_but_is_not_shown() {
    let with = |token: &str| PARCEL.replace("\"company\":", &format!("\"API_TOKEN\": \"{token}\", \"company\":"));
    let (old, new) = (with("q8Zr41LmXw93TbVn"), with("k2Hd77PsYe05GcUa"));
    for comparison in [of_files(&old, &new), of_files(PARCEL, &new), of_files(&old, PARCEL)] {
        let sent = serde_json::to_string(&comparison).unwrap();
        assert!(comparison.changes.len() == 1 && !sent.contains("q8Zr") && !sent.contains("k2Hd"), "{sent}");
    }
    assert_eq!(marked(&of_files(&old, &new).changes[0].details[0].runs), "[-****************-]{+****************+}");
}
