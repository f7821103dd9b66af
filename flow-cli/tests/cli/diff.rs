use crate::support::{BINARY, FLOW, Folder, Ran};

fn renamed(name: &str) -> String {
    FLOW.replace("\"Tea order\"", &serde_json::json!(name).to_string())
}

#[test]
fn the_status_says_whether_the_meaning_differs() {
    let respelt = FLOW.replace('\n', "\r\n").replace("  ", "\t");
    let folder = Folder::with(&[("old.json", FLOW), ("same.json", &respelt), ("new.json", &renamed("Coffee order"))]);
    let same = folder.run("diff old.json same.json");
    assert_eq!((same.code, &*same.out), (0, "No change of meaning.\n"));
    let text = folder.run("diff old.json new.json");
    assert_eq!(
        (text.code, &*text.out),
        (1, "~ Reworded “Name” of the flow\n    Name: [-Tea-]{+Coffee+} order\n\n1 change.\n")
    );
    let json = folder.run("diff old.json new.json --format json");
    assert_eq!((json.code, &json.json()["changes"][0]["details"][0]["runs"][1]["added"]), (1, &"Coffee".into()));
}

#[test]
fn what_a_flow_says_stays_text() {
    let folder = Folder::with(&[("old.json", FLOW), ("new.json", &renamed("\u{1b}[2J<img src=x>\n# [a](b) `c`"))]);
    let text = folder.run("diff old.json new.json").out;
    assert!(text.contains("\\u{1b}[2J") && !text.contains('\u{1b}'), "{text}");
    let markdown = folder.run("diff old.json new.json --format markdown").out;
    assert!(markdown.contains("\\<img") && markdown.contains("\\[a\\]") && !markdown.contains("\n#"), "{markdown}");
}

#[test]
fn files_that_cannot_be_compared_are_named() {
    let other = "id: other\ninitial_state: only\nstates:\n  only: {}\n";
    let folder = Folder::with(&[("old.json", FLOW), ("other.yaml", other), ("torn.json", "{\"nodes\": [")]);
    folder.run("diff old.json other.yaml").fails(1, "only flows of one format can be compared");
    folder.run("diff old.json torn.json").fails(1, "torn.json:1");
    folder.run("diff old.json").fails(2, "give two files");
}

#[test]
fn git_can_use_it_as_its_diff() {
    let folder = Folder::with(&[("a.json", FLOW), ("b.json", FLOW), (".gitattributes", "*.json diff=turnwise\n")]);
    let git = |arguments: &[&str]| Ran::of(folder.command("git").args(arguments));
    git(&["init", "-q"]);
    git(&["config", "diff.turnwise.command", &format!("'{BINARY}' diff")]);
    git(&["add", "."]);
    for name in ["a.json", "b.json"] {
        std::fs::write(folder.path(name), renamed("Coffee order")).unwrap();
    }
    let ran = git(&["diff"]);
    assert!(ran.code == 0 && ran.out.contains("b.json") && ran.out.matches("{+Coffee+}").count() == 2, "{ran:?}");
}
