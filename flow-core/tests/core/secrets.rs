//! Pitfall F5: a literal token is warned of, and never repeated.

use flow_core::Document;
use flow_core::check::{Finding, Waiver};
use flow_core::secrets::{mask, mask_file};
use flow_core::tree::Key;
use serde_json::{Value as Json, json};

/// Made up. Tokens are put together from it so that no scanner takes this file for a leak.
const BODY: &str = "q7Lm2Xv9Rt4Zp8Kd3Wn6Hs1B";

/// A flow with one request, which `more` adds to.
fn flow(prompt: &str, request: Json, environment: Json) -> String {
    let mut action = json!({ "id": "look_up", "name": "Look up", "method": "POST", "url": "https://example.com/" });
    action.as_object_mut().unwrap().extend(request.as_object().unwrap().clone());
    let calls = json!([{ "trigger": "on_enter", "action_id": "look_up" }]);
    let node = json!({ "id": "bye", "name": "Bye", "instruction": prompt, "is_final": true, "actions": calls });
    let flow = json!({ "system_prompt": "Be brief.", "initial_node": "bye", "env_vars": environment, "actions": [action], "nodes": [node] });
    format!("{flow:#}\n")
}

fn asking(request: Json) -> String {
    flow("Say goodbye.", request, json!({}))
}

fn leaks(text: &str) -> Vec<Finding> {
    Document::open(text).unwrap().lint().unwrap().into_iter().filter(|found| found.code == "secret-in-flow").collect()
}

#[track_caller]
fn is_found_and_never_repeated(text: &str, secret: &str) {
    let document = Document::open(text).unwrap();
    let (found, warnings) = (leaks(text), document.export_warnings());
    assert_eq!(found.len(), 1, "{text}");
    assert!(text.lines().nth(found[0].position.line as usize - 1).unwrap().contains(secret));
    assert!(warnings[0].contains("secret"), "{warnings:?}");
    let masked = mask_file(text);
    assert_eq!(masked.chars().count(), text.chars().count());
    let broken = mask_file(&format!("{text}]"));
    let shown = format!("{:?}\n{warnings:?}\n{masked}\n{broken}", document.lint().unwrap());
    assert!(!shown.contains(secret), "{shown}");
}

#[test]
fn a_secret_is_found_wherever_a_request_or_a_prompt_holds_it() {
    let requests = [
        (json!({ "headers": { "Authorization": format!("Bearer {BODY}") } }), BODY),
        (json!({ "headers": { "Authorization": "Basic dXNlcjpwYXNz" } }), "dXNlcjpwYXNz"),
        (json!({ "headers": [{ "key": "X-Api-Key", "value": "opensesame" }] }), "opensesame"),
        (json!({ "headers": [{ "value": "opensesame", "key": "X-Auth-Token" }] }), "opensesame"),
        (json!({ "url": "https://ana:tr0ub4dor@example.com/orders" }), "tr0ub4dor"),
        (json!({ "url": "https://example.com/orders?page=2&api_key=opensesame&n=1" }), "opensesame"),
        (json!({ "url": format!("https://example.com/map?key={BODY}") }), BODY),
        (json!({ "url": format!("https://hooks.slack.com/services/T01/B02/{BODY}") }), BODY),
        (json!({ "body": { "login": { "password": "hunter22" } } }), "hunter22"),
        (json!({ "body": "{\"id\": \"a\", \"client_secret\": \"opensesame\"}" }), "opensesame"),
    ];
    for (request, secret) in requests {
        is_found_and_never_repeated(&asking(request), secret);
    }
    for environment in [json!({ "CRM_TOKEN": "opensesame" }), json!([{ "key": "DB_PASSWORD", "value": "opensesame" }])]
    {
        is_found_and_never_repeated(&flow("Say goodbye.", json!({}), environment), "opensesame");
    }
    for prefix in ["sk-proj-", "ghp_", "xoxb-12-", "AIza", "eyJhbGci.eyJzdWIi.", "the password is ", "Bearer "] {
        is_found_and_never_repeated(&flow(&format!("Sign in:\n{prefix}{BODY}."), json!({}), json!({})), BODY);
    }
}

