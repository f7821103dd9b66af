use crate::support::{BINARY, FLOW, Folder, Ran, faulty};
use flow_core::Document;
use flow_core::check::Waiver;
use flow_core::edit::Edit;
use flow_core::tree::Key;
use std::collections::BTreeSet;

/// Two flows, each with a broken edge at `ask` and at `tell`. The second has two nodes called `tell`.
const SET: &str = "\
main_flow: tea
flows:
  tea:
    system_prompt: Tea.
    initial_node: ask
    nodes:
      - {id: ask, name: A, instruction: Ask., edges: [{id: a, condition: c, target_node_id: nowhere}]}
      - {id: tell, name: T, instruction: Tell., edges: [{id: t, condition: c, target_node_id: nowhere}]}
  cake:
    system_prompt: Cake.
    initial_node: ask
    nodes:
      - {id: ask, name: A, instruction: Ask., edges: [{id: a, condition: c, target_node_id: nowhere}]}
      - {id: tell, name: T, instruction: Tell., edges: [{id: t, condition: c, target_node_id: nowhere}]}
      - {id: tell, name: T, instruction: Tell., edges: [{id: u, condition: c, target_node_id: nowhere}]}
";

const SILENCE: &str = "silence = [\"unknown-target\"]";

/// One field of each finding about a broken edge.
fn broken(ran: Ran, field: &str) -> BTreeSet<String> {
    let findings = ran.json();
    let broken = findings.as_array().unwrap().iter().filter(|found| found["code"] == "unknown-target");
    broken.map(|found| found[field].to_string().replace('"', "")).collect()
}

fn joined(items: BTreeSet<String>) -> String {
    Vec::from_iter(items).join(" ")
}

#[test]
fn the_nearest_file_counts_unless_another_or_none_is_asked_for() {
    let silence = format!("\u{feff}[lint]\r\n{SILENCE}\r\n");
    let folder = Folder::with(&[
        ("turnwise.toml", &silence),
        ("a/deep/x.yaml", SET),
        ("b/turnwise.toml", ""),
        ("b/y.yaml", SET),
    ]);
    let files = |flags: &str| joined(broken(folder.run(&format!("lint a b --format json{flags}")), "file"));
    assert_eq!(files(""), "b/y.yaml");
    assert_eq!(files(" --no-config"), "a/deep/x.yaml b/y.yaml");
    assert_eq!(files(" --config turnwise.toml"), "");
    assert!(folder.run("lint b/../a").out.ends_with(" 5 silenced.\n"));
    folder.run("lint a --config missing.toml").fails(1, "cannot read missing.toml");

    let input = std::fs::File::open(folder.path("b/y.yaml")).unwrap();
    let arguments = ["lint", "-", "--format", "json", "--stdin-filename", "b/new.yaml"];
    assert_eq!(joined(broken(Ran::of(folder.command(BINARY).args(arguments).stdin(input)), "file")), "b/new.yaml");
}

#[test]
fn globs_start_at_the_settings_file() {
    for (glob, left) in [
        ("x.yaml", "old/deep/y.yaml"),
        ("/x.yaml", "old/deep/y.yaml old/x.yaml"),
        ("old/", "x.yaml"),
        ("./old/*.yaml", "old/deep/y.yaml x.yaml"),
        ("old/**/*.{json,yaml}", "x.yaml"),
    ] {
        let settings = format!("[[lint.within]]\nfiles = [\"{glob}\"]\n{SILENCE}");
        let folder = Folder::with(&[
            ("r/turnwise.toml", &settings),
            ("r/x.yaml", SET),
            ("r/old/x.yaml", SET),
            ("r/old/deep/y.yaml", SET),
        ]);
        assert_eq!(joined(broken(folder.run("lint r --format json"), "file")).replace("r/", ""), left, "{glob}");
    }
}

#[test]
fn a_flow_or_a_node_can_be_singled_out() {
    for (scope, lines) in [
        ("flow = 'cake'", "7 8"),
        ("node = 'tell'", "13 7"),
        ("flow = 'cake'\nnode = 'tell'\nnth = 2", "13 14 7 8"),
        ("flow = 'soup'", "13 14 15 7 8"),
    ] {
        let folder =
            Folder::with(&[("turnwise.toml", &format!("[[lint.within]]\n{scope}\n{SILENCE}")), ("x.yaml", SET)]);
        assert_eq!(joined(broken(folder.run("lint x.yaml --format json"), "line")), lines, "{scope}");
    }
}

#[test]
fn the_settings_that_a_document_writes_mean_what_its_waivers_do() {
    let name = "it's [a] {\"set\"}*.yaml";
    let original = Document::open(SET).unwrap();
    let flows = original.view().flows();
    let nodes = flows.iter().flat_map(|flow| flow.nodes()).map(|node| node.key);
    for within in nodes.chain(flows.iter().map(|flow| flow.key)).chain([Key::ROOT, Key(1 << 40)]) {
        let mut document = original.clone();
        let silenced = |rule: &str| Edit::Grant(Waiver::Silenced { within, rule: rule.into() });
        document.apply(&[silenced("unknown-target"), silenced("no-longer-a-rule")]).unwrap();
        let folder = Folder::with(&[("turnwise.toml", &document.settings_text(name)), (&format!("in/{name}"), SET)]);
        let findings = document.lint().unwrap().into_iter().filter(|found| found.code == "unknown-target");
        let lines: BTreeSet<String> = findings.map(|found| found.position.line.to_string()).collect();
        assert_eq!(broken(folder.run("lint in --format json"), "line"), lines, "{}", folder.read("turnwise.toml"));
    }
}

#[test]
fn a_mistake_in_the_settings_is_shown_with_its_line_and_nothing_is_checked() {
    for (settings, place, saying) in [
        ("[lnit]", ":1:2", "did you mean `lint`?"),
        ("\u{feff}[lint]\r\nsilense = []\r\n", ":2:1", "did you mean `silence`?"),
        ("[[lint.within]]\nfile = ['a']", ":2:1", "did you mean `files`?"),
        ("[lint]\nsilence = [\n  'no-start',\n  'unknown-taget',\n]", ":4:3", "did you mean `unknown-target`?"),
        ("[lint]\nsilence = ['invalid-json']", ":2:12", "cannot be silenced"),
        ("[lint]\nsupplied = 'name'", ":2:12", "a list in [brackets]"),
        ("[[lint.within]]\nfiles = ['a[']", ":2:9", "`a[` is not a glob"),
        ("[lint]\nsupplied =\u{a0}['a']", ":2:11", "no-break space"),
        ("[[lint.within]]\nnth = '1'", ":2:7", "a whole number from 1"),
        ("[lint]\n[lint", ":2:", "invalid-settings"),
    ] {
        let ran = Folder::with(&[("turnwise.toml", settings), ("a.json", FLOW), ("b.json", &faulty())]).run("lint .");
        ran.fails(1, saying);
        ran.fails(1, &format!("turnwise.toml{place}"));
    }
}
