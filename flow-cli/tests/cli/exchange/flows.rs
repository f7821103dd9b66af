use super::{FILE, LINK, SHOP, Team};
use crate::support::{Folder, Ran};
use serde_json::json;

#[test]
fn a_push_with_each_side_unchanged_changed_and_conflicting() {
    let team = Team::linked();
    team.says("push", "shop.yaml: nothing to push");

    team.reword(FILE, "green", "black");
    let link = team.here.read(LINK);
    team.says("push --dry-run", "would push flow to the draft");
    assert_eq!((team.draft(), team.here.read(LINK)), (SHOP.into(), link));
    team.says("push", "pushed flow to the draft\n");
    assert_eq!(team.draft(), SHOP.replace("green", "black"));
    assert_eq!(team.call("GET", "/published", ""), SHOP);

    team.reword_draft("soon", "later");
    team.says("push", "nothing to push");
    team.reword(FILE, "black", "white");
    team.says("push", "merged with its other changes");
    assert_eq!(team.here.read(FILE), SHOP.replace("green", "white"));
    assert_eq!(team.draft(), SHOP.replace("green", "white").replace("soon", "later"));

    // The draft has never been what the file was, and a fresh clone still finds the base.
    team.reword(FILE, "white", "mint");
    assert_eq!(team.run_in(&team.cloned(&[FILE, LINK]), "push").code, 0);
    assert_eq!(team.draft(), SHOP.replace("green", "mint").replace("soon", "later"));
    team.says("push", "the draft has these changes already");

    team.reword(FILE, "soon", "tomorrow");
    team.reword(FILE, "sell", "brew");
    let before = (team.json("")["revision"].clone(), team.here.read(FILE), team.here.read(LINK));
    let ran = team.run("push");
    assert!(ran.code == 1 && ran.out.contains("nothing was pushed") && ran.err.contains("static_text"), "{ran:?}");
    assert_eq!((team.json("")["revision"].clone(), team.here.read(FILE), team.here.read(LINK)), before);

    assert_eq!(team.run("pull --draft").code, 1);
    team.run("push").fails(1, "conflict markers");
    team.write(FILE, &before.1);
    team.says("push", "pushed flow");
    assert_eq!(team.draft(), before.1);
}

#[test]
fn a_link_is_read_with_any_line_ends() {
    let team = Team::linked();
    let link = team.here.read(LINK);
    for line_end in ["\r\n", "\r"] {
        team.write(LINK, &link.replace('\n', line_end));
        team.says("push", "nothing to push");
    }
}

#[test]
fn a_pull_with_each_side_unchanged_changed_and_conflicting() {
    let team = Team::linked();
    team.reword_draft("soon", "later");
    team.says("pull", "up to date with version 1");
    team.publish();
    let link = team.here.read(LINK);
    team.says("pull --dry-run", "would pull flow");
    assert_eq!((team.here.read(FILE), team.here.read(LINK)), (SHOP.into(), link));
    team.says("pull", "pulled flow from version");
    assert_eq!(team.here.read(FILE), SHOP.replace("soon", "later"));

    team.reword(FILE, "green", "black");
    team.says("pull", "up to date");
    team.reword_draft("sell", "brew");
    team.publish();
    team.says("pull", "merged with your changes");
    assert_eq!(team.here.read(FILE), team.draft().replace("green", "black"));

    team.reword_draft("green", "white");
    team.reword_draft("later", "again");
    team.publish();
    let (ran, text) = (team.run("pull"), team.here.read(FILE));
    assert!(ran.code == 1 && ran.out.contains("conflicts with version") && ran.err.contains("instruction"), "{ran:?}");
    let marked =
        "<<<<<<< ours\n    instruction: Offer black tea.\n=======\n    instruction: Offer white tea.\n>>>>>>> theirs\n";
    assert_eq!(text, team.draft().replace("    instruction: Offer white tea.\n", marked));
    team.run("pull").fails(1, "conflict markers");
    assert_eq!(team.here.read(FILE), text);
}

#[test]
fn a_pull_undoes_no_push_however_much_of_it_is_published() {
    let team = Team::linked();
    team.reword(FILE, "green", "black");
    team.says("push", "pushed");
    team.says("pull", "up to date");
    team.reword_draft("soon", "later");
    team.publish();
    team.reword(FILE, "black", "green");
    team.says("push", "pushed");

    team.says("pull", "pulled flow");
    assert_eq!(team.here.read(FILE), SHOP.replace("soon", "later"));
    team.says("push", "nothing to push");
    // Both the pulled words and the pushed ones may be reworded on the server.
    team.reword_draft("later", "again");
    team.reword_draft("green", "mint");
    team.publish();
    team.says("pull", "pulled flow");
    assert_eq!(team.here.read(FILE), team.draft());
    assert!(!team.here.read(LINK).contains("pushed "));
}