#[test]
fn placeholders_templates_and_talk_of_secrets_are_fine() {
    let values = [
        "",
        "Bearer {{ TOKEN }}",
        "${API_KEY}",
        "$API_KEY",
        "<api key>",
        "YOUR_API_KEY",
        "your-key-here",
        "xxxxxxxx",
        "sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "********",
        "data.access_token",
        "changeme",
        "Bearer ",
    ];
    for value in values {
        assert_eq!(leaks(&asking(json!({ "headers": { "Authorization": value, "X-Api-Key": value } }))), [], "{value}");
    }
    let prose = "Never ask for a password: refuse politely. Their token is expired, so see sk-learn-tutorial-part-2. \
                 The secret is patience. {% set token = reply2.access_token %} Key: press1 for bearer bonds.";
    let url = "https://{{user}}:{{password}}@example.com/?token={{token}}&page_token=abc123def456&key=colour";
    assert_eq!(leaks(&flow(prose, json!({ "url": url, "body": { "max_tokens": 100000 } }), json!({}))), []);
    assert_eq!(mask(prose), prose);
    let states =
        "id: a\ninitial_state: a\nstates:\n  a: {transitions: {on_ui_event: {new_password: second2}}}\n  second2: {}\n";
    assert_eq!(leaks(states), []);
}

#[test]
fn other_findings_and_read_errors_do_not_quote_a_secret() {
    let wrong = flow("Say goodbye.", json!({ "timeout": "opensesame" }), json!({ "CRM_TOKEN": "opensesame" }));
    let findings = format!("{:?}", Document::open(&wrong).unwrap().lint().unwrap());
    assert!(findings.contains("wrong-type") && !findings.contains("opensesame"), "{findings}");

    // A message cuts a long value short.
    let long = format!("sk-{}", BODY.repeat(6));
    let findings = format!("{:?}", Document::open(&asking(json!({ "method": long }))).unwrap().lint().unwrap());
    assert!(findings.contains("unknown-value") && !findings.contains(BODY), "{findings}");

    let error = Document::open("initial_node: a\nenv_vars:\n  DB_PASSWORD: !opensesame\n").err().unwrap();
    assert!(error.message.contains("tag") && !error.message.contains("opensesame"), "{error}");
}

#[test]
fn a_secret_is_masked_however_the_file_spells_it() {
    let escaped = "{\"env_vars\": {\"API_SECRET\": \"op\\u00e9n\\\"sesame\"}}";
    assert_eq!(mask_file(escaped), format!("{{\"env_vars\": {{\"API_SECRET\": \"{}\"}}}}", "*".repeat(17)));
    let yaml = "\u{feff}base: &k opensesame\r\nenv_vars:\r\n  API_SECRET:\r\n    *k\r\n# was token=abc123def456\r\n";
    let masked = mask_file(yaml);
    assert!(!masked.contains("sesame") && !masked.contains("abc123") && masked.lines().count() == 5, "{masked}");
    let key = format!("-----BEGIN PRIVATE {}-----\n{BODY}\n{BODY}\n-----END", "KEY");
    assert!(!mask(&key).contains(BODY));
}

#[test]
fn every_export_warns_even_when_the_rule_is_silenced() {
    let mut editing = crate::support::Editing::open(&asking(json!({ "headers": { "X-Api-Key": BODY } })));
    editing.perform(flow_core::intent::Intent::Grant(Waiver::Silenced {
        within: Key::ROOT,
        rule: "secret-in-flow".into(),
    }));
    let document = editing.document;
    assert!(document.lint().unwrap().iter().all(|found| found.code != "secret-in-flow"));
    let warning = "This file holds what looks like a secret, in `X-Api-Key`. Anyone who gets it can use that.";
    assert_eq!(document.export_warnings()[0], warning);
    assert_eq!(document.convert("a.json", "superdialog", None).unwrap().notes[0], warning);
}

#[test]
fn masking_any_text_keeps_its_length() {
    let parts = [
        "token", "=", ":", " ", "\"", "\\", "n", "é", "語", "Bearer ", "://", "@", "key", "value", "}", "\n", BODY,
        " is ",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3000 {
        let text: String = (0..random.usize(1..14)).map(|_| parts[random.usize(..parts.len())]).collect();
        assert_eq!(mask_file(&text).chars().count(), text.chars().count(), "{text}");
    }
}
