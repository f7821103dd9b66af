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
