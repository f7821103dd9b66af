use super::*;
use crate::mock_turing::TOKEN;

#[test]
fn flags_beat_the_environment_which_beats_the_files() {
    let turing = MockTuring::start();
    let url = &turing.url;
    let envs = json!({ "home": { "url": format!("{url}/home") }, "staging": { "url": format!("{url}/staging//") } });
    let package = json!({ "turing": { "url": format!("{url}/package"), "username": "pat", "mode": "single" } });
    let files = folder(&[
        ("turing.config.json", json!({ "agentId": "project", "default": "home", "envs": envs })),
        ("flows/tea.json", spec("", "Tea", &[])),
    ]);
    let run = |variables: &[(&str, &str)], flags: &str| {
        let mut command = files.command(BINARY);
        command.current_dir(files.path("flows")).args(["deploy", "."]).args(flags.split_whitespace());
        Ran::of(command.envs(variables.iter().copied()))
    };
    let heading = |variables: &[(&str, &str)], flags: &str| {
        let ran = run(&[variables, &[("TURING_PASSWORD", "wrong")]].concat(), flags);
        assert!(ran.code == 1 && ran.err.contains("401"), "{ran:?}");
        ran.out.trim().replace(&format!("Deploying to {url}"), "")
    };
    run(&[], "").fails(1, "the user name is missing");
    assert_eq!(heading(&[], "--username ana"), "/home (agent project, user ana, mode bundle)");
    std::fs::write(files.path("package.json"), format!("\u{feff}{package}")).unwrap();
    assert_eq!(heading(&[], ""), "/package (agent project, user pat, mode single)");
    assert_eq!(heading(&[], "--env staging"), "/staging (agent project, user pat, mode single)");
    let variables =
        [("TURING_URL", url.as_str()), ("TURING_AGENT_ID", "e"), ("TURING_USERNAME", "eve"), ("TURING_MODE", "bundle")];
    assert_eq!(heading(&variables, ""), " (agent e, user eve, mode bundle)");
    let flags = format!("--url {url}/flag --agent-id f --user fay --mode single");
    assert_eq!(heading(&variables, &flags), "/flag (agent f, user fay, mode single)");

    run(&[], "").fails(1, "Set TURING_PASSWORD or TURING_TOKEN");
    run(&[("TURING_URL", "")], "").fails(1, "address is missing");
    run(&[], "--mode all").fails(1, "`bundle` or `single`");
    run(&[], "--env live").fails(1, "envs.live.url");
    let ran = run(&[], &format!("--token t --url {}", url.replace("//", "//ana:hush@")));
    assert!(ran.code == 1 && ran.err.contains("no password") && !ran.err.contains("hush"), "{ran:?}");

    let target = format!("--url {url} --agent {AGENT}");
    assert!(run(&[("TURING_TOKEN", "wrong")], &format!("{target} --token {TOKEN}")).out.contains("✓ created"));
    let ran = run(&[("TURING_TOKEN", TOKEN), ("TURING_CREATE_ONLY", "TRUE")], &target);
    assert!(ran.out.contains("= skipped") && !ran.out.contains(TOKEN), "{ran:?}");
    assert!(!run(&[("TURING_TOKEN", TOKEN)], "--help").out.contains(TOKEN));
}

#[test]
fn a_server_refuses_half_a_target_without_repeating_it() {
    for (flags, saying) in [
        ("--turing-token hush", "needs --turing-url"),
        ("--turing-url hush --turing-agent a --turing-token hush", "whole URL"),
    ] {
        let ran = Folder::with(&[]).run(&format!("serve --port 0 --no-open {flags}"));
        ran.fails(2, saying);
        assert!(!ran.err.contains("hush"), "{ran:?}");
    }
}

#[test]
fn a_slip_in_the_settings_sends_nothing_anywhere() {
    let turing = MockTuring::start();
    let project = json!({ "agentId": AGENT, "envs": { "local": { "url": turing.url } } });
    for (name, text, saying) in [
        ("package.json", r#"{ "turing": { "createOnly": true, } }"#, "package.json: trailing comma at line 1"),
        ("package.json", r#"{ "turing": { "createOnly": "true" } }"#, "with no quotes"),
        ("turing.config.json", r#"{ "default": "Live" }"#, "no `envs.Live.url`"),
    ] {
        let files = folder(&[("turing.config.json", project.clone()), ("tea.json", spec("", "Tea", &[]))]);
        std::fs::write(files.path(name), text).unwrap();
        files.run(&format!("deploy tea.json --token {TOKEN}")).fails(1, saying);
    }
    assert_eq!(turing.writes(), [""; 0]);
}
