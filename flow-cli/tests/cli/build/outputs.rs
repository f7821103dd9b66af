//! Which files are read, which are written, and what is said.

use super::*;
use crate::support::FLOW;
use serde_json::json;

#[test]
fn files_are_found_named_and_reported_as_upstream_does() {
    let members = ["Olá, Mundo!", "予約", "注文"].map(|name| format!("{{ id: '{name}', name: '{name}', {EMPTY} }}"));
    let folder = Folder::with(&[
        ("flows/a.flow.ts", &named("", "'Source'")),
        ("flows/a.flow.js", &named("", "'Compiled'")),
        ("flows/B.FLOW.JSON", FLOW),
        ("flows/c.flow.json", "{"),
        ("flows/index.flow.mjs", &format!("export const flows = [{}];", members.join(","))),
        ("flows/built.chat-flow.json", FLOW),
        ("flows/helper.ts", "throw 1;"),
        ("flows/inner/d.flow.json", FLOW),
    ]);
    let ran = folder.run("build flows -o out/wire");
    let expected = "✓ flows/B.FLOW.JSON → out/wire/B.chat-flow.json
✓ flows/a.flow.ts → out/wire/a.chat-flow.json
✓ flows/index.flow.mjs → out/wire/ol-mundo.chat-flow.json
✓ flows/index.flow.mjs → out/wire/flow.chat-flow.json
✓ flows/index.flow.mjs → out/wire/flow-2.chat-flow.json

3 flow(s) transpiled, 1 failed.
";
    assert_eq!((ran.code, &*ran.out), (1, expected));
    assert!(ran.err.starts_with("✗ flows/c.flow.json: "), "{ran:?}");
    assert!(folder.read("out/wire/a.chat-flow.json").contains("Source"));
    assert!(folder.read("out/wire/flow-2.chat-flow.json").contains("注文"));
    assert_eq!(std::fs::read_dir(folder.path("out/wire")).unwrap().count(), 5);

    let ran = folder.run("build out");
    assert_eq!((ran.code, &*ran.out), (0, "\n0 flow(s) transpiled, 0 failed.\n"));
    folder.run("build gone").fails(1, "cannot read the folder gone");
    folder.run("build flows --nope").fails(1, "--nope");
    folder.run("build").fails(1, "<DIR>");
    assert_eq!(folder.run("build --help").code, 0);
}

#[test]
fn two_inputs_never_share_an_output() {
    let folder = Folder::with(&[("flows/tea.flow.ts", &named("", "1")), ("flows/Tea.flow.json", FLOW)]);
    let ran = folder.run("build flows");
    assert!(
        ran.code == 1 && ran.err.contains("flows/Tea.flow.json would write dist/tea.chat-flow.json too"),
        "{ran:?}"
    );
    assert_eq!(std::fs::read_dir(folder.path("dist")).unwrap().count(), 0);
}

#[test]
fn a_raw_export_keeps_its_positions_and_fields_and_an_unchanged_output_is_left_alone() {
    let node = json!({ "id": "in", "type": "start", "position": { "x": 12.5, "y": -3 }, "data": { "label": "Go", "type": "start", "own": 1 } });
    let export = json!({ "name": "Drawn", "graph": { "nodes": [node], "edges": [] } });
    let folder = built(&[("flows/drawn.flow.json", &export.to_string())]);
    assert_eq!(wire(&folder, "drawn")["graph"], export["graph"]);

    let output = std::fs::File::options().write(true).open(folder.path("dist/drawn.chat-flow.json")).unwrap();
    output.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(folder.run("build flows").code, 0);
    let modified = folder.path("dist/drawn.chat-flow.json").metadata().unwrap().modified().unwrap();
    assert_eq!(modified, std::time::UNIX_EPOCH);
}
