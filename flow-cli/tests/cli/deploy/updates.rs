use super::*;
use crate::mock_turing::graph_of;

#[test]
fn deploying_twice_leaves_one_copy_of_each_flow_and_every_reference_alive() {
    for mode in ["bundle", "single"] {
        let (turing, shop, flag) = (MockTuring::start(), folder(&shop()), format!("--mode {mode}"));
        let out = deploy(&shop, &turing, &flag).out;
        let line = |file: &str, name: &str| {
            format!("✓ created  {file}  →  {name} ({})\n", turing.flow(name)["id"].as_str().unwrap())
        };
        let lines =
            [line("front.flow.json", "Front"), line("pack.chat-flow.json", "Pack"), line("pay.flow.json", "Pay")];
        let heading = format!("Deploying to {} (agent {AGENT}, user ana, mode {mode})", turing.url);
        assert_eq!(out, format!("{heading}\n{}3 flow(s) deployed.\n", lines.concat()));
        assert_eq!(turing.outline(), SHOP);
        let expected = match mode {
            "bundle" => "POST chat-flow/import-bundle, PUT",
            _ => "POST chat-flow/import, POST chat-flow/import, POST chat-flow/import, PUT",
        };
        assert_eq!(turing.writes().join(", "), expected);

        assert_eq!(deploy(&shop, &turing, &flag).out.matches("= unchanged").count(), 3);
        assert_eq!((turing.writes().len(), turing.outline()), (0, SHOP.map(String::from).to_vec()));

        let (front, grown) = (turing.flow("Front")["id"].clone(), folder(&grown_shop()));
        let out = deploy(&grown, &turing, &flag).out;
        assert!(out.contains("↻ updated  front.flow.json  →  Front (") && out.contains("= unchanged  pack"), "{out}");
        assert_eq!(turing.outline(), GROWN_SHOP);
        assert_eq!(turing.flow("Front")["id"], front);
        assert_eq!(names(&turing.state().slots), ["card", "gift-note", "tea"]);
        assert_eq!(names(&turing.state().personas), ["Clerk", "Host", "Manager", "Understudy"]);
        turing.writes();
        deploy(&grown, &turing, &flag);
        assert_eq!(turing.writes(), [""; 0]);
    }
}

#[test]
fn the_corpus_and_the_template_deploy_twice() {
    let files = Folder::with(&[("returns.json", include_str!("../../../../assets/templates/returns.chat-flow.json"))]);
    let mut count = 1;
    match std::env::var_os("TURNWISE_CORPUS") {
        None => eprintln!("skipped on the corpus: TURNWISE_CORPUS is not set"),
        Some(corpus) => {
            for file in std::path::Path::new(&corpus).join("turing").read_dir().unwrap().flatten() {
                std::fs::copy(file.path(), files.path(file.file_name().to_str().unwrap())).unwrap();
            }
            count = 12;
        }
    }
    for mode in MODES {
        let turing = MockTuring::start();
        deploy(&files, &turing, mode);
        let outline = turing.outline();
        assert!(outline.len() >= count && !outline.concat().contains("DEAD"), "{outline:#?}");
        turing.writes();
        deploy(&files, &turing, mode);
        assert_eq!((turing.writes().len(), turing.outline()), (0, outline));
    }
}

