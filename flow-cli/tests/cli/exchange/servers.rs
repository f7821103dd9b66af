//! Where the token goes.

use super::{FILE, LINK, SHOP, Team};
use crate::support::Folder;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

/// A listener of our own, and its address.
fn listener() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    (listener, address)
}

fn was_called(listener: &TcpListener) -> bool {
    listener.set_nonblocking(true).unwrap();
    listener.accept().is_ok()
}

#[test]
fn the_server_of_a_cloned_file_gets_no_token_until_the_user_has_given_it() {
    let (team, (other, address)) = (Team::new(), listener());
    let push = |more: &str| team.here.run(&format!("push --token {}{more}", team.token));
    push("").fails(2, "name the server");
    team.write("turnwise.toml", &format!("[server]\nurl = \"{address}\"\n"));
    push("").fails(2, "your token was not sent");
    assert_eq!(push(&format!(" --server {}", team.server.origin)).code, 0);
    push("").fails(2, "your token was not sent");
    team.run(&format!("pull --flow {address}/flows/1")).fails(2, "the server that you gave");
    assert!(!was_called(&other));

    team.write("turnwise.toml", &format!("[server]\nurl = \"{}/\"\n", team.server.origin));
    push("").fails(2, "your token was not sent");
    team.says("push", "nothing to push");
    assert_eq!(push("").code, 0);
    assert_eq!(team.here.run("lint shop.yaml").code, 0);

    let files = walkdir::WalkDir::new(team.here.path("")).into_iter().flatten();
    let texts: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    assert!(texts.contains(&team.here.read(LINK)) && !texts.contains(&team.token));
    assert_eq!(team.run("push --help").code, 0);
    team.run("push --token wrong").fails(1, "does not take this token");
    team.here.run("push").fails(2, "a token is needed");
}

#[test]
fn a_redirect_is_not_followed() {
    let ((first, address), (second, elsewhere)) = (listener(), listener());
    let redirecting = std::thread::spawn(move || {
        let (mut stream, _) = first.accept().unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        write!(stream, "HTTP/1.1 307 Moved\r\nlocation: {elsewhere}/api/flows\r\ncontent-length: 0\r\n\r\n").unwrap();
    });
    let folder = Folder::with(&[(FILE, SHOP)]);
    folder.run(&format!("pull --flow shop --token made-up --server {address}")).fails(1, "redirects elsewhere");
    redirecting.join().unwrap();
    assert!(!was_called(&second));
}
