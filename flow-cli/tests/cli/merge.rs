use crate::support::{BINARY, FLOW, Folder, Ran};

fn with_node(id: &str) -> String {
    let last = r#"{ "id": "end", "type": "end" }"#;
    FLOW.replace(last, &format!("{last},\n    {{ \"id\": \"{id}\", \"type\": \"end\" }}"))
}

fn with_both() -> String {
    with_node("milk").replace("\"end\" }\n  ],", "\"end\" },\n    { \"id\": \"lemon\", \"type\": \"end\" }\n  ],")
}

fn three(base: &str, ours: &str, theirs: &str) -> Folder {
    Folder::with(&[("base", base), ("ours", ours), ("theirs", theirs)])
}

#[test]
fn the_result_replaces_ours_and_is_saved_as_it_was() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for base in [FLOW, ""] {
        let folder = three(base, &saved(&with_node("milk")), &with_node("lemon"));
        let ran = folder.run("merge base ours theirs");
        assert_eq!((ran.code, &*ran.out, &*ran.err), (0, "", ""));
        let merged = folder.read("ours");
        assert!(merged.contains("milk") && merged.contains("lemon") && merged.len() == saved(&with_both()).len());
        assert!(base.is_empty() || merged == saved(&with_both()));
    }
}

#[test]
fn a_conflict_is_marked_and_named() {
    let folder = three(FLOW, &FLOW.replace("Tea", "Coffee"), &with_node("milk").replace("Tea", "Cocoa"));
    let ran = folder.run("merge base ours theirs --marker-size 9 --path flows/tea.json");
    ran.fails(1, "flows/tea.json:2: conflict in flow `Coffee order`, field `name`: both sides changed");
    let marked =
        "<<<<<<<<< ours\n  \"name\": \"Coffee order\",\n=========\n  \"name\": \"Cocoa order\",\n>>>>>>>>> theirs";
    assert_eq!(folder.read("ours"), with_node("milk").replace("  \"name\": \"Tea order\",", marked));
}

#[test]
fn a_side_that_is_no_flow_leaves_ours_alone() {
    for (theirs, saying) in [("{\"nodes\": [", "invalid-json"), ("{\"a\": 1}", "not-a-flow"), ("", "empty")] {
        let folder = three(FLOW, &with_node("milk"), theirs);
        let ran = folder.run("merge base ours theirs");
        ran.fails(1, saying);
        ran.fails(1, "ours was not merged");
        assert_eq!(folder.read("ours"), with_node("milk"));
    }
    three(FLOW, FLOW, FLOW).run("merge missing ours theirs").fails(1, "cannot be read");
}

#[test]
fn git_joins_with_the_driver_two_branches_that_it_cannot_join_alone() {
    let folder = Folder::with(&[("my flows/tea.json", FLOW), (".gitattributes", "*.json merge=turnwise\n")]);
    let git = |arguments: &[&str]| {
        let who = ["-c", "user.name=Editor", "-c", "user.email=editor@example.com"];
        Ran::of(folder.command("git").env("GIT_CONFIG_NOSYSTEM", "1").args(who).args(arguments))
    };
    let must = |words: &str| {
        let ran = git(&words.split(' ').collect::<Vec<_>>());
        assert_eq!(ran.code, 0, "{ran:?}");
    };
    ["init -b main", "add .", "commit -m base"].into_iter().for_each(must);
    for branch in ["lemon", "milk"] {
        must(&format!("checkout -b {branch} main"));
        std::fs::write(folder.path("my flows/tea.json"), with_node(branch)).unwrap();
        must("commit -a -m node");
    }

    assert_eq!(git(&["merge", "lemon"]).code, 1);
    assert!(folder.read("my flows/tea.json").contains("<<<<<<<"));
    must("merge --abort");

    let documented = include_str!("../../../docs/cli.md").split("merge.turnwise.driver \"turnwise").nth(1).unwrap();
    let driver = format!("'{BINARY}'{}", documented.split('"').next().unwrap());
    assert_eq!(git(&["config", "merge.turnwise.driver", &driver]).code, 0);
    must("merge --no-edit lemon");
    assert_eq!(folder.read("my flows/tea.json"), with_both());
}
