use crate::support::{FLOW, Folder, Ran};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

const SECRET: &str = "hush-hush-hush-hush";

#[test]
fn a_webhook_that_is_set_up_wrongly_is_refused_without_being_repeated() {
    let folder = Folder::with(&[]);
    for (flags, saying) in [
        ("--webhook-url http://127.0.0.1/hush".into(), "needs both"),
        (format!("--webhook-secret {SECRET}"), "needs both"),
        (format!("--webhook-url hush.example --webhook-secret {SECRET}"), "whole URL"),
        ("--webhook-url http://127.0.0.1/hush --webhook-secret hush".into(), "16 characters"),
        (format!("--webhook-url http://127.0.0.1/hush --webhook-secret whsec_{SECRET}"), "Base64"),
    ] {
        let ran = folder.run(&format!("serve --port 0 --no-open {flags}"));
        ran.fails(2, saying);
        assert!(!ran.err.contains("hush"), "{ran:?}");
    }
}

#[test]
fn a_delivery_that_fails_is_logged_without_the_address_or_the_secret() {
    let folder = Folder::with(&[("tea.json", FLOW), ("coffee.json", &format!("{FLOW}\n"))]);
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = receiver.local_addr().unwrap().to_string();
    let server = folder.serve(&["--webhook-url", &format!("http://{address}/hush"), "--webhook-secret", SECRET]);
    let token = format!("Authorization: Bearer {}", folder.run("token").out.trim());
    let call = |method: &str, path: &str, body: &str| {
        let url = format!("{}/api/flows/{path}", server.origin);
        let ran = Ran::of(folder.command("curl").args([
            "-s",
            "--fail",
            "-X",
            method,
            "-H",
            &token,
            "--data-binary",
            body,
            &url,
        ]));
        assert_eq!(ran.code, 0, "{method} {path}");
        ran
    };
    let flow = call("POST", "import", "@tea.json").json();
    let id = flow["id"].as_str().unwrap();
    call("PUT", &format!("{id}/source?revision=0"), "@coffee.json");
    // This is answered before the receiver has so much as accepted the connection.
    call("POST", &format!("{id}/publish"), r#"{"revision": 1, "against": 1}"#);

    let (mut connection, _) = receiver.accept().unwrap();
    let lines = BufReader::new(&connection).lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    assert!(head[0].starts_with("POST /hush ") && head.iter().any(|line| line.starts_with("webhook-signature: v1,")));
    connection.write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n").unwrap();
    let (code, log) = server.terminate();
    assert!(code == Some(0) && log.contains("`flow.published`") && log.contains("404"), "{log}");
    assert!(!log.contains("hush") && !log.contains(&address), "{log}");
}
