use crate::support::{FLOW, Folder, Ran};
use std::os::unix::fs::PermissionsExt;

fn curl(folder: &Folder, arguments: &[&str]) -> Ran {
    Ran::of(folder.command("curl").args(["--silent", "--fail"]).args(arguments))
}

#[test]
fn with_no_command_it_serves_signs_in_and_stops_cleanly() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&[]);
    assert!(server.link.starts_with("http://127.0.0.1:") && server.link.contains("token"));
    let flows = format!("{}/api/flows", server.origin);
    assert_ne!(curl(&folder, &[&flows]).code, 0);

    let another = folder.run("login-link").out;
    for link in [server.link.as_str(), another.trim()] {
        assert!(curl(&folder, &["--location", "--cookie-jar", "jar", link]).out.contains("boot.js"));
        assert_eq!(curl(&folder, &["--cookie", "jar", &flows]).out, "[]");
    }
    assert_eq!(folder.run("token --revoke-all").code, 0);
    assert_ne!(curl(&folder, &["--cookie", "jar", &flows]).code, 0);
    assert_eq!(server.terminate(), (Some(0), String::new()));
}

#[test]
fn it_serves_what_the_page_asks_for_and_one_stylesheet() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&[]);
    let fetch = |path: &str| curl(&folder, &["--output", "file", &format!("{}{path}", server.origin)]).code == 0;
    assert!(fetch("/"));
    let page = folder.read("file");
    let is_built = |path: &&str| {
        option_env!("TURNWISE_SKIP_EDITOR").is_none() || !path.ends_with("editor.js") && !path.ends_with(".wasm")
    };
    for path in page.split('"').filter(|word| word.starts_with("/assets/")).filter(is_built) {
        assert!(fetch(path), "{path}");
    }
    assert!(fetch("/assets/styles/app.css"));
    assert!(folder.read("file").contains("@font-face") && !folder.read("file").contains("@import"));
}

#[test]
fn an_acknowledged_import_outlives_a_kill_in_a_folder_that_only_its_owner_can_read() {
    let folder = Folder::with(&[("tea.json", FLOW)]);
    let server = folder.serve(&["serve", "--data", "kept/flows"]);
    let token = format!("Authorization: Bearer {}", folder.run("token --data kept/flows").out.trim());
    let import = format!("{}/api/flows/import", server.origin);
    let flow = curl(&folder, &["--header", &token, "--data-binary", "@tea.json", &import]).json();
    drop(server);

    let server = folder.serve(&["serve", "--database", "sqlite:kept/flows/turnwise.db"]);
    let export = format!("{}/api/flows/{}/export", server.origin, flow["id"].as_str().unwrap());
    assert_eq!(curl(&folder, &["--header", &token, &export]).out, FLOW);
    let files = std::fs::read_dir(folder.path("kept/flows")).unwrap().map(|entry| entry.unwrap().path());
    for path in files.chain([folder.path("kept/flows")]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_reset_link_lets_the_owner_or_a_named_account_choose_a_password() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&[]);
    for command in ["reset-link", "reset-link CHIEF"] {
        let link = folder.run(command).out;
        let secret = link.trim().strip_prefix(&format!("{}/reset#", server.origin)).unwrap();
        let body = format!(r#"{{"secret": "{secret}", "sign_in_name": "chief", "password": "a pot of tea"}}"#);
        let reset = format!("{}/api/sign-in/reset", server.origin);
        assert_eq!(curl(&folder, &["--data", &body, &reset]).json()["id"], "owner");
    }
    folder.run("reset-link stranger").fails(1, "nobody signs in as");

    let token = format!("Authorization: Bearer {}", folder.run("token").out.trim());
    let listed = curl(&folder, &["--header", &token, &format!("{}/api/account/tokens", server.origin)]).json();
    assert_eq!(listed[0]["name"], "turnwise token");
}

#[test]
fn links_use_the_public_url() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.serve(&["--public-url", "https://flows.example.com/"]).origin, "https://flows.example.com");
    assert!(folder.run("login-link").out.starts_with("https://flows.example.com/api/sign-in?token="));
}

#[test]
fn it_says_why_it_cannot_start() {
    let folder = Folder::with(&[("file", "")]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    folder.run(&format!("serve --no-open --port {port}")).fails(1, &format!("port {port} is in use"));
    folder.run("serve --port 0 --data file/inside").fails(1, "cannot keep data in file/inside");
    folder.run("serve --port 0 --database mysql://me:secret@db/flows").fails(2, "postgres://");
    folder.run("serve --public-url example.com").fails(2, "https://");
    folder.run("token --data elsewhere").fails(1, "there is no database");
    assert!(!folder.path("elsewhere").exists());
}
