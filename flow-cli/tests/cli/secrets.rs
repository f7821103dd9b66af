//! Pitfall F5: a literal token is warned of, and never printed.

use crate::support::Folder;

const SECRET: &str = "opensesame42";

/// Line 3 has a secret, and a fault of another kind.
const FLOW: &str = r#"{
  "system_prompt": "Be brief.", "initial_node": "bye",
  "actions": [{ "id": "a", "name": "A", "method": "GTE", "url": "https://example.com/", "headers": [{ "key": "X-Api-Key", "value": "opensesame42" }] }],
  "nodes": [{ "id": "bye", "name": "Bye", "static_text": "Bye.", "is_final": true }]
}
"#;

#[test]
fn no_report_repeats_a_secret() {
    let broken = FLOW.replace("\"headers\":", "\"headers\"");
    let folder =
        Folder::with(&[("flow.json", FLOW), ("broken.json", &broken), ("sound.json", &FLOW.replace("GTE", "GET"))]);
    let formats =
        ["text", "json", "sarif", "github"].map(|format| format!("lint flow.json broken.json --format {format}"));
    for command in formats {
        let ran = folder.run(&command);
        let is_complete = ["secret-in-flow", "unknown-value", "invalid-json"].iter().all(|code| ran.out.contains(code));
        assert!(is_complete && !format!("{ran:?}").contains(SECRET), "{ran:?}");
    }
    assert!(folder.run("lint flow.json").out.contains(&"*".repeat(SECRET.len())));
    for file in ["flow.json", "broken.json"] {
        let ran = folder.run(&format!("convert {file} --to superdialog"));
        assert!(ran.code == 1 && !format!("{ran:?}").contains(SECRET), "{ran:?}");
    }
    let ran = folder.run("convert sound.json --to superdialog");
    assert!(ran.out.contains(SECRET) && ran.err.contains("a secret") && !ran.err.contains(SECRET), "{ran:?}");
}