#[test]
fn a_pulled_draft_is_not_undone_but_a_roll_back_is_followed() {
    let team = Team::linked();
    team.reword_draft("soon", "later");
    team.publish();
    team.reword_draft("later", "again");
    team.says("pull --draft", "pulled flow from the draft");
    team.says("pull", "up to date");
    assert_eq!(team.here.read(FILE), SHOP.replace("soon", "again"));
    team.reword_draft("again", "then");
    team.publish();
    team.says("pull", "pulled flow");

    team.reword(FILE, "green", "black");
    team.call("POST", "/rollback", &json!({ "from": team.json("")["published"], "to": 1 }).to_string());
    team.says("pull", "pulled flow from version 1");
    assert_eq!(team.here.read(FILE), SHOP.replace("green", "black"));
    team.says("push", "merged");
    assert_eq!(team.draft(), SHOP.replace("green", "black").replace("soon", "then"));
}

#[test]
fn pushes_at_one_moment_all_arrive_and_their_links_merge() {
    let team = Team::linked();
    let changes = [("green", "black"), ("soon", "later"), ("sell", "brew"), ("chosen", "picked")];
    let clones =
        changes.map(|(old, new)| Folder::with(&[(FILE, &SHOP.replace(old, new)), (LINK, &team.here.read(LINK))]));
    let runs: [Ran; 4] = std::thread::scope(|scope| {
        clones.each_ref().map(|clone| scope.spawn(|| team.run_in(clone, "push"))).map(|push| push.join().unwrap())
    });
    assert!(runs.iter().all(|ran| ran.code == 0), "{runs:?}");
    let all = changes.iter().fold(SHOP.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(team.draft(), all);

    team.write(LINK, &clones.map(|clone| clone.read(LINK)).join("=======\n"));
    team.write(FILE, &all.replace("Bye", "Farewell"));
    team.says("push", "pushed");
    assert_eq!(team.draft(), team.here.read(FILE));
}

#[test]
fn line_ends_are_no_change_and_each_side_keeps_its_own() {
    let team = Team::linked();
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    team.write(FILE, &on_windows(SHOP));
    team.write(LINK, &on_windows(&team.here.read(LINK)));
    team.says("push", "nothing to push");
    team.reword(FILE, "green", "black");
    team.says("push", "pushed");
    team.reword_draft("soon", "later");
    team.says("pull --draft", "pulled");
    let both = SHOP.replace("green", "black").replace("soon", "later");
    assert_eq!((team.here.read(FILE), team.draft()), (on_windows(&both), both));
}

#[test]
fn a_flow_that_is_not_here_is_fetched_by_name_id_or_address() {
    let team = Team::linked();
    let id = team.json("")["id"].as_str().unwrap().to_owned();
    for wanted in ["SHOP", &id, &format!("{}/flows/{id}?node=ask", team.server.origin)] {
        let other = Folder::with(&[]);
        let ran = team.run_in(&other, &format!("pull flows --flow {wanted}"));
        assert_eq!(ran.out, "flows/shop.yaml: pulled version 1 as a new file\n", "{ran:?}");
        assert_eq!(other.read("flows/shop.yaml"), SHOP);
        assert!(team.run_in(&other, "push").out.contains("nothing to push"));
    }
    let other = Folder::with(&[(FILE, &SHOP.replace("green", "black"))]);
    team.run_in(&other, "pull").fails(1, "no file here is linked");
    team.run_in(&other, "pull --flow shpo").fails(1, "no such flow");
    team.run_in(&other, "pull --flow shop").fails(1, "exists already");
    assert_eq!(team.run_in(&other, "pull --flow shop shop.yaml").code, 1);
    assert!(other.read(FILE).contains("black tea.\n=======\n"));

    team.call("DELETE", "", "");
    team.run("push").fails(1, "in the bin");
}

#[test]
fn a_folder_gives_only_the_sources_of_flows_and_code_is_refused() {
    let team = Team::new();
    let computed = "const nodes = [\"start\", \"end\"].map((id) => ({ id, type: id }));\n\
                    export default { name: \"Loop\", nodes, edges: [{ source: \"start\", target: \"end\" }] };\n";
    let folder =
        Folder::with(&[("a.yaml", SHOP), ("dist/a.yaml", SHOP), ("package.json", "{}"), ("b.flow.ts", computed)]);
    let ran = team.run_in(&folder, "push --dry-run");
    let lines: Vec<&str> = ran.out.lines().collect();
    assert!(matches!(lines[..], ["a.yaml: would be imported as a new flow", b] if b.contains("skipped")), "{ran:?}");
    assert!(!folder.path("a.yaml.turnwise").exists());
    team.run_in(&folder, "push b.flow.ts").fails(1, "it computes its flow");
    team.run_in(&folder, "push gone.yaml").fails(1, "no such file");
}
