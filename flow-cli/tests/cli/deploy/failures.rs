use super::*;
use crate::mock_turing::Mishap;

/// Each line of a failed deploy must be true of the server.
#[track_caller]
fn check_account(ran: &Ran, turing: &MockTuring, before: &[Value], outline: &[&str]) {
    for line in ran.out.lines().filter(|line| line.contains('→')) {
        let parts: Vec<&str> = line.split("  ").collect();
        let (standing, name) = (parts[0].split_once(' ').unwrap().1, parts[3].split(' ').next().unwrap());
        let now = turing.state().flows.iter().find(|flow| flow["name"] == name).cloned();
        let was = before.iter().find(|flow| flow["name"] == name);
        let is_whole = turing.outline().iter().any(|live| live.starts_with(name) && outline.contains(&live.as_str()));
        let holds = match standing {
            "created" | "updated" => is_whole && now.as_ref() != was,
            "created, not linked" => now.is_some() && !is_whole,
            "not created" | "not updated" | "unchanged" | "skipped" => now.as_ref() == was,
            _ => false,
        };
        assert!(holds, "{line}: {ran:?} {:?}", turing.outline());
    }
}

fn fail_at_each_request(flags: &str, is_update: bool) {
    let (first, grown) = (folder(&shop()), folder(&grown_shop()));
    let (files, outline) = if is_update { (&grown, &GROWN_SHOP[..]) } else { (&first, &SHOP[..]) };
    for mishap in [Mishap::Refusal(503), Mishap::Silence, Mishap::Crash] {
        for at in 0.. {
            let turing = MockTuring::start();
            if is_update {
                deploy(&first, &turing, flags);
                turing.writes();
            }
            let before = turing.state().flows.clone();
            turing.state().mishap = Some((at, mishap));
            let ran = run(files, &turing, &format!(". {flags}"));
            if turing.state().requests.len() <= at {
                assert!(ran.code == 0 && at > 3, "{ran:?}");
                break;
            }
            assert!(ran.code == 1 && !ran.out.contains("deployed."), "{mishap:?} at {at}: {ran:?}");
            check_account(&ran, &turing, &before, outline);
            deploy(files, &turing, flags);
            assert_eq!(turing.outline(), outline, "{mishap:?} at {at}");
            assert_eq!(turing.state().slots.len(), if is_update { 3 } else { 1 });
            assert_eq!(turing.state().personas.len(), if is_update { 4 } else { 2 });
        }
    }
}

#[test]
fn a_first_deploy_that_fails_anywhere_is_finished_by_the_next() {
    MODES.into_iter().for_each(|mode| fail_at_each_request(mode, false));
}

#[test]
fn so_is_one_that_only_creates() {
    MODES.into_iter().for_each(|mode| fail_at_each_request(&format!("{mode} --create-only"), false));
}

#[test]
fn so_is_an_update() {
    MODES.into_iter().for_each(|mode| fail_at_each_request(mode, true));
}

#[test]
fn a_blocked_or_empty_update_is_no_success() {
    let turing = MockTuring::start();
    let tea = |instruction: &str| folder(&[("tea.json", spec("", "Tea", &[ask(instruction)]))]);
    deploy(&tea("Which tea?"), &turing, "");
    turing.state().is_gate_failing = true;
    let ran = run(&tea("Which blend?"), &turing, ".");
    assert!(ran.code == 1 && ran.out.contains("✗ not updated") && ran.err.contains("422"), "{ran:?}");
    assert!(ran.err.contains("blocking evaluation") && ran.err.contains("PUT /api/ai-agent/"), "{ran:?}");

    turing.writes();
    turing.state().is_gate_failing = false;
    turing.state().mishap = Some((2, Mishap::Deletion));
    let ran = run(&tea("Which blend?"), &turing, ".");
    assert!(
        ran.code == 1 && ran.out.contains("✗ not updated") && ran.err.contains("deleted from the server"),
        "{ran:?}"
    );
    assert!(deploy(&tea("Which blend?"), &turing, "").out.contains("✓ created"));
}

#[test]
fn redirects_are_not_followed_and_silence_is_not_waited_out() {
    let (turing, shop) = (MockTuring::start(), folder(&shop()));
    turing.state().mishap = Some((0, Mishap::Refusal(307)));
    let ran = run(&shop, &turing, ".");
    assert!(ran.code == 1 && ran.err.contains("not followed") && ran.err.contains("Nothing was changed"), "{ran:?}");
    assert_eq!(turing.state().requests.len(), 1);

    turing.state().mishap = Some((3, Mishap::Stall));
    let ran = run(&shop, &turing, ". --timeout 1");
    assert!(ran.code == 1 && ran.err.contains("in time") && ran.out.contains("! perhaps created"), "{ran:?}");
    turing.state().mishap = None;
}
