use crate::support::{BINARY, FLOW, Folder, Ran, Serving};
use sqlx::{Connection, Executor, SqliteConnection};
use std::fs;
use std::os::unix::fs::PermissionsExt;

async fn call(server: &Serving, token: &str, method: reqwest::Method, path: &str) -> String {
    let http = api_server::outbound::client_for(&server.origin.parse().unwrap()).build().unwrap();
    let body = if method == reqwest::Method::POST { FLOW } else { "" };
    let request = http.request(method, format!("{}/api/{path}", server.origin)).bearer_auth(token.trim()).body(body);
    request.send().await.unwrap().error_for_status().unwrap().text().await.unwrap()
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[tokio::test]
async fn a_running_server_is_backed_up_to_a_private_file_or_a_pipe_and_restored() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&["--data", "live"]);
    let token = folder.run("token --data live").out;
    call(&server, &token, reqwest::Method::POST, "flows/import").await;
    let listed = call(&server, &token, reqwest::Method::GET, "flows").await;

    assert!(folder.run("backup b.gz --data live").err.contains("Backed up 1 flow, 1 version and 1 account from"));
    assert!(folder.run("restore b.gz --data copy").err.contains("Restored 1 flow, 1 version and 1 account into"));
    let pipe = r#""$0" backup - --data live | "$0" restore - --data piped"#;
    assert_eq!(Ran::of(folder.command("sh").args(["-c", pipe, BINARY])).code, 0);
    for file in ["b.gz", "copy/turnwise.db"] {
        assert_eq!(folder.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    // Reading a database that is at rest leaves an empty log, which is in nobody's way.
    folder.serve(&["--data", "copy"]).terminate();
    assert_eq!(folder.run("backup c.gz --data copy").code, 0);
    fs::remove_file(folder.path("copy/turnwise.db")).unwrap();
    assert_eq!(folder.run("restore c.gz --data copy").code, 0);
    for data in ["copy", "piped"] {
        assert_eq!(call(&folder.serve(&["--data", data]), &token, reqwest::Method::GET, "flows").await, listed);
    }
}

#[test]
fn nothing_is_overwritten_unasked_or_left_half_made() {
    let folder = Folder::with(&[("b.gz", "mine")]);
    let _server = folder.serve(&["--data", "live"]);
    folder.run("backup b.gz --data live").fails(1, "--force");
    folder.run("backup b.gz --force --data none").fails(1, "there is no database");
    folder.run("backup live --force --data live").fails(1, "not an ordinary file");
    folder.run("backup live/turnwise.db --force --data live").fails(1, "the database itself");
    folder.run("backup live/turnwise.db-wal --force --data live").fails(1, "the database itself");
    folder.run("restore b.gz --data new").fails(1, "not a Turnwise backup");
    assert_eq!(folder.read("b.gz"), "mine");

    assert_eq!(folder.run("backup b.gz --force --data live").code, 0);
    folder.run("restore b.gz --data live").fails(1, "not empty");
    fs::remove_file(folder.path("live/turnwise.db")).unwrap();
    folder.run("restore b.gz --data live").fails(1, "may still be using");
    let whole = fs::read(folder.path("b.gz")).unwrap();
    fs::write(folder.path("b.gz"), &whole[..whole.len() - 3]).unwrap();
    folder.run("restore b.gz --data new/deep").fails(1, "cut short");
    assert_eq!(names(&folder), ["b.gz", "live"]);
}

#[tokio::test]
async fn every_command_leaves_a_newer_database_byte_for_byte_even_after_a_crash() {
    let folder = Folder::with(&[]);
    let server = folder.serve(&["--data", "."]);
    assert_eq!(folder.run("backup b.gz --data .").code, 0);
    let url = api_server::store::Store::sqlite_url(&folder.path("turnwise.db"));
    let mut connection = SqliteConnection::connect(&url).await.unwrap();
    connection.execute("UPDATE _sqlx_migrations SET version = 1000 WHERE version = 11").await.unwrap();
    connection.close().await.unwrap();
    drop(server);

    let stored = || ["turnwise.db", "turnwise.db-wal"].map(|name| fs::read(folder.path(name)).unwrap());
    let before = stored();
    for command in ["serve --port 0 --no-open", "token", "login-link", "reset-link", "backup c.gz", "restore b.gz"] {
        folder.run(&format!("{command} --data .")).fails(1, "a newer Turnwise has used it");
        assert!(stored() == before, "{command}");
    }
}
