use crate::support::{BINARY, FLOW, Folder, Ran, faulty};
use serde_json::{Value, json};

fn superdialog() -> &'static str {
    include_str!("../../../assets/templates/parcel-redelivery.json")
}

#[test]
fn the_result_is_the_same_on_standard_output_in_a_file_and_in_a_folder() {
    let folder = Folder::with(&[("tea.json", FLOW)]);
    let printed = folder.run("convert tea.json --to turing");
    assert_eq!((printed.code, &printed.json()["graph"]["edges"][0]["id"]), (0, &json!("e1")));
    assert_eq!(folder.run("convert tea.json --to turing -o new/wire.json").out, "");
    assert_eq!(folder.read("new/wire.json"), printed.out);
    folder.run("convert tea.json --to turing -o out/");
    assert_eq!(folder.read("out/tea.chat-flow.json"), printed.out);

    let input = std::fs::File::open(folder.path("tea.json")).unwrap();
    assert_eq!(Ran::of(folder.command(BINARY).args(["convert", "-", "--to", "turing"]).stdin(input)).out, printed.out);
}

#[test]
fn the_syntax_follows_the_flag_or_the_name_of_the_output() {
    let folder = Folder::with(&[("in.json", superdialog())]);
    let yaml = folder.run("convert in.json --to superdialog --syntax yaml").out;
    assert!(yaml.contains("\nnodes:"), "{yaml}");
    folder.run("convert in.json --to superdialog -o out.YML");
    assert_eq!(folder.read("out.YML"), yaml);
}

#[test]
fn a_set_needs_a_folder() {
    let flow: Value = serde_json::from_str(superdialog()).unwrap();
    let folder = Folder::with(&[("set.json", &json!({ "flows": { "main": flow, "../up": flow } }).to_string())]);
    folder.run("convert set.json --to superdialog").fails(2, "-o DIR");
    folder.run("convert set.json --to superdialog -o one.json").fails(2, "-o DIR");
    assert_eq!(folder.run("convert set.json --to superdialog -o flows").code, 0);
    assert_eq!(folder.run("lint flows/main.json flows/up.json").code, 0);
}

#[test]
fn every_fault_is_listed_with_its_place_and_nothing_is_written() {
    let folder = Folder::with(&[("tea.json", &faulty()), ("out.json", "precious")]);
    let ran = folder.run("convert tea.json --to turing -o out.json");
    ran.fails(1, "tea.json:8:36");
    ran.fails(1, "tea.json:9:36");
    assert_eq!(folder.read("out.json"), "precious");
    folder.run("convert missing.json --to turing").fails(1, "missing.json");
    folder.run("convert tea.json --to bpmn").fails(2, "a Turing flow converts to `turing`, `turing-spec`");
    folder.run("convert tea.json --to vfdl -o new.json").fails(2, "cannot be written as json, only as yaml");
    folder.run("convert tea.json").fails(2, "--to");
}

#[test]
fn the_input_is_replaced_only_on_request() {
    let folder = Folder::with(&[("tea.chat-flow.json", FLOW)]);
    std::fs::hard_link(folder.path("tea.chat-flow.json"), folder.path("link.json")).unwrap();
    for out in ["./tea.chat-flow.json", ".", "link.json", "new/../link.json"] {
        folder.run(&format!("convert tea.chat-flow.json --to turing -o {out}")).fails(2, "--force");
        assert_eq!(folder.read("tea.chat-flow.json"), FLOW);
    }
    assert_eq!(folder.run("convert tea.chat-flow.json --to turing -o . --force").code, 0);
    assert!(folder.read("tea.chat-flow.json").contains("\"graph\""));
}

/// Each of its five steps has a guard, which a playbook has no place for.
fn guarded() -> String {
    let step = |n: usize| {
        let edge = json!({ "id": format!("e{n}"), "condition": "They have answered", "guard": "age > 17", "target_node_id": format!("n{}", n + 1) });
        json!({ "id": format!("n{n}"), "name": format!("Step {n}"), "instruction": "Ask.", "edges": [edge] })
    };
    let end = json!({ "id": "n5", "name": "End", "static_text": "Goodbye.", "is_final": true });
    let nodes = Vec::from_iter((0..5).map(step).chain([end]));
    format!("{:#}", json!({ "system_prompt": "You answer the phone.", "initial_node": "n0", "nodes": nodes }))
}

#[test]
fn the_coverage_goes_to_standard_error_grouped_and_with_its_places() {
    let text = guarded();
    let folder = Folder::with(&[("desk.json", &text)]);
    let ran = folder.run("convert desk.json --to playbook --syntax json");
    assert!(ran.code == 0 && ran.json()["journeys"].is_object(), "{}", ran.err);
    let guards = text.lines().zip(1..).filter(|(line, _)| line.contains("guard"));
    let places = Vec::from_iter(guards.map(|(_, line)| format!("desk.json:{line}:11  n")));
    let named = |report: &str| places.iter().filter(|place| report.contains(*place)).count();
    assert!(ran.err.contains("dropped (5 fields): ") && ran.err.contains("and 2 more"), "{}", ran.err);
    assert_eq!((named(&ran.err), named(&folder.run("convert desk.json --to playbook -v").err)), (3, 5));
}

#[test]
fn the_whole_report_is_written_as_json_but_never_over_the_flow_or_the_result() {
    let folder = Folder::with(&[("desk.json", &guarded())]);
    assert_eq!(folder.run("convert desk.json --to playbook --report new/report.json").code, 0);
    let report: Value = serde_json::from_str(&folder.read("new/report.json")).unwrap();
    let mut items = report["coverage"]["items"].as_array().unwrap().iter();
    let guard = items.find(|item| item["path"] == "nodes[4].edges[0].guard").unwrap();
    assert_eq!((&guard["fate"], &guard["node"]["id"]), (&json!("dropped"), &json!("n4")));
    assert_eq!(folder.run("convert desk.json --to playbook -o out.yaml --report -").json(), report);

    folder.run("convert desk.json --to playbook --report -").fails(2, "-o OUT");
    folder.run("convert desk.json --to playbook --report ./desk.json --force").fails(2, "would replace");
    folder.run("convert desk.json --to playbook -o both.json --report new/../both.json").fails(2, "would replace");
    assert!(folder.read("desk.json") == guarded() && !folder.path("both.json").exists());
}

#[test]
fn an_unmapped_item_exits_1_once_the_result_is_written() {
    let mut flow: Value = serde_json::from_str(&guarded()).unwrap();
    // A playbook follows only ten routers in a row.
    for n in 0..14 {
        let target = if n < 13 { format!("r{}", n + 1) } else { "n5".into() };
        let edges = json!([{ "id": format!("on{n}"), "condition": "Always", "target_node_id": target }]);
        let router = json!({ "id": format!("r{n}"), "name": "Router", "node_type": "router", "edges": edges });
        flow["nodes"].as_array_mut().unwrap().push(router);
    }
    flow["nodes"][4]["edges"][0]["target_node_id"] = "r0".into();
    let folder = Folder::with(&[("desk.json", &flow.to_string())]);
    let ran = folder.run("convert desk.json --to playbook");
    assert!(ran.code == 1 && ran.out.contains("journeys:"), "{}", ran.err);
    assert!(ran.err.contains("\nunmapped (") && ran.err.contains("the result was written, but with"), "{}", ran.err);
}