#[test]
fn an_update_keeps_what_only_the_server_has_and_says_what_it_cannot_change() {
    let turing = MockTuring::start();
    let tea =
        |instruction: &str, more: Value| folder(&[("tea.json", with(spec("", "Tea", &[ask(instruction)]), more))]);
    deploy(&tea("Which tea?", json!({ "triggerDescription": "tea" })), &turing, "");
    let theirs = json!({ "experimentKey": "spring", "trafficWeight": 30, "captureMode": "CAPTURE_THEN_GATE", "enabled": 0,
        "abandonHandoffMessage": "Shall I fetch someone?", "slotInheritanceJson": "{\"*\": \"*\"}",
        "experimentEndsAt": "2027-03-01T09:00:00Z", "definitionJson": graph(&[ask("Which tea?")]).to_string() });
    let live = with(turing.flow("Tea"), theirs.clone());
    turing.state().flows = vec![live];

    let err = deploy(&tea("Which blend?", json!({ "triggerLanguage": "PT" })), &turing, "").err;
    assert!(err.contains("keeps `AUTO` in place of `PT`") && err.contains("turned off on the server"), "{err}");
    let live = turing.flow("Tea");
    for (name, value) in theirs.as_object().unwrap().iter().filter(|(name, _)| *name != "definitionJson") {
        assert_eq!(live[name], *value, "{name}");
    }
    let asking = &graph_of(&live)["nodes"][1];
    assert!(asking["data"]["aiInstruction"] == "Which blend?" && asking["position"]["x"] == 10.5, "{asking}");
    assert!(live["triggerDescription"].is_null());

    let own = json!({ "name": "Tea", "definitionJson": live["definitionJson"], "enabled": 1, "experimentKey": null,
        "slotInheritanceJson": "{\"tea\":\"drink\"}", "experimentEndsAt": "2027-03-01T10:00:00+01:00" });
    let payload = folder(&[("tea.json", json!({ "chatFlow": own }))]);
    deploy(&payload, &turing, "");
    let live = turing.flow("Tea");
    assert!(["enabled", "experimentKey", "slotInheritanceJson"].iter().all(|name| live[*name] == own[*name]), "{live}");
    assert_eq!(live["trafficWeight"], 30);
    turing.state().flows[0]["experimentEndsAt"] = theirs["experimentEndsAt"].clone();
    assert!(deploy(&payload, &turing, "").out.contains("= unchanged"));
}

#[test]
fn what_turings_own_tool_leaves_behind_is_mended_or_named() {
    let (turing, shop) = (MockTuring::start(), folder(&shop()));
    deploy(&shop, &turing, "");
    let untranslated = graph(&[with(voice("p"), json!({ "personaName": "Clerk" })), call("pack")]).to_string();
    let pay = turing.flow("Pay");
    let copy = with(pay.clone(), json!({ "id": turing.state().new_id(), "definitionJson": untranslated }));
    turing.state().flows.iter_mut().find(|flow| **flow == pay).unwrap()["definitionJson"] =
        json!(graph(&[]).to_string());
    turing.state().flows.push(copy.clone());

    let ran = deploy(&shop, &turing, "");
    assert!(
        ran.out.contains(&format!("↻ updated  pay.flow.json  →  Pay ({})", copy["id"].as_str().unwrap())),
        "{ran:?}"
    );
    assert!(ran.err.contains("more than one flow called `Pay`") && ran.err.contains(pay["id"].as_str().unwrap()));
    assert_eq!(turing.outline(), [SHOP[0], SHOP[1], "Pay", SHOP[2]]);
}

#[test]
fn create_only_adds_what_is_missing_and_touches_nothing_else() {
    for mode in MODES {
        let turing = MockTuring::start();
        deploy(&folder(&shop()), &turing, mode);
        turing.writes();
        let out = deploy(&folder(&grown_shop()), &turing, &format!("{mode} --create-only")).out;
        assert!(out.matches("= skipped").count() == 3 && out.ends_with("1 flow(s) deployed.\n"), "{out}");
        assert_eq!(turing.writes().len(), 1);
        assert_eq!(turing.outline(), [SHOP[0], SHOP[1], SHOP[2], "Wrap > Pack"]);
    }
}

#[test]
fn a_dry_run_shows_the_changes_and_makes_none() {
    let turing = MockTuring::start();
    assert_eq!(deploy(&folder(&shop()), &turing, "--dry-run").out.matches("+ to create").count(), 3);
    assert_eq!(turing.writes(), [""; 0]);
    deploy(&folder(&shop()), &turing, "");
    turing.writes();
    let out = deploy(&folder(&grown_shop()), &turing, "--dry-run").out;
    let expected =
        ["~ to update  front", "today", "= unchanged  pack", "+ to create  wrap", "card, gift-note", "2 to update"];
    assert!(expected.iter().all(|part| out.contains(part)), "{out}");
    assert_eq!(turing.writes(), [""; 0]);
}

#[test]
fn a_persona_of_another_server_is_noted_until_a_file_declares_it() {
    let turing = MockTuring::start();
    let exported = with(voice(ELSEWHERE), json!({ "personaName": "Host" }));
    let tea = json!({ "name": "Tea", "graph": graph(&[exported]) });
    assert!(deploy(&folder(&[("tea.json", tea.clone())]), &turing, "").err.contains("which no file declares"));
    deploy(&folder(&[("tea.json", with(tea, json!({ "personas": [{ "name": "Host" }] })))]), &turing, "");
    assert_eq!(turing.outline(), ["Tea > Host"]);
}
