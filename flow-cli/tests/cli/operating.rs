use crate::support::{BINARY, FLOW, Folder, Ran, Serving};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const METRICS_TOKEN: &str = "kept-for-prometheus-alone";

fn curl(folder: &Folder, arguments: &[&str]) -> String {
    let ran =
        Ran::of(folder.command("curl").args(["--silent", "--cookie", "jar", "--cookie-jar", "jar"]).args(arguments));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.out
}

/// Signs in by the link, imports a flow and rewords its name. Returns the flow's id.
fn sign_in_and_edit(folder: &Folder, server: &Serving) -> String {
    curl(folder, &["--fail", &server.link]);
    let import = format!("{}/api/flows/import?filename=private-name.json", server.origin);
    let flow: Value = serde_json::from_str(&curl(folder, &["--data-binary", FLOW, &import])).unwrap();
    let id = flow["id"].as_str().unwrap();
    let set = json!({ "key": 1, "old": { "text": "Tea order" }, "new": { "text": "Private wording" } });
    let batch = json!({ "id": "one", "edits": [{ "set": set }] }).to_string();
    curl(folder, &["--fail", "--data", &batch, &format!("{}/api/flows/{id}/edits?after=0", server.origin)]);
    id.into()
}

#[test]
fn the_most_verbose_log_has_a_line_for_each_request_and_no_secret() {
    let folder = Folder::with(&[]);
    let mut command = folder.command(BINARY);
    command.env("TURNWISE_LOG_LEVEL", "debug").env("RUST_LOG", "trace").env("TURNWISE_METRICS_TOKEN", METRICS_TOKEN);
    let server = Serving::start(&mut command);
    let at = |path: &str| format!("{}{path}", server.origin);
    sign_in_and_edit(&folder, &server);
    let cookies =
        |jar: String| -> Vec<String> { jar.lines().filter_map(|line| Some(line.split('\t').nth(6)?.into())).collect() };
    let mut secrets = cookies(folder.read("jar"));
    assert!(!secrets.is_empty());

    let (reset, token) = (folder.run("reset-link").out, folder.run("token").out);
    let reset = reset.trim().split('#').nth(1).unwrap();
    curl(&folder, &["--fail", "--header", &format!("Authorization: Bearer {}", token.trim()), &at("/api/me")]);
    let account = json!({ "secret": reset, "sign_in_name": "chief", "password": "a pot of tea" }).to_string();
    curl(&folder, &["--fail", "--data", &account, &at("/api/sign-in/reset")]);
    for password in ["a wrong guess", "a pot of tea"] {
        curl(
            &folder,
            &["--data", &json!({ "sign_in_name": "chief", "password": password }).to_string(), &at("/api/sign-in")],
        );
    }
    curl(&folder, &["--data", "{\"Private wording", &at("/api/flows/import")]);
    curl(&folder, &["--header", "X-Request-Id: from-the-proxy", &at("/private-path?private-query")]);
    curl(&folder, &["--fail", "--oauth2-bearer", METRICS_TOKEN, &at("/metrics")]);

    secrets.extend(cookies(folder.read("jar")));
    let link = server.link.split("token=").nth(1).unwrap();
    secrets.extend([link, reset, token.trim(), METRICS_TOKEN].map(String::from));
    secrets.extend(
        ["a pot of tea", "a wrong guess", "chief", "Tea order", "Private", "private-", "?", "SELECT"].map(String::from),
    );
    let (_, log) = server.terminate();
    for secret in secrets {
        assert!(!log.contains(&secret), "{secret} is in {log}");
    }
    assert_eq!(log.lines().filter(|line| line.contains(" request request_id=")).count(), 10, "{log}");
    let line = |part: &str| log.lines().find(|line| line.contains(part)).unwrap_or_else(|| panic!("{part}: {log}"));
    assert!(line(r#"method="POST" route="/api/flows/{id}/edits" status=200 ms="#).ends_with(r#"person="owner""#));
    assert!(line("from-the-proxy").contains(r#"route="unmatched" status=404"#));
}

#[test]
fn a_service_logs_json_on_request_and_then_prints_no_link() {
    let folder = Folder::with(&[]);
    let mut command = folder.command(BINARY);
    command.args(["--port", "0", "--no-open"]).env("TURNWISE_LOG_FORMAT", "json");
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(process.stderr.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let address = next()["address"].as_str().unwrap().to_owned();
    for path in ["readyz", "api/flows"] {
        curl(&folder, &[&format!("http://{address}/{path}")]);
    }
    let line = next();
    process.kill().unwrap();
    assert_eq!(process.wait_with_output().unwrap().stdout, b"");
    assert_eq!(json!([line["level"], line["route"], line["status"]]), json!(["INFO", "/api/flows", 401]));
    assert!(line["ms"].is_number() && line["request_id"].is_string() && line["timestamp"].is_string());
}

#[test]
fn a_databases_password_is_in_neither_the_help_nor_the_log() {
    let folder = Folder::with(&[]);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (arguments, code) in [(["serve", "--help"], 0), (["--port=0", "--log-level=debug"], 1)] {
        let url = format!("postgres://me:hunter2@{closed}/flows");
        let ran = Ran::of(folder.command(BINARY).args(arguments).env("TURNWISE_DATABASE", url));
        assert!(ran.code == code && !format!("{ran:?}").contains("hunter2"), "{ran:?}");
    }
}

#[test]
fn metrics_need_their_token_and_count_by_the_routes_template() {
    let folder = Folder::with(&[]);
    folder.run("serve --port 0 --metrics-token short").fails(2, "at least 16");
    let server = folder.serve(&["--metrics-token", METRICS_TOKEN]);
    let id = sign_in_and_edit(&folder, &server);
    curl(&folder, &["--request", "BREW", &format!("{}/made-up", server.origin)]);
    let address = format!("{}/metrics", server.origin);
    let scrape = |token| curl(&folder, &["--header", "Host: turnwise:4680", "--oauth2-bearer", token, &address]);
    assert!(scrape("another").contains("signed-out"));

    let text = scrape(METRICS_TOKEN);
    let expected = [
        r#"turnwise_http_requests_total{method="POST",route="/api/flows/{id}/edits",status="200"} 1"#,
        r#"turnwise_http_request_duration_seconds_count{method="other",route="unmatched"} 1"#,
        "turnwise_commits_total 1",
        "turnwise_database_up 1",
        "turnwise_webhook_backlog 0",
        "turnwise_editor_sockets 0",
        "turnwise_build_info{version=",
        "process_resident_memory_bytes ",
    ];
    for start in expected {
        assert!(text.lines().any(|line| line.starts_with(start)), "{start}: {text}");
    }
    assert!(!text.contains(&id) && !text.contains("made-up") && text.ends_with("# EOF\n"));
}
